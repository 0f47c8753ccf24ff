package config_test

import (
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/capstan-infra/capstan/config"
)

func documents() []string { return strings.Split("\n"+string(config.Manifests()), "\n---\n")[1:] }

func TestManifestsAreLabelledAndInOrder(t *testing.T) {
	var kinds []string
	for _, document := range documents() {
		var obj metav1.PartialObjectMetadata
		if err := yaml.Unmarshal([]byte(document), &obj); err != nil {
			t.Fatal(err)
		}
		kinds = append(kinds, obj.Kind)
		provider := "infrastructure-aws"
		if strings.HasPrefix(obj.Name, "azure") {
			provider = "infrastructure-azure"
		}
		// clusterctl deletes what has its label, and other controllers share the CRDs of ACK.
		if obj.Labels["cluster.x-k8s.io/provider"] != provider && !strings.HasSuffix(obj.Name, "services.k8s.aws") {
			t.Errorf("%s %s lacks the provider label", obj.Kind, obj.Name)
		}
		if strings.HasSuffix(obj.Kind, "WebhookConfiguration") && obj.Annotations["cert-manager.io/inject-ca-from"] == "" {
			t.Errorf("%s gets no CA bundle", obj.Name)
		}
	}
	want := []string{
		"CustomResourceDefinition", "Namespace", "ServiceAccount", "ClusterRoleBinding", "Role", "RoleBinding", "Service",
		"Issuer", "Certificate", "Deployment", "ClusterRole", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration",
	}
	if got := slices.Compact(kinds); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBuiltInKindsHaveNoUnknownFields(t *testing.T) {
	decoder := serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer()
	for _, document := range documents() {
		if _, kind, err := decoder.Decode([]byte(document), nil, nil); err != nil && !runtime.IsNotRegisteredError(err) {
			t.Errorf("%v: %v", kind, err)
		}
	}
}
