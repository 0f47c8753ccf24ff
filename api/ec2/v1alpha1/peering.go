package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// VPCPeeringConnection lets two VPCs route to each other.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type VPCPeeringConnection struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   VPCPeeringConnectionSpec   `json:"spec,omitzero"`
	Status VPCPeeringConnectionStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (c *VPCPeeringConnection) Common() Common {
	return Common{&c.Status.VPCPeeringConnectionID, &c.Spec.Tags, &c.Status.ResourceStatus}
}

// VPCPeeringConnectionList is a list of VPCPeeringConnection objects.
// +kubebuilder:object:root=true
type VPCPeeringConnectionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []VPCPeeringConnection `json:"items"`
}

// VPCPeeringConnectionSpec is the wanted connection. Its two ends cannot change.
type VPCPeeringConnectionSpec struct {
	// VPCID is the VPC that makes the request. Give this or VPCRef.
	VPCID string `json:"vpcID,omitempty"`
	// VPCRef names a VPC object.
	VPCRef *services.Reference `json:"vpcRef,omitempty"`
	// PeerVPCID is the VPC that is asked. Give this or PeerVPCRef.
	PeerVPCID string `json:"peerVPCID,omitempty"`
	// PeerVPCRef names a VPC object.
	PeerVPCRef *services.Reference `json:"peerVPCRef,omitempty"`
	// PeerOwnerID is the account of the peer VPC, if that is another one.
	PeerOwnerID string `json:"peerOwnerID,omitempty"`
	// PeerRegion is the region of the peer VPC, if that is another one.
	PeerRegion string `json:"peerRegion,omitempty"`
	// AcceptRequest accepts the request, for which the object's account must own the peer VPC. That cannot be undone.
	AcceptRequest *bool `json:"acceptRequest,omitempty"`
	// AccepterPeeringConnectionOptions are set on the peer VPC's side once the connection is active.
	AccepterPeeringConnectionOptions *PeeringOptions `json:"accepterPeeringConnectionOptions,omitempty"`
	// RequesterPeeringConnectionOptions are set on the requesting side once the connection is active.
	RequesterPeeringConnectionOptions *PeeringOptions `json:"requesterPeeringConnectionOptions,omitempty"`
	// Tags are put on the connection. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// PeeringOptions are the settings of one side. Only the account of that side can change them.
type PeeringOptions struct {
	// AllowDNSResolutionFromRemoteVPC lets the other VPC resolve this one's public names to private addresses.
	AllowDNSResolutionFromRemoteVPC *bool `json:"allowDNSResolutionFromRemoteVPC,omitempty"`
	// AllowEgressFromLocalClassicLinkToRemoteVPC has no effect, since AWS has retired ClassicLink.
	AllowEgressFromLocalClassicLinkToRemoteVPC *bool `json:"allowEgressFromLocalClassicLinkToRemoteVPC,omitempty"`
	// AllowEgressFromLocalVPCToRemoteClassicLink has no effect, since AWS has retired ClassicLink.
	AllowEgressFromLocalVPCToRemoteClassicLink *bool `json:"allowEgressFromLocalVPCToRemoteClassicLink,omitempty"`
}

// VPCPeeringConnectionStatus is the connection as AWS shows it.
type VPCPeeringConnectionStatus struct {
	services.ResourceStatus `json:",inline"`

	// VPCPeeringConnectionID is the connection's ID.
	VPCPeeringConnectionID string `json:"vpcPeeringConnectionID,omitempty"`
	// AccepterVPCInfo describes the peer VPC.
	AccepterVPCInfo *PeeringVPCInfo `json:"accepterVPCInfo,omitempty"`
	// RequesterVPCInfo describes the VPC that made the request.
	RequesterVPCInfo *PeeringVPCInfo `json:"requesterVPCInfo,omitempty"`
	// ExpirationTime is when the request lapses unless it is accepted.
	ExpirationTime *metav1.Time `json:"expirationTime,omitempty"`
	// Status is where the connection stands.
	Status *PeeringState `json:"status,omitempty"`
}

// PeeringState is the state of a peering connection.
type PeeringState struct {
	// Code is, for example, pending-acceptance, active or failed.
	Code string `json:"code,omitempty"`
	// Message explains the code.
	Message string `json:"message,omitempty"`
}

// PeeringVPCInfo is one side of a peering connection. AWS shows the peer's blocks only once it has accepted.
type PeeringVPCInfo struct {
	// VPCID is the VPC.
	VPCID string `json:"vpcID,omitempty"`
	// OwnerID is its account.
	OwnerID string `json:"ownerID,omitempty"`
	// Region is its region.
	Region string `json:"region,omitempty"`
	// CIDRBlock is its primary IPv4 block.
	CIDRBlock string `json:"cidrBlock,omitempty"`
	// CIDRBlockSet holds all its IPv4 blocks.
	CIDRBlockSet []PeeringCIDRBlock `json:"cidrBlockSet,omitempty"`
	// IPv6CIDRBlockSet holds its IPv6 blocks.
	IPv6CIDRBlockSet []PeeringIPv6CIDRBlock `json:"ipv6CIDRBlockSet,omitempty"`
	// PeeringOptions are the settings of this side.
	PeeringOptions *PeeringOptions `json:"peeringOptions,omitempty"`
}

// PeeringCIDRBlock is an IPv4 block of a peered VPC.
type PeeringCIDRBlock struct {
	// CIDRBlock is the block.
	CIDRBlock string `json:"cidrBlock,omitempty"`
}

// PeeringIPv6CIDRBlock is an IPv6 block of a peered VPC.
type PeeringIPv6CIDRBlock struct {
	// IPv6CIDRBlock is the block.
	IPv6CIDRBlock string `json:"ipv6CIDRBlock,omitempty"`
}
