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
	"github.com/capstan-infra/capstan/internal/lists"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func TestTheDefaultClusterIsCAPAs(t *testing.T) {
	w := newWorld(t)
	c := w.draftCluster("demo", "")
	c.Obj.Name, c.core.Spec.InfrastructureRef.Name = "infra", "infra" // Names come from the Cluster, not from this.
	c.Obj.Spec = infrav1.AWSClusterSpec{Region: region}
	c.create().provisioned()

	harness.Equal(w, "subnets", w.layout(), []string{
		"demo-subnet-public-us-east-1a us-east-1a 10.0.0.0/20", "demo-subnet-private-us-east-1a us-east-1a 10.0.64.0/18",
		"demo-subnet-public-us-east-1b us-east-1b 10.0.16.0/20", "demo-subnet-private-us-east-1b us-east-1b 10.0.128.0/18",
		"demo-subnet-public-us-east-1c us-east-1c 10.0.32.0/20", "demo-subnet-private-us-east-1c us-east-1c 10.0.192.0/18",
	})
	wantDefaultTags(w)
	wantDefaultRouting(c)
	wantDefaultRules(c)
	for _, name := range []types.VpcAttributeName{types.VpcAttributeNameEnableDnsSupport, types.VpcAttributeNameEnableDnsHostnames} {
		out := awscloud.Call(w, w.EC2.DescribeVpcAttribute, ec2.DescribeVpcAttributeInput{VpcId: new(c.vpcID()), Attribute: name})
		harness.Equal(w, string(name), *cmp.Or(out.EnableDnsSupport, out.EnableDnsHostnames).Value, true)
	}
	harness.Equal(w, "the VPC's range", c.Obj.Spec.NetworkSpec.VPC.CidrBlock, "10.0.0.0/16")
	harness.Equal(w, "the VPC's tags in the spec", tags(c.Obj.Spec.NetworkSpec.VPC.Tags), w.TagsOf(c.vpcID()))
	harness.Equal(w, "the finalizers", c.Obj.Finalizers, []string{"awscluster.infrastructure.cluster.x-k8s.io"})
	harness.Equal(w, "failure domains", c.Obj.Status.FailureDomains,
		capi.FailureDomains{zoneA: {ControlPlane: true}, zoneB: {ControlPlane: true}, zoneC: {ControlPlane: true}})
	harness.Equal(w, "conditions", c.Conditions(), strings.Fields(`
		Ready=True VpcReady=True SecondaryCidrsReady=True SubnetsReady=True InternetGatewayReady=True CarrierGatewayReady=True
		EgressOnlyInternetGatewayReady=True NatGatewaysReady=True RouteTablesReady=True VpcEndpointsReadyCondition=True
		ClusterSecurityGroupsReady=True LoadBalancerReady=True S3BucketCreated=True PrincipalCredentialRetrieved=True
		PrincipalUsageAllowed=True Paused=False`))
	c.AwaitEvent("SuccessfulCreate", c.vpcID())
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
	harness.Equal(w, "resources and their tags", lists.Each(w.Account.Inventory(), func(i sandbox.Item) string { return fmt.Sprint(i.Kind, w.TagsOf(i.ID)) }), want)
}

func wantDefaultRouting(c *cluster) {
	w := c.w
	gateway := harness.Only(w, "internet gateway", w.IDs("internet-gateway"))
	harness.Equal(w, "the gateway in the spec", aws.ToString(c.Obj.Spec.NetworkSpec.VPC.InternetGatewayID), gateway)
	var ips []string
	for _, zone := range []string{zoneA, zoneB, zoneC} {
		public, private := c.subnet("public", zone), c.subnet("private", zone)
		nat := harness.Only(w, "NAT gateway in "+zone,
			awscloud.Call(w, w.EC2.DescribeNatGateways, ec2.DescribeNatGatewaysInput{Filter: awscloud.Filter("subnet-id", public.ResourceID)}).NatGateways)
		ips = append(ips, *nat.NatGatewayAddresses[0].PublicIp)
		harness.Equal(w, "the NAT gateway in the spec", public.NatGatewayID, nat.NatGatewayId)
		harness.Equal(w, "the public way out", w.wayOut(public.ResourceID), gateway)
		harness.Equal(w, "the private way out", w.wayOut(private.ResourceID), *nat.NatGatewayId)
		harness.Equal(w, "the route table in the spec", w.TagsOf(aws.ToString(private.RouteTableID))["Name"], "demo-rt-private-"+zone)
		harness.Equal(w, "public addresses in the public subnet", *w.subnet(public.ResourceID).MapPublicIpOnLaunch, true)
		harness.Equal(w, "public addresses in the private subnet", *w.subnet(private.ResourceID).MapPublicIpOnLaunch, false)
	}
	harness.Equal(w, "NAT addresses in the status", c.Obj.Status.Network.NatGatewaysIPs, ips)
}

func TestTheDefaultLayoutFollowsTheVPCsFields(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network: {vpc: {
		cidrBlock: 10.8.0.0/16, availabilityZoneUsageLimit: 2, availabilityZoneSelection: Random,
		subnetSchema: PreferPublic, privateDnsHostnameTypeOnLaunch: resource-name}}`)
	zones := slices.Sorted(maps.Keys(c.Obj.Status.FailureDomains))
	if len(zones) != 2 {
		t.Fatalf("want two zones, got %v", zones)
	}
	line := func(exposure, zone, cidr string) string {
		return fmt.Sprintf("demo-subnet-%s-%s %[2]s %s", exposure, zone, cidr)
	}
	harness.Equal(w, "subnets", w.layout(), []string{
		line("private", zones[0], "10.8.0.0/19"), line("public", zones[0], "10.8.64.0/18"),
		line("private", zones[1], "10.8.32.0/19"), line("public", zones[1], "10.8.128.0/18"),
	})
	for _, id := range w.IDs("subnet") {
		harness.Equal(w, "the type of host names", w.subnet(id).PrivateDnsNameOptionsOnLaunch.HostnameType, types.HostnameTypeResourceName)
	}
}

func TestListedSubnets(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network: {subnets: [
		{id: front, availabilityZone: us-east-1b, cidrBlock: 10.0.0.0/24, isPublic: true, zoneType: availability-zone},
		{id: pods, availabilityZone: us-east-1b, cidrBlock: 10.0.2.0/24, tags: {sigs.k8s.io/cluster-api-provider-aws/association: secondary}},
		{id: back, availabilityZone: us-east-1b, cidrBlock: 10.0.1.0/24, tags: {Name: engine-room, tier: data}}]}`)
	layout := []string{"front us-east-1b 10.0.0.0/24", "pods us-east-1b 10.0.2.0/24", "engine-room us-east-1b 10.0.1.0/24"}
	harness.Equal(w, "subnets", w.layout(), layout)
	harness.Equal(w, "failure domains", c.Obj.Status.FailureDomains, capi.FailureDomains{zoneB: {ControlPlane: true}})
	back := c.Obj.Spec.NetworkSpec.Subnets[2].ResourceID
	harness.Equal(w, "the entry's own tag", w.TagsOf(back)["tier"], "data")
	m := c.machine("a", "")
	harness.Equal(w, "a machine's subnet", *m.instance().SubnetId, back)

	// An entry that is added is made, and one that is dropped stays until the cluster goes.
	c.Refresh()
	c.Obj.Spec.NetworkSpec.Subnets[1] = infrav1.SubnetSpec{ID: "more", AvailabilityZone: zoneB, CidrBlock: "10.0.3.0/24"}
	c.Patch(`spec: {network: {subnets: ` + string(engine.JSON(c.Obj.Spec.NetworkSpec.Subnets)) + `}}`)
	harness.EventuallyEqual(w, "subnets", w.layout, append(layout, "more us-east-1b 10.0.3.0/24"))
	m.Remove()
	c.Remove()
	w.WantEmptyCloud()
}

func TestAManagedVPCNeedsAPublicSubnet(t *testing.T) {
	w := newWorld(t)
	c := w.draftCluster("demo", `network: {subnets: [{id: back, availabilityZone: us-east-1a, cidrBlock: 10.0.1.0/24}]}`).create()
	c.AwaitFalse(infrav1.SubnetsReadyCondition, infrav1.SubnetsReconciliationFailedReason, "network.subnets", "isPublic")
	c.Remove()
	w.WantEmptyCloud()
}

func TestNetworkDriftIsRepaired(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	public, private := c.subnet("public", zoneA), c.subnet("private", zoneA)
	want := w.Fingerprint()

	awscloud.Call(w, w.EC2.DeleteRoute, ec2.DeleteRouteInput{RouteTableId: public.RouteTableID, DestinationCidrBlock: new("0.0.0.0/0")})
	harness.EventuallyEqual(w, "the cloud after a route was deleted", w.Fingerprint, want)

	awscloud.Call(w, w.EC2.DeleteNatGateway, ec2.DeleteNatGatewayInput{NatGatewayId: public.NatGatewayID})
	harness.EventuallyEqual(w, "the cloud after the NAT gateway was deleted", w.Fingerprint, want)
	nat := harness.Only(w, "NAT gateway", w.IDs("natgateway"))
	harness.Equal(w, "the private way out", w.wayOut(private.ResourceID), nat)
	c.Await("names the new NAT gateway", func() bool { return aws.ToString(c.subnet("public", zoneA).NatGatewayID) == nat })
	c.awaitReady()
}
