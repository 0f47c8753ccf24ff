package standalone

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/capstan-infra/capstan/internal/aws/resource"
)

// fields are a JSON object. Specs are compared in this form, so that twenty kinds need one comparison.
type fields = map[string]any

// tree is an object as JSON.
type tree struct{ Spec, Status fields }

func jsonOf(obj Object) fields {
	all, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	utilruntime.Must(err) // It fails only for a type that JSON cannot hold.
	return all
}

func treeOf(obj Object) tree {
	all := jsonOf(obj)
	spec, _ := all["spec"].(fields)
	status, _ := all["status"].(fields)
	return tree{spec, status}
}

// field returns the top field of the spec, or else the status, that has the name in any case.
func (t tree) field(name string) (value any, found bool) {
	for _, part := range []fields{t.Spec, t.Status} {
		for key, value := range part {
			if strings.EqualFold(key, name) {
				return value, true
			}
		}
	}
	return nil, false
}

// copySpec replaces the spec of to.
func copySpec(from, to Object) error {
	all := jsonOf(to)
	all["spec"] = jsonOf(from)["spec"]
	return runtime.DefaultUnstructuredConverter.FromUnstructured(all, to)
}

// difference is a field in which two specs differ. A value is nil where the field is unset.
type difference struct {
	path string
	a, b any
}

// below reports whether the field is, or is inside, one of the paths below spec.
func (d difference) below(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(d.path+".", "spec."+path+".") })
}

// differences returns the deepest fields whose values are not alike. A list counts as one value.
func differences(path string, a, b any, alike func(path string, a, b any) bool) []difference {
	inA, aHasFields := a.(fields)
	inB, bHasFields := b.(fields)
	if !aHasFields && !bHasFields {
		if alike(path, a, b) {
			return nil
		}
		return []difference{{path, a, b}}
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(inA)), maps.Keys(inB))
	slices.Sort(keys)
	var all []difference
	for _, key := range slices.Compact(keys) {
		all = append(all, differences(path+"."+key, inA[key], inB[key], alike)...)
	}
	return all
}

// edits returns the fields whose meaning differs from one spec to the next.
func edits(old, spec fields) []difference { return differences("spec", old, spec, sameMeaning) }

func sameMeaning(path string, a, b any) bool {
	inA, aIsList := a.([]any)
	inB, bIsList := b.([]any)
	if aIsList && bIsList {
		return len(inA) == len(inB) && covered(path, inA, inB, sameMeaning) && covered(path, inB, inA, sameMeaning)
	}
	return a != nil && b != nil && sameText(fmt.Sprint(a), fmt.Sprint(b), path) || a == nil && b == nil
}

// contradictions returns the fields that are set in both specs, and in which the first is not borne out by the second.
func contradictions(want, have fields) []difference { return differences("spec", want, have, borneOut) }

func borneOut(path string, want, have any) bool {
	wanted, wantsList := want.([]any)
	had, hasList := have.([]any)
	if wantsList && hasList {
		return covered(path, wanted, had, borneOut)
	}
	return want == nil || have == nil || sameText(fmt.Sprint(want), fmt.Sprint(have), path)
}

// covered reports whether each of some has its like among all.
func covered(path string, some, all []any, alike func(path string, a, b any) bool) bool {
	return !slices.ContainsFunc(some, func(one any) bool {
		return !slices.ContainsFunc(all, func(other any) bool { return len(differences(path, one, other, alike)) == 0 })
	})
}

// sameText compares two values of a field. AWS takes its own words in any case, but keeps the user's as they are.
func sameText(a, b, path string) bool {
	for _, usersOwn := range []string{"name", "description", "userdata", "format", "destination", "arn"} {
		if strings.HasSuffix(strings.ToLower(path), usersOwn) {
			return a == b
		}
	}
	return strings.EqualFold(resource.Network(a), resource.Network(b))
}
