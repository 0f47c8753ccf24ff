package aws_test

import (
	"cmp"
	"fmt"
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
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

const (
	newYork       = region + "-nyc-1a"
	bostonCarrier = region + "-wl1-bos-wlz-1"
)

// entry returns the subnet with this id in the cluster's spec.
func (c *cluster) entry(id string) infrav1.SubnetSpec {
	c.w.Helper()
	return harness.Only(c.w, id, lists.Where(c.Obj.Spec.NetworkSpec.Subnets, func(s infrav1.SubnetSpec) bool { return s.ID == id }))
}

// routes has a line for each active route of a subnet but the local ones, like "0.0.0.0/0 to nat-1".
func (c *cluster) routes(subnet infrav1.SubnetSpec) (lines []string) {
	tables := awscloud.Call(c.w, c.w.EC2.DescribeRouteTables, ec2.DescribeRouteTablesInput{Filters: awscloud.Filter("association.subnet-id", subnet.ResourceID)})
	for _, r := range harness.Only(c.w, "route table of "+subnet.ID, tables.RouteTables).Routes {
		target := *cmp.Or(r.GatewayId, r.NatGatewayId, r.EgressOnlyInternetGatewayId, r.CarrierGatewayId)
		if target != "local" && r.State == types.RouteStateActive {
			lines = append(lines, *cmp.Or(r.DestinationCidrBlock, r.DestinationIpv6CidrBlock, new("a prefix list"))+" to "+target)
		}
	}
	return lines
}

// ranges returns the address ranges of the cluster's VPC.
func (c *cluster) ranges() (cidrs []string) {
	vpc := awscloud.Call(c.w, c.w.EC2.DescribeVpcs, ec2.DescribeVpcsInput{VpcIds: []string{c.vpcID()}}).Vpcs[0]
	for _, block := range vpc.CidrBlockAssociationSet {
		if block.CidrBlockState.State == types.VpcCidrBlockStateCodeAssociated {
			cidrs = append(cidrs, *block.CidrBlock)
		}
	}
	return append(cidrs, lists.Each(vpc.Ipv6CidrBlockAssociationSet, func(b types.VpcIpv6CidrBlockAssociation) string { return *b.Ipv6CidrBlock })...)
}

func (w *world) sole(kind string) string {
	w.Helper()
	return harness.Only(w, kind, w.IDs(kind))
}

// leave deletes the cluster, and requires that nothing is left in the cloud.
func (c *cluster) leave() {
	c.w.Helper()
	c.Remove()
	c.w.WantEmptyCloud()
}

func TestAVPCsRangeComesFromIPAM(t *testing.T) {
	w := newWorld(t)
	pool := w.Account.AddIPAMPool(region, "corporate", "10.64.0.0/12")
	byID := w.cluster(`network: {vpc: {ipamPool: {id: ` + pool + `}}}`)
	harness.Equal(w, "the range of the default size", byID.ranges(), []string{"10.64.0.0/16"})

	byName := w.draftCluster("named", `network: {vpc: {ipamPool: {name: corporate, netmaskLength: 20}}}`).create().provisioned()
	harness.Equal(w, "the range in the spec", byName.Obj.Spec.NetworkSpec.VPC.CidrBlock, "10.65.0.0/20")
	harness.Equal(w, "the private subnet", *w.subnet(byName.subnet("private", zoneA).ResourceID).CidrBlock, "10.65.8.0/21")
	w.resync()

	lost := w.draftCluster("lost", `network: {vpc: {ipamPool: {name: unheard-of}}}`).create()
	lost.AwaitFalse(infrav1.VpcReadyCondition, infrav1.VpcReconciliationFailedReason, "tag:Name", "unheard-of")
	lost.Remove()
	byName.Remove()
	byID.leave()
}

func TestSecondaryRangesHoldSubnets(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network:
		vpc: {secondaryCidrBlocks: [{ipv4CidrBlock: 100.64.0.0/16}]}
		subnets:
			- {id: front, availabilityZone: us-east-1a, cidrBlock: 10.0.0.0/24, isPublic: true}
			- {id: back, availabilityZone: us-east-1a, cidrBlock: 100.64.0.0/24}`)
	harness.Equal(w, "ranges", c.ranges(), []string{"10.0.0.0/16", "100.64.0.0/16"})
	harness.Equal(w, "subnets", w.layout(), []string{"front us-east-1a 10.0.0.0/24", "back us-east-1a 100.64.0.0/24"})
	c.awaitRules("lb", "tcp 6443-6443 from 10.0.0.0/16: "+nlbRule, "tcp 6443-6443 from 100.64.0.0/16: "+nlbRule)

	c.Patch(`spec: {network: {vpc: {secondaryCidrBlocks: [{ipv4CidrBlock: 100.64.0.0/16}, {ipv4CidrBlock: 10.1.0.0/16}]}}}`)
	harness.EventuallyEqual(w, "ranges once one is added", c.ranges, []string{"10.0.0.0/16", "100.64.0.0/16", "10.1.0.0/16"})
	c.Patch(`spec: {network: {vpc: {secondaryCidrBlocks: [{ipv4CidrBlock: 100.64.0.0/16}]}}}`)
	harness.EventuallyEqual(w, "ranges once it is dropped", c.ranges, []string{"10.0.0.0/16", "100.64.0.0/16"})
	w.resync()
	c.leave()
}

func TestAUsersVPCGivesBackOnlyTheRangeThatItGained(t *testing.T) {
	w := newWorld(t)
	n := w.addNetwork()
	awscloud.Call(w, w.EC2.AssociateVpcCidrBlock, ec2.AssociateVpcCidrBlockInput{VpcId: &n.vpc, CidrBlock: new("100.64.0.0/16")})
	c := w.draftCluster("demo", n.spec())
	harness.Overlay(w, &c.Obj.Spec, `network: {vpc: {secondaryCidrBlocks: [{ipv4CidrBlock: 100.64.0.0/16}, {ipv4CidrBlock: 100.65.0.0/16}]}}`)
	c.create().provisioned()
	harness.Equal(w, "ranges", c.ranges(), []string{"172.16.0.0/16", "100.64.0.0/16", "100.65.0.0/16"})
	c.Remove()
	harness.Equal(w, "ranges after the cluster", c.ranges(), []string{"172.16.0.0/16", "100.64.0.0/16"})
}

func TestSubnetsInEdgeZones(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network: {subnets: [
		{id: city-front, availabilityZone: ` + newYork + `, cidrBlock: 10.0.4.0/24, isPublic: true},
		{id: city-back, availabilityZone: ` + newYork + `, cidrBlock: 10.0.5.0/24, zoneType: local-zone, parentZoneName: us-east-1b},
		{id: radio-front, availabilityZone: ` + bostonCarrier + `, cidrBlock: 10.0.6.0/24, isPublic: true},
		{id: radio-back, availabilityZone: ` + bostonCarrier + `, cidrBlock: 10.0.7.0/24},
		{id: front-a, availabilityZone: us-east-1a, cidrBlock: 10.0.0.0/24, isPublic: true},
		{id: back-a, availabilityZone: us-east-1a, cidrBlock: 10.0.1.0/24},
		{id: front-b, availabilityZone: us-east-1b, cidrBlock: 10.0.2.0/24, isPublic: true},
		{id: back-b, availabilityZone: us-east-1b, cidrBlock: 10.0.3.0/24}]}`)
	carrier := w.sole("carrier-gateway")
	for id, want := range map[string]struct{ zone, wayOut string }{
		"city-front":  {"local-zone of us-east-1b", w.sole("internet-gateway")},
		"city-back":   {"local-zone of us-east-1b", *c.entry("front-b").NatGatewayID},
		"radio-front": {"wavelength-zone of us-east-1a", carrier},
		"radio-back":  {"wavelength-zone of us-east-1a", *c.entry("front-a").NatGatewayID},
	} {
		s := c.entry(id)
		harness.Equal(w, "the zone of "+id, fmt.Sprint(*s.ZoneType, " of ", aws.ToString(s.ParentZoneName)), want.zone)
		harness.Equal(w, "the routes of "+id, c.routes(s), []string{"0.0.0.0/0 to " + want.wayOut})
		harness.Equal(w, "public addresses in "+id, *w.subnet(s.ResourceID).MapPublicIpOnLaunch, id == "city-front")
		all := w.TagsOf(s.ResourceID)
		harness.Equal(w, "the load balancer tags of "+id, all["kubernetes.io/role/elb"]+all["kubernetes.io/role/internal-elb"], "")
	}
	harness.Equal(w, "the carrier gateway's tags", w.TagsOf(carrier), tags{"Name": "demo-igw", ownerTag: "owned", roleTag: "common"})
	harness.Equal(w, "the carrier gateway in the spec", c.Obj.Spec.NetworkSpec.VPC.CarrierGatewayID, &carrier)
	harness.Equal(w, "NAT gateways", len(w.IDs("natgateway")), 2)
	harness.Equal(w, "failure domains", c.Obj.Status.FailureDomains, capi.FailureDomains{zoneA: {ControlPlane: true}, zoneB: {ControlPlane: true}})
	harness.Equal(w, "the load balancer's subnets", subnetsOf(w.networkBalancer()), []string{c.entry("front-a").ResourceID, c.entry("front-b").ResourceID})
	w.resync()
	c.leave()
}

func TestFieldsThatOnlyReportAreCorrected(t *testing.T) {
	const absent = "-0123456789abcdef0"
	w := newWorld(t)
	c := w.cluster(fmt.Sprintf(`
		partition: aws
		network:
			vpc: {tags: {stale: "yes"}, internetGatewayId: igw%s, carrierGatewayId: cagw%[1]s, ipv6: {egressOnlyInternetGatewayId: eigw%[1]s}}
			subnets:
				- {id: front, availabilityZone: us-east-1a, cidrBlock: 10.0.0.0/24, isPublic: true, natGatewayId: nat%[1]s, routeTableId: rtb%[1]s}
				- {id: back, availabilityZone: us-east-1a, cidrBlock: 10.0.1.0/24}
				- {id: radio, availabilityZone: %s, cidrBlock: 10.0.2.0/24, isPublic: true}`, absent, bostonCarrier))
	vpc, front := c.Obj.Spec.NetworkSpec.VPC, c.entry("front")
	for kind, reported := range map[string]*string{
		"internet-gateway": vpc.InternetGatewayID, "carrier-gateway": vpc.CarrierGatewayID,
		"egress-only-internet-gateway": vpc.IPv6.EgressOnlyInternetGatewayID, "natgateway": front.NatGatewayID,
	} {
		harness.Equal(w, "the "+kind+" in the spec", aws.ToString(reported), w.sole(kind))
	}
	harness.Equal(w, "the route table in the spec", w.TagsOf(*front.RouteTableID)["Name"], "demo-rt-public-"+zoneA)
	harness.Equal(w, "the VPC's tags in the spec", tags(vpc.Tags), tags{"Name": "demo-vpc", ownerTag: "owned", roleTag: "common"})
}

// addressPools returns the pool of each Elastic IP.
func (w *world) addressPools() []string {
	return lists.Each(awscloud.Call(w, w.EC2.DescribeAddresses, ec2.DescribeAddressesInput{}).Addresses, func(a types.Address) string { return *a.PublicIpv4Pool })
}

func TestElasticIPsComeFromThePool(t *testing.T) {
	w := newWorld(t)
	pool := w.Account.AddPublicPool(region, 2)
	c := w.cluster(`network: {vpc: {elasticIpPool: {publicIpv4Pool: ` + pool + `, publicIpv4PoolFallbackOrder: none}}}`)
	harness.Equal(w, "pools", w.addressPools(), []string{pool, pool})
	held := harness.Only(w, "address of the load balancer", w.networkBalancer().AvailabilityZones[0].LoadBalancerAddresses)
	harness.Equal(w, "its tags", w.TagsOf(*held.AllocationId), tags{"Name": "demo-eip-lb-apiserver", ownerTag: "owned", roleTag: "lb-apiserver"})
	w.resync()
	c.leave()
}

func TestAnEmptyPoolFallsBackOnlyIfAllowed(t *testing.T) {
	w := newWorld(t)
	pool := w.Account.AddPublicPool(region, 1)
	c := w.draftCluster("demo", `network: {vpc: {elasticIpPool: {publicIpv4Pool: `+pool+`, publicIpv4PoolFallbackOrder: none}}}`).create()
	c.Await("says that the pool is empty", func() bool {
		return slices.ContainsFunc(c.Obj.GetConditions(), func(c capi.Condition) bool { return harness.ContainsAll(c.Message, pool, "amazon-pool") })
	})
	harness.EventuallyEqual(w, "pools", w.addressPools, []string{pool})

	c.Patch(`spec: {network: {vpc: {elasticIpPool: {publicIpv4PoolFallbackOrder: amazon-pool}}}}`)
	c.awaitReady()
	harness.Equal(w, "pools", w.addressPools(), []string{pool, "amazon"})
	c.leave()
}

func TestOneNATGatewayServesAllZonesOnRequest(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network: {vpc: {availabilityZoneUsageLimit: 2, natGatewayMode: Single}}`)
	waysOut := func() []string {
		return []string{w.wayOut(c.subnet("private", zoneA).ResourceID), w.wayOut(c.subnet("private", zoneB).ResourceID)}
	}
	nat, single := w.sole("natgateway"), w.Fingerprint()
	harness.Equal(w, "ways out", waysOut(), []string{nat, nat})

	c.Patch(`spec: {network: {vpc: {natGatewayMode: PerZone}}}`)
	c.Await("has two NAT addresses", func() bool {
		return len(c.Obj.Status.Network.NatGatewaysIPs) == 2 && c.subnet("public", zoneB).NatGatewayID != nil
	})
	harness.EventuallyEqual(w, "ways out", waysOut, []string{nat, *c.subnet("public", zoneB).NatGatewayID})
	c.awaitRules("apiserver-lb", append(c.natRules("tcp 6443-6443 from %s/32: Kubernetes API"), "tcp 6443-6443 from 0.0.0.0/0: Kubernetes API")...)

	since := w.Record()
	c.Patch(`spec: {network: {vpc: {natGatewayMode: Single}}}`)
	harness.EventuallyEqual(w, "the cloud with one gateway again", w.Fingerprint, single)
	harness.Equal(w, "the gateway that stayed", w.sole("natgateway"), nat)
	if writes := since().Writes(); slices.Index(writes, "DeleteNatGateway") < slices.Index(writes, "ReplaceRoute") {
		t.Errorf("the gateway went while a subnet still used it: %v", writes)
	}
	c.Await("has forgotten the second gateway", func() bool {
		return len(c.Obj.Status.Network.NatGatewaysIPs) == 1 && c.subnet("public", zoneB).NatGatewayID == nil
	})
	w.resync()
	c.leave()
}

func TestTheDefaultGroupCanBeEmptied(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network: {vpc: {ipv6: {}}}`)
	ruleCount := func() int {
		groups := awscloud.Call(w, w.EC2.DescribeSecurityGroups, ec2.DescribeSecurityGroupsInput{Filters: awscloud.Filter("group-name", "default")})
		group := harness.Only(w, "default group", groups.SecurityGroups)
		return len(group.IpPermissions) + len(group.IpPermissionsEgress)
	}
	harness.Equal(w, "the rules that AWS gave it", ruleCount(), 2)
	c.Patch(`spec: {network: {vpc: {emptyRoutesDefaultVPCSecurityGroup: true}}}`)
	harness.EventuallyEqual(w, "the default group's rules", ruleCount, 0)
	w.resync()
}

func TestABucketBringsAGatewayEndpoint(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`s3Bucket: {name: cluster-api-provider-aws-demo, presignedURLDuration: 1h}`)
	endpoint := harness.Only(w, "endpoint", awscloud.Call(w, w.EC2.DescribeVpcEndpoints, ec2.DescribeVpcEndpointsInput{}).VpcEndpoints)
	harness.Equal(w, "the service", *endpoint.ServiceName, "com.amazonaws.us-east-1.s3")
	harness.Equal(w, "its tables", endpoint.RouteTableIds, w.IDs("route-table"))
	harness.Equal(w, "its tags", w.TagsOf(*endpoint.VpcEndpointId), tags{ownerTag: "owned", roleTag: "common"})

	more := append(c.Obj.Spec.NetworkSpec.Subnets, infrav1.SubnetSpec{ID: "more", AvailabilityZone: zoneA, CidrBlock: "10.1.0.0/24"})
	c.Patch(`spec: {network: {vpc: {secondaryCidrBlocks: [{ipv4CidrBlock: 10.1.0.0/16}]}, subnets: ` + string(engine.JSON(more)) + `}}`)
	c.Await("has routed the new subnet", func() bool {
		return c.entry("more").RouteTableID != nil && len(c.routes(c.subnet("private", zoneA))) == 2
	})
	w.Eventually("the new table has the endpoint's route", func() bool {
		tables := awscloud.Call(w, w.EC2.DescribeRouteTables, ec2.DescribeRouteTablesInput{Filters: awscloud.Filter("route.gateway-id", *endpoint.VpcEndpointId)})
		return len(tables.RouteTables) == 3
	})
	w.resync()
	c.leave()
}

func TestAdditionalRulesTakeEverySource(t *testing.T) {
	const listed = `[
		{description: office, protocol: tcp, fromPort: 1, toPort: 2, cidrBlocks: [192.0.2.0/24], ipv6CidrBlocks: ["2001:db8::/32"]},
		{description: groups, protocol: udp, fromPort: 3, toPort: 3, sourceSecurityGroupIds: [%s], sourceSecurityGroupRoles: [lb]},
		{description: hairpin, protocol: tcp, fromPort: 4, toPort: 4, natGatewaysIPsSource: true},
		{description: no source, protocol: "50", fromPort: -1, toPort: -1}]`
	w := newWorld(t)
	c := w.cluster("")
	plane, node := c.rules("controlplane"), c.rules("node")
	c.Patch(fmt.Sprintf(`spec: {network: {additionalControlPlaneIngressRules: %s, additionalNodeIngressRules: %s}}`,
		fmt.Sprintf(listed, w.addGroup(c.vpcID(), "vpn", nil)), fmt.Sprintf(listed, w.addGroup(c.vpcID(), "probe", nil))))
	added := func(group string) []string {
		return append(c.natRules("tcp 4-4 from %s/32: hairpin"), "tcp 1-2 from 192.0.2.0/24: office", "tcp 1-2 from 2001:db8::/32: office",
			"udp 3-3 from "+group+": groups", "udp 3-3 from demo-lb: groups", "50 from demo-controlplane: no source")
	}
	c.awaitRules("controlplane", append(added("vpn"), plane...)...)
	c.awaitRules("node", append(added("probe"), node...)...)
	w.resync()

	c.Patch(`spec: {network: {additionalControlPlaneIngressRules: null, additionalNodeIngressRules: null}}`)
	c.awaitRules("controlplane", plane...)
	c.awaitRules("node", node...)
}

func TestOverriddenGroupsAreUsedAndNeverEdited(t *testing.T) {
	w := newWorld(t)
	n := w.addNetwork()
	nodes, door := w.addGroup(n.vpc, "their-nodes", nil), w.addGroup(n.vpc, "their-door", nil)
	awscloud.Call(w, w.EC2.AuthorizeSecurityGroupIngress, ec2.AuthorizeSecurityGroupIngressInput{GroupId: &nodes, IpPermissions: tcpFrom("192.0.2.0/24", 22, 22)})
	before := w.Account.Fingerprint("")
	c := w.draftCluster("demo", n.spec())
	harness.Overlay(w, &c.Obj.Spec, fmt.Sprintf(`network: {securityGroupOverrides: {node: %s, apiserver-lb: %s}}`, nodes, door))
	m := c.create().provisioned().machine("a", "")

	harness.Equal(w, "the machine's groups", m.groupNames(), []string{"their-nodes", "demo-lb"})
	harness.Equal(w, "the load balancer's groups", w.networkBalancer().SecurityGroups, []string{door})
	harness.Equal(w, "rules for the API server", lists.Where(c.rules("controlplane"), func(rule string) bool { return strings.HasSuffix(rule, "Kubernetes API") }), []string{
		"tcp 6443-6443 from their-door: Kubernetes API", "tcp 6443-6443 from their-nodes: Kubernetes API", "tcp 6443-6443 from demo-controlplane: Kubernetes API",
	})
	harness.Equal(w, "the rules of the user's group", c.rules("node"), []string{"tcp 22-22 from 192.0.2.0/24: "})
	harness.Equal(w, "the tags of the user's group", w.Item(nodes).Tags, nil)
	m.Remove()
	c.Remove()
	w.forgetRoles(n)
	harness.Equal(w, "the cloud", w.Account.Fingerprint(""), before)

	managed := w.draftCluster("managed", `network: {securityGroupOverrides: {node: `+nodes+`}}`).create()
	managed.AwaitFalse(infrav1.ClusterSecurityGroupsReadyCondition, infrav1.ClusterSecurityGroupReconciliationFailedReason, "securityGroupOverrides", "VPC that you bring")
}
