package resource

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// NATGateway is a NAT gateway.
type NATGateway struct {
	Base
	Subnet, Address engine.Ref[string]
	Mode            NATMode
}

// NATMode says what sort of gateway is wanted. The zero value is a public one in a subnet.
type NATMode struct {
	Connectivity types.ConnectivityType `json:"connectivity,omitempty"`
	// RegionalIn is the VPC of a regional gateway, which has no subnet.
	RegionalIn string `json:"regionalIn,omitempty"`
	// Zones, if set, are a regional gateway's only zones and addresses.
	Zones []types.AvailabilityZoneAddress `json:"zones,omitempty"`
}

type natChoice struct {
	Subnet  string `json:"subnet"`
	Address string `json:"address"`
	NATMode
}

// NATStatus returns a NAT gateway's phase, and why it failed if it did.
func NATStatus(n types.NatGateway) (engine.Phase, string) {
	phase, state := phaseOf(n.State)
	if n.FailureMessage != nil {
		state += " (" + *n.FailureMessage + ")"
	}
	return phase, state
}

func (r NATGateway) Needs() []engine.Dependency { return []engine.Dependency{r.Subnet, r.Address} }

func (r NATGateway) Traits() engine.Traits {
	traits := r.withToken()
	traits.Choice = engine.JSON(natChoice{r.Subnet.Get(), r.Address.Get(), r.Mode})
	return traits
}

func (r NATGateway) Permissions() []engine.Permission {
	return r.allowEC2("ec2:CreateNatGateway", "ec2:DeleteNatGateway", "ec2:DescribeNatGateways")
}

func (r NATGateway) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.NATGateway], error) {
	return observe(ctx, r.Account.NATGateways, self, NATStatus)
}

func (r NATGateway) Describe() []engine.Field {
	return []engine.Field{
		field("subnet", r.Subnet.Get()), field("address", r.Address.Get()), field("connectivityType", r.Mode.Connectivity), field("regionalIn", r.Mode.RegionalIn),
	}
}

func (r NATGateway) Create(ctx context.Context, self engine.Self) (engine.Found[client.NATGateway], error) {
	choice, err := engine.Chosen[natChoice](self.Record)
	if err != nil {
		return engine.Found[client.NATGateway]{}, err
	}
	in := &ec2.CreateNatGatewayInput{
		ClientToken: aws.String(self.Token()), SubnetId: engine.Optional(choice.Subnet), AllocationId: engine.Optional(choice.Address),
		ConnectivityType:  choice.Connectivity,
		TagSpecifications: r.tags(self).On(types.ResourceTypeNatgateway),
	}
	if choice.RegionalIn != "" {
		in.AvailabilityMode, in.VpcId, in.AvailabilityZoneAddresses = types.AvailabilityModeRegional, &choice.RegionalIn, choice.Zones
	}
	out, err := client.OrEmpty(r.Account.EC2.CreateNatGateway(ctx, in))
	return made(r.Account.NATGateways, out.NatGateway, NATStatus, err)
}

// Diff leaves a gateway in the subnet that it has: moving it would cut the zone's traffic.
func (r NATGateway) Diff(self engine.Self, have engine.Found[client.NATGateway]) []engine.Change {
	return retagEC2(r.Base, self, have.Value)
}

func (r NATGateway) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.NATGateway]) error {
	return going(have.ID, client.Err(r.Account.EC2.DeleteNatGateway(ctx, &ec2.DeleteNatGatewayInput{NatGatewayId: &have.ID})))
}
