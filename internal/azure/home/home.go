// Package home finds the cluster that a machine, a pool or a template lives in, and opens its subscription.
package home

import (
	"cmp"
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/convention"
	"github.com/capstan-infra/capstan/internal/azure/identity"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Home is a cluster, as one of its objects sees it.
type Home struct {
	controller.Home
	Name convention.Cluster
	// Infra is never nil. It is empty if the AzureCluster is gone, which only a deletion gets past.
	Infra *infrav1.AzureCluster
	// Subscription and Place are set by Connect. Place has the group and the location even if Infra is empty.
	Subscription *client.Subscription
	Place        engine.Place

	subscriptions identity.Subscriptions
}

// Find reads a cluster's objects. For a cluster that is not self-managed Azure it returns a controller.Unserved.
func Find(ctx context.Context, subscriptions identity.Subscriptions, namespace, name string, ledger *engine.Ledger) (*Home, error) {
	homes := controller.Homes{Kube: subscriptions.Kube, Secrets: subscriptions.Secrets, InfraKind: infrav1.AzureClusterKind}
	home, err := homes.Find(ctx, namespace, name, ledger)
	if err != nil {
		return nil, err
	}
	infra, err := controller.FindInfra[infrav1.AzureCluster](ctx, subscriptions.Kube, infrav1.AzureClusterKind, &infrav1.AzureClusterList{}, namespace, home.ClusterName)
	return &Home{Home: home, Name: convention.Cluster(home.ClusterName), Infra: cmp.Or(infra, &infrav1.AzureCluster{}), subscriptions: subscriptions}, err
}

// Connect opens the cluster's subscription.
func (h *Home) Connect(ctx context.Context, launched, deleting bool) (_ engine.Place, err error) {
	if h.Place, err = h.PlaceFor(h.Infra, identity.PlaceOf(string(h.Name), h.Infra), launched, deleting); err == nil {
		h.Subscription, err = h.subscriptions.Open(ctx, h.Namespace, h.Place, h.Ledger.Holder())
	}
	return h.Place, err
}

// UsersTags lays an object's additional tags over the cluster's.
func (h *Home) UsersTags(own infrav1.Tags) client.Tags {
	return client.Tags(h.Infra.Spec.AdditionalTags).With(client.Tags(own))
}

// Watch wakes a kind's objects, by their cluster label, when something that they take from their cluster changes.
func Watch(b *builder.Builder, c kube.Reader, newList func() kube.ObjectList) *builder.Builder {
	nameOf := func(infra *infrav1.AzureCluster) string { return controller.ClusterNameOf(infra) }
	return controller.WatchCluster(b, c, newList).
		Watches(&infrav1.AzureCluster{}, controller.WakeMembers(c, newList, nameOf), controller.When(func(infra *infrav1.AzureCluster) string {
			return fmt.Sprint(infra.Generation, infra.Status.Ready, len(infra.Status.FailureDomains))
		}))
}
