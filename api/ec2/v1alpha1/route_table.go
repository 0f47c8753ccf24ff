package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// RouteTable says where the traffic of its subnets goes.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.routeTableID`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type RouteTable struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   RouteTableSpec   `json:"spec,omitzero"`
	Status RouteTableStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (t *RouteTable) Common() Common {
	return Common{&t.Status.RouteTableID, &t.Spec.Tags, &t.Status.ResourceStatus}
}

// RouteTableList is a list of RouteTable objects.
// +kubebuilder:object:root=true
type RouteTableList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []RouteTable `json:"items"`
}

// RouteTableSpec is the wanted table. Its routes and tags can change.
type RouteTableSpec struct {
	// VPCID is the table's VPC. Give this or VPCRef.
	VPCID string `json:"vpcID,omitempty"`
	// VPCRef names a VPC object.
	VPCRef *services.Reference `json:"vpcRef,omitempty"`
	// Routes are all of the table's routes, but for local, propagated and gateway endpoints' ones. Others are removed.
	Routes []Route `json:"routes,omitempty"`
	// Tags are put on the table. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// RoutePath is a route's one destination and one target.
type RoutePath struct {
	// DestinationCIDRBlock is an IPv4 destination.
	DestinationCIDRBlock string `json:"destinationCIDRBlock,omitempty"`
	// DestinationIPv6CIDRBlock is an IPv6 destination.
	DestinationIPv6CIDRBlock string `json:"destinationIPv6CIDRBlock,omitempty"`
	// DestinationPrefixListID is a prefix list of destinations.
	DestinationPrefixListID string `json:"destinationPrefixListID,omitempty"`
	// CarrierGatewayID sends the traffic to a Wavelength zone's carrier.
	CarrierGatewayID string `json:"carrierGatewayID,omitempty"`
	// CoreNetworkARN sends it to a Cloud WAN core network.
	CoreNetworkARN string `json:"coreNetworkARN,omitempty"`
	// EgressOnlyInternetGatewayID sends it to an egress-only gateway.
	EgressOnlyInternetGatewayID string `json:"egressOnlyInternetGatewayID,omitempty"`
	// GatewayID sends it to an internet gateway or a virtual private gateway. The value "local" keeps it in the VPC.
	GatewayID string `json:"gatewayID,omitempty"`
	// InstanceID sends it to an instance that has one network interface.
	InstanceID string `json:"instanceID,omitempty"`
	// LocalGatewayID sends it to an Outpost's local gateway.
	LocalGatewayID string `json:"localGatewayID,omitempty"`
	// NATGatewayID sends it to a NAT gateway.
	NATGatewayID string `json:"natGatewayID,omitempty"`
	// NetworkInterfaceID sends it to a network interface. It wins over InstanceID.
	NetworkInterfaceID string `json:"networkInterfaceID,omitempty"`
	// TransitGatewayID sends it to a transit gateway that is attached to the VPC.
	TransitGatewayID string `json:"transitGatewayID,omitempty"`
	// VPCPeeringConnectionID sends it to a peered VPC.
	VPCPeeringConnectionID string `json:"vpcPeeringConnectionID,omitempty"`
}

// Route is a wanted route. A new target replaces the old one with no gap.
type Route struct {
	RoutePath `json:",inline"`

	// VPCEndpointID sends the traffic to a Gateway Load Balancer endpoint.
	VPCEndpointID string `json:"vpcEndpointID,omitempty"`
	// GatewayRef names an InternetGateway object.
	GatewayRef *services.Reference `json:"gatewayRef,omitempty"`
	// NATGatewayRef names a NATGateway object.
	NATGatewayRef *services.Reference `json:"natGatewayRef,omitempty"`
	// TransitGatewayRef names a TransitGateway object.
	TransitGatewayRef *services.Reference `json:"transitGatewayRef,omitempty"`
	// VPCEndpointRef names a VPCEndpoint object.
	VPCEndpointRef *services.Reference `json:"vpcEndpointRef,omitempty"`
	// VPCPeeringConnectionRef names a VPCPeeringConnection object.
	VPCPeeringConnectionRef *services.Reference `json:"vpcPeeringConnectionRef,omitempty"`
}

// RouteTableStatus is the table as AWS shows it.
type RouteTableStatus struct {
	services.ResourceStatus `json:",inline"`

	// RouteTableID is the table's ID.
	RouteTableID string `json:"routeTableID,omitempty"`
	// OwnerID is the account that owns it.
	OwnerID string `json:"ownerID,omitempty"`
	// Associations say what uses it.
	Associations []RouteTableAssociation `json:"associations,omitempty"`
	// PropagatingVGWs are the virtual private gateways that add routes to it.
	PropagatingVGWs []PropagatingVGW `json:"propagatingVGWs,omitempty"`
	// RouteStatuses are all of its routes, whoever made them.
	RouteStatuses []RouteStatus `json:"routeStatuses,omitempty"`
}

// RouteStatus is a route as AWS shows it. An endpoint shows as its gateway.
type RouteStatus struct {
	RoutePath `json:",inline"`

	// InstanceOwnerID is the account of the target instance.
	InstanceOwnerID string `json:"instanceOwnerID,omitempty"`
	// Origin says how the route came to be.
	Origin string `json:"origin,omitempty"`
	// State is active, or blackhole if the target is gone.
	State string `json:"state,omitempty"`
}

// RouteTableAssociation ties a table to a subnet or a gateway, or makes it the VPC's main one.
type RouteTableAssociation struct {
	// RouteTableAssociationID is the association's ID.
	RouteTableAssociationID string `json:"routeTableAssociationID,omitempty"`
	// RouteTableID is the table.
	RouteTableID string `json:"routeTableID,omitempty"`
	// SubnetID is the subnet, if any.
	SubnetID string `json:"subnetID,omitempty"`
	// GatewayID is the gateway, if any.
	GatewayID string `json:"gatewayID,omitempty"`
	// Main is true if the table serves the subnets that have none of their own.
	Main *bool `json:"main,omitempty"`
	// AssociationState says how far the association has come.
	AssociationState *RouteTableAssociationState `json:"associationState,omitempty"`
}

// RouteTableAssociationState is the state of an association.
type RouteTableAssociationState struct {
	// State is AWS's word for it.
	State string `json:"state,omitempty"`
	// StatusMessage explains it.
	StatusMessage string `json:"statusMessage,omitempty"`
}

// PropagatingVGW is a virtual private gateway that adds routes to a table.
type PropagatingVGW struct {
	// GatewayID is its ID.
	GatewayID string `json:"gatewayID,omitempty"`
}
