package resource

import (
	"context"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// worded returns a function for engine.Sift, which puts a verb before each item.
func worded(verb string, shown member) func(string) engine.Change {
	return func(item string) engine.Change {
		return engine.Difference(verb + " " + item).Showing(changed(shown(item))...)
	}
}

// toward marks changes whose words do not say what is wanted.
func toward[V any](goal V, changes []engine.Change) []engine.Change {
	return lists.Each(changes, func(c engine.Change) engine.Change { return c.Toward(engine.Digest(goal)) })
}

// setGroups returns the changes to a list of security groups that is written as a whole.
func setGroups(self engine.Self, want, have []string, set func(context.Context, []string) error) []engine.Change {
	add, heldIn := engine.Sift(self.Review, lists.Without(want, have), worded("add security group", joining("securityGroups")))
	drop, heldOut := engine.Sift(self.Review, lists.Without(have, want), worded("remove security group", leaving("securityGroups")))
	held := slices.Concat(heldIn, heldOut)
	if len(held) > 0 {
		want = append(lists.Without(have, drop), add...)
	}
	return append(held, when(len(add)+len(drop) > 0, "set security groups "+strings.Join(want, ", "), func(ctx context.Context) error { return set(ctx, want) },
		membership("securityGroups", have, want)...)...)
}
