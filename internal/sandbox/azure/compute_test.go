package azure_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources"

	"github.com/capstan-infra/capstan/internal/sandbox/azure"
)

const (
	vmJSON = `{"location": "eastus", "zones": ["1"], "identity": {"type": "SystemAssigned"}, "properties": {
		"hardwareProfile": {"vmSize": "Standard_D2s_v5"},
		"osProfile": {"adminUsername": "capi", "adminPassword": "Secret-123", "customData": "b25l"},
		"networkProfile": {"networkInterfaces": [{"id": %q}]},
		"storageProfile": {"imageReference": {"communityGalleryImageId": "/CommunityGalleries/g/Images/i/Versions/1.33.0"},
			"osDisk": {"createOption": "FromImage", "osType": "Linux", "deleteOption": "Delete"},
			"dataDisks": [{"createOption": "Empty", "lun": 0, "diskSizeGB": 4}]}}}`
	scaleSetJSON = `{"location": "eastus", "sku": {"name": "Standard_D2s_v5", "capacity": 1}, "properties": {
		"upgradePolicy": {"mode": "Manual"}, "platformFaultDomainCount": 1, "virtualMachineProfile": {
		"osProfile": {"computerNamePrefix": "pool", "adminUsername": "capi", "adminPassword": "Secret-123", "customData": "b25l"},
		"networkProfile": {"networkInterfaceConfigurations": [{"name": "nic", "properties": {
			"ipConfigurations": [{"name": "ip", "properties": {"subnet": {"id": %q}}}]}}]},
		"storageProfile": {"imageReference": {"publisher": "p", "offer": "o", "sku": "s", "version": "latest"},
			"osDisk": {"createOption": "FromImage"}}}}}`
)

func parse[T any](text string) T {
	model := new(T)
	return *must(model, json.Unmarshal([]byte(text), model))
}

func (w *world) addInterface() string {
	return *done(client(w, armnetwork.NewInterfacesClient).BeginCreateOrUpdate(ctx, group, "nic", armnetwork.Interface{
		Location: location,
		Properties: &armnetwork.InterfacePropertiesFormat{IPConfigurations: []*armnetwork.InterfaceIPConfiguration{{
			Name: new("ip"), Properties: &armnetwork.InterfaceIPConfigurationPropertiesFormat{Subnet: &armnetwork.Subnet{ID: w.addSubnet()}},
		}}},
	}, nil)).ID
}

func TestVirtualMachines(t *testing.T) {
	w := newWorld(t, azure.Options{})
	vms, body := client(w, armcompute.NewVirtualMachinesClient), fmt.Sprintf(vmJSON, w.addInterface())
	put := func(name string, replacements ...string) string {
		return codeOf(vms.BeginCreateOrUpdate(ctx, group, name, parse[armcompute.VirtualMachine](strings.NewReplacer(replacements...).Replace(body)), nil))
	}
	w.WithdrawImage("/CommunityGalleries/g/Images/i/Versions/9.9.9")
	want(t, "an unknown image", put("vm", "1.33.0", "9.9.9"), "GalleryImageNotFound")
	want(t, "a restricted size", put("vm", "D2s_v5", "M8ms"), "SkuNotAvailable")
	want(t, "an unknown zone", put("vm", `["1"]`, `["4"]`), "InvalidAvailabilityZone")
	want(t, "a long Windows name", put("sixteen-letters1", "Linux", "Windows"), "InvalidParameter")
	want(t, "a good VM", put("vm"), "")
	want(t, "a repeat", put("vm"), "")
	want(t, "a taken interface", put("other"), "NicInUse")
	want(t, "other custom data", put("vm", "b25l", "dHdv"), "PropertyChangeNotAllowed")
	done(client(w, armcompute.NewVirtualMachineExtensionsClient).BeginCreateOrUpdate(ctx, group, "vm", "script", parse[armcompute.VirtualMachineExtension](
		`{"location": "eastus", "properties": {"publisher": "p", "type": "t", "typeHandlerVersion": "1.0", "protectedSettings": {"a": "Secret"}}}`), nil))

	vm := must(vms.Get(ctx, group, "vm", nil)).VirtualMachine
	shown := string(must(json.Marshal(vm)))
	want(t, "secrets show", strings.Contains(shown, "Secret") || strings.Contains(shown, "b25l"), false)
	want(t, "extensions", len(vm.Resources), 1)
	want(t, "the principal after writing back", *done(vms.BeginCreateOrUpdate(ctx, group, "vm", vm, nil)).Identity.PrincipalID, *vm.Identity.PrincipalID)
	want(t, "custom data", string(w.CustomData(*vm.ID)), "one")
	want(t, "an attached disk", codeOf(client(w, armcompute.NewDisksClient).BeginDelete(ctx, group, "vm_disk_0", nil)), "OperationNotAllowed")
	done(vms.BeginDelete(ctx, group, "vm", nil))
	want(t, "disks that stay", w.count("disks"), 1)
	want(t, "a VM on the freed interface", put("other"), "")

	done(client(w, armresources.NewResourceGroupsClient).BeginDelete(ctx, group, nil))
	want(t, "what is left", len(w.Inventory()), 0)
}

func TestFingerprintIgnoresHistory(t *testing.T) {
	build := func(writes int) string {
		w := newWorld(t, azure.Options{})
		var nic string
		for range writes {
			nic = w.addInterface()
		}
		vm := parse[armcompute.VirtualMachine](fmt.Sprintf(vmJSON, nic))
		vm.Tags = map[string]*string{"run": new(fmt.Sprint(writes))}
		done(client(w, armcompute.NewVirtualMachinesClient).BeginCreateOrUpdate(ctx, group, "vm", vm, nil))
		return strings.Join(w.Fingerprint("run"), "\n")
	}
	want(t, "the fingerprint", build(2), build(1))
}

func TestScaleSets(t *testing.T) {
	w := newWorld(t, azure.Options{})
	sets, instances := client(w, armcompute.NewVirtualMachineScaleSetsClient), client(w, armcompute.NewVirtualMachineScaleSetVMsClient)
	body := fmt.Sprintf(scaleSetJSON, *w.addSubnet())
	set := done(sets.BeginCreateOrUpdate(ctx, group, "pool", parse[armcompute.VirtualMachineScaleSet](body), nil)).VirtualMachineScaleSet
	resize := func(name string, capacity int64) {
		done(sets.BeginUpdate(ctx, group, name, armcompute.VirtualMachineScaleSetUpdate{SKU: &armcompute.SKU{Capacity: &capacity}}, nil))
	}
	outdated := func() (n int) {
		for _, instance := range must(instances.NewListPager(group, "pool", nil).NextPage(ctx)).Value {
			if !*instance.Properties.LatestModelApplied {
				n++
			}
		}
		return n
	}
	grow := func(capacity int64) string {
		set.SKU.Capacity = &capacity
		set.Properties.VirtualMachineProfile.OSProfile.CustomData = new(base64.StdEncoding.EncodeToString(fmt.Append(nil, capacity)))
		return codeOf(sets.BeginCreateOrUpdate(ctx, group, "pool", set, nil))
	}
	done(sets.BeginCreateOrUpdate(ctx, group, "pool", set, nil))
	want(t, "outdated after writing back", outdated(), 0)
	for capacity := range int64(9) {
		want(t, "a new model", grow(capacity+2), "")
	}
	want(t, "an eleventh model", grow(11), "BadRequest")
	resize("pool", 11)
	want(t, "outdated", outdated(), 9)
	want(t, "the first instance's custom data", string(w.CustomData(*set.ID+"/virtualMachines/0")), "one")
	done(instances.BeginDelete(ctx, group, "pool", "0", nil))
	want(t, "the capacity", *must(sets.Get(ctx, group, "pool", nil)).SKU.Capacity, 10)
	done(sets.BeginDelete(ctx, group, "pool", nil))

	flexible := parse[armcompute.VirtualMachineScaleSet](body)
	flexible.Properties.OrchestrationMode = new(armcompute.OrchestrationModeFlexible)
	flexible.Properties.VirtualMachineProfile.NetworkProfile.NetworkAPIVersion = new(armcompute.NetworkAPIVersionTwoThousandTwenty1101)
	done(sets.BeginCreateOrUpdate(ctx, group, "flex", flexible, nil))
	resize("flex", 3)
	vms := client(w, armcompute.NewVirtualMachinesClient)
	done(vms.BeginDelete(ctx, group, *must(vms.NewListPager(group, nil).NextPage(ctx)).Value[0].Name, nil))
	want(t, "the Flexible capacity", *must(sets.Get(ctx, group, "flex", nil)).SKU.Capacity, 2)
	want(t, "its network", codeOf(client(w, armnetwork.NewVirtualNetworksClient).BeginDelete(ctx, group, "net", nil)), "InUseSubnetCannotBeDeleted")
	done(sets.BeginDelete(ctx, group, "flex", nil))
	want(t, "instances left", w.count("virtualMachines")+w.count("instances"), 0)
}

func TestSKUs(t *testing.T) {
	w := newWorld(t, azure.Options{PageSize: 20})
	zones := func(location string) int {
		options := &armcompute.ResourceSKUsClientListOptions{Filter: new("location eq '" + location + "'")}
		for pager := client(w, armcompute.NewResourceSKUsClient).NewListPager(options); pager.More(); {
			for _, sku := range must(pager.NextPage(ctx)).Value {
				if *sku.Name == "Standard_D2s_v5" {
					return len(sku.LocationInfo[0].Zones)
				}
			}
		}
		return -1
	}
	want(t, "zones in eastus", zones("eastus"), 3)
	want(t, "zones in westus", zones("westus"), 0)
}
