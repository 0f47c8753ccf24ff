package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// SecurityGroup is a firewall for network interfaces.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.id`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type SecurityGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   SecurityGroupSpec   `json:"spec,omitzero"`
	Status SecurityGroupStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (g *SecurityGroup) Common() Common {
	return Common{&g.Status.ID, &g.Spec.Tags, &g.Status.ResourceStatus}
}

// SecurityGroupList is a list of SecurityGroup objects.
// +kubebuilder:object:root=true
type SecurityGroupList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []SecurityGroup `json:"items"`
}

// SecurityGroupSpec is the wanted group. Its rules and its tags can change.
type SecurityGroupSpec struct {
	// Name is unique in the VPC.
	// +required
	Name string `json:"name,omitempty"`
	// Description says what the group is for.
	// +required
	Description string `json:"description,omitempty"`
	// VPCID is the group's VPC. Give this or VPCRef.
	VPCID string `json:"vpcID,omitempty"`
	// VPCRef names a VPC object.
	VPCRef *services.Reference `json:"vpcRef,omitempty"`
	// IngressRules are all that may come in. Other rules are revoked.
	IngressRules []GroupPermission `json:"ingressRules,omitempty"`
	// EgressRules are all that may go out. Without any, nothing may.
	EgressRules []GroupPermission `json:"egressRules,omitempty"`
	// Tags are put on the group. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// GroupPermission allows one sort of traffic with some peers.
type GroupPermission struct {
	// IPProtocol is tcp, udp, icmp, icmpv6, a protocol's number, or -1 for all.
	IPProtocol string `json:"ipProtocol,omitempty"`
	// FromPort is the first port, or the ICMP type. For ICMP, -1 or unset means all.
	FromPort *int64 `json:"fromPort,omitempty"`
	// ToPort is the last port, or the ICMP code.
	ToPort *int64 `json:"toPort,omitempty"`
	// IPRanges are peers by IPv4 range.
	IPRanges []GroupIPv4Peer `json:"ipRanges,omitempty"`
	// IPv6Ranges are peers by IPv6 range.
	IPv6Ranges []GroupIPv6Peer `json:"ipv6Ranges,omitempty"`
	// PrefixListIDs are peers by prefix list.
	PrefixListIDs []GroupPrefixListPeer `json:"prefixListIDs,omitempty"`
	// UserIDGroupPairs are peers by security group.
	UserIDGroupPairs []GroupPair `json:"userIDGroupPairs,omitempty"`
}

// GroupIPv4Peer is an IPv4 range in a rule.
type GroupIPv4Peer struct {
	// CIDRIP is the range.
	CIDRIP string `json:"cidrIP,omitempty"`
	// Description says what the rule is for.
	Description string `json:"description,omitempty"`
}

// GroupIPv6Peer is an IPv6 range in a rule.
type GroupIPv6Peer struct {
	// CIDRIPv6 is the range.
	CIDRIPv6 string `json:"cidrIPv6,omitempty"`
	// Description says what the rule is for.
	Description string `json:"description,omitempty"`
}

// GroupPrefixListPeer is a prefix list in a rule.
type GroupPrefixListPeer struct {
	// PrefixListID is the list's ID.
	PrefixListID string `json:"prefixListID,omitempty"`
	// Description says what the rule is for.
	Description string `json:"description,omitempty"`
}

// GroupPair is a security group in a rule. One that names no group stands for the rule's own.
type GroupPair struct {
	// GroupID is the group's ID.
	GroupID string `json:"groupID,omitempty"`
	// GroupRef names a SecurityGroup object instead. Groups may name each other.
	GroupRef *services.Reference `json:"groupRef,omitempty"`
	// GroupName finds the group by its name, if neither of those is given.
	GroupName string `json:"groupName,omitempty"`
	// VPCID is where GroupName is looked for. It defaults to the VPC of the rule's own group.
	VPCID string `json:"vpcID,omitempty"`
	// VPCRef names a VPC object instead.
	VPCRef *services.Reference `json:"vpcRef,omitempty"`
	// UserID is the account of a group in another account.
	UserID string `json:"userID,omitempty"`
	// VPCPeeringConnectionID has no effect: AWS finds the connection itself.
	VPCPeeringConnectionID string `json:"vpcPeeringConnectionID,omitempty"`
	// PeeringStatus has no effect: it is for AWS to report.
	PeeringStatus string `json:"peeringStatus,omitempty"`
	// Description says what the rule is for.
	Description string `json:"description,omitempty"`
}

// SecurityGroupStatus is the group as AWS shows it.
type SecurityGroupStatus struct {
	services.ResourceStatus `json:",inline"`

	// ID is the group's ID.
	ID string `json:"id,omitempty"`
	// Rules has an entry for each peer of each rule.
	Rules []GroupRule `json:"rules,omitempty"`
}

// GroupRule is a rule as AWS stores it: with one peer.
type GroupRule struct {
	// SecurityGroupRuleID is the rule's ID.
	SecurityGroupRuleID string `json:"securityGroupRuleID,omitempty"`
	// IsEgress is true for an outbound rule.
	IsEgress *bool `json:"isEgress,omitempty"`
	// IPProtocol is the protocol, or -1 for all.
	IPProtocol string `json:"ipProtocol,omitempty"`
	// FromPort is the first port, or the ICMP type.
	FromPort *int64 `json:"fromPort,omitempty"`
	// ToPort is the last port, or the ICMP code.
	ToPort *int64 `json:"toPort,omitempty"`
	// CIDRIPv4 is the peer, if that is an IPv4 range.
	CIDRIPv4 string `json:"cidrIPv4,omitempty"`
	// CIDRIPv6 is the peer, if that is an IPv6 range.
	CIDRIPv6 string `json:"cidrIPv6,omitempty"`
	// PrefixListID is the peer, if that is a prefix list.
	PrefixListID string `json:"prefixListID,omitempty"`
	// ReferencedGroupID is the peer, if that is a security group.
	ReferencedGroupID string `json:"referencedGroupID,omitempty"`
	// Description says what the rule is for.
	Description string `json:"description,omitempty"`
	// Tags are the rule's own, as they were when the group's rules last changed.
	Tags []Tag `json:"tags,omitempty"`
}
