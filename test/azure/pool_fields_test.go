package azure_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/msi/armmsi"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/azurecloud"
)

// wantModel requires that the scale set's JSON holds each of the pieces, in any case.
func (p *pool) wantModel(pieces ...string) {
	p.w.Helper()
	model := strings.ToLower(string(azurecloud.Got(json.Marshal(p.set()))(p.w)))
	for _, piece := range pieces {
		if !strings.Contains(model, strings.ToLower(piece)) {
			p.w.Errorf("the scale set lacks %s:\n%s", piece, model)
		}
	}
}

// emptyPool has no instances, which is enough to show its model.
func (c *cluster) emptyPool(name, spec string) *pool {
	p := c.draftPool(name, spec)
	p.core.Spec.Replicas = new(int32(0))
	return p
}

func TestAPoolsSpecReachesItsScaleSet(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`{additionalTags: {team: a, site: b}, networkSpec: {nodeOutboundLB: {frontendIPsCount: 1}}}`)
	user := *azurecloud.Got(w.Identities.CreateOrUpdate(w.Context(), c.group(), "nodes", armmsi.Identity{Location: new(location)}, nil))(w).ID
	keys := "/subscriptions/" + subscriptionID + "/resourceGroups/keys/providers/Microsoft.Compute/diskEncryptionSets/"
	p := c.draftPool("workers", `
		additionalTags: {team: c, extra: d}
		identity: UserAssigned
		userAssignedIdentities: [{providerID: "azure://`+user+`"}]
		zoneBalance: true
		template:
			vmSize: `+largerSize+`
			image: {marketplace: {publisher: corp, offer: nodes, sku: gen2, version: 1.2.3, thirdPartyImage: true}}
			osDisk: {cachingType: ReadWrite, managedDisk: {storageAccountType: Premium_LRS, diskEncryptionSet: {id: `+keys+`os}}}
			dataDisks: [{nameSuffix: data, lun: 3, diskSizeGB: 64, cachingType: ReadOnly, managedDisk: {storageAccountType: StandardSSD_LRS, diskEncryptionSet: {id: `+keys+`data}}}]
			additionalCapabilities: {ultraSSDEnabled: false}
			diagnostics: {boot: {storageAccountType: UserManaged, userManaged: {storageAccountURI: "https://logs.example.com/"}}}
			securityProfile: {encryptionAtHost: true, securityType: TrustedLaunch, uefiSettings: {secureBootEnabled: true, vTpmEnabled: true}}
			spotVMOptions: {maxPrice: "0.25", evictionPolicy: Delete}
			terminateNotificationTimeout: 7
			disableVMBootstrapExtension: false
			vmExtensions: [{name: Agent, publisher: corp, version: "2.1", settings: {level: high}, protectedSettings: {key: hush}}]
			networkInterfaces: [{privateIPConfigs: 2, acceleratedNetworking: false}, {subnetName: demo-controlplane-subnet, acceleratedNetworking: true}]`)
	p.core.Spec.FailureDomains = []string{"1", "2"}
	since := w.Record()
	p.create().ready().wantModel(
		`"offer":"nodes","publisher":"corp","sku":"gen2","version":"1.2.3"`, `"plan":{"name":"gen2","product":"nodes","publisher":"corp"}`,
		`"caching":"ReadWrite","createOption":"FromImage"`, `os"},"storageAccountType":"Premium_LRS"`,
		`"caching":"ReadOnly","createOption":"Empty"`, `"diskSizeGB":64,"lun":3`, `data"},"storageAccountType":"StandardSSD_LRS"`,
		`"ultraSSDEnabled":false`, `"storageUri":"https://logs.example.com/"`, `"maxPrice":0.25`, `"evictionPolicy":"Delete"`, `"priority":"Spot"`,
		`"encryptionAtHost":true,"securityType":"TrustedLaunch","uefiSettings":{"secureBootEnabled":true,"vTpmEnabled":true}`, `"notBeforeTimeout":"PT7M"`,
		`"publisher":"corp","settings":{"level":"high"},"type":"Agent","typeHandlerVersion":"2.1"`, `"CAPZ.Linux.Bootstrapping"`, `"keyData":"ssh-rsa `,
		`"zoneBalance":true`, `"zones":["1","2"]`, `"overprovision":false`, `"mode":"Manual"`, `"singlePlacementGroup":false`, `"location":"`+location+`"`,
	)
	harness.Equal(w, "the protected setting was sent", strings.Contains(string(since().Of("PUT virtualMachineScaleSets")[0].Body), `{"key":"hush"}`), true)
	harness.Equal(w, "identities", lists.Each(slices.Collect(maps.Keys(p.set().Identity.UserAssignedIdentities)), path.Base), []string{"nodes"})
	harness.Equal(w, "interfaces", interfacesOf(p.profile()), []string{
		"workers-nic-0 false: ipConfig0 demo-node-subnet demo-outboundBackendPool ipConfig1 demo-node-subnet", "workers-nic-1 true: ipConfig0 demo-controlplane-subnet",
	})
	harness.Equal(w, "the subnet in the spec", p.Obj.Spec.Template.NetworkInterfaces[0].SubnetName, "demo-node-subnet")

	p.Patch(`spec: {additionalTags: {extra: null}}`)
	w.Patch(p.core, `spec: {failureDomains: ["1", "2", "3"]}`)
	p.until("has the new zone, and not the old tag", func() bool { return len(p.set().Zones) == 3 && p.set().Tags["extra"] == nil })
	tags := w.TagsOf("virtualMachineScaleSets", "workers")
	delete(tags, "capz-custom-data-hash")
	harness.Equal(w, "tags", tags, map[string]string{
		"team": "c", "site": "b", "Name": "workers", "kubernetes.io_cluster_demo": "owned",
		"sigs.k8s.io_cluster-api-provider-azure_cluster_demo": "owned", "sigs.k8s.io_cluster-api-provider-azure_role": "node",
	})
	w.resync()
	harness.Equal(w, "instances made", len(p.ready().made), 2)
	w.Patch(p.core, `spec: {failureDomains: ["1", "2"]}`)
	p.AwaitFalse(infrav1.BootstrapSucceededCondition, infrav1.FailedReason, "put 3 back", "failureDomains")
}

func TestAPoolsImagesDisksAndModes(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	const roleName = "0b9e6c52-7a41-4c8d-8e3f-6d5a4b3c2e1f"
	provider := "/subscriptions/" + subscriptionID + "/resourceGroups/images/providers/Microsoft.Compute/"
	version, gallery := provider+"galleries/corp/images/node/versions/1.0.0", `gallery: corp, name: node, version: 1.0.0, resourceGroup: images, subscriptionID: `+subscriptionID
	sealed := func(keys string) string {
		return `{securityProfile: {securityEncryptionType: DiskWithVMGuestState, diskEncryptionSet: {id: ` + provider + `diskEncryptionSets/` + keys + `}}}`
	}
	windows := c.emptyPool("windows-workers", `{orchestrationMode: Flexible, platformFaultDomainCount: 2, template: {osDisk: {osType: Windows}}}`).create()
	byID := c.emptyPool("by-id", `{identity: SystemAssigned, roleAssignmentName: `+roleName+`, template: {image: {id: `+version+`},
		osDisk: {diskSizeGB: 30, diffDiskSettings: {option: Local, placement: CacheDisk}}}}`).create()
	shared := c.emptyPool("shared", `template: {acceleratedNetworking: true, image: {sharedGallery: {`+gallery+`, publisher: a, offer: b, sku: c}}}`).create()
	confidential := c.emptyPool("confidential", `template: {vmSize: Standard_DC2as_v5, image: {computeGallery: {`+gallery+`, plan: {publisher: d, offer: e, sku: f}}},
		securityProfile: {securityType: ConfidentialVM, uefiSettings: {secureBootEnabled: true, vTpmEnabled: true}},
		osDisk: {managedDisk: `+sealed("os")+`}, dataDisks: [{nameSuffix: data, diskSizeGB: 8, managedDisk: `+sealed("data")+`}]}`).create()

	windows.ready().wantModel(`"computerNamePrefix":"win-rkers"`, `capi-win-2022-containerd/Versions/1.33.0`, `"platformFaultDomainCount":2`, `"networkApiVersion":"2020-11-01"`)
	harness.Equal(w, "the status", fmt.Sprint(windows.Obj.Status.Image.ComputeGallery.Name, " ", windows.Obj.Status.Version), "capi-win-2022-containerd v1.33.0")
	byID.ready().wantModel(`"id":"`+version, `"diffDiskSettings":{"option":"Local","placement":"CacheDisk"}`)
	harness.Equal(w, "role assignments", w.Names("roleAssignments"), []string{roleName})
	shared.ready().wantModel(`"id":"`+version, `"plan":{"name":"c","product":"b","publisher":"a"}`, `"enableAcceleratedNetworking":true`)
	confidential.ready().wantModel(`"id":"`+version, `"plan":{"name":"f","product":"e","publisher":"d"}`,
		`os"},"securityEncryptionType":"DiskWithVMGuestState"`, `data"},"securityEncryptionType":"DiskWithVMGuestState"`)

	model := engine.JSON(byID.set().Tags)
	byID.Patch(`spec: {template: {image: {id: null, computeGallery: {` + gallery + `}}}}`)
	w.resync()
	harness.Equal(w, "the model after the same image got another spelling", engine.JSON(byID.set().Tags), model)
	byID.Patch(`spec: {identity: None, systemAssignedIdentityRole: null}`)
	byID.until("has lost its identity and its role", func() bool {
		identity := byID.set().Identity
		return (identity == nil || identity.PrincipalID == nil) && len(w.Names("roleAssignments")) == 0
	})
}
