package members

import (
	"context"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/labels/format"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// How often and how long the cache is asked whether it has seen a deletion.
const (
	cacheInterval = 10 * time.Millisecond
	cachePatience = 5 * time.Second
)

// poolAnnotation names a member's pool as its owner reference does, and survives a restore.
const poolAnnotation = "capstan.infra/pool"

// Meta returns the metadata by which Cluster API finds the object of a member, and makes a Machine for it.
func Meta(name string, pool client.Object, kind schema.GroupVersionKind, owner *clusterv1.MachinePool) metav1.ObjectMeta {
	labels := map[string]string{clusterv1.ClusterNameLabel: owner.Spec.ClusterName, clusterv1.MachinePoolNameLabel: format.MustFormatValue(owner.Name)}
	if filter, ok := pool.GetLabels()[clusterv1.WatchLabel]; ok {
		labels[clusterv1.WatchLabel] = filter
	}
	return metav1.ObjectMeta{
		Namespace: pool.GetNamespace(), Name: name, Labels: labels, Annotations: map[string]string{poolAnnotation: pool.GetName()},
		// The controller's place among the owners is for the Machine.
		OwnerReferences: []metav1.OwnerReference{{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Name: pool.GetName(), UID: pool.GetUID()}},
	}
}

// PoolOf returns the name of the pool of the kind that a member belongs to, or nothing.
func PoolOf(member metav1.Object, kind string) string {
	for _, owner := range member.GetOwnerReferences() {
		if owner.Kind == kind {
			return owner.Name
		}
	}
	return ""
}

// Roll is what stands for a pool's instances. It belongs to the cache, and must not be changed.
type Roll[M client.Object] struct {
	Objects  []M
	Machines Machines
}

// RollOf picks the members of a pool of the kind from some objects, and reads their Machines.
func RollOf[T any, M interface {
	*T
	client.Object
}](ctx context.Context, c client.Reader, pool client.Object, kind string, owner *clusterv1.MachinePool, objects []T) (roll Roll[M], err error) {
	for i := range objects {
		if m := M(&objects[i]); belongsTo(m, pool, kind, owner) {
			roll.Objects = append(roll.Objects, m)
		}
	}
	roll.Machines, err = machinesOf(ctx, c, pool)
	return roll, err
}

// Bereft returns copies of the Machines that had an instance and have no member, as when that was deleted by hand.
func (r Roll[M]) Bereft() (bereft []*clusterv1.Machine) {
	for _, m := range r.Machines {
		backed := slices.ContainsFunc(r.Objects, func(obj M) bool { return obj.GetName() == m.Spec.InfrastructureRef.Name })
		if m.Spec.ProviderID != "" && !backed && !controller.Deleting(&m) {
			bereft = append(bereft, m.DeepCopy())
		}
	}
	return bereft
}

// Machines are those of one MachinePool.
type Machines []clusterv1.Machine

// machinesOf returns the Machines of the MachinePool that owns pool.
func machinesOf(ctx context.Context, c client.Reader, pool client.Object) (Machines, error) {
	var list clusterv1.MachineList
	err := c.List(ctx, &list, client.InNamespace(pool.GetNamespace()), client.UnsafeDisableDeepCopy)
	owner := controller.OwnerName(pool, "MachinePool")
	return slices.DeleteFunc(list.Items, func(m clusterv1.Machine) bool {
		return owner == "" || controller.OwnerName(&m, "MachinePool") != owner
	}), controller.Transient("list the Machines", err)
}

// Of returns a member's Machine, or nil.
func (all Machines) Of(member client.Object) *clusterv1.Machine {
	if at := slices.IndexFunc(all, func(m clusterv1.Machine) bool { return m.Spec.InfrastructureRef.Name == member.GetName() }); at >= 0 {
		return &all[at]
	}
	return nil
}

// Handle returns what to delete for a member: its Machine if it has one, so that its Node is drained and goes too.
func (all Machines) Handle(member client.Object) client.Object {
	if machine := all.Of(member); machine != nil {
		return machine.DeepCopy()
	}
	return member.DeepCopyObject().(client.Object)
}

// CreateAll relies on the names: they follow from the instances, so a stale cache cannot make an object twice.
func CreateAll(ctx context.Context, c client.Client, objects []client.Object) (err error) {
	for _, obj := range objects {
		err = errors.Join(err, client.IgnoreAlreadyExists(c.Create(ctx, obj)))
	}
	return controller.Transient("create", err)
}

// DeleteAll returns once the cache shows the deletions, so that the next pass does not choose others in their place.
func DeleteAll(ctx context.Context, c client.Client, objects []client.Object) (err error) {
	for _, obj := range objects {
		if !controller.Deleting(obj) {
			err = errors.Join(err, client.IgnoreNotFound(c.Delete(ctx, obj, client.Preconditions{UID: new(obj.GetUID())})))
		}
	}
	if err != nil {
		return controller.Transient("delete", err)
	}
	return controller.Transient("see the deletions", wait.PollUntilContextTimeout(ctx, cacheInterval, cachePatience, true, func(ctx context.Context) (bool, error) {
		return !slices.ContainsFunc(objects, func(obj client.Object) bool {
			now := obj.DeepCopyObject().(client.Object)
			return c.Get(ctx, client.ObjectKeyFromObject(obj), now) == nil && now.GetUID() == obj.GetUID() && !controller.Deleting(now)
		}), nil
	}))
}

// Names lists objects for a message.
func Names(objects []client.Object) string {
	return engine.Some(lists.Each(objects, client.Object.GetName))
}
