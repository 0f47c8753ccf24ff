package admission

import (
	"testing"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
)

const (
	twoSubnets = "subnets: [{name: cp, role: control-plane}, {name: nodes, role: node}]"
	dualStack  = `vnet: {cidrBlocks: [10.0.0.0/8, "fd00::/56"]}, subnets: [{name: nodes, role: node, cidrBlocks: [10.1.0.0/16, "fd00:0:0:1::/64"]}]`
	internalLB = "apiServerLB: {type: Internal}"
	ownedVnet  = "vnet: {id: v, tags: {" + builtInTagPrefix + "cluster_demo: owned}}"
)

func TestNetworkDefaults(t *testing.T) {
	const (
		controlPlane = "{name: demo-controlplane-subnet, role: control-plane, cidrBlocks: [10.0.0.0/16], securityGroup: {name: demo-controlplane-nsg}, routeTable: {name: demo-node-routetable}}"
		node         = "role: node, securityGroup: {name: demo-node-nsg}, routeTable: {name: demo-node-routetable}"
	)
	for _, c := range []struct{ given, want string }{
		{"", `vnet: {name: demo-vnet, resourceGroup: demo, cidrBlocks: [10.0.0.0/8]}, nodeOutboundLB: null, subnets: [` + controlPlane + `,
{name: demo-node-subnet, cidrBlocks: [10.1.0.0/16], natGateway: {name: demo-node-natgw, ip: {name: pip-demo-node-natgw}}, ` + node + `}],
apiServerLB: {name: demo-public-lb, type: Public, sku: Standard, idleTimeoutInMinutes: 4, backendPool: {name: demo-public-lb-backendPool},
frontendIPs: [{name: demo-public-lb-frontEnd, publicIP: {name: pip-demo-apiserver}}]}`},
		{"subnets: [{name: a, role: node, id: x}, {role: node}]", `subnets: [{name: a, id: x, cidrBlocks: [10.1.0.0/16], ` + node + `},
{name: demo-node-subnet-2, cidrBlocks: [10.2.0.0/16], natGateway: {name: demo-node-natgw-2, ip: {name: pip-demo-node-natgw-2}}, ` + node + `}, ` + controlPlane + `]`},
		{"subnets: [{role: cluster}]", `subnets: [{name: demo-subnet, role: cluster, cidrBlocks: [10.0.0.0/16], securityGroup: {name: demo-nsg},
routeTable: {name: demo-routetable}, natGateway: {name: demo-natgw, ip: {name: pip-demo-natgw}}}]`},
		{dualStack, `nodeOutboundLB: {name: demo, frontendIPsCount: 1, backendPool: {name: demo-outboundBackendPool},
frontendIPs: [{name: demo-frontEnd, publicIP: {name: pip-demo-node-outbound}}]}`},
		{internalLB + ", controlPlaneOutboundLB: {frontendIPsCount: 2}", `apiServerLB: {frontendIPs: [{name: demo-internal-lb-frontEnd, privateIP: 10.0.0.100}]},
controlPlaneOutboundLB: {frontendIPs: [{name: demo-outbound-lb-frontEnd-1, publicIP: {name: pip-demo-controlplane-outbound-1}},
{name: demo-outbound-lb-frontEnd-2, publicIP: {name: pip-demo-controlplane-outbound-2}}]}`},
	} {
		networks.want(t, networks.created(t, c.given), c.want)
	}
	clusters.want(t, clusters.created(t, "controlPlaneEnabled: false, bastionSpec: {azureBastion: {}}"), `resourceGroup: demo, networkSpec: {apiServerLB: null},
bastionSpec: {azureBastion: {name: demo-azure-bastion, publicIP: {name: demo-azure-bastion-pip}, subnet: {name: AzureBastionSubnet, cidrBlocks: [10.255.255.224/27]}}}`)
}

func TestLiveSubnetsGetNoNewDefault(t *testing.T) {
	stored := patched(t, networks.created(t, twoSubnets), `spec: {controlPlaneEndpoint: {host: a, port: 6443}, networkSpec: {`+ownedVnet+`,
apiServerLB: {frontendIPs: [{name: f, publicIP: {name: ip, dnsName: a}}]}, subnets: [
{name: cp, id: a, role: control-plane, cidrBlocks: [10.7.0.0/16], securityGroup: {name: a}},
{name: nodes, id: b, role: node, cidrBlocks: [10.8.0.0/16], securityGroup: {name: b}, routeTable: {name: b}}]}}`)
	for _, manifest := range []*infrav1.AzureCluster{stored, networks.manifest(t, twoSubnets), networks.manifest(t, "")} {
		networks.wantKept(t, stored, manifest)
	}
	filled := stored.DeepCopy()
	if Cluster.Default(filled); !same(filled, stored) {
		t.Errorf("a controller would see %+v", filled.Spec.NetworkSpec.Subnets)
	}
}

func TestAClusterStoredWithoutDefaultsGetsThemAll(t *testing.T) {
	const given = "subnets: [{name: a, role: node, securityGroup: {name: a}}, {name: b, role: node, id: b}]"
	stored := networks.manifest(t, given)
	updated := stored.DeepCopy()
	if Cluster.Defaults(stored, updated); !same(updated.Spec, networks.created(t, given).Spec) {
		t.Errorf("got %+v", updated.Spec.NetworkSpec.Subnets)
	}
}

func TestNetworkRules(t *testing.T) {
	const rule = "securityGroup: {securityRules: [{name: web, priority: 100}]}"
	networks.run(t, []row{
		{name: "usual", obj: twoSubnets},
		{name: "dual stack", obj: dualStack},
		{name: "private", obj: `apiServerLB: {name: lb, type: Internal, availabilityZones: ["1"]}, controlPlaneOutboundLB: {frontendIPsCount: 1}, nodeOutboundLB: {frontendIPsCount: 1}`},
		{name: "public and internal", obj: "apiServerLB: {frontendIPs: [{name: a, publicIP: {name: a}}, {name: b, privateIP: 10.0.0.9}]}"},
		{name: "own outbound addresses", obj: "nodeOutboundLB: {frontendIPs: [{name: a, publicIP: {name: a}}, {name: b, publicIP: {name: b}}]}"},
		{name: "ranges", obj: "subnets: [{name: a, role: cluster, cidrBlocks: [none, 11.0.0.0/16]}, {name: a/b, role: node}]",
			errors: "subnets[0].cidrBlocks[0] subnets[0].cidrBlocks[1] subnets[1].name"},
		{name: "rule", obj: "subnets: [{role: cluster, securityGroup: {securityRules: [{name: a, source: a, sources: [b]}]}}]",
			errors: "subnets[0].securityGroup.securityRules[0].priority subnets[0].securityGroup.securityRules[0].sources"},
		{name: "endpoints", obj: "subnets: [{role: cluster, serviceEndpoints: [{service: Storage}], privateEndpoints: [{name: a, privateIPAddresses: [10.9.0.1]}]}]",
			errors: `subnets[0].serviceEndpoints[0].service subnets[0].serviceEndpoints[0].locations
subnets[0].privateEndpoints[0].privateLinkServiceConnections subnets[0].privateEndpoints[0].privateIPAddresses[0]`},
		{name: "peerings", obj: "vnet: {peerings: [{remoteVnetName: a}, {remoteVnetName: A, resourceGroup: demo}]}", errors: "vnet.peerings[1]"},
		{name: "API server", obj: "apiServerLB: {sku: Basic, idleTimeoutInMinutes: 31, frontendIPs: [{name: a, privateIP: 10.9.0.1}]}",
			errors: "apiServerLB.sku apiServerLB.idleTimeoutInMinutes apiServerLB.frontendIPs apiServerLB.frontendIPs[0].privateIP"},
		{name: "only if private", obj: "privateDNSZoneName: a.b, controlPlaneOutboundLB: {}", errors: "privateDNSZoneName controlPlaneOutboundLB"},
		{name: "zone's group", obj: internalLB + ", privateDNSZoneResourceGroup: a", errors: "privateDNSZoneName"},
		{name: "outbound", obj: "nodeOutboundLB: {type: Internal, frontendIPsCount: 17}", errors: "nodeOutboundLB.type nodeOutboundLB.frontendIPsCount"},
		{name: "no effect", obj: "vnet: {tags: {a: b}}, apiServerLB: {id: a, frontendIPsCount: 2}, subnets: [{role: cluster, routeTable: {id: a}}]",
			warnings: "vnet.tags apiServerLB.id apiServerLB.frontendIPsCount subnets[0].routeTable.id"},

		{name: "the controller finds other ranges", old: internalLB + ", " + twoSubnets, obj: `vnet: {id: v, cidrBlocks: [172.16.0.0/12], tags: {a: b}},
subnets: [{name: cp, id: a, role: control-plane, cidrBlocks: [172.16.0.0/24]}, {name: nodes, id: b, role: node, cidrBlocks: [172.16.1.0/24]}]`,
			warnings: "apiServerLB.frontendIPs[0].privateIP"},
		{name: "rule in a brought network", old: "vnet: {id: v}, subnets: [{name: a, role: cluster}]", obj: "subnets: [{name: a, role: cluster, " + rule + "}]",
			warnings: "subnets[0].securityGroup.securityRules[0]"},
		{name: "owned subnets", old: ownedVnet + ", subnets: [{name: a, id: a, role: cluster}]",
			obj:    "subnets: [{name: a, role: cluster, cidrBlocks: [10.5.0.0/16], routeTable: {name: b}, " + rule + "}, {name: b, role: node, cidrBlocks: [11.0.0.0/16]}]",
			errors: "subnets[0].cidrBlocks subnets[0].routeTable.name subnets[1].cidrBlocks[0]"},
		{name: "more outbound addresses", old: "nodeOutboundLB: {}", obj: "nodeOutboundLB: {frontendIPsCount: 3}"},
		{name: "fixed", old: internalLB, obj: "apiServerLB: {name: b, frontendIPs: [{name: a, privateIP: 10.0.0.9}]}, privateDNSZone: None, controlPlaneOutboundLB: {}",
			errors: "apiServerLB.name apiServerLB.frontendIPs privateDNSZone controlPlaneOutboundLB"},
	})
}

func TestClusterRules(t *testing.T) {
	const bastion = "bastionSpec: {azureBastion: {}}"
	clusters.run(t, []row{
		{name: "no gate", obj: bastion + ", extendedLocation: {name: a, type: EdgeZone}, cloudProviderConfigOverrides: {backOffs: {cloudProviderBackoff: true}}"},
		{name: "no identity", obj: "identityRef: null", errors: "identityRef"},
		{name: "words", obj: "identityRef: {kind: Secret}, azureEnvironment: AzureGermanCloud, resourceGroup: a/b", errors: "identityRef.kind azureEnvironment resourceGroup networkSpec.vnet.resourceGroup"},
		{name: "tunnel", obj: "bastionSpec: {azureBastion: {enableTunneling: true}}", errors: "bastionSpec.azureBastion.enableTunneling"},
		{name: "controller", old: bastion, obj: "controlPlaneEndpoint: {host: a, port: 1}, bastionSpec: {azureBastion: {subnet: {id: a}}}"},
		{name: "fixed", old: bastion + ", controlPlaneEndpoint: {host: a, port: 1}", obj: "location: b, subscriptionID: b, controlPlaneEndpoint: {host: b}, bastionSpec: null",
			errors: "location subscriptionID controlPlaneEndpoint.host bastionSpec.azureBastion"},
	})
	if errs, _ := Cluster.ValidateCreate(patched(t, clusters.manifest(t, ""), "metadata: {name: a.b}")); len(errs) != 1 || errs[0].Field != "metadata.name" {
		t.Errorf("a name with a dot gives %v", errs)
	}
	clusterTemplates.run(t, []row{
		{name: "usual", obj: "networkSpec: {subnets: [{name: cp, role: control-plane}, {name: nodes, role: node, natGateway: {name: nat}}]}"},
		{name: "one subnet", obj: bastion + ", networkSpec: {subnets: [{name: a, role: cluster}], " + internalLB + "}"},
		{name: "a cluster's rules", obj: "networkSpec: {vnet: {cidrBlocks: [a]}, privateDNSZoneName: a.b}", errors: "networkSpec.vnet.cidrBlocks[0] networkSpec.privateDNSZoneName"},
		{name: "changed", old: "location: a", obj: "location: b", errors: "location"},
	})
	bare := clusterTemplates.manifest(t, "networkSpec: {"+twoSubnets+"}")
	clusterTemplates.wantKept(t, bare, bare)
}

func TestIdentityRules(t *testing.T) {
	table[*infrav1.AzureClusterIdentity]{kind: Identity, prefix: "spec."}.run(t, []row{
		{name: "workload", obj: "type: WorkloadIdentity, allowedNamespaces: {}"},
		{name: "password", obj: "type: ServicePrincipal, clientSecret: {name: a}"},
		{name: "file", obj: "type: UserAssignedIdentityCredential, userAssignedIdentityCredentialsPath: a, userAssignedIdentityCredentialsCloudType: China"},
		{name: "no effect", obj: "type: UserAssignedMSI, resourceID: a, certPath: a, clientSecret: {name: a}", warnings: "resourceID certPath clientSecret"},
		{name: "other types' fields", obj: "type: WorkloadIdentity, resourceID: a, userAssignedIdentityCredentialsPath: a", errors: "resourceID userAssignedIdentityCredentialsPath"},
		{name: "selector", obj: "allowedNamespaces: {selector: {matchExpressions: [{key: a, operator: Near}]}}", errors: "allowedNamespaces.selector.matchExpressions[0].operator"},
		{name: "type", old: "type: WorkloadIdentity", obj: "type: UserAssignedMSI", errors: "type"},
	})
}
