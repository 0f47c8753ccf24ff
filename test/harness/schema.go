package harness

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"github.com/capstan-infra/capstan/config"
)

type fieldSchema = apiextensionsv1.JSONSchemaProps

// Fields are the spec fields of a set of kinds. Each must be set by a test, or be listed in docs/compatibility.md.
type Fields struct {
	// Group and KindPrefix choose the kinds among the CRDs that the manifests install.
	Group, KindPrefix string
	// Shared lists the endings of fields that one mechanism serves, so that a test of one counts for all.
	Shared []string

	once    sync.Once
	version string
	specs   map[string]fieldSchema
}

// Kinds returns the names of the kinds, sorted.
func (f *Fields) Kinds() []string { return slices.Sorted(maps.Keys(f.schemas())) }

// mechanism returns the name under which a field counts as set.
func (f *Fields) mechanism(field string) string {
	for _, ending := range f.Shared {
		if strings.HasSuffix(field, ending) {
			return ending
		}
	}
	return field
}

// schemas returns the schema of each kind's spec.
func (f *Fields) schemas() map[string]fieldSchema {
	f.once.Do(f.load)
	return f.specs
}

func (f *Fields) load() {
	f.specs = map[string]fieldSchema{}
	for document := range strings.SplitSeq(string(config.Manifests()), "\n---\n") {
		if !strings.Contains(document, "\nkind: CustomResourceDefinition\n") {
			continue
		}
		var crd apiextensionsv1.CustomResourceDefinition
		utilruntime.Must(yaml.Unmarshal([]byte(document), &crd))
		for _, version := range crd.Spec.Versions {
			if version.Storage && crd.Spec.Group == f.Group && strings.HasPrefix(crd.Spec.Names.Kind, f.KindPrefix) {
				f.version = version.Name
				f.specs[crd.Spec.Names.Kind] = version.Schema.OpenAPIV3Schema.Properties["spec"]
			}
		}
	}
}

// fieldName gives a template's field the name of the field that it becomes.
func fieldName(path string) string {
	return strings.Replace(path, "Template.spec.template.spec.", ".spec.", 1)
}

// elementOf returns the schema of the entries of a list or a map, which share its path, or else nil.
func elementOf(s fieldSchema) *fieldSchema {
	switch {
	case s.Items != nil:
		return s.Items.Schema
	case s.AdditionalProperties != nil:
		return s.AdditionalProperties.Schema
	}
	return nil
}

// leavesOf names every field below path that has no fields of its own.
func leavesOf(path string, s fieldSchema) (leaves []string) {
	if element := elementOf(s); element != nil {
		return leavesOf(path, *element)
	}
	if len(s.Properties) == 0 {
		return []string{fieldName(path)}
	}
	for name, child := range s.Properties {
		leaves = append(leaves, leavesOf(path+"."+name, child)...)
	}
	return leaves
}

// visitLeaves calls visit with each leaf that a JSON value sets.
func visitLeaves(path string, s fieldSchema, value any, visit func(name string, value any)) {
	element := elementOf(s)
	switch value := value.(type) {
	case nil:
	case []any:
		for _, entry := range value {
			visitLeaves(path, *cmp.Or(element, &s), entry, visit)
		}
	case map[string]any:
		for name, entry := range value {
			if element != nil {
				visitLeaves(path, *element, entry, visit)
			} else if child, known := s.Properties[name]; known {
				visitLeaves(path+"."+name, child, entry, visit)
			}
		}
	default:
		visit(fieldName(path), value)
	}
}

// withSample returns value with the field at path set to something that fits its schema.
func withSample(s fieldSchema, value any, path []string) any {
	switch {
	case s.Items != nil:
		if list, _ := value.([]any); len(list) > 0 {
			return append([]any{withSample(*s.Items.Schema, list[0], path)}, list[1:]...)
		}
		return []any{withSample(*s.Items.Schema, nil, path)}
	case s.AdditionalProperties != nil:
		return map[string]any{"sample": withSample(*s.AdditionalProperties.Schema, nil, path)}
	case s.Type == "object":
		object, _ := value.(map[string]any)
		if object == nil {
			object = map[string]any{}
			for _, name := range s.Required {
				object[name] = withSample(s.Properties[name], nil, nil)
			}
		}
		if len(path) > 0 {
			object[path[0]] = withSample(s.Properties[path[0]], object[path[0]], path[1:])
		}
		return object
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Format == "date-time":
		return "2100-01-01T00:00:00Z"
	case s.Type == "number":
		return 1.0
	case s.Type == "boolean":
		return true
	case s.Type == "integer":
		return int64(max(1, *cmp.Or(s.Minimum, new(float64))))
	}
	return "sample"
}
