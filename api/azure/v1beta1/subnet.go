package v1beta1

import (
	"slices"
	"strings"
)

// Subnets are the subnets of a virtual network.
// +listType=map
// +listMapKey=name
type Subnets []SubnetSpec

// SubnetRole says what a subnet holds. The role cluster stands for both node and control-plane.
// +kubebuilder:validation:Enum=node;control-plane;bastion;cluster
type SubnetRole string

// The values of SubnetRole.
const (
	SubnetNode         SubnetRole = "node"
	SubnetControlPlane SubnetRole = "control-plane"
	SubnetBastion      SubnetRole = "bastion"
	SubnetCluster      SubnetRole = "cluster"
)

// SubnetClassSpec is what the subnets of an AzureCluster and of its template have in common.
type SubnetClassSpec struct {
	// Name is the subnet's name.
	// +required
	Name string `json:"name"`

	// Role says what it holds.
	// +required
	Role SubnetRole `json:"role"`

	// CIDRBlocks are its address ranges, inside those of the network.
	CIDRBlocks []string `json:"cidrBlocks,omitempty"`

	// ServiceEndpoints are the Azure services that it reaches directly.
	ServiceEndpoints ServiceEndpoints `json:"serviceEndpoints,omitempty"`

	// PrivateEndpoints give private link services an address in it.
	PrivateEndpoints PrivateEndpoints `json:"privateEndpoints,omitempty"`
}

// IsIPv6Enabled tells whether the subnet has an IPv6 range.
func (s SubnetClassSpec) IsIPv6Enabled() bool {
	return slices.ContainsFunc(s.CIDRBlocks, func(block string) bool { return strings.Contains(block, ":") })
}

// SubnetSpec is a subnet and what is attached to it.
type SubnetSpec struct {
	SubnetClassSpec `json:",inline"`

	// ID is the resource ID, which the controller fills in. A subnet that comes with one gets no default NAT gateway.
	ID string `json:"id,omitempty"`

	// SecurityGroup filters its traffic.
	SecurityGroup SecurityGroup `json:"securityGroup,omitzero"`

	// RouteTable holds the routes that cloud-provider-azure writes.
	RouteTable RouteTable `json:"routeTable,omitzero"`

	// NatGateway takes its machines to the internet.
	NatGateway NatGateway `json:"natGateway,omitzero"`
}

// IsNatGatewayEnabled tells whether the subnet has a NAT gateway.
func (s SubnetSpec) IsNatGatewayEnabled() bool { return s.NatGateway.Name != "" }

// RouteTable is a route table. It is managed only in a network that the cluster owns.
type RouteTable struct {
	// ID is the resource ID. It is only a record: the name picks the table.
	ID string `json:"id,omitempty"`

	// Name is the table's name.
	// +required
	Name string `json:"name"`
}

// NatGatewayClassSpec is what a template can say of a NAT gateway.
type NatGatewayClassSpec struct {
	// Name is the gateway's name.
	// +required
	Name string `json:"name"`
}

// NatGateway is a NAT gateway.
type NatGateway struct {
	NatGatewayClassSpec `json:",inline"`

	// ID is the resource ID, which the controller fills in.
	ID string `json:"id,omitempty"`

	// NatGatewayIP is the address that traffic leaves from.
	NatGatewayIP PublicIPSpec `json:"ip,omitzero"`

	// Zones pin the gateway to an availability zone.
	Zones []string `json:"zones,omitempty"`
}

// ServiceEndpoints are the service endpoints of a subnet.
// +listType=map
// +listMapKey=service
type ServiceEndpoints []ServiceEndpointSpec

// ServiceEndpointSpec is a direct route to an Azure service.
type ServiceEndpointSpec struct {
	// Service is the service's name, such as Microsoft.Storage.
	// +required
	Service string `json:"service"`

	// Locations are the regions in which it is reached, or "*" for all.
	// +required
	Locations []string `json:"locations"`
}

// PrivateEndpoints are the private endpoints of a subnet.
// +listType=map
// +listMapKey=name
type PrivateEndpoints []PrivateEndpointSpec

// PrivateEndpointSpec is a network interface that leads to a private link service.
type PrivateEndpointSpec struct {
	// Name is the endpoint's name.
	// +required
	Name string `json:"name"`

	// Location is its region. The default is the cluster's.
	Location string `json:"location,omitempty"`

	// PrivateLinkServiceConnections are what it leads to. At least one is needed.
	PrivateLinkServiceConnections []PrivateLinkServiceConnection `json:"privateLinkServiceConnections,omitempty"`

	// CustomNetworkInterfaceName names its network interface.
	CustomNetworkInterfaceName string `json:"customNetworkInterfaceName,omitempty"`

	// PrivateIPAddresses are fixed addresses for it, in the subnet.
	PrivateIPAddresses []string `json:"privateIPAddresses,omitempty"`

	// ApplicationSecurityGroups are the IDs of the groups that it joins.
	ApplicationSecurityGroups []string `json:"applicationSecurityGroups,omitempty"`

	// ManualApproval makes the connections wait for the service's owner.
	ManualApproval bool `json:"manualApproval,omitempty"`
}

// PrivateLinkServiceConnection connects a private endpoint to a service.
type PrivateLinkServiceConnection struct {
	// Name is the connection's name.
	Name string `json:"name,omitempty"`

	// PrivateLinkServiceID is the resource ID of the service.
	PrivateLinkServiceID string `json:"privateLinkServiceID,omitempty"`

	// GroupIDs are the parts of the service to reach, such as blob.
	GroupIDs []string `json:"groupIDs,omitempty"`

	// RequestMessage is shown to whoever approves the connection.
	// +kubebuilder:validation:MaxLength=140
	RequestMessage string `json:"requestMessage,omitempty"`
}
