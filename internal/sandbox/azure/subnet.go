package azure

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const subnets kind[armnetwork.Subnet] = "Microsoft.Network/virtualNetworks/subnets"

const (
	longestIPv4Subnet = 29
	ipv6SubnetLength  = 64
)

var endpointServices = strings.Fields(`Microsoft.AzureActiveDirectory Microsoft.AzureCosmosDB Microsoft.CognitiveServices
	Microsoft.ContainerRegistry Microsoft.EventHub Microsoft.KeyVault Microsoft.ServiceBus Microsoft.Sql Microsoft.Storage
	Microsoft.Storage.Global Microsoft.Web`)

func init() {
	subnets.declare(rules[armnetwork.Subnet]{
		traits: heldIn("subnets"),
		write:  writeSubnet,
		show:   showSubnet,
		blocks: blockedByUsers[armnetwork.Subnet]("InUseSubnetCannotBeDeleted"),
	})
}

func writeSubnet(c *call, id resourceID, next, previous *armnetwork.Subnet) error {
	p := ensure(&next.Properties)
	p.IPConfigurations, p.IPConfigurationProfiles, p.PrivateEndpoints, p.Purpose = nil, nil, nil, nil
	p.ResourceNavigationLinks, p.ServiceAssociationLinks = nil, nil
	fallBack(&p.PrivateEndpointNetworkPolicies, armnetwork.VirtualNetworkPrivateEndpointNetworkPoliciesDisabled)
	fallBack(&p.PrivateLinkServiceNetworkPolicies, armnetwork.VirtualNetworkPrivateLinkServiceNetworkPoliciesEnabled)
	orEmpty(&p.Delegations)
	// A reply has one of the two forms, never both.
	if len(p.AddressPrefixes) > 1 {
		p.AddressPrefix = nil
	} else if p.AddressPrefix != nil {
		p.AddressPrefixes = nil
	}
	if id.name() == bastionSubnetName && p.RouteTable != nil {
		return invalid("RouteTableCannotBeAttachedForAzureBastionSubnet", "A route table cannot be attached to subnet %s.", id)
	}
	return cmp.Or(
		checkSubnetBlocks(c, id, next, previous),
		checkLink(c, id, securityGroups, &p.NetworkSecurityGroup),
		checkLink(c, id, routeTables, &p.RouteTable),
		checkLink(c, id, natGateways, &p.NatGateway),
		checkGatewayServesOneNetwork(c, id, linked(p.NatGateway)),
		completeServiceEndpoints(c, id, p.ServiceEndpoints),
	)
}

func prefixesOfSubnet(subnet *armnetwork.Subnet) []*string {
	p := value(subnet.Properties)
	if p.AddressPrefix != nil && len(p.AddressPrefixes) <= 1 {
		return []*string{p.AddressPrefix}
	}
	return p.AddressPrefixes
}

func blocksOfSubnet(subnet *armnetwork.Subnet) []netip.Prefix {
	blocks, _ := parsePrefixes("", prefixesOfSubnet(subnet)) // the subnet's own write reports a bad one
	return blocks
}

func checkSubnetBlocks(c *call, id resourceID, next, previous *armnetwork.Subnet) error {
	blocks, err := parsePrefixes(id, prefixesOfSubnet(next))
	switch {
	case err != nil:
		return err
	case len(blocks) == 0:
		return invalid("NoAddressPrefixOrPoolProvided", "Subnet %s has no address prefix.", id)
	case slices.ContainsFunc(blocks, hasWrongLength):
		return invalid("NetcfgInvalidSubnet", "Subnet '%s' is not valid: IPv4 prefixes are at most /29, and IPv6 prefixes exactly /64.", id.name())
	case !covered(blocks, blocksOfNetwork(virtualNetworks.get(c, id.parent()))):
		return invalid("NetcfgSubnetRangeOutsideVnet", "Subnet '%s' is not valid because its range is outside that of virtual network '%s'.", id.name(), id.parent().name())
	case previous != nil && !covered(blocksOfSubnet(previous), blocks) && len(c.usersOf(id)) > 0:
		return invalid("InUseSubnetCannotBeUpdated", "Subnet %s is in use by %s and cannot be updated.", id.name(), c.usersOf(id)[0])
	}
	for _, other := range subnets.under(c, id.parent()) {
		if !idOf(other.ID).is(id) && overlap(blocks, blocksOfSubnet(other)) {
			return invalid("NetcfgSubnetRangesOverlap", "Subnet '%s' is not valid because its range overlaps that of subnet '%s'.", id.name(), *other.Name)
		}
	}
	return nil
}

func hasWrongLength(block netip.Prefix) bool {
	if block.Addr().Is6() {
		return block.Bits() != ipv6SubnetLength
	}
	return block.Bits() > longestIPv4Subnet
}

func completeServiceEndpoints(c *call, id resourceID, list []*armnetwork.ServiceEndpointPropertiesFormat) error {
	seen := map[string]bool{}
	for _, e := range list {
		service := strings.ToLower(value(e.Service))
		if seen[service] || mustBeOneOf("service", e.Service, endpointServices) != nil {
			return invalid("SubnetHasServiceEndpointWithInvalidServiceName", "Subnet %s names the service '%s' twice, or it is not one of %v.", id, value(e.Service), endpointServices)
		}
		seen[service] = true
		e.ProvisioningState = new(armnetwork.ProvisioningStateSucceeded)
		if len(e.Locations) > 0 {
			continue
		}
		e.Locations = []*string{new("*")}
		if service == "microsoft.storage" || service == "microsoft.sql" {
			e.Locations = []*string{new(c.locationOf(id))}
		}
	}
	return nil
}

func showSubnet(c *call, id resourceID, body *armnetwork.Subnet) {
	body.Properties.IPConfigurations = linksTo[armnetwork.IPConfiguration](c.configurationsUsing(id))
	body.Properties.PrivateEndpoints = linksTo[armnetwork.PrivateEndpoint](usersOfKind(c, privateEndpoints, id))
}
