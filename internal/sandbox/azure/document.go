package azure

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// document is a JSON object, for the mechanisms that treat all types alike.
type document = map[string]any

// value returns what p points to, or the zero value.
func value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// ensure returns *p, which it first points at a zero value if it is nil.
func ensure[T any](p **T) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}

// fallBack gives an unset property its default.
func fallBack[T any](p **T, otherwise T) {
	if *p == nil {
		*p = &otherwise
	}
}

// encode returns the JSON form of plain data.
func encode[T any](v T) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// decode reads JSON that this package wrote or has checked.
func decode[T any](data []byte) *T {
	v := new(T)
	if err := json.Unmarshal(data, v); err != nil {
		panic(err)
	}
	return v
}

// convert copies a model, deeply, into one that has the same JSON names.
func convert[To, From any](from *From) *To {
	if from == nil {
		return nil
	}
	return decode[To](encode(from))
}

// same reports whether two values have the same JSON form.
func same[T any](a, b T) bool { return bytes.Equal(encode(a), encode(b)) }

func documentOf(data []byte) document { return *decode[document](data) }

// member returns the object under a name, adding it if need be.
func member(doc document, name string) document {
	object, ok := doc[name].(document)
	if !ok {
		object = document{}
		doc[name] = object
	}
	return object
}

func textAt(doc document, name string) string {
	text, _ := doc[name].(string)
	return text
}

// eachObject visits every object within a JSON value, outer ones first.
func eachObject(node any, visit func(document)) {
	switch node := node.(type) {
	case document:
		visit(node)
		for _, inner := range node {
			eachObject(inner, visit)
		}
	case []any:
		for _, inner := range node {
			eachObject(inner, visit)
		}
	}
}

// decodeStrictly reads a request's body. The SDK's models skip what they do not know, so this
// looks for what a round trip loses.
func decodeStrictly[T any](data []byte) (*T, error) {
	var sent document
	model := new(T)
	if err := json.Unmarshal(data, &sent); err != nil || sent == nil {
		return nil, invalid("InvalidRequestContent", "The request content is not a JSON object.")
	}
	if err := json.Unmarshal(data, model); err != nil {
		return nil, invalid("InvalidRequestContent", "The request content could not be deserialized: %v.", err)
	}
	if path := firstLost("body", sent, documentOf(encode(model))); path != "" {
		return nil, invalid("InvalidRequestContent", "The request content is invalid: %s is not a member of %T, or is a null in a list.", path, *model)
	}
	return model, nil
}

func firstLost(path string, sent, kept any) string {
	switch sent := sent.(type) {
	case document:
		object, _ := kept.(document)
		for _, name := range slices.Sorted(maps.Keys(sent)) {
			if _, known := object[name]; !known && sent[name] != nil {
				return path + "." + name
			}
			if lost := firstLost(path+"."+name, sent[name], object[name]); lost != "" {
				return lost
			}
		}
	case []any:
		list, _ := kept.([]any)
		for i, item := range sent {
			at := fmt.Sprintf("%s[%d]", path, i)
			if item == nil || i >= len(list) {
				return at
			}
			if lost := firstLost(at, item, list[i]); lost != "" {
				return lost
			}
		}
	}
	return ""
}

// mergePatch applies a JSON merge patch: objects merge, null removes, and all else replaces.
func mergePatch(target, patch document) {
	for name, change := range patch {
		switch change := change.(type) {
		case nil:
			delete(target, name)
		case document:
			mergePatch(member(target, name), change)
		default:
			target[name] = change
		}
	}
}
