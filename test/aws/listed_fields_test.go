package aws_test

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

const refusedHeading, withoutEffectHeading = "Refused", "Accepted without effect"

var listedField = regexp.MustCompile("`(AWS\\w+\\.spec\\.[\\w.]+)`")

// listedFields returns the fields that docs/compatibility.md names under the headings.
func listedFields(headings ...string) (fields []string, err error) {
	page, err := os.ReadFile("../../docs/compatibility.md")
	for section := range strings.SplitSeq(string(page), "\n#") {
		if heading, body, _ := strings.Cut(section, "\n"); slices.Contains(headings, strings.Trim(heading, "# ")) {
			fields = append(fields, each(listedField.FindAllStringSubmatch(body, -1), func(match []string) string { return match[1] })...)
		}
	}
	return fields, err
}

// plainSpecs are accepted as they are, and have the parents that listed fields need.
var plainSpecs = map[string]string{
	"AWSCluster":     `{region: us-east-1, controlPlaneLoadBalancer: {loadBalancerType: nlb}, secondaryControlPlaneLoadBalancer: {name: second, loadBalancerType: nlb, scheme: internal}}`,
	"AWSMachine":     `{instanceType: t3.large}`,
	"AWSMachinePool": `{minSize: 1, maxSize: 1, awsLaunchTemplate: {instanceType: t3.large}}`,
}

type warningList []string

func (l *warningList) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	*l = append(*l, text)
}

// tryField has the API server judge a plain object with one more field.
func tryField(t *testing.T, kind, path string) (warnings warningList, refusal error) {
	config := rest.CopyConfig(apiServer)
	config.WarningHandlerWithContext = &warnings
	c, err := client.New(config, client.Options{Mapper: kube.RESTMapper()})
	if err != nil {
		t.Fatal(err)
	}
	var spec any
	if err := yaml.Unmarshal([]byte(plainSpecs[kind]), &spec); err != nil {
		t.Fatal(err)
	}
	obj := &unstructured.Unstructured{Object: map[string]any{"spec": withSample(specSchemas()[kind], spec, strings.Split(path, ".")[1:])}}
	obj.SetGroupVersionKind(infrav1.GroupVersion.WithKind(kind))
	obj.SetNamespace("default")
	obj.SetName("sample")
	refusal = c.Create(t.Context(), obj, client.DryRunAll, client.FieldValidation("Strict"))
	return warnings, refusal
}

func TestListedFieldsAreRefusedOrWarnedOfByName(t *testing.T) {
	t.Parallel()
	for _, heading := range []string{refusedHeading, withoutEffectHeading} {
		fields, err := listedFields(heading)
		if err != nil || len(fields) == 0 {
			t.Fatalf("docs/compatibility.md lists no field under %q (%v)", heading, err)
		}
		for _, field := range fields {
			kind, path, _ := strings.Cut(field, ".")
			says := func(text, verdict string) bool {
				return strings.Contains(strings.ReplaceAll(text, "[0]", ""), path+": "+verdict)
			}
			warnings, refusal := tryField(t, kind, path)
			refused := refusal != nil && says(refusal.Error(), "Forbidden")
			warned := refusal == nil && slices.ContainsFunc(warnings, func(warning string) bool { return says(warning, "") })
			if heading == refusedHeading && !refused || heading == withoutEffectHeading && !warned {
				t.Errorf("%s is listed under %q, but gets the error %v and the warnings %q", field, heading, refusal, warnings)
			}
		}
	}
}
