package aws

import (
	"cmp"
	"strconv"
	"strings"
)

type networkInterface struct {
	meta                  `json:"_meta"`
	VpcID, SubnetID, Zone string
	Type, Description     string
	GroupIDs              []string
	SourceDestCheck       bool
	PrivateIP             string `json:"_privateIP"`
	PublicIP              string `json:"_publicIP"`
	AllocationID          string
	// AutoPublicIP gives it a new public address whenever its instance starts.
	AutoPublicIP bool
	// Carrier says that the public address is on a Wavelength zone's carrier network.
	Carrier       bool
	IPv6Count     int
	PrimaryIPv6   bool
	IPv6Addresses []string      `json:"_ipv6Addresses"`
	More          moreAddresses `json:",omitzero"`
	attachment
}

type attachment struct {
	InstanceID          string
	DeviceIndex         int
	DeleteOnTermination bool
}

var interfaces = newKind[networkInterface](kindInfo{name: "network-interface", prefix: "eni", notFound: "InvalidNetworkInterfaceID.NotFound"})

var interfaceActions = actions{
	"CreateNetworkInterface":          write(createInterface),
	"ModifyNetworkInterfaceAttribute": write(modifyInterface),
	"DeleteNetworkInterface":          write(deleteInterface),
	"DescribeNetworkInterfaces": read(func(c *call, in struct {
		listing
		NetworkInterfaceID []string
	}) (reply, error) {
		return interfaceLister.describe(c, in.NetworkInterfaceID, in.listing)
	}),
}

var interfaceLister = lister[*networkInterface]{interfaces, "networkInterfaceSet", 1000, filters[*networkInterface]{
	"network-interface-id":      is(idOf[*networkInterface]),
	"vpc-id":                    is(func(n *networkInterface) string { return n.VpcID }),
	"subnet-id":                 is(func(n *networkInterface) string { return n.SubnetID }),
	"availability-zone":         is(func(n *networkInterface) string { return n.Zone }),
	"description":               is(func(n *networkInterface) string { return n.Description }),
	"interface-type":            is(func(n *networkInterface) string { return n.Type }),
	"private-ip-address":        is(func(n *networkInterface) string { return n.PrivateIP }),
	"association.public-ip":     is(func(n *networkInterface) string { return n.PublicIP }),
	"association.allocation-id": is(func(n *networkInterface) string { return n.AllocationID }),
	"requester-managed":         is(func(n *networkInterface) string { return strconv.FormatBool(n.Origin == byAWS) }),
	"group-id":                  func(_ *call, n *networkInterface) []string { return n.GroupIDs },
	"group-name":                func(c *call, n *networkInterface) []string { return groupNames(c, n.GroupIDs) },
	"attachment.instance-id":    func(c *call, n *networkInterface) []string { return n.attachedTo(c) },
	"owner-id":                  ownerOf[*networkInterface],
	"status":                    stateOf[*networkInterface],
}, (*networkInterface).view}

// attachedTo lists the instance, for as long as that lives.
func (a attachment) attachedTo(c *call) []string {
	if _, ok := instances.get(c, a.InstanceID); ok {
		return []string{a.InstanceID}
	}
	return nil
}

func (n *networkInterface) uses() []string        { return append([]string{n.SubnetID}, n.GroupIDs...) }
func (n *networkInterface) associationID() string { return derivedID("eipassoc", n.ID+n.AllocationID) }

func (n *networkInterface) state(c *call) string {
	if n.Origin == byAWS || n.attachedTo(c) != nil {
		return "in-use"
	}
	return "available"
}

func dashed(ip string) string { return strings.ReplaceAll(ip, ".", "-") }

func (n *networkInterface) privateDNSName(c *call) string {
	if n.PrivateIP == "" {
		return ""
	}
	return "ip-" + dashed(n.PrivateIP) + "." + c.region.internalDomain()
}

func (n *networkInterface) publicDNSName(c *call) string {
	if v, ok := vpcs.get(c, n.VpcID); !ok || !v.DNSHostnames || n.PublicIP == "" || n.Carrier {
		return ""
	}
	return "ec2-" + dashed(n.PublicIP) + "." + c.region.name + ".compute.amazonaws.com"
}

func (n *networkInterface) primaryIPv6() string {
	if !n.PrimaryIPv6 {
		return ""
	}
	return n.IPv6Addresses[0]
}

func (n *networkInterface) association(c *call) reply {
	if n.Carrier {
		return reply{"carrierIp": n.PublicIP, "ipOwnerId": "amazon"}
	}
	view := reply{"publicIp": n.PublicIP, "publicDnsName": n.publicDNSName(c), "ipOwnerId": "amazon"}
	if n.AllocationID != "" {
		view["allocationId"], view["associationId"], view["ipOwnerId"] = n.AllocationID, n.associationID(), c.account.id
	}
	return view
}

// summary is the interface as an instance lists it.
func (n *networkInterface) summary(c *call) reply {
	primary := reply{"primary": true, "privateIpAddress": n.PrivateIP, "privateDnsName": n.privateDNSName(c)}
	view := reply{
		"networkInterfaceId": n.ID, "vpcId": n.VpcID, "subnetId": n.SubnetID, "interfaceType": n.Type, "description": n.Description,
		"status": n.state(c), "ownerId": c.account.id, "sourceDestCheck": n.SourceDestCheck, "groupSet": groupSet(c, n.GroupIDs),
		"ipv6AddressesSet": items(each(n.IPv6Addresses, func(ip string) reply {
			return reply{"ipv6Address": ip, "isPrimaryIpv6": ip == n.primaryIPv6()}
		})),
	}
	if n.PrivateIP != "" {
		view["privateIpAddress"], view["privateDnsName"], view["privateIpAddressesSet"] = n.PrivateIP, n.privateDNSName(c), items([]reply{primary})
	}
	if n.PublicIP != "" {
		view["association"], primary["association"] = n.association(c), n.association(c)
	}
	if n.state(c) == "in-use" {
		view["attachment"] = reply{
			"attachmentId": derivedID("eni-attach", n.ID), "status": "attached", "deviceIndex": n.DeviceIndex, "deleteOnTermination": n.DeleteOnTermination,
		}.optional("instanceId", n.InstanceID)
	}
	return view
}

func (n *networkInterface) view(c *call) reply {
	view := n.summary(c)
	view["availabilityZone"], view["requesterManaged"], view["tagSet"] = n.Zone, n.Origin == byAWS, n.Tags.set()
	return view
}

// place adds the interface to a subnet, at its own address if it has one.
func (n *networkInterface) place(c *call, s *subnet, tags tags) error {
	ip, err := s.freeAddress(c, n.PrivateIP)
	if err != nil {
		return err
	}
	n.VpcID, n.SubnetID, n.Zone, n.PrivateIP, n.Alias = s.VpcID, s.ID, s.Zone, ip, s.addressKey(ip)
	for range n.IPv6Count {
		n.IPv6Addresses = append(n.IPv6Addresses, s.newIPv6Address(c))
	}
	n.Type, n.SourceDestCheck = cmp.Or(n.Type, "interface"), n.Origin != byAWS
	interfaces.add(c, n, tags)
	return nil
}

func liveInterfaces(c *call, ids []string) []*networkInterface {
	var live []*networkInterface
	for _, id := range ids {
		if n, ok := interfaces.get(c, id); ok {
			live = append(live, n)
		}
	}
	return live
}

// newInterface holds the settings that CreateNetworkInterface and RunInstances share.
type newInterface struct {
	SubnetID, Description, PrivateIPAddress, InterfaceType string
	SecurityGroupID                                        []string
	IPv6AddressCount                                       *int
	// The two calls have different names for the same switch.
	PrimaryIPv6, EnablePrimaryIPv6 bool
}

const maxIPv6PerInterface = 50

func (in newInterface) ipv6Count(c *call, s *subnet) (int, error) {
	count := valueOr(in.IPv6AddressCount, 0)
	if in.IPv6AddressCount == nil && s.AssignIPv6 {
		count = 1
	}
	return count, cmp.Or(
		c.within("Ipv6AddressCount", count, 1, maxIPv6PerInterface),
		c.valid(count == 0 || s.hasIPv6(), "The subnet %s does not contain any IPv6 CIDR block ranges", s.ID),
		c.valid(count > 0 || !s.ipv6Only(), "An interface in the IPv6-only subnet %s needs an IPv6 address", s.ID),
		c.valid(count > 0 || !in.PrimaryIPv6 && !in.EnablePrimaryIPv6, "A primary IPv6 address needs the interface to have an IPv6 address"))
}

func (in newInterface) create(c *call, tags tags) (*networkInterface, error) {
	s, err := subnets.find(c, in.SubnetID)
	if err != nil {
		return nil, err
	}
	groups, err := groupsFor(c, s.VpcID, in.SecurityGroupID)
	ipv6Count, ipv6Err := in.ipv6Count(c, s)
	if err := cmp.Or(err, ipv6Err, c.oneOf("InterfaceType", in.InterfaceType, "interface", "efa", "efa-only")); err != nil {
		return nil, err
	}
	n := &networkInterface{
		Type: in.InterfaceType, Description: in.Description, GroupIDs: groups, PrivateIP: in.PrivateIPAddress,
		IPv6Count: ipv6Count, PrimaryIPv6: in.PrimaryIPv6 || in.EnablePrimaryIPv6,
	}
	return n, n.place(c, s, tags)
}

func createInterface(c *call, in struct {
	tagged
	newInterface
	ClientToken string
}) (reply, error) {
	tagsOf, err := in.tagsByKind(c, interfaces.name)
	if err != nil {
		return nil, err
	}
	n, err := interfaces.createOnce(c, in.ClientToken, func() (*networkInterface, error) { return in.create(c, tagsOf[interfaces.name]) })
	if err != nil {
		return nil, err
	}
	return reply{"networkInterface": n.view(c), "clientToken": in.ClientToken}, nil
}

func findOwnInterface(c *call, id string) (*networkInterface, error) {
	n, err := interfaces.find(c, id)
	if err != nil {
		return nil, err
	}
	return n, check(n.Origin != byAWS, "OperationNotPermitted", "The network interface %s is managed by AWS", id)
}

func modifyInterface(c *call, in struct {
	NetworkInterfaceID string
	SecurityGroupID    []string
	SourceDestCheck    flag
	Description        struct{ Value *string }
}) (reply, error) {
	n, err := findOwnInterface(c, in.NetworkInterfaceID)
	if err != nil {
		return nil, err
	}
	if len(in.SecurityGroupID) > 0 {
		groups, err := groupsFor(c, n.VpcID, in.SecurityGroupID)
		if err != nil {
			return nil, err
		}
		n.GroupIDs = groups
	} else if err := c.oneAttribute(); err != nil {
		return nil, err
	}
	in.SourceDestCheck.applyTo(&n.SourceDestCheck)
	n.Description = valueOr(in.Description.Value, n.Description)
	return done, nil
}

func deleteInterface(c *call, in struct{ NetworkInterfaceID string }) (reply, error) {
	n, err := findOwnInterface(c, in.NetworkInterfaceID)
	if err != nil {
		return nil, err
	}
	if n.attachedTo(c) != nil {
		return nil, refuse("InvalidNetworkInterface.InUse", "Interface %s is currently in use", n.ID)
	}
	c.retire(n, 0)
	return done, nil
}
