package aws

import "cmp"

type internetGateway struct {
	meta  `json:"_meta"`
	VpcID string // empty while detached
}

var internetGateways = newKind[internetGateway](kindInfo{name: "internet-gateway", prefix: "igw", notFound: "InvalidInternetGatewayID.NotFound"})

var internetGatewayActions = actions{
	"CreateInternetGateway": write(createInternetGateway),
	"AttachInternetGateway": write(attachInternetGateway),
	"DetachInternetGateway": write(detachInternetGateway),
	"DeleteInternetGateway": write(deleteInternetGateway),
	"DescribeInternetGateways": read(func(c *call, in struct {
		listing
		InternetGatewayID []string
	}) (reply, error) {
		return internetGatewayLister.describe(c, in.InternetGatewayID, in.listing)
	}),
}

var internetGatewayLister = lister[*internetGateway]{internetGateways, "internetGatewaySet", 1000, filters[*internetGateway]{
	"internet-gateway-id": is(idOf[*internetGateway]),
	"owner-id":            ownerOf[*internetGateway],
	"attachment.vpc-id":   func(_ *call, g *internetGateway) []string { return g.uses() },
	"attachment.state": func(_ *call, g *internetGateway) []string {
		return each(g.uses(), func(string) string { return "available" })
	},
}, (*internetGateway).view}

func (g *internetGateway) uses() []string {
	if g.VpcID == "" {
		return nil
	}
	return []string{g.VpcID}
}

func (g *internetGateway) view(c *call) reply {
	return reply{
		"internetGatewayId": g.ID, "ownerId": c.account.id, "tagSet": g.Tags.set(),
		"attachmentSet": items(each(g.uses(), func(id string) reply { return reply{"vpcId": id, "state": "available"} })),
	}
}

func hasInternetGateway(c *call, vpcID string) bool {
	return len(internetGateways.where(c, func(g *internetGateway) bool { return g.VpcID == vpcID })) > 0
}

func createInternetGateway(c *call, in tagged) (reply, error) {
	g := &internetGateway{}
	if err := internetGateways.create(c, g, in); err != nil {
		return nil, err
	}
	return reply{"internetGateway": g.view(c)}, nil
}

type gatewayAttachment struct{ InternetGatewayID, VpcID string }

func (in gatewayAttachment) find(c *call) (*internetGateway, error) {
	g, gatewayErr := internetGateways.find(c, in.InternetGatewayID)
	_, vpcErr := vpcs.find(c, in.VpcID)
	return g, cmp.Or(gatewayErr, vpcErr)
}

func attachInternetGateway(c *call, in gatewayAttachment) (reply, error) {
	g, err := in.find(c)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(
		check(g.VpcID == "", "Resource.AlreadyAssociated", "resource %s is already attached to network %s", g.ID, g.VpcID),
		c.valid(!hasInternetGateway(c, in.VpcID), "Network %s already has an internet gateway attached", in.VpcID),
	); err != nil {
		return nil, err
	}
	g.VpcID = in.VpcID
	return done, nil
}

func detachInternetGateway(c *call, in gatewayAttachment) (reply, error) {
	g, err := in.find(c)
	if err != nil {
		return nil, err
	}
	public := interfaces.where(c, func(n *networkInterface) bool { return n.VpcID == in.VpcID && n.PublicIP != "" && !n.Carrier })
	if err := cmp.Or(
		check(g.VpcID == in.VpcID, "Gateway.NotAttached", "resource %s is not attached to network %s", g.ID, in.VpcID),
		check(len(tablesWith(c, func(a association) bool { return a.GatewayID == g.ID })) == 0, "DependencyViolation", "The gateway %s has a route table", g.ID),
		check(len(public) == 0 && len(regionalGatewaysIn(c, in.VpcID)) == 0, "DependencyViolation", "Network %s has some mapped public address(es). Unmap them before detaching the gateway", in.VpcID),
	); err != nil {
		return nil, err
	}
	g.VpcID = ""
	return done, nil
}

func deleteInternetGateway(c *call, in struct{ InternetGatewayID string }) (reply, error) {
	g, err := internetGateways.find(c, in.InternetGatewayID)
	if err != nil {
		return nil, err
	}
	if g.VpcID != "" {
		return nil, refuse("DependencyViolation", "The internet-gateway '%s' has dependencies and cannot be deleted", g.ID)
	}
	c.retire(g, 0)
	return done, nil
}
