package pool

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/labels/format"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/controller/members"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// enrol gives each instance a stamped object, and takes away those whose instance has gone.
func (j *job) enrol(have roster, _ []string) (changes []engine.Change, _ error) {
	changes = members.Reowning(j.kube, j.obj, kindName, have.Objects)
	if gone := j.departed(have); len(gone) > 0 {
		changes = append(changes, engine.Updating("delete "+members.Names(gone), func(ctx context.Context) error { return j.dismiss(ctx, have, gone) }))
	}
	if joined := have.where(func(e entry) bool { return !e.stamped() && !e.Deleting() && (e.obj != nil || j.nameIsFree(have, e)) }); len(joined) > 0 {
		changes = append(changes, engine.Updating("enrol "+namesOf(joined), func(ctx context.Context) error { return j.admit(ctx, have, joined) }))
	}
	if have.set.Exists() && !have.set.Deleting() {
		changes = append(changes, members.Following(j.kube, j.core, int32(have.set.Capacity()))...)
	}
	return changes, nil
}

func namesOf(entries []entry) string {
	return engine.Some(lists.Each(entries, func(e entry) string { return e.Name }))
}

// nameIsFree is false until the objects of an earlier instance with the same ID have gone.
func (j *job) nameIsFree(have roster, e entry) bool {
	name := memberName(j.obj.Name, e.ID)
	return !slices.ContainsFunc(have.vacant, func(m *infrav1.AzureMachinePoolMachine) bool { return m.Name == name }) &&
		!slices.ContainsFunc(have.Machines, func(m clusterv1.Machine) bool {
			return m.Spec.InfrastructureRef.Name == name && controller.Deleting(&m)
		})
}

// departed returns the objects whose instance is going or seems gone, and the Machines that have outlived both.
func (j *job) departed(have roster) (gone []kube.Object) {
	objects := slices.Clone(have.vacant)
	for _, e := range have.where(func(e entry) bool { return e.Deleting() && e.obj != nil }) {
		objects = append(objects, e.obj)
	}
	for _, m := range objects {
		if !controller.Deleting(have.Machines.Handle(m)) {
			gone = append(gone, m)
		}
	}
	for _, m := range have.Bereft() {
		listed := slices.ContainsFunc(have.entries, func(e entry) bool { return strings.EqualFold(e.ID, resourceID(m.Spec.ProviderID)) })
		if !listed && have.set.Complete() {
			gone = append(gone, m)
		}
	}
	return gone
}

// dismiss asks for each instance first. The list may lag, and deleting a member deletes its instance.
func (j *job) dismiss(ctx context.Context, have roster, gone []kube.Object) error {
	var doomed []kube.Object
	for _, obj := range gone {
		m, isMember := obj.(*infrav1.AzureMachinePoolMachine)
		if !isMember {
			doomed = append(doomed, obj)
			continue
		}
		instance, err := resource.FindInstance(ctx, j.Subscription, j.set.Outcome().ID, resourceID(m.Spec.ProviderID))
		if err != nil {
			return err
		}
		if instance == nil || instance.Deleting() || !standsFor(m, *instance) {
			doomed = append(doomed, have.Machines.Handle(m))
		}
	}
	if err := members.DeleteAll(ctx, j.kube, doomed); err != nil || len(doomed) == len(gone) {
		return err
	}
	return engine.Wait("Azure has instances that its list lacks")
}

// admit reads the scale set anew, as its list may be older than that of the instances.
func (j *job) admit(ctx context.Context, have roster, joined []entry) error {
	set, err := have.set.Reread(ctx)
	if err != nil {
		return err
	}
	version := versionOf(set)
	if set.Edited() {
		version = editedModel
	}
	var missing []kube.Object
	for _, e := range joined {
		stamp := map[string]string{modelAnnotation: version, vmAnnotation: e.VMID}
		if version == inheritedModel && j.review.Reviewing && have.set.HasOtherImage(e.Instance) {
			stamp[modelAnnotation] = supersededModel
		}
		if e.obj != nil {
			err = errors.Join(err, j.annotate(ctx, e.obj, stamp))
			continue
		}
		if !e.Behind {
			stamp[dataAnnotation] = set.Tags.Get(resource.DataTag)
		}
		missing = append(missing, j.memberFor(e.Instance, stamp))
	}
	return errors.Join(err, members.CreateAll(ctx, j.kube, missing))
}

func (j *job) annotate(ctx context.Context, m *infrav1.AzureMachinePoolMachine, annotations map[string]string) error {
	edited := m.DeepCopy()
	for key, value := range annotations {
		controller.SetAnnotation(edited, key, value)
	}
	return controller.Transient("annotate "+m.Name, kube.IgnoreNotFound(j.kube.Patch(ctx, edited, kube.MergeFrom(m))))
}

func (j *job) memberFor(instance resource.Instance, stamp map[string]string) *infrav1.AzureMachinePoolMachine {
	meta := members.Meta(memberName(j.obj.Name, instance.ID), j.obj, infrav1.GroupVersion.WithKind(kindName), j.core)
	meta.Labels[infrav1.MachinePoolNameLabel], meta.Labels[string(j.Name)] = format.MustFormatValue(j.obj.Name), infrav1.OwnedLabelValue
	meta.Finalizers = []string{infrav1.AzureMachinePoolMachineFinalizer}
	maps.Copy(meta.Annotations, stamp)
	return &infrav1.AzureMachinePoolMachine{
		ObjectMeta: meta, Spec: infrav1.AzureMachinePoolMachineSpec{ProviderID: providerID(instance.ID), InstanceID: client.NameOf(instance.ID)},
	}
}
