package resource

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
)

// Rule is one grant: one protocol and port range from one source.
type Rule struct {
	Protocol string
	From, To int32
	// Source is a CIDR or a security group's ID.
	Source      string
	Description string
}

var protocolNames = map[string]string{"1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6", "all": "-1"}

// normal returns the rule as AWS stores it.
func (r Rule) normal() Rule {
	r.Protocol = strings.ToLower(r.Protocol)
	r.Protocol, r.Source = cmp.Or(protocolNames[r.Protocol], r.Protocol), Network(r.Source)
	if !r.hasPorts() {
		r.From, r.To = 0, 0
	}
	return r
}

func (r Rule) hasPorts() bool {
	return slices.Contains([]string{"tcp", "udp", "icmp", "icmpv6"}, r.Protocol)
}

func (r Rule) fromGroup() bool { return strings.HasPrefix(r.Source, "sg-") }

// String says what the rule lets in. AWS holds two rules that say the same to be one.
func (r Rule) String() string {
	if r.hasPorts() {
		return fmt.Sprintf("%s %d-%d from %s", r.Protocol, r.From, r.To, r.Source)
	}
	return fmt.Sprintf("protocol %s from %s", r.Protocol, r.Source)
}

// Distinct returns the rules in normal form and in order. Of those that say the same, the first stays.
func Distinct(rules []Rule) []Rule {
	rules = client.Each(rules, Rule.normal)
	slices.SortStableFunc(rules, func(a, b Rule) int { return strings.Compare(a.String(), b.String()) })
	return slices.CompactFunc(rules, func(a, b Rule) bool { return a.String() == b.String() })
}

// RulesOf splits permissions into rules. It passes over prefix lists, which no cluster spec can name, so those stay.
func RulesOf(permissions []types.IpPermission) []Rule {
	var rules []Rule
	for _, p := range permissions {
		add := func(source, description *string) {
			rules = append(rules, Rule{
				aws.ToString(p.IpProtocol), aws.ToInt32(cmp.Or(p.FromPort, aws.Int32(-1))), aws.ToInt32(cmp.Or(p.ToPort, aws.Int32(-1))),
				aws.ToString(source), aws.ToString(description),
			})
		}
		for _, r := range p.IpRanges {
			add(r.CidrIp, r.Description)
		}
		for _, r := range p.Ipv6Ranges {
			add(r.CidrIpv6, r.Description)
		}
		for _, pair := range p.UserIdGroupPairs {
			add(pair.GroupId, pair.Description)
		}
	}
	return Distinct(rules)
}

func (r Rule) permission() types.IpPermission {
	p, description := types.IpPermission{IpProtocol: &r.Protocol}, client.Optional(r.Description)
	if r.hasPorts() {
		p.FromPort, p.ToPort = &r.From, &r.To
	}
	switch {
	case r.fromGroup():
		p.UserIdGroupPairs = []types.UserIdGroupPair{{GroupId: &r.Source, Description: description}}
	case strings.Contains(r.Source, ":"):
		p.Ipv6Ranges = []types.Ipv6Range{{CidrIpv6: &r.Source, Description: description}}
	default:
		p.IpRanges = []types.IpRange{{CidrIp: &r.Source, Description: description}}
	}
	return p
}
