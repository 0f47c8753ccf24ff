package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// NetworkACL filters the packets that enter and leave its subnets.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.id`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type NetworkACL struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   NetworkACLSpec   `json:"spec,omitzero"`
	Status NetworkACLStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (a *NetworkACL) Common() Common {
	return Common{&a.Status.ID, &a.Spec.Tags, &a.Status.ResourceStatus}
}

// NetworkACLList is a list of NetworkACL objects.
// +kubebuilder:object:root=true
type NetworkACLList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []NetworkACL `json:"items"`
}

// NetworkACLSpec is the wanted ACL. All but its VPC can change.
type NetworkACLSpec struct {
	// VPCID is the ACL's VPC. Give this or VPCRef.
	VPCID string `json:"vpcID,omitempty"`
	// VPCRef names a VPC object.
	VPCRef *services.Reference `json:"vpcRef,omitempty"`
	// Entries are all of its rules, but for the last ones, with which AWS denies the rest. Others are removed.
	Entries []NetworkACLEntry `json:"entries,omitempty"`
	// Associations are all of its subnets. Others go back to the VPC's default ACL.
	Associations []NetworkACLAssociation `json:"associations,omitempty"`
	// Tags are put on the ACL. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// NetworkACLEntry is one rule. Its direction and number identify it.
type NetworkACLEntry struct {
	// RuleNumber is from 1 to 32766. The lowest rule that matches a packet decides.
	RuleNumber *int64 `json:"ruleNumber,omitempty"`
	// Egress is true for packets that leave the subnet.
	Egress *bool `json:"egress,omitempty"`
	// RuleAction is allow or deny.
	RuleAction string `json:"ruleAction,omitempty"`
	// Protocol is an IP protocol's number, -1 for all, or tcp, udp, icmp or icmpv6.
	Protocol string `json:"protocol,omitempty"`
	// CIDRBlock is the IPv4 range at the other end. Give this or IPv6CIDRBlock.
	CIDRBlock string `json:"cidrBlock,omitempty"`
	// IPv6CIDRBlock is the IPv6 range at the other end.
	IPv6CIDRBlock string `json:"ipv6CIDRBlock,omitempty"`
	// PortRange is required for TCP and UDP.
	PortRange *NetworkACLPortRange `json:"portRange,omitempty"`
	// ICMPTypeCode narrows an ICMP rule. The default is every message.
	ICMPTypeCode *NetworkACLICMP `json:"icmpTypeCode,omitempty"`
}

// NetworkACLPortRange is a range of destination ports.
type NetworkACLPortRange struct {
	// From is the first.
	From *int64 `json:"from,omitempty"`
	// To is the last.
	To *int64 `json:"to,omitempty"`
}

// NetworkACLICMP selects ICMP messages.
type NetworkACLICMP struct {
	// Type is their type. The default, -1, means any.
	Type *int64 `json:"type_,omitempty"`
	// Code is their code. The default, -1, means any.
	Code *int64 `json:"code,omitempty"`
}

// NetworkACLAssociation names a subnet that the ACL guards.
type NetworkACLAssociation struct {
	// SubnetID is the subnet.
	SubnetID string `json:"subnetID,omitempty"`
	// SubnetRef names a Subnet object.
	SubnetRef *services.Reference `json:"subnetRef,omitempty"`
	// NetworkACLAssociationID names the subnet by its present association, if nothing else names it. AWS changes this ID with each move.
	NetworkACLAssociationID string `json:"networkACLAssociationID,omitempty"`
	// NetworkACLID has no effect: the ACL is always this one.
	NetworkACLID string `json:"networkACLID,omitempty"`
}

// NetworkACLStatus is the ACL as AWS shows it.
type NetworkACLStatus struct {
	services.ResourceStatus `json:",inline"`

	// ID is the ACL's ID.
	ID string `json:"id,omitempty"`
	// IsDefault is true for the ACL that came with the VPC.
	IsDefault *bool `json:"isDefault,omitempty"`
	// OwnerID is the account that owns it.
	OwnerID string `json:"ownerID,omitempty"`
}
