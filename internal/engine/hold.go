package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/capstan-infra/capstan/internal/lists"
)

const (
	// ReleaseAnnotation, with the value ReleaseValue, lets an object's held changes go ahead.
	ReleaseAnnotation = "capstan.infra/held-changes"
	// ReleaseValue is the only value that counts.
	ReleaseValue = "apply"

	// ReasonHeld says that a change waits for ReleaseAnnotation.
	ReasonHeld = "HeldSinceTakeover"
)

// Hold keeps back the differences that an object had when it was taken over. The earlier controller may have ignored
// them for years, so nobody expects them to take effect now. The zero value holds nothing.
type Hold struct {
	// Open is set until the first graph is walked. A resource that joins the graph later comes from an edit.
	Open bool `json:"open,omitempty"`
	// Uncompared has the keys of that graph which have yet to be compared in full.
	Uncompared []string `json:"uncompared,omitempty"`
	// Changes has the digests of the held changes, by key.
	Changes map[string][]string `json:"changes,omitempty"`
	// Released lets them go ahead in this pass. They stay on record until they have been made.
	Released bool `json:"-"`
}

// IsZero reports whether the takeover is over, or there was none.
func (h Hold) IsZero() bool { return !h.Open && len(h.Uncompared)+len(h.Changes) == 0 }

// Review returns where the resource with a key stands.
func (h Hold) Review(key string) Review {
	first, held := h.Open || slices.Contains(h.Uncompared, key), h.Changes[key]
	if reviewing := first || len(held) > 0; !reviewing || h.Released {
		return Review{Reviewing: reviewing}
	}
	return Review{Reviewing: true, Holding: true, first: first, held: held}
}

func (h *Hold) begin(g *Graph) {
	if h.Open {
		h.Open, h.Uncompared = false, slices.Sorted(maps.Keys(g.keys))
	}
}

// sift sorts a resource's changes. A whole comparison also forgets the held ones that are no longer among them.
func (h *Hold) sift(key string, changes []Change, whole bool) (free, held []Change) {
	review := h.Review(key)
	if !review.Holding {
		return changes, nil
	}
	var digests []string
	for _, change := range changes {
		if review.Holds(change) {
			held, digests = append(held, change), append(digests, change.digest())
		} else {
			free = append(free, change)
		}
	}
	if !whole {
		digests = append(digests, review.held...)
	} else {
		h.forget(key)
	}
	if len(digests) > 0 {
		if h.Changes == nil {
			h.Changes = map[string][]string{}
		}
		h.Changes[key] = lists.Set(digests)
	}
	return free, held
}

func (h *Hold) forget(key string) {
	h.Uncompared = lists.Without(h.Uncompared, []string{key})
	delete(h.Changes, key)
}

// end forgets the resources that have left the graph, and those that a release has brought in line.
func (h *Hold) end(g *Graph) {
	for _, key := range slices.AppendSeq(slices.Clone(h.Uncompared), maps.Keys(h.Changes)) {
		if !g.Has(key) {
			h.forget(key)
		}
	}
	for _, v := range g.vertices {
		if h.Released && v.outcome.Ready && v.outcome.Err == nil && v.informed() {
			h.forget(v.outcome.Key)
		}
	}
}

// informed is false for a vertex that runs although something that it refers to has failed.
func (v *vertex) informed() bool {
	return !slices.ContainsFunc(v.needs, func(e edge) bool { return e.optional && !e.to.outcome.Ready })
}

// unheld returns those of a resource's changes that may go ahead, and notes the others in its outcome.
func (n *Node[T]) unheld(j *journal, changes ...Change) []Change {
	if n.traits().Routine {
		changes = Routine(changes...)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	changes, n.outcome.Held = j.Ledger.Hold.sift(n.outcome.Key, changes, n.informed())
	return changes
}

// withheld is the result for a missing resource whose creation is held. The object has done without it so far.
func (n *Node[T]) withheld(traits Traits) error {
	if traits.Vital {
		return Block(ReasonHeld, "it was missing at the takeover; to have it made, set the annotation %s: %s", ReleaseAnnotation, ReleaseValue)
	}
	n.outcome.Dormant = true
	return nil
}

// linger claims a resource that exists, so that others can build on it. It cannot be compared, for want of the missing one.
func (n *Node[T]) linger(ctx context.Context, j *journal, missing string) error {
	traits := n.traits()
	n.outcome.Held = []Change{{Verb: Update, What: "look again once " + missing + " is in place"}}
	if !traits.Part && !traits.Unwanted {
		if err := n.observe(ctx, j); err != nil {
			return err
		}
	}
	if !n.exists() || n.have.Phase != Ready {
		n.outcome.Dormant = true
		return nil
	}
	self := j.self(n.outcome.Key)
	for _, change := range n.resource.Diff(self, n.have) {
		if !change.Routine || !self.first { // Only at first sight is nothing routine but the claim.
			continue
		}
		if err := n.apply(ctx, j, change); err != nil {
			return err
		}
	}
	n.outcome.Ready = true
	j.edit(n.outcome.Key, func(r *Record) { r.Ready = true })
	return nil
}

func (l *lookup[V]) linger(context.Context, *journal, string) error {
	l.outcome.Dormant = true
	return nil
}
