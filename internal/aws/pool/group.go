package pool

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/utils/ptr"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/launch"
	"github.com/capstan-infra/capstan/internal/aws/lookup"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// scalingGroup returns the group, but for what lookups and other resources give it.
func (j *job) scalingGroup() resource.ScalingGroup {
	return resource.ScalingGroup{
		Base: j.base(), Recorded: j.recorded(resource.SortScalingGroup), ARN: j.spec.ProviderID,
		Mix: j.mix(), Rebalance: j.spec.CapacityRebalance, Hooks: j.hooks(),
		Pace: resource.Pace{
			Cooldown: seconds(cmp.Or(j.spec.DefaultCoolDown.Duration, infrav1.DefaultPoolPause)),
			Warmup:   seconds(cmp.Or(j.spec.DefaultInstanceWarmup.Duration, infrav1.DefaultPoolPause)),
		},
	}
}

func seconds(d time.Duration) int32 { return int32(d / time.Second) }

func narrow(n *int64) *int32 {
	if n == nil {
		return nil
	}
	return aws.Int32(int32(*n))
}

func (j *job) size(context.Context) (resource.Size, error) {
	size, replicas := resource.Size{Min: j.spec.MinSize, Max: j.spec.MaxSize}, j.owner.Replicas
	if size.Initial = min(max(replicas, size.Min), size.Max); j.owner.External {
		return size, nil
	}
	if replicas < size.Min || replicas > size.Max {
		return size, engine.Block("", "the MachinePool asks for %d replicas, and minSize and maxSize allow %d to %d; change one of them", replicas, size.Min, size.Max)
	}
	size.Desired = &replicas
	return size, nil
}

// subnets returns those that the spec names, or else the cluster's in the pool's zones, or else its private ones.
func (j *job) subnets(ctx context.Context) ([]launch.Subnet, error) {
	if len(j.spec.Subnets) > 0 {
		return j.Subnets(ctx, "subnets", j.spec.Subnets...)
	}
	listed, err := j.clustersSubnets()
	launch.ResolvedSubnets(ctx, "subnets", "", listed)
	return listed, err
}

func (j *job) clustersSubnets() ([]launch.Subnet, error) {
	field, zones := "availabilityZones", j.spec.AvailabilityZones
	if len(zones) == 0 {
		field, zones = "the MachinePool's failureDomains", j.owner.Zones()
	}
	if len(zones) == 0 {
		private := lists.Where(j.ListedSubnets(), func(s launch.Subnet) bool { return !s.Public })
		if len(private) == 0 {
			return nil, engine.Block(lookup.ReasonNoMatch, "the AWSCluster lists no private subnet; set subnets or availabilityZones")
		}
		return private, nil
	}
	exposure := ptr.Deref(j.spec.AvailabilityZoneSubnetType, infrav1.AZSubnetTypeAll)
	fitting := lists.Where(j.ListedSubnetsWithEdge(), func(s launch.Subnet) bool {
		return slices.Contains(zones, s.Zone) && (exposure == infrav1.AZSubnetTypeAll || s.Public == (exposure == infrav1.AZSubnetTypePublic))
	})
	if bare := lists.Without(zones, lists.Each(fitting, func(s launch.Subnet) string { return s.Zone })); len(bare) > 0 {
		return nil, engine.Block(lookup.ReasonNoMatch, "the AWSCluster lists no subnet of type %s in %s; change %s, or set subnets", exposure, engine.Some(bare), field)
	}
	return fitting, nil
}

func subnetIDs(subnets []launch.Subnet) []string {
	return lists.Each(subnets, func(s launch.Subnet) string { return s.ID })
}

func (j *job) mix() *resource.Mix {
	policy := j.spec.MixedInstancesPolicy
	if policy == nil {
		return nil
	}
	d := ptr.Deref(policy.InstancesDistribution, infrav1.InstancesDistribution{})
	return resource.NewMix(lists.Each(policy.Overrides, func(o infrav1.Overrides) string { return o.InstanceType }), types.InstancesDistribution{
		OnDemandAllocationStrategy: &d.OnDemandAllocationStrategy, SpotAllocationStrategy: &d.SpotAllocationStrategy,
		OnDemandBaseCapacity: narrow(d.OnDemandBaseCapacity), OnDemandPercentageAboveBaseCapacity: narrow(d.OnDemandPercentageAboveBaseCapacity),
	})
}

// instanceTypes returns those that the group may launch. There is at least one.
func (j *job) instanceTypes() []string {
	if mix := j.mix(); mix != nil && len(mix.Types) > 0 {
		return mix.Types
	}
	return []string{j.spec.AWSLaunchTemplate.InstanceType}
}

func (j *job) roll(versions engine.Ref[resource.Versions]) *resource.Roll {
	p := ptr.Deref(j.spec.RefreshPreferences, infrav1.RefreshPreferences{})
	return &resource.Roll{
		Account: j.Account, Group: j.group.Value(), Versions: versions, Types: j.instanceTypes(), Disabled: p.Disable,
		Strategy: cmp.Or(types.RefreshStrategy(aws.ToString(p.Strategy)), types.RefreshStrategyRolling),
		Preferences: &types.RefreshPreferences{
			InstanceWarmup: narrow(p.InstanceWarmup), MinHealthyPercentage: narrow(p.MinHealthyPercentage), MaxHealthyPercentage: narrow(p.MaxHealthyPercentage),
		},
	}
}

func (j *job) hooks() []resource.Hook {
	return lists.Each(j.spec.AWSLifecycleHooks, func(h infrav1.AWSLifecycleHook) resource.Hook {
		timeout := time.Hour
		if h.HeartbeatTimeout != nil {
			timeout = h.HeartbeatTimeout.Duration
		}
		return resource.Hook{
			Name: h.Name, Transition: h.LifecycleTransition, Result: ptr.Deref(h.DefaultResult, "ABANDON"), Timeout: seconds(timeout),
			Target: aws.ToString(h.NotificationTargetARN), Role: aws.ToString(h.RoleARN), Metadata: aws.ToString(h.NotificationMetadata),
		}
	})
}

// suspended returns the sorted names of the processes to suspend.
func suspended(spec *infrav1.SuspendProcessesTypes) (names []string) {
	if spec == nil {
		return nil
	}
	p := ptr.Deref(spec.Processes, infrav1.Processes{})
	for name, chosen := range map[string]*bool{
		"Launch": p.Launch, "Terminate": p.Terminate, "AddToLoadBalancer": p.AddToLoadBalancer,
		"AlarmNotification": p.AlarmNotification, "AZRebalance": p.AZRebalance, "HealthCheck": p.HealthCheck,
		"InstanceRefresh": p.InstanceRefresh, "ReplaceUnhealthy": p.ReplaceUnhealthy, "ScheduledActions": p.ScheduledActions,
	} {
		if ptr.Deref(chosen, spec.All) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
