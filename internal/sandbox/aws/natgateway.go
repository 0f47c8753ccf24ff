package aws

import (
	"cmp"
	"time"
)

type natGateway struct {
	meta                        `json:"_meta"`
	VpcID, SubnetID             string
	Connectivity, AllocationID  string
	FailureCode, FailureMessage string
	InterfaceID                 string `json:"_interfaceID"`
	// Zones are the addresses that a regional gateway, which has no subnet, was given.
	Zones []natZoneAddress
}

var natGateways = newKind[natGateway](kindInfo{name: "natgateway", prefix: "nat", notFound: "NatGatewayNotFound", tombstone: time.Hour})

var natGatewayActions = actions{
	"CreateNatGateway": write(createNATGateway),
	"DeleteNatGateway": write(deleteNATGateway),
	"DescribeNatGateways": read(func(c *call, in struct {
		listing
		NatGatewayID []string
	}) (reply, error) {
		return natGatewayLister.describe(c, in.NatGatewayID, in.listing)
	}),
}

var natGatewayLister = lister[*natGateway]{natGateways, "natGatewaySet", 1000, filters[*natGateway]{
	"nat-gateway-id": is(idOf[*natGateway]),
	"vpc-id":         is(func(g *natGateway) string { return g.VpcID }),
	"subnet-id":      is(func(g *natGateway) string { return g.SubnetID }),
	"state":          stateOf[*natGateway],
}, (*natGateway).view}

func (g *natGateway) label() string  { return cmp.Or(g.SubnetID, g.VpcID) }
func (g *natGateway) uses() []string { return []string{g.VpcID} }

func (g *natGateway) state(c *call) string {
	switch {
	case g.FailureCode != "" && !g.pending(c):
		return "failed"
	case !g.alive(c):
		return "deleted"
	case g.deleted() && g.FailureCode == "":
		return "deleting"
	case g.pending(c):
		return "pending"
	}
	return "available"
}

func (g *natGateway) view(c *call) reply {
	ip := reply{"isPrimary": true}
	if g.AllocationID != "" {
		ip["allocationId"] = g.AllocationID
	}
	if n, ok := interfaces.get(c, g.InterfaceID); ok {
		ip["networkInterfaceId"], ip["privateIp"] = n.ID, n.PrivateIP
		if n.PublicIP != "" && !g.pending(c) {
			ip["publicIp"], ip["associationId"], ip["status"] = n.PublicIP, n.associationID(), "succeeded"
		}
	}
	view := reply{
		"natGatewayId": g.ID, "vpcId": g.VpcID, "availabilityMode": "zonal", "state": g.state(c), "connectivityType": g.Connectivity,
		"createTime": timestamp(g.CreatedAt), "natGatewayAddressSet": items([]reply{ip}), "tagSet": g.Tags.set(),
	}.optional("subnetId", g.SubnetID)
	if g.regional() {
		g.showRegional(c, view)
	}
	if g.state(c) == "deleted" {
		view["deleteTime"] = timestamp(g.GoneAt)
	}
	if g.state(c) == "failed" {
		view["failureCode"], view["failureMessage"] = g.FailureCode, g.FailureMessage
	}
	return view
}

type natGatewayRequest struct {
	tagged
	SubnetID, AllocationID, ConnectivityType, ClientToken string
	AvailabilityMode, VpcID                               string
	AvailabilityZoneAddress                               []natZoneRequest
}

func createNATGateway(c *call, in natGatewayRequest) (reply, error) {
	g, err := natGateways.createOnce(c, in.ClientToken, func() (*natGateway, error) { return in.create(c) })
	if err != nil {
		return nil, err
	}
	return reply{"natGateway": g.view(c), "clientToken": in.ClientToken}, nil
}

func (in natGatewayRequest) create(c *call) (*natGateway, error) {
	if in.AvailabilityMode == "regional" {
		return in.createRegional(c)
	}
	var ip *address
	s, err := subnets.find(c, in.SubnetID)
	if err == nil && in.ConnectivityType != "private" {
		ip, err = addresses.find(c, in.AllocationID)
	}
	if err := cmp.Or(err,
		c.oneOf("ConnectivityType", in.ConnectivityType, "public", "private"),
		c.oneOf("AvailabilityMode", in.AvailabilityMode, "zonal", "regional"),
		check(in.VpcID == "" && in.AvailabilityZoneAddress == nil, "InvalidParameterCombination", "Only a regional NAT gateway takes a VPC or zones"),
		c.valid(ip != nil || in.AllocationID == "", "A private NAT gateway takes no AllocationId"),
	); err != nil {
		return nil, err
	}
	if s.ipv6Only() || s.zoneType(c) != ordinaryZone {
		return nil, refuse("NotAvailableInZone", "NAT gateways need an IPv4 subnet outside Local and Wavelength zones, which %s is not", s.ID)
	}
	g := &natGateway{VpcID: s.VpcID, SubnetID: s.ID, AllocationID: in.AllocationID, Connectivity: cmp.Or(in.ConnectivityType, "public")}
	g.ReadyAt = c.now.Add(c.durations().NATGateway)
	if err := natGateways.create(c, g, in.tagged); err != nil {
		return nil, err
	}
	g.failLater(c, g.connect(c, s, ip))
	return g, nil
}

// failLater records a failure, if any, that AWS reports only after it has accepted the call.
func (g *natGateway) failLater(c *call, err error) {
	if err != nil {
		failure := c.explain(err)
		g.FailureCode, g.FailureMessage, g.GoneAt = failure.code, failure.message, g.ReadyAt
	}
}

func (g *natGateway) requireInternet(c *call) error {
	return check(hasInternetGateway(c, g.VpcID), "Gateway.NotAttached", "Network %s has no Internet gateway attached", g.VpcID)
}

// connect gives the gateway its interface and, unless it is private, its address.
func (g *natGateway) connect(c *call, s *subnet, ip *address) error {
	if ip != nil {
		if err := cmp.Or(ip.requireFree(c), g.requireInternet(c)); err != nil {
			return err
		}
	}
	n := &networkInterface{meta: meta{Origin: byAWS}, Type: "nat_gateway", Description: "Interface for NAT Gateway " + g.ID}
	if err := n.place(c, s, nil); err != nil {
		return err
	}
	g.InterfaceID = n.ID
	if ip != nil {
		ip.bind(c, n)
	}
	return nil
}

func deleteNATGateway(c *call, in struct{ NatGatewayID string }) (reply, error) {
	g, err := natGateways.find(c, in.NatGatewayID)
	if err != nil {
		return nil, err
	}
	if g.FailureCode != "" {
		g.FailureCode, g.FailureMessage = "", ""
		c.retire(g, 0)
	} else if !g.deleted() {
		c.retire(g, c.durations().NATGateway)
		if n, ok := interfaces.get(c, g.InterfaceID); ok {
			c.retire(n, c.durations().NATGateway)
		}
	}
	return reply{"natGatewayId": g.ID}, nil
}
