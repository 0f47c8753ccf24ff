// Package watch wakes an object when something that it read from the cloud has changed. It repeats the reads of the
// object's last pass: every second where the pass is waiting, and twice a minute otherwise. All objects' reads of one
// source are repeated together.
package watch

import (
	"context"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gohugoio/hashstructure"
	"golang.org/x/sync/singleflight"

	"github.com/capstan-infra/capstan/internal/engine/batch"
	"github.com/capstan-infra/capstan/internal/engine/urgency"
)

// handOver is how long an answer is reused: long enough for the pass that it wakes, and for one that follows at once.
const handOver = 3 * time.Second

// UnmadePrefix starts the IDs that a dry run gives to what it would create.
const UnmadePrefix = "(new "

// Source is a batched read that can be watched. Callers share its values and must not change them.
type Source[V any] struct {
	// Whole, if set, answers for all keys. It takes the place of a large batch, which is a sign of more to come.
	Whole batch.Func[string, V]
	// Routinely, if set, is how long a routine pass may reuse an answer, even one that a call gave unasked. The next
	// sweep shows what that has missed.
	Routinely time.Duration

	call     batch.Func[string, V]
	limit    int
	batcher  *batch.Batcher[string, V]
	underWay singleflight.Group
	listings atomic.Int32

	mu     sync.Mutex
	recent map[string]*answer[V]
}

type answer[V any] struct {
	value  V
	digest func() (uint64, error)
	at     time.Time
	// void marks the place of an answer that a write, or its age, has outdated.
	void bool
	// unasked marks one that is for routine passes alone. An urgent one's first read of a key must be new.
	unasked bool
}

// readOf is a read with its type.
type readOf[V any] struct {
	question
	// seen is the digest of what the reader took from the answer, and view works it out.
	seen uint64
	view func(*answer[V]) (uint64, error)
}

// NewSource returns a Source that gives call at most limit keys at a time.
func NewSource[V any](limit int, call batch.Func[string, V]) *Source[V] {
	s := &Source[V]{call: call, limit: limit, recent: map[string]*answer[V]{}}
	s.batcher = batch.New(limit, s.ask)
	return s
}

// Linger has routine reads wait so long for others, where they come one by one and calls are scarce.
func (s *Source[V]) Linger(d time.Duration) *Source[V] {
	s.batcher.RoutineWindow = d
	return s
}

func (s *Source[V]) takesWhole(keys int) bool { return s.Whole != nil && keys > s.limit/4 }

// ask makes one call. It begins no second listing of the whole at once, which would double the memory, unless there are
// more keys than a batch takes.
func (s *Source[V]) ask(ctx context.Context, keys []string) (map[string]V, error) {
	call, began := s.call, time.Now()
	if s.takesWhole(len(keys)) {
		defer s.listings.Add(-1)
		if first, tooMany := s.listings.Add(1) == 1, len(keys) > s.limit; first || tooMany {
			call = s.Whole
		}
	}
	values, err := call(ctx, keys)
	if err == nil && s.Routinely > 0 {
		unasked := maps.Clone(values)
		for _, key := range keys {
			delete(unasked, key)
		}
		for key, value := range unasked {
			s.learn(key, &answer[V]{value: value, unasked: true}, began)
		}
	}
	return values, err
}

// Get returns the value for key, and adds the read to those of the pass in ctx.
func (s *Source[V]) Get(ctx context.Context, key string) (none V, _ error) {
	if strings.HasPrefix(key, UnmadePrefix) { // The cloud might refuse such an ID, and the whole batch with it.
		return none, nil
	}
	return s.read(ctx, key, func(got *answer[V]) (uint64, error) { return got.digest() })
}

// Part is Get for a caller to whom only a part of the value matters, such as one entry of a list that many share.
func Part[V, P any](ctx context.Context, s *Source[V], key string, pick func(V) P) (none P, _ error) {
	whole, err := s.read(ctx, key, func(got *answer[V]) (uint64, error) { return digestOf(pick(got.value)) })
	if err != nil {
		return none, err
	}
	return pick(whole), nil
}

func (s *Source[V]) read(ctx context.Context, key string, view func(*answer[V]) (uint64, error)) (none V, _ error) {
	got, err := s.current(ctx, key)
	if err != nil {
		return none, err
	}
	seen, err := view(got)
	if group, ok := ctx.Value(groupKey{}).(*Group); ok {
		group.add(&readOf[V]{question{source: s, key: key}, seen, view})
	}
	return got.value, err
}

// digestOf takes lists as sets, since clouds list things in no stable order.
func digestOf[V any](value V) (uint64, error) {
	return hashstructure.Hash(value, &hashstructure.HashOptions{SlicesAsSets: true})
}

// current joins a read of the key that is under way. A long listing would otherwise be begun anew in each window.
func (s *Source[V]) current(ctx context.Context, key string) (*answer[V], error) {
	flight := flight(key, urgency.IsRoutine(ctx))
	if got := s.latest(key); got != nil && !got.void && (urgency.IsRoutine(ctx) || !got.unasked && time.Since(got.at) < handOver) {
		return got, nil
	}
	select {
	case result := <-s.underWay.DoChan(flight, func() (any, error) { return s.fetch(context.WithoutCancel(ctx), key) }):
		return result.Val.(*answer[V]), result.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// flight keeps an urgent caller from waiting in a routine one's queue.
func flight(key string, routine bool) string {
	if routine {
		return "routine " + key
	}
	return "urgent " + key
}

func (s *Source[V]) latest(key string) *answer[V] {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.recent[key]
}

func (s *Source[V]) fetch(ctx context.Context, key string) (*answer[V], error) {
	began := time.Now()
	value, err := s.batcher.Do(ctx, key)
	if err != nil {
		return nil, err
	}
	return s.learn(key, &answer[V]{value: value}, began), nil
}

// learn takes in the answer to a read that began at some time.
func (s *Source[V]) learn(key string, got *answer[V], began time.Time) *answer[V] {
	got.digest, got.at = sync.OnceValues(func() (uint64, error) { return digestOf(got.value) }), time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	// A read that was under way during a write may show either side of it, so nobody else is given it.
	if known := s.recent[key]; known == nil || known.at.Before(began) {
		s.keep(key, got, max(handOver, s.Routinely))
	}
	return got
}

// keep needs the lock.
func (s *Source[V]) keep(key string, got *answer[V], d time.Duration) {
	s.recent[key] = got
	at := got.at // The timer must not keep an answer alive that has been replaced.
	time.AfterFunc(d, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch known := s.recent[key]; {
		case known == nil || !known.at.Equal(at):
		case known.void:
			delete(s.recent, key)
		default:
			s.void(key, at)
		}
	})
}

// void turns away the answers of all reads that began before a time, for as long as one can take. It needs the lock.
func (s *Source[V]) void(key string, at time.Time) {
	s.keep(key, &answer[V]{void: true, at: at}, batch.Timeout)
}

func (s *Source[V]) forget(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.underWay.Forget(flight(key, false))
	s.underWay.Forget(flight(key, true))
	s.void(key, time.Now())
}
