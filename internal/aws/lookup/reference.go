// Package lookup answers the questions that a spec leaves open: which subnets and security groups a reference means,
// which image to boot, which zones there are.
package lookup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/batch"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Reasons of lookups that failed.
const (
	ReasonNoMatch   = "NoMatch"
	ReasonAmbiguous = "AmbiguousMatch"
)

// What the resolvers need.
var (
	SubnetPermissions        = engine.Allow("ec2:DescribeSubnets")
	SecurityGroupPermissions = engine.Allow("ec2:DescribeSecurityGroups")
)

// Resolver turns ID-or-filters references into resources of one type.
type Resolver[T any] struct {
	noun, idFilter string
	table          *client.Table[T]
	cache          *batch.Cache[[]client.Item[T]]
	label          func(client.Item[T]) string
}

// Subnets returns the resolver of subnets.
func Subnets(a *client.Account) Resolver[types.Subnet] {
	return Resolver[types.Subnet]{"subnet", "subnet-id", a.Subnets, &a.SubnetMatches, subnetLabel}
}

func subnetLabel(s client.Subnet) string {
	var remark string
	if convention.IsSecondary(s.Tags) {
		remark = "set aside for pods"
	}
	return Label(s.ID, s.Tags["Name"], aws.ToString(s.AWS.AvailabilityZone), remark)
}

// SecurityGroups returns the resolver of security groups.
func SecurityGroups(a *client.Account) Resolver[types.SecurityGroup] {
	return Resolver[types.SecurityGroup]{"security group", "group-id", a.SecurityGroups, &a.GroupMatches, groupLabel}
}

func groupLabel(g client.SecurityGroup) string { return Label(g.ID, aws.ToString(g.AWS.GroupName)) }

// Resolve looks each reference up by itself and joins the results, in the order of the references and then of IDs.
// One that matches nothing is an error that quotes it. Where one has matches in the VPC, those elsewhere do not count.
func (r Resolver[T]) Resolve(ctx context.Context, field, vpc string, refs ...infrav1.AWSResourceReference) ([]client.Item[T], error) {
	var all []client.Item[T]
	for _, ref := range refs {
		filters := r.filters(ref)
		matches, err := r.withUnmade(ctx, filters)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", field, err)
		}
		if inside := lists.Where(matches, func(i client.Item[T]) bool { return i.VPC == vpc }); len(inside) > 0 {
			matches = inside
		}
		resolved(ctx, field, Quote(filters), lists.Each(matches, r.label)...)
		all = append(all, lists.Where(matches, func(i client.Item[T]) bool { return !slices.Contains(client.IDs(all), i.ID) })...)
	}
	return all, nil
}

func (r Resolver[T]) filters(ref infrav1.AWSResourceReference) []types.Filter {
	filters := lists.Each(ref.Filters, func(f infrav1.Filter) types.Filter { return client.Filter(f.Name, f.Values...) })
	if id := aws.ToString(ref.ID); id != "" {
		filters = append(filters, client.Filter(r.idFilter, id))
	}
	return filters
}

func (r Resolver[T]) matches(ctx context.Context, filters []types.Filter) ([]client.Item[T], error) {
	if len(filters) == 0 { // To EC2 that would mean everything.
		return nil, engine.Block(ReasonNoMatch, "a reference has neither an id nor filters; give one of them")
	}
	return r.cache.Get(ctx, string(engine.JSON(filters)), func(ctx context.Context) ([]client.Item[T], error) {
		items, err := r.table.List(ctx, filters...)
		switch {
		case client.IgnoreNotFound(err) != nil:
			return nil, fmt.Errorf("look up %s: %w", Quote(filters), err)
		case len(items) == 0:
			return nil, engine.Block(ReasonNoMatch, "no %s matches %s; correct the reference, or make or tag the %[1]s", r.noun, Quote(filters))
		}
		slices.SortFunc(items, func(a, b client.Item[T]) int { return strings.Compare(a.ID, b.ID) })
		return items, nil
	})
}

// Quote writes filters for a message.
func Quote(filters []types.Filter) string {
	return "[" + strings.Join(lists.Each(filters, func(f types.Filter) string {
		return aws.ToString(f.Name) + "=" + strings.Join(f.Values, ",")
	}), " ") + "]"
}

// Label writes an ID for a plan, with those of the facts that are known.
func Label(id string, facts ...string) string {
	if facts = lists.Without(facts, []string{""}); len(facts) == 0 {
		return id
	}
	return id + " (" + strings.Join(facts, ", ") + ")"
}

func resolved(ctx context.Context, what, query string, found ...string) {
	engine.Resolved(ctx, engine.Resolution{What: what, Query: query, Found: found})
}
