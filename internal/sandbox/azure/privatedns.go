package azure

import (
	"net/netip"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"
)

const (
	privateZones kind[armprivatedns.PrivateZone]        = "Microsoft.Network/privateDnsZones"
	zoneLinks    kind[armprivatedns.VirtualNetworkLink] = "Microsoft.Network/privateDnsZones/virtualNetworkLinks"
	aRecords     kind[armprivatedns.RecordSet]          = "Microsoft.Network/privateDnsZones/A"
	aaaaRecords  kind[armprivatedns.RecordSet]          = "Microsoft.Network/privateDnsZones/AAAA"

	privateDNSVersion = "2024-06-01"
)

func init() {
	linkTraits := traits{version: privateDNSVersion, global: true, etag: true, dropsTag: func(key string) bool { return strings.ContainsAny(key, ": ") }}
	zoneTraits := linkTraits
	zoneTraits.names = regexp.MustCompile(`^[\w-]{1,63}(\.[\w-]{1,63})+$`)
	privateZones.declare(rules[armprivatedns.PrivateZone]{traits: zoneTraits, write: writePrivateZone, show: showPrivateZone, blocks: blockPrivateZone})
	zoneLinks.declare(rules[armprivatedns.VirtualNetworkLink]{traits: linkTraits, write: writeZoneLink})

	recordTraits := traits{version: privateDNSVersion, bare: true, etag: true, synchronous: true, names: regexp.MustCompile(`^(@|(\*|[\w-]{1,63})(\.[\w-]{1,63})*)$`)}
	aRecords.declare(rules[armprivatedns.RecordSet]{traits: recordTraits, write: writeRecordSet})
	aaaaRecords.declare(rules[armprivatedns.RecordSet]{traits: recordTraits, write: writeRecordSet})
	endpoints[privateZones.key()+"/all"] = endpoint{privateDNSVersion, func(c *call) (reply, error) {
		if c.writes() || !c.id.isCollection() {
			return reply{}, c.unsupported()
		}
		return c.pageOf(c.recordSetsOf(c.id.parent()), c.view)
	}}
}

func (c *call) recordSetsOf(zone resourceID) []*record {
	return append(c.recordsUnder(zone, aRecords.key()), c.recordsUnder(zone, aaaaRecords.key())...)
}

func writePrivateZone(_ *call, _ resourceID, next, _ *armprivatedns.PrivateZone) error {
	next.Properties = &armprivatedns.PrivateZoneProperties{
		MaxNumberOfRecordSets: new(int64(25000)), MaxNumberOfVirtualNetworkLinks: new(int64(1000)),
		MaxNumberOfVirtualNetworkLinksWithRegistration: new(int64(100)),
	}
	return nil
}

func showPrivateZone(c *call, id resourceID, body *armprivatedns.PrivateZone) {
	const soaRecords = 1
	body.Properties.NumberOfRecordSets = new(int64(soaRecords + len(c.recordSetsOf(id))))
	body.Properties.NumberOfVirtualNetworkLinks = new(int64(len(zoneLinks.under(c, id))))
}

func blockPrivateZone(c *call, id resourceID, _ *armprivatedns.PrivateZone) error {
	if links := zoneLinks.under(c, id); len(links) > 0 {
		return conflict("CannotDeleteResource", "Cannot delete resource while nested resources exist, such as %s.", *links[0].ID)
	}
	return nil
}

func writeZoneLink(c *call, id resourceID, next, previous *armprivatedns.VirtualNetworkLink) error {
	p := ensure(&next.Properties)
	network := linked(p.VirtualNetwork)
	if p.RegistrationEnabled == nil {
		return invalid("BadRequest", "The virtual network link %s must say whether registration is enabled.", id)
	}
	if previous != nil && !linked(previous.Properties.VirtualNetwork).is(network) {
		return invalid("BadRequest", "The virtual network of link %s cannot change.", id)
	}
	for _, other := range zoneLinks.under(c, id.parent()) {
		if !idOf(other.ID).is(id) && linked(other.Properties.VirtualNetwork).is(network) {
			return conflict("Conflict", "Private zone '%s' is already linked to the virtual network '%s'.", id.parent().name(), network)
		}
	}
	p.VirtualNetworkLinkState = new(armprivatedns.VirtualNetworkLinkStateCompleted)
	_, err := virtualNetworks.need(c, network)
	return err
}

func writeRecordSet(_ *call, id resourceID, next, _ *armprivatedns.RecordSet) error {
	p, isIPv6 := ensure(&next.Properties), id.typeKey() == aaaaRecords.key()
	if p.TTL == nil || isIPv6 && len(p.ARecords) > 0 || !isIPv6 && len(p.AaaaRecords) > 0 {
		return invalid("BadRequest", "Record set %s needs a TTL, and can hold only records of its own type.", id)
	}
	var addresses []string
	for _, r := range p.ARecords {
		addresses = append(addresses, value(r.IPv4Address))
	}
	for _, r := range p.AaaaRecords {
		addresses = append(addresses, value(r.IPv6Address))
	}
	for _, text := range addresses {
		if address, err := netip.ParseAddr(text); err != nil || address.Is6() != isIPv6 {
			return invalid("BadRequest", "The address '%s' is not valid in record set %s.", text, id)
		}
	}
	p.Fqdn, p.IsAutoRegistered = new(strings.ToLower(strings.TrimPrefix(id.name()+".", "@.")+id.parent().name()+".")), new(false)
	return nil
}
