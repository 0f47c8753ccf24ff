package v1beta2

// DefaultAPIServerPort is the port on which control-plane machines serve the Kubernetes API.
const DefaultAPIServerPort = 6443

// AWSLoadBalancerSpec is a load balancer in front of the API servers.
type AWSLoadBalancerSpec struct {
	// Name replaces the generated name. An existing load balancer of this name is used as it is. It cannot change.
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9]([A-Za-z0-9]{0,31}|[-A-Za-z0-9]{0,30}[A-Za-z0-9])$`
	Name *string `json:"name,omitempty"`

	// Scheme says whether the internet can reach it. It cannot change.
	// +kubebuilder:default=internet-facing
	// +kubebuilder:validation:Enum=internet-facing;internal
	Scheme *ELBScheme `json:"scheme,omitempty"`

	// CrossZoneLoadBalancing spreads traffic over the machines of all zones.
	CrossZoneLoadBalancing bool `json:"crossZoneLoadBalancing,omitempty"`

	// Subnets are the IDs of its subnets. The default is one of the cluster's in each zone.
	Subnets []string `json:"subnets,omitempty"`

	// HealthCheckProtocol is how the API servers are probed. The default is TCP; SSL is for classic only.
	// +kubebuilder:validation:Enum=TCP;SSL;HTTP;HTTPS;TLS;UDP
	HealthCheckProtocol *ELBProtocol `json:"healthCheckProtocol,omitempty"`

	// HealthCheck tunes the timing of the probes.
	HealthCheck *TargetGroupHealthCheckAPISpec `json:"healthCheck,omitempty"`

	// AdditionalSecurityGroups are the IDs of further groups to attach.
	AdditionalSecurityGroups []string `json:"additionalSecurityGroups,omitempty"`

	// AdditionalListeners forward further ports to the control-plane machines. NLB only.
	// +listType=map
	// +listMapKey=port
	AdditionalListeners []AdditionalListenerSpec `json:"additionalListeners,omitempty"`

	// IngressRules replace the rule that opens the API to every address.
	IngressRules []IngressRule `json:"ingressRules,omitempty"`

	// LoadBalancerType is classic, nlb or disabled; alb and elb cannot carry TCP and are refused. It cannot change.
	// +kubebuilder:default=classic
	// +kubebuilder:validation:Enum=classic;elb;alb;nlb;disabled
	LoadBalancerType LoadBalancerType `json:"loadBalancerType,omitempty"`

	// DisableHostsRewrite has no effect.
	DisableHostsRewrite bool `json:"disableHostsRewrite,omitempty"`

	// PreserveClientIP shows the API servers the client's own address. NLB only.
	PreserveClientIP bool `json:"preserveClientIP,omitempty"`

	// TargetGroupIPType is the address family by which the API servers are reached. NLB only. It cannot change.
	// +kubebuilder:validation:Enum=ipv4;ipv6
	TargetGroupIPType *TargetGroupIPType `json:"targetGroupIPType,omitempty"`

	// DNSResolutionCheck says whether the cluster waits for the load balancer's name to resolve.
	DNSResolutionCheck *AWSLoadBalancerDNSResolutionCheck `json:"dnsResolutionCheck,omitempty"`
}

// LoadBalancerType is a type of load balancer.
type LoadBalancerType string

// The values of LoadBalancerType.
const (
	LoadBalancerTypeClassic  LoadBalancerType = "classic"
	LoadBalancerTypeELB      LoadBalancerType = "elb"
	LoadBalancerTypeALB      LoadBalancerType = "alb"
	LoadBalancerTypeNLB      LoadBalancerType = "nlb"
	LoadBalancerTypeDisabled LoadBalancerType = "disabled"
)

// ELBScheme says from where a load balancer can be reached.
type ELBScheme string

// The values of ELBScheme.
const (
	ELBSchemeInternetFacing ELBScheme = "internet-facing"
	ELBSchemeInternal       ELBScheme = "internal"
)

// ELBProtocol is the protocol of a listener or a health check.
type ELBProtocol string

// The values of ELBProtocol.
const (
	ELBProtocolTCP   ELBProtocol = "TCP"
	ELBProtocolSSL   ELBProtocol = "SSL"
	ELBProtocolHTTP  ELBProtocol = "HTTP"
	ELBProtocolHTTPS ELBProtocol = "HTTPS"
	ELBProtocolTLS   ELBProtocol = "TLS"
	ELBProtocolUDP   ELBProtocol = "UDP"
)

// TargetGroupIPType is the address family of a target group.
type TargetGroupIPType string

// The values of TargetGroupIPType.
const (
	TargetGroupIPTypeIPv4 TargetGroupIPType = "ipv4"
	TargetGroupIPTypeIPv6 TargetGroupIPType = "ipv6"
)

// AWSLoadBalancerDNSResolutionCheck says whether to wait for a name to resolve.
// +kubebuilder:validation:Enum=None;Enabled
type AWSLoadBalancerDNSResolutionCheck string

// The values of AWSLoadBalancerDNSResolutionCheck.
const (
	AWSLoadBalancerDNSResolutionCheckNone    AWSLoadBalancerDNSResolutionCheck = "None"
	AWSLoadBalancerDNSResolutionCheckEnabled AWSLoadBalancerDNSResolutionCheck = "Enabled"
)

// TargetGroupHealthCheckAPISpec is the timing of a health check.
type TargetGroupHealthCheckAPISpec struct {
	// IntervalSeconds is the time between probes.
	// +kubebuilder:validation:Minimum=5
	// +kubebuilder:validation:Maximum=300
	IntervalSeconds *int64 `json:"intervalSeconds,omitempty"`

	// TimeoutSeconds is the time after which a probe has failed.
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=120
	TimeoutSeconds *int64 `json:"timeoutSeconds,omitempty"`

	// ThresholdCount is how many good probes in a row make a target healthy.
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=10
	ThresholdCount *int64 `json:"thresholdCount,omitempty"`

	// UnhealthyThresholdCount is how many failed probes in a row make a target unhealthy.
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=10
	UnhealthyThresholdCount *int64 `json:"unhealthyThresholdCount,omitempty"`
}

// AdditionalListenerSpec forwards one more port to the control-plane machines.
type AdditionalListenerSpec struct {
	// Port is the port on both the load balancer and the machines.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +required
	Port int64 `json:"port"`

	// Protocol is the listener's protocol.
	// +kubebuilder:default=TCP
	// +kubebuilder:validation:Enum=TCP
	Protocol ELBProtocol `json:"protocol,omitempty"`

	// HealthCheck says how the port is probed.
	HealthCheck *TargetGroupHealthCheckAdditionalSpec `json:"healthCheck,omitempty"`

	// TargetGroupIPType is the address family by which the machines are reached.
	// +kubebuilder:validation:Enum=ipv4;ipv6
	TargetGroupIPType *TargetGroupIPType `json:"targetGroupIPType,omitempty"`
}

// TargetGroupHealthCheckAdditionalSpec is the health check of an additional listener.
type TargetGroupHealthCheckAdditionalSpec struct {
	// Protocol is the probe's protocol. The default is the listener's.
	// +kubebuilder:validation:Enum=TCP;HTTP;HTTPS
	Protocol *string `json:"protocol,omitempty"`

	// Port is the port to probe. The default is the listener's.
	Port *string `json:"port,omitempty"`

	// Path is what an HTTP or HTTPS probe asks for.
	Path *string `json:"path,omitempty"`

	// IntervalSeconds is the time between probes.
	// +kubebuilder:validation:Minimum=5
	// +kubebuilder:validation:Maximum=300
	IntervalSeconds *int64 `json:"intervalSeconds,omitempty"`

	// TimeoutSeconds is the time after which a probe has failed.
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=120
	TimeoutSeconds *int64 `json:"timeoutSeconds,omitempty"`

	// ThresholdCount is how many good probes in a row make a target healthy.
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=10
	ThresholdCount *int64 `json:"thresholdCount,omitempty"`

	// UnhealthyThresholdCount is how many failed probes in a row make a target unhealthy.
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=10
	UnhealthyThresholdCount *int64 `json:"unhealthyThresholdCount,omitempty"`
}
