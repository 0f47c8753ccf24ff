package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// LaunchSettings are what an instance and a launch template have in common.
type LaunchSettings struct {
	// ImageID is the AMI to boot.
	ImageID string `json:"imageID,omitempty"`
	// InstanceType is the size, such as m6i.large.
	InstanceType string `json:"instanceType,omitempty"`
	// KeyName names the SSH key pair.
	KeyName string `json:"keyName,omitempty"`
	// KernelID is the kernel of a paravirtual image.
	KernelID string `json:"kernelID,omitempty"`
	// RAMDiskID is the RAM disk of a paravirtual image.
	RAMDiskID string `json:"ramDiskID,omitempty"`
	// UserData is read by the instance when it boots. It must be in base64.
	UserData string `json:"userData,omitempty"`
	// SecurityGroupIDs are the groups of the primary interface.
	SecurityGroupIDs []string `json:"securityGroupIDs,omitempty"`
	// SecurityGroups are groups by name, which works only in a default VPC.
	SecurityGroups []string `json:"securityGroups,omitempty"`
	// DisableAPIStop protects the instance from being stopped.
	DisableAPIStop *bool `json:"disableAPIStop,omitempty"`
	// DisableAPITermination protects the instance from being terminated.
	DisableAPITermination *bool `json:"disableAPITermination,omitempty"`
	// InstanceInitiatedShutdownBehavior is what a shutdown from within does: stop or terminate.
	InstanceInitiatedShutdownBehavior string `json:"instanceInitiatedShutdownBehavior,omitempty"`
	// EBSOptimized reserves bandwidth for volumes.
	EBSOptimized *bool `json:"ebsOptimized,omitempty"`
	// CapacityReservationSpecification says which reserved capacity to use.
	CapacityReservationSpecification *LaunchReservation `json:"capacityReservationSpecification,omitempty"`
	// CreditSpecification applies to burstable types.
	CreditSpecification *LaunchCredits `json:"creditSpecification,omitempty"`
	// EnclaveOptions turns Nitro Enclaves on.
	EnclaveOptions *LaunchSwitch `json:"enclaveOptions,omitempty"`
	// HibernationOptions prepares the instance for hibernation.
	HibernationOptions *LaunchHibernation `json:"hibernationOptions,omitempty"`
	// IAMInstanceProfile gives the instance a role.
	IAMInstanceProfile *LaunchProfile `json:"iamInstanceProfile,omitempty"`
	// InstanceMarketOptions asks for Spot capacity or a capacity block.
	InstanceMarketOptions *LaunchMarket `json:"instanceMarketOptions,omitempty"`
	// LicenseSpecifications are the licences that the instance counts against.
	LicenseSpecifications []LaunchLicense `json:"licenseSpecifications,omitempty"`
	// MaintenanceOptions says what follows a hardware fault.
	MaintenanceOptions *LaunchMaintenance `json:"maintenanceOptions,omitempty"`
	// MetadataOptions configures the metadata service.
	MetadataOptions *LaunchMetadata `json:"metadataOptions,omitempty"`
	// Monitoring turns on metrics for every minute.
	Monitoring *LaunchSwitch `json:"monitoring,omitempty"`
	// PrivateDNSNameOptions shapes the host name and its records.
	PrivateDNSNameOptions *LaunchDNSNames `json:"privateDNSNameOptions,omitempty"`
}

// LaunchSwitch turns a feature on or off.
type LaunchSwitch struct {
	// Enabled turns it on.
	Enabled *bool `json:"enabled,omitempty"`
}

// LaunchReservation says which capacity reservations an instance may fill.
type LaunchReservation struct {
	// CapacityReservationPreference is open, none or capacity-reservations-only.
	CapacityReservationPreference string `json:"capacityReservationPreference,omitempty"`
	// CapacityReservationTarget names the reservation.
	CapacityReservationTarget *LaunchReservationTarget `json:"capacityReservationTarget,omitempty"`
}

// LaunchReservationTarget is one reservation, or a group of them.
type LaunchReservationTarget struct {
	// CapacityReservationID is the reservation.
	CapacityReservationID string `json:"capacityReservationID,omitempty"`
	// CapacityReservationResourceGroupARN is the group.
	CapacityReservationResourceGroupARN string `json:"capacityReservationResourceGroupARN,omitempty"`
}

// LaunchCredits says how a burstable instance pays for bursts.
type LaunchCredits struct {
	// CPUCredits is standard or unlimited.
	CPUCredits string `json:"cpuCredits,omitempty"`
}

// LaunchHibernation prepares an instance for hibernation.
type LaunchHibernation struct {
	// Configured allows it.
	Configured *bool `json:"configured,omitempty"`
}

// LaunchProfile is an instance profile. Give one of its fields.
type LaunchProfile struct {
	// ARN is the profile's ARN.
	ARN string `json:"arn,omitempty"`
	// Name is the profile's name.
	Name string `json:"name,omitempty"`
}

// LaunchMarket says how an instance is bought.
type LaunchMarket struct {
	// MarketType is spot or capacity-block.
	MarketType string `json:"marketType,omitempty"`
	// SpotOptions are the terms of a Spot request.
	SpotOptions *LaunchSpot `json:"spotOptions,omitempty"`
}

// LaunchSpot holds the terms of a Spot request.
type LaunchSpot struct {
	// BlockDurationMinutes asks for a fixed run time, which AWS no longer sells.
	BlockDurationMinutes *int64 `json:"blockDurationMinutes,omitempty"`
	// InstanceInterruptionBehavior is terminate, stop or hibernate.
	InstanceInterruptionBehavior string `json:"instanceInterruptionBehavior,omitempty"`
	// MaxPrice is the most to pay for an hour, in US dollars.
	MaxPrice string `json:"maxPrice,omitempty"`
	// SpotInstanceType is one-time or persistent.
	SpotInstanceType string `json:"spotInstanceType,omitempty"`
	// ValidUntil ends a persistent request.
	ValidUntil *metav1.Time `json:"validUntil,omitempty"`
}

// LaunchLicense is a configuration in License Manager.
type LaunchLicense struct {
	// LicenseConfigurationARN is its ARN.
	LicenseConfigurationARN string `json:"licenseConfigurationARN,omitempty"`
}

// LaunchMaintenance says what follows a hardware fault.
type LaunchMaintenance struct {
	// AutoRecovery is default or disabled.
	AutoRecovery string `json:"autoRecovery,omitempty"`
}

// LaunchMetadata configures an instance's metadata service.
type LaunchMetadata struct {
	// HTTPEndpoint is enabled or disabled.
	HTTPEndpoint string `json:"httpEndpoint,omitempty"`
	// HTTPProtocolIPv6 serves it over IPv6 too: enabled or disabled.
	HTTPProtocolIPv6 string `json:"httpProtocolIPv6,omitempty"`
	// HTTPPutResponseHopLimit is how many hops a token may travel, from 1 to 64.
	HTTPPutResponseHopLimit *int64 `json:"httpPutResponseHopLimit,omitempty"`
	// HTTPTokens is optional, or required to allow IMDSv2 alone.
	HTTPTokens string `json:"httpTokens,omitempty"`
	// InstanceMetadataTags serves the instance's tags: enabled or disabled.
	InstanceMetadataTags string `json:"instanceMetadataTags,omitempty"`
}

// LaunchDNSNames shapes an instance's host name.
type LaunchDNSNames struct {
	// EnableResourceNameDNSAAAARecord resolves the name that holds the ID to the IPv6 address.
	EnableResourceNameDNSAAAARecord *bool `json:"enableResourceNameDNSAAAARecord,omitempty"`
	// EnableResourceNameDNSARecord resolves the name that holds the ID to the IPv4 address.
	EnableResourceNameDNSARecord *bool `json:"enableResourceNameDNSARecord,omitempty"`
	// HostnameType is ip-name or resource-name.
	HostnameType string `json:"hostnameType,omitempty"`
}

// LaunchCPU shapes an instance's processor.
type LaunchCPU struct {
	// CoreCount is the number of cores.
	CoreCount *int64 `json:"coreCount,omitempty"`
	// NestedVirtualization is enabled or disabled.
	NestedVirtualization string `json:"nestedVirtualization,omitempty"`
	// ThreadsPerCore is 1 to turn multithreading off.
	ThreadsPerCore *int64 `json:"threadsPerCore,omitempty"`
}

// LaunchElasticGPU is an Elastic Graphics accelerator, which AWS has retired.
type LaunchElasticGPU struct {
	// Type is its size.
	Type string `json:"type,omitempty"`
}

// LaunchDevice is what all block device mappings have.
type LaunchDevice struct {
	// DeviceName is the name that the instance sees, such as /dev/sdf.
	DeviceName string `json:"deviceName,omitempty"`
	// NoDevice leaves out a device of the image, if it is set to the empty string.
	NoDevice *string `json:"noDevice,omitempty"`
	// VirtualName is an instance store volume, such as ephemeral0.
	VirtualName string `json:"virtualName,omitempty"`
}

// LaunchVolume is an EBS volume that is made with an instance.
type LaunchVolume struct {
	// DeleteOnTermination ends the volume with the instance.
	DeleteOnTermination *bool `json:"deleteOnTermination,omitempty"`
	// Encrypted encrypts it.
	Encrypted *bool `json:"encrypted,omitempty"`
	// IOPS is the provisioned rate of operations.
	IOPS *int64 `json:"iops,omitempty"`
	// KMSKeyID is the key that encrypts it.
	KMSKeyID string `json:"kmsKeyID,omitempty"`
	// SnapshotID is the snapshot that it starts from.
	SnapshotID string `json:"snapshotID,omitempty"`
	// Throughput is that of a gp3 volume, in MiB/s.
	Throughput *int64 `json:"throughput,omitempty"`
	// VolumeSize is in GiB.
	VolumeSize *int64 `json:"volumeSize,omitempty"`
	// VolumeType is a type such as gp3.
	VolumeType string `json:"volumeType,omitempty"`
}

// LaunchPlacement says where an instance runs.
type LaunchPlacement struct {
	// Affinity is host to return to the same dedicated host after a stop, or default.
	Affinity string `json:"affinity,omitempty"`
	// AvailabilityZone is the zone's name.
	AvailabilityZone string `json:"availabilityZone,omitempty"`
	// GroupName names a placement group.
	GroupName string `json:"groupName,omitempty"`
	// HostID is a dedicated host.
	HostID string `json:"hostID,omitempty"`
	// HostResourceGroupARN is a group of dedicated hosts.
	HostResourceGroupARN string `json:"hostResourceGroupARN,omitempty"`
	// PartitionNumber picks a partition of the placement group.
	PartitionNumber *int64 `json:"partitionNumber,omitempty"`
	// SpreadDomain is passed to AWS, which has no use for it yet.
	SpreadDomain string `json:"spreadDomain,omitempty"`
	// Tenancy is default, dedicated or host.
	Tenancy string `json:"tenancy,omitempty"`
}

// LaunchInterface is a network interface that an instance starts with.
type LaunchInterface struct {
	// AssociateCarrierIPAddress gives it a carrier address in a Wavelength zone.
	AssociateCarrierIPAddress *bool `json:"associateCarrierIPAddress,omitempty"`
	// AssociatePublicIPAddress gives it a public IPv4 address.
	AssociatePublicIPAddress *bool `json:"associatePublicIPAddress,omitempty"`
	// DeleteOnTermination ends the interface with the instance.
	DeleteOnTermination *bool `json:"deleteOnTermination,omitempty"`
	// Description describes a new interface.
	Description string `json:"description,omitempty"`
	// DeviceIndex is its position. The primary interface has 0.
	DeviceIndex *int64 `json:"deviceIndex,omitempty"`
	// InterfaceType is interface, efa or efa-only.
	InterfaceType string `json:"interfaceType,omitempty"`
	// IPv4PrefixCount is how many IPv4 prefixes AWS picks for it.
	IPv4PrefixCount *int64 `json:"ipv4PrefixCount,omitempty"`
	// IPv4Prefixes are prefixes of your own choice.
	IPv4Prefixes []LaunchIPv4Prefix `json:"ipv4Prefixes,omitempty"`
	// IPv6AddressCount is how many IPv6 addresses AWS picks for it.
	IPv6AddressCount *int64 `json:"ipv6AddressCount,omitempty"`
	// IPv6Addresses are addresses of your own choice.
	IPv6Addresses []LaunchIPv6Address `json:"ipv6Addresses,omitempty"`
	// IPv6PrefixCount is how many IPv6 prefixes AWS picks for it.
	IPv6PrefixCount *int64 `json:"ipv6PrefixCount,omitempty"`
	// IPv6Prefixes are prefixes of your own choice.
	IPv6Prefixes []LaunchIPv6Prefix `json:"ipv6Prefixes,omitempty"`
	// NetworkCardIndex picks the card, on types that have several.
	NetworkCardIndex *int64 `json:"networkCardIndex,omitempty"`
	// NetworkInterfaceID attaches an interface that exists already.
	NetworkInterfaceID string `json:"networkInterfaceID,omitempty"`
	// PrivateIPAddress is its primary IPv4 address.
	PrivateIPAddress string `json:"privateIPAddress,omitempty"`
	// PrivateIPAddresses are IPv4 addresses of your own choice.
	PrivateIPAddresses []LaunchPrivateAddress `json:"privateIPAddresses,omitempty"`
	// SecondaryPrivateIPAddressCount is how many further IPv4 addresses AWS picks for it.
	SecondaryPrivateIPAddressCount *int64 `json:"secondaryPrivateIPAddressCount,omitempty"`
	// SubnetID is the subnet of a new interface.
	SubnetID string `json:"subnetID,omitempty"`
}

// LaunchIPv4Prefix is a range that is delegated to an interface.
type LaunchIPv4Prefix struct {
	// IPv4Prefix is a /28.
	IPv4Prefix string `json:"ipv4Prefix,omitempty"`
}

// LaunchIPv6Prefix is a range that is delegated to an interface.
type LaunchIPv6Prefix struct {
	// IPv6Prefix is a /80.
	IPv6Prefix string `json:"ipv6Prefix,omitempty"`
}

// LaunchIPv6Address is an IPv6 address of an interface.
type LaunchIPv6Address struct {
	// IPv6Address lies in the subnet's range.
	IPv6Address string `json:"ipv6Address,omitempty"`
}

// LaunchPrivateAddress is an IPv4 address of an interface.
type LaunchPrivateAddress struct {
	// Primary marks the main one.
	Primary *bool `json:"primary,omitempty"`
	// PrivateIPAddress lies in the subnet's range.
	PrivateIPAddress string `json:"privateIPAddress,omitempty"`
}
