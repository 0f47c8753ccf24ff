package v1alpha1

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Reference names another object, whose resource stands in for an ID.
type Reference struct {
	// From is the object.
	From ReferenceTarget `json:"from,omitzero"`
}

// ReferenceTarget is an object of the kind that the field implies.
type ReferenceTarget struct {
	// Name is the object's name.
	Name string `json:"name,omitempty"`
	// Namespace defaults to that of the object which refers to it.
	Namespace string `json:"namespace,omitempty"`
}

// ResourceStatus is what the status of every resource kind has.
type ResourceStatus struct {
	// ACKResourceMetadata says where the resource is.
	ACKResourceMetadata *ResourceMetadata `json:"ackResourceMetadata,omitempty"`
	// Conditions say how the last pass went.
	Conditions Conditions `json:"conditions,omitempty"`
}

// ResourceMetadata says where a resource is.
type ResourceMetadata struct {
	// ARN is set for the kinds whose descriptions include it.
	ARN string `json:"arn,omitempty"`
	// OwnerAccountID is the account through which the resource is managed.
	// +required
	OwnerAccountID string `json:"ownerAccountID"`
	// Partition is the group of regions, such as aws or aws-cn.
	Partition string `json:"partition,omitempty"`
	// Region is the resource's region.
	// +required
	Region string `json:"region"`
}

// ConditionType names a condition.
type ConditionType string

// The conditions. One that does not apply is absent.
const (
	// ReadyCondition sums up the others.
	ReadyCondition ConditionType = "Ready"
	// SyncedCondition is true while the resource is usable and matches the spec.
	SyncedCondition ConditionType = "ACK.ResourceSynced"
	// TerminalCondition tells of a fault that only an edit can cure.
	TerminalCondition ConditionType = "ACK.Terminal"
	// RecoverableCondition tells of a fault that may pass.
	RecoverableCondition ConditionType = "ACK.Recoverable"
	// ReferencesResolvedCondition is present if the spec has references.
	ReferencesResolvedCondition ConditionType = "ACK.ReferencesResolved"
	// AdvisoryCondition tells of a reference or an export that crosses namespaces.
	AdvisoryCondition ConditionType = "ACK.Advisory"
	// RoleSelectedCondition names the role that an IAMRoleSelector chose.
	RoleSelectedCondition ConditionType = "ACK.IAMRoleSelected"
	// AdoptedCondition is true once an AdoptedResource has done its work.
	AdoptedCondition ConditionType = "ACK.Adopted"
)

// Condition is one aspect of an object's state.
type Condition struct {
	// Type names the aspect.
	// +required
	Type ConditionType `json:"type"`
	// Status is True, False or Unknown.
	// +required
	Status corev1.ConditionStatus `json:"status"`
	// LastTransitionTime is when Status last changed.
	LastTransitionTime *metav1.Time `json:"lastTransitionTime,omitempty"`
	// Reason is the cause, in a word.
	Reason string `json:"reason,omitempty"`
	// Message is the cause and the way out.
	Message string `json:"message,omitempty"`
}

// Conditions has at most one condition of each type.
type Conditions []Condition

// Get returns the condition of a type, or the zero Condition.
func (all Conditions) Get(kind ConditionType) Condition {
	for _, c := range all {
		if c.Type == kind {
			return c
		}
	}
	return Condition{}
}

// IsTrue reports whether the condition of a type is there and true.
func (all Conditions) IsTrue(kind ConditionType) bool {
	return all.Get(kind).Status == corev1.ConditionTrue
}

// Set adds or replaces a condition, and keeps the time of its last transition.
func (all *Conditions) Set(c Condition) {
	c.LastTransitionTime = new(metav1.Now())
	at := slices.IndexFunc(*all, func(old Condition) bool { return old.Type == c.Type })
	if at < 0 {
		*all = append(*all, c)
		return
	}
	if old := (*all)[at]; old.Status == c.Status {
		c.LastTransitionTime = old.LastTransitionTime
	}
	(*all)[at] = c
}

// Drop removes the conditions of some types.
func (all *Conditions) Drop(kinds ...ConditionType) {
	*all = slices.DeleteFunc(*all, func(c Condition) bool { return slices.Contains(kinds, c.Type) })
}
