package aws

import (
	"cmp"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

const (
	internetFacing  = "internet-facing"
	maxBatch        = 20
	maxBalancerPage = 400
	hostedZoneID    = "ZSANDBOX"
	badConfig       = "InvalidConfigurationRequest"
)

var balancerName = regexp.MustCompile(`^[a-zA-Z0-9]([a-zA-Z0-9-]{0,30}[a-zA-Z0-9])?$`)

// balancer is what both generations of load balancer have. Its alias is its name.
type balancer struct {
	meta                `json:"_meta"`
	Scheme, VpcID       string
	SubnetIDs, GroupIDs []string
	DNSName             string   `json:"_dnsName"`
	InterfaceIDs        []string `json:"_interfaceIDs"`
	// InterfaceType and InterfaceNote are the type and description of its interfaces.
	InterfaceType string `json:"_interfaceType"`
	InterfaceNote string `json:"_interfaceNote"`
}

func (b *balancer) label() string { return b.Alias }

func checkBalancerName(c *call, name string) error {
	return c.valid(balancerName.MatchString(name), "The name '%s' must be 1 to 32 letters, digits and hyphens, with no hyphen at either end", name)
}

// newBalancer checks the settings that both generations share. It has no interfaces until it spreads.
func newBalancer(c *call, name, scheme string, subnetIDs, groupIDs []string) (balancer, error) {
	b := balancer{meta: meta{Alias: name}, Scheme: cmp.Or(scheme, internetFacing), SubnetIDs: distinct(subnetIDs), DNSName: c.newLoopbackIP()}
	if err := cmp.Or(checkBalancerName(c, name), c.oneOf("Scheme", scheme, internetFacing, "internal")); err != nil {
		return b, err
	}
	found, err := b.findSubnets(c, subnetIDs)
	if err != nil {
		return b, err
	}
	b.VpcID = found[0].VpcID
	if len(groupIDs) > 0 {
		err = b.setGroups(c, groupIDs)
	}
	return b, err
}

// newLoopbackIP stands in for a DNS name, so that resolving it asks no server.
func (c *call) newLoopbackIP() string {
	const usable = 254
	n := c.nextSerial()
	return netip.AddrFrom4([4]byte{127, byte(1 + n/usable/usable%usable), byte(1 + n/usable%usable), byte(1 + n%usable)}).String()
}

func (b *balancer) sameNetwork(other *balancer) bool {
	return b.Scheme == other.Scheme && slices.Equal(b.SubnetIDs, other.SubnetIDs) && slices.Equal(b.GroupIDs, other.GroupIDs)
}

func (b *balancer) findSubnets(c *call, ids []string) ([]*subnet, error) {
	found, err := findEach(c, ids, subnets.find)
	if err != nil {
		return nil, refuse("SubnetNotFound", "%s", c.explain(err).message)
	}
	if len(found) == 0 {
		return nil, c.valid(false, "At least one subnet must be specified")
	}
	vpcID := cmp.Or(b.VpcID, found[0].VpcID)
	zones := distinct(each(found, func(s *subnet) string { return s.Zone }))
	return found, cmp.Or(
		check(!slices.ContainsFunc(found, func(s *subnet) bool { return s.VpcID != vpcID }), badConfig, "All subnets must belong to the VPC %s", vpcID),
		check(!slices.ContainsFunc(found, func(s *subnet) bool { return s.ipv6Only() || s.zoneType(c) != ordinaryZone }),
			"InvalidSubnet", "A load balancer needs IPv4 subnets outside Local and Wavelength zones"),
		check(len(zones) == len(found), badConfig, "A load balancer cannot be attached to multiple subnets in the same Availability Zone"),
		check(b.Scheme != internetFacing || hasInternetGateway(c, vpcID), "InvalidSubnet", "VPC %s has no internet gateway", vpcID))
}

// spread leaves the balancer with one interface in each of these subnets.
func (b *balancer) spread(c *call, ids []string) error {
	found, err := b.findSubnets(c, ids)
	if err != nil {
		return err
	}
	current := liveInterfaces(c, b.InterfaceIDs)
	var kept []string
	for _, s := range found {
		if at := slices.IndexFunc(current, func(n *networkInterface) bool { return n.SubnetID == s.ID }); at >= 0 {
			kept = append(kept, current[at].ID)
			continue
		}
		n := &networkInterface{meta: meta{Origin: byAWS}, Type: b.InterfaceType, Description: b.InterfaceNote, GroupIDs: b.GroupIDs}
		if b.Scheme == internetFacing {
			n.PublicIP = c.newPublicIP()
		}
		if n.place(c, s, nil) != nil {
			return refuse("InvalidSubnet", "Not enough IP space available in %s", s.ID)
		}
		kept = append(kept, n.ID)
	}
	b.keepInterfaces(c, kept)
	b.SubnetIDs = each(found, idOf)
	return nil
}

// keepInterfaces lets go of all others, which linger for a while.
func (b *balancer) keepInterfaces(c *call, kept []string) {
	for _, n := range liveInterfaces(c, b.InterfaceIDs) {
		if !slices.Contains(kept, n.ID) {
			c.retire(n, c.durations().InterfaceRelease)
		}
	}
	b.InterfaceIDs = kept
}

func (b *balancer) setGroups(c *call, ids []string) error {
	groups, err := groupsFor(c, b.VpcID, ids)
	if err != nil {
		return refuse("InvalidSecurityGroup", "%s", c.explain(err).message)
	}
	b.GroupIDs = groups
	for _, n := range liveInterfaces(c, b.InterfaceIDs) {
		n.GroupIDs = groups
	}
	return nil
}

func (b *balancer) placedIn(c *call) []*subnet {
	return subnets.where(c, func(s *subnet) bool { return slices.Contains(b.SubnetIDs, s.ID) })
}

// markers holds the parameters that page the load balancing APIs.
type markers struct {
	Marker   *string
	PageSize int
}

// pageOf returns what the keys name or, with no keys, one page of the kind.
func pageOf[T resource](c *call, k kind[T], ids, names []string, in markers) (found []T, next string, err error) {
	byID, idErr := findEach(c, ids, k.find)
	byName, nameErr := findEach(c, names, k.findNamed)
	if err := cmp.Or(
		c.valid(len(ids) == 0 || len(names) == 0, "Names and ARNs cannot be specified at the same time"),
		checkBatch(c, len(ids)+len(names)), c.within("PageSize", in.PageSize, 1, maxBalancerPage), idErr, nameErr,
	); err != nil {
		return nil, "", err
	}
	if found = slices.Concat(byID, byName); len(found) > 0 {
		return found, "", nil
	}
	return k.page(c, pager{size: cmp.Or(in.PageSize, maxBalancerPage), token: in.Marker, badToken: c.service.invalid})
}

func checkBatch(c *call, size int) error {
	return c.valid(size <= maxBatch, "At most %d resources can be named in one request", maxBatch)
}

// attributes are the settings of a load balancer or target group. Only keys with a default exist.
type attributes map[string]string

func (a attributes) view() reply { return reply{"Attributes": members(tags(a).list())} }

func (a attributes) set(c *call, changes []tag) error {
	for _, change := range changes {
		old, known := a[change.Key]
		isFlag := func(value string) bool { return value == "true" || value == "false" }
		if err := cmp.Or(
			c.valid(known, "The attribute key '%s' is not recognized. Use one of: %s", change.Key, strings.Join(slices.Sorted(maps.Keys(a)), ", ")),
			c.valid(!isFlag(old) || isFlag(change.Value), "The value of '%s' must be 'true' or 'false'", change.Key),
		); err != nil {
			return err
		}
	}
	for _, change := range changes {
		a[change.Key] = change.Value
	}
	return nil
}

func removeTags(resources []resource, keys []string) {
	for _, r := range resources {
		r.base().Tags = r.base().Tags.without(func(key, _ string) bool { return slices.Contains(keys, key) })
	}
}
