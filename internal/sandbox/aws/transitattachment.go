package aws

import (
	"cmp"
	"slices"
	"time"
)

// transitAttachment ties a VPC to a transit gateway, through an interface in each of its subnets.
type transitAttachment struct {
	meta `json:"_meta"`
	modification
	TransitGatewayID, VpcID string
	SubnetIDs               []string
	Options                 attachmentOptions
	// Unaccepted is set while the owner of a shared gateway has not accepted it.
	Unaccepted bool
}

type attachmentOptions struct {
	ApplianceModeSupport            string `xml:"applianceModeSupport"`
	DNSSupport                      string `xml:"dnsSupport"`
	IPv6Support                     string `xml:"ipv6Support"`
	SecurityGroupReferencingSupport string `xml:"securityGroupReferencingSupport"`
}

var transitAttachments = newKind[transitAttachment](kindInfo{
	name: "transit-gateway-attachment", prefix: "tgw-attach", notFound: "InvalidTransitGatewayAttachmentID.NotFound", tombstone: time.Hour,
})

var transitAttachmentActions = actions{
	"CreateTransitGatewayVpcAttachment": write(createTransitAttachment),
	"ModifyTransitGatewayVpcAttachment": write(modifyTransitAttachment),
	"DeleteTransitGatewayVpcAttachment": write(deleteTransitAttachment),
	"DescribeTransitGatewayVpcAttachments": read(func(c *call, in struct {
		listing
		TransitGatewayAttachmentIDs []string
	}) (reply, error) {
		return transitAttachmentLister.describe(c, in.TransitGatewayAttachmentIDs, in.listing)
	}),
}

var transitAttachmentLister = lister[*transitAttachment]{transitAttachments, "transitGatewayVpcAttachments", 1000, filters[*transitAttachment]{
	"transit-gateway-attachment-id": is(idOf[*transitAttachment]),
	"transit-gateway-id":            is(func(a *transitAttachment) string { return a.TransitGatewayID }),
	"vpc-id":                        is((*transitAttachment).label),
	"state":                         stateOf[*transitAttachment],
}, (*transitAttachment).view}

func (a *transitAttachment) label() string  { return a.VpcID }
func (a *transitAttachment) uses() []string { return append([]string{a.VpcID}, a.SubnetIDs...) }

func (a *transitAttachment) state(c *call) string {
	if a.Unaccepted && !a.deleted() {
		return "pendingAcceptance"
	}
	return a.transitState(c, &a.meta)
}

func (a *transitAttachment) view(c *call) reply {
	return reply{
		"transitGatewayAttachmentId": a.ID, "transitGatewayId": a.TransitGatewayID, "vpcId": a.VpcID, "vpcOwnerId": c.account.id, "state": a.state(c),
		"subnetIds": items(a.SubnetIDs), "options": a.Options, "creationTime": timestamp(a.CreatedAt), "tagSet": a.Tags.set(),
	}
}

// attachedToTransit reports whether a VPC has a live attachment to a transit gateway.
func attachedToTransit(c *call, gatewayID, vpcID string) bool {
	return len(transitAttachments.where(c, func(a *transitAttachment) bool { return a.TransitGatewayID == gatewayID && a.VpcID == vpcID })) > 0
}

// configure gives the attachment these subnets and options, or changes nothing.
func (a *transitAttachment) configure(c *call, subnetIDs []string, given attachmentOptions) error {
	o := a.Options
	chosen, err := findEach(c, subnetIDs, subnets.find)
	err = cmp.Or(err,
		check(len(subnetIDs) > 0, "InsufficientSubnetsException", "An attachment needs at least one subnet"),
		applySwitch(c, "ApplianceModeSupport", &o.ApplianceModeSupport, given.ApplianceModeSupport),
		applySwitch(c, "DnsSupport", &o.DNSSupport, given.DNSSupport),
		applySwitch(c, "Ipv6Support", &o.IPv6Support, given.IPv6Support),
		applySwitch(c, "SecurityGroupReferencingSupport", &o.SecurityGroupReferencingSupport, given.SecurityGroupReferencingSupport))
	zones := map[string]bool{}
	for _, s := range chosen {
		err = cmp.Or(err,
			c.valid(s.VpcID == a.VpcID, "The subnet %s is not in %s", s.ID, a.VpcID),
			c.valid(!s.ipv6Only(), "The subnet %s has no IPv4 CIDR block", s.ID),
			check(!zones[s.Zone], "DuplicateSubnetsInSameZone", "Duplicate subnets for the zone %s", s.Zone),
			check(o.IPv6Support == switchedOff || s.IPv6.IsValid(), "InvalidParameterCombination", "The subnet %s has no IPv6 CIDR block", s.ID))
		zones[s.Zone] = true
	}
	if err != nil {
		return err
	}
	for _, s := range chosen {
		n := &networkInterface{meta: meta{Origin: byAWS}, Type: "transit_gateway", Description: a.interfaceDescription()}
		if !slices.Contains(a.SubnetIDs, s.ID) {
			if err := n.place(c, s, nil); err != nil {
				return err
			}
		}
	}
	a.release(c, except(a.SubnetIDs, subnetIDs))
	a.SubnetIDs, a.Options = distinct(subnetIDs), o
	return nil
}

func (a *transitAttachment) interfaceDescription() string {
	return "Network Interface for Transit Gateway Attachment " + a.ID
}

// release ends the attachment's interfaces in some subnets.
func (a *transitAttachment) release(c *call, subnetIDs []string) {
	for _, n := range interfaces.where(c, func(n *networkInterface) bool { return n.Description == a.interfaceDescription() }) {
		if slices.Contains(subnetIDs, n.SubnetID) {
			c.retire(n, c.durations().Transit)
		}
	}
}

func createTransitAttachment(c *call, in struct {
	TagSpecifications       []tagSpecification // unlike other creates, this one has the plural
	TransitGatewayID, VpcID string
	SubnetIDs               []string
	Options                 attachmentOptions
}) (reply, error) {
	g, gatewayErr := transitGateways.find(c, in.TransitGatewayID)
	_, vpcErr := vpcs.find(c, in.VpcID)
	if err := cmp.Or(gatewayErr, vpcErr); err != nil {
		return nil, err
	}
	a := &transitAttachment{
		TransitGatewayID: g.ID, VpcID: in.VpcID, Unaccepted: g.OwnerID != c.account.id,
		Options: attachmentOptions{switchedOff, switchedOn, switchedOff, switchedOn},
	}
	a.ReadyAt = c.now.Add(c.durations().Transit)
	if err := cmp.Or(
		requireState(c, g, "available", "modifying"),
		check(!attachedToTransit(c, g.ID, in.VpcID), "DuplicateTransitGatewayAttachment", "%s has non-deleted Transit Gateway Attachments with same VPC ID", g.ID),
		transitAttachments.create(c, a, tagged{in.TagSpecifications}),
		a.configure(c, in.SubnetIDs, in.Options),
	); err != nil {
		return nil, err
	}
	return reply{"transitGatewayVpcAttachment": a.view(c)}, nil
}

func modifyTransitAttachment(c *call, in struct {
	TransitGatewayAttachmentID    string
	AddSubnetIDs, RemoveSubnetIDs []string
	Options                       attachmentOptions
}) (reply, error) {
	a, err := transitAttachments.find(c, in.TransitGatewayAttachmentID)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(
		requireState(c, a, "available"),
		c.valid(len(except(in.RemoveSubnetIDs, a.SubnetIDs)) == 0, "A subnet to remove is not in %s", a.ID),
		check(len(except(in.AddSubnetIDs, a.SubnetIDs)) == len(in.AddSubnetIDs), "DuplicateSubnetsInSameZone", "A subnet to add is in %s already", a.ID),
	); err != nil {
		return nil, err
	}
	if err := a.configure(c, append(except(a.SubnetIDs, in.RemoveSubnetIDs), in.AddSubnetIDs...), in.Options); err != nil {
		return nil, err
	}
	a.begin(c, &a.meta)
	return reply{"transitGatewayVpcAttachment": a.view(c)}, nil
}

func deleteTransitAttachment(c *call, in struct{ TransitGatewayAttachmentID string }) (reply, error) {
	a, err := transitAttachments.find(c, in.TransitGatewayAttachmentID)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(
		check(a.alive(c), transitAttachments.notFound, "Transit Gateway Attachment %s was deleted or does not exist", a.ID),
		requireState(c, a, "available", "pendingAcceptance"),
	); err != nil {
		return nil, err
	}
	a.release(c, a.SubnetIDs)
	c.retire(a, c.durations().Transit)
	return reply{"transitGatewayVpcAttachment": a.view(c)}, nil
}
