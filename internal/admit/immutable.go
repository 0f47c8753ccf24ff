package admit

import (
	"cmp"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// ForbidChanges refuses, by name, each field in which two structs differ.
func ForbidChanges[S any](r *Report, path *field.Path, old, spec *S, why string) {
	before, errBefore := runtime.DefaultUnstructuredConverter.ToUnstructured(old)
	after, errAfter := runtime.DefaultUnstructuredConverter.ToUnstructured(spec)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		r.Add(field.InternalError(path, err))
		return
	}
	for _, changed := range ChangedFields(path, before, after) {
		r.Add(field.Forbidden(changed, why))
	}
}

// ChangedFields returns the deepest paths at which two JSON values differ. A list counts as one value.
func ChangedFields(path *field.Path, before, after any) []*field.Path {
	if equality.Semantic.DeepEqual(before, after) {
		return nil
	}
	was, _ := before.(map[string]any)
	now, _ := after.(map[string]any)
	var changed []*field.Path
	for _, name := range sets.List(sets.KeySet(was).Union(sets.KeySet(now))) {
		changed = append(changed, ChangedFields(path.Child(name), was[name], now[name])...)
	}
	if changed == nil {
		return []*field.Path{path}
	}
	return changed
}
