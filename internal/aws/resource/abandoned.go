package resource

import (
	"context"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Abandoned is the resources of one type that a workload cluster's own controllers made in its VPC. It belongs only in
// a graph that is being destroyed.
type Abandoned[T any] struct {
	aspect[client.Item[T]]
	VPC engine.Ref[string]
	// List returns all that are in a VPC, and Pick says which the cluster left.
	List func(ctx context.Context, vpc string) ([]client.Item[T], error)
	Pick func(client.Tags) bool
	// Remove is the Delete of the type's resource.
	Remove func(context.Context, engine.Self, engine.Found[client.Item[T]]) error
	// Permit is what List and Remove need.
	Permit []engine.Permission
}

// What it takes to list and remove each type of abandoned resource.
var (
	AbandonedGroupPermissions       = engine.Allow("ec2:DescribeSecurityGroups", "ec2:RevokeSecurityGroupIngress", "ec2:DeleteSecurityGroup", "ec2:DescribeNetworkInterfaces")
	AbandonedTargetGroupPermissions = engine.Allow("elasticloadbalancing:DescribeTargetGroups", "elasticloadbalancing:DescribeTags", "elasticloadbalancing:DeleteTargetGroup")
	AbandonedBalancerPermissions    = engine.Allow("elasticloadbalancing:DescribeLoadBalancers", "elasticloadbalancing:DescribeTags", "elasticloadbalancing:DeleteLoadBalancer")
)

func (r Abandoned[T]) Needs() []engine.Dependency { return []engine.Dependency{r.VPC} }
func (r Abandoned[T]) Traits() engine.Traits      { return engine.Traits{Part: true, Unwanted: true} }

func (r Abandoned[T]) Permissions() []engine.Permission { return r.Permit }

func (r Abandoned[T]) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[client.Item[T]], error) {
	if r.VPC.Get() == "" {
		return nil, nil
	}
	all, err := r.List(ctx, r.VPC.Get())
	left := lists.Where(all, func(i client.Item[T]) bool { return i.Tags[engine.ClaimTag] == "" && r.Pick(i.Tags) })
	return lists.Each(left, func(i client.Item[T]) engine.Found[client.Item[T]] { return found(i, alwaysReady) }), err
}

func (r Abandoned[T]) Diff(engine.Self, engine.Found[client.Item[T]]) []engine.Change { return nil }

func (r Abandoned[T]) Delete(ctx context.Context, self engine.Self, have engine.Found[client.Item[T]]) error {
	return r.Remove(ctx, self, have)
}
