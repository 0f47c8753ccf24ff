package v1beta2

// Volume is an EBS volume.
type Volume struct {
	// DeviceName is where the volume is attached, such as /dev/sdb. A root volume takes its name from the image.
	DeviceName string `json:"deviceName,omitempty"`

	// Size is in GiB. A root volume must be at least as large as the image's.
	// +kubebuilder:validation:Minimum=8
	// +required
	Size int64 `json:"size"`

	// Type is the EBS volume type, such as gp3.
	Type VolumeType `json:"type,omitempty"`

	// IOPS is the provisioned rate of operations. The types io1 and io2 need it.
	IOPS int64 `json:"iops,omitempty"`

	// Throughput is in MiB/s, for gp3 only.
	Throughput *int64 `json:"throughput,omitempty"`

	// Encrypted says whether the volume is encrypted.
	Encrypted *bool `json:"encrypted,omitempty"`

	// EncryptionKey is the ID or ARN of a KMS key. It implies encryption.
	EncryptionKey string `json:"encryptionKey,omitempty"`
}

// VolumeType is an EBS volume type. Types beyond the named ones are passed on to EC2.
type VolumeType string

// The values of VolumeType.
const (
	VolumeTypeIO1 VolumeType = "io1"
	VolumeTypeIO2 VolumeType = "io2"
	VolumeTypeGP2 VolumeType = "gp2"
	VolumeTypeGP3 VolumeType = "gp3"
)

// InstanceMetadataOptions configure the instance metadata service.
type InstanceMetadataOptions struct {
	// HTTPEndpoint turns the service on or off.
	// +kubebuilder:default=enabled
	HTTPEndpoint InstanceMetadataState `json:"httpEndpoint,omitempty"`

	// HTTPProtocolIPv6 turns its IPv6 address on or off.
	// +kubebuilder:default=disabled
	HTTPProtocolIPv6 InstanceMetadataState `json:"httpProtocolIpv6,omitempty"`

	// HTTPPutResponseHopLimit is how many network hops a session token may travel.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=64
	HTTPPutResponseHopLimit int64 `json:"httpPutResponseHopLimit,omitempty"`

	// HTTPTokens set to required allows IMDSv2 only.
	// +kubebuilder:default=optional
	HTTPTokens HTTPTokensState `json:"httpTokens,omitempty"`

	// InstanceMetadataTags shows the instance's tags in its metadata. EC2 then refuses tag keys that hold a "/".
	// +kubebuilder:default=disabled
	InstanceMetadataTags InstanceMetadataState `json:"instanceMetadataTags,omitempty"`
}

// InstanceMetadataState turns a part of the metadata service on or off.
// +kubebuilder:validation:Enum=enabled;disabled
type InstanceMetadataState string

// The values of InstanceMetadataState.
const (
	InstanceMetadataEndpointStateEnabled  InstanceMetadataState = "enabled"
	InstanceMetadataEndpointStateDisabled InstanceMetadataState = "disabled"
)

// HTTPTokensState says whether metadata requests need a session token.
// +kubebuilder:validation:Enum=optional;required
type HTTPTokensState string

// The values of HTTPTokensState.
const (
	HTTPTokensStateOptional HTTPTokensState = "optional"
	HTTPTokensStateRequired HTTPTokensState = "required"
)

// CPUOptions turn processor features on or off.
type CPUOptions struct {
	// ConfidentialCompute selects memory encryption with AMD SEV-SNP.
	ConfidentialCompute AWSConfidentialComputePolicy `json:"confidentialCompute,omitempty"`

	// NestedVirtualization lets the instance run virtual machines.
	NestedVirtualization NestedVirtualizationPolicy `json:"nestedVirtualization,omitempty"`
}

// AWSConfidentialComputePolicy is a choice of memory encryption.
// +kubebuilder:validation:Enum=Disabled;AMDEncryptedVirtualizationNestedPaging
type AWSConfidentialComputePolicy string

// The values of AWSConfidentialComputePolicy.
const (
	AWSConfidentialComputePolicyDisabled AWSConfidentialComputePolicy = "Disabled"
	AWSConfidentialComputePolicySEVSNP   AWSConfidentialComputePolicy = "AMDEncryptedVirtualizationNestedPaging"
)

// NestedVirtualizationPolicy turns nested virtualization on or off.
// +kubebuilder:validation:Enum=enabled;disabled
type NestedVirtualizationPolicy string

// The values of NestedVirtualizationPolicy.
const (
	NestedVirtualizationPolicyEnabled  NestedVirtualizationPolicy = "enabled"
	NestedVirtualizationPolicyDisabled NestedVirtualizationPolicy = "disabled"
)

// PrivateDNSName configures an instance's host name.
type PrivateDNSName struct {
	// EnableResourceNameDNSAAAARecord makes the resource name resolve to the IPv6 address. It can change.
	EnableResourceNameDNSAAAARecord *bool `json:"enableResourceNameDnsAAAARecord,omitempty"`

	// EnableResourceNameDNSARecord makes the resource name resolve to the IPv4 address. It can change.
	EnableResourceNameDNSARecord *bool `json:"enableResourceNameDnsARecord,omitempty"`

	// HostnameType derives the host name from the IP address or from the instance ID.
	// +kubebuilder:validation:Enum=ip-name;resource-name
	HostnameType *string `json:"hostnameType,omitempty"`
}

// The forms of a host name, for HostnameType and PrivateDNSHostnameTypeOnLaunch.
const (
	HostnameTypeIPName       = "ip-name"
	HostnameTypeResourceName = "resource-name"
)

// SubnetSelection is a way to choose among the subnets that fit a machine. First goes by their order. Spread gives each
// the same chance, within the Machine's failure domain if it has one.
// +kubebuilder:validation:Enum=First;Spread
type SubnetSelection string

// The values of SubnetSelection.
const (
	SubnetSelectionFirst  SubnetSelection = "First"
	SubnetSelectionSpread SubnetSelection = "Spread"
)

// NetworkInterfaceType is a type of network interface.
type NetworkInterfaceType string

// The values of NetworkInterfaceType.
const (
	NetworkInterfaceTypeENI                 NetworkInterfaceType = "interface"
	NetworkInterfaceTypeEFAWithENAInterface NetworkInterfaceType = "efa"
)

// PrimaryIPv6AssignmentState turns the primary IPv6 address on or off.
type PrimaryIPv6AssignmentState string

// The values of PrimaryIPv6AssignmentState.
const (
	PrimaryIPv6AssignmentStateEnabled  PrimaryIPv6AssignmentState = "enabled"
	PrimaryIPv6AssignmentStateDisabled PrimaryIPv6AssignmentState = "disabled"
)

// SpotMarketOptions are the terms of a Spot request.
type SpotMarketOptions struct {
	// MaxPrice is the most to pay, in dollars an hour. The default is the on-demand price.
	MaxPrice *string `json:"maxPrice,omitempty"`
}

// MarketType is a way to buy an instance.
// +kubebuilder:validation:Enum=OnDemand;Spot;CapacityBlock
type MarketType string

// The values of MarketType.
const (
	MarketTypeOnDemand      MarketType = "OnDemand"
	MarketTypeSpot          MarketType = "Spot"
	MarketTypeCapacityBlock MarketType = "CapacityBlock"
)

// CapacityReservationPreference is an instance's use of reserved capacity.
type CapacityReservationPreference string

// The values of CapacityReservationPreference.
const (
	CapacityReservationPreferenceNone CapacityReservationPreference = "None"
	CapacityReservationPreferenceOnly CapacityReservationPreference = "CapacityReservationsOnly"
	CapacityReservationPreferenceOpen CapacityReservationPreference = "Open"
)

// The values of Tenancy.
const (
	TenancyDefault   = "default"
	TenancyDedicated = "dedicated"
	TenancyHost      = "host"
)

// The values of HostAffinity.
const (
	HostAffinityDefault = "default"
	HostAffinityHost    = "host"
)

// DynamicHostAllocationSpec is a dedicated host to allocate.
type DynamicHostAllocationSpec struct {
	// Tags go on the host.
	Tags map[string]string `json:"tags,omitempty"`
}
