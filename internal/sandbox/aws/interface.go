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
func (n *networkInterface) associationID() string { return derivedID("eipassoc", n.ID) }

func (n *networkInterface) state(c *call) string {
	if n.Origin == byAWS || n.attachedTo(c) != nil {
		return "in-use"
	}
	return "available"
}

func dashed(ip string) string { return strings.ReplaceAll(ip, ".", "-") }

func (n *networkInterface) privateDNSName(c *call) string {
	return "ip-" + dashed(n.PrivateIP) + "." + c.region.internalDomain()
}

func (n *networkInterface) publicDNSName(c *call) string {
	if v, ok := vpcs.get(c, n.VpcID); !ok || !v.DNSHostnames || n.PublicIP == "" {
		return ""
	}
	return "ec2-" + dashed(n.PublicIP) + "." + c.region.name + ".compute.amazonaws.com"
}

// summary is the interface as an instance lists it.
func (n *networkInterface) summary(c *call) reply {
	primary := reply{"primary": true, "privateIpAddress": n.PrivateIP, "privateDnsName": n.privateDNSName(c)}
	view := reply{
		"networkInterfaceId": n.ID, "vpcId": n.VpcID, "subnetId": n.SubnetID, "interfaceType": n.Type, "description": n.Description,
		"status": n.state(c), "ownerId": c.account.id, "sourceDestCheck": n.SourceDestCheck, "groupSet": groupSet(c, n.GroupIDs),
		"privateIpAddress": n.PrivateIP, "privateDnsName": n.privateDNSName(c), "privateIpAddressesSet": items([]reply{primary}),
	}
	if n.PublicIP != "" {
		public := reply{"publicIp": n.PublicIP, "publicDnsName": n.publicDNSName(c), "ipOwnerId": "amazon"}
		if n.AllocationID != "" {
			public["allocationId"], public["associationId"], public["ipOwnerId"] = n.AllocationID, n.associationID(), c.account.id
		}
		view["association"], primary["association"] = public, public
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
}

func (in newInterface) create(c *call, tags tags) (*networkInterface, error) {
	s, err := subnets.find(c, in.SubnetID)
	if err != nil {
		return nil, err
	}
	groups, err := groupsFor(c, s.VpcID, in.SecurityGroupID)
	if err := cmp.Or(err, c.oneOf("InterfaceType", in.InterfaceType, "interface", "efa", "efa-only")); err != nil {
		return nil, err
	}
	n := &networkInterface{Type: in.InterfaceType, Description: in.Description, GroupIDs: groups, PrivateIP: in.PrivateIPAddress}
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
