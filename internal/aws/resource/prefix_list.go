package resource

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// PrefixList is a managed prefix list. Once it exists, PrefixListUpkeep keeps its content in line.
type PrefixList struct {
	Base
	Family  string
	Content PrefixListContent
}

// PrefixListStatus returns a list's phase. A list whose modification failed is as usable as it was before.
func PrefixListStatus(l types.ManagedPrefixList) (engine.Phase, string) {
	state := string(l.State)
	if message := aws.ToString(l.StateMessage); message != "" {
		state += " (" + message + ")"
	}
	switch {
	case l.State == types.PrefixListStateDeleteComplete:
		return engine.Gone, state
	case l.State == types.PrefixListStateDeleteInProgress:
		return engine.Deleting, state
	case l.State == types.PrefixListStateCreateFailed:
		return engine.Stalled, state
	case strings.HasSuffix(string(l.State), "-in-progress"):
		return engine.Pending, state
	default:
		return engine.Ready, state
	}
}

func (r PrefixList) Needs() []engine.Dependency { return nil }
func (r PrefixList) Traits() engine.Traits      { return r.withToken() }

func (r PrefixList) Permissions() []engine.Permission {
	return r.allowEC2("ec2:CreateManagedPrefixList", "ec2:DeleteManagedPrefixList",
		"ec2:DescribeManagedPrefixLists", "ec2:GetManagedPrefixListAssociations")
}

func (r PrefixList) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.PrefixList], error) {
	return observe(ctx, r.Account.PrefixLists, self, PrefixListStatus)
}

func (r PrefixList) Describe() []engine.Field {
	return []engine.Field{
		field("name", r.Content.Name), field("addressFamily", r.Family), field("maxEntries", r.Content.Size), listed("entries", r.Content.blocks()),
	}
}

// Create stores no choice, which would hold the entries. AWS refuses a retry that an edit has changed, and the list
// that the first try made is then found by its tags.
func (r PrefixList) Create(ctx context.Context, self engine.Self) (engine.Found[client.PrefixList], error) {
	out, err := client.OrEmpty(r.Account.EC2.CreateManagedPrefixList(ctx, &ec2.CreateManagedPrefixListInput{
		ClientToken: aws.String(self.Token()), PrefixListName: &r.Content.Name, AddressFamily: &r.Family, MaxEntries: &r.Content.Size,
		Entries:           r.Content.additions(firstOf(r.Content.blocks(), maxEntriesPerCall)),
		TagSpecifications: r.tags(self).On(types.ResourceTypePrefixList),
	}))
	return made(r.Account.PrefixLists, out.PrefixList, PrefixListStatus, err)
}

func (r PrefixList) Diff(self engine.Self, have engine.Found[client.PrefixList]) []engine.Change {
	return retagEC2(r.Base, self, have.Value)
}

func (r PrefixList) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.PrefixList]) error {
	remove := func(ctx context.Context) error {
		_, err := r.Account.EC2.DeleteManagedPrefixList(ctx, &ec2.DeleteManagedPrefixListInput{PrefixListId: &have.ID})
		return deleted(ctx, have.ID, whenBusy(have.ID, err), func(ctx context.Context) ([]string, error) { return r.Account.PrefixListUsers(ctx, have.ID) })
	}
	return deleteOwned(ctx, r.Account, have.ID, have.Value.AWS.OwnerId, func() error {
		switch {
		case have.Phase == engine.Pending:
			return notYetDeletable(have)
		case have.Value.AWS.State == types.PrefixListStateDeleteFailed:
			return retrySlowly(ctx, r.Account, have.Value, "delete", remove)
		default:
			return going(have.ID, remove(ctx))
		}
	})
}

// retrySlowly makes a request on a list whose last operation failed, and reports that failure. The same request is made
// only every few minutes: each try changes the list's state, which would bring on the next at once.
func retrySlowly(ctx context.Context, account *client.Account, list client.PrefixList, request string, do func(context.Context) error) error {
	_, err := account.Retries.Get(ctx, list.ID+" "+request, func(ctx context.Context) (struct{}, error) { return struct{}{}, do(ctx) })
	if err != nil {
		return err
	}
	_, state := PrefixListStatus(list.AWS)
	return engine.Block(engine.ReasonStalled, "%s is %s; it is tried again every few minutes, and after an edit", list.ID, state)
}
