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
)

// Endpoint is a gateway endpoint to an AWS service. Route tables that others added to it stay.
type Endpoint struct {
	Base
	VPC     engine.Ref[string]
	Service string
	Tables  engine.Ref[[]string]
}

// EndpointStatus returns an endpoint's phase. EC2 spells these states in either case.
func EndpointStatus(e types.VpcEndpoint) (engine.Phase, string) {
	return phaseOf(strings.ToLower(string(e.State)))
}

func (r Endpoint) Needs() []engine.Dependency { return []engine.Dependency{r.VPC, r.Tables} }
func (r Endpoint) Traits() engine.Traits      { return r.withToken() }

func (r Endpoint) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.VPCEndpoint], error) {
	return observe(ctx, r.Account.VPCEndpoints, self, EndpointStatus)
}

// Create leaves the tables to Diff, so that a retry is the same request whatever became of them.
func (r Endpoint) Create(ctx context.Context, self engine.Self) (engine.Found[client.VPCEndpoint], error) {
	out, err := client.OrEmpty(r.Account.EC2.CreateVpcEndpoint(ctx, &ec2.CreateVpcEndpointInput{
		ClientToken: aws.String(self.Token()), VpcId: aws.String(r.VPC.Get()), ServiceName: &r.Service, VpcEndpointType: types.VpcEndpointTypeGateway,
		TagSpecifications: r.tags(self).On(types.ResourceTypeVpcEndpoint),
	}))
	return made(r.Account.VPCEndpoints, out.VpcEndpoint, EndpointStatus, err)
}

func (r Endpoint) Diff(self engine.Self, have engine.Found[client.VPCEndpoint]) []engine.Change {
	add := engine.Without(r.Tables.Get(), have.Value.AWS.RouteTableIds)
	return slices.Concat(
		when(len(add) > 0, "serve "+strings.Join(add, ", "), func(ctx context.Context) error {
			return client.Err(r.Account.EC2.ModifyVpcEndpoint(ctx, &ec2.ModifyVpcEndpointInput{VpcEndpointId: &have.ID, AddRouteTableIds: add}))
		}),
		retagEC2(r.Base, self, have.Value),
	)
}

func (r Endpoint) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.VPCEndpoint]) error {
	out, err := client.OrEmpty(r.Account.EC2.DeleteVpcEndpoints(ctx, &ec2.DeleteVpcEndpointsInput{VpcEndpointIds: []string{have.ID}}))
	for _, item := range out.Unsuccessful { // The call itself succeeds.
		if e := item.Error; e != nil && !strings.Contains(aws.ToString(e.Code), "NotFound") {
			return engine.Block("", "cannot delete %s: %s: %s", have.ID, aws.ToString(e.Code), aws.ToString(e.Message))
		}
	}
	return going(have.ID, err)
}
