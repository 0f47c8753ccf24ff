package ec2_test

import (
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func describeSubnet(w *world, id string) any {
	return struct {
		types.Subnet
		Tables []types.RouteTable
	}{
		awscloud.Call(w, w.EC2.DescribeSubnets, ec2.DescribeSubnetsInput{SubnetIds: []string{id}}).Subnets[0],
		awscloud.Call(w, w.EC2.DescribeRouteTables, ec2.DescribeRouteTablesInput{Filters: awscloud.Filter("association.subnet-id", id)}).RouteTables,
	}
}

func giveStockVPCOwnIPv6(w *world) {
	in := ec2.AssociateVpcCidrBlockInput{VpcId: new(w.id("vpc")), Ipv6Pool: new("ipv6pool-ec2-0123"), Ipv6CidrBlock: new("2001:db8::/56")}
	awscloud.Call(w, w.EC2.AssociateVpcCidrBlock, in)
}

const subnetOutpost = "arn:aws:outposts:" + region + ":111122223333:outpost/op-0123"

var _ = register(subject{
	kind: "Subnet", describe: describeSubnet, uses: []string{"RouteTable"},
	setUp: func(w *world) {
		giveStockVPCOwnIPv6(w)
		w.synced("RouteTable", "routes", `vpcID: ${vpc}`)
	},
	spec: `{vpcID: ${vpc}, cidrBlock: 10.0.1.9/24, ipv6CIDRBlock: "2001:db8:0:1::/64", availabilityZone: ` + zoneB + `, outpostARN: "` + subnetOutpost + `",
		routeTables: [${table}], mapPublicIPOnLaunch: true, customerOwnedIPv4Pool: ipv4pool-coip-0123}`,
	cloud: `{VpcId: ${vpc}, CidrBlock: 10.0.1.0/24, Ipv6CidrBlockAssociationSet: [{Ipv6CidrBlock: "2001:db8:0:1::/64"}], AvailabilityZone: ` + zoneB + `,
		OutpostArn: "` + subnetOutpost + `", Tables: [{RouteTableId: ${table}}], MapPublicIpOnLaunch: true, CustomerOwnedIpv4Pool: ipv4pool-coip-0123}`,
	status: `{state: available, availableIPAddressCount: 251, ownerID: "${account}", mapCustomerOwnedIPOnLaunch: true, ackResourceMetadata: {arn: "arn:*"},
		ipv6CIDRBlockAssociationSet: [{ipv6CIDRBlockState: {state: associated}}]}`,
	updates: []update{
		{spec: `routeTables: null`, cloud: `Tables: []`},
		{
			spec: `{routeTables: [${table2}], mapPublicIPOnLaunch: null, customerOwnedIPv4Pool: null, assignIPv6AddressOnCreation: true, enableDNS64: true,
				hostnameType: resource-name, enableResourceNameDNSARecord: true, enableResourceNameDNSAAAARecord: true}`,
			cloud: `{Tables: [{RouteTableId: ${table2}}], MapPublicIpOnLaunch: false, MapCustomerOwnedIpOnLaunch: false, AssignIpv6AddressOnCreation: true, EnableDns64: true,
				PrivateDnsNameOptionsOnLaunch: {HostnameType: resource-name, EnableResourceNameDnsARecord: true, EnableResourceNameDnsAAAARecord: true}}`,
			status: `privateDNSNameOptionsOnLaunch: {hostnameType: resource-name, enableResourceNameDNSARecord: true, enableResourceNameDNSAAAARecord: true}`,
		},
		{spec: `{routeTables: null, routeTableRefs: [{from: {name: routes}}]}`, cloud: `Tables: [{RouteTableId: ${routes}}]`},
	},
	drifts: []drift{{do: func(w *world, id string) {
		awscloud.Call(w, w.EC2.ModifySubnetAttribute, ec2.ModifySubnetAttributeInput{SubnetId: &id, MapPublicIpOnLaunch: &types.AttributeBooleanValue{Value: new(true)}})
	}}},
	refused: []string{`cidrBlock: 10.0.2.0/24`, `availabilityZone: ` + zoneA, `vpcID: ${vpc2}`},
	adopted: `{vpcID: ${vpc}, cidrBlock: 10.0.1.0/24, routeTables: [${routes}], enableDNS64: true}`,
}, subject{
	kind: "Subnet", variant: "ipv6-only", describe: describeSubnet, setUp: giveStockVPCOwnIPv6,
	spec:  `{vpcID: ${vpc}, ipv6Native: true, ipv6CIDRBlock: "2001:db8:0:1::/64", availabilityZoneID: use1-az2}`,
	cloud: `{Ipv6Native: true, CidrBlock: null, AvailabilityZoneId: use1-az2, AssignIpv6AddressOnCreation: true}`,
})
