package ec2_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

const (
	readPolicy = `'{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": "*", "Action": ["s3:GetObject", "s3:ListBucket"], "Resource": "*"}]}'`
	// sameReadPolicy is readPolicy in other words.
	sameReadPolicy = `'{"Statement": {"Resource": ["*"], "Action": ["s3:ListBucket", "s3:GetObject"], "Principal": "*", "Effect": "Allow"}, "Version": "2012-10-17"}'`
	writePolicy    = `'{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": "*", "Action": "s3:PutObject", "Resource": "*"}]}'`
	serviceNetwork = "arn:aws:vpc-lattice:us-east-1:111122223333:servicenetwork/sn-"
)

func describeEndpoint(w *world, id string) any {
	return awscloud.Call(w, w.EC2.DescribeVpcEndpoints, ec2.DescribeVpcEndpointsInput{VpcEndpointIds: []string{id}}).VpcEndpoints[0]
}

func endpointDrift(change func(*world) ec2.ModifyVpcEndpointInput) []drift {
	return []drift{{do: func(w *world, id string) {
		in := change(w)
		in.VpcEndpointId = &id
		awscloud.Call(w, w.EC2.ModifyVpcEndpoint, in)
	}}}
}

func allowPrivateDNS(w *world) {
	awscloud.Call(w, w.EC2.ModifyVpcAttribute, ec2.ModifyVpcAttributeInput{VpcId: new(w.id("vpc")), EnableDnsHostnames: &types.AttributeBooleanValue{Value: new(true)}})
}

var _ = register(subject{
	kind: "VPCEndpoint", describe: describeEndpoint,
	spec:   `{vpcID: "${vpc}", serviceName: com.amazonaws.us-east-1.s3, routeTableIDs: ["${table}"], policyDocument: ` + readPolicy + `}`,
	cloud:  `{VpcId: "${vpc}", VpcEndpointType: Gateway, ServiceName: "*.s3", RouteTableIds: ["${table}"], PolicyDocument: "*GetObject*"}`,
	status: `{state: available, ownerID: "${account}", creationTimestamp: "*"}`,
	updates: []update{{
		spec:  `{routeTableIDs: ["${table2}"], policyDocument: ` + writePolicy + `}`,
		cloud: `{RouteTableIds: ["${table2}"], PolicyDocument: "*PutObject*"}`,
	}},
	drifts: endpointDrift(func(w *world) ec2.ModifyVpcEndpointInput {
		return ec2.ModifyVpcEndpointInput{AddRouteTableIds: []string{w.id("table")}, PolicyDocument: new(`{"Statement": []}`)}
	}),
	refused: []string{`vpcID: ${vpc2}`, `serviceName: com.amazonaws.us-east-1.dynamodb`},
	adopted: `{vpcID: "${vpc}", vpcEndpointType: Gateway, routeTableIDs: ["${table2}"], policyDocument: "*PutObject*"}`,
}, subject{
	kind: "VPCEndpoint", variant: "interface", describe: describeEndpoint,
	setUp: func(w *world) {
		allowPrivateDNS(w)
		w.let("rival", w.stockSubnet(zoneA, "10.0.252.0/24"))
	},
	spec: `{vpcID: "${vpc}", vpcEndpointType: Interface, serviceName: com.amazonaws.us-west-2.sts, serviceRegion: us-west-2,
		subnetIDs: ["${subnet}"], securityGroupIDs: ["${group}"], privateDNSEnabled: false, ipAddressType: ipv4, dnsOptions: {dnsRecordIPType: ipv4}}`,
	cloud:  `{ServiceRegion: us-west-2, SubnetIds: ["${subnet}"], Groups: [{GroupId: "${group}"}], PrivateDnsEnabled: false, IpAddressType: ipv4}`,
	status: `{groups: [{groupID: "${group}", groupName: stock-group}], networkInterfaceIDs: [eni-*], dnsEntries: [{dnsName: "${id}.*", hostedZoneID: "*"}]}`,
	updates: []update{{
		// The new subnet is in the old one's zone.
		spec:  `{subnetIDs: ["${rival}", "${subnet2}"], securityGroupIDs: ["${group2}"], privateDNSEnabled: true, dnsOptions: {dnsRecordIPType: service-defined}}`,
		cloud: `{SubnetIds: ["${rival}", "${subnet2}"], Groups: [{GroupId: "${group2}"}], PrivateDnsEnabled: true, DnsOptions: {DnsRecordIpType: service-defined}}`,
	}, {
		spec: `{subnetIDs: null, ipAddressType: dualstack}`, cloud: `{SubnetIds: [], IpAddressType: dualstack}`,
	}},
	drifts: endpointDrift(func(w *world) ec2.ModifyVpcEndpointInput {
		return ec2.ModifyVpcEndpointInput{AddSecurityGroupIds: []string{w.id("group")}, PrivateDnsEnabled: new(false)}
	}),
	refused: []string{`serviceRegion: us-east-2`, `vpcEndpointType: GatewayLoadBalancer`, `routeTableIDs: ["${table}"]`, `policyDocument: "{"`},
	adopted: `{securityGroupIDs: ["${group2}"], privateDNSEnabled: true, serviceRegion: us-west-2}`,
}, subject{
	kind: "VPCEndpoint", variant: "lattice", describe: describeEndpoint, setUp: allowPrivateDNS,
	spec: `{vpcID: "${vpc}", vpcEndpointType: ServiceNetwork, serviceNetworkARN: "` + serviceNetwork + `1", subnetIDs: ["${subnet}"], privateDNSEnabled: true,
		dnsOptions: {privateDNSPreference: SPECIFIED_DOMAINS_ONLY, privateDNSSpecifiedDomains: [example.com]}}`,
	cloud:   `{ServiceNetworkArn: "*sn-1", DnsOptions: {PrivateDnsPreference: SPECIFIED_DOMAINS_ONLY, PrivateDnsSpecifiedDomains: [example.com]}}`,
	refused: []string{`serviceNetworkARN: "` + serviceNetwork + `2"`, `dnsOptions: {privateDNSSpecifiedDomains: [example.org]}`},
	adopted: `{serviceNetworkARN: "*sn-1", dnsOptions: {privateDNSSpecifiedDomains: [example.com]}}`,
})

func TestAnEndpointsPolicyIsComparedByMeaning(t *testing.T) {
	w := newWorld(t)
	w.serve("VPCEndpoint", "RouteTable")
	w.apply("RouteTable", "routes", `vpcID: ${vpc}`)
	o := w.synced("VPCEndpoint", "s3", `{vpcID: "${vpc}", serviceName: com.amazonaws.us-east-1.s3, routeTableRefs: [{from: {name: routes}}], policyDocument: `+readPolicy+`}`)
	w.awaitMatch("the endpoint", `RouteTableIds: [rtb-*]`, func() any { return describeEndpoint(w, o.id()) })
	o.settle()
	since := w.Record()
	o.edit(`policyDocument: ` + sameReadPolicy)
	o.settle()
	harness.Equal(w, "writes", since().Writes(), nil)
}

func TestAnInheritedEndpointKeepsItsGroupsUntilTheyAreEdited(t *testing.T) {
	w := newWorld(t)
	id := w.let("old", *awscloud.Call(w, w.EC2.CreateVpcEndpoint, ec2.CreateVpcEndpointInput{
		VpcId: new(w.id("vpc")), VpcEndpointType: types.VpcEndpointTypeInterface, ServiceName: new("com.amazonaws.us-east-1.sts"), SecurityGroupIds: []string{w.id("group")},
	}).VpcEndpoint.VpcEndpointId)
	o := w.draft("VPCEndpoint", "old", `{vpcID: "${vpc}", vpcEndpointType: Interface, serviceName: com.amazonaws.us-east-1.sts, securityGroupIDs: ["${group2}"]}`).
		adopting(id).annotated("services.k8s.aws/adoption-policy", "adopt-or-create").create()
	o.awaitTrouble("${group}", "${group2}", "edit the list")
	o.settle()
	harness.Equal(w, "faults", w.mismatches("cloud", `Groups: [{GroupId: "${group}"}]`, describeEndpoint(w, id)), nil)
	o.edit(`securityGroupIDs: ["${group}", "${group2}"]`)
	o.awaitStatus(`groups: [{groupID: "${group}"}, {groupID: "${group2}"}]`)
	o.awaitSynced()
}
