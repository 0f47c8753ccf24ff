package v1beta1

// SecurityGroupClass is what a template can say of a network security group.
type SecurityGroupClass struct {
	// SecurityRules are kept in the group, beside the rules that others add.
	SecurityRules SecurityRules `json:"securityRules,omitempty"`

	// Tags go on the group.
	Tags Tags `json:"tags,omitempty"`
}

// SecurityGroup is a network security group. It is managed only in a network that the cluster owns.
type SecurityGroup struct {
	SecurityGroupClass `json:",inline"`

	// ID is the resource ID. It is only a record: the name picks the group.
	ID string `json:"id,omitempty"`

	// Name is the group's name.
	// +required
	Name string `json:"name"`
}

// SecurityRules are the rules of a network security group.
// +listType=map
// +listMapKey=name
type SecurityRules []SecurityRule

// SecurityRule allows or denies some traffic.
type SecurityRule struct {
	// Name is unique in the group.
	// +required
	Name string `json:"name"`

	// Description says what the rule is for.
	// +required
	Description string `json:"description"`

	// Protocol is the protocol that it matches.
	// +required
	Protocol SecurityGroupProtocol `json:"protocol"`

	// Direction is the way in which the traffic goes.
	// +required
	Direction SecurityRuleDirection `json:"direction"`

	// Priority is from 100 to 4096. The matching rule with the lowest number decides.
	Priority int32 `json:"priority,omitempty"`

	// SourcePorts is a port, a range such as 80-90, or "*".
	SourcePorts *string `json:"sourcePorts,omitempty"`

	// DestinationPorts is a port, a range such as 80-90, or "*".
	DestinationPorts *string `json:"destinationPorts,omitempty"`

	// Source is an address, a CIDR block, a service tag or "*".
	Source *string `json:"source,omitempty"`

	// Sources are several addresses or CIDR blocks, in place of source.
	Sources []string `json:"sources,omitempty"`

	// Destination is an address, a CIDR block, a service tag or "*".
	Destination *string `json:"destination,omitempty"`

	// Action is what happens to the traffic.
	// +kubebuilder:default=Allow
	Action SecurityRuleAccess `json:"action,omitempty"`
}

// SecurityGroupProtocol is the protocol of a security rule.
// +kubebuilder:validation:Enum=Tcp;Udp;Icmp;"*"
type SecurityGroupProtocol string

// The values of SecurityGroupProtocol.
const (
	SecurityGroupProtocolTCP  SecurityGroupProtocol = "Tcp"
	SecurityGroupProtocolUDP  SecurityGroupProtocol = "Udp"
	SecurityGroupProtocolICMP SecurityGroupProtocol = "Icmp"
	SecurityGroupProtocolAll  SecurityGroupProtocol = "*"
)

// SecurityRuleDirection is the direction of a security rule.
// +kubebuilder:validation:Enum=Inbound;Outbound
type SecurityRuleDirection string

// The values of SecurityRuleDirection.
const (
	SecurityRuleDirectionInbound  SecurityRuleDirection = "Inbound"
	SecurityRuleDirectionOutbound SecurityRuleDirection = "Outbound"
)

// SecurityRuleAccess is the verdict of a security rule.
// +kubebuilder:validation:Enum=Allow;Deny
type SecurityRuleAccess string

// The values of SecurityRuleAccess.
const (
	SecurityRuleActionAllow SecurityRuleAccess = "Allow"
	SecurityRuleActionDeny  SecurityRuleAccess = "Deny"
)
