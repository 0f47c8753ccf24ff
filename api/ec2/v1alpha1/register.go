package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of this package's kinds.
var GroupVersion = schema.GroupVersion{Group: "ec2.services.k8s.aws", Version: "v1alpha1"}

// AddToScheme registers this package's kinds with a scheme.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&VPC{}, &VPCList{}, &Subnet{}, &SubnetList{}, &DHCPOptions{}, &DHCPOptionsList{}, &SecurityGroup{}, &SecurityGroupList{},
		&RouteTable{}, &RouteTableList{},
		&InternetGateway{}, &InternetGatewayList{},
		&NATGateway{}, &NATGatewayList{},
		&ElasticIPAddress{}, &ElasticIPAddressList{},
		&NetworkACL{}, &NetworkACLList{},
		&EgressOnlyInternetGateway{}, &EgressOnlyInternetGatewayList{},
		&FlowLog{}, &FlowLogList{},
		&VPCEndpoint{}, &VPCEndpointList{},
		&VPCEndpointServiceConfiguration{}, &VPCEndpointServiceConfigurationList{},
		&Instance{}, &InstanceList{},
		&LaunchTemplate{}, &LaunchTemplateList{},
		&CapacityReservation{}, &CapacityReservationList{},
		&ManagedPrefixList{}, &ManagedPrefixListList{},
		&TransitGateway{}, &TransitGatewayList{},
		&TransitGatewayVPCAttachment{}, &TransitGatewayVPCAttachmentList{},
		&VPCPeeringConnection{}, &VPCPeeringConnectionList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
