package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// TransitGateway routes traffic among the VPCs and networks that are attached to it.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.transitGatewayID`
// +kubebuilder:printcolumn:name="state",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type TransitGateway struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   TransitGatewaySpec   `json:"spec,omitzero"`
	Status TransitGatewayStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (g *TransitGateway) Common() Common {
	return Common{&g.Status.TransitGatewayID, &g.Spec.Tags, &g.Status.ResourceStatus}
}

// TransitGatewayList is a list of TransitGateway objects.
// +kubebuilder:object:root=true
type TransitGatewayList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []TransitGateway `json:"items"`
}

// TransitGatewaySpec is the wanted gateway. A field that is not set is left as AWS has it.
type TransitGatewaySpec struct {
	// Description is free text.
	Description string `json:"description,omitempty"`
	// Options are its settings. All but multicastSupport can change.
	Options *TransitGatewayOptions `json:"options,omitempty"`
	// Tags are put on the gateway. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// TransitGatewayOptions are a gateway's settings. Each switch is "enable" or "disable".
type TransitGatewayOptions struct {
	// AmazonSideASN is the private number of AWS's side in BGP sessions: 64512 to 65534, or 4200000000 to 4294967294.
	AmazonSideASN *int64 `json:"amazonSideASN,omitempty"`
	// AutoAcceptSharedAttachments lets other accounts attach without being accepted.
	AutoAcceptSharedAttachments string `json:"autoAcceptSharedAttachments,omitempty"`
	// DefaultRouteTableAssociation has new attachments use the default route table.
	DefaultRouteTableAssociation string `json:"defaultRouteTableAssociation,omitempty"`
	// DefaultRouteTablePropagation puts new attachments' routes in the default route table.
	DefaultRouteTablePropagation string `json:"defaultRouteTablePropagation,omitempty"`
	// DNSSupport resolves the public names of attached VPCs to private addresses.
	DNSSupport string `json:"dnsSupport,omitempty"`
	// MulticastSupport lets it route multicast. It cannot change.
	MulticastSupport string `json:"multicastSupport,omitempty"`
	// TransitGatewayCIDRBlocks are its own addresses: a /24 or larger, or a /64 or larger for IPv6. An empty list removes all.
	// +optional
	TransitGatewayCIDRBlocks []string `json:"transitGatewayCIDRBlocks,omitzero"`
	// VPNECMPSupport spreads traffic over VPN tunnels of equal cost.
	VPNECMPSupport string `json:"vpnECMPSupport,omitempty"`
}

// TransitGatewayStatus is the gateway as AWS shows it.
type TransitGatewayStatus struct {
	services.ResourceStatus `json:",inline"`

	// TransitGatewayID is the gateway's ID.
	TransitGatewayID string `json:"transitGatewayID,omitempty"`
	// CreationTime is when it was made.
	CreationTime *metav1.Time `json:"creationTime,omitempty"`
	// OwnerID is the account that owns it.
	OwnerID string `json:"ownerID,omitempty"`
	// State is pending, available, modifying, deleting or deleted.
	State string `json:"state,omitempty"`
}
