package resource

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Address is an Elastic IP.
type Address struct {
	Base
	// After holds the address back until it can be of use, since an idle one costs money and quota.
	After []engine.Dependency
	// Pool, if set, holds the user's own addresses. With AmazonFallback, Amazon's serve once it has run out.
	Pool           string
	AmazonFallback bool
	// PoolOnly means that the user has no fallback to choose.
	PoolOnly bool
	// IP, CustomerPool and BorderGroup, if set, narrow down which address is allocated.
	IP, CustomerPool, BorderGroup string
}

func (r Address) Needs() []engine.Dependency { return r.After }

func (r Address) Permissions() []engine.Permission {
	return r.allowEC2("ec2:AllocateAddress", "ec2:ReleaseAddress", "ec2:DescribeAddresses", "ec2:DescribeNetworkInterfaces")
}

func (r Address) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.Address], error) {
	return observe(ctx, r.Account.Addresses, self, alwaysReady)
}

func (r Address) Describe() []engine.Field {
	return []engine.Field{
		field("publicIPv4Pool", r.Pool), field("address", r.IP), field("customerOwnedIPv4Pool", r.CustomerPool), field("networkBorderGroup", r.BorderGroup),
	}
}

func (r Address) Foresee(id string) client.Address {
	return client.Address{ID: id, AWS: types.Address{AllocationId: &id, PublicIp: new(cmp.Or(r.IP, id))}}
}

func (r Address) Create(ctx context.Context, self engine.Self) (engine.Found[client.Address], error) {
	tags := r.tags(self)
	allocate := func(pool string) (*ec2.AllocateAddressOutput, error) {
		return client.OrEmpty(r.Account.EC2.AllocateAddress(ctx, &ec2.AllocateAddressInput{
			Domain: types.DomainTypeVpc, PublicIpv4Pool: engine.Optional(pool), TagSpecifications: tags.On(types.ResourceTypeElasticIp),
			Address: engine.Optional(r.IP), CustomerOwnedIpv4Pool: engine.Optional(r.CustomerPool), NetworkBorderGroup: engine.Optional(r.BorderGroup),
		}))
	}
	out, err := allocate(r.Pool)
	if r.Pool != "" && !r.PoolOnly && client.HasCode(err, "InsufficientAddressCapacity") {
		if err = engine.Block(engine.ReasonNoCapacity, "pool %s has no free address; add some, or set publicIpv4PoolFallbackOrder: amazon-pool", r.Pool); r.AmazonFallback {
			out, err = allocate("")
		}
	}
	return made(r.Account.Addresses, &types.Address{
		AllocationId: out.AllocationId, PublicIp: out.PublicIp, CarrierIp: out.CarrierIp, CustomerOwnedIp: out.CustomerOwnedIp, Tags: tags.EC2(),
	}, alwaysReady, err)
}

func (r Address) Diff(self engine.Self, have engine.Found[client.Address]) []engine.Change {
	return retagEC2(r.Base, self, have.Value)
}

func (r Address) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.Address]) error {
	in := &ec2.ReleaseAddressInput{AllocationId: &have.ID}
	if group := have.Value.AWS.NetworkBorderGroup; aws.ToString(group) != r.Account.Region {
		in.NetworkBorderGroup = group // EC2 does not find an edge zone's address without it.
	}
	_, err := r.Account.EC2.ReleaseAddress(ctx, in)
	user := have.Value.AWS.NetworkInterfaceId
	if user == nil {
		return deleted(ctx, have.ID, err)
	}
	if client.HasCode(err, "AuthFailure") { // EC2's answer while a NAT gateway or load balancer holds the address
		err = engine.Block(engine.ReasonInUse, "%s holds it", *user)
	}
	return deleted(ctx, have.ID, err, searching(r.Account.Interfaces, interfaceName, client.Filter("network-interface-id", *user)))
}
