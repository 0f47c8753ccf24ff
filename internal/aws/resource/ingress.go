package resource

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/batch"
)

// Ingress is the inbound rules of a security group.
type Ingress struct {
	aspect[client.SecurityGroup]
	Account *client.Account
	Group   engine.Ref[string]
	Rules   engine.Ref[[]Rule]
	// Shared means that others add rules too. Only those that Capstan added are ever revoked.
	Shared   bool
	Unwanted bool
}

func (r Ingress) Needs() []engine.Dependency { return []engine.Dependency{r.Group, r.Rules} }

func (r Ingress) Traits() engine.Traits {
	want := Distinct(r.Rules.Get())
	traits := engine.Traits{Part: true, Unwanted: r.Unwanted, Memo: engine.Digest(want)}
	if r.Shared {
		traits.Marks = grants(want)
	}
	return traits
}

func (r Ingress) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.SecurityGroup], error) {
	return observeWhole(ctx, r.Account.SecurityGroups, self, r.Group.Get())
}

// Diff adds before it revokes, so that an edit never cuts traffic that both the old and the new rules allow.
func (r Ingress) Diff(self engine.Self, group engine.Found[client.SecurityGroup]) []engine.Change {
	want, have := Distinct(r.Rules.Get()), RulesOf(group.Value.AWS.IpPermissions)
	add := lacking(want, have)
	surplus := client.Where(lacking(have, want), func(rule Rule) bool { return !r.Shared || slices.Contains(self.Marks, rule.String()) })
	// Rewording may interrupt a rule for a moment, so it waits for an edit to the rules.
	reword := engine.Without(engine.Without(want, add), have)
	edited := self.Memo != "" && self.Memo != r.Traits().Memo
	return slices.Concat(
		when(len(add) > 0, "allow "+engine.Some(grants(add)), func(ctx context.Context) error { return r.authorize(ctx, group.ID, add) }),
		when(len(surplus) > 0, "revoke "+engine.Some(grants(surplus)), func(ctx context.Context) error { return revoke(ctx, r.Account, group.ID, surplus) }),
		when(edited && len(reword) > 0, "reword "+engine.Some(grants(reword)), func(ctx context.Context) error { return r.reword(ctx, group.ID, reword) }),
	)
}

// namingOthers returns the rules that would block the deletion of other groups. The rest go with the group.
func namingOthers(group client.SecurityGroup) []Rule {
	return client.Where(RulesOf(group.AWS.IpPermissions), func(rule Rule) bool { return rule.fromGroup() && rule.Source != group.ID })
}

func (r Ingress) Keeps(_ engine.Self, group engine.Found[client.SecurityGroup]) bool {
	return len(namingOthers(group.Value)) == 0
}

func (r Ingress) Delete(ctx context.Context, _ engine.Self, group engine.Found[client.SecurityGroup]) error {
	return client.IgnoreNotFound(revoke(ctx, r.Account, group.ID, namingOthers(group.Value)))
}

func (r Ingress) authorize(ctx context.Context, group string, rules []Rule) error {
	return eachRule(rules, "InvalidPermission.Duplicate", func(p []types.IpPermission) error {
		return client.Err(r.Account.EC2.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: &group, IpPermissions: p}))
	})
}

// reword changes descriptions in place if the policy allows it. The stock one does not, and leaves only CAPA's way.
func (r Ingress) reword(ctx context.Context, group string, rules []Rule) error {
	_, err := r.Account.EC2.UpdateSecurityGroupRuleDescriptionsIngress(ctx, &ec2.UpdateSecurityGroupRuleDescriptionsIngressInput{
		GroupId: &group, IpPermissions: client.Each(rules, Rule.permission),
	})
	if !engine.HasReason(err, client.ReasonPermission) {
		return err
	}
	if err := revoke(ctx, r.Account, group, rules); err != nil {
		return err
	}
	return r.authorize(ctx, group, rules)
}

func revoke(ctx context.Context, account *client.Account, group string, rules []Rule) error {
	return eachRule(rules, "InvalidPermission.NotFound", func(p []types.IpPermission) error {
		return client.Err(account.EC2.RevokeSecurityGroupIngress(ctx, &ec2.RevokeSecurityGroupIngressInput{GroupId: &group, IpPermissions: p}))
	})
}

// eachRule sends rules in one call. After a read that lagged, one rule that is already as wanted would fail all others.
func eachRule(rules []Rule, alreadyDone string, call func([]types.IpPermission) error) error {
	if len(rules) == 0 {
		return nil
	}
	errs := batch.Isolate(rules,
		func(rules []Rule) error { return call(client.Each(rules, Rule.permission)) },
		func(err error) bool { return client.HasCode(err, alreadyDone) })
	for _, rule := range rules {
		if err := client.Ignore(errs[rule], alreadyDone); err != nil {
			return err
		}
	}
	return nil
}

func grants(rules []Rule) []string { return client.Each(rules, Rule.String) }

// lacking returns the rules whose grant is not among the others.
func lacking(rules, others []Rule) []Rule {
	granted := grants(others)
	return client.Where(rules, func(rule Rule) bool { return !slices.Contains(granted, rule.String()) })
}
