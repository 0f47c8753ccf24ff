package aws_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

// addressing describes a subnet's ranges and what it gives new instances.
func (c *cluster) addressing(entry infrav1.SubnetSpec) string {
	s := c.w.subnet(entry.ResourceID)
	var ipv6 string
	for _, block := range s.Ipv6CidrBlockAssociationSet {
		ipv6 = *block.Ipv6CidrBlock
	}
	harness.Equal(c.w, "the IPv6 range of "+entry.ID+" in the spec", entry.IPv6CidrBlock, ipv6)
	words := []string{aws.ToString(s.CidrBlock), ipv6}
	for i, on := range []*bool{s.MapPublicIpOnLaunch, s.AssignIpv6AddressOnCreation, s.EnableDns64} {
		if *on {
			words = append(words, []string{"public-ip", "ipv6-address", "dns64"}[i])
		}
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

func (c *cluster) wantRules(role infrav1.SecurityGroupRole, among ...string) {
	c.w.Helper()
	harness.Equal(c.w, "rules of "+string(role), lists.Where(c.rules(role), func(rule string) bool { return slices.Contains(among, rule) }), among)
}

func TestIPv6FromAmazonWithDefaultSubnets(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network: {vpc: {availabilityZoneUsageLimit: 2, ipv6: {}}}`)
	ipv6, egress := c.Obj.Spec.NetworkSpec.VPC.IPv6, w.sole("egress-only-internet-gateway")
	harness.Equal(w, "ranges", c.ranges(), []string{"10.0.0.0/16", ipv6.CidrBlock})
	harness.Equal(w, "the pool in the spec", ipv6.PoolID, "Amazon")
	harness.Equal(w, "the egress gateway's tags", w.TagsOf(egress), tags{"Name": "demo-eigw", ownerTag: "owned", roleTag: "common"})
	stem := strings.TrimSuffix(ipv6.CidrBlock, "0::/56")
	harness.Equal(w, "subnets", lists.Each(c.Obj.Spec.NetworkSpec.Subnets, c.addressing), []string{
		"10.0.64.0/18 " + stem + "2::/64 ipv6-address", "10.0.0.0/19 " + stem + "4::/64 public-ip ipv6-address",
		"10.0.128.0/18 " + stem + "3::/64 ipv6-address", "10.0.32.0/19 " + stem + "5::/64 public-ip ipv6-address",
	})
	public, gateway := c.subnet("public", zoneB), w.sole("internet-gateway")
	harness.Equal(w, "public routes", c.routes(public), []string{"0.0.0.0/0 to " + gateway, "::/0 to " + gateway})
	harness.Equal(w, "private routes", c.routes(c.subnet("private", zoneB)), []string{"0.0.0.0/0 to " + *public.NatGatewayID, "::/0 to " + egress})
	c.wantRules("node", "tcp 30000-32767 from 0.0.0.0/0: Node Port Services", "tcp 30000-32767 from ::/0: Node Port Services")
	c.wantRules("apiserver-lb", "tcp 6443-6443 from 0.0.0.0/0: Kubernetes API", "tcp 6443-6443 from ::/0: Kubernetes API IPv6")
	c.wantRules("lb", "tcp 6443-6443 from 10.0.0.0/16: "+nlbRule, "tcp 6443-6443 from "+ipv6.CidrBlock+": "+nlbRule)
	harness.Equal(w, "the load balancer's addresses", w.networkBalancer().IpAddressType, elbtypes.IpAddressTypeDualstack)
	harness.Equal(w, "forwarding", w.forwarding(), "TCP 6443 to ipv6 6443, check TCP:6443 5/4/2/6")

	m := c.draftMachine("a", "").inControlPlane().create().ready()
	harness.Equal(w, "targets", w.targets(), []string{m.instanceID()})
	w.resync()
	m.Remove()
	c.leave()
}

func TestIPv6FromAUsersPoolWithListedSubnets(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network:
		vpc: {ipv6: {poolId: ipv6pool-ec2-0123456789abcdef0, cidrBlock: "2001:db8:0:100::/56"}}
		nodePortIngressRuleCidrBlocks: ["2001:db8:9::/48"]
		subnets:
			- {id: front, availabilityZone: us-east-1a, cidrBlock: 10.0.0.0/24, isPublic: true, isIpv6: true}
			- {id: fixed, availabilityZone: us-east-1a, cidrBlock: 10.0.1.0/24, ipv6CidrBlock: "2001:db8:0:101::/64"}
			- {id: six, availabilityZone: us-east-1a, isIpv6: true}
			- {id: four, availabilityZone: us-east-1a, cidrBlock: 10.0.2.0/24}`)
	harness.Equal(w, "the pool that was asked", harness.Only(w, "request", awscloud.Calls(w.Account.Calls()).Of("AssociateVpcCidrBlock")).Params.Get("Ipv6Pool"), "ipv6pool-ec2-0123456789abcdef0")
	harness.Equal(w, "subnets", lists.Each(c.Obj.Spec.NetworkSpec.Subnets, c.addressing), []string{
		"10.0.0.0/24 2001:db8:0:102::/64 public-ip ipv6-address", "10.0.1.0/24 2001:db8:0:101::/64 ipv6-address",
		"2001:db8:0:103::/64 ipv6-address dns64", "10.0.2.0/24",
	})
	nat, egress := w.sole("natgateway"), w.sole("egress-only-internet-gateway")
	harness.Equal(w, "routes without IPv6", c.routes(c.entry("four")), []string{"0.0.0.0/0 to " + nat})
	harness.Equal(w, "routes without IPv4", c.routes(c.entry("six")), []string{"0.0.0.0/0 to " + nat, "::/0 to " + egress, "64:ff9b::/96 to " + nat})
	harness.Equal(w, "node ports", lists.Where(c.rules("node"), func(rule string) bool { return strings.HasSuffix(rule, "Node Port Services") }),
		[]string{"tcp 30000-32767 from 0.0.0.0/0: Node Port Services", "tcp 30000-32767 from 2001:db8:9::/48: Node Port Services"})
	harness.Equal(w, "the targets' family beside an IPv4-only subnet", w.targetGroup().IpAddressType, elbtypes.TargetGroupIpAddressTypeEnumIpv4)
	w.resync()
	c.leave()
}

func TestIPv6FromIPAM(t *testing.T) {
	w := newWorld(t)
	pool := w.Account.AddIPAMPool(region, "six", "2001:db8::/44")
	byID := w.cluster(fmt.Sprintf(`
		network: {vpc: {ipv6: {ipamPool: {id: %s}}}}
		controlPlaneLoadBalancer: {targetGroupIPType: ipv4, additionalListeners: [{port: 8132, targetGroupIPType: ipv6}]}`, pool))
	harness.Equal(w, "ranges", byID.ranges(), []string{"10.0.0.0/16", "2001:db8::/56"})
	harness.Equal(w, "listeners", w.listenersOf(*w.networkBalancer().LoadBalancerName), []string{
		"TCP 6443 to ipv4 6443, check TCP:6443 5/4/2/6", "TCP 8132 to ipv6 8132, check TCP:8132 5/4/2/6",
	})
	byName := w.draftCluster("named", `network: {vpc: {ipv6: {ipamPool: {name: six, netmaskLength: 52}}}}`).create().provisioned()
	harness.Equal(w, "the range in the spec", byName.Obj.Spec.NetworkSpec.VPC.IPv6.CidrBlock, "2001:db8:0:1000::/52")
	w.resync()
	byName.Remove()
	byID.leave()
}

func TestIPv6CanBeAddedToARunningCluster(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	subnets := c.Obj.Spec.NetworkSpec.Subnets
	for i := range subnets {
		subnets[i].IsIPv6 = true
	}
	c.Patch(`spec: {network: {vpc: {ipv6: {}}, subnets: ` + string(engine.JSON(subnets)) + `}}`)
	c.Await("has a dual-stack load balancer", func() bool { return w.networkBalancer().IpAddressType == elbtypes.IpAddressTypeDualstack })
	harness.EventuallyEqual(w, "private routes", func() []string { return c.routes(c.subnet("private", zoneA)) },
		[]string{"0.0.0.0/0 to " + w.sole("natgateway"), "::/0 to " + w.sole("egress-only-internet-gateway")})
	harness.Equal(w, "the targets' family, which cannot change", w.targetGroup().IpAddressType, elbtypes.TargetGroupIpAddressTypeEnumIpv4)
	w.resync()
	c.leave()
}

func TestAUsersDualStackVPC(t *testing.T) {
	w := newWorld(t)
	n := w.addNetwork()
	c := w.draftCluster("demo", n.spec())
	c.Obj.Spec.NetworkSpec.VPC.IPv6 = &infrav1.IPv6{}
	c.create().AwaitFalse(infrav1.VpcReadyCondition, infrav1.VpcReconciliationFailedReason, "network.vpc.ipv6", n.vpc)
	c.Remove()

	w.Stop() // It would reuse its last reads of the network for some seconds.
	awscloud.Call(w, w.EC2.AssociateVpcCidrBlock, ec2.AssociateVpcCidrBlockInput{VpcId: &n.vpc, Ipv6Pool: new("ipv6pool-ec2-1"), Ipv6CidrBlock: new("2001:db8::/56")})
	awscloud.Call(w, w.EC2.AssociateSubnetCidrBlock, ec2.AssociateSubnetCidrBlockInput{SubnetId: &n.public, Ipv6CidrBlock: new("2001:db8::/64")})
	w.Start()
	c = w.draftCluster("second", n.spec())
	c.Obj.Spec.NetworkSpec.VPC.IPv6 = &infrav1.IPv6{}
	c.create().provisioned()
	harness.Equal(w, "the range in the spec", c.Obj.Spec.NetworkSpec.VPC.IPv6.CidrBlock, "2001:db8::/56")
	harness.Equal(w, "subnets", lists.Each(c.Obj.Spec.NetworkSpec.Subnets, c.addressing), []string{"172.16.0.0/24 2001:db8::/64", "172.16.1.0/24"})
	harness.Equal(w, "the load balancer's addresses", w.networkBalancer().IpAddressType, elbtypes.IpAddressTypeDualstack)
	harness.Equal(w, "egress gateways", w.IDs("egress-only-internet-gateway"), nil)
}
