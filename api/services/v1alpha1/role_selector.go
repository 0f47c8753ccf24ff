package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// IAMRoleSelector has the objects that it matches managed through an IAM role. No object may be matched by two.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ARN",type=string,JSONPath=`.spec.arn`
type IAMRoleSelector struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   IAMRoleSelectorSpec   `json:"spec,omitzero"`
	Status IAMRoleSelectorStatus `json:"status,omitzero"`
}

// IAMRoleSelectorList is a list of IAMRoleSelector objects.
// +kubebuilder:object:root=true
type IAMRoleSelectorList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []IAMRoleSelector `json:"items"`
}

// IAMRoleSelectorSpec is a role and the objects that it is for. All parts must match, and an empty part matches all.
type IAMRoleSelectorSpec struct {
	// ARN is the role, which the controller assumes with its own credentials. It cannot change.
	// +required
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="the role cannot change; make another IAMRoleSelector"
	ARN string `json:"arn"`
	// NamespaceSelector matches the object's namespace.
	NamespaceSelector *NamespaceSelector `json:"namespaceSelector,omitempty"`
	// ResourceTypeSelector matches an object of any of these types.
	ResourceTypeSelector []ResourceType `json:"resourceTypeSelector,omitempty"`
	// ResourceLabelSelector matches the object's labels.
	ResourceLabelSelector *LabelSelector `json:"resourceLabelSelector,omitempty"`
}

// NamespaceSelector matches namespaces by name and by label.
type NamespaceSelector struct {
	// Names are the namespaces that match. An empty list matches all.
	// +required
	Names []string `json:"names"`
	// LabelSelector matches the namespace's labels.
	LabelSelector *LabelSelector `json:"labelSelector,omitempty"`
}

// LabelSelector matches labels.
type LabelSelector struct {
	// MatchLabels must all be present, with these values.
	// +required
	MatchLabels map[string]string `json:"matchLabels"`
}

// ResourceType matches a type of object.
type ResourceType struct {
	// Group is its API group. An empty string matches all.
	// +required
	Group string `json:"group"`
	// Version is its API version. An empty string matches all.
	// +required
	Version string `json:"version"`
	// Kind is its kind. An empty string matches all.
	// +required
	Kind string `json:"kind"`
}

// IAMRoleSelectorStatus is empty: each object reports the role that was chosen for it.
type IAMRoleSelectorStatus struct{}
