package azure

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const networkInterfaces kind[armnetwork.Interface] = "Microsoft.Network/networkInterfaces"

func init() {
	networkInterfaces.declare(rules[armnetwork.Interface]{traits: networkTraits, write: writeInterface, show: showInterface, blocks: blockInterface})
}

func writeInterface(c *call, id resourceID, next, previous *armnetwork.Interface) error {
	if owners := usersOfKind(c, privateEndpoints, id); len(owners) > 0 {
		return invalid("CannotModifyNicAttachedToPrivateEndpoint", "Network interface %s belongs to private endpoint %s.", id, owners[0])
	}
	p := ensure(&next.Properties)
	completeInterface(c, id, p)
	was := value(value(previous).Properties)
	p.VirtualMachine, p.Primary = was.VirtualMachine, was.Primary
	for _, server := range p.DNSSettings.DNSServers {
		if _, err := netip.ParseAddr(*server); err != nil && *server != "AzureProvidedDNS" {
			return invalid("InvalidIPAddressFormat", "The DNS server '%s' of network interface %s is not an IP address.", *server, id)
		}
	}
	if err := cmp.Or(checkLink(c, id, securityGroups, &p.NetworkSecurityGroup), checkConfigurationList(id, p.IPConfigurations)); err != nil {
		return err
	}
	for _, config := range p.IPConfigurations {
		if err := writeConfiguration(c, id, config); err != nil {
			return err
		}
	}
	return cmp.Or(checkBalancersOf(c, id, p.IPConfigurations), assignAddresses(c, id, p.IPConfigurations, was.IPConfigurations))
}

func completeInterface(c *call, id resourceID, p *armnetwork.InterfacePropertiesFormat) {
	p.ResourceGUID, p.VirtualMachine, p.PrivateEndpoint, p.MacAddress, p.Primary = c.resourceGUID(id), nil, nil, nil, nil
	p.HostedWorkloads, p.TapConfigurations, p.VnetEncryptionSupported = []*string{}, []*armnetwork.InterfaceTapConfiguration{}, new(false)
	fallBack(&p.EnableAcceleratedNetworking, false)
	fallBack(&p.EnableIPForwarding, false)
	fallBack(&p.DisableTCPStateTracking, false)
	fallBack(&p.NicType, armnetwork.NetworkInterfaceNicTypeStandard)
	fallBack(&p.AuxiliaryMode, armnetwork.NetworkInterfaceAuxiliaryModeNone)
	fallBack(&p.AuxiliarySKU, armnetwork.NetworkInterfaceAuxiliarySKUNone)
	dns := ensure(&p.DNSSettings)
	orEmpty(&dns.DNSServers)
	dns.AppliedDNSServers, dns.InternalDomainNameSuffix = []*string{}, new("sandbox.internal.cloudapp.net")
}

// checkConfigurationList requires distinct names and one primary configuration, which a lone one is.
func checkConfigurationList(id resourceID, configs []*armnetwork.InterfaceIPConfiguration) error {
	names, primaries := map[string]bool{}, 0
	for _, config := range configs {
		name, p := strings.ToLower(value(config.Name)), ensure(&config.Properties)
		if names[name] || !usualNames.MatchString(name) {
			return invalid("InvalidRequestFormat", "The IP configuration name '%s' of %s is invalid or is used twice.", value(config.Name), id)
		}
		names[name] = true
		p.Primary = new(value(p.Primary) || len(configs) == 1)
		if *p.Primary {
			primaries++
		}
	}
	if primaries != 1 {
		return invalid("NetworkInterfaceMustHaveOnePrimaryIpConfiguration", "Network interface %s has %d primary IP configurations. It must have one.", id, primaries)
	}
	return nil
}

func writeConfiguration(c *call, nic resourceID, config *armnetwork.InterfaceIPConfiguration) error {
	p, id := config.Properties, nic.child("ipConfigurations", *config.Name)
	config.ID, config.Type, config.Etag = id.ptr(), new(string(networkInterfaces)+"/ipConfigurations"), nil
	p.ProvisioningState = new(armnetwork.ProvisioningStateSucceeded)
	if p.Subnet == nil {
		return invalid("SubnetIsRequired", "A subnet reference is required for IP configuration %s.", id)
	}
	deleteOption := value(value(p.PublicIPAddress).Properties).DeleteOption
	address, err := claimPublicIP(c, nic, &p.PublicIPAddress)
	if deleteOption != nil {
		p.PublicIPAddress.Properties = &armnetwork.PublicIPAddressPropertiesFormat{DeleteOption: deleteOption}
	}
	err = cmp.Or(err, checkLink(c, nic, subnets, &p.Subnet), defaultAddressing(&p.PrivateIPAllocationMethod, &p.PrivateIPAddressVersion))
	for i := range p.LoadBalancerBackendAddressPools {
		err = cmp.Or(err, checkLink(c, nic, backendPools, &p.LoadBalancerBackendAddressPools[i]))
	}
	for i := range p.LoadBalancerInboundNatRules {
		err = cmp.Or(err, claimNATRule(c, nic, &p.LoadBalancerInboundNatRules[i]))
	}
	switch {
	case err != nil:
		return err
	case *p.Primary && *p.PrivateIPAddressVersion == armnetwork.IPVersionIPv6:
		return invalid("IPv6IpConfigurationCannotBePrimary", "The primary IP configuration %s must be IPv4.", id)
	case address != nil && *address.Properties.PublicIPAddressVersion != *p.PrivateIPAddressVersion:
		return invalid("PrivateAndPublicIPAddressVersionsDoNotMatch", "IP configuration %s and public IP %s have different address versions.", id, *address.ID)
	}
	return nil
}

func claimNATRule(c *call, nic resourceID, link **armnetwork.InboundNatRule) error {
	for _, other := range c.usersOf(linked(*link)) {
		if !other.is(nic) {
			return invalid("InboundNatRuleInUse", "Inbound NAT rule %s is already used by %s.", linked(*link), other)
		}
	}
	return checkLink(c, nic, inboundNATRules, link)
}

// checkBalancersOf allows an interface one public and one internal load balancer.
func checkBalancersOf(c *call, id resourceID, configs []*armnetwork.InterfaceIPConfiguration) error {
	byPrivacy := map[bool]resourceID{}
	for _, config := range configs {
		for _, part := range balancerPartsOf(config.Properties) {
			private := slices.ContainsFunc(frontends.under(c, part.parent()), isPrivateFrontend)
			if other, used := byPrivacy[private]; used && !other.is(part.parent()) {
				return invalid("NicUsesMultipleLoadBalancersOfSameType", "Network interface %s references both %s and %s. It can use one public and one internal load balancer.", id, other, part.parent())
			}
			byPrivacy[private] = part.parent()
		}
	}
	return nil
}

func balancerPartsOf(p *armnetwork.InterfaceIPConfigurationPropertiesFormat) []resourceID {
	var parts []resourceID
	for _, pool := range p.LoadBalancerBackendAddressPools {
		parts = append(parts, idOf(pool.ID))
	}
	for _, rule := range p.LoadBalancerInboundNatRules {
		parts = append(parts, idOf(rule.ID))
	}
	return parts
}

// assignAddresses gives each configuration its private address. A dynamic one keeps the address that it had.
func assignAddresses(c *call, id resourceID, configs, previous []*armnetwork.InterfaceIPConfiguration) error {
	held := map[string]*string{}
	for _, config := range previous {
		held[idOf(config.ID).key()] = config.Properties.PrivateIPAddress
	}
	pool := c.addressesOf(idOf(configs[0].Properties.Subnet.ID), id)
	for _, config := range configs {
		p := config.Properties
		if !idOf(p.Subnet.ID).is(pool.subnet) {
			return invalid("IpConfigurationsOnSameNicCannotUseDifferentSubnets", "The IP configurations of %s are in different subnets.", id)
		}
		address, err := pool.assign(*p.PrivateIPAllocationMethod, *p.PrivateIPAddressVersion, p.PrivateIPAddress, held[idOf(config.ID).key()])
		if err != nil {
			return err
		}
		p.PrivateIPAddress = address
	}
	return nil
}

func showInterface(c *call, id resourceID, body *armnetwork.Interface) {
	p := body.Properties
	for _, config := range p.IPConfigurations {
		config.Etag = new(c.etag(c.record(id)))
	}
	for _, user := range c.usersOf(id) {
		if user.typeKey() == privateEndpoints.key() {
			p.PrivateEndpoint = linkTo[armnetwork.PrivateEndpoint](user)
			continue
		}
		digits := strings.ToUpper(guidOf(id.key()))
		p.VirtualMachine, p.MacAddress = linkTo[armnetwork.SubResource](user), new(fmt.Sprintf("00-0D-3A-%s-%s-%s", digits[:2], digits[2:4], digits[4:6]))
		p.DNSSettings.AppliedDNSServers = p.DNSSettings.DNSServers
	}
}

func blockInterface(c *call, id resourceID, body *armnetwork.Interface) error {
	if until := c.record(id).Notes.ReservedUntil; c.now.Before(until) {
		return invalid("NicReservedForAnotherVm", "Network interface %s is reserved for another virtual machine. Try again after %.0f seconds.", id, until.Sub(c.now).Seconds())
	}
	return blockedByUsers[armnetwork.Interface]("NicInUse")(c, id, body)
}

// configurationsUsing returns the IP configurations of interfaces, load balancers and bastion hosts that refer to target.
func (c *call) configurationsUsing(target resourceID) []resourceID {
	var found []resourceID
	for _, user := range c.usersOf(target) {
		switch user.typeKey() {
		case frontends.key():
			found = append(found, user)
		case bastionHosts.key():
			found = append(found, idOf(bastionHosts.get(c, user).Properties.IPConfigurations[0].ID))
		case networkInterfaces.key():
			for _, config := range networkInterfaces.get(c, user).Properties.IPConfigurations {
				p := config.Properties
				if slices.ContainsFunc(append(balancerPartsOf(p), idOf(value(p.Subnet).ID), idOf(value(p.PublicIPAddress).ID)), target.is) {
					found = append(found, idOf(config.ID))
				}
			}
		}
	}
	return found
}

// detachInterfacesFrom drops the references to a pool or a NAT rule that has gone.
func (c *call) detachInterfacesFrom(part resourceID) {
	for _, user := range c.usersOf(part) {
		networkInterfaces.update(c, user, func(nic *armnetwork.Interface) {
			for _, config := range nic.Properties.IPConfigurations {
				p := config.Properties
				p.LoadBalancerBackendAddressPools = withoutLink(p.LoadBalancerBackendAddressPools, part)
				p.LoadBalancerInboundNatRules = withoutLink(p.LoadBalancerInboundNatRules, part)
			}
		})
	}
}

func withoutLink[R any](links []*R, target resourceID) []*R {
	return slices.DeleteFunc(links, func(link *R) bool { return linked(link).is(target) })
}
