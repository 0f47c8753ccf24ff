package admission

import (
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

// moveHierarchyLabel makes clusterctl move carry an object, and what that owns.
const moveHierarchyLabel = "clusterctl.cluster.x-k8s.io/move-hierarchy"

// ControllerIdentity holds the defaults and rules of AWSClusterControllerIdentity.
var ControllerIdentity = Kind[*infrav1.AWSClusterControllerIdentity]{
	name: "AWSClusterControllerIdentity",
	defaults: func(_, obj *infrav1.AWSClusterControllerIdentity) {
		if len(obj.Labels) == 0 {
			obj.Labels = map[string]string{moveHierarchyLabel: ""}
		}
	},
	rules: func(r *report, obj *infrav1.AWSClusterControllerIdentity) {
		oneOf(r, field.NewPath("metadata", "name"), obj.Name, infrav1.AWSClusterControllerIdentityName)
		if allowed := obj.Spec.AllowedNamespaces; allowed != nil {
			r.add(metav1validation.ValidateLabelSelector(&allowed.Selector, metav1validation.LabelSelectorValidationOptions{},
				specPath.Child("allowedNamespaces", "selector"))...)
		}
	},
	changeRules: func(r *report, old, obj *infrav1.AWSClusterControllerIdentity) {
		forbidChanges(r, specPath, &old.Spec, &obj.Spec, "cannot be changed; delete the identity and create it again")
	},
}
