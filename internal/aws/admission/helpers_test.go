package admission

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/admit"
)

// check is one row of a table. Objects are YAML; with old set the row is an update, and obj a merge patch to old.
// Findings are listed by field, separated by spaces.
type check struct{ name, old, obj, errors, warnings string }

func toJSON(t *testing.T, text string) []byte {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte("{" + text + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// parse lays objects over each other as merge patches.
func parse[T admit.Object[T]](t *testing.T, layers ...string) T {
	t.Helper()
	data := []byte("{}")
	var err error
	for _, layer := range layers {
		if data, err = jsonpatch.MergePatch(data, toJSON(t, layer)); err != nil {
			t.Fatal(err)
		}
	}
	var obj T
	if err := yaml.UnmarshalStrict(data, &obj); err != nil {
		t.Fatal(err)
	}
	return obj
}

// table runs rows against one kind.
type table[T admit.Object[T]] struct {
	kind admit.Kind[T]
	// prefix is where a row's YAML and field names start, such as "spec.". It is empty for the object's root.
	prefix string
	// base is an object that lies under each row.
	base string
}

func (tb table[T]) nest(text string) string {
	for _, key := range slices.Backward(strings.FieldsFunc(tb.prefix, func(r rune) bool { return r == '.' })) {
		text = key + ": {" + text + "}"
	}
	return text
}

func (tb table[T]) run(t *testing.T, checks []check) {
	for _, c := range checks {
		t.Run(reflect.TypeFor[T]().Elem().Name()+"/"+c.name, func(t *testing.T) {
			obj := parse[T](t, tb.base, tb.nest(c.old), tb.nest(c.obj))
			original := obj.DeepCopy()
			errs, warnings := tb.kind.ValidateCreate(obj)
			if c.old != "" {
				errs, warnings = tb.kind.ValidateUpdate(parse[T](t, tb.base, tb.nest(c.old)), obj)
			}
			var errors []string
			for _, err := range errs {
				errors = append(errors, err.Error())
			}
			tb.wantFields(t, "errors", errors, c.errors)
			tb.wantFields(t, "warnings", warnings, c.warnings)
			if !equality.Semantic.DeepEqual(obj, original) {
				t.Error("validation changed the object")
			}
			wantNotStranded(t, tb.kind, obj)
		})
	}
}

func (tb table[T]) wantFields(t *testing.T, what string, findings []string, want string) {
	t.Helper()
	var got []string
	for _, finding := range findings {
		path, _, _ := strings.Cut(finding, ": ")
		got = append(got, strings.TrimPrefix(path, tb.prefix))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(strings.FieldsSeq(want))) {
		t.Errorf("want %s for [%s], got:\n%s", what, want, strings.Join(findings, "\n"))
	}
}

// wantNotStranded checks that an object, however bad, can lose its finalizer once it is stored, with or without defaults.
func wantNotStranded[T admit.Object[T]](t *testing.T, kind admit.Kind[T], obj T) {
	t.Helper()
	stored, defaulted := obj.DeepCopy(), obj.DeepCopy()
	stored.SetFinalizers([]string{"example.com/hold"})
	kind.Default(defaulted)
	for _, next := range []T{obj, defaulted} {
		if errs, warnings := kind.ValidateUpdate(stored, next); len(errs)+len(warnings) > 0 {
			t.Errorf("removing a finalizer gives %v, %q", errs, warnings)
		}
	}
}

const nlb = "controlPlaneLoadBalancer: {loadBalancerType: nlb}"

var (
	clusters         = table[*infrav1.AWSCluster]{kind: Cluster, prefix: "spec.", base: "spec: {" + nlb + "}"}
	clusterTemplates = table[*infrav1.AWSClusterTemplate]{kind: ClusterTemplate, prefix: "spec.template.spec.", base: "spec: {template: {spec: {" + nlb + "}}}"}
	machines         = table[*infrav1.AWSMachine]{kind: Machine, prefix: "spec."}
	machineTemplates = table[*infrav1.AWSMachineTemplate]{kind: MachineTemplate, prefix: "spec.template.spec."}
)

// below moves a table's rows down to a field.
func (tb table[T]) below(name string) table[T] {
	tb.prefix += name + "."
	return tb
}
