package resource

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// field is a setting of a new resource.
func field[V comparable](name string, value V) engine.Field {
	return engine.Field{Name: name, To: fmt.Sprint(value)}
}

// unlessZero is a field that is left out while it has its zero value.
func unlessZero[V comparable](name string, value V) engine.Field {
	if engine.Optional(value) == nil {
		return engine.Field{Name: name}
	}
	return field(name, value)
}

// listed is a field with several values.
func listed(name string, values []string) engine.Field {
	return field(name, strings.Join(values, ", "))
}

// ifSet is engine.Becomes for a setting that is left alone unless it is given.
func ifSet[V comparable](name string, have, want V) engine.Field {
	return engine.Becomes(name, have, cmp.Or(want, have))
}

// flipped is ifSet for a switch.
func flipped(name string, have, want *bool) engine.Field {
	return engine.Becomes(name, aws.ToBool(have), aws.ToBool(cmp.Or(want, have)))
}

// concealed is engine.Becomes for a value that may hold a secret, or is too long to show.
func concealed(name, have, want string) engine.Field {
	const hidden = "(hidden)"
	switch {
	case have == want:
		return engine.Field{Name: name}
	case have == "":
		return engine.Field{Name: name, To: hidden}
	case want == "":
		return engine.Field{Name: name, From: hidden}
	default:
		return engine.Field{Name: name, From: hidden, To: "(changed)"}
	}
}

// member shows one member of a set that joins it or leaves it.
type member = func(string) engine.Field

func joining(set string) member {
	return func(item string) engine.Field { return engine.Field{Name: set, To: item} }
}

func leaving(set string) member {
	return func(item string) engine.Field { return engine.Field{Name: set, From: item} }
}

// membership shows the members that leave a set, and then those that join it.
func membership(set string, have, want []string) []engine.Field {
	return slices.Concat(lists.Each(lists.Without(have, want), leaving(set)), lists.Each(lists.Without(want, have), joining(set)))
}

// entry shows one key of a map, such as a tag. An empty value is not the same as none.
func entry(name string, have, want map[string]string) member {
	return func(key string) engine.Field {
		text := func(all map[string]string) string {
			if value, ok := all[key]; ok {
				return cmp.Or(value, `""`)
			}
			return ""
		}
		return engine.Field{Name: name + "." + key, From: text(have), To: text(want)}
	}
}

// entries shows all of a map as new.
func entries(name string, all map[string]string) []engine.Field {
	return lists.Each(slices.Sorted(maps.Keys(all)), entry(name, nil, all))
}

// changed leaves out the fields that stay as they are.
func changed(fields ...engine.Field) []engine.Field {
	return lists.Where(fields, func(f engine.Field) bool { return f.From != f.To })
}

// compared returns what differs between two descriptions, in neither of which a name repeats.
func compared(have, want []engine.Field) []engine.Field {
	fields := slices.Clone(want)
	for _, old := range have {
		if at := slices.IndexFunc(fields, func(f engine.Field) bool { return f.Name == old.Name }); at >= 0 {
			fields[at].From = old.To
		} else {
			fields = append(fields, engine.Field{Name: old.Name, From: old.To})
		}
	}
	return changed(fields...)
}

// flattened describes a JSON value with a field for each of its leaves, named by its path.
func flattened(path string, value json.RawMessage) (fields []engine.Field) {
	var (
		object map[string]json.RawMessage
		list   []json.RawMessage
		text   string
	)
	switch {
	case json.Unmarshal(value, &object) == nil: // null too
		for _, key := range slices.Sorted(maps.Keys(object)) {
			fields = append(fields, flattened(path+"."+strings.ToLower(key[:1])+key[1:], object[key])...)
		}
	case json.Unmarshal(value, &list) == nil:
		for at, item := range list {
			fields = append(fields, flattened(fmt.Sprintf("%s[%d]", path, at), item)...)
		}
	case json.Unmarshal(value, &text) == nil:
		return changed(field(path, text))
	default:
		return []engine.Field{field(path, string(value))}
	}
	return fields
}
