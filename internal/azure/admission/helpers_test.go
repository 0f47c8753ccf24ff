package admission

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/admit"
)

// row is a case of a table. Specs are YAML; with old set the row is an update of what admission made of old, and obj a
// merge patch to that. Findings are listed by field, separated by spaces.
type row struct{ name, old, obj, errors, warnings string }

func toJSON(t *testing.T, text string) []byte {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte("{" + text + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// patched lays YAML over an object as merge patches.
func patched[T admit.Object[T]](t *testing.T, obj T, patches ...string) (result T) {
	t.Helper()
	data, err := json.Marshal(obj)
	for _, patch := range patches {
		if err == nil {
			data, err = jsonpatch.MergePatch(data, toJSON(t, patch))
		}
	}
	if err == nil {
		err = yaml.UnmarshalStrict(data, &result)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// table runs rows against one kind.
type table[T admit.Object[T]] struct {
	kind admit.Kind[T]
	// prefix is where a row's YAML and field names start.
	prefix string
	base   string
}

var (
	clusters         = table[*infrav1.AzureCluster]{Cluster, "spec.", "spec: {location: westus2, identityRef: {kind: AzureClusterIdentity, name: a}}"}
	networks         = table[*infrav1.AzureCluster]{Cluster, "spec.networkSpec.", clusters.base}
	clusterTemplates = table[*infrav1.AzureClusterTemplate]{kind: ClusterTemplate, prefix: "spec.template.spec."}
	machines         = table[*infrav1.AzureMachine]{kind: Machine, prefix: "spec."}
	machineTemplates = table[*infrav1.AzureMachineTemplate]{kind: MachineTemplate, prefix: "spec.template.spec."}
	pools            = table[*infrav1.AzureMachinePool]{kind: MachinePool, prefix: "spec."}
	poolTemplates    = table[*infrav1.AzureMachinePool]{kind: MachinePool, prefix: "spec.template."}
)

func (tb table[T]) nest(text string) string {
	for _, key := range slices.Backward(strings.Split(strings.TrimSuffix(tb.prefix, "."), ".")) {
		text = key + ": {" + text + "}"
	}
	return text
}

// manifest returns an object as a user wrote it.
func (tb table[T]) manifest(t *testing.T, text string) T {
	t.Helper()
	return patched(t, admit.Blank[T](), "metadata: {name: demo}", tb.base, tb.nest(text))
}

// created returns an object as it is stored after admission.
func (tb table[T]) created(t *testing.T, text string) T {
	t.Helper()
	obj := tb.manifest(t, text)
	tb.kind.Default(obj)
	obj.SetUID(uuid.NewUUID())
	return obj
}

// want requires that an object already says what the YAML says.
func (tb table[T]) want(t *testing.T, obj T, text string) {
	t.Helper()
	if wanted := patched(t, obj, tb.nest(text)); !same(obj, wanted) {
		got, _ := json.Marshal(obj)
		t.Errorf("want %s in\n%s", text, got)
	}
}

// wantKept requires that replacing a stored object with a manifest is accepted, and changes nothing.
func (tb table[T]) wantKept(t *testing.T, stored, manifest T) {
	t.Helper()
	manifest = manifest.DeepCopy()
	tb.kind.Defaults(stored.DeepCopy(), manifest)
	manifest.SetUID(stored.GetUID())
	if !same(stored, manifest) {
		was, _ := json.Marshal(stored)
		now, _ := json.Marshal(manifest)
		t.Errorf("stored\n%s\nbecame\n%s", was, now)
	}
	if errs, warnings := tb.kind.ValidateUpdate(stored, manifest); len(errs)+len(warnings) > 0 {
		t.Errorf("an update without a change gives %v, %q", errs, warnings)
	}
}

func (tb table[T]) run(t *testing.T, rows []row) {
	for _, c := range rows {
		t.Run(fmt.Sprintf("%T/%s", tb.manifest(t, ""), c.name), func(t *testing.T) {
			if c.old != "" {
				old := tb.created(t, c.old)
				obj := patched(t, old, tb.nest(c.obj))
				tb.kind.Defaults(old, obj)
				errs, warnings := tb.kind.ValidateUpdate(old, obj)
				tb.wantFindings(t, c, errs, warnings)
				return
			}
			obj := tb.manifest(t, c.obj)
			errs, warnings := tb.kind.ValidateCreate(obj)
			tb.wantFindings(t, c, errs, warnings)

			var bare admit.Report
			tb.kind.Rules(&bare, obj)
			if len(errs) == 0 && len(bare.Errors()) > 0 {
				t.Errorf("the rules rely on defaults: %v", bare.Errors())
			}
			tb.wantKept(t, tb.created(t, c.obj), obj)

			// However bad an object is, it can lose its finalizer once it is stored, even without defaults.
			obj.SetUID(uuid.NewUUID())
			next := obj.DeepCopy()
			tb.kind.Defaults(obj, next)
			if errs, _ := tb.kind.ValidateUpdate(obj, next); len(errs) > 0 {
				t.Errorf("an object without defaults is stranded: %v", errs)
			}
		})
	}
}

func (tb table[T]) wantFindings(t *testing.T, c row, errs field.ErrorList, warnings []string) {
	t.Helper()
	var errors []string
	for _, err := range errs {
		errors = append(errors, err.Error())
	}
	compare := func(what string, findings []string, want string) {
		var got []string
		for _, finding := range findings {
			path, _, _ := strings.Cut(finding, ": ")
			got = append(got, strings.TrimPrefix(path, tb.prefix))
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(strings.FieldsSeq(want))) {
			t.Errorf("want %s for [%s], got:\n%s", what, want, strings.Join(findings, "\n"))
		}
	}
	compare("errors", errors, c.errors)
	compare("warnings", warnings, c.warnings)
}
