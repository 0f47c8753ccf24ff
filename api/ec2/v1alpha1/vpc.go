package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// VPC is a private network in one region.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.vpcID`
// +kubebuilder:printcolumn:name="state",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type VPC struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   VPCSpec   `json:"spec,omitzero"`
	Status VPCStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (v *VPC) Common() Common {
	return Common{&v.Status.VPCID, &v.Spec.Tags, &v.Status.ResourceStatus}
}

// VPCList is a list of VPC objects.
// +kubebuilder:object:root=true
type VPCList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []VPC `json:"items"`
}

// VPCSpec is the wanted VPC. Its secondary ranges, its switches and its tags can change.
type VPCSpec struct {
	// CIDRBlocks are the IPv4 ranges. The first is the primary one, and cannot change. The list may be empty if IPAM picks that.
	// +required
	CIDRBlocks []string `json:"cidrBlocks,omitzero"`
	// IPv4IPAMPoolID is the IPAM pool that the primary range comes from.
	IPv4IPAMPoolID string `json:"ipv4IPAMPoolID,omitempty"`
	// IPv4NetmaskLength is the size of the range that IPAM picks.
	IPv4NetmaskLength *int64 `json:"ipv4NetmaskLength,omitempty"`
	// AmazonProvidedIPv6CIDRBlock asks Amazon for a /56 of its own.
	AmazonProvidedIPv6CIDRBlock *bool `json:"amazonProvidedIPv6CIDRBlock,omitempty"`
	// IPv6CIDRBlockNetworkBorderGroup is where Amazon advertises that range.
	IPv6CIDRBlockNetworkBorderGroup string `json:"ipv6CIDRBlockNetworkBorderGroup,omitempty"`
	// IPv6Pool is a pool of IPv6 addresses that you brought to AWS.
	IPv6Pool string `json:"ipv6Pool,omitempty"`
	// IPv6IPAMPoolID is the IPAM pool that the IPv6 range comes from.
	IPv6IPAMPoolID string `json:"ipv6IPAMPoolID,omitempty"`
	// IPv6CIDRBlock is the range to take from either pool.
	IPv6CIDRBlock string `json:"ipv6CIDRBlock,omitempty"`
	// IPv6NetmaskLength is the size of the IPv6 range that IPAM picks.
	IPv6NetmaskLength *int64 `json:"ipv6NetmaskLength,omitempty"`
	// InstanceTenancy is default, or dedicated to keep all instances on hardware of their own.
	InstanceTenancy string `json:"instanceTenancy,omitempty"`
	// EnableDNSSupport turns on Amazon's resolver. Unset means true.
	EnableDNSSupport *bool `json:"enableDNSSupport,omitempty"`
	// EnableDNSHostnames gives DNS names to instances with public addresses. Unset means false.
	EnableDNSHostnames *bool `json:"enableDNSHostnames,omitempty"`
	// EnableNetworkAddressUsageMetrics reports address usage to CloudWatch. Unset leaves the setting alone.
	EnableNetworkAddressUsageMetrics *bool `json:"enableNetworkAddressUsageMetrics,omitempty"`
	// DisallowSecurityGroupDefaultRules revokes the rules that AWS gives the default group. False does not bring them back.
	DisallowSecurityGroupDefaultRules *bool `json:"disallowSecurityGroupDefaultRules,omitempty"`
	// Tags are put on the VPC. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// VPCStatus is the VPC as AWS shows it.
type VPCStatus struct {
	services.ResourceStatus `json:",inline"`

	// VPCID is the VPC's ID.
	VPCID string `json:"vpcID,omitempty"`
	// State is pending or available.
	State string `json:"state,omitempty"`
	// OwnerID is the account that owns the VPC.
	OwnerID string `json:"ownerID,omitempty"`
	// IsDefault is true for the region's default VPC.
	IsDefault *bool `json:"isDefault,omitempty"`
	// DHCPOptionsID is the set of DHCP options in use.
	DHCPOptionsID string `json:"dhcpOptionsID,omitempty"`
	// CIDRBlockAssociationSet has the IPv4 ranges, the primary one first.
	CIDRBlockAssociationSet []IPv4RangeAssociation `json:"cidrBlockAssociationSet,omitempty"`
	// IPv6CIDRBlockAssociationSet has the IPv6 ranges.
	IPv6CIDRBlockAssociationSet []VPCIPv6Association `json:"ipv6CIDRBlockAssociationSet,omitempty"`
	// SecurityGroupDefaultRulesExist is true while the default group has its inbound rule or its outbound IPv4 rule.
	SecurityGroupDefaultRulesExist *bool `json:"securityGroupDefaultRulesExist,omitempty"`
}

// IPv4RangeAssociation ties an IPv4 range to a VPC.
type IPv4RangeAssociation struct {
	// AssociationID is the association's ID.
	AssociationID string `json:"associationID,omitempty"`
	// CIDRBlock is the range.
	CIDRBlock string `json:"cidrBlock,omitempty"`
	// CIDRBlockState says whether the range can be used.
	CIDRBlockState *RangeState `json:"cidrBlockState,omitempty"`
}

// IPv6RangeAssociation ties an IPv6 range to a VPC or a subnet.
type IPv6RangeAssociation struct {
	// AssociationID is the association's ID.
	AssociationID string `json:"associationID,omitempty"`
	// IPv6CIDRBlock is the range.
	IPv6CIDRBlock string `json:"ipv6CIDRBlock,omitempty"`
	// IPv6CIDRBlockState says whether the range can be used.
	IPv6CIDRBlockState *RangeState `json:"ipv6CIDRBlockState,omitempty"`
}

// VPCIPv6Association is a VPC's IPv6 range, and where it comes from.
type VPCIPv6Association struct {
	IPv6RangeAssociation `json:",inline"`

	// IPv6Pool is the range's pool.
	IPv6Pool string `json:"ipv6Pool,omitempty"`
	// NetworkBorderGroup is where the range is advertised.
	NetworkBorderGroup string `json:"networkBorderGroup,omitempty"`
}

// RangeState is the state of an address range.
type RangeState struct {
	// State is associated once the range can be used.
	State string `json:"state,omitempty"`
	// StatusMessage explains a failure.
	StatusMessage string `json:"statusMessage,omitempty"`
}
