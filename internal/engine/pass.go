package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/capstan-infra/capstan/internal/lists"
)

// DefaultSettle is how long a resource that may exist has to stay unseen before its absence is believed.
const DefaultSettle = 20 * time.Second

// Pass is one walk over one object's graph. It does what can be done now, and never waits for the cloud.
type Pass struct {
	// Ledger must be stored as it is when the pass starts.
	Ledger *Ledger
	// Save stores the ledger. It must fail if the stored one is not the one that this pass read or last saved.
	Save   func(ctx context.Context, ledger string) error
	Settle time.Duration
	Now    func() time.Time
	// DryRun lists the changes, and writes neither them nor the ledger.
	DryRun bool
}

// Apply creates, updates and prunes. Each resource goes as soon as those that it needs are ready.
// The error says that the ledger could not be stored; all others are in the outcomes.
func (p Pass) Apply(ctx context.Context, g *Graph) ([]Outcome, error) {
	j := p.journal()
	j.Ledger.Hold.begin(g)
	g.walk(ctx, (*vertex).needed, func(ctx context.Context, v *vertex) error {
		if at := slices.IndexFunc(v.needs, edge.pending); at >= 0 {
			return waitFor(v.needs[at].to)
		}
		if at := slices.IndexFunc(v.needs, edge.unmet); at >= 0 {
			return v.linger(ctx, j, v.needs[at].to.outcome.Key)
		}
		err := Contain(func() error { return v.visit(ctx, j) })
		if err != nil && v.lacksUnmade(err) {
			v.presume(j)
			return nil
		}
		return err
	})
	j.Ledger.Hold.end(g)
	return g.outcomes(p.DryRun), j.flush(ctx, false)
}

func (v *vertex) visit(ctx context.Context, j *journal) error {
	if v.traits().Inseparable {
		j.keepOut(v.outcome.Key)
	}
	if err := v.observe(ctx, j); err != nil {
		return err
	}
	return v.converge(ctx, j)
}

// Destroy deletes everything. Each resource goes as soon as those that need it are gone.
func (p Pass) Destroy(ctx context.Context, g *Graph) ([]Outcome, error) {
	j := p.journal()
	j.Ledger.Hold = Hold{}
	dependants := map[*vertex][]*vertex{}
	for _, v := range g.vertices {
		for _, need := range v.needed() {
			dependants[need] = append(dependants[need], v)
		}
	}
	g.walk(ctx, (*vertex).needed, func(ctx context.Context, v *vertex) error {
		for _, need := range v.needed() {
			if !need.observed {
				return waitFor(need)
			}
		}
		if !v.traits().Inseparable {
			// A resource that another object claims is not ours to delete, and must not hold this object up.
			if err := v.observe(ctx, j); !HasReason(err, ReasonClaimed) {
				return err
			}
		}
		v.observed = true
		return nil
	})
	g.walk(ctx, func(v *vertex) []*vertex { return dependants[v] }, func(ctx context.Context, v *vertex) error {
		if !v.observed {
			return v.outcome.Err
		}
		for _, dependant := range dependants[v] {
			if !dependant.outcome.Ready {
				return waitFor(dependant)
			}
		}
		return v.remove(ctx, j)
	})
	return g.outcomes(p.DryRun), j.flush(ctx, false)
}

func (p Pass) journal() *journal {
	return &journal{Pass: p, saved: p.Ledger.String(), passing: map[string]Record{}}
}

// walk visits all vertices in parallel, each after those that `after` names.
func (g *Graph) walk(ctx context.Context, after func(*vertex) []*vertex, visit func(context.Context, *vertex) error) {
	done := map[*vertex]chan struct{}{}
	for _, v := range g.vertices {
		done[v] = make(chan struct{})
	}
	var all sync.WaitGroup
	for _, v := range g.vertices {
		all.Go(func() {
			defer close(done[v])
			for _, earlier := range after(v) {
				<-done[earlier]
			}
			ctx := v.reads.Join(ctx)
			v.outcome.Err = Classify(Contain(func() error { return visit(ctx, v) }))
			if err := v.outcome.Err; err != nil && err.Class == Waiting && err.Reason != ReasonDependency {
				v.reads.Await()
			}
		})
	}
	all.Wait()
}

// Contain turns a panic over one odd spec or reply into an error that the user can see.
func Contain(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Bug(fmt.Sprint(cause))
		}
	}()
	return step()
}

func (v *vertex) needed() []*vertex {
	needed := make([]*vertex, len(v.needs))
	for i, e := range v.needs {
		needed[i] = e.to
	}
	return needed
}

func waitFor(v *vertex) error {
	return Wait("waiting for %s", v.outcome.Key).Because(ReasonDependency)
}

func (g *Graph) outcomes(withEdges bool) []Outcome {
	outcomes := make([]Outcome, len(g.vertices))
	for i, v := range g.vertices {
		if outcomes[i] = v.outcome; withEdges {
			for _, need := range v.needed() {
				outcomes[i].Needs = append(outcomes[i].Needs, need.outcome.Key)
			}
			outcomes[i].Needs, outcomes[i].Part = lists.Set(outcomes[i].Needs), v.traits().Part
		}
	}
	return outcomes
}
