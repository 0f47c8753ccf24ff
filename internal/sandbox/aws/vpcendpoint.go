package aws

import (
	"cmp"
	"slices"
	"time"
)

// The types of endpoint.
const (
	gatewayEndpoint   = "Gateway"
	interfaceEndpoint = "Interface"
	applianceEndpoint = "GatewayLoadBalancer"
	latticeEndpoint   = "ServiceNetwork"
)

// vpcEndpoint leads from a VPC to a service. A gateway endpoint shows in each of its route tables as a route to the
// service's prefix list; the other types have an interface in each of their subnets.
type vpcEndpoint struct {
	meta                             `json:"_meta"`
	VpcID, Service, Type             string
	ServiceRegion, ServiceNetworkARN string
	endpointSettings
	InterfaceIDs []string `json:"_interfaceIDs"`
	// Held is the state of an endpoint that its service has not accepted.
	Held string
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
	"vpc-endpoint-type":  is((*vpcEndpoint).endpointType),
	"vpc-endpoint-state": stateOf[*vpcEndpoint],
}, (*vpcEndpoint).view}

func (e *vpcEndpoint) label() string        { return e.Service }
func (e *vpcEndpoint) uses() []string       { return append([]string{e.VpcID}, e.GroupIDs...) }
func (e *vpcEndpoint) prefixListID() string { return "pl-" + digest(e.Service)[:8] }
func (e *vpcEndpoint) endpointType() string { return cmp.Or(e.Type, gatewayEndpoint) }

func (e *vpcEndpoint) isOneOf(types ...string) bool { return slices.Contains(types, e.endpointType()) }

func (e *vpcEndpoint) state(c *call) string {
	switch {
	case !e.alive(c):
		return "deleted"
	case e.deleted():
		return "deleting"
	case e.Held != "":
		return e.Held
	case e.pending(c):
		return "pending"
	}
	return "available"
}

// delay is how long the endpoint takes to come, change or go.
func (e *vpcEndpoint) delay(c *call) time.Duration {
	if e.isOneOf(gatewayEndpoint) {
		return 0
	}
	return c.durations().LoadBalancer
}

func (e *vpcEndpoint) view(c *call) reply {
	view := reply{
		"vpcEndpointId": e.ID, "vpcEndpointType": e.endpointType(), "vpcId": e.VpcID, "state": e.state(c),
		"routeTableIdSet": items(e.RouteTableIDs), "subnetIdSet": items(e.SubnetIDs), "groupSet": groupSet(c, e.GroupIDs),
		"networkInterfaceIdSet": items(e.InterfaceIDs), "privateDnsEnabled": e.PrivateDNS, "ipAddressType": cmp.Or(e.IPAddressType, "ipv4"),
		"creationTimestamp": timestamp(e.CreatedAt), "ownerId": c.account.id, "requesterManaged": false, "tagSet": e.Tags.set(),
		"dnsOptions": reply{
			"dnsRecordIpType": cmp.Or(e.DNS.DNSRecordIPType, "ipv4"), "privateDnsSpecifiedDomainSet": items(e.DNS.PrivateDNSSpecifiedDomain),
		}.optional("privateDnsPreference", e.DNS.PrivateDNSPreference),
	}
	if e.isOneOf(gatewayEndpoint, interfaceEndpoint) {
		view["policyDocument"] = cmp.Or(e.Policy, fullAccessPolicy)
	}
	if e.isOneOf(interfaceEndpoint) {
		view["dnsEntrySet"] = items([]reply{{"dnsName": e.ID + "." + c.region.name + ".vpce.amazonaws.com", "hostedZoneId": hostedZoneID}})
	}
	return view.optional("serviceName", e.Service).optional("serviceNetworkArn", e.ServiceNetworkARN).
		optional("serviceRegion", cmp.Or(e.ServiceRegion, c.region.name))
}

func (t *routeTable) endpoints(c *call) []*vpcEndpoint {
	return vpcEndpoints.where(c, func(e *vpcEndpoint) bool { return slices.Contains(e.RouteTableIDs, t.ID) })
}

type endpointRequest struct {
	creationInVPC
	endpointOptions
	ServiceName, VpcEndpointType, ServiceRegion, ServiceNetworkARN string
	RouteTableID, SubnetID, SecurityGroupID                        []string
}

func createVPCEndpoint(c *call, in endpointRequest) (reply, error) {
	e, err := vpcEndpoints.createOnce(c, in.ClientToken, func() (*vpcEndpoint, error) { return in.create(c) })
	if err != nil {
		return nil, err
	}
	return reply{"vpcEndpoint": e.view(c)}.optional("clientToken", in.ClientToken), nil
}

func (in endpointRequest) create(c *call) (*vpcEndpoint, error) {
	e := &vpcEndpoint{
		VpcID: in.VpcID, Service: in.ServiceName, Type: cmp.Or(in.VpcEndpointType, gatewayEndpoint),
		ServiceRegion: in.ServiceRegion, ServiceNetworkARN: in.ServiceNetworkARN,
	}
	_, err := vpcs.find(c, in.VpcID)
	if err := cmp.Or(err,
		c.oneOf("VpcEndpointType", in.VpcEndpointType, gatewayEndpoint, interfaceEndpoint, applianceEndpoint, latticeEndpoint),
		e.connect(c),
		vpcEndpoints.create(c, e, in.tagged),
	); err != nil {
		return nil, err
	}
	if len(in.SecurityGroupID) == 0 && e.isOneOf(interfaceEndpoint, latticeEndpoint) {
		in.SecurityGroupID = []string{defaultGroup(c, e.VpcID).ID}
	}
	return e, e.change(c, endpointChange{
		endpointOptions: in.endpointOptions, AddRouteTableID: in.RouteTableID, AddSubnetID: in.SubnetID, AddSecurityGroupID: in.SecurityGroupID,
	})
}

func findLiveEndpoint(c *call, id, notFound string) (*vpcEndpoint, error) {
	e, err := vpcEndpoints.find(c, id)
	return e, check(err == nil && e.alive(c), notFound, "The VPC endpoint '%s' does not exist", id)
}

func modifyVPCEndpoint(c *call, in struct {
	VpcEndpointID string
	endpointChange
}) (reply, error) {
	e, err := findLiveEndpoint(c, in.VpcEndpointID, vpcEndpoints.notFound)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(
		check(e.state(c) == "available", "InvalidState", "The endpoint %s is %s", e.ID, e.state(c)),
		check(in.DNSOptions == nil || !e.isOneOf(latticeEndpoint), "InvalidParameter", "The DNS options of a service network endpoint cannot be modified"),
	); err != nil {
		return nil, err
	}
	return done, e.change(c, in.endpointChange)
}

func deleteVPCEndpoints(c *call, in struct{ VpcEndpointID []string }) (reply, error) {
	_, failed := tryEach(c, in.VpcEndpointID, func(id string) error {
		e, err := findLiveEndpoint(c, id, "InvalidVpcEndpoint.NotFound")
		if err != nil || e.deleted() {
			return err
		}
		e.RouteTableIDs = nil
		c.retire(e, e.delay(c))
		for _, n := range liveInterfaces(c, e.InterfaceIDs) {
			c.retire(n, e.delay(c))
		}
		return nil
	})
	return reply{"unsuccessful": items(failed)}, c.required("VpcEndpointId", len(in.VpcEndpointID) > 0)
}
