// Package v1alpha1 holds the kinds of the group services.k8s.aws, which all AWS Controllers for Kubernetes (ACK) share,
// and the parts that their resource kinds have in common.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
// +groupName=services.k8s.aws
package v1alpha1
