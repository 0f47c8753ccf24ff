package aws

import (
	"cmp"
	"slices"
	"time"
)

// vpcEndpoint is a gateway endpoint. Each of its route tables shows a route to its service's prefix list.
type vpcEndpoint struct {
	meta           `json:"_meta"`
	VpcID, Service string
	RouteTableIDs  []string
}

var vpcEndpoints = newKind[vpcEndpoint](kindInfo{name: "vpc-endpoint", prefix: "vpce", notFound: "InvalidVpcEndpointId.NotFound", tombstone: time.Minute})

var vpcEndpointActions = actions{
	"CreateVpcEndpoint":  write(createVPCEndpoint),
	"ModifyVpcEndpoint":  write(modifyVPCEndpoint),
	"DeleteVpcEndpoints": write(deleteVPCEndpoints),
	"DescribeVpcEndpoints": read(func(c *call, in struct {
		listing
		VpcEndpointID []string
	}) (reply, error) {
		return vpcEndpointLister.describe(c, in.VpcEndpointID, in.listing)
	}),
}

var vpcEndpointLister = lister[*vpcEndpoint]{vpcEndpoints, "vpcEndpointSet", 1000, filters[*vpcEndpoint]{
	"vpc-endpoint-id":    is(idOf[*vpcEndpoint]),
	"vpc-id":             is(func(e *vpcEndpoint) string { return e.VpcID }),
	"service-name":       is((*vpcEndpoint).label),
	"vpc-endpoint-type":  is(func(*vpcEndpoint) string { return "Gateway" }),
	"vpc-endpoint-state": stateOf[*vpcEndpoint],
}, (*vpcEndpoint).view}

func (e *vpcEndpoint) label() string        { return e.Service }
func (e *vpcEndpoint) uses() []string       { return []string{e.VpcID} }
func (e *vpcEndpoint) prefixListID() string { return "pl-" + digest(e.Service)[:8] }

func (e *vpcEndpoint) state(c *call) string {
	if e.alive(c) {
		return "available"
	}
	return "deleted"
}

func (e *vpcEndpoint) view(c *call) reply {
	return reply{
		"vpcEndpointId": e.ID, "vpcEndpointType": "Gateway", "vpcId": e.VpcID, "serviceName": e.Service, "state": e.state(c),
		"routeTableIdSet": items(e.RouteTableIDs), "creationTimestamp": timestamp(e.CreatedAt), "ownerId": c.account.id, "tagSet": e.Tags.set(),
	}
}

func (t *routeTable) endpoints(c *call) []*vpcEndpoint {
	return vpcEndpoints.where(c, func(e *vpcEndpoint) bool { return slices.Contains(e.RouteTableIDs, t.ID) })
}

// reroute adds some route tables and removes others, or changes nothing.
func (e *vpcEndpoint) reroute(c *call, add, remove []string) error {
	tables, err := findEach(c, add, routeTables.find)
	for _, t := range tables {
		rival := slices.ContainsFunc(t.endpoints(c), func(other *vpcEndpoint) bool { return other != e && other.Service == e.Service })
		err = cmp.Or(err,
			c.valid(t.VpcID == e.VpcID, "The route table %s does not belong to %s", t.ID, e.VpcID),
			check(!rival, "RouteAlreadyExists", "The route table %s already has a route to %s", t.ID, e.prefixListID()))
	}
	for _, id := range remove {
		err = cmp.Or(err, check(slices.Contains(e.RouteTableIDs, id), "InvalidParameter", "The route table %s is not associated with %s", id, e.ID))
	}
	if err == nil {
		e.RouteTableIDs = except(distinct(slices.Concat(e.RouteTableIDs, add)), remove)
	}
	return err
}

func createVPCEndpoint(c *call, in struct {
	creationInVPC
	ServiceName, VpcEndpointType string
	RouteTableID                 []string
}) (reply, error) {
	e, err := vpcEndpoints.createOnce(c, in.ClientToken, func() (*vpcEndpoint, error) {
		_, err := vpcs.find(c, in.VpcID)
		e, prefix := &vpcEndpoint{VpcID: in.VpcID, Service: in.ServiceName}, "com.amazonaws."+c.region.name
		return e, cmp.Or(err,
			c.oneOf("VpcEndpointType", in.VpcEndpointType, "Gateway"),
			check(e.Service == prefix+".s3" || e.Service == prefix+".dynamodb", "InvalidServiceName", "The gateway service '%s' does not exist", e.Service),
			e.reroute(c, in.RouteTableID, nil),
			vpcEndpoints.create(c, e, in.tagged))
	})
	if err != nil {
		return nil, err
	}
	return reply{"vpcEndpoint": e.view(c)}.optional("clientToken", in.ClientToken), nil
}

func findLiveEndpoint(c *call, id, notFound string) (*vpcEndpoint, error) {
	e, err := vpcEndpoints.find(c, id)
	return e, check(err == nil && !e.deleted(), notFound, "The VPC endpoint '%s' does not exist", id)
}

func modifyVPCEndpoint(c *call, in struct {
	VpcEndpointID                       string
	AddRouteTableID, RemoveRouteTableID []string
}) (reply, error) {
	e, err := findLiveEndpoint(c, in.VpcEndpointID, vpcEndpoints.notFound)
	if err != nil {
		return nil, err
	}
	return done, e.reroute(c, in.AddRouteTableID, in.RemoveRouteTableID)
}

func deleteVPCEndpoints(c *call, in struct{ VpcEndpointID []string }) (reply, error) {
	_, failed := tryEach(c, in.VpcEndpointID, func(id string) error {
		e, err := findLiveEndpoint(c, id, "InvalidVpcEndpoint.NotFound")
		if err == nil {
			e.RouteTableIDs = nil
			c.retire(e, 0)
		}
		return err
	})
	return reply{"unsuccessful": items(failed)}, c.required("VpcEndpointId", len(in.VpcEndpointID) > 0)
}
