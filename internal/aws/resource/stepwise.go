package resource

import (
	"context"
	"time"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// lookAgain is when a pass that has started a modification comes back, if the poller has not woken it by then.
const lookAgain = 5 * time.Second

// refusing returns a change that only ends the pass with err.
func refusing(what string, err error) engine.Change {
	return engine.Updating(what, func(context.Context) error { return err })
}

// stepwise returns the changes for a resource that takes one modification at a time and carries it out later. The pass
// ends after the call, so that the next one sees how it went.
func stepwise(id, what string, do func(context.Context) error, fields ...engine.Field) []engine.Change {
	change := engine.Updating(what, func(ctx context.Context) error { return whenBusy(id, do(ctx)) }).Showing(changed(fields...)...)
	change.Then = engine.Wait("%s is being modified", id).For(lookAgain)
	return []engine.Change{change}
}

// later returns changes that follow a stepwise one. A pass never reaches them, and a plan lists them. In a takeover one
// might overtake a step that is held, so there they wait for their turn.
func later(self engine.Self, changes []engine.Change) []engine.Change {
	return only(!self.Holding, changes)
}

// whenBusy turns into a wait the refusals that only mean that the resource has moved on since it was read.
func whenBusy(id string, err error) error {
	if client.HasCode(err, "IncorrectState", "InvalidStateTransition", "PrefixListVersionMismatch") {
		return engine.Wait("%s is busy (%w)", id, err).For(lookAgain)
	}
	return err
}

// lingering treats a request that came to nothing as stalled for as long as AWS lists it, which is hours. The same
// request would most likely end the same way, so it is not repeated sooner.
func lingering[T any](status status[T]) status[T] {
	return func(v T) (engine.Phase, string) {
		phase, state := status(v)
		if phase == engine.Gone && state != "deleted" {
			return engine.Stalled, state + "; mend the cause, then delete this object and create it again"
		}
		return phase, state
	}
}

// differing returns a wanted value if it is set and is not the present one, and else nothing.
func differing[V comparable](want, have V) (none V) {
	if want == have {
		return none
	}
	return want
}

// orZero returns what p points at, if anything.
func orZero[V any](p *V) (zero V) {
	if p == nil {
		return zero
	}
	return *p
}

// notYetDeletable is the result of a deletion that must wait until a resource has left a passing state.
func notYetDeletable[T any](have engine.Found[T]) error {
	return engine.Wait("%s is %s, and can be deleted after that", have.ID, have.State)
}
