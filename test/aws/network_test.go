package aws_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/engine"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

func TestTheDefaultClusterIsCAPAs(t *testing.T) {
	w := newWorld(t)
	c := w.draftCluster("demo", "")
	c.obj.Name, c.core.Spec.InfrastructureRef.Name = "infra", "infra" // Names come from the Cluster, not from this.
	c.obj.Spec = infrav1.AWSClusterSpec{Region: region}
	c.create().provisioned()

	equal(w, "subnets", w.layout(), []string{
		"demo-subnet-public-us-east-1a us-east-1a 10.0.0.0/20", "demo-subnet-private-us-east-1a us-east-1a 10.0.64.0/18",
		"demo-subnet-public-us-east-1b us-east-1b 10.0.16.0/20", "demo-subnet-private-us-east-1b us-east-1b 10.0.128.0/18",
		"demo-subnet-public-us-east-1c us-east-1c 10.0.32.0/20", "demo-subnet-private-us-east-1c us-east-1c 10.0.192.0/18",
	})
	wantDefaultTags(w)
	wantDefaultRouting(c)
	wantDefaultRules(c)
	for _, name := range []types.VpcAttributeName{types.VpcAttributeNameEnableDnsSupport, types.VpcAttributeNameEnableDnsHostnames} {
		out := call(w, w.ec2.DescribeVpcAttribute, ec2.DescribeVpcAttributeInput{VpcId: new(c.vpcID()), Attribute: name})
		equal(w, string(name), *cmp.Or(out.EnableDnsSupport, out.EnableDnsHostnames).Value, true)
	}
	equal(w, "the VPC's range", c.obj.Spec.NetworkSpec.VPC.CidrBlock, "10.0.0.0/16")
	equal(w, "the VPC's tags in the spec", tags(c.obj.Spec.NetworkSpec.VPC.Tags), w.tagsOf(c.vpcID()))
	equal(w, "the finalizers", c.obj.Finalizers, []string{"awscluster.infrastructure.cluster.x-k8s.io"})
	equal(w, "failure domains", c.obj.Status.FailureDomains,
		capi.FailureDomains{zoneA: {ControlPlane: true}, zoneB: {ControlPlane: true}, zoneC: {ControlPlane: true}})
	equal(w, "conditions", c.conditions(), strings.Fields(`
		Ready=True VpcReady=True SecondaryCidrsReady=True SubnetsReady=True InternetGatewayReady=True CarrierGatewayReady=True
		EgressOnlyInternetGatewayReady=True NatGatewaysReady=True RouteTablesReady=True VpcEndpointsReadyCondition=True
		ClusterSecurityGroupsReady=True LoadBalancerReady=True S3BucketCreated=True PrincipalCredentialRetrieved=True
		PrincipalUsageAllowed=True Paused=False`))
	c.awaitEvent("SuccessfulCreate", c.vpcID())
}

func wantDefaultTags(w *world) {
	describe := func(kind, name, role string, more ...string) string {
		all := tags{"Name": name, roleTag: role, ownerTag: "owned"}
		for pair := range slices.Chunk(more, 2) {
			all[pair[0]] = pair[1]
		}
		return fmt.Sprint(kind, all)
	}
	want := []string{
		describe("vpc", "demo-vpc", "common"),
		describe("internet-gateway", "demo-igw", "common"),
		describe("security-group", "demo-apiserver-lb", "apiserver-lb"),
		describe("security-group", "demo-controlplane", "controlplane"),
		describe("security-group", "demo-node", "node"),
		describe("security-group", "demo-lb", "lb", providerTag, "owned"),
		describe("classic-load-balancer", "demo-apiserver", "apiserver"),
	}
	for _, zone := range []string{zoneA, zoneB, zoneC} {
		want = append(want,
			describe("subnet", "demo-subnet-public-"+zone, "public", providerTag, "owned", "kubernetes.io/role/elb", "1"),
			describe("subnet", "demo-subnet-private-"+zone, "private", providerTag, "owned", "kubernetes.io/role/internal-elb", "1"),
			describe("route-table", "demo-rt-public-"+zone, "common", providerTag, "owned"),
			describe("route-table", "demo-rt-private-"+zone, "common", providerTag, "owned"),
			describe("natgateway", "demo-nat", "common"),
			describe("elastic-ip", "demo-eip-common", "common"))
	}
	equal(w, "resources and their tags", each(w.account.Inventory(), func(i sandbox.Item) string { return fmt.Sprint(i.Kind, w.tagsOf(i.ID)) }), want)
}

func wantDefaultRouting(c *cluster) {
	w := c.w
	gateway := only(w, "internet gateway", w.ids("internet-gateway"))
	equal(w, "the gateway in the spec", aws.ToString(c.obj.Spec.NetworkSpec.VPC.InternetGatewayID), gateway)
	var ips []string
	for _, zone := range []string{zoneA, zoneB, zoneC} {
		public, private := c.subnet("public", zone), c.subnet("private", zone)
		nat := only(w, "NAT gateway in "+zone,
			call(w, w.ec2.DescribeNatGateways, ec2.DescribeNatGatewaysInput{Filter: filter("subnet-id", public.ResourceID)}).NatGateways)
		ips = append(ips, *nat.NatGatewayAddresses[0].PublicIp)
		equal(w, "the NAT gateway in the spec", public.NatGatewayID, nat.NatGatewayId)
		equal(w, "the public way out", w.wayOut(public.ResourceID), gateway)
		equal(w, "the private way out", w.wayOut(private.ResourceID), *nat.NatGatewayId)
		equal(w, "the route table in the spec", w.tagsOf(aws.ToString(private.RouteTableID))["Name"], "demo-rt-private-"+zone)
		equal(w, "public addresses in the public subnet", *w.subnet(public.ResourceID).MapPublicIpOnLaunch, true)
		equal(w, "public addresses in the private subnet", *w.subnet(private.ResourceID).MapPublicIpOnLaunch, false)
	}
	equal(w, "NAT addresses in the status", c.obj.Status.Network.NatGatewaysIPs, ips)
}

func TestTheDefaultLayoutFollowsTheVPCsFields(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network: {vpc: {
		cidrBlock: 10.8.0.0/16, availabilityZoneUsageLimit: 2, availabilityZoneSelection: Random,
		subnetSchema: PreferPublic, privateDnsHostnameTypeOnLaunch: resource-name}}`)
	zones := slices.Sorted(maps.Keys(c.obj.Status.FailureDomains))
	if len(zones) != 2 {
		t.Fatalf("want two zones, got %v", zones)
	}
	line := func(exposure, zone, cidr string) string {
		return fmt.Sprintf("demo-subnet-%s-%s %[2]s %s", exposure, zone, cidr)
	}
	equal(w, "subnets", w.layout(), []string{
		line("private", zones[0], "10.8.0.0/19"), line("public", zones[0], "10.8.64.0/18"),
		line("private", zones[1], "10.8.32.0/19"), line("public", zones[1], "10.8.128.0/18"),
	})
	for _, id := range w.ids("subnet") {
		equal(w, "the type of host names", w.subnet(id).PrivateDnsNameOptionsOnLaunch.HostnameType, types.HostnameTypeResourceName)
	}
}

func TestListedSubnets(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network: {subnets: [
		{id: front, availabilityZone: us-east-1b, cidrBlock: 10.0.0.0/24, isPublic: true, zoneType: availability-zone},
		{id: pods, availabilityZone: us-east-1b, cidrBlock: 10.0.2.0/24, tags: {sigs.k8s.io/cluster-api-provider-aws/association: secondary}},
		{id: back, availabilityZone: us-east-1b, cidrBlock: 10.0.1.0/24, tags: {Name: engine-room, tier: data}}]}`)
	layout := []string{"front us-east-1b 10.0.0.0/24", "pods us-east-1b 10.0.2.0/24", "engine-room us-east-1b 10.0.1.0/24"}
	equal(w, "subnets", w.layout(), layout)
	equal(w, "failure domains", c.obj.Status.FailureDomains, capi.FailureDomains{zoneB: {ControlPlane: true}})
	back := c.obj.Spec.NetworkSpec.Subnets[2].ResourceID
	equal(w, "the entry's own tag", w.tagsOf(back)["tier"], "data")
	m := c.machine("a", "")
	equal(w, "a machine's subnet", *m.instance().SubnetId, back)

	// An entry that is added is made, and one that is dropped stays until the cluster goes.
	c.refresh()
	c.obj.Spec.NetworkSpec.Subnets[1] = infrav1.SubnetSpec{ID: "more", AvailabilityZone: zoneB, CidrBlock: "10.0.3.0/24"}
	c.patch(`spec: {network: {subnets: ` + string(engine.Choose(c.obj.Spec.NetworkSpec.Subnets)) + `}}`)
	eventuallyEqual(w, "subnets", w.layout, append(layout, "more us-east-1b 10.0.3.0/24"))
	m.remove()
	c.remove()
	w.wantEmptyCloud()
}

func TestAManagedVPCNeedsAPublicSubnet(t *testing.T) {
	w := newWorld(t)
	c := w.draftCluster("demo", `network: {subnets: [{id: back, availabilityZone: us-east-1a, cidrBlock: 10.0.1.0/24}]}`).create()
	c.awaitFalse(infrav1.SubnetsReadyCondition, infrav1.SubnetsReconciliationFailedReason, "network.subnets", "isPublic")
	c.remove()
	w.wantEmptyCloud()
}

func TestNetworkDriftIsRepaired(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	public, private := c.subnet("public", zoneA), c.subnet("private", zoneA)
	want := w.fingerprint()

	call(w, w.ec2.DeleteRoute, ec2.DeleteRouteInput{RouteTableId: public.RouteTableID, DestinationCidrBlock: new("0.0.0.0/0")})
	eventuallyEqual(w, "the cloud after a route was deleted", w.fingerprint, want)

	call(w, w.ec2.DeleteNatGateway, ec2.DeleteNatGatewayInput{NatGatewayId: public.NatGatewayID})
	eventuallyEqual(w, "the cloud after the NAT gateway was deleted", w.fingerprint, want)
	nat := only(w, "NAT gateway", w.ids("natgateway"))
	equal(w, "the private way out", w.wayOut(private.ResourceID), nat)
	c.await("names the new NAT gateway", func() bool { return aws.ToString(c.subnet("public", zoneA).NatGatewayID) == nat })
	c.awaitReady()
}
