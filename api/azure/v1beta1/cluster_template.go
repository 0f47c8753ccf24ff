package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// AzureClusterTemplate is the pattern from which a ClusterClass makes AzureClusters.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azureclustertemplates,scope=Namespaced,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta1=v1beta1"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-azure"
type AzureClusterTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec AzureClusterTemplateSpec `json:"spec"`
}

// AzureClusterTemplateList is a list of AzureClusterTemplate objects.
// +kubebuilder:object:root=true
type AzureClusterTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []AzureClusterTemplate `json:"items"`
}

// AzureClusterTemplateSpec wraps the pattern.
type AzureClusterTemplateSpec struct {
	// Template is copied into each new AzureCluster.
	// +required
	Template AzureClusterTemplateResource `json:"template"`
}

// AzureClusterTemplateResource is an AzureCluster to be made.
type AzureClusterTemplateResource struct {
	// Spec is the new object's spec. It cannot change.
	// +required
	Spec AzureClusterTemplateResourceSpec `json:"spec"`
}

// AzureClusterTemplateResourceSpec is the part of an AzureCluster's spec that several clusters can share.
type AzureClusterTemplateResourceSpec struct {
	AzureClusterClassSpec `json:",inline"`

	// NetworkSpec is the virtual network, its subnets and the load balancers.
	NetworkSpec NetworkTemplateSpec `json:"networkSpec,omitzero"`

	// BastionSpec asks for a way in to the machines.
	BastionSpec BastionTemplateSpec `json:"bastionSpec,omitzero"`
}

// NetworkTemplateSpec is the pattern of a cluster's network.
type NetworkTemplateSpec struct {
	NetworkClassSpec `json:",inline"`

	// Vnet is the virtual network.
	Vnet VnetTemplateSpec `json:"vnet,omitzero"`

	// Subnets divide the network.
	// +listType=map
	// +listMapKey=name
	Subnets []SubnetTemplateSpec `json:"subnets,omitempty"`

	// APIServerLB stands in front of the API servers.
	APIServerLB LoadBalancerClassSpec `json:"apiServerLB,omitzero"`

	// NodeOutboundLB takes nodes without a NAT gateway to the internet.
	NodeOutboundLB *LoadBalancerClassSpec `json:"nodeOutboundLB,omitempty"`

	// ControlPlaneOutboundLB takes the control plane of a private cluster to the internet.
	ControlPlaneOutboundLB *LoadBalancerClassSpec `json:"controlPlaneOutboundLB,omitempty"`
}

// VnetTemplateSpec is the pattern of a virtual network.
type VnetTemplateSpec struct {
	VnetClassSpec `json:",inline"`

	// Peerings join the network to others of the subscription, in both directions.
	Peerings VnetPeerings `json:"peerings,omitempty"`
}

// SubnetTemplateSpec is the pattern of a subnet.
type SubnetTemplateSpec struct {
	SubnetClassSpec `json:",inline"`

	// SecurityGroup filters its traffic.
	SecurityGroup SecurityGroupClass `json:"securityGroup,omitzero"`

	// NatGateway takes its machines to the internet.
	NatGateway NatGatewayClassSpec `json:"natGateway,omitzero"`
}

// BastionTemplateSpec says how people reach the machines.
type BastionTemplateSpec struct {
	// AzureBastion asks for an Azure Bastion host, even if empty.
	AzureBastion *AzureBastionTemplateSpec `json:"azureBastion,omitempty"`
}

// AzureBastionTemplateSpec is the pattern of an Azure Bastion host.
type AzureBastionTemplateSpec struct {
	// Subnet holds the host.
	Subnet SubnetTemplateSpec `json:"subnet,omitzero"`
}
