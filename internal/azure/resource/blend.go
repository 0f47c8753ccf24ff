package resource

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// blender takes the held differences back out of a merged model, field by field. Azure writes a model as a whole, so
// an edit to one rule would otherwise bring all others into force.
type blender struct {
	review engine.Review
	held   []engine.Change
}

// blend returns after, with the values of before where a difference is held. Nil stands for an absent value.
func (b *blender) blend(path string, before, after json.RawMessage) json.RawMessage {
	if bytes.Equal(before, after) {
		return before
	}
	var was, now fields
	if json.Unmarshal(before, &was) == nil && json.Unmarshal(after, &now) == nil && was != nil && now != nil {
		return b.blendFields(path, was, now)
	}
	if was, now := entriesIn(before), entriesIn(after); len(was)+len(now) > 0 {
		return b.blendEntries(path, before, was, now)
	}
	if b.holds(path, before, after) {
		return before
	}
	return after
}

func (b *blender) holds(path string, before, after json.RawMessage) bool {
	change := engine.Difference("set " + path + " to " + string(after))
	if after == nil {
		change.What = "remove " + path
	} else if before == nil && after[0] == '{' {
		change = engine.Difference("add " + path).Toward(string(after))
	}
	held := b.review.Holds(change)
	if held {
		var c comparison
		c.compareMembers(path, before, after)
		b.held = append(b.held, change.Showing(c.fields...))
	}
	return held
}

func (b *blender) blendFields(path string, was, now fields) json.RawMessage {
	blended := maps.Clone(was)
	for _, name := range was.differing(now) {
		// Azure takes a value or its plural, such as addressPrefixes, so the form that goes follows the one that comes.
		other := otherForm(name, was.differing(now))
		if now[name] == nil && now[other] != nil {
			continue
		}
		inner := path
		if name != "properties" {
			inner = strings.TrimPrefix(path+"."+name, ".")
		}
		value := b.blend(inner, was[name], now[name])
		if bytes.Equal(value, was[name]) {
			continue
		}
		if blended[name] = value; now[other] == nil {
			delete(blended, other)
		}
	}
	maps.DeleteFunc(blended, func(_ string, value json.RawMessage) bool { return value == nil })
	return engine.JSON(blended)
}

func otherForm(name string, among []string) string {
	for _, other := range among {
		if other == name+"s" || other == name+"es" || name == other+"s" || name == other+"es" {
			return other
		}
	}
	return ""
}

// entry is a member of a list, by the field that tells it from the others.
type entry struct {
	name  string
	value json.RawMessage
}

// entriesIn returns nothing for what is not a list of objects.
func entriesIn(list json.RawMessage) (all []entry) {
	var values []json.RawMessage
	_ = json.Unmarshal(list, &values) // Anything else has no entries.
	for _, value := range values {
		var head struct{ Name, Service, ID string }
		if json.Unmarshal(value, &head) != nil {
			return nil
		}
		all = append(all, entry{cmp.Or(head.Name, head.Service, client.NameOf(head.ID)), value})
	}
	return all
}

func (b *blender) blendEntries(path string, before json.RawMessage, was, now []entry) json.RawMessage {
	valueIn := func(list []entry, name string) json.RawMessage {
		return lists.First(list, func(e entry) bool { return e.name == name }).value
	}
	added := lists.Where(now, func(e entry) bool { return valueIn(was, e.name) == nil })
	values := []json.RawMessage{}
	for _, e := range slices.Concat(was, added) {
		if value := b.blend(path+"["+e.name+"]", valueIn(was, e.name), valueIn(now, e.name)); value != nil {
			values = append(values, value)
		}
	}
	if len(was)+len(values) == 0 {
		return before // which may be absent, or empty
	}
	return engine.JSON(values)
}
