package azure_test

import (
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources"

	"github.com/capstan-infra/capstan/internal/sandbox/azure"
)

const networkScope = "/subscriptions/" + azure.DefaultSubscriptionID + "/resourceGroups/" + group + "/providers/Microsoft.Network/"

// networkModel reads a model from its properties, in which @ stands for networkScope.
func networkModel[T any](properties string) T {
	return parse[T](`{"location":"eastus","sku":{"name":"Standard"},"properties":{` + strings.ReplaceAll(properties, "@", networkScope) + `}}`)
}

func TestNetworksAndPeerings(t *testing.T) {
	w := newWorld(t, azure.Options{})
	w.addSubnet()
	networks, subnets, peerings := client(w, armnetwork.NewVirtualNetworksClient), client(w, armnetwork.NewSubnetsClient), client(w, armnetwork.NewVirtualNetworkPeeringsClient)
	network := func(name, block string) string {
		return codeOf(networks.BeginCreateOrUpdate(ctx, group, name, networkModel[armnetwork.VirtualNetwork](`"addressSpace":{"addressPrefixes":["`+block+`"]}`), nil))
	}
	subnet := func(properties string) string {
		return codeOf(subnets.BeginCreateOrUpdate(ctx, group, "net", "more", networkModel[armnetwork.Subnet](properties), nil))
	}
	peer := func(from, to string) string {
		return codeOf(peerings.BeginCreateOrUpdate(ctx, group, from, to, networkModel[armnetwork.VirtualNetworkPeering](`"remoteVirtualNetwork":{"id":"@virtualNetworks/`+to+`"}`), nil))
	}
	state := func() string {
		return string(*must(peerings.Get(ctx, group, "net", "hub", nil)).Properties.PeeringState)
	}

	want(t, "an overlap", subnet(`"addressPrefix":"10.0.1.0/24"`), "NetcfgSubnetRangesOverlap")
	want(t, "outside", subnet(`"addressPrefix":"10.9.0.0/24"`), "NetcfgSubnetRangeOutsideVnet")
	want(t, "a PUT without subnets", network("net", "10.0.0.0/16"), "")
	want(t, "subnets after it", w.count("subnets"), 0)
	const guarded = `"addressPrefix":"10.0.1.0/24","networkSecurityGroup":{"id":"@networkSecurityGroups/nsg"}`
	want(t, "a missing reference", subnet(guarded), "InvalidResourceReference")
	groups := client(w, armnetwork.NewSecurityGroupsClient)
	const rule = `"properties":{"priority":100,"access":"Allow","direction":"Inbound","protocol":"Tcp",
		"sourceAddressPrefix":"*","destinationAddressPrefix":"*","sourcePortRange":"*","destinationPortRange":"22"}}`
	secure := func(rules string) string {
		return codeOf(groups.BeginCreateOrUpdate(ctx, group, "nsg", networkModel[armnetwork.SecurityGroup](`"securityRules":[`+rules+`]`), nil))
	}
	want(t, "one priority twice", secure(`{"name":"a",`+rule+`,{"name":"b",`+rule), "SecurityRuleConflict")
	want(t, "one rule", secure(`{"name":"a",`+rule), "")
	want(t, "a guarded subnet", subnet(guarded), "")
	want(t, "a default", *must(subnets.Get(ctx, group, "net", "more", nil)).Properties.PrivateEndpointNetworkPolicies, "Disabled")
	want(t, "a group in use", codeOf(groups.BeginDelete(ctx, group, "nsg", nil)), "InUseNetworkSecurityGroupCannotBeDeleted")

	want(t, "two more networks", network("hub", "10.1.0.0/16")+network("twin", "10.0.0.0/8"), "")
	want(t, "overlapping peers", peer("net", "twin"), "VnetAddressSpacesOverlap")
	want(t, "one side", peer("net", "hub")+state(), "Initiated")
	want(t, "both sides", peer("hub", "net")+state(), "Connected")
	done(peerings.BeginDelete(ctx, group, "hub", "net", nil))
	want(t, "one side gone", state(), "Disconnected")
	want(t, "that side again", peer("hub", "net"), "RemotePeeringIsDisconnected")
}

func TestLoadBalancersAndInterfaces(t *testing.T) {
	w := newWorld(t, azure.Options{})
	w.addSubnet()
	addresses, balancers, nics := client(w, armnetwork.NewPublicIPAddressesClient), client(w, armnetwork.NewLoadBalancersClient), client(w, armnetwork.NewInterfacesClient)
	address := networkModel[armnetwork.PublicIPAddress](`"publicIPAllocationMethod":"Static","dnsSettings":{"domainNameLabel":"api"}`)
	want(t, "the FQDN", *done(addresses.BeginCreateOrUpdate(ctx, group, "ip", address, nil)).Properties.DNSSettings.Fqdn, "api.eastus.cloudapp.azure.com")
	want(t, "its label again", codeOf(addresses.BeginCreateOrUpdate(ctx, group, "other", address, nil)), "DnsRecordInUse")
	const front = `"protocol":"Tcp","frontendIPConfiguration":{"id":"@loadBalancers/lb/frontendIPConfigurations/front"}`
	done(balancers.BeginCreateOrUpdate(ctx, group, "lb", networkModel[armnetwork.LoadBalancer](`"backendAddressPools":[{"name":"pool"}],
		"frontendIPConfigurations":[{"name":"front","properties":{"publicIPAddress":{"id":"@publicIPAddresses/ip"}}}],
		"loadBalancingRules":[{"name":"api","properties":{`+front+`,"frontendPort":6443,"backendAddressPool":{"id":"@loadBalancers/lb/backendAddressPools/pool"}}}]`), nil))
	forward := func(port string) string {
		rule := networkModel[armnetwork.InboundNatRule](front + `,"backendPort":22,"frontendPort":` + port)
		return codeOf(client(w, armnetwork.NewInboundNatRulesClient).BeginCreateOrUpdate(ctx, group, "lb", "ssh", rule, nil))
	}
	want(t, "a port that is taken", forward("6443"), "RulesUseSameFrontendPortAndProtocol")
	want(t, "a free port", forward("22"), "")
	nic := done(nics.BeginCreateOrUpdate(ctx, group, "nic", networkModel[armnetwork.Interface](`"ipConfigurations":[{"name":"main","properties":{
		"subnet":{"id":"@virtualNetworks/net/subnets/nodes"},"loadBalancerInboundNatRules":[{"id":"@loadBalancers/lb/inboundNatRules/ssh"}],
		"loadBalancerBackendAddressPools":[{"id":"@loadBalancers/lb/backendAddressPools/pool"}]}}]`), nil))
	want(t, "the first address", *nic.Properties.IPConfigurations[0].Properties.PrivateIPAddress, "10.0.0.4")

	read := must(balancers.Get(ctx, group, "lb", nil)).LoadBalancer
	want(t, "members", len(read.Properties.BackendAddressPools[0].Properties.BackendIPConfigurations), 1)
	before := strings.Join(w.Fingerprint(""), "\n")
	done(balancers.BeginCreateOrUpdate(ctx, group, "lb", read, nil))
	done(nics.BeginCreateOrUpdate(ctx, group, "nic", nic.Interface, nil))
	want(t, "after writing back what was read", strings.Join(w.Fingerprint(""), "\n"), before)

	endpoint := func(ip string) string {
		return codeOf(client(w, armnetwork.NewPrivateEndpointsClient).BeginCreateOrUpdate(ctx, group, "vault", networkModel[armnetwork.PrivateEndpoint](`
			"subnet":{"id":"@virtualNetworks/net/subnets/nodes"},"ipConfigurations":[{"name":"a","properties":{"privateIPAddress":"`+ip+`"}}],
			"privateLinkServiceConnections":[{"name":"a","properties":{"privateLinkServiceId":"@privateLinkServices/vault"}}]`), nil))
	}
	want(t, "an address that is taken", endpoint("10.0.0.4"), "PrivateIPAddressInUse")
	want(t, "a free address", endpoint("10.0.0.5"), "")
	want(t, "an address in use", codeOf(addresses.BeginDelete(ctx, group, "ip", nil)), "PublicIPAddressCannotBeDeleted")
	want(t, "a network in use", codeOf(client(w, armnetwork.NewVirtualNetworksClient).BeginDelete(ctx, group, "net", nil)), "InUseSubnetCannotBeDeleted")
	done(client(w, armresources.NewResourceGroupsClient).BeginDelete(ctx, group, nil))
	want(t, "left after the group", len(w.Inventory()), 0)
}

func TestReferenceToAResourceBeingWritten(t *testing.T) {
	w := newWorld(t, azure.Options{Durations: azure.Durations{Network: time.Minute}})
	must(client(w, armnetwork.NewPublicIPAddressesClient).BeginCreateOrUpdate(ctx, group, "ip", networkModel[armnetwork.PublicIPAddress](`"publicIPAllocationMethod":"Static"`), nil))
	gateway := func(name string) string {
		model := networkModel[armnetwork.NatGateway](`"publicIpAddresses":[{"id":"@publicIPAddresses/ip"}]`)
		return codeOf(client(w, armnetwork.NewNatGatewaysClient).BeginCreateOrUpdate(ctx, group, name, model, nil))
	}
	want(t, "at once", gateway("one"), "RetryableError")
	w.elapsed.Add(int64(time.Minute))
	want(t, "later", gateway("one"), "")
	want(t, "a second user", gateway("two"), "PublicIPAddressInUse")
}

func TestPrivateDNS(t *testing.T) {
	w := newWorld(t, azure.Options{})
	network, _, _ := strings.Cut(*w.addSubnet(), "/subnets/")
	zones := client(w, armprivatedns.NewPrivateZonesClient)
	zone := done(zones.BeginCreateOrUpdate(ctx, group, "a.test", parse[armprivatedns.PrivateZone](`{"location":"global","tags":{"a:b":"1","c":"2"}}`), nil))
	want(t, "tags kept", len(zone.Tags), 1)
	done(client(w, armprivatedns.NewVirtualNetworkLinksClient).BeginCreateOrUpdate(ctx, group, "a.test", "link",
		parse[armprivatedns.VirtualNetworkLink](`{"location":"global","properties":{"registrationEnabled":false,"virtualNetwork":{"id":"`+network+`"}}}`), nil))
	record := must(client(w, armprivatedns.NewRecordSetsClient).CreateOrUpdate(ctx, group, "a.test", armprivatedns.RecordTypeA, "api",
		parse[armprivatedns.RecordSet](`{"properties":{"ttl":300,"aRecords":[{"ipv4Address":"10.0.0.100"}]}}`), nil))
	want(t, "the FQDN", *record.Properties.Fqdn, "api.a.test.")
	want(t, "a linked zone", codeOf(zones.BeginDelete(ctx, group, "a.test", nil)), "CannotDeleteResource")
	done(client(w, armresources.NewResourceGroupsClient).BeginDelete(ctx, group, nil))
	want(t, "left after the group", len(w.Inventory()), 0)
}
