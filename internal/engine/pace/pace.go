// Package pace keeps calls within a cloud's rate limits, with token buckets that mirror the cloud's own.
package pace

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/capstan-infra/capstan/internal/engine"
)

// maxQueue is the longest that a call waits for its turn. Beyond it the pass ends and frees its worker, so that one
// busy account cannot hold up another.
const maxQueue = 15 * time.Second

// Bucket is one token bucket. Other programs draw on the cloud's bucket too, so its rate follows throttling replies.
type Bucket struct {
	name    string
	full    rate.Limit
	limiter *rate.Limiter
}

// Set holds buckets by name. The zero Set is ready for use.
type Set struct {
	mu      sync.Mutex
	buckets map[string]*Bucket
}

// Get returns the named bucket, and makes it on first use.
func (s *Set) Get(name string, burst int, perSecond float64) *Bucket {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.buckets == nil {
		s.buckets = map[string]*Bucket{}
	}
	if s.buckets[name] == nil {
		s.buckets[name] = &Bucket{name: name, full: rate.Limit(perSecond), limiter: rate.NewLimiter(rate.Limit(perSecond), burst)}
	}
	return s.buckets[name]
}

// Buckets are those that one call draws on.
type Buckets []*Bucket

// Take waits for a token from each bucket. It fails as Throttled if that would take long.
func (bs Buckets) Take(ctx context.Context) error {
	for _, b := range bs {
		queue, cancel := context.WithTimeout(ctx, maxQueue)
		err := b.limiter.Wait(queue)
		cancel()
		if err != nil {
			// All come back before the queue has drained, and at one moment, so that their reads share a batch.
			comeBack := time.Now().Add(maxQueue * 9 / 10).Truncate(maxQueue / 2)
			return &engine.Error{Class: engine.Throttled, After: time.Until(comeBack), Err: fmt.Errorf("queued behind the account's rate limit (%s)", b.name)}
		}
	}
	return nil
}

// Yield follows a throttling reply: the cloud's bucket is empty, so ours is emptied, and refills more slowly.
func (bs Buckets) Yield() {
	for _, b := range bs {
		b.limiter.AllowN(time.Now(), max(0, int(b.limiter.Tokens())))
		b.limiter.SetLimit(max(b.full/10, b.limiter.Limit()*0.8))
	}
}

// Recover follows a success, and wins back some of the rate.
func (bs Buckets) Recover() {
	for _, b := range bs {
		b.limiter.SetLimit(min(b.full, b.limiter.Limit()+b.full/20))
	}
}
