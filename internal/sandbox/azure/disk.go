package azure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
)

const disks kind[armcompute.Disk] = "Microsoft.Compute/disks"

func init() {
	disks.declare(rules[armcompute.Disk]{
		traits: traits{version: "2023-10-02", patchable: true, createsWithOK: true},
		write:  writeDisk,
		show: func(_ *call, _ resourceID, disk *armcompute.Disk) {
			disk.Properties.DiskState = new(armcompute.DiskStateUnattached)
			if disk.ManagedBy != nil {
				disk.Properties.DiskState, disk.ManagedBy = new(armcompute.DiskStateAttached), idOf(disk.ManagedBy).recased().ptr()
			}
		},
		blocks: func(_ *call, id resourceID, disk *armcompute.Disk) error {
			if disk.ManagedBy != nil {
				return conflict("OperationNotAllowed", "Disk %s is attached to VM %s.", id.name(), *disk.ManagedBy)
			}
			return nil
		},
	})
}

func writeDisk(_ *call, _ resourceID, next, previous *armcompute.Disk) error {
	p := ensure(&next.Properties)
	next.ManagedBy, p.DiskState = value(previous).ManagedBy, nil
	fallBack(&ensure(&next.SKU).Name, armcompute.DiskStorageAccountTypesStandardLRS)
	switch size := value(p.DiskSizeGB); {
	case value(p.CreationData).CreateOption == nil:
		return required("creationData.createOption")
	case size < 1 || size > maxDiskGB:
		return badParameter("diskSizeGB", "it must be from 1 to 32767")
	case previous != nil && size < value(previous.Properties.DiskSizeGB):
		return badParameter("diskSizeGB", "a disk cannot shrink")
	case previous != nil && !same(next.Zones, previous.Zones):
		return unchanged("zones", next.Zones, previous.Zones)
	}
	return cmp.Or(checkZones(*next.Location, next.Zones), oneOf("sku.name", next.SKU.Name, armcompute.PossibleDiskStorageAccountTypesValues()))
}

// diskSlot is a VM's OS disk or one of its data disks.
type diskSlot struct {
	name     **string
	managed  *armcompute.ManagedDiskParameters
	option   armcompute.DiskCreateOptionTypes
	onDelete armcompute.DiskDeleteOptionTypes
	sizeGB   *int32
	osType   *armcompute.OperatingSystemTypes
	// suffix completes the name of a disk that was given none.
	suffix string
}

// slotsOf returns a checked VM's managed disks. An ephemeral one is not a resource.
func slotsOf(vm *armcompute.VirtualMachine) []diskSlot {
	if vm == nil {
		return nil
	}
	var slots []diskSlot
	storage := vm.Properties.StorageProfile
	if d := storage.OSDisk; d.DiffDiskSettings == nil {
		slots = append(slots, diskSlot{&d.Name, d.ManagedDisk, *d.CreateOption, *d.DeleteOption, d.DiskSizeGB, d.OSType, "OsDisk_1"})
	}
	for _, d := range storage.DataDisks {
		slots = append(slots, diskSlot{&d.Name, d.ManagedDisk, *d.CreateOption, *d.DeleteOption, d.DiskSizeGB, nil, fmt.Sprint("disk_", *d.Lun)})
	}
	return slots
}

// attachDisks makes or attaches the disks that a VM names, and detaches those that it no longer does.
func attachDisks(c *call, id resourceID, vm, previous *armcompute.VirtualMachine) error {
	var attached []resourceID
	for _, slot := range slotsOf(vm) {
		if slot.option == armcompute.DiskCreateOptionTypesAttach && slot.managed.ID != nil {
			fallBack(slot.name, idOf(slot.managed.ID).name())
		} else {
			fallBack(slot.name, id.name()+"_"+slot.suffix)
			slot.managed.ID = disks.in(id.group(), **slot.name).ptr()
		}
		diskID := idOf(slot.managed.ID)
		if !usualNames.MatchString(**slot.name) || slices.ContainsFunc(attached, diskID.is) {
			return badParameter("disk.name", "'"+**slot.name+"' is not a name of at most 80 characters, or is used twice")
		}
		if err := slot.attach(c, id, vm); err != nil {
			return err
		}
		attached = append(attached, diskID)
	}
	for _, slot := range slotsOf(previous) {
		if !slices.ContainsFunc(attached, idOf(slot.managed.ID).is) {
			slot.detach(c)
		}
	}
	return nil
}

func (s diskSlot) attach(c *call, vmID resourceID, vm *armcompute.VirtualMachine) error {
	id := idOf(s.managed.ID)
	attaching := s.option == armcompute.DiskCreateOptionTypesAttach
	switch disk := disks.get(c, id); {
	case disk == nil && attaching:
		return notFound("NotFound", "Disk %s is not found.", id)
	case disk == nil:
		disks.put(c, id, s.newDisk(vmID, vm))
	case idOf(disk.ManagedBy).is(vmID):
	case !attaching:
		return conflict("ConflictingUserInput", "Disk %s already exists in resource group %s. Only CreateOption.Attach is supported.", id.name(), id.group().name())
	case disk.ManagedBy != nil:
		return conflict("OperationNotAllowed", "Disk %s is attached to VM %s.", id.name(), *disk.ManagedBy)
	case *disk.Location != *vm.Location || !same(disk.Zones, vm.Zones):
		return badParameter("managedDisk.id", "the disk is in another location or zone than the VM")
	default:
		disks.update(c, id, func(disk *armcompute.Disk) { disk.ManagedBy = vmID.ptr() })
	}
	return nil
}

// newDisk leaves out the VM's tags, since Azure does not promise to copy them.
func (s diskSlot) newDisk(vmID resourceID, vm *armcompute.VirtualMachine) *armcompute.Disk {
	disk := &armcompute.Disk{
		Location: vm.Location, ExtendedLocation: vm.ExtendedLocation, Zones: vm.Zones, ManagedBy: vmID.ptr(),
		SKU: &armcompute.DiskSKU{Name: new(armcompute.DiskStorageAccountTypes(*s.managed.StorageAccountType))},
		Properties: &armcompute.DiskProperties{
			CreationData: &armcompute.CreationData{CreateOption: new(armcompute.DiskCreateOption(s.option))},
			DiskSizeGB:   s.sizeGB, OSType: s.osType,
		},
	}
	if set := s.managed.DiskEncryptionSet; set != nil {
		disk.Properties.Encryption = &armcompute.Encryption{DiskEncryptionSetID: set.ID, Type: new(armcompute.EncryptionTypeEncryptionAtRestWithCustomerKey)}
	}
	return disk
}

func (s diskSlot) detach(c *call) {
	disks.update(c, idOf(s.managed.ID), func(disk *armcompute.Disk) { disk.ManagedBy = nil })
}

// releaseDisks deletes or detaches the disks of a VM that has gone.
func releaseDisks(c *call, vm *armcompute.VirtualMachine) {
	for _, slot := range slotsOf(vm) {
		if slot.onDelete == armcompute.DiskDeleteOptionTypesDelete {
			c.remove(idOf(slot.managed.ID))
		} else {
			slot.detach(c)
		}
	}
}
