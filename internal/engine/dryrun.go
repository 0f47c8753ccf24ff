package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/engine/watch"
)

// Unmade returns the ID that a dry run gives the resource that it would create under a key.
func Unmade(key string) string { return watch.UnmadePrefix + key + ")" }

// IsUnmade reports whether an ID is one of Unmade's.
func IsUnmade(id string) bool { return strings.HasPrefix(id, watch.UnmadePrefix) }

// restsOnUnmade reports whether the vertex builds on something that a dry run only pretends to have.
func (v *vertex) restsOnUnmade() bool {
	return slices.ContainsFunc(v.needed(), func(need *vertex) bool { return need.outcome.Tentative })
}

// lacksUnmade reports whether a visit may have failed only because what it builds on is not there yet. A missing
// permission, a cloud that does not answer and another's resource in the way would stop the real pass too.
func (v *vertex) lacksUnmade(err error) bool {
	if !v.restsOnUnmade() {
		return false
	}
	failure := Classify(err)
	lasting := []string{ReasonImmutable, ReasonClaimed, ReasonGone, ReasonStalled, ReasonHeld}
	return failure.Class == Waiting || failure.Class == Blocked && !slices.Contains(lasting, failure.Reason)
}

// Foreseer is a Resource from whose value others take more than the ID.
type Foreseer[T any] interface {
	// Foresee returns, without I/O, what the cloud would say of it. The stand-in ID serves for all that the cloud picks.
	Foresee(id string) T
}

// pretend notes the create, and stands a resource in.
func (n *Node[T]) pretend() {
	n.have = Found[T]{ID: Unmade(n.outcome.Key)}
	if foreseer, ok := n.resource.(Foreseer[T]); ok {
		n.have.Value = foreseer.Foresee(n.have.ID)
	}
	n.outcome.ID, n.outcome.Ready, n.outcome.Tentative = n.have.ID, true, true
	if !n.traits().Inseparable { // Its whole's creation covers it.
		n.outcome.Applied = append(n.outcome.Applied, Change{Verb: Create, Fields: n.describe()})
	}
	if sketcher, ok := n.resource.(Sketcher); ok {
		n.outcome.Sketch = new(sketcher.Sketch(n.have.ID))
	}
}

// Leaver is a Resource that can tell beforehand that its Delete will return Leave.
type Leaver[T any] interface {
	// Leaves returns, without I/O, why the resource is to stay, or nothing if it is to go.
	Leaves(self Self, have Found[T]) string
}

// pretendGone notes the deletion, unless that is under way.
func (n *Node[T]) pretendGone(j *journal, f Found[T]) {
	if f.Phase == Deleting {
		return
	}
	change := Change{Verb: Delete, What: f.ID}
	if leaver, ok := n.resource.(Leaver[T]); ok {
		if why := leaver.Leaves(n.self(j), f); why != "" {
			change = Change{Verb: Abandon, What: why}
		}
	}
	n.outcome.Applied = append(n.outcome.Applied, change)
}

func (n *Node[T]) presume(j *journal) {
	switch {
	case n.traits().Unwanted:
	case !n.exists() && !j.self(n.outcome.Key).MayExist():
		n.pretend()
	default:
		n.outcome.Applied = append(n.outcome.Applied, Change{Verb: Update, What: "follow the new resources that it refers to"})
	}
	n.outcome.Ready, n.outcome.Tentative = true, true
}

func (l *lookup[V]) presume(*journal) { l.outcome.Ready, l.outcome.Tentative = true, true }

type noWritesKey struct{}

// WithoutWrites has the clouds' clients refuse every write under ctx. It backs up Pass.DryRun.
func WithoutWrites(ctx context.Context) context.Context {
	return context.WithValue(ctx, noWritesKey{}, true)
}

// MayWrite returns an error under WithoutWrites.
func MayWrite(ctx context.Context) error {
	if IsDryRun(ctx) {
		return Bug("a dry run tried to write")
	}
	return nil
}

// IsDryRun is true under WithoutWrites.
func IsDryRun(ctx context.Context) bool { return ctx.Value(noWritesKey{}) != nil }
