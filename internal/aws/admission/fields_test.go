package admission

import (
	"fmt"
	"strings"
	"testing"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

func manyTags(n int) string {
	var tags []string
	for i := range n {
		tags = append(tags, fmt.Sprintf("k%d: v", i))
	}
	return "additionalTags: {" + strings.Join(tags, ", ") + "}"
}

func TestFieldsOfClustersAndMachines(t *testing.T) {
	longKey := strings.Repeat("k", 129)
	owner, role := infrav1.NameAWSProviderOwned+"demo", infrav1.NameAWSClusterAPIRole
	checks := []check{
		{name: "nothing set"},
		{name: "tags", obj: `additionalTags: {Name: fleet, "a b_.:=+-@/": ""}`},
		{name: "42 tags", obj: manyTags(42)},
		{name: "43 tags", obj: manyTags(43), warnings: "additionalTags"},
		{name: "51 tags", obj: manyTags(51), errors: "additionalTags", warnings: "additionalTags"},
		{name: "empty key", obj: `additionalTags: {"": v}`, errors: "additionalTags[]"},
		{name: "long key", obj: "additionalTags: {" + longKey + ": v}", errors: "additionalTags[" + longKey + "]"},
		{name: "long value", obj: "additionalTags: {k: " + strings.Repeat("v", 257) + "}", errors: "additionalTags[k]"},
		{name: "odd characters", obj: `additionalTags: {"k*": v, k: é}`, errors: "additionalTags[k*] additionalTags[k]"},
		{name: "reserved keys", obj: `additionalTags: {"AWS:a": v, "capstan:a": v}`, errors: "additionalTags[AWS:a] additionalTags[capstan:a]"},
		{name: "owner and role", obj: "additionalTags: {" + owner + ": shared, " + role + ": x}",
			warnings: "additionalTags[" + owner + "] additionalTags[" + role + "]"},
		{name: "no SSH key", obj: `sshKeyName: ""`},
		{name: "SSH key", obj: `sshKeyName: "my key"`},
		{name: "padded SSH key", obj: `sshKeyName: "key "`, errors: "sshKeyName"},
		{name: "non-ASCII SSH key", obj: `sshKeyName: clé`, errors: "sshKeyName"},
		{name: "image templates", obj: `imageLookupFormat: "a-{{.BaseOS}}-*", imageLookupTags: {k8s: "{{.K8sVersion}}"}`},
		{name: "bad image templates", obj: `imageLookupFormat: "{{.OS}}", imageLookupTags: {a: "{{range 9}}{{end}}", "": b}`,
			errors: "imageLookupFormat imageLookupTags[a] imageLookupTags[]"},
	}
	clusters.run(t, checks)
	clusterTemplates.run(t, checks)
	machines.run(t, checks)
	machineTemplates.run(t, checks)
}

func TestControllerIdentity(t *testing.T) {
	const all = "spec: {allowedNamespaces: {}}"
	table[*infrav1.AWSClusterControllerIdentity]{kind: ControllerIdentity, base: "metadata: {name: default}"}.run(t, []check{
		{name: "default", obj: all},
		{name: "other name", obj: "metadata: {name: other}", errors: "metadata.name"},
		{name: "bad selector", obj: "spec: {allowedNamespaces: {selector: {matchExpressions: [{key: a, operator: Near}]}}}",
			errors: "spec.allowedNamespaces.selector.matchExpressions[0].operator"},
		{name: "labels change", old: all, obj: "metadata: {labels: {a: b}}"},
		{name: "all to none", old: all, obj: "spec: {allowedNamespaces: null}", errors: "spec.allowedNamespaces"},
		{name: "all to an empty list", old: all, obj: "spec: {allowedNamespaces: {list: []}}", errors: "spec.allowedNamespaces.list"},
	})
}
