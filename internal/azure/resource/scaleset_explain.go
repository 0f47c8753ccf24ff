package resource

import (
	"slices"
	"strconv"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Describe has no more than the name and the capacity until there is a model.
func (r ScaleSet) Describe() []engine.Field {
	all := append(r.Managed.Describe(), setting("capacity", strconv.Itoa(int(r.capacity))))
	if !r.model.Resolved() {
		return all
	}
	set := r.model.Get().set
	return append(all, setting("vmSize", sizeIn(set)), setting("image", imageIn(set)), setting("zones", textsOf(set.Zones)...))
}

func sizeIn(set armcompute.VirtualMachineScaleSet) string {
	return client.Value(client.Value(set.SKU).Name)
}

func imageIn(set armcompute.VirtualMachineScaleSet) string {
	return ImageText(client.Value(client.Value(client.Value(set.Properties).VirtualMachineProfile).StorageProfile).ImageReference)
}

// differencesFrom returns what writing a model would change. The marks are those of earlier ones.
func (set ScaleSetState) differencesFrom(m ScaleSetModel, marks []string) []engine.Field {
	merged, err := client.Decode[armcompute.VirtualMachineScaleSet](set.Head)
	if err != nil {
		return nil // The write reports it.
	}
	m.mergeInto(&merged.Model, marks)
	c := comparison{partial: true, fields: slices.Concat(changed("vmSize", sizeIn(set.Model), sizeIn(m.set)), changed("image", imageIn(set.Model), imageIn(m.set)))}
	c.compareObjects("", restOf(set.Model), restOf(merged.Model))
	if len(c.fields) == 0 {
		c.fields = []engine.Field{concealed("the bootstrap Secret's name, protectedSettings or a setting that was left out")}
	}
	if set.Tags.Get(DataTag) != m.DataHash {
		c.fields = append(c.fields, concealed("customData"))
	}
	return c.fields
}

// restOf returns what reaches an instance, but for its size and its image.
func restOf(set armcompute.VirtualMachineScaleSet) fields {
	p := client.Value(set.Properties)
	profile := client.Value(p.VirtualMachineProfile)
	storage := client.Value(profile.StorageProfile)
	storage.ImageReference, profile.StorageProfile = nil, &storage
	rest := objectIn(engine.JSON(profile))
	rest["identity"], rest["plan"], rest["additionalCapabilities"] = engine.JSON(set.Identity), engine.JSON(set.Plan), engine.JSON(p.AdditionalCapabilities)
	return rest
}
