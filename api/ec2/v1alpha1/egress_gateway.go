package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// EgressOnlyInternetGateway lets a VPC reach the internet over IPv6, and lets nothing in.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.id`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type EgressOnlyInternetGateway struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   EgressOnlyInternetGatewaySpec   `json:"spec,omitzero"`
	Status EgressOnlyInternetGatewayStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (g *EgressOnlyInternetGateway) Common() Common {
	return Common{&g.Status.ID, &g.Spec.Tags, &g.Status.ResourceStatus}
}

// EgressOnlyInternetGatewayList is a list of EgressOnlyInternetGateway objects.
// +kubebuilder:object:root=true
type EgressOnlyInternetGatewayList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []EgressOnlyInternetGateway `json:"items"`
}

// EgressOnlyInternetGatewaySpec is the wanted gateway. Only its tags can change.
type EgressOnlyInternetGatewaySpec struct {
	// VPCID is the VPC that it serves. Give this or VPCRef.
	VPCID string `json:"vpcID,omitempty"`
	// VPCRef names a VPC object.
	VPCRef *services.Reference `json:"vpcRef,omitempty"`
	// Tags are put on the gateway. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// EgressOnlyInternetGatewayStatus is the gateway as AWS shows it.
type EgressOnlyInternetGatewayStatus struct {
	services.ResourceStatus `json:",inline"`

	// ID is the gateway's ID.
	ID string `json:"id,omitempty"`
	// Attachments holds its VPC.
	Attachments []GatewayAttachment `json:"attachments,omitempty"`
}

// GatewayAttachment ties a gateway to a VPC.
type GatewayAttachment struct {
	// State is that of the attachment.
	State string `json:"state,omitempty"`
	// VPCID is the VPC.
	VPCID string `json:"vpcID,omitempty"`
}
