package azure

import (
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const peerings kind[armnetwork.VirtualNetworkPeering] = "Microsoft.Network/virtualNetworks/virtualNetworkPeerings"

func init() {
	peerings.declare(rules[armnetwork.VirtualNetworkPeering]{
		traits: heldIn("virtualNetworkPeerings"),
		write:  writePeering,
		deleted: func(c *call, id resourceID, body *armnetwork.VirtualNetworkPeering) {
			setPeeringState(c, peeringBetween(c, remoteOf(body), id.parent(), ""), armnetwork.VirtualNetworkPeeringStateDisconnected)
		},
	})
}

// writePeering takes useRemoteGateways on trust, since gateways are not simulated.
func writePeering(c *call, id resourceID, next, previous *armnetwork.VirtualNetworkPeering) error {
	p, remoteID := ensure(&next.Properties), remoteOf(next)
	remote, err := virtualNetworks.need(c, remoteID)
	if err != nil {
		return err
	}
	fallBack(&p.AllowVirtualNetworkAccess, true)
	for _, flag := range []**bool{&p.AllowForwardedTraffic, &p.AllowGatewayTransit, &p.UseRemoteGateways, &p.DoNotVerifyRemoteGateways} {
		fallBack(flag, false)
	}
	switch {
	case previous != nil && !remoteOf(previous).is(remoteID):
		return invalid("ChangingRemoteVirtualNetworkNotAllowed", "The remote virtual network of peering %s cannot change.", id)
	case overlap(blocksOfNetwork(remote), blocksOfNetwork(virtualNetworks.get(c, id.parent()))):
		return invalid("VnetAddressSpacesOverlap", "Cannot create or update peering %s: the address spaces of %s and %s overlap.", id, id.parent(), remoteID)
	case peeringBetween(c, id.parent(), remoteID, id) != nil:
		return invalid("AnotherPeeringAlreadyReferencesRemoteVnet", "Cannot create peering %s: another already references %s.", id, remoteID)
	case *p.AllowGatewayTransit && *p.UseRemoteGateways:
		return invalid("AllowGatewayTransitAndUseRemoteGatewaysCannotBeBothTrue", "Peering %s cannot both offer and use gateways.", id)
	}
	p.ResourceGUID, p.PeeringSyncLevel = c.resourceGUID(id), new(armnetwork.VirtualNetworkPeeringLevelFullyInSync)
	p.RemoteAddressSpace, p.RemoteVirtualNetworkAddressSpace = remote.Properties.AddressSpace, remote.Properties.AddressSpace
	if previous != nil {
		p.PeeringState = previous.Properties.PeeringState
		return nil
	}
	return connectPeering(c, id, p)
}

// connectPeering gives a new peering its state. One whose other side was once connected cannot be made.
func connectPeering(c *call, id resourceID, p *armnetwork.VirtualNetworkPeeringPropertiesFormat) error {
	remote := linked(p.RemoteVirtualNetwork)
	reverse := peeringBetween(c, remote, id.parent(), "")
	if reverse == nil {
		p.PeeringState = new(armnetwork.VirtualNetworkPeeringStateInitiated)
		return c.checkProvisioned(remote)
	}
	if value(reverse.Properties.PeeringState) == armnetwork.VirtualNetworkPeeringStateDisconnected {
		return invalid("RemotePeeringIsDisconnected", "Cannot create peering %s because remote peering %s is Disconnected. Delete and re-create that one.", id, *reverse.ID)
	}
	p.PeeringState = new(armnetwork.VirtualNetworkPeeringStateConnected)
	setPeeringState(c, reverse, armnetwork.VirtualNetworkPeeringStateConnected)
	return c.checkProvisioned(idOf(reverse.ID))
}

func remoteOf(peering *armnetwork.VirtualNetworkPeering) resourceID {
	return linked(value(peering.Properties).RemoteVirtualNetwork)
}

// peeringBetween returns a peering of one network to another, other than except, or nil.
func peeringBetween(c *call, from, to, except resourceID) *armnetwork.VirtualNetworkPeering {
	for _, peering := range peerings.under(c, from) {
		if remoteOf(peering).is(to) && !idOf(peering.ID).is(except) {
			return peering
		}
	}
	return nil
}

func setPeeringState(c *call, peering *armnetwork.VirtualNetworkPeering, state armnetwork.VirtualNetworkPeeringState) {
	peerings.update(c, linked(peering), func(stored *armnetwork.VirtualNetworkPeering) { stored.Properties.PeeringState = &state })
}
