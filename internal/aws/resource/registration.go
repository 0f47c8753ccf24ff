package resource

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Registration is an instance's place behind a load balancer: in a classic one, or in every instance target group of a
// network one. It lasts while the instance runs.
type Registration struct {
	Account  *client.Account
	Balancer string
	Classic  bool
	Instance engine.Ref[engine.Found[client.Instance]]
	// Leaving takes the instance out although it runs.
	Leaving bool
}

// Seat is one place where an instance can be registered.
type Seat struct {
	// Group is a target group's ARN. It is empty for a classic load balancer.
	Group string
	Port  *int32
	Taken bool
}

func (r Registration) Needs() []engine.Dependency { return []engine.Dependency{r.Instance} }

func (r Registration) Traits() engine.Traits {
	instance := r.Instance.Get()
	return engine.Traits{Part: true, Routine: true, Unwanted: r.Leaving || instance.ID == "" || instance.Phase != engine.Ready}
}

func (r Registration) Permissions() []engine.Permission {
	return slices.Concat(
		engine.Allow("elasticloadbalancing:DescribeLoadBalancers", "elasticloadbalancing:DescribeTags"),
		allowIf(r.Classic, "elasticloadbalancing:RegisterInstancesWithLoadBalancer", "elasticloadbalancing:DeregisterInstancesFromLoadBalancer"),
		allowIf(!r.Classic, "elasticloadbalancing:DescribeTargetGroups", "elasticloadbalancing:DescribeTargetHealth",
			"elasticloadbalancing:RegisterTargets", "elasticloadbalancing:DeregisterTargets"),
	)
}

func (r Registration) Observe(ctx context.Context, self engine.Self) ([]engine.Found[[]Seat], error) {
	instance := r.Instance.Get()
	if instance.ID == "" || instance.Phase == engine.Pending && !self.MayExist() {
		return nil, nil
	}
	seats, err := r.seats(ctx)
	if !slices.ContainsFunc(seats, func(s Seat) bool { return s.Taken }) {
		return nil, r.forgive(err)
	}
	return []engine.Found[[]Seat]{{ID: r.Balancer, Value: seats}}, nil
}

// forgive lets a machine go that its identity cannot take out of a user's load balancer. AWS drops it once it ends.
func (r Registration) forgive(err error) error {
	if r.Leaving && engine.HasReason(err, engine.ReasonPermission) {
		return nil
	}
	return client.IgnoreNotFound(err)
}

func (r Registration) seats(ctx context.Context) ([]Seat, error) {
	id := r.Instance.Get().ID
	named, err := r.Account.BalancersOf(r.Classic).Get(ctx, r.Balancer)
	if err != nil || len(named) == 0 {
		return nil, err
	}
	if r.Classic {
		taken := slices.ContainsFunc(named[0].AWS.Classic.Instances, func(i classictypes.Instance) bool { return aws.ToString(i.InstanceId) == id })
		return []Seat{{Taken: taken}}, nil
	}
	groups, err := r.Account.TargetGroups.Get(ctx, named[0].ID)
	if err != nil {
		return nil, err
	}
	seats := sketchedSeats(ctx, named[0].ID)
	for _, group := range lists.Where(groups, func(g client.TargetGroup) bool { return g.AWS.TargetType == types.TargetTypeEnumInstance }) {
		taken, err := r.Account.IsTarget(ctx, group.ID, id)
		if err != nil {
			return nil, err
		}
		seats = append(seats, Seat{Group: group.ID, Port: group.AWS.Port, Taken: taken})
	}
	return seats, nil
}

func (r Registration) Describe() []engine.Field {
	return []engine.Field{field("loadBalancer", r.Balancer), field("instance", r.Instance.Get().ID)}
}

func (r Registration) Create(ctx context.Context, _ engine.Self) (engine.Found[[]Seat], error) {
	seats, err := r.seats(ctx)
	if err == nil && len(seats) == 0 {
		err = engine.Block("", "load balancer %s does not exist, or has no target group of instances", r.Balancer)
	}
	for i := 0; i < len(seats) && err == nil; i++ {
		err, seats[i].Taken = r.take(ctx, seats[i]), true
	}
	return engine.Found[[]Seat]{ID: r.Balancer, Value: seats}, err
}

func (r Registration) Diff(_ engine.Self, have engine.Found[[]Seat]) []engine.Change {
	var changes []engine.Change
	for _, seat := range have.Value {
		changes = append(changes, when(!seat.Taken, "register with "+seat.Group, func(ctx context.Context) error { return r.take(ctx, seat) },
			joining("targetGroups")(seat.Group))...)
	}
	return changes
}

func (r Registration) take(ctx context.Context, seat Seat) error {
	id := r.Instance.Get().ID
	if r.Classic {
		return client.Err(r.Account.Classic.RegisterInstancesWithLoadBalancer(ctx, &elb.RegisterInstancesWithLoadBalancerInput{
			LoadBalancerName: &r.Balancer, Instances: []classictypes.Instance{{InstanceId: &id}},
		}))
	}
	return client.Err(r.Account.ELB.RegisterTargets(ctx, &elbv2.RegisterTargetsInput{
		TargetGroupArn: &seat.Group, Targets: []types.TargetDescription{{Id: &id, Port: seat.Port}},
	}))
}

func (r Registration) Delete(ctx context.Context, _ engine.Self, have engine.Found[[]Seat]) error {
	var errs []error
	for _, seat := range lists.Where(have.Value, func(s Seat) bool { return s.Taken }) {
		errs = append(errs, r.forgive(client.Ignore(r.leave(ctx, seat), "InvalidInstance", "InvalidTarget")))
	}
	return errors.Join(errs...)
}

func (r Registration) leave(ctx context.Context, seat Seat) error {
	id := r.Instance.Get().ID
	if r.Classic {
		return client.Err(r.Account.Classic.DeregisterInstancesFromLoadBalancer(ctx, &elb.DeregisterInstancesFromLoadBalancerInput{
			LoadBalancerName: &r.Balancer, Instances: []classictypes.Instance{{InstanceId: &id}},
		}))
	}
	return client.Err(r.Account.ELB.DeregisterTargets(ctx, &elbv2.DeregisterTargetsInput{
		TargetGroupArn: &seat.Group, Targets: []types.TargetDescription{{Id: &id, Port: seat.Port}},
	}))
}
