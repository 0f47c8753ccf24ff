// Package resource has one file for each AWS resource: what we want, how to find it, what differs and how to change it.
// It knows no Kubernetes kind, so that all kinds share it.
package resource

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// maxTagValue is the limit of a filter's value, one below that of a tag's.
const maxTagValue = 255

// Base is what all tagged resources have.
type Base struct {
	Account *client.Account
	// ID names a resource that exists already: one that the user or an earlier controller made.
	ID string
	// Irreplaceable, if set, forbids making the resource again once it is gone, and tells the user the way out.
	Irreplaceable string
	// Unwanted asks for the resource to be deleted.
	Unwanted bool
	// Spared means that the resource is to outlive its object. Only Permissions heeds it.
	Spared bool
	Tags   Tags
}

// Tags are the wanted tags of a resource. Tags that others put on it stay.
type Tags struct {
	All client.Tags
	// Removable are the keys in All that an edit can take away.
	Removable []string
	// Former are keys that an earlier controller applied for the same object.
	Former []string
}

// Traits suit a resource without a client token.
func (b Base) Traits() engine.Traits {
	return engine.Traits{ID: b.ID, Irreplaceable: b.Irreplaceable, Unwanted: b.Unwanted, Marks: b.Tags.Removable}
}

// withToken returns the traits of a resource whose create takes a client token.
func (b Base) withToken() engine.Traits {
	traits := b.Traits()
	traits.Repeatable = true
	return traits
}

// tags returns all that the resource is to carry, its claim included.
func (b Base) tags(self engine.Self) client.Tags {
	return b.Tags.All.With(client.Tags{engine.OwnerTag: OwnerTag(self.Owner), engine.ClaimTag: claimTag(self)})
}

// retag returns the changes that bring a resource's tags in line.
func (b Base) retag(self engine.Self, have client.Tags, tagger client.Tagger) []engine.Change {
	want := b.tags(self)
	// Recorded keys go even if this read does not show them: it may lag, and the record is about to be dropped.
	former := lists.Where(b.Tags.Former, func(key string) bool { _, ok := have[key]; return ok })
	drop := lists.Without(append(lists.Without(former, self.Marks), self.Marks...), want.Keys())
	gone := entry("tags", have, nil)
	drop, changes := engine.Sift(self.Review, drop, worded("remove tag", gone))
	if self.Holding { // The claim must not wait with the user's tags.
		claim := Base{}.tags(self)
		changes, have = append(changes, engine.Routine(setTags(engine.Review{}, claim, have, tagger)...)...), have.With(claim)
	}
	if len(drop) > 0 { // first, to make room within the limit of 50
		changes = append(changes, engine.Updating("remove tags "+strings.Join(drop, ", "), func(ctx context.Context) error {
			return tagger.Remove(ctx, drop)
		}).Showing(changed(lists.Each(drop, gone)...)...))
	}
	return append(changes, setTags(self.Review, want, have, tagger)...)
}

// retagEC2 is retag for an EC2 resource.
func retagEC2[T any](b Base, self engine.Self, have client.Item[T]) []engine.Change {
	return b.retag(self, have.Tags, b.Account.EC2Tagger(have.ID))
}

func setTags(review engine.Review, want, have client.Tags, tagger client.Tagger) []engine.Change {
	keys := lists.Where(want.Keys(), func(key string) bool { current, ok := have[key]; return !ok || current != want[key] })
	shown := entry("tags", have, want)
	keys, held := engine.Sift(review, keys, func(key string) engine.Change {
		return engine.Difference("set tag " + key + "=" + want[key]).Showing(shown(key))
	})
	set := client.Tags{}
	for _, key := range keys {
		set[key] = want[key]
	}
	return append(held, when(len(set) > 0, "set tags "+strings.Join(keys, ", "), func(ctx context.Context) error { return tagger.Set(ctx, set) },
		lists.Each(keys, shown)...)...)
}

// when returns an update if it is needed. It shows those of the fields that change.
func when(needed bool, what string, do func(context.Context) error, fields ...engine.Field) []engine.Change {
	if !needed {
		return nil
	}
	return []engine.Change{engine.Updating(what, do).Showing(changed(fields...)...)}
}

// OwnerTag returns the value of engine.OwnerTag for an object.
func OwnerTag(owner string) string { return engine.Fit(owner, maxTagValue) }

func claimTag(self engine.Self) string {
	return engine.Fit(engine.JoinClaim(self.Claim, self.Key), maxTagValue)
}

// ClaimOf returns the claim and the key in a resource's tags.
func ClaimOf(tags client.Tags) (claim, key string) { return engine.SplitClaim(tags[engine.ClaimTag]) }

// status reads a resource's phase, and the cloud's word for it.
type status[T any] func(T) (engine.Phase, string)

// alwaysReady is the status of a resource that has no states.
func alwaysReady[T any](T) (engine.Phase, string) { return engine.Ready, "" }

// phaseOf knows the state names that most EC2 resources share.
func phaseOf[S ~string](state S) (engine.Phase, string) {
	switch state {
	case "pending", "provisioning", "associating":
		return engine.Pending, string(state)
	case "deleting", "shutting-down", "disassociating":
		return engine.Deleting, string(state)
	case "deleted", "failed", "terminated", "disassociated":
		return engine.Gone, string(state)
	case "stopping", "stopped", "unavailable":
		return engine.Stalled, string(state)
	default:
		return engine.Ready, string(state)
	}
}

func found[T any](item client.Item[T], status status[T]) engine.Found[client.Item[T]] {
	phase, state := status(item.AWS)
	return engine.Found[client.Item[T]]{ID: item.ID, Phase: phase, State: state, Value: item}
}

// candidates returns what carries self's claim and key, and the resource with the ID. One read by owner serves all of
// an object's resources of a type, and shows twins; the read by ID covers tags that lag, were removed or never were.
func candidates[T any](ctx context.Context, table *client.Table[T], self engine.Self, id string) ([]client.Item[T], error) {
	owned, err := table.ByOwner(ctx, OwnerTag(self.Owner))
	if err != nil {
		return nil, err
	}
	items := lists.Where(owned, func(i client.Item[T]) bool { return i.ID == id || i.Tags[engine.ClaimTag] == claimTag(self) })
	if id == "" || slices.Contains(client.IDs(items), id) {
		return items, nil
	}
	byID, err := table.ByID(ctx, id)
	return append(items, byID...), err
}

// observe is Observe for a resource that has a table.
func observe[T any](ctx context.Context, table *client.Table[T], self engine.Self, status status[T]) ([]engine.Found[client.Item[T]], error) {
	items, err := candidates(ctx, table, self, self.ID)
	if err != nil {
		return nil, err
	}
	return claimed(self, items, status)
}

// observeNamed is Observe for a resource whose name is unique in its region.
func observeNamed[T any](self engine.Self, named []client.Item[T], status status[T]) ([]engine.Found[client.Item[T]], error) {
	for _, item := range named {
		if item.ID != self.ID && item.Tags[engine.ClaimTag] == "" {
			return nil, engine.Block(engine.ReasonClaimed, "%s has the wanted name, and Capstan did not make it; remove it or choose another name", item.ID)
		}
	}
	return claimed(self, named, status)
}

// claimed refuses resources that belong to another object.
func claimed[T any](self engine.Self, items []client.Item[T], status status[T]) ([]engine.Found[client.Item[T]], error) {
	var all []engine.Found[client.Item[T]]
	for _, item := range items {
		claim, _ := ClaimOf(item.Tags)
		if claim != "" && claim != self.Claim {
			return nil, engine.Block(engine.ReasonClaimed, "%s belongs to %s (claim %s); point this object at another resource",
				item.ID, item.Tags[engine.OwnerTag], claim)
		}
		f := found(item, status)
		f.Inherited = claim == ""
		all = append(all, f)
	}
	return all, nil
}

// observeWhole is Observe for a part whose state is that of the resource which holds it. Reading the whole again costs
// no call, and lets the part's writes mark that read as outdated. A whole that a dry run only pretends to have is
// found empty, so that Diff lists what will follow its creation.
func observeWhole[T any](ctx context.Context, table *client.Table[T], self engine.Self, id string) ([]engine.Found[client.Item[T]], error) {
	if id == "" {
		return nil, nil
	}
	if engine.IsUnmade(id) {
		return []engine.Found[client.Item[T]]{{ID: id, Value: client.Item[T]{ID: id}}}, nil
	}
	items, err := candidates(ctx, table, self, id)
	return lists.Each(items, func(i client.Item[T]) engine.Found[client.Item[T]] { return found(i, alwaysReady) }), err
}

// aspect is embedded by a part that comes into being with its whole, and can only be changed.
type aspect[T any] struct{}

// Traits are those of settings that go with their whole.
func (aspect[T]) Traits() engine.Traits { return engine.Traits{Part: true, Inseparable: true} }

// Delete is not reached for an inseparable part.
func (aspect[T]) Delete(context.Context, engine.Self, engine.Found[T]) error { return nil }

// Create is reached only while reads lag behind the whole's creation.
func (aspect[T]) Create(context.Context, engine.Self) (engine.Found[T], error) {
	return engine.Found[T]{}, engine.Wait("the resource that holds it does not show in the cloud's reads yet").For(time.Second)
}

// made returns the result of a create call.
func made[T any](table *client.Table[T], reply *T, status status[T], err error) (engine.Found[client.Item[T]], error) {
	if err != nil {
		return engine.Found[client.Item[T]]{}, err
	}
	return found(table.Item(*reply), status), nil
}

// going returns the result of a delete call that only starts the deletion.
func going(id string, err error) error {
	if err != nil {
		return orMissing(err)
	}
	return engine.Wait("%s is being deleted", id)
}

// orMissing leaves it to the engine to judge a delete call that found nothing.
func orMissing(err error) error {
	if client.IsNotFound(err) {
		return engine.ErrMissing
	}
	return err
}
