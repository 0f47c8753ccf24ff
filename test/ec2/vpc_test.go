package ec2_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func describeVPC(w *world, id string) any {
	attribute := func(name types.VpcAttributeName) *ec2.DescribeVpcAttributeOutput {
		return awscloud.Call(w, w.EC2.DescribeVpcAttribute, ec2.DescribeVpcAttributeInput{VpcId: &id, Attribute: name})
	}
	vpc := awscloud.Call(w, w.EC2.DescribeVpcs, ec2.DescribeVpcsInput{VpcIds: []string{id}}).Vpcs[0]
	var ranges []string
	for _, a := range vpc.CidrBlockAssociationSet {
		if a.CidrBlockState.State == types.VpcCidrBlockStateCodeAssociated {
			ranges = append(ranges, *a.CidrBlock)
		}
	}
	return map[string]any{
		"VPC": vpc, "Ranges": ranges,
		"Support":   attribute("enableDnsSupport").EnableDnsSupport.Value,
		"Hostnames": attribute("enableDnsHostnames").EnableDnsHostnames.Value,
		"Metrics":   attribute("enableNetworkAddressUsageMetrics").EnableNetworkAddressUsageMetrics.Value,
		"Groups":    awscloud.Call(w, w.EC2.DescribeSecurityGroups, ec2.DescribeSecurityGroupsInput{Filters: awscloud.Filter("vpc-id", id)}).SecurityGroups,
	}
}

var _ = register(subject{
	kind: "VPC", describe: describeVPC,
	spec: `{cidrBlocks: [10.8.0.0/16, 10.7.1.1/16], instanceTenancy: dedicated, enableDNSHostnames: true,
		amazonProvidedIPv6CIDRBlock: true, ipv6CIDRBlockNetworkBorderGroup: ` + region + `-bos-1}`,
	cloud: `{Ranges: [10.8.0.0/16, 10.7.0.0/16], Support: true, Hostnames: true, Metrics: false, VPC: {CidrBlock: 10.8.0.0/16, InstanceTenancy: dedicated,
		Ipv6CidrBlockAssociationSet: [{Ipv6Pool: Amazon, NetworkBorderGroup: ` + region + `-bos-1}]}}`,
	status: `{state: available, ownerID: "${account}", dhcpOptionsID: dopt-*, securityGroupDefaultRulesExist: true,
		cidrBlockAssociationSet: [{cidrBlock: 10.8.0.0/16, associationID: "*"}, {cidrBlock: 10.7.0.0/16, cidrBlockState: {state: associated}}],
		ipv6CIDRBlockAssociationSet: [{ipv6CIDRBlock: "*/56", ipv6Pool: Amazon, ipv6CIDRBlockState: {state: associated}}]}`,
	updates: []update{
		{spec: `cidrBlocks: [10.8.0.0/16, 10.7.0.0/17, 10.9.0.0/16]`, cloud: `Ranges: [10.8.0.0/16, 10.7.0.0/17, 10.9.0.0/16]`},
		{
			spec:  `{enableDNSSupport: false, enableDNSHostnames: null, enableNetworkAddressUsageMetrics: true, disallowSecurityGroupDefaultRules: true}`,
			cloud: `{Support: false, Hostnames: false, Metrics: true, Groups: [{IpPermissions: [], IpPermissionsEgress: []}]}`, status: `securityGroupDefaultRulesExist: false`,
		},
	},
	drifts: []drift{{
		do: func(w *world, id string) {
			awscloud.Call(w, w.EC2.ModifyVpcAttribute, ec2.ModifyVpcAttributeInput{VpcId: &id, EnableDnsSupport: &types.AttributeBooleanValue{Value: new(true)}})
			awscloud.Call(w, w.EC2.AssociateVpcCidrBlock, ec2.AssociateVpcCidrBlockInput{VpcId: &id, CidrBlock: new("10.10.0.0/16")})
		},
	}},
	refused: []string{`cidrBlocks: [10.6.0.0/16]`, `cidrBlocks: [10.9.0.0/16, 10.7.0.0/17, 10.8.0.0/16]`, `instanceTenancy: default`, `amazonProvidedIPv6CIDRBlock: false`},
	adopted: `{cidrBlocks: [10.8.0.0/16, 10.7.0.0/17, 10.9.0.0/16], enableNetworkAddressUsageMetrics: true, amazonProvidedIPv6CIDRBlock: true}`,
}, subject{
	kind: "VPC", variant: "ipam", describe: describeVPC,
	setUp: func(w *world) {
		w.let("pool4", w.Account.AddIPAMPool(region, "four", "10.64.0.0/12"))
		w.let("pool6", w.Account.AddIPAMPool(region, "six", "2001:db8::/44"))
	},
	spec:    `{cidrBlocks: [], ipv4IPAMPoolID: ${pool4}, ipv4NetmaskLength: 20, ipv6IPAMPoolID: ${pool6}, ipv6NetmaskLength: 52}`,
	cloud:   `VPC: {CidrBlock: 10.64.0.0/20, Ipv6CidrBlockAssociationSet: [{Ipv6CidrBlock: "2001:db8::/52"}]}`,
	updates: []update{{spec: `cidrBlocks: [10.64.0.0/20, 10.1.0.0/16]`, cloud: `Ranges: [10.64.0.0/20, 10.1.0.0/16]`}},
})

func TestAVPCWithOwnIPv6KeepsARangeThatHasSubnets(t *testing.T) {
	w := newWorld(t)
	w.serve("VPC", "Subnet")
	vpc := w.synced("VPC", "main", `{cidrBlocks: [10.8.0.0/16, 10.9.0.0/16], ipv6Pool: ipv6pool-ec2-0123, ipv6CIDRBlock: "2001:db8::/56"}`)
	vpc.awaitStatus(`ipv6CIDRBlockAssociationSet: [{ipv6Pool: ipv6pool-ec2-0123, ipv6CIDRBlock: "2001:db8::/56"}]`)
	subnet := w.synced("Subnet", "inner", `{vpcRef: {from: {name: main}}, cidrBlock: 10.9.0.0/24}`)

	vpc.edit(`cidrBlocks: [10.8.0.0/16]`)
	vpc.awaitTrouble("10.9.0.0/16", "has subnets")
	subnet.Remove()
	w.awaitMatch("cloud", `Ranges: [10.8.0.0/16]`, func() any { return describeVPC(w, w.id("main")) })
}

func TestBadNetworkSpecsAreRefusedByName(t *testing.T) {
	w := newWorld(t)
	const group = `{name: a, description: a, vpcID: vpc-1, egressRules: [`
	for _, c := range []struct{ kind, spec, field string }{
		{"VPC", `cidrBlocks: []`, "spec.cidrBlocks"},
		{"VPC", `cidrBlocks: [10.0.0.0/16, "::/0"]`, "spec.cidrBlocks[1]"},
		{"VPC", `cidrBlocks: [10.0.0.0/16, 10.0.0.1/16]`, "spec.cidrBlocks[1]"},
		{"Subnet", `{vpcID: vpc-1, cidrBlock: 10.0.0.0/24, routeTables: [rtb-1, rtb-2]}`, "spec.routeTables"},
		{"Subnet", `{vpcID: vpc-1, ipv6CIDRBlock: "2001:db8::/64"}`, "spec.cidrBlock"},
		{"DHCPOptions", `dhcpConfigurations: [{key: ntp-servers, values: ["10.0.0.1,10.0.0.2"]}]`, "spec.dhcpConfigurations[0].values"},
		{"SecurityGroup", group + `{ipProtocol: "6", ipRanges: [{cidrIP: 10.0.0.0/8}]}]}`, "spec.egressRules[0].fromPort"},
		{"SecurityGroup", group + `{ipProtocol: "-1"}]}`, "spec.egressRules[0]"},
		{"SecurityGroup", group + `{ipProtocol: "-1", ipRanges: [{cidrIP: sg-1}]}]}`, "spec.egressRules[0].ipRanges[0].cidrIP"},
	} {
		if err := w.draft(c.kind, "bad", c.spec).tryCreate(); err == nil || !harness.ContainsAll(err.Error(), c.field+": ") {
			t.Errorf("%s %s should be refused over %s, and the answer is %v", c.kind, c.spec, c.field, err)
		}
	}
}
