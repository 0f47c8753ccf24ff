// Package azurecloud gives a harness.World a subscription in the simulated Azure.
package azurecloud

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/msi/armmsi"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/manager"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/azure"
)

// Cloud is a subscription in a simulated Azure. Its clients play the user: no lag, limit or fault touches them, and
// their calls are not recorded.
type Cloud struct {
	Simulation   *sandbox.Cloud
	Subscription *sandbox.Subscription

	Groups           *armresources.ResourceGroupsClient
	Tags             *armresources.TagsClient
	Networks         *armnetwork.VirtualNetworksClient
	Subnets          *armnetwork.SubnetsClient
	Peerings         *armnetwork.VirtualNetworkPeeringsClient
	SecurityGroups   *armnetwork.SecurityGroupsClient
	RouteTables      *armnetwork.RouteTablesClient
	PublicIPs        *armnetwork.PublicIPAddressesClient
	NATGateways      *armnetwork.NatGatewaysClient
	LoadBalancers    *armnetwork.LoadBalancersClient
	NATRules         *armnetwork.InboundNatRulesClient
	Interfaces       *armnetwork.InterfacesClient
	Bastions         *armnetwork.BastionHostsClient
	PrivateEndpoints *armnetwork.PrivateEndpointsClient
	DNSZones         *armprivatedns.PrivateZonesClient
	DNSLinks         *armprivatedns.VirtualNetworkLinksClient
	DNSRecords       *armprivatedns.RecordSetsClient
	VMs              *armcompute.VirtualMachinesClient
	Extensions       *armcompute.VirtualMachineExtensionsClient
	Disks            *armcompute.DisksClient
	AvailabilitySets *armcompute.AvailabilitySetsClient
	ScaleSets        *armcompute.VirtualMachineScaleSetsClient
	ScaleSetVMs      *armcompute.VirtualMachineScaleSetVMsClient
	RoleAssignments  *armauthorization.RoleAssignmentsClient
	Identities       *armmsi.UserAssignedIdentitiesClient

	t      *testing.T
	server *sandbox.Server
	user   azcore.TokenCredential
}

func newCloud(t *testing.T, options sandbox.Options) *Cloud {
	simulation, err := sandbox.New(options)
	if err != nil {
		t.Fatal(err)
	}
	c := Cloud{Simulation: simulation, t: t, server: Got(simulation.Listen("127.0.0.1:0"))(t)}
	t.Cleanup(func() { _ = c.server.Close() })
	c.user = Got(azidentity.NewClientSecretCredential(sandbox.DefaultTenantID, "user"+sandbox.AdminSuffix, sandbox.DefaultClientSecret,
		&azidentity.ClientSecretCredentialOptions{ClientOptions: c.options(), DisableInstanceDiscovery: true}))(t)
	return c.In(sandbox.DefaultSubscriptionID)
}

func (c *Cloud) options() azcore.ClientOptions {
	return azcore.ClientOptions{Cloud: c.server.Configuration(), Transport: c.server.Client(), Retry: policy.RetryOptions{MaxRetries: -1}}
}

// URL returns the simulation's address.
func (c *Cloud) URL() string { return c.server.URL }

// In returns another subscription of the same simulation.
func (c *Cloud) In(subscription string) *Cloud {
	in := &Cloud{Simulation: c.Simulation, Subscription: c.Simulation.Subscription(subscription), t: c.t, server: c.server, user: c.user}
	in.Groups, in.Tags = Client(in, armresources.NewResourceGroupsClient), Client(in, armresources.NewTagsClient)
	in.Networks, in.Subnets = Client(in, armnetwork.NewVirtualNetworksClient), Client(in, armnetwork.NewSubnetsClient)
	in.Peerings = Client(in, armnetwork.NewVirtualNetworkPeeringsClient)
	in.SecurityGroups, in.RouteTables = Client(in, armnetwork.NewSecurityGroupsClient), Client(in, armnetwork.NewRouteTablesClient)
	in.PublicIPs, in.NATGateways = Client(in, armnetwork.NewPublicIPAddressesClient), Client(in, armnetwork.NewNatGatewaysClient)
	in.LoadBalancers, in.NATRules = Client(in, armnetwork.NewLoadBalancersClient), Client(in, armnetwork.NewInboundNatRulesClient)
	in.Interfaces, in.Bastions = Client(in, armnetwork.NewInterfacesClient), Client(in, armnetwork.NewBastionHostsClient)
	in.PrivateEndpoints, in.DNSZones = Client(in, armnetwork.NewPrivateEndpointsClient), Client(in, armprivatedns.NewPrivateZonesClient)
	in.DNSLinks, in.DNSRecords = Client(in, armprivatedns.NewVirtualNetworkLinksClient), Client(in, armprivatedns.NewRecordSetsClient)
	in.VMs, in.Extensions = Client(in, armcompute.NewVirtualMachinesClient), Client(in, armcompute.NewVirtualMachineExtensionsClient)
	in.Disks, in.AvailabilitySets = Client(in, armcompute.NewDisksClient), Client(in, armcompute.NewAvailabilitySetsClient)
	in.ScaleSets, in.ScaleSetVMs = Client(in, armcompute.NewVirtualMachineScaleSetsClient), Client(in, armcompute.NewVirtualMachineScaleSetVMsClient)
	in.RoleAssignments, in.Identities = Client(in, armauthorization.NewRoleAssignmentsClient), Client(in, armmsi.NewUserAssignedIdentitiesClient)
	return in
}

// Client makes any of the SDK's clients for the user, from its constructor.
func Client[C any](c *Cloud, construct func(string, azcore.TokenCredential, *arm.ClientOptions) (C, error)) C {
	return Got(construct(c.Subscription.ID(), c.user, &arm.ClientOptions{ClientOptions: c.options(), DisableRPRegistration: true}))(c.t)
}

// Connect points a manager at the simulation. Its transport dials nothing else, whatever address a request names.
func (c *Cloud) Connect(options *manager.Options, wrap func(http.RoundTripper) http.RoundTripper) (disconnect func()) {
	options.Azure = client.Connection{Cloud: new(c.server.Configuration()), Transport: &http.Client{Transport: wrap(c.server)}}
	return func() {}
}

// Story lists the writes, and the calls that failed for more than a missing resource.
func (c *Cloud) Story() (lines []string) {
	for _, call := range c.Subscription.Calls() {
		if call.Write || call.ErrorCode != "" && !missing.MatchString(call.ErrorCode) {
			lines = append(lines, fmt.Sprintf("%s %s %.300s", describe(call), call.ErrorCode, call.Body))
		}
	}
	return lines
}
