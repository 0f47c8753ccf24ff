package admission

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/admit"
)

// These are the limits of gp3, in MiB/s.
const minThroughput, maxThroughput = 125, 2000

func checkVolumes(r *admit.Report, path *field.Path, spec *infrav1.AWSMachineSpec) {
	if root := spec.RootVolume; root != nil {
		at := path.Child("rootVolume")
		checkVolume(r, at, *root)
		if rate := root.Throughput; rate != nil && (*rate < minThroughput || *rate > maxThroughput) {
			r.Add(field.Invalid(at.Child("throughput"), *rate, fmt.Sprintf("must be from %d to %d MiB/s", minThroughput, maxThroughput)))
		}
		r.WarnIf(root.DeviceName != "", at.Child("deviceName"), "has no effect; the image names the root device")
	}
	for i, volume := range spec.NonRootVolumes {
		at := path.Child("nonRootVolumes").Index(i)
		checkVolume(r, at, volume)
		if rate := volume.Throughput; rate != nil && *rate < 0 {
			r.Add(field.Invalid(at.Child("throughput"), *rate, "cannot be negative"))
		}
		r.RequireIf(volume.DeviceName == "", at.Child("deviceName"), "say where to attach the volume, such as /dev/sdb")
	}
}

func checkVolume(r *admit.Report, path *field.Path, volume infrav1.Volume) {
	provisioned := volume.Type == infrav1.VolumeTypeIO1 || volume.Type == infrav1.VolumeTypeIO2
	r.RequireIf(provisioned && volume.IOPS == 0, path.Child("iops"), "the types io1 and io2 have no default rate")
	r.ForbidIf(volume.Throughput != nil && volume.Type != infrav1.VolumeTypeGP3, path.Child("throughput"),
		"is for gp3 only; set type gp3 or remove it")
}

func checkMarket(r *admit.Report, path *field.Path, spec *infrav1.AWSMachineSpec) {
	market, preference := spec.MarketType, spec.CapacityReservationPreference
	reserved := spec.CapacityReservationID != nil
	admit.EmptyOrOneOf(r, path.Child("capacityReservationPreference"), preference, infrav1.CapacityReservationPreferenceNone,
		infrav1.CapacityReservationPreferenceOnly, infrav1.CapacityReservationPreferenceOpen)
	r.ForbidIf(spec.SpotMarketOptions != nil && market != "" && market != infrav1.MarketTypeSpot,
		path.Child("spotMarketOptions"), "cannot be set with marketType "+string(market)+"; remove one of the two")
	r.RequireIf(market == infrav1.MarketTypeCapacityBlock && !reserved,
		path.Child("capacityReservationId"), "marketType CapacityBlock needs the block's reservation")
	r.ForbidIf(reserved && preference != "" && preference != infrav1.CapacityReservationPreferenceOnly,
		path.Child("capacityReservationPreference"), "with capacityReservationId it can only be CapacityReservationsOnly")
	if spec.SpotMarketOptions != nil || market == infrav1.MarketTypeSpot {
		r.ForbidAll(path, "a Spot instance cannot use reserved capacity; remove the field", admit.FieldSet{
			"capacityReservationId":         reserved,
			"capacityReservationPreference": preference != "",
		})
	}
}

func checkDedicatedHost(r *admit.Report, path *field.Path, spec *infrav1.AWSMachineSpec) {
	pinned := is(spec.HostAffinity, infrav1.HostAffinityHost)
	if spec.Tenancy != infrav1.TenancyHost {
		r.ForbidAll(path, "is for dedicated hosts; set tenancy host", admit.FieldSet{
			"hostID":                hasHostID(spec),
			"hostAffinity":          pinned,
			"dynamicHostAllocation": spec.DynamicHostAllocation != nil,
		})
	}
	if allocation := spec.DynamicHostAllocation; allocation != nil {
		checkTags(r, path.Child("dynamicHostAllocation", "tags"), allocation.Tags)
		r.RequireIf(!pinned, path.Child("hostAffinity"), "dynamicHostAllocation needs hostAffinity host")
		r.ForbidIf(hasHostID(spec), path.Child("hostID"), "cannot be set with dynamicHostAllocation; remove one of the two")
	}
}

func hasHostID(spec *infrav1.AWSMachineSpec) bool { return ptr.Deref(spec.HostID, "") != "" }
