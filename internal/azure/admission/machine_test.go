package admission

import (
	"testing"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
)

const (
	someGUID  = "11111111-2222-4333-8444-555555555555"
	otherGUID = "99999999-2222-4333-8444-555555555555"
	someID    = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Some/things/a"
	system    = "identity: SystemAssigned, "
	named     = "systemAssignedIdentityRole: {name: " + someGUID + "}"
	oldName   = "roleAssignmentName: " + someGUID
)

func TestMachinesTemplatesAndPoolsShareTheirRules(t *testing.T) {
	const confidential = "osDisk: {managedDisk: {securityProfile: {securityEncryptionType: DiskWithVMGuestState}}}, "
	vm := []row{
		{name: "control plane", obj: `sshPublicKey: "", osDisk: {osType: Linux, diskSizeGB: 128}, dataDisks: [{nameSuffix: etcd, diskSizeGB: 256, lun: 0}]`},
		{name: "windows", obj: "osDisk: {osType: Windows, managedDisk: {storageAccountType: Premium_LRS}}"},
		{name: "ephemeral spot", obj: "spotVMOptions: {}, osDisk: {cachingType: ReadOnly, diffDiskSettings: {option: Local}}"},
		{name: "community image", obj: "image: {computeGallery: {gallery: g, name: flatcar, version: 1.2.3}}"},
		{name: "addresses for pods", obj: "networkInterfaces: [{subnetName: a, privateIPConfigs: 110}]"},
		{name: "deprecated interface", obj: "subnetName: a, acceleratedNetworking: false"},
		{name: "disks without LUNs", obj: "dataDisks: [{nameSuffix: a, diskSizeGB: 4}, {nameSuffix: b, diskSizeGB: 4, managedDisk: {storageAccountType: UltraSSD_LRS}}]"},
		{name: "confidential", obj: confidential + "securityProfile: {securityType: ConfidentialVM, uefiSettings: {vTpmEnabled: true, secureBootEnabled: true}}"},
		{name: "no image", obj: "image: {}", errors: "image"},
		{name: "two images", obj: "image: {id: a, computeGallery: {subscriptionID: s}}", errors: "image image.computeGallery.resourceGroup"},
		{name: "half a plan", obj: "image: {sharedGallery: {offer: a}}", warnings: "image.sharedGallery.offer"},
		{name: "key", obj: "sshPublicKey: bm8ga2V5", errors: "sshPublicKey"},
		{name: "OS disk", obj: "osDisk: {osType: Plan9, diskSizeGB: 2049, diffDiskSettings: {option: Local}, managedDisk: {storageAccountType: UltraSSD_LRS, diskEncryptionSet: {id: " + someID + "}}}",
			errors: "osDisk.osType osDisk.diskSizeGB osDisk.managedDisk.storageAccountType osDisk.managedDisk.diskEncryptionSet"},
		{name: "data disks", obj: `dataDisks: [{nameSuffix: a, diskSizeGB: 3, lun: 1}, {nameSuffix: a, diskSizeGB: 4, lun: 1},
{diskSizeGB: 4, lun: 64, cachingType: ReadOnly, managedDisk: {storageAccountType: UltraSSD_LRS}}]`,
			errors: "dataDisks[0].diskSizeGB dataDisks[1].nameSuffix dataDisks[1].lun dataDisks[2].nameSuffix dataDisks[2].lun dataDisks[2].cachingType"},
		{name: "both spellings of an interface", obj: "subnetName: a, networkInterfaces: [{}, {privateIPConfigs: -1}]", errors: "subnetName networkInterfaces[1].privateIPConfigs"},
		{name: "no account", obj: "diagnostics: {boot: {storageAccountType: UserManaged}}", errors: "diagnostics.boot.userManaged.storageAccountURI"},
		{name: "idle account", obj: "diagnostics: {boot: {storageAccountType: Disabled, userManaged: {storageAccountURI: a}}}", errors: "diagnostics.boot.userManaged"},
		{name: "UEFI alone", obj: "securityProfile: {uefiSettings: {vTpmEnabled: true}}", errors: "securityProfile.securityType"},
		{name: "encryption alone", obj: confidential + "securityProfile: {encryptionAtHost: true}",
			errors: "securityProfile.securityType securityProfile.encryptionAtHost securityProfile.uefiSettings.vTpmEnabled securityProfile.uefiSettings.secureBootEnabled"},
		{name: "spot", obj: "spotVMOptions: {maxPrice: 0, evictionPolicy: Deallocate}, osDisk: {diffDiskSettings: {option: Local}}",
			errors: "spotVMOptions.maxPrice spotVMOptions.evictionPolicy"},
	}
	machines.run(t, vm)
	machineTemplates.run(t, vm)
	poolTemplates.run(t, vm)

	identity := []row{
		{name: "system assigned", obj: system},
		{name: "scope alone", obj: system + "systemAssignedIdentityRole: {scope: /subscriptions/s}"},
		{name: "role alone", obj: system + "systemAssignedIdentityRole: {definitionID: /subscriptions/s/reader}"},
		{name: "user assigned", obj: `identity: UserAssigned, userAssignedIdentities: [{providerID: "azure://` + someID + `"}]`},
		{name: "role without identity", obj: "systemAssignedIdentityRole: {scope: a}", errors: "systemAssignedIdentityRole"},
		{name: "no user identity", obj: "identity: UserAssigned", errors: "userAssignedIdentities"},
		{name: "idle user identity", obj: "userAssignedIdentities: [{providerID: a}]", errors: "userAssignedIdentities userAssignedIdentities[0].providerID"},
		{name: "tags", obj: "additionalTags: {a/b: c}", errors: "additionalTags[a/b]"},
	}
	machines.run(t, identity)
	machineTemplates.run(t, identity)
	pools.run(t, identity)
}

func TestRoleAssignmentName(t *testing.T) {
	own := []row{
		{name: "given", obj: system + named},
		{name: "deprecated", obj: system + oldName},
		{name: "no GUID", obj: system + "systemAssignedIdentityRole: {name: reader}", errors: "systemAssignedIdentityRole.name"},
		{name: "both", obj: system + named + ", roleAssignmentName: " + otherGUID, errors: "roleAssignmentName"},
		{name: "idle", obj: oldName, warnings: "roleAssignmentName"},
		{name: "applied again", old: system + oldName, obj: oldName},
		{name: "changed", old: system, obj: named, errors: "systemAssignedIdentityRole.name"},
		{name: "completed by the controller", old: system, obj: "systemAssignedIdentityRole: {scope: a, definitionID: b}"},
	}
	machines.run(t, own)
	pools.run(t, own)
	machineTemplates.run(t, []row{
		{name: "given", obj: system + named, errors: "systemAssignedIdentityRole.name"},
		{name: "deprecated", obj: system + oldName, errors: "roleAssignmentName"},
	})
	machineTemplates.want(t, machineTemplates.created(t, system), "systemAssignedIdentityRole: null")
	machines.want(t, machines.created(t, system+oldName), named+", roleAssignmentName: null")

	names := map[string]bool{}
	for range 2 {
		names[machines.created(t, system).Spec.SystemAssignedIdentityRole.Name] = true
		names[pools.created(t, system).Spec.SystemAssignedIdentityRole.Name] = true
	}
	if len(names) != 4 {
		t.Errorf("four objects got the names %v", names)
	}

	stored := machines.manifest(t, system)
	stored.UID = someGUID
	Machine.Default(stored)
	machines.want(t, stored, named)
}

func TestMachineDefaults(t *testing.T) {
	machine := machines.created(t, `subnetName: a, acceleratedNetworking: true, spotVMOptions: {}, osDisk: {diffDiskSettings: {option: Local}},
dataDisks: [{nameSuffix: a}, {nameSuffix: b, lun: 0}, {nameSuffix: c, managedDisk: {storageAccountType: UltraSSD_LRS}}]`)
	machines.want(t, machine, `subnetName: null, networkInterfaces: [{subnetName: a, acceleratedNetworking: true, privateIPConfigs: 1}],
spotVMOptions: {evictionPolicy: Delete}, osDisk: {osType: Linux, cachingType: None}, diagnostics: {boot: {storageAccountType: Managed}},
dataDisks: [{nameSuffix: a, lun: 1, cachingType: ReadWrite}, {nameSuffix: b, lun: 0, cachingType: ReadWrite},
{nameSuffix: c, lun: 2, cachingType: None, managedDisk: {storageAccountType: UltraSSD_LRS}}]`)
	if machine.Spec.SSHPublicKey == "" {
		t.Error("the machine has no key")
	}

	// A key from another process, and what the controller wrote, outlast a replacement.
	stored := patched(t, machines.created(t, system),
		"spec: {sshPublicKey: a2V5, networkInterfaces: [{subnetName: a, privateIPConfigs: 1}], systemAssignedIdentityRole: {scope: a, definitionID: b}}")
	machines.wantKept(t, stored, machines.manifest(t, system))

	bare := machineTemplates.manifest(t, "subnetName: a, dataDisks: [{nameSuffix: a, diskSizeGB: 4}]")
	machineTemplates.wantKept(t, bare, bare)
}

func TestMachineUpdates(t *testing.T) {
	const running = "vmSize: a, providerID: vm"
	machines.run(t, []row{
		{name: "extensions", obj: "disableExtensionOperations: true, disableVMBootstrapExtension: false, vmExtensions: [{name: a}]",
			errors: "vmExtensions", warnings: "disableVMBootstrapExtension"},
		{name: "references", obj: "capacityReservationGroupID: a, virtualMachineScaleSetID: b, dnsServers: [c]",
			errors: "capacityReservationGroupID virtualMachineScaleSetID dnsServers[0]"},
		{name: "controller", old: "vmSize: a", obj: "providerID: vm, networkInterfaces: [{subnetName: a}], additionalTags: {a: b}, disableVMBootstrapExtension: true"},
		{name: "size before the VM", old: "vmSize: a", obj: "vmSize: b"},
		{name: "size", old: running, obj: "vmSize: b", warnings: "vmSize"},
		{name: "fixed", old: running, obj: "image: {id: a}, osDisk: {diskSizeGB: 64}, allocatePublicIP: true", errors: "image.id osDisk.diskSizeGB allocatePublicIP"},
		{name: "subnet applied again", old: "subnetName: a", obj: "subnetName: a"},
		{name: "subnet", old: "subnetName: a", obj: "subnetName: b", errors: "networkInterfaces"},
		{name: "scope", old: system + "systemAssignedIdentityRole: {scope: a}", obj: "systemAssignedIdentityRole: {scope: b}", errors: "systemAssignedIdentityRole.scope"},
	})
	machineTemplates.run(t, []row{
		{name: "provider ID", obj: "providerID: a", errors: "providerID"},
		{name: "applied again", old: "subnetName: a", obj: `subnetName: a, sshPublicKey: ""`},
		{name: "changed", old: "vmSize: a", obj: "vmSize: b", errors: "vmSize"},
	})
}

func TestPools(t *testing.T) {
	pools.run(t, []row{
		{name: "share", obj: "strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 1}}"},
		{name: "standstill", obj: "strategy: {rollingUpdate: {maxSurge: 0%}}", errors: "strategy.rollingUpdate.maxSurge"},
		{name: "ranges", obj: "strategy: {rollingUpdate: {maxUnavailable: many}}, template: {terminateNotificationTimeout: 4}",
			errors: "strategy.rollingUpdate.maxUnavailable template.terminateNotificationTimeout"},
		{name: "rollout", old: "providerID: a", obj: "providerIDList: [a], template: {vmSize: b, image: {id: a}}"},
		{name: "gains an identity", old: "providerID: a", obj: system},
		{name: "gives it up", old: system, obj: "identity: None"},
		{name: "idle role", old: "providerID: a", obj: named, errors: "systemAssignedIdentityRole"},
		{name: "fixed", old: "providerID: a, template: {disableVMBootstrapExtension: true}",
			obj:    "location: b, orchestrationMode: Flexible, template: {disableVMBootstrapExtension: false}",
			errors: "location orchestrationMode template.disableVMBootstrapExtension"},
	})
	table[*infrav1.AzureMachinePoolMachine]{kind: MachinePoolMachine, prefix: "spec."}.run(t, []row{
		{name: "filled", old: "instanceID: a", obj: "providerID: a"},
		{name: "changed", old: "providerID: a", obj: "providerID: b", errors: "providerID"},
	})
}
