package azure

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const privateEndpoints kind[armnetwork.PrivateEndpoint] = "Microsoft.Network/privateEndpoints"

func init() {
	privateEndpoints.declare(rules[armnetwork.PrivateEndpoint]{
		traits: traits{version: networkVersion, etag: true, names: regexp.MustCompile(`^[a-zA-Z0-9][\w.-]{0,62}\w$`)},
		write:  writePrivateEndpoint,
		deleted: func(c *call, _ resourceID, body *armnetwork.PrivateEndpoint) {
			c.remove(idOf(body.Properties.NetworkInterfaces[0].ID))
		},
	})
}

// writePrivateEndpoint takes services and application security groups on trust, since they are not simulated.
func writePrivateEndpoint(c *call, id resourceID, next, previous *armnetwork.PrivateEndpoint) error {
	p := ensure(&next.Properties)
	orEmpty(&p.PrivateLinkServiceConnections)
	orEmpty(&p.ManualPrivateLinkServiceConnections)
	orEmpty(&p.IPConfigurations)
	orEmpty(&p.CustomDNSConfigs)
	fallBack(&p.CustomNetworkInterfaceName, "")
	switch {
	case p.Subnet == nil:
		return invalid("SubnetIsRequired", "A subnet reference is required for private endpoint %s.", id)
	case (len(p.PrivateLinkServiceConnections) == 0) == (len(p.ManualPrivateLinkServiceConnections) == 0):
		return invalid("PrivateEndpointMustHaveOneKindOfConnection", "Private endpoint %s needs either automatic or manual connections.", id)
	case previous != nil && !slices.Equal(fixedPartsOf(p), fixedPartsOf(previous.Properties)):
		return invalid("CannotChangePrivateLinkConnectionOnPrivateEndpoint", "The subnet, interface name and services of private endpoint %s cannot change.", id)
	}
	err := cmp.Or(
		checkLink(c, id, subnets, &p.Subnet),
		completeConnections(id, "privateLinkServiceConnections", "Approved", p.PrivateLinkServiceConnections),
		completeConnections(id, "manualPrivateLinkServiceConnections", "Pending", p.ManualPrivateLinkServiceConnections),
	)
	if err != nil {
		return err
	}
	nic := networkInterfaces.in(id.group(), cmp.Or(*p.CustomNetworkInterfaceName, id.name()+".nic."+*c.resourceGUID(id)))
	if previous == nil && c.exists(nic) {
		return invalid("CustomNetworkInterfaceNameInUse", "Network interface %s already exists.", nic)
	}
	p.NetworkInterfaces = []*armnetwork.Interface{{ID: nic.ptr()}}
	return putEndpointInterface(c, nic, next)
}

func fixedPartsOf(p *armnetwork.PrivateEndpointProperties) []string {
	parts := []string{linked(p.Subnet).key(), *p.CustomNetworkInterfaceName}
	for _, connection := range slices.Concat(p.PrivateLinkServiceConnections, p.ManualPrivateLinkServiceConnections) {
		link := value(connection.Properties)
		parts = append(parts, fmt.Sprint(idOf(link.PrivateLinkServiceID).key(), sortedTexts(link.GroupIDs)))
	}
	return parts
}

func completeConnections(id resourceID, list, status string, connections []*armnetwork.PrivateLinkServiceConnection) error {
	for _, connection := range connections {
		p := ensure(&connection.Properties)
		if !usualNames.MatchString(value(connection.Name)) {
			return invalid("InvalidRequestFormat", "The name '%s' in %s of %s is invalid.", value(connection.Name), list, id)
		}
		if service := idOf(p.PrivateLinkServiceID); service.group() == "" || service.isCollection() {
			return invalid("LinkedInvalidPropertyId", "The privateLinkServiceId '%s' is not a resource ID.", service)
		}
		connection.ID, connection.Type = id.child(list, *connection.Name).ptr(), new(string(privateEndpoints)+"/"+list)
		p.ProvisioningState = new(armnetwork.ProvisioningStateSucceeded)
		p.PrivateLinkServiceConnectionState = &armnetwork.PrivateLinkServiceConnectionState{Status: &status, ActionsRequired: new("None")}
	}
	return nil
}

// putEndpointInterface makes the interface that holds an endpoint's addresses.
func putEndpointInterface(c *call, id resourceID, endpoint *armnetwork.PrivateEndpoint) error {
	p := &armnetwork.InterfacePropertiesFormat{}
	add := func(method armnetwork.IPAllocationMethod, address *string) {
		name := fmt.Sprint("privateEndpointIpConfig.", len(p.IPConfigurations))
		p.IPConfigurations = append(p.IPConfigurations, &armnetwork.InterfaceIPConfiguration{
			ID: id.child("ipConfigurations", name).ptr(), Name: &name,
			Properties: &armnetwork.InterfaceIPConfigurationPropertiesFormat{
				Subnet: endpoint.Properties.Subnet, Primary: new(len(p.IPConfigurations) == 0),
				PrivateIPAllocationMethod: &method, PrivateIPAddress: address, PrivateIPAddressVersion: new(armnetwork.IPVersionIPv4),
			},
		})
	}
	for _, config := range endpoint.Properties.IPConfigurations {
		add(armnetwork.IPAllocationMethodStatic, value(config.Properties).PrivateIPAddress)
	}
	if len(p.IPConfigurations) == 0 {
		add(armnetwork.IPAllocationMethodDynamic, nil)
	}
	if err := assignAddresses(c, id, p.IPConfigurations, value(value(networkInterfaces.get(c, id)).Properties).IPConfigurations); err != nil {
		return err
	}
	networkInterfaces.put(c, id, &armnetwork.Interface{Location: endpoint.Location})
	networkInterfaces.update(c, id, func(nic *armnetwork.Interface) {
		completeInterface(c, id, p)
		nic.Properties = p
	})
	c.amend(id, func(r *record) { r.Notes.Derived = true })
	return nil
}
