package v1beta1

// The values of osType.
const (
	LinuxOS   = "Linux"
	WindowsOS = "Windows"
)

// UltraSSD is the storageAccountType of an Ultra disk.
const UltraSSD = "UltraSSD_LRS"

// OSDisk is the disk that a VM boots from.
type OSDisk struct {
	// OSType is Linux or Windows.
	// +required
	// +kubebuilder:default=Linux
	OSType string `json:"osType"`

	// DiskSizeGB is at most 2048. The default is the size of the image.
	DiskSizeGB *int32 `json:"diskSizeGB,omitempty"`

	// ManagedDisk sets the disk's storage type and encryption.
	ManagedDisk *ManagedDiskParameters `json:"managedDisk,omitempty"`

	// DiffDiskSettings make the disk ephemeral: it lives on the host.
	DiffDiskSettings *DiffDiskSettings `json:"diffDiskSettings,omitempty"`

	// CachingType is how the host caches the disk.
	// +kubebuilder:validation:Enum=None;ReadOnly;ReadWrite
	// +kubebuilder:default=None
	CachingType string `json:"cachingType,omitempty"`
}

// DataDisk is an empty disk that lives as long as its VM.
type DataDisk struct {
	// NameSuffix follows the VM's name and an underscore in the disk's name.
	// +required
	NameSuffix string `json:"nameSuffix"`

	// DiskSizeGB is from 4 to 32767.
	// +required
	DiskSizeGB int32 `json:"diskSizeGB"`

	// ManagedDisk sets the disk's storage type and encryption.
	ManagedDisk *ManagedDiskParameters `json:"managedDisk,omitempty"`

	// Lun is the disk's slot, from 0 to 63. The default is the lowest that is free.
	Lun *int32 `json:"lun,omitempty"`

	// CachingType is how the host caches the disk. The default is ReadWrite, or None for types without a cache.
	// +kubebuilder:validation:Enum=None;ReadOnly;ReadWrite
	CachingType string `json:"cachingType,omitempty"`
}

// ManagedDiskParameters are a disk's storage type and encryption.
type ManagedDiskParameters struct {
	// StorageAccountType is the disk's SKU, such as Premium_LRS.
	StorageAccountType string `json:"storageAccountType,omitempty"`

	// DiskEncryptionSet encrypts the disk with a key of the user's.
	DiskEncryptionSet *DiskEncryptionSetParameters `json:"diskEncryptionSet,omitempty"`

	// SecurityProfile is the encryption of a confidential VM's OS disk.
	SecurityProfile *VMDiskSecurityProfile `json:"securityProfile,omitempty"`
}

// DiskEncryptionSetParameters names a disk encryption set.
type DiskEncryptionSetParameters struct {
	// ID is its resource ID.
	ID string `json:"id,omitempty"`
}

// VMDiskSecurityProfile is the encryption of a confidential VM's disk.
type VMDiskSecurityProfile struct {
	// DiskEncryptionSet holds a key of the user's for it.
	DiskEncryptionSet *DiskEncryptionSetParameters `json:"diskEncryptionSet,omitempty"`

	// SecurityEncryptionType says what is encrypted.
	SecurityEncryptionType SecurityEncryptionType `json:"securityEncryptionType,omitempty"`
}

// SecurityEncryptionType says how much of a confidential VM's disk is encrypted.
// +kubebuilder:validation:Enum=VMGuestStateOnly;DiskWithVMGuestState
type SecurityEncryptionType string

// The values of SecurityEncryptionType.
const (
	SecurityEncryptionTypeVMGuestStateOnly     SecurityEncryptionType = "VMGuestStateOnly"
	SecurityEncryptionTypeDiskWithVMGuestState SecurityEncryptionType = "DiskWithVMGuestState"
)

// DiffDiskSettings describe an ephemeral OS disk.
type DiffDiskSettings struct {
	// Option is always Local.
	// +required
	// +kubebuilder:validation:Enum=Local
	Option string `json:"option"`

	// Placement is which of the host's disks holds it. The default is Azure's choice.
	Placement *DiffDiskPlacement `json:"placement,omitempty"`
}

// DiffDiskPlacement is a disk of the host that can hold an ephemeral OS disk.
// +kubebuilder:validation:Enum=CacheDisk;NvmeDisk;ResourceDisk
type DiffDiskPlacement string

// The values of DiffDiskPlacement.
const (
	DiffDiskPlacementCacheDisk    DiffDiskPlacement = "CacheDisk"
	DiffDiskPlacementNvmeDisk     DiffDiskPlacement = "NvmeDisk"
	DiffDiskPlacementResourceDisk DiffDiskPlacement = "ResourceDisk"
)
