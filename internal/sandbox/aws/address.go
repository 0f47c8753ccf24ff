package aws

import (
	"cmp"
	"net/netip"
)

// address is an Elastic IP. Its alias is the IP address.
type address struct {
	meta `json:"_meta"`
	// InterfaceID is the last interface to hold it; the association ends with that interface.
	InterfaceID string `json:"_interfaceID"`
}

var addresses = newKind[address](kindInfo{name: "elastic-ip", prefix: "eipalloc", notFound: "InvalidAllocationID.NotFound"})

var addressActions = actions{
	"AllocateAddress":   write(allocateAddress),
	"DescribeAddresses": read(describeAddresses),
	"ReleaseAddress":    write(releaseAddress),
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

func (a *address) state(c *call) string {
	if _, held := a.holder(c); held {
		return "in-use"
	}
	return "available"
}

func (a *address) view(c *call) reply {
	view := reply{
		"allocationId": a.ID, "publicIp": a.Alias, "domain": "vpc", "publicIpv4Pool": "amazon",
		"networkBorderGroup": c.region.name, "tagSet": a.Tags.set(),
	}
	if holder, held := a.holder(c); held {
		view["associationId"], view["networkInterfaceId"], view["privateIpAddress"] = holder.associationID(), holder.ID, holder.PrivateIP
	}
	return view
}

// newPublicIP draws from 198.18.0.0/15, which the internet does not route.
func (c *call) newPublicIP() string {
	n := c.nextSerial()
	return netip.AddrFrom4([4]byte{198, 18 + byte(n>>16&1), byte(n >> 8), byte(n)}).String()
}

func allocateAddress(c *call, in struct {
	tagged
	Domain string
}) (reply, error) {
	a := &address{meta: meta{Alias: c.newPublicIP()}}
	if err := cmp.Or(c.oneOf("Domain", in.Domain, "vpc", "standard"), addresses.create(c, a, in.tagged)); err != nil {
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

func releaseAddress(c *call, in struct{ AllocationID string }) (reply, error) {
	a, err := addresses.find(c, in.AllocationID)
	if err != nil {
		return nil, err
	}
	if _, held := a.holder(c); held {
		return nil, refuse("InvalidIPAddress.InUse", "Address %s is in use", a.Alias)
	}
	c.retire(a, 0)
	return done, nil
}
