package kinds

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/aws/standalone"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

var routeTableKind = standalone.Kind[*ec2v1.RouteTable, types.RouteTable]{
	Name: "RouteTable", IDField: "routeTableID", Sort: resource.SortRouteTable,
	Table:   func(a *client.Account) *client.Table[types.RouteTable] { return a.RouteTables },
	Mutable: []string{"routes"},
	Rules:   routeTableRules, References: routeTableReferences, Spec: routeTableSpec, Status: routeTableStatus,
	Graph: func(p standalone.Plan, t *ec2v1.RouteTable) *engine.Node[client.RouteTable] {
		node := standalone.Add(p, resource.RouteTable{Base: p.Base, VPC: engine.Known(t.Spec.VPCID)})
		standalone.AddPart(p, "routes", resource.OnlyRoutes{
			Account: p.Base.Account, Table: node.ID(), Routes: engine.Known(lists.Each(t.Spec.Routes, specifiedRoute)).After(p.Late),
		})
		return node
	},
}

func routeTableReferences(r *standalone.Resolver, t *ec2v1.RouteTable) {
	r.Required().One("VPC", "vpcRef", &t.Spec.VPCRef, &t.Spec.VPCID)
	for i := range t.Spec.Routes {
		route, path := &t.Spec.Routes[i], fmt.Sprintf("routes[%d].", i)
		r.One("InternetGateway", path+"gatewayRef", &route.GatewayRef, &route.GatewayID)
		r.One("NATGateway", path+"natGatewayRef", &route.NATGatewayRef, &route.NATGatewayID)
		r.One("TransitGateway", path+"transitGatewayRef", &route.TransitGatewayRef, &route.TransitGatewayID)
		r.One("VPCPeeringConnection", path+"vpcPeeringConnectionRef", &route.VPCPeeringConnectionRef, &route.VPCPeeringConnectionID)
		// The endpoint's subnet may be routed to the internet gateway that waits for this table.
		r.Late().One("VPCEndpoint", path+"vpcEndpointRef", &route.VPCEndpointRef, &route.VPCEndpointID)
	}
}

// routeTargetField is one of the ways in which a route names its target.
type routeTargetField struct {
	name, id string
	referred bool
	// prefixes are how its IDs start.
	prefixes []string
}

// routeTargets returns the targets that a route names.
func routeTargets(r ec2v1.Route) []routeTargetField {
	if r.NetworkInterfaceID != "" {
		r.InstanceID = "" // AWS shows both for one route, and ACK stored both.
	}
	return lists.Where([]routeTargetField{
		{"carrierGatewayID", r.CarrierGatewayID, false, []string{"cagw-"}},
		{"coreNetworkARN", r.CoreNetworkARN, false, []string{"arn:"}},
		{"egressOnlyInternetGatewayID", r.EgressOnlyInternetGatewayID, false, []string{"eigw-"}},
		{"gatewayID", r.GatewayID, r.GatewayRef != nil, []string{"igw-", "vgw-", "eigw-", "vpce-", resource.LocalTarget}},
		{"instanceID", r.InstanceID, false, []string{"i-"}},
		{"localGatewayID", r.LocalGatewayID, false, []string{"lgw-"}},
		{"natGatewayID", r.NATGatewayID, r.NATGatewayRef != nil, []string{"nat-"}},
		{"networkInterfaceID", r.NetworkInterfaceID, false, []string{"eni-"}},
		{"transitGatewayID", r.TransitGatewayID, r.TransitGatewayRef != nil, []string{"tgw-"}},
		{"vpcEndpointID", r.VPCEndpointID, r.VPCEndpointRef != nil, []string{"vpce-"}},
		{"vpcPeeringConnectionID", r.VPCPeeringConnectionID, r.VPCPeeringConnectionRef != nil, []string{"pcx-"}},
	}, func(f routeTargetField) bool { return f.id != "" || f.referred })
}

func specifiedRoute(r ec2v1.Route) resource.Route {
	return resource.Route{
		Destination: resource.Network(cmp.Or(r.DestinationCIDRBlock, r.DestinationIPv6CIDRBlock, r.DestinationPrefixListID)),
		Target:      firstOrNone(routeTargets(r)).id,
	}
}

func routeTableRules(r *admit.Report, t *ec2v1.RouteTable) {
	seen := map[string]bool{}
	for i, route := range t.Spec.Routes {
		path, want, targets := specPath.Child("routes").Index(i), specifiedRoute(route), routeTargets(route)
		destinations := lists.Without([]string{route.DestinationCIDRBlock, route.DestinationIPv6CIDRBlock, route.DestinationPrefixListID}, []string{""})
		r.ForbidIf(len(destinations) != 1, path, "a route has one destination; set one of destinationCIDRBlock, destinationIPv6CIDRBlock and destinationPrefixListID")
		r.ForbidIf(seen[want.Destination], path, "another route has the destination "+want.Destination+"; remove one")
		seen[want.Destination] = true
		checkIPv4Range(r, path.Child("destinationCIDRBlock"), route.DestinationCIDRBlock)
		checkIPv6Range(r, path.Child("destinationIPv6CIDRBlock"), route.DestinationIPv6CIDRBlock)
		checkIDPrefix(r, path.Child("destinationPrefixListID"), route.DestinationPrefixListID, "pl-")
		r.ForbidIf(len(targets) != 1, path, "a route has one target; set one ID or reference, such as gatewayID or natGatewayRef")
		for _, target := range targets {
			checkIDPrefix(r, path.Child(target.name), target.id, target.prefixes...)
		}
		r.WarnIf(want.OfEndpoint() || route.DestinationPrefixListID != "" && route.VPCEndpointRef != nil, path,
			"has no effect: a gateway endpoint adds its own route; list this table in the endpoint's routeTableIDs")
	}
}

// checkIDPrefix refuses the ID of another sort of thing.
func checkIDPrefix(r *admit.Report, path *field.Path, id string, prefixes ...string) {
	fits := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(id, prefix) })
	r.ForbidIf(id != "" && !fits, path, fmt.Sprintf("%q does not belong in this field; give a value that starts with %s", id, strings.Join(prefixes, " or ")))
}

func routePath(r types.Route) ec2v1.RoutePath {
	return ec2v1.RoutePath{
		DestinationCIDRBlock: aws.ToString(r.DestinationCidrBlock), DestinationIPv6CIDRBlock: aws.ToString(r.DestinationIpv6CidrBlock),
		DestinationPrefixListID: aws.ToString(r.DestinationPrefixListId), CarrierGatewayID: aws.ToString(r.CarrierGatewayId),
		CoreNetworkARN: aws.ToString(r.CoreNetworkArn), EgressOnlyInternetGatewayID: aws.ToString(r.EgressOnlyInternetGatewayId),
		GatewayID: aws.ToString(r.GatewayId), InstanceID: aws.ToString(r.InstanceId), LocalGatewayID: aws.ToString(r.LocalGatewayId),
		NATGatewayID: aws.ToString(r.NatGatewayId), NetworkInterfaceID: aws.ToString(r.NetworkInterfaceId),
		TransitGatewayID: aws.ToString(r.TransitGatewayId), VPCPeeringConnectionID: aws.ToString(r.VpcPeeringConnectionId),
	}
}

func routeTableSpec(t *ec2v1.RouteTable, have client.RouteTable) {
	t.Spec = ec2v1.RouteTableSpec{VPCID: have.VPC, Routes: lists.Each(resource.ChosenRoutes(have), func(r types.Route) ec2v1.Route {
		route := ec2v1.Route{RoutePath: routePath(r)}
		if strings.HasPrefix(route.GatewayID, "vpce-") {
			route.GatewayID, route.VPCEndpointID = "", route.GatewayID
		}
		if route.NetworkInterfaceID != "" {
			route.InstanceID = ""
		}
		return route
	})}
}

func routeTableStatus(t *ec2v1.RouteTable, have client.RouteTable) {
	status := &t.Status
	status.OwnerID = aws.ToString(have.AWS.OwnerId)
	status.RouteStatuses = lists.Each(have.AWS.Routes, func(r types.Route) ec2v1.RouteStatus {
		return ec2v1.RouteStatus{RoutePath: routePath(r), InstanceOwnerID: aws.ToString(r.InstanceOwnerId), Origin: string(r.Origin), State: string(r.State)}
	})
	status.PropagatingVGWs = lists.Each(have.AWS.PropagatingVgws, func(g types.PropagatingVgw) ec2v1.PropagatingVGW {
		return ec2v1.PropagatingVGW{GatewayID: aws.ToString(g.GatewayId)}
	})
	status.Associations = lists.Each(have.AWS.Associations, func(a types.RouteTableAssociation) ec2v1.RouteTableAssociation {
		return ec2v1.RouteTableAssociation{
			RouteTableAssociationID: aws.ToString(a.RouteTableAssociationId), RouteTableID: aws.ToString(a.RouteTableId),
			SubnetID: aws.ToString(a.SubnetId), GatewayID: aws.ToString(a.GatewayId), Main: a.Main,
			AssociationState: convert(a.AssociationState, func(s types.RouteTableAssociationState) ec2v1.RouteTableAssociationState {
				return ec2v1.RouteTableAssociationState{State: string(s.State), StatusMessage: aws.ToString(s.StatusMessage)}
			}),
		}
	})
}
