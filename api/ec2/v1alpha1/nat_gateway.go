package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// NATGateway lets private subnets open connections to the internet or to other networks.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.natGatewayID`
// +kubebuilder:printcolumn:name="state",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type NATGateway struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   NATGatewaySpec   `json:"spec,omitzero"`
	Status NATGatewayStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (g *NATGateway) Common() Common {
	return Common{&g.Status.NATGatewayID, &g.Spec.Tags, &g.Status.ResourceStatus}
}

// NATGatewayList is a list of NATGateway objects.
// +kubebuilder:object:root=true
type NATGatewayList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []NATGateway `json:"items"`
}

// NATGatewaySpec is the wanted gateway. Only its tags can change.
type NATGatewaySpec struct {
	// ConnectivityType is public, the default, or private.
	ConnectivityType string `json:"connectivityType,omitempty"`
	// AvailabilityMode is zonal, the default, or regional.
	AvailabilityMode string `json:"availabilityMode,omitempty"`
	// SubnetID is where a zonal gateway lives. Give this or SubnetRef.
	SubnetID string `json:"subnetID,omitempty"`
	// SubnetRef names a Subnet object.
	SubnetRef *services.Reference `json:"subnetRef,omitempty"`
	// AllocationID is the Elastic IP of a public, zonal gateway. Give this or AllocationRef.
	AllocationID string `json:"allocationID,omitempty"`
	// AllocationRef names an ElasticIPAddress object.
	AllocationRef *services.Reference `json:"allocationRef,omitempty"`
	// VPCID is the VPC of a regional gateway. Give this or VPCRef. For a zonal one it can only repeat the subnet's.
	VPCID string `json:"vpcID,omitempty"`
	// VPCRef names a VPC object.
	VPCRef *services.Reference `json:"vpcRef,omitempty"`
	// AvailabilityZoneAddresses fix a regional gateway's zones and addresses. Without them AWS chooses both.
	AvailabilityZoneAddresses []NATZoneAddresses `json:"availabilityZoneAddresses,omitempty"`
	// Tags are put on the gateway. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// NATZoneAddresses are a regional gateway's addresses in one zone.
type NATZoneAddresses struct {
	// AvailabilityZone is the zone's name. Give this or AvailabilityZoneID.
	AvailabilityZone string `json:"availabilityZone,omitempty"`
	// AvailabilityZoneID is the zone's ID.
	AvailabilityZoneID string `json:"availabilityZoneID,omitempty"`
	// AllocationIDs are the Elastic IPs.
	AllocationIDs []string `json:"allocationIDs,omitempty"`
}

// NATGatewayStatus is the gateway as AWS shows it.
type NATGatewayStatus struct {
	services.ResourceStatus `json:",inline"`

	// NATGatewayID is the gateway's ID.
	NATGatewayID string `json:"natGatewayID,omitempty"`
	// VPCID is its VPC.
	VPCID string `json:"vpcID,omitempty"`
	// State is pending, available, failed, deleting or deleted.
	State string `json:"state,omitempty"`
	// FailureCode names the cause of a failure.
	FailureCode string `json:"failureCode,omitempty"`
	// FailureMessage explains it.
	FailureMessage string `json:"failureMessage,omitempty"`
	// CreateTime is when the gateway was made.
	CreateTime *metav1.Time `json:"createTime,omitempty"`
	// DeleteTime is when it was deleted.
	DeleteTime *metav1.Time `json:"deleteTime,omitempty"`
	// NATGatewayAddresses are the addresses that its traffic leaves from.
	NATGatewayAddresses []NATGatewayAddress `json:"natGatewayAddresses,omitempty"`
	// ProvisionedBandwidth is what AWS Support has set aside for it.
	ProvisionedBandwidth *NATBandwidth `json:"provisionedBandwidth,omitempty"`
}

// NATGatewayAddress is one of a gateway's addresses.
type NATGatewayAddress struct {
	// AllocationID is the Elastic IP.
	AllocationID string `json:"allocationID,omitempty"`
	// AvailabilityZone is the name of the zone that it serves.
	AvailabilityZone string `json:"availabilityZone,omitempty"`
	// AvailabilityZoneID is that zone's ID.
	AvailabilityZoneID string `json:"availabilityZoneID,omitempty"`
	// NetworkInterfaceID is the interface that holds it.
	NetworkInterfaceID string `json:"networkInterfaceID,omitempty"`
	// PrivateIP is the address within the VPC.
	PrivateIP string `json:"privateIP,omitempty"`
	// PublicIP is the address on the internet.
	PublicIP string `json:"publicIP,omitempty"`
}

// NATBandwidth is bandwidth beyond a gateway's usual limit.
type NATBandwidth struct {
	// Requested is what was asked for.
	Requested string `json:"requested,omitempty"`
	// RequestTime is when.
	RequestTime *metav1.Time `json:"requestTime,omitempty"`
	// Provisioned is what was granted.
	Provisioned string `json:"provisioned,omitempty"`
	// ProvisionTime is when.
	ProvisionTime *metav1.Time `json:"provisionTime,omitempty"`
	// Status is that of the request.
	Status string `json:"status,omitempty"`
}
