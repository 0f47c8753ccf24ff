package admission

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/admit"
)

const onlyARecord = "has no effect, since the name picks the resource"

// networkRules judge a cluster's network, which is at path.
type networkRules struct {
	*admit.Report
	spec    *infrav1.NetworkSpec
	path    *field.Path
	network ownership
}

func (n networkRules) checkVnet() {
	vnet, path := n.spec.Vnet, n.path.Child("vnet")
	groupName.check(n.Report, path.Child("resourceGroup"), vnet.ResourceGroup)
	n.checkCIDRs(path.Child("cidrBlocks"), vnet.CIDRBlocks)
	n.WarnIf(vnet.ID == "" && len(vnet.Tags) > 0, path.Child("tags"), "has no effect: it only reports the network's tags; use additionalTags")

	remotes := seen[string]{}
	for i, peering := range vnet.Peerings {
		at := path.Child("peerings").Index(i)
		groupName.check(n.Report, at.Child("resourceGroup"), peering.ResourceGroup)
		resourceName.require(n.Report, at.Child("remoteVnetName"), peering.RemoteVnetName)
		remotes.check(n.Report, at, strings.ToLower(peering.ResourceGroup+"/"+peering.RemoteVnetName))
	}
}

func (n networkRules) checkCIDRs(path *field.Path, blocks []string) {
	for i, block := range blocks {
		if _, err := netip.ParsePrefix(block); err != nil {
			n.Add(field.Invalid(path.Index(i), block, "must be a CIDR block, such as 10.0.0.0/16"))
		}
	}
}

// checkInside wants an address to lie in one of the blocks, if there are any. In an update it only warns, unless strict:
// the controller must be able to replace the default ranges with those of a network that existed already.
func (n networkRules) checkInside(path *field.Path, address netip.Addr, what string, blocks []string, strict bool) {
	inside := slices.ContainsFunc(blocks, func(block string) bool {
		prefix, err := netip.ParsePrefix(block)
		return err != nil || prefix.Contains(address)
	})
	if inside || len(blocks) == 0 {
		return
	}
	why := fmt.Sprintf("must lie in %s (%s)", what, strings.Join(blocks, ", "))
	if strict || !n.Update {
		n.Add(field.Invalid(path, address.String(), why))
	} else {
		n.WarnIf(true, path, why)
	}
}

func (n networkRules) checkAddress(path *field.Path, text, what string, blocks []string) {
	address, err := netip.ParseAddr(text)
	if err != nil {
		n.Add(field.Invalid(path, text, "must be an IP address"))
		return
	}
	n.checkInside(path, address, what, blocks, false)
}

func (n networkRules) checkSubnets() {
	names := seen[string]{}
	for i, subnet := range n.spec.Subnets {
		path := n.path.Child("subnets").Index(i)
		names.check(n.Report, path.Child("name"), subnet.Name)
		n.checkSubnet(path, subnet)
	}
}

func (n networkRules) checkSubnet(path *field.Path, subnet infrav1.SubnetSpec) {
	resourceName.check(n.Report, path.Child("name"), subnet.Name)
	n.checkCIDRs(path.Child("cidrBlocks"), subnet.CIDRBlocks)
	for i, block := range subnet.CIDRBlocks {
		if prefix, err := netip.ParsePrefix(block); err == nil {
			toBeMade := n.network == owned && subnet.ID == ""
			n.checkInside(path.Child("cidrBlocks").Index(i), prefix.Addr(), "the virtual network", n.spec.Vnet.CIDRBlocks, toBeMade)
		}
	}
	n.WarnAll(path, onlyARecord, admit.FieldSet{"securityGroup.id": subnet.SecurityGroup.ID != "", "routeTable.id": subnet.RouteTable.ID != ""})
	n.checkSecurityGroup(path.Child("securityGroup"), subnet.SecurityGroup)
	n.checkServiceEndpoints(path.Child("serviceEndpoints"), subnet.ServiceEndpoints)
	for i, endpoint := range subnet.PrivateEndpoints {
		n.checkPrivateEndpoint(path.Child("privateEndpoints").Index(i), endpoint, subnet.CIDRBlocks)
	}
}

func (n networkRules) checkSecurityGroup(path *field.Path, group infrav1.SecurityGroup) {
	checkTags(n.Report, path.Child("tags"), group.Tags)
	for i, rule := range group.SecurityRules {
		at := path.Child("securityRules").Index(i)
		checkRange(n.Report, at.Child("priority"), &rule.Priority, 100, 4096)
		n.ForbidIf(rule.Source != nil && len(rule.Sources) > 0, at.Child("sources"), "cannot be set together with source; keep one")
		addedByController := rule.Name == "allow_ssh" || rule.Name == "allow_apiserver"
		n.WarnIf(n.network == brought && !addedByController, at,
			rule.Name+" has no effect unless the cluster made this subnet: in a network that it does not own, others are left alone")
	}
}

var (
	serviceName     = form{regexp.MustCompile(`^Microsoft\.[a-zA-Z]+(\.[a-zA-Z]+)*$`), "must be of the form Microsoft.Storage"}
	serviceLocation = form{regexp.MustCompile(`^([a-z]+[a-z0-9]*|\*)$`), `must be a region such as westus2, or "*"`}
)

func (n networkRules) checkServiceEndpoints(listPath *field.Path, endpoints infrav1.ServiceEndpoints) {
	services := seen[string]{}
	for i, endpoint := range endpoints {
		path, locations := listPath.Index(i), seen[string]{}
		serviceName.require(n.Report, path.Child("service"), endpoint.Service)
		services.check(n.Report, path.Child("service"), endpoint.Service)
		n.RequireIf(len(endpoint.Locations) == 0, path.Child("locations"), `needs at least one region, or "*"`)
		for j, location := range endpoint.Locations {
			serviceLocation.require(n.Report, path.Child("locations").Index(j), location)
			locations.check(n.Report, path.Child("locations").Index(j), location)
		}
	}
}

func (n networkRules) checkPrivateEndpoint(path *field.Path, endpoint infrav1.PrivateEndpointSpec, blocks []string) {
	resourceName.require(n.Report, path.Child("name"), endpoint.Name)
	connectionsPath := path.Child("privateLinkServiceConnections")
	n.RequireIf(len(endpoint.PrivateLinkServiceConnections) == 0, connectionsPath, "needs at least one")
	for i, connection := range endpoint.PrivateLinkServiceConnections {
		resourceName.check(n.Report, connectionsPath.Index(i).Child("name"), connection.Name)
		resourceID.require(n.Report, connectionsPath.Index(i).Child("privateLinkServiceID"), connection.PrivateLinkServiceID)
	}
	for i, address := range endpoint.PrivateIPAddresses {
		n.checkAddress(path.Child("privateIPAddresses").Index(i), address, "the subnet", blocks)
	}
}

func (n networkRules) checkBastion(path *field.Path, bastion *infrav1.AzureBastion) {
	if bastion == nil {
		return
	}
	resourceName.check(n.Report, path.Child("name"), bastion.Name)
	n.ForbidIf(bastion.EnableTunneling && bastion.Sku != infrav1.StandardBastionHostSku, path.Child("enableTunneling"), "needs sku: Standard")
	admit.EmptyOrOneOf(n.Report, path.Child("subnet", "name"), bastion.Subnet.Name, bastionSubnetName)
	n.checkSubnet(path.Child("subnet"), bastion.Subnet)
}
