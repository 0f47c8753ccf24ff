package resource

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Balancer is what network and classic load balancers have in common.
type Balancer struct {
	Base
	Name     string
	Internal bool
	Groups   engine.Ref[[]string]
	Subnets  engine.Ref[[]string]
	// ExactSubnets means that the user listed them. Otherwise they are a default, and subnets that it has stay.
	ExactSubnets bool
}

func (r Balancer) Needs() []engine.Dependency { return []engine.Dependency{r.Subnets, r.Groups} }

// permissions are those of both types. In an account that lacks its role, the service reads the network as the caller.
func (r Balancer) permissions() []engine.Permission {
	return slices.Concat(
		r.allowELB("elasticloadbalancing:CreateLoadBalancer", "elasticloadbalancing:DeleteLoadBalancer",
			"elasticloadbalancing:DescribeLoadBalancers"),
		engine.Allow("ec2:DescribeAccountAttributes", "ec2:DescribeInternetGateways", "ec2:DescribeVpcs", "ec2:DescribeSubnets", "ec2:DescribeSecurityGroups"),
		linkedRole(balancingService),
	)
}

func (r Balancer) scheme() string {
	if r.Internal {
		return "internal"
	}
	return "internet-facing"
}

func (r Balancer) describe(kind string, more ...engine.Field) []engine.Field {
	return append([]engine.Field{field("name", r.Name), field("type", kind), field("scheme", r.scheme()), listed("subnets", r.Subnets.Get())}, more...)
}

// subnetsDiffer reports whether the load balancer must change subnets. A default one only ever grows into new zones.
func (r Balancer) subnetsDiffer(have client.BalancerFacts) bool {
	want := r.Subnets.Get()
	if r.ExactSubnets {
		return !lists.SameSet(want, have.Subnets)
	}
	return len(want) > len(have.Subnets) && len(lists.Without(have.Subnets, want)) == 0
}

// BalancerStatus returns a load balancer's phase.
func BalancerStatus(lb client.BalancerFacts) (engine.Phase, string) {
	if lb.State == string(types.LoadBalancerStateEnumFailed) {
		// It keeps its name until it is deleted.
		return engine.Stalled, fmt.Sprintf("failed (%s); delete it, and another is made", lb.StateReason)
	}
	return phaseOf(lb.State)
}

// NetworkBalancer is a network load balancer.
type NetworkBalancer struct {
	Balancer
	// Addresses are the Elastic IPs for Subnets, one by one. AWS picks where there is none.
	Addresses engine.Ref[[]string]
	DualStack bool
}

func (r NetworkBalancer) Needs() []engine.Dependency { return append(r.Balancer.Needs(), r.Addresses) }

func (r NetworkBalancer) Traits() engine.Traits {
	traits := r.Base.Traits()
	traits.Memo = engine.Digest(r.DualStack)
	return traits
}

// placement returns the subnets in one of the two forms that the API takes.
func (r NetworkBalancer) placement() ([]string, []types.SubnetMapping) {
	subnets, addresses := r.Subnets.Get(), r.Addresses.Get()
	if len(lists.Without(addresses, []string{""})) == 0 {
		return subnets, nil
	}
	mappings := make([]types.SubnetMapping, len(subnets))
	for i := range subnets {
		mappings[i] = types.SubnetMapping{SubnetId: &subnets[i], AllocationId: engine.Optional(addresses[i])}
	}
	return nil, mappings
}

func (r NetworkBalancer) Permissions() []engine.Permission {
	return slices.Concat(
		r.permissions(),
		engine.Allow("elasticloadbalancing:SetSecurityGroups", "elasticloadbalancing:SetSubnets", "ec2:GetSecurityGroupsForVpc"),
		allowIf(r.DualStack, "elasticloadbalancing:SetIpAddressType"),
	)
}

func (r NetworkBalancer) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.Balancer], error) {
	named, err := r.Account.Balancers.Get(ctx, r.Name)
	if err != nil {
		return nil, err
	}
	return observeNamed(self, named, BalancerStatus)
}

func (r NetworkBalancer) Describe() []engine.Field {
	return r.describe("network", unlessZero("dualStack", r.DualStack))
}

func (r NetworkBalancer) Create(ctx context.Context, self engine.Self) (engine.Found[client.Balancer], error) {
	in := &elbv2.CreateLoadBalancerInput{
		Name: &r.Name, Type: types.LoadBalancerTypeEnumNetwork, Scheme: types.LoadBalancerSchemeEnum(r.scheme()),
		SecurityGroups: r.Groups.Get(), Tags: r.tags(self).ELB(),
	}
	if in.Subnets, in.SubnetMappings = r.placement(); r.DualStack {
		in.IpAddressType = types.IpAddressTypeDualstack
	}
	out, err := r.Account.ELB.CreateLoadBalancer(ctx, in)
	if err != nil {
		return engine.Found[client.Balancer]{}, err
	}
	lb := client.BalancerOf(out.LoadBalancers[0])
	lb.Tags = r.tags(self)
	return found(lb, BalancerStatus), nil
}

func (r NetworkBalancer) Diff(self engine.Self, have engine.Found[client.Balancer]) []engine.Change {
	lb, subnets, groups := have.Value.AWS, r.Subnets.Get(), r.Groups.Get()
	if len(lb.Groups) == 0 { // One that was made without security groups can never get any.
		groups = nil
	}
	return slices.Concat(
		engine.Fixed("scheme", r.scheme(), lb.Scheme),
		setGroups(self, groups, lb.Groups, func(ctx context.Context, groups []string) error {
			return client.Err(r.Account.ELB.SetSecurityGroups(ctx, &elbv2.SetSecurityGroupsInput{LoadBalancerArn: &have.ID, SecurityGroups: groups}))
		}),
		when(r.subnetsDiffer(lb), "set subnets "+strings.Join(subnets, ", "), func(ctx context.Context) error {
			in := &elbv2.SetSubnetsInput{LoadBalancerArn: &have.ID}
			in.Subnets, in.SubnetMappings = r.placement()
			return client.Err(r.Account.ELB.SetSubnets(ctx, in))
		}, membership("subnets", lb.Subnets, subnets)...),
		when(r.DualStack && lb.AddressType == string(types.IpAddressTypeIpv4) && (self.Reviewing || self.Unapplied(r.Traits().Memo)), "add IPv6", func(ctx context.Context) error {
			return client.Err(r.Account.ELB.SetIpAddressType(ctx, &elbv2.SetIpAddressTypeInput{LoadBalancerArn: &have.ID, IpAddressType: types.IpAddressTypeDualstack}))
		}, engine.Becomes("ipAddressType", lb.AddressType, string(types.IpAddressTypeDualstack))),
		r.retag(self, have.Value.Tags, r.Account.ELBTagger(have.ID)),
	)
}

func (r NetworkBalancer) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.Balancer]) error {
	return deleted(ctx, have.ID, client.Err(r.Account.ELB.DeleteLoadBalancer(ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: &have.ID})))
}

// Attributes are settings by the names that Elastic Load Balancing gives them.
type Attributes map[string]string

// BalancerAttributes are some of a network load balancer's attributes. The others are left alone.
type BalancerAttributes struct {
	aspect[Attributes]
	Account  *client.Account
	Balancer engine.Ref[string]
	Want     Attributes
}

func (r BalancerAttributes) Needs() []engine.Dependency { return []engine.Dependency{r.Balancer} }

func (r BalancerAttributes) Permissions() []engine.Permission {
	return engine.Allow("elasticloadbalancing:DescribeLoadBalancerAttributes", "elasticloadbalancing:ModifyLoadBalancerAttributes")
}

func (r BalancerAttributes) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[Attributes], error) {
	arn := r.Balancer.Get()
	if engine.IsUnmade(arn) {
		return nil, nil
	}
	out, err := r.Account.ELB.DescribeLoadBalancerAttributes(ctx, &elbv2.DescribeLoadBalancerAttributesInput{LoadBalancerArn: &arn})
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	have := Attributes{}
	for _, attribute := range out.Attributes {
		have[aws.ToString(attribute.Key)] = aws.ToString(attribute.Value)
	}
	return []engine.Found[Attributes]{{ID: arn, Value: have}}, nil
}

func (r BalancerAttributes) Diff(_ engine.Self, have engine.Found[Attributes]) []engine.Change {
	var changes []engine.Change
	for _, key := range slices.Sorted(maps.Keys(r.Want)) {
		value := r.Want[key]
		changes = append(changes, when(have.Value[key] != value, fmt.Sprintf("set %s to %s", key, value), func(ctx context.Context) error {
			return client.Err(r.Account.ELB.ModifyLoadBalancerAttributes(ctx, &elbv2.ModifyLoadBalancerAttributesInput{
				LoadBalancerArn: &have.ID, Attributes: []types.LoadBalancerAttribute{{Key: &key, Value: &value}},
			}))
		}, engine.Becomes(key, have.Value[key], value))...)
	}
	return changes
}
