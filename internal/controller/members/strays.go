package members

import (
	"cmp"
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/labels/format"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// IsMember reports whether an object stands for an instance of any pool of the kind.
func IsMember(obj metav1.Object, kind string) bool {
	return PoolOf(obj, kind) != "" || obj.GetLabels()[clusterv1.MachinePoolNameLabel] != ""
}

// belongsTo reports whether a member is the pool's. Backup tools drop owner references, and then an annotation
// tells or, on what upstream made, the labels.
func belongsTo(member, pool metav1.Object, kind string, owner *clusterv1.MachinePool) bool {
	if name := cmp.Or(PoolOf(member, kind), member.GetAnnotations()[poolAnnotation]); name != "" || owner.Name == "" {
		return name == pool.GetName()
	}
	labels := member.GetLabels()
	return labels[clusterv1.MachinePoolNameLabel] == format.MustFormatValue(owner.Name) && labels[clusterv1.ClusterNameLabel] == owner.Spec.ClusterName
}

// Reowning returns the change that gives a pool's members their owner reference back, if any has lost it.
func Reowning[M client.Object](c client.Client, pool client.Object, kind string, all []M) []engine.Change {
	var strays []client.Object
	for _, member := range all {
		if PoolOf(member, kind) == "" {
			strays = append(strays, member)
		}
	}
	if len(strays) == 0 {
		return nil
	}
	return engine.Routine(engine.Updating("own "+Names(strays), func(ctx context.Context) (err error) {
		for _, stray := range strays {
			owned := stray.DeepCopyObject().(client.Object)
			if err := controllerutil.SetOwnerReference(pool, owned, c.Scheme()); err != nil {
				return err
			}
			err = errors.Join(err, client.IgnoreNotFound(c.Patch(ctx, owned, client.MergeFromWithOptions(stray, client.MergeFromWithOptimisticLock{}))))
		}
		return controller.Transient("set the owner", err)
	}))
}
