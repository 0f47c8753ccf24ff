package aws

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

const (
	maxBlocksPerFamily = 5
	amazonIPv6Pool     = "Amazon"
)

// vpcBlock is a range of addresses that is associated with a VPC.
type vpcBlock struct {
	ID     string `json:"_id"`
	CIDR   netip.Prefix
	PoolID string
	// BorderGroup is empty for the region's own.
	BorderGroup string `json:",omitempty"`
}

var vpcBlockActions = actions{
	"AssociateVpcCidrBlock":    write(associateVPCBlock),
	"DisassociateVpcCidrBlock": write(disassociateVPCBlock),
}

func (b vpcBlock) isIPv6() bool { return b.CIDR.Addr().Is6() }

// element names the block's member in a reply.
func (b vpcBlock) element() string {
	if b.isIPv6() {
		return "ipv6CidrBlockAssociation"
	}
	return "cidrBlockAssociation"
}

func (b vpcBlock) view(c *call, state string) reply {
	if !b.isIPv6() {
		return reply{"associationId": b.ID, "cidrBlock": b.CIDR, "cidrBlockState": reply{"state": state}}
	}
	view := reply{
		"associationId": b.ID, "ipv6CidrBlock": b.CIDR, "ipv6CidrBlockState": reply{"state": state},
		"ipv6Pool": b.PoolID, "networkBorderGroup": cmp.Or(b.BorderGroup, c.region.name),
	}
	if strings.HasPrefix(b.PoolID, ipamPools.prefix) {
		view["ipv6Pool"] = "IPAM Managed"
	}
	if b.PoolID == amazonIPv6Pool && state == "associating" {
		view["ipv6CidrBlock"] = "" // Amazon has not chosen it yet
	}
	return view
}

// blocks lists the VPC's ranges, the primary one first.
func (v *vpc) blocks() []vpcBlock {
	return append([]vpcBlock{{ID: derivedID("vpc-cidr-assoc", v.ID), CIDR: v.CIDR, PoolID: v.PoolID}}, v.MoreBlocks...)
}

// ranges lists the VPC's CIDR blocks of one family.
func (v *vpc) ranges(family string) []netip.Prefix {
	all := each(v.blocks(), func(b vpcBlock) netip.Prefix { return b.CIDR })
	return slices.DeleteFunc(all, func(block netip.Prefix) bool { return addressFamily(block) != family })
}

func (v *vpc) hasIPv6() bool { return slices.ContainsFunc(v.MoreBlocks, vpcBlock.isIPv6) }

func (v *vpc) covers(block netip.Prefix) bool {
	return slices.ContainsFunc(v.blocks(), func(b vpcBlock) bool { return covers(b.CIDR, block) })
}

func ofRanges(family string) func(*call, *vpc) []string {
	return func(_ *call, v *vpc) []string { return each(v.ranges(family), netip.Prefix.String) }
}

// addBlocks lists the blocks in a VPC's view. Like EC2, it goes on listing former ones.
func (v *vpc) addBlocks(c *call, view reply) reply {
	sets := map[string][]reply{}
	for _, b := range v.FormerBlocks {
		sets[b.element()] = append(sets[b.element()], b.view(c, "disassociated"))
	}
	for _, b := range v.blocks() {
		state := "associated"
		if c.write && b.isIPv6() { // the reply to CreateVpc
			state = "associating"
		}
		sets[b.element()] = append(sets[b.element()], b.view(c, state))
	}
	for element, set := range sets {
		view[element+"Set"] = items(set)
	}
	return view
}

// blocksFrom lists what the region's VPCs have taken from a pool.
func blocksFrom(c *call, poolID string) (taken []netip.Prefix) {
	for _, v := range vpcs.where(c, func(*vpc) bool { return true }) {
		for _, b := range v.blocks() {
			if b.PoolID == poolID {
				taken = append(taken, b.CIDR)
			}
		}
	}
	return taken
}

// ipv4Request holds the ways to ask for an IPv4 block.
type ipv4Request struct {
	CidrBlock, IPv4IpamPoolID string
	IPv4NetmaskLength         int
}

func (in ipv4Request) allocateIPv4(c *call) (b vpcBlock, err error) {
	b = vpcBlock{ID: c.newID("vpc-cidr-assoc"), PoolID: in.IPv4IpamPoolID}
	if in.CidrBlock != "" {
		b.CIDR, err = parseBlock(c, in.CidrBlock)
	}
	if err := cmp.Or(err,
		c.required("CidrBlock", in.CidrBlock+b.PoolID != ""),
		c.within("Ipv4NetmaskLength", in.IPv4NetmaskLength, 16, 28),
		check(in.IPv4NetmaskLength == 0 || b.PoolID != "", "InvalidParameterCombination", "Ipv4NetmaskLength needs Ipv4IpamPoolId"),
		check(in.CidrBlock == "" || isNetworkSized(b.CIDR), "InvalidVpc.Range", "The CIDR '%s' is invalid: its size must be from /16 to /28", in.CidrBlock),
	); err != nil || b.PoolID == "" {
		return b, err
	}
	b.CIDR, err = allocateFromIPAM(c, b.PoolID, "ipv4", b.CIDR, in.IPv4NetmaskLength)
	return b, err
}

// ipv6Request holds the ways to ask for an IPv6 block.
type ipv6Request struct {
	AmazonProvidedIPv6CidrBlock             bool
	IPv6Pool, IPv6CidrBlock, IPv6IpamPoolID string
	IPv6NetmaskLength                       int
	IPv6CidrBlockNetworkBorderGroup         string
}

func isIPv6Sized(length, longest int) bool { return 44 <= length && length <= longest && length%4 == 0 }

func (in ipv6Request) allocateIPv6(c *call) (b vpcBlock, err error) {
	b = vpcBlock{ID: c.newID("vpc-cidr-assoc"), PoolID: cmp.Or(in.IPv6IpamPoolID, in.IPv6Pool, amazonIPv6Pool)}
	length := cmp.Or(in.IPv6NetmaskLength, 56)
	if in.IPv6CidrBlock != "" {
		b.CIDR, err = parseIPv6Block(c, in.IPv6CidrBlock)
		length = b.CIDR.Bits()
	}
	if err := cmp.Or(err, check(isIPv6Sized(length, 60), "InvalidVpc.Range", "An IPv6 block's size must be from /44 to /60, in steps of 4")); err != nil {
		return b, err
	}
	switch {
	case in == ipv6Request{AmazonProvidedIPv6CidrBlock: true, IPv6CidrBlockNetworkBorderGroup: in.IPv6CidrBlockNetworkBorderGroup}:
		b.CIDR, b.BorderGroup = c.newAmazonBlock(), in.IPv6CidrBlockNetworkBorderGroup
		err = c.valid(b.BorderGroup == "" || strings.HasPrefix(b.BorderGroup, c.region.name), "The network border group '%s' is not in this region", b.BorderGroup)
	case in == ipv6Request{IPv6Pool: in.IPv6Pool, IPv6CidrBlock: in.IPv6CidrBlock} && in.IPv6Pool != "" && b.CIDR.IsValid():
		err = cmp.Or(
			check(strings.HasPrefix(b.PoolID, "ipv6pool-ec2-"), "InvalidIpv6PoolID.Malformed", "The pool ID '%s' is malformed", b.PoolID),
			check(!slices.ContainsFunc(blocksFrom(c, b.PoolID), b.CIDR.Overlaps), "CidrConflict", "The block %s is in use", b.CIDR))
	case in.IPv6IpamPoolID != "" && in.IPv6Pool == "" && !in.AmazonProvidedIPv6CidrBlock:
		b.CIDR, err = allocateFromIPAM(c, b.PoolID, "ipv6", b.CIDR, in.IPv6NetmaskLength)
	default:
		err = refuse("InvalidParameterCombination", "Give one of AmazonProvidedIpv6CidrBlock, Ipv6Pool with Ipv6CidrBlock, and Ipv6IpamPoolId")
	}
	return b, err
}

// newAmazonBlock draws from 3fff::/20, which is kept for documentation.
func (c *call) newAmazonBlock() netip.Prefix {
	return netip.MustParsePrefix(fmt.Sprintf("3fff:1:%x:a00::/56", 1+c.nextSerial()%0xffff))
}

func associateVPCBlock(c *call, in struct {
	VpcID string
	ipv4Request
	ipv6Request
}) (reply, error) {
	v, err := vpcs.find(c, in.VpcID)
	wantsIPv4, wantsIPv6 := in.ipv4Request != ipv4Request{}, in.ipv6Request != ipv6Request{}
	if err := cmp.Or(err, check(!wantsIPv4 || !wantsIPv6, "InvalidParameterCombination", "Associate an IPv4 or an IPv6 block, not both")); err != nil {
		return nil, err
	}
	allocate := in.allocateIPv4
	if wantsIPv6 {
		allocate = in.allocateIPv6
	}
	b, err := allocate(c)
	if err := cmp.Or(err, v.admits(b.CIDR)); err != nil {
		return nil, err
	}
	v.associate(c, b)
	return reply{"vpcId": v.ID, b.element(): b.view(c, "associating")}, nil
}

func (v *vpc) admits(block netip.Prefix) error {
	present := v.ranges(addressFamily(block))
	// EC2 does not mix the three private ranges, which differ in their first octet.
	mixed := block.Addr().Is4() && block.Addr().IsPrivate() && (!v.CIDR.Addr().IsPrivate() || block.Addr().As4()[0] != v.CIDR.Addr().As4()[0])
	return cmp.Or(
		check(!slices.ContainsFunc(present, block.Overlaps), "CidrConflict", "The CIDR '%s' conflicts with another block of the VPC", block),
		check(!mixed, "InvalidVpc.Range", "The CIDR '%s' is restricted. Use a CIDR from the same private address range as the VPC's, or a public one", block),
		check(len(present) < maxBlocksPerFamily, "CidrLimitExceeded", "A VPC can have at most %d blocks of each family", maxBlocksPerFamily))
}

// associate adds a block, its local routes and, where a group lets all IPv4 traffic out, the same for IPv6.
func (v *vpc) associate(c *call, b vpcBlock) {
	v.MoreBlocks = append(v.MoreBlocks, b)
	for _, t := range v.routeTables(c) {
		t.Routes = append(t.Routes, localRoute(b))
		c.touch(t)
	}
	for _, g := range securityGroups.where(c, func(g *securityGroup) bool { return g.VpcID == v.ID }) {
		if b.isIPv6() && slices.Equal(g.Egress, []rule{allIPv4}) {
			g.Egress = append(g.Egress, allIPv6)
			c.touch(g)
		}
	}
}

func (v *vpc) routeTables(c *call) []*routeTable {
	return routeTables.where(c, func(t *routeTable) bool { return t.VpcID == v.ID })
}

func disassociateVPCBlock(c *call, in struct{ AssociationID string }) (reply, error) {
	named := func(b vpcBlock) bool { return b.ID == in.AssociationID }
	owners := vpcs.where(c, func(v *vpc) bool { return slices.ContainsFunc(v.blocks(), named) })
	if len(owners) == 0 {
		return nil, refuse("InvalidVpcCidrBlockAssociationID.NotFound", "The association ID '%s' does not exist", in.AssociationID)
	}
	v := owners[0]
	at := slices.IndexFunc(v.MoreBlocks, named)
	if at < 0 {
		return nil, refuse("OperationNotPermitted", "The primary block of %s cannot be disassociated", v.ID)
	}
	b := v.MoreBlocks[at]
	if len(v.subnetsIn(c, b.CIDR)) > 0 {
		return nil, refuse("InvalidCidrBlock.InUse", "The block %s of %s has subnets", b.CIDR, v.ID)
	}
	v.MoreBlocks, v.FormerBlocks = slices.Delete(v.MoreBlocks, at, at+1), append(v.FormerBlocks, b)
	c.touch(v)
	for _, t := range v.routeTables(c) {
		t.Routes = slices.DeleteFunc(t.Routes, func(r route) bool { return r == localRoute(b) })
		c.touch(t)
	}
	return reply{"vpcId": v.ID, b.element(): b.view(c, "disassociating")}, nil
}
