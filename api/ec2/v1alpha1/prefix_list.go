package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// ManagedPrefixList is a named set of CIDR blocks that routes and security group rules can refer to.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.id`
// +kubebuilder:printcolumn:name="STATE",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="VERSION",type=integer,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type ManagedPrefixList struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   ManagedPrefixListSpec   `json:"spec,omitzero"`
	Status ManagedPrefixListStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (l *ManagedPrefixList) Common() Common {
	return Common{&l.Status.ID, &l.Spec.Tags, &l.Status.ResourceStatus}
}

// ManagedPrefixListList is a list of ManagedPrefixList objects.
// +kubebuilder:object:root=true
type ManagedPrefixListList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []ManagedPrefixList `json:"items"`
}

// ManagedPrefixListSpec is the wanted list.
type ManagedPrefixListSpec struct {
	// Name need not be unique, and cannot start with com.amazonaws.
	Name string `json:"name"`
	// AddressFamily is IPv4 or IPv6. It cannot change.
	AddressFamily string `json:"addressFamily"`
	// MaxEntries is the list's size, which counts against the quota of whatever refers to the list.
	MaxEntries *int64 `json:"maxEntries"`
	// Entries are all that the list holds. Others are removed.
	Entries []PrefixListEntry `json:"entries,omitempty"`
	// Tags are put on the list. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// PrefixListEntry is one block in a prefix list.
type PrefixListEntry struct {
	// CIDR is the block.
	CIDR string `json:"cidr,omitempty"`
	// Description is free text.
	Description string `json:"description,omitempty"`
}

// ManagedPrefixListStatus is the list as AWS shows it.
type ManagedPrefixListStatus struct {
	services.ResourceStatus `json:",inline"`

	// ID is the list's ID.
	ID string `json:"id,omitempty"`
	// OwnerID is the account that owns it.
	OwnerID string `json:"ownerID,omitempty"`
	// State is how the last operation went, such as create-complete or modify-failed.
	State string `json:"state,omitempty"`
	// StateMessage says why that failed.
	StateMessage string `json:"stateMessage,omitempty"`
	// Version grows with each change to the entries.
	Version *int64 `json:"version,omitempty"`
}
