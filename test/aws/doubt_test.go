package aws_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

// forever is a lag that only SetLag ends.
const forever = 1000 * time.Hour

// creates are the calls that make a whole resource, and whether AWS lets a second call make a second one.
var creates = map[string]struct{ canTwin bool }{
	"CreateVpc": {true}, "CreateInternetGateway": {true}, "AllocateAddress": {true}, "CreateRouteTable": {true},
	"CreateSubnet": {}, "CreateSecurityGroup": {}, "CreateNatGateway": {}, "CreateLoadBalancer": {}, "CreateTargetGroup": {}, "RunInstances": {},
}

func settleFor(d time.Duration) func(*awscloud.Setup) {
	return func(s *awscloud.Setup) { s.Manager.Settle = d }
}

func (w *world) successes(action string) int {
	return len(lists.Where(w.Account.Calls(), func(c sandbox.Call) bool { return c.Action == action && c.ErrorCode == "" }))
}

func TestALostReplyAndAShortLagMakeNoTwin(t *testing.T) {
	var s scenario
	want, usual := s.undisturbed(newWorld(t))
	for _, action := range []string{"CreateVpc", "CreateRouteTable", "RunInstances"} {
		t.Run(action, func(t *testing.T) {
			w := newWorld(t, settleFor(3*time.Second))
			w.Account.SetLag(500 * time.Millisecond)
			w.CrashAt(harness.Write{Action: action, Nth: 1})
			life := s.rise(w)
			harness.EventuallyEqual(w, "the cloud when all is up", w.Fingerprint, want)
			if creates[action].canTwin {
				harness.Equal(w, "calls of "+action, w.successes(action), len(usual.Of(action)))
			}
			life.end()
		})
	}
}

// resourceOf returns which of an object's resources a create is for.
func resourceOf(c sandbox.Call) string {
	for name := range c.Params {
		if stem, ok := strings.CutSuffix(name, ".Key"); ok && c.Params.Get(name) == engine.ClaimTag {
			return c.Params.Get(stem + ".Value")
		}
	}
	return ""
}

// hideUntilRetried loses the reply to an action's first call, and hides what it made until the manager has tried again.
func (w *world) hideUntilRetried(action string) (retried *atomic.Bool) {
	var (
		mu     sync.Mutex
		hidden string
	)
	retried = new(atomic.Bool)
	w.Account.Intercept(func(c sandbox.Call) (fault sandbox.Fault) {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case c.Action != action:
		case hidden == "":
			hidden, fault.LoseReply = resourceOf(c), true
			w.Account.SetLag(forever)
		case hidden == resourceOf(c):
			retried.Store(true)
			fault.After = func() { w.Account.SetLag(0) }
		}
		return fault
	})
	return retried
}

func TestALostReplyAndALongLagLeaveNoTwin(t *testing.T) {
	var s scenario
	want, usual := s.undisturbed(newWorld(t))
	for action, create := range creates {
		t.Run(action, func(t *testing.T) {
			w := newWorld(t)
			retried := w.hideUntilRetried(action)
			life := s.rise(w)
			harness.Equal(w, "the create was sent twice", retried.Load(), true)
			if create.canTwin && w.successes(action) <= len(usual.Of(action)) {
				t.Error("no twin was made, so the run does not show that one is removed")
			}
			harness.EventuallyEqual(w, "the cloud when all is up", w.Fingerprint, want)
			life.end()
		})
	}
}

func TestRandomFaultsChangeNothing(t *testing.T) {
	var s scenario
	want, _ := s.undisturbed(newWorld(t))
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newWorld(t, func(s *awscloud.Setup) {
				s.Cloud.Seed, s.Cloud.Faults = seed, sandbox.Faults{Throttle: 0.05, ServerError: 0.05, LostReply: 0.05}
			})
			life := s.rise(w)
			harness.EventuallyEqual(w, "the cloud when all is up", w.Fingerprint, want)
			life.end()
		})
	}
}

// strand lets an action's first call take effect unseen, and keeps the manager down from then on.
func (w *world) strand(action string, begin func()) {
	w.Helper()
	w.Account.SetLag(forever)
	crashed := make(chan struct{})
	w.Disturb(harness.Write{Action: action, Nth: 1}, sandbox.Fault{LoseReply: true, After: func() {
		w.Crash()
		close(crashed)
	}})
	begin()
	select {
	case <-crashed:
		w.Stop()
	case <-time.After(harness.Patience):
		w.Fatalf("gave up waiting for %s", action)
	}
}

func TestDeletionWaitsForACreateInDoubt(t *testing.T) {
	t.Parallel()
	const doubt = "no clear answer"
	t.Run("cluster", func(t *testing.T) {
		w := newWorld(t, settleFor(forever))
		c := w.draftCluster("demo", "")
		w.strand("CreateVpc", func() { c.create() })
		c.Delete()
		w.Start()
		c.AwaitFalse(infrav1.VpcReadyCondition, infrav1.DeletingReason, doubt)
		w.Account.SetLag(0)
		c.AwaitGone()
		w.WantEmptyCloud()
	})
	t.Run("machine", func(t *testing.T) {
		w := newWorld(t, settleFor(forever))
		m := w.cluster("").draftMachine("a", `cloudInit: {insecureSkipSecretsManager: true}`)
		before := w.Everything()
		w.strand("RunInstances", func() { m.create() })
		m.Delete()
		w.Start()
		m.AwaitFalse(infrav1.InstanceReadyCondition, infrav1.DeletingReason, doubt)
		w.Account.SetLag(0)
		m.AwaitGone()
		harness.Equal(w, "resources", w.Everything(), before)
	})
	t.Run("a create that never happened", func(t *testing.T) {
		w := newWorld(t)
		c := w.cluster("")
		before := w.Everything()
		w.Refuse("RunInstances", "InternalError")
		m := c.draftMachine("a", "").create()
		m.AwaitFalse(infrav1.InstanceReadyCondition, infrav1.InstanceProvisionFailedReason, "InternalError")
		m.Remove()
		harness.Equal(w, "resources", w.Everything(), before)
	})
}
