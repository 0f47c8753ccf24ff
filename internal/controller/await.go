package controller

import (
	"context"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/capstan-infra/capstan/internal/engine"
)

// AwaitMembers returns a Wait error while a cluster has objects of a kind.
func AwaitMembers(ctx context.Context, c client.Reader, plural string, list client.ObjectList, namespace, cluster string) error {
	names, err := Members(ctx, c, list, namespace, cluster)
	if len(names) > 0 {
		return engine.Wait("the cluster still has the %s %s; it goes once they are deleted", plural, engine.Some(names))
	}
	return Transient("list the "+plural, err)
}

// WhenMemberGone returns a handler that wakes the infrastructure whose deletion may be waiting for an object.
func WhenMemberGone[T any, P interface {
	*T
	client.Object
}](c client.Reader, kind string, newList func() client.ObjectList) handler.EventHandler {
	return WhenGone(func(ctx context.Context, member client.Object) string {
		infra, _ := FindInfra[T, P](ctx, c, kind, newList(), member.GetNamespace(), member.GetLabels()[clusterv1.ClusterNameLabel])
		if infra == nil || !Deleting(infra) {
			return ""
		}
		return infra.GetName()
	})
}
