package v1alpha1

import services "github.com/capstan-infra/capstan/api/services/v1alpha1"

// FinalizerPrefix and a kind's name make its finalizer.
const FinalizerPrefix = "finalizers.ec2.services.k8s.aws/"

// Tag is a tag of an AWS resource.
type Tag struct {
	// Key is the tag's name.
	Key string `json:"key,omitempty"`
	// Value may be empty.
	Value string `json:"value,omitempty"`
}

// Common points at the fields that every kind has, under whatever name.
// +kubebuilder:object:generate=false
type Common struct {
	// ID is the resource's ID, in the status.
	ID *string
	// Tags are the spec's.
	Tags   *[]Tag
	Status *services.ResourceStatus
}
