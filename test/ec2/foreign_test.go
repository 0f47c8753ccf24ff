package ec2_test

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/test/harness"
)

var foreignGroups = map[string]string{
	"Role": "iam.services.k8s.aws", "LogGroup": "cloudwatchlogs.services.k8s.aws", "LoadBalancer": "elbv2.services.k8s.aws",
}

// foreign makes a synced object of another ACK controller, and the least CRD that can hold it. Its spec.name is
// "aws-" and its name.
func (w *world) foreign(kind, name, arn string) {
	w.Helper()
	create := func(text string) error {
		obj := &unstructured.Unstructured{}
		w.Check(obj.UnmarshalJSON(w.toJSON(text)))
		return client.IgnoreAlreadyExists(harness.Kube.Create(w.Context(), obj))
	}
	group, plural := foreignGroups[kind], strings.ToLower(kind)+"s"
	w.Check(create(fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]s.%[2]s},
		spec: {group: %[2]s, scope: Namespaced, names: {kind: %[3]s, plural: %[1]s}, versions: [{name: v1alpha1, served: true, storage: true,
		schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, plural, group, kind)))
	w.Eventually("the API server takes a "+kind, func() bool {
		return create(fmt.Sprintf(`{apiVersion: %s/v1alpha1, kind: %s, metadata: {name: %[3]s, namespace: "${namespace}"}, spec: {name: aws-%[3]s},
			status: {ackResourceMetadata: {arn: %[4]q}, conditions: [{type: ACK.ResourceSynced, status: "True"}]}}`, group, kind, name, arn)) == nil
	})
}
