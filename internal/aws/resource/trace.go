package resource

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"golang.org/x/sync/errgroup"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Tracer finds the living resources of one type that carry an object's name.
type Tracer func(ctx context.Context, owner string) ([]engine.Trace, error)

var readActions = map[string]string{
	SortVPC:                 "ec2:DescribeVpcs",
	SortDHCPOptions:         "ec2:DescribeDhcpOptions",
	SortSubnet:              "ec2:DescribeSubnets",
	SortInternetGateway:     "ec2:DescribeInternetGateways",
	SortEgressGateway:       "ec2:DescribeEgressOnlyInternetGateways",
	SortCarrierGateway:      "ec2:DescribeCarrierGateways",
	SortEndpoint:            "ec2:DescribeVpcEndpoints",
	SortEndpointService:     "ec2:DescribeVpcEndpointServiceConfigurations",
	SortFlowLog:             "ec2:DescribeFlowLogs",
	SortAddress:             "ec2:DescribeAddresses",
	SortNATGateway:          "ec2:DescribeNatGateways",
	SortRouteTable:          "ec2:DescribeRouteTables",
	SortNetworkACL:          "ec2:DescribeNetworkAcls",
	SortSecurityGroup:       "ec2:DescribeSecurityGroups",
	SortInstance:            "ec2:DescribeInstances",
	SortLaunchTemplate:      "ec2:DescribeLaunchTemplates",
	SortCapacityReservation: "ec2:DescribeCapacityReservations",
	SortPeering:             "ec2:DescribeVpcPeeringConnections",
	SortPrefixList:          "ec2:DescribeManagedPrefixLists",
	SortTransitGateway:      "ec2:DescribeTransitGateways",
	SortTransitAttachment:   "ec2:DescribeTransitGatewayVpcAttachments",
}

// ReadPermissions returns what it takes to list, and so to trace, the resources of some sorts.
func ReadPermissions(sorts ...string) []engine.Permission {
	return engine.Allow(lists.Each(sorts, func(sort string) string { return readActions[sort] })...)
}

// TableTracer finds the resources in a table.
func TableTracer[T any](table *client.Table[T], status status[T]) Tracer {
	return tracerOf(table, status, func(client.Item[T]) bool { return true })
}

// tracerOf finds only the resources that pass.
func tracerOf[T any](table *client.Table[T], status status[T], pass func(client.Item[T]) bool) Tracer {
	return func(ctx context.Context, owner string) ([]engine.Trace, error) {
		items, err := table.ByOwner(ctx, OwnerTag(owner))
		var traces []engine.Trace
		for _, item := range lists.Where(items, pass) {
			claim, key := ClaimOf(item.Tags)
			if phase, _ := status(item.AWS); phase < engine.Deleting && key != "" {
				traces = append(traces, engine.Trace{Claim: claim, Key: key, ID: item.ID})
			}
		}
		return traces, err
	}
}

// InstanceTracer finds instances. One without our token was inherited, or is a user's clone that has outlived its model,
// so it counts only for an object that is known to have had an instance.
func InstanceTracer(a *client.Account, hadOne bool) Tracer {
	return tracerOf(a.Instances, InstanceStatus, func(i client.Instance) bool {
		claim, _ := ClaimOf(i.Tags)
		return hadOne || launchedUnder(claim, i)
	})
}

// AddressTracer finds Elastic IPs.
func AddressTracer(a *client.Account) Tracer { return TableTracer(a.Addresses, alwaysReady) }

// NetworkTracePermissions are what NetworkTracers need.
var NetworkTracePermissions = ReadPermissions(SortVPC, SortSubnet, SortInternetGateway, SortAddress, SortNATGateway, SortRouteTable, SortSecurityGroup)

// NetworkTracers find what a network is made of.
func NetworkTracers(a *client.Account) []Tracer {
	return []Tracer{
		TableTracer(a.VPCs, VPCStatus), TableTracer(a.Subnets, SubnetStatus), TableTracer(a.InternetGateways, alwaysReady), TableTracer(a.Addresses, alwaysReady),
		TableTracer(a.NATGateways, NATStatus), TableTracer(a.RouteTables, alwaysReady), TableTracer(a.SecurityGroups, alwaysReady),
	}
}

// OptionalTracers find, by sort, what only some networks have. An older policy may not allow the question.
func OptionalTracers(a *client.Account) map[string]Tracer {
	return map[string]Tracer{
		SortEgressGateway: TableTracer(a.EgressGateways, alwaysReady), SortCarrierGateway: TableTracer(a.CarrierGateways, carrierStatus),
		SortEndpoint: TableTracer(a.VPCEndpoints, EndpointStatus), SortInstance: InstanceTracer(a, false),
	}
}

// Traces runs tracers side by side.
func Traces(ctx context.Context, owner string, tracers ...Tracer) ([]engine.Trace, error) {
	found := make([][]engine.Trace, len(tracers))
	var all errgroup.Group
	for i, trace := range tracers {
		all.Go(func() (err error) {
			found[i], err = trace(ctx, owner)
			return err
		})
	}
	err := all.Wait()
	return slices.Concat(found...), err
}

// Inheritance finds what an earlier controller made for an object and never recorded: it has the tags, and no claim.
func Inheritance[T any](table *client.Table[T], key string, tags client.Tags, more ...types.Filter) Tracer {
	return func(ctx context.Context, _ string) ([]engine.Trace, error) {
		filters := lists.Each(tags.Keys(), func(key string) types.Filter { return client.Filter("tag:"+key, tags[key]) })
		items, err := table.List(ctx, append(filters, more...)...)
		ids := client.IDs(lists.Where(items, func(i client.Item[T]) bool { return i.Tags[engine.ClaimTag] == "" }))
		if slices.Sort(ids); len(ids) > 1 {
			return nil, engine.Block(engine.ReasonClaimed, "an earlier controller left %s for this object; put the right one's ID in the spec", engine.Some(ids))
		}
		return lists.Each(ids, func(id string) engine.Trace { return engine.Trace{Key: key, ID: id} }), err
	}
}
