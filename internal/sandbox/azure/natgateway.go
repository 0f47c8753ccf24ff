package azure

import (
	"cmp"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const natGateways kind[armnetwork.NatGateway] = "Microsoft.Network/natGateways"

func init() {
	natGateways.declare(rules[armnetwork.NatGateway]{
		traits: networkTraits,
		write:  writeNATGateway,
		show: func(c *call, id resourceID, body *armnetwork.NatGateway) {
			body.Properties.Subnets = linksTo[armnetwork.SubResource](usersOfKind(c, subnets, id))
		},
		blocks: blockedByUsers[armnetwork.NatGateway]("CannotDeleteNatGatewayAssociatedToSubnet"),
	})
}

func writeNATGateway(c *call, id resourceID, next, previous *armnetwork.NatGateway) error {
	p := ensure(&next.Properties)
	p.ResourceGUID, p.Subnets = c.resourceGUID(id), nil
	fallBack(&p.IdleTimeoutInMinutes, 4)
	if len(next.Zones) > 1 {
		return invalid("ResourceCannotHaveMultipleZonesSpecified", "NAT gateway %s has %d zones. It can have only one.", id, len(next.Zones))
	}
	for i := range p.PublicIPAddresses {
		address, err := claimPublicIP(c, id, &p.PublicIPAddresses[i])
		switch {
		case err != nil:
			return err
		case *address.Properties.PublicIPAddressVersion != armnetwork.IPVersionIPv4:
			return invalid("NatGatewayCannotReferenceIPv6PublicIp", "NAT gateway %s cannot use the IPv6 address %s.", id, *address.ID)
		case len(next.Zones) > 0 && len(address.Zones) > 0 && !slices.Contains(sortedTexts(address.Zones), *next.Zones[0]):
			return invalid("PublicIPOrPrefixAndNatGatewayZonesDoNotMatch", "NAT gateway %s and public IP %s are in different zones.", id, *address.ID)
		}
	}
	return cmp.Or(
		mustBeOneOf("sku.name", value(next.SKU).Name, armnetwork.PossibleNatGatewaySKUNameValues()),
		between("NatGatewayIdleTimeoutIsOutOfRange", "idleTimeoutInMinutes", p.IdleTimeoutInMinutes, 4, 120),
		checkZones(c.locationOf(id), next.Zones),
		checkZonesKept(id, next.Zones, cmp.Or(previous, next).Zones),
	)
}

func checkGatewayServesOneNetwork(c *call, subnet, gateway resourceID) error {
	for _, other := range usersOfKind(c, subnets, gateway) {
		if !other.parent().is(subnet.parent()) {
			return invalid("NatGatewayCannotBeUsedAcrossVirtualNetworks", "NAT gateway %s already serves %s, in another virtual network.", gateway, other)
		}
	}
	return nil
}
