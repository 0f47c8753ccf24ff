package client

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/capstan-infra/capstan/internal/engine/batch"
	"github.com/capstan-infra/capstan/internal/engine/urgency"
	"github.com/capstan-infra/capstan/internal/engine/watch"
	"github.com/capstan-infra/capstan/internal/lists"
)

const (
	maxTagReads  = 20
	balancerPage = 400
	// anyNumber is the batch size of reads that list everything, because their API has no filters.
	anyNumber = 100_000
	// routineReuse spares calls where they are scarcest: all load balancer calls of an account share ten a second.
	routineReuse = time.Minute
)

// Balancer is a load balancer of either API. Its ID is the ARN, or the name of a classic one.
type Balancer = Item[BalancerFacts]

// BalancerFacts is what both load balancer APIs report.
type BalancerFacts struct {
	Name, DNSName, Scheme, AddressType string
	// State is empty for a classic one.
	State, StateReason     string
	Subnets, Zones, Groups []string
	// Addresses are the Elastic IPs that it holds, by subnet.
	Addresses map[string]string
	Created   *time.Time `hash:"ignore"`
	// Classic is the rest of what is known about a classic one.
	Classic *classictypes.LoadBalancerDescription
}

// TargetGroup is a target group. Its ID is the ARN.
type TargetGroup = Item[elbtypes.TargetGroup]

type balancers struct {
	// Balancers and ClassicBalancers are read by name or by VPC.
	Balancers, ClassicBalancers *watch.Source[[]Balancer]
	// TargetGroups are read by name, ARN or VPC, or by their load balancer's ARN.
	TargetGroups *watch.Source[[]TargetGroup]
	// ELBTags are read by ARN.
	ELBTags *watch.Source[Tags]

	api     *elbv2.Client
	targets *batch.Cache[[]string]
}

// IsTarget reports whether an instance is in a target group, and not on its way out. The routine passes of a cluster's
// machines share one call, as long as that shows nothing amiss.
func (b balancers) IsTarget(ctx context.Context, group, instance string) (bool, error) {
	if urgency.IsRoutine(ctx) {
		shared, err := b.targets.Get(ctx, group, func(ctx context.Context) ([]string, error) { return b.targetsOf(urgency.Routine(ctx), group) })
		if err != nil || slices.Contains(shared, instance) {
			return err == nil, err
		}
	}
	targets, err := b.targetsOf(ctx, group)
	return slices.Contains(targets, instance), err
}

func (b balancers) targetsOf(ctx context.Context, group string) (ids []string, _ error) {
	out, err := OrEmpty(b.api.DescribeTargetHealth(ctx, &elbv2.DescribeTargetHealthInput{TargetGroupArn: &group}))
	for _, t := range out.TargetHealthDescriptions {
		if t.TargetHealth == nil || t.TargetHealth.State != elbtypes.TargetHealthStateEnumDraining {
			ids = append(ids, aws.ToString(t.Target.Id))
		}
	}
	return ids, err
}

func newBalancers(classic *elb.Client, api *elbv2.Client) balancers {
	tags, classicTags := tagsInChunks(elbTagReader(api)), tagsInChunks(classicTagReader(classic))
	byName := func(b Balancer) []string { return []string{b.AWS.Name, b.VPC} }
	return balancers{
		Balancers:        listed(byName, tags, balancerPages(api)),
		ClassicBalancers: listed(byName, classicTags, classicPages(classic)),
		TargetGroups: listed(func(g TargetGroup) []string {
			return append([]string{g.ID, g.VPC, aws.ToString(g.AWS.TargetGroupName)}, g.AWS.LoadBalancerArns...)
		}, tags, targetGroupPages(api)),
		ELBTags: watch.NewSource(maxTagReads, tags).Linger(2 * time.Second),
		api:     api, targets: &batch.Cache[[]string]{TTL: routineReuse},
	}
}

// markedPages fetches one page of a listing that takes no filters, and returns the marker of the next.
type markedPages[T any] func(ctx context.Context, marker *string) ([]Item[T], *string, error)

func balancerPages(api *elbv2.Client) markedPages[BalancerFacts] {
	return func(ctx context.Context, marker *string) ([]Balancer, *string, error) {
		out, err := OrEmpty(api.DescribeLoadBalancers(ctx, &elbv2.DescribeLoadBalancersInput{Marker: marker, PageSize: aws.Int32(balancerPage)}))
		return lists.Each(out.LoadBalancers, BalancerOf), out.NextMarker, err
	}
}

func classicPages(api *elb.Client) markedPages[BalancerFacts] {
	return func(ctx context.Context, marker *string) ([]Balancer, *string, error) {
		out, err := OrEmpty(api.DescribeLoadBalancers(ctx, &elb.DescribeLoadBalancersInput{Marker: marker, PageSize: aws.Int32(balancerPage)}))
		return lists.Each(out.LoadBalancerDescriptions, classicBalancerOf), out.NextMarker, err
	}
}

func targetGroupPages(api *elbv2.Client) markedPages[elbtypes.TargetGroup] {
	return func(ctx context.Context, marker *string) ([]TargetGroup, *string, error) {
		out, err := OrEmpty(api.DescribeTargetGroups(ctx, &elbv2.DescribeTargetGroupsInput{Marker: marker, PageSize: aws.Int32(balancerPage)}))
		return lists.Each(out.TargetGroups, TargetGroupOf), out.NextMarker, err
	}
}

// listed answers for any number of keys from one listing, and reads the tags of only the items that were asked for.
func listed[T any](keysOf func(Item[T]) []string, tagsOf batch.Func[string, Tags], fetch markedPages[T]) *watch.Source[[]Item[T]] {
	source := watch.NewSource(anyNumber, func(ctx context.Context, keys []string) (map[string][]Item[T], error) {
		all, err := Pages(func(marker *string) ([]Item[T], *string, error) { return fetch(ctx, marker) })
		if err != nil {
			return nil, err
		}
		wanted := sets.New(keys...)
		var asked []Item[T]
		incomplete := sets.New[string]() // The answers for these keys would lack an item.
		for _, item := range all {
			if its := keysOf(item); wanted.HasAny(its...) {
				asked = append(asked, item)
			} else {
				incomplete.Insert(its...)
			}
		}
		tags, err := tagsOf(ctx, IDs(asked))
		found := map[string][]Item[T]{}
		for _, item := range asked {
			if item.Tags = tags[item.ID]; item.Tags == nil {
				continue // deleted since the listing
			}
			for _, key := range keysOf(item) {
				found[key] = append(found[key], item)
			}
		}
		maps.DeleteFunc(found, func(key string, _ []Item[T]) bool { return incomplete.Has(key) })
		return found, err
	})
	source.Routinely = routineReuse
	return source
}

// tagsInChunks reads the tags of any number of resources. Those that AWS does not know are left out.
func tagsInChunks(read func(ctx context.Context, ids []string, into map[string]Tags) error) batch.Func[string, Tags] {
	return func(ctx context.Context, ids []string) (map[string]Tags, error) {
		tags := map[string]Tags{}
		for chunk := range slices.Chunk(ids, maxTagReads) {
			for id, err := range batch.Isolate(chunk, func(ids []string) error { return read(ctx, ids, tags) }, IsNotFound) {
				if IgnoreNotFound(err) != nil {
					return nil, fmt.Errorf("read tags: %w", err)
				}
				if err == nil && tags[id] == nil {
					tags[id] = Tags{}
				}
			}
		}
		return tags, nil
	}
}

func elbTagReader(api *elbv2.Client) func(context.Context, []string, map[string]Tags) error {
	return func(ctx context.Context, arns []string, into map[string]Tags) error {
		out, err := OrEmpty(api.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: arns}))
		for _, d := range out.TagDescriptions {
			into[aws.ToString(d.ResourceArn)] = readTags(d.Tags, func(t elbtypes.Tag) tag { return tag{t.Key, t.Value} })
		}
		return err
	}
}

func classicTagReader(api *elb.Client) func(context.Context, []string, map[string]Tags) error {
	return func(ctx context.Context, names []string, into map[string]Tags) error {
		out, err := OrEmpty(api.DescribeTags(ctx, &elb.DescribeTagsInput{LoadBalancerNames: names}))
		for _, d := range out.TagDescriptions {
			into[aws.ToString(d.LoadBalancerName)] = readTags(d.Tags, func(t classictypes.Tag) tag { return tag{t.Key, t.Value} })
		}
		return err
	}
}

// BalancerOf returns a version 2 load balancer, without its tags.
func BalancerOf(lb elbtypes.LoadBalancer) Balancer {
	facts := BalancerFacts{
		Name: aws.ToString(lb.LoadBalancerName), DNSName: aws.ToString(lb.DNSName), Created: lb.CreatedTime,
		Scheme: string(lb.Scheme), AddressType: string(lb.IpAddressType), Groups: sorted(lb.SecurityGroups), Addresses: map[string]string{},
	}
	if lb.State != nil {
		facts.State, facts.StateReason = string(lb.State.Code), aws.ToString(lb.State.Reason)
	}
	for _, zone := range slices.SortedFunc(slices.Values(lb.AvailabilityZones), func(a, b elbtypes.AvailabilityZone) int {
		return strings.Compare(aws.ToString(a.ZoneName), aws.ToString(b.ZoneName))
	}) {
		facts.Zones = append(facts.Zones, aws.ToString(zone.ZoneName))
		facts.Subnets = append(facts.Subnets, aws.ToString(zone.SubnetId))
		for _, address := range zone.LoadBalancerAddresses {
			if address.AllocationId != nil {
				facts.Addresses[aws.ToString(zone.SubnetId)] = *address.AllocationId
			}
		}
	}
	return Balancer{ID: aws.ToString(lb.LoadBalancerArn), VPC: aws.ToString(lb.VpcId), AWS: facts}
}

func classicBalancerOf(lb classictypes.LoadBalancerDescription) Balancer {
	name := aws.ToString(lb.LoadBalancerName)
	return Balancer{ID: name, VPC: aws.ToString(lb.VPCId), AWS: BalancerFacts{
		Name: name, DNSName: aws.ToString(lb.DNSName), Scheme: aws.ToString(lb.Scheme), Created: lb.CreatedTime,
		Subnets: sorted(lb.Subnets), Zones: sorted(lb.AvailabilityZones), Groups: sorted(lb.SecurityGroups), Classic: &lb,
	}}
}

// TargetGroupOf returns a target group, without its tags.
func TargetGroupOf(g elbtypes.TargetGroup) TargetGroup {
	return TargetGroup{ID: aws.ToString(g.TargetGroupArn), VPC: aws.ToString(g.VpcId), AWS: g}
}

// BalancersOf returns the source for one of the two APIs.
func (a *Account) BalancersOf(classic bool) *watch.Source[[]Balancer] {
	if classic {
		return a.ClassicBalancers
	}
	return a.Balancers
}

func sorted(values []string) []string { return slices.Sorted(slices.Values(values)) }
