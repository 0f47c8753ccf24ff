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

// InterfaceGroups are the security groups that a user's interface has beside its own while it serves an instance.
type InterfaceGroups struct {
	Account   *client.Account
	Interface string
	Instance  engine.Ref[string]
	Groups    engine.Ref[[]string]
	// Own are the groups that the interface came with. They count only until the first change has recorded them.
	Own engine.Ref[[]string]
}

// GroupsOf returns the IDs of an interface's security groups.
func GroupsOf(i client.Interface) []string { return groupIDs(i.AWS.Groups) }

func groupIDs(groups []types.GroupIdentifier) []string {
	return lists.Each(groups, func(g types.GroupIdentifier) string { return aws.ToString(g.GroupId) })
}

func (r InterfaceGroups) Needs() []engine.Dependency {
	return []engine.Dependency{r.Instance, r.Groups, r.Own}
}

func (r InterfaceGroups) Traits() engine.Traits {
	return engine.Traits{Part: true, Choice: engine.JSON(r.Own.Get()), Marks: r.Groups.Get()}
}

func (r InterfaceGroups) Permissions() []engine.Permission {
	return engine.Allow("ec2:DescribeNetworkInterfaces", "ec2:ModifyNetworkInterfaceAttribute")
}

// Observe finds nothing before the first change is on record, or once the interface serves another instance.
func (r InterfaceGroups) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.Interface], error) {
	if !self.MayExist() && !self.Reviewing { // In a takeover, the earlier controller has made the first change.
		return nil, nil
	}
	return r.read(ctx)
}

func (r InterfaceGroups) read(ctx context.Context) ([]engine.Found[client.Interface], error) {
	items, err := r.Account.Interfaces.ByID(ctx, r.Interface)
	items = lists.Where(items, func(i client.Interface) bool {
		return i.AWS.Attachment == nil || aws.ToString(i.AWS.Attachment.InstanceId) == r.Instance.Get()
	})
	return lists.Each(items, func(i client.Interface) engine.Found[client.Interface] { return found(i, alwaysReady) }), err
}

func (r InterfaceGroups) Describe() []engine.Field {
	return []engine.Field{field("networkInterface", r.Interface), listed("securityGroups", r.Groups.Get())}
}

// Create only has the interface's own groups recorded, and leaves the change to Diff.
func (r InterfaceGroups) Create(ctx context.Context, _ engine.Self) (engine.Found[client.Interface], error) {
	all, err := r.read(ctx)
	if err == nil && len(all) == 0 {
		err = engine.Block("", "%s no longer serves %s; attach it again, or delete the Machine", r.Interface, r.Instance.Get())
	}
	if err != nil {
		return engine.Found[client.Interface]{}, err
	}
	return all[0], nil
}

func (r InterfaceGroups) Diff(self engine.Self, have engine.Found[client.Interface]) []engine.Change {
	return setGroups(self, merged(self, have.Value, r.Groups.Get()), GroupsOf(have.Value), r.set)
}

func (r InterfaceGroups) Delete(ctx context.Context, self engine.Self, have engine.Found[client.Interface]) error {
	// This writes without comparing: a read may not show the groups that were added a moment ago.
	return client.IgnoreNotFound(r.set(ctx, merged(self, have.Value, nil)))
}

// merged returns an interface's groups, with those that are lent to it now in place of those that were.
func merged(self engine.Self, have client.Interface, lent []string) []string {
	own, _ := engine.Chosen[[]string](self.Record) // Without a readable record, only groups that were never lent stay.
	kept := lists.Without(GroupsOf(have), lists.Without(self.Marks, own))
	if all := slices.Concat(kept, lists.Without(lent, kept)); len(all) > 0 {
		return all
	}
	return own
}

func (r InterfaceGroups) set(ctx context.Context, groups []string) error {
	if len(groups) == 0 {
		return engine.Leave("%s keeps its security groups, since an interface cannot be without one", r.Interface)
	}
	return client.Err(r.Account.EC2.ModifyNetworkInterfaceAttribute(ctx, &ec2.ModifyNetworkInterfaceAttributeInput{NetworkInterfaceId: &r.Interface, Groups: groups}))
}
