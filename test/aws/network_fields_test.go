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
)

const (
	newYork       = region + "-nyc-1a"
	bostonCarrier = region + "-wl1-bos-wlz-1"
)

// entry returns the subnet with this id in the cluster's spec.
func (c *cluster) entry(id string) infrav1.SubnetSpec {
	c.w.Helper()
	return only(c.w, id, where(c.obj.Spec.NetworkSpec.Subnets, func(s infrav1.SubnetSpec) bool { return s.ID == id }))
}

// routes has a line for each active route of a subnet but the local ones, like "0.0.0.0/0 to nat-1".
func (c *cluster) routes(subnet infrav1.SubnetSpec) (lines []string) {
	tables := call(c.w, c.w.ec2.DescribeRouteTables, ec2.DescribeRouteTablesInput{Filters: filter("association.subnet-id", subnet.ResourceID)})
	for _, r := range only(c.w, "route table of "+subnet.ID, tables.RouteTables).Routes {
		target := *cmp.Or(r.GatewayId, r.NatGatewayId, r.EgressOnlyInternetGatewayId, r.CarrierGatewayId)
		if target != "local" && r.State == types.RouteStateActive {
			lines = append(lines, *cmp.Or(r.DestinationCidrBlock, r.DestinationIpv6CidrBlock, new("a prefix list"))+" to "+target)
		}
	}
	return lines
}

// ranges returns the address ranges of the cluster's VPC.
func (c *cluster) ranges() (cidrs []string) {
	vpc := call(c.w, c.w.ec2.DescribeVpcs, ec2.DescribeVpcsInput{VpcIds: []string{c.vpcID()}}).Vpcs[0]
	for _, block := range vpc.CidrBlockAssociationSet {
		if block.CidrBlockState.State == types.VpcCidrBlockStateCodeAssociated {
			cidrs = append(cidrs, *block.CidrBlock)
		}
	}
	return append(cidrs, each(vpc.Ipv6CidrBlockAssociationSet, func(b types.VpcIpv6CidrBlockAssociation) string { return *b.Ipv6CidrBlock })...)
}

func (w *world) sole(kind string) string {
	w.Helper()
	return only(w, kind, w.ids(kind))
}

// leave deletes the cluster, and requires that nothing is left in the cloud.
func (c *cluster) leave() {
	c.w.Helper()
	c.remove()
	c.w.wantEmptyCloud()
}

func TestAVPCsRangeComesFromIPAM(t *testing.T) {
	w := newWorld(t)
	pool := w.account.AddIPAMPool(region, "corporate", "10.64.0.0/12")
	byID := w.cluster(`network: {vpc: {ipamPool: {id: ` + pool + `}}}`)
	equal(w, "the range of the default size", byID.ranges(), []string{"10.64.0.0/16"})

	byName := w.draftCluster("named", `network: {vpc: {ipamPool: {name: corporate, netmaskLength: 20}}}`).create().provisioned()
	equal(w, "the range in the spec", byName.obj.Spec.NetworkSpec.VPC.CidrBlock, "10.65.0.0/20")
	equal(w, "the private subnet", *w.subnet(byName.subnet("private", zoneA).ResourceID).CidrBlock, "10.65.8.0/21")
	w.resync()

	lost := w.draftCluster("lost", `network: {vpc: {ipamPool: {name: unheard-of}}}`).create()
	lost.awaitFalse(infrav1.VpcReadyCondition, infrav1.VpcReconciliationFailedReason, "tag:Name", "unheard-of")
	lost.remove()
	byName.remove()
	byID.leave()
}

func TestSecondaryRangesHoldSubnets(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network:
		vpc: {secondaryCidrBlocks: [{ipv4CidrBlock: 100.64.0.0/16}]}
		subnets:
			- {id: front, availabilityZone: us-east-1a, cidrBlock: 10.0.0.0/24, isPublic: true}
			- {id: back, availabilityZone: us-east-1a, cidrBlock: 100.64.0.0/24}`)
	equal(w, "ranges", c.ranges(), []string{"10.0.0.0/16", "100.64.0.0/16"})
	equal(w, "subnets", w.layout(), []string{"front us-east-1a 10.0.0.0/24", "back us-east-1a 100.64.0.0/24"})
	c.awaitRules("lb", "tcp 6443-6443 from 10.0.0.0/16: "+nlbRule, "tcp 6443-6443 from 100.64.0.0/16: "+nlbRule)

	c.patch(`spec: {network: {vpc: {secondaryCidrBlocks: [{ipv4CidrBlock: 100.64.0.0/16}, {ipv4CidrBlock: 10.1.0.0/16}]}}}`)
	eventuallyEqual(w, "ranges once one is added", c.ranges, []string{"10.0.0.0/16", "100.64.0.0/16", "10.1.0.0/16"})
	c.patch(`spec: {network: {vpc: {secondaryCidrBlocks: [{ipv4CidrBlock: 100.64.0.0/16}]}}}`)
	eventuallyEqual(w, "ranges once it is dropped", c.ranges, []string{"10.0.0.0/16", "100.64.0.0/16"})
	w.resync()
	c.leave()
}

func TestAUsersVPCGivesBackOnlyTheRangeThatItGained(t *testing.T) {
	w := newWorld(t)
	n := w.addNetwork()
	call(w, w.ec2.AssociateVpcCidrBlock, ec2.AssociateVpcCidrBlockInput{VpcId: &n.vpc, CidrBlock: new("100.64.0.0/16")})
	c := w.draftCluster("demo", n.spec())
	overlay(w, &c.obj.Spec, `network: {vpc: {secondaryCidrBlocks: [{ipv4CidrBlock: 100.64.0.0/16}, {ipv4CidrBlock: 100.65.0.0/16}]}}`)
	c.create().provisioned()
	equal(w, "ranges", c.ranges(), []string{"172.16.0.0/16", "100.64.0.0/16", "100.65.0.0/16"})
	c.remove()
	equal(w, "ranges after the cluster", c.ranges(), []string{"172.16.0.0/16", "100.64.0.0/16"})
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
		equal(w, "the zone of "+id, fmt.Sprint(*s.ZoneType, " of ", aws.ToString(s.ParentZoneName)), want.zone)
		equal(w, "the routes of "+id, c.routes(s), []string{"0.0.0.0/0 to " + want.wayOut})
		equal(w, "public addresses in "+id, *w.subnet(s.ResourceID).MapPublicIpOnLaunch, id == "city-front")
		all := w.tagsOf(s.ResourceID)
		equal(w, "the load balancer tags of "+id, all["kubernetes.io/role/elb"]+all["kubernetes.io/role/internal-elb"], "")
	}
	equal(w, "the carrier gateway's tags", w.tagsOf(carrier), tags{"Name": "demo-igw", ownerTag: "owned", roleTag: "common"})
	equal(w, "the carrier gateway in the spec", c.obj.Spec.NetworkSpec.VPC.CarrierGatewayID, &carrier)
	equal(w, "NAT gateways", len(w.ids("natgateway")), 2)
	equal(w, "failure domains", c.obj.Status.FailureDomains, capi.FailureDomains{zoneA: {ControlPlane: true}, zoneB: {ControlPlane: true}})
	equal(w, "the load balancer's subnets", subnetsOf(w.networkBalancer()), []string{c.entry("front-a").ResourceID, c.entry("front-b").ResourceID})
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
	vpc, front := c.obj.Spec.NetworkSpec.VPC, c.entry("front")
	for kind, reported := range map[string]*string{
		"internet-gateway": vpc.InternetGatewayID, "carrier-gateway": vpc.CarrierGatewayID,
		"egress-only-internet-gateway": vpc.IPv6.EgressOnlyInternetGatewayID, "natgateway": front.NatGatewayID,
	} {
		equal(w, "the "+kind+" in the spec", aws.ToString(reported), w.sole(kind))
	}
	equal(w, "the route table in the spec", w.tagsOf(*front.RouteTableID)["Name"], "demo-rt-public-"+zoneA)
	equal(w, "the VPC's tags in the spec", tags(vpc.Tags), tags{"Name": "demo-vpc", ownerTag: "owned", roleTag: "common"})
}

// addressPools returns the pool of each Elastic IP.
func (w *world) addressPools() []string {
	return each(call(w, w.ec2.DescribeAddresses, ec2.DescribeAddressesInput{}).Addresses, func(a types.Address) string { return *a.PublicIpv4Pool })
}

func TestElasticIPsComeFromThePool(t *testing.T) {
	w := newWorld(t)
	pool := w.account.AddPublicPool(region, 2)
	c := w.cluster(`network: {vpc: {elasticIpPool: {publicIpv4Pool: ` + pool + `, publicIpv4PoolFallbackOrder: none}}}`)
	equal(w, "pools", w.addressPools(), []string{pool, pool})
	held := only(w, "address of the load balancer", w.networkBalancer().AvailabilityZones[0].LoadBalancerAddresses)
	equal(w, "its tags", w.tagsOf(*held.AllocationId), tags{"Name": "demo-eip-lb-apiserver", ownerTag: "owned", roleTag: "lb-apiserver"})
	w.resync()
	c.leave()
}

func TestAnEmptyPoolFallsBackOnlyIfAllowed(t *testing.T) {
	w := newWorld(t)
	pool := w.account.AddPublicPool(region, 1)
	c := w.draftCluster("demo", `network: {vpc: {elasticIpPool: {publicIpv4Pool: `+pool+`, publicIpv4PoolFallbackOrder: none}}}`).create()
	c.await("says that the pool is empty", func() bool {
		return slices.ContainsFunc(c.obj.GetConditions(), func(c capi.Condition) bool { return containsAll(c.Message, pool, "amazon-pool") })
	})
	eventuallyEqual(w, "pools", w.addressPools, []string{pool})

	c.patch(`spec: {network: {vpc: {elasticIpPool: {publicIpv4PoolFallbackOrder: amazon-pool}}}}`)
	c.awaitReady()
	equal(w, "pools", w.addressPools(), []string{pool, "amazon"})
	c.leave()
}

func TestOneNATGatewayServesAllZonesOnRequest(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network: {vpc: {availabilityZoneUsageLimit: 2, natGatewayMode: Single}}`)
	waysOut := func() []string {
		return []string{w.wayOut(c.subnet("private", zoneA).ResourceID), w.wayOut(c.subnet("private", zoneB).ResourceID)}
	}
	nat, single := w.sole("natgateway"), w.fingerprint()
	equal(w, "ways out", waysOut(), []string{nat, nat})

	c.patch(`spec: {network: {vpc: {natGatewayMode: PerZone}}}`)
	c.await("has two NAT addresses", func() bool {
		return len(c.obj.Status.Network.NatGatewaysIPs) == 2 && c.subnet("public", zoneB).NatGatewayID != nil
	})
	eventuallyEqual(w, "ways out", waysOut, []string{nat, *c.subnet("public", zoneB).NatGatewayID})
	c.awaitRules("apiserver-lb", append(c.natRules("tcp 6443-6443 from %s/32: Kubernetes API"), "tcp 6443-6443 from 0.0.0.0/0: Kubernetes API")...)

	since := w.record()
	c.patch(`spec: {network: {vpc: {natGatewayMode: Single}}}`)
	eventuallyEqual(w, "the cloud with one gateway again", w.fingerprint, single)
	equal(w, "the gateway that stayed", w.sole("natgateway"), nat)
	if writes := since().writes(); slices.Index(writes, "DeleteNatGateway") < slices.Index(writes, "ReplaceRoute") {
		t.Errorf("the gateway went while a subnet still used it: %v", writes)
	}
	c.await("has forgotten the second gateway", func() bool {
		return len(c.obj.Status.Network.NatGatewaysIPs) == 1 && c.subnet("public", zoneB).NatGatewayID == nil
	})
	w.resync()
	c.leave()
}

func TestTheDefaultGroupCanBeEmptied(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network: {vpc: {ipv6: {}}}`)
	ruleCount := func() int {
		groups := call(w, w.ec2.DescribeSecurityGroups, ec2.DescribeSecurityGroupsInput{Filters: filter("group-name", "default")})
		group := only(w, "default group", groups.SecurityGroups)
		return len(group.IpPermissions) + len(group.IpPermissionsEgress)
	}
	equal(w, "the rules that AWS gave it", ruleCount(), 2)
	c.patch(`spec: {network: {vpc: {emptyRoutesDefaultVPCSecurityGroup: true}}}`)
	eventuallyEqual(w, "the default group's rules", ruleCount, 0)
	w.resync()
}

func TestABucketBringsAGatewayEndpoint(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`s3Bucket: {name: cluster-api-provider-aws-demo, presignedURLDuration: 1h}`)
	endpoint := only(w, "endpoint", call(w, w.ec2.DescribeVpcEndpoints, ec2.DescribeVpcEndpointsInput{}).VpcEndpoints)
	equal(w, "the service", *endpoint.ServiceName, "com.amazonaws.us-east-1.s3")
	equal(w, "its tables", endpoint.RouteTableIds, w.ids("route-table"))
	equal(w, "its tags", w.tagsOf(*endpoint.VpcEndpointId), tags{ownerTag: "owned", roleTag: "common"})

	more := append(c.obj.Spec.NetworkSpec.Subnets, infrav1.SubnetSpec{ID: "more", AvailabilityZone: zoneA, CidrBlock: "10.1.0.0/24"})
	c.patch(`spec: {network: {vpc: {secondaryCidrBlocks: [{ipv4CidrBlock: 10.1.0.0/16}]}, subnets: ` + string(engine.Choose(more)) + `}}`)
	c.await("has routed the new subnet", func() bool {
		return c.entry("more").RouteTableID != nil && len(c.routes(c.subnet("private", zoneA))) == 2
	})
	w.eventually("the new table has the endpoint's route", func() bool {
		tables := call(w, w.ec2.DescribeRouteTables, ec2.DescribeRouteTablesInput{Filters: filter("route.gateway-id", *endpoint.VpcEndpointId)})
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
	c.patch(fmt.Sprintf(`spec: {network: {additionalControlPlaneIngressRules: %s, additionalNodeIngressRules: %s}}`,
		fmt.Sprintf(listed, w.addGroup(c.vpcID(), "vpn", nil)), fmt.Sprintf(listed, w.addGroup(c.vpcID(), "probe", nil))))
	added := func(group string) []string {
		return append(c.natRules("tcp 4-4 from %s/32: hairpin"), "tcp 1-2 from 192.0.2.0/24: office", "tcp 1-2 from 2001:db8::/32: office",
			"udp 3-3 from "+group+": groups", "udp 3-3 from demo-lb: groups", "50 from demo-controlplane: no source")
	}
	c.awaitRules("controlplane", append(added("vpn"), plane...)...)
	c.awaitRules("node", append(added("probe"), node...)...)
	w.resync()

	c.patch(`spec: {network: {additionalControlPlaneIngressRules: null, additionalNodeIngressRules: null}}`)
	c.awaitRules("controlplane", plane...)
	c.awaitRules("node", node...)
}

func TestOverriddenGroupsAreUsedAndNeverEdited(t *testing.T) {
	w := newWorld(t)
	n := w.addNetwork()
	nodes, door := w.addGroup(n.vpc, "their-nodes", nil), w.addGroup(n.vpc, "their-door", nil)
	call(w, w.ec2.AuthorizeSecurityGroupIngress, ec2.AuthorizeSecurityGroupIngressInput{GroupId: &nodes, IpPermissions: tcpFrom("192.0.2.0/24", 22, 22)})
	before := w.account.Fingerprint("")
	c := w.draftCluster("demo", n.spec())
	overlay(w, &c.obj.Spec, fmt.Sprintf(`network: {securityGroupOverrides: {node: %s, apiserver-lb: %s}}`, nodes, door))
	m := c.create().provisioned().machine("a", "")

	equal(w, "the machine's groups", m.groupNames(), []string{"their-nodes", "demo-lb"})
	equal(w, "the load balancer's groups", w.networkBalancer().SecurityGroups, []string{door})
	equal(w, "rules for the API server", where(c.rules("controlplane"), func(rule string) bool { return strings.HasSuffix(rule, "Kubernetes API") }), []string{
		"tcp 6443-6443 from their-door: Kubernetes API", "tcp 6443-6443 from their-nodes: Kubernetes API", "tcp 6443-6443 from demo-controlplane: Kubernetes API",
	})
	equal(w, "the rules of the user's group", c.rules("node"), []string{"tcp 22-22 from 192.0.2.0/24: "})
	equal(w, "the tags of the user's group", w.item(nodes).Tags, nil)
	m.remove()
	c.remove()
	w.forgetRoles(n)
	equal(w, "the cloud", w.account.Fingerprint(""), before)

	managed := w.draftCluster("managed", `network: {securityGroupOverrides: {node: `+nodes+`}}`).create()
	managed.awaitFalse(infrav1.ClusterSecurityGroupsReadyCondition, infrav1.ClusterSecurityGroupReconciliationFailedReason, "securityGroupOverrides", "VPC that you bring")
}
