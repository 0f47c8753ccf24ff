package v1beta2

import clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1"

// InstanceState is the state of an EC2 instance.
type InstanceState string

// The values of InstanceState.
const (
	InstanceStatePending      InstanceState = "pending"
	InstanceStateRunning      InstanceState = "running"
	InstanceStateShuttingDown InstanceState = "shutting-down"
	InstanceStateTerminated   InstanceState = "terminated"
	InstanceStateStopping     InstanceState = "stopping"
	InstanceStateStopped      InstanceState = "stopped"
)

// Instance is what was last seen of an EC2 instance.
type Instance struct {
	// ID is the instance's ID.
	// +required
	ID string `json:"id"`

	// State is the state that EC2 reports.
	State InstanceState `json:"instanceState,omitempty"`

	// Type is the instance type.
	Type string `json:"type,omitempty"`

	// SubnetID is its subnet.
	SubnetID string `json:"subnetId,omitempty"`

	// ImageID is the image that it was launched from.
	ImageID string `json:"imageId,omitempty"`

	// SSHKeyName is its key pair.
	SSHKeyName *string `json:"sshKeyName,omitempty"`

	// SecurityGroupIDs are its security groups.
	SecurityGroupIDs []string `json:"securityGroupIds,omitempty"`

	// UserData is its user data, in base64.
	UserData *string `json:"userData,omitempty"`

	// IAMProfile is the name of its instance profile.
	IAMProfile string `json:"iamProfile,omitempty"`

	// Addresses are its names and IP addresses.
	Addresses []clusterv1beta1.MachineAddress `json:"addresses,omitempty"`

	// PrivateIP is its private IPv4 address.
	PrivateIP *string `json:"privateIp,omitempty"`

	// IPv6Address is its IPv6 address.
	IPv6Address *string `json:"ipv6Address,omitempty"`

	// PublicIP is its public IPv4 address.
	PublicIP *string `json:"publicIp,omitempty"`

	// ENASupport tells whether it has enhanced networking.
	ENASupport *bool `json:"enaSupport,omitempty"`

	// EBSOptimized tells whether it has bandwidth set aside for EBS.
	EBSOptimized *bool `json:"ebsOptimized,omitempty"`

	// RootVolume is its root volume.
	RootVolume *Volume `json:"rootVolume,omitempty"`

	// NonRootVolumes are its other volumes.
	NonRootVolumes []Volume `json:"nonRootVolumes,omitempty"`

	// NetworkInterfaces are the IDs of its interfaces.
	NetworkInterfaces []string `json:"networkInterfaces,omitempty"`

	// NetworkInterfaceType is the type of its primary interface.
	NetworkInterfaceType NetworkInterfaceType `json:"networkInterfaceType,omitempty"`

	// AssignPrimaryIPv6 tells whether it has a primary IPv6 address.
	AssignPrimaryIPv6 *PrimaryIPv6AssignmentState `json:"assignPrimaryIPv6,omitempty"`

	// Tags are its tags.
	Tags map[string]string `json:"tags,omitempty"`

	// AvailabilityZone is its zone.
	AvailabilityZone string `json:"availabilityZone,omitempty"`

	// SpotMarketOptions are the terms of its Spot request.
	SpotMarketOptions *SpotMarketOptions `json:"spotMarketOptions,omitempty"`

	// PlacementGroupName is its placement group.
	PlacementGroupName string `json:"placementGroupName,omitempty"`

	// PlacementGroupPartition is its partition within the placement group.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=7
	PlacementGroupPartition int64 `json:"placementGroupPartition,omitempty"`

	// Tenancy tells whether its hardware is shared with other accounts.
	Tenancy string `json:"tenancy,omitempty"`

	// VolumeIDs are the IDs of its volumes.
	VolumeIDs []string `json:"volumeIDs,omitempty"`

	// InstanceMetadataOptions are the settings of its metadata service.
	InstanceMetadataOptions *InstanceMetadataOptions `json:"instanceMetadataOptions,omitempty"`

	// PrivateDNSName holds the settings of its host name.
	PrivateDNSName *PrivateDNSName `json:"privateDnsName,omitempty"`

	// PublicIPOnLaunch tells whether it was launched with a public address.
	PublicIPOnLaunch *bool `json:"publicIPOnLaunch,omitempty"`

	// CapacityReservationID is the capacity reservation that it uses.
	CapacityReservationID *string `json:"capacityReservationId,omitempty"`

	// MarketType is how it was bought.
	MarketType MarketType `json:"marketType,omitempty"`

	// HostAffinity tells whether it is tied to its dedicated host.
	// +kubebuilder:validation:Enum=default;host
	HostAffinity *string `json:"hostAffinity,omitempty"`

	// HostID is its dedicated host.
	HostID *string `json:"hostID,omitempty"`

	// DynamicHostAllocation describes the host that was allocated for it.
	DynamicHostAllocation *DynamicHostAllocationSpec `json:"dynamicHostAllocation,omitempty"`

	// CapacityReservationPreference is its use of reserved capacity.
	CapacityReservationPreference CapacityReservationPreference `json:"capacityReservationPreference,omitempty"`

	// CPUOptions are its processor features.
	CPUOptions CPUOptions `json:"cpuOptions,omitzero"`
}
