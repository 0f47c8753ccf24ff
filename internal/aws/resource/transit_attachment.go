package resource

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// TransitAttachment connects a VPC to a transit gateway. Options that are not given are left alone.
type TransitAttachment struct {
	Base
	Gateway, VPC string
	Subnets      []string
	Options      types.CreateTransitGatewayVpcAttachmentRequestOptions
}

// TransitAttachmentStatus returns an attachment's phase. One that waits for the gateway's owner is all that we can make it.
func TransitAttachmentStatus(a types.TransitGatewayVpcAttachment) (engine.Phase, string) {
	switch state := string(a.State); state {
	case "initiating", "initiatingRequest", "modifying", "rollingBack", "rejecting", "failing":
		return engine.Pending, state
	case "rejected":
		return engine.Gone, "rejected by the gateway's owner"
	default:
		return phaseOf(state)
	}
}

func (r TransitAttachment) Needs() []engine.Dependency { return nil }

func (r TransitAttachment) Permissions() []engine.Permission {
	return slices.Concat(
		r.allowEC2("ec2:CreateTransitGatewayVpcAttachment", "ec2:DeleteTransitGatewayVpcAttachment",
			"ec2:DescribeTransitGatewayVpcAttachments", "ec2:ModifyTransitGatewayVpcAttachment"),
		only(r.makes(), linkedRole(transitService)),
	)
}

func (r TransitAttachment) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.TransitAttachment], error) {
	return observe(ctx, r.Account.TransitAttachments, self, lingering(TransitAttachmentStatus))
}

func (r TransitAttachment) Describe() []engine.Field {
	return []engine.Field{field("transitGateway", r.Gateway), field("vpc", r.VPC), listed("subnets", r.subnets())}
}

func (r TransitAttachment) Create(ctx context.Context, self engine.Self) (engine.Found[client.TransitAttachment], error) {
	out, err := client.OrEmpty(r.Account.EC2.CreateTransitGatewayVpcAttachment(ctx, &ec2.CreateTransitGatewayVpcAttachmentInput{
		TransitGatewayId: &r.Gateway, VpcId: &r.VPC, SubnetIds: r.subnets(), Options: &r.Options,
		TagSpecifications: r.tags(self).On(types.ResourceTypeTransitGatewayAttachment),
	}))
	return made(r.Account.TransitAttachments, out.TransitGatewayVpcAttachment, lingering(TransitAttachmentStatus), err)
}

func (r TransitAttachment) subnets() []string {
	return lists.Set(r.Subnets)
}

// Diff adds and removes subnets in one call, which is the only way to move within a zone.
func (r TransitAttachment) Diff(self engine.Self, have engine.Found[client.TransitAttachment]) []engine.Change {
	if have.Phase == engine.Stalled {
		return nil
	}
	changes, now := retagEC2(r.Base, self, have.Value), have.Value.AWS
	in := &ec2.ModifyTransitGatewayVpcAttachmentInput{
		TransitGatewayAttachmentId: &have.ID, Options: r.optionChanges(orZero(now.Options)),
		AddSubnetIds: lists.Without(r.subnets(), now.SubnetIds), RemoveSubnetIds: lists.Without(now.SubnetIds, r.Subnets),
	}
	what, fields := describeAttachmentChange(in), append(membership("subnets", now.SubnetIds, r.subnets()), r.optionFields(orZero(now.Options))...)
	switch {
	case what == "":
		return changes
	case now.State == types.TransitGatewayAttachmentStatePendingAcceptance:
		return append(changes, refusing(what, engine.Block(engine.ReasonStalled, "the gateway's owner must accept %s first", have.ID)).Showing(fields...))
	default:
		return append(changes, stepwise(have.ID, what, func(ctx context.Context) error {
			return client.Err(r.Account.EC2.ModifyTransitGatewayVpcAttachment(ctx, in))
		}, fields...)...)
	}
}

func (r TransitAttachment) optionChanges(now types.TransitGatewayVpcAttachmentOptions) *types.ModifyTransitGatewayVpcAttachmentRequestOptions {
	return engine.Optional(types.ModifyTransitGatewayVpcAttachmentRequestOptions{
		ApplianceModeSupport:            differing(r.Options.ApplianceModeSupport, now.ApplianceModeSupport),
		DnsSupport:                      differing(r.Options.DnsSupport, now.DnsSupport),
		Ipv6Support:                     differing(r.Options.Ipv6Support, now.Ipv6Support),
		SecurityGroupReferencingSupport: differing(r.Options.SecurityGroupReferencingSupport, now.SecurityGroupReferencingSupport),
	})
}

func (r TransitAttachment) optionFields(now types.TransitGatewayVpcAttachmentOptions) []engine.Field {
	return changed(
		ifSet("applianceModeSupport", now.ApplianceModeSupport, r.Options.ApplianceModeSupport),
		ifSet("dnsSupport", now.DnsSupport, r.Options.DnsSupport),
		ifSet("ipv6Support", now.Ipv6Support, r.Options.Ipv6Support),
		ifSet("securityGroupReferencingSupport", now.SecurityGroupReferencingSupport, r.Options.SecurityGroupReferencingSupport),
	)
}

func describeAttachmentChange(in *ec2.ModifyTransitGatewayVpcAttachmentInput) string {
	var parts []string
	if in.AddSubnetIds != nil {
		parts = append(parts, "add "+engine.Some(in.AddSubnetIds))
	}
	if in.RemoveSubnetIds != nil {
		parts = append(parts, "remove "+engine.Some(slices.Sorted(slices.Values(in.RemoveSubnetIds))))
	}
	if in.Options != nil {
		parts = append(parts, "change options")
	}
	return strings.Join(parts, " and ")
}

// Keeps passes over an attachment that failed or was rejected. It holds nothing, and AWS drops it by itself.
func (r TransitAttachment) Keeps(_ engine.Self, have engine.Found[client.TransitAttachment]) bool {
	return have.Phase == engine.Stalled
}

func (r TransitAttachment) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.TransitAttachment]) error {
	if have.Phase == engine.Pending {
		return notYetDeletable(have)
	}
	_, err := r.Account.EC2.DeleteTransitGatewayVpcAttachment(ctx, &ec2.DeleteTransitGatewayVpcAttachmentInput{TransitGatewayAttachmentId: &have.ID})
	return going(have.ID, whenBusy(have.ID, err))
}
