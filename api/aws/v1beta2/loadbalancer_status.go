package v1beta2

import "time"

// LoadBalancer is what was last seen of a load balancer.
type LoadBalancer struct {
	// ARN identifies the load balancer. A classic one has none.
	ARN string `json:"arn,omitempty"`

	// Name is its name.
	Name string `json:"name,omitempty"`

	// DNSName is the name at which it answers.
	DNSName string `json:"dnsName,omitempty"`

	// Scheme says whether the internet can reach it.
	Scheme ELBScheme `json:"scheme,omitempty"`

	// AvailabilityZones are the zones that it covers.
	AvailabilityZones []string `json:"availabilityZones,omitempty"`

	// SubnetIDs are its subnets.
	SubnetIDs []string `json:"subnetIds,omitempty"`

	// SecurityGroupIDs are its security groups.
	SecurityGroupIDs []string `json:"securityGroupIds,omitempty"`

	// ClassicELBListeners are the listeners of a classic one.
	ClassicELBListeners []ClassicELBListener `json:"listeners,omitempty"`

	// HealthCheck is the health check of a classic one.
	HealthCheck *ClassicELBHealthCheck `json:"healthChecks,omitempty"`

	// ClassicElbAttributes are the attributes of a classic one.
	ClassicElbAttributes ClassicELBAttributes `json:"attributes,omitzero"`

	// Tags are its tags.
	Tags map[string]string `json:"tags,omitempty"`

	// ELBListeners are the listeners of an NLB.
	ELBListeners []Listener `json:"elbListeners,omitempty"`

	// ELBAttributes are the attributes of an NLB.
	ELBAttributes map[string]*string `json:"elbAttributes,omitempty"`

	// LoadBalancerType is its type.
	// +kubebuilder:validation:Enum=classic;elb;alb;nlb
	LoadBalancerType LoadBalancerType `json:"loadBalancerType,omitempty"`

	// LoadBalancerIPAddressType gives the address families that it answers on.
	LoadBalancerIPAddressType LoadBalancerIPAddressType `json:"loadBalancerIPAddressType,omitempty"`
}

// LoadBalancerIPAddressType is a choice of address families.
// +kubebuilder:validation:Enum=ipv4;dualstack;dualstack-without-public-ipv4
type LoadBalancerIPAddressType string

// The values of LoadBalancerIPAddressType.
const (
	LoadBalancerIPAddressTypeIPv4                       LoadBalancerIPAddressType = "ipv4"
	LoadBalancerIPAddressTypeDualstack                  LoadBalancerIPAddressType = "dualstack"
	LoadBalancerIPAddressTypeDualstackWithoutPublicIPv4 LoadBalancerIPAddressType = "dualstack-without-public-ipv4"
)

// ClassicELBListener is a port that a classic load balancer forwards.
type ClassicELBListener struct {
	// Protocol is what clients speak.
	// +required
	Protocol ELBProtocol `json:"protocol"`

	// Port is where clients connect.
	// +required
	Port int64 `json:"port"`

	// InstanceProtocol is what the instances speak.
	// +required
	InstanceProtocol ELBProtocol `json:"instanceProtocol"`

	// InstancePort is where the instances listen.
	// +required
	InstancePort int64 `json:"instancePort"`
}

// ClassicELBHealthCheck is the health check of a classic load balancer.
type ClassicELBHealthCheck struct {
	// Target is the protocol, port and path, such as "TCP:6443".
	// +required
	Target string `json:"target"`

	// Interval is the time between probes, in nanoseconds.
	// +required
	Interval time.Duration `json:"interval"`

	// Timeout is the time after which a probe has failed, in nanoseconds.
	// +required
	Timeout time.Duration `json:"timeout"`

	// HealthyThreshold is how many good probes in a row make an instance healthy.
	// +required
	HealthyThreshold int64 `json:"healthyThreshold"`

	// UnhealthyThreshold is how many failed probes in a row make an instance unhealthy.
	// +required
	UnhealthyThreshold int64 `json:"unhealthyThreshold"`
}

// ClassicELBAttributes are the settings of a classic load balancer.
type ClassicELBAttributes struct {
	// IdleTimeout is how long a silent connection stays open, in nanoseconds.
	IdleTimeout time.Duration `json:"idleTimeout,omitempty"`

	// CrossZoneLoadBalancing tells whether traffic is spread over all zones.
	CrossZoneLoadBalancing bool `json:"crossZoneLoadBalancing,omitempty"`
}

// Listener is a port that an NLB forwards.
type Listener struct {
	// Protocol is what clients speak.
	// +required
	Protocol ELBProtocol `json:"protocol"`

	// Port is where clients connect.
	// +required
	Port int64 `json:"port"`

	// TargetGroup receives the traffic.
	// +required
	TargetGroup TargetGroupSpec `json:"targetGroup"`
}

// TargetGroupSpec is the target group behind a listener.
type TargetGroupSpec struct {
	// Name is the group's name.
	// +kubebuilder:validation:MaxLength=32
	// +required
	Name string `json:"name"`

	// Port is where the targets listen.
	// +required
	Port int64 `json:"port"`

	// Protocol is what the targets speak.
	// +kubebuilder:validation:Enum=tcp;tls;udp;TCP;TLS;UDP
	// +required
	Protocol ELBProtocol `json:"protocol"`

	// VpcID is the targets' VPC.
	// +required
	VpcID string `json:"vpcId"`

	// HealthCheck is how the targets are probed.
	HealthCheck *TargetGroupHealthCheck `json:"targetGroupHealthCheck,omitempty"`

	// IPType is the targets' address family.
	IPType TargetGroupIPType `json:"ipType,omitempty"`
}

// TargetGroupHealthCheck is the health check of a target group.
type TargetGroupHealthCheck struct {
	// Protocol is the probe's protocol.
	Protocol *string `json:"protocol,omitempty"`

	// Path is what an HTTP or HTTPS probe asks for.
	Path *string `json:"path,omitempty"`

	// Port is the port that is probed.
	Port *string `json:"port,omitempty"`

	// IntervalSeconds is the time between probes.
	IntervalSeconds *int64 `json:"intervalSeconds,omitempty"`

	// TimeoutSeconds is the time after which a probe has failed.
	TimeoutSeconds *int64 `json:"timeoutSeconds,omitempty"`

	// ThresholdCount is how many good probes in a row make a target healthy.
	ThresholdCount *int64 `json:"thresholdCount,omitempty"`

	// UnhealthyThresholdCount is how many failed probes in a row make a target unhealthy.
	UnhealthyThresholdCount *int64 `json:"unhealthyThresholdCount,omitempty"`
}
