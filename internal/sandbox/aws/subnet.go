package aws

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"strconv"
)

// AWS keeps the first four addresses of a subnet, and the last.
const (
	firstHost     = 4
	reservedHosts = 5
)

type subnet struct {
	meta                `json:"_meta"`
	VpcID, Zone, ZoneID string
	CIDR                netip.Prefix
	MapPublicIP         bool
	DNSNames            dnsNameOptions
	// Cursor is where the search for a free address starts.
	Cursor int `json:"_cursor"`
}

var subnets = newKind[subnet](kindInfo{name: "subnet", prefix: "subnet", notFound: "InvalidSubnetID.NotFound"})

var subnetActions = actions{
	"CreateSubnet":          write(createSubnet),
	"ModifySubnetAttribute": write(modifySubnetAttribute),
	"DeleteSubnet":          write(deleteSubnet),
	"DescribeSubnets": read(func(c *call, in struct {
		listing
		SubnetID []string
	}) (reply, error) {
		return subnetLister.describe(c, in.SubnetID, in.listing)
	}),
}

var subnetLister = lister[*subnet]{subnets, "subnetSet", 1000, filters[*subnet]{
	"subnet-id":               is(idOf[*subnet]),
	"vpc-id":                  is(func(s *subnet) string { return s.VpcID }),
	"availability-zone":       is(func(s *subnet) string { return s.Zone }),
	"availabilityZone":        is(func(s *subnet) string { return s.Zone }),
	"availability-zone-id":    is(func(s *subnet) string { return s.ZoneID }),
	"cidr":                    is((*subnet).label),
	"cidr-block":              is((*subnet).label),
	"cidrBlock":               is((*subnet).label),
	"default-for-az":          is(func(*subnet) string { return strconv.FormatBool(false) }),
	"map-public-ip-on-launch": is(func(s *subnet) string { return strconv.FormatBool(s.MapPublicIP) }),
	"owner-id":                ownerOf[*subnet],
	"state":                   stateOf[*subnet],
}, (*subnet).view}

func (s *subnet) label() string  { return s.CIDR.String() }
func (s *subnet) uses() []string { return []string{s.VpcID} }
func (s *subnet) capacity() int  { return 1<<(32-s.CIDR.Bits()) - reservedHosts }

func (s *subnet) view(c *call) reply {
	taken := len(interfaces.where(c, func(n *networkInterface) bool { return n.SubnetID == s.ID }))
	return reply{
		"subnetId": s.ID, "subnetArn": c.arn("ec2", "subnet/"+s.ID), "vpcId": s.VpcID, "state": s.state(c),
		"availabilityZone": s.Zone, "availabilityZoneId": s.ZoneID, "cidrBlock": s.CIDR,
		"availableIpAddressCount": s.capacity() - taken, "defaultForAz": false, "mapPublicIpOnLaunch": s.MapPublicIP,
		"assignIpv6AddressOnCreation": false, "privateDnsNameOptionsOnLaunch": s.DNSNames,
		"ownerId": c.account.id, "tagSet": s.Tags.set(),
	}
}

// host returns one of the subnet's usable addresses.
func (s *subnet) host(index int) netip.Addr {
	octets := s.CIDR.Addr().As4()
	binary.BigEndian.PutUint32(octets[:], binary.BigEndian.Uint32(octets[:])+uint32(firstHost+index))
	return netip.AddrFrom4(octets)
}

// addressKey is the alias of the interface that holds an address.
func (s *subnet) addressKey(ip string) string { return s.ID + "/" + ip }

// freeAddress returns the wanted address, or any if that is empty.
func (s *subnet) freeAddress(c *call, wanted string) (string, error) {
	if wanted != "" {
		ip, err := netip.ParseAddr(wanted)
		_, taken := interfaces.named(c, s.addressKey(wanted))
		return wanted, cmp.Or(
			c.valid(err == nil && !ip.Less(s.host(0)) && ip.Less(s.host(s.capacity())), "Address %s does not fall within the subnet's address range", wanted),
			check(!taken, "InvalidIPAddress.InUse", "Address %s is in use", wanted))
	}
	for range s.capacity() {
		ip := s.host(s.Cursor).String()
		s.Cursor = (s.Cursor + 1) % s.capacity()
		if _, taken := interfaces.named(c, s.addressKey(ip)); !taken {
			return ip, nil
		}
	}
	return "", refuse("InsufficientFreeAddressesInSubnet", "There are not enough free addresses in subnet '%s'", s.ID)
}

func createSubnet(c *call, in struct {
	tagged
	VpcID, CidrBlock, AvailabilityZone, AvailabilityZoneID string
}) (reply, error) {
	v, vpcErr := vpcs.find(c, in.VpcID)
	block, blockErr := parseBlock(c, in.CidrBlock)
	z, zoneErr := findZone(c, cmp.Or(in.AvailabilityZone, in.AvailabilityZoneID, c.region.zones()[0].Name))
	if err := cmp.Or(vpcErr, blockErr, zoneErr); err != nil {
		return nil, err
	}
	overlapping := subnets.where(c, func(s *subnet) bool { return s.VpcID == v.ID && s.CIDR.Overlaps(block) })
	s := &subnet{VpcID: v.ID, Zone: z.Name, ZoneID: z.ID, CIDR: block, DNSNames: dnsNameOptions{HostnameType: "ip-name"}}
	if err := cmp.Or(
		check(isNetworkSized(block) && block.Bits() >= v.CIDR.Bits() && v.CIDR.Contains(block.Addr()),
			"InvalidSubnet.Range", "The CIDR '%s' is invalid", in.CidrBlock),
		check(len(overlapping) == 0, "InvalidSubnet.Conflict", "The CIDR '%s' conflicts with another subnet", in.CidrBlock),
		subnets.create(c, s, in.tagged),
	); err != nil {
		return nil, err
	}
	return reply{"subnet": s.view(c)}, nil
}

func modifySubnetAttribute(c *call, in struct {
	SubnetID, PrivateDNSHostnameTypeOnLaunch string
	MapPublicIPOnLaunch                      flag
	EnableResourceNameDNSARecordOnLaunch     flag
	EnableResourceNameDNSAAAARecordOnLaunch  flag
}) (reply, error) {
	s, err := subnets.find(c, in.SubnetID)
	if err := cmp.Or(err, c.oneAttribute()); err != nil {
		return nil, err
	}
	names, err := s.DNSNames.with(c, dnsNameRequest{
		in.PrivateDNSHostnameTypeOnLaunch, in.EnableResourceNameDNSARecordOnLaunch.Value, in.EnableResourceNameDNSAAAARecordOnLaunch.Value,
	})
	if err != nil {
		return nil, err
	}
	s.DNSNames = names
	in.MapPublicIPOnLaunch.applyTo(&s.MapPublicIP)
	return done, nil
}

func deleteSubnet(c *call, in struct{ SubnetID string }) (reply, error) {
	s, err := subnets.find(c, in.SubnetID)
	if err != nil {
		return nil, err
	}
	if err := c.retireUnused(s, "DependencyViolation"); err != nil {
		return nil, err
	}
	disassociate(c, func(a association) bool { return a.SubnetID == s.ID })
	return done, nil
}
