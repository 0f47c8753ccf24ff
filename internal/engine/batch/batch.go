// Package batch turns calls that arrive close together into one.
package batch

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// Window is how long a batch stays open for more keys.
	Window = 100 * time.Millisecond

	timeout = 2 * time.Minute
)

// Func answers for many keys at once. A key that it leaves out gets the zero value.
type Func[K comparable, V any] func(ctx context.Context, keys []K) (map[K]V, error)

// Batcher collects keys for a Func.
type Batcher[K comparable, V any] struct {
	run   Func[K, V]
	limit int

	mu   sync.Mutex
	open *batch[K, V]
}

type batch[K comparable, V any] struct {
	keys   []K
	full   chan struct{}
	done   chan struct{}
	values map[K]V
	err    error
}

// New returns a Batcher that gives run at most limit distinct keys at a time.
func New[K comparable, V any](limit int, run Func[K, V]) *Batcher[K, V] {
	return &Batcher[K, V]{run: run, limit: limit}
}

// Do adds key to the open batch and waits for its answer.
func (b *Batcher[K, V]) Do(ctx context.Context, key K) (V, error) {
	joined := b.join(ctx, key)
	select {
	case <-joined.done:
		return joined.values[key], joined.err
	case <-ctx.Done():
		var zero V
		return zero, ctx.Err()
	}
}

func (b *Batcher[K, V]) join(ctx context.Context, key K) *batch[K, V] {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.open == nil {
		b.open = &batch[K, V]{full: make(chan struct{}), done: make(chan struct{})}
		// The batch serves others too, so it must outlive the caller that opened it.
		go b.send(context.WithoutCancel(ctx), b.open)
	}
	joined := b.open
	if !slices.Contains(joined.keys, key) {
		joined.keys = append(joined.keys, key)
	}
	if len(joined.keys) == b.limit {
		close(joined.full)
		b.open = nil
	}
	return joined
}

func (b *Batcher[K, V]) send(ctx context.Context, sent *batch[K, V]) {
	select {
	case <-sent.full:
	case <-time.After(Window):
	}
	b.mu.Lock()
	if b.open == sent {
		b.open = nil
	}
	b.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	sent.values, sent.err = b.run(ctx, sent.keys)
	close(sent.done)
}

// Isolate runs a call that fails as a whole over one bad key, and halves the keys until the bad ones stand alone.
// It returns each key's error.
func Isolate[K comparable](keys []K, call func([]K) error, blamesKey func(error) bool) map[K]error {
	errs := map[K]error{}
	for parts := [][]K{keys}; len(parts) > 0; parts = parts[1:] {
		part := parts[0]
		err := call(part)
		if err != nil && len(part) > 1 && blamesKey(err) {
			parts = append(parts, part[:len(part)/2], part[len(part)/2:])
			continue
		}
		for _, key := range part {
			errs[key] = err
		}
	}
	return errs
}
