package harness

import (
	"fmt"
	"testing"
)

// Write is the nth call of an action, counted from 1.
type Write struct {
	Action string
	Nth    int32
}

// LoseEachReply has a subtest for each write of an undisturbed run. There, live repeats the run in a world that loses
// the reply to that write, and returns a function that reports whether the write has come.
func LoseEachReply(t *testing.T, actions []string, live func(t *testing.T, lost Write) (came func() bool)) {
	seen := map[string]int32{}
	for _, action := range actions {
		seen[action]++
		lost := Write{action, seen[action]}
		t.Run(fmt.Sprintf("%s-%d", lost.Action, lost.Nth), func(t *testing.T) {
			if came := live(t, lost); !came() {
				t.Error("this run never made the write, so it proves nothing; make the writes the same in every run")
			}
		})
	}
}
