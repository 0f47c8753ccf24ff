package awscloud

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/iam"
	"github.com/capstan-infra/capstan/internal/lists"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
)

// grants are the policies of a world's account, and the objects that they were derived from.
type grants struct {
	objects  []*unstructured.Unstructured
	policies []sandbox.Policy
	// allowed is what the policies hold, so that none is attached twice.
	allowed []engine.Permission
	// lifted means that an object had no policy, so that the account has none.
	lifted bool
}

// Decode returns the objects of a manifest, in a namespace unless they name one.
func Decode(t testing.TB, namespace, manifest string) (objects []*unstructured.Unstructured) {
	t.Helper()
	for documents := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifest)); ; {
		obj := &unstructured.Unstructured{}
		if err := documents.Decode(obj); errors.Is(err, io.EOF) {
			return objects
		} else if err != nil {
			t.Fatal(err)
		}
		if obj.GetNamespace() == "" {
			obj.SetNamespace(namespace)
		}
		objects = append(objects, obj)
	}
}

// NeedsOf derives what objects need, as `capstan iam` does once it has admitted them.
func NeedsOf(t testing.TB, objects []*unstructured.Unstructured) (iam.Result, error) {
	manifests, err := iam.Read(objects)
	if err != nil {
		return iam.Result{}, err
	}
	return manifests.AWS(t.Context())
}

// PolicyOf passes a policy to the simulated AWS as text, which is all that the two share.
func PolicyOf(t testing.TB, policy iam.Policy) sandbox.Policy {
	t.Helper()
	document, err := json.Marshal(policy)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := sandbox.ParsePolicy(document)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// Obey attaches a policy to the account. From the first on, a call that none allows fails the test.
func (w *World) Obey(policy sandbox.Policy) {
	w.grants.policies = append(w.grants.policies, policy)
	w.Account.SetPolicies(w.grants.policies...)
}

func (c *Cloud) wantNothingLacked(t testing.TB) {
	lacked := map[string]bool{}
	for _, call := range c.Account.Calls() {
		if call.Lacked != "" && len(c.grants.policies) > 0 && !lacked[call.Lacked] {
			lacked[call.Lacked] = true
			t.Errorf("the policy lacks %s, for %s", call.Lacked, call.Action)
		}
	}
}

// Permit takes note of an object that is about to be created or changed, and attaches the policy that all such objects
// then need. Earlier policies stay, as they must until an edit has been applied. If a test's spec is so wrong that it has
// no policy, the account is set free.
func (w *World) Permit(obj client.Object) {
	w.Helper()
	w.forget(obj)
	w.grants.objects = append(w.grants.objects, w.unstructured(obj))
	w.attachNeeded()
}

// PermitPatch is Permit for what a patch would make of an object.
func (w *World) PermitPatch(obj client.Object, patch client.Patch) {
	w.Helper()
	if patched := w.unstructured(obj); harness.Kube.Patch(w.Context(), patched, patch, client.DryRunAll) == nil {
		w.Permit(patched)
	}
}

// Dismiss leaves the account just what the other objects need now. The manager must be down.
func (w *World) Dismiss(obj client.Object) {
	w.Helper()
	w.forget(obj)
	w.grants = grants{objects: w.grants.objects}
	w.Account.SetPolicies()
	w.attachNeeded()
}

func (w *World) forget(obj client.Object) {
	named := w.unstructured(obj)
	w.grants.objects = slices.DeleteFunc(w.grants.objects, func(o *unstructured.Unstructured) bool {
		return o.GetKind() == named.GetKind() && client.ObjectKeyFromObject(o) == client.ObjectKeyFromObject(named)
	})
}

func (w *World) attachNeeded() {
	w.Helper()
	if w.grants.lifted {
		return
	}
	result, err := NeedsOf(w, w.grants.objects)
	if err != nil {
		w.Logf("The account has no policy from here on: %v", err)
		w.grants.lifted = true
		w.Account.SetPolicies()
		return
	}
	added := lists.Without(result.Permissions(), w.grants.allowed)
	w.grants.allowed = append(w.grants.allowed, added...)
	for _, part := range iam.Split(added) {
		w.Obey(PolicyOf(w, part))
	}
}

func (w *World) unstructured(obj client.Object) *unstructured.Unstructured {
	w.Helper()
	kind, err := harness.Kube.GroupVersionKindFor(obj)
	w.Check(err)
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj.DeepCopyObject())
	w.Check(err)
	converted := &unstructured.Unstructured{Object: content}
	converted.SetGroupVersionKind(kind)
	return converted
}
