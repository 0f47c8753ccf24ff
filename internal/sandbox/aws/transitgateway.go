package aws

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	switchedOn  = "enable"
	switchedOff = "disable"
	defaultASN  = "64512"
)

// modification tells a resource that is pending after a change from one that is pending because it is new.
type modification struct {
	Modified bool `json:"_modified"`
}

// begin starts the time in which a resource takes no other change.
func (m *modification) begin(c *call, of *meta) {
	m.Modified, of.ReadyAt = true, c.now.Add(c.durations().Transit)
}

// transitState is the state of a transit gateway or an attachment.
func (m modification) transitState(c *call, of *meta) string {
	switch {
	case !of.alive(c):
		return "deleted"
	case of.deleted():
		return "deleting"
	case of.pending(c) && m.Modified:
		return "modifying"
	case of.pending(c):
		return "pending"
	}
	return "available"
}

// requireState refuses a call on a resource that is in none of the states.
func requireState(c *call, r resource, states ...string) error {
	return check(slices.Contains(states, r.state(c)), "IncorrectState", "%s is in the invalid state %s", idOf(r), r.state(c))
}

// applySwitch applies an option that is enabled or disabled, if the request gives it.
func applySwitch(c *call, name string, setting *string, given string) error {
	*setting = cmp.Or(given, *setting)
	return c.oneOf(name, given, switchedOn, switchedOff)
}

type transitGateway struct {
	meta `json:"_meta"`
	modification
	OwnerID, Description, MulticastSupport string
	Options                                transitOptions
	CIDRBlocks                             []string
}

// transitOptions are the options that both a create and a modify take.
type transitOptions struct {
	AmazonSideAsn                string `xml:"amazonSideAsn"`
	AutoAcceptSharedAttachments  string `xml:"autoAcceptSharedAttachments"`
	DefaultRouteTableAssociation string `xml:"defaultRouteTableAssociation"`
	DefaultRouteTablePropagation string `xml:"defaultRouteTablePropagation"`
	DNSSupport                   string `xml:"dnsSupport"`
	VpnEcmpSupport               string `xml:"vpnEcmpSupport"`
}

var defaultTransitOptions = transitOptions{defaultASN, switchedOff, switchedOn, switchedOn, switchedOn, switchedOn}

var transitGateways = newKind[transitGateway](kindInfo{name: "transit-gateway", prefix: "tgw", notFound: "InvalidTransitGatewayID.NotFound", tombstone: time.Hour})

var transitGatewayActions = actions{
	"CreateTransitGateway": write(createTransitGateway),
	"ModifyTransitGateway": write(modifyTransitGateway),
	"DeleteTransitGateway": write(deleteTransitGateway),
	"DescribeTransitGateways": read(func(c *call, in struct {
		listing
		TransitGatewayIDs []string
	}) (reply, error) {
		return transitGatewayLister.describe(c, in.TransitGatewayIDs, in.listing)
	}),
}

var transitGatewayLister = lister[*transitGateway]{transitGateways, "transitGatewaySet", 1000, filters[*transitGateway]{
	"transit-gateway-id": is(idOf[*transitGateway]),
	"owner-id":           is(func(g *transitGateway) string { return g.OwnerID }),
	"state":              stateOf[*transitGateway],
}, (*transitGateway).view}

// ShareTransitGateway gives the account the use of a gateway that another one owns, and returns its ID. Attachments
// to it wait for an acceptance that never comes.
func (a *Account) ShareTransitGateway(region, ownerID string) (id string) {
	a.provide(region, func(c *call) {
		g := &transitGateway{meta: meta{Origin: byAWS}, OwnerID: ownerID, MulticastSupport: switchedOff, Options: defaultTransitOptions}
		id = transitGateways.add(c, g, nil).ID
	})
	return id
}

func (g *transitGateway) state(c *call) string { return g.transitState(c, &g.meta) }

func (g *transitGateway) view(c *call) reply {
	return reply{
		"transitGatewayId": g.ID, "state": g.state(c), "ownerId": g.OwnerID, "creationTime": timestamp(g.CreatedAt), "tagSet": g.Tags.set(),
		"transitGatewayArn": "arn:aws:ec2:" + c.region.name + ":" + g.OwnerID + ":transit-gateway/" + g.ID,
		"options": struct {
			transitOptions
			Multicast string `xml:"multicastSupport"`
			Blocks    reply  `xml:"transitGatewayCidrBlocks"`
		}{g.Options, g.MulticastSupport, items(g.CIDRBlocks)},
	}.optional("description", g.Description)
}

// with returns the options with the given ones laid over them.
func (o transitOptions) with(c *call, given transitOptions) (transitOptions, error) {
	o.AmazonSideAsn = cmp.Or(given.AmazonSideAsn, o.AmazonSideAsn)
	asn, _ := strconv.ParseInt(o.AmazonSideAsn, 10, 64) // what is no number is out of range too
	err := cmp.Or(
		c.valid(64512 <= asn && asn <= 65534 || 4200000000 <= asn && asn <= 4294967294, "The ASN %s is not a private one", o.AmazonSideAsn),
		applySwitch(c, "AutoAcceptSharedAttachments", &o.AutoAcceptSharedAttachments, given.AutoAcceptSharedAttachments),
		applySwitch(c, "DefaultRouteTableAssociation", &o.DefaultRouteTableAssociation, given.DefaultRouteTableAssociation),
		applySwitch(c, "DefaultRouteTablePropagation", &o.DefaultRouteTablePropagation, given.DefaultRouteTablePropagation),
		applySwitch(c, "DnsSupport", &o.DNSSupport, given.DNSSupport),
		applySwitch(c, "VpnEcmpSupport", &o.VpnEcmpSupport, given.VpnEcmpSupport))
	return o, err
}

// transitBlocks returns a gateway's blocks after a change.
func transitBlocks(c *call, have, add, remove []string) ([]string, error) {
	if unknown := except(remove, have); len(unknown) > 0 {
		return nil, c.valid(false, "The transit gateway has no CIDR block %s", unknown[0])
	}
	blocks := except(have, remove)
	for _, text := range add {
		block, err := netip.ParsePrefix(text)
		overlaps := slices.ContainsFunc(blocks, func(other string) bool { return netip.MustParsePrefix(other).Overlaps(block) })
		if err := cmp.Or(
			c.valid(err == nil && (block.Bits() <= 24 || block.Addr().Is6() && block.Bits() <= 64), "The CIDR block %s must be at least a /24, or a /64 for IPv6", text),
			c.valid(!overlaps, "The CIDR block %s overlaps another of the transit gateway", text),
		); err != nil {
			return nil, err
		}
		blocks = append(blocks, block.Masked().String())
	}
	return blocks, nil
}

func createTransitGateway(c *call, in struct {
	tagged
	Description string
	Options     struct {
		transitOptions
		MulticastSupport         string
		TransitGatewayCidrBlocks []string
	}
}) (reply, error) {
	options, optionErr := defaultTransitOptions.with(c, in.Options.transitOptions)
	blocks, blockErr := transitBlocks(c, nil, in.Options.TransitGatewayCidrBlocks, nil)
	g := &transitGateway{OwnerID: c.account.id, Description: in.Description, MulticastSupport: switchedOff, Options: options, CIDRBlocks: blocks}
	g.ReadyAt = c.now.Add(c.durations().Transit)
	err := cmp.Or(optionErr, blockErr,
		applySwitch(c, "MulticastSupport", &g.MulticastSupport, in.Options.MulticastSupport), transitGateways.create(c, g, in.tagged))
	return reply{"transitGateway": g.view(c)}, err
}

// findOwnTransitGateway does not find a gateway that is only shared with the account.
func findOwnTransitGateway(c *call, id string) (*transitGateway, error) {
	g, err := transitGateways.find(c, id)
	if err != nil {
		return nil, err
	}
	return g, cmp.Or(
		check(g.OwnerID == c.account.id && g.alive(c), transitGateways.notFound, "Transit Gateway %s was deleted or does not exist", id),
		requireState(c, g, "available"))
}

func modifyTransitGateway(c *call, in struct {
	TransitGatewayID string
	Description      *string
	Options          struct {
		transitOptions
		AddTransitGatewayCidrBlocks, RemoveTransitGatewayCidrBlocks []string
	}
}) (reply, error) {
	g, err := findOwnTransitGateway(c, in.TransitGatewayID)
	if err != nil {
		return nil, err
	}
	options, optionErr := g.Options.with(c, in.Options.transitOptions)
	blocks, blockErr := transitBlocks(c, g.CIDRBlocks, in.Options.AddTransitGatewayCidrBlocks, in.Options.RemoveTransitGatewayCidrBlocks)
	if err := cmp.Or(optionErr, blockErr); err != nil {
		return nil, err
	}
	g.Description, g.Options, g.CIDRBlocks = valueOr(in.Description, g.Description), options, blocks
	g.begin(c, &g.meta)
	return reply{"transitGateway": g.view(c)}, nil
}

func deleteTransitGateway(c *call, in struct{ TransitGatewayID string }) (reply, error) {
	g, err := findOwnTransitGateway(c, in.TransitGatewayID)
	if err != nil {
		return nil, err
	}
	if attached := transitAttachments.where(c, func(a *transitAttachment) bool { return a.TransitGatewayID == g.ID }); len(attached) > 0 {
		return nil, refuse("IncorrectState", "%s has non-deleted Transit Gateway Attachments: %s", g.ID, strings.Join(each(attached, idOf), ", "))
	}
	c.retire(g, c.durations().Transit)
	return reply{"transitGateway": g.view(c)}, nil
}
