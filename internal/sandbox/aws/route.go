package aws

import (
	"cmp"
	"net/netip"
	"slices"
)

const (
	localGateway = "local"
	nat64Prefix  = "64:ff9b::/96"
)

type route struct {
	destination
	GatewayID                   string `xml:"gatewayId,omitempty"`
	NatGatewayID                string `xml:"natGatewayId,omitempty"`
	NetworkInterfaceID          string `xml:"networkInterfaceId,omitempty"`
	EgressOnlyInternetGatewayID string `xml:"egressOnlyInternetGatewayId,omitempty"`
	CarrierGatewayID            string `xml:"carrierGatewayId,omitempty"`
	TransitGatewayID            string `xml:"transitGatewayId,omitempty"`
	VpcPeeringConnectionID      string `xml:"vpcPeeringConnectionId,omitempty"`
	LocalGatewayID              string `xml:"localGatewayId,omitempty"`
	CoreNetworkARN              string `xml:"coreNetworkArn,omitempty"`
}

// destination holds one of its three fields.
type destination struct {
	DestinationCidrBlock     string `xml:"destinationCidrBlock,omitempty"`
	DestinationIPv6CidrBlock string `xml:"destinationIpv6CidrBlock,omitempty"`
	DestinationPrefixListID  string `xml:"destinationPrefixListId,omitempty"`
}

var routeActions = actions{"CreateRoute": write(createRoute), "ReplaceRoute": write(replaceRoute), "DeleteRoute": write(deleteRoute)}

func destinationOf(block netip.Prefix) destination {
	if block.Addr().Is6() {
		return destination{DestinationIPv6CidrBlock: block.String()}
	}
	return destination{DestinationCidrBlock: block.String()}
}

func (d destination) block() string {
	return d.DestinationCidrBlock + d.DestinationIPv6CidrBlock + d.DestinationPrefixListID
}

// normal returns the destination as EC2 stores it.
func (d destination) normal(c *call) (destination, error) {
	switch d.block() {
	case d.DestinationCidrBlock:
		block, err := parseBlock(c, d.DestinationCidrBlock)
		return destinationOf(block), err
	case d.DestinationIPv6CidrBlock:
		block, err := parseIPv6Block(c, d.DestinationIPv6CidrBlock)
		return destinationOf(block), err
	case d.DestinationPrefixListID:
		return d, nil
	}
	return d, refuse("InvalidParameterCombination", "A route has one destination: an IPv4 block, an IPv6 block or a prefix list")
}

func localRoute(b vpcBlock) route {
	return route{destination: destinationOf(b.CIDR), GatewayID: localGateway}
}

type routeView struct {
	route
	InstanceID      string `xml:"instanceId,omitempty"`
	InstanceOwnerID string `xml:"instanceOwnerId,omitempty"`
	State           string `xml:"state"`
	Origin          string `xml:"origin"`
}

func (t *routeTable) routeViews(c *call) []routeView {
	list := each(t.Routes, func(r route) routeView { return t.routeView(c, r) })
	for _, r := range t.Propagated {
		list = append(list, routeView{route: r, State: "active", Origin: "EnableVgwRoutePropagation"})
	}
	for _, e := range t.endpoints(c) {
		r := route{destination: destination{DestinationPrefixListID: e.prefixListID()}, GatewayID: e.ID}
		list = append(list, routeView{route: r, State: "active", Origin: "CreateRoute"})
	}
	return list
}

func (t *routeTable) routeView(c *call, r route) routeView {
	view := routeView{route: r, State: "active", Origin: "CreateRoute"}
	if t.cameWithVPC(c, r.destination) {
		view.Origin = "CreateRouteTable"
	}
	if !reaches(c, r.target(), t.VpcID) {
		view.State = "blackhole"
	}
	if n, ok := interfaces.get(c, r.NetworkInterfaceID); ok && n.attachedTo(c) != nil {
		view.InstanceID, view.InstanceOwnerID = n.InstanceID, c.account.id
	}
	return view
}

// cameWithVPC reports whether a destination is one of the VPC's own blocks, whose route can only be redirected.
func (t *routeTable) cameWithVPC(c *call, to destination) bool {
	v, ok := vpcs.get(c, t.VpcID)
	return ok && slices.ContainsFunc(v.blocks(), func(b vpcBlock) bool { return destinationOf(b.CIDR) == to })
}

// PropagateRoute has a virtual private gateway announce an IPv4 or IPv6 block to a route table.
func (a *Account) PropagateRoute(region, tableID, gatewayID string, block netip.Prefix) {
	a.provide(region, func(c *call) {
		if t, ok := routeTables.get(c, tableID); ok {
			t.Propagated = append(t.Propagated, route{destination: destinationOf(block), GatewayID: gatewayID})
		}
	})
}

// findRoute returns a table and the index of its route to a destination, or -1. It rewrites the destination as EC2 stores it.
func findRoute(c *call, tableID string, to *destination) (t *routeTable, at int, err error) {
	t, tableErr := routeTables.find(c, tableID)
	normal, destinationErr := to.normal(c)
	if err := cmp.Or(tableErr, destinationErr); err != nil {
		return nil, 0, err
	}
	*to = normal
	ofEndpoint := slices.ContainsFunc(t.endpoints(c), func(e *vpcEndpoint) bool { return e.prefixListID() == to.DestinationPrefixListID })
	return t, slices.IndexFunc(t.Routes, func(r route) bool { return r.destination == *to }),
		c.valid(!ofEndpoint, "The route to %s belongs to a VPC endpoint", to.block())
}

func createRoute(c *call, in routeRequest) (reply, error) {
	t, at, err := findRoute(c, in.RouteTableID, &in.destination)
	if err != nil {
		return nil, err
	}
	r, err := in.resolve(c, t)
	if err := cmp.Or(err,
		c.valid(!t.cameWithVPC(c, in.destination), "The local route %s can only be replaced", in.block()),
		check(at < 0, "RouteAlreadyExists", "The route identified by %s already exists", in.block()),
	); err != nil {
		return nil, err
	}
	t.Routes = append(t.Routes, r)
	return done, nil
}

func replaceRoute(c *call, in struct {
	routeRequest
	LocalTarget bool
}) (reply, error) {
	t, at, err := findRoute(c, in.RouteTableID, &in.destination)
	if err != nil {
		return nil, err
	}
	r, local := route{destination: in.destination, GatewayID: localGateway}, t.cameWithVPC(c, in.destination)
	if in.LocalTarget {
		err = c.valid(local && len(in.targets()) == 0, "Only a route to the VPC's own block can have the local target, and then no other")
	} else if r, err = in.resolve(c, t); err == nil {
		err = c.valid(!local || r.toAppliance(), "The local route %s can only go to an interface, an endpoint or a NAT gateway", in.block())
	}
	if err := cmp.Or(err, t.requireRoute(at, in.destination)); err != nil {
		return nil, err
	}
	t.Routes[at] = r
	return done, nil
}

func deleteRoute(c *call, in struct {
	destination
	RouteTableID string
}) (reply, error) {
	t, at, err := findRoute(c, in.RouteTableID, &in.destination)
	if err == nil {
		err = cmp.Or(t.requireRoute(at, in.destination), c.valid(!t.cameWithVPC(c, in.destination), "The local route %s cannot be removed", in.block()))
	}
	if err != nil {
		return nil, err
	}
	t.Routes = slices.Delete(t.Routes, at, at+1)
	return done, nil
}

func (t *routeTable) requireRoute(at int, to destination) error {
	return check(at >= 0, "InvalidRoute.NotFound", "No route with destination %s in route table %s", to.block(), t.ID)
}
