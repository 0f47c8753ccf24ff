package harness

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

const refusedHeading, withoutEffectHeading = "Refused", "Accepted without effect"

var listedField = regexp.MustCompile("`((\\w+)\\.spec\\.[\\w.]+)`")

// listed returns the fields that docs/compatibility.md names under the headings, at whatever level those are.
func (f *Fields) listed(headings ...string) (fields []string, err error) {
	page, err := os.ReadFile("../../docs/compatibility.md")
	for section := range strings.SplitSeq(string(page), "\n#") {
		heading, body, _ := strings.Cut(section, "\n")
		for _, match := range listedField.FindAllStringSubmatch(body, -1) {
			if _, ours := f.schemas()[match[2]]; ours && slices.Contains(headings, strings.Trim(heading, "# ")) {
				fields = append(fields, match[1])
			}
		}
	}
	return fields, err
}

type warningList []string

func (l *warningList) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	*l = append(*l, text)
}

// try has the API server judge a plain spec with one more field.
func (f *Fields) try(t *testing.T, kind, plainSpec, path string) (warnings warningList, refusal error) {
	config := rest.CopyConfig(APIServer)
	config.WarningHandlerWithContext = &warnings
	c, err := client.New(config, client.Options{Mapper: Kube.RESTMapper()})
	if err != nil {
		t.Fatal(err)
	}
	var spec any
	if err := yaml.Unmarshal(Untab(plainSpec), &spec); err != nil {
		t.Fatal(err)
	}
	obj := &unstructured.Unstructured{Object: map[string]any{"spec": withSample(f.schemas()[kind], spec, strings.Split(path, ".")[1:])}}
	obj.SetGroupVersionKind(schema.GroupVersionKind{Group: f.Group, Version: f.version, Kind: kind})
	obj.SetNamespace("default")
	obj.SetName("sample")
	refusal = c.Create(t.Context(), obj, client.DryRunAll, client.FieldValidation("Strict"))
	return warnings, refusal
}

// WantListedOnesNamed requires that admission refuses or warns of each listed field by name. It adds the field to each
// of its kind's plain specs, which are YAML that is accepted as it is, until one has that outcome.
func (f *Fields) WantListedOnesNamed(t *testing.T, plainSpecs func(kind string) []string) {
	if all, err := f.listed(refusedHeading, withoutEffectHeading); err != nil || len(all) == 0 {
		t.Fatalf("docs/compatibility.md lists no field of these kinds (%v)", err)
	}
	for _, heading := range []string{refusedHeading, withoutEffectHeading} {
		fields, _ := f.listed(heading)
		for _, field := range fields {
			kind, path, _ := strings.Cut(field, ".")
			says := func(text, verdict string) bool {
				return strings.Contains(strings.ReplaceAll(text, "[0]", ""), path+": "+verdict)
			}
			outcome := "no spec to be tried in"
			named := slices.ContainsFunc(plainSpecs(kind), func(spec string) bool {
				warnings, refusal := f.try(t, kind, spec, path)
				outcome = fmt.Sprintf("the error %v and the warnings %q", refusal, warnings)
				if heading == refusedHeading {
					return refusal != nil && says(refusal.Error(), "Forbidden")
				}
				return refusal == nil && slices.ContainsFunc(warnings, func(warning string) bool { return says(warning, "") })
			})
			if !named {
				t.Errorf("%s is listed under %q, but gets %s", field, heading, outcome)
			}
		}
	}
}
