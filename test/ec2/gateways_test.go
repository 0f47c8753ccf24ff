package ec2_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func describeInternetGateway(w *world, id string) any {
	return map[string]any{
		"Gateway": awscloud.Call(w, w.EC2.DescribeInternetGateways, ec2.DescribeInternetGatewaysInput{InternetGatewayIds: []string{id}}).InternetGateways[0],
		"Tables":  awscloud.Call(w, w.EC2.DescribeRouteTables, ec2.DescribeRouteTablesInput{Filters: awscloud.Filter("association.gateway-id", id)}).RouteTables,
	}
}

func describeNATGateway(w *world, id string) any {
	return awscloud.Call(w, w.EC2.DescribeNatGateways, ec2.DescribeNatGatewaysInput{NatGatewayIds: []string{id}}).NatGateways[0]
}

func describeElasticIP(w *world, id string) any {
	return awscloud.Call(w, w.EC2.DescribeAddresses, ec2.DescribeAddressesInput{AllocationIds: []string{id}}).Addresses[0]
}

func prepareForPublicNAT(w *world) {
	w.id("gateway")
	for _, name := range []string{"ip", "ip2"} {
		w.let(name, *awscloud.Call(w, w.EC2.AllocateAddress, ec2.AllocateAddressInput{}).AllocationId)
	}
}

var _ = register(subject{
	kind: "InternetGateway", describe: describeInternetGateway,
	spec:   `{vpc: ${vpc}, routeTables: [${table}]}`,
	cloud:  `{Gateway: {Attachments: [{VpcId: ${vpc}}]}, Tables: [{RouteTableId: ${table}}]}`,
	status: `{ownerID: "${account}", attachments: [{vpcID: ${vpc}, state: available}]}`,
	updates: []update{
		{spec: `routeTables: [${table2}]`, cloud: `Tables: [{RouteTableId: ${table2}}]`},
		{spec: `{vpc: ${vpc2}, routeTables: null}`, cloud: `{Gateway: {Attachments: [{VpcId: ${vpc2}}]}, Tables: []}`},
		{spec: `vpc: null`, cloud: `Gateway: {Attachments: []}`, status: `attachments: []`},
		{spec: `{vpc: ${vpc}, routeTables: [${table}]}`, cloud: `Tables: [{RouteTableId: ${table}}]`},
	},
	drifts: []drift{{do: func(w *world, _ string) {
		association := describeRouteTable(w, w.id("table")).(types.RouteTable).Associations[0].RouteTableAssociationId
		awscloud.Call(w, w.EC2.DisassociateRouteTable, ec2.DisassociateRouteTableInput{AssociationId: association})
	}}},
	refused: []string{`routeTables: [${table}, ${table2}]`, `vpc: null`},
	adopted: `{vpc: ${vpc}, routeTables: [${table}]}`,
}, subject{
	kind: "NATGateway", describe: describeNATGateway, setUp: prepareForPublicNAT,
	spec:    `{subnetID: ${subnet}, allocationID: ${ip}}`,
	cloud:   `{SubnetId: ${subnet}, ConnectivityType: public, NatGatewayAddresses: [{AllocationId: ${ip}}]}`,
	status:  `{state: available, vpcID: ${vpc}, createTime: "*", natGatewayAddresses: [{allocationID: ${ip}, publicIP: "*", privateIP: "*", networkInterfaceID: "*"}]}`,
	refused: []string{`subnetID: ${subnet2}`, `allocationID: ${ip2}`},
	adopted: `{subnetID: ${subnet}, allocationID: ${ip}, connectivityType: public, availabilityMode: zonal}`,
}, subject{
	kind: "NATGateway", variant: "regional", describe: describeNATGateway, setUp: prepareForPublicNAT,
	spec: `{availabilityMode: regional, vpcID: ${vpc}, availabilityZoneAddresses: [
		{availabilityZone: us-east-1a, allocationIDs: [${ip}]}, {availabilityZoneID: use1-az2, allocationIDs: [${ip2}]}]}`,
	cloud:   `{AvailabilityMode: regional, VpcId: ${vpc}, NatGatewayAddresses: [{AllocationId: ${ip}, AvailabilityZone: us-east-1a}, {AvailabilityZone: us-east-1b}]}`,
	status:  `natGatewayAddresses: [{availabilityZoneID: use1-az1}, {availabilityZone: us-east-1b}]`,
	refused: []string{`connectivityType: private`, `availabilityZoneAddresses: null`},
	adopted: `{availabilityMode: regional, availabilityZoneAddresses: [{allocationIDs: [${ip}]}, {allocationIDs: [${ip2}]}]}`,
}, subject{
	kind: "ElasticIPAddress", describe: describeElasticIP,
	setUp:   func(w *world) { w.let("pool", w.Account.AddPublicPool(region, 1)) },
	spec:    `{address: 203.0.113.7, publicIPv4Pool: ${pool}, networkBorderGroup: us-east-1-nyc-1}`,
	cloud:   `{PublicIp: 203.0.113.7, PublicIpv4Pool: ${pool}, NetworkBorderGroup: us-east-1-nyc-1}`,
	status:  `publicIP: 203.0.113.7`,
	refused: []string{`address: 203.0.113.8`, `networkBorderGroup: us-east-1`},
	adopted: `{address: 203.0.113.7, publicIPv4Pool: ${pool}, networkBorderGroup: us-east-1-nyc-1}`,
}, subject{
	kind: "ElasticIPAddress", variant: "outpost", describe: describeElasticIP,
	spec: `customerOwnedIPv4Pool: ipv4pool-coip-1`, cloud: `CustomerOwnedIpv4Pool: ipv4pool-coip-1`, status: `customerOwnedIP: "*"`,
})

func TestANATGatewayThatFailedIsMadeAgainAndANetworkGoesInAnyOrder(t *testing.T) {
	w := newWorld(t)
	w.serve("VPC", "Subnet", "ElasticIPAddress", "NATGateway", "InternetGateway", "RouteTable", "NetworkACL", "EgressOnlyInternetGateway")
	const inVPC = `vpcRef: {from: {name: net}}`
	nat := w.apply("NATGateway", "nat", `{`+inVPC+`, subnetRef: {from: {name: public}}, allocationRef: {from: {name: ip}}}`)
	all := []*object{
		w.apply("VPC", "net", `cidrBlocks: [10.0.0.0/16]`), w.apply("Subnet", "public", `{`+inVPC+`, cidrBlock: 10.0.0.0/24}`),
		w.apply("ElasticIPAddress", "ip", ""), w.apply("EgressOnlyInternetGateway", "egress", inVPC),
		w.apply("RouteTable", "private", `{`+inVPC+`, routes: [{destinationCIDRBlock: 0.0.0.0/0, natGatewayRef: {from: {name: nat}}}]}`),
		w.apply("NetworkACL", "filter", `{`+inVPC+`, associations: [{subnetRef: {from: {name: public}}}]}`),
	}
	nat.awaitTrouble("no Internet gateway attached")
	all = append(all, w.apply("InternetGateway", "internet", inVPC), nat)
	for _, o := range all {
		o.awaitSynced()
	}
	w.awaitMatch("the ACL", `Associations: [{SubnetId: ${public}}]`, func() any { return describeNetworkACL(w, w.id("filter")) })
	for _, o := range all {
		w.Check(harness.Kube.Delete(w.Context(), o.Obj))
	}
	harness.EventuallyEqual(w, "what is left", w.Everything, nil)
}
