package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1"
)

// AzureCluster is the resource group, the network and the load balancers of one Cluster.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azureclusters,scope=Namespaced,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta1=v1beta1"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-azure"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels.cluster\.x-k8s\.io/cluster-name`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=='Ready')].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=='Ready')].reason`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=='Ready')].message`
// +kubebuilder:printcolumn:name="Resource Group",type=string,priority=1,JSONPath=`.spec.resourceGroup`
// +kubebuilder:printcolumn:name="SubscriptionID",type=string,priority=1,JSONPath=`.spec.subscriptionID`
// +kubebuilder:printcolumn:name="Location",type=string,priority=1,JSONPath=`.spec.location`
// +kubebuilder:printcolumn:name="Endpoint",type=string,priority=1,JSONPath=`.spec.controlPlaneEndpoint.host`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AzureCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   AzureClusterSpec   `json:"spec"`
	Status AzureClusterStatus `json:"status,omitzero"`
}

// GetConditions returns the conditions in the status.
func (c *AzureCluster) GetConditions() clusterv1beta1.Conditions { return c.Status.Conditions }

// SetConditions replaces the conditions in the status.
func (c *AzureCluster) SetConditions(conditions clusterv1beta1.Conditions) {
	c.Status.Conditions = conditions
}

// AzureClusterList is a list of AzureCluster objects.
// +kubebuilder:object:root=true
type AzureClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []AzureCluster `json:"items"`
}

// AzureClusterClassSpec is what an AzureCluster and its template have in common, apart from the network.
type AzureClusterClassSpec struct {
	// SubscriptionID is the subscription that holds the cluster. The default is the controller's AZURE_SUBSCRIPTION_ID.
	SubscriptionID string `json:"subscriptionID,omitempty"`

	// Location is the Azure region. It cannot change.
	// +required
	Location string `json:"location"`

	// ExtendedLocation puts the cluster in an edge zone of the region.
	ExtendedLocation *ExtendedLocationSpec `json:"extendedLocation,omitempty"`

	// AdditionalTags go on the cluster's resources, and on those of its machines and pools.
	AdditionalTags Tags `json:"additionalTags,omitempty"`

	// IdentityRef names the AzureClusterIdentity to act as. Its namespace defaults to the cluster's.
	IdentityRef *corev1.ObjectReference `json:"identityRef,omitempty"`

	// AzureEnvironment is the cloud: AzurePublicCloud (the default), AzureChinaCloud or AzureUSGovernmentCloud.
	AzureEnvironment string `json:"azureEnvironment,omitempty"`

	// CloudProviderConfigOverrides go into the azure.json Secrets.
	CloudProviderConfigOverrides *CloudProviderConfigOverrides `json:"cloudProviderConfigOverrides,omitempty"`

	// FailureDomains can keep control plane machines out of some of the region's zones.
	FailureDomains clusterv1beta1.FailureDomains `json:"failureDomains,omitempty"`
}

// AzureClusterSpec is the infrastructure that a cluster should have.
type AzureClusterSpec struct {
	AzureClusterClassSpec `json:",inline"`

	// NetworkSpec is the virtual network, its subnets and the load balancers.
	NetworkSpec NetworkSpec `json:"networkSpec,omitzero"`

	// ResourceGroup holds the cluster's resources, and is created if missing. The default is the object's name.
	ResourceGroup string `json:"resourceGroup,omitempty"`

	// BastionSpec asks for a way in to the machines.
	BastionSpec BastionSpec `json:"bastionSpec,omitzero"`

	// ControlPlaneEnabled is false for a control plane that runs elsewhere, and needs no load balancer or subnet.
	// +kubebuilder:default=true
	ControlPlaneEnabled *bool `json:"controlPlaneEnabled,omitempty"`

	// ControlPlaneEndpoint is the API server's address. If empty, it is filled in from the load balancer.
	ControlPlaneEndpoint clusterv1beta1.APIEndpoint `json:"controlPlaneEndpoint,omitzero"`
}

// HasControlPlane tells whether the control plane runs in this cluster's network.
func (s *AzureClusterSpec) HasControlPlane() bool {
	return s.ControlPlaneEnabled == nil || *s.ControlPlaneEnabled
}

// AzureClusterStatus is what is known of a cluster's infrastructure.
type AzureClusterStatus struct {
	// FailureDomains are the zones that can hold machines.
	FailureDomains clusterv1beta1.FailureDomains `json:"failureDomains,omitempty"`

	// Ready is true once machines can be created.
	Ready bool `json:"ready,omitempty"`

	// Conditions tell the state of each part.
	Conditions clusterv1beta1.Conditions `json:"conditions,omitempty"`

	// LongRunningOperationStates are the operations that Azure has not finished.
	LongRunningOperationStates Futures `json:"longRunningOperationStates,omitempty"`
}

// The values of azureEnvironment.
const (
	AzurePublicCloud       = "AzurePublicCloud"
	AzureChinaCloud        = "AzureChinaCloud"
	AzureUSGovernmentCloud = "AzureUSGovernmentCloud"
)

// ExtendedLocationSpec names an edge zone.
type ExtendedLocationSpec struct {
	// Name is the edge zone's name.
	// +required
	Name string `json:"name"`

	// Type is always EdgeZone.
	// +required
	// +kubebuilder:validation:Enum=EdgeZone
	Type string `json:"type"`
}

// BastionSpec says how people reach the machines.
type BastionSpec struct {
	// AzureBastion asks for an Azure Bastion host, even if empty. It cannot change once set.
	AzureBastion *AzureBastion `json:"azureBastion,omitempty"`
}

// AzureBastion is an Azure Bastion host.
type AzureBastion struct {
	// Name is the host's name.
	Name string `json:"name,omitempty"`

	// Subnet holds the host. Azure wants it to be named AzureBastionSubnet.
	Subnet SubnetSpec `json:"subnet,omitzero"`

	// PublicIP is the host's address.
	PublicIP PublicIPSpec `json:"publicIP,omitzero"`

	// Sku is the host's tier.
	// +kubebuilder:default=Basic
	Sku BastionHostSkuName `json:"sku,omitempty"`

	// EnableTunneling lets native SSH and RDP clients connect. It needs the Standard tier.
	// +kubebuilder:default=false
	EnableTunneling bool `json:"enableTunneling,omitempty"`
}

// BastionHostSkuName is the tier of a bastion host.
// +kubebuilder:validation:Enum=Basic;Standard
type BastionHostSkuName string

// The values of BastionHostSkuName.
const (
	BasicBastionHostSku    BastionHostSkuName = "Basic"
	StandardBastionHostSku BastionHostSkuName = "Standard"
)
