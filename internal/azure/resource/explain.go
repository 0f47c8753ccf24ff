package resource

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// A plan shows these in place of a value that may be a secret or a script.
const hiddenValue, changedValue = "(hidden)", "(changed)"

var (
	// confidential are the properties of ARM's models whose values no plan shows.
	confidential = []string{"customData", "userData", "adminPassword", "keyData", "secrets", "settings", "protectedSettings"}
	// bookkeeping are those that Azure adds to each member of a list, or that its path shows already.
	bookkeeping = []string{"id", "name", "type", "etag"}
)

// Describe returns the name, and what the resource's file has chosen to show.
func (r Managed[T]) Describe() []engine.Field {
	return append([]engine.Field{setting("name", client.NameOf(r.ID))}, r.Shown...)
}

// Showing returns the base with more to show.
func (b Base) Showing(fields ...engine.Field) Base {
	b.Shown = slices.Concat(b.Shown, fields)
	return b
}

func setting(name string, values ...string) engine.Field {
	return engine.Field{Name: name, To: strings.Join(values, ", ")}
}

// linkTo shows other resources by their names.
func linkTo(name string, ids ...string) engine.Field {
	return setting(name, lists.Each(lists.Without(ids, []string{""}), client.NameOf)...)
}

// changed returns a field if two texts differ in more than case.
func changed(name, have, want string) []engine.Field {
	if client.Same(have, want) {
		return nil
	}
	return []engine.Field{engine.Becomes(name, have, want)}
}

func concealed(name string) engine.Field {
	return engine.Field{Name: name, From: hiddenValue, To: changedValue}
}

// comparison lists the differences between two models, value by value.
type comparison struct {
	// partial means that the second model leaves out what Azure fills in, so that only whole members count as removed.
	partial bool
	fields  []engine.Field
}

func differences(before, after json.RawMessage) []engine.Field {
	var c comparison
	c.compare("", before, after)
	return c.fields
}

// compare takes nil for an absent value.
func (c *comparison) compare(path string, before, after json.RawMessage) {
	if bytes.Equal(before, after) {
		return
	}
	if slices.Contains(confidential, path[strings.LastIndex(path, ".")+1:]) {
		if !c.partial || before != nil { // Azure gives no secret back.
			c.fields = append(c.fields, concealed(path))
		}
		return
	}
	if was, now := objectIn(before), objectIn(after); len(was)+len(now) > 0 {
		c.compareObjects(path, was, now)
	} else if was, now := membersIn(before), membersIn(after); len(was)+len(now) > 0 {
		for _, name := range was.differing(now) {
			c.compareMembers(path+"["+name+"]", was[name], now[name])
		}
	} else if from, to := textOf(before), textOf(after); !client.Same(from, to) && (to != "" || !c.partial) {
		c.fields = append(c.fields, engine.Field{Name: strings.TrimSuffix(path, ".id"), From: from, To: to})
	}
}

func (c *comparison) compareObjects(path string, was, now fields) {
	for _, name := range was.differing(now) {
		switch {
		case name == "properties":
			c.compare(path, was[name], now[name])
		case strings.HasPrefix(name, "/"): // Identities are the keys of an object.
			c.compareMembers(path+"["+client.NameOf(name)+"]", was[name], now[name])
		case name == "provisioningState", strings.HasSuffix(path, "]") && slices.Contains(bookkeeping, name):
		default:
			c.compare(strings.TrimPrefix(path+"."+name, "."), was[name], now[name])
		}
	}
}

// compareMembers shows a member that comes or goes with all of its values or, if it has none, by itself.
func (c *comparison) compareMembers(path string, before, after json.RawMessage) {
	inner := comparison{partial: c.partial && before != nil && after != nil}
	switch inner.compare(path, before, after); {
	case len(inner.fields) > 0:
		c.fields = append(c.fields, inner.fields...)
	case before == nil:
		c.fields = append(c.fields, engine.Field{Name: path, To: "present"})
	case after == nil:
		c.fields = append(c.fields, engine.Field{Name: path, From: "present"})
	}
}

func objectIn(value json.RawMessage) (object fields) {
	_ = json.Unmarshal(value, &object) // Anything else has no fields.
	return object
}

// membersIn returns a list of objects by their names or, where they have none, their places.
func membersIn(list json.RawMessage) fields {
	members := fields{}
	for i, e := range entriesIn(list) {
		name := strings.ToLower(strings.TrimPrefix(e.name, client.NameOf("")))
		if members[name] != nil {
			name = ""
		}
		members[cmp.Or(name, strconv.Itoa(i))] = e.value
	}
	return members
}

// textOf returns a plain value, or a list of them, without JSON's marks.
func textOf(value json.RawMessage) string {
	var (
		text string
		list []json.RawMessage
	)
	switch {
	case json.Unmarshal(value, &text) == nil:
		return text
	case json.Unmarshal(value, &list) == nil:
		return strings.Join(lists.Each(list, textOf), ", ")
	case string(value) == "{}":
		return ""
	default:
		return string(value)
	}
}

// refusal returns an Update that can only fail, and shows a plan why.
func refusal(what string, why error) engine.Change {
	return engine.Updating(what, func(context.Context) error { return why }).Showing(setting("will fail", why.Error()))
}
