package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/capstan-infra/capstan/internal/engine/urgency"
	"github.com/capstan-infra/capstan/internal/lists"
)

// converge brings an observed resource to its wanted state, as far as that goes without waiting.
func (n *Node[T]) converge(ctx context.Context, j *journal) error {
	traits := n.resource.Traits()
	if traits.Unwanted {
		return n.prune(ctx, j)
	}
	if !n.exists() {
		if err := n.mayCreate(j, traits); err != nil {
			return err
		}
		switch {
		case len(n.unheld(j, Change{Verb: Create})) == 0:
			return n.withheld(traits)
		case j.DryRun:
			n.pretend()
			return nil
		}
		if err := n.create(ctx, j, traits); err != nil {
			return err
		}
	}
	twinErr := n.deleteAll(ctx, j, n.twins)
	if n.have.Phase != Ready && n.have.Phase != Stalled {
		return Wait("%s is %s", n.have.ID, n.have.State)
	}
	conflicts, err := n.update(ctx, j, traits)
	if err != nil {
		return err
	}
	if n.have.Phase == Stalled {
		return Block(ReasonStalled, "%s is %s", n.have.ID, n.have.State)
	}
	n.outcome.Ready = true
	j.edit(n.outcome.Key, func(r *Record) { r.Ready = true })
	if len(conflicts) > 0 {
		return Block(ReasonImmutable, "%s: %s", n.have.ID, strings.Join(conflicts, "; "))
	}
	if self := j.self(n.outcome.Key); twinErr == nil && len(self.Dropped(traits.Marks)) > 0 {
		return &Error{
			Class: Transient, After: max(time.Millisecond, j.mayLandFor(self.Key)),
			Err: errors.New("a change that got no clear answer may still land, and bring back what has been removed"),
		}
	}
	return twinErr
}

// mayCreate returns nil if a create cannot lead to a second resource.
func (n *Node[T]) mayCreate(j *journal, traits Traits) error {
	self, record := n.self(j), j.self(n.outcome.Key).Record
	if traits.Part || record.Open && traits.Repeatable {
		return nil
	}
	if traits.Named && traits.Irreplaceable == "" {
		return nil
	}
	// A dry run cannot wait to see. What has been seen before and is missing now is most likely gone.
	if err := n.doubt(j, false); err != nil && (!j.DryRun || !record.Seen) {
		return err
	}
	fate := fmt.Sprintf("%s no longer exists", self.ID)
	if n.have.ID != "" {
		fate = fmt.Sprintf("%s is %s", n.have.ID, n.have.State)
	}
	if self.ID != "" && traits.Irreplaceable != "" {
		return Block(ReasonGone, "%s; %s", fate, traits.Irreplaceable)
	}
	if record.MayExist() {
		j.retire(self.Key)
		if len(n.twins) > 0 { // One of them takes its place, as after a restore, and may carry the same marks.
			j.edit(self.Key, func(r *Record) { r.Marks = record.Marks })
		}
	}
	if record.ID != "" && !j.DryRun {
		// Ending the pass here puts the loss on record, and backs off from a resource that fails every time.
		return Block(ReasonGone, "%s; another will be made", fate)
	}
	return nil
}

// create records the attempt, sends it, and records what the answer proves.
func (n *Node[T]) create(ctx context.Context, j *journal, traits Traits) error {
	before := j.self(n.outcome.Key)
	key, choice := before.Key, before.Choice
	if choice == nil {
		choice = traits.Choice
	}
	j.open(key, choice)
	j.edit(key, func(r *Record) { r.Marks = lists.Set(r.Marks, traits.Marks) })
	err := n.apply(ctx, j, Change{Verb: Create, Do: func(ctx context.Context) error {
		made, err := n.resource.Create(ctx, j.self(key))
		if err == nil {
			n.have, n.outcome.ID = made, made.ID
		}
		return err
	}})
	switch failure := Classify(err); {
	case failure == nil:
		// No read has to show a Part, whose absence is believed at once.
		j.edit(key, func(r *Record) {
			r.ID, r.Open, r.Created, r.Seen = n.have.ID, false, j.Now(), n.have.Phase == Gone || traits.Part
		})
	case failure.Reason == ReasonTokenUsed && !before.Created.IsZero() && j.Now().Sub(before.Created) > lagFactor*j.Settle:
		j.retire(key) // What the token made would have shown by now, so it was deleted unseen.
	case failure.Class == Unknown:
		j.edit(key, func(r *Record) {
			if r.Doubted = j.Now(); failure.Reason == ReasonTokenUsed {
				r.Created = cmp.Or(r.Created, j.Now())
			}
		})
	case before.ID == "" && provesRefusal(failure.Class, before.Open, before.doubt(j.Now(), j.Settle) > 0):
		j.retire(key)
		if failure.Reason == ReasonNoCapacity {
			j.edit(key, func(r *Record) { r.Refusals = before.Refusals + 1 })
		}
	default:
		j.edit(key, func(r *Record) { r.Open, r.Retried, r.Doubted = before.Open, before.Retried, before.Doubted })
	}
	return err
}

// provesRefusal reports whether a failed try ends its attempt. After an earlier try of unknown outcome, only a verdict
// on the request itself does, and only once that try can no longer land.
func provesRefusal(class Class, retry, inDoubt bool) bool {
	if retry {
		return class == Blocked && !inDoubt
	}
	return class.NeedsUser()
}

// update applies the resource's diff, and returns the differences that cannot be mended.
func (n *Node[T]) update(ctx context.Context, j *journal, traits Traits) (conflicts []string, err error) {
	key := n.outcome.Key
	mayLand := !j.DryRun && j.mayLandFor(key) > 0
	changes := n.unheld(j, n.resource.Diff(j.self(key), n.have)...)
	j.edit(key, func(r *Record) { r.Marks = lists.Set(r.Marks, traits.Marks) })
	for _, change := range changes {
		if change.Verb == Conflict {
			conflicts = append(conflicts, change.What)
		} else if err := n.apply(ctx, j, change); err != nil {
			if Classify(err).Class == Unknown && len(traits.Marks) > 0 && !traits.Milestones {
				j.edit(key, func(r *Record) { r.Unanswered = j.Now() })
			}
			return nil, fmt.Errorf("cannot %s: %w", change.What, err)
		} else if change.Then != nil && !j.DryRun {
			return nil, change.Then
		}
	}
	j.edit(key, func(r *Record) {
		if !mayLand {
			r.Marks = lists.Set(traits.Marks)
		}
		// Where a memo is all that tells of an edit, a refused one must stay unapplied.
		if len(conflicts) == 0 || !traits.Named {
			r.Memo = traits.Memo
		}
	})
	return conflicts, nil
}

// prune removes a resource that the spec no longer names, unless a takeover holds that.
func (n *Node[T]) prune(ctx context.Context, j *journal) error {
	var deletion []Change
	if n.exists() && n.have.Phase != Deleting && !n.keeps(j, n.have) {
		deletion = []Change{{Verb: Delete, What: n.have.ID}}
	}
	if len(n.unheld(j, deletion...)) < len(deletion) {
		n.outcome.Ready = true
		return nil
	}
	return n.remove(ctx, j)
}

func (n *Node[T]) keeps(j *journal, f Found[T]) bool {
	keeper, ok := n.resource.(Keeper[T])
	return ok && keeper.Keeps(n.self(j), f)
}

// remove deletes an observed resource, and forgets it once nothing of it can be left.
func (n *Node[T]) remove(ctx context.Context, j *journal) error {
	if self := n.self(j); self.Retried && !j.DryRun {
		if left := self.Created.Add(j.Settle).Sub(j.Now()); left > 0 {
			return Wait("a create of %s that got no clear answer may still land, and make it again", self.ID).For(left)
		}
	}
	doomed := n.twins
	if n.exists() || n.resource.Traits().Unreadable && n.self(j).Open {
		doomed = append(doomed, n.have)
	}
	if err := n.deleteAll(ctx, j, doomed); err != nil {
		return err
	}
	if err := n.doubt(j, true); err != nil && !j.DryRun {
		return err
	}
	j.retire(n.outcome.Key)
	n.have, n.outcome.Ready = Found[T]{}, true
	return nil
}

func (n *Node[T]) deleteAll(ctx context.Context, j *journal, doomed []Found[T]) error {
	var errs []error
	for _, f := range doomed {
		if n.keeps(j, f) {
			continue
		}
		switch {
		case j.DryRun:
			n.pretendGone(j, f)
		case f.Phase == Deleting:
			errs = append(errs, Wait("%s is %s", f.ID, f.State))
		default:
			errs = append(errs, n.apply(ctx, j, Change{Verb: Delete, What: f.ID, Do: func(ctx context.Context) error {
				if err := n.resource.Delete(ctx, n.self(j), f); !errors.Is(err, ErrMissing) {
					return err
				}
				return n.doubtMissing(j, f.ID)
			}}))
		}
	}
	return errors.Join(errs...)
}

// apply is the one way to a cloud write.
func (n *Node[T]) apply(ctx context.Context, j *journal, change Change) error {
	if j.DryRun {
		n.outcome.Applied = append(n.outcome.Applied, change)
		return nil
	}
	if err := j.beforeWrite(ctx); err != nil {
		return err
	}
	err := change.Do(urgency.Urgent(ctx))
	n.reads.Outdate()
	if HasReason(err, reasonLeft) {
		change, err = Change{Verb: Abandon, What: err.Error()}, nil
	}
	if err == nil || change.Verb == Delete && Classify(err).Class == Waiting {
		n.outcome.Applied = append(n.outcome.Applied, change)
	}
	return err
}
