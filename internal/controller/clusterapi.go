package controller

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

// OwnerName returns the name of obj's owner of one of Cluster API's kinds, or nothing.
func OwnerName(obj metav1.Object, kind string) string {
	for _, owner := range obj.GetOwnerReferences() {
		if owner.Kind == kind && strings.HasPrefix(owner.APIVersion, clusterv1.GroupVersion.Group+"/") {
			return owner.Name
		}
	}
	return ""
}

// Find returns the named object, or nil if there is none.
func Find[T any, P interface {
	*T
	client.Object
}](ctx context.Context, c client.Reader, namespace, name string) (P, error) {
	if name == "" {
		return nil, nil
	}
	obj := P(new(T))
	if err := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, obj); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return obj, nil
}

// IsPaused reports whether a Cluster exists and is paused.
func IsPaused(cluster *clusterv1.Cluster) bool {
	return cluster != nil && cluster.Spec.Paused != nil && *cluster.Spec.Paused
}

// IsProvisioned reports whether a Cluster exists and has its infrastructure.
func IsProvisioned(cluster *clusterv1.Cluster) bool {
	if cluster == nil {
		return false
	}
	provisioned := cluster.Status.Initialization.InfrastructureProvisioned
	return provisioned != nil && *provisioned
}

// When lets an update through only if it changes what view shows of the object.
func When[O client.Object, V comparable](view func(O) V) builder.Predicates {
	return builder.WithPredicates(predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return view(e.ObjectOld.(O)) != view(e.ObjectNew.(O))
	}})
}

// Wake returns a handler that wakes the object which name picks, in the same namespace.
func Wake[O client.Object](name func(context.Context, O) string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []ctrl.Request {
		key := client.ObjectKey{Namespace: obj.GetNamespace(), Name: name(ctx, obj.(O))}
		if key.Name == "" {
			return nil
		}
		return []ctrl.Request{{NamespacedName: key}}
	})
}

// WakeMembers returns a handler that wakes all objects of one kind in the cluster which clusterName picks.
func WakeMembers[O client.Object](c client.Reader, newList func() client.ObjectList, clusterName func(O) string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []ctrl.Request {
		members, err := Members(ctx, c, newList(), obj.GetNamespace(), clusterName(obj.(O)))
		if err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "Cannot list a cluster's objects")
		}
		var requests []ctrl.Request
		for _, name := range members {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKey{Namespace: obj.GetNamespace(), Name: name}})
		}
		return requests
	})
}

// Members returns the names of a cluster's objects of one kind.
func Members(ctx context.Context, c client.Reader, list client.ObjectList, namespace, cluster string) ([]string, error) {
	err := c.List(ctx, list, client.InNamespace(namespace), client.MatchingLabels{clusterv1.ClusterNameLabel: cluster}, client.UnsafeDisableDeepCopy)
	if err != nil {
		return nil, err
	}
	var names []string
	err = meta.EachListItem(list, func(item runtime.Object) error {
		names = append(names, item.(client.Object).GetName())
		return nil
	})
	slices.Sort(names)
	return names, err
}

// WhenGone returns a handler that wakes the object which name picks when another is deleted for good.
func WhenGone(name func(context.Context, client.Object) string) handler.EventHandler {
	return handler.Funcs{DeleteFunc: Wake(name).Delete}
}

// WatchCluster wakes a cluster's objects of one kind when the Cluster is paused, resumed or given its infrastructure.
func WatchCluster(b *builder.Builder, c client.Reader, newList func() client.ObjectList) *builder.Builder {
	return b.Watches(&clusterv1.Cluster{}, WakeMembers(c, newList, (*clusterv1.Cluster).GetName),
		When(func(c *clusterv1.Cluster) [2]bool { return [2]bool{IsPaused(c), IsProvisioned(c)} }))
}

// ClusterNameOf returns the name of the Cluster that an infrastructure cluster belongs to.
func ClusterNameOf(infra metav1.Object) string {
	return cmp.Or(OwnerName(infra, "Cluster"), infra.GetLabels()[clusterv1.ClusterNameLabel], infra.GetName())
}
