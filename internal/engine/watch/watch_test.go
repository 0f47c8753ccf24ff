package watch

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/capstan-infra/capstan/internal/engine/urgency"
)

func TestPolling(t *testing.T) {
	for name, c := range map[string]struct {
		prepare      func(*Group)
		after        []string
		wait         time.Duration
		calls, wakes int32
	}{
		"settled reads wait for the sweep":    {func(*Group) {}, []string{"changed"}, 29 * time.Second, 0, 0},
		"the sweep is one call for all":       {func(*Group) {}, []string{"changed"}, 30 * time.Second, 1, 50},
		"awaited reads are repeated at once":  {(*Group).Await, []string{"changed"}, time.Second, 1, 50},
		"another order is no change":          {(*Group).Await, []string{"b", "a"}, 5 * time.Second, 5, 0},
		"a write is looked for only a moment": {(*Group).Outdate, []string{"a", "b"}, 20 * time.Second, 3, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var calls, wakes atomic.Int32
				source := NewSource(100, func(_ context.Context, keys []string) (map[string][]string, error) {
					answers, state := map[string][]string{}, c.after
					if calls.Add(1) == 1 {
						state = []string{"a", "b"}
					}
					for _, key := range keys {
						answers[key] = state
					}
					return answers, nil
				})
				poller := &Poller{Tick: DefaultTick}
				for i := range 50 {
					go func() {
						key, reads := string(rune('A'+i)), &Group{}
						_, _ = source.Get(reads.Join(t.Context()), key)
						c.prepare(reads)
						poller.Watch(key, reads, func() { wakes.Add(1) })
					}()
				}
				time.Sleep(DefaultTick / 2)
				go func() { _ = poller.Start(t.Context()) }()
				time.Sleep(c.wait + DefaultTick/2)
				if got := calls.Load() - 1; got != c.calls || wakes.Load() != c.wakes {
					t.Errorf("%d calls and %d wakes, want %d and %d", got, wakes.Load(), c.calls, c.wakes)
				}
			})
		})
	}
}

func TestAReadThatOverlapsAWriteIsNotReused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var state atomic.Int32
		source := NewSource(1, func(context.Context, []string) (map[string]int32, error) {
			seen := state.Load()
			time.Sleep(time.Second)
			return map[string]int32{"key": seen}, nil
		})
		reads := &Group{}
		_, _ = source.Get(reads.Join(t.Context()), "key")
		source.repeat(t.Context(), []dueRead{{reads.reads[0], func() {}}})
		synctest.Wait()
		state.Store(1)
		reads.Outdate()
		time.Sleep(2 * time.Second)
		if got, _ := source.Get(t.Context(), "key"); got != 1 {
			t.Error("the answer from before the write was reused")
		}
	})
}

func TestASlowListingDoesNotBringBackAnOlderState(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var state atomic.Int32
		source := NewSource(1, func(ctx context.Context, _ []string) (map[string]int32, error) {
			seen := state.Load()
			if urgency.IsRoutine(ctx) {
				time.Sleep(20 * time.Second)
			}
			return map[string]int32{"key": seen}, nil
		})
		reads := &Group{}
		_, _ = source.Get(reads.Join(t.Context()), "key")
		source.repeat(urgency.Routine(t.Context()), []dueRead{{reads.reads[0], func() {}}})
		time.Sleep(5 * time.Second)
		state.Store(1)
		_, _ = source.Get(t.Context(), "key")
		time.Sleep(16 * time.Second)
		if got, _ := source.Get(t.Context(), "key"); got != 1 {
			t.Error("the listing's answer was reused")
		}
	})
}

func TestALargeSweepIsOneListing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var wakes atomic.Int32
		source := NewSource(10, func(context.Context, []string) (map[string]int, error) { return nil, nil })
		source.Whole = func(context.Context, []string) (map[string]int, error) { return map[string]int{"A": 1}, nil }
		poller := &Poller{Tick: DefaultTick}
		for i := range 50 {
			key, reads := string(rune('A'+i)), &Group{}
			_, _ = source.Get(reads.Join(t.Context()), key)
			poller.Watch(key, reads, func() { wakes.Add(1) })
		}
		poller.poll(t.Context(), true)
		if synctest.Wait(); wakes.Load() != 1 {
			t.Errorf("%d wakes", wakes.Load())
		}
	})
}

func TestAListingServesLaterRoutineReadsUntilAWriteOrItsAge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls int
		source := NewSource(10, func(context.Context, []string) (map[string]int, error) {
			calls++
			return map[string]int{"a": calls, "b": calls, "c": calls}, nil
		})
		source.Routinely = time.Minute
		reads := &Group{}
		routine := reads.Join(urgency.Routine(t.Context()))
		want := func(ctx context.Context, key string, call int) {
			t.Helper()
			time.Sleep(2 * handOver)
			if got, _ := source.Get(ctx, key); got != call {
				t.Errorf("%s comes from call %d, want %d", key, got, call)
			}
		}
		want(routine, "a", 1)
		want(routine, "b", 1)
		want(t.Context(), "c", 2)
		reads.Outdate()
		want(routine, "b", 3)
		time.Sleep(time.Minute)
		want(routine, "c", 4)
		if got, _ := source.Get(t.Context(), "a"); got != 5 {
			t.Errorf("an urgent read took call %d's answer, which nobody had asked for", got)
		}
		time.Sleep(time.Hour)
	})
}
