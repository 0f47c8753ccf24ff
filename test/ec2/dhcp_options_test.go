package ec2_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func (w *world) vpcsUsing(set string) []string {
	vpcs := awscloud.Call(w, w.EC2.DescribeVpcs, ec2.DescribeVpcsInput{Filters: awscloud.Filter("dhcp-options-id", set)}).Vpcs
	return lists.Each(vpcs, func(v types.Vpc) string { return *v.VpcId })
}

const someDHCPOptions = `dhcpConfigurations: [{key: domain-name, values: [corp.example]}, {key: ntp-servers, values: [10.0.0.1, 10.0.0.2]}]`

var _ = register(subject{
	kind: "DHCPOptions",
	describe: func(w *world, id string) any {
		set := awscloud.Call(w, w.EC2.DescribeDhcpOptions, ec2.DescribeDhcpOptionsInput{DhcpOptionsIds: []string{id}}).DhcpOptions[0]
		return map[string]any{"Options": set.DhcpConfigurations, "VPCs": w.vpcsUsing(id)}
	},
	spec:    `{vpc: [${vpc}], ` + someDHCPOptions + `}`,
	cloud:   `{VPCs: [${vpc}], Options: [{Key: domain-name, Values: [{Value: corp.example}]}, {Key: ntp-servers, Values: [{Value: 10.0.0.1}, {Value: 10.0.0.2}]}]}`,
	status:  `ownerID: "${account}"`,
	updates: []update{{spec: `vpc: [${vpc2}]`, cloud: `VPCs: [${vpc2}]`}},
	drifts: []drift{{do: func(w *world, _ string) {
		awscloud.Call(w, w.EC2.AssociateDhcpOptions, ec2.AssociateDhcpOptionsInput{VpcId: new(w.id("vpc2")), DhcpOptionsId: new("default")})
	}}},
	refused: []string{`dhcpConfigurations: [{key: domain-name, values: [other.example]}]`},
	adopted: `{vpc: [${vpc2}], ` + someDHCPOptions + `}`,
	gone: func(w *world) {
		harness.Equal(w, "VPCs without options", w.vpcsUsing("default"), []string{w.id("vpc"), w.id("vpc2")})
	},
})

const defaultDHCPOptions = `dhcpConfigurations: [{key: domain-name, values: [ec2.internal]}, {key: domain-name-servers, values: [AmazonProvidedDNS]}]`

func TestTwoDHCPOptionSetsDoNotFightOverAVPC(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]string{"custom": someDHCPOptions, "default-like": defaultDHCPOptions} {
		t.Run(name, func(t *testing.T) { wantNoFightOverAVPC(newWorld(t), options) })
	}
}

func wantNoFightOverAVPC(w *world, options string) {
	w.serve("VPC", "DHCPOptions")
	w.synced("VPC", "main", `cidrBlocks: [10.8.0.0/16]`)
	spec := `{vpcRefs: [{from: {name: main}}], ` + options + `}`
	first, second := w.synced("DHCPOptions", "first", spec), w.apply("DHCPOptions", "second", spec)
	second.awaitTrouble("${main}", "${first}", "drop it")
	harness.Equal(w, "the first set's VPCs", w.vpcsUsing(first.id()), []string{w.id("main")})

	first.edit(`vpcRefs: null`)
	harness.Equal(w, "the second set's VPCs", w.vpcsUsing(second.awaitSynced().id()), []string{w.id("main")})
}

func TestAnAdoptedDefaultSetReachesOnlyTheVPCsThatItNames(t *testing.T) {
	w := newWorld(t)
	w.serve("VPC", "DHCPOptions")
	named, moved, other := w.synced("VPC", "named", `cidrBlocks: [10.7.0.0/16]`).id(), w.synced("VPC", "moved", `cidrBlocks: [10.8.0.0/16]`).id(),
		w.synced("VPC", "other", `cidrBlocks: [10.9.0.0/16]`).id()
	id := *awscloud.Call(w, w.EC2.DescribeVpcs, ec2.DescribeVpcsInput{VpcIds: []string{named}}).Vpcs[0].DhcpOptionsId
	stock := w.draft("DHCPOptions", "stock", `{vpc: [${named}], `+defaultDHCPOptions+`}`).
		adopting(id).annotated("services.k8s.aws/adoption-policy", "adopt-or-create").create().awaitSynced()

	own := w.synced("DHCPOptions", "own", `{vpc: [${moved}], `+someDHCPOptions+`}`)
	harness.Equal(w, "the VPCs of another set", w.vpcsUsing(own.id()), []string{moved})

	stock.Delete()
	stock.awaitTrouble("still used by", other)
	harness.Equal(w, "VPCs without options", w.vpcsUsing("default"), []string{named})
}
