// Package client reaches Azure Resource Manager. It owns credentials, rate limits, shared reads, long operations and
// error classes, so that its callers stay plain.
//
// All of ARM is addressed alike, so one Table serves every type: it sends the SDK's models through the SDK's pipeline.
package client

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/msi/armmsi"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources"

	"github.com/capstan-infra/capstan/internal/engine/batch"
	"github.com/capstan-infra/capstan/internal/engine/pace"
	"github.com/capstan-infra/capstan/internal/engine/watch"
)

// The API versions of the SDK's models. Network's is from before new subnets lost their default way out.
const (
	resourcesAPI = "2021-04-01"
	networkAPI   = "2023-05-01"
	dnsAPI       = "2024-06-01"
	computeAPI   = "2024-03-01"
	disksAPI     = "2023-10-02"
	skusAPI      = "2021-07-01"
	rolesAPI     = "2022-04-01"
	identityAPI  = "2024-11-30"
)

// Subscription is ARM as one identity sees it. Its reads and caches serve no other identity. An ID in another
// subscription works too.
type Subscription struct {
	ID string
	// Turns, by a resource's ID, are for those who read it to choose what they then write.
	Turns pace.Turns

	Groups           Table[armresources.ResourceGroup]
	Networks         Table[armnetwork.VirtualNetwork]
	Subnets          Table[armnetwork.Subnet]
	Peerings         Table[armnetwork.VirtualNetworkPeering]
	SecurityGroups   Table[armnetwork.SecurityGroup]
	RouteTables      Table[armnetwork.RouteTable]
	PublicIPs        Table[armnetwork.PublicIPAddress]
	NATGateways      Table[armnetwork.NatGateway]
	LoadBalancers    Table[armnetwork.LoadBalancer]
	NATRules         Table[armnetwork.InboundNatRule]
	Interfaces       Table[armnetwork.Interface]
	Bastions         Table[armnetwork.BastionHost]
	PrivateEndpoints Table[armnetwork.PrivateEndpoint]
	DNSZones         Table[armprivatedns.PrivateZone]
	DNSLinks         Table[armprivatedns.VirtualNetworkLink]
	ARecords         Table[armprivatedns.RecordSet]
	AAAARecords      Table[armprivatedns.RecordSet]
	VMs              Table[armcompute.VirtualMachine]
	Extensions       Table[armcompute.VirtualMachineExtension]
	Disks            Table[armcompute.Disk]
	AvailabilitySets Table[armcompute.AvailabilitySet]
	ScaleSets        Table[armcompute.VirtualMachineScaleSet]
	ScaleSetVMs      Table[armcompute.VirtualMachineScaleSetVM]
	RoleAssignments  Table[armauthorization.RoleAssignment]
	Identities       Table[armmsi.Identity]

	arm        *arm.Client
	limits     *limits
	operations operations
	lists      batch.Cache[*watch.Source[[]Head]]
	wideLists  batch.Cache[*batch.Batcher[string, []Head]]
	skus       batch.Cache[[]armcompute.ResourceSKU]
}

func newSubscription(id string, pipeline *arm.Client, limits *limits, retry time.Duration) *Subscription {
	s := &Subscription{ID: id, arm: pipeline, limits: limits, operations: operations{retry: retry}}
	// A quota or a restriction that is lifted takes up to an hour to be noticed.
	s.lists.TTL, s.skus.TTL = 24*time.Hour, time.Hour
	s.wideLists.TTL = 10 * time.Minute // Then one that was too long, too slow or forbidden is tried again.
	network := func(name string) table { return table{s, "Microsoft.Network", name, networkAPI} }
	dns := func(name string) table { return table{s, "Microsoft.Network", name, dnsAPI} }
	compute := func(name string) table { return table{s, "Microsoft.Compute", name, computeAPI} }

	s.Groups.table = table{s, "", "resourceGroups", resourcesAPI}
	s.Networks.table, s.Subnets.table, s.Peerings.table = network("virtualNetworks"), network("subnets"), network("virtualNetworkPeerings")
	s.SecurityGroups.table, s.RouteTables.table = network("networkSecurityGroups"), network("routeTables")
	s.PublicIPs.table, s.NATGateways.table = network("publicIPAddresses"), network("natGateways")
	s.LoadBalancers.table, s.NATRules.table = network("loadBalancers"), network("inboundNatRules")
	s.Interfaces.table, s.Bastions.table, s.PrivateEndpoints.table = network("networkInterfaces"), network("bastionHosts"), network("privateEndpoints")
	s.DNSZones.table, s.DNSLinks.table, s.ARecords.table, s.AAAARecords.table = dns("privateDnsZones"), dns("virtualNetworkLinks"), dns("A"), dns("AAAA")
	s.VMs.table, s.Extensions.table, s.AvailabilitySets.table = compute("virtualMachines"), compute("extensions"), compute("availabilitySets")
	s.ScaleSets.table, s.ScaleSetVMs.table = compute("virtualMachineScaleSets"), compute("virtualMachines")
	s.Disks.table = table{s, "Microsoft.Compute", "disks", disksAPI}
	s.RoleAssignments.table = table{s, "Microsoft.Authorization", "roleAssignments", rolesAPI}
	s.Identities.table = table{s, "Microsoft.ManagedIdentity", "userAssignedIdentities", identityAPI}
	return s
}

// Opaque is the model of a resource whose type does not matter.
type Opaque struct{}

// TableOf returns a table that can read and delete the resource with an ID.
func (s *Subscription) TableOf(id string) Table[Opaque] {
	version := resourcesAPI
	for _, known := range []struct{ prefix, version string }{
		{"microsoft.network", networkAPI}, {"microsoft.network/privatednszones", dnsAPI},
		{"microsoft.compute", computeAPI}, {"microsoft.compute/disks", disksAPI}, {"microsoft.authorization", rolesAPI},
	} {
		if strings.HasPrefix(addressOf(id).kind, known.prefix) {
			version = known.version
		}
	}
	return Table[Opaque]{table{s: s, version: version}}
}

// SKUs returns the sizes of VMs, disks and availability sets that a location offers. Callers must not change them.
func (s *Subscription) SKUs(ctx context.Context, location string) ([]armcompute.ResourceSKU, error) {
	return s.skus.Get(ctx, strings.ToLower(location), func(ctx context.Context) ([]armcompute.ResourceSKU, error) {
		query := url.Values{"api-version": {skusAPI}, "$filter": {"location eq '" + location + "'"}}
		return pages[armcompute.ResourceSKU](ctx, s, s.url("/subscriptions/"+s.ID+"/providers/Microsoft.Compute/skus", query))
	})
}

// Value returns what a model's pointer points at, or the zero value.
func Value[V any](p *V) (value V) {
	if p != nil {
		value = *p
	}
	return value
}
