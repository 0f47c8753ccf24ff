package resource

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Subnet is a subnet.
type Subnet struct {
	Base
	VPC        engine.Ref[string]
	CIDR, Zone string
	Launch     SubnetLaunch
}

// SubnetLaunch is what a subnet gives new instances. It is applied when the subnet is made and when it is edited;
// changes from outside stay.
type SubnetLaunch struct {
	PublicIP     bool   `json:",omitempty"`
	HostnameType string `json:",omitempty"`
}

func subnetStatus(s types.Subnet) (engine.Phase, string) { return phaseOf(s.State) }

func (r Subnet) Needs() []engine.Dependency { return []engine.Dependency{r.VPC} }

func (r Subnet) Traits() engine.Traits {
	traits := r.Base.Traits()
	traits.Memo = engine.Digest(r.Launch)
	return traits
}

func (r Subnet) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.Subnet], error) {
	return observe(ctx, r.Account.Subnets, self, subnetStatus)
}

func (r Subnet) Create(ctx context.Context, self engine.Self) (engine.Found[client.Subnet], error) {
	out, err := client.OrEmpty(r.Account.EC2.CreateSubnet(ctx, &ec2.CreateSubnetInput{
		VpcId: aws.String(r.VPC.Get()), CidrBlock: client.Optional(r.CIDR), AvailabilityZone: client.Optional(r.Zone),
		TagSpecifications: r.tags(self).On(types.ResourceTypeSubnet),
	}))
	return made(r.Account.Subnets, out.Subnet, subnetStatus, err)
}

func (r Subnet) Diff(self engine.Self, have engine.Found[client.Subnet]) []engine.Change {
	subnet := have.Value.AWS
	changes := slices.Concat(
		engine.Fixed("the VPC", r.VPC.Get(), have.Value.VPC),
		engine.Fixed("cidrBlock", Network(r.CIDR), aws.ToString(subnet.CidrBlock)),
		engine.Fixed("availabilityZone", r.Zone, aws.ToString(subnet.AvailabilityZone)),
	)
	if self.Unapplied(r.Traits().Memo) {
		changes = append(changes, r.launchChanges(subnet)...)
	}
	return append(changes, retagEC2(r.Base, self, have.Value)...)
}

// launchChanges takes a call for each attribute, as EC2 demands.
func (r Subnet) launchChanges(have types.Subnet) []engine.Change {
	modify := func(in ec2.ModifySubnetAttributeInput) func(context.Context) error {
		in.SubnetId = have.SubnetId
		return func(ctx context.Context) error { return client.Err(r.Account.EC2.ModifySubnetAttribute(ctx, &in)) }
	}
	want, hostnameType := r.Launch, types.HostnameTypeIpName
	if names := have.PrivateDnsNameOptionsOnLaunch; names != nil {
		hostnameType = names.HostnameType
	}
	return slices.Concat(
		when(want.PublicIP != aws.ToBool(have.MapPublicIpOnLaunch), fmt.Sprintf("set public IP on launch to %t", want.PublicIP),
			modify(ec2.ModifySubnetAttributeInput{MapPublicIpOnLaunch: switched(want.PublicIP)})),
		when(want.HostnameType != "" && want.HostnameType != string(hostnameType), "set host name type to "+want.HostnameType,
			modify(ec2.ModifySubnetAttributeInput{PrivateDnsHostnameTypeOnLaunch: types.HostnameType(want.HostnameType)})),
	)
}

func (r Subnet) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.Subnet]) error {
	_, err := r.Account.EC2.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: &have.ID})
	return deleted(ctx, have.ID, err, searching(r.Account.Interfaces, interfaceName, client.Filter("subnet-id", have.ID)))
}
