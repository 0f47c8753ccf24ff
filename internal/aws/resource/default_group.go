package resource

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// ClosedDefaultGroup is a VPC's default security group without the rules that AWS gives it.
type ClosedDefaultGroup struct {
	aspect[client.SecurityGroup]
	Account *client.Account
	VPC     engine.Ref[string]
}

func (r ClosedDefaultGroup) Needs() []engine.Dependency { return []engine.Dependency{r.VPC} }

func (r ClosedDefaultGroup) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[client.SecurityGroup], error) {
	groups, err := r.Account.SecurityGroups.ByVPC(ctx, r.VPC.Get())
	for _, g := range groups {
		if aws.ToString(g.AWS.GroupName) == "default" {
			return []engine.Found[client.SecurityGroup]{found(g, alwaysReady)}, nil
		}
	}
	return nil, err
}

func (r ClosedDefaultGroup) Diff(_ engine.Self, have engine.Found[client.SecurityGroup]) []engine.Change {
	everything := func(permissions []types.IpPermission, peers ...string) []Rule {
		return client.Where(RulesOf(permissions), func(rule Rule) bool { return rule.Protocol == "-1" && slices.Contains(peers, rule.Source) })
	}
	in, out := everything(have.Value.AWS.IpPermissions, have.ID), everything(have.Value.AWS.IpPermissionsEgress, "0.0.0.0/0", "::/0")
	return slices.Concat(
		when(len(in) > 0, "revoke the inbound rule", func(ctx context.Context) error { return revoke(ctx, r.Account, have.ID, in) }),
		when(len(out) > 0, "revoke the outbound rules", func(ctx context.Context) error {
			return eachRule(out, "InvalidPermission.NotFound", func(p []types.IpPermission) error {
				return client.Err(r.Account.EC2.RevokeSecurityGroupEgress(ctx, &ec2.RevokeSecurityGroupEgressInput{GroupId: &have.ID, IpPermissions: p}))
			})
		}),
	)
}
