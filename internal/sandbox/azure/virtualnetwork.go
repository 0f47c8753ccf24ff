package azure

import (
	"net/netip"
	"regexp"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const virtualNetworks kind[armnetwork.VirtualNetwork] = "Microsoft.Network/virtualNetworks"

func init() {
	virtualNetworks.declare(rules[armnetwork.VirtualNetwork]{
		traits: traits{version: networkVersion, etag: true, names: regexp.MustCompile(`^[a-zA-Z0-9][\w.-]{0,62}\w$`)},
		write:  writeVirtualNetwork,
	})
}

func writeVirtualNetwork(c *call, id resourceID, next, _ *armnetwork.VirtualNetwork) error {
	p := ensure(&next.Properties)
	blocks, err := parsePrefixes(id, value(p.AddressSpace).AddressPrefixes)
	if err != nil {
		return err
	}
	if len(blocks) == 0 {
		return invalid("VirtualNetworkMustHaveAddressSpace", "Virtual network %s must have at least one address prefix.", id)
	}
	for i := range blocks {
		if overlap(blocks[:i], blocks[i:i+1]) {
			return invalid("OverlappingAddressSpaces", "The address prefix %s of virtual network %s overlaps another of its prefixes.", blocks[i], id)
		}
	}
	p.ResourceGUID, p.FlowLogs = c.resourceGUID(id), nil
	fallBack(&p.EnableDdosProtection, false)
	return nil
}

func blocksOfNetwork(network *armnetwork.VirtualNetwork) []netip.Prefix {
	blocks, _ := parsePrefixes("", network.Properties.AddressSpace.AddressPrefixes) // checked when it was written
	return blocks
}
