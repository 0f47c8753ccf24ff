package aws

import (
	"cmp"
	"slices"
	"strconv"
)

// routeTable has its VPC's ID as its alias if it is the main table.
type routeTable struct {
	meta         `json:"_meta"`
	VpcID        string
	Routes       []route
	Associations []association
	// Propagated are the routes that virtual private gateways announce.
	Propagated []route
}

// association has a subnet or a gateway, or neither when it is the main one.
type association struct {
	ID        string `json:"_id"`
	SubnetID  string
	GatewayID string
}

func (a association) main() bool { return a.SubnetID == "" && a.GatewayID == "" }

var routeTables = newKind[routeTable](kindInfo{name: "route-table", prefix: "rtb", notFound: "InvalidRouteTableID.NotFound"})

var routeTableActions = actions{
	"CreateRouteTable":             write(createRouteTable),
	"DeleteRouteTable":             write(deleteRouteTable),
	"AssociateRouteTable":          write(associateRouteTable),
	"DisassociateRouteTable":       write(disassociateRouteTable),
	"ReplaceRouteTableAssociation": write(replaceTableAssociation),
	"DescribeRouteTables": read(func(c *call, in struct {
		listing
		RouteTableID []string
	}) (reply, error) {
		return routeTableLister.describe(c, in.RouteTableID, in.listing)
	}),
}

var routeTableLister = lister[*routeTable]{routeTables, "routeTableSet", 100, filters[*routeTable]{
	"route-table-id":                         is(idOf[*routeTable]),
	"vpc-id":                                 is(func(t *routeTable) string { return t.VpcID }),
	"owner-id":                               ownerOf[*routeTable],
	"association.main":                       ofAssociations(func(a association) string { return strconv.FormatBool(a.main()) }),
	"association.gateway-id":                 ofAssociations(func(a association) string { return a.GatewayID }),
	"association.subnet-id":                  ofAssociations(func(a association) string { return a.SubnetID }),
	"association.route-table-association-id": ofAssociations(func(a association) string { return a.ID }),
	"route.destination-cidr-block":           ofRoutes(func(r routeView) string { return r.DestinationCidrBlock }),
	"route.destination-ipv6-cidr-block":      ofRoutes(func(r routeView) string { return r.DestinationIPv6CidrBlock }),
	"route.destination-prefix-list-id":       ofRoutes(func(r routeView) string { return r.DestinationPrefixListID }),
	"route.gateway-id":                       ofRoutes(func(r routeView) string { return r.GatewayID }),
	"route.egress-only-internet-gateway-id":  ofRoutes(func(r routeView) string { return r.EgressOnlyInternetGatewayID }),
	"route.nat-gateway-id":                   ofRoutes(func(r routeView) string { return r.NatGatewayID }),
	"route.state":                            ofRoutes(func(r routeView) string { return r.State }),
}, (*routeTable).view}

func ofAssociations(value func(association) string) func(*call, *routeTable) []string {
	return func(_ *call, t *routeTable) []string { return each(t.Associations, value) }
}

func ofRoutes(value func(routeView) string) func(*call, *routeTable) []string {
	return func(c *call, t *routeTable) []string { return each(t.routeViews(c), value) }
}

func (t *routeTable) label() string { return t.Alias }

func (t *routeTable) uses() []string {
	lists := except(each(t.Routes, func(r route) string { return r.DestinationPrefixListID }), []string{""})
	if t.Origin == withVPC {
		return lists
	}
	return append(lists, t.VpcID)
}

func (t *routeTable) view(c *call) reply {
	return reply{
		"routeTableId": t.ID, "vpcId": t.VpcID, "ownerId": c.account.id, "tagSet": t.Tags.set(),
		"routeSet":          items(t.routeViews(c)),
		"propagatingVgwSet": items(each(distinct(each(t.Propagated, route.target)), func(id string) reply { return reply{"gatewayId": id} })),
		"associationSet": items(each(t.Associations, func(a association) reply {
			return reply{
				"routeTableAssociationId": a.ID, "routeTableId": t.ID, "main": a.main(), "associationState": reply{"state": "associated"},
			}.optional("subnetId", a.SubnetID).optional("gatewayId", a.GatewayID)
		})),
	}
}

func newRouteTable(v *vpc) *routeTable {
	return &routeTable{VpcID: v.ID, Routes: each(v.blocks(), localRoute)}
}

func addMainRouteTable(c *call, v *vpc) {
	t := newRouteTable(v)
	t.Alias, t.Origin, t.Associations = v.ID, withVPC, []association{{ID: c.newID("rtbassoc")}}
	routeTables.add(c, t, nil)
}

func mainRouteTable(c *call, vpcID string) *routeTable {
	t, _ := routeTables.named(c, vpcID)
	return t
}

func createRouteTable(c *call, in creationInVPC) (reply, error) {
	t, err := routeTables.createOnce(c, in.ClientToken, func() (*routeTable, error) {
		v, err := vpcs.find(c, in.VpcID)
		if err != nil {
			return nil, err
		}
		t := newRouteTable(v)
		return t, routeTables.create(c, t, in.tagged)
	})
	if err != nil {
		return nil, err
	}
	return reply{"routeTable": t.view(c), "clientToken": in.ClientToken}, nil
}

func deleteRouteTable(c *call, in struct{ RouteTableID string }) (reply, error) {
	t, err := routeTables.find(c, in.RouteTableID)
	if err != nil {
		return nil, err
	}
	if len(t.Associations) > 0 {
		return nil, refuse("DependencyViolation", "The route-table '%s' has dependencies and cannot be deleted", t.ID)
	}
	for _, e := range t.endpoints(c) {
		e.RouteTableIDs = except(e.RouteTableIDs, []string{t.ID})
		c.touch(e)
	}
	c.retire(t, 0)
	return done, nil
}

func tablesWith(c *call, match func(association) bool) []*routeTable {
	return routeTables.where(c, func(t *routeTable) bool { return slices.ContainsFunc(t.Associations, match) })
}

// disassociate ends the associations that match, and reports whether there were any.
func disassociate(c *call, match func(association) bool) bool {
	tables := tablesWith(c, match)
	for _, t := range tables {
		t.Associations = slices.DeleteFunc(t.Associations, match)
		c.touch(t)
	}
	return len(tables) > 0
}

// mayServe refuses an association with a subnet or an internet gateway that the table does not suit.
func (t *routeTable) mayServe(c *call, a association) error {
	if a.GatewayID == "" {
		s, err := subnets.find(c, a.SubnetID)
		if err != nil {
			return err
		}
		return c.valid(t.VpcID == s.VpcID, "Route table %s and subnet %s belong to different networks", t.ID, s.ID)
	}
	g, err := internetGateways.find(c, a.GatewayID)
	if err != nil {
		return refuse("InvalidGatewayID.NotFound", "The gateway ID '%s' does not exist", a.GatewayID)
	}
	return cmp.Or(
		check(a.SubnetID == "", "InvalidParameterCombination", "Name a subnet or a gateway, not both"),
		c.valid(t.VpcID == g.VpcID, "Route table %s and gateway %s belong to different networks", t.ID, g.ID),
		c.valid(!slices.ContainsFunc(t.Routes, func(r route) bool { return !r.suitsEdge() }), "Route table %s has routes that a gateway's table cannot have", t.ID))
}

func associateRouteTable(c *call, in struct{ RouteTableID, SubnetID, GatewayID string }) (reply, error) {
	t, err := routeTables.find(c, in.RouteTableID)
	if err != nil {
		return nil, err
	}
	same := func(a association) bool { return a.SubnetID == in.SubnetID && a.GatewayID == in.GatewayID }
	wanted, at := association{SubnetID: in.SubnetID, GatewayID: in.GatewayID}, slices.IndexFunc(t.Associations, same)
	if err := cmp.Or(t.mayServe(c, wanted),
		check(at >= 0 || len(tablesWith(c, same)) == 0, "Resource.AlreadyAssociated", "The association for route table %s conflicts with an existing one", t.ID),
	); err != nil {
		return nil, err
	}
	if at < 0 {
		wanted.ID = c.newID("rtbassoc")
		at, t.Associations = len(t.Associations), append(t.Associations, wanted)
	}
	return reply{"associationId": t.Associations[at].ID, "associationState": reply{"state": "associated"}}, nil
}

func replaceTableAssociation(c *call, in struct{ AssociationID, RouteTableID string }) (reply, error) {
	named := func(a association) bool { return a.ID == in.AssociationID }
	holders := tablesWith(c, named)
	t, err := routeTables.find(c, in.RouteTableID)
	if err := cmp.Or(err, check(len(holders) > 0, "InvalidAssociationID.NotFound", "The association ID '%s' does not exist", in.AssociationID)); err != nil {
		return nil, err
	}
	moved := holders[0].Associations[slices.IndexFunc(holders[0].Associations, named)]
	if err := cmp.Or(c.valid(!moved.main(), "The sandbox cannot change a VPC's main route table"), t.mayServe(c, moved)); err != nil {
		return nil, err
	}
	disassociate(c, named)
	moved.ID = c.newID("rtbassoc")
	t.Associations = append(t.Associations, moved)
	return reply{"newAssociationId": moved.ID, "associationState": reply{"state": "associated"}}, nil
}

func disassociateRouteTable(c *call, in struct{ AssociationID string }) (reply, error) {
	if len(tablesWith(c, func(a association) bool { return a == association{ID: in.AssociationID} })) > 0 {
		return nil, c.valid(false, "Cannot disassociate the main route table association %s", in.AssociationID)
	}
	found := disassociate(c, func(a association) bool { return a.ID == in.AssociationID })
	return done, check(found, "InvalidAssociationID.NotFound", "The association ID '%s' does not exist", in.AssociationID)
}
