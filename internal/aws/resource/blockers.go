package resource

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// search lists the things of one sort that may hold up a deletion.
type search func(context.Context) ([]string, error)

// deleted returns the result of a delete call. AWS does not say what blocks one, so the searches find out.
func deleted(ctx context.Context, id string, err error, searches ...search) error {
	if !engine.HasReason(err, engine.ReasonInUse) {
		return orMissing(err)
	}
	var blockers []string
	for _, find := range searches {
		names, _ := find(ctx) // A failed search only makes the message poorer.
		blockers = append(blockers, names...)
	}
	if len(blockers) == 0 {
		return fmt.Errorf("cannot delete %s yet: %w", id, err)
	}
	slices.Sort(blockers)
	return engine.Block(engine.ReasonInUse, "cannot delete %s: it is still used by %s; it goes as soon as they are gone", id, engine.Some(blockers))
}

func searching[T any](table *client.Table[T], name func(client.Item[T]) string, filters ...types.Filter) search {
	return func(ctx context.Context) ([]string, error) {
		items, err := table.List(ctx, filters...)
		return lists.Without(lists.Each(items, name), []string{""}), err
	}
}

func idOf[T any](item client.Item[T]) string { return item.ID }

func interfaceName(i client.Interface) string {
	var facts []string
	if attachment := i.AWS.Attachment; attachment != nil && attachment.InstanceId != nil {
		facts = append(facts, "instance "+*attachment.InstanceId)
	}
	if description := aws.ToString(i.AWS.Description); description != "" {
		facts = append(facts, description)
	}
	if len(facts) == 0 {
		return i.ID
	}
	return fmt.Sprintf("%s (%s)", i.ID, strings.Join(facts, ", "))
}
