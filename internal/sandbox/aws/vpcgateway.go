package aws

import "cmp"

// vpcGateway is a gateway that is made in its VPC, and so needs no attaching.
type vpcGateway struct {
	meta  `json:"_meta"`
	VpcID string
}

type (
	egressGateway  struct{ vpcGateway }
	carrierGateway struct{ vpcGateway }
)

var (
	egressGateways  = newKind[egressGateway](kindInfo{name: "egress-only-internet-gateway", prefix: "eigw", notFound: "InvalidGatewayID.NotFound"})
	carrierGateways = newKind[carrierGateway](kindInfo{name: "carrier-gateway", prefix: "cagw", notFound: "InvalidCarrierGatewayID.NotFound"})
)

var vpcGatewayActions = actions{
	"CreateEgressOnlyInternetGateway": write(createEgressGateway),
	"DeleteEgressOnlyInternetGateway": write(deleteEgressGateway),
	"DescribeEgressOnlyInternetGateways": read(func(c *call, in struct {
		listing
		EgressOnlyInternetGatewayID []string
	}) (reply, error) {
		return egressGatewayLister.describe(c, in.EgressOnlyInternetGatewayID, in.listing)
	}),
	"CreateCarrierGateway": write(createCarrierGateway),
	"DeleteCarrierGateway": write(deleteCarrierGateway),
	"DescribeCarrierGateways": read(func(c *call, in struct {
		listing
		CarrierGatewayID []string
	}) (reply, error) {
		return carrierGatewayLister.describe(c, in.CarrierGatewayID, in.listing)
	}),
}

// EC2 filters egress-only gateways by their tags alone.
var egressGatewayLister = lister[*egressGateway]{egressGateways, "egressOnlyInternetGatewaySet", 255, nil, (*egressGateway).view}

var carrierGatewayLister = lister[*carrierGateway]{carrierGateways, "carrierGatewaySet", 1000, filters[*carrierGateway]{
	"carrier-gateway-id": is(idOf[*carrierGateway]),
	"vpc-id":             is(func(g *carrierGateway) string { return g.VpcID }),
	"owner-id":           ownerOf[*carrierGateway],
	"state":              stateOf[*carrierGateway],
}, (*carrierGateway).view}

func (g *vpcGateway) uses() []string { return []string{g.VpcID} }

func (g *egressGateway) view(*call) reply {
	return reply{"egressOnlyInternetGatewayId": g.ID, "attachmentSet": items([]reply{{"vpcId": g.VpcID, "state": "attached"}}), "tagSet": g.Tags.set()}
}

func (g *carrierGateway) view(c *call) reply {
	return reply{"carrierGatewayId": g.ID, "vpcId": g.VpcID, "state": g.state(c), "ownerId": c.account.id, "tagSet": g.Tags.set()}
}

// creationInVPC is the input of a call that makes something in a VPC under a token.
type creationInVPC struct {
	tagged
	VpcID, ClientToken string
}

func (k kind[T]) createInVPC(c *call, item T, in creationInVPC) (T, error) {
	return k.createOnce(c, in.ClientToken, func() (T, error) {
		_, err := vpcs.find(c, in.VpcID)
		return item, cmp.Or(err, k.create(c, item, in.tagged))
	})
}

func createEgressGateway(c *call, in creationInVPC) (reply, error) {
	g, err := egressGateways.createInVPC(c, &egressGateway{vpcGateway{VpcID: in.VpcID}}, in)
	if err != nil {
		return nil, err
	}
	return reply{"egressOnlyInternetGateway": g.view(c)}.optional("clientToken", in.ClientToken), nil
}

func createCarrierGateway(c *call, in creationInVPC) (reply, error) {
	g, err := carrierGateways.createInVPC(c, &carrierGateway{vpcGateway{VpcID: in.VpcID}}, in)
	if err != nil {
		return nil, err
	}
	return reply{"carrierGateway": g.view(c)}, nil
}

func deleteEgressGateway(c *call, in struct{ EgressOnlyInternetGatewayID string }) (reply, error) {
	g, err := egressGateways.find(c, in.EgressOnlyInternetGatewayID)
	if err == nil {
		c.retire(g, 0)
	}
	return reply{"returnCode": true}, err
}

func deleteCarrierGateway(c *call, in struct{ CarrierGatewayID string }) (reply, error) {
	g, err := carrierGateways.find(c, in.CarrierGatewayID)
	if err != nil {
		return nil, err
	}
	c.retire(g, 0)
	view := g.view(c)
	view["state"] = "deleting"
	return reply{"carrierGateway": view}, nil
}
