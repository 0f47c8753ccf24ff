package v1beta2

// NetworkSpec is a cluster's network.
type NetworkSpec struct {
	// VPC is the VPC to create or to use.
	VPC VPCSpec `json:"vpc,omitzero"`

	// Subnets to create or to use. In a new VPC the default is a public and a private one in each zone.
	Subnets Subnets `json:"subnets,omitempty"`

	// CNI holds the rules that the pod network needs. Absent means Calico's, and an empty object means none.
	CNI *CNISpec `json:"cni,omitempty"`

	// SecurityGroupOverrides gives, by role, the IDs of existing groups to use as they are.
	SecurityGroupOverrides map[SecurityGroupRole]string `json:"securityGroupOverrides,omitempty"`

	// AdditionalControlPlaneIngressRules are added to the control plane's group.
	AdditionalControlPlaneIngressRules []IngressRule `json:"additionalControlPlaneIngressRules,omitempty"`

	// AdditionalNodeIngressRules are added to the nodes' group.
	AdditionalNodeIngressRules []IngressRule `json:"additionalNodeIngressRules,omitempty"`

	// NodePortIngressRuleCidrBlocks may reach NodePort Services. The default is every address.
	NodePortIngressRuleCidrBlocks []string `json:"nodePortIngressRuleCidrBlocks,omitempty"`
}

// VPCSpec is a VPC to create, or an existing one.
type VPCSpec struct {
	// ID names an existing VPC. Otherwise one is created and its ID is filled in.
	ID string `json:"id,omitempty"`

	// CidrBlock is the IPv4 range. The default for a new VPC is 10.0.0.0/16.
	CidrBlock string `json:"cidrBlock,omitempty"`

	// SecondaryCidrBlocks are further IPv4 ranges to associate.
	SecondaryCidrBlocks []VpcCidrBlock `json:"secondaryCidrBlocks,omitempty"`

	// IPAMPool supplies the IPv4 range, in place of cidrBlock.
	IPAMPool *IPAMPool `json:"ipamPool,omitempty"`

	// IPv6 turns IPv6 on, even when it is empty.
	IPv6 *IPv6 `json:"ipv6,omitempty"`

	// InternetGatewayID is filled in with the ID of the internet gateway.
	InternetGatewayID *string `json:"internetGatewayId,omitempty"`

	// CarrierGatewayID is filled in with the ID of the gateway for Wavelength zones.
	CarrierGatewayID *string `json:"carrierGatewayId,omitempty"`

	// Tags is filled in with the VPC's tags. To set tags, use additionalTags.
	Tags Tags `json:"tags,omitempty"`

	// AvailabilityZoneUsageLimit is the most zones that the default subnets span.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=1
	AvailabilityZoneUsageLimit *int `json:"availabilityZoneUsageLimit,omitempty"`

	// AvailabilityZoneSelection picks the zones when the region has more than the limit.
	// +kubebuilder:default=Ordered
	AvailabilityZoneSelection *AZSelectionScheme `json:"availabilityZoneSelection,omitempty"`

	// EmptyRoutesDefaultVPCSecurityGroup removes the stock rules from the VPC's default security group.
	EmptyRoutesDefaultVPCSecurityGroup bool `json:"emptyRoutesDefaultVPCSecurityGroup,omitempty"`

	// PrivateDNSHostnameTypeOnLaunch is the form of host names in new subnets.
	// +kubebuilder:validation:Enum=ip-name;resource-name
	PrivateDNSHostnameTypeOnLaunch *string `json:"privateDnsHostnameTypeOnLaunch,omitempty"`

	// ElasticIPPool supplies the public addresses of NAT gateways and load balancers.
	ElasticIPPool *ElasticIPPool `json:"elasticIpPool,omitempty"`

	// SubnetSchema says whether the private or the public default subnets get the larger ranges.
	// +kubebuilder:default=PreferPrivate
	SubnetSchema *SubnetSchemaType `json:"subnetSchema,omitempty"`

	// NATGatewayMode says how many NAT gateways a managed VPC gets. PerZone, the default, gives each zone with a private
	// subnet its own. Single shares one: it costs less, and all zones lose their way out if that zone fails.
	NATGatewayMode NATGatewayMode `json:"natGatewayMode,omitempty"`
}

// NATGatewayMode is a way to place NAT gateways.
// +kubebuilder:validation:Enum=PerZone;Single
type NATGatewayMode string

// The values of NATGatewayMode.
const (
	NATGatewayModePerZone NATGatewayMode = "PerZone"
	NATGatewayModeSingle  NATGatewayMode = "Single"
)

// AZSelectionScheme is a way to pick zones: the first by name, or any.
// +kubebuilder:validation:Enum=Ordered;Random
type AZSelectionScheme string

// The values of AZSelectionScheme.
const (
	AZSelectionSchemeOrdered AZSelectionScheme = "Ordered"
	AZSelectionSchemeRandom  AZSelectionScheme = "Random"
)

// SubnetSchemaType is a way to divide a VPC's range.
// +kubebuilder:validation:Enum=PreferPrivate;PreferPublic
type SubnetSchemaType string

// The values of SubnetSchemaType.
const (
	SubnetSchemaPreferPrivate SubnetSchemaType = "PreferPrivate"
	SubnetSchemaPreferPublic  SubnetSchemaType = "PreferPublic"
)

// VpcCidrBlock is a secondary range of a VPC.
type VpcCidrBlock struct {
	// IPv4CidrBlock is the range.
	// +kubebuilder:validation:MinLength=1
	// +required
	IPv4CidrBlock string `json:"ipv4CidrBlock"`
}

// IPAMPool is an IPAM pool from which to take a range.
type IPAMPool struct {
	// ID is the pool's ID.
	ID string `json:"id,omitempty"`

	// Name is the pool's Name tag.
	Name string `json:"name,omitempty"`

	// NetmaskLength is the prefix length to ask for. The default is 16 for IPv4 and 56 for IPv6.
	NetmaskLength int64 `json:"netmaskLength,omitempty"`
}

// IPv6 is a VPC's IPv6 range. With no source given, Amazon assigns one.
type IPv6 struct {
	// CidrBlock is a range within poolId, or is filled in with the assigned range.
	CidrBlock string `json:"cidrBlock,omitempty"`

	// PoolID is the address pool that holds cidrBlock.
	PoolID string `json:"poolId,omitempty"`

	// EgressOnlyInternetGatewayID is filled in with the ID of the private subnets' IPv6 gateway.
	EgressOnlyInternetGatewayID *string `json:"egressOnlyInternetGatewayId,omitempty"`

	// IPAMPool supplies the range, in place of cidrBlock and poolId.
	IPAMPool *IPAMPool `json:"ipamPool,omitempty"`
}

// ElasticIPPool is a pool of public IPv4 addresses that the account brought to AWS.
type ElasticIPPool struct {
	// PublicIpv4Pool is the pool's ID.
	// +kubebuilder:validation:MaxLength=30
	PublicIpv4Pool *string `json:"publicIpv4Pool,omitempty"`

	// PublicIpv4PoolFallBackOrder says where addresses come from once the pool is used up.
	PublicIpv4PoolFallBackOrder *PublicIpv4PoolFallbackOrder `json:"publicIpv4PoolFallbackOrder,omitempty"`
}

// PublicIpv4PoolFallbackOrder is the source of addresses after a pool runs out.
// +kubebuilder:validation:Enum=amazon-pool;none
type PublicIpv4PoolFallbackOrder string

// The values of PublicIpv4PoolFallbackOrder.
const (
	PublicIpv4PoolFallbackOrderAmazonPool PublicIpv4PoolFallbackOrder = "amazon-pool"
	PublicIpv4PoolFallbackOrderNone       PublicIpv4PoolFallbackOrder = "none"
)

// Subnets is a list of subnets, keyed by ID.
// +listType=map
// +listMapKey=id
type Subnets []SubnetSpec

// SubnetSpec is a subnet to create, or an existing one.
type SubnetSpec struct {
	// ID is the AWS ID of an existing subnet, or a name for one to create.
	// +required
	ID string `json:"id"`

	// ResourceID is filled in with the subnet's AWS ID.
	ResourceID string `json:"resourceID,omitempty"`

	// CidrBlock is the IPv4 range.
	CidrBlock string `json:"cidrBlock,omitempty"`

	// IPv6CidrBlock is the IPv6 range.
	IPv6CidrBlock string `json:"ipv6CidrBlock,omitempty"`

	// AvailabilityZone is the name of the subnet's zone.
	AvailabilityZone string `json:"availabilityZone,omitempty"`

	// IsPublic means that the subnet routes to an internet gateway. For an existing subnet it is read from AWS.
	IsPublic bool `json:"isPublic"`

	// IsIPv6 gives the subnet an IPv6 range.
	IsIPv6 bool `json:"isIpv6,omitempty"`

	// RouteTableID is filled in with the ID of the subnet's route table.
	RouteTableID *string `json:"routeTableId,omitempty"`

	// NatGatewayID is filled in on a public subnet that hosts a NAT gateway.
	NatGatewayID *string `json:"natGatewayId,omitempty"`

	// Tags go on this subnet alone.
	Tags Tags `json:"tags,omitempty"`

	// ZoneType is the type of the subnet's zone.
	ZoneType *ZoneType `json:"zoneType,omitempty"`

	// ParentZoneName is the availability zone to which an edge zone belongs.
	ParentZoneName *string `json:"parentZoneName,omitempty"`
}

// ZoneType is a type of AWS zone.
// +kubebuilder:validation:Enum=availability-zone;local-zone;wavelength-zone
type ZoneType string

// The values of ZoneType.
const (
	ZoneTypeAvailabilityZone ZoneType = "availability-zone"
	ZoneTypeLocalZone        ZoneType = "local-zone"
	ZoneTypeWavelengthZone   ZoneType = "wavelength-zone"
)

// IsEdge reports whether the subnet is in a Local or Wavelength zone.
func (s *SubnetSpec) IsEdge() bool {
	return s.ZoneType != nil && (*s.ZoneType == ZoneTypeLocalZone || *s.ZoneType == ZoneTypeWavelengthZone)
}

// NetworkStatus is what was last seen of a cluster's network.
type NetworkStatus struct {
	// SecurityGroups are the cluster's groups, by role.
	SecurityGroups map[SecurityGroupRole]SecurityGroup `json:"securityGroups,omitempty"`

	// APIServerELB is the control plane's load balancer.
	APIServerELB LoadBalancer `json:"apiServerElb,omitzero"`

	// SecondaryAPIServerELB is the control plane's second load balancer.
	SecondaryAPIServerELB LoadBalancer `json:"secondaryAPIServerELB,omitzero"`

	// NatGatewaysIPs are the public addresses of the NAT gateways.
	NatGatewaysIPs []string `json:"natGatewaysIPs,omitempty"`
}
