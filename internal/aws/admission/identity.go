package admission

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/admit"
)

// moveHierarchyLabel makes clusterctl move carry an object, and what that owns.
const moveHierarchyLabel = "clusterctl.cluster.x-k8s.io/move-hierarchy"

// STS's limits.
const (
	maxChainedSeconds = 3600
	maxPolicyARNs     = 10
)

var (
	roleARN     = regexp.MustCompile(`^arn:[a-z-]+:iam::\d{12}:role/\S+$`)
	policyARN   = regexp.MustCompile(`^arn:[a-z-]+:iam::(\d{12}|aws):policy/\S+$`)
	sessionName = regexp.MustCompile(`^([\w+=,.@-]{2,64})?$`)
	externalID  = regexp.MustCompile(`^([\w+=,.@:/-]{2,})?$`)

	sourcePath = specPath.Child("sourceIdentityRef")
)

// ControllerIdentity holds the defaults and rules of AWSClusterControllerIdentity.
var ControllerIdentity = admit.Kind[*infrav1.AWSClusterControllerIdentity]{
	Defaults: labelForMove[*infrav1.AWSClusterControllerIdentity],
	Rules: func(r *admit.Report, obj *infrav1.AWSClusterControllerIdentity) {
		admit.OneOf(r, field.NewPath("metadata", "name"), obj.Name, infrav1.AWSClusterControllerIdentityName)
		checkAllowedNamespaces(r, obj.Spec.AllowedNamespaces)
	},
	ChangeRules: func(r *admit.Report, old, obj *infrav1.AWSClusterControllerIdentity) {
		admit.ForbidChanges(r, specPath, &old.Spec, &obj.Spec, "cannot be changed; delete the identity and create it again")
	},
}

// StaticIdentity holds the defaults and rules of AWSClusterStaticIdentity.
var StaticIdentity = admit.Kind[*infrav1.AWSClusterStaticIdentity]{
	Defaults: labelForMove[*infrav1.AWSClusterStaticIdentity],
	Rules: func(r *admit.Report, obj *infrav1.AWSClusterStaticIdentity) {
		checkAllowedNamespaces(r, obj.Spec.AllowedNamespaces)
		if len(validation.IsDNS1123Subdomain(obj.Spec.SecretRef)) > 0 {
			r.Add(field.Invalid(specPath.Child("secretRef"), field.OmitValueType{}, "must be the bare name of a Secret in the controller's namespace"))
		}
	},
	ChangeRules: func(r *admit.Report, old, obj *infrav1.AWSClusterStaticIdentity) {
		r.ForbidIf(old.Spec.SecretRef != obj.Spec.SecretRef, specPath.Child("secretRef"), "cannot be changed; put the new keys in the same Secret")
	},
}

// RoleIdentity holds the defaults and rules of AWSClusterRoleIdentity.
var RoleIdentity = admit.Kind[*infrav1.AWSClusterRoleIdentity]{
	Defaults: labelForMove[*infrav1.AWSClusterRoleIdentity],
	Rules: func(r *admit.Report, obj *infrav1.AWSClusterRoleIdentity) {
		checkAllowedNamespaces(r, obj.Spec.AllowedNamespaces)
		checkRoleSession(r, &obj.Spec)
		source := ptr.Deref(obj.Spec.SourceIdentityRef, infrav1.AWSIdentityReference{})
		r.RequireIf(source.Name == "", sourcePath, "name the identity that assumes the role, such as the AWSClusterControllerIdentity default")
		// CAPA stores such a role, so a manifest that holds one must still apply. The controller refuses to use it.
		r.WarnIf(source == roleRef(obj), sourcePath, "a role cannot be its own source, so no cluster can use it; name another identity")
		r.ForbidIf(source.Kind == infrav1.ClusterRoleIdentityKind && obj.Spec.DurationSeconds > maxChainedSeconds, specPath.Child("durationSeconds"),
			fmt.Sprintf("AWS allows at most %d when the source is a role; lower it", maxChainedSeconds))
	},
	ChangeRules: func(*admit.Report, *infrav1.AWSClusterRoleIdentity, *infrav1.AWSClusterRoleIdentity) {},
}

// labelForMove follows CAPA, which leaves the labels alone once there are any.
func labelForMove[T metav1.Object](_, obj T) {
	if len(obj.GetLabels()) == 0 {
		obj.SetLabels(map[string]string{moveHierarchyLabel: ""})
	}
}

func checkAllowedNamespaces(r *admit.Report, allowed *infrav1.AllowedNamespaces) {
	if allowed != nil {
		r.Add(metav1validation.ValidateLabelSelector(&allowed.Selector, metav1validation.LabelSelectorValidationOptions{},
			specPath.Child("allowedNamespaces", "selector"))...)
	}
}

func checkRoleSession(r *admit.Report, spec *infrav1.AWSClusterRoleIdentitySpec) {
	match := func(path *field.Path, value string, form *regexp.Regexp, rule string) {
		if !form.MatchString(value) {
			r.Add(field.Invalid(path, value, rule))
		}
	}
	match(specPath.Child("roleARN"), spec.RoleArn, roleARN, "must look like arn:aws:iam::123456789012:role/name")
	match(specPath.Child("sessionName"), spec.SessionName, sessionName, "must be 2 to 64 letters, digits or _+=,.@-")
	r.ForbidIf(!externalID.MatchString(spec.ExternalID), specPath.Child("externalID"), "must be 2 or more letters, digits or _+=,.@:/-")
	r.ForbidIf(spec.InlinePolicy != "" && !json.Valid([]byte(spec.InlinePolicy)), specPath.Child("inlinePolicy"), "must be a policy document in JSON")
	if len(spec.PolicyARNs) > maxPolicyARNs {
		r.Add(field.TooMany(specPath.Child("policyARNs"), len(spec.PolicyARNs), maxPolicyARNs))
	}
	for i, arn := range spec.PolicyARNs {
		match(specPath.Child("policyARNs").Index(i), arn, policyARN, "must look like arn:aws:iam::123456789012:policy/name")
	}
}

func roleRef(obj *infrav1.AWSClusterRoleIdentity) infrav1.AWSIdentityReference {
	return infrav1.AWSIdentityReference{Kind: infrav1.ClusterRoleIdentityKind, Name: obj.Name}
}

// roleIdentityAmong also refuses a source that leads back to the role through the stored identities. What it cannot
// read it lets pass: the controller checks again.
func roleIdentityAmong(stored client.Reader) admit.Kind[*infrav1.AWSClusterRoleIdentity] {
	kind := RoleIdentity
	kind.StoredRules = func(ctx context.Context, old, obj *infrav1.AWSClusterRoleIdentity) field.ErrorList {
		source := obj.Spec.SourceIdentityRef
		if old != nil && ptr.Equal(old.Spec.SourceIdentityRef, source) || is(source, roleRef(obj)) {
			return nil
		}
		for chain := (infrav1.IdentityChain{roleRef(obj)}); source != nil && source.Kind == infrav1.ClusterRoleIdentityKind; {
			if chain = append(chain, *source); chain.Loops() {
				return field.ErrorList{field.Forbidden(sourcePath, fmt.Sprintf("leads into a cycle, %s; name another identity", chain))}
			}
			var next infrav1.AWSClusterRoleIdentity
			if stored.Get(ctx, client.ObjectKey{Name: source.Name}, &next) != nil {
				break
			}
			source = next.Spec.SourceIdentityRef
		}
		return nil
	}
	return kind
}
