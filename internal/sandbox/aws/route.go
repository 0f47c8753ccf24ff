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
}

// destination holds one of its two blocks.
type destination struct {
	DestinationCidrBlock     string `xml:"destinationCidrBlock,omitempty"`
	DestinationIPv6CidrBlock string `xml:"destinationIpv6CidrBlock,omitempty"`
}

var routeActions = actions{"CreateRoute": write(createRoute), "ReplaceRoute": write(replaceRoute), "DeleteRoute": write(deleteRoute)}

func destinationOf(block netip.Prefix) destination {
	if block.Addr().Is6() {
		return destination{DestinationIPv6CidrBlock: block.String()}
	}
	return destination{DestinationCidrBlock: block.String()}
}

func (d destination) block() string { return d.DestinationCidrBlock + d.DestinationIPv6CidrBlock }

func (d destination) parse(c *call) (netip.Prefix, error) {
	switch {
	case d.DestinationIPv6CidrBlock == "":
		return parseBlock(c, d.DestinationCidrBlock)
	case d.DestinationCidrBlock == "":
		return parseIPv6Block(c, d.DestinationIPv6CidrBlock)
	}
	return netip.Prefix{}, refuse("InvalidParameterCombination", "A route has an IPv4 or an IPv6 destination, not both")
}

func localRoute(b vpcBlock) route {
	return route{destination: destinationOf(b.CIDR), GatewayID: localGateway}
}

type routeView struct {
	route
	PrefixListID string `xml:"destinationPrefixListId,omitempty"`
	State        string `xml:"state"`
	Origin       string `xml:"origin"`
}

func (t *routeTable) routeViews(c *call) []routeView {
	list := each(t.Routes, func(r route) routeView {
		if r.GatewayID == localGateway {
			return routeView{route: r, State: "active", Origin: "CreateRouteTable"}
		}
		return routeView{route: r, State: t.routeState(c, r), Origin: "CreateRoute"}
	})
	for _, e := range t.endpoints(c) {
		list = append(list, routeView{route{GatewayID: e.ID}, e.prefixListID(), "active", "CreateRoute"})
	}
	return list
}

func (t *routeTable) routeState(c *call, r route) string {
	if targetVPC(c, r) == t.VpcID {
		return "active"
	}
	return "blackhole"
}

// targetVPC returns the VPC that a route's target serves, or nothing if it is gone or detached.
func targetVPC(c *call, r route) string {
	if g, ok := internetGateways.get(c, r.GatewayID); ok {
		return g.VpcID
	}
	if g, ok := natGateways.get(c, r.NatGatewayID); ok {
		return g.VpcID
	}
	if n, ok := interfaces.get(c, r.NetworkInterfaceID); ok {
		return n.VpcID
	}
	if g, ok := egressGateways.get(c, r.EgressOnlyInternetGatewayID); ok {
		return g.VpcID
	}
	if g, ok := carrierGateways.get(c, r.CarrierGatewayID); ok {
		return g.VpcID
	}
	return ""
}

// findRoute returns a table and the index of its route to a destination, or -1. It rewrites the destination as EC2 stores it.
func findRoute(c *call, tableID string, to *destination) (t *routeTable, at int, err error) {
	t, tableErr := routeTables.find(c, tableID)
	block, blockErr := to.parse(c)
	if err := cmp.Or(tableErr, blockErr); err != nil {
		return nil, 0, err
	}
	*to = destinationOf(block)
	at = slices.IndexFunc(t.Routes, func(r route) bool { return r.destination == *to })
	return t, at, c.valid(at < 0 || t.Routes[at].GatewayID != localGateway, "The local route %s cannot be changed", block)
}

func (t *routeTable) checkTarget(c *call, r route) error {
	named := except([]string{r.GatewayID, r.NatGatewayID, r.NetworkInterfaceID, r.EgressOnlyInternetGatewayID, r.CarrierGatewayID}, []string{""})
	if len(named) != 1 {
		return refuse("InvalidParameterCombination", "A route needs exactly one gateway or network interface as its target")
	}
	id, ipv6 := named[0], r.DestinationIPv6CidrBlock
	code := map[string]string{
		r.GatewayID: "InvalidGatewayID.NotFound", r.NatGatewayID: "InvalidNatGatewayID.NotFound", r.NetworkInterfaceID: interfaces.notFound,
		r.EgressOnlyInternetGatewayID: egressGateways.notFound, r.CarrierGatewayID: carrierGateways.notFound,
	}[id]
	target, known := c.region.byID[id]
	return cmp.Or(
		check(known && target.base().visible(c) && target.base().alive(c), code, "The ID '%s' does not exist", id),
		c.valid(targetVPC(c, r) == t.VpcID, "Route table %s and %s belong to different networks", t.ID, id),
		c.valid(r.EgressOnlyInternetGatewayID == "" || ipv6 != "", "An egress-only gateway takes only IPv6 destinations"),
		c.valid(r.CarrierGatewayID == "" || ipv6 == "", "A carrier gateway takes only IPv4 destinations"),
		c.valid(r.NatGatewayID == "" || ipv6 == "" || ipv6 == nat64Prefix, "The only IPv6 destination of a NAT gateway is %s", nat64Prefix))
}

type routeRequest struct {
	route
	RouteTableID string
}

func createRoute(c *call, in routeRequest) (reply, error) {
	t, at, err := findRoute(c, in.RouteTableID, &in.destination)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(t.checkTarget(c, in.route), check(at < 0, "RouteAlreadyExists", "The route identified by %s already exists", in.block())); err != nil {
		return nil, err
	}
	t.Routes = append(t.Routes, in.route)
	return done, nil
}

func replaceRoute(c *call, in routeRequest) (reply, error) {
	t, at, err := findRoute(c, in.RouteTableID, &in.destination)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(t.checkTarget(c, in.route), t.requireRoute(at, in.destination)); err != nil {
		return nil, err
	}
	t.Routes[at] = in.route
	return done, nil
}

func deleteRoute(c *call, in struct {
	destination
	RouteTableID string
}) (reply, error) {
	t, at, err := findRoute(c, in.RouteTableID, &in.destination)
	if err == nil {
		err = t.requireRoute(at, in.destination)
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
