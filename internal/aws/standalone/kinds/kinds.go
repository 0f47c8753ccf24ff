// Package kinds maps each ACK EC2 kind onto the resources that clusters use too. There is one file for each kind.
package kinds

import "github.com/capstan-infra/capstan/internal/aws/standalone"

// All are the kinds, by name.
var All = standalone.Kinds{
	vpcKind, subnetKind, dhcpOptionsKind, securityGroupKind,
	instanceKind, launchTemplateKind, capacityReservationKind,
	routeTableKind, internetGatewayKind, natGatewayKind, elasticIPKind, networkACLKind,
	egressGateway,
	endpoint, endpointService, flowLog,
	peering,
	prefixList,
	transitAttachment,
	transitGateway,
}
