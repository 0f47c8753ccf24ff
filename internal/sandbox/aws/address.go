package aws

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
)

// address is an Elastic IP. Its alias is the IP address.
type address struct {
	meta `json:"_meta"`
	// InterfaceID is the last interface to hold it; the association ends with that interface.
	InterfaceID string `json:"_interfaceID"`
	// AssociationID outlives the association, so that ending it twice succeeds.
	AssociationID string `json:"_associationID"`
	PoolID        string
	// BorderGroup is empty for the region's own.
	BorderGroup, CustomerPoolID string
}

var addresses = newKind[address](kindInfo{name: "elastic-ip", prefix: "eipalloc", notFound: "InvalidAllocationID.NotFound"})

var addressActions = actions{
	"AllocateAddress":     write(allocateAddress),
	"AssociateAddress":    write(associateAddress),
	"DisassociateAddress": write(disassociateAddress),
	"DescribeAddresses":   read(describeAddresses),
	"ReleaseAddress":      write(releaseAddress),
}

var addressLister = lister[*address]{addresses, "addressesSet", 0, filters[*address]{
	"allocation-id":        is(idOf[*address]),
	"public-ip":            is(func(a *address) string { return a.Alias }),
	"domain":               is(func(*address) string { return "vpc" }),
	"network-interface-id": ofHolder(idOf[*networkInterface]),
	"association-id":       ofHolder((*networkInterface).associationID),
	"private-ip-address":   ofHolder(func(n *networkInterface) string { return n.PrivateIP }),
	"instance-id":          ofHolder(func(n *networkInterface) string { return n.InstanceID }),
}, (*address).view}

func ofHolder(value func(*networkInterface) string) func(*call, *address) []string {
	return func(c *call, a *address) []string {
		if holder, held := a.holder(c); held {
			return []string{value(holder)}
		}
		return nil
	}
}

func (a *address) holder(c *call) (*networkInterface, bool) { return interfaces.get(c, a.InterfaceID) }

func (a *address) inUse(c *call) bool {
	_, held := a.holder(c)
	return held || len(natGateways.where(c, func(g *natGateway) bool { return g.holds(a) })) > 0
}

func (a *address) requireFree(c *call) error {
	return check(!a.inUse(c), "Resource.AlreadyAssociated", "Elastic IP address [%s] is already associated", a.ID)
}

// element names the address in a reply, by the network that it is on.
func (a *address) element(c *call) string {
	switch {
	case a.CustomerPoolID != "":
		return "customerOwnedIp"
	case slices.ContainsFunc(c.region.zones(), func(z zone) bool { return z.Border == a.BorderGroup && z.Type == wavelengthZone }):
		return "carrierIp"
	}
	return "publicIp"
}

func (a *address) state(c *call) string {
	if a.inUse(c) {
		return "in-use"
	}
	return "available"
}

func (a *address) view(c *call) reply {
	view := reply{
		"allocationId": a.ID, a.element(c): a.Alias, "domain": "vpc", "publicIpv4Pool": cmp.Or(a.PoolID, amazonPool),
		"networkBorderGroup": cmp.Or(a.BorderGroup, c.region.name), "tagSet": a.Tags.set(),
	}.optional("customerOwnedIpv4Pool", a.CustomerPoolID)
	if holder, held := a.holder(c); held {
		view["associationId"], view["networkInterfaceId"], view["privateIpAddress"] = holder.associationID(), holder.ID, holder.PrivateIP
		for _, id := range holder.attachedTo(c) {
			view["instanceId"] = id
		}
	}
	return view
}

// newPublicIP draws from 198.18.0.0/15, which the internet does not route.
func (c *call) newPublicIP() string {
	n := c.nextSerial()
	return netip.AddrFrom4([4]byte{198, 18 + byte(n>>16&1), byte(n >> 8), byte(n)}).String()
}

type addressRequest struct {
	tagged
	Domain, Address, NetworkBorderGroup   string
	PublicIPv4Pool, CustomerOwnedIPv4Pool string
}

// check takes any Outpost's pool on trust, since Outposts are not simulated.
func (in addressRequest) check(c *call) error {
	ip, err := netip.ParseAddr(in.Address)
	_, taken := addresses.named(c, in.Address)
	return cmp.Or(
		c.oneOf("Domain", in.Domain, "vpc", "standard"),
		c.oneOf("NetworkBorderGroup", in.NetworkBorderGroup, distinct(each(c.region.zones(), func(z zone) string { return z.Border }))...),
		c.valid(in.Address == "" || err == nil && ip.Is4(), "Value (%s) for parameter Address is not an IPv4 address", in.Address),
		check(!taken, "InvalidAddress.NotFound", "The address %s is not free", in.Address),
		c.valid(in.CustomerOwnedIPv4Pool == "" || strings.HasPrefix(in.CustomerOwnedIPv4Pool, "ipv4pool-coip-"), "The pool ID '%s' is malformed", in.CustomerOwnedIPv4Pool),
		check(in.CustomerOwnedIPv4Pool == "" || in.PublicIPv4Pool == "", "InvalidParameterCombination", "An address comes from one pool"),
		checkPublicPool(c, cmp.Or(in.PublicIPv4Pool, amazonPool)))
}

func allocateAddress(c *call, in addressRequest) (reply, error) {
	if err := in.check(c); err != nil {
		return nil, err
	}
	a := &address{meta: meta{Alias: cmp.Or(in.Address, c.newPublicIP())}, PoolID: cmp.Or(in.PublicIPv4Pool, amazonPool), CustomerPoolID: in.CustomerOwnedIPv4Pool}
	if in.NetworkBorderGroup != c.region.name {
		a.BorderGroup = in.NetworkBorderGroup
	}
	if err := addresses.create(c, a, in.tagged); err != nil {
		return nil, err
	}
	return a.view(c), nil
}

func describeAddresses(c *call, in struct {
	AllocationID, PublicIP []string
	Filter                 []filter
}) (reply, error) {
	named, err := findEach(c, in.PublicIP, addresses.findNamed)
	if err != nil {
		return nil, refuse("InvalidAddress.NotFound", "One of the addresses %v was not found", in.PublicIP)
	}
	return addressLister.describe(c, append(in.AllocationID, each(named, idOf)...), listing{Filter: in.Filter})
}

// bind makes the address the interface's public one.
func (a *address) bind(c *call, n *networkInterface) {
	n.PublicIP, n.AllocationID = a.Alias, a.ID
	a.InterfaceID, a.AssociationID = n.ID, n.associationID()
	c.touch(a)
}

// unbind frees the address. An interface that had an automatic one gets another.
func (a *address) unbind(c *call) {
	if n, held := a.holder(c); held {
		n.PublicIP, n.AllocationID = "", ""
		if i, ok := instances.get(c, n.InstanceID); ok && !i.Stopped && n.AutoPublicIP {
			n.PublicIP = c.newPublicIP()
		}
	}
	a.InterfaceID = ""
	c.touch(a)
}

type addressAssociation struct {
	AllocationID, InstanceID, NetworkInterfaceID string
	AllowReassociation                           *bool
}

func (in addressAssociation) target(c *call) (*networkInterface, error) {
	if in.InstanceID == "" {
		return findOwnInterface(c, in.NetworkInterfaceID)
	}
	i, err := findLiveInstance(c, in.InstanceID)
	if err != nil {
		return nil, err
	}
	return i.interfaces(c)[0], cmp.Or(
		check(in.NetworkInterfaceID == "", "InvalidParameterCombination", "Name an instance or a network interface, not both"),
		check(!i.pending(c), "IncorrectInstanceState", "The instance '%s' is %s", i.ID, i.state(c)),
		check(len(i.InterfaceIDs) == 1, "InvalidInstanceID", "There are multiple interfaces attached to instance '%s'. Name one of them", i.ID))
}

func associateAddress(c *call, in addressAssociation) (reply, error) {
	a, addressErr := addresses.find(c, in.AllocationID)
	n, targetErr := in.target(c)
	if err := cmp.Or(addressErr, targetErr); err != nil {
		return nil, err
	}
	holder, held := a.holder(c)
	if err := cmp.Or(
		c.valid(n.PrivateIP != "", "The interface %s has no IPv4 address", n.ID),
		check(hasInternetGateway(c, n.VpcID), "Gateway.NotAttached", "Network %s is not attached to any internet gateway", n.VpcID),
		check(!a.inUse(c) || held && (holder == n || holder.Origin != byAWS && valueOr(in.AllowReassociation, true)),
			"Resource.AlreadyAssociated", "resource %s is already associated with %s", a.ID, a.AssociationID),
	); err != nil {
		return nil, err
	}
	if displaced, ok := addresses.get(c, n.AllocationID); ok {
		displaced.unbind(c)
	}
	a.unbind(c)
	a.bind(c, n)
	return reply{"return": true, "associationId": a.AssociationID}, nil
}

func disassociateAddress(c *call, in struct{ AssociationID string }) (reply, error) {
	found := addresses.where(c, func(a *address) bool { return a.AssociationID == in.AssociationID })
	if err := cmp.Or(c.required("AssociationId", in.AssociationID != ""),
		check(len(found) > 0, "InvalidAssociationID.NotFound", "The association ID '%s' does not exist", in.AssociationID)); err != nil {
		return nil, err
	}
	if holder, held := found[0].holder(c); held && holder.Origin == byAWS {
		return nil, refuse("AuthFailure", "You do not have permission to access the specified resource")
	}
	found[0].unbind(c)
	return done, nil
}

func releaseAddress(c *call, in struct{ AllocationID, NetworkBorderGroup string }) (reply, error) {
	a, err := addresses.find(c, in.AllocationID)
	if err != nil {
		return nil, err
	}
	if group := cmp.Or(a.BorderGroup, c.region.name); group != cmp.Or(in.NetworkBorderGroup, c.region.name) {
		return nil, refuse("InvalidAddress.NotFound", "The address %s is in the network border group %s", a.Alias, group)
	}
	if a.inUse(c) {
		return nil, refuse("InvalidIPAddress.InUse", "Address %s is in use", a.Alias)
	}
	c.retire(a, 0)
	return done, nil
}
