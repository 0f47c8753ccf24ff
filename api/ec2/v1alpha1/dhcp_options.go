package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// DHCPOptions is a set of network settings that VPCs hand to their instances.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=dhcpoptions
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.dhcpOptionsID`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type DHCPOptions struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   DHCPOptionsSpec   `json:"spec,omitzero"`
	Status DHCPOptionsStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (d *DHCPOptions) Common() Common {
	return Common{&d.Status.DHCPOptionsID, &d.Spec.Tags, &d.Status.ResourceStatus}
}

// DHCPOptionsList is a list of DHCPOptions objects.
// +kubebuilder:object:root=true
type DHCPOptionsList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []DHCPOptions `json:"items"`
}

// DHCPOptionsSpec is the wanted set. Its VPCs and its tags can change.
type DHCPOptionsSpec struct {
	// DHCPConfigurations are the options.
	// +required
	DHCPConfigurations []DHCPConfiguration `json:"dhcpConfigurations,omitzero"`
	// VPC lists the IDs of all VPCs that use the set. One that is dropped is left without options.
	VPC []string `json:"vpc,omitempty"`
	// VPCRefs names VPC objects instead.
	VPCRefs []services.Reference `json:"vpcRefs,omitempty"`
	// Tags are put on the set. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// DHCPConfiguration is one DHCP option.
type DHCPConfiguration struct {
	// Key is the option's name, such as domain-name or ntp-servers.
	Key string `json:"key,omitempty"`
	// Values are its values, in order of preference.
	Values []string `json:"values,omitempty"`
}

// DHCPOptionsStatus is the set as AWS shows it.
type DHCPOptionsStatus struct {
	services.ResourceStatus `json:",inline"`

	// DHCPOptionsID is the set's ID.
	DHCPOptionsID string `json:"dhcpOptionsID,omitempty"`
	// OwnerID is the account that owns the set.
	OwnerID string `json:"ownerID,omitempty"`
}
