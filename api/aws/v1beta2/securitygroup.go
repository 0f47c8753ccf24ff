package v1beta2

// SecurityGroupRole is the part that a security group plays in a cluster.
// +kubebuilder:validation:Enum=bastion;node;controlplane;apiserver-lb;lb;node-eks-additional
type SecurityGroupRole string

// The values of SecurityGroupRole.
const (
	SecurityGroupBastion           SecurityGroupRole = "bastion"
	SecurityGroupNode              SecurityGroupRole = "node"
	SecurityGroupControlPlane      SecurityGroupRole = "controlplane"
	SecurityGroupAPIServerLB       SecurityGroupRole = "apiserver-lb"
	SecurityGroupLB                SecurityGroupRole = "lb"
	SecurityGroupEKSNodeAdditional SecurityGroupRole = "node-eks-additional"
)

// SecurityGroupProtocol is an IP protocol, by name or by number.
type SecurityGroupProtocol string

// The values of SecurityGroupProtocol.
const (
	SecurityGroupProtocolAll    SecurityGroupProtocol = "-1"
	SecurityGroupProtocolIPinIP SecurityGroupProtocol = "4"
	SecurityGroupProtocolTCP    SecurityGroupProtocol = "tcp"
	SecurityGroupProtocolUDP    SecurityGroupProtocol = "udp"
	SecurityGroupProtocolICMP   SecurityGroupProtocol = "icmp"
	SecurityGroupProtocolICMPv6 SecurityGroupProtocol = "58"
	SecurityGroupProtocolESP    SecurityGroupProtocol = "50"
)

// IngressRule lets traffic in from one kind of source: address ranges, security groups or the NAT gateways.
type IngressRule struct {
	// Description is stored with the rule.
	// +required
	Description string `json:"description"`

	// Protocol is the IP protocol; "-1" means all.
	// +kubebuilder:validation:Enum="-1";"4";tcp;udp;icmp;"58";"50"
	// +required
	Protocol SecurityGroupProtocol `json:"protocol"`

	// FromPort is the first port of the range.
	// +required
	FromPort int64 `json:"fromPort"`

	// ToPort is the last port of the range.
	// +required
	ToPort int64 `json:"toPort"`

	// CidrBlocks are IPv4 sources.
	CidrBlocks []string `json:"cidrBlocks,omitempty"`

	// IPv6CidrBlocks are IPv6 sources.
	IPv6CidrBlocks []string `json:"ipv6CidrBlocks,omitempty"`

	// SourceSecurityGroupIDs are source groups, by ID.
	SourceSecurityGroupIDs []string `json:"sourceSecurityGroupIds,omitempty"`

	// SourceSecurityGroupRoles are source groups of this cluster, by role.
	SourceSecurityGroupRoles []SecurityGroupRole `json:"sourceSecurityGroupRoles,omitempty"`

	// NatGatewaysIPsSource makes the addresses of the cluster's NAT gateways the source.
	NatGatewaysIPsSource bool `json:"natGatewaysIPsSource,omitempty"`
}

// IngressRules is a list of ingress rules.
type IngressRules []IngressRule

// CNISpec is what the pod network needs from the security groups.
type CNISpec struct {
	// CNIIngressRules open ports between all machines of the cluster.
	CNIIngressRules CNIIngressRules `json:"cniIngressRules,omitempty"`
}

// CNIIngressRules is a list of rules for the pod network.
type CNIIngressRules []CNIIngressRule

// CNIIngressRule opens a range of ports between a cluster's machines.
type CNIIngressRule struct {
	// Description is stored with the rule.
	// +required
	Description string `json:"description"`

	// Protocol is the IP protocol; "-1" means all.
	// +required
	Protocol SecurityGroupProtocol `json:"protocol"`

	// FromPort is the first port of the range.
	// +required
	FromPort int64 `json:"fromPort"`

	// ToPort is the last port of the range.
	// +required
	ToPort int64 `json:"toPort"`
}

// SecurityGroup is what was last seen of a security group.
type SecurityGroup struct {
	// ID is the group's ID.
	// +required
	ID string `json:"id"`

	// Name is the group's name.
	// +required
	Name string `json:"name"`

	// IngressRules are the group's inbound rules.
	IngressRules IngressRules `json:"ingressRule,omitempty"`

	// Tags are the group's tags.
	Tags Tags `json:"tags,omitempty"`
}
