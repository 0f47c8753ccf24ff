package resource

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// ACLSubnets are all the subnets of a network ACL. Others go back to the VPC's default ACL.
type ACLSubnets struct {
	aspect[VPCACLs]
	Account *client.Account
	ACL     engine.Ref[client.NetworkACL]
	// Members are IDs of subnets, or of their associations with any ACL.
	Members []string
}

// VPCACLs are the network ACLs of one VPC. Each of its subnets is associated with exactly one of them.
type VPCACLs []client.NetworkACL

// find returns the association of a member, and the ACL that has it.
func (all VPCACLs) find(member string) (types.NetworkAclAssociation, client.NetworkACL, bool) {
	for _, acl := range all {
		for _, a := range acl.AWS.Associations {
			if aws.ToString(a.SubnetId) == member || aws.ToString(a.NetworkAclAssociationId) == member {
				return a, acl, true
			}
		}
	}
	return types.NetworkAclAssociation{}, client.NetworkACL{}, false
}

// release gives a subnet back to the default ACL. One that has moved or gone since the read is no error.
func (all VPCACLs) release(ctx context.Context, a *client.Account, association types.NetworkAclAssociation) error {
	at := slices.IndexFunc(all, isDefaultACL)
	if at < 0 {
		return engine.Wait("the VPC's default network ACL does not show in the cloud's reads yet")
	}
	return client.Ignore(moveToACL(ctx, a, association, all[at].ID), "InvalidAssociationID.NotFound")
}

func moveToACL(ctx context.Context, a *client.Account, association types.NetworkAclAssociation, acl string) error {
	return client.Err(a.EC2.ReplaceNetworkAclAssociation(ctx, &ec2.ReplaceNetworkAclAssociationInput{
		AssociationId: association.NetworkAclAssociationId, NetworkAclId: &acl,
	}))
}

func (r ACLSubnets) Needs() []engine.Dependency { return []engine.Dependency{r.ACL} }

func (r ACLSubnets) Permissions() []engine.Permission {
	return engine.Allow("ec2:DescribeNetworkAcls", "ec2:ReplaceNetworkAclAssociation")
}

func (r ACLSubnets) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[VPCACLs], error) {
	acl := r.ACL.Get()
	all, err := r.Account.NetworkACLs.ByVPC(ctx, acl.VPC)
	if engine.IsUnmade(acl.ID) {
		all = append(slices.Clone(all), acl)
	}
	if !slices.Contains(client.IDs(all), acl.ID) {
		return nil, err
	}
	return []engine.Found[VPCACLs]{{ID: acl.ID, Value: all}}, err
}

func (r ACLSubnets) Diff(_ engine.Self, have engine.Found[VPCACLs]) []engine.Change {
	all := have.Value
	own := all[slices.Index(client.IDs(all), have.ID)]
	var changes []engine.Change
	var named, unknown []string
	for _, member := range r.Members {
		association, holder, ok := all.find(member)
		if subnet := aws.ToString(association.SubnetId); !ok {
			unknown = append(unknown, member)
		} else if !slices.Contains(named, subnet) {
			named = append(named, subnet)
			changes = append(changes, when(holder.ID != own.ID, "associate with "+subnet, r.taking(association, holder), joining("subnets")(subnet))...)
		}
	}
	others := lists.Where(own.AWS.Associations, func(a types.NetworkAclAssociation) bool { return !slices.Contains(named, aws.ToString(a.SubnetId)) })
	// An association's ID changes when it is used, so an unknown one may well stand for any of the others.
	stale := lists.Where(unknown, func(member string) bool { return sortOfID(member) == "aclassoc" })
	if len(stale) <= len(others) {
		unknown = lists.Without(unknown, stale)
	}
	for _, association := range others {
		changes = append(changes, when(len(stale) == 0 && !isDefaultACL(own), "disassociate from "+aws.ToString(association.SubnetId),
			func(ctx context.Context) error { return all.release(ctx, r.Account, association) },
			leaving("subnets")(aws.ToString(association.SubnetId)))...)
	}
	return append(changes, when(len(unknown) > 0, "associate with "+engine.Some(unknown), func(context.Context) error {
		return engine.Block("", "%s has no such subnet or association; correct spec.associations", own.VPC)
	}, membership("subnets", nil, unknown)...)...)
}

// taking leaves a subnet with an ACL that another object manages, since the two would take it in turns.
func (r ACLSubnets) taking(association types.NetworkAclAssociation, holder client.NetworkACL) func(context.Context) error {
	return func(ctx context.Context) error {
		if holder.Tags[engine.ClaimTag] != "" && !isDefaultACL(holder) {
			return engine.Block(engine.ReasonClaimed, "it is associated with %s of %s; take it out of that object first", holder.ID, holder.Tags[engine.OwnerTag])
		}
		return moveToACL(ctx, r.Account, association, r.ACL.Get().ID)
	}
}
