package resource

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// EdgeTable is the route table, if any, of the traffic that comes in through an internet gateway.
type EdgeTable struct {
	aspect[EdgeAssociation]
	Account             *client.Account
	Gateway, VPC, Table engine.Ref[string]
}

// EdgeAssociation ties a gateway to a route table. It is zero if the gateway has none.
type EdgeAssociation struct{ ID, Table string }

func edgeAssociation(tables []client.RouteTable, gateway string) EdgeAssociation {
	for _, t := range tables {
		for _, a := range t.AWS.Associations {
			live := a.AssociationState == nil || a.AssociationState.State == types.RouteTableAssociationStateCodeAssociated ||
				a.AssociationState.State == types.RouteTableAssociationStateCodeAssociating
			if live && aws.ToString(a.GatewayId) == gateway {
				return EdgeAssociation{aws.ToString(a.RouteTableAssociationId), t.ID}
			}
		}
	}
	return EdgeAssociation{}
}

// EdgeAssociationOf reads the association of a gateway in a VPC. A detached gateway has none.
func EdgeAssociationOf(ctx context.Context, a *client.Account, gateway, vpc string) (EdgeAssociation, error) {
	if vpc == "" {
		return EdgeAssociation{}, nil
	}
	tables, err := a.RouteTables.ByVPC(ctx, vpc)
	return edgeAssociation(tables, gateway), err
}

func (e EdgeAssociation) end(ctx context.Context, a *client.Account) error {
	return client.IgnoreNotFound(client.Err(a.EC2.DisassociateRouteTable(ctx, &ec2.DisassociateRouteTableInput{AssociationId: &e.ID})))
}

// dropEdgeTable takes a gateway's table away, if it has one.
func dropEdgeTable(ctx context.Context, a *client.Account, gateway string) error {
	tables, err := a.RouteTables.List(ctx, client.Filter("association.gateway-id", gateway))
	if association := edgeAssociation(tables, gateway); association.ID != "" {
		return association.end(ctx, a)
	}
	return err
}

func (r EdgeTable) Needs() []engine.Dependency { return []engine.Dependency{r.Gateway, r.VPC, r.Table} }

func (r EdgeTable) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[EdgeAssociation], error) {
	association, err := EdgeAssociationOf(ctx, r.Account, r.Gateway.Get(), r.VPC.Get())
	return []engine.Found[EdgeAssociation]{{ID: r.Gateway.Get(), Value: association}}, err
}

func (r EdgeTable) Diff(_ engine.Self, have engine.Found[EdgeAssociation]) []engine.Change {
	want, association := r.Table.Get(), have.Value
	if want == "" {
		return when(association.ID != "", "disassociate from "+association.Table, func(ctx context.Context) error { return association.end(ctx, r.Account) })
	}
	return when(association.Table != want, "associate with "+want, func(ctx context.Context) error {
		if association.ID == "" {
			return client.Err(r.Account.EC2.AssociateRouteTable(ctx, &ec2.AssociateRouteTableInput{RouteTableId: &want, GatewayId: &have.ID}))
		}
		return client.Err(r.Account.EC2.ReplaceRouteTableAssociation(ctx, &ec2.ReplaceRouteTableAssociationInput{AssociationId: &association.ID, RouteTableId: &want}))
	})
}
