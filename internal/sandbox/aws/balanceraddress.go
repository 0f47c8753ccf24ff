package aws

import (
	"cmp"
	"slices"
)

const dualStack = "dualstack"

// subnetMapping places a load balancer in a subnet, at an Elastic IP if it names one.
type subnetMapping struct{ SubnetID, AllocationID string }

// subnetChoice holds the two ways to name a load balancer's subnets.
type subnetChoice struct {
	Subnets        []string
	SubnetMappings []subnetMapping
	IPAddressType  string
}

func (in subnetChoice) ids(c *call, balancerType string) ([]string, error) {
	ids := slices.Concat(in.Subnets, each(in.SubnetMappings, func(m subnetMapping) string { return m.SubnetID }))
	return ids, cmp.Or(
		c.valid(len(in.Subnets) == 0 || len(in.SubnetMappings) == 0, "Specify either subnets or subnet mappings, not both"),
		c.valid(balancerType != "application" || len(ids) > 1, "At least two subnets in two different Availability Zones must be specified"))
}

// fixed lists the mappings that name an address, in order of subnet.
func (in subnetChoice) fixed() []subnetMapping {
	fixed := slices.DeleteFunc(slices.Clone(in.SubnetMappings), func(m subnetMapping) bool { return m.AllocationID == "" })
	slices.SortFunc(fixed, func(a, b subnetMapping) int { return cmp.Compare(a.SubnetID, b.SubnetID) })
	return fixed
}

// place moves the load balancer to these subnets and has it hold the addresses that the choice names.
func (b *loadBalancer) place(c *call, ids []string, in subnetChoice) error {
	addressType := cmp.Or(in.IPAddressType, b.IPAddressType)
	added := slices.DeleteFunc(in.fixed(), func(m subnetMapping) bool { return slices.Contains(b.Addresses, m) })
	if err := cmp.Or(b.allowAddressType(c, addressType, ids), b.allowAddresses(c, added)); err != nil {
		return err
	}
	if err := b.spread(c, ids); err != nil {
		return err
	}
	kept := slices.DeleteFunc(b.Addresses, func(m subnetMapping) bool { return !slices.Contains(ids, m.SubnetID) })
	b.IPAddressType, b.Addresses = addressType, subnetChoice{SubnetMappings: append(kept, added...)}.fixed()
	for _, n := range liveInterfaces(c, b.InterfaceIDs) {
		if a, ok := b.addressIn(c, n.SubnetID); ok {
			a.bind(c, n)
		}
	}
	return nil
}

func (b *loadBalancer) addressIn(c *call, subnetID string) (*address, bool) {
	at := slices.IndexFunc(b.Addresses, func(m subnetMapping) bool { return m.SubnetID == subnetID })
	if at < 0 {
		return nil, false
	}
	return addresses.get(c, b.Addresses[at].AllocationID)
}

func (b *loadBalancer) allowAddresses(c *call, added []subnetMapping) error {
	var seen []string
	for _, m := range added {
		a, err := addresses.find(c, m.AllocationID)
		if err != nil {
			return refuse("AllocationIdNotFound", "The allocation ID '%s' does not exist", m.AllocationID)
		}
		_, held := a.holder(c)
		if err := cmp.Or(
			check(b.Type == "network" && b.Scheme == internetFacing, badConfig, "Only internet-facing network load balancers take Elastic IPs"),
			check(len(b.InterfaceIDs) == 0 || !slices.Contains(b.SubnetIDs, m.SubnetID), badConfig, "The address in the subnet %s cannot be changed", m.SubnetID),
			check(!held && !slices.Contains(seen, a.ID), "ResourceInUse", "The allocation ID '%s' is not available for use", a.ID),
		); err != nil {
			return err
		}
		seen = append(seen, a.ID)
	}
	return nil
}

func (b *loadBalancer) allowAddressType(c *call, addressType string, subnetIDs []string) error {
	withoutIPv6 := subnets.where(c, func(s *subnet) bool { return slices.Contains(subnetIDs, s.ID) && !s.hasIPv6() })
	ipv6Groups := targetGroups.where(c, func(g *targetGroup) bool { return g.IPAddressType == "ipv6" && slices.Contains(g.balancers(c), b.ID) })
	return cmp.Or(
		c.oneOf("IpAddressType", addressType, "ipv4", dualStack),
		check(addressType != dualStack || len(withoutIPv6) == 0, "InvalidSubnet", "A dualstack load balancer needs an IPv6 block in each of its subnets"),
		check(addressType == dualStack || len(ipv6Groups) == 0, badConfig, "A load balancer with IPv6 target groups must stay dualstack"))
}

func setIPAddressType(c *call, in struct{ LoadBalancerARN, IPAddressType string }) (reply, error) {
	b, err := loadBalancers.find(c, in.LoadBalancerARN)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(c.required("IpAddressType", in.IPAddressType != ""), b.allowAddressType(c, in.IPAddressType, b.SubnetIDs)); err != nil {
		return nil, err
	}
	b.IPAddressType = in.IPAddressType
	return reply{"IpAddressType": b.IPAddressType}, nil
}

func (b *loadBalancer) zones(c *call) reply {
	return members(each(b.placedIn(c), func(s *subnet) reply {
		view := reply{"ZoneName": s.Zone, "SubnetId": s.ID}
		if a, ok := b.addressIn(c, s.ID); ok {
			view["LoadBalancerAddresses"] = members([]reply{{"IpAddress": a.Alias, "AllocationId": a.ID}})
		}
		return view
	}))
}
