package admission

import (
	"maps"
	"net/netip"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/admit"
)

func checkNetwork(r *admit.Report, path *field.Path, network *infrav1.NetworkSpec) {
	checkVpc(r, path.Child("vpc"), &network.VPC)
	for i := range network.Subnets {
		at, subnet := path.Child("subnets").Index(i), &network.Subnets[i]
		checkSubnet(r, at, subnet)
		wantsIPv6 := subnet.IsIPv6 || subnet.IPv6CidrBlock != ""
		r.ForbidIf(wantsIPv6 && network.VPC.IPv6 == nil && network.VPC.ID == "", at.Child("isIpv6"), "needs a VPC with IPv6; set network.vpc.ipv6")
	}
	checkCidrs(r, path.Child("nodePortIngressRuleCidrBlocks"), anyFamily, network.NodePortIngressRuleCidrBlocks)
	checkIngressRules(r, path.Child("additionalControlPlaneIngressRules"), network.AdditionalControlPlaneIngressRules)
	checkIngressRules(r, path.Child("additionalNodeIngressRules"), network.AdditionalNodeIngressRules)
}

func checkVpc(r *admit.Report, path *field.Path, vpc *infrav1.VPCSpec) {
	checkAddressSource(r, path, ipv4, vpc.ID, vpc.CidrBlock, vpc.IPAMPool)
	if vpc.IPv6 != nil {
		checkAddressSource(r, path.Child("ipv6"), ipv6, vpc.ID, vpc.IPv6.CidrBlock, vpc.IPv6.IPAMPool)
	}
	for i, block := range vpc.SecondaryCidrBlocks {
		at := path.Child("secondaryCidrBlocks").Index(i).Child("ipv4CidrBlock")
		checkCidr(r, at, ipv4, block.IPv4CidrBlock)
		r.ForbidIf(block.IPv4CidrBlock == vpc.CidrBlock && !observed(r, vpc.ID), at, "is the VPC's primary range; choose another")
	}
	checkElasticIPPool(r, path.Child("elasticIpPool"), vpc.ElasticIPPool)
	r.WarnAll(path, "has no effect on a VPC that you bring", admit.FieldSet{
		"natGatewayMode":                     isBrought(vpc) && vpc.NATGatewayMode == infrav1.NATGatewayModeSingle,
		"emptyRoutesDefaultVPCSecurityGroup": isBrought(vpc) && vpc.EmptyRoutesDefaultVPCSecurityGroup,
		"privateDnsHostnameTypeOnLaunch":     isBrought(vpc) && vpc.PrivateDNSHostnameTypeOnLaunch != nil,
		"ipamPool":                           isBrought(vpc) && vpc.IPAMPool != nil,
	})
	r.WarnIf(len(vpc.Tags) > 0 && vpc.ID == "", path.Child("tags"),
		"has no effect, as it only reports the VPC's tags; use additionalTags")
}

func checkAddressSource(r *admit.Report, path *field.Path, family ipFamily, vpcID, cidr string, pool *infrav1.IPAMPool) {
	checkOptionalCIDR(r, path.Child("cidrBlock"), family, cidr)
	if pool == nil {
		return
	}
	r.RequireIf(pool.ID == "" && pool.Name == "", path.Child("ipamPool"), "give the pool's id or name")
	// Once the VPC exists, cidrBlock holds the range that the pool gave it.
	r.ForbidIf(cidr != "" && vpcID == "", path.Child("cidrBlock"), "cannot be set with ipamPool; remove one of the two")
}

func checkSubnet(r *admit.Report, path *field.Path, subnet *infrav1.SubnetSpec) {
	checkOptionalCIDR(r, path.Child("cidrBlock"), ipv4, subnet.CidrBlock)
	checkOptionalCIDR(r, path.Child("ipv6CidrBlock"), ipv6, subnet.IPv6CidrBlock)
	r.RequireIf(subnet.IsEdge() && ptr.Deref(subnet.ParentZoneName, "") == "" && !observed(r, subnet.ResourceID),
		path.Child("parentZoneName"), "a subnet in a Local or Wavelength zone needs its parent zone")
	// Older releases of CAPA copied all of a subnet's tags here, so the other rules for tags would refuse its objects.
	for _, key := range slices.Sorted(maps.Keys(subnet.Tags)) {
		checkReservedTag(r, path.Child("tags").Key(key), key)
	}
}

func checkElasticIPPool(r *admit.Report, path *field.Path, pool *infrav1.ElasticIPPool) {
	if pool == nil {
		return
	}
	id, fallback := pool.PublicIpv4Pool, pool.PublicIpv4PoolFallBackOrder
	if id != nil && !strings.HasPrefix(*id, "ipv4pool-ec2-") {
		r.Add(field.Invalid(path.Child("publicIpv4Pool"), *id, "a pool's ID starts with ipv4pool-ec2-"))
	}
	r.RequireIf(id == nil && fallback != nil, path.Child("publicIpv4Pool"), "publicIpv4PoolFallbackOrder needs a pool")
	r.RequireIf(id != nil && fallback == nil, path.Child("publicIpv4PoolFallbackOrder"),
		"say what happens when the pool runs out: amazon-pool or none")
}

func checkIngressRules(r *admit.Report, path *field.Path, rules []infrav1.IngressRule) {
	for i, rule := range rules {
		at := path.Index(i)
		checkCidrs(r, at.Child("cidrBlocks"), ipv4, rule.CidrBlocks)
		checkCidrs(r, at.Child("ipv6CidrBlocks"), ipv6, rule.IPv6CidrBlocks)
		sources := admit.FieldSet{
			"CIDR blocks":          len(rule.CidrBlocks)+len(rule.IPv6CidrBlocks) > 0,
			"security groups":      len(rule.SourceSecurityGroupIDs)+len(rule.SourceSecurityGroupRoles) > 0,
			"natGatewaysIPsSource": rule.NatGatewaysIPsSource,
		}.Names()
		r.ForbidIf(len(sources) > 1, at, "mixes "+strings.Join(sources, " and ")+"; write one rule for each kind of source")
	}
}

// ipFamily is the family that a range must be in. Its value is a sample for error messages.
type ipFamily string

const (
	ipv4      ipFamily = "10.0.0.0/16"
	ipv6      ipFamily = "2001:db8::/56"
	anyFamily ipFamily = ipv4 + " or " + ipv6
)

func checkCidr(r *admit.Report, path *field.Path, family ipFamily, cidr string) {
	prefix, err := netip.ParsePrefix(cidr)
	if err != nil || (family != anyFamily && prefix.Addr().Is4() != (family == ipv4)) {
		r.Add(field.Invalid(path, cidr, "must be a CIDR range like "+string(family)))
	}
}

func checkOptionalCIDR(r *admit.Report, path *field.Path, family ipFamily, cidr string) {
	if cidr != "" {
		checkCidr(r, path, family, cidr)
	}
}

func checkCidrs(r *admit.Report, path *field.Path, family ipFamily, cidrs []string) {
	for i, cidr := range cidrs {
		checkCidr(r, path.Index(i), family, cidr)
	}
}

// isBrought reports whether the VPC is the user's, as far as the spec tells: the controller writes the ID of its own
// together with the owner tag.
func isBrought(vpc *infrav1.VPCSpec) bool {
	return vpc.ID != "" && !slices.ContainsFunc(slices.Collect(maps.Keys(vpc.Tags)), func(key string) bool {
		return strings.HasPrefix(key, infrav1.NameAWSProviderOwned)
	})
}

// observed reports whether the controller may have copied a resource's facts from AWS into the spec. Rules about what
// can be asked for must not refuse those.
func observed(r *admit.Report, resourceID string) bool { return r.Update && resourceID != "" }
