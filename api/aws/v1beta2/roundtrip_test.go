package v1beta2_test

import (
	"encoding/json"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

func TestRoundTripKeepsEmptyApartFromAbsent(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := infrav1.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ kind, spec string }{
		{"AWSCluster", `{}`},
		{"AWSCluster", `{sshKeyName: "", network: {cni: {}, vpc: {ipv6: {}}}, controlPlaneLoadBalancer: {}}`},
		{"AWSCluster", `{network: {subnets: [{id: a, isPublic: false}]}, controlPlaneEndpoint: {host: a, port: 1}}`},
		{"AWSClusterTemplate", `{template: {spec: {}}}`},
		{"AWSMachine", `{instanceType: a}`},
		{"AWSMachine", `{instanceType: a, sshKeyName: "", publicIP: false, uncompressedUserData: false, spotMarketOptions: {}}`},
		{"AWSMachineTemplate", `{template: {spec: {instanceType: a, imageLookupTags: {os: a}}}}`},
		{"AWSClusterControllerIdentity", `{}`},
		{"AWSClusterControllerIdentity", `{allowedNamespaces: {}}`},
		{"AWSClusterControllerIdentity", `{allowedNamespaces: {list: []}}`},
	} {
		obj, err := scheme.New(infrav1.GroupVersion.WithKind(c.kind))
		if err != nil {
			t.Fatal(err)
		}
		want, err := yaml.YAMLToJSON([]byte("spec: " + c.spec))
		if err != nil {
			t.Fatal(err)
		}
		if err := yaml.UnmarshalStrict(want, obj); err != nil {
			t.Fatal(err)
		}
		// The converter gives a map, which puts the keys in the order that want has.
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj.DeepCopyObject())
		if err != nil {
			t.Fatal(err)
		}
		if got, err := json.Marshal(fields); err != nil || string(got) != string(want) {
			t.Errorf("%s: got %s, %v; want %s", c.kind, got, err, want)
		}
	}
}
