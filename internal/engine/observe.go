package engine

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// lagFactor is how many settling times a new resource may take to show in every read: five minutes by default.
const lagFactor = 15

// sighting sorts what Observe returned.
type sighting[T any] struct {
	// have is the one resource, or its remains. Its ID is empty if there is neither.
	have Found[T]
	// twins are the living others that carry the same claim and key.
	twins []Found[T]
}

func (s sighting[T]) exists() bool { return s.have.ID != "" && s.have.Phase != Gone }

// sight picks the one resource. The recorded one always stays, even unseen; without a record, the healthiest does.
func sight[T any](recorded string, all []Found[T]) sighting[T] {
	var s sighting[T]
	all = slices.SortedFunc(slices.Values(all), func(a, b Found[T]) int {
		return cmp.Or(cmp.Compare(a.Phase, b.Phase), cmp.Compare(a.ID, b.ID))
	})
	for _, f := range all {
		switch {
		case f.ID == recorded, recorded == "" && s.have.ID == "" && f.Phase != Gone:
			s.have = f
		case f.Phase != Gone:
			s.twins = append(s.twins, f)
		}
	}
	return s
}

// doubt returns how much longer the absence of a resource cannot be believed.
func (r Record) doubt(now time.Time, settle time.Duration) time.Duration {
	settled, old := r.Doubted.Add(settle).Sub(now), r.Created.Add(lagFactor*settle).Sub(now)
	switch {
	case r.Open:
		return settled
	case r.ID == "":
		return 0
	case r.Seen:
		// While a resource is new, one good read does not promise the next.
		return min(settled, old)
	default:
		return old
	}
}

// self returns the node's identity. The ID from the spec counts until the ledger knows better.
func (n *Node[T]) self(j *journal) Self {
	self := j.self(n.outcome.Key)
	if !self.MayExist() {
		self.ID = n.resource.Traits().ID
	}
	return self
}

func (n *Node[T]) observe(ctx context.Context, j *journal) error {
	self, traits := n.self(j), n.resource.Traits()
	all, err := n.resource.Observe(ctx, self)
	if err != nil {
		return err
	}
	n.sighting = sight(self.ID, all)
	if !n.exists() && len(n.twins) > 0 && (traits.Part || j.self(self.Key).ID == "") {
		n.sighting = sight("", n.twins) // The ID came from the spec or another resource, and is out of date.
	}
	n.observed, n.outcome.ID = true, cmp.Or(n.have.ID, self.ID)
	switch {
	case n.exists():
		j.edit(self.Key, func(r *Record) { n.recordSighting(r, traits, j.Now()) })
	case j.self(self.Key).MayExist():
		j.edit(self.Key, func(r *Record) {
			// The doubt runs from now and not from the attempt, which may have queued long before it was sent.
			r.Ready, r.Doubted = false, cmp.Or(r.Doubted, j.Now())
		})
	}
	return nil
}

func (n *Node[T]) recordSighting(r *Record, traits Traits, now time.Time) {
	if r.Choice == nil && traits.Unreadable {
		r.Choice = traits.Choice
	}
	if r.Open {
		r.Created = now
	} else if r.ID == "" {
		r.Inherited = n.have.Inherited
	}
	r.ID, r.Open, r.Seen, r.Doubted = n.have.ID, false, true, time.Time{}
	r.Ready = r.Ready && n.have.Phase == Ready
}

// doubt returns a Wait error while a resource that was not seen may exist all the same.
func (n *Node[T]) doubt(j *journal, final bool) error {
	self := j.self(n.outcome.Key)
	left := self.doubt(j.Now(), j.Settle)
	if final && self.Open {
		left += j.Settle // A twin is removed when it shows, but once the record is dropped nobody looks again.
	}
	switch traits := n.resource.Traits(); {
	case n.have.ID != "" || left <= 0 || traits.Part, traits.Named && (!final || !self.Open):
		return nil
	case self.Open:
		return Wait("a create got no clear answer; looking for what it may have made").For(left)
	default:
		return Wait("%s does not show in the cloud's reads yet", self.ID).For(left)
	}
}

// doubtMissing returns a Wait error if a deletion that found nothing may have lagged like a read. The next pass then sees
// the resource, or doubts its absence.
func (n *Node[T]) doubtMissing(j *journal, id string) error {
	if traits := n.resource.Traits(); traits.Part || traits.Named || j.Now().Sub(n.self(j).Created) >= lagFactor*j.Settle {
		return nil
	}
	return Wait("the deletion did not find %s, which is new and may exist all the same", id).For(time.Second)
}
