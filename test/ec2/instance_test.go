package ec2_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func addImage(w *world) { w.let("image", w.Account.AddImage(region, sandbox.Image{Name: "plain"})) }

func describeInstance(w *world, id string) any {
	attribute := func(name types.InstanceAttributeName) *ec2.DescribeInstanceAttributeOutput {
		return awscloud.Call(w, w.EC2.DescribeInstanceAttribute, ec2.DescribeInstanceAttributeInput{InstanceId: &id, Attribute: name})
	}
	return struct {
		types.Instance
		NoStop, NoEnd      *bool
		Shutdown, UserData *string
	}{
		awscloud.Call(w, w.EC2.DescribeInstances, ec2.DescribeInstancesInput{InstanceIds: []string{id}}).Reservations[0].Instances[0],
		attribute("disableApiStop").DisableApiStop.Value, attribute("disableApiTermination").DisableApiTermination.Value,
		attribute("instanceInitiatedShutdownBehavior").InstanceInitiatedShutdownBehavior.Value, attribute("userData").UserData.Value,
	}
}

func (o *object) awaitInstance(pattern string) {
	o.w.Helper()
	o.w.awaitMatch("instance", pattern, func() any { return describeInstance(o.w, o.id()) })
}

var _ = register(subject{
	kind: "Instance", setUp: addImage, describe: describeInstance,
	spec: `{imageID: "${image}", instanceType: t3.small, subnetID: "${subnet}", securityGroupIDs: ["${group}"], privateIPAddress: 10.0.250.9,
		userData: aGVsbG8=, keyName: ops, monitoring: {enabled: true}, sourceDestCheckEnabled: false, disableAPITermination: true}`,
	cloud: `{ImageId: "${image}", SecurityGroups: [{GroupId: "${group}"}], PrivateIpAddress: 10.0.250.9, UserData: aGVsbG8=,
		Monitoring: {State: enabled}, SourceDestCheck: false, NoEnd: true}`,
	status: `{state: {name: running, code: 16}, vpcID: "${vpc}", privateDNSName: "ip-10-0-250-9.*", launchTime: "*", sourceDestCheck: false}`,
	updates: []update{{
		spec: `{securityGroupIDs: ["${group2}"], sourceDestCheckEnabled: true, disableAPITermination: false, disableAPIStop: true,
			instanceInitiatedShutdownBehavior: terminate, metadataOptions: {httpTokens: required}, privateDNSNameOptions: {enableResourceNameDNSARecord: true}}`,
		cloud: `{SecurityGroups: [{GroupId: "${group2}"}], SourceDestCheck: true, NoEnd: false, NoStop: true, Shutdown: terminate,
			MetadataOptions: {HttpTokens: required}, PrivateDnsNameOptions: {EnableResourceNameDnsARecord: true}}`,
	}},
	drifts: []drift{{do: func(w *world, id string) {
		awscloud.Call(w, w.EC2.ModifyInstanceAttribute, ec2.ModifyInstanceAttributeInput{InstanceId: &id, DisableApiStop: &types.AttributeBooleanValue{Value: new(false)}})
		awscloud.Call(w, w.EC2.ModifyInstanceAttribute, ec2.ModifyInstanceAttributeInput{InstanceId: &id, Groups: []string{w.id("group")}})
	}}},
	refused: []string{`imageID: ami-other`, `subnetID: ${subnet2}`, `privateDNSNameOptions: {hostnameType: resource-name}`},
	adopted: `{imageID: "${image}", instanceType: t3.small, subnetID: "${subnet}", securityGroupIDs: ["${group2}"], keyName: ops,
		disableAPIStop: true, monitoring: {enabled: true}, userData: null}`,
})

func TestAnInstanceIsNeverStoppedForAChange(t *testing.T) {
	w := newWorld(t)
	addImage(w)
	const secret = "the password"
	userData := w.let("userData", base64.StdEncoding.EncodeToString([]byte(secret)))
	o := w.synced("Instance", "vm", `{imageID: "${image}", instanceType: t3.small, subnetID: "${subnet}", userData: aGVsbG8=, disableAPITermination: true}`)
	ids := []string{o.id()}

	o.edit(`{instanceType: m5.large, kernelID: aki-1, ramDiskID: ari-1, ebsOptimized: true, userData: "${userData}"}`)
	o.awaitTrouble("instanceType can change only while the instance is stopped", "userData")
	w.resync(o)
	o.awaitInstance(`{InstanceType: t3.small, State: {Name: running}}`)
	told := fmt.Sprint(o.Obj.Object["status"], o.Obj.GetAnnotations())

	awscloud.Call(w, w.EC2.StopInstances, ec2.StopInstancesInput{InstanceIds: ids})
	o.awaitInstance(`{InstanceType: m5.large, KernelId: aki-1, RamdiskId: ari-1, EbsOptimized: true, UserData: "${userData}"}`)
	o.awaitSynced().awaitStatus(`state: {name: stopped}`)
	if told += fmt.Sprint(w.Logged(), w.Events()); strings.Contains(told, secret) || strings.Contains(told, userData) {
		t.Errorf("the user data shows in %s", told)
	}

	o.Delete()
	o.awaitTrouble("set disableAPITermination to false")
	o.edit(`disableAPITermination: false`)
	o.AwaitGone()
	harness.Equal(w, "instances", w.IDs("instance"), nil)
}

func TestAnInstanceComesFromATemplateAndIsLaunchedAgain(t *testing.T) {
	w := newWorld(t)
	addImage(w)
	w.serve("Instance", "LaunchTemplate", "Subnet")
	o := w.apply("Instance", "vm", `{subnetRef: {from: {name: net}}, launchTemplate: {launchTemplateRef: {from: {name: base}}},
		securityGroupIDs: ["${group}"], networkInterfaces: [{associatePublicIPAddress: true}], tags: [{key: team, value: blue}]}`)
	w.synced("Subnet", "net", `{vpcID: "${vpc}", cidrBlock: 10.0.1.0/24}`)
	w.synced("LaunchTemplate", "base", `{name: base, data: {imageID: "${image}", instanceType: t3.small, metadataOptions: {instanceMetadataTags: enabled}}}`)
	first := o.awaitSynced().id()
	o.awaitInstance(`{ImageId: "${image}", SubnetId: "${net}", SecurityGroups: [{GroupId: "${group}"}], PublicIpAddress: "*"}`)
	w.resync(o)
	harness.Equal(w, "tags that the metadata service can show", w.TagsOf(first), map[string]string{"team": "blue"})

	for _, step := range []struct {
		shown string
		tags  int
	}{{"disabled", 3}, {"enabled", 1}} {
		o.edit(`metadataOptions: {instanceMetadataTags: ` + step.shown + `}`)
		o.awaitInstance(`MetadataOptions: {InstanceMetadataTags: ` + step.shown + `}`)
		harness.EventuallyEqual(w, "the number of tags", func() int { return len(w.TagsOf(first)) }, step.tags)
	}

	awscloud.Call(w, w.EC2.TerminateInstances, ec2.TerminateInstancesInput{InstanceIds: []string{first}})
	o.Await("has another instance", func() bool { return o.id() != "" && o.id() != first })
	harness.Equal(w, "instances", w.IDs("instance"), []string{o.awaitSynced().id()})
}

func TestAnInheritedInstanceKeepsHiddenSettingsUntilTheyAreEdited(t *testing.T) {
	w := newWorld(t)
	addImage(w)
	in := ec2.RunInstancesInput{ImageId: new(w.id("image")), InstanceType: "t3.small", SubnetId: new(w.id("subnet")), MinCount: new(int32(1)), MaxCount: new(int32(1))}
	id := *awscloud.Call(w, w.EC2.RunInstances, in).Instances[0].InstanceId
	o := w.draft("Instance", "vm", `{imageID: "${image}", userData: aGVsbG8=, disableAPIStop: true, instanceInitiatedShutdownBehavior: stop}`).
		adopting(id).annotated("services.k8s.aws/adoption-policy", "adopt-or-create").create().awaitSynced()
	o.settle()
	o.edit(`instanceInitiatedShutdownBehavior: terminate`)
	o.awaitInstance(`{InstanceId: ` + id + `, Shutdown: terminate, NoStop: false, UserData: null}`)
	o.awaitSynced()
}
