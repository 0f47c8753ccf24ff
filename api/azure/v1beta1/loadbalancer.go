package v1beta1

// LoadBalancerClassSpec is what a template can say of a load balancer.
type LoadBalancerClassSpec struct {
	// SKU is always Standard.
	SKU SKU `json:"sku,omitempty"`

	// Type is Public or, for the API server alone, Internal.
	Type LBType `json:"type,omitempty"`

	// IdleTimeoutInMinutes is how long a silent connection lasts, from 4 (the default) to 30.
	IdleTimeoutInMinutes *int32 `json:"idleTimeoutInMinutes,omitempty"`
}

// LoadBalancerSpec is a load balancer.
type LoadBalancerSpec struct {
	LoadBalancerClassSpec `json:",inline"`

	// ID is the resource ID. It is only a record: the name picks the load balancer.
	ID string `json:"id,omitempty"`

	// Name is the load balancer's name.
	Name string `json:"name,omitempty"`

	// FrontendIPs are its addresses.
	FrontendIPs []FrontendIP `json:"frontendIPs,omitempty"`

	// FrontendIPsCount is the number of addresses of an outbound load balancer, at most 16.
	FrontendIPsCount *int32 `json:"frontendIPsCount,omitempty"`

	// BackendPool is the pool that machines join.
	BackendPool BackendPool `json:"backendPool,omitzero"`

	// AvailabilityZones are the zones of its addresses. They cannot change.
	// +listType=set
	// +kubebuilder:validation:MaxItems=3
	// +kubebuilder:validation:items:Pattern=`^[1-3]$`
	AvailabilityZones []string `json:"availabilityZones,omitempty"`
}

// SKU is the tier of a load balancer.
type SKU string

// The values of SKU.
const (
	SKUStandard SKU = "Standard"
)

// LBType says where a load balancer can be reached from.
type LBType string

// The values of LBType.
const (
	Internal LBType = "Internal"
	Public   LBType = "Public"
)

// FrontendIP is an address of a load balancer.
type FrontendIP struct {
	// Name is the frontend's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// PublicIP is the address of a public frontend.
	PublicIP *PublicIPSpec `json:"publicIP,omitempty"`

	// PrivateIPAddress is the address of an internal frontend, in the control plane's subnet.
	PrivateIPAddress string `json:"privateIP,omitempty"`
}

// BackendPool is the set of machines behind a load balancer.
type BackendPool struct {
	// Name is the pool's name.
	Name string `json:"name,omitempty"`
}

// LoadBalancerPort is a TCP port that is forwarded to the same port of the control plane machines.
type LoadBalancerPort struct {
	// Name is the name of the load balancing rule.
	// +required
	Name string `json:"name"`

	// Port is the port's number.
	// +required
	Port int32 `json:"port"`
}
