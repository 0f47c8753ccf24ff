package azure

import (
	"cmp"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const (
	bastionHosts kind[armnetwork.BastionHost] = "Microsoft.Network/bastionHosts"

	bastionSubnetName    = "AzureBastionSubnet"
	longestBastionSubnet = 27
)

func init() {
	bastionHosts.declare(rules[armnetwork.BastionHost]{traits: networkTraits, write: writeBastion})
}

func writeBastion(c *call, id resourceID, next, previous *armnetwork.BastionHost) error {
	p, sku := ensure(&next.Properties), ensure(&next.SKU)
	fallBack(&sku.Name, armnetwork.BastionHostSKUNameStandard)
	fallBack(&p.ScaleUnits, 2)
	// The service chooses the name, whatever was sent.
	p.DNSName = new("bst-" + *c.resourceGUID(id) + ".bastion.azure.com")
	needsStandard := *p.ScaleUnits != 2
	for _, feature := range []**bool{&p.DisableCopyPaste, &p.EnableFileCopy, &p.EnableIPConnect, &p.EnableShareableLink, &p.EnableTunneling} {
		fallBack(feature, false)
		needsStandard = needsStandard || **feature
	}
	switch basic := *sku.Name == armnetwork.BastionHostSKUNameBasic; {
	case basic && needsStandard:
		return invalid("BastionHostFeatureNotSupportedForSku", "Bastion host %s uses a feature, such as tunneling, that needs the SKU Standard.", id)
	case basic && previous != nil && !same(previous.SKU, sku):
		return invalid("BastionHostSkuDowngradeNotAllowed", "The SKU of bastion host %s cannot be lowered.", id)
	case len(p.IPConfigurations) != 1:
		return invalid("BastionHostMustHaveOneIpConfiguration", "Bastion host %s must have exactly one IP configuration.", id)
	}
	return cmp.Or(oneOf("sku.name", sku.Name, armnetwork.PossibleBastionHostSKUNameValues()), writeBastionConfiguration(c, id, p.IPConfigurations[0]))
}

func writeBastionConfiguration(c *call, id resourceID, config *armnetwork.BastionHostIPConfiguration) error {
	p := ensure(&config.Properties)
	if value(config.Name) == "" || p.Subnet == nil || p.PublicIPAddress == nil {
		return invalid("InvalidRequestFormat", "The IP configuration of bastion host %s needs a name, a subnet and a public IP.", id)
	}
	config.ID, config.Type = id.child("bastionHostIpConfigurations", *config.Name).ptr(), new(string(bastionHosts)+"/bastionHostIpConfigurations")
	p.ProvisioningState = new(armnetwork.ProvisioningStateSucceeded)
	fallBack(&p.PrivateIPAllocationMethod, armnetwork.IPAllocationMethodDynamic)
	subnet, err := follow(c, id, subnets, &p.Subnet)
	if err != nil {
		return err
	}
	if *subnet.Name != bastionSubnetName || blocksOfSubnet(subnet)[0].Bits() > longestBastionSubnet {
		return invalid("InvalidBastionHostSubnet", "The subnet of bastion host %s must be named %s, and be /%d or larger.", id, bastionSubnetName, longestBastionSubnet)
	}
	if len(usersOfKind(c, bastionHosts, idOf(subnet.ID))) > 1 {
		return invalid("VnetAlreadyHasBastionHost", "Virtual network %s already has a bastion host.", idOf(subnet.ID).parent())
	}
	_, err = claimPublicIP(c, id, &p.PublicIPAddress)
	return err
}
