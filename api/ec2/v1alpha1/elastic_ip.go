package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// ElasticIPAddress is a public IPv4 address that the account keeps.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ALLOCATION-ID",type=string,JSONPath=`.status.allocationID`
// +kubebuilder:printcolumn:name="PUBLIC-IP",type=string,JSONPath=`.status.publicIP`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type ElasticIPAddress struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   ElasticIPAddressSpec   `json:"spec,omitzero"`
	Status ElasticIPAddressStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (a *ElasticIPAddress) Common() Common {
	return Common{&a.Status.AllocationID, &a.Spec.Tags, &a.Status.ResourceStatus}
}

// ElasticIPAddressList is a list of ElasticIPAddress objects.
// +kubebuilder:object:root=true
type ElasticIPAddressList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []ElasticIPAddress `json:"items"`
}

// ElasticIPAddressSpec is the wanted address. Only its tags can change.
type ElasticIPAddressSpec struct {
	// Address asks for one address: from the account's own pool, or one that the account released.
	Address string `json:"address,omitempty"`
	// PublicIPv4Pool is the ID of a pool of the account's own addresses. The default is Amazon's.
	PublicIPv4Pool string `json:"publicIPv4Pool,omitempty"`
	// CustomerOwnedIPv4Pool is the ID of an Outpost's pool.
	CustomerOwnedIPv4Pool string `json:"customerOwnedIPv4Pool,omitempty"`
	// NetworkBorderGroup is the group of zones that announces the address. The default is the region.
	NetworkBorderGroup string `json:"networkBorderGroup,omitempty"`
	// Tags are put on the address. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// ElasticIPAddressStatus is the address as AWS shows it.
type ElasticIPAddressStatus struct {
	services.ResourceStatus `json:",inline"`

	// AllocationID is the address's ID.
	AllocationID string `json:"allocationID,omitempty"`
	// PublicIP is the address on the internet.
	PublicIP string `json:"publicIP,omitempty"`
	// CarrierIP is the address on a Wavelength zone's carrier network.
	CarrierIP string `json:"carrierIP,omitempty"`
	// CustomerOwnedIP is the address from an Outpost's pool.
	CustomerOwnedIP string `json:"customerOwnedIP,omitempty"`
}
