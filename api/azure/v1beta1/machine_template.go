package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1"
)

// AzureMachineTemplate is the pattern from which MachineSets and control planes make AzureMachines.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azuremachinetemplates,scope=Namespaced,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta1=v1beta1"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-azure"
// +kubebuilder:subresource:status
type AzureMachineTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   AzureMachineTemplateSpec   `json:"spec"`
	Status AzureMachineTemplateStatus `json:"status,omitzero"`
}

// GetConditions returns the conditions in the status.
func (t *AzureMachineTemplate) GetConditions() clusterv1beta1.Conditions { return t.Status.Conditions }

// SetConditions replaces the conditions in the status.
func (t *AzureMachineTemplate) SetConditions(conditions clusterv1beta1.Conditions) {
	t.Status.Conditions = conditions
}

// AzureMachineTemplateList is a list of AzureMachineTemplate objects.
// +kubebuilder:object:root=true
type AzureMachineTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []AzureMachineTemplate `json:"items"`
}

// AzureMachineTemplateSpec wraps the pattern.
type AzureMachineTemplateSpec struct {
	// Template is copied into each new AzureMachine.
	// +required
	Template AzureMachineTemplateResource `json:"template"`
}

// AzureMachineTemplateResource is the metadata and spec of an AzureMachine to be made.
type AzureMachineTemplateResource struct {
	// ObjectMeta holds the new object's labels and annotations.
	ObjectMeta clusterv1beta1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is the new object's spec. It cannot change.
	// +required
	Spec AzureMachineSpec `json:"spec"`
}

// AzureMachineTemplateStatus tells an autoscaler what a node would be like, so that it can scale from zero.
type AzureMachineTemplateStatus struct {
	// Capacity is the CPU and memory of the VM size.
	Capacity corev1.ResourceList `json:"capacity,omitempty"`

	// NodeInfo is the platform of the nodes.
	NodeInfo *NodeInfo `json:"nodeInfo,omitempty"`

	// Conditions tell the state of the template.
	Conditions clusterv1beta1.Conditions `json:"conditions,omitempty"`
}

// NodeInfo is a node's platform, in Kubernetes' terms.
type NodeInfo struct {
	// Architecture is the processor architecture.
	Architecture Architecture `json:"architecture,omitempty"`

	// OperatingSystem is the family of the operating system.
	OperatingSystem OperatingSystem `json:"operatingSystem,omitempty"`
}

// Architecture is a processor architecture.
// +kubebuilder:validation:Enum=amd64;arm64
type Architecture string

// The values of Architecture.
const (
	ArchitectureAmd64 Architecture = "amd64"
	ArchitectureArm64 Architecture = "arm64"
)

// OperatingSystem is a family of operating systems.
// +kubebuilder:validation:Enum=linux;windows
type OperatingSystem string

// The values of OperatingSystem.
const (
	OperatingSystemLinux   OperatingSystem = "linux"
	OperatingSystemWindows OperatingSystem = "windows"
)
