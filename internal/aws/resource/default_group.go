package resource

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// The outbound rules that AWS gives every new group. The second needs a VPC with IPv6.
var (
	allOutIPv4 = Rule{Protocol: "-1", Source: "0.0.0.0/0", Outbound: true}
	allOutIPv6 = Rule{Protocol: "-1", Source: "::/0", Outbound: true}
)

// heldBy returns those of the rules that a group has.
func heldBy(g client.SecurityGroup, rules ...Rule) []Rule {
	return lists.Without(rules, lacking(rules, RulesOf(g)))
}

func isDefaultGroup(g client.SecurityGroup) bool { return aws.ToString(g.AWS.GroupName) == "default" }

// DefaultGroup returns a VPC's default security group. One in a VPC that another account shares does not show.
func DefaultGroup(ctx context.Context, account *client.Account, vpc string) ([]client.SecurityGroup, error) {
	groups, err := account.SecurityGroups.ByVPC(ctx, vpc)
	return lists.Where(groups, isDefaultGroup), err
}

// StockRules returns what a default group still has of its inbound rule and its outbound IPv4 rule.
func StockRules(g client.SecurityGroup) []Rule {
	return heldBy(g, Rule{Protocol: "-1", Source: g.ID}, allOutIPv4)
}

// ClosedDefaultGroup is a VPC's default security group without the rules that AWS gives it.
type ClosedDefaultGroup struct {
	aspect[client.SecurityGroup]
	Account *client.Account
	VPC     engine.Ref[string]
	// SpareIPv6 leaves the outbound IPv6 rule.
	SpareIPv6 bool
}

func (r ClosedDefaultGroup) Needs() []engine.Dependency { return []engine.Dependency{r.VPC} }

func (r ClosedDefaultGroup) Permissions() []engine.Permission {
	return engine.Allow("ec2:DescribeSecurityGroups", "ec2:RevokeSecurityGroupIngress", "ec2:RevokeSecurityGroupEgress")
}

func (r ClosedDefaultGroup) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[client.SecurityGroup], error) {
	groups, err := DefaultGroup(ctx, r.Account, r.VPC.Get())
	return lists.Each(groups, func(g client.SecurityGroup) engine.Found[client.SecurityGroup] { return found(g, alwaysReady) }), err
}

func (r ClosedDefaultGroup) Diff(self engine.Self, have engine.Found[client.SecurityGroup]) []engine.Change {
	rules := StockRules(have.Value)
	if !r.SpareIPv6 {
		rules = slices.Concat(rules, heldBy(have.Value, allOutIPv6))
	}
	return ruleChange(self, "revoke", rules, revoked, ruleEditor{r.Account.EC2, have.ID}.revoke)
}

// ClosedNewGroup is a new security group without the outbound rules that AWS gives it. Unlike GroupRules, it need not
// wait for the groups that its rules name.
type ClosedNewGroup struct {
	aspect[client.SecurityGroup]
	Account *client.Account
	Group   engine.Ref[string]
	// Wanted rules stay.
	Wanted []Rule
}

func (r ClosedNewGroup) Needs() []engine.Dependency { return []engine.Dependency{r.Group} }

func (r ClosedNewGroup) Permissions() []engine.Permission {
	return engine.Allow("ec2:DescribeSecurityGroups", "ec2:RevokeSecurityGroupEgress")
}

func (r ClosedNewGroup) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.SecurityGroup], error) {
	return observeWhole(ctx, r.Account.SecurityGroups, self, r.Group.Get())
}

func (r ClosedNewGroup) Diff(self engine.Self, have engine.Found[client.SecurityGroup]) []engine.Change {
	stock := heldBy(have.Value, allOutIPv4, allOutIPv6)
	if engine.IsUnmade(have.ID) {
		stock = []Rule{allOutIPv4}
	}
	surplus := lacking(stock, Distinct(r.Wanted))
	return ruleChange(self, "revoke", surplus, revoked, ruleEditor{r.Account.EC2, have.ID}.revoke)
}
