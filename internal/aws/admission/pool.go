package admission

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/admit"
)

// These are the limits of a lifecycle hook's heartbeat.
const minHeartbeat, maxHeartbeat = 30 * time.Second, 48 * time.Hour

// MachinePool holds the defaults and rules of AWSMachinePool. All of its spec can change.
var MachinePool = admit.Kind[*infrav1.AWSMachinePool]{
	Defaults:    func(_, obj *infrav1.AWSMachinePool) { defaultPool(&obj.Spec) },
	Rules:       func(r *admit.Report, obj *infrav1.AWSMachinePool) { checkPool(r, specPath, &obj.Spec) },
	ChangeRules: func(_ *admit.Report, _, _ *infrav1.AWSMachinePool) {},
}

func defaultPool(spec *infrav1.AWSMachinePoolSpec) {
	spec.DefaultCoolDown.Duration = cmp.Or(spec.DefaultCoolDown.Duration, infrav1.DefaultPoolPause)
	spec.DefaultInstanceWarmup.Duration = cmp.Or(spec.DefaultInstanceWarmup.Duration, infrav1.DefaultPoolPause)
	DefaultMachine(&infrav1.AWSMachineSpec{Ignition: spec.Ignition})
}

func checkPool(r *admit.Report, path *field.Path, spec *infrav1.AWSMachinePoolSpec) {
	checkTags(r, path.Child("additionalTags"), spec.AdditionalTags)
	r.ForbidIf(spec.MinSize > spec.MaxSize, path.Child("minSize"), "cannot be above maxSize")
	r.ForbidAll(path, "cannot be negative", admit.FieldSet{
		"defaultCoolDown": spec.DefaultCoolDown.Duration < 0, "defaultInstanceWarmup": spec.DefaultInstanceWarmup.Duration < 0,
	})
	for i, subnet := range spec.Subnets {
		checkReference(r, path.Child("subnets").Index(i), subnet)
	}
	if len(spec.Subnets) > 0 {
		r.WarnAll(path, "has no effect, since subnets places the instances", admit.FieldSet{
			"availabilityZones": len(spec.AvailabilityZones) > 0, "availabilityZoneSubnetType": spec.AvailabilityZoneSubnetType != nil,
		})
	}
	checkLaunchTemplate(r, path.Child("awsLaunchTemplate"), &spec.AWSLaunchTemplate)
	checkInstanceMix(r, path, spec)
	if spec.RefreshPreferences != nil {
		checkRefresh(r, path.Child("refreshPreferences"), *spec.RefreshPreferences)
	}
	checkHooks(r, path.Child("lifecycleHooks"), spec.AWSLifecycleHooks)
	if spec.Ignition != nil {
		checkIgnition(r, path.Child("ignition"), spec.Ignition)
	}
}

// checkLaunchTemplate judges the template as a machine, since its fields have the same names.
func checkLaunchTemplate(r *admit.Report, path *field.Path, t *infrav1.AWSLaunchTemplate) {
	checkMachine(r, path, &infrav1.AWSMachineSpec{
		InstanceType: t.InstanceType, SSHKeyName: t.SSHKeyName, AdditionalSecurityGroups: t.AdditionalSecurityGroups,
		AMI: t.AMI, ImageLookupFormat: t.ImageLookupFormat, ImageLookupTags: t.ImageLookupTags, ImageLookupOrg: t.ImageLookupOrg, ImageLookupBaseOS: t.ImageLookupBaseOS,
		RootVolume: t.RootVolume, NonRootVolumes: t.NonRootVolumes, InstanceMetadataOptions: t.InstanceMetadataOptions, PrivateDNSName: t.PrivateDNSName,
		MarketType: t.MarketType, SpotMarketOptions: t.SpotMarketOptions,
		CapacityReservationID: t.CapacityReservationID, CapacityReservationPreference: t.CapacityReservationPreference,
	})
	r.WarnIf(t.Name != "", path.Child("name"), "has no effect; the template is named after the AWSMachinePool")
	r.WarnIf(t.VersionNumber != nil, path.Child("versionNumber"), "has no effect; the group always uses the latest version")
}

func checkInstanceMix(r *admit.Report, path *field.Path, spec *infrav1.AWSMachinePoolSpec) {
	t, policy := spec.AWSLaunchTemplate, spec.MixedInstancesPolicy
	r.RequireIf(t.InstanceType == "" && (policy == nil || len(policy.Overrides) == 0),
		path.Child("awsLaunchTemplate", "instanceType"), "name a type here, or in mixedInstancesPolicy.overrides")
	if policy == nil {
		return
	}
	r.ForbidAll(path.Child("awsLaunchTemplate"), "cannot ask for Spot beside mixedInstancesPolicy; use its instancesDistribution", admit.FieldSet{
		"spotMarketOptions": t.SpotMarketOptions != nil, "marketType": t.MarketType == infrav1.MarketTypeSpot,
	})
	if d := policy.InstancesDistribution; d != nil {
		at := path.Child("mixedInstancesPolicy", "instancesDistribution")
		r.ForbidIf(ptr.Deref(d.OnDemandBaseCapacity, 0) < 0, at.Child("onDemandBaseCapacity"), "cannot be negative")
		checkPercentage(r, at.Child("onDemandPercentageAboveBaseCapacity"), d.OnDemandPercentageAboveBaseCapacity)
	}
}

func checkPercentage(r *admit.Report, path *field.Path, value *int64) {
	if value != nil && (*value < 0 || *value > 100) {
		r.Add(field.Invalid(path, *value, "must be from 0 to 100"))
	}
}

func checkRefresh(r *admit.Report, path *field.Path, p infrav1.RefreshPreferences) {
	least, most := p.MinHealthyPercentage, p.MaxHealthyPercentage
	checkPercentage(r, path.Child("minHealthyPercentage"), least)
	r.RequireIf(most != nil && least == nil, path.Child("minHealthyPercentage"), "maxHealthyPercentage needs it")
	r.ForbidIf(most != nil && least != nil && *most-*least > 100, path.Child("maxHealthyPercentage"), "can exceed minHealthyPercentage by at most 100")
	r.ForbidIf(ptr.Deref(p.InstanceWarmup, 0) < 0, path.Child("instanceWarmup"), "cannot be negative")
}

func checkHooks(r *admit.Report, path *field.Path, hooks []infrav1.AWSLifecycleHook) {
	for i, hook := range hooks {
		at, hasTarget, hasRole := path.Index(i), hook.NotificationTargetARN != nil, hook.RoleARN != nil
		r.RequireIf(hook.Name == "", at.Child("name"), "give the hook a name")
		if slices.ContainsFunc(hooks[:i], func(earlier infrav1.AWSLifecycleHook) bool { return earlier.Name == hook.Name }) {
			r.Add(field.Duplicate(at.Child("name"), hook.Name))
		}
		r.RequireIf(hasTarget && !hasRole, at.Child("roleARN"), "notificationTargetARN and roleARN go together")
		r.RequireIf(hasRole && !hasTarget, at.Child("notificationTargetARN"), "notificationTargetARN and roleARN go together")
		if timeout := hook.HeartbeatTimeout; timeout != nil && (timeout.Duration < minHeartbeat || timeout.Duration > maxHeartbeat) {
			r.Add(field.Invalid(at.Child("heartbeatTimeout"), timeout.Duration.String(), "must be from 30s to 48h"))
		}
	}
}
