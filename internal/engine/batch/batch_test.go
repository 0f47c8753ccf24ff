package batch

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestCallsThatArriveTogetherShareBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sizes := make(chan int, 25)
		b := New(10, func(_ context.Context, keys []int) (map[int]int, error) {
			sizes <- len(keys)
			squares := map[int]int{}
			for _, key := range keys {
				squares[key] = key * key
			}
			return squares, nil
		})
		var all sync.WaitGroup
		for key := range 25 {
			all.Go(func() {
				if got, err := b.Do(t.Context(), key); got != key*key || err != nil {
					t.Errorf("%d gave %d, %v", key, got, err)
				}
			})
		}
		all.Wait()
		if len(sizes) != 3 {
			t.Errorf("25 keys took %d batches of 10", len(sizes))
		}
	})
}

func TestOneBadKeyDoesNotFailTheOthers(t *testing.T) {
	bad := errors.New("unknown ID")
	errs := Isolate([]int{0, 1, 2, 3, 4, 5, 6}, func(keys []int) error {
		if slices.Contains(keys, 5) {
			return bad
		}
		return nil
	}, func(err error) bool { return errors.Is(err, bad) })
	for key := range 7 {
		if err, tried := errs[key]; !tried || (err != nil) != (key == 5) {
			t.Errorf("key %d: tried %t, error %v", key, tried, err)
		}
	}
}

func TestCacheKeepsAnswersForItsTimeAndErrorsNever(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache, loads := Cache[int]{TTL: time.Minute}, 0
		var got []int
		for _, pause := range []time.Duration{0, 0, 59 * time.Second, 2 * time.Second} {
			time.Sleep(pause)
			value, _ := cache.Get(t.Context(), "key", func(context.Context) (int, error) {
				if loads++; loads == 1 {
					return 0, errors.New("throttled")
				}
				return loads, nil
			})
			got = append(got, value)
		}
		if want := []int{0, 2, 2, 3}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
