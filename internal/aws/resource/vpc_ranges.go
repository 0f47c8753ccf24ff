package resource

import (
	"context"
	"net/netip"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// VPCRanges is all of a VPC's IPv4 ranges. Any other is taken away.
type VPCRanges struct {
	aspect[client.VPC]
	Account *client.Account
	VPC     engine.Ref[string]
	// Want starts with the primary range. It is empty if IPAM picks that and there is no other.
	Want []string
}

func (r VPCRanges) Needs() []engine.Dependency { return []engine.Dependency{r.VPC} }

func (r VPCRanges) Permissions() []engine.Permission {
	return slices.Concat(
		engine.Allow("ec2:DescribeVpcs", "ec2:DisassociateVpcCidrBlock"),
		allowIf(len(r.Want) > 1, "ec2:AssociateVpcCidrBlock"),
	)
}

// Observe holds the VPC to be pending while a range of either family is on its way in or out.
func (r VPCRanges) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.VPC], error) {
	vpcs, err := observeWhole(ctx, r.Account.VPCs, self, r.VPC.Get())
	for i, vpc := range vpcs {
		for _, block := range Blocks(vpc.Value.AWS) {
			if block.Phase != engine.Ready {
				vpcs[i].Phase, vpcs[i].State = engine.Pending, block.State+" a range"
			}
		}
	}
	return vpcs, err
}

func (r VPCRanges) Diff(_ engine.Self, vpc engine.Found[client.VPC]) []engine.Change {
	want, have := lists.Each(r.Want, Network), IPv4Ranges(vpc.Value)
	var inTheWay, additions, removals []engine.Change
	if len(want) > 0 {
		if engine.IsUnmade(vpc.ID) {
			have = want[:1]
		}
		if conflict := engine.Fixed("cidrBlocks[0]", want[0], have[0]); conflict != nil {
			return conflict
		}
	}
	missing := lists.Without(want, have)
	for _, cidr := range missing {
		additions = append(additions, engine.Updating("add the range "+cidr, func(ctx context.Context) error {
			return client.Err(r.Account.EC2.AssociateVpcCidrBlock(ctx, &ec2.AssociateVpcCidrBlockInput{VpcId: &vpc.ID, CidrBlock: &cidr}))
		}).Showing(joining("cidrBlocks")(cidr)))
	}
	for _, block := range Blocks(vpc.Value.AWS) {
		switch cidr := block.Value.CIDR; {
		case block.Value.IPv6 || cidr == have[0] || slices.Contains(want, cidr):
		case overlapsAny(cidr, missing):
			inTheWay = append(inTheWay, r.removal(block))
		default:
			removals = append(removals, r.removal(block))
		}
	}
	return slices.Concat(inTheWay, additions, removals)
}

func (r VPCRanges) removal(block engine.Found[Block]) engine.Change {
	return engine.Updating("remove the range "+block.Value.CIDR, func(ctx context.Context) error {
		_, err := r.Account.EC2.DisassociateVpcCidrBlock(ctx, &ec2.DisassociateVpcCidrBlockInput{AssociationId: &block.ID})
		if client.HasCode(err, "InvalidCidrBlock.InUse", "DependencyViolation") {
			return engine.Block(engine.ReasonInUse, "it has subnets; delete them, or list it in cidrBlocks")
		}
		return client.IgnoreNotFound(err)
	}).Showing(leaving("cidrBlocks")(block.Value.CIDR))
}

// IPv4Ranges returns a VPC's primary range, and then those of the others that are not on their way out.
func IPv4Ranges(vpc client.VPC) []string {
	ranges := []string{aws.ToString(vpc.AWS.CidrBlock)}
	for _, block := range Blocks(vpc.AWS) {
		if !block.Value.IPv6 && block.Phase != engine.Deleting && block.Value.CIDR != ranges[0] {
			ranges = append(ranges, block.Value.CIDR)
		}
	}
	return ranges
}

func overlapsAny(cidr string, others []string) bool {
	parse := func(text string) netip.Prefix {
		prefix, _ := netip.ParsePrefix(text) // An invalid one overlaps nothing.
		return prefix
	}
	return slices.ContainsFunc(lists.Each(others, parse), parse(cidr).Overlaps)
}
