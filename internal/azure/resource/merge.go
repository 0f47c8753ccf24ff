package resource

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// merger is a resource with the wanted model, but for the differences that a takeover holds.
type merger[T any] struct {
	client.Item[T]
	// edited are the properties in which it differs from what Azure has.
	edited []string
	// fields are the values within those.
	fields []engine.Field
	held   []engine.Change
}

func (r Managed[T]) merged(self engine.Self, head client.Head) (m merger[T], err error) {
	if m.Item, err = client.Decode[T](head); err != nil || r.Merge == nil {
		return m, err
	}
	before := engine.JSON(m.Model)
	if err := r.Merge(self, &m.Model); err != nil {
		return m, err
	}
	after := engine.JSON(m.Model)
	if bytes.Equal(before, after) {
		return m, nil
	}
	if self.Holding {
		b := blender{review: self.Review}
		if after = b.blend("", before, after); len(b.held) > 0 {
			var model T
			err = json.Unmarshal(after, &model)
			m.Model, m.held = model, b.held
		}
	}
	m.edited, m.fields = propertiesOf(before).differing(propertiesOf(after)), differences(before, after)
	return m, err
}

// fields are those of a JSON object.
type fields map[string]json.RawMessage

func (f fields) differing(other fields) []string {
	names := slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(f)), maps.Keys(other))))
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return bytes.Equal(f[name], other[name]) })
}

// propertiesOf returns a model's top fields and those under "properties".
func propertiesOf(model json.RawMessage) (all fields) {
	_ = json.Unmarshal(model, &all) // A model is a JSON object.
	inner := all["properties"]
	delete(all, "properties")
	_ = json.Unmarshal(inner, &all) // It may have none.
	return all
}
