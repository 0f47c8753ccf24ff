package resource

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// InternetGateway is an internet gateway with its attachment.
type InternetGateway struct {
	Base
	VPC engine.Ref[string]
	// Movable has the gateway leave any other VPC, and the route table that it has there. VPC may then be empty.
	Movable bool
}

// AttachedVPC returns a gateway's VPC, or nothing.
func AttachedVPC(g client.InternetGateway) string {
	if len(g.AWS.Attachments) == 0 {
		return ""
	}
	return aws.ToString(g.AWS.Attachments[0].VpcId)
}

func (r InternetGateway) Needs() []engine.Dependency { return []engine.Dependency{r.VPC} }

func (r InternetGateway) Permissions() []engine.Permission {
	return slices.Concat(
		r.allowEC2("ec2:CreateInternetGateway", "ec2:DeleteInternetGateway",
			"ec2:DescribeInternetGateways", "ec2:AttachInternetGateway", "ec2:DetachInternetGateway", "ec2:DescribeNetworkInterfaces"),
		allowIf(r.Movable, "ec2:DescribeRouteTables", "ec2:DisassociateRouteTable"),
	)
}

func (r InternetGateway) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.InternetGateway], error) {
	return observe(ctx, r.Account.InternetGateways, self, alwaysReady)
}

func (r InternetGateway) Describe() []engine.Field {
	return []engine.Field{field("vpc", r.VPC.Get())}
}

func (r InternetGateway) Create(ctx context.Context, self engine.Self) (engine.Found[client.InternetGateway], error) {
	out, err := client.OrEmpty(r.Account.EC2.CreateInternetGateway(ctx, &ec2.CreateInternetGatewayInput{
		TagSpecifications: r.tags(self).On(types.ResourceTypeInternetGateway),
	}))
	return made(r.Account.InternetGateways, out.InternetGateway, alwaysReady, err)
}

func (r InternetGateway) Diff(self engine.Self, have engine.Found[client.InternetGateway]) []engine.Change {
	vpc := r.VPC.Get()
	attached := slices.ContainsFunc(have.Value.AWS.Attachments, func(a types.InternetGatewayAttachment) bool { return aws.ToString(a.VpcId) == vpc })
	return slices.Concat(
		when(r.Movable && !attached && len(have.Value.AWS.Attachments) > 0, "detach from "+AttachedVPC(have.Value), func(ctx context.Context) error {
			err := r.detach(ctx, have.Value)
			if engine.HasReason(err, engine.ReasonInUse) {
				return engine.Block(engine.ReasonInUse, "the VPC still has public addresses; release them, or put the VPC back in the spec")
			}
			return err
		}, leaving("vpc")(AttachedVPC(have.Value))),
		when(!attached && vpc != "", "attach to "+vpc, func(ctx context.Context) error {
			_, err := r.Account.EC2.AttachInternetGateway(ctx, &ec2.AttachInternetGatewayInput{InternetGatewayId: &have.ID, VpcId: &vpc})
			if client.HasCode(err, "Resource.AlreadyAssociated") {
				return engine.Wait("either reads lag, or one of the two is attached to something else: %w", err)
			}
			return err
		}, field("vpc", vpc)),
		retagEC2(r.Base, self, have.Value),
	)
}

func (r InternetGateway) detach(ctx context.Context, have client.InternetGateway) error {
	vpc := AttachedVPC(have)
	if vpc == "" {
		return nil
	}
	publicAddresses := searching(r.Account.Interfaces, func(i client.Interface) string {
		if i.AWS.Association == nil {
			return ""
		}
		return interfaceName(i)
	}, client.Filter("vpc-id", vpc))
	if r.Movable {
		if err := dropEdgeTable(ctx, r.Account, have.ID, vpc, publicAddresses); err != nil {
			return err
		}
	}
	_, err := r.Account.EC2.DetachInternetGateway(ctx, &ec2.DetachInternetGatewayInput{InternetGatewayId: &have.ID, VpcId: &vpc})
	return deleted(ctx, have.ID, client.IgnoreNotFound(client.Ignore(err, "Gateway.NotAttached")), publicAddresses)
}

func (r InternetGateway) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.InternetGateway]) error {
	if err := r.detach(ctx, have.Value); err != nil {
		return err
	}
	return deleted(ctx, have.ID, client.Err(r.Account.EC2.DeleteInternetGateway(ctx, &ec2.DeleteInternetGatewayInput{InternetGatewayId: &have.ID})))
}
