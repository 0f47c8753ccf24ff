package aws_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

// forgetRoles takes off the two tags that outlast a cluster, since others may have come to rely on them.
func (w *world) forgetRoles(n usersNetwork) {
	for subnet, key := range map[string]string{n.public: "kubernetes.io/role/elb", n.private: "kubernetes.io/role/internal-elb"} {
		equal(w, key, w.tagsOf(subnet)[key], "1")
		call(w, w.ec2.DeleteTags, ec2.DeleteTagsInput{Resources: []string{subnet}, Tags: ec2Tags(tags{key: "1"})})
	}
}

func TestAUsersVPCOnlyGainsDiscoveryTags(t *testing.T) {
	w := newWorld(t)
	n := w.addNetwork()
	before, theirs := w.account.Fingerprint(""), w.account.Inventory()
	c := w.cluster(n.spec() + "\nadditionalTags: {team: blue}")
	m := c.draftMachine("a", "").inControlPlane().create().ready()

	for _, item := range theirs {
		want := maps.Collect(maps.All(item.Tags))
		switch item.ID {
		case n.public:
			want[providerTag], want["kubernetes.io/role/elb"] = "shared", "1"
		case n.private:
			want[providerTag], want["kubernetes.io/role/internal-elb"] = "shared", "1"
		}
		equal(w, "the tags of "+item.ID, w.item(item.ID).Tags, want)
	}
	equal(w, "the subnets in the spec", each(c.obj.Spec.NetworkSpec.Subnets, func(s infrav1.SubnetSpec) string {
		return fmt.Sprint(s.ResourceID, " ", s.AvailabilityZone, " ", s.CidrBlock, " ", s.IsPublic)
	}), []string{n.public + " us-east-1a 172.16.0.0/24 true", n.private + " us-east-1a 172.16.1.0/24 false"})
	equal(w, "NAT addresses", c.obj.Status.Network.NatGatewaysIPs, []string{n.natIP})
	equal(w, "failure domains", c.obj.Status.FailureDomains, capi.FailureDomains{zoneA: {ControlPlane: true}})
	equal(w, "the machine's subnet", *m.instance().SubnetId, n.private)
	w.resync()

	m.remove()
	c.remove()
	w.forgetRoles(n)
	equal(w, "the cloud", w.account.Fingerprint(""), before)
}

func TestAUsersBalancerOnlyGainsTargets(t *testing.T) {
	w := newWorld(t)
	n := w.addNetwork()
	lb := call(w, w.elb.CreateLoadBalancer, elbv2.CreateLoadBalancerInput{
		Name: new("theirs"), Type: elbtypes.LoadBalancerTypeEnumNetwork, Subnets: []string{n.public},
	}).LoadBalancers[0]
	group := call(w, w.elb.CreateTargetGroup, elbv2.CreateTargetGroupInput{
		Name: new("theirs"), VpcId: &n.vpc, Port: new(int32(6443)), Protocol: elbtypes.ProtocolEnumTcp,
	}).TargetGroups[0]
	call(w, w.elb.CreateListener, elbv2.CreateListenerInput{
		LoadBalancerArn: lb.LoadBalancerArn, Port: new(int32(6443)), Protocol: elbtypes.ProtocolEnumTcp,
		DefaultActions: []elbtypes.Action{{Type: elbtypes.ActionTypeEnumForward, TargetGroupArn: group.TargetGroupArn}},
	})
	before := w.account.Fingerprint("")

	c := w.cluster(fmt.Sprintf(`
		network: {vpc: {id: %s}, subnets: [{id: front, resourceID: %s}, {id: back, cidrBlock: 172.16.1.0/24}]}
		controlPlaneLoadBalancer: {name: theirs, crossZoneLoadBalancing: true}`, n.vpc, n.public))
	equal(w, "the endpoint", c.obj.Spec.ControlPlaneEndpoint.Host, *lb.DNSName)
	m := c.draftMachine("a", "").inControlPlane().create().ready()
	equal(w, "targets", w.targets(), []string{m.instanceID()})

	m.remove()
	c.remove()
	w.forgetRoles(n)
	equal(w, "the cloud", w.account.Fingerprint(""), before)
}

func TestWhatAUsersVPCLacksIsNamed(t *testing.T) {
	const absent = "0123456789abcdef0"
	w := newWorld(t)
	n := w.addNetwork()
	before := w.account.Fingerprint("")
	for name, tc := range map[string]struct{ network, words string }{
		"no-vpc":    {`{vpc: {id: vpc-` + absent + `}}`, "no VPC vpc-" + absent},
		"no-list":   {`{vpc: {id: ` + n.vpc + `}}`, "network.subnets is empty"},
		"no-subnet": {`{vpc: {id: ` + n.vpc + `}, subnets: [{id: subnet-` + absent + `}]}`, "no subnet subnet-" + absent},
	} {
		c := w.draftCluster(name, "network: "+tc.network).create()
		c.await("says "+tc.words, func() bool { return containsAll(c.condition(infrav1.ReadyCondition).Message, tc.words) })
		c.remove()
	}
	equal(w, "the cloud", w.account.Fingerprint(""), before)
}

func TestAnExternallyManagedClusterIsIgnoredButItsMachinesRun(t *testing.T) {
	w := newWorld(t)
	n := w.addNetwork()
	group := w.addGroup(n.vpc, "theirs", nil)
	before := w.account.Fingerprint("")
	c := w.draftCluster("demo", fmt.Sprintf(`
		network: {vpc: {id: %s}, subnets: [{id: %s, availabilityZone: us-east-1a}]}
		additionalTags: {team: blue}`, n.vpc, n.private))
	c.obj.Annotations = map[string]string{"cluster.x-k8s.io/managed-by": "terraform"}
	c.create().markProvisioned()
	version := c.obj.ResourceVersion

	m := c.machine("a", `additionalSecurityGroups: [{id: `+group+`}]`)
	equal(w, "the subnet", *m.instance().SubnetId, n.private)
	equal(w, "groups", m.groupNames(), []string{"theirs"})
	equal(w, "the SSH key", m.instance().KeyName, nil)
	equal(w, "the cluster's tag", w.tagsOf(m.instanceID())["team"], "blue")
	m.remove()
	c.refresh()
	equal(w, "the AWSCluster's version", c.obj.ResourceVersion, version)
	c.remove()
	equal(w, "the cloud", w.account.Fingerprint(""), before)
}
