package aws

import (
	"cmp"
	"fmt"
	"slices"
)

// listedRule is a rule as DescribeSecurityGroupRules shows it.
type listedRule struct {
	rule
	group    string
	outbound bool
	position uint64
}

var listedRuleFilters = filters[listedRule]{
	"group-id":               is(func(r listedRule) string { return r.group }),
	"security-group-rule-id": is(listedRule.id),
}

// id outlasts a change of description.
func (r listedRule) id() string {
	r.Description = ""
	return derivedID("sgr", fmt.Sprint(r.group, r.outbound, r.rule))
}

func (r listedRule) view(c *call) reply {
	view := reply{
		"securityGroupRuleId": r.id(), "groupId": r.group, "groupOwnerId": c.account.id, "isEgress": r.outbound,
		"ipProtocol": r.Protocol, "fromPort": -1, "toPort": -1,
	}
	if r.hasPorts() {
		view["fromPort"], view["toPort"] = r.FromPort, r.ToPort
	}
	if r.GroupID != "" {
		view["referencedGroupInfo"] = reply{"groupId": r.GroupID, "userId": cmp.Or(r.UserID, c.account.id)}
	}
	return view.optional("cidrIpv4", r.CIDR).optional("cidrIpv6", r.IPv6CIDR).optional("prefixListId", r.PrefixListID).optional("description", r.Description)
}

func describeGroupRules(c *call, in listing) (reply, error) {
	matches, filterErr := listedRuleFilters.compile(c, in.Filter)
	paging, pagerErr := c.ec2Pager(in, 1000)
	if err := cmp.Or(filterErr, pagerErr); err != nil {
		return nil, err
	}
	var all []listedRule
	for _, g := range securityGroups.where(c, func(g *securityGroup) bool { return g.visible(c) }) {
		for i, r := range slices.Concat(g.Ingress, g.Egress) {
			if listed := (listedRule{r, g.ID, i >= len(g.Ingress), g.Serial*2*maxRules + uint64(i)}); matches(listed) {
				all = append(all, listed)
			}
		}
	}
	page, next, err := cut(c, all, func(r listedRule) uint64 { return r.position }, paging)
	return reply{"securityGroupRuleSet": items(views(c, page, listedRule.view))}.optional("nextToken", next), err
}
