package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// AdoptedResourceFinalizer is ACK's. Capstan adds none, since there is nothing to clean up, and removes this one.
const AdoptedResourceFinalizer = "finalizers.services.k8s.aws/AdoptedResource"

// AdoptedResource makes an object for an AWS resource that exists already. It acts once; deleting it deletes nothing.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Adopted",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.Adopted")].status`
type AdoptedResource struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   AdoptedResourceSpec   `json:"spec,omitzero"`
	Status AdoptedResourceStatus `json:"status,omitzero"`
}

// AdoptedResourceList is a list of AdoptedResource objects.
// +kubebuilder:object:root=true
type AdoptedResourceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []AdoptedResource `json:"items"`
}

// AdoptedResourceSpec pairs a resource with the object to make for it.
type AdoptedResourceSpec struct {
	// AWS names the resource.
	// +required
	AWS AWSIdentifiers `json:"aws"`
	// Kubernetes describes the object.
	// +required
	Kubernetes AdoptionTarget `json:"kubernetes"`
}

// AWSIdentifiers name a resource.
type AWSIdentifiers struct {
	// NameOrID is the ID of an EC2 resource. Nothing else is needed.
	NameOrID string `json:"nameOrID,omitempty"`
	// ARN can stand in for the ID. If both are given, they must agree.
	ARN string `json:"arn,omitempty"`
	// AdditionalKeys are spec fields with the values that the resource must have. One that differs stops the adoption.
	AdditionalKeys map[string]string `json:"additionalKeys,omitempty"`
}

// AdoptionTarget is the object that an adoption makes.
type AdoptionTarget struct {
	// Group is its API group. Groups other than ec2.services.k8s.aws are left to their own controllers.
	// +required
	Group string `json:"group"`
	// Kind is its kind.
	// +required
	Kind string `json:"kind"`
	// Metadata is its metadata.
	Metadata TargetMetadata `json:"metadata,omitzero"`
}

// TargetMetadata is the metadata of the object that an adoption makes.
type TargetMetadata struct {
	// Name defaults to that of the AdoptedResource.
	Name string `json:"name,omitempty"`
	// GenerateName starts the name if Name is unset.
	GenerateName string `json:"generateName,omitempty"`
	// Namespace defaults to that of the AdoptedResource.
	Namespace string `json:"namespace,omitempty"`
	// Labels are put on the object.
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations are put on the object.
	Annotations map[string]string `json:"annotations,omitempty"`
	// OwnerReferences are put on the object.
	OwnerReferences []metav1.OwnerReference `json:"ownerReferences,omitempty"`
}

// AdoptedResourceStatus says whether the adoption is done.
type AdoptedResourceStatus struct {
	// Conditions holds ACK.Adopted.
	Conditions Conditions `json:"conditions,omitempty"`
}
