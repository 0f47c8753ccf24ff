package ec2_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func describeNetworkACL(w *world, id string) any {
	return awscloud.Call(w, w.EC2.DescribeNetworkAcls, ec2.DescribeNetworkAclsInput{NetworkAclIds: []string{id}}).NetworkAcls[0]
}

const lastACLRules = `{RuleNumber: 32767}, {RuleNumber: 32767}`

var _ = register(subject{
	kind: "NetworkACL", describe: describeNetworkACL,
	spec: `{vpcID: ${vpc}, associations: [{subnetID: ${subnet}}], entries: [
		{ruleNumber: 100, ruleAction: Allow, protocol: tcp, cidrBlock: 10.1.2.3/8, portRange: {from: 80, to: 443}},
		{ruleNumber: 100, egress: true, ruleAction: deny, protocol: "-1", cidrBlock: 0.0.0.0/0}]}`,
	cloud: `{VpcId: ${vpc}, Associations: [{SubnetId: ${subnet}}], Entries: [` + lastACLRules + `,
		{RuleNumber: 100, RuleAction: allow, Protocol: "6", CidrBlock: 10.0.0.0/8, PortRange: {From: 80, To: 443}}, {RuleNumber: 100, Egress: true, RuleAction: deny}]}`,
	status: `{isDefault: false, ownerID: "${account}"}`,
	updates: []update{{
		spec: `{associations: [{subnetID: ${subnet2}}], entries: [{ruleNumber: 100, ruleAction: deny, protocol: "58", ipv6CIDRBlock: "::/0", icmpTypeCode: {type_: 1, code: 4}},
			{ruleNumber: 200, ruleAction: allow, protocol: icmp, cidrBlock: 0.0.0.0/0}]}`,
		cloud: `{Associations: [{SubnetId: ${subnet2}}], Entries: [` + lastACLRules + `,
			{RuleNumber: 100, Ipv6CidrBlock: "::/0", IcmpTypeCode: {Type: 1, Code: 4}}, {RuleNumber: 200, IcmpTypeCode: {Type: -1}}]}`,
	}},
	drifts: []drift{{do: func(w *world, id string) {
		awscloud.Call(w, w.EC2.ReplaceNetworkAclEntry, ec2.ReplaceNetworkAclEntryInput{
			NetworkAclId: &id, RuleNumber: new(int32(100)), Egress: new(false), RuleAction: "allow", Protocol: new("-1"), CidrBlock: new("0.0.0.0/0"),
		})
	}}},
	refused: []string{
		`vpcID: ${vpc2}`, `associations: [{}]`, `entries: [{ruleNumber: 1, ruleAction: allow, protocol: tcp, cidrBlock: 0.0.0.0/0}]`,
		`entries: [{ruleNumber: 40000, ruleAction: allow, protocol: "-1", cidrBlock: 0.0.0.0/0}]`,
	},
	adopted: `{vpcID: ${vpc}, associations: [{subnetID: ${subnet2}}], entries: [{ruleNumber: 100, icmpTypeCode: {type_: 1, code: 4}}, {ruleNumber: 200, protocol: "1"}]}`,
})

func TestASubnetStaysWithItsACL(t *testing.T) {
	w := newWorld(t)
	in := ec2.DescribeNetworkAclsInput{Filters: awscloud.Filter("association.subnet-id", w.id("subnet"))}
	w.let("association", *awscloud.Call(w, w.EC2.DescribeNetworkAcls, in).NetworkAcls[0].Associations[0].NetworkAclAssociationId)
	first := w.synced("NetworkACL", "first", `{vpcID: ${vpc}, associations: [{networkACLAssociationID: ${association}}]}`)
	w.resync(first) // The ID is out of date by now.

	second := w.apply("NetworkACL", "second", `{vpcID: ${vpc}, associations: [{subnetID: ${subnet}}]}`)
	second.awaitTrouble("${first}", "take it out")
	first.edit(`associations: [{subnetID: subnet-0}]`)
	first.awaitTrouble("subnet-0", "no such subnet")
	second.awaitSynced()
	w.awaitMatch("the ACL", `Associations: [{SubnetId: ${subnet}}]`, func() any { return describeNetworkACL(w, w.id("second")) })
}
