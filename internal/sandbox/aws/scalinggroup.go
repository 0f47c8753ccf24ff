package aws

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxGroupNames   = 50
	maxGroupRecords = 100
)

type scalingGroup struct {
	meta `json:"_meta"`
	groupSettings
	Suspended []string
	Hooks     []lifecycleHook
	Refreshes []instanceRefresh // the oldest first
	Members   []groupMember     `json:"_members"`
}

// groupSettings are what a create sets and an update changes.
type groupSettings struct {
	Min, Max, Desired, Cooldown int
	Warmup                      *int
	Rebalance                   bool
	Subnets                     []string
	TemplateID, Version         string
	Mix                         *instanceMix
}

type instanceMix struct {
	Types []string
	distribution
}

type distribution struct {
	OnDemandAllocationStrategy, SpotAllocationStrategy        string
	OnDemandBaseCapacity, OnDemandPercentageAboveBaseCapacity *int
}

type versionRef struct {
	templateRef
	Version string
}

type mixRequest struct {
	LaunchTemplate struct {
		LaunchTemplateSpecification versionRef
		Overrides                   []struct{ InstanceType string }
	}
	InstancesDistribution distribution
}

// groupRef names a group.
type groupRef struct{ AutoScalingGroupName string }

type groupRequest struct {
	groupRef
	MinSize, MaxSize, DesiredCapacity, DefaultCooldown, DefaultInstanceWarmup *int

	CapacityRebalance    *bool
	VPCZoneIdentifier    string
	LaunchTemplate       *versionRef
	MixedInstancesPolicy *mixRequest
}

type groupTag struct {
	tag
	ResourceID, ResourceType string
	PropagateAtLaunch        bool
}

var scalingGroups = newKind[scalingGroup](kindInfo{name: "auto-scaling-group", notFound: "ValidationError"})

var scalingGroupActions = actions{
	"CreateAutoScalingGroup":    write(createScalingGroup),
	"UpdateAutoScalingGroup":    write(updateScalingGroup),
	"DeleteAutoScalingGroup":    write(deleteScalingGroup),
	"DescribeAutoScalingGroups": read(describeScalingGroups),
	"CreateOrUpdateTags":        retagGroup(func(c *call, g *scalingGroup, t groupTag) error { return g.addTag(c, t) }),
	"DeleteTags": retagGroup(func(_ *call, g *scalingGroup, t groupTag) error {
		g.Tags = g.Tags.without(func(key, _ string) bool { return key == t.Key })
		return nil
	}),
}

func (g *scalingGroup) label() string { return g.Alias }

func (g *scalingGroup) state(*call) string {
	if g.deleted() {
		return "deleting"
	}
	return "available"
}

func (r groupRef) find(c *call) (*scalingGroup, error) {
	g, err := scalingGroups.findNamed(c, r.AutoScalingGroupName)
	if err != nil {
		return nil, err
	}
	return g, c.valid(!g.deleted() || !c.write, "AutoScalingGroup %s is pending delete", g.Alias)
}

func createScalingGroup(c *call, in struct {
	groupRequest
	Tags                           []groupTag
	LifecycleHookSpecificationList []lifecycleHook
}) (reply, error) {
	name := in.AutoScalingGroupName
	_, taken := scalingGroups.named(c, name)
	settings, err := groupSettings{Cooldown: 300}.with(c, in.groupRequest)
	err = cmp.Or(
		c.valid(name != "" && len(name) <= 255 && !strings.Contains(name, ":"), "A name has 1 to 255 characters and no colon"),
		check(!taken, "AlreadyExists", "AutoScalingGroup by this name already exists"),
		c.required("MinSize and MaxSize", in.MinSize != nil && in.MaxSize != nil), err)
	g := &scalingGroup{groupSettings: settings}
	g.ID, g.Alias = c.arn("autoscaling", "autoScalingGroup:"+c.newHex(32)+":autoScalingGroupName/"+name), name
	for _, t := range in.Tags {
		err = cmp.Or(err, g.addTag(c, t))
	}
	for _, hook := range in.LifecycleHookSpecificationList {
		err = cmp.Or(err, g.putHook(c, hook))
	}
	if err != nil {
		return nil, err
	}
	scalingGroups.add(c, g, g.Tags)
	return reply{}, nil
}

func updateScalingGroup(c *call, in groupRequest) (reply, error) {
	g, err := in.find(c)
	if err != nil {
		return nil, err
	}
	settings, err := g.with(c, in)
	if err == nil {
		g.groupSettings = settings
	}
	return reply{}, err
}

// with returns the settings after a request, if they hold together.
func (s groupSettings) with(c *call, in groupRequest) (groupSettings, error) {
	s.Min, s.Max = valueOr(in.MinSize, s.Min), valueOr(in.MaxSize, s.Max)
	s.Desired = valueOr(in.DesiredCapacity, min(max(s.Desired, s.Min), s.Max))
	s.Cooldown, s.Warmup, s.Rebalance = valueOr(in.DefaultCooldown, s.Cooldown), cmp.Or(in.DefaultInstanceWarmup, s.Warmup), valueOr(in.CapacityRebalance, s.Rebalance)
	var err error
	if in.VPCZoneIdentifier != "" {
		s.Subnets = strings.Split(in.VPCZoneIdentifier, ",")
		_, err = findEach(c, s.Subnets, subnets.find)
	}
	return s, cmp.Or(
		c.valid(0 <= s.Min && s.Min <= s.Desired && s.Desired <= s.Max, "Desired capacity:%d must be between the specified min size:%d and max size:%d", s.Desired, s.Min, s.Max),
		c.valid(err == nil && len(s.Subnets) > 0, "VPCZoneIdentifier must name subnets that exist"),
		s.setLaunching(c, in))
}

func (s *groupSettings) setLaunching(c *call, in groupRequest) error {
	ref, policy := in.LaunchTemplate, in.MixedInstancesPolicy
	switch {
	case ref == nil && policy == nil:
		return c.required("LaunchTemplate", s.TemplateID != "")
	case ref != nil && policy != nil:
		return c.valid(false, "Give either LaunchTemplate or MixedInstancesPolicy")
	case policy != nil:
		ref, s.Mix = &policy.LaunchTemplate.LaunchTemplateSpecification, policy.mix()
	default:
		s.Mix = nil
	}
	t, err := ref.find(c)
	if err != nil {
		return c.valid(false, "You must use a valid fully-formed launch template. %v", err)
	}
	s.TemplateID, s.Version = t.ID, cmp.Or(ref.Version, "$Default")
	v, err := t.version(s.Version)
	return cmp.Or(
		c.valid(err == nil && v.Data.ImageID != "" && s.instanceTypes(v.Data)[0] != "", "You must use a valid fully-formed launch template, with an image and an instance type"),
		c.valid(s.Mix == nil || v.Data.InstanceMarketOptions.MarketType != "spot", "A launch template that asks for Spot instances cannot be used with a mixed instances policy"))
}

func (r mixRequest) mix() *instanceMix {
	d := r.InstancesDistribution
	return &instanceMix{
		Types: each(r.LaunchTemplate.Overrides, func(o struct{ InstanceType string }) string { return o.InstanceType }),
		distribution: distribution{
			cmp.Or(d.OnDemandAllocationStrategy, "prioritized"), cmp.Or(d.SpotAllocationStrategy, "lowest-price"),
			cmp.Or(d.OnDemandBaseCapacity, new(0)), cmp.Or(d.OnDemandPercentageAboveBaseCapacity, new(100)),
		},
	}
}

func (s groupSettings) instanceTypes(data templateData) []string {
	if s.Mix != nil && len(s.Mix.Types) > 0 {
		return s.Mix.Types
	}
	return []string{data.InstanceType}
}

func deleteScalingGroup(c *call, in struct {
	groupRef
	ForceDelete bool
}) (reply, error) {
	g, err := scalingGroups.findNamed(c, in.AutoScalingGroupName)
	switch {
	case err != nil || g.deleted():
		return reply{}, err
	case len(g.Members) == 0:
		c.retire(g, 0)
	case in.ForceDelete:
		for _, i := range g.instances(c) {
			i.terminate(c)
		}
		c.retire(g, c.durations().InstanceStop)
	default:
		return nil, refuse("ResourceInUse", "You cannot delete an AutoScalingGroup while there are instances still in the group")
	}
	return reply{}, nil
}

func (g *scalingGroup) addTag(c *call, t groupTag) error {
	merged, err := g.Tags.with(c, []tag{t.tag})
	if err = cmp.Or(err, c.valid(!t.PropagateAtLaunch, "The sandbox does not simulate PropagateAtLaunch")); err == nil {
		g.Tags = merged
	}
	return err
}

func retagGroup(change func(*call, *scalingGroup, groupTag) error) action {
	return write(func(c *call, in struct{ Tags []groupTag }) (reply, error) {
		for _, t := range in.Tags {
			g, err := groupRef{t.ResourceID}.find(c)
			if err = cmp.Or(err, c.valid(t.ResourceType == scalingGroups.name, "ResourceType must be %s", scalingGroups.name)); err != nil {
				return nil, err
			}
			if err := change(c, g, t); err != nil {
				return nil, err
			}
		}
		return reply{}, c.required("Tags", len(in.Tags) > 0)
	})
}

type groupFilter struct {
	Name   string
	Values []string
}

func describeScalingGroups(c *call, in struct {
	AutoScalingGroupNames []string
	Filters               []groupFilter
	MaxRecords            int
	NextToken             *string
}) (reply, error) {
	names := in.AutoScalingGroupNames
	matches, err := filters[*scalingGroup]{}.compile(c, each(in.Filters, func(f groupFilter) filter { return filter{f.Name, f.Values} }))
	if err := cmp.Or(err, c.within("MaxRecords", in.MaxRecords, 1, maxGroupRecords),
		c.valid(len(names) <= max(in.MaxRecords, maxGroupNames), "The number of group names must not exceed MaxRecords")); err != nil {
		return nil, err
	}
	groups := scalingGroups.where(c, func(g *scalingGroup) bool {
		return g.visible(c) && matches(g) && (len(names) == 0 || slices.Contains(names, g.Alias))
	})
	groups, next, err := cut(c, groups, func(g *scalingGroup) uint64 { return g.Serial }, pager{cmp.Or(in.MaxRecords, maxGroupNames), in.NextToken, "", "InvalidNextToken"})
	return reply{"AutoScalingGroups": members(views(c, groups, (*scalingGroup).view))}.optional("NextToken", next), err
}

func (g *scalingGroup) view(c *call) reply {
	view := reply{
		"AutoScalingGroupName": g.Alias, "AutoScalingGroupARN": g.ID, "CreatedTime": timestamp(g.CreatedAt), "HealthCheckType": "EC2",
		"MinSize": g.Min, "MaxSize": g.Max, "DesiredCapacity": g.Desired, "DefaultCooldown": g.Cooldown, "DefaultInstanceWarmup": g.Warmup,
		"CapacityRebalance": g.Rebalance, "VPCZoneIdentifier": strings.Join(g.Subnets, ","), "Tags": members(g.Tags.list()),
		"Instances":          members(views(c, g.Members, groupMember.view)),
		"SuspendedProcesses": members(each(g.Suspended, func(name string) reply { return reply{"ProcessName": name} })),
	}
	template := reply{"LaunchTemplateId": g.TemplateID, "Version": g.Version}
	if g.Mix == nil {
		view["LaunchTemplate"] = template
	} else {
		view["MixedInstancesPolicy"] = reply{"InstancesDistribution": g.Mix.distribution, "LaunchTemplate": reply{
			"LaunchTemplateSpecification": template, "Overrides": members(each(g.Mix.Types, func(name string) reply { return reply{"InstanceType": name} })),
		}}
	}
	if g.deleted() {
		view["Status"] = "Delete in progress"
	}
	return view
}
