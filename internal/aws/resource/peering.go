package resource

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Peering is a VPC peering connection, seen from either side.
type Peering struct {
	Base
	VPC, PeerVPC, PeerOwner, PeerRegion string
	Accept                              bool
	// RequesterDNS and AccepterDNS say whether that side's names resolve to private addresses for the other. Nil leaves it alone.
	RequesterDNS, AccepterDNS *bool
}

// PeeringStatus returns a connection's phase, and why it came to nothing if it did. One that waits for the other side
// is all that we can make it.
func PeeringStatus(p types.VpcPeeringConnection) (engine.Phase, string) {
	status := orZero(p.Status)
	switch code := string(status.Code); code {
	case "initiating-request", "":
		return engine.Pending, "being requested"
	case "failed", "rejected", "expired":
		return engine.Gone, code + " (" + cmp.Or(aws.ToString(status.Message), "AWS gives no reason") + ")"
	default:
		return phaseOf(code)
	}
}

func awaitsAcceptance(p client.Peering) bool {
	return orZero(p.AWS.Status).Code == types.VpcPeeringConnectionStateReasonCodePendingAcceptance
}

func (r Peering) Needs() []engine.Dependency { return nil }

func (r Peering) Permissions() []engine.Permission {
	return slices.Concat(
		r.allowEC2("ec2:CreateVpcPeeringConnection", "ec2:DeleteVpcPeeringConnection", "ec2:DescribeVpcPeeringConnections"),
		allowIf(r.Accept, "ec2:AcceptVpcPeeringConnection"),
		allowIf(r.RequesterDNS != nil || r.AccepterDNS != nil, "ec2:ModifyVpcPeeringConnectionOptions"),
	)
}

func (r Peering) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.Peering], error) {
	return observe(ctx, r.Account.Peerings, self, lingering(PeeringStatus))
}

func (r Peering) Describe() []engine.Field {
	return []engine.Field{
		field("vpc", r.VPC), field("peerVPC", r.PeerVPC), field("peerOwner", r.PeerOwner), field("peerRegion", r.PeerRegion), unlessZero("accept", r.Accept),
	}
}

func (r Peering) Create(ctx context.Context, self engine.Self) (engine.Found[client.Peering], error) {
	out, err := client.OrEmpty(r.Account.EC2.CreateVpcPeeringConnection(ctx, &ec2.CreateVpcPeeringConnectionInput{
		VpcId: &r.VPC, PeerVpcId: &r.PeerVPC, PeerOwnerId: engine.Optional(r.PeerOwner), PeerRegion: engine.Optional(r.PeerRegion),
		TagSpecifications: r.tags(self).On(types.ResourceTypeVpcPeeringConnection),
	}))
	return made(r.Account.Peerings, out.VpcPeeringConnection, lingering(PeeringStatus), err)
}

// Diff keeps the options for later while the request is open, since only an active connection takes them.
func (r Peering) Diff(self engine.Self, have engine.Found[client.Peering]) []engine.Change {
	if have.Phase == engine.Stalled {
		return nil
	}
	changes := retagEC2(r.Base, self, have.Value)
	requester, accepter := orZero(have.Value.AWS.RequesterVpcInfo), orZero(have.Value.AWS.AccepterVpcInfo)
	options := slices.Concat(
		r.setDNS(requester, r.RequesterDNS, ec2.ModifyVpcPeeringConnectionOptionsInput{
			VpcPeeringConnectionId: &have.ID, RequesterPeeringConnectionOptions: &types.PeeringConnectionOptionsRequest{AllowDnsResolutionFromRemoteVpc: r.RequesterDNS},
		}),
		r.setDNS(accepter, r.AccepterDNS, ec2.ModifyVpcPeeringConnectionOptionsInput{
			VpcPeeringConnectionId: &have.ID, AccepterPeeringConnectionOptions: &types.PeeringConnectionOptionsRequest{AllowDnsResolutionFromRemoteVpc: r.AccepterDNS},
		}),
	)
	if !awaitsAcceptance(have.Value) {
		return append(changes, options...)
	}
	if !r.Accept {
		return changes
	}
	accept := stepwise(have.ID, "accept the request", func(ctx context.Context) error {
		return asOwner(ctx, r.Account, accepter.OwnerId, func() error {
			return client.Err(r.Account.EC2.AcceptVpcPeeringConnection(ctx, &ec2.AcceptVpcPeeringConnectionInput{VpcPeeringConnectionId: &have.ID}, onSide(accepter)))
		})
	}, engine.Becomes("status", types.VpcPeeringConnectionStateReasonCodePendingAcceptance, types.VpcPeeringConnectionStateReasonCodeActive))
	return slices.Concat(changes, engine.Routine(accept...), later(self, options)) // The connection is still being made.
}

func (r Peering) setDNS(side types.VpcPeeringConnectionVpcInfo, want *bool, in ec2.ModifyVpcPeeringConnectionOptionsInput) []engine.Change {
	differs := want != nil && *want != aws.ToBool(orZero(side.PeeringOptions).AllowDnsResolutionFromRemoteVpc)
	return when(differs, "set allowDNSResolutionFromRemoteVPC for "+aws.ToString(side.VpcId), func(ctx context.Context) error {
		return asOwner(ctx, r.Account, side.OwnerId, func() error {
			return client.Err(r.Account.EC2.ModifyVpcPeeringConnectionOptions(ctx, &in, onSide(side)))
		})
	}, flipped("allowDNSResolutionFromRemoteVPC", orZero(side.PeeringOptions).AllowDnsResolutionFromRemoteVpc, want))
}

// onSide sends a call to the region of the side that it speaks for.
func onSide(side types.VpcPeeringConnectionVpcInfo) func(*ec2.Options) {
	return func(o *ec2.Options) { o.Region = cmp.Or(aws.ToString(side.Region), o.Region) }
}

// Keeps passes over a request that came to nothing, which cannot be deleted.
func (r Peering) Keeps(_ engine.Self, have engine.Found[client.Peering]) bool {
	return have.Phase == engine.Stalled
}

// Delete ends an active connection from either side. An open request is the requester's to withdraw.
func (r Peering) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.Peering]) error {
	remove := func(options ...func(*ec2.Options)) error {
		_, err := r.Account.EC2.DeleteVpcPeeringConnection(ctx, &ec2.DeleteVpcPeeringConnectionInput{VpcPeeringConnectionId: &have.ID}, options...)
		return going(have.ID, whenBusy(have.ID, err))
	}
	switch requester := orZero(have.Value.AWS.RequesterVpcInfo); {
	case have.Phase == engine.Pending:
		return notYetDeletable(have)
	case awaitsAcceptance(have.Value):
		return deleteOwned(ctx, r.Account, have.ID, requester.OwnerId, func() error { return remove(onSide(requester)) })
	default:
		return remove()
	}
}
