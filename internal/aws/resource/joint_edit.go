package resource

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// jointEdit collects the differences that one modify call mends, and those that it must not.
type jointEdit struct {
	steps     []string
	conflicts []engine.Change
}

// needs notes a step if it is needed, and reports whether it is.
func (e *jointEdit) needs(needed bool, step string) bool {
	if needed {
		e.steps = append(e.steps, step)
	}
	return needed
}

// members returns those of all that are not in some, and notes what is to be done with them.
func (e *jointEdit) members(verb string, all, some []string) []string {
	rest := engine.Without(slices.Compact(slices.Sorted(slices.Values(all))), some)
	if !e.needs(len(rest) > 0, verb+" "+strings.Join(rest, ", ")) {
		return nil
	}
	return rest
}

// set returns what to add to a set and what to remove. If it is not to be enforced, a difference is only reported.
func (e *jointEdit) set(what string, want, have []string, enforce bool) (add, remove []string) {
	if enforce || engine.SameSet(want, have) {
		return e.members("add "+what, want, have), e.members("remove "+what, have, want)
	}
	e.refuse("its %s are %v and the spec has %v; Capstan did not make it, so edit the list to say which are right", what, slices.Sorted(slices.Values(have)), want)
	return nil, nil
}

func (e *jointEdit) refuse(format string, args ...any) {
	e.conflicts = append(e.conflicts, engine.Change{Verb: engine.Conflict, What: fmt.Sprintf(format, args...)})
}

func (e *jointEdit) changes(modify func(context.Context) error) []engine.Change {
	return append(when(len(e.steps) > 0, strings.Join(e.steps, " and "), modify), e.conflicts...)
}

// setsMemo stands for sets, whatever the order of their members.
func setsMemo(sets ...[]string) string {
	return engine.Digest(client.Each(sets, func(set []string) []string { return slices.Sorted(slices.Values(set)) }))
}

// enforced reports whether to apply settings whose edits an earlier controller ignored. The spec of an inherited
// resource may have been wrong about them for years.
func enforced(self engine.Self, memo string) bool { return !self.Inherited || self.Unapplied(memo) }
