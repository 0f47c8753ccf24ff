package aws

import (
	"cmp"
	"slices"
	"strings"
)

// routeTarget is a resource that a route can point at.
type routeTarget interface {
	resource
	// routesFor reports whether it takes traffic from a VPC.
	routesFor(c *call, vpcID string) bool
}

func (g *internetGateway) routesFor(_ *call, vpcID string) bool  { return g.VpcID == vpcID }
func (g *natGateway) routesFor(_ *call, vpcID string) bool       { return g.VpcID == vpcID }
func (g *vpcGateway) routesFor(_ *call, vpcID string) bool       { return g.VpcID == vpcID }
func (n *networkInterface) routesFor(_ *call, vpcID string) bool { return n.VpcID == vpcID }

func (p *peering) routesFor(_ *call, vpcID string) bool { return p.joins(vpcID) }

func (g *transitGateway) routesFor(c *call, vpcID string) bool {
	return attachedToTransit(c, g.ID, vpcID)
}

func (e *vpcEndpoint) routesFor(_ *call, vpcID string) bool {
	return e.VpcID == vpcID && e.isOneOf(applianceEndpoint)
}

// trustedTargets start the names of targets that are not simulated, and so always work.
var trustedTargets = []string{localGateway, "vgw-", "lgw-", "arn:aws:networkmanager:"}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// reaches reports whether a target is there, and takes traffic from a VPC.
func reaches(c *call, id, vpcID string) bool {
	target, ok := c.region.byID[id].(routeTarget)
	return hasAnyPrefix(id, trustedTargets...) || ok && target.base().alive(c) && target.routesFor(c, vpcID)
}

// target returns the one target of a stored route.
func (r route) target() string {
	return cmp.Or(r.GatewayID, r.NatGatewayID, r.NetworkInterfaceID, r.EgressOnlyInternetGatewayID, r.CarrierGatewayID,
		r.TransitGatewayID, r.VpcPeeringConnectionID, r.LocalGatewayID, r.CoreNetworkARN)
}

func (r route) toAppliance() bool { return hasAnyPrefix(r.target(), "eni-", "vpce-", "nat-") }

// suitsEdge reports whether the table of an internet gateway may have the route.
func (r route) suitsEdge() bool { return hasAnyPrefix(r.target(), localGateway, "eni-", "vpce-") }

type routeRequest struct {
	route
	RouteTableID, InstanceID, VpcEndpointID string
}

// namedTarget is a target in a request, with what its parameter accepts.
type namedTarget struct {
	id, notFound string
	prefixes     []string
}

func (in routeRequest) targets() []namedTarget {
	return slices.DeleteFunc([]namedTarget{
		{in.GatewayID, "InvalidGatewayID.NotFound", []string{"igw-", "vgw-"}},
		{in.NatGatewayID, "InvalidNatGatewayID.NotFound", []string{"nat-"}},
		{in.NetworkInterfaceID, interfaces.notFound, []string{"eni-"}},
		{in.InstanceID, instances.notFound, []string{"i-"}},
		{in.EgressOnlyInternetGatewayID, egressGateways.notFound, []string{"eigw-"}},
		{in.CarrierGatewayID, carrierGateways.notFound, []string{"cagw-"}},
		{in.TransitGatewayID, "InvalidTransitGatewayID.NotFound", []string{"tgw-"}},
		{in.VpcPeeringConnectionID, "InvalidVpcPeeringConnectionID.NotFound", []string{"pcx-"}},
		{in.VpcEndpointID, vpcEndpoints.notFound, []string{"vpce-"}},
		{in.LocalGatewayID, "InvalidLocalGatewayID.NotFound", []string{"lgw-"}},
		{in.CoreNetworkARN, "InvalidCoreNetworkArn.NotFound", []string{"arn:aws:networkmanager:"}},
	}, func(t namedTarget) bool { return t.id == "" })
}

func (t namedTarget) check(c *call) error {
	r, known := c.region.byID[t.id]
	exists := hasAnyPrefix(t.id, trustedTargets...) || known && r.base().visible(c) && r.base().alive(c)
	return check(exists && hasAnyPrefix(t.id, t.prefixes...), t.notFound, "The ID '%s' does not exist", t.id)
}

// resolve returns the route as EC2 stores it: an instance as its interface, and an endpoint as a gateway.
func (in routeRequest) resolve(c *call, t *routeTable) (route, error) {
	r, named := in.route, in.targets()
	if len(named) != 1 {
		return r, refuse("InvalidParameterCombination", "A route needs exactly one target")
	}
	if list := r.DestinationPrefixListID; list != "" {
		named = append(named, namedTarget{list, "InvalidPrefixListID.NotFound", []string{"pl-"}})
	}
	if err := cmp.Or(each(named, func(t namedTarget) error { return t.check(c) })...); err != nil {
		return r, err
	}
	r.GatewayID = cmp.Or(r.GatewayID, in.VpcEndpointID)
	if i, ok := instances.get(c, in.InstanceID); ok {
		if len(i.InterfaceIDs) != 1 {
			return r, refuse("InvalidInstanceID", "There are multiple interfaces attached to instance '%s'. Name one of them", i.ID)
		}
		r.NetworkInterfaceID = i.InterfaceIDs[0]
	}
	return r, t.mayHave(c, r)
}

func (t *routeTable) mayHave(c *call, r route) error {
	ipv6, works := r.DestinationIPv6CidrBlock, reaches(c, r.target(), t.VpcID)
	edge := slices.ContainsFunc(t.Associations, func(a association) bool { return a.GatewayID != "" })
	return cmp.Or(
		// To a VPC, a transit gateway does not exist until it is attached.
		check(works || r.TransitGatewayID == "", "InvalidTransitGatewayID.NotFound", "The transitGateway ID '%s' does not exist", r.TransitGatewayID),
		c.valid(works, "Route table %s and %s belong to different networks", t.ID, r.target()),
		c.valid(!edge || r.suitsEdge(), "The table of a gateway can only route to interfaces and endpoints"),
		c.valid(r.DestinationPrefixListID == "" || !hasAnyPrefix(r.GatewayID, "vpce-"), "A route to an endpoint takes no prefix list"),
		c.valid(r.EgressOnlyInternetGatewayID == "" || r.DestinationCidrBlock == "", "An egress-only gateway takes only IPv6 destinations"),
		c.valid(r.CarrierGatewayID == "" || ipv6 == "", "A carrier gateway takes only IPv4 destinations"),
		c.valid(r.NatGatewayID == "" || ipv6 == "" || ipv6 == nat64Prefix, "The only IPv6 destination of a NAT gateway is %s", nat64Prefix))
}
