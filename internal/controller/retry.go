package controller

import (
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/capstan-infra/capstan/internal/engine"
)

const (
	// recheck backs up the poller and the watches, which normally end a wait long before.
	recheck = time.Minute

	firstRetry     = 500 * time.Millisecond
	firstUserRetry = 2 * time.Second
	lastRetry      = time.Minute
)

// nextPass returns when the object's next pass is due, unless something wakes it sooner.
func (r *reconciler[O]) nextPass(obj O, result result) time.Duration {
	bad := troubles(result.outcomes)
	failures := r.memory.edit(obj, func(n *note) {
		if len(bad) == 0 || n.generation != obj.GetGeneration() {
			n.failures, n.generation = 0, obj.GetGeneration()
		}
		if len(bad) > 0 && bad[0].Err.Class != engine.Waiting {
			n.failures++
		}
	}).failures
	next := r.SyncPeriod // without jitter: objects that resync together share their reads
	for _, o := range bad {
		next = min(next, retryAfter(o.Err, failures))
	}
	return next
}

func retryAfter(err *engine.Error, failures int) time.Duration {
	first := firstRetry
	switch {
	case err.After > 0:
		return err.After
	case err.Class == engine.Waiting:
		return recheck
	case err.Class.NeedsUser():
		first = firstUserRetry
	}
	return wait.Jitter(min(lastRetry, first<<min(max(failures-1, 0), 8)), 0.1)
}
