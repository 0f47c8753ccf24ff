package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// VPCEndpointServiceConfiguration offers what is behind load balancers to the endpoints of other VPCs.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ServiceID",type=string,JSONPath=`.status.serviceID`
// +kubebuilder:printcolumn:name="ServiceState",type=string,JSONPath=`.status.serviceState`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type VPCEndpointServiceConfiguration struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   VPCEndpointServiceConfigurationSpec   `json:"spec,omitzero"`
	Status VPCEndpointServiceConfigurationStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (s *VPCEndpointServiceConfiguration) Common() Common {
	return Common{&s.Status.ServiceID, &s.Spec.Tags, &s.Status.ResourceStatus}
}

// VPCEndpointServiceConfigurationList is a list of VPCEndpointServiceConfiguration objects.
// +kubebuilder:object:root=true
type VPCEndpointServiceConfigurationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []VPCEndpointServiceConfiguration `json:"items"`
}

// VPCEndpointServiceConfigurationSpec is the wanted service. It has network or gateway load balancers, never both.
type VPCEndpointServiceConfigurationSpec struct {
	// NetworkLoadBalancerARNs serve Interface endpoints.
	NetworkLoadBalancerARNs []string `json:"networkLoadBalancerARNs,omitempty"`
	// NetworkLoadBalancerRefs name LoadBalancer objects of elbv2.services.k8s.aws, in place of the ARNs.
	NetworkLoadBalancerRefs []services.Reference `json:"networkLoadBalancerRefs,omitempty"`
	// GatewayLoadBalancerARNs serve GatewayLoadBalancer endpoints.
	GatewayLoadBalancerARNs []string `json:"gatewayLoadBalancerARNs,omitempty"`
	// GatewayLoadBalancerRefs name LoadBalancer objects of elbv2.services.k8s.aws, in place of the ARNs.
	GatewayLoadBalancerRefs []services.Reference `json:"gatewayLoadBalancerRefs,omitempty"`
	// AcceptanceRequired makes each new endpoint wait until the service's owner accepts it.
	AcceptanceRequired *bool `json:"acceptanceRequired,omitempty"`
	// AllowedPrincipals are all who may make an endpoint: ARNs of accounts, roles or users, or * for everyone.
	AllowedPrincipals []string `json:"allowedPrincipals,omitempty"`
	// PrivateDNSName is the name by which endpoints may reach the service, once its domain is verified.
	PrivateDNSName string `json:"privateDNSName,omitempty"`
	// SupportedIPAddressTypes holds ipv4, ipv6 or both.
	SupportedIPAddressTypes []string `json:"supportedIPAddressTypes,omitempty"`
	// SupportedRegions are all the other regions whose endpoints may connect. Its own always may.
	SupportedRegions []string `json:"supportedRegions,omitempty"`
	// Tags are put on the service. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// VPCEndpointServiceConfigurationStatus is the service as AWS shows it.
type VPCEndpointServiceConfigurationStatus struct {
	services.ResourceStatus `json:",inline"`

	// ServiceID is the service's ID.
	ServiceID string `json:"serviceID,omitempty"`
	// ServiceName is what an endpoint gives to reach it.
	ServiceName string `json:"serviceName,omitempty"`
	// ServiceState is AWS's word, such as Available.
	ServiceState string `json:"serviceState,omitempty"`
	// ServiceType lists the types of endpoint that it takes.
	ServiceType []EndpointServiceType `json:"serviceType,omitempty"`
	// AvailabilityZones are those of its load balancers.
	AvailabilityZones []string `json:"availabilityZones,omitempty"`
	// BaseEndpointDNSNames are what its endpoints' names end in.
	BaseEndpointDNSNames []string `json:"baseEndpointDNSNames,omitempty"`
	// ManagesVPCEndpoints is true if the service looks after its endpoints.
	ManagesVPCEndpoints *bool `json:"managesVPCEndpoints,omitempty"`
	// PayerResponsibility is ServiceOwner if the endpoints' owners do not pay.
	PayerResponsibility string `json:"payerResponsibility,omitempty"`
	// PrivateDNSNameConfiguration is the record to publish, so that AWS can verify the private name's domain.
	PrivateDNSNameConfiguration *EndpointServiceDNSRecord `json:"privateDNSNameConfiguration,omitempty"`
}

// EndpointServiceType is a type of endpoint that a service takes.
type EndpointServiceType struct {
	// ServiceType is Interface or GatewayLoadBalancer.
	ServiceType string `json:"serviceType,omitempty"`
}

// EndpointServiceDNSRecord proves that a domain belongs to a service's owner.
type EndpointServiceDNSRecord struct {
	// Name is the record's name within the domain.
	Name string `json:"name,omitempty"`
	// State is pendingVerification, verified or failed.
	State string `json:"state,omitempty"`
	// Type is the record's type, such as TXT.
	Type string `json:"type_,omitempty"`
	// Value is what the record must hold.
	Value string `json:"value,omitempty"`
}
