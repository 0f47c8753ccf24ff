package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// InternetGateway connects a VPC to the internet.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.internetGatewayID`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type InternetGateway struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   InternetGatewaySpec   `json:"spec,omitzero"`
	Status InternetGatewayStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (g *InternetGateway) Common() Common {
	return Common{&g.Status.InternetGatewayID, &g.Spec.Tags, &g.Status.ResourceStatus}
}

// InternetGatewayList is a list of InternetGateway objects.
// +kubebuilder:object:root=true
type InternetGatewayList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []InternetGateway `json:"items"`
}

// InternetGatewaySpec is the wanted gateway. All of it can change.
type InternetGatewaySpec struct {
	// VPC is the ID of the VPC to attach it to. Without this or VPCRef it is detached.
	VPC string `json:"vpc,omitempty"`
	// VPCRef names a VPC object.
	VPCRef *services.Reference `json:"vpcRef,omitempty"`
	// RouteTables holds the ID of the table, if any, that routes what comes in through the gateway.
	RouteTables []string `json:"routeTables,omitempty"`
	// RouteTableRefs names that table's RouteTable object. The gateway is made and attached without waiting for it.
	RouteTableRefs []services.Reference `json:"routeTableRefs,omitempty"`
	// Tags are put on the gateway. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// InternetGatewayStatus is the gateway as AWS shows it.
type InternetGatewayStatus struct {
	services.ResourceStatus `json:",inline"`

	// InternetGatewayID is the gateway's ID.
	InternetGatewayID string `json:"internetGatewayID,omitempty"`
	// OwnerID is the account that owns it.
	OwnerID string `json:"ownerID,omitempty"`
	// Attachments holds its VPC, if it has one.
	Attachments []GatewayAttachment `json:"attachments,omitempty"`
}
