package kinds

import (
	"cmp"
	"net/netip"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/aws/standalone"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

var transitGateway = standalone.Kind[*ec2v1.TransitGateway, types.TransitGateway]{
	Name: "TransitGateway", IDField: "transitGatewayID", Sort: resource.SortTransitGateway,
	Table: func(a *client.Account) *client.Table[types.TransitGateway] { return a.TransitGateways },
	Phase: resource.TransitGatewayStatus,
	Mutable: []string{
		"description", "options.amazonSideASN", "options.autoAcceptSharedAttachments", "options.defaultRouteTableAssociation",
		"options.defaultRouteTablePropagation", "options.dnsSupport", "options.transitGatewayCIDRBlocks", "options.vpnECMPSupport",
	},
	Rules: transitGatewayRules,
	Graph: func(p standalone.Plan, g *ec2v1.TransitGateway) *engine.Node[client.TransitGateway] {
		o := cmp.Or(g.Spec.Options, &ec2v1.TransitGatewayOptions{})
		return standalone.Add(p, &resource.TransitGateway{Base: p.Base, Description: g.Spec.Description, Options: types.TransitGatewayRequestOptions{
			AmazonSideAsn:                o.AmazonSideASN,
			AutoAcceptSharedAttachments:  types.AutoAcceptSharedAttachmentsValue(o.AutoAcceptSharedAttachments),
			DefaultRouteTableAssociation: types.DefaultRouteTableAssociationValue(o.DefaultRouteTableAssociation),
			DefaultRouteTablePropagation: types.DefaultRouteTablePropagationValue(o.DefaultRouteTablePropagation),
			DnsSupport:                   types.DnsSupportValue(o.DNSSupport),
			MulticastSupport:             types.MulticastSupportValue(o.MulticastSupport),
			TransitGatewayCidrBlocks:     o.TransitGatewayCIDRBlocks,
			VpnEcmpSupport:               types.VpnEcmpSupportValue(o.VPNECMPSupport),
		}})
	},
	Spec: func(g *ec2v1.TransitGateway, have client.TransitGateway) {
		g.Spec = ec2v1.TransitGatewaySpec{Description: aws.ToString(have.AWS.Description), Options: convert(have.AWS.Options, transitGatewayOptions)}
	},
	Status: func(g *ec2v1.TransitGateway, have client.TransitGateway) {
		g.Status.ACKResourceMetadata.ARN = aws.ToString(have.AWS.TransitGatewayArn)
		g.Status.CreationTime, g.Status.OwnerID, g.Status.State = stamp(have.AWS.CreationTime), aws.ToString(have.AWS.OwnerId), string(have.AWS.State)
	},
}

func transitGatewayOptions(o types.TransitGatewayOptions) ec2v1.TransitGatewayOptions {
	return ec2v1.TransitGatewayOptions{
		AmazonSideASN:                o.AmazonSideAsn,
		AutoAcceptSharedAttachments:  string(o.AutoAcceptSharedAttachments),
		DefaultRouteTableAssociation: string(o.DefaultRouteTableAssociation),
		DefaultRouteTablePropagation: string(o.DefaultRouteTablePropagation),
		DNSSupport:                   string(o.DnsSupport),
		MulticastSupport:             string(o.MulticastSupport),
		TransitGatewayCIDRBlocks:     lists.Each(o.TransitGatewayCidrBlocks, resource.Network),
		VPNECMPSupport:               string(o.VpnEcmpSupport),
	}
}

func transitGatewayRules(r *admit.Report, g *ec2v1.TransitGateway) {
	o, path := cmp.Or(g.Spec.Options, &ec2v1.TransitGatewayOptions{}), specPath.Child("options")
	if asn := o.AmazonSideASN; asn != nil {
		private := 64512 <= *asn && *asn <= 65534 || 4200000000 <= *asn && *asn <= 4294967294
		r.ForbidIf(!private, path.Child("amazonSideASN"), "must be a private ASN: 64512 to 65534, or 4200000000 to 4294967294")
	}
	transitSwitchRule(r, path.Child("autoAcceptSharedAttachments"), o.AutoAcceptSharedAttachments)
	transitSwitchRule(r, path.Child("defaultRouteTableAssociation"), o.DefaultRouteTableAssociation)
	transitSwitchRule(r, path.Child("defaultRouteTablePropagation"), o.DefaultRouteTablePropagation)
	transitSwitchRule(r, path.Child("dnsSupport"), o.DNSSupport)
	transitSwitchRule(r, path.Child("multicastSupport"), o.MulticastSupport)
	transitSwitchRule(r, path.Child("vpnECMPSupport"), o.VPNECMPSupport)
	for i, text := range o.TransitGatewayCIDRBlocks {
		block, err := netip.ParsePrefix(text)
		r.ForbidIf(err != nil || block.Bits() > 64 || block.Addr().Is4() && block.Bits() > 24,
			path.Child("transitGatewayCIDRBlocks").Index(i), "must be a CIDR block: a /24 or larger, or a /64 or larger for IPv6")
	}
}

func transitSwitchRule(r *admit.Report, path *field.Path, value string) {
	admit.EmptyOrOneOf(r, path, value, "enable", "disable")
}
