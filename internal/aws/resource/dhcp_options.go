package resource

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// noDHCPOptions stands in for the ID of a set, and means none at all.
const noDHCPOptions = "default"

// DHCPOptions is a set of DHCP options. AWS cannot change them.
type DHCPOptions struct {
	Base
	Options []types.NewDhcpConfiguration
	// Shared is that of its DHCPUsers.
	Shared bool
}

// LooksLikeDefault knows a region's default set by its content, since AWS does not mark it.
func LooksLikeDefault(set types.DhcpOptions) bool {
	usual := lists.Where(set.DhcpConfigurations, func(c types.DhcpConfiguration) bool {
		value := strings.Join(lists.Each(c.Values, func(v types.AttributeValue) string { return aws.ToString(v.Value) }), ",")
		return value == "AmazonProvidedDNS" || value == "ec2.internal" || strings.HasSuffix(value, ".compute.internal")
	})
	return len(usual) == 2 && len(set.DhcpConfigurations) == 2
}

func (r DHCPOptions) Needs() []engine.Dependency { return nil }

func (r DHCPOptions) Permissions() []engine.Permission {
	return r.allowEC2("ec2:CreateDhcpOptions", "ec2:DeleteDhcpOptions", "ec2:DescribeDhcpOptions", "ec2:DescribeVpcs", "ec2:AssociateDhcpOptions")
}

func (r DHCPOptions) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.DHCPOptions], error) {
	return observe(ctx, r.Account.DHCPOptions, self, alwaysReady)
}

func (r DHCPOptions) Describe() []engine.Field {
	return lists.Each(r.Options, func(o types.NewDhcpConfiguration) engine.Field { return listed(aws.ToString(o.Key), o.Values) })
}

func (r DHCPOptions) Create(ctx context.Context, self engine.Self) (engine.Found[client.DHCPOptions], error) {
	out, err := client.OrEmpty(r.Account.EC2.CreateDhcpOptions(ctx, &ec2.CreateDhcpOptionsInput{
		DhcpConfigurations: r.Options, TagSpecifications: r.tags(self).On(types.ResourceTypeDhcpOptions),
	}))
	return made(r.Account.DHCPOptions, out.DhcpOptions, alwaysReady, err)
}

func (r DHCPOptions) Diff(self engine.Self, have engine.Found[client.DHCPOptions]) []engine.Change {
	return retagEC2(r.Base, self, have.Value)
}

// Delete first takes a set that is not shared from all of its VPCs.
func (r DHCPOptions) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.DHCPOptions]) error {
	if !r.Shared {
		if err := takeDHCPOptions(ctx, r.Account, have.ID); err != nil {
			return err
		}
	}
	_, err := r.Account.EC2.DeleteDhcpOptions(ctx, &ec2.DeleteDhcpOptionsInput{DhcpOptionsId: &have.ID})
	return deleted(ctx, have.ID, err, searching(r.Account.VPCs, idOf, client.Filter("dhcp-options-id", have.ID)))
}

// takeDHCPOptions leaves the VPCs that match without options, if they have the set now. One may just have got another.
func takeDHCPOptions(ctx context.Context, account *client.Account, set string, among ...types.Filter) error {
	users, err := account.VPCs.List(ctx, append(among, client.Filter("dhcp-options-id", set))...)
	for _, vpc := range users {
		err = errors.Join(err, client.IgnoreNotFound(setDHCPOptions(ctx, account, vpc.ID, noDHCPOptions)))
	}
	return err
}

func setDHCPOptions(ctx context.Context, account *client.Account, vpc, set string) error {
	return client.Err(account.EC2.AssociateDhcpOptions(ctx, &ec2.AssociateDhcpOptionsInput{VpcId: &vpc, DhcpOptionsId: &set}))
}

// DHCPUsers is all the VPCs that use a set of DHCP options.
type DHCPUsers struct {
	aspect[[]string]
	Account *client.Account
	Set     engine.Ref[string]
	VPCs    []string
	// Shared means that only the VPCs which were once wanted are let go. AWS gives a region's default set to each new VPC.
	Shared bool
}

func (r DHCPUsers) Traits() engine.Traits {
	return engine.Traits{Part: true, Inseparable: !r.Shared, Marks: r.VPCs}
}

// Keeps a shared set's VPCs, if none of them was ever wanted.
func (r DHCPUsers) Keeps(self engine.Self, _ engine.Found[[]string]) bool {
	return len(self.Marks)+len(r.VPCs) == 0
}

// Delete lets go of the VPCs that were wanted. Any other keeps a shared set from being deleted.
func (r DHCPUsers) Delete(ctx context.Context, self engine.Self, have engine.Found[[]string]) error {
	return takeDHCPOptions(ctx, r.Account, have.ID, client.Filter("vpc-id", lists.Set(self.Marks, r.VPCs)...))
}

func (r DHCPUsers) Needs() []engine.Dependency { return []engine.Dependency{r.Set} }

func (r DHCPUsers) Permissions() []engine.Permission {
	return engine.Allow("ec2:DescribeVpcs", "ec2:DescribeDhcpOptions", "ec2:AssociateDhcpOptions")
}

func (r DHCPUsers) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[[]string], error) {
	if r.Set.Get() == "" {
		return nil, nil
	}
	users, err := r.Account.VPCsUsing(ctx, r.Set.Get())
	return []engine.Found[[]string]{{ID: r.Set.Get(), Value: users}}, err
}

// Diff lets go first, so that two sets can swap their VPCs.
func (r DHCPUsers) Diff(self engine.Self, have engine.Found[[]string]) []engine.Change {
	var changes []engine.Change
	dropped := lists.Without(have.Value, r.VPCs)
	if r.Shared { // The record is about to forget them, so a read that lags must not spare one.
		dropped = self.Dropped(r.VPCs)
	}
	for _, vpc := range dropped {
		changes = append(changes, engine.Updating("take the options from "+vpc, func(ctx context.Context) error {
			return takeDHCPOptions(ctx, r.Account, have.ID, client.Filter("vpc-id", vpc))
		}).Showing(leaving("vpcs")(vpc)))
	}
	for _, vpc := range lists.Set(lists.Without(r.VPCs, have.Value)) {
		changes = append(changes, engine.Updating("give the options to "+vpc, func(ctx context.Context) error {
			if err := r.refuseRival(ctx, self, vpc); err != nil {
				return err
			}
			return setDHCPOptions(ctx, r.Account, vpc, have.ID)
		}).Showing(joining("vpcs")(vpc)))
	}
	return changes
}

// refuseRival keeps two objects from taking a VPC from each other for ever. A set that looks like the default yields
// to one that does not.
func (r DHCPUsers) refuseRival(ctx context.Context, self engine.Self, id string) error {
	vpcs, err := r.Account.VPCs.ByID(ctx, id)
	if len(vpcs) == 0 {
		return err
	}
	own, err := r.Account.DHCPOptions.ByID(ctx, r.Set.Get())
	if err != nil {
		return err
	}
	custom := len(own) > 0 && !LooksLikeDefault(own[0].AWS)
	sets, err := r.Account.DHCPOptions.ByID(ctx, aws.ToString(vpcs[0].AWS.DhcpOptionsId))
	for _, set := range sets {
		yields := custom && LooksLikeDefault(set.AWS)
		if claim, _ := ClaimOf(set.Tags); claim != "" && claim != self.Claim && !yields {
			return engine.Block(engine.ReasonInUse, "it uses %s, of %s; drop it from that object first", set.ID, set.Tags[engine.OwnerTag])
		}
	}
	return err
}
