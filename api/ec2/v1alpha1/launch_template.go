package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// LaunchTemplate is a series of versions of the settings that instances are launched with.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.id`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type LaunchTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   LaunchTemplateSpec   `json:"spec,omitzero"`
	Status LaunchTemplateStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (l *LaunchTemplate) Common() Common {
	return Common{&l.Status.ID, &l.Spec.Tags, &l.Status.ResourceStatus}
}

// LaunchTemplateList is a list of LaunchTemplate objects.
// +kubebuilder:object:root=true
type LaunchTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []LaunchTemplate `json:"items"`
}

// LaunchTemplateSpec is the wanted template. Its name cannot change.
type LaunchTemplateSpec struct {
	// Name is unique in the region.
	// +required
	Name string `json:"name,omitempty"`
	// Data is what the latest version holds. An edit adds a version.
	// +required
	Data *LaunchTemplateData `json:"data,omitempty"`
	// VersionDescription describes the latest version. An edit adds a version.
	VersionDescription string `json:"versionDescription,omitempty"`
	// DefaultVersion is the version that a launch gets unless it names one. If unset, it is left alone.
	DefaultVersion *int64 `json:"defaultVersion,omitempty"`
	// Tags are put on the template itself. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// LaunchTemplateData is what a version gives each instance.
type LaunchTemplateData struct {
	LaunchSettings `json:",inline"`

	// BlockDeviceMappings add to the image's devices, or override them.
	BlockDeviceMappings []LaunchTemplateDevice `json:"blockDeviceMappings,omitempty"`
	// CPUOptions shapes the processor.
	CPUOptions *LaunchTemplateCPU `json:"cpuOptions,omitempty"`
	// ElasticGPUSpecifications ask for Elastic Graphics, which AWS has retired.
	ElasticGPUSpecifications []LaunchElasticGPU `json:"elasticGPUSpecifications,omitempty"`
	// ElasticInferenceAccelerators ask for Elastic Inference, which AWS has retired.
	ElasticInferenceAccelerators []LaunchTemplateAccelerator `json:"elasticInferenceAccelerators,omitempty"`
	// InstanceRequirements let a fleet or a group pick the type, in place of InstanceType.
	InstanceRequirements *LaunchRequirements `json:"instanceRequirements,omitempty"`
	// NetworkInterfaces are the interfaces to start with.
	NetworkInterfaces []LaunchTemplateInterface `json:"networkInterfaces,omitempty"`
	// Placement says where instances run.
	Placement *LaunchTemplatePlacement `json:"placement,omitempty"`
	// TagSpecifications tag what a launch makes.
	TagSpecifications []LaunchTemplateTags `json:"tagSpecifications,omitempty"`
}

// LaunchTemplateDevice is a block device in a template.
type LaunchTemplateDevice struct {
	LaunchDevice `json:",inline"`

	// EBS makes it an EBS volume.
	EBS *LaunchVolume `json:"ebs,omitempty"`
}

// LaunchTemplateCPU shapes the processor in a template.
type LaunchTemplateCPU struct {
	LaunchCPU `json:",inline"`

	// AMDSevSnp encrypts memory on AMD types: enabled or disabled.
	AMDSevSnp string `json:"amdSevSnp,omitempty"`
}

// LaunchTemplateAccelerator is an Elastic Inference accelerator.
type LaunchTemplateAccelerator struct {
	// Count is how many to attach.
	Count *int64 `json:"count,omitempty"`
	// Type is their size.
	Type string `json:"type,omitempty"`
}

// LaunchTemplateInterface is a network interface in a template.
type LaunchTemplateInterface struct {
	LaunchInterface `json:",inline"`

	// Groups are the IDs of its security groups.
	Groups []string `json:"groups,omitempty"`
	// PrimaryIPv6 makes its first IPv6 address permanent.
	PrimaryIPv6 *bool `json:"primaryIPv6,omitempty"`
}

// LaunchTemplatePlacement says where a template's instances run.
type LaunchTemplatePlacement struct {
	LaunchPlacement `json:",inline"`

	// GroupID is a placement group's ID.
	GroupID string `json:"groupID,omitempty"`
}

// LaunchTemplateTags are the tags for one type of resource.
type LaunchTemplateTags struct {
	// ResourceType is instance, volume, network-interface or spot-instances-request.
	ResourceType string `json:"resourceType,omitempty"`
	// Tags are put on each resource of the type.
	Tags []Tag `json:"tags,omitempty"`
}

// LaunchTemplateStatus is the template as AWS shows it.
type LaunchTemplateStatus struct {
	services.ResourceStatus `json:",inline"`

	// ID is the template's ID.
	ID string `json:"id,omitempty"`
	// CreateTime is when it was made.
	CreateTime *metav1.Time `json:"createTime,omitempty"`
	// CreatedBy is the principal that made it.
	CreatedBy string `json:"createdBy,omitempty"`
	// LatestVersion is the number of its newest version.
	LatestVersion *int64 `json:"latestVersion,omitempty"`
	// Operator tells whether a service manages it.
	Operator *LaunchTemplateOperator `json:"operator,omitempty"`
}

// LaunchTemplateOperator is the service that manages a template.
type LaunchTemplateOperator struct {
	// Managed is true if there is one.
	Managed *bool `json:"managed,omitempty"`
	// Principal names it.
	Principal string `json:"principal,omitempty"`
}
