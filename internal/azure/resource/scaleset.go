package resource

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// ScaleSet makes, tags and deletes a scale set. All other changes depend on its instances, and come from ScaleSetState.
type ScaleSet struct {
	Managed[armcompute.VirtualMachineScaleSet]
	model    engine.Ref[ScaleSetModel]
	capacity int32
}

// NewScaleSet returns a scale set that starts with a model and a capacity.
func NewScaleSet(base Base, model engine.Ref[ScaleSetModel], capacity int32) ScaleSet {
	base.Vital = true
	return ScaleSet{Managed[armcompute.VirtualMachineScaleSet]{
		Base: base, Table: base.Subscription.ScaleSets, NoRetry: true,
		New: func(context.Context, engine.Self) (none armcompute.VirtualMachineScaleSet, _ error) {
			if !model.Resolved() {
				return none, engine.Wait("waiting for its model").Because(engine.ReasonDependency)
			}
			return model.Get().Creation(capacity), nil
		},
	}, model, capacity}
}

// ScaleSetState is a scale set and its instances, as read. Its changes take effect only if the scale set still is so.
// The zero value stands for one that does not exist.
type ScaleSetState struct {
	client.Item[armcompute.VirtualMachineScaleSet]
	Instances []Instance

	s *client.Subscription
	// guests are VMs that were attached to a Flexible scale set. They count towards its capacity, and are not ours.
	guests []Instance
}

// ReadScaleSet uses the shared lists.
func ReadScaleSet(ctx context.Context, s *client.Subscription, id string) (ScaleSetState, error) {
	item, err := s.ScaleSets.Get(ctx, id)
	if item == nil || err != nil {
		return ScaleSetState{}, err
	}
	set := ScaleSetState{Item: *item, s: s}
	err = set.readInstances(ctx)
	return set, err
}

// Exists is false for the zero value.
func (set ScaleSetState) Exists() bool { return set.ID != "" }

// Mode returns how the scale set is orchestrated.
func (set ScaleSetState) Mode() armcompute.OrchestrationMode {
	return cmp.Or(client.Value(client.Value(set.Model.Properties).OrchestrationMode), armcompute.OrchestrationModeUniform)
}

// Capacity returns how many VMs Azure means the scale set to have.
func (set ScaleSetState) Capacity() int {
	return int(client.Value(client.Value(set.Model.SKU).Capacity))
}

// living counts the VMs that are not being deleted.
func (set ScaleSetState) living() int {
	return len(slices.DeleteFunc(slices.Concat(set.Instances, set.guests), Instance.Deleting))
}

// Complete reports whether the list of instances agrees with the capacity. After a failure it may stay short of it.
func (set ScaleSetState) Complete() bool {
	return set.living() <= set.Capacity() && (set.Failed() || set.Capacity() <= len(set.Instances)+len(set.guests))
}

// Version returns that of the last model that we wrote, or nothing.
func (set ScaleSetState) Version() string { return set.Tags.Get(ModelTag) }

// Edited reports whether someone has changed the size or the image since.
func (set ScaleSetState) Edited() bool {
	return set.Version() != "" && !strings.HasSuffix(set.Version(), shapeOf(set.Model).digest())
}

// Resembles reports whether an instance has the scale set's size and image.
func (set ScaleSetState) Resembles(instance Instance) bool {
	return instance.shape == shapeOf(set.Model)
}

// Reread returns the scale set as it is now, without its instances.
func (set ScaleSetState) Reread(ctx context.Context) (ScaleSetState, error) {
	now, err := set.s.ScaleSets.Fresh(ctx, set.ID)
	if now == nil && err == nil {
		err = engine.Wait("the scale set has just been deleted").For(time.Second)
	}
	return ScaleSetState{Item: client.Value(now), s: set.s}, err
}

// change returns one that is written under the ETag of the state that it was decided on.
func (set ScaleSetState) change(what string, write func(context.Context, ScaleSetState) error) engine.Change {
	return engine.Updating(what, func(ctx context.Context) error {
		now, err := set.Reread(ctx)
		if err != nil {
			return err
		}
		if set.ETag != "" && now.ETag != set.ETag || now.Capacity() != set.Capacity() || now.Busy() {
			return engine.Wait("the scale set has just changed").For(time.Second)
		}
		return write(ctx, now)
	})
}

// Growing returns the change that adds instances. It names the total, so repeating it adds none. With none to add, it
// has Azure try again what failed.
func (set ScaleSetState) Growing(add int) []engine.Change {
	capacity := set.living() + add
	if capacity <= set.Capacity() && (!set.Failed() || slices.ContainsFunc(set.Instances, Instance.Deleting)) {
		return nil // The capacity still counts an instance that is being deleted.
	}
	return []engine.Change{set.change(fmt.Sprintf("set the capacity to %d", capacity), func(ctx context.Context, now ScaleSetState) error {
		return set.s.ScaleSets.Patch(ctx, set.ID, now.ETag, armcompute.VirtualMachineScaleSetUpdate{SKU: &armcompute.SKU{Capacity: new(int64(capacity))}})
	}).Showing(engine.Becomes("capacity", set.Capacity(), capacity))}
}

// Remodeling returns the change to a new model. The marks are those of earlier ones.
func (set ScaleSetState) Remodeling(m ScaleSetModel, marks []string) engine.Change {
	return set.change("write the model "+m.Version, func(ctx context.Context, now ScaleSetState) error {
		m.mergeInto(&now.Model, marks)
		now.Model.Tags = now.Tags.With(client.Tags{ModelTag: m.Version, DataTag: m.DataHash}).Model()
		return set.s.ScaleSets.Replace(ctx, set.ID, now.Item)
	}).Showing(set.differencesFrom(m, marks)...)
}

// Rotating returns the change that gives new instances the model's bootstrap data, and nothing else of it.
func (set ScaleSetState) Rotating(m ScaleSetModel) engine.Change {
	return set.change("write the bootstrap data", func(ctx context.Context, now ScaleSetState) error {
		return set.s.ScaleSets.Patch(ctx, set.ID, now.ETag, armcompute.VirtualMachineScaleSetUpdate{
			Tags: now.Tags.With(client.Tags{DataTag: m.DataHash}).Model(),
			Properties: &armcompute.VirtualMachineScaleSetUpdateProperties{VirtualMachineProfile: &armcompute.VirtualMachineScaleSetUpdateVMProfile{
				OSProfile: &armcompute.VirtualMachineScaleSetUpdateOSProfile{CustomData: m.profile().OSProfile.CustomData},
			}},
		})
	}).Showing(concealed("customData"))
}

// Upgrading returns the change that moves instances of a Uniform scale set to its latest model. That leaves an instance
// running only if the two models differ in no more than their custom data.
func (set ScaleSetState) Upgrading(instances []Instance) engine.Change {
	var ids armcompute.VirtualMachineScaleSetVMInstanceRequiredIDs
	for _, instance := range instances {
		ids.InstanceIDs = append(ids.InstanceIDs, new(client.NameOf(instance.ID)))
	}
	return set.change(fmt.Sprintf("move %d instances to the latest model", len(instances)), func(ctx context.Context, _ ScaleSetState) error {
		return set.s.ScaleSets.Post(ctx, set.ID, "manualupgrade", ids)
	}).Showing(setting("instances", textsOf(ids.InstanceIDs)...))
}

// Conflicts returns the differences from a model that rule out writing it.
func (set ScaleSetState) Conflicts(m ScaleSetModel) []engine.Change {
	location := func(model armcompute.VirtualMachineScaleSet) string {
		return strings.ToLower(strings.ReplaceAll(client.Value(model.Location), " ", ""))
	}
	return slices.Concat(
		engine.Fixed("location", location(m.set), location(set.Model)),
		engine.Fixed("orchestrationMode", client.Value(m.set.Properties.OrchestrationMode), set.Mode()),
	)
}

// Placing returns the changes to where new instances go. They outdate none.
func (set ScaleSetState) Placing(m ScaleSetModel) []engine.Change {
	zones := func(model armcompute.VirtualMachineScaleSet) (all []string) {
		for _, zone := range model.Zones {
			all = append(all, client.Value(zone))
		}
		return slices.Sorted(slices.Values(all))
	}
	want, have := m.set.Properties, client.Value(set.Model.Properties)
	changes := engine.Fixed("platformFaultDomainCount", client.Value(want.PlatformFaultDomainCount), client.Value(have.PlatformFaultDomainCount))
	if lost := lists.Without(zones(set.Model), zones(m.set)); len(lost) > 0 {
		what := fmt.Sprintf("Azure takes no zone from a scale set; put %s back in the MachinePool's failureDomains", strings.Join(lost, ", "))
		return append(changes, engine.Change{Verb: engine.Conflict, What: what})
	}
	if lists.SameSet(zones(set.Model), zones(m.set)) && (want.ZoneBalance == nil || *want.ZoneBalance == client.Value(have.ZoneBalance)) {
		return changes
	}
	fields := slices.Concat(
		changed("zones", strings.Join(zones(set.Model), ", "), strings.Join(zones(m.set), ", ")),
		changed("zoneBalance", fmt.Sprint(client.Value(have.ZoneBalance)), fmt.Sprint(client.Value(cmp.Or(want.ZoneBalance, have.ZoneBalance)))))
	return append(changes, set.change("set the zones and their balance", func(ctx context.Context, now ScaleSetState) error {
		now.Model.Zones, now.Model.Properties.ZoneBalance = m.set.Zones, cmp.Or(want.ZoneBalance, have.ZoneBalance)
		now.Model.Properties.VirtualMachineProfile.OSProfile.CustomData = m.profile().OSProfile.CustomData
		now.Model.Tags = now.Tags.With(client.Tags{DataTag: m.DataHash}).Model()
		return set.s.ScaleSets.Replace(ctx, set.ID, now.Item)
	}).Toward(fmt.Sprint(zones(m.set), client.Value(want.ZoneBalance))).Showing(fields...))
}

// IsOwnedBy reports whether a resource carries the name of an object.
func IsOwnedBy(tags client.Tags, owner string) bool {
	return ownTag(tags, engine.OwnerTag) == engine.Fit(owner, maxTagValue)
}
