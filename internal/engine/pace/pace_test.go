package pace

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/capstan-infra/capstan/internal/engine"
)

func TestALongQueueTurnsCallsAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		buckets := Buckets{new(Set).Get("launches", 5, 2)}
		var served atomic.Int32
		var all sync.WaitGroup
		for range 100 {
			all.Go(func() {
				if err := engine.Classify(buckets.Take(t.Context())); err == nil {
					served.Add(1)
				} else if err.Class != engine.Throttled || err.After <= 0 {
					t.Errorf("turned away with %+v", err)
				}
			})
		}
		all.Wait()
		if n := served.Load(); n < 34 || n > 35 { // the burst, and two a second for as long as one may queue
			t.Errorf("served %d", n)
		}
	})
}

func TestTheRateFollowsThrottling(t *testing.T) {
	buckets := Buckets{new(Set).Get("reads", 100, 20)}
	limiter := buckets[0].limiter
	for range 50 {
		buckets.Yield()
	}
	if limiter.Limit() != 2 || limiter.Tokens() > 50 {
		t.Errorf("after throttling: rate %v, %v tokens", limiter.Limit(), limiter.Tokens())
	}
	for range 50 {
		buckets.Recover()
	}
	if limiter.Limit() != 20 {
		t.Errorf("after successes: rate %v", limiter.Limit())
	}
}
