// Package v1beta1 holds the Azure kinds of the group infrastructure.cluster.x-k8s.io.
//
// The kinds have the fields of Cluster API Provider Azure, so its manifests and stored objects fit unchanged. Unset
// fields stay out of the JSON, and a field is a pointer wherever empty means something other than absent.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
// +groupName=infrastructure.cluster.x-k8s.io
package v1beta1
