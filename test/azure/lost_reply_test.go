package azure_test

import (
	"testing"

	"github.com/capstan-infra/capstan/test/harness"
)

// scenario is a life that is lived twice: undisturbed, and with a crash at every write.
type scenario struct {
	name string
	// steps makes what the scenario takes for granted, which is never disturbed, and returns the rest of the life.
	// Each step waits for its own outcome. The last one deletes.
	steps func(w *world) []func()
}

// scenarios is filled by the init functions of the files that test each kind:
//
//	func init() {
//		scenarios = append(scenarios, scenario{"worker", func(w *world) []func() {
//			m := w.cluster("").draftMachine("worker", "")
//			return []func(){func() { m.create().ready() }, m.Remove}
//		}})
//	}
var scenarios []scenario

// One run of a scenario loses all of its replies, which costs far less than a run for each.
func TestLosingTheReplyToEachWriteChangesNothing(t *testing.T) {
	t.Parallel()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			want := s.undisturbed(newWorld(t))
			w := newSerialWorld(t)
			steps := s.steps(w)
			for i, step := range steps {
				lost := w.CrashAtEachWrite()
				step()
				harness.EventuallyEqual(w, "the cloud of the undisturbed run", w.Fingerprint, want[i])
				if i == 0 && len(lost()) == 0 {
					t.Error("no reply was lost, so this run proves nothing")
				}
				if i < len(steps)-1 {
					w.resync()
				}
			}
		})
	}
}

// undisturbed returns the fingerprint after each step.
func (s scenario) undisturbed(w *world) (fingerprints [][]string) {
	steps := s.steps(w)
	for i, step := range steps {
		if step(); i < len(steps)-1 {
			w.settle()
		}
		fingerprints = append(fingerprints, w.Fingerprint())
	}
	w.Stop()
	w.Reports = nil
	return fingerprints
}
