package v1beta1

// NetworkClassSpec is what the networks of an AzureCluster and of its template have in common.
type NetworkClassSpec struct {
	// PrivateDNSZoneName is the zone of an internal API server. The default is the Cluster's name plus .capz.io.
	PrivateDNSZoneName string `json:"privateDNSZoneName,omitempty"`

	// PrivateDNSZoneResourceGroup holds that zone. The default is the cluster's group.
	PrivateDNSZoneResourceGroup string `json:"privateDNSZoneResourceGroup,omitempty"`

	// AdditionalAPIServerLBPorts are further ports that the API server's load balancer forwards.
	AdditionalAPIServerLBPorts []LoadBalancerPort `json:"additionalAPIServerLBPorts,omitempty"`
}

// NetworkSpec is a cluster's network.
type NetworkSpec struct {
	NetworkClassSpec `json:",inline"`

	// Vnet is the virtual network. One that exists without the cluster's tag is used, and never changed.
	Vnet VnetSpec `json:"vnet,omitzero"`

	// Subnets divide the network. A subnet for the control plane and one for nodes are added if missing.
	Subnets Subnets `json:"subnets,omitempty"`

	// APIServerLB stands in front of the API servers.
	APIServerLB *LoadBalancerSpec `json:"apiServerLB,omitempty"`

	// NodeOutboundLB takes nodes without a NAT gateway to the internet.
	NodeOutboundLB *LoadBalancerSpec `json:"nodeOutboundLB,omitempty"`

	// ControlPlaneOutboundLB takes the control plane of a private cluster to the internet.
	ControlPlaneOutboundLB *LoadBalancerSpec `json:"controlPlaneOutboundLB,omitempty"`

	// PrivateDNSZone is None if an internal API server should get no private DNS zone.
	PrivateDNSZone *PrivateDNSZoneMode `json:"privateDNSZone,omitempty"`
}

// PrivateDNSZoneMode says whether an internal API server gets a private DNS zone.
// +kubebuilder:validation:Enum=System;None
type PrivateDNSZoneMode string

// The values of PrivateDNSZoneMode.
const (
	PrivateDNSZoneModeSystem PrivateDNSZoneMode = "System"
	PrivateDNSZoneModeNone   PrivateDNSZoneMode = "None"
)

// VnetClassSpec is what the virtual networks of an AzureCluster and of its template have in common.
type VnetClassSpec struct {
	// CIDRBlocks are the address ranges. The default is 10.0.0.0/8.
	CIDRBlocks []string `json:"cidrBlocks,omitempty"`

	// Tags are the network's tags, as found in Azure.
	Tags Tags `json:"tags,omitempty"`
}

// VnetSpec is a virtual network.
type VnetSpec struct {
	VnetClassSpec `json:",inline"`

	// ResourceGroup holds the network, its security groups and its route tables. The default is the cluster's group.
	ResourceGroup string `json:"resourceGroup,omitempty"`

	// ID is the resource ID, which the controller fills in.
	ID string `json:"id,omitempty"`

	// Name is the network's name.
	// +required
	Name string `json:"name"`

	// Peerings join the network to others of the subscription, in both directions.
	Peerings VnetPeerings `json:"peerings,omitempty"`
}

// VnetPeerings are the peerings of a virtual network.
type VnetPeerings []VnetPeeringSpec

// VnetPeeringSpec joins the cluster's network to another.
type VnetPeeringSpec struct {
	// ResourceGroup holds the other network. The default is the cluster's group.
	ResourceGroup string `json:"resourceGroup,omitempty"`

	// RemoteVnetName is the other network's name.
	// +required
	RemoteVnetName string `json:"remoteVnetName"`

	// ForwardPeeringProperties hold from the cluster's network to the other.
	ForwardPeeringProperties VnetPeeringProperties `json:"forwardPeeringProperties,omitzero"`

	// ReversePeeringProperties hold from the other network to the cluster's.
	ReversePeeringProperties VnetPeeringProperties `json:"reversePeeringProperties,omitzero"`
}

// VnetPeeringProperties are the settings of one direction of a peering. What is unset is left to Azure.
type VnetPeeringProperties struct {
	// AllowForwardedTraffic admits traffic that did not start in the peer.
	AllowForwardedTraffic *bool `json:"allowForwardedTraffic,omitempty"`

	// AllowGatewayTransit lets the peer use this network's gateway.
	AllowGatewayTransit *bool `json:"allowGatewayTransit,omitempty"`

	// AllowVirtualNetworkAccess lets the machines of the two networks reach each other.
	AllowVirtualNetworkAccess *bool `json:"allowVirtualNetworkAccess,omitempty"`

	// UseRemoteGateways sends traffic through the peer's gateway.
	UseRemoteGateways *bool `json:"useRemoteGateways,omitempty"`
}

// PublicIPSpec is a public IP address. One that exists without the cluster's tag is used, and kept.
type PublicIPSpec struct {
	// Name is the resource's name.
	// +required
	Name string `json:"name"`

	// DNSName is the full DNS name, whose first label is given to the address.
	DNSName string `json:"dnsName,omitempty"`

	// IPTags choose the pool that the address comes from.
	IPTags []IPTag `json:"ipTags,omitempty"`
}

// IPTag is a property of a public IP address, such as its routing preference.
type IPTag struct {
	// Type is the tag's type, such as RoutingPreference.
	// +required
	Type string `json:"type"`

	// Tag is its value, such as Internet.
	// +required
	Tag string `json:"tag"`
}
