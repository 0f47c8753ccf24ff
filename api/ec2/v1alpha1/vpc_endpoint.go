package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// VPCEndpoint lets a VPC reach a service without the internet.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.vpcEndpointID`
// +kubebuilder:printcolumn:name="state",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type VPCEndpoint struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   VPCEndpointSpec   `json:"spec,omitzero"`
	Status VPCEndpointStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (e *VPCEndpoint) Common() Common {
	return Common{&e.Status.VPCEndpointID, &e.Spec.Tags, &e.Status.ResourceStatus}
}

// VPCEndpointList is a list of VPCEndpoint objects.
// +kubebuilder:object:root=true
type VPCEndpointList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []VPCEndpoint `json:"items"`
}

// VPCEndpointSpec is the wanted endpoint. A setting that is left out stays as AWS has it.
type VPCEndpointSpec struct {
	// VPCID is the VPC that it serves. Give this or VPCRef.
	VPCID string `json:"vpcID,omitempty"`
	// VPCRef names a VPC object.
	VPCRef *services.Reference `json:"vpcRef,omitempty"`
	// VPCEndpointType is Gateway (the default), Interface, GatewayLoadBalancer or ServiceNetwork.
	VPCEndpointType string `json:"vpcEndpointType,omitempty"`
	// ServiceName is the service to reach, such as com.amazonaws.us-east-1.s3.
	ServiceName string `json:"serviceName,omitempty"`
	// ServiceRef names a VPCEndpointServiceConfiguration object, in place of ServiceName.
	ServiceRef *services.Reference `json:"serviceRef,omitempty"`
	// ServiceRegion is where the service runs, if not in the endpoint's region.
	ServiceRegion string `json:"serviceRegion,omitempty"`
	// ServiceNetworkARN is the VPC Lattice network that a ServiceNetwork endpoint reaches.
	ServiceNetworkARN string `json:"serviceNetworkARN,omitempty"`
	// RouteTableIDs are all the tables that route to a Gateway endpoint.
	RouteTableIDs []string `json:"routeTableIDs,omitempty"`
	// RouteTableRefs name RouteTable objects, in place of RouteTableIDs.
	RouteTableRefs []services.Reference `json:"routeTableRefs,omitempty"`
	// SubnetIDs are all the subnets in which the endpoint has a network interface, at most one in each zone.
	SubnetIDs []string `json:"subnetIDs,omitempty"`
	// SubnetRefs name Subnet objects, in place of SubnetIDs.
	SubnetRefs []services.Reference `json:"subnetRefs,omitempty"`
	// SecurityGroupIDs guard the network interfaces. A new endpoint without any gets the VPC's default group.
	SecurityGroupIDs []string `json:"securityGroupIDs,omitempty"`
	// SecurityGroupRefs name SecurityGroup objects, in place of SecurityGroupIDs.
	SecurityGroupRefs []services.Reference `json:"securityGroupRefs,omitempty"`
	// PolicyDocument is an IAM policy in JSON that limits what may pass. A new endpoint without one allows everything.
	PolicyDocument string `json:"policyDocument,omitempty"`
	// PrivateDNSEnabled makes the service's usual name resolve to the endpoint. The VPC needs DNS support and host names.
	PrivateDNSEnabled *bool `json:"privateDNSEnabled,omitempty"`
	// DNSOptions shape the endpoint's DNS records. Those of a ServiceNetwork endpoint cannot change.
	DNSOptions *VPCEndpointDNSOptions `json:"dnsOptions,omitempty"`
	// IPAddressType is ipv4, ipv6 or dualstack.
	IPAddressType string `json:"ipAddressType,omitempty"`
	// Tags are put on the endpoint. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// VPCEndpointDNSOptions shape an endpoint's DNS records.
type VPCEndpointDNSOptions struct {
	// DNSRecordIPType is ipv4, ipv6, dualstack or service-defined.
	DNSRecordIPType string `json:"dnsRecordIPType,omitempty"`
	// PrivateDNSPreference says which domains of a service network get a private zone: ALL_DOMAINS,
	// VERIFIED_DOMAINS_ONLY, VERIFIED_DOMAINS_AND_SPECIFIED_DOMAINS or SPECIFIED_DOMAINS_ONLY.
	PrivateDNSPreference string `json:"privateDNSPreference,omitempty"`
	// PrivateDNSSpecifiedDomains are the domains that the last two preferences mean.
	PrivateDNSSpecifiedDomains []string `json:"privateDNSSpecifiedDomains,omitempty"`
}

// VPCEndpointStatus is the endpoint as AWS shows it.
type VPCEndpointStatus struct {
	services.ResourceStatus `json:",inline"`

	// VPCEndpointID is the endpoint's ID.
	VPCEndpointID string `json:"vpcEndpointID,omitempty"`
	// State is AWS's word, such as available or pendingAcceptance.
	State string `json:"state,omitempty"`
	// CreationTimestamp is when AWS made it.
	CreationTimestamp *metav1.Time `json:"creationTimestamp,omitempty"`
	// DNSEntries are the names that resolve to it.
	DNSEntries []VPCEndpointDNSEntry `json:"dnsEntries,omitempty"`
	// Groups are the security groups of its network interfaces.
	Groups []VPCEndpointGroup `json:"groups,omitempty"`
	// LastError is the last thing that went wrong with it.
	LastError *ErrorDetail `json:"lastError,omitempty"`
	// NetworkInterfaceIDs has an interface for each subnet.
	NetworkInterfaceIDs []string `json:"networkInterfaceIDs,omitempty"`
	// OwnerID is its account.
	OwnerID string `json:"ownerID,omitempty"`
	// RequesterManaged is true if the service looks after the endpoint.
	RequesterManaged *bool `json:"requesterManaged,omitempty"`
}

// VPCEndpointDNSEntry is a name of an endpoint.
type VPCEndpointDNSEntry struct {
	// DNSName is the name.
	DNSName string `json:"dnsName,omitempty"`
	// HostedZoneID is the Route 53 zone that holds it.
	HostedZoneID string `json:"hostedZoneID,omitempty"`
}

// VPCEndpointGroup is a security group of an endpoint.
type VPCEndpointGroup struct {
	// GroupID is the group's ID.
	GroupID string `json:"groupID,omitempty"`
	// GroupName is its name.
	GroupName string `json:"groupName,omitempty"`
}

// ErrorDetail is a failure that AWS reports of a resource.
type ErrorDetail struct {
	// Code is for programs.
	Code string `json:"code,omitempty"`
	// Message is for people.
	Message string `json:"message,omitempty"`
}
