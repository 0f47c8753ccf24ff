package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// Subnet is a part of a VPC's addresses, in one zone.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.subnetID`
// +kubebuilder:printcolumn:name="state",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type Subnet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   SubnetSpec   `json:"spec,omitzero"`
	Status SubnetStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (s *Subnet) Common() Common {
	return Common{&s.Status.SubnetID, &s.Spec.Tags, &s.Status.ResourceStatus}
}

// SubnetList is a list of Subnet objects.
// +kubebuilder:object:root=true
type SubnetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Subnet `json:"items"`
}

// SubnetSpec is the wanted subnet. Its route table, what it gives new instances and its tags can change.
type SubnetSpec struct {
	// VPCID is the subnet's VPC. Give this or VPCRef.
	VPCID string `json:"vpcID,omitempty"`
	// VPCRef names a VPC object.
	VPCRef *services.Reference `json:"vpcRef,omitempty"`
	// CIDRBlock is the IPv4 range. Only an IPv6-only subnet has none.
	CIDRBlock string `json:"cidrBlock,omitempty"`
	// IPv6CIDRBlock is the IPv6 range.
	IPv6CIDRBlock string `json:"ipv6CIDRBlock,omitempty"`
	// IPv6Native makes the subnet IPv6-only.
	IPv6Native *bool `json:"ipv6Native,omitempty"`
	// AvailabilityZone is the zone's name. AWS picks a zone if none is given.
	AvailabilityZone string `json:"availabilityZone,omitempty"`
	// AvailabilityZoneID is the zone's ID, which is the same in all accounts.
	AvailabilityZoneID string `json:"availabilityZoneID,omitempty"`
	// OutpostARN puts the subnet on an Outpost.
	OutpostARN string `json:"outpostARN,omitempty"`
	// RouteTables holds the ID of the subnet's route table. Without one, it uses the VPC's main table.
	RouteTables []string `json:"routeTables,omitempty"`
	// RouteTableRefs names a RouteTable object instead.
	RouteTableRefs []services.Reference `json:"routeTableRefs,omitempty"`
	// MapPublicIPOnLaunch gives new instances a public IPv4 address. Unset means false.
	MapPublicIPOnLaunch *bool `json:"mapPublicIPOnLaunch,omitempty"`
	// AssignIPv6AddressOnCreation gives new interfaces an IPv6 address. Unset means true only in an IPv6-only subnet.
	AssignIPv6AddressOnCreation *bool `json:"assignIPv6AddressOnCreation,omitempty"`
	// CustomerOwnedIPv4Pool gives new interfaces on an Outpost an address from this pool.
	CustomerOwnedIPv4Pool string `json:"customerOwnedIPv4Pool,omitempty"`
	// EnableDNS64 has the resolver make up IPv6 addresses for IPv4-only names. Unset means false.
	EnableDNS64 *bool `json:"enableDNS64,omitempty"`
	// HostnameType is ip-name or resource-name. Unset means ip-name, except in an IPv6-only subnet.
	HostnameType string `json:"hostnameType,omitempty"`
	// EnableResourceNameDNSARecord gives the resource names of new instances an A record. Unset means false.
	EnableResourceNameDNSARecord *bool `json:"enableResourceNameDNSARecord,omitempty"`
	// EnableResourceNameDNSAAAARecord gives them an AAAA record. Unset means true only in an IPv6-only subnet.
	EnableResourceNameDNSAAAARecord *bool `json:"enableResourceNameDNSAAAARecord,omitempty"`
	// Tags are put on the subnet. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// SubnetStatus is the subnet as AWS shows it.
type SubnetStatus struct {
	services.ResourceStatus `json:",inline"`

	// SubnetID is the subnet's ID.
	SubnetID string `json:"subnetID,omitempty"`
	// State is available once the subnet can be used.
	State string `json:"state,omitempty"`
	// OwnerID is the account that owns the subnet.
	OwnerID string `json:"ownerID,omitempty"`
	// AvailableIPAddressCount is the number of free IPv4 addresses at the last sync.
	AvailableIPAddressCount *int64 `json:"availableIPAddressCount,omitempty"`
	// DefaultForAZ is true for the zone's default subnet.
	DefaultForAZ *bool `json:"defaultForAZ,omitempty"`
	// EnableLniAtDeviceIndex is the position of local network interfaces on an Outpost.
	EnableLniAtDeviceIndex *int64 `json:"enableLniAtDeviceIndex,omitempty"`
	// MapCustomerOwnedIPOnLaunch is true if new interfaces get a customer-owned address.
	MapCustomerOwnedIPOnLaunch *bool `json:"mapCustomerOwnedIPOnLaunch,omitempty"`
	// IPv6CIDRBlockAssociationSet has the IPv6 range.
	IPv6CIDRBlockAssociationSet []IPv6RangeAssociation `json:"ipv6CIDRBlockAssociationSet,omitempty"`
	// PrivateDNSNameOptionsOnLaunch says how new instances are named.
	PrivateDNSNameOptionsOnLaunch *SubnetDNSNames `json:"privateDNSNameOptionsOnLaunch,omitempty"`
}

// SubnetDNSNames says how a subnet's new instances are named.
type SubnetDNSNames struct {
	// HostnameType is ip-name or resource-name.
	HostnameType string `json:"hostnameType,omitempty"`
	// EnableResourceNameDNSARecord is true if resource names have an A record.
	EnableResourceNameDNSARecord *bool `json:"enableResourceNameDNSARecord,omitempty"`
	// EnableResourceNameDNSAAAARecord is true if they have an AAAA record.
	EnableResourceNameDNSAAAARecord *bool `json:"enableResourceNameDNSAAAARecord,omitempty"`
}
