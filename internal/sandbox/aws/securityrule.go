package aws

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const (
	allProtocols = "-1"
	maxRules     = 60
	maxPort      = 65535
)

var protocolNames = map[string]string{"1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6", "all": allProtocols}

type traffic struct {
	Protocol         string
	FromPort, ToPort int
}

func (t traffic) hasPorts() bool {
	return slices.Contains([]string{"tcp", "udp", "icmp", "icmpv6"}, t.Protocol)
}

// rule allows some traffic with exactly one peer.
type rule struct {
	traffic
	CIDR, IPv6CIDR, GroupID, PrefixListID string
	Description                           string
	// UserID is set for a group in another account, which is taken on trust.
	UserID string `json:",omitempty"`
}

// clashes reports whether two rules differ at most in their descriptions.
func (r rule) clashes(other rule) bool {
	other.Description = r.Description
	return r == other
}

// permission is how requests group rules.
type permission struct {
	IPProtocol       string
	FromPort, ToPort *int
	IPRanges         []struct{ CidrIP, Description string }
	IPv6Ranges       []struct{ CidrIPv6, Description string }
	Groups           []struct{ GroupID, UserID, Description string }
	PrefixListIDs    []struct{ PrefixListID, Description string }
}

func (p permission) traffic(c *call) (traffic, error) {
	name := strings.ToLower(p.IPProtocol)
	t := traffic{Protocol: cmp.Or(protocolNames[name], name)}
	if !t.hasPorts() {
		number, err := strconv.Atoi(t.Protocol)
		return t, c.valid(err == nil && -1 <= number && number <= 255, "Invalid value '%s' for IP protocol. Unknown protocol", p.IPProtocol)
	}
	t.FromPort, t.ToPort = valueOr(p.FromPort, -1), valueOr(p.ToPort, -1)
	if strings.HasPrefix(t.Protocol, "icmp") {
		return t, c.valid(min(t.FromPort, t.ToPort) >= -1 && max(t.FromPort, t.ToPort) <= 255, "ICMP types and codes are from -1 to 255")
	}
	return t, c.valid(0 <= t.FromPort && t.FromPort <= t.ToPort && t.ToPort <= maxPort, "TCP and UDP rules need FromPort and ToPort, in order, from 0 to %d", maxPort)
}

func (p permission) rules(c *call) ([]rule, error) {
	t, err := p.traffic(c)
	var rules []rule
	for _, peer := range p.IPRanges {
		block, blockErr := parseBlock(c, peer.CidrIP)
		err = cmp.Or(err, blockErr)
		rules = append(rules, rule{traffic: t, CIDR: block.String(), Description: peer.Description})
	}
	for _, peer := range p.IPv6Ranges {
		block, blockErr := parseIPv6Block(c, peer.CidrIPv6)
		err = cmp.Or(err, blockErr)
		rules = append(rules, rule{traffic: t, IPv6CIDR: block.String(), Description: peer.Description})
	}
	for _, peer := range p.Groups {
		if peer.UserID != "" && peer.UserID != c.account.id {
			rules = append(rules, rule{traffic: t, GroupID: peer.GroupID, UserID: peer.UserID, Description: peer.Description})
			continue
		}
		_, groupErr := securityGroups.find(c, peer.GroupID)
		err = cmp.Or(err, groupErr)
		rules = append(rules, rule{traffic: t, GroupID: peer.GroupID, Description: peer.Description})
	}
	for _, peer := range p.PrefixListIDs {
		rules = append(rules, rule{traffic: t, PrefixListID: peer.PrefixListID, Description: peer.Description})
	}
	return rules, cmp.Or(err, c.required("IpRanges, Ipv6Ranges, Groups or PrefixListIds", len(rules) > 0))
}

// permissionsOf groups rules by their traffic, as EC2 does.
func permissionsOf(c *call, rules []rule) []reply {
	var order []traffic
	peers := map[traffic]map[string][]reply{}
	for _, r := range rules {
		if peers[r.traffic] == nil {
			order, peers[r.traffic] = append(order, r.traffic), map[string][]reply{}
		}
		list, peer := r.peer(c)
		peers[r.traffic][list] = append(peers[r.traffic][list], peer.optional("description", r.Description))
	}
	return each(order, func(t traffic) reply {
		view := reply{"ipProtocol": t.Protocol}
		if t.hasPorts() {
			view["fromPort"], view["toPort"] = t.FromPort, t.ToPort
		}
		for _, list := range []string{"ipRanges", "ipv6Ranges", "groups", "prefixListIds"} {
			view[list] = items(peers[t][list])
		}
		return view
	})
}

func (r rule) peer(c *call) (list string, peer reply) {
	switch {
	case r.CIDR != "":
		return "ipRanges", reply{"cidrIp": r.CIDR}
	case r.IPv6CIDR != "":
		return "ipv6Ranges", reply{"cidrIpv6": r.IPv6CIDR}
	case r.GroupID != "":
		return "groups", reply{"groupId": r.GroupID, "userId": cmp.Or(r.UserID, c.account.id)}
	}
	return "prefixListIds", reply{"prefixListId": r.PrefixListID}
}

// direction picks one of a group's two lists of rules.
type direction func(*securityGroup) *[]rule

var (
	ingress direction = func(g *securityGroup) *[]rule { return &g.Ingress }
	egress  direction = func(g *securityGroup) *[]rule { return &g.Egress }
)

func (d direction) values(value func(rule) string) func(*call, *securityGroup) []string {
	return func(_ *call, g *securityGroup) []string { return each(*d(g), value) }
}

type ruleRequest struct {
	GroupID       string
	IPPermissions []permission
}

func (in ruleRequest) parse(c *call) (*securityGroup, []rule, error) {
	g, err := securityGroups.find(c, in.GroupID)
	var all []rule
	for _, p := range in.IPPermissions {
		rules, ruleErr := p.rules(c)
		all, err = append(all, rules...), cmp.Or(err, ruleErr)
	}
	return g, all, cmp.Or(err, c.required("IpPermissions", len(all) > 0))
}

func (d direction) authorize(c *call, in struct {
	ruleRequest
	tagged
}) (reply, error) {
	g, added, err := in.parse(c)
	_, tagErr := in.tagsByKind(c, "security-group-rule")
	if err := cmp.Or(err, tagErr); err != nil {
		return nil, err
	}
	for i, r := range added {
		peer, namesGroup := securityGroups.get(c, r.GroupID)
		if err := cmp.Or(
			checkGroupText(c, "A rule's description", r.Description),
			check(!namesGroup || connected(c, peer.VpcID, g.VpcID), securityGroups.notFound, "The groups %s and %s belong to different networks", g.ID, r.GroupID),
			c.valid(!slices.ContainsFunc(added[:i], r.clashes), "The same permission must not appear multiple times"),
			check(!slices.ContainsFunc(*d(g), r.clashes), "InvalidPermission.Duplicate", "The specified rule %v already exists", r),
		); err != nil {
			return nil, err
		}
	}
	if len(*d(g))+len(added) > maxRules {
		return nil, refuse("RulesPerSecurityGroupLimitExceeded", "A security group can have at most %d rules in each direction", maxRules)
	}
	*d(g) = append(*d(g), added...)
	return done, nil
}

// connected reports whether the groups of two VPCs can name each other.
func connected(c *call, a, b string) bool {
	return a == b || len(peerings.where(c, func(p *peering) bool { return p.state(c) == "active" && p.joins(a) && p.joins(b) })) > 0
}

// existing parses a request whose rules must all be in the group already.
func (d direction) existing(c *call, in ruleRequest) (*securityGroup, []rule, error) {
	g, rules, err := in.parse(c)
	if err != nil {
		return nil, nil, err
	}
	for _, r := range rules {
		if !slices.ContainsFunc(*d(g), r.clashes) {
			return nil, nil, refuse("InvalidPermission.NotFound", "The specified rule %v does not exist in this security group", r)
		}
	}
	return g, rules, nil
}

func (d direction) revoke(c *call, in ruleRequest) (reply, error) {
	g, revoked, err := d.existing(c, in)
	if err != nil {
		return nil, err
	}
	*d(g) = slices.DeleteFunc(*d(g), func(r rule) bool { return slices.ContainsFunc(revoked, r.clashes) })
	return done, nil
}

func (d direction) redescribe(c *call, in ruleRequest) (reply, error) {
	g, rules, err := d.existing(c, in)
	for _, r := range rules {
		err = cmp.Or(err, checkGroupText(c, "A rule's description", r.Description))
	}
	if err != nil {
		return nil, err
	}
	for _, r := range rules {
		(*d(g))[slices.IndexFunc(*d(g), r.clashes)] = r
	}
	return done, nil
}
