package ec2_test

import (
	"regexp"
	"sync/atomic"
	"testing"

	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
)

var deletion = regexp.MustCompile(`^(Delete|Release|Cancel|Terminate)`)

func TestADeletionThatMissesANewResourceLeavesNothing(t *testing.T) {
	t.Parallel()
	for _, s := range subjects {
		if s.variant != "" {
			continue
		}
		t.Run(s.name(), func(t *testing.T) {
			l := s.prepare(newWorld(t))
			l.create()
			for _, u := range s.updates { // One lifts an instance's protection.
				l.update(u)
			}
			var missed atomic.Bool
			l.w.Account.Intercept(func(c sandbox.Call) sandbox.Fault {
				if deletion.MatchString(c.Action) && !missed.Swap(true) {
					return sandbox.Fault{Code: "InvalidID.NotFound"}
				}
				return sandbox.Fault{}
			})
			l.o.Remove()
			harness.Equal(l.w, "a deletion missed", missed.Load(), true)
			harness.Equal(l.w, "what is left", l.w.Everything(), l.others)
		})
	}
}
