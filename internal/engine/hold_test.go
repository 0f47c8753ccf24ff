package engine

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/capstan-infra/capstan/internal/lists"
)

// dials is an existing resource with settings, each of which is one change.
type dials struct {
	have     map[string]bool
	want     []string
	traits   Traits
	failRead error
	needs    []Dependency
}

func (r *dials) Needs() []Dependency { return r.needs }
func (r *dials) Traits() Traits      { return r.traits }

func (r *dials) Observe(context.Context, Self) ([]Found[bool], error) {
	if r.have == nil {
		return nil, r.failRead
	}
	return []Found[bool]{{ID: "id", Inherited: true}}, r.failRead
}

func (r *dials) Create(context.Context, Self) (Found[bool], error) {
	r.have = map[string]bool{}
	return Found[bool]{ID: "id"}, nil
}

func (r *dials) Delete(context.Context, Self, Found[bool]) error {
	r.have = nil
	return nil
}

func (r *dials) Diff(Self, Found[bool]) (changes []Change) {
	for _, dial := range r.want {
		if !r.have[dial] {
			change := Updating("set "+dial, func(context.Context) error { r.have[dial] = true; return nil })
			change.Routine = dial == "claim"
			changes = append(changes, change)
		}
	}
	return changes
}

type takeover struct {
	*testing.T
	stored   string
	released bool
	// before adds what the resource needs to each graph.
	before func(*Graph) Dependency
}

func newTakeover(t *testing.T) *takeover {
	ledger, err := Claimant{Owner: "Toy/ns/a", Provisioned: true, Inherited: true}.Claim(nil)
	if err != nil {
		t.Fatal(err)
	}
	return &takeover{T: t, stored: ledger.String()}
}

// want runs a pass from the stored ledger, and requires what it applies and holds.
func (t *takeover) want(r *dials, applied, held []string) Outcome {
	t.Helper()
	ledger, _ := ParseLedger(t.stored)
	g := &Graph{}
	if ledger.Hold.Released = t.released; t.before != nil {
		r.needs = []Dependency{t.before(g)}
	}
	node := Add(g, "dials", "", r)
	save := func(_ context.Context, value string) error { t.stored = value; return nil }
	if _, err := (Pass{Ledger: ledger, Save: save, Now: time.Now}).Apply(t.Context(), g); err != nil {
		t.Fatal(err)
	}
	o := node.Outcome()
	if !slices.Equal(worded(o.Applied), applied) || !slices.Equal(worded(o.Held), held) {
		t.Errorf("applied %q and held %q; want %q and %q", worded(o.Applied), worded(o.Held), applied, held)
	}
	return o
}

func worded(changes []Change) (words []string) {
	for _, change := range changes {
		words = append(words, change.String())
	}
	return words
}

func TestATakeoverHoldsOldDifferencesAndNoLaterEdit(t *testing.T) {
	w, r := newTakeover(t), &dials{have: map[string]bool{}, want: []string{"claim", "old"}, failRead: Block("", "no permission")}
	w.want(r, nil, nil)
	r.failRead = nil
	if o := w.want(r, []string{"set claim"}, []string{"set old"}); !o.Ready || o.Err != nil {
		t.Errorf("a held update left the resource with %+v", o)
	}
	r.want = []string{"claim", "old", "new"}
	w.want(r, []string{"set new"}, []string{"set old"})
	r.want = []string{"claim", "new"}
	w.want(r, nil, nil)
	r.want = []string{"claim", "new", "old"}
	w.want(r, []string{"set old"}, nil)
	if ledger, _ := ParseLedger(w.stored); !ledger.Hold.IsZero() {
		t.Errorf("the ledger keeps %+v", ledger.Hold)
	}
}

func TestATakeoverHoldsCreatesAndDeletes(t *testing.T) {
	w, missing := newTakeover(t), &dials{traits: Traits{Vital: true}}
	for range 2 {
		if o := w.want(missing, nil, []string{"create"}); o.Err == nil || o.Err.Reason != ReasonHeld {
			t.Errorf("a missing resource reports %v", o.Err)
		}
	}
	w, unwanted := newTakeover(t), &dials{have: map[string]bool{}, traits: Traits{Unwanted: true}}
	for range 2 {
		w.want(unwanted, nil, []string{"delete id"})
	}
	newTakeover(t).want(&dials{have: map[string]bool{}, traits: Traits{Unwanted: true, Routine: true}}, []string{"delete id"}, nil)
}

func TestAReleaseThatFailsCanBeTakenBack(t *testing.T) {
	w, r := newTakeover(t), &dials{have: map[string]bool{}, want: []string{"old"}}
	w.want(r, nil, []string{"set old"})
	w.released, r.failRead = true, Block("", "no permission")
	w.want(r, nil, nil)
	w.released, r.failRead = false, nil
	w.want(r, nil, []string{"set old"})
	w.released = true
	w.want(r, []string{"set old"}, nil)
	if ledger, _ := ParseLedger(w.stored); !ledger.Hold.IsZero() {
		t.Errorf("the ledger keeps %+v", ledger.Hold)
	}
}

func TestAComparisonWithoutAllFactsReleasesNothing(t *testing.T) {
	w, r := newTakeover(t), &dials{have: map[string]bool{}}
	for _, found := range []bool{false, true, false, true} {
		var failure error = Wait("not yet")
		if r.want = nil; found {
			failure, r.want = nil, []string{"old"}
		}
		w.before = func(g *Graph) Dependency { return Lookup(g, "fact", "", Failing[string](failure)).Tried() }
		w.want(r, nil, map[bool][]string{true: {"set old"}}[found])
	}
}

func TestWhatNeedsAHeldCreateIsClaimedAndStaysReady(t *testing.T) {
	w, r, missing := newTakeover(t), &dials{have: map[string]bool{}, want: []string{"claim", "old"}}, &dials{}
	w.before = func(g *Graph) Dependency { return Add(g, "missing", "", missing) }
	if o := w.want(r, []string{"set claim"}, []string{"look again once missing is in place"}); !o.Ready || o.Err != nil || missing.have != nil {
		t.Errorf("the dependant ends with %+v, and the missing resource has %v", o, missing.have)
	}
	w.before, r.needs = nil, nil
	w.want(r, nil, []string{"set old"})
}

func TestADryRunListsWhatAPassThenDoes(t *testing.T) {
	c := newToyCloud()
	for _, run := range []walk{Pass.Apply, Pass.Destroy} {
		var planned, done []string
		listing := func(into *[]string, dry bool) walk {
			return func(p Pass, ctx context.Context, g *Graph) ([]Outcome, error) {
				p.DryRun = dry
				outcomes, err := run(p, ctx, g)
				for _, o := range outcomes {
					for _, change := range o.Applied {
						*into = append(*into, o.Key+": "+change.String())
					}
				}
				return outcomes, err
			}
		}
		writes, stored := c.writes, c.stored
		if errs := c.pass(t, listing(&planned, true)); errs != nil || c.writes != writes || c.stored != stored {
			t.Errorf("the dry run had errors %v and %d writes, and left the ledger %s", errs, c.writes-writes, c.stored)
		}
		c.settle(t, listing(&done, false), func() {})
		if len(planned) != len(toyKeys) || !lists.SameSet(planned, done) {
			t.Errorf("planned %q, did %q", planned, done)
		}
	}
}
