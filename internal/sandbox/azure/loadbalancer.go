package azure

import (
	"cmp"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const (
	loadBalancers kind[armnetwork.LoadBalancer]            = "Microsoft.Network/loadBalancers"
	frontends     kind[armnetwork.FrontendIPConfiguration] = "Microsoft.Network/loadBalancers/frontendIPConfigurations"
	backendPools  kind[armnetwork.BackendAddressPool]      = "Microsoft.Network/loadBalancers/backendAddressPools"
)

func init() {
	loadBalancers.declare(rules[armnetwork.LoadBalancer]{traits: networkTraits, write: writeLoadBalancer})
	frontends.declare(rules[armnetwork.FrontendIPConfiguration]{traits: onlyIn("frontendIPConfigurations"), write: writeFrontend, show: showFrontend})
	backendPools.declare(rules[armnetwork.BackendAddressPool]{
		traits: heldIn("backendAddressPools"), write: writeBackendPool, show: showBackendPool, blocks: blockBackendPool,
		deleted: func(c *call, id resourceID, _ *armnetwork.BackendAddressPool) { c.detachInterfacesFrom(id) },
	})
}

// onlyIn is heldIn for a type that can be written only with its parent.
func onlyIn(list string) traits {
	return traits{version: networkVersion, inParent: list, serviceMade: true}
}

func writeLoadBalancer(c *call, id resourceID, next, _ *armnetwork.LoadBalancer) error {
	p := ensure(&next.Properties)
	if value(value(next.SKU).Name) != armnetwork.LoadBalancerSKUNameStandard {
		return invalid("BasicSkuLoadBalancerNotAllowed", "Load balancer %s must have the SKU Standard: Basic, the default, is retired.", id)
	}
	fallBack(&next.SKU.Tier, armnetwork.LoadBalancerSKUTierRegional)
	p.ResourceGUID = c.resourceGUID(id)
	orEmpty(&p.InboundNatPools)
	if slices.ContainsFunc(p.FrontendIPConfigurations, isPrivateFrontend) {
		if slices.ContainsFunc(p.FrontendIPConfigurations, func(f *armnetwork.FrontendIPConfiguration) bool { return !isPrivateFrontend(f) }) {
			return invalid("LoadBalancerCannotHaveBothPublicAndPrivateFrontends", "Load balancer %s has both public and private frontends.", id)
		}
		if len(p.OutboundRules) > 0 {
			return invalid("OutboundRuleCannotReferencePrivateFrontend", "The outbound rules of load balancer %s need a frontend with a public IP.", id)
		}
	}
	return checkWiring(id, p)
}

func isPrivateFrontend(f *armnetwork.FrontendIPConfiguration) bool {
	return value(f.Properties).Subnet != nil
}

func writeFrontend(c *call, id resourceID, next, previous *armnetwork.FrontendIPConfiguration) error {
	p := ensure(&next.Properties)
	p.InboundNatPools, p.InboundNatRules, p.LoadBalancingRules, p.OutboundRules = nil, nil, nil, nil
	switch {
	case (p.Subnet == nil) == (p.PublicIPAddress == nil):
		return invalid("FrontendIPConfigHasNoSubnetOrPublicIP", "Frontend %s must reference either a subnet or a public IP.", id)
	case p.Subnet != nil:
		return writePrivateFrontend(c, id, next, previous)
	case len(next.Zones) > 0:
		return invalid("LoadBalancerFrontendIPConfigCannotHaveZoneWhenReferencingPublicIPAddress", "Frontend %s takes its zones from its public IP, and cannot have its own.", id)
	case value(p.PrivateIPAddress) != "":
		return invalid("FrontendIPConfigCannotHaveBothPublicIPAndPrivateIP", "Frontend %s has both a public IP and a private address.", id)
	}
	p.PrivateIPAllocationMethod = new(armnetwork.IPAllocationMethodDynamic)
	_, err := claimPublicIP(c, id, &p.PublicIPAddress)
	return err
}

func writePrivateFrontend(c *call, id resourceID, next, previous *armnetwork.FrontendIPConfiguration) error {
	p := next.Properties
	err := cmp.Or(
		checkLink(c, id, subnets, &p.Subnet),
		defaultAddressing(&p.PrivateIPAllocationMethod, &p.PrivateIPAddressVersion),
		checkZones(c.locationOf(id), next.Zones),
		checkZonesKept(id, next.Zones, cmp.Or(previous, next).Zones),
	)
	if err != nil {
		return err
	}
	held := value(value(previous).Properties).PrivateIPAddress
	p.PrivateIPAddress, err = c.addressesOf(linked(p.Subnet), id).assign(*p.PrivateIPAllocationMethod, *p.PrivateIPAddressVersion, p.PrivateIPAddress, held)
	return err
}

func showFrontend(c *call, id resourceID, body *armnetwork.FrontendIPConfiguration) {
	p := body.Properties
	p.LoadBalancingRules = linksTo[armnetwork.SubResource](usersOfKind(c, balancingRules, id))
	p.InboundNatRules = linksTo[armnetwork.SubResource](usersOfKind(c, inboundNATRules, id))
	p.OutboundRules = linksTo[armnetwork.SubResource](usersOfKind(c, outboundRules, id))
}

func writeBackendPool(_ *call, _ resourceID, next, _ *armnetwork.BackendAddressPool) error {
	p := ensure(&next.Properties)
	p.BackendIPConfigurations, p.InboundNatRules, p.LoadBalancingRules, p.OutboundRule, p.OutboundRules = nil, nil, nil, nil, nil
	// An interface joins and leaves through its own body, whatever the pool's says.
	p.LoadBalancerBackendAddresses = slices.DeleteFunc(p.LoadBalancerBackendAddresses, func(a *armnetwork.LoadBalancerBackendAddress) bool {
		return value(a.Properties).IPAddress == nil
	})
	return nil
}

func showBackendPool(c *call, id resourceID, body *armnetwork.BackendAddressPool) {
	p, members := body.Properties, c.configurationsUsing(id)
	p.BackendIPConfigurations = linksTo[armnetwork.InterfaceIPConfiguration](members)
	orEmpty(&p.LoadBalancerBackendAddresses)
	for _, config := range members {
		p.LoadBalancerBackendAddresses = append(p.LoadBalancerBackendAddresses, &armnetwork.LoadBalancerBackendAddress{
			Name:       new(config.group().name() + "_" + config.parent().name() + config.name()),
			Properties: &armnetwork.LoadBalancerBackendAddressPropertiesFormat{NetworkInterfaceIPConfiguration: linkTo[armnetwork.SubResource](config)},
		})
	}
	p.LoadBalancingRules = linksTo[armnetwork.SubResource](usersOfKind(c, balancingRules, id))
	p.OutboundRules = linksTo[armnetwork.SubResource](usersOfKind(c, outboundRules, id))
}

// blockBackendPool lets a pool go from under interfaces, but not from under a scale set or a rule that stays.
func blockBackendPool(c *call, id resourceID, _ *armnetwork.BackendAddressPool) error {
	for _, user := range c.usersOf(id) {
		if providerOf(user) == computeProvider {
			return invalid("LoadBalancerInUseByVirtualMachineScaleSet", "Backend pool %s is in use by %s and cannot be deleted.", id, user)
		}
		if c.id.is(id) && user.within(id.parent()) {
			return invalid("InvalidResourceReference", "Backend pool %s is referenced by %s and cannot be deleted.", id, user)
		}
	}
	return nil
}
