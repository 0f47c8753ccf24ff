package aws

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"strconv"
	"strings"
)

// AWS keeps the first four addresses of a subnet, and the last.
const (
	firstHost     = 4
	reservedHosts = 5
)

type subnet struct {
	meta                `json:"_meta"`
	VpcID, Zone, ZoneID string
	// CIDR is unset in an IPv6-only subnet, and IPv6 in an IPv4-only one.
	CIDR, IPv6                     netip.Prefix
	MapPublicIP, AssignIPv6, DNS64 bool
	DNSNames                       dnsNameOptions
	OutpostARN                     string `json:",omitempty"`
	// CustomerPool is set while new interfaces get a customer-owned address.
	CustomerPool string `json:",omitempty"`
	// Cursor is where the search for a free address starts.
	Cursor int `json:"_cursor"`
	aclMembership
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
	"cidr":                    is((*subnet).ipv4Block),
	"cidr-block":              is((*subnet).ipv4Block),
	"cidrBlock":               is((*subnet).ipv4Block),
	"default-for-az":          is(func(*subnet) string { return strconv.FormatBool(false) }),
	"map-public-ip-on-launch": is(func(s *subnet) string { return strconv.FormatBool(s.MapPublicIP) }),
	"owner-id":                ownerOf[*subnet],
	"state":                   stateOf[*subnet],
	"ipv6-native":             is(func(s *subnet) string { return strconv.FormatBool(s.ipv6Only()) }),

	"ipv6-cidr-block-association.ipv6-cidr-block": is(func(s *subnet) string { return blockText(s.IPv6) }),
}, (*subnet).view}

func (s *subnet) label() string     { return cmp.Or(s.CIDR, s.IPv6).String() }
func (s *subnet) uses() []string    { return []string{s.VpcID} }
func (s *subnet) ipv4Block() string { return blockText(s.CIDR) }
func (s *subnet) capacity() int     { return 1<<(32-s.CIDR.Bits()) - reservedHosts }

// blockText is empty for an unset block.
func blockText(block netip.Prefix) string { return string(block.AppendTo(nil)) }

func (s *subnet) view(c *call) reply {
	view := reply{
		"subnetId": s.ID, "subnetArn": c.arn("ec2", "subnet/"+s.ID), "vpcId": s.VpcID, "state": s.state(c),
		"availabilityZone": s.Zone, "availabilityZoneId": s.ZoneID, "availableIpAddressCount": 0,
		"defaultForAz": false, "mapPublicIpOnLaunch": s.MapPublicIP, "privateDnsNameOptionsOnLaunch": s.DNSNames,
		"assignIpv6AddressOnCreation": s.AssignIPv6, "enableDns64": s.DNS64, "ipv6Native": s.ipv6Only(),
		"ownerId": c.account.id, "tagSet": s.Tags.set(), "mapCustomerOwnedIpOnLaunch": s.CustomerPool != "",
	}.optional("outpostArn", s.OutpostARN).optional("customerOwnedIpv4Pool", s.CustomerPool)
	if !s.ipv6Only() {
		taken := len(interfaces.where(c, func(n *networkInterface) bool { return n.SubnetID == s.ID }))
		view["cidrBlock"], view["availableIpAddressCount"] = s.CIDR, s.capacity()-taken
	}
	if s.hasIPv6() {
		state := "associated"
		if c.write { // the reply to CreateSubnet
			state = "associating"
		}
		view["ipv6CidrBlockAssociationSet"] = items([]reply{s.ipv6View(state)})
	}
	return view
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
	if s.ipv6Only() {
		return "", c.valid(wanted == "", "The subnet %s has no IPv4 addresses", s.ID)
	}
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
	VpcID, AvailabilityZone, AvailabilityZoneID string
	CidrBlock, IPv6CidrBlock                    string
	IPv6Native                                  bool
	OutpostARN                                  string
}) (reply, error) {
	v, vpcErr := vpcs.find(c, in.VpcID)
	z, zoneErr := findZone(c, cmp.Or(in.AvailabilityZone, in.AvailabilityZoneID, c.region.zones()[0].Name))
	err := cmp.Or(vpcErr, zoneErr,
		check(in.AvailabilityZone == "" || in.AvailabilityZoneID == "", "InvalidParameterCombination", "Give AvailabilityZone or AvailabilityZoneId, not both"),
		c.required("AvailabilityZone", in.OutpostARN == "" || in.AvailabilityZone+in.AvailabilityZoneID != ""))
	if err != nil {
		return nil, err
	}
	s := &subnet{VpcID: v.ID, Zone: z.Name, ZoneID: z.ID, OutpostARN: in.OutpostARN, DNSNames: dnsNameOptions{HostnameType: "ip-name"}}
	if in.IPv6Native {
		s.AssignIPv6, s.DNSNames = true, dnsNameOptions{HostnameType: "resource-name", AAAARecord: true}
		err = cmp.Or(c.required("Ipv6CidrBlock", in.IPv6CidrBlock != ""),
			check(in.CidrBlock == "", "InvalidParameterCombination", "An IPv6-only subnet takes no CidrBlock"))
	} else {
		err = cmp.Or(c.required("CidrBlock", in.CidrBlock != ""), s.setIPv4(c, v, in.CidrBlock))
	}
	if in.IPv6CidrBlock != "" {
		err = cmp.Or(err, s.setIPv6(c, v, in.IPv6CidrBlock))
	}
	if err := cmp.Or(err, subnets.create(c, s, in.tagged)); err != nil {
		return nil, err
	}
	return reply{"subnet": s.view(c)}, nil
}

func modifySubnetAttribute(c *call, in struct {
	SubnetID, PrivateDNSHostnameTypeOnLaunch string
	MapPublicIPOnLaunch                      flag
	AssignIPv6AddressOnCreation, EnableDNS64 flag
	EnableResourceNameDNSARecordOnLaunch     flag
	EnableResourceNameDNSAAAARecordOnLaunch  flag
	MapCustomerOwnedIPOnLaunch               flag
	CustomerOwnedIPv4Pool                    string
}) (reply, error) {
	s, err := subnets.find(c, in.SubnetID)
	if on := in.MapCustomerOwnedIPOnLaunch.Value; err == nil && (on != nil || in.CustomerOwnedIPv4Pool != "") {
		return done, s.setCustomerPool(c, valueOr(on, false), in.CustomerOwnedIPv4Pool)
	}
	if err := cmp.Or(err, c.oneAttribute()); err != nil {
		return nil, err
	}
	after := *s
	after.DNSNames, err = s.DNSNames.with(c, dnsNameRequest{
		in.PrivateDNSHostnameTypeOnLaunch, in.EnableResourceNameDNSARecordOnLaunch.Value, in.EnableResourceNameDNSAAAARecordOnLaunch.Value,
	})
	in.MapPublicIPOnLaunch.applyTo(&after.MapPublicIP)
	in.AssignIPv6AddressOnCreation.applyTo(&after.AssignIPv6)
	in.EnableDNS64.applyTo(&after.DNS64)
	if err := cmp.Or(err, after.checkAttributes(c)); err != nil {
		return nil, err
	}
	*s = after
	return done, nil
}

// setCustomerPool takes the two attributes that EC2 treats as one.
func (s *subnet) setCustomerPool(c *call, on bool, pool string) error {
	err := cmp.Or(
		check(on == (pool != ""), "InvalidParameterCombination", "MapCustomerOwnedIpOnLaunch and CustomerOwnedIpv4Pool go together"),
		check(!on || strings.HasPrefix(pool, "ipv4pool-coip-"), "InvalidCustomerOwnedIpv4PoolID.Malformed", "The pool ID '%s' is malformed", pool),
		c.valid(s.OutpostARN != "", "The subnet %s is not on an Outpost", s.ID))
	if err == nil {
		s.CustomerPool = pool
	}
	return err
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
