package aws_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

func (m *machine) addresses() []string {
	return each(m.obj.Status.Addresses, func(a capi.MachineAddress) string { return string(a.Type) + " " + a.Address })
}

func (m *machine) metadataOptions() string {
	o := m.instance().MetadataOptions
	return fmt.Sprintf("endpoint %s, tokens %s, hops %d, IPv6 %s, tags %s",
		o.HttpEndpoint, o.HttpTokens, *o.HttpPutResponseHopLimit, o.HttpProtocolIpv6, o.InstanceMetadataTags)
}

func (m *machine) volumes() []types.Volume {
	return call(m.w, m.w.ec2.DescribeVolumes, ec2.DescribeVolumesInput{Filters: filter("attachment.instance-id", m.instanceID())}).Volumes
}

func (m *machine) awaitFailure(words ...string) {
	m.w.Helper()
	m.awaitFalse(infrav1.InstanceReadyCondition, infrav1.InstanceProvisionFailedReason, words...)
}

func TestTheDefaultMachineIsCAPAs(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	controlPlane, worker := c.draftMachine("head", "").inControlPlane().create(), c.machine("hand", "")
	i := worker.instance()
	equal(w, "the provider ID", aws.ToString(worker.obj.Spec.ProviderID), "aws:///us-east-1a/"+*i.InstanceId)
	equal(w, "the type", i.InstanceType, "t3.large")
	equal(w, "the subnet", *i.SubnetId, c.subnet("private", zoneA).ResourceID)
	equal(w, "the SSH key", aws.ToString(i.KeyName), "default")
	equal(w, "metadata options", worker.metadataOptions(), "endpoint enabled, tokens optional, hops 1, IPv6 disabled, tags disabled")
	equal(w, "addresses", worker.addresses(), []string{"InternalDNS " + *i.PrivateDnsName, "InternalIP " + *i.PrivateIpAddress})
	equal(w, "the state", *worker.obj.Status.InstanceState, "running")
	equal(w, "interruptible", worker.obj.Status.Interruptible, false)
	equal(w, "the finalizers", worker.obj.Finalizers, []string{"awsmachine.infrastructure.cluster.x-k8s.io"})
	equal(w, "conditions", worker.conditions(), []string{"Ready=True", "InstanceReady=True", "SecurityGroupsReady=True", "Paused=False"})
	equal(w, "a worker's groups", worker.groupNames(), []string{"demo-node", "demo-lb"})
	equal(w, "the control plane's groups", controlPlane.ready().groupNames(), []string{"demo-node", "demo-lb", "demo-controlplane"})
	for role, m := range map[string]*machine{"node": worker, "control-plane": controlPlane} {
		want := tags{"Name": m.obj.Name, "MachineName": w.namespace + "/" + m.obj.Name, roleTag: role, ownerTag: "owned", providerTag: "owned"}
		for _, id := range []string{m.instanceID(), *m.volumes()[0].VolumeId, *m.instance().NetworkInterfaces[0].NetworkInterfaceId} {
			equal(w, "the tags of "+id, w.tagsOf(id), want)
		}
	}
	worker.awaitEvent("SuccessfulCreate", worker.instanceID())
}

func TestAMachineFollowsItsSpec(t *testing.T) {
	const profile = "nodes.cluster-api-provider-aws.sigs.k8s.io"
	w := newWorld(t)
	m := w.cluster(`sshKeyName: clusters`).machine("a", `
		instanceType: m6a.large
		sshKeyName: mine
		iamInstanceProfile: `+profile+`
		tenancy: dedicated
		marketType: OnDemand
		networkInterfaceType: interface
		assignPrimaryIPv6: disabled
		hostAffinity: default
		cpuOptions: {confidentialCompute: AMDEncryptedVirtualizationNestedPaging, nestedVirtualization: disabled}
		privateDnsName: {hostnameType: resource-name, enableResourceNameDnsARecord: true, enableResourceNameDnsAAAARecord: false}
		instanceMetadataOptions: {httpEndpoint: enabled, httpTokens: required, httpPutResponseHopLimit: 2, httpProtocolIpv6: enabled, instanceMetadataTags: disabled}`)
	i := m.instance()
	equal(w, "the type", i.InstanceType, "m6a.large")
	equal(w, "the SSH key", aws.ToString(i.KeyName), "mine")
	equal(w, "the profile", *i.IamInstanceProfile.Arn, "arn:aws:iam::"+w.account.ID()+":instance-profile/"+profile)
	equal(w, "tenancy", i.Placement.Tenancy, types.TenancyDedicated)
	equal(w, "the market", i.InstanceLifecycle, "")
	equal(w, "the interface's type", aws.ToString(i.NetworkInterfaces[0].InterfaceType), "interface")
	equal(w, "IPv6 addresses", len(i.NetworkInterfaces[0].Ipv6Addresses), 0)
	equal(w, "SEV-SNP", i.CpuOptions.AmdSevSnp, "enabled")
	equal(w, "nested virtualization", i.CpuOptions.NestedVirtualization, "disabled")
	dnsNames := func() string {
		o := m.instance().PrivateDnsNameOptions
		return fmt.Sprintf("%s, A %t, AAAA %t", o.HostnameType, *o.EnableResourceNameDnsARecord, *o.EnableResourceNameDnsAAAARecord)
	}
	equal(w, "DNS names", dnsNames(), "resource-name, A true, AAAA false")
	const metadata = "endpoint enabled, tokens required, hops 2, IPv6 enabled, tags disabled"
	equal(w, "metadata options", m.metadataOptions(), metadata)

	m.patch(`spec: {privateDnsName: {enableResourceNameDnsARecord: false}}`)
	eventuallyEqual(w, "DNS names", dnsNames, "resource-name, A false, AAAA false")
	m.patch(`spec: {privateDnsName: {enableResourceNameDnsAAAARecord: true}}`)
	eventuallyEqual(w, "DNS names", dnsNames, "resource-name, A false, AAAA true")
	call(w, w.ec2.ModifyInstanceMetadataOptions, ec2.ModifyInstanceMetadataOptionsInput{InstanceId: i.InstanceId, HttpTokens: types.HttpTokensStateOptional})
	eventuallyEqual(w, "metadata options after drift", m.metadataOptions, metadata)
	w.resync()
}

func TestTheSSHKeyComesFromTheClusterUnlessTheMachineSaysNone(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`sshKeyName: clusters`)
	equal(w, "an unset key", aws.ToString(c.machine("a", "").instance().KeyName), "clusters")
	equal(w, "an empty key", c.machine("b", `sshKeyName: ""`).instance().KeyName, nil)
}

func TestVolumes(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	m := c.machine("a", `
		rootVolume: {size: 40, type: gp3, iops: 4000, throughput: 250, encrypted: true, encryptionKey: alias/root}
		nonRootVolumes: [{deviceName: /dev/sdb, size: 100, type: io2, iops: 500, encryptionKey: alias/etcd}, {deviceName: /dev/sdc, size: 8, type: gp3, iops: 3000, throughput: 200, encrypted: true}]`)
	equal(w, "volumes", each(m.volumes(), func(v types.Volume) string {
		return fmt.Sprintf("%s %d GiB %s, %d IOPS, %d MiB/s, encrypted %t %s", *v.Attachments[0].Device, *v.Size, v.VolumeType,
			aws.ToInt32(v.Iops), aws.ToInt32(v.Throughput), *v.Encrypted, aws.ToString(v.KmsKeyId))
	}), []string{
		"/dev/sda1 40 GiB gp3, 4000 IOPS, 250 MiB/s, encrypted true alias/root",
		"/dev/sdb 100 GiB io2, 500 IOPS, 0 MiB/s, encrypted true alias/etcd",
		"/dev/sdc 8 GiB gp3, 3000 IOPS, 200 MiB/s, encrypted true ",
	})
	m.remove()
	equal(w, "volumes once the machine is gone", w.ids("volume"), nil)

	large := w.account.AddImage(region, sandbox.Image{Name: "large", RootVolumeSize: 30})
	c.draftMachine("b", `{ami: {id: `+large+`}, rootVolume: {size: 20}}`).create().awaitFailure("rootVolume.size", "at least 30")
}

func TestSpotInstances(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	for name, tc := range map[string]struct{ spec, price string }{
		"options": {`spotMarketOptions: {}`, ""}, "price": {`spotMarketOptions: {maxPrice: "0.05"}`, "0.05"}, "market": {`marketType: Spot`, ""},
	} {
		since := w.record()
		m := c.machine(name, tc.spec)
		equal(w, name+": the market", m.instance().InstanceLifecycle, types.InstanceLifecycleTypeSpot)
		equal(w, name+": interruptible", m.obj.Status.Interruptible, true)
		equal(w, name+": the price", only(w, "launch", since().of("RunInstances")).Params.Get("InstanceMarketOptions.SpotOptions.MaxPrice"), tc.price)
	}
}

func TestAddressesOfAPublicMachineInACustomDomain(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	options := call(w, w.ec2.CreateDhcpOptions, ec2.CreateDhcpOptionsInput{
		DhcpConfigurations: []types.NewDhcpConfiguration{{Key: new("domain-name"), Values: []string{"corp.example"}}},
	}).DhcpOptions
	call(w, w.ec2.AssociateDhcpOptions, ec2.AssociateDhcpOptionsInput{DhcpOptionsId: options.DhcpOptionsId, VpcId: new(c.vpcID())})

	m := c.machine("a", `publicIP: true`)
	i := m.instance()
	host, _, _ := strings.Cut(*i.PrivateDnsName, ".")
	equal(w, "the subnet", *i.SubnetId, c.subnet("public", zoneA).ResourceID)
	equal(w, "addresses, in order", strings.Join(m.addresses(), "\n"), strings.Join([]string{
		"InternalDNS " + *i.PrivateDnsName, "InternalDNS " + host + ".corp.example", "InternalIP " + *i.PrivateIpAddress,
		"ExternalDNS " + *i.PublicDnsName, "ExternalIP " + *i.PublicIpAddress,
	}, "\n"))

	hidden := c.machine("b", `{publicIP: false, subnet: {id: `+*i.SubnetId+`}}`)
	equal(w, "the public address with publicIP: false", hidden.instance().PublicIpAddress, nil)
}

func TestAMachineWaitsForItsClusterAndItsBootstrapData(t *testing.T) {
	w := newWorld(t)
	c := w.draftCluster("demo", "").create()
	m := c.draftMachine("a", "")
	m.core.Spec.Bootstrap = clusterv1.Bootstrap{ConfigRef: clusterv1.ContractVersionedObjectReference{APIGroup: "bootstrap.cluster.x-k8s.io", Kind: "KubeadmConfig", Name: "a"}}
	m.create().awaitFalse(infrav1.InstanceReadyCondition, infrav1.WaitingForClusterInfrastructureReason)
	c.provisioned()
	m.awaitFalse(infrav1.InstanceReadyCondition, infrav1.WaitingForBootstrapDataReason)
	equal(w, "instances", w.ids("instance"), nil)
	w.patch(m.core, `spec: {bootstrap: {dataSecretName: a}}`)
	m.ready()
}

func TestAnInstanceIsStoppedStartedAndTerminatedFromOutside(t *testing.T) {
	w := newWorld(t)
	m := w.cluster("").machine("a", "")
	ids := []string{m.instanceID()}

	call(w, w.ec2.StopInstances, ec2.StopInstancesInput{InstanceIds: ids})
	m.awaitFalse(infrav1.InstanceReadyCondition, infrav1.InstanceStoppedReason, ids[0])
	equal(w, "readiness while stopped", m.obj.Status.Ready, false)
	equal(w, "the failure while stopped", m.obj.Status.FailureReason, nil)
	call(w, w.ec2.StartInstances, ec2.StartInstancesInput{InstanceIds: ids})
	m.ready()

	call(w, w.ec2.TerminateInstances, ec2.TerminateInstancesInput{InstanceIds: ids})
	m.awaitFalse(infrav1.InstanceReadyCondition, infrav1.InstanceTerminatedReason, ids[0], "delete the Machine")
	equal(w, "readiness once terminated", m.obj.Status.Ready, false)
	equal(w, "the failure", aws.ToString(m.obj.Status.FailureReason), "UpdateError")
	equal(w, "the state", *m.obj.Status.InstanceState, "terminated")
	m.awaitEvent(infrav1.InstanceTerminatedReason, ids[0])
	eventuallyEqual(w, "bootstrap data", func() []string { return w.ids("secret") }, nil)
	w.resync()
	equal(w, "instances", w.ids("instance"), nil)
	m.remove()
}
