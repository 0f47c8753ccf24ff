package resource

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// ClassicBalancer is a classic load balancer with one TCP listener.
type ClassicBalancer struct {
	Balancer
	Port, InstancePort int32
	Check              HealthCheck
}

// Target returns the check in a classic load balancer's spelling.
func (c HealthCheck) Target() string { return c.Protocol + ":" + c.Port + c.Path }

func (r ClassicBalancer) Traits() engine.Traits {
	traits := r.Base.Traits()
	traits.Memo = engine.Digest(r.Check)
	return traits
}

func (r ClassicBalancer) Permissions() []engine.Permission {
	return append(r.permissions(), engine.Allow(
		"elasticloadbalancing:ConfigureHealthCheck", "elasticloadbalancing:ApplySecurityGroupsToLoadBalancer",
		"elasticloadbalancing:AttachLoadBalancerToSubnets", "elasticloadbalancing:DetachLoadBalancerFromSubnets",
	)...)
}

func (r ClassicBalancer) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.Balancer], error) {
	named, err := r.Account.ClassicBalancers.Get(ctx, r.Name)
	if err != nil {
		return nil, err
	}
	return observeNamed(self, named, alwaysReady)
}

func (r ClassicBalancer) Describe() []engine.Field {
	return r.describe("classic", field("port", r.Port))
}

func (r ClassicBalancer) Create(ctx context.Context, self engine.Self) (engine.Found[client.Balancer], error) {
	_, err := r.Account.Classic.CreateLoadBalancer(ctx, &elb.CreateLoadBalancerInput{
		LoadBalancerName: &r.Name, Scheme: aws.String(r.scheme()), Subnets: r.Subnets.Get(), SecurityGroups: r.Groups.Get(), Tags: r.tags(self).Classic(),
		Listeners: []types.Listener{{Protocol: aws.String("TCP"), LoadBalancerPort: r.Port, InstanceProtocol: aws.String("TCP"), InstancePort: &r.InstancePort}},
	})
	// The reply says too little to go on with.
	return engine.Found[client.Balancer]{ID: r.Name, Phase: engine.Pending, State: "new"}, err
}

func (r ClassicBalancer) Diff(self engine.Self, have engine.Found[client.Balancer]) []engine.Change {
	lb, groups := have.Value.AWS, r.Groups.Get()
	// An inherited one keeps the timings of the release that made it, until the check is edited.
	enforceCheck := self.Binds(r.Traits().Memo)
	check := r.Check.since(classicCheck(orZero(lb.Classic.HealthCheck)))
	return slices.Concat(
		engine.Fixed("scheme", r.scheme(), lb.Scheme),
		toward(r.Check, when(enforceCheck && len(check) > 0, "set the health check", func(ctx context.Context) error {
			return client.Err(r.Account.Classic.ConfigureHealthCheck(ctx, &elb.ConfigureHealthCheckInput{LoadBalancerName: &r.Name, HealthCheck: &types.HealthCheck{
				Target: aws.String(r.Check.Target()), Interval: &r.Check.Interval, Timeout: &r.Check.Timeout,
				HealthyThreshold: &r.Check.Healthy, UnhealthyThreshold: &r.Check.Unhealthy,
			}}))
		}, check...)),
		setGroups(self, groups, lb.Groups, func(ctx context.Context, groups []string) error {
			return client.Err(r.Account.Classic.ApplySecurityGroupsToLoadBalancer(ctx, &elb.ApplySecurityGroupsToLoadBalancerInput{LoadBalancerName: &r.Name, SecurityGroups: groups}))
		}),
		r.subnetChanges(lb),
		r.retag(self, have.Value.Tags, r.Account.ClassicTagger(r.Name)),
	)
}

// classicCheck reads a check whose target is spelled as Target does it.
func classicCheck(have types.HealthCheck) HealthCheck {
	protocol, rest, _ := strings.Cut(aws.ToString(have.Target), ":")
	port, _, _ := strings.Cut(rest, "/")
	return HealthCheck{
		Protocol: protocol, Port: port, Path: rest[len(port):], Interval: aws.ToInt32(have.Interval), Timeout: aws.ToInt32(have.Timeout),
		Healthy: aws.ToInt32(have.HealthyThreshold), Unhealthy: aws.ToInt32(have.UnhealthyThreshold),
	}
}

// subnetChanges detaches first where it can, since a zone may have only one subnet and at least one must stay.
func (r ClassicBalancer) subnetChanges(have client.BalancerFacts) []engine.Change {
	if !r.subnetsDiffer(have) {
		return nil
	}
	add, drop := lists.Without(r.Subnets.Get(), have.Subnets), lists.Without(have.Subnets, r.Subnets.Get())
	attach := when(len(add) > 0, "attach to "+strings.Join(add, ", "), func(ctx context.Context) error {
		return client.Err(r.Account.Classic.AttachLoadBalancerToSubnets(ctx, &elb.AttachLoadBalancerToSubnetsInput{LoadBalancerName: &r.Name, Subnets: add}))
	}, membership("subnets", nil, add)...)
	detach := when(len(drop) > 0, "detach from "+strings.Join(drop, ", "), func(ctx context.Context) error {
		return client.Err(r.Account.Classic.DetachLoadBalancerFromSubnets(ctx, &elb.DetachLoadBalancerFromSubnetsInput{LoadBalancerName: &r.Name, Subnets: drop}))
	}, membership("subnets", drop, nil)...)
	if len(drop) == len(have.Subnets) {
		return slices.Concat(attach, detach)
	}
	return slices.Concat(detach, attach)
}

func (r ClassicBalancer) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.Balancer]) error {
	return deleted(ctx, have.ID, client.Err(r.Account.Classic.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: &have.ID})))
}

// ClassicSettings are the attributes of a classic load balancer that a spec decides.
type ClassicSettings struct {
	IdleSeconds int32
	CrossZone   bool
}

// ClassicAttributes are a classic load balancer's attributes.
type ClassicAttributes struct {
	aspect[ClassicSettings]
	Account  *client.Account
	Balancer engine.Ref[string]
	Want     ClassicSettings
}

func (r ClassicAttributes) Needs() []engine.Dependency { return []engine.Dependency{r.Balancer} }

func (r ClassicAttributes) Permissions() []engine.Permission {
	return engine.Allow("elasticloadbalancing:DescribeLoadBalancerAttributes", "elasticloadbalancing:ModifyLoadBalancerAttributes")
}

func (r ClassicAttributes) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[ClassicSettings], error) {
	name := r.Balancer.Get()
	if engine.IsUnmade(name) {
		return nil, nil
	}
	out, err := r.Account.Classic.DescribeLoadBalancerAttributes(ctx, &elb.DescribeLoadBalancerAttributesInput{LoadBalancerName: &name})
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	var have ClassicSettings
	if a := out.LoadBalancerAttributes; a != nil && a.ConnectionSettings != nil && a.CrossZoneLoadBalancing != nil {
		have = ClassicSettings{aws.ToInt32(a.ConnectionSettings.IdleTimeout), a.CrossZoneLoadBalancing.Enabled}
	}
	return []engine.Found[ClassicSettings]{{ID: name, Value: have}}, nil
}

func (r ClassicAttributes) Diff(_ engine.Self, have engine.Found[ClassicSettings]) []engine.Change {
	what := fmt.Sprintf("set the idle timeout to %d s and cross-zone balancing to %t", r.Want.IdleSeconds, r.Want.CrossZone)
	return when(have.Value != r.Want, what, func(ctx context.Context) error {
		return client.Err(r.Account.Classic.ModifyLoadBalancerAttributes(ctx, &elb.ModifyLoadBalancerAttributesInput{
			LoadBalancerName: &have.ID, LoadBalancerAttributes: &types.LoadBalancerAttributes{
				ConnectionSettings:     &types.ConnectionSettings{IdleTimeout: &r.Want.IdleSeconds},
				CrossZoneLoadBalancing: &types.CrossZoneLoadBalancing{Enabled: r.Want.CrossZone},
			},
		}))
	}, engine.Becomes("idleTimeout", have.Value.IdleSeconds, r.Want.IdleSeconds), engine.Becomes("crossZoneLoadBalancing", have.Value.CrossZone, r.Want.CrossZone))
}
