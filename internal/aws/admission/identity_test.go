package admission

import (
	"testing"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

const badSelector = "allowedNamespaces: {selector: {matchExpressions: [{key: a, operator: Near}]}}"

func TestStaticIdentity(t *testing.T) {
	table[*infrav1.AWSClusterStaticIdentity]{kind: StaticIdentity, prefix: "spec.", base: "spec: {secretRef: keys}"}.run(t, []check{
		{name: "plain"},
		{name: "Secret with a namespace", obj: "secretRef: team/keys", errors: "secretRef"},
		{name: "bad selector", obj: badSelector, errors: "allowedNamespaces.selector.matchExpressions[0].operator"},
		{name: "other Secret", old: "secretRef: a", obj: "secretRef: b", errors: "secretRef"},
		{name: "other namespaces", old: "allowedNamespaces: {}", obj: "allowedNamespaces: {list: [a]}"},
	})
}

func TestRoleIdentity(t *testing.T) {
	const base = `metadata: {name: work}, spec: {roleARN: "arn:aws-cn:iam::123456789012:role/path/work", sourceIdentityRef: {kind: AWSClusterStaticIdentity, name: work}}`
	table[*infrav1.AWSClusterRoleIdentity]{kind: RoleIdentity, prefix: "spec.", base: base}.run(t, []check{
		{name: "full", obj: `sessionName: a@b, externalID: "a:b", durationSeconds: 43200, inlinePolicy: "{}", policyARNs: ["arn:aws:iam::aws:policy/A"]`},
		{name: "no source", obj: "sourceIdentityRef: null", errors: "sourceIdentityRef"},
		{name: "source removed", old: "sessionName: aa", obj: "sourceIdentityRef: null", errors: "sourceIdentityRef"},
		{name: "stored without a source", old: "sourceIdentityRef: null", obj: "sessionName: aa"},
		{name: "its own source", obj: "sourceIdentityRef: {kind: AWSClusterRoleIdentity}", warnings: "sourceIdentityRef"},
		{name: "long chained session", obj: "durationSeconds: 3601, sourceIdentityRef: {kind: AWSClusterRoleIdentity, name: jump}", errors: "durationSeconds"},
		{name: "bad selector", obj: badSelector, errors: "allowedNamespaces.selector.matchExpressions[0].operator"},
		{name: "what STS rejects", obj: "roleARN: work, sessionName: a b, externalID: a, inlinePolicy: allow, policyARNs: [admin]",
			errors: "roleARN sessionName externalID inlinePolicy policyARNs[0]"},
	})
}
