package resource

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// TableAssociation ties a subnet to a route table. It is zero for a subnet that falls back on the main table.
type TableAssociation struct{ ID, Table string }

// SubnetRouting is a subnet's choice of route table.
type SubnetRouting struct {
	aspect[TableAssociation]
	Account *client.Account
	Subnet  engine.Ref[client.Subnet]
	// Table is empty for the main table.
	Table engine.Ref[string]
}

// AssociationOf reads all of the VPC's tables, so that its subnets share one read.
func AssociationOf(ctx context.Context, account *client.Account, subnet client.Subnet) (TableAssociation, error) {
	tables, err := account.RouteTables.ByVPC(ctx, subnet.VPC)
	for _, table := range tables {
		for _, a := range table.AWS.Associations {
			phase := engine.Ready
			if a.AssociationState != nil {
				phase, _ = phaseOf(a.AssociationState.State)
			}
			if aws.ToString(a.SubnetId) == subnet.ID && phase < engine.Deleting {
				return TableAssociation{ID: aws.ToString(a.RouteTableAssociationId), Table: table.ID}, nil
			}
		}
	}
	return TableAssociation{}, err
}

func (r SubnetRouting) Needs() []engine.Dependency { return []engine.Dependency{r.Subnet, r.Table} }

func (r SubnetRouting) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[TableAssociation], error) {
	association, err := AssociationOf(ctx, r.Account, r.Subnet.Get())
	return []engine.Found[TableAssociation]{{ID: r.Subnet.Get().ID, Value: association}}, err
}

// Diff swaps tables in one call, so that no packet meets the main table in between.
func (r SubnetRouting) Diff(_ engine.Self, subnet engine.Found[TableAssociation]) []engine.Change {
	api, want, have := r.Account.EC2, r.Table.Get(), subnet.Value
	if want == "" {
		return when(have.ID != "", "stop using "+have.Table, func(ctx context.Context) error {
			return client.IgnoreNotFound(client.Err(api.DisassociateRouteTable(ctx, &ec2.DisassociateRouteTableInput{AssociationId: &have.ID})))
		})
	}
	return when(want != have.Table, "use "+want, func(ctx context.Context) (err error) {
		if have.ID == "" {
			_, err = api.AssociateRouteTable(ctx, &ec2.AssociateRouteTableInput{SubnetId: &subnet.ID, RouteTableId: &want})
		} else {
			_, err = api.ReplaceRouteTableAssociation(ctx, &ec2.ReplaceRouteTableAssociationInput{AssociationId: &have.ID, RouteTableId: &want})
		}
		if client.HasCode(err, "Resource.AlreadyAssociated", "InvalidAssociationID.NotFound") {
			return engine.Wait("the subnet's latest association does not show in the cloud's reads yet")
		}
		return err
	})
}
