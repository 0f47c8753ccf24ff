package ec2_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

const endpointService = "VPCEndpointServiceConfiguration"

// twoBalancers makes ${balancer} and ${balancer2}.
func twoBalancers(sort elbtypes.LoadBalancerTypeEnum) func(*world) {
	return func(w *world) {
		for name, subnet := range map[string]string{"balancer": w.id("subnet"), "balancer2": w.id("subnet2")} {
			in := elbv2.CreateLoadBalancerInput{Name: &name, Type: sort, Scheme: elbtypes.LoadBalancerSchemeEnumInternal, Subnets: []string{subnet}}
			w.let(name, *awscloud.Call(w, w.ELB.CreateLoadBalancer, in).LoadBalancers[0].LoadBalancerArn)
		}
	}
}

func describeEndpointService(w *world, id string) any {
	return map[string]any{
		"Service": awscloud.Call(w, w.EC2.DescribeVpcEndpointServiceConfigurations,
			ec2.DescribeVpcEndpointServiceConfigurationsInput{ServiceIds: []string{id}}).ServiceConfigurations[0],
		"Allowed": awscloud.Call(w, w.EC2.DescribeVpcEndpointServicePermissions, ec2.DescribeVpcEndpointServicePermissionsInput{ServiceId: &id}).AllowedPrincipals,
	}
}

var _ = register(subject{
	kind: endpointService, describe: describeEndpointService, setUp: twoBalancers(elbtypes.LoadBalancerTypeEnumNetwork),
	spec: `{networkLoadBalancerARNs: ["${balancer}"], acceptanceRequired: false, allowedPrincipals: ["arn:aws:iam::111122223333:root"],
		privateDNSName: api.example.com, supportedIPAddressTypes: [ipv4], supportedRegions: [us-west-2]}`,
	cloud: `{Allowed: [{Principal: "*111122223333:root"}], Service: {NetworkLoadBalancerArns: ["${balancer}"], AcceptanceRequired: false,
		PrivateDnsName: api.example.com, SupportedIpAddressTypes: [ipv4], SupportedRegions: [{Region: us-east-1}, {Region: us-west-2}]}}`,
	status: `{serviceName: "com.amazonaws.vpce.us-east-1.${id}", serviceState: Available, serviceType: [{serviceType: Interface}],
		availabilityZones: [us-east-1a], baseEndpointDNSNames: ["*"], privateDNSNameConfiguration: {type_: TXT, name: "*", value: "vpce:*", state: pendingVerification}}`,
	updates: []update{{
		spec: `{networkLoadBalancerARNs: ["${balancer2}"], acceptanceRequired: true, allowedPrincipals: ["arn:aws:iam::444455556666:root"],
			privateDNSName: null, supportedIPAddressTypes: [ipv4, ipv6], supportedRegions: [eu-west-1]}`,
		cloud: `{Allowed: [{Principal: "*444455556666:root"}], Service: {NetworkLoadBalancerArns: ["${balancer2}"], AcceptanceRequired: true,
			PrivateDnsName: null, SupportedIpAddressTypes: [ipv4, ipv6], SupportedRegions: [{Region: us-east-1}, {Region: eu-west-1}]}}`,
		status: `{availabilityZones: [us-east-1b], privateDNSNameConfiguration: null}`,
	}},
	drifts: []drift{{do: func(w *world, id string) {
		awscloud.Call(w, w.EC2.ModifyVpcEndpointServicePermissions, ec2.ModifyVpcEndpointServicePermissionsInput{ServiceId: &id, AddAllowedPrincipals: []string{"*"}})
		awscloud.Call(w, w.EC2.ModifyVpcEndpointServiceConfiguration, ec2.ModifyVpcEndpointServiceConfigurationInput{ServiceId: &id, AcceptanceRequired: new(false)})
	}}},
	refused: []string{`{networkLoadBalancerARNs: null, gatewayLoadBalancerARNs: ["${balancer}"]}`, `allowedPrincipals: ["111122223333"]`},
	adopted: `{networkLoadBalancerARNs: ["${balancer2}"], allowedPrincipals: ["*444455556666:root"], supportedRegions: [eu-west-1, us-east-1]}`,
}, subject{
	kind: endpointService, variant: "gateway", describe: describeEndpointService,
	setUp: func(w *world) {
		twoBalancers(elbtypes.LoadBalancerTypeEnumGateway)(w)
		w.foreign("LoadBalancer", "appliance", "${balancer2}")
	},
	spec:   `gatewayLoadBalancerARNs: ["${balancer}"]`,
	cloud:  `Service: {GatewayLoadBalancerArns: ["${balancer}"]}`,
	status: `serviceType: [{serviceType: GatewayLoadBalancer}]`,
	updates: []update{{
		spec:  `{gatewayLoadBalancerARNs: null, gatewayLoadBalancerRefs: [{from: {name: appliance}}]}`,
		cloud: `Service: {GatewayLoadBalancerArns: ["${balancer2}"]}`,
	}},
})

func TestAnEndpointWaitsForAcceptanceAndHoldsItsService(t *testing.T) {
	w := newWorld(t)
	w.serve(endpointService, "VPCEndpoint", "VPC", "Subnet", "SecurityGroup")
	twoBalancers(elbtypes.LoadBalancerTypeEnumNetwork)(w)
	endpoint := w.apply("VPCEndpoint", "user", `{vpcEndpointType: Interface, serviceRef: {from: {name: offer}}, vpcRef: {from: {name: home}},
		subnetRefs: [{from: {name: room}}], securityGroupRefs: [{from: {name: guard}}]}`)
	service := w.apply(endpointService, "offer", `networkLoadBalancerRefs: [{from: {name: front}}]`)
	service.awaitTrouble("LoadBalancer", "front", "does not exist")
	w.foreign("LoadBalancer", "front", "${balancer}")
	w.synced("VPC", "home", `cidrBlocks: [10.5.0.0/16]`)
	w.synced("Subnet", "room", `{vpcID: "${home}", cidrBlock: 10.5.0.0/24}`)
	w.synced("SecurityGroup", "guard", `{vpcID: "${home}", name: guard, description: guard}`)
	service.awaitSynced()
	endpoint.awaitTrouble("accept")
	endpoint.awaitStatus(`state: pendingAcceptance`)

	awscloud.Call(w, w.EC2.AcceptVpcEndpointConnections, ec2.AcceptVpcEndpointConnectionsInput{ServiceId: new(service.id()), VpcEndpointIds: []string{endpoint.id()}})
	w.awaitMatch("the endpoint", `{ServiceName: "*.${offer}", VpcId: "${home}", SubnetIds: ["${room}"], Groups: [{GroupId: "${guard}"}]}`,
		func() any { return describeEndpoint(w, endpoint.id()) })
	endpoint.awaitSynced()

	service.Delete()
	service.awaitTrouble("still used by", "${user}")
	endpoint.Remove()
	service.AwaitGone()
	if left := append(w.IDs("vpc-endpoint"), w.IDs("vpc-endpoint-service")...); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
}
