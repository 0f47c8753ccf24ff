package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// TransitGatewayVPCAttachment connects a VPC to a transit gateway.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.id`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type TransitGatewayVPCAttachment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   TransitGatewayVPCAttachmentSpec   `json:"spec,omitzero"`
	Status TransitGatewayVPCAttachmentStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (a *TransitGatewayVPCAttachment) Common() Common {
	return Common{&a.Status.ID, &a.Spec.Tags, &a.Status.ResourceStatus}
}

// TransitGatewayVPCAttachmentList is a list of TransitGatewayVPCAttachment objects.
// +kubebuilder:object:root=true
type TransitGatewayVPCAttachmentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []TransitGatewayVPCAttachment `json:"items"`
}

// TransitGatewayVPCAttachmentSpec is the wanted attachment. Its gateway and VPC cannot change.
type TransitGatewayVPCAttachmentSpec struct {
	// TransitGatewayID is the gateway, which may be shared by another account. Give this or TransitGatewayRef.
	TransitGatewayID string `json:"transitGatewayID,omitempty"`
	// TransitGatewayRef names a TransitGateway object.
	TransitGatewayRef *services.Reference `json:"transitGatewayRef,omitempty"`
	// VPCID is the VPC. Give this or VPCRef.
	VPCID string `json:"vpcID,omitempty"`
	// VPCRef names a VPC object.
	VPCRef *services.Reference `json:"vpcRef,omitempty"`
	// SubnetIDs are where the gateway gets an interface, at most one in each zone. Give these or SubnetRefs.
	SubnetIDs []string `json:"subnetIDs,omitempty"`
	// SubnetRefs name Subnet objects.
	SubnetRefs []services.Reference `json:"subnetRefs,omitempty"`
	// Options are its settings. One that is not set is left as AWS has it.
	Options *TransitAttachmentOptions `json:"options,omitempty"`
	// Tags are put on the attachment. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// TransitAttachmentOptions are an attachment's settings. Each is "enable" or "disable".
type TransitAttachmentOptions struct {
	// ApplianceModeSupport keeps both directions of a flow in one zone.
	ApplianceModeSupport string `json:"applianceModeSupport,omitempty"`
	// DNSSupport resolves the public names of other attached VPCs to private addresses.
	DNSSupport string `json:"dnsSupport,omitempty"`
	// IPv6Support gives the gateway's interfaces IPv6 addresses.
	IPv6Support string `json:"ipv6Support,omitempty"`
	// SecurityGroupReferencingSupport lets rules name the security groups of other attached VPCs.
	SecurityGroupReferencingSupport string `json:"securityGroupReferencingSupport,omitempty"`
}

// TransitGatewayVPCAttachmentStatus is the attachment as AWS shows it.
type TransitGatewayVPCAttachmentStatus struct {
	services.ResourceStatus `json:",inline"`

	// ID is the attachment's ID.
	ID string `json:"id,omitempty"`
	// CreationTime is when it was made.
	CreationTime *metav1.Time `json:"creationTime,omitempty"`
	// State is, for example, pendingAcceptance, available or modifying.
	State string `json:"state,omitempty"`
	// VPCOwnerID is the account that owns the VPC.
	VPCOwnerID string `json:"vpcOwnerID,omitempty"`
}
