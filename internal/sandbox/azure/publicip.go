package azure

import (
	"cmp"
	"net/netip"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const publicIPAddresses kind[armnetwork.PublicIPAddress] = "Microsoft.Network/publicIPAddresses"

var domainNameLabel = regexp.MustCompile(`^[a-z][a-z0-9-]{1,61}[a-z0-9]$`)

func init() {
	publicIPAddresses.declare(rules[armnetwork.PublicIPAddress]{
		// Labels are unique across subscriptions, so two runs cannot share one.
		traits: traits{version: networkVersion, etag: true, unstable: []string{"domainNameLabel", "fqdn"}},
		write:  writePublicIP,
		show: func(c *call, id resourceID, body *armnetwork.PublicIPAddress) {
			for _, user := range c.configurationsUsing(id) {
				body.Properties.IPConfiguration = linkTo[armnetwork.IPConfiguration](user)
			}
			for _, user := range usersOfKind(c, natGateways, id) {
				body.Properties.NatGateway = linkTo[armnetwork.NatGateway](user)
			}
		},
		blocks: blockedByUsers[armnetwork.PublicIPAddress]("PublicIPAddressCannotBeDeleted"),
	})
}

func writePublicIP(c *call, id resourceID, next, previous *armnetwork.PublicIPAddress) error {
	p := ensure(&next.Properties)
	if value(value(next.SKU).Name) != armnetwork.PublicIPAddressSKUNameStandard {
		return invalid("IPv4BasicSkuPublicIpCountLimitReached", "Public IP %s must have the SKU Standard: Basic, the default, is retired.", id)
	}
	if value(p.PublicIPAllocationMethod) != armnetwork.IPAllocationMethodStatic {
		return invalid("StandardAndStandardV2SkuPublicIPAddressesMustBeStatic", "Standard public IP %s must have the allocation method Static.", id)
	}
	p.ResourceGUID, p.IPConfiguration, p.NatGateway = c.resourceGUID(id), nil, nil
	fallBack(&next.SKU.Tier, armnetwork.PublicIPAddressSKUTierRegional)
	fallBack(&p.PublicIPAddressVersion, armnetwork.IPVersionIPv4)
	fallBack(&p.IdleTimeoutInMinutes, 4)
	fallBack(&ensure(&p.DdosSettings).ProtectionMode, armnetwork.DdosSettingsProtectionModeVirtualNetworkInherited)
	orEmpty(&p.IPTags)
	if previous == nil {
		p.IPAddress = new(c.newPublicAddress(*p.PublicIPAddressVersion))
	} else if err := keepPublicAddress(id, next, previous); err != nil {
		return err
	}
	return cmp.Or(
		oneOf("publicIPAddressVersion", p.PublicIPAddressVersion, armnetwork.PossibleIPVersionValues()),
		between("PublicIpIdleTimeoutIsOutOfRange", "idleTimeoutInMinutes", p.IdleTimeoutInMinutes, 4, 30),
		checkZones(c.locationOf(id), next.Zones),
		registerLabel(c, id, p.DNSSettings),
	)
}

func keepPublicAddress(id resourceID, next, previous *armnetwork.PublicIPAddress) error {
	p, was := next.Properties, previous.Properties
	p.IPAddress = was.IPAddress
	if !same(p.PublicIPAddressVersion, was.PublicIPAddressVersion) || !same(p.IPTags, was.IPTags) {
		return invalid("PropertyChangeNotAllowed", "The address version and the IP tags of public IP %s cannot change.", id)
	}
	return checkZonesKept(id, next.Zones, previous.Zones)
}

// newPublicAddress returns an address from a range that the internet does not route.
func (c *call) newPublicAddress(version armnetwork.IPVersion) string {
	n := c.nextSerial()
	if version == armnetwork.IPVersionIPv6 {
		return netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, 13: byte(n >> 16), 14: byte(n >> 8), 15: byte(n)}).String()
	}
	return netip.AddrFrom4([4]byte{198, 18 + byte(n>>16&1), byte(n >> 8), byte(n)}).String()
}

// registerLabel derives the FQDN from the label, whatever FQDN was sent.
func registerLabel(c *call, id resourceID, dns *armnetwork.PublicIPAddressDNSSettings) error {
	if dns == nil {
		return nil
	}
	label, location := value(dns.DomainNameLabel), c.locationOf(id)
	if !domainNameLabel.MatchString(label) {
		return invalid("InvalidDomainNameLabel", "The domain name label '%s' is invalid. It must match %s.", label, domainNameLabel)
	}
	dns.Fqdn = new(label + "." + location + "." + publicDomain(location))
	for _, s := range c.cloud.subscriptions {
		for _, other := range publicIPAddresses.under(c, s.scope()) {
			if !idOf(other.ID).is(id) && value(value(other.Properties.DNSSettings).Fqdn) == *dns.Fqdn {
				return invalid("DnsRecordInUse", "DNS record %s is already used by another public IP.", *dns.Fqdn)
			}
		}
	}
	return nil
}

func publicDomain(location string) string {
	switch {
	case strings.HasPrefix(location, "china"):
		return "cloudapp.chinacloudapi.cn"
	case strings.HasPrefix(location, "usgov"):
		return "cloudapp.usgovcloudapi.net"
	}
	return "cloudapp.azure.com"
}

// claimPublicIP is follow for a public IP, which only one resource can use.
func claimPublicIP[R any](c *call, user resourceID, link **R) (*armnetwork.PublicIPAddress, error) {
	address, err := follow(c, user, publicIPAddresses, link)
	if address == nil || err != nil {
		return nil, err
	}
	for _, other := range c.usersOf(idOf(address.ID)) {
		if !other.is(user) {
			return nil, invalid("PublicIPAddressInUse", "Resource %s references public IP %s, which is already allocated to %s.", user, *address.ID, other)
		}
	}
	return address, nil
}
