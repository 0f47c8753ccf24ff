package resource

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Setting is a part of a model, under a name that users know, with a stand-in for its wanted value.
type Setting struct{ Name, Goal string }

// Lacks returns the settings of a model that reads show the scale set not to have. It serves one that another
// controller wrote, and that so has no version.
func (set ScaleSetState) Lacks(m ScaleSetModel) (lacking []Setting) {
	want, have := settingsIn(m.set), settingsIn(set.Model)
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if !covers(have[name], want[name]) {
			lacking = append(lacking, Setting{name, engine.Digest(want[name])})
		}
	}
	return lacking
}

// HasOtherImage reports whether an instance is one that CAPZ would replace.
func (set ScaleSetState) HasOtherImage(instance Instance) bool {
	return instance.shape.Image != ImageName(nil) && instance.shape.Image != shapeOf(set.Model).Image
}

// settingsIn leaves out what cannot be read back, and what others add to.
func settingsIn(set armcompute.VirtualMachineScaleSet) map[string]json.RawMessage {
	profile := client.Value(client.Value(set.Properties).VirtualMachineProfile)
	storage, linux := client.Value(profile.StorageProfile), client.Value(client.Value(profile.OSProfile).LinuxConfiguration)
	keys := lists.Each(client.Value(linux.SSH).PublicKeys, func(k *armcompute.SSHPublicKey) string { return strings.TrimSpace(client.Value(k.KeyData)) })
	extensions, identities := map[string]string{}, map[string]bool{}
	for _, e := range client.Value(profile.ExtensionProfile).Extensions {
		extensions[client.Value(e.Name)] = client.Value(client.Value(e.Properties).TypeHandlerVersion) + engine.Digest(client.Value(e.Properties).Settings)
	}
	for _, id := range identitiesOf(set.Identity) {
		identities[strings.ToLower(id)] = true
	}
	return map[string]json.RawMessage{
		"vmSize": engine.JSON(shapeOf(set).Size), "image": engine.JSON(shapeOf(set).Image), "sshPublicKey": engine.JSON(keys),
		"osDisk": engine.JSON(storage.OSDisk), "dataDisks": engine.JSON(lists.Each(storage.DataDisks, diskText)),
		"identity": engine.JSON(identities), "vmExtensions": engine.JSON(extensions), "securityProfile": engine.JSON(profile.SecurityProfile),
		"spotVMOptions": engine.JSON(profile.BillingProfile), "diagnostics": engine.JSON(profile.DiagnosticsProfile),
		"terminateNotificationTimeout": engine.JSON(profile.ScheduledEventsProfile),
		"additionalCapabilities":       engine.JSON(client.Value(set.Properties).AdditionalCapabilities),
		"networkInterfaces":            engine.JSON(lists.Each(client.Value(profile.NetworkProfile).NetworkInterfaceConfigurations, interfaceText)),
	}
}

func diskText(disk *armcompute.VirtualMachineScaleSetDataDisk) string {
	return fmt.Sprint(client.Value(disk.Lun), client.Value(disk.DiskSizeGB))
}

func interfaceText(nic *armcompute.VirtualMachineScaleSetNetworkConfiguration) string {
	p := client.Value(nic.Properties)
	subnets := lists.Each(p.IPConfigurations, func(ip *armcompute.VirtualMachineScaleSetIPConfiguration) string {
		return client.Value(client.Value(client.Value(ip.Properties).Subnet).ID)
	})
	return fmt.Sprint(client.Value(p.EnableAcceleratedNetworking), subnets)
}

// covers reports whether a value has all that a wanted one names. Azure fills in the rest, and leaves out what is off.
func covers(have, want json.RawMessage) bool {
	var wanted, present fields
	if json.Unmarshal(want, &wanted) != nil {
		return client.Same(string(have), string(want)) || have == nil && string(want) == "false"
	}
	_ = json.Unmarshal(have, &present) // Anything else has no fields.
	return !slices.ContainsFunc(slices.Collect(maps.Keys(wanted)), func(name string) bool { return !covers(present[name], wanted[name]) })
}
