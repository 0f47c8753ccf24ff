package identity

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"k8s.io/client-go/util/retry"
	kube "sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// finalizersOf returns a cluster's finalizer on its identity, and the form that older releases of CAPZ gave it.
func finalizersOf(cluster *infrav1.AzureCluster) (current, old string) {
	name := cluster.Namespace + "-" + cluster.Name
	return fmt.Sprintf("%s/%x", infrav1.ClusterFinalizer, sha256.Sum224([]byte(name))), infrav1.ClusterFinalizer + "/" + name
}

// Hold keeps the identity of a place for as long as the cluster needs it. Call it once Open has allowed its use.
func (s Subscriptions) Hold(ctx context.Context, cluster *infrav1.AzureCluster, place engine.Place) error {
	current, old := finalizersOf(cluster)
	return s.editFinalizers(ctx, place, func(identity *infrav1.AzureClusterIdentity) {
		if !controller.Deleting(identity) { // It would take no new one.
			controllerutil.RemoveFinalizer(identity, old)
			controllerutil.AddFinalizer(identity, current)
		}
	})
}

// Release undoes Hold: when the cluster's resources are gone, or when it has moved on to another identity.
func (s Subscriptions) Release(ctx context.Context, cluster *infrav1.AzureCluster, place engine.Place) error {
	current, old := finalizersOf(cluster)
	return s.editFinalizers(ctx, place, func(identity *infrav1.AzureClusterIdentity) {
		controllerutil.RemoveFinalizer(identity, old)
		controllerutil.RemoveFinalizer(identity, current)
	})
}

func (s Subscriptions) editFinalizers(ctx context.Context, place engine.Place, edit func(*infrav1.AzureClusterIdentity)) error {
	if place.Identity == "" {
		return nil
	}
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		identity := &infrav1.AzureClusterIdentity{}
		if err := s.live.Get(ctx, keyOf(place), identity); err != nil {
			return err
		}
		before := identity.DeepCopy()
		if edit(identity); slices.Equal(before.Finalizers, identity.Finalizers) {
			return nil
		}
		return s.Kube.Patch(ctx, identity, kube.MergeFromWithOptions(before, kube.MergeFromWithOptimisticLock{}))
	})
	return controller.Transient("edit the identity's finalizers", kube.IgnoreNotFound(err))
}
