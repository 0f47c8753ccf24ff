package aws

import (
	"cmp"
	"net/netip"
	"slices"
	"time"
)

const peeringRequestLife = 7 * 24 * time.Hour

// peering is one side's record of a peering connection. Where the sides differ in account or region each has its own,
// with its own tags.
type peering struct {
	meta `json:"_meta"`
	peeringTerms
}

// peeringTerms are what the two sides' records have in common.
type peeringTerms struct {
	Requester, Accepter peeringSide
	Accepted            bool
	// Ending is the state from GoneAt on. A request that nobody answers has its end set from the start.
	Ending string `json:"_ending"`
	Reason string `json:"_reason"`
}

type peeringSide struct {
	OwnerID, Region, VpcID string
	ResolvesDNS            bool
}

var peerings = newKind[peering](kindInfo{name: "vpc-peering-connection", prefix: "pcx", notFound: "InvalidVpcPeeringConnectionID.NotFound", tombstone: 2 * time.Hour})

var peeringActions = actions{
	"CreateVpcPeeringConnection":        write(createPeering),
	"AcceptVpcPeeringConnection":        write(acceptPeering),
	"RejectVpcPeeringConnection":        write(rejectPeering),
	"ModifyVpcPeeringConnectionOptions": write(modifyPeeringOptions),
	"DeleteVpcPeeringConnection":        write(deletePeering),
	"DescribeVpcPeeringConnections": read(func(c *call, in struct {
		listing
		VpcPeeringConnectionID []string
	}) (reply, error) {
		return peeringLister.describe(c, in.VpcPeeringConnectionID, in.listing)
	}),
}

var peeringLister = lister[*peering]{peerings, "vpcPeeringConnectionSet", 1000, filters[*peering]{
	"vpc-peering-connection-id": is(idOf[*peering]),
	"requester-vpc-info.vpc-id": is(func(p *peering) string { return p.Requester.VpcID }),
	"accepter-vpc-info.vpc-id":  is(func(p *peering) string { return p.Accepter.VpcID }),
	"status-code":               stateOf[*peering],
}, (*peering).view}

func (p *peering) state(c *call) string {
	switch {
	case !p.alive(c):
		return p.Ending
	case p.Accepted && p.pending(c):
		return "provisioning"
	case p.Accepted:
		return "active"
	case p.pending(c):
		return "initiating-request"
	}
	return "pending-acceptance"
}

// joins reports whether one of the sides is that VPC.
func (p *peering) joins(vpcID string) bool {
	return p.Requester.VpcID == vpcID || p.Accepter.VpcID == vpcID
}

func (p *peering) view(c *call) reply {
	state := p.state(c)
	view := reply{
		"vpcPeeringConnectionId": p.ID, "status": reply{"code": state, "message": cmp.Or(p.Reason, state)}, "tagSet": p.Tags.set(),
		"requesterVpcInfo": p.Requester.view(c, p.alive(c)), "accepterVpcInfo": p.Accepter.view(c, p.alive(c) && p.Accepted),
	}
	if p.Ending == "expired" {
		view["expirationTime"] = timestamp(p.GoneAt)
	}
	return view
}

func (s peeringSide) view(c *call, detailed bool) reply {
	view := reply{"ownerId": s.OwnerID, "region": s.Region, "vpcId": s.VpcID}
	if v, ok := s.vpc(c); ok && detailed {
		view["cidrBlock"] = v.CIDR
		view["cidrBlockSet"] = items(each(v.ranges("ipv4"), func(b netip.Prefix) reply { return reply{"cidrBlock": b} }))
		view["ipv6CidrBlockSet"] = items(each(v.ranges("ipv6"), func(b netip.Prefix) reply { return reply{"ipv6CidrBlock": b} }))
		view["peeringOptions"] = reply{
			"allowDnsResolutionFromRemoteVpc":            s.ResolvesDNS,
			"allowEgressFromLocalClassicLinkToRemoteVpc": false, "allowEgressFromLocalVpcToRemoteClassicLink": false,
		}
	}
	return view
}

func (s peeringSide) isCaller(c *call) bool {
	return s.OwnerID == c.account.id && s.Region == c.region.name
}

func (s peeringSide) requireCaller(c *call) error {
	return check(s.isCaller(c), "OperationNotPermitted", "Only the account %s in %s can do this for %s", s.OwnerID, s.Region, s.VpcID)
}

func (s peeringSide) vpc(c *call) (*vpc, bool) {
	owner, known := c.account.cloud.accounts[s.OwnerID]
	if !known {
		return nil, false
	}
	return vpcs.get(owner.inspect(s.Region), s.VpcID)
}

// publish brings the other side's record in line.
func (p *peering) publish(c *call) error {
	other := p.Accepter
	if other.isCaller(c) {
		other = p.Requester
	}
	if other.isCaller(c) || p.Ending == "failed" {
		return nil
	}
	there := c.account.cloud.accounts[other.OwnerID].inspect(other.Region)
	there.write = true
	record, known := there.region.byID[p.ID].(*peering)
	if !known {
		record = peerings.add(there, &peering{meta: meta{ID: p.ID, Origin: byAWS}}, nil)
	}
	record.peeringTerms, record.ReadyAt, record.GoneAt = p.peeringTerms, p.ReadyAt, p.GoneAt
	there.touch(record)
	return there.commit()
}

func createPeering(c *call, in struct {
	tagged
	VpcID, PeerVpcID, PeerOwnerID, PeerRegion string
}) (reply, error) {
	own, err := vpcs.find(c, in.VpcID)
	if err := cmp.Or(err, c.required("PeerVpcId", in.PeerVpcID != ""), c.valid(in.VpcID != in.PeerVpcID, "A VPC cannot peer with itself")); err != nil {
		return nil, err
	}
	p := &peering{peeringTerms: peeringTerms{
		Requester: peeringSide{OwnerID: c.account.id, Region: c.region.name, VpcID: own.ID},
		Accepter:  peeringSide{OwnerID: cmp.Or(in.PeerOwnerID, c.account.id), Region: cmp.Or(in.PeerRegion, c.region.name), VpcID: in.PeerVpcID},
		Ending:    "expired",
	}}
	p.ReadyAt, p.GoneAt = c.now.Add(c.durations().Transit), c.now.Add(peeringRequestLife)
	// AWS accepts the call and reports these failures only later.
	if peer, ok := p.Accepter.vpc(c); !ok || overlapping(own, peer) {
		p.Ending, p.GoneAt = "failed", p.ReadyAt
		p.Reason = "Failed due to incorrect VPC-ID, Account ID, or overlapping CIDR range"
	}
	if err := peerings.create(c, p, in.tagged); err != nil {
		return nil, err
	}
	view := p.view(c)
	view["status"] = reply{"code": "initiating-request", "message": "Initiating Request to " + p.Accepter.OwnerID}
	return reply{"vpcPeeringConnection": view}, p.publish(c)
}

func overlapping(a, b *vpc) bool {
	return slices.ContainsFunc(a.ranges("ipv4"), func(block netip.Prefix) bool { return slices.ContainsFunc(b.ranges("ipv4"), block.Overlaps) })
}

type onPeering struct{ VpcPeeringConnectionID string }

// find returns the connection, if it is in one of the states.
func (in onPeering) find(c *call, states ...string) (*peering, error) {
	p, err := peerings.find(c, in.VpcPeeringConnectionID)
	if err != nil {
		return nil, err
	}
	return p, check(slices.Contains(states, p.state(c)), "InvalidStateTransition", "Invalid state transition for %s, which is %s", p.ID, p.state(c))
}

// findRequest returns a connection that is for the caller to accept or reject.
func (in onPeering) findRequest(c *call) (*peering, error) {
	p, err := in.find(c, "pending-acceptance")
	if err != nil {
		return nil, err
	}
	return p, p.Accepter.requireCaller(c)
}

func acceptPeering(c *call, in onPeering) (reply, error) {
	p, err := in.findRequest(c)
	if err != nil {
		return nil, err
	}
	if rivals := peerings.where(c, func(o *peering) bool { return o.Accepted && o.joins(p.Requester.VpcID) && o.joins(p.Accepter.VpcID) }); len(rivals) > 0 {
		return nil, refuse("VpcPeeringConnectionAlreadyExists", "The VPCs are peered already, by %s", rivals[0].ID)
	}
	p.Accepted, p.Ending, p.GoneAt, p.ReadyAt = true, "", time.Time{}, c.now.Add(c.durations().Transit)
	return reply{"vpcPeeringConnection": p.view(c)}, p.publish(c)
}

func rejectPeering(c *call, in onPeering) (reply, error) {
	p, err := in.findRequest(c)
	if err != nil {
		return nil, err
	}
	return done, p.end(c, "rejected", "Rejected by "+c.account.id)
}

func deletePeering(c *call, in onPeering) (reply, error) {
	p, err := in.find(c, "pending-acceptance", "active")
	if err == nil && !p.Accepted {
		err = p.Requester.requireCaller(c)
	}
	if err != nil {
		return nil, err
	}
	return done, p.end(c, "deleted", "Deleted by "+c.account.id)
}

func (p *peering) end(c *call, state, reason string) error {
	p.Ending, p.Reason = state, reason
	c.retire(p, 0)
	return p.publish(c)
}

type peeringOptions struct{ AllowDNSResolutionFromRemoteVpc *bool }

func (o peeringOptions) applyTo(c *call, side *peeringSide) error {
	if o.AllowDNSResolutionFromRemoteVpc == nil {
		return nil
	}
	side.ResolvesDNS = *o.AllowDNSResolutionFromRemoteVpc
	return side.requireCaller(c)
}

func modifyPeeringOptions(c *call, in struct {
	onPeering
	RequesterPeeringConnectionOptions, AccepterPeeringConnectionOptions peeringOptions
}) (reply, error) {
	p, err := peerings.find(c, in.VpcPeeringConnectionID)
	if err != nil {
		return nil, err
	}
	terms := p.peeringTerms
	if err := cmp.Or(
		check(p.state(c) == "active", "OperationNotPermitted", "Peering %s is not active. Peering options can be added only to active peerings", p.ID),
		in.RequesterPeeringConnectionOptions.applyTo(c, &terms.Requester), in.AccepterPeeringConnectionOptions.applyTo(c, &terms.Accepter),
	); err != nil {
		return nil, err
	}
	p.peeringTerms = terms
	return reply{}, p.publish(c)
}
