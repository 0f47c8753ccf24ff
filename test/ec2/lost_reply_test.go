package ec2_test

import (
	"maps"
	"sync"
	"sync/atomic"
	"testing"

	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
)

// One run of a subject loses all of its replies, which costs far less than a run for each.
func TestLosingTheReplyToEachWriteChangesNothing(t *testing.T) {
	t.Parallel()
	for _, s := range subjects {
		t.Run(s.name(), func(t *testing.T) {
			var want [][]string
			calm := s.prepare(newWorld(t))
			for _, step := range calm.steps() {
				if step(); calm.o.Refresh() {
					calm.o.settle()
				}
				want = append(want, calm.w.Fingerprint())
			}
			calm.w.Stop()
			calm.w.Reports = nil

			l := s.prepare(newSerialWorld(t))
			for i, step := range l.steps() {
				lost := l.w.crashAtEachWrite()
				step()
				harness.EventuallyEqual(l.w, "the cloud of the undisturbed run", l.w.Fingerprint, want[i])
				if lost.Load() == 0 && i == 0 {
					t.Error("no reply was lost, so this run proves nothing")
				}
			}
		})
	}
}

// steps are the parts of a life in which the manager writes.
func (l *life) steps() []func() {
	steps := []func(){l.create}
	for _, u := range l.updates {
		steps = append(steps, func() { l.update(u) })
	}
	if l.variant == "" {
		steps = append(steps, l.retag)
	}
	return append(steps, l.delete)
}

// crashAtEachWrite lets each write take effect, and crashes the manager before it hears of that. A request that is
// repeated gets its answer. It returns the number of replies that were lost.
func (w *world) crashAtEachWrite() *atomic.Int32 {
	var seen sync.Map
	lost := &atomic.Int32{}
	w.Account.Intercept(func(c sandbox.Call) sandbox.Fault {
		params := maps.Clone(c.Params)
		params.Del("ClientToken") // The SDK makes one up for each call that has none.
		if _, again := seen.LoadOrStore(c.Action+params.Encode(), true); again || !c.Write {
			return sandbox.Fault{}
		}
		lost.Add(1)
		return sandbox.Fault{LoseReply: true, After: w.Crash}
	})
	return lost
}
