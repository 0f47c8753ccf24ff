package aws_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

// forever is a lag that only SetLag ends.
const forever = 1000 * time.Hour

// creates are the calls that make a whole resource, and whether AWS lets a second call make a second one.
var creates = map[string]struct{ canTwin bool }{
	"CreateVpc": {true}, "CreateInternetGateway": {true}, "AllocateAddress": {true}, "CreateRouteTable": {true},
	"CreateSubnet": {}, "CreateSecurityGroup": {}, "CreateNatGateway": {}, "CreateLoadBalancer": {}, "CreateTargetGroup": {}, "RunInstances": {},
}

func settleFor(d time.Duration) func(*setup) { return func(s *setup) { s.manager.Settle = d } }

func (w *world) successes(action string) int {
	return len(where(w.account.Calls(), func(c sandbox.Call) bool { return c.Action == action && c.ErrorCode == "" }))
}

func TestALostReplyAndAShortLagMakeNoTwin(t *testing.T) {
	var s scenario
	want, usual := s.undisturbed(newWorld(t))
	for _, action := range []string{"CreateVpc", "CreateRouteTable", "RunInstances"} {
		t.Run(action, func(t *testing.T) {
			w := newWorld(t, settleFor(3*time.Second))
			w.account.SetLag(500 * time.Millisecond)
			w.crashAt(harness.Write{Action: action, Nth: 1})
			life := s.rise(w)
			eventuallyEqual(w, "the cloud when all is up", w.fingerprint, want)
			if creates[action].canTwin {
				equal(w, "calls of "+action, w.successes(action), len(usual.of(action)))
			}
			life.end()
		})
	}
}

// resourceOf returns which of an object's resources a create is for.
func resourceOf(c sandbox.Call) string {
	for name := range c.Params {
		if stem, ok := strings.CutSuffix(name, ".Key"); ok && c.Params.Get(name) == client.ClaimTag {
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
	w.account.Intercept(func(c sandbox.Call) (fault sandbox.Fault) {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case c.Action != action:
		case hidden == "":
			hidden, fault.LoseReply = resourceOf(c), true
			w.account.SetLag(forever)
		case hidden == resourceOf(c):
			retried.Store(true)
			fault.After = func() { w.account.SetLag(0) }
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
			equal(w, "the create was sent twice", retried.Load(), true)
			if create.canTwin && w.successes(action) <= len(usual.of(action)) {
				t.Error("no twin was made, so the run does not show that one is removed")
			}
			eventuallyEqual(w, "the cloud when all is up", w.fingerprint, want)
			life.end()
		})
	}
}

func TestRandomFaultsChangeNothing(t *testing.T) {
	var s scenario
	want, _ := s.undisturbed(newWorld(t))
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newWorld(t, func(s *setup) {
				s.cloud.Seed, s.cloud.Faults = seed, sandbox.Faults{Throttle: 0.05, ServerError: 0.05, LostReply: 0.05}
			})
			life := s.rise(w)
			eventuallyEqual(w, "the cloud when all is up", w.fingerprint, want)
			life.end()
		})
	}
}

// strand lets an action's first call take effect unseen, and keeps the manager down from then on.
func (w *world) strand(action string, begin func()) {
	w.Helper()
	w.account.SetLag(forever)
	crashed := make(chan struct{})
	w.disturb(harness.Write{Action: action, Nth: 1}, sandbox.Fault{LoseReply: true, After: func() {
		w.crash()
		close(crashed)
	}})
	begin()
	select {
	case <-crashed:
		w.stop()
	case <-time.After(patience):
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
		c.delete()
		w.start()
		c.awaitFalse(infrav1.VpcReadyCondition, infrav1.DeletingReason, doubt)
		w.account.SetLag(0)
		c.awaitGone()
		w.wantEmptyCloud()
	})
	t.Run("machine", func(t *testing.T) {
		w := newWorld(t, settleFor(forever))
		m := w.cluster("").draftMachine("a", `cloudInit: {insecureSkipSecretsManager: true}`)
		before := w.everything()
		w.strand("RunInstances", func() { m.create() })
		m.delete()
		w.start()
		m.awaitFalse(infrav1.InstanceReadyCondition, infrav1.DeletingReason, doubt)
		w.account.SetLag(0)
		m.awaitGone()
		equal(w, "resources", w.everything(), before)
	})
	t.Run("a create that never happened", func(t *testing.T) {
		w := newWorld(t)
		c := w.cluster("")
		before := w.everything()
		w.refuse("RunInstances", "InternalError")
		m := c.draftMachine("a", "").create()
		m.awaitFalse(infrav1.InstanceReadyCondition, infrav1.InstanceProvisionFailedReason, "InternalError")
		m.remove()
		equal(w, "resources", w.everything(), before)
	})
}
