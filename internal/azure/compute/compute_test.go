package compute

import (
	"slices"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/resource"
)

func TestDefaultImages(t *testing.T) {
	const gallery = "/communitygalleries/clusterapi-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/images/"
	for _, c := range []struct {
		os, version string
		annotations map[string]string
		want        string
	}{
		{"Linux", "v1.33.1", nil, gallery + "capi-ubun2-2404/versions/1.33.1"},
		{"Linux", "1.30.3", nil, "cncf-upstream:capi:ubuntu-2204-gen1:130.3.20240717"},
		{"Windows", "v1.28.4", nil, "cncf-upstream:capi-windows:windows-2019-containerd-gen1:128.4.20231122"},
		{"Windows", "v1.27.16", nil, gallery + "capi-win-2022-containerd/versions/1.27.16"},
		{"Windows", "v1.33.1+build", map[string]string{"windowsServerVersion": "windows-2025"}, gallery + "capi-win-2025-containerd/versions/1.33.1"},
		{"Windows", "v1.33.1", map[string]string{"windowsServerVersion": "2025"}, "annotation windowsServerVersion"},
		{"Windows", "v1.33.1", map[string]string{"runtime": "dockershim"}, "annotation runtime"},
		{"Linux", "", nil, "no default image"},
	} {
		image, err := ImageFor(nil, infrav1.OSDisk{OSType: c.os}, c.version, c.annotations)
		got := resource.ImageName(Reference(image))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s %s %v: got %s, want %s", c.os, c.version, c.annotations, got, c.want)
		}
	}
}

func TestFreeLUNsGoToDisksThatNameNone(t *testing.T) {
	got := luns([]infrav1.DataDisk{{}, {Lun: new(int32(0))}, {}, {Lun: new(int32(2))}})
	if want := []int32{1, 0, 3, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSizeChecks(t *testing.T) {
	fact := func(name, is string) *armcompute.ResourceSKUCapabilities {
		return &armcompute.ResourceSKUCapabilities{Name: &name, Value: &is}
	}
	size := Size{armcompute.ResourceSKU{
		Capabilities: []*armcompute.ResourceSKUCapabilities{fact("vCPUs", "2"), fact("MemoryGB", "3.5"), fact("TrustedLaunchDisabled", "True")},
		LocationInfo: []*armcompute.ResourceSKULocationInfo{{
			Zones:       pointers([]string{"1", "2", "3"}),
			ZoneDetails: []*armcompute.ResourceSKUZoneDetails{{Name: pointers([]string{"1"}), Capabilities: []*armcompute.ResourceSKUCapabilities{fact("UltraSSDAvailable", "True")}}},
		}},
		Restrictions: []*armcompute.ResourceSKURestrictions{{
			Type: new(armcompute.ResourceSKURestrictionsTypeZone), RestrictionInfo: &armcompute.ResourceSKURestrictionInfo{Zones: pointers([]string{"3"})},
		}},
	}}
	ultra := []infrav1.DataDisk{{ManagedDisk: &infrav1.ManagedDiskParameters{StorageAccountType: "UltraSSD_LRS"}}}
	if err := (Spec{Zones: []string{"1"}, DataDisks: ultra}).Check(size); err != nil {
		t.Error(err)
	}
	if err := (Spec{}).Check(Size{}); err == nil || !strings.Contains(err.Error(), "vCPUs, and has less than 2 GB") {
		t.Errorf("a tiny size: %v", err)
	}
	for want, spec := range map[string]Spec{
		"ultra disks in zone 2":        {Zones: []string{"1", "2"}, DataDisks: ultra},
		"ultra disks outside of zones": {DataDisks: ultra},
		"not offered in zone 3":        {Zones: []string{"3"}},
		"diffDiskSettings":             {OSDisk: infrav1.OSDisk{DiffDiskSettings: &infrav1.DiffDiskSettings{}}},
		"encryptionAtHost":             {SecurityProfile: &infrav1.SecurityProfile{EncryptionAtHost: new(true)}},
		"confidential":                 {SecurityProfile: &infrav1.SecurityProfile{SecurityType: infrav1.SecurityTypesConfidentialVM}},
		"trusted launch":               {SecurityProfile: &infrav1.SecurityProfile{SecurityType: infrav1.SecurityTypesTrustedLaunch}},
		"uefiSettings":                 {SecurityProfile: &infrav1.SecurityProfile{UefiSettings: &infrav1.UefiSettings{VTpmEnabled: new(true)}}},
	} {
		if err := spec.Check(size); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
