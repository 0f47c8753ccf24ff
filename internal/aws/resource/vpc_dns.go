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

// DNSSettings are a VPC's two DNS switches.
type DNSSettings struct{ Support, Hostnames bool }

// VPCDNS is a VPC's DNS settings. They take calls of their own to read, so they stand apart and hold nothing up.
type VPCDNS struct {
	aspect[DNSSettings]
	Account *client.Account
	VPC     engine.Ref[string]
	Want    DNSSettings
}

func (r VPCDNS) Needs() []engine.Dependency { return []engine.Dependency{r.VPC} }

func (r VPCDNS) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[DNSSettings], error) {
	id := r.VPC.Get()
	read := func(name types.VpcAttributeName) (*ec2.DescribeVpcAttributeOutput, error) {
		return r.Account.EC2.DescribeVpcAttribute(ctx, &ec2.DescribeVpcAttributeInput{VpcId: &id, Attribute: name})
	}
	support, err := read(types.VpcAttributeNameEnableDnsSupport)
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	hostnames, err := read(types.VpcAttributeNameEnableDnsHostnames)
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	have := DNSSettings{Support: isOn(support.EnableDnsSupport), Hostnames: isOn(hostnames.EnableDnsHostnames)}
	return []engine.Found[DNSSettings]{{ID: id, Value: have}}, nil
}

func (r VPCDNS) Diff(_ engine.Self, have engine.Found[DNSSettings]) []engine.Change {
	modify := func(in ec2.ModifyVpcAttributeInput) func(context.Context) error {
		in.VpcId = &have.ID
		return func(ctx context.Context) error { return client.Err(r.Account.EC2.ModifyVpcAttribute(ctx, &in)) }
	}
	return slices.Concat(
		when(have.Value.Support != r.Want.Support, fmt.Sprintf("set DNS support to %t", r.Want.Support),
			modify(ec2.ModifyVpcAttributeInput{EnableDnsSupport: switched(r.Want.Support)})),
		when(have.Value.Hostnames != r.Want.Hostnames, fmt.Sprintf("set DNS host names to %t", r.Want.Hostnames),
			modify(ec2.ModifyVpcAttributeInput{EnableDnsHostnames: switched(r.Want.Hostnames)})),
	)
}

func isOn(v *types.AttributeBooleanValue) bool { return v != nil && aws.ToBool(v.Value) }

func switched(on bool) *types.AttributeBooleanValue { return &types.AttributeBooleanValue{Value: &on} }
