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
	VPC engine.Ref[string]
	// CIDR is empty for an IPv6-only subnet.
	CIDR, Zone string
	IPv6       engine.Ref[string]
	Launch     SubnetLaunch
}

// SubnetLaunch is what a subnet gives new instances. It is applied when the subnet is made and when it is edited;
// changes from outside stay.
type SubnetLaunch struct {
	PublicIP     bool   `json:",omitempty"`
	HostnameType string `json:",omitempty"`
	IPv6         bool   `json:",omitempty"`
	DNS64        bool   `json:",omitempty"`
}

func subnetStatus(s types.Subnet) (engine.Phase, string) { return phaseOf(s.State) }

func (r Subnet) Needs() []engine.Dependency { return []engine.Dependency{r.VPC, r.IPv6} }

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
		Ipv6CidrBlock: client.Optional(r.IPv6.Get()), Ipv6Native: client.Optional(r.CIDR == "" && r.IPv6.Get() != ""),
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
		r.ipv6Changes(subnet),
	)
	if self.Unapplied(r.Traits().Memo) {
		changes = append(changes, r.launchChanges(subnet)...)
	}
	return append(changes, retagEC2(r.Base, self, have.Value)...)
}

// SubnetIPv6 returns a subnet's IPv6 range, or nothing.
func SubnetIPv6(s types.Subnet) string {
	for _, block := range s.Ipv6CidrBlockAssociationSet {
		if state := block.Ipv6CidrBlockState; state == nil || !slices.Contains([]types.SubnetCidrBlockStateCode{"disassociating", "disassociated", "failing", "failed"}, state.State) {
			return aws.ToString(block.Ipv6CidrBlock)
		}
	}
	return ""
}

func (r Subnet) ipv6Changes(have types.Subnet) []engine.Change {
	want := Network(r.IPv6.Get())
	if has := SubnetIPv6(have); has != "" {
		return engine.Fixed("ipv6CidrBlock", want, has)
	}
	return when(want != "", "add the range "+want, func(ctx context.Context) error {
		return client.Err(r.Account.EC2.AssociateSubnetCidrBlock(ctx, &ec2.AssociateSubnetCidrBlockInput{SubnetId: have.SubnetId, Ipv6CidrBlock: &want}))
	})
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
		when(want.IPv6 != aws.ToBool(have.AssignIpv6AddressOnCreation), fmt.Sprintf("set IPv6 address on creation to %t", want.IPv6),
			modify(ec2.ModifySubnetAttributeInput{AssignIpv6AddressOnCreation: switched(want.IPv6)})),
		when(want.DNS64 != aws.ToBool(have.EnableDns64), fmt.Sprintf("set DNS64 to %t", want.DNS64),
			modify(ec2.ModifySubnetAttributeInput{EnableDns64: switched(want.DNS64)})),
		when(want.HostnameType != "" && want.HostnameType != string(hostnameType), "set host name type to "+want.HostnameType,
			modify(ec2.ModifySubnetAttributeInput{PrivateDnsHostnameTypeOnLaunch: types.HostnameType(want.HostnameType)})),
	)
}

func (r Subnet) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.Subnet]) error {
	_, err := r.Account.EC2.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: &have.ID})
	return deleted(ctx, have.ID, err, searching(r.Account.Interfaces, interfaceName, client.Filter("subnet-id", have.ID)))
}
