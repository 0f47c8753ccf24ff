package azure

import (
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const (
	routeTables kind[armnetwork.RouteTable] = "Microsoft.Network/routeTables"
	routes      kind[armnetwork.Route]      = "Microsoft.Network/routeTables/routes"
)

func init() {
	routeTables.declare(rules[armnetwork.RouteTable]{
		traits: networkTraits,
		write: func(c *call, id resourceID, next, _ *armnetwork.RouteTable) error {
			p := ensure(&next.Properties)
			p.ResourceGUID, p.Subnets = c.resourceGUID(id), nil
			fallBack(&p.DisableBgpRoutePropagation, false)
			return nil
		},
		show: func(c *call, id resourceID, body *armnetwork.RouteTable) {
			body.Properties.Subnets = linksTo[armnetwork.Subnet](usersOfKind(c, subnets, id))
		},
		blocks: blockedByUsers[armnetwork.RouteTable]("InUseRouteTableCannotBeDeleted"),
	})
	routes.declare(rules[armnetwork.Route]{traits: heldIn("routes"), write: writeRoute})
}

func writeRoute(c *call, id resourceID, next, _ *armnetwork.Route) error {
	p := ensure(&next.Properties)
	fallBack(&p.HasBgpOverride, false)
	if !serviceTag.MatchString(value(p.AddressPrefix)) {
		if _, err := parsePrefixes(id, []*string{p.AddressPrefix}); err != nil {
			return err
		}
	}
	if (value(p.NextHopType) == armnetwork.RouteNextHopTypeVirtualAppliance) != (value(p.NextHopIPAddress) != "") {
		return invalid("InvalidNextHopIpAddress", "Route %s must have a next hop address if, and only if, its next hop is a VirtualAppliance.", id)
	}
	for _, other := range routes.under(c, id.parent()) {
		if !idOf(other.ID).is(id) && value(value(other.Properties).AddressPrefix) == *p.AddressPrefix {
			return invalid("RouteConflict", "Route %s conflicts with route %s. Two routes cannot have the same address prefix.", id.name(), *other.Name)
		}
	}
	return mustBeOneOf("nextHopType", p.NextHopType, armnetwork.PossibleRouteNextHopTypeValues())
}
