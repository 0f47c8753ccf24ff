package resource

import (
	"context"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// The helpers here edit a model only where its meaning differs, since any edit is a write.

// fixedModel returns a New for a model that needs nothing read.
func fixedModel[T any](model T) func(context.Context, engine.Self) (T, error) {
	return func(context.Context, engine.Self) (T, error) { return model, nil }
}

// mergedInto returns a New that makes the model as an update would, so that the two cannot disagree.
func mergedInto[T any](blank T, merge func(engine.Self, *T) error) func(context.Context, engine.Self) (T, error) {
	return func(context.Context, engine.Self) (T, error) {
		model := blank
		err := merge(engine.Self{}, &model)
		return model, err
	}
}

// ensured returns what a field points at, which it makes if need be.
func ensured[V any](field **V) *V {
	if *field == nil {
		*field = new(V)
	}
	return *field
}

// assign takes an absent property for its zero value.
func assign[V comparable](field **V, value V) {
	if client.Value(*field) != value {
		*field = engine.Optional(value)
	}
}

// assignText is assign for an ID, a name or a keyword, which count without case.
func assignText[S ~string](field **S, value S) {
	if !client.Same(string(client.Value(*field)), string(value)) {
		*field = engine.Optional(value)
	}
}

// assignSet is assign for a list in which neither order nor case counts.
func assignSet(field *[]*string, values []string) {
	if !sameTexts(textsOf(*field), values) {
		*field = textList(values)
	}
}

func sameTexts(a, b []string) bool {
	return lists.SameSet(lists.Each(a, strings.ToLower), lists.Each(b, strings.ToLower))
}

func hasText(all []string, one string) bool {
	return slices.ContainsFunc(all, func(text string) bool { return client.Same(text, one) })
}

func textsOf(list []*string) []string { return lists.Each(list, client.Value) }

func textList(values []string) []*string {
	return lists.Each(values, func(v string) *string { return &v })
}

func subResource(id string) *armnetwork.SubResource { return &armnetwork.SubResource{ID: &id} }

// marked returns the marks for our members of one set.
func marked(set string, names []string) []string {
	return lists.Each(names, func(name string) string { return set + ":" + name })
}

// dropped returns our former members of one set.
func dropped(self engine.Self, set string, wanted []string) (names []string) {
	for _, mark := range self.Marks {
		if name, ok := strings.CutPrefix(mark, set+":"); ok && !hasText(wanted, name) {
			names = append(names, name)
		}
	}
	return names
}

// entries is one of a model's lists whose members have names, and to which others add too.
type entries[E any] struct {
	list *[]*E
	name func(*E) **string
}

// entry returns the member with a name, and whether it had to be added.
func (e entries[E]) entry(name string) (member *E, added bool) {
	for _, member := range *e.list {
		if client.Same(client.Value(*e.name(member)), name) {
			return member, false
		}
	}
	member = new(E)
	*e.name(member), *e.list = &name, append(*e.list, member)
	return member, true
}

func (e entries[E]) remove(names []string) {
	*e.list = slices.DeleteFunc(*e.list, func(member *E) bool { return hasText(names, client.Value(*e.name(member))) })
}
