package resource

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// settingsEnforced is the memo of a gateway whose settings follow the spec.
const settingsEnforced = "enforced"

// TransitGateway is a transit gateway. Settings that are not given are left alone.
//
// The spec with which a gateway is adopted may be out of date. Applying it could
// cut traffic, so a difference is only reported until the settings are edited, or have once agreed with AWS.
type TransitGateway struct {
	Base
	Description string
	Options     types.TransitGatewayRequestOptions

	// held is set by Observe while the settings are only reported.
	held bool
}

// TransitGatewayStatus returns a transit gateway's phase.
func TransitGatewayStatus(g types.TransitGateway) (engine.Phase, string) {
	if g.State == types.TransitGatewayStateModifying {
		return engine.Pending, string(g.State)
	}
	return phaseOf(g.State)
}

func (r *TransitGateway) Needs() []engine.Dependency { return nil }

func (r *TransitGateway) Traits() engine.Traits {
	traits := r.Base.Traits()
	if traits.Memo = settingsEnforced; r.held {
		traits.Memo = r.digest()
	}
	return traits
}

// digest does not depend on which fields the SDK's struct has.
func (r *TransitGateway) digest() string {
	o := r.Options
	return engine.Digest(struct {
		ASN             *int64
		Texts, Networks []string
	}{o.AmazonSideAsn, []string{
		r.Description, string(o.AutoAcceptSharedAttachments), string(o.DefaultRouteTableAssociation),
		string(o.DefaultRouteTablePropagation), string(o.DnsSupport), string(o.VpnEcmpSupport),
	}, o.TransitGatewayCidrBlocks})
}

func (r *TransitGateway) Permissions() []engine.Permission {
	return slices.Concat(
		r.allowEC2("ec2:CreateTransitGateway", "ec2:DeleteTransitGateway", "ec2:DescribeTransitGateways", "ec2:ModifyTransitGateway"),
		only(r.makes(), linkedRole(transitService)),
	)
}

func (r *TransitGateway) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.TransitGateway], error) {
	all, err := observe(ctx, r.Account.TransitGateways, self, TransitGatewayStatus)
	unedited := self.Memo == "" || self.Memo == r.digest()
	r.held = unedited && !self.Reviewing && slices.ContainsFunc(all, func(f engine.Found[client.TransitGateway]) bool {
		_, fields := r.modification(f.Value)
		return f.ID == self.ID && (self.Inherited || f.Inherited) && len(fields) > 0
	})
	return all, err
}

func (r *TransitGateway) Describe() []engine.Field {
	return []engine.Field{
		field("description", r.Description), unlessZero("amazonSideASN", aws.ToInt64(r.Options.AmazonSideAsn)), listed("transitGatewayCIDRBlocks", r.blocks()),
	}
}

func (r *TransitGateway) Create(ctx context.Context, self engine.Self) (engine.Found[client.TransitGateway], error) {
	options := r.Options
	options.TransitGatewayCidrBlocks = r.blocks()
	out, err := client.OrEmpty(r.Account.EC2.CreateTransitGateway(ctx, &ec2.CreateTransitGatewayInput{
		Description: engine.Optional(r.Description), Options: &options, TagSpecifications: r.tags(self).On(types.ResourceTypeTransitGateway),
	}))
	return made(r.Account.TransitGateways, out.TransitGateway, TransitGatewayStatus, err)
}

func (r *TransitGateway) blocks() []string {
	return lists.Set(lists.Each(r.Options.TransitGatewayCidrBlocks, Network))
}

func (r *TransitGateway) Diff(self engine.Self, have engine.Found[client.TransitGateway]) []engine.Change {
	changes := retagEC2(r.Base, self, have.Value)
	in, fields := r.modification(have.Value)
	switch names := strings.Join(slices.Compact(lists.Each(fields, func(f engine.Field) string { return f.Name })), ", "); {
	case len(fields) == 0:
		return changes
	case r.held:
		return append(changes, engine.Change{Verb: engine.Conflict, Fields: fields, What: "the spec that it came with disagrees with AWS on " + names +
			"; put AWS's values in the spec, or edit the description or an option to have all of the spec applied"})
	default:
		return append(changes, toward(r.digest(), stepwise(have.ID, "change "+names, func(ctx context.Context) error {
			return asOwner(ctx, r.Account, have.Value.AWS.OwnerId, func() error { return client.Err(r.Account.EC2.ModifyTransitGateway(ctx, in)) })
		}, fields...))...)
	}
}

// modification returns the request that brings a gateway in line, and what it changes, in the order of the names.
func (r *TransitGateway) modification(have client.TransitGateway) (in *ec2.ModifyTransitGatewayInput, fields []engine.Field) {
	want, now := r.Options, orZero(have.AWS.Options)
	o := &types.ModifyTransitGatewayOptions{
		AmazonSideAsn:                engine.Optional(differing(aws.ToInt64(want.AmazonSideAsn), aws.ToInt64(now.AmazonSideAsn))),
		AutoAcceptSharedAttachments:  differing(want.AutoAcceptSharedAttachments, now.AutoAcceptSharedAttachments),
		DefaultRouteTableAssociation: differing(want.DefaultRouteTableAssociation, now.DefaultRouteTableAssociation),
		DefaultRouteTablePropagation: differing(want.DefaultRouteTablePropagation, now.DefaultRouteTablePropagation),
		DnsSupport:                   differing(want.DnsSupport, now.DnsSupport),
		VpnEcmpSupport:               differing(want.VpnEcmpSupport, now.VpnEcmpSupport),
	}
	if want.TransitGatewayCidrBlocks != nil {
		present := lists.Each(now.TransitGatewayCidrBlocks, Network)
		o.AddTransitGatewayCidrBlocks, o.RemoveTransitGatewayCidrBlocks = lists.Without(r.blocks(), present), lists.Without(present, r.blocks())
		fields = membership("transitGatewayCIDRBlocks", present, r.blocks())
	}
	in = &ec2.ModifyTransitGatewayInput{
		TransitGatewayId: &have.ID, Description: engine.Optional(differing(r.Description, aws.ToString(have.AWS.Description))), Options: o,
	}
	fields = append(fields, changed(
		ifSet("description", aws.ToString(have.AWS.Description), r.Description),
		ifSet("amazonSideASN", aws.ToInt64(now.AmazonSideAsn), aws.ToInt64(want.AmazonSideAsn)),
		ifSet("autoAcceptSharedAttachments", now.AutoAcceptSharedAttachments, want.AutoAcceptSharedAttachments),
		ifSet("defaultRouteTableAssociation", now.DefaultRouteTableAssociation, want.DefaultRouteTableAssociation),
		ifSet("defaultRouteTablePropagation", now.DefaultRouteTablePropagation, want.DefaultRouteTablePropagation),
		ifSet("dnsSupport", now.DnsSupport, want.DnsSupport), ifSet("vpnECMPSupport", now.VpnEcmpSupport, want.VpnEcmpSupport),
	)...)
	slices.SortStableFunc(fields, func(a, b engine.Field) int { return strings.Compare(a.Name, b.Name) })
	return in, fields
}

func (r *TransitGateway) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.TransitGateway]) error {
	return deleteOwned(ctx, r.Account, have.ID, have.Value.AWS.OwnerId, func() error {
		if have.Phase == engine.Pending {
			return notYetDeletable(have)
		}
		_, err := r.Account.EC2.DeleteTransitGateway(ctx, &ec2.DeleteTransitGatewayInput{TransitGatewayId: &have.ID})
		if client.HasCode(err, "IncorrectState") { // AWS's message names the attachments, of whatever type.
			return engine.Block(engine.ReasonInUse, "cannot delete %s yet: %w; it goes as soon as nothing is attached", have.ID, err)
		}
		return going(have.ID, err)
	})
}
