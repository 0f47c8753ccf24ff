package aws

import (
	"cmp"
	"encoding/binary"
	"net/netip"
)

var subnetBlockActions = actions{
	"AssociateSubnetCidrBlock":    write(associateSubnetBlock),
	"DisassociateSubnetCidrBlock": write(disassociateSubnetBlock),
}

func (s *subnet) hasIPv6() bool  { return s.IPv6.IsValid() }
func (s *subnet) ipv6Only() bool { return !s.CIDR.IsValid() }

func (s *subnet) ipv6AssociationID() string {
	return derivedID("subnet-cidr-assoc", s.ID+s.IPv6.String())
}

func (s *subnet) ipv6View(state string) reply {
	return reply{"associationId": s.ipv6AssociationID(), "ipv6CidrBlock": s.IPv6, "ipv6CidrBlockState": reply{"state": state}}
}

func (s *subnet) newIPv6Address(c *call) string {
	octets := s.IPv6.Addr().As16()
	binary.BigEndian.PutUint64(octets[8:], c.nextSerial())
	return netip.AddrFrom16(octets).String()
}

func (v *vpc) subnetsIn(c *call, block netip.Prefix) []*subnet {
	return subnets.where(c, func(s *subnet) bool { return s.VpcID == v.ID && (s.CIDR.Overlaps(block) || s.IPv6.Overlaps(block)) })
}

// carve refuses a subnet's block unless it is a free part of the VPC.
func (v *vpc) carve(c *call, block netip.Prefix, sized bool) error {
	return cmp.Or(
		check(sized && v.covers(block), "InvalidSubnet.Range", "The CIDR '%s' is invalid", block),
		check(len(v.subnetsIn(c, block)) == 0, "InvalidSubnet.Conflict", "The CIDR '%s' conflicts with another subnet", block))
}

func (s *subnet) setIPv4(c *call, v *vpc, text string) error {
	block, err := parseBlock(c, text)
	if err := cmp.Or(err, v.carve(c, block, isNetworkSized(block))); err != nil {
		return err
	}
	s.CIDR = block
	return nil
}

func (s *subnet) setIPv6(c *call, v *vpc, text string) error {
	block, err := parseIPv6Block(c, text)
	if err := cmp.Or(err,
		c.valid(s.zoneType(c) == ordinaryZone, "The zone %s does not support IPv6", s.Zone),
		check(!s.hasIPv6(), "CidrLimitExceeded", "The subnet %s has an IPv6 block already", s.ID),
		v.carve(c, block, isIPv6Sized(block.Bits(), 64)),
	); err != nil {
		return err
	}
	s.IPv6 = block
	return nil
}

func associateSubnetBlock(c *call, in struct{ SubnetID, IPv6CidrBlock string }) (reply, error) {
	s, err := subnets.find(c, in.SubnetID)
	if err != nil {
		return nil, err
	}
	v, _ := vpcs.get(c, s.VpcID)
	err = s.setIPv6(c, v, in.IPv6CidrBlock)
	return reply{"subnetId": s.ID, "ipv6CidrBlockAssociation": s.ipv6View("associating")}, err
}

func disassociateSubnetBlock(c *call, in struct{ AssociationID string }) (reply, error) {
	owners := subnets.where(c, func(s *subnet) bool { return s.hasIPv6() && s.ipv6AssociationID() == in.AssociationID })
	if len(owners) == 0 {
		return nil, refuse("InvalidSubnetCidrBlockAssociationID.NotFound", "The association ID '%s' does not exist", in.AssociationID)
	}
	s := owners[0]
	after := *s
	after.IPv6 = netip.Prefix{}
	users := interfaces.where(c, func(n *networkInterface) bool { return n.SubnetID == s.ID && n.IPv6Count > 0 })
	if err := cmp.Or(after.checkAttributes(c), check(len(users) == 0, "InvalidCidrBlock.InUse", "The block %s has addresses in use", s.IPv6)); err != nil {
		return nil, err
	}
	result := reply{"subnetId": s.ID, "ipv6CidrBlockAssociation": s.ipv6View("disassociating")}
	*s = after
	c.touch(s)
	return result, nil
}

// checkAttributes refuses settings that need an address family or a kind of zone that the subnet lacks.
func (s *subnet) checkAttributes(c *call) error {
	return cmp.Or(
		c.valid(s.hasIPv6() || !s.AssignIPv6 && !s.DNS64 && !s.DNSNames.AAAARecord,
			"IPv6 addresses on creation, DNS64 and AAAA records need an IPv6 block in the subnet %s", s.ID),
		c.valid(!s.ipv6Only() || s.AssignIPv6 && !s.MapPublicIP, "The IPv6-only subnet %s must assign IPv6 addresses, and cannot assign public IPv4 ones", s.ID),
		c.valid(!s.MapPublicIP || s.zoneType(c) != wavelengthZone, "Subnets in Wavelength zones cannot assign public addresses"),
		s.allowNames(c, s.DNSNames))
}

func (s *subnet) allowNames(c *call, names dnsNameOptions) error {
	return c.valid(!s.ipv6Only() || names.HostnameType == "resource-name" && !names.ARecord,
		"The IPv6-only subnet %s needs the hostname type resource-name, with no A record", s.ID)
}
