package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/capstan-infra/capstan/internal/lists"
)

// tagged is a resource whose tags others write to as well.
type tagged struct {
	dials
	tags map[string]bool
	// late, if set, gets the writes, which then have no answer.
	late *[]func()
}

func (r *tagged) Diff(self Self, _ Found[bool]) (changes []Change) {
	for _, tag := range lists.Set(self.Marks, r.traits.Marks) {
		if want := slices.Contains(r.traits.Marks, tag); want != r.tags[tag] {
			changes = append(changes, Updating(tag, func(context.Context) error {
				land := func() { r.tags[tag] = want }
				if r.late != nil {
					*r.late = append(*r.late, land)
					return errors.New("the connection was lost")
				}
				land()
				return nil
			}))
		}
	}
	return changes
}

func TestATagThatLandsAfterItWasDroppedIsRemoved(t *testing.T) {
	var underWay []func()
	now, r := time.Now(), &tagged{tags: map[string]bool{"theirs": true}, late: &underWay}
	p := Pass{
		Ledger: NewLedger("claim", "Toy/ns/a"), Settle: DefaultSettle,
		Now: func() time.Time { return now }, Save: func(context.Context, string) error { return nil },
	}
	pass := func(after time.Duration, marks ...string) Outcome {
		g := &Graph{}
		now, r.traits.Marks = now.Add(after), marks
		Add(g, "thing", "", r)
		outcomes, err := p.Apply(t.Context(), g)
		if err != nil {
			t.Fatal(err)
		}
		return outcomes[0]
	}
	pass(0, "passing")
	r.late = nil
	doubting := pass(time.Second)
	if !doubting.Ready || doubting.Err == nil || doubting.Err.Class != Transient {
		t.Fatalf("while the write may land: %+v", doubting)
	}
	underWay[0]()
	if last := pass(doubting.Err.After); last.Err != nil || len(p.Ledger.Resources["thing"].Marks) > 0 {
		t.Errorf("afterwards: %v, %s", last.Err, p.Ledger)
	}
	if !maps.Equal(r.tags, map[string]bool{"theirs": true, "passing": false}) {
		t.Errorf("the tags are %v", r.tags)
	}
}

// successor has been made since a backup, in place of the resource that the ledger records.
type successor struct{ *tagged }

func (successor) Observe(context.Context, Self) ([]Found[bool], error) {
	return []Found[bool]{{ID: "old", Phase: Gone}, {ID: "new"}}, nil
}

func TestTheSuccessorOfARecordedResourceLosesItsDroppedTags(t *testing.T) {
	r := successor{&tagged{tags: map[string]bool{"theirs": true, "passing": true}}}
	p := Pass{Ledger: NewLedger("claim", "Toy/ns/a"), Now: time.Now, Save: func(context.Context, string) error { return nil }}
	p.Ledger.Resources["thing"] = Record{ID: "old", Seen: true, Marks: []string{"passing"}}
	for range 2 {
		g := &Graph{}
		Add(g, "thing", "", r)
		if _, err := p.Apply(t.Context(), g); err != nil {
			t.Fatal(err)
		}
	}
	if p.Ledger.Resources["thing"].ID != "new" || !maps.Equal(r.tags, map[string]bool{"theirs": true, "passing": false}) {
		t.Errorf("the tags are %v, with the ledger %s", r.tags, p.Ledger)
	}
}
