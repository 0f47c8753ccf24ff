// Package identity turns an AzureCluster's identityRef into a subscription, if the namespace may use it. Every way to
// an identity's credentials leads through Resolve, which checks that.
package identity

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/watch"
)

// Subscriptions opens Azure subscriptions for objects. Setup makes it.
type Subscriptions struct {
	Kube    kube.Client
	Secrets *controller.Secrets

	live                   kube.Reader
	pool                   *client.Pool
	identities, namespaces *controller.Feed
}

// Setup has mgr watch all that identities depend on.
func Setup(ctx context.Context, mgr ctrl.Manager, pool *client.Pool, poller *watch.Poller) (Subscriptions, error) {
	secrets, err := controller.NewSecrets(mgr, poller)
	s := Subscriptions{
		Kube: mgr.GetClient(), Secrets: secrets, live: mgr.GetAPIReader(), pool: pool,
		identities: controller.NewFeed(mgr.GetCache(), &infrav1.AzureClusterIdentity{}, poller),
		namespaces: controller.NewFeed(mgr.GetCache(), &corev1.Namespace{}, poller),
	}
	s.identities.Gone = func(key kube.ObjectKey) { pool.Forget(key.String()) }
	return s, errors.Join(err, s.identities.Start(ctx), s.namespaces.Start(ctx))
}

// PlaceOf returns where an AzureCluster keeps its resources. Its Account is the subscription's ID.
func PlaceOf(cluster string, infra *infrav1.AzureCluster) engine.Place {
	spec := &infra.Spec
	place := engine.Place{
		Cluster: cluster, Region: spec.Location, Cloud: spec.AzureEnvironment, Group: cmp.Or(spec.ResourceGroup, infra.Name),
		Account: cmp.Or(spec.SubscriptionID, os.Getenv("AZURE_SUBSCRIPTION_ID")),
	}
	if ref := spec.IdentityRef; ref != nil {
		place.Identity = cmp.Or(ref.Namespace, infra.Namespace) + "/" + ref.Name
	}
	return place
}

// Open returns the subscription at a place, for an object in the namespace. If holder is set, it is the subscription
// that holds the object's resources, and no other will do. The object is woken when its identity changes.
func (s Subscriptions) Open(ctx context.Context, namespace string, place engine.Place, holder string) (*client.Subscription, error) {
	switch {
	case place.Account == "":
		return nil, engine.Block("", "the AzureCluster has no spec.subscriptionID, and the manager no AZURE_SUBSCRIPTION_ID; set one of them")
	case holder != "" && !client.Same(holder, place.Account):
		return nil, engine.Block("", "the resources are in subscription %s, and the cluster now leads to %s; name the former again", holder, place.Account)
	}
	identity, err := s.Resolve(ctx, namespace, place)
	if err != nil {
		return nil, err
	}
	return s.pool.Open(identity, place.Cloud, place.Account)
}

// Resolve returns the credentials of a place's identity, if the namespace may use them.
func (s Subscriptions) Resolve(ctx context.Context, namespace string, place engine.Place) (none client.Identity, _ error) {
	if place.Identity == "" {
		return none, unusable("the AzureCluster has no spec.identityRef; name an AzureClusterIdentity there")
	}
	identity, key := &infrav1.AzureClusterIdentity{}, keyOf(place)
	if err := s.identities.Heed(ctx, key); err != nil {
		return none, controller.Transient("watch the identities", err)
	}
	if err := s.get(ctx, key, identity); apierrors.IsNotFound(err) {
		return none, unusable("there is no AzureClusterIdentity %s; create it", key)
	} else if err != nil {
		return none, controller.Transient("get the identity", err)
	}
	if err := s.admit(ctx, identity, namespace); err != nil {
		return none, err
	}
	return s.credentialsOf(ctx, identity)
}

// Clusters returns all AzureClusters, some of them twice. Those of one namespace also come from the API server, since
// the cache may lack one that has just been made. Callers must not change them.
func (s Subscriptions) Clusters(ctx context.Context, namespace string) ([]infrav1.AzureCluster, error) {
	var cached, live infrav1.AzureClusterList
	err := errors.Join(s.Kube.List(ctx, &cached, kube.UnsafeDisableDeepCopy), s.live.List(ctx, &live, kube.InNamespace(namespace)))
	return append(live.Items, cached.Items...), err
}

func keyOf(place engine.Place) (key kube.ObjectKey) {
	key.Namespace, key.Name, _ = strings.Cut(place.Identity, "/")
	return key
}

// get asks the API server for what the cache does not cover, since a manager may be limited to another namespace.
func (s Subscriptions) get(ctx context.Context, key kube.ObjectKey, obj kube.Object) error {
	if err := s.Kube.Get(ctx, key, obj); kube.IgnoreNotFound(err) == nil {
		return err
	}
	return s.live.Get(ctx, key, obj)
}

// admit follows CAPZ: without allowedNamespaces nobody may, not even the identity's own namespace.
func (s Subscriptions) admit(ctx context.Context, identity *infrav1.AzureClusterIdentity, namespace string) error {
	if err := s.namespaces.Heed(ctx, kube.ObjectKey{Name: namespace}); err != nil {
		return controller.Transient("watch the namespaces", err)
	}
	if allowed := identity.Spec.AllowedNamespaces; allowed != nil {
		allowance := controller.Allowance{Names: allowed.NamespaceList, Selector: allowed.Selector}
		if allowed.Selector != nil && allowance.Names == nil {
			allowance.Names = []string{} // Here an empty selector matches none.
		}
		if ok, err := allowance.Covers(ctx, s.Kube, namespace); ok || err != nil {
			return err
		}
	}
	return engine.Block(infrav1.NamespaceNotAllowedByIdentityReason, "AzureClusterIdentity %s does not allow namespace %s; add it to the identity's allowedNamespaces",
		kube.ObjectKeyFromObject(identity), namespace)
}

func unusable(format string, args ...any) error {
	return engine.Block(engine.ReasonCredentials, format, args...)
}
