package v1beta2

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1"
)

// AWSClusterTemplate is the pattern from which a ClusterClass makes AWSClusters.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=awsclustertemplates,scope=Namespaced,categories=cluster-api,shortName=awsct
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta1=v1beta2"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-aws"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AWSClusterTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec AWSClusterTemplateSpec `json:"spec"`
}

// AWSClusterTemplateList is a list of AWSClusterTemplate objects.
// +kubebuilder:object:root=true
type AWSClusterTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []AWSClusterTemplate `json:"items"`
}

// AWSClusterTemplateSpec wraps the pattern.
type AWSClusterTemplateSpec struct {
	// Template is copied into each new AWSCluster.
	// +required
	Template AWSClusterTemplateResource `json:"template"`
}

// AWSClusterTemplateResource is the metadata and spec of an AWSCluster to be made.
type AWSClusterTemplateResource struct {
	// ObjectMeta holds the new object's labels and annotations.
	ObjectMeta clusterv1beta1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is the new object's spec. It cannot change.
	// +required
	Spec AWSClusterSpec `json:"spec"`
}

// AWSMachineTemplate is the pattern from which MachineSets and control planes make AWSMachines.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=awsmachinetemplates,scope=Namespaced,categories=cluster-api,shortName=awsmt
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta1=v1beta2"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-aws"
// +kubebuilder:subresource:status
type AWSMachineTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   AWSMachineTemplateSpec   `json:"spec"`
	Status AWSMachineTemplateStatus `json:"status,omitzero"`
}

// GetConditions returns the conditions in the status.
func (t *AWSMachineTemplate) GetConditions() clusterv1beta1.Conditions { return t.Status.Conditions }

// SetConditions replaces the conditions in the status.
func (t *AWSMachineTemplate) SetConditions(conditions clusterv1beta1.Conditions) {
	t.Status.Conditions = conditions
}

// AWSMachineTemplateList is a list of AWSMachineTemplate objects.
// +kubebuilder:object:root=true
type AWSMachineTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []AWSMachineTemplate `json:"items"`
}

// AWSMachineTemplateSpec wraps the pattern.
type AWSMachineTemplateSpec struct {
	// Template is copied into each new AWSMachine.
	// +required
	Template AWSMachineTemplateResource `json:"template"`
}

// AWSMachineTemplateResource is the metadata and spec of an AWSMachine to be made.
type AWSMachineTemplateResource struct {
	// ObjectMeta holds the new object's labels and annotations.
	ObjectMeta clusterv1beta1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is the new object's spec. It cannot change.
	// +required
	Spec AWSMachineSpec `json:"spec"`
}

// AWSMachineTemplateStatus tells an autoscaler what a node would be like, so that it can scale from zero.
type AWSMachineTemplateStatus struct {
	// Capacity is the CPU and memory of the instance type.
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
