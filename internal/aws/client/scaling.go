package client

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/watch"
	"github.com/capstan-infra/capstan/internal/lists"
)

const (
	// maxGroupNames is Auto Scaling's limit for one request.
	maxGroupNames = 50
	// recentRefreshes is far more than can be started between two passes.
	recentRefreshes = 20
)

// ScalingGroup is an Auto Scaling group. Its ID is its name, by which every call takes it.
type ScalingGroup = Item[types.AutoScalingGroup]

// Refresh is an instance refresh, without the figures that change while it runs.
type Refresh struct {
	ID     string
	Status types.InstanceRefreshStatus
	// Failure says why it failed, if it did.
	Failure string
}

// scaling is an account's Auto Scaling.
type scaling struct {
	Scaling *autoscaling.Client
	// ScalingGroups reads groups by name.
	ScalingGroups *watch.Source[[]ScalingGroup]
	// Refreshes reads a group's recent refreshes, the newest first. AWS cannot batch that.
	Refreshes *watch.Source[[]Refresh]
}

func newScaling(cfg aws.Config, endpoints Endpoints) scaling {
	s := scaling{Scaling: autoscaling.NewFromConfig(endpoints.apply(cfg, autoscaling.ServiceID))}
	s.ScalingGroups = watch.NewSource(maxGroupNames, func(ctx context.Context, names []string) (map[string][]ScalingGroup, error) {
		groups, err := s.listGroups(ctx, autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: names})
		return groupBy(groups, func(g ScalingGroup) string { return g.ID }), err
	})
	s.Refreshes = watch.NewSource(1, func(ctx context.Context, names []string) (map[string][]Refresh, error) {
		out, err := OrEmpty(s.Scaling.DescribeInstanceRefreshes(ctx, &autoscaling.DescribeInstanceRefreshesInput{
			AutoScalingGroupName: &names[0], MaxRecords: aws.Int32(recentRefreshes),
		}))
		return map[string][]Refresh{names[0]: lists.Each(out.InstanceRefreshes, refreshOf)}, err
	})
	return s
}

// ScalingGroupsOf returns the groups with that engine.OwnerTag, in a call of its own.
func (s scaling) ScalingGroupsOf(ctx context.Context, owner string) ([]ScalingGroup, error) {
	return s.listGroups(ctx, autoscaling.DescribeAutoScalingGroupsInput{
		Filters: []types.Filter{{Name: aws.String("tag:" + engine.OwnerTag), Values: []string{owner}}},
	})
}

func (s scaling) listGroups(ctx context.Context, in autoscaling.DescribeAutoScalingGroupsInput) ([]ScalingGroup, error) {
	groups, err := Pages(func(token *string) ([]types.AutoScalingGroup, *string, error) {
		in.NextToken = token
		out, err := OrEmpty(s.Scaling.DescribeAutoScalingGroups(ctx, &in))
		return out.AutoScalingGroups, out.NextToken, err
	})
	return lists.Each(groups, scalingGroupOf), err
}

// scalingGroupOf drops what changes by itself and matters to no pass, since each change would wake the pool.
func scalingGroupOf(g types.AutoScalingGroup) ScalingGroup {
	tags := readTags(g.Tags, func(t types.TagDescription) tag { return tag{t.Key, t.Value} })
	g.Tags, g.PredictedCapacity, g.WarmPoolSize, g.TrafficSources = nil, nil, nil, nil
	g.Instances = lists.Each(g.Instances, func(i types.Instance) types.Instance {
		return types.Instance{InstanceId: i.InstanceId, AvailabilityZone: i.AvailabilityZone, InstanceType: i.InstanceType, LaunchTemplate: i.LaunchTemplate}
	})
	return ScalingGroup{ID: aws.ToString(g.AutoScalingGroupName), Tags: tags, AWS: g}
}

func refreshOf(r types.InstanceRefresh) Refresh {
	refresh := Refresh{ID: aws.ToString(r.InstanceRefreshId), Status: r.Status}
	switch r.Status {
	case types.InstanceRefreshStatusFailed, types.InstanceRefreshStatusRollbackFailed, types.InstanceRefreshStatusRollbackSuccessful:
		refresh.Failure = fmt.Sprintf("%s (%s)", r.Status, aws.ToString(r.StatusReason))
	}
	return refresh
}

// OnScalingGroup returns the tags as Auto Scaling takes them. Instances get theirs from the launch template.
func (t Tags) OnScalingGroup(name string) []types.Tag {
	return listTags(t, func(t tag) types.Tag {
		return types.Tag{Key: t.Key, Value: t.Value, ResourceId: &name, ResourceType: aws.String("auto-scaling-group"), PropagateAtLaunch: aws.Bool(false)}
	})
}

// ScalingTagger tags an Auto Scaling group.
func (s scaling) ScalingTagger(name string) Tagger {
	return Tagger{
		Set: func(ctx context.Context, tags Tags) error {
			return Err(s.Scaling.CreateOrUpdateTags(ctx, &autoscaling.CreateOrUpdateTagsInput{Tags: tags.OnScalingGroup(name)}))
		},
		Remove: func(ctx context.Context, keys []string) error {
			tags := lists.Each(keys, func(key string) types.Tag {
				return types.Tag{Key: &key, ResourceId: &name, ResourceType: aws.String("auto-scaling-group")}
			})
			return Err(s.Scaling.DeleteTags(ctx, &autoscaling.DeleteTagsInput{Tags: tags}))
		},
	}
}
