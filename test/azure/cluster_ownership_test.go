package azure_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/azurecloud"
)

func TestWhatWasBroughtIsNeverChangedOrDeleted(t *testing.T) {
	w := newWorld(t)
	w.AddGroup("demo")
	w.AddGroup("shared")
	w.addNetwork("shared", "corp", `{addressSpace: {addressPrefixes: [10.0.0.0/14]}, subnets: [
		{name: cp, properties: {addressPrefix: 10.0.8.0/24}}, {name: nodes, properties: {addressPrefix: 10.0.9.0/24}}]}`)
	w.addAddress("known", "", `dnsSettings: {domainNameLabel: known}`)
	users := w.Fingerprint()
	c := w.cluster(`
		networkSpec:
			vnet: {name: corp, resourceGroup: shared}
			apiServerLB: {frontendIPs: [{name: front, publicIP: {name: known}}]}
			subnets:
			- {name: cp, role: control-plane, securityGroup: {name: cp-nsg, securityRules: [` + specRule("web", 300, "*", "443") + `]}}
			- {name: nodes, role: node}
			- {name: added, role: node, cidrBlocks: [10.3.0.0/24]}`)
	c.AwaitFalse("NetworkSettingsApplied", "NoEffect", "subnet cp", "securityRules", "subnet nodes", "natGateway")
	network := c.Obj.Spec.NetworkSpec
	harness.Equal(w, "the ranges in the spec", slices.Concat(network.Vnet.CIDRBlocks, network.Subnets[0].CIDRBlocks, network.Subnets[1].CIDRBlocks),
		[]string{"10.0.0.0/14", "10.0.8.0/24", "10.0.9.0/24"})
	harness.Equal(w, "the host", c.Obj.Spec.ControlPlaneEndpoint.Host, "known."+location+".cloudapp.azure.com")
	harness.Equal(w, "groups and gateways", append(w.Names("networkSecurityGroups"), w.Names("natGateways")...), []string{"demo-node-nsg", "demo-node-natgw-2"})
	w.resync()

	azurecloud.Done(w.Interfaces.BeginCreateOrUpdate(w.Context(), "demo", "squatter", armModel[armnetwork.Interface](w, `{location: `+location+`, properties: {
		ipConfigurations: [{name: a, properties: {subnet: {id: `+network.Subnets[2].ID+`}}}]}}`), nil))(w)
	c.Delete()
	c.AwaitFalse(infrav1.SubnetsReadyCondition, infrav1.DeletingReason, "added", "squatter")
	azurecloud.Done(w.Interfaces.BeginDelete(w.Context(), "demo", "squatter", nil))(w)
	c.AwaitGone()
	harness.Equal(w, "the user's resources", w.Fingerprint(), users)
}

func TestEditsKeepWhatTheCloudProviderAdded(t *testing.T) {
	w := newWorld(t)
	withRules := func(rules ...string) string {
		return `subnets: [{name: all, role: node, securityGroup: {name: nsg, securityRules: [` + strings.Join(rules, ", ") + `]}}]`
	}
	c := w.cluster(`{additionalTags: {old: x}, networkSpec: {nodeOutboundLB: {frontendIPsCount: 2}, additionalAPIServerLBPorts: [{name: extra, port: 9345}], ` +
		withRules(specRule("web", 300, "*", "443"), specRule("old", 301, "*", "80")) + `}}`)

	group, lb, id := w.securityGroup("nsg"), w.balancer("demo"), networkID("demo", "loadBalancers/demo")
	group.Properties.SecurityRules = append(group.Properties.SecurityRules, armModel[*armnetwork.SecurityRule](w, armRule("k8s-azure-lb_allow", 500, "Internet", "80")))
	azurecloud.Done(w.SecurityGroups.BeginCreateOrUpdate(w.Context(), "demo", "nsg", group, nil))(w)
	w.addAddress("service", "", "")
	p, added := lb.Properties, armModel[armnetwork.LoadBalancerPropertiesFormat](w, `{
		frontendIPConfigurations: [{name: service, properties: {publicIPAddress: {id: `+networkID("demo", "publicIPAddresses/service")+`}}}],
		backendAddressPools: [{name: demo}], probes: [{name: service, properties: {protocol: Tcp, port: 30080}}],
		loadBalancingRules: [{name: service, properties: {protocol: Tcp, frontendPort: 80, backendPort: 80, disableOutboundSnat: true,
			frontendIPConfiguration: {id: `+id+`/frontendIPConfigurations/service}, backendAddressPool: {id: `+id+`/backendAddressPools/demo}}}]}`)
	p.FrontendIPConfigurations = append(p.FrontendIPConfigurations, added.FrontendIPConfigurations...)
	p.BackendAddressPools, p.Probes, p.LoadBalancingRules = append(p.BackendAddressPools, added.BackendAddressPools...), added.Probes, added.LoadBalancingRules
	lb.Tags["k8s-azure-cluster-name"] = new("demo")
	azurecloud.Done(w.LoadBalancers.BeginCreateOrUpdate(w.Context(), "demo", "demo", lb, nil))(w)
	table := azurecloud.Got(w.RouteTables.Get(w.Context(), "demo", "demo-node-routetable", nil))(w).RouteTable
	table.Properties.Routes = armModel[[]*armnetwork.Route](w, `[{name: pods, properties: {addressPrefix: 192.168.0.0/24, nextHopType: VirtualAppliance, nextHopIpAddress: 10.1.0.4}}]`)
	azurecloud.Done(w.RouteTables.BeginCreateOrUpdate(w.Context(), "demo", *table.Name, table, nil))(w)

	c.Patch(`spec: {networkSpec: {` + withRules(specRule("web", 500, "*", "443")) + `}}`)
	c.AwaitFalse(infrav1.SecurityGroupsReadyCondition, "PriorityTaken", "rule web", "500", "k8s-azure-lb_allow")
	c.Patch(`spec: {additionalTags: {old: null, fresh: z}, networkSpec: {nodeOutboundLB: {frontendIPsCount: 1}, additionalAPIServerLBPorts: null,
		vnet: {cidrBlocks: [10.0.0.0/8, 172.20.0.0/16]}, ` + withRules(specRule("web", 310, "192.0.2.1", "443")) + `}}`)
	harness.EventuallyEqual(w, "the addresses", func() []string { return w.Names("publicIPAddresses") },
		[]string{"pip-demo-apiserver", "pip-demo-node-natgw-1", "pip-demo-node-outbound", "service"})
	harness.Equal(w, "the rules", w.securityRules("nsg"), []string{"web 310 192.0.2.1", "k8s-azure-lb_allow 500 Internet"})
	w.wantShape("demo", w.balancer("demo"), `{tags: {k8s-azure-cluster-name: demo, fresh: z, old: null}, properties: {
		frontendIPConfigurations: [{name: service}, {name: demo-frontEnd}], backendAddressPools: [{name: demo}, {name: demo-outboundBackendPool}],
		probes: [{name: service}], loadBalancingRules: [{name: service}], outboundRules: [{properties: {frontendIPConfigurations: [{}]}}]}}`)
	w.wantShape("demo-public-lb", w.balancer("demo-public-lb"), `properties: {loadBalancingRules: [{name: LBRuleHTTPS}]}`)
	w.wantShape("demo-vnet", w.network("demo", "demo-vnet"), `properties: {addressSpace: {addressPrefixes: [10.0.0.0/8, 172.20.0.0/16]}, subnets: [{}, {}]}`)
	w.wantShape("the route table", azurecloud.Got(w.RouteTables.Get(w.Context(), "demo", *table.Name, nil))(w), `{tags: {fresh: z}, properties: {routes: [{name: pods}]}}`)

	// A restore that lost the ledger finds it again in the tags.
	w.Stop()
	manifest, since := c.Manifest(), w.Record()
	delete(manifest.Annotations, engine.LedgerAnnotation)
	c.Replace(manifest)
	w.Start()
	c.awaitReady()
	harness.Equal(w, "the writes after a restore", since().Writes(), nil)
}

func TestARuleThatIsDroppedBeforeTheListShowsItGoes(t *testing.T) {
	const lag = 3 * time.Second
	w := newWorld(t)
	withRules := func(rules string) string {
		return `{networkSpec: {subnets: [{name: all, role: cluster, securityGroup: {name: nsg, securityRules: [` +
			specRule("web", 300, "*", "443") + rules + `]}}]}}`
	}
	c := w.cluster(withRules(""))
	before := w.securityRules("nsg")
	time.Sleep(lag) // All that there is stays listed.
	w.Subscription.SetLag(lag)
	c.Patch(`spec: ` + withRules(", "+specRule("passing", 301, "*", "80")))
	harness.EventuallyEqual(w, "the number of rules", func() int { return len(w.securityRules("nsg")) }, len(before)+1)
	c.Patch(`spec: ` + withRules(""))
	harness.EventuallyEqual(w, "the rules", func() []string { return w.securityRules("nsg") }, before)
}

// leaveAsCAPZ makes the resources of a cluster with one subnet, and returns its spec.
func (w *world) leaveAsCAPZ() string {
	ctx, here := w.Context(), `location: `+location
	tags := func(name, role string) string {
		if role != "" {
			role = capzRoleTag + ": " + role
		}
		return `tags: {` + demoOwnedTag + `: owned, Name: ` + name + `, ` + role + `}`
	}
	w.Tag(w.AddGroup("demo"), map[string]string{demoOwnedTag: "owned", "Name": "demo", capzRoleTag: "common"})
	w.addAddress("api-ip", tags("api-ip", ""), `dnsSettings: {domainNameLabel: demo-1}`)
	w.addAddress("pip-nat", tags("pip-nat", ""), "")
	azurecloud.Done(w.NATGateways.BeginCreateOrUpdate(ctx, "demo", "nat", armModel[armnetwork.NatGateway](w, `{`+here+`, `+tags("nat", "")+`,
		sku: {name: Standard}, properties: {publicIpAddresses: [{id: `+networkID("demo", "publicIPAddresses/pip-nat")+`}]}}`), nil))(w)
	azurecloud.Done(w.SecurityGroups.BeginCreateOrUpdate(ctx, "demo", "nsg", armModel[armnetwork.SecurityGroup](w, `{`+here+`, `+tags("nsg", "")+`,
		properties: {securityRules: [`+armRule("allow_ssh", 2200, "*", "22")+`, `+armRule("allow_apiserver", 2201, "*", "6443")+`, `+
		armRule("web", 300, "*", "443")+`, `+armRule("by_hand", 400, "*", "53")+`]}}`), nil))(w)
	azurecloud.Done(w.Networks.BeginCreateOrUpdate(ctx, "demo", "net", armModel[armnetwork.VirtualNetwork](w, `{`+here+`, `+tags("net", "common")+`,
		properties: {addressSpace: {addressPrefixes: [10.0.0.0/8]}, subnets: [{name: all, properties: {addressPrefixes: [10.0.0.0/16],
			networkSecurityGroup: {id: `+networkID("demo", "networkSecurityGroups/nsg")+`}, natGateway: {id: `+networkID("demo", "natGateways/nat")+`}}}]}}`), nil))(w)
	azurecloud.Done(w.RouteTables.BeginCreateOrUpdate(ctx, "demo", "routes", armModel[armnetwork.RouteTable](w, `{`+here+`, `+tags("routes", "")+`}`), nil))(w)
	lb := networkID("demo", "loadBalancers/api")
	front, pool := `{id: `+lb+`/frontendIPConfigurations/front}`, `backendAddressPool: {id: `+lb+`/backendAddressPools/api-backendPool}`
	azurecloud.Done(w.LoadBalancers.BeginCreateOrUpdate(ctx, "demo", "api", armModel[armnetwork.LoadBalancer](w, `{`+here+`, `+tags("api", "apiserver")+`,
		sku: {name: Standard}, properties: {backendAddressPools: [{name: api-backendPool}],
			frontendIPConfigurations: [{name: front, properties: {publicIPAddress: {id: `+networkID("demo", "publicIPAddresses/api-ip")+`}}}],
			probes: [{name: HTTPSProbe, properties: {protocol: Https, port: 6443, requestPath: /readyz, intervalInSeconds: 15, numberOfProbes: 4}}],
			outboundRules: [{name: OutboundNATAllProtocols, properties: {protocol: All, frontendIPConfigurations: [`+front+`], `+pool+`}}],
			loadBalancingRules: [{name: LBRuleHTTPS, properties: {protocol: Tcp, frontendPort: 6443, backendPort: 6443, disableOutboundSnat: true,
				frontendIPConfiguration: `+front+`, probe: {id: `+lb+`/probes/HTTPSProbe}, `+pool+`}}]}}`), nil))(w)
	host := "demo-1." + location + ".cloudapp.azure.com"
	return `{controlPlaneEndpoint: {host: ` + host + `, port: 6443}, networkSpec: {
		vnet: {name: net, id: ` + networkID("demo", "virtualNetworks/net") + `, tags: {` + demoOwnedTag + `: owned}},
		apiServerLB: {name: api, frontendIPs: [{name: front, publicIP: {name: api-ip, dnsName: ` + host + `}}]}, ` + inheritedSubnet("198.51.100.1") + `}}`
}

// inheritedSubnet asks for sources that Azure does not have, since CAPZ ignored such edits.
func inheritedSubnet(webSource string) string {
	return `subnets: [{name: all, role: cluster, id: ` + networkID("demo", "virtualNetworks/net/subnets/all") + `,
		natGateway: {name: nat, id: ` + networkID("demo", "natGateways/nat") + `}, routeTable: {name: routes}, securityGroup: {name: nsg, securityRules: [` +
		specRule("allow_ssh", 2200, "192.0.2.1", "22") + `, ` + specRule("allow_apiserver", 2201, "*", "6443") + `, ` + specRule("web", 300, webSource, "443") + `]}}]`
}

func TestAClusterAsCAPZLeftItGetsOnlyOurTags(t *testing.T) {
	w := newWorld(t)
	c := w.draftCluster("demo", w.leaveAsCAPZ())
	c.Obj.Finalizers = []string{infrav1.ClusterFinalizer}
	c.Obj.Annotations = map[string]string{
		infrav1.BlockMoveAnnotation:               "true",
		infrav1.SecurityRuleLastAppliedAnnotation: `{"nsg": {"allow_ssh": "", "allow_apiserver": "", "web": ""}}`,
	}
	before, since := w.Fingerprint(), w.Record()
	c.create().awaitReady()
	w.resync()
	harness.Equal(w, "the cloud, but for our tags", w.Fingerprint(), before)
	harness.Equal(w, "writes other than tags", lists.Where(since().Writes(), func(write string) bool { return !strings.HasPrefix(write, "PATCH tags") }), nil)
	harness.Equal(w, "the annotation that blocks a move", c.Obj.Annotations[infrav1.BlockMoveAnnotation], "")

	c.Patch(`spec: {networkSpec: {` + inheritedSubnet("198.51.100.2") + `}}`)
	harness.EventuallyEqual(w, "the rules after an edit of one", func() []string { return w.securityRules("nsg") },
		[]string{"allow_ssh 2200 *", "allow_apiserver 2201 *", "web 300 198.51.100.2", "by_hand 400 *"})
	c.Remove()
	w.WantEmptyCloud()
}

func TestARuleThatCAPZWasAboutToDeleteGoes(t *testing.T) {
	w := newWorld(t)
	c := w.draftCluster("demo", w.leaveAsCAPZ())
	c.Obj.Annotations = map[string]string{infrav1.SecurityRuleLastAppliedAnnotation: `{"nsg": {"web": ""}}`}
	group := &c.Obj.Spec.NetworkSpec.Subnets[0].SecurityGroup
	group.SecurityRules = group.SecurityRules[:2]
	c.create().awaitReady()
	harness.Equal(w, "the rules", w.securityRules("nsg"), []string{"allow_ssh 2200 *", "allow_apiserver 2201 *", "by_hand 400 *"})
}
