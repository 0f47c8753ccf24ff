package harness

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/capstan-infra/capstan/internal/lists"
)

// Waiter is a World, or a type that embeds one.
type Waiter interface {
	testing.TB
	Poll(holds func() bool) bool
}

// asSets compares lists of strings in any order, and takes empty for nil.
var asSets = cmp.Options{cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)}

// Equal fails the test on a difference, and lets it go on. Lists of strings may be in any order.
func Equal[V any](w testing.TB, what string, got, want V) {
	w.Helper()
	if !cmp.Equal(want, got, asSets) {
		w.Errorf("%s (-want +got):\n%s", what, diff(want, got))
	}
}

// diff shows lines in full, where cmp would cut them short.
func diff[V any](want, got V) string {
	if wantLines, ok := any(want).([]string); ok {
		gotLines := any(got).([]string)
		if missing, extra := lists.Without(wantLines, gotLines), lists.Without(gotLines, wantLines); len(missing)+len(extra) > 0 {
			return "- " + strings.Join(missing, "\n- ") + "\n+ " + strings.Join(extra, "\n+ ")
		}
	}
	return cmp.Diff(want, got, asSets)
}

// EventuallyEqual ends the test unless get comes to return what is wanted.
func EventuallyEqual[V any](w Waiter, what string, get func() V, want V) {
	w.Helper()
	if !w.Poll(func() bool { return cmp.Equal(want, get(), asSets) }) {
		w.Fatalf("gave up waiting for %s (-want +got):\n%s", what, diff(want, get()))
	}
}

// Only ends the test unless there is exactly one item.
func Only[T any](w testing.TB, what string, items []T) T {
	w.Helper()
	if len(items) != 1 {
		w.Fatalf("want one %s, and there are %d: %+v", what, len(items), items)
	}
	return items[0]
}

// ContainsAll reports whether a text has all of the words.
func ContainsAll(text string, words ...string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
