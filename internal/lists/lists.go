// Package lists has the few functions on slices that the standard library lacks. None changes its argument, which may
// belong to a cache, and an empty result is nil.
package lists

import (
	"cmp"
	"slices"
)

// Each returns f of each item.
func Each[T, U any](items []T, f func(T) U) []U {
	var out []U
	for _, item := range items {
		out = append(out, f(item))
	}
	return out
}

// Where returns the items that pass.
func Where[T any](items []T, pass func(T) bool) []T {
	var out []T
	for _, item := range items {
		if pass(item) {
			out = append(out, item)
		}
	}
	return out
}

// First returns the first item that passes, or the zero value.
func First[T any](items []T, pass func(T) bool) (none T) {
	if at := slices.IndexFunc(items, pass); at >= 0 {
		return items[at]
	}
	return none
}

// Without returns the members of all that are not in some.
func Without[V comparable](all, some []V) []V {
	return Where(all, func(v V) bool { return !slices.Contains(some, v) })
}

// Set returns the members of some lists, in order and without repeats.
func Set[V cmp.Ordered](some ...[]V) []V {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(some...))))
}

// SameSet reports whether a and b have the same members.
func SameSet[V comparable](a, b []V) bool {
	return len(Without(a, b)) == 0 && len(Without(b, a)) == 0
}
