package v1beta1

import "k8s.io/apimachinery/pkg/api/resource"

// VMSpec is what a machine's VM and the instances of a pool have in common.
type VMSpec struct {
	// VMSize is the size, such as Standard_D2s_v5. It needs at least 2 CPUs and 2 GB of memory.
	// +required
	VMSize string `json:"vmSize"`

	// Image is what the VM boots. The default is the community image for the Kubernetes version.
	Image *Image `json:"image,omitempty"`

	// OSDisk is the disk that is made from the image.
	// +required
	OSDisk OSDisk `json:"osDisk"`

	// DataDisks are further, empty disks.
	DataDisks []DataDisk `json:"dataDisks,omitempty"`

	// SSHPublicKey is a line of authorized_keys in base64, for the user capi. The default is a key that nobody holds.
	SSHPublicKey string `json:"sshPublicKey,omitempty"`

	// AdditionalCapabilities turn on optional hardware.
	AdditionalCapabilities *AdditionalCapabilities `json:"additionalCapabilities,omitempty"`

	// AcceleratedNetworking is deprecated, and is moved into networkInterfaces.
	AcceleratedNetworking *bool `json:"acceleratedNetworking,omitempty"`

	// Diagnostics say where the boot log goes.
	Diagnostics *Diagnostics `json:"diagnostics,omitempty"`

	// SpotVMOptions ask for spot capacity, even if empty.
	SpotVMOptions *SpotVMOptions `json:"spotVMOptions,omitempty"`

	// SecurityProfile turns on encryption at the host, trusted launch or confidential computing.
	SecurityProfile *SecurityProfile `json:"securityProfile,omitempty"`

	// SubnetName is deprecated, and is moved into networkInterfaces.
	SubnetName string `json:"subnetName,omitempty"`

	// DisableVMBootstrapExtension is false to add an extension that reports whether bootstrapping succeeded.
	DisableVMBootstrapExtension *bool `json:"disableVMBootstrapExtension,omitempty"`

	// VMExtensions are installed on the VM.
	VMExtensions []VMExtension `json:"vmExtensions,omitempty"`

	// NetworkInterfaces are the VM's interfaces, the primary one first. The default is one.
	NetworkInterfaces []NetworkInterface `json:"networkInterfaces,omitempty"`
}

// AdditionalCapabilities are a VM's optional hardware.
type AdditionalCapabilities struct {
	// UltraSSDEnabled lets Ultra disks be attached. The default is true if a data disk is one.
	UltraSSDEnabled *bool `json:"ultraSSDEnabled,omitempty"`
}

// NetworkInterface is a network interface of a VM.
type NetworkInterface struct {
	// SubnetName names a subnet of the cluster. The default is the only one for the machine's role.
	SubnetName string `json:"subnetName,omitempty"`

	// PrivateIPConfigs is the number of private addresses. The default is 1.
	PrivateIPConfigs int `json:"privateIPConfigs,omitempty"`

	// AcceleratedNetworking turns SR-IOV on or off. By default it is on if the VM size has it.
	AcceleratedNetworking *bool `json:"acceleratedNetworking,omitempty"`
}

// Diagnostics are a VM's diagnostic settings.
type Diagnostics struct {
	// Boot says where the serial log and screenshots go.
	Boot *BootDiagnostics `json:"boot,omitempty"`
}

// BootDiagnostics say where a VM's serial log and screenshots go.
type BootDiagnostics struct {
	// StorageAccountType says whose storage account holds them.
	// +required
	StorageAccountType BootDiagnosticsStorageAccountType `json:"storageAccountType"`

	// UserManaged names the account, for the type UserManaged.
	UserManaged *UserManagedBootDiagnostics `json:"userManaged,omitempty"`
}

// BootDiagnosticsStorageAccountType says whose storage account holds boot diagnostics.
// +kubebuilder:validation:Enum=Managed;UserManaged;Disabled
type BootDiagnosticsStorageAccountType string

// The values of BootDiagnosticsStorageAccountType.
const (
	ManagedDiagnosticsStorage     BootDiagnosticsStorageAccountType = "Managed"
	UserManagedDiagnosticsStorage BootDiagnosticsStorageAccountType = "UserManaged"
	DisabledDiagnosticsStorage    BootDiagnosticsStorageAccountType = "Disabled"
)

// UserManagedBootDiagnostics names a storage account of the user's.
type UserManagedBootDiagnostics struct {
	// StorageAccountURI is the account's blob endpoint.
	// +required
	// +kubebuilder:validation:Pattern=`^https://`
	// +kubebuilder:validation:MaxLength=1024
	StorageAccountURI string `json:"storageAccountURI"`
}

// SpotVMOptions are the terms of spot capacity.
type SpotVMOptions struct {
	// MaxPrice is the most to pay an hour, in US dollars. The default, like -1, is the regular price.
	MaxPrice *resource.Quantity `json:"maxPrice,omitempty"`

	// EvictionPolicy is what becomes of an evicted VM. The default is Deallocate, or Delete with an ephemeral disk.
	EvictionPolicy *SpotEvictionPolicy `json:"evictionPolicy,omitempty"`
}

// SpotEvictionPolicy is what becomes of an evicted spot VM.
// +kubebuilder:validation:Enum=Deallocate;Delete
type SpotEvictionPolicy string

// The values of SpotEvictionPolicy.
const (
	SpotEvictionPolicyDeallocate SpotEvictionPolicy = "Deallocate"
	SpotEvictionPolicyDelete     SpotEvictionPolicy = "Delete"
)

// SecurityProfile is a VM's protection from its host and from tampering.
type SecurityProfile struct {
	// EncryptionAtHost encrypts the temporary disk and the disks' caches.
	EncryptionAtHost *bool `json:"encryptionAtHost,omitempty"`

	// SecurityType is needed for any of the UEFI settings.
	SecurityType SecurityTypes `json:"securityType,omitempty"`

	// UefiSettings are the firmware's security features.
	UefiSettings *UefiSettings `json:"uefiSettings,omitempty"`
}

// SecurityTypes is the security type of a VM.
// +kubebuilder:validation:Enum=ConfidentialVM;TrustedLaunch
type SecurityTypes string

// The values of SecurityTypes.
const (
	SecurityTypesConfidentialVM SecurityTypes = "ConfidentialVM"
	SecurityTypesTrustedLaunch  SecurityTypes = "TrustedLaunch"
)

// UefiSettings are the security features of a VM's firmware.
type UefiSettings struct {
	// SecureBootEnabled boots only signed code.
	SecureBootEnabled *bool `json:"secureBootEnabled,omitempty"`

	// VTpmEnabled adds a virtual trusted platform module.
	VTpmEnabled *bool `json:"vTpmEnabled,omitempty"`
}

// VMExtension is a program that Azure's agent installs on a VM.
type VMExtension struct {
	// Name is both the extension's name and its type.
	// +required
	Name string `json:"name"`

	// Publisher is who offers it.
	// +required
	Publisher string `json:"publisher"`

	// Version is the version of its handler.
	// +required
	Version string `json:"version"`

	// Settings configure it.
	Settings Tags `json:"settings,omitempty"`

	// ProtectedSettings configure it too, but Azure encrypts them and never shows them.
	ProtectedSettings Tags `json:"protectedSettings,omitempty"`
}
