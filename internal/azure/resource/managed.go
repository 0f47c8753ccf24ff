// Package resource has one file for each Azure resource, which says what its model should hold. Managed does the rest
// for all of them. The package knows no Kubernetes kind.
package resource

import (
	"context"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Base is what a kind says of a resource of any type.
type Base struct {
	Subscription *client.Subscription
	// ID is where the resource is to be. It cannot change, so a resource that may be renamed has its name in its key.
	ID       string
	Location string
	// After lists all that must be ready first, the references that New and Merge read included.
	After []engine.Dependency
	Tags  Tags
	// Links are the permissions that Azure asks of a write for the other resources that the model refers to.
	Links []engine.Permission
	// Shown are the settings that a plan shows of a new resource, beside its name.
	Shown []engine.Field

	// Borrow lets a resource that is there, and is not ours, be used as it is. Otherwise it is in the way.
	Borrow bool
	// Presumed makes a resource ours though it lacks the proof, as a subnet in our network or a disk of our VM does.
	Presumed bool
	// MustExist, if set, forbids making the resource, and tells the user the way out when it is missing.
	MustExist string
	// Vital is the engine's trait.
	Vital bool
	// Unwanted asks for the resource to be deleted.
	Unwanted bool
}

// Seen is a resource as Azure shows it.
type Seen[T any] struct {
	client.Item[T]
	// Ours is false for a borrowed resource, which is never changed or deleted.
	Ours bool
}

// Managed is an ARM resource of any type. A type with more to it embeds Managed, and replaces a method.
type Managed[T any] struct {
	Base
	Table client.Table[T]
	// Untagged marks a type that has no tags. Such a resource is ours if the ledger shows that we made it.
	Untagged bool
	// New returns the model to create, without tags. It may read what only a create needs, such as a Secret.
	New func(context.Context, engine.Self) (T, error)
	// Merge, if set, edits what Azure has into what is wanted, without I/O. It must leave alone what others added and
	// what means the same, since any edit is a write. An error is reported as a difference that cannot be mended.
	Merge func(self engine.Self, have *T) error
	// Marks are our members of the model's sets, such as rule names, and Memo is the engine's. Self shows Merge the
	// recorded ones; Self.Dropped has tag keys among them, which start with "tag:".
	Marks []string
	Memo  string
	// Target, if set, returns where a link leads and where it should. Networks in different groups may share a name,
	// and so may the links to them.
	Target func(have T) (actual, wanted string)
	// NoRetry leaves a failed resource as it is. Otherwise it is written again.
	NoRetry bool
}

func (r Managed[T]) Needs() []engine.Dependency { return r.After }

// Traits store the ID with the attempt, so that a create without an answer is found whatever the spec says by then.
func (r Managed[T]) Traits() engine.Traits {
	return engine.Traits{
		ID: r.ID, Named: true, Choice: engine.JSON(r.ID), Irreplaceable: r.MustExist, Unwanted: r.Unwanted, Vital: r.Vital,
		Marks: slices.Concat(r.Marks, r.Tags.marks()), Memo: r.Memo,
	}
}

// Made reports whether a record shows a create that took effect, or may have. One that was refused does not count.
func Made(record engine.Record) bool { return record.Open || !record.Created.IsZero() }

// RecordedID returns the ID of the resource that a record stands for, if one may exist.
func RecordedID(record engine.Record) string {
	if record.ID == "" && record.Open {
		attempted, _ := engine.Chosen[string](record)
		return attempted
	}
	return record.ID
}

func (r Managed[T]) Observe(ctx context.Context, self engine.Self) ([]engine.Found[Seen[T]], error) {
	id := RecordedID(self.Record)
	if id == "" {
		return nil, nil
	}
	item, err := r.Table.Get(ctx, id)
	if item != nil && !r.Unwanted && len(self.Dropped(r.Traits().Marks)) > 0 {
		// The list may not show a tag or a rule yet, and after this pass nothing says that it is ours.
		item, err = r.Table.Fresh(ctx, id)
	}
	if item == nil || err != nil {
		return nil, err
	}
	if r.Target != nil {
		if actual, wanted := r.Target(item.Model); actual != "" && !client.Same(actual, wanted) {
			return nil, engine.Block(engine.ReasonClaimed, "%s leads to %s, and not to %s; remove it, or give the network another name", id, strings.ToLower(actual), wanted)
		}
	}
	ours := r.owns(self, item.Head)
	if !ours && !r.Borrow && !r.Unwanted {
		return nil, r.inTheWay(id, item.Head)
	}
	found := r.found(self, id, Seen[T]{*item, ours})
	if item.Failed() && ours {
		// Another's failed write, such as a disk that would not attach, leaves a working resource as it was.
		if cause := r.Table.Subscription().Failure(ctx, id); cause != nil {
			found.Phase, found.State = engine.Stalled, found.State+": "+cause.Error()
		}
	}
	return []engine.Found[Seen[T]]{found}, nil
}

func (r Managed[T]) found(self engine.Self, id string, seen Seen[T]) engine.Found[Seen[T]] {
	found := engine.Found[Seen[T]]{ID: id, State: seen.State, Value: seen, Inherited: claimIn(seen.Tags) != self.Claim}
	if r.Untagged || r.Tags.Shared {
		found.Inherited = !Made(self.Record)
	}
	switch {
	case seen.Deleting():
		found.Phase = engine.Deleting
	case self.Ready || !seen.Ours: // Others write to it all the time.
	case seen.Busy():
		found.Phase = engine.Pending
	case seen.Failed():
		found.Phase = engine.Stalled
	}
	return found
}

func (r Managed[T]) Create(ctx context.Context, self engine.Self) (none engine.Found[Seen[T]], _ error) {
	id := r.ID
	if held := RecordedID(self.Record); held != "" && !client.Same(held, id) {
		return none, engine.Block(engine.ReasonImmutable, "%s cannot become %s; put the old name back in the spec", held, id)
	} else if held != "" {
		id = held
	}
	model, err := r.New(ctx, self)
	if err != nil {
		return none, err
	}
	item, err := r.Table.Create(ctx, id, model, r.wantedTags(self))
	self.Ready = false
	return r.found(self, id, Seen[T]{item, true}), err
}

// Diff returns the changes to the tags, and then at most one write of the model.
func (r Managed[T]) Diff(self engine.Self, have engine.Found[Seen[T]]) []engine.Change {
	if !client.Same(have.ID, r.ID) {
		return engine.Fixed("the ID", r.ID, have.ID)
	}
	if !have.Value.Ours {
		return nil
	}
	var merge merger[T]
	var err error
	if r.Merge != nil { // Decoding is most of a pass's work.
		merge, err = r.merged(self, have.Value.Head)
	}
	changes, what := append(r.retag(self, have), merge.held...), "set "+strings.Join(merge.edited, ", ")
	switch {
	case err != nil:
		return append(changes, engine.Change{Verb: engine.Conflict, What: err.Error()}.Toward(r.Memo))
	case len(merge.edited) > 0:
	case have.Phase == engine.Stalled && !r.NoRetry:
		what, merge.fields = "repeat the write that failed", changed("provisioningState", have.Value.State, "Succeeded")
	default:
		return changes
	}
	return append(changes, engine.Updating(what, func(ctx context.Context) error { return r.rewrite(ctx, self, have.ID) }).Showing(merge.fields...))
}

// rewrite reads, merges and writes back under the ETag. The list that led here may be seconds old.
func (r Managed[T]) rewrite(ctx context.Context, self engine.Self, id string) error {
	now, err := r.Table.Fresh(ctx, id)
	switch {
	case err != nil:
		return err
	case now == nil || !r.owns(self, now.Head):
		return &engine.Error{Class: engine.Transient, Err: engine.Wait("it has just been removed")}
	}
	merge, err := r.merged(self, now.Head)
	switch {
	case err != nil:
		return engine.Block(engine.ReasonImmutable, "%w", err)
	case len(merge.edited) == 0 && !now.Failed():
		return nil
	case now.Busy():
		return engine.Wait("%s is %s", now.Name, now.State)
	}
	return r.Table.Replace(ctx, id, merge.Item)
}

// Keeps what is borrowed, and what an earlier controller made if the spec merely stopped naming it.
func (r Managed[T]) Keeps(self engine.Self, have engine.Found[Seen[T]]) bool {
	return !have.Value.Ours || r.Unwanted && self.Inherited
}

func (r Managed[T]) Delete(ctx context.Context, _ engine.Self, have engine.Found[Seen[T]]) error {
	return r.Table.Delete(ctx, have.ID)
}

// Leftover returns a resource that the ledger has and the spec no longer names, so that it is deleted if we made it.
func Leftover(s *client.Subscription, record engine.Record, after ...engine.Dependency) Managed[client.Opaque] {
	id := RecordedID(record)
	child := strings.Count(id[max(0, strings.LastIndex(id, "/providers/")):], "/") > 4 && !strings.Contains(id, "/virtualNetworkLinks/")
	return Managed[client.Opaque]{
		Base: Base{Subscription: s, ID: id, Unwanted: true, After: after}, Table: s.TableOf(id),
		Untagged: child || strings.Contains(id, "/roleAssignments/"),
	}
}
