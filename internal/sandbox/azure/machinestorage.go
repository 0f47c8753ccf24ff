package azure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
)

const (
	linuxImageGB   = 30
	windowsImageGB = 127
	maxOSDiskGB    = 4095
	maxDiskGB      = 32767
	maxLUN         = 63
)

func (m machine) ephemeral() bool { return m.StorageProfile.OSDisk.DiffDiskSettings != nil }

func (m machine) completeStorage() {
	disk := m.StorageProfile.OSDisk
	if value(m.OSProfile).WindowsConfiguration != nil {
		fallBack(&disk.OSType, armcompute.OperatingSystemTypesWindows)
	}
	fallBack(&disk.OSType, armcompute.OperatingSystemTypesLinux)
	if m.windows() {
		fallBack(&disk.DiskSizeGB, windowsImageGB)
	}
	fallBack(&disk.DiskSizeGB, linuxImageGB)
	if m.ephemeral() {
		fallBack(&disk.Caching, armcompute.CachingTypesReadOnly)
		fallBack(&disk.DeleteOption, armcompute.DiskDeleteOptionTypesDelete)
		fallBack(&ensure(&disk.ManagedDisk).StorageAccountType, armcompute.StorageAccountTypesStandardLRS)
	}
	fallBack(&disk.Caching, armcompute.CachingTypesReadWrite)
	m.completeDisk(&disk.ManagedDisk, &disk.DeleteOption)
	for _, data := range m.StorageProfile.DataDisks {
		fallBack(&data.Caching, armcompute.CachingTypesNone)
		m.completeDisk(&data.ManagedDisk, &data.DeleteOption)
	}
}

func (m machine) completeDisk(managed **armcompute.ManagedDiskParameters, onDelete **armcompute.DiskDeleteOptionTypes) {
	if m.size.has(premium) {
		fallBack(&ensure(managed).StorageAccountType, armcompute.StorageAccountTypesPremiumLRS)
	}
	fallBack(&ensure(managed).StorageAccountType, armcompute.StorageAccountTypesStandardLRS)
	fallBack(onDelete, armcompute.DiskDeleteOptionTypesDetach)
}

func (m machine) checkStorage() error {
	data := m.StorageProfile.DataDisks
	if len(data) > m.size.maxDataDisks() {
		return conflict("OperationNotAllowed", "The VM size %s allows %d data disks, not %d.", m.size.name, m.size.maxDataDisks(), len(data))
	}
	for i, disk := range data {
		taken := slices.ContainsFunc(data[:i], func(other *armcompute.DataDisk) bool { return value(other.Lun) == value(disk.Lun) })
		if disk.Lun == nil || *disk.Lun < 0 || *disk.Lun > maxLUN || taken {
			return badParameter("dataDisk.lun", "each data disk needs its own, from 0 to 63")
		}
		if err := m.checkDataDisk(disk); err != nil {
			return err
		}
	}
	return m.checkOSDisk(m.StorageProfile.OSDisk)
}

func (m machine) checkOSDisk(disk *armcompute.OSDisk) error {
	switch option := value(disk.CreateOption); {
	case option != armcompute.DiskCreateOptionTypesFromImage && option != armcompute.DiskCreateOptionTypesAttach:
		return badParameter("osDisk.createOption", "it must be FromImage or Attach")
	case *disk.DiskSizeGB < 1 || *disk.DiskSizeGB > maxOSDiskGB:
		return badParameter("osDisk.diskSizeGB", "it must be from 1 to 4095")
	case uncached(disk.ManagedDisk):
		return badParameter("osDisk.managedDisk.storageAccountType", "UltraSSD_LRS and PremiumV2_LRS are for data disks only")
	case m.ephemeral() && value(disk.DiffDiskSettings.Option) != armcompute.DiffDiskOptionsLocal:
		return badParameter("osDisk.diffDiskSettings.option", "it must be Local")
	case m.ephemeral() && *disk.Caching != armcompute.CachingTypesReadOnly:
		return badParameter("osDisk.caching", "an ephemeral OS disk needs ReadOnly")
	case m.ephemeral() && (*disk.DeleteOption != armcompute.DiskDeleteOptionTypesDelete || disk.ManagedDisk.DiskEncryptionSet != nil):
		return badParameter("osDisk", "an ephemeral OS disk can be neither detached nor in an encryption set")
	}
	return cmp.Or(
		oneOf("osDisk.osType", disk.OSType, armcompute.PossibleOperatingSystemTypesValues()),
		oneOf("osDisk.diffDiskSettings.placement", value(disk.DiffDiskSettings).Placement, armcompute.PossibleDiffDiskPlacementValues()),
		m.lacks(m.ephemeral(), ephemeral, "an ephemeral OS disk"),
		m.checkDisk(disk.ManagedDisk, disk.Caching, disk.DeleteOption),
	)
}

// uncached reports whether a disk is of a type that has no host cache.
func uncached(disk *armcompute.ManagedDiskParameters) bool {
	return *disk.StorageAccountType == armcompute.StorageAccountTypesUltraSSDLRS || *disk.StorageAccountType == armcompute.StorageAccountTypesPremiumV2LRS
}

func (m machine) checkDataDisk(disk *armcompute.DataDisk) error {
	isUltra := *disk.ManagedDisk.StorageAccountType == armcompute.StorageAccountTypesUltraSSDLRS
	ultraHere := len(m.zones) > 0 && !slices.ContainsFunc(m.zones, func(zone *string) bool { return !slices.Contains(ultraZones, *zone) })
	switch size := value(disk.DiskSizeGB); {
	case disk.CreateOption == nil:
		return required("dataDisk.createOption")
	case *disk.CreateOption == armcompute.DiskCreateOptionTypesEmpty && (size < 1 || size > maxDiskGB):
		return badParameter("dataDisk.diskSizeGB", "it must be from 1 to 32767")
	case uncached(disk.ManagedDisk) && *disk.Caching != armcompute.CachingTypesNone:
		return badParameter("dataDisk.caching", "UltraSSD_LRS and PremiumV2_LRS need None")
	case isUltra && !value(value(m.AdditionalCapabilities).UltraSSDEnabled):
		return badParameter("additionalCapabilities.ultraSSDEnabled", "an UltraSSD_LRS disk needs it")
	case isUltra && !ultraHere:
		return badParameter("zones", "UltraSSD_LRS is available in the zones "+strings.Join(ultraZones, " and ")+" only")
	}
	return cmp.Or(
		oneOf("dataDisk.createOption", disk.CreateOption, armcompute.PossibleDiskCreateOptionTypesValues()),
		m.lacks(isUltra, ultra, "UltraSSD_LRS"),
		m.checkDisk(disk.ManagedDisk, disk.Caching, disk.DeleteOption),
	)
}

func (m machine) checkDisk(disk *armcompute.ManagedDiskParameters, caching *armcompute.CachingTypes, onDelete *armcompute.DiskDeleteOptionTypes) error {
	return cmp.Or(
		oneOf("managedDisk.storageAccountType", disk.StorageAccountType, armcompute.PossibleStorageAccountTypesValues()),
		oneOf("caching", caching, armcompute.PossibleCachingTypesValues()),
		oneOf("deleteOption", onDelete, armcompute.PossibleDiskDeleteOptionTypesValues()),
		m.lacks(strings.HasPrefix(string(*disk.StorageAccountType), "Premium"), premium, "premium storage"),
	)
}
