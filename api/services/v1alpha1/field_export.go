package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// FieldExportFinalizer is ACK's. Capstan adds none, since there is nothing to clean up, and removes this one.
const FieldExportFinalizer = "finalizers.services.k8s.aws/FieldExport"

// FieldExport keeps one key of a ConfigMap or a Secret equal to a field of another object. Deleting it leaves the key.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type FieldExport struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   FieldExportSpec   `json:"spec,omitzero"`
	Status FieldExportStatus `json:"status,omitzero"`
}

// FieldExportList is a list of FieldExport objects.
// +kubebuilder:object:root=true
type FieldExportList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []FieldExport `json:"items"`
}

// FieldExportSpec pairs a field with a key.
type FieldExportSpec struct {
	// From is the field to read.
	// +required
	From ExportedField `json:"from"`
	// To is the key to write.
	// +required
	To ExportTarget `json:"to"`
}

// ExportedField is a value within an object.
type ExportedField struct {
	// Resource is the object. It is in the export's namespace, and is read only while it is synced.
	// +required
	Resource ExportSource `json:"resource"`
	// Path is a jq expression, such as .status.vpcID. Its first result must be a string, a boolean or an integer.
	// +required
	Path string `json:"path"`
}

// ExportSource names an object.
type ExportSource struct {
	// Group is its API group. Groups other than ec2.services.k8s.aws are left to their own controllers.
	// +required
	Group string `json:"group"`
	// Kind is its kind.
	// +required
	Kind string `json:"kind"`
	// Name is its name.
	// +required
	Name string `json:"name"`
}

// ExportTargetKind is the kind of object that an export writes to.
// +kubebuilder:validation:Enum=configmap;secret
type ExportTargetKind string

// The kinds of target.
const (
	// ExportToConfigMap writes to a ConfigMap.
	ExportToConfigMap ExportTargetKind = "configmap"
	// ExportToSecret writes to a Secret.
	ExportToSecret ExportTargetKind = "secret"
)

// ExportTarget is a key of a ConfigMap or a Secret. The export waits for that object, and never creates it.
type ExportTarget struct {
	// Kind is configmap or secret.
	// +required
	Kind ExportTargetKind `json:"kind"`
	// Name is the object's name.
	// +required
	Name string `json:"name"`
	// Namespace defaults to that of the export.
	Namespace string `json:"namespace,omitempty"`
	// Key defaults to the export's namespace and name, joined by a dot.
	Key string `json:"key,omitempty"`
}

// FieldExportStatus says what keeps the key from being written.
type FieldExportStatus struct {
	// Conditions has ACK.Recoverable or ACK.Terminal after a failure, and neither after a success.
	// +required
	Conditions Conditions `json:"conditions"`
}
