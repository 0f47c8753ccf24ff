package ec2_test

import (
	"net/netip"
	"strconv"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

const sharingAccount = "444455556666"

var _ = register(subject{
	kind:     "TransitGateway",
	describe: describeTransitGateway,
	spec: `{description: hub, options: {amazonSideASN: 4200000001, autoAcceptSharedAttachments: enable, defaultRouteTableAssociation: disable,
		defaultRouteTablePropagation: disable, dnsSupport: disable, multicastSupport: enable, vpnECMPSupport: disable,
		transitGatewayCIDRBlocks: [10.200.0.9/24, 10.201.0.0/24]}}`,
	cloud: `{Description: hub, Options: {AmazonSideAsn: 4200000001, AutoAcceptSharedAttachments: enable, DefaultRouteTableAssociation: disable,
		DefaultRouteTablePropagation: disable, DnsSupport: disable, MulticastSupport: enable, VpnEcmpSupport: disable,
		TransitGatewayCidrBlocks: [10.200.0.0/24, 10.201.0.0/24]}}`,
	status: `{state: available, ownerID: "${account}", creationTime: "*", ackResourceMetadata: {arn: "arn:*:transit-gateway/${id}"}}`,
	updates: []update{{
		spec:  `options: {transitGatewayCIDRBlocks: []}`,
		cloud: `Options: {TransitGatewayCidrBlocks: []}`,
	}, {
		spec: `{description: core, options: {amazonSideASN: 64600, autoAcceptSharedAttachments: disable, defaultRouteTableAssociation: enable,
			defaultRouteTablePropagation: enable, dnsSupport: enable, vpnECMPSupport: enable, transitGatewayCIDRBlocks: [10.202.0.0/24]}}`,
		cloud: `{Description: core, Options: {AmazonSideAsn: 64600, AutoAcceptSharedAttachments: disable, DefaultRouteTableAssociation: enable,
			DefaultRouteTablePropagation: enable, DnsSupport: enable, VpnEcmpSupport: enable, TransitGatewayCidrBlocks: [10.202.0.0/24]}}`,
	}},
	drifts:  []drift{{do: disableTransitDNS}},
	refused: []string{`options: {multicastSupport: disable}`, `options: {dnsSupport: enabled}`, `options: {amazonSideASN: 7224}`},
	adopted: `{description: core, options: {amazonSideASN: 64600, multicastSupport: enable, transitGatewayCIDRBlocks: [10.202.0.0/24]}}`,
}, subject{
	kind: "TransitGatewayVPCAttachment",
	setUp: func(w *world) {
		w.let("hub", makeTransitGateway(w))
		w.let("hub2", makeTransitGateway(w))
		vpc := awscloud.Call(w, w.EC2.CreateVpc, ec2.CreateVpcInput{CidrBlock: new("10.5.0.0/16"), AmazonProvidedIpv6CidrBlock: new(true)}).Vpc.VpcId
		block := *awscloud.Call(w, w.EC2.DescribeVpcs, ec2.DescribeVpcsInput{VpcIds: []string{w.let("dual", *vpc)}}).Vpcs[0].Ipv6CidrBlockAssociationSet[0].Ipv6CidrBlock
		for i, zone := range []string{zoneA, zoneA, zoneB} {
			n := strconv.Itoa(i)
			in := ec2.CreateSubnetInput{VpcId: vpc, AvailabilityZone: &zone, CidrBlock: new("10.5." + n + ".0/24"), Ipv6CidrBlock: new(nthIPv6Subnet(block, byte(i)))}
			w.let("dual"+n, *awscloud.Call(w, w.EC2.CreateSubnet, in).Subnet.SubnetId)
		}
	},
	describe: func(w *world, id string) any {
		in := ec2.DescribeTransitGatewayVpcAttachmentsInput{TransitGatewayAttachmentIds: []string{id}}
		return awscloud.Call(w, w.EC2.DescribeTransitGatewayVpcAttachments, in).TransitGatewayVpcAttachments[0]
	},
	spec: `{transitGatewayID: ${hub}, vpcID: ${dual}, subnetIDs: [${dual0}],
		options: {applianceModeSupport: enable, dnsSupport: disable, ipv6Support: enable, securityGroupReferencingSupport: disable}}`,
	cloud: `{TransitGatewayId: ${hub}, VpcId: ${dual}, SubnetIds: [${dual0}],
		Options: {ApplianceModeSupport: enable, DnsSupport: disable, Ipv6Support: enable, SecurityGroupReferencingSupport: disable}}`,
	status: `{state: available, vpcOwnerID: "${account}", creationTime: "*"}`,
	updates: []update{{
		spec:  `subnetIDs: [${dual1}, ${dual2}]`,
		cloud: `SubnetIds: [${dual1}, ${dual2}]`,
	}, {
		spec:  `options: {applianceModeSupport: disable, dnsSupport: enable, ipv6Support: disable, securityGroupReferencingSupport: enable}`,
		cloud: `Options: {ApplianceModeSupport: disable, DnsSupport: enable, Ipv6Support: disable, SecurityGroupReferencingSupport: enable}`,
	}},
	drifts: []drift{{do: func(w *world, id string) {
		in := ec2.ModifyTransitGatewayVpcAttachmentInput{TransitGatewayAttachmentId: &id, RemoveSubnetIds: []string{w.id("dual2")}}
		awscloud.Call(w, w.EC2.ModifyTransitGatewayVpcAttachment, in)
	}}},
	refused: []string{`transitGatewayID: ${hub2}`, `vpcID: ${vpc2}`},
	adopted: `{transitGatewayID: ${hub}, vpcID: ${dual}, subnetIDs: [${dual1}, ${dual2}], options: {dnsSupport: enable}}`,
})

// nthIPv6Subnet returns a /64 of a /56.
func nthIPv6Subnet(block string, n byte) string {
	address := netip.MustParsePrefix(block).Addr().As16()
	address[7] = n
	return netip.PrefixFrom(netip.AddrFrom16(address), 64).String()
}

func makeTransitGateway(w *world) string {
	return *awscloud.Call(w, w.EC2.CreateTransitGateway, ec2.CreateTransitGatewayInput{}).TransitGateway.TransitGatewayId
}

func describeTransitGateway(w *world, id string) any {
	return awscloud.Call(w, w.EC2.DescribeTransitGateways, ec2.DescribeTransitGatewaysInput{TransitGatewayIds: []string{id}}).TransitGateways[0]
}

func disableTransitDNS(w *world, id string) {
	in := ec2.ModifyTransitGatewayInput{TransitGatewayId: &id, Options: &types.ModifyTransitGatewayOptions{DnsSupport: types.DnsSupportValueDisable}}
	awscloud.Call(w, w.EC2.ModifyTransitGateway, in)
}

func slowTransit(s *awscloud.Setup) { s.Cloud.Durations.Transit = 300 * time.Millisecond }

func TestAnInheritedTransitGatewayFollowsItsSpecOnlyOnceEdited(t *testing.T) {
	w := newWorld(t)
	id := w.let("hub", makeTransitGateway(w))
	since := w.Record()
	hub := w.draft("TransitGateway", "hub", `options: {dnsSupport: enable, vpnECMPSupport: disable}`).adopting(id).
		annotated(services.AdoptionPolicyAnnotation, services.AdoptOrCreatePolicy).create()
	hub.awaitTrouble("disagrees with AWS on vpnECMPSupport")
	w.resync(hub)
	harness.Equal(w, "modifications", len(since().Of("ModifyTransitGateway")), 0)

	hub.edit(`description: edited`)
	const applied = `{Description: edited, Options: {DnsSupport: enable, VpnEcmpSupport: disable}}`
	w.awaitMatch("cloud", applied, func() any { return describeTransitGateway(w, id) })
	hub.awaitSynced().settle()
	disableTransitDNS(w, id)
	w.awaitMatch("the repaired cloud", applied, func() any { return describeTransitGateway(w, id) })
}

func TestASharedTransitGatewayIsUsedButNeverChanged(t *testing.T) {
	w := newWorld(t)
	w.serve("TransitGateway", "TransitGatewayVPCAttachment")
	id := w.Account.ShareTransitGateway(region, sharingAccount)
	hub := w.draft("TransitGateway", "hub", "").adopting(id).create().awaitSynced()
	link := w.synced("TransitGatewayVPCAttachment", "link", `{transitGatewayRef: {from: {name: hub}}, vpcID: ${vpc}, subnetIDs: [${subnet}]}`)
	link.awaitStatus(`state: pendingAcceptance`)

	link.edit(`subnetIDs: [${subnet}, ${subnet2}]`)
	link.awaitTrouble("${subnet2}", "owner must accept")
	hub.edit(`description: mine`)
	hub.awaitTrouble("only the account " + sharingAccount)

	hub.Remove()
	link.Remove()
	harness.Equal(w, "faults of the gateway", w.mismatches("cloud", `{State: available, Description: null}`, describeTransitGateway(w, id)), nil)
	harness.Equal(w, "what is left", len(w.Everything()), len([]string{"vpc", "subnet", "subnet2"}))
}

func TestATransitGatewayOutlastsItsAttachments(t *testing.T) {
	w := newWorld(t, slowTransit)
	w.serve("TransitGateway", "TransitGatewayVPCAttachment", "VPC", "Subnet")
	link := w.apply("TransitGatewayVPCAttachment", "link",
		`{transitGatewayRef: {from: {name: hub}}, vpcRef: {from: {name: net}}, subnetRefs: [{from: {name: a}}]}`)
	hub := w.apply("TransitGateway", "hub", `description: hub`)
	net := w.apply("VPC", "net", `cidrBlocks: [10.9.0.0/16]`)
	subnet := w.apply("Subnet", "a", `{vpcRef: {from: {name: net}}, cidrBlock: 10.9.0.0/24, availabilityZone: `+zoneA+`}`)
	for _, o := range []*object{link, hub, net, subnet} {
		o.awaitSynced()
	}
	w.awaitMatch("cloud", `{TransitGatewayId: ${hub}, VpcId: ${net}, SubnetIds: [${a}], State: available}`,
		func() any { return subjectsOf("TransitGatewayVPCAttachment")[0].describe(w, link.id()) })

	hub.Delete()
	hub.awaitTrouble("cannot delete ${hub}", "${link}")
	for _, o := range []*object{net, subnet, link} {
		o.Delete()
	}
	for _, o := range []*object{link, hub, subnet, net} {
		o.AwaitGone()
	}
	harness.Equal(w, "what is left", len(w.Everything()), 0)
}
