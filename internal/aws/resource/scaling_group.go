package resource

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

const latestVersion = "$Latest"

// ScalingGroup is an Auto Scaling group that launches the latest version of a template.
type ScalingGroup struct {
	Base
	// Recorded means that the group is on record. Then it is observed even if a reference fails, and what that
	// reference stands for is left as it is.
	Recorded bool
	// ARN is that of a group which is ours even without our tags.
	ARN      string
	Name     engine.Ref[string]
	Template engine.Ref[string]
	Subnets  engine.Ref[[]string]
	Size     engine.Ref[Size]
	Mix      *Mix
	Pace     Pace
	// Rebalance replaces Spot instances ahead of their interruption.
	Rebalance bool
	// Hooks go into the create, so that they hold the first instances too. Later they are GroupHooks'.
	Hooks []Hook
	After []engine.Dependency
}

// Size is a group's capacity. Without Desired, someone else scales it.
type Size struct {
	Min, Max int32
	Desired  *int32
	// Initial is what a new group starts with, whoever scales it later.
	Initial int32
}

// Pace holds a group's pauses, in seconds.
type Pace struct{ Cooldown, Warmup int32 }

// ScalingGroupStatus returns a group's phase. A group has a status only while it is being deleted.
func ScalingGroupStatus(g types.AutoScalingGroup) (engine.Phase, string) {
	if aws.ToString(g.Status) != "" {
		return engine.Deleting, "being deleted"
	}
	return engine.Ready, ""
}

func (r ScalingGroup) Needs() []engine.Dependency {
	if r.Recorded {
		return append([]engine.Dependency{r.Template.Tried(), r.Subnets.Tried(), r.Size.Tried()}, r.After...)
	}
	return append([]engine.Dependency{r.Name, r.Template, r.Subnets, r.Size}, r.After...)
}

func (r ScalingGroup) Traits() engine.Traits {
	traits := r.Base.Traits()
	traits.Choice, traits.Memo, traits.Vital = engine.JSON(r.Name.Get()), engine.Digest(r.Pace), true
	return traits
}

// Permissions include a launch: Auto Scaling checks that whoever names a template could launch it. What depends on the
// template's settings is TemplateVersion's to declare.
func (r ScalingGroup) Permissions() []engine.Permission {
	return slices.Concat(
		engine.Allow("autoscaling:DescribeAutoScalingGroups", "autoscaling:CreateAutoScalingGroup", "autoscaling:UpdateAutoScalingGroup",
			"autoscaling:DeleteAutoScalingGroup", "autoscaling:CreateOrUpdateTags", "autoscaling:DeleteTags"),
		engine.Allow("ec2:RunInstances", "ec2:CreateTags"),
		linkedRole(scalingService),
	)
}

func (r ScalingGroup) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.ScalingGroup], error) {
	chosen, _ := engine.Chosen[string](self.Record) // There is none before the first attempt.
	name := cmp.Or(self.ID, chosen, r.Name.Get())
	if name == "" {
		return nil, nil
	}
	named, err := r.Account.ScalingGroups.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	// A name can pass to someone else's group once ours is gone.
	return claimed(self, lists.Where(named, func(g client.ScalingGroup) bool {
		claim, _ := ClaimOf(g.Tags)
		return claim == self.Claim || self.ID != "" && (aws.ToString(g.AWS.AutoScalingGroupARN) == r.ARN || self.Inherited && r.ARN == "")
	}), ScalingGroupStatus)
}

func (r ScalingGroup) Describe() []engine.Field {
	size := r.Size.Get()
	return []engine.Field{
		field("name", r.Name.Get()), field("minSize", size.Min), field("maxSize", size.Max), field("desiredCapacity", size.Initial),
		listed("subnets", r.Subnets.Get()), listed("instanceTypes", orZero(r.Mix).Types), listed("lifecycleHooks", hookNames(r.Hooks)),
	}
}

func (r ScalingGroup) Create(ctx context.Context, self engine.Self) (none engine.Found[client.ScalingGroup], err error) {
	name, err := engine.Chosen[string](self.Record)
	if err != nil {
		return none, err
	}
	size := r.Size.Get()
	in := &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: &name, MinSize: &size.Min, MaxSize: &size.Max, DesiredCapacity: &size.Initial,
		VPCZoneIdentifier: aws.String(strings.Join(r.Subnets.Get(), ",")), CapacityRebalance: &r.Rebalance,
		DefaultCooldown: &r.Pace.Cooldown, DefaultInstanceWarmup: &r.Pace.Warmup,
		LifecycleHookSpecificationList: lists.Each(r.Hooks, Hook.specification), Tags: r.tags(self).OnScalingGroup(name),
	}
	in.LaunchTemplate, in.MixedInstancesPolicy = r.launching()
	if _, err := r.Account.Scaling.CreateAutoScalingGroup(ctx, in); err != nil {
		return none, err
	}
	return engine.Found[client.ScalingGroup]{ID: name, Phase: engine.Pending, State: "being created"}, nil
}

// launching returns one of the two ways in which a group names its template.
func (r ScalingGroup) launching() (*types.LaunchTemplateSpecification, *types.MixedInstancesPolicy) {
	template := &types.LaunchTemplateSpecification{LaunchTemplateId: aws.String(r.Template.Get()), Version: aws.String(latestVersion)}
	if r.Mix == nil {
		return template, nil
	}
	overrides := []types.LaunchTemplateOverrides{} // An empty list removes the overrides, and none would leave them.
	for _, name := range r.Mix.Types {
		overrides = append(overrides, types.LaunchTemplateOverrides{InstanceType: &name})
	}
	return nil, &types.MixedInstancesPolicy{
		LaunchTemplate: &types.LaunchTemplate{LaunchTemplateSpecification: template, Overrides: overrides},
		InstancesDistribution: &types.InstancesDistribution{
			OnDemandAllocationStrategy: &r.Mix.OnDemandStrategy, SpotAllocationStrategy: &r.Mix.SpotStrategy,
			OnDemandBaseCapacity: &r.Mix.OnDemandBase, OnDemandPercentageAboveBaseCapacity: &r.Mix.OnDemandPercent,
		},
	}
}

func (r ScalingGroup) Diff(self engine.Self, have engine.Found[client.ScalingGroup]) []engine.Change {
	g, in := have.Value.AWS, &autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: &have.ID}
	edit := jointEdit{review: self.Review}
	if size := r.Size.Get(); r.Size.Resolved() && len(size.since(g)) > 0 { // A pool scales whatever a takeover holds.
		in.MinSize, in.MaxSize, in.DesiredCapacity = &size.Min, &size.Max, size.Desired
		edit.take("set the size", size.since(g)...)
	}
	subnets := r.Subnets.Get()
	if edit.needs(r.Subnets.Resolved() && !lists.SameSet(subnets, subnetsOfGroup(g)), "set the subnets to "+strings.Join(slices.Sorted(slices.Values(subnets)), ", "),
		membership("subnets", subnetsOfGroup(g), subnets)...) {
		in.VPCZoneIdentifier = aws.String(strings.Join(subnets, ","))
	}
	if edit.needs(r.Rebalance != aws.ToBool(g.CapacityRebalance), fmt.Sprintf("set capacity rebalancing to %t", r.Rebalance),
		flipped("capacityRebalance", g.CapacityRebalance, &r.Rebalance)) {
		in.CapacityRebalance = &r.Rebalance
	}
	// CAPA sets these at creation only, so an inherited group may have others.
	paced := (self.Reviewing || self.Unapplied(engine.Digest(r.Pace))) && r.Pace != (Pace{aws.ToInt32(g.DefaultCooldown), aws.ToInt32(g.DefaultInstanceWarmup)})
	if edit.needs(paced, fmt.Sprintf("set the cooldown to %d s and the warm-up to %d s", r.Pace.Cooldown, r.Pace.Warmup),
		engine.Becomes("defaultCoolDown", aws.ToInt32(g.DefaultCooldown), r.Pace.Cooldown),
		engine.Becomes("defaultInstanceWarmup", aws.ToInt32(g.DefaultInstanceWarmup), r.Pace.Warmup)) {
		in.DefaultCooldown, in.DefaultInstanceWarmup = &r.Pace.Cooldown, &r.Pace.Warmup
	}
	if r.Template.Resolved() && (r.launchesAsWanted(g) || edit.needsFor(true, "set the launch template and instance mix", engine.Digest(r.Mix), r.launchChanges(g)...)) {
		in.LaunchTemplate, in.MixedInstancesPolicy = r.launching()
	}
	// Tags come first: the stock policy lets only a group with the cluster's tag be updated.
	return append(r.retag(self, have.Value.Tags, r.Account.ScalingTagger(have.ID)),
		edit.changes(func(ctx context.Context) error { return client.Err(r.Account.Scaling.UpdateAutoScalingGroup(ctx, in)) })...)
}

func (s Size) since(g types.AutoScalingGroup) []engine.Field {
	return changed(
		engine.Becomes("minSize", aws.ToInt32(g.MinSize), s.Min), engine.Becomes("maxSize", aws.ToInt32(g.MaxSize), s.Max),
		engine.Becomes("desiredCapacity", aws.ToInt32(g.DesiredCapacity), aws.ToInt32(cmp.Or(s.Desired, g.DesiredCapacity))),
	)
}

func subnetsOfGroup(g types.AutoScalingGroup) []string {
	return strings.Fields(strings.ReplaceAll(aws.ToString(g.VPCZoneIdentifier), ",", " "))
}

func (r ScalingGroup) launchesAsWanted(g types.AutoScalingGroup) bool {
	template := TemplateOf(g)
	return aws.ToString(template.LaunchTemplateId) == r.Template.Get() && aws.ToString(template.Version) == latestVersion &&
		engine.Digest(r.Mix) == engine.Digest(mixOf(g.MixedInstancesPolicy))
}

func (r ScalingGroup) launchChanges(g types.AutoScalingGroup) []engine.Field {
	template := TemplateOf(g)
	return append(compared(mixOf(g.MixedInstancesPolicy).fields(), r.Mix.fields()),
		engine.Becomes("launchTemplate", aws.ToString(template.LaunchTemplateId), r.Template.Get()),
		engine.Becomes("launchTemplateVersion", aws.ToString(template.Version), latestVersion))
}

// TemplateOf returns the template that a group launches. It is empty if there is none.
func TemplateOf(g types.AutoScalingGroup) types.LaunchTemplateSpecification {
	template := g.LaunchTemplate
	if policy := g.MixedInstancesPolicy; policy != nil && policy.LaunchTemplate != nil {
		template = policy.LaunchTemplate.LaunchTemplateSpecification
	}
	return *cmp.Or(template, &types.LaunchTemplateSpecification{})
}

// versionOf returns the number of the template version that a member was launched from.
func versionOf(member types.Instance) string {
	return aws.ToString(cmp.Or(member.LaunchTemplate, &types.LaunchTemplateSpecification{}).Version)
}

// MemberIDs returns the IDs of a group's instances, sorted.
func MemberIDs(g types.AutoScalingGroup) []string {
	return slices.Sorted(slices.Values(lists.Each(g.Instances, func(i types.Instance) string { return aws.ToString(i.InstanceId) })))
}

func (r ScalingGroup) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.ScalingGroup]) error {
	return going(have.ID, client.Err(r.Account.Scaling.DeleteAutoScalingGroup(ctx, &autoscaling.DeleteAutoScalingGroupInput{
		AutoScalingGroupName: &have.ID, ForceDelete: aws.Bool(true),
	})))
}

// PoolTracers find launch templates and groups.
func PoolTracers(a *client.Account) []Tracer {
	return []Tracer{TableTracer(a.LaunchTemplates, alwaysReady), func(ctx context.Context, owner string) ([]engine.Trace, error) {
		groups, err := a.ScalingGroupsOf(ctx, OwnerTag(owner))
		var traces []engine.Trace
		for _, g := range groups {
			if claim, key := ClaimOf(g.Tags); key != "" {
				traces = append(traces, engine.Trace{Claim: claim, Key: key, ID: g.ID})
			}
		}
		return traces, err
	}}
}
