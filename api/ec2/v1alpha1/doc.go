// Package v1alpha1 holds the kinds of the group ec2.services.k8s.aws: one for each sort of standalone EC2 resource.
//
// The kinds have the fields of the ACK EC2 controller, so its manifests and stored objects fit unchanged. Numbers and
// switches are pointers, since zero and false can differ from unset.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
// +groupName=ec2.services.k8s.aws
package v1alpha1
