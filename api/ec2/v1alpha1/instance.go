package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// Instance is one virtual machine.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.instanceID`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type Instance struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   InstanceSpec   `json:"spec,omitzero"`
	Status InstanceStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (i *Instance) Common() Common {
	return Common{&i.Status.InstanceID, &i.Spec.Tags, &i.Status.ResourceStatus}
}

// InstanceList is a list of Instance objects.
// +kubebuilder:object:root=true
type InstanceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Instance `json:"items"`
}

// InstanceSpec is the wanted instance. It is never stopped or replaced for a change.
type InstanceSpec struct {
	LaunchSettings `json:",inline"`

	// BlockDeviceMappings add to the image's devices, or override them.
	BlockDeviceMappings []InstanceDevice `json:"blockDeviceMappings,omitempty"`
	// CPUOptions shapes the processor.
	CPUOptions *LaunchCPU `json:"cpuOptions,omitempty"`
	// ElasticGPUSpecification asks for Elastic Graphics, which AWS has retired.
	ElasticGPUSpecification []LaunchElasticGPU `json:"elasticGPUSpecification,omitempty"`
	// ElasticInferenceAccelerators ask for Elastic Inference, which AWS has retired.
	ElasticInferenceAccelerators []InstanceAccelerator `json:"elasticInferenceAccelerators,omitempty"`
	// IPv6AddressCount is how many IPv6 addresses AWS picks for the primary interface.
	IPv6AddressCount *int64 `json:"ipv6AddressCount,omitempty"`
	// IPv6Addresses are addresses of your own choice for the primary interface.
	IPv6Addresses []LaunchIPv6Address `json:"ipv6Addresses,omitempty"`
	// LaunchTemplate supplies the settings that this spec leaves out.
	LaunchTemplate *InstanceTemplate `json:"launchTemplate,omitempty"`
	// MaxCount has no effect: an object is one instance.
	MaxCount *int64 `json:"maxCount,omitempty"`
	// MinCount has no effect: an object is one instance.
	MinCount *int64 `json:"minCount,omitempty"`
	// NetworkInterfaces are the interfaces to start with.
	NetworkInterfaces []LaunchInterface `json:"networkInterfaces,omitempty"`
	// Placement says where the instance runs.
	Placement *LaunchPlacement `json:"placement,omitempty"`
	// PrivateIPAddress is the primary IPv4 address.
	PrivateIPAddress string `json:"privateIPAddress,omitempty"`
	// SourceDestCheckEnabled is false for an instance that forwards the traffic of others.
	SourceDestCheckEnabled *bool `json:"sourceDestCheckEnabled,omitempty"`
	// SubnetID is the subnet of the primary interface.
	SubnetID string `json:"subnetID,omitempty"`
	// SubnetRef names a Subnet object, in place of SubnetID.
	SubnetRef *services.Reference `json:"subnetRef,omitempty"`
	// Tags are put on the instance. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// InstanceDevice is a block device of an instance.
type InstanceDevice struct {
	LaunchDevice `json:",inline"`

	// EBS makes it an EBS volume.
	EBS *InstanceVolume `json:"ebs,omitempty"`
}

// InstanceVolume is an EBS volume of an instance.
type InstanceVolume struct {
	LaunchVolume `json:",inline"`

	// OutpostARN is the Outpost that holds the snapshot.
	OutpostARN string `json:"outpostARN,omitempty"`
}

// InstanceAccelerator is an Elastic Inference accelerator.
type InstanceAccelerator struct {
	// Count is how many to attach.
	Count *int64 `json:"count,omitempty"`
	// Type is their size.
	Type string `json:"type_,omitempty"`
}

// InstanceTemplate picks a version of a launch template. Give its ID, its name or a reference.
type InstanceTemplate struct {
	// LaunchTemplateID is the template's ID.
	LaunchTemplateID string `json:"launchTemplateID,omitempty"`
	// LaunchTemplateName is the template's name in AWS.
	LaunchTemplateName string `json:"launchTemplateName,omitempty"`
	// LaunchTemplateRef names a LaunchTemplate object.
	LaunchTemplateRef *services.Reference `json:"launchTemplateRef,omitempty"`
	// Version is a number, $Latest or $Default, which is the default.
	Version string `json:"version,omitempty"`
}

// InstanceStatus is the instance as AWS shows it.
type InstanceStatus struct {
	services.ResourceStatus `json:",inline"`

	// InstanceID is the instance's ID.
	InstanceID string `json:"instanceID,omitempty"`
	// AMILaunchIndex is its position among those that were launched together.
	AMILaunchIndex *int64 `json:"amiLaunchIndex,omitempty"`
	// Architecture is that of its processor.
	Architecture string `json:"architecture,omitempty"`
	// BootMode is the one that its image asks for.
	BootMode string `json:"bootMode,omitempty"`
	// CapacityReservationID is the reservation that it fills.
	CapacityReservationID string `json:"capacityReservationID,omitempty"`
	// ElasticGPUAssociations are its Elastic Graphics accelerators.
	ElasticGPUAssociations []InstanceGPUAssociation `json:"elasticGPUAssociations,omitempty"`
	// ElasticInferenceAcceleratorAssociations are its Elastic Inference accelerators.
	ElasticInferenceAcceleratorAssociations []InstanceAcceleratorAssociation `json:"elasticInferenceAcceleratorAssociations,omitempty"`
	// ENASupport tells whether it uses the Elastic Network Adapter.
	ENASupport *bool `json:"enaSupport,omitempty"`
	// Hypervisor is the type of its hypervisor.
	Hypervisor string `json:"hypervisor,omitempty"`
	// InstanceLifecycle is empty for an on-demand instance.
	InstanceLifecycle string `json:"instanceLifecycle,omitempty"`
	// IPv6Address is its primary IPv6 address.
	IPv6Address string `json:"ipv6Address,omitempty"`
	// LaunchTime is when it last started.
	LaunchTime *metav1.Time `json:"launchTime,omitempty"`
	// Licenses are those that it counts against.
	Licenses []LaunchLicense `json:"licenses,omitempty"`
	// OutpostARN is the Outpost that it runs on.
	OutpostARN string `json:"outpostARN,omitempty"`
	// Platform is windows, or empty.
	Platform string `json:"platform,omitempty"`
	// PlatformDetails names the system that is billed.
	PlatformDetails string `json:"platformDetails,omitempty"`
	// PrivateDNSName is its name within the VPC.
	PrivateDNSName string `json:"privateDNSName,omitempty"`
	// ProductCodes are those of its image.
	ProductCodes []InstanceProductCode `json:"productCodes,omitempty"`
	// PublicDNSName is its name on the internet.
	PublicDNSName string `json:"publicDNSName,omitempty"`
	// PublicIPAddress is its public IPv4 address.
	PublicIPAddress string `json:"publicIPAddress,omitempty"`
	// RootDeviceName is the device that it boots from.
	RootDeviceName string `json:"rootDeviceName,omitempty"`
	// RootDeviceType is ebs or instance-store.
	RootDeviceType string `json:"rootDeviceType,omitempty"`
	// SourceDestCheck is false if it may forward traffic.
	SourceDestCheck *bool `json:"sourceDestCheck,omitempty"`
	// SpotInstanceRequestID is the request behind a Spot instance.
	SpotInstanceRequestID string `json:"spotInstanceRequestID,omitempty"`
	// SriovNetSupport tells whether it uses the Intel 82599 interface.
	SriovNetSupport string `json:"sriovNetSupport,omitempty"`
	// State is where it is in its life.
	State *InstanceState `json:"state,omitempty"`
	// StateReason explains the last change of state.
	StateReason *InstanceStateReason `json:"stateReason,omitempty"`
	// StateTransitionReason says who or what caused that change.
	StateTransitionReason string `json:"stateTransitionReason,omitempty"`
	// TPMSupport is the version of its NitroTPM.
	TPMSupport string `json:"tpmSupport,omitempty"`
	// UsageOperation is the code that it is billed under.
	UsageOperation string `json:"usageOperation,omitempty"`
	// UsageOperationUpdateTime is when that code last changed.
	UsageOperationUpdateTime *metav1.Time `json:"usageOperationUpdateTime,omitempty"`
	// VirtualizationType is hvm or paravirtual.
	VirtualizationType string `json:"virtualizationType,omitempty"`
	// VPCID is its VPC.
	VPCID string `json:"vpcID,omitempty"`
}

// InstanceGPUAssociation ties an Elastic Graphics accelerator to an instance.
type InstanceGPUAssociation struct {
	// ElasticGPUAssociationID is the tie's ID.
	ElasticGPUAssociationID string `json:"elasticGPUAssociationID,omitempty"`
	// ElasticGPUAssociationState is the tie's state.
	ElasticGPUAssociationState string `json:"elasticGPUAssociationState,omitempty"`
	// ElasticGPUAssociationTime is when it was made.
	ElasticGPUAssociationTime string `json:"elasticGPUAssociationTime,omitempty"`
	// ElasticGPUID is the accelerator.
	ElasticGPUID string `json:"elasticGPUID,omitempty"`
}

// InstanceAcceleratorAssociation ties an Elastic Inference accelerator to an instance.
type InstanceAcceleratorAssociation struct {
	// ElasticInferenceAcceleratorARN is the accelerator.
	ElasticInferenceAcceleratorARN string `json:"elasticInferenceAcceleratorARN,omitempty"`
	// ElasticInferenceAcceleratorAssociationID is the tie's ID.
	ElasticInferenceAcceleratorAssociationID string `json:"elasticInferenceAcceleratorAssociationID,omitempty"`
	// ElasticInferenceAcceleratorAssociationState is the tie's state.
	ElasticInferenceAcceleratorAssociationState string `json:"elasticInferenceAcceleratorAssociationState,omitempty"`
	// ElasticInferenceAcceleratorAssociationTime is when it was made.
	ElasticInferenceAcceleratorAssociationTime *metav1.Time `json:"elasticInferenceAcceleratorAssociationTime,omitempty"`
}

// InstanceProductCode is a paid product in an image.
type InstanceProductCode struct {
	// ProductCodeID is the code.
	ProductCodeID string `json:"productCodeID,omitempty"`
	// ProductCodeType is marketplace or devpay.
	ProductCodeType string `json:"productCodeType,omitempty"`
}

// InstanceState is where an instance is in its life.
type InstanceState struct {
	// Code is the state as a number.
	Code *int64 `json:"code,omitempty"`
	// Name is a word such as running or stopped.
	Name string `json:"name,omitempty"`
}

// InstanceStateReason explains a change of state.
type InstanceStateReason struct {
	// Code is AWS's name for the cause.
	Code string `json:"code,omitempty"`
	// Message is the cause in words.
	Message string `json:"message,omitempty"`
}
