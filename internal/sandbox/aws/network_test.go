package aws_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/capstan-infra/capstan/internal/sandbox/aws"
)

func (w *world) describeVPC(id *string) types.Vpc {
	return must(w.ec2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{*id}})).Vpcs[0]
}

func (w *world) routeTable(vpc *string) *string {
	return must(w.ec2.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{VpcId: vpc})).RouteTable.RouteTableId
}

func (w *world) routes(table *string) []types.Route {
	return must(w.ec2.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{RouteTableIds: []string{*table}})).RouteTables[0].Routes
}

// dualStack makes a VPC with a block from Amazon, a dual-stack subnet and an IPv6-only one.
func (w *world) dualStack() (vpc, dual, native *string) {
	made := must(w.ec2.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16"), AmazonProvidedIpv6CidrBlock: new(true)})).Vpc
	want(w, made.Ipv6CidrBlockAssociationSet[0].Ipv6CidrBlockState.State, types.VpcCidrBlockStateCodeAssociating)
	stem := strings.TrimSuffix(*w.describeVPC(made.VpcId).Ipv6CidrBlockAssociationSet[0].Ipv6CidrBlock, "0::/56")
	return made.VpcId,
		must(w.ec2.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: made.VpcId, CidrBlock: new("10.0.0.0/24"), Ipv6CidrBlock: new(stem + "1::/64")})).Subnet.SubnetId,
		must(w.ec2.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: made.VpcId, Ipv6Native: new(true), Ipv6CidrBlock: new(stem + "2::/64")})).Subnet.SubnetId
}

func TestIPv6(t *testing.T) {
	w := newWorld(t, aws.Options{})
	vpc, dual, native := w.dualStack()
	only := w.instance(w.launch(w.launchInput(native)))
	want(w, only.PrivateIpAddress, nil)
	want(w, len(only.NetworkInterfaces[0].Ipv6Addresses), 1)

	in := w.launchInput(nil)
	in.NetworkInterfaces = []types.InstanceNetworkInterfaceSpecification{{SubnetId: dual, PrimaryIpv6: new(true)}}
	want(w, code(w.ec2.RunInstances(ctx, in)), "InvalidParameterValue")
	in.NetworkInterfaces[0].Ipv6AddressCount = new(int32(1))
	both := w.instance(w.launch(in))
	want(w, *both.Ipv6Address, *both.NetworkInterfaces[0].Ipv6Addresses[0].Ipv6Address)

	plain := w.subnet(vpc, "10.0.1.0/24", "b")
	dns64 := &ec2.ModifySubnetAttributeInput{SubnetId: plain, EnableDns64: &types.AttributeBooleanValue{Value: new(true)}}
	want(w, code(w.ec2.ModifySubnetAttribute(ctx, dns64)), "InvalidParameterValue")
	block := strings.Replace(*w.describeVPC(vpc).Ipv6CidrBlockAssociationSet[0].Ipv6CidrBlock, "/56", "/64", 1)
	association := must(w.ec2.AssociateSubnetCidrBlock(ctx, &ec2.AssociateSubnetCidrBlockInput{SubnetId: plain, Ipv6CidrBlock: &block})).Ipv6CidrBlockAssociation
	must(w.ec2.DisassociateSubnetCidrBlock(ctx, &ec2.DisassociateSubnetCidrBlockInput{AssociationId: association.AssociationId}))
	must(w.ec2.AssociateSubnetCidrBlock(ctx, &ec2.AssociateSubnetCidrBlockInput{SubnetId: plain, Ipv6CidrBlock: &block}))
	want(w, code(w.ec2.ModifySubnetAttribute(ctx, dns64)), "")

	gateway := must(w.ec2.CreateEgressOnlyInternetGateway(ctx, &ec2.CreateEgressOnlyInternetGatewayInput{VpcId: vpc})).EgressOnlyInternetGateway.EgressOnlyInternetGatewayId
	table := w.routeTable(vpc)
	route := &ec2.CreateRouteInput{RouteTableId: table, EgressOnlyInternetGatewayId: gateway, DestinationCidrBlock: new("0.0.0.0/0")}
	want(w, code(w.ec2.CreateRoute(ctx, route)), "InvalidParameterValue")
	route.DestinationCidrBlock, route.DestinationIpv6CidrBlock = nil, new("::/0")
	must(w.ec2.CreateRoute(ctx, route))
	must(w.ec2.DeleteEgressOnlyInternetGateway(ctx, &ec2.DeleteEgressOnlyInternetGatewayInput{EgressOnlyInternetGatewayId: gateway}))
	want(w, w.routes(table)[2].State, types.RouteStateBlackhole)
}

func TestPoolsAndAmazonBlocksLeaveFingerprintsEqual(t *testing.T) {
	options := aws.Options{StateFile: filepath.Join(t.TempDir(), "state")}
	first := newWorld(t, options)
	for _, w := range []*world{first, first.as("other")} {
		w.dualStack()
		must(w.ec2.AllocateAddress(ctx, &ec2.AllocateAddressInput{PublicIpv4Pool: new(w.account.AddPublicPool(aws.DefaultRegion, 1))}))
		must(w.ec2.CreateVpc(ctx, &ec2.CreateVpcInput{
			Ipv4IpamPoolId: new(w.account.AddIPAMPool(aws.DefaultRegion, "pool", "10.8.0.0/15")), Ipv4NetmaskLength: new(int32(16)),
		}))
	}
	reloaded := newWorld(t, options).as("other")
	want(first, strings.Join(reloaded.account.Fingerprint(""), "\n"), strings.Join(first.account.Fingerprint(""), "\n"))
}

func TestIPAMAndSecondaryBlocks(t *testing.T) {
	w := newWorld(t, aws.Options{})
	w.account.AddIPAMPool(aws.DefaultRegion, "four", "10.8.0.0/15")
	six := w.account.AddIPAMPool(aws.DefaultRegion, "six", "2001:db8::/48")
	four := must(w.ec2.DescribeIpamPools(ctx, &ec2.DescribeIpamPoolsInput{Filters: where("tag:Name", "four")})).IpamPools[0].IpamPoolId
	in := &ec2.CreateVpcInput{Ipv4IpamPoolId: four, Ipv4NetmaskLength: new(int32(16)), Ipv6IpamPoolId: &six, Ipv6NetmaskLength: new(int32(56))}
	must(w.ec2.CreateVpc(ctx, in))
	vpc := must(w.ec2.CreateVpc(ctx, in)).Vpc
	want(w, *vpc.CidrBlock+" "+*vpc.Ipv6CidrBlockAssociationSet[0].Ipv6CidrBlock, "10.9.0.0/16 2001:db8:0:100::/56")
	want(w, code(w.ec2.CreateVpc(ctx, in)), "InsufficientCidrBlocks")

	table := w.routeTable(vpc.VpcId)
	for block, refusal := range map[string]string{"10.9.1.0/24": "CidrConflict", "192.168.0.0/16": "InvalidVpc.Range", "100.64.0.0/16": ""} {
		want(w, code(w.ec2.AssociateVpcCidrBlock(ctx, &ec2.AssociateVpcCidrBlockInput{VpcId: vpc.VpcId, CidrBlock: &block})), refusal)
	}
	want(w, len(w.routes(table)), 3)
	subnet := w.subnet(vpc.VpcId, "100.64.0.0/24", "a")
	drop := &ec2.DisassociateVpcCidrBlockInput{AssociationId: w.describeVPC(vpc.VpcId).CidrBlockAssociationSet[1].AssociationId}
	want(w, code(w.ec2.DisassociateVpcCidrBlock(ctx, drop)), "InvalidCidrBlock.InUse")
	must(w.ec2.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: subnet}))
	must(w.ec2.DisassociateVpcCidrBlock(ctx, drop))
	want(w, len(w.routes(table)), 2)
}

func TestEdgeZones(t *testing.T) {
	w := newWorld(t, aws.Options{})
	local := must(w.ec2.DescribeAvailabilityZones(ctx, &ec2.DescribeAvailabilityZonesInput{Filters: where("zone-type", "local-zone")})).AvailabilityZones[0]
	want(w, *local.ZoneName+" "+*local.ParentZoneName, "us-east-1-nyc-1a us-east-1b")
	vpc := w.vpc()
	subnet := w.subnet(vpc, "10.0.0.0/24", "-wl1-bos-wlz-1")
	want(w, code(w.ec2.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{SubnetId: subnet, ConnectivityType: types.ConnectivityTypePrivate})), "NotAvailableInZone")

	gateway := must(w.ec2.CreateCarrierGateway(ctx, &ec2.CreateCarrierGatewayInput{VpcId: vpc})).CarrierGateway.CarrierGatewayId
	table := w.routeTable(vpc)
	must(w.ec2.CreateRoute(ctx, &ec2.CreateRouteInput{RouteTableId: table, CarrierGatewayId: gateway, DestinationCidrBlock: new("0.0.0.0/0")}))
	want(w, *w.routes(table)[1].CarrierGatewayId, *gateway)

	in := w.launchInput(nil)
	in.NetworkInterfaces = []types.InstanceNetworkInterfaceSpecification{{SubnetId: subnet, AssociatePublicIpAddress: new(true)}}
	want(w, code(w.ec2.RunInstances(ctx, in)), "InvalidParameterValue")
	in.NetworkInterfaces = []types.InstanceNetworkInterfaceSpecification{{SubnetId: subnet, AssociateCarrierIpAddress: new(true)}}
	want(w, w.instance(w.launch(in)).NetworkInterfaces[0].Association.CarrierIp != nil, true)
}

func TestGatewayEndpoints(t *testing.T) {
	w := newWorld(t, aws.Options{})
	vpc := w.vpc()
	first, second := w.routeTable(vpc), w.routeTable(vpc)
	in := &ec2.CreateVpcEndpointInput{VpcId: vpc, ServiceName: new("com.amazonaws.us-east-1.s3"), RouteTableIds: []string{*first}, ClientToken: new("token")}
	id := must(w.ec2.CreateVpcEndpoint(ctx, in)).VpcEndpoint.VpcEndpointId
	want(w, *must(w.ec2.CreateVpcEndpoint(ctx, in)).VpcEndpoint.VpcEndpointId, *id)
	in.ClientToken = nil
	want(w, code(w.ec2.CreateVpcEndpoint(ctx, in)), "RouteAlreadyExists")

	must(w.ec2.ModifyVpcEndpoint(ctx, &ec2.ModifyVpcEndpointInput{VpcEndpointId: id, AddRouteTableIds: []string{*second}, RemoveRouteTableIds: []string{*first}}))
	want(w, len(w.routes(first)), 1)
	want(w, *w.routes(second)[1].GatewayId, *id)
	failed := must(w.ec2.DeleteVpcEndpoints(ctx, &ec2.DeleteVpcEndpointsInput{VpcEndpointIds: []string{*id, "vpce-0"}})).Unsuccessful
	want(w, *failed[0].ResourceId, "vpce-0")
	want(w, len(w.routes(second)), 1)
}

func TestDualStackBalancerAtAnElasticIP(t *testing.T) {
	w := newWorld(t, aws.Options{})
	vpc, dual, _ := w.dualStack()
	w.gateway(vpc)
	address := must(w.ec2.AllocateAddress(ctx, nil))
	balancer := must(w.elbv2.CreateLoadBalancer(ctx, &elbv2.CreateLoadBalancerInput{
		Name: new("api"), Type: elbtypes.LoadBalancerTypeEnumNetwork, SubnetMappings: []elbtypes.SubnetMapping{{SubnetId: dual, AllocationId: address.AllocationId}},
	})).LoadBalancers[0]
	want(w, *balancer.AvailabilityZones[0].LoadBalancerAddresses[0].IpAddress, *address.PublicIp)
	want(w, code(w.ec2.ReleaseAddress(ctx, &ec2.ReleaseAddressInput{AllocationId: address.AllocationId})), "InvalidIPAddress.InUse")

	group := must(w.elbv2.CreateTargetGroup(ctx, &elbv2.CreateTargetGroupInput{
		Name: new("api"), VpcId: vpc, Protocol: elbtypes.ProtocolEnumTcp, Port: new(int32(6443)), IpAddressType: elbtypes.TargetGroupIpAddressTypeEnumIpv6,
	})).TargetGroups[0].TargetGroupArn
	listen := &elbv2.CreateListenerInput{
		LoadBalancerArn: balancer.LoadBalancerArn, Protocol: elbtypes.ProtocolEnumTcp, Port: new(int32(6443)),
		DefaultActions: []elbtypes.Action{{Type: elbtypes.ActionTypeEnumForward, TargetGroupArn: group}},
	}
	want(w, code(w.elbv2.CreateListener(ctx, listen)), "InvalidConfigurationRequest")
	must(w.elbv2.SetIpAddressType(ctx, &elbv2.SetIpAddressTypeInput{LoadBalancerArn: balancer.LoadBalancerArn, IpAddressType: elbtypes.IpAddressTypeDualstack}))
	must(w.elbv2.CreateListener(ctx, listen))

	targets := []elbtypes.TargetDescription{{Id: new(w.launch(w.launchInput(dual)))}}
	want(w, code(w.elbv2.RegisterTargets(ctx, &elbv2.RegisterTargetsInput{TargetGroupArn: group, Targets: targets})), "InvalidTarget")
}
