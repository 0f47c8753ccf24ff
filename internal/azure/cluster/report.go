package cluster

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/convention"
	"github.com/capstan-infra/capstan/internal/azure/home"
	"github.com/capstan-infra/capstan/internal/azure/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Report writes into the spec what CAPZ does, and fills the status. It waits until all is ready, since admission judges
// the address ranges together.
func (j *job) Report(outcomes []engine.Outcome) {
	b, status := j.built, &j.obj.Status
	status.LongRunningOperationStates = nil // CAPZ's; the resources themselves tell how their operations went.
	if controller.Deleting(j.obj) {
		home.ReportDeletion(outcomes)
	}
	if b == nil || b.deleting || !b.whole.Settled() {
		return
	}
	b.reportNetwork()
	b.reportEndpoint()
	j.obj.Spec = *b.spec
	warnOf(j.obj, b.idleSettings())
	status.FailureDomains = b.failureDomains()
	status.Ready = status.Ready || b.spec.ControlPlaneEndpoint.Host != "" && b.spec.ControlPlaneEndpoint.Port != 0
}

// seen returns a resource as the pass saw it. Of one that a dry run would make, it knows only that it is ours.
func seen[T any](n node[T]) resource.Seen[T] {
	found, _ := n.Found()
	found.Value.Ours = found.Value.Ours || n != nil && engine.IsUnmade(n.Outcome().ID)
	return found.Value
}

func (b *blueprint) reportNetwork() {
	spec, network := &b.spec.NetworkSpec, seen(b.network)
	spec.Vnet.ID, spec.Vnet.Tags = keepCase(spec.Vnet.ID, b.networkID), infrav1.Tags(resource.UsersTags(network.Tags))
	if !network.Ours {
		spec.Vnet.CIDRBlocks = resource.RangesOf(network.Model)
	}
	for i := range spec.Subnets {
		subnet := &spec.Subnets[i]
		found := seen(b.subnets[subnet.Name])
		if subnet.ID = keepCase(subnet.ID, b.subnetID(subnet.Name)); !found.Ours && found.ID != "" {
			subnet.CIDRBlocks = resource.SubnetRanges(found.Model)
		}
		if subnet.IsNatGatewayEnabled() && b.Has(keyOf(sortGateway, b.gatewayID(*subnet))) {
			subnet.NatGateway.ID = keepCase(subnet.NatGateway.ID, b.gatewayID(*subnet))
		}
	}
}

// keepCase returns an ID as it is already written down, if it is.
func keepCase(written, id string) string {
	if client.Same(written, id) {
		return written
	}
	return id
}

func (b *blueprint) reportEndpoint() {
	api, endpoint := convention.APIBalancer(b.spec), &b.spec.ControlPlaneEndpoint
	if len(api.Frontends) == 0 {
		return
	}
	host := apiRecordName + "." + b.zoneName()
	if api.Public {
		ip, address := api.Frontends[0].PublicIP, seen(b.apiAddress)
		properties := client.Value(address.Model.Properties)
		if address.Ours {
			ip.DNSName = b.apiDNSName(*ip)
		} else {
			ip.DNSName = cmp.Or(ip.DNSName, client.Value(client.Value(properties.DNSSettings).Fqdn))
		}
		host = cmp.Or(ip.DNSName, client.Value(properties.IPAddress))
	}
	endpoint.Host, endpoint.Port = cmp.Or(endpoint.Host, host), b.endpointPort()
}

func (b *blueprint) failureDomains() capi.FailureDomains {
	if len(b.zones) == 0 {
		return nil
	}
	domains := capi.FailureDomains{}
	for _, zone := range b.zones {
		domain, listed := b.spec.FailureDomains[zone]
		domain.ControlPlane = domain.ControlPlane || !listed
		domains[zone] = domain
	}
	return domains
}

// idleSettings words what the spec asks in vain, mostly of resources that the user brought.
func (b *blueprint) idleSettings() (idle []string) {
	note := func(is bool, format string, args ...any) {
		if text := fmt.Sprintf(format, args...); is && !slices.Contains(idle, text) {
			idle = append(idle, text)
		}
	}
	for _, subnet := range b.allSubnets() {
		group := subnet.SecurityGroup
		asks := len(group.SecurityRules) > 0 || len(group.Tags) > 0
		brought := b.brought(subnet)
		if brought == nil {
			found := seen(b.securityGroups[group.Name])
			note(asks && !found.Ours && found.ID != "", "security group %s is not the cluster's, so its securityRules and tags have no effect; set them in Azure", group.Name)
			continue
		}
		const broughtSubnet = "subnet %s is not the cluster's, so %s; see to that in Azure"
		have := client.Value(brought.Properties)
		note(asks, broughtSubnet, subnet.Name, "its securityRules and their group's tags have no effect")
		note(subnet.IsNatGatewayEnabled() && have.NatGateway == nil, broughtSubnet, subnet.Name, "it gets no natGateway")
		note(len(subnet.ServiceEndpoints) > len(have.ServiceEndpoints), broughtSubnet, subnet.Name, "it gets no serviceEndpoints")
	}
	for _, peering := range b.tunedPeerings {
		found := seen(peering)
		note(!found.Ours && found.ID != "", "peering %s is not the cluster's, so its properties have no effect; set them in Azure", found.Name)
	}
	for _, zone := range lists.Without(slices.Sorted(maps.Keys(b.spec.FailureDomains)), b.zones) {
		note(true, "failureDomains names zone %s, which the location does not offer", zone)
	}
	return idle
}
