package ec2_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

var _ = register(subject{
	kind: "VPCPeeringConnection",
	setUp: func(w *world) {
		for _, vpc := range []string{"vpc", "vpc2"} {
			awscloud.Call(w, w.EC2.AssociateVpcCidrBlock, ec2.AssociateVpcCidrBlockInput{VpcId: new(w.id(vpc)), AmazonProvidedIpv6CidrBlock: new(true)})
		}
	},
	describe: describePeering,
	spec:     `{vpcID: ${vpc}, peerVPCID: ${vpc2}, requesterPeeringConnectionOptions: {allowDNSResolutionFromRemoteVPC: true}}`,
	cloud:    `{Status: {Code: pending-acceptance}, RequesterVpcInfo: {VpcId: ${vpc}}, AccepterVpcInfo: {VpcId: ${vpc2}}}`,
	status:   `{status: {code: pending-acceptance, message: "*"}, expirationTime: "*"}`,
	updates: []update{{
		spec:  `acceptRequest: true`,
		cloud: `{Status: {Code: active}, RequesterVpcInfo: {PeeringOptions: {AllowDnsResolutionFromRemoteVpc: true}}}`,
		status: `{expirationTime: null,
			requesterVPCInfo: {vpcID: ${vpc}, ownerID: "${account}", region: ` + region + `, cidrBlock: 10.0.0.0/16, cidrBlockSet: [{cidrBlock: 10.0.0.0/16}],
				ipv6CIDRBlockSet: [{ipv6CIDRBlock: "*/56"}], peeringOptions: {allowDNSResolutionFromRemoteVPC: true}},
			accepterVPCInfo: {vpcID: ${vpc2}, cidrBlock: 10.1.0.0/16, peeringOptions: {allowDNSResolutionFromRemoteVPC: false}}}`,
	}, {
		spec: `{requesterPeeringConnectionOptions: {allowDNSResolutionFromRemoteVPC: false}, accepterPeeringConnectionOptions: {allowDNSResolutionFromRemoteVPC: true}}`,
		cloud: `{RequesterVpcInfo: {PeeringOptions: {AllowDnsResolutionFromRemoteVpc: false}},
			AccepterVpcInfo: {PeeringOptions: {AllowDnsResolutionFromRemoteVpc: true}}}`,
	}},
	drifts: []drift{{do: func(w *world, id string) {
		awscloud.Call(w, w.EC2.ModifyVpcPeeringConnectionOptions, ec2.ModifyVpcPeeringConnectionOptionsInput{
			VpcPeeringConnectionId: &id, AccepterPeeringConnectionOptions: &types.PeeringConnectionOptionsRequest{AllowDnsResolutionFromRemoteVpc: new(false)},
		})
	}}},
	refused: []string{`vpcID: ${vpc2}`, `peerVPCID: ${vpc}`, `peerRegion: eu-west-1`, `peerOwnerID: "` + sharingAccount + `"`, `acceptRequest: false`},
	adopted: `{vpcID: ${vpc}, peerVPCID: ${vpc2}, peerOwnerID: "${account}", acceptRequest: true,
		accepterPeeringConnectionOptions: {allowDNSResolutionFromRemoteVPC: true}}`,
})

func describePeering(w *world, id string) any {
	in := ec2.DescribeVpcPeeringConnectionsInput{VpcPeeringConnectionIds: []string{id}}
	return awscloud.Call(w, w.EC2.DescribeVpcPeeringConnections, in).VpcPeeringConnections[0]
}

// peerAt returns an administrator's client for an account and a region, and the ID of a new VPC there.
func (w *world) peerAt(account, region, cidr string) (*ec2.Client, string) {
	peer := ec2.New(w.EC2.Options(), func(o *ec2.Options) {
		o.Region, o.Credentials = region, credentials.NewStaticCredentialsProvider(account+sandbox.AdminSuffix, sandbox.DefaultSecretAccessKey, "")
	})
	return peer, *awscloud.Call(w, peer.CreateVpc, ec2.CreateVpcInput{CidrBlock: &cidr}).Vpc.VpcId
}

func TestPeeringIsAcceptedAndSetUpInThePeersRegion(t *testing.T) {
	w := newWorld(t, slowTransit)
	_, far := w.peerAt(w.Account.ID(), "eu-west-1", "10.7.0.0/16")
	o := w.synced("VPCPeeringConnection", "far", `{vpcID: ${vpc}, peerVPCID: `+far+`, peerRegion: eu-west-1, acceptRequest: true,
		accepterPeeringConnectionOptions: {allowDNSResolutionFromRemoteVPC: true}}`)
	const want = `{Status: {Code: active}, AccepterVpcInfo: {Region: eu-west-1, CidrBlock: 10.7.0.0/16, PeeringOptions: {AllowDnsResolutionFromRemoteVpc: true}}}`
	harness.Equal(w, "faults of a synced connection", w.mismatches("cloud", want, describePeering(w, o.id())), nil)
}

func TestPeeringWithAnotherAccountWaitsForItsAnswer(t *testing.T) {
	w := newWorld(t)
	w.serve("VPCPeeringConnection", "VPC")
	peer, theirs := w.peerAt(sharingAccount, region, "10.7.0.0/16")
	w.synced("VPC", "net", `cidrBlocks: [10.9.0.0/16]`)
	o := w.synced("VPCPeeringConnection", "theirs", `{vpcRef: {from: {name: net}}, peerVPCID: `+theirs+`, peerOwnerID: "`+sharingAccount+`"}`)
	o.awaitStatus(`{status: {code: pending-acceptance}, requesterVPCInfo: {vpcID: ${net}}, accepterVPCInfo: {ownerID: "` + sharingAccount + `"}}`)
	o.edit(`acceptRequest: true`)
	o.awaitTrouble("accept the request", "only the account "+sharingAccount)

	awscloud.Call(w, peer.RejectVpcPeeringConnection, ec2.RejectVpcPeeringConnectionInput{VpcPeeringConnectionId: new(o.id())})
	o.awaitTrouble("${theirs} is rejected", "Rejected by "+sharingAccount)
	w.resync(o)
	o.Remove()
}

func TestAFailedPeeringSaysWhyAndIsNotRequestedAgain(t *testing.T) {
	w := newWorld(t, slowTransit)
	w.serve("VPCPeeringConnection", "VPC")
	w.synced("VPC", "clash", `cidrBlocks: [10.0.0.0/16]`)
	since := w.Record()
	o := w.apply("VPCPeeringConnection", "link", `{vpcID: ${vpc}, peerVPCRef: {from: {name: clash}}, acceptRequest: true}`)
	o.awaitTrouble("is failed", "overlapping CIDR range")
	o.awaitStatus(`{status: {code: failed}, accepterVPCInfo: {vpcID: ${clash}}}`)
	w.resync(o)
	harness.Equal(w, "requests", len(since().Of("CreateVpcPeeringConnection")), 1)

	o.Remove()
	w.synced("VPCPeeringConnection", "link", `{vpcID: ${vpc}, peerVPCID: ${vpc2}, acceptRequest: true}`).awaitStatus(`status: {code: active}`)
}
