package admission

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/azure/client"
)

const (
	noCaching = "None"
	premiumV2 = "PremiumV2_LRS"
)

var (
	osDiskTypes   = []string{"Standard_LRS", "StandardSSD_LRS", "StandardSSD_ZRS", "Premium_LRS", "Premium_ZRS"}
	dataDiskTypes = slices.Concat(osDiskTypes, []string{premiumV2, infrav1.UltraSSD})
)

func hasHostCache(disk infrav1.DataDisk) bool {
	storage := client.Value(disk.ManagedDisk).StorageAccountType
	return storage != infrav1.UltraSSD && storage != premiumV2
}

func checkOSDisk(r *admit.Report, path *field.Path, disk infrav1.OSDisk) {
	if !strings.EqualFold(disk.OSType, infrav1.LinuxOS) && !strings.EqualFold(disk.OSType, infrav1.WindowsOS) {
		admit.EmptyOrOneOf(r, path.Child("osType"), disk.OSType, infrav1.LinuxOS, infrav1.WindowsOS)
	}
	checkRange(r, path.Child("diskSizeGB"), disk.DiskSizeGB, 1, 2048)

	managed, managedPath := client.Value(disk.ManagedDisk), path.Child("managedDisk")
	checkManagedDisk(r, managedPath, managed, osDiskTypes)
	r.ForbidIf(disk.DiffDiskSettings != nil && client.Value(managed.DiskEncryptionSet).ID != "", managedPath.Child("diskEncryptionSet"),
		"an ephemeral disk cannot have one; remove it or diffDiskSettings")
}

func checkDataDisks(r *admit.Report, listPath *field.Path, disks []infrav1.DataDisk) {
	suffixes, luns := seen[string]{}, seen[int32]{}
	for i, disk := range disks {
		path := listPath.Index(i)
		resourceName.require(r, path.Child("nameSuffix"), disk.NameSuffix)
		suffixes.check(r, path.Child("nameSuffix"), disk.NameSuffix)
		checkRange(r, path.Child("diskSizeGB"), &disk.DiskSizeGB, 4, 32767)
		if disk.Lun != nil {
			checkRange(r, path.Child("lun"), disk.Lun, 0, 63)
			luns.check(r, path.Child("lun"), *disk.Lun)
		}
		managed := client.Value(disk.ManagedDisk)
		checkManagedDisk(r, path.Child("managedDisk"), managed, dataDiskTypes)
		r.ForbidIf(!hasHostCache(disk) && cmp.Or(disk.CachingType, noCaching) != noCaching, path.Child("cachingType"),
			"must be None for a disk of the type "+managed.StorageAccountType)
	}
}

func checkManagedDisk(r *admit.Report, path *field.Path, disk infrav1.ManagedDiskParameters, storageTypes []string) {
	admit.EmptyOrOneOf(r, path.Child("storageAccountType"), disk.StorageAccountType, storageTypes...)
	resourceID.check(r, path.Child("diskEncryptionSet", "id"), client.Value(disk.DiskEncryptionSet).ID)

	security, setPath := client.Value(disk.SecurityProfile), path.Child("securityProfile", "diskEncryptionSet")
	resourceID.check(r, setPath.Child("id"), client.Value(security.DiskEncryptionSet).ID)
	r.ForbidIf(security.DiskEncryptionSet != nil && security.SecurityEncryptionType != infrav1.SecurityEncryptionTypeDiskWithVMGuestState,
		setPath, "is only for securityEncryptionType: DiskWithVMGuestState")
}
