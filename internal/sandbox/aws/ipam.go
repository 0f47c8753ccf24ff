package aws

import (
	"net/netip"
	"slices"
)

// ipamPool hands out blocks of its range to VPCs.
type ipamPool struct {
	meta `json:"_meta"`
	CIDR netip.Prefix
}

var ipamPools = newKind[ipamPool](kindInfo{name: "ipam-pool", prefix: "ipam-pool", notFound: "InvalidIpamPoolId.NotFound"})

var ipamActions = actions{
	"DescribeIpamPools": read(func(c *call, in struct {
		listing
		IpamPoolID []string
	}) (reply, error) {
		return ipamPoolLister.describe(c, in.IpamPoolID, in.listing)
	}),
}

var ipamPoolLister = lister[*ipamPool]{ipamPools, "ipamPoolSet", 1000, filters[*ipamPool]{
	"ipam-pool-id":   is(idOf[*ipamPool]),
	"address-family": is(func(p *ipamPool) string { return addressFamily(p.CIDR) }),
}, (*ipamPool).view}

// AddIPAMPool gives the account an IPAM pool with this Name tag and IPv4 or IPv6 range, and returns
// its ID. It panics if cidr is malformed.
func (a *Account) AddIPAMPool(region, name, cidr string) (id string) {
	pool := &ipamPool{meta{Origin: byAWS}, netip.MustParsePrefix(cidr).Masked()}
	a.provide(region, func(c *call) { id = ipamPools.add(c, pool, tags{"Name": name}).ID })
	return id
}

func addressFamily(block netip.Prefix) string {
	if block.Addr().Is6() {
		return "ipv6"
	}
	return "ipv4"
}

func (p *ipamPool) view(c *call) reply {
	return reply{
		"ipamPoolId": p.ID, "ipamPoolArn": "arn:aws:ec2::" + c.account.id + ":ipam-pool/" + p.ID, "addressFamily": addressFamily(p.CIDR),
		"state": "create-complete", "locale": c.region.name, "ipamRegion": c.region.name, "ownerId": c.account.id, "tagSet": p.Tags.set(),
	}
}

// allocateFromIPAM returns the wanted block or, if there is none, the pool's lowest free one of that length.
func allocateFromIPAM(c *call, poolID, family string, wanted netip.Prefix, length int) (netip.Prefix, error) {
	p, err := ipamPools.find(c, poolID)
	switch {
	case err != nil:
		return wanted, err
	case addressFamily(p.CIDR) != family:
		return wanted, c.valid(false, "The pool %s does not hold %s addresses", p.ID, family)
	case wanted.IsValid() == (length != 0):
		return wanted, refuse("InvalidParameterCombination", "An IPAM pool needs either a CIDR block or a netmask length")
	}
	taken := blocksFrom(c, p.ID)
	if wanted.IsValid() {
		return wanted, c.valid(covers(p.CIDR, wanted) && !slices.ContainsFunc(taken, wanted.Overlaps), "The block %s is not free in the pool %s", wanted, p.ID)
	}
	for block := netip.PrefixFrom(p.CIDR.Addr(), length); covers(p.CIDR, block); block = nextBlock(block) {
		if !slices.ContainsFunc(taken, block.Overlaps) {
			return block, nil
		}
	}
	return wanted, refuse("InsufficientCidrBlocks", "The pool %s has no free block of length /%d", p.ID, length)
}

func covers(outer, inner netip.Prefix) bool {
	return inner.Bits() >= outer.Bits() && outer.Contains(inner.Addr())
}

// nextBlock returns the following block of the same size, which is invalid after the last.
func nextBlock(block netip.Prefix) netip.Prefix {
	octets := block.Addr().AsSlice()
	for bit := block.Bits(); bit < 8*len(octets); bit++ {
		octets[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(octets)
	return netip.PrefixFrom(last.Next(), block.Bits())
}
