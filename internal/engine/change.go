package engine

import (
	"context"
	"fmt"
	"strings"
)

// Verb is the kind of a Change.
type Verb string

// The verbs. A Conflict is a difference that cannot be mended in place, and Abandon is a Delete that ended in Leave.
const (
	Create   Verb = "create"
	Update   Verb = "update"
	Delete   Verb = "delete"
	Conflict Verb = "conflict"
	Abandon  Verb = "abandon"
)

// Change is one step from what is to what is wanted. It can describe and apply itself.
type Change struct {
	Verb Verb
	What string
	// Fields are the settings that the change is about, for a plan.
	Fields []Field
	// Replaces names, for a plan, the running instances that others take the place of.
	Replaces []string
	// Identity tells one held change from another, where the words do not. It must vary with what is wanted, and with
	// nothing else: a change that is not known to be held goes ahead.
	Identity string
	// Routine marks our own tags, and work that the earlier controller would have gone on with. No takeover holds it.
	Routine bool
	Do      func(context.Context) error
	// Then, if set, ends the resource's pass once the change has been made.
	Then *Error
}

// String words the change as an order, such as "delete nat-1".
func (c Change) String() string {
	if c.Verb == Update || c.Verb == Conflict {
		return c.What
	}
	return strings.TrimSpace(string(c.Verb) + " " + c.What)
}

// Updating returns an Update.
func Updating(what string, do func(context.Context) error) Change {
	return Change{Verb: Update, What: what, Do: do}
}

// Fixed returns a Conflict if a field that cannot change is wanted with another value. An unset field matches anything.
func Fixed[V comparable](field string, want, have V) []Change {
	var unset V
	if want == unset || want == have {
		return nil
	}
	what := fmt.Sprintf("%s is %v and cannot be changed to %v; put the old value back in the spec", field, have, want)
	return []Change{{Verb: Conflict, What: what, Fields: []Field{Becomes(field, have, want)}}}
}
