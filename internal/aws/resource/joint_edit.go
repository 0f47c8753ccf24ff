package resource

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// jointEdit collects the differences that one modify call mends, and those that it must not.
type jointEdit struct {
	review engine.Review
	steps  []string
	fields []engine.Field
	// unmade are the conflicts, and the differences that a takeover holds.
	unmade []engine.Change
}

// needs notes a step if it is needed, and reports whether it is to be taken.
func (e *jointEdit) needs(needed bool, step string, fields ...engine.Field) bool {
	return e.needsFor(needed, step, "", fields...)
}

// needsFor is needs for a step whose words do not say what is wanted.
func (e *jointEdit) needsFor(needed bool, step, goal string, fields ...engine.Field) bool {
	switch change := engine.Difference(step).Toward(goal).Showing(changed(fields...)...); {
	case !needed:
	case e.review.Holds(change):
		e.unmade = append(e.unmade, change)
	default:
		e.take(step, fields...)
		return true
	}
	return false
}

// take notes a step that no takeover holds.
func (e *jointEdit) take(step string, fields ...engine.Field) {
	e.steps, e.fields = append(e.steps, step), append(e.fields, fields...)
}

// members returns those of all that are not in some, and notes what is to be done with them.
func (e *jointEdit) members(verb string, shown member, all, some []string) []string {
	rest, held := engine.Sift(e.review, lists.Without(lists.Set(all), some), worded(verb, shown))
	if e.unmade = append(e.unmade, held...); len(rest) > 0 {
		e.take(verb+" "+strings.Join(rest, ", "), lists.Each(rest, shown)...)
	}
	return rest
}

// set returns what to add to a set and what to remove. If it is not to be enforced, a difference is only reported.
func (e *jointEdit) set(name, what string, want, have []string, enforce bool) (add, remove []string) {
	if enforce || lists.SameSet(want, have) {
		return e.members("add "+what, joining(name), want, have), e.members("remove "+what, leaving(name), have, want)
	}
	e.refuse("its %s are %v and the spec has %v; Capstan did not make it, so edit the list to say which are right", what, slices.Sorted(slices.Values(have)), want)
	return nil, nil
}

func (e *jointEdit) refuse(format string, args ...any) {
	e.unmade = append(e.unmade, engine.Change{Verb: engine.Conflict, What: fmt.Sprintf(format, args...)})
}

func (e *jointEdit) changes(modify func(context.Context) error) []engine.Change {
	// What a takeover holds is not among the steps.
	return append(engine.Routine(when(len(e.steps) > 0, strings.Join(e.steps, " and "), modify, e.fields...)...), e.unmade...)
}

// setsMemo stands for sets, whatever the order of their members.
func setsMemo(sets ...[]string) string {
	return engine.Digest(lists.Each(sets, func(set []string) []string { return slices.Sorted(slices.Values(set)) }))
}
