package azure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
)

const (
	scaleSets kind[armcompute.VirtualMachineScaleSet] = "Microsoft.Compute/virtualMachineScaleSets"

	maxCapacity = 1000
	// maxPlacementGroup bounds a scale set with singlePlacementGroup.
	maxPlacementGroup = 100
)

func init() {
	scaleSets.declare(rules[armcompute.VirtualMachineScaleSet]{
		traits: traits{version: computeVersion, names: computeNames, patchable: true, etag: true},
		write:  writeScaleSet,
		show:   showScaleSet,
		blocks: func(c *call, id resourceID, _ *armcompute.VirtualMachineScaleSet) error {
			for _, member := range membersOf(c, id) {
				if !member.Notes.Derived {
					return conflict("OperationNotAllowed", "Scale set '%s' cannot be deleted, since the VM %s was added to it.", id.name(), member.ID.name())
				}
			}
			return nil
		},
		deleted: func(c *call, id resourceID, _ *armcompute.VirtualMachineScaleSet) {
			for _, member := range membersOf(c, id) {
				c.remove(member.ID)
			}
		},
	})
}

func flexible(set *armcompute.VirtualMachineScaleSet) bool {
	return *set.Properties.OrchestrationMode == armcompute.OrchestrationModeFlexible
}

func extensionsOf(profile *armcompute.VirtualMachineScaleSetVMProfile) []*armcompute.VirtualMachineScaleSetExtension {
	return value(value(profile).ExtensionProfile).Extensions
}

func writeScaleSet(c *call, id resourceID, next, previous *armcompute.VirtualMachineScaleSet) error {
	p := ensure(&next.Properties)
	if previous == nil {
		p.UniqueID, p.TimeCreated = new(c.newGUID()), &c.now
		fallBack(&p.OrchestrationMode, armcompute.OrchestrationModeUniform)
	} else if err := carryOverScaleSet(next, previous); err != nil {
		return err
	}
	identity, err := completeIdentity(c, id, convert[armcompute.VirtualMachineIdentity](next.Identity))
	if err := cmp.Or(err, checkOrchestration(next), checkZones(*next.Location, next.Zones)); err != nil {
		return err
	}
	next.Identity = convert[armcompute.VirtualMachineScaleSetIdentity](identity)
	if p.VirtualMachineProfile == nil {
		return nil // a Flexible scale set that only holds VMs made by others
	}
	if err := checkModel(c, id, next, previous); err != nil {
		return err
	}
	return scale(c, id, next)
}

// carryOverScaleSet keeps what an update may leave out, and refuses a change to what is fixed.
func carryOverScaleSet(next, previous *armcompute.VirtualMachineScaleSet) error {
	p, old := next.Properties, previous.Properties
	p.UniqueID, p.TimeCreated, p.OrchestrationMode = old.UniqueID, old.TimeCreated, cmp.Or(p.OrchestrationMode, old.OrchestrationMode)
	p.VirtualMachineProfile, next.SKU = cmp.Or(p.VirtualMachineProfile, old.VirtualMachineProfile), cmp.Or(next.SKU, previous.SKU)
	if next.SKU != nil {
		next.SKU.Capacity = cmp.Or(next.SKU.Capacity, value(previous.SKU).Capacity)
	}
	for _, zone := range previous.Zones {
		if !slices.ContainsFunc(next.Zones, func(kept *string) bool { return *kept == *zone }) {
			return unchanged("zones", next.Zones, previous.Zones)
		}
	}
	return cmp.Or(
		unchanged("orchestrationMode", p.OrchestrationMode, old.OrchestrationMode),
		unchanged("platformFaultDomainCount", cmp.Or(p.PlatformFaultDomainCount, old.PlatformFaultDomainCount), old.PlatformFaultDomainCount),
		carryOverModel(p.VirtualMachineProfile, old.VirtualMachineProfile),
	)
}

// carryOverModel also keeps the secrets that a client cannot have read back.
func carryOverModel(next, old *armcompute.VirtualMachineScaleSetVMProfile) error {
	if old == nil {
		return nil
	}
	next.NetworkProfile, next.OSProfile = cmp.Or(next.NetworkProfile, old.NetworkProfile), cmp.Or(next.OSProfile, old.OSProfile)
	system, oldSystem := next.OSProfile, old.OSProfile
	system.CustomData, system.AdminPassword = cmp.Or(system.CustomData, oldSystem.CustomData), cmp.Or(system.AdminPassword, oldSystem.AdminPassword)
	for _, extension := range extensionsOf(next) {
		for _, before := range extensionsOf(old) {
			if p := extension.Properties; p != nil && p.ProtectedSettings == nil && value(extension.Name) == value(before.Name) {
				p.ProtectedSettings = before.Properties.ProtectedSettings
			}
		}
	}
	return cmp.Or(
		unchanged("osProfile.computerNamePrefix", system.ComputerNamePrefix, oldSystem.ComputerNamePrefix),
		unchanged("osProfile.adminUsername", system.AdminUsername, oldSystem.AdminUsername),
		unchanged("priority", next.Priority, old.Priority),
	)
}

func checkOrchestration(set *armcompute.VirtualMachineScaleSet) error {
	p := set.Properties
	profile, capacity := p.VirtualMachineProfile, value(value(set.SKU).Capacity)
	switch {
	case capacity < 0 || capacity > maxCapacity || capacity > maxPlacementGroup && value(p.SinglePlacementGroup):
		return badParameter("sku.capacity", "it must be from 0 to 1000, or to 100 with singlePlacementGroup")
	case profile == nil && (!flexible(set) || set.SKU != nil):
		return required("virtualMachineProfile")
	case !flexible(set) && value(p.UpgradePolicy).Mode == nil:
		return required("upgradePolicy.mode")
	case flexible(set) && p.PlatformFaultDomainCount == nil:
		return required("platformFaultDomainCount")
	case flexible(set) && strings.Contains(string(value(value(set.Identity).Type)), "SystemAssigned"):
		return badParameter("identity.type", "the Flexible mode allows UserAssigned and None")
	case flexible(set) && value(p.Overprovision):
		return badParameter("overprovision", "it is not allowed in the Flexible mode")
	case profile != nil && flexible(set) != (value(profile.NetworkProfile).NetworkAPIVersion != nil):
		return badParameter("networkProfile.networkApiVersion", "the Flexible mode needs it, and the Uniform mode does not allow it")
	}
	return cmp.Or(
		oneOf("orchestrationMode", p.OrchestrationMode, armcompute.PossibleOrchestrationModeValues()),
		oneOf("upgradePolicy.mode", value(p.UpgradePolicy).Mode, armcompute.PossibleUpgradeModeValues()),
	)
}

// checkModel checks a scale set's model as the VM that it would make.
func checkModel(c *call, id resourceID, set, previous *armcompute.VirtualMachineScaleSet) error {
	profile := set.Properties.VirtualMachineProfile
	if value(value(profile.OSProfile).ComputerNamePrefix) == "" {
		return required("osProfile.computerNamePrefix")
	}
	m, err := checkMachine(instanceOf(set, 0))
	if err != nil {
		return err
	}
	if err := checkModelDisks(set); err != nil {
		return err
	}
	// An image that has since gone stops new instances, and no other change.
	image := profile.StorageProfile.ImageReference
	oldImage := value(value(value(value(previous).Properties).VirtualMachineProfile).StorageProfile).ImageReference
	if oldImage == nil || imageKey(image) != imageKey(oldImage) || int(value(set.SKU.Capacity)) > len(membersOf(c, id)) {
		if err := checkImage(c, image); err != nil {
			return err
		}
	}
	image.ExactVersion = nil
	var extensions []*armcompute.VirtualMachineExtensionProperties
	for _, extension := range extensionsOf(profile) {
		extensions = append(extensions, convert[armcompute.VirtualMachineExtensionProperties](extension.Properties))
	}
	return cmp.Or(checkExtensions(extensions, profile.OSProfile.AllowExtensionOperations), checkModelNetwork(c, m, value(profile.NetworkProfile)))
}

func checkModelDisks(set *armcompute.VirtualMachineScaleSet) error {
	storage := set.Properties.VirtualMachineProfile.StorageProfile
	hasOption := storage.OSDisk.DeleteOption != nil ||
		slices.ContainsFunc(storage.DataDisks, func(disk *armcompute.VirtualMachineScaleSetDataDisk) bool { return disk.DeleteOption != nil })
	if hasOption && !flexible(set) {
		return badParameter("deleteOption", "a scale set's disks have it in the Flexible mode only")
	}
	return nil
}

func checkModelNetwork(c *call, m machine, profile armcompute.VirtualMachineScaleSetNetworkProfile) error {
	primaries := 0
	for _, nic := range profile.NetworkInterfaceConfigurations {
		p := value(nic.Properties)
		if value(nic.Name) == "" || len(p.IPConfigurations) == 0 {
			return badParameter("networkInterfaceConfigurations", "each needs a name and ipConfigurations")
		}
		if value(p.Primary) {
			primaries++
		}
		if err := cmp.Or(m.checkAcceleration(p.EnableAcceleratedNetworking), checkModelAddresses(c, m, p.IPConfigurations)); err != nil {
			return err
		}
		if group := p.NetworkSecurityGroup; group != nil {
			if err := checkModelReference(c, m, idOf(group.ID), "networkSecurityGroups"); err != nil {
				return err
			}
		}
	}
	return m.checkInterfaceCount(len(profile.NetworkInterfaceConfigurations), primaries)
}

func checkModelAddresses(c *call, m machine, configurations []*armcompute.VirtualMachineScaleSetIPConfiguration) error {
	primaries := 0
	for _, configuration := range configurations {
		p := value(configuration.Properties)
		if value(configuration.Name) == "" || p.Subnet == nil {
			return badParameter("ipConfigurations", "each needs a name and a subnet")
		}
		if value(p.Primary) {
			primaries++
		}
		err := checkModelReference(c, m, idOf(p.Subnet.ID), "subnets")
		for _, pool := range p.LoadBalancerBackendAddressPools {
			err = cmp.Or(err, checkModelReference(c, m, idOf(pool.ID), "backendAddressPools"))
		}
		if err != nil {
			return err
		}
	}
	if len(configurations) > 1 && primaries != 1 {
		return badParameter("ipConfigurations", "exactly one of several must be primary")
	}
	return nil
}

// checkModelReference refuses a network resource that is missing, of another type, or elsewhere.
func checkModelReference(c *call, m machine, id resourceID, collection string) error {
	if !strings.EqualFold(resourceID(id.typeKey()).name(), collection) || !c.exists(id) || c.locationOf(id) != m.location {
		return invalid("InvalidResourceReference", "Resource %s referenced by resource %s was not found in location %s.", id, c.id, m.location)
	}
	return nil
}

func showScaleSet(_ *call, _ resourceID, set *armcompute.VirtualMachineScaleSet) {
	profile := set.Properties.VirtualMachineProfile
	if profile == nil {
		return
	}
	profile.OSProfile.CustomData, profile.OSProfile.AdminPassword = nil, nil
	for _, extension := range extensionsOf(profile) {
		extension.Properties.ProtectedSettings = nil
	}
}
