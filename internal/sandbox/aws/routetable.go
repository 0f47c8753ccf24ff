package aws

import (
	"cmp"
	"slices"
	"strconv"
)

const localGateway = "local"

// routeTable has its VPC's ID as its alias if it is the main table.
type routeTable struct {
	meta         `json:"_meta"`
	VpcID        string
	Routes       []route
	Associations []association
}

type route struct {
	DestinationCidrBlock string `xml:"destinationCidrBlock"`
	GatewayID            string `xml:"gatewayId,omitempty"`
	NatGatewayID         string `xml:"natGatewayId,omitempty"`
	NetworkInterfaceID   string `xml:"networkInterfaceId,omitempty"`
}

// association has no subnet when it is the main one.
type association struct {
	ID       string `json:"_id"`
	SubnetID string
}

var routeTables = newKind[routeTable](kindInfo{name: "route-table", prefix: "rtb", notFound: "InvalidRouteTableID.NotFound"})

var routeTableActions = actions{
	"CreateRouteTable":       write(createRouteTable),
	"DeleteRouteTable":       write(deleteRouteTable),
	"AssociateRouteTable":    write(associateRouteTable),
	"DisassociateRouteTable": write(disassociateRouteTable),
	"CreateRoute":            write(createRoute),
	"ReplaceRoute":           write(replaceRoute),
	"DeleteRoute":            write(deleteRoute),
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
	"association.main":                       ofAssociations(func(a association) string { return strconv.FormatBool(a.SubnetID == "") }),
	"association.subnet-id":                  ofAssociations(func(a association) string { return a.SubnetID }),
	"association.route-table-association-id": ofAssociations(func(a association) string { return a.ID }),
	"route.destination-cidr-block":           ofRoutes(func(r route) string { return r.DestinationCidrBlock }),
	"route.gateway-id":                       ofRoutes(func(r route) string { return r.GatewayID }),
	"route.nat-gateway-id":                   ofRoutes(func(r route) string { return r.NatGatewayID }),
	"route.state": func(c *call, t *routeTable) []string {
		return each(t.Routes, func(r route) string { return t.routeState(c, r) })
	},
}, (*routeTable).view}

func ofAssociations(value func(association) string) func(*call, *routeTable) []string {
	return func(_ *call, t *routeTable) []string { return each(t.Associations, value) }
}

func ofRoutes(value func(route) string) func(*call, *routeTable) []string {
	return func(_ *call, t *routeTable) []string { return each(t.Routes, value) }
}

func (t *routeTable) label() string { return t.Alias }

func (t *routeTable) uses() []string {
	if t.Origin == withVPC {
		return nil
	}
	return []string{t.VpcID}
}

func (t *routeTable) view(c *call) reply {
	type routeView struct {
		route
		State  string `xml:"state"`
		Origin string `xml:"origin"`
	}
	return reply{
		"routeTableId": t.ID, "vpcId": t.VpcID, "ownerId": c.account.id, "tagSet": t.Tags.set(),
		"routeSet": items(each(t.Routes, func(r route) routeView {
			if r.GatewayID == localGateway {
				return routeView{r, "active", "CreateRouteTable"}
			}
			return routeView{r, t.routeState(c, r), "CreateRoute"}
		})),
		"associationSet": items(each(t.Associations, func(a association) reply {
			return reply{
				"routeTableAssociationId": a.ID, "routeTableId": t.ID, "main": a.SubnetID == "", "associationState": reply{"state": "associated"},
			}.optional("subnetId", a.SubnetID)
		})),
	}
}

func (t *routeTable) routeState(c *call, r route) string {
	if r.GatewayID == localGateway || targetVPC(c, r) == t.VpcID {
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
	return ""
}

func newRouteTable(v *vpc) *routeTable {
	return &routeTable{VpcID: v.ID, Routes: []route{{DestinationCidrBlock: v.CIDR.String(), GatewayID: localGateway}}}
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

func createRouteTable(c *call, in struct {
	tagged
	VpcID, ClientToken string
}) (reply, error) {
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

func associateRouteTable(c *call, in struct{ RouteTableID, SubnetID string }) (reply, error) {
	t, tableErr := routeTables.find(c, in.RouteTableID)
	s, subnetErr := subnets.find(c, in.SubnetID)
	if err := cmp.Or(tableErr, subnetErr); err != nil {
		return nil, err
	}
	ofSubnet := func(a association) bool { return a.SubnetID == s.ID }
	at := slices.IndexFunc(t.Associations, ofSubnet)
	if at < 0 {
		if err := cmp.Or(
			c.valid(t.VpcID == s.VpcID, "Route table %s and subnet %s belong to different networks", t.ID, s.ID),
			check(len(tablesWith(c, ofSubnet)) == 0, "Resource.AlreadyAssociated", "The association for route table %s conflicts with an existing one", t.ID),
		); err != nil {
			return nil, err
		}
		at, t.Associations = len(t.Associations), append(t.Associations, association{c.newID("rtbassoc"), s.ID})
	}
	return reply{"associationId": t.Associations[at].ID, "associationState": reply{"state": "associated"}}, nil
}

func disassociateRouteTable(c *call, in struct{ AssociationID string }) (reply, error) {
	if len(tablesWith(c, func(a association) bool { return a == association{ID: in.AssociationID} })) > 0 {
		return nil, c.valid(false, "Cannot disassociate the main route table association %s", in.AssociationID)
	}
	found := disassociate(c, func(a association) bool { return a.ID == in.AssociationID })
	return done, check(found, "InvalidAssociationID.NotFound", "The association ID '%s' does not exist", in.AssociationID)
}

// findRoute returns a table, the destination as EC2 stores it, and its route's index or -1.
func findRoute(c *call, tableID, destination string) (t *routeTable, stored string, at int, err error) {
	t, tableErr := routeTables.find(c, tableID)
	block, blockErr := parseBlock(c, destination)
	if err := cmp.Or(tableErr, blockErr); err != nil {
		return nil, "", 0, err
	}
	at = slices.IndexFunc(t.Routes, func(r route) bool { return r.DestinationCidrBlock == block.String() })
	return t, block.String(), at, c.valid(at < 0 || t.Routes[at].GatewayID != localGateway, "The local route %s cannot be changed", block)
}

func (t *routeTable) checkTarget(c *call, r route) error {
	id := cmp.Or(r.GatewayID, r.NatGatewayID, r.NetworkInterfaceID)
	if id == "" || id != r.GatewayID+r.NatGatewayID+r.NetworkInterfaceID {
		return refuse("InvalidParameterCombination", "A route needs exactly one of GatewayId, NatGatewayId and NetworkInterfaceId")
	}
	code := map[string]string{
		r.GatewayID: "InvalidGatewayID.NotFound", r.NatGatewayID: "InvalidNatGatewayID.NotFound", r.NetworkInterfaceID: interfaces.notFound,
	}[id]
	target, known := c.region.byID[id]
	return cmp.Or(
		check(known && target.base().visible(c) && target.base().alive(c), code, "The ID '%s' does not exist", id),
		c.valid(targetVPC(c, r) == t.VpcID, "Route table %s and %s belong to different networks", t.ID, id))
}

type routeRequest struct {
	route
	RouteTableID string
}

func createRoute(c *call, in routeRequest) (reply, error) {
	t, destination, at, err := findRoute(c, in.RouteTableID, in.DestinationCidrBlock)
	if err != nil {
		return nil, err
	}
	in.DestinationCidrBlock = destination
	if err := cmp.Or(t.checkTarget(c, in.route), check(at < 0, "RouteAlreadyExists", "The route identified by %s already exists", destination)); err != nil {
		return nil, err
	}
	t.Routes = append(t.Routes, in.route)
	return done, nil
}

func replaceRoute(c *call, in routeRequest) (reply, error) {
	t, destination, at, err := findRoute(c, in.RouteTableID, in.DestinationCidrBlock)
	if err != nil {
		return nil, err
	}
	in.DestinationCidrBlock = destination
	if err := cmp.Or(t.checkTarget(c, in.route), t.requireRoute(at, destination)); err != nil {
		return nil, err
	}
	t.Routes[at] = in.route
	return done, nil
}

func deleteRoute(c *call, in struct{ RouteTableID, DestinationCidrBlock string }) (reply, error) {
	t, destination, at, err := findRoute(c, in.RouteTableID, in.DestinationCidrBlock)
	if err == nil {
		err = t.requireRoute(at, destination)
	}
	if err != nil {
		return nil, err
	}
	t.Routes = slices.Delete(t.Routes, at, at+1)
	return done, nil
}

func (t *routeTable) requireRoute(at int, destination string) error {
	return check(at >= 0, "InvalidRoute.NotFound", "No route with destination %s in route table %s", destination, t.ID)
}
