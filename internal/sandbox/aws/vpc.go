package aws

import (
	"cmp"
	"net/netip"
	"strconv"
)

type vpc struct {
	meta                     `json:"_meta"`
	CIDR                     netip.Prefix
	Tenancy                  string
	DHCPOptionsID            string
	DNSSupport, DNSHostnames bool
	UsageMetrics             bool
	// PoolID is the IPAM pool that gave the primary block, if one did.
	PoolID       string
	MoreBlocks   []vpcBlock
	FormerBlocks []vpcBlock `json:"_formerBlocks"`
}

var vpcs = newKind[vpc](kindInfo{name: "vpc", prefix: "vpc", notFound: "InvalidVpcID.NotFound"})

var vpcActions = actions{
	"CreateVpc":            write(createVPC),
	"DescribeVpcAttribute": read(describeVPCAttribute),
	"ModifyVpcAttribute":   write(modifyVPCAttribute),
	"DeleteVpc":            write(deleteVPC),
	"DescribeVpcs": read(func(c *call, in struct {
		listing
		VpcID []string
	}) (reply, error) {
		return vpcLister.describe(c, in.VpcID, in.listing)
	}),
}

var vpcLister = lister[*vpc]{vpcs, "vpcSet", 1000, filters[*vpc]{
	"vpc-id":                            is(idOf[*vpc]),
	"cidr":                              is((*vpc).label),
	"cidr-block":                        is((*vpc).label),
	"cidr-block-association.cidr-block": ofRanges("ipv4"),
	"dhcp-options-id":                   is(func(v *vpc) string { return v.DHCPOptionsID }),
	"is-default":                        is(func(*vpc) string { return strconv.FormatBool(false) }),
	"owner-id":                          ownerOf[*vpc],
	"state":                             stateOf[*vpc],

	"ipv6-cidr-block-association.ipv6-cidr-block": ofRanges("ipv6"),
}, (*vpc).view}

func (v *vpc) label() string  { return v.CIDR.String() }
func (v *vpc) uses() []string { return []string{v.DHCPOptionsID} }

func (v *vpc) view(c *call) reply {
	return v.addBlocks(c, reply{
		"vpcId": v.ID, "state": v.state(c), "cidrBlock": v.CIDR, "dhcpOptionsId": v.DHCPOptionsID,
		"instanceTenancy": v.Tenancy, "isDefault": false, "ownerId": c.account.id, "tagSet": v.Tags.set(),
	})
}

// derivedID names a part of a resource that needs no record of its own.
func derivedID(prefix, from string) string { return prefix + "-" + digest(from)[:17] }

// parseBlock reads an IPv4 CIDR block and, like EC2, clears its host bits.
func parseBlock(c *call, text string) (netip.Prefix, error) {
	block, err := netip.ParsePrefix(text)
	return block.Masked(), c.valid(err == nil && block.Addr().Is4(), "Value (%s) is not a valid IPv4 CIDR block", text)
}

func parseIPv6Block(c *call, text string) (netip.Prefix, error) {
	block, err := netip.ParsePrefix(text)
	return block.Masked(), c.valid(err == nil && block.Addr().Is6(), "Value (%s) is not a valid IPv6 CIDR block", text)
}

func isNetworkSized(block netip.Prefix) bool { return 16 <= block.Bits() && block.Bits() <= 28 }

func createVPC(c *call, in struct {
	tagged
	ipv4Request
	ipv6Request
	InstanceTenancy string
}) (reply, error) {
	primary, err := in.allocateIPv4(c)
	if err := cmp.Or(err, c.oneOf("InstanceTenancy", in.InstanceTenancy, "default", "dedicated")); err != nil {
		return nil, err
	}
	v := &vpc{CIDR: primary.CIDR, PoolID: primary.PoolID, Tenancy: cmp.Or(in.InstanceTenancy, "default"), DNSSupport: true}
	if in.ipv6Request != (ipv6Request{}) {
		block, err := in.allocateIPv6(c)
		if err != nil {
			return nil, err
		}
		v.MoreBlocks = []vpcBlock{block}
	}
	v.DHCPOptionsID = defaultDHCPOptions(c).ID
	if err := vpcs.create(c, v, in.tagged); err != nil {
		return nil, err
	}
	addDefaultGroup(c, v)
	addMainRouteTable(c, v)
	defaultACL(c, v.ID)
	return reply{"vpc": v.view(c)}, nil
}

func describeVPCAttribute(c *call, in struct{ VpcID, Attribute string }) (reply, error) {
	v, err := vpcs.find(c, in.VpcID)
	if err != nil {
		return nil, err
	}
	value, known := map[string]bool{
		"enableDnsSupport": v.DNSSupport, "enableDnsHostnames": v.DNSHostnames, "enableNetworkAddressUsageMetrics": v.UsageMetrics,
	}[in.Attribute]
	return reply{"vpcId": v.ID, in.Attribute: reply{"value": value}}, c.valid(known, "Value (%s) for parameter Attribute is invalid", in.Attribute)
}

// flag is how EC2's modify calls wrap a boolean.
type flag struct{ Value *bool }

func (f flag) applyTo(setting *bool) { *setting = valueOr(f.Value, *setting) }

// oneAttribute refuses a modify call unless it has one parameter besides Action, Version and the ID.
func (c *call) oneAttribute() error {
	return check(len(c.params) == 4, "InvalidParameterCombination", "Exactly one attribute can be modified at a time")
}

func modifyVPCAttribute(c *call, in struct {
	VpcID                                                                  string
	EnableDNSSupport, EnableDNSHostnames, EnableNetworkAddressUsageMetrics flag
}) (reply, error) {
	v, err := vpcs.find(c, in.VpcID)
	if err := cmp.Or(err, c.oneAttribute()); err != nil {
		return nil, err
	}
	in.EnableDNSSupport.applyTo(&v.DNSSupport)
	in.EnableDNSHostnames.applyTo(&v.DNSHostnames)
	in.EnableNetworkAddressUsageMetrics.applyTo(&v.UsageMetrics)
	return done, nil
}

func deleteVPC(c *call, in struct{ VpcID string }) (reply, error) {
	v, err := vpcs.find(c, in.VpcID)
	if err != nil {
		return nil, err
	}
	if err := c.retireUnused(v, "DependencyViolation"); err != nil {
		return nil, err
	}
	c.retire(defaultGroup(c, v.ID), 0)
	c.retire(mainRouteTable(c, v.ID), 0)
	c.retire(defaultACL(c, v.ID), 0)
	return done, nil
}
