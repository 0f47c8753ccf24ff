package ec2_test

import (
	"net/netip"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func describeRouteTable(w *world, id string) any {
	return awscloud.Call(w, w.EC2.DescribeRouteTables, ec2.DescribeRouteTablesInput{RouteTableIds: []string{id}}).RouteTables[0]
}

// makeRouteTargets makes one of each sort of target that the sandbox simulates, but for endpoints.
func makeRouteTargets(w *world) {
	vpc, subnet := new(w.id("vpc")), new(w.id("subnet"))
	w.let("carrier", *awscloud.Call(w, w.EC2.CreateCarrierGateway, ec2.CreateCarrierGatewayInput{VpcId: vpc}).CarrierGateway.CarrierGatewayId)
	w.let("interface", *awscloud.Call(w, w.EC2.CreateNetworkInterface, ec2.CreateNetworkInterfaceInput{SubnetId: subnet}).NetworkInterface.NetworkInterfaceId)
	image := awscloud.Call(w, w.EC2.DescribeImages, ec2.DescribeImagesInput{Filters: awscloud.Filter("architecture", "x86_64")}).Images[0].ImageId
	launch := ec2.RunInstancesInput{ImageId: image, InstanceType: "t3.small", SubnetId: subnet, MinCount: new(int32(1)), MaxCount: new(int32(1))}
	w.let("instance", *awscloud.Call(w, w.EC2.RunInstances, launch).Instances[0].InstanceId)
	w.synced("InternetGateway", "internet", `vpc: ${vpc}`)
	w.synced("EgressOnlyInternetGateway", "egress", `vpcID: ${vpc}`)
	w.synced("NATGateway", "nat", `{subnetID: ${subnet}, connectivityType: private}`)
	w.synced("VPCPeeringConnection", "peer", `{vpcID: ${vpc}, peerVPCID: ${vpc2}, acceptRequest: true}`)
	w.synced("ManagedPrefixList", "offices", `{name: offices, addressFamily: IPv4, maxEntries: 2}`)
	w.synced("TransitGateway", "hub", `description: hub`)
	w.synced("TransitGatewayVPCAttachment", "spoke", `{transitGatewayID: ${hub}, vpcID: ${vpc}, subnetIDs: [${subnet}]}`)
}

var _ = register(subject{
	kind: "RouteTable", describe: describeRouteTable,
	setUp: func(w *world) {
		in := ec2.CreateNetworkInterfaceInput{SubnetId: new(w.id("subnet"))}
		w.let("interface", *awscloud.Call(w, w.EC2.CreateNetworkInterface, in).NetworkInterface.NetworkInterfaceId)
	},
	spec:   `{vpcID: ${vpc}, routes: [{destinationCIDRBlock: 0.0.0.0/0, gatewayID: ${gateway}}, {destinationCIDRBlock: 172.16.1.1/16, gatewayID: vgw-1}]}`,
	cloud:  `{VpcId: ${vpc}, Routes: [{GatewayId: local}, {DestinationCidrBlock: 0.0.0.0/0, GatewayId: ${gateway}}, {DestinationCidrBlock: 172.16.0.0/16}]}`,
	status: `{ownerID: "${account}", routeStatuses: [{origin: CreateRouteTable}, {gatewayID: ${gateway}, state: active}, {gatewayID: vgw-1}]}`,
	updates: []update{{
		spec:  `routes: [{destinationCIDRBlock: 0.0.0.0/0, networkInterfaceID: ${interface}}, {destinationCIDRBlock: 10.0.0.0/16, networkInterfaceID: ${interface}}]`,
		cloud: `Routes: [{NetworkInterfaceId: ${interface}}, {NetworkInterfaceId: ${interface}}]`,
	}, {
		spec:  `routes: [{destinationCIDRBlock: 0.0.0.0/0, gatewayID: ${gateway}}]`,
		cloud: `Routes: [{GatewayId: local}, {GatewayId: ${gateway}}]`,
	}},
	drifts: []drift{{do: func(w *world, id string) {
		awscloud.Call(w, w.EC2.DeleteRoute, ec2.DeleteRouteInput{RouteTableId: &id, DestinationCidrBlock: new("0.0.0.0/0")})
		awscloud.Call(w, w.EC2.CreateRoute, ec2.CreateRouteInput{RouteTableId: &id, DestinationIpv6CidrBlock: new("::/0"), GatewayId: new(w.id("gateway"))})
	}}},
	refused: []string{
		`vpcID: ${vpc2}`, `routes: [{gatewayID: igw-1}]`, `routes: [{destinationCIDRBlock: 0.0.0.0/0}]`, `routes: [{destinationCIDRBlock: 0.0.0.0/0, natGatewayID: igw-1}]`,
		`routes: [{destinationCIDRBlock: 1.0.0.0/8, gatewayID: igw-1}, {destinationCIDRBlock: 1.2.3.4/8, gatewayID: igw-2}]`,
	},
	adopted: `{vpcID: ${vpc}, routes: [{destinationCIDRBlock: 0.0.0.0/0, gatewayID: ${gateway}}]}`,
})

func TestRoutesReachEverySortOfTargetAndLeaveOthersRoutesAlone(t *testing.T) {
	w := newWorld(t)
	w.serve("RouteTable", "InternetGateway", "EgressOnlyInternetGateway", "NATGateway", "VPCPeeringConnection", "ManagedPrefixList", "TransitGateway", "TransitGatewayVPCAttachment")
	makeRouteTargets(w)
	o := w.synced("RouteTable", "routes", `{vpcID: ${vpc}, routes: [{destinationCIDRBlock: 0.0.0.0/0, gatewayRef: {from: {name: internet}}}]}`)
	w.Account.PropagateRoute(region, o.id(), "vgw-1", netip.MustParsePrefix("192.168.0.0/16"))
	awscloud.Call(w, w.EC2.CreateVpcEndpoint, ec2.CreateVpcEndpointInput{
		VpcId: new(w.id("vpc")), ServiceName: new("com.amazonaws." + region + ".s3"), RouteTableIds: []string{o.id()},
	})
	o.settle()
	since := w.Record()
	o.edit(`routes: [{destinationCIDRBlock: 0.0.0.0/0, natGatewayRef: {from: {name: nat}}}, {destinationCIDRBlock: 10.0.0.0/16, gatewayID: local},
		{destinationIPv6CIDRBlock: "::/0", egressOnlyInternetGatewayID: ${egress}}, {destinationPrefixListID: ${offices}, transitGatewayRef: {from: {name: hub}}},
		{destinationCIDRBlock: 10.1.0.0/16, vpcPeeringConnectionRef: {from: {name: peer}}}, {destinationCIDRBlock: 10.2.0.0/16, carrierGatewayID: ${carrier}},
		{destinationCIDRBlock: 10.3.0.0/16, instanceID: ${instance}}, {destinationCIDRBlock: 10.4.0.0/16, localGatewayID: lgw-1},
		{destinationCIDRBlock: 10.5.0.0/16, coreNetworkARN: "arn:aws:networkmanager::1:core-network/c"}, {destinationCIDRBlock: 10.6.0.0/16, natGatewayID: ${nat}},
		{destinationCIDRBlock: 10.7.0.0/16, transitGatewayID: ${hub}}, {destinationCIDRBlock: 10.8.0.0/16, vpcPeeringConnectionID: ${peer}}]`)
	o.awaitStatus(`{propagatingVGWs: [{gatewayID: vgw-1}], routeStatuses: [{gatewayID: local}, {gatewayID: vgw-1}, {gatewayID: vpce-*},
		{natGatewayID: ${nat}}, {natGatewayID: ${nat}}, {egressOnlyInternetGatewayID: ${egress}}, {destinationPrefixListID: ${offices}, transitGatewayID: ${hub}},
		{transitGatewayID: ${hub}}, {vpcPeeringConnectionID: ${peer}}, {vpcPeeringConnectionID: ${peer}}, {carrierGatewayID: ${carrier}},
		{instanceID: ${instance}, networkInterfaceID: eni-*}, {localGatewayID: lgw-1}, {coreNetworkARN: arn*}]}`)
	w.resync(o.awaitSynced())
	harness.Equal(w, "routes that were deleted", len(since().Of("DeleteRoute")), 0)
}

// The gateway's table leads to an endpoint that cannot be made yet.
func TestAnEdgeTableIsMadeBeforeItsEndpoint(t *testing.T) {
	w := newWorld(t)
	w.serve("RouteTable", "InternetGateway", "VPCEndpoint")
	gateway := w.apply("InternetGateway", "internet", `{vpc: ${vpc}, routeTableRefs: [{from: {name: edge}}]}`)
	edge := w.apply("RouteTable", "edge", `{vpcID: ${vpc}, routes: [{destinationCIDRBlock: 10.0.251.0/24, vpcEndpointRef: {from: {name: firewall}}}]}`)
	gateway.awaitSynced()
	edge.awaitTrouble("vpcEndpointRef")

	in := elbv2.CreateLoadBalancerInput{Name: new("firewall"), Type: "gateway", Subnets: []string{w.id("subnet")}}
	balancer := awscloud.Call(w, w.ELB.CreateLoadBalancer, in).LoadBalancers[0].LoadBalancerArn
	offer := ec2.CreateVpcEndpointServiceConfigurationInput{GatewayLoadBalancerArns: []string{*balancer}, AcceptanceRequired: new(false)}
	w.let("service", *awscloud.Call(w, w.EC2.CreateVpcEndpointServiceConfiguration, offer).ServiceConfiguration.ServiceName)
	w.synced("VPCEndpoint", "firewall", `{vpcID: ${vpc}, vpcEndpointType: GatewayLoadBalancer, serviceName: ${service}, subnetIDs: [${subnet}]}`)
	edge.awaitStatus(`{associations: [{gatewayID: ${internet}}], routeStatuses: [{gatewayID: local}, {gatewayID: ${firewall}}]}`)
	edge.edit(`routes: [{destinationCIDRBlock: 10.0.251.0/24, vpcEndpointID: ${firewall}}]`)
	w.resync(edge.awaitSynced(), gateway)
}

func TestWhatCameWithTheVPCOutlivesItsObject(t *testing.T) {
	w := newWorld(t)
	w.serve("RouteTable", "NetworkACL")
	w.id("subnet")
	inVPC, before := awscloud.Filter("vpc-id", w.id("vpc")), w.Fingerprint()
	for kind, id := range map[string]*string{
		"RouteTable": awscloud.Call(w, w.EC2.DescribeRouteTables, ec2.DescribeRouteTablesInput{Filters: inVPC}).RouteTables[0].RouteTableId,
		"NetworkACL": awscloud.Call(w, w.EC2.DescribeNetworkAcls, ec2.DescribeNetworkAclsInput{Filters: inVPC}).NetworkAcls[0].NetworkAclId,
	} {
		for _, name := range []string{"first", "second"} {
			w.draft(kind, name, "").adopting(*id).create().awaitSynced().Remove()
		}
	}
	harness.Equal(w, "the cloud", w.Fingerprint(), before)
}
