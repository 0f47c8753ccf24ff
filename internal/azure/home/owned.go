package home

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	kube "sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/controller"
)

// NameFor returns the name of an object's cluster, or nothing. A template has a Cluster as its owner, and need not
// carry its label.
func NameFor(obj kube.Object) string {
	return cmp.Or(controller.OwnerName(obj, "Cluster"), obj.GetLabels()[clusterv1.ClusterNameLabel])
}

// WatchSpecs wakes a kind's objects, by NameFor, when the spec of their Cluster or AzureCluster changes.
func WatchSpecs(b *builder.Builder, c kube.Reader, newList func() kube.ObjectList) *builder.Builder {
	wake := func(clusterName func(kube.Object) string) handler.EventHandler {
		return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed kube.Object) []ctrl.Request {
			requests, err := membersOf(ctx, c, newList(), changed.GetNamespace(), clusterName(changed))
			if err != nil {
				ctrl.LoggerFrom(ctx).Error(err, "Cannot list a cluster's objects")
			}
			return requests
		})
	}
	ofInfra := func(infra kube.Object) string { return controller.ClusterNameOf(infra) }
	return b.
		Watches(&clusterv1.Cluster{}, wake(kube.Object.GetName), controller.When(kube.Object.GetGeneration)).
		Watches(&infrav1.AzureCluster{}, wake(ofInfra), controller.When(kube.Object.GetGeneration))
}

func membersOf(ctx context.Context, c kube.Reader, list kube.ObjectList, namespace, cluster string) (requests []ctrl.Request, err error) {
	if err := c.List(ctx, list, kube.InNamespace(namespace), kube.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	err = meta.EachListItem(list, func(item runtime.Object) error {
		if obj := item.(kube.Object); NameFor(obj) == cluster {
			requests = append(requests, ctrl.Request{NamespacedName: kube.ObjectKeyFromObject(obj)})
		}
		return nil
	})
	return requests, err
}
