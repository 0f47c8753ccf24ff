package resource

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/batch"
	"github.com/capstan-infra/capstan/internal/lists"
)

// GroupRules is the rules of a security group.
type GroupRules struct {
	aspect[client.SecurityGroup]
	Account *client.Account
	Group   engine.Ref[string]
	Rules   engine.Ref[[]Rule]
	// Complete means that Rules is all that the group may have, to the letter. Otherwise it covers only ClusterRulesOf.
	Complete bool
	// Shared means that others add rules too. Only those that Capstan added are ever revoked.
	Shared   bool
	Unwanted bool
}

func (r GroupRules) Needs() []engine.Dependency { return []engine.Dependency{r.Group, r.Rules} }

func (r GroupRules) Traits() engine.Traits {
	want := Distinct(r.Rules.Get())
	traits := engine.Traits{Part: true, Unwanted: r.Unwanted, Memo: engine.Digest(want)}
	if r.Shared {
		traits.Marks = grants(want)
	}
	return traits
}

func (r GroupRules) Permissions() []engine.Permission {
	return slices.Concat(
		engine.Allow("ec2:DescribeSecurityGroups", "ec2:AuthorizeSecurityGroupIngress", "ec2:RevokeSecurityGroupIngress", "ec2:UpdateSecurityGroupRuleDescriptionsIngress"),
		allowIf(r.Complete, "ec2:AuthorizeSecurityGroupEgress", "ec2:RevokeSecurityGroupEgress", "ec2:UpdateSecurityGroupRuleDescriptionsEgress"),
	)
}

func (r GroupRules) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.SecurityGroup], error) {
	return observeWhole(ctx, r.Account.SecurityGroups, self, r.Group.Get())
}

func (r GroupRules) covered(group client.SecurityGroup) []Rule {
	if r.Complete {
		return RulesOf(group)
	}
	return ClusterRulesOf(group)
}

// Diff adds before it revokes, so that an edit never cuts traffic that both the old and the new rules allow.
func (r GroupRules) Diff(self engine.Self, group engine.Found[client.SecurityGroup]) []engine.Change {
	want, have := Distinct(r.Rules.Get()), r.covered(group.Value)
	if engine.IsUnmade(group.ID) { // It will have the rule that AWS gives it, if ClosedNewGroup leaves that.
		have = only(slices.Contains(grants(want), allOutIPv4.String()), []Rule{allOutIPv4})
	}
	surplus := lists.Where(lacking(have, want), func(rule Rule) bool { return !r.Shared || slices.Contains(self.Marks, rule.String()) })
	editor := ruleEditor{r.Account.EC2, group.ID}
	changes := slices.Concat(ruleChange(self, "allow", lacking(want, have), allowed, editor.authorize), ruleChange(self, "revoke", surplus, revoked, editor.revoke))
	// Under a cluster's policy, rewording may interrupt a rule for a moment, so it waits for an edit to the rules.
	if edited := self.Memo != "" && self.Memo != r.Traits().Memo; edited || r.Complete {
		changes = append(changes, ruleChange(self, "reword", reworded(want, have), redescribed(have), editor.reword)...)
	}
	return changes
}

// namingOthers returns the rules that would block the deletion of other groups. The rest go with the group.
func (r GroupRules) namingOthers(group client.SecurityGroup) []Rule {
	return lists.Where(r.covered(group), func(rule Rule) bool { return rule.fromGroup() && rule.Source != group.ID })
}

func (r GroupRules) Keeps(_ engine.Self, group engine.Found[client.SecurityGroup]) bool {
	return len(r.namingOthers(group.Value)) == 0
}

func (r GroupRules) Delete(ctx context.Context, _ engine.Self, group engine.Found[client.SecurityGroup]) error {
	return client.IgnoreNotFound(ruleEditor{r.Account.EC2, group.ID}.revoke(ctx, r.namingOthers(group.Value)))
}

func ruleChange(self engine.Self, verb string, rules []Rule, shown func(Rule) engine.Field, do func(context.Context, []Rule) error) []engine.Change {
	rules, held := engine.Sift(self.Review, rules, func(rule Rule) engine.Change {
		if verb == "reword" {
			return engine.Difference(fmt.Sprintf("reword %s as %q", rule, rule.Description)).Showing(shown(rule))
		}
		return engine.Difference(verb + " " + rule.String()).Showing(shown(rule))
	})
	return append(held, when(len(rules) > 0, verb+" "+engine.Some(grants(rules)), func(ctx context.Context) error { return do(ctx, rules) },
		lists.Each(rules, shown)...)...)
}

func allowed(rule Rule) engine.Field { return joining("rules")(rule.String()) }
func revoked(rule Rule) engine.Field { return leaving("rules")(rule.String()) }

// redescribed shows a rule that is among the present ones under another description.
func redescribed(have []Rule) func(Rule) engine.Field {
	return func(rule Rule) engine.Field {
		return engine.Becomes("description of "+rule.String(), have[slices.Index(grants(have), rule.String())].Description, rule.Description)
	}
}

func grants(rules []Rule) []string { return lists.Each(rules, Rule.String) }

// lacking returns the rules whose grant is not among the others.
func lacking(rules, others []Rule) []Rule {
	granted := grants(others)
	return lists.Where(rules, func(rule Rule) bool { return !slices.Contains(granted, rule.String()) })
}

// reworded returns the wanted rules that are there under another description.
func reworded(want, have []Rule) []Rule {
	granted := grants(have)
	return lists.Where(want, func(rule Rule) bool {
		at := slices.Index(granted, rule.String())
		return at >= 0 && have[at].Description != rule.Description
	})
}

// ruleEditor writes the rules of one group.
type ruleEditor struct {
	api   *client.EC2
	group string
}

func (e ruleEditor) authorize(ctx context.Context, rules []Rule) error {
	return sendRules(rules, []string{"InvalidPermission.Duplicate"}, func(outbound bool, p []types.IpPermission) error {
		if outbound {
			return client.Err(e.api.AuthorizeSecurityGroupEgress(ctx, &ec2.AuthorizeSecurityGroupEgressInput{GroupId: &e.group, IpPermissions: p}))
		}
		return client.Err(e.api.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: &e.group, IpPermissions: p}))
	})
}

func (e ruleEditor) revoke(ctx context.Context, rules []Rule) error {
	return sendRules(rules, []string{"InvalidPermission.NotFound"}, func(outbound bool, p []types.IpPermission) error {
		if outbound {
			return client.Err(e.api.RevokeSecurityGroupEgress(ctx, &ec2.RevokeSecurityGroupEgressInput{GroupId: &e.group, IpPermissions: p}))
		}
		return client.Err(e.api.RevokeSecurityGroupIngress(ctx, &ec2.RevokeSecurityGroupIngressInput{GroupId: &e.group, IpPermissions: p}))
	})
}

// reword changes descriptions in place if the policy allows it. CAPA's stock one does not, and leaves only CAPA's way.
func (e ruleEditor) reword(ctx context.Context, rules []Rule) error {
	err := sendRules(rules, nil, func(outbound bool, p []types.IpPermission) error {
		if outbound {
			return client.Err(e.api.UpdateSecurityGroupRuleDescriptionsEgress(ctx, &ec2.UpdateSecurityGroupRuleDescriptionsEgressInput{GroupId: &e.group, IpPermissions: p}))
		}
		return client.Err(e.api.UpdateSecurityGroupRuleDescriptionsIngress(ctx, &ec2.UpdateSecurityGroupRuleDescriptionsIngressInput{GroupId: &e.group, IpPermissions: p}))
	})
	if !engine.HasReason(err, engine.ReasonPermission) {
		return err
	}
	if err := e.revoke(ctx, rules); err != nil {
		return err
	}
	return e.authorize(ctx, rules)
}

// sendRules makes one call for each direction. After a read that lagged, one rule that is already as wanted would fail
// all others, so those are singled out by their error codes.
func sendRules(all []Rule, alreadyDone []string, call func(outbound bool, p []types.IpPermission) error) error {
	for _, outbound := range []bool{false, true} {
		rules := lists.Where(all, func(rule Rule) bool { return rule.Outbound == outbound })
		if len(rules) == 0 {
			continue
		}
		errs := batch.Isolate(rules,
			func(rules []Rule) error { return call(outbound, lists.Each(rules, Rule.permission)) },
			func(err error) bool { return client.HasCode(err, alreadyDone...) })
		for _, rule := range rules {
			if err := client.Ignore(errs[rule], alreadyDone...); err != nil {
				return err
			}
		}
	}
	return nil
}
