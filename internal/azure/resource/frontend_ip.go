package resource

import (
	"fmt"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// FrontendIP is the public address of a load balancer, a NAT gateway or a bastion. Clients know it, so it never changes.
type FrontendIP struct {
	// Label is the first label of its name in Azure's DNS, if it is to have one.
	Label  string
	Zones  []string
	Edge   *armnetwork.ExtendedLocation
	IPTags []*armnetwork.IPTag
}

// Resource returns the address as a resource.
func (ip FrontendIP) Resource(base Base) Managed[armnetwork.PublicIPAddress] {
	properties := &armnetwork.PublicIPAddressPropertiesFormat{
		PublicIPAddressVersion: new(armnetwork.IPVersionIPv4), PublicIPAllocationMethod: new(armnetwork.IPAllocationMethodStatic), IPTags: ip.IPTags,
	}
	if ip.Label != "" {
		properties.DNSSettings = &armnetwork.PublicIPAddressDNSSettings{DomainNameLabel: &ip.Label}
	}
	base = base.Showing(setting("sku", string(armnetwork.PublicIPAddressSKUNameStandard)), setting("domainNameLabel", ip.Label), setting("zones", ip.Zones...))
	return Managed[armnetwork.PublicIPAddress]{
		Base: base, Table: base.Subscription.PublicIPs, Merge: ip.merge, Memo: ip.memo(),
		New: fixedModel(armnetwork.PublicIPAddress{
			Location: &base.Location, ExtendedLocation: ip.Edge, Zones: textList(ip.Zones), Properties: properties,
			SKU: &armnetwork.PublicIPAddressSKU{Name: new(armnetwork.PublicIPAddressSKUNameStandard)},
		}),
	}
}

func (ip FrontendIP) memo() string { return engine.Digest(append(ipTagTexts(ip.IPTags), ip.Label)) }

func (ip FrontendIP) merge(self engine.Self, have *armnetwork.PublicIPAddress) error {
	if !self.Binds(ip.memo()) {
		return nil
	}
	p := ensured(&have.Properties)
	if tags := ipTagTexts(p.IPTags); len(lists.Without(ipTagTexts(ip.IPTags), tags)) > 0 {
		return fmt.Errorf("ipTags are %v and cannot be changed; put them back, or give the address a new name", tags)
	}
	switch label := client.Value(client.Value(p.DNSSettings).DomainNameLabel); {
	case ip.Label == "" || client.Same(label, ip.Label):
	case label == "":
		p.DNSSettings = &armnetwork.PublicIPAddressDNSSettings{DomainNameLabel: &ip.Label}
	default:
		return fmt.Errorf("dnsName starts with %s and cannot be changed, since clients use it; put it back", label)
	}
	return nil
}

func ipTagTexts(tags []*armnetwork.IPTag) []string {
	return lists.Each(tags, func(t *armnetwork.IPTag) string { return client.Value(t.IPTagType) + "=" + client.Value(t.Tag) })
}
