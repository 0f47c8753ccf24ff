package identity

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	kube "sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine/watch"
)

const (
	secretKind    = "Secret"
	namespaceKind = "Namespace"

	// keepSecret is how long one version of a Secret is remembered. A new version is fetched at once.
	keepSecret = time.Hour
)

// Options are the manager's settings for identities.
type Options struct {
	Pool *client.Pool
	// Namespace holds the Secrets of static identities.
	Namespace string
	// CreateDefault makes the controller identity, open to all namespaces, when a cluster names it and it is missing.
	CreateDefault bool
}

// Setup has mgr watch all that identities depend on.
func Setup(ctx context.Context, mgr ctrl.Manager, opts Options) (Accounts, error) {
	// The manager's own cache may be limited to another namespace.
	own, err := cluster.New(mgr.GetConfig(), func(o *cluster.Options) {
		o.Scheme, o.HTTPClient, o.Logger = mgr.GetScheme(), mgr.GetHTTPClient(), mgr.GetLogger()
		o.Cache = cache.Options{DefaultNamespaces: map[string]cache.Config{opts.Namespace: {}}, DefaultTransform: stripContent}
	})
	if err != nil {
		return Accounts{}, err
	}
	a := Accounts{Kube: mgr.GetClient(), pool: opts.Pool, changes: &watch.Signals{}, createDefault: opts.CreateDefault}
	a.secrets = &secrets{namespace: opts.Namespace, live: a.Kube, metadata: own.GetCache(), changes: a.changes}
	a.secrets.versions.TTL = keepSecret
	return a, errors.Join(
		mgr.Add(own),
		a.follow(ctx, own.GetCache(), secretKind, secretMetadata()),
		a.follow(ctx, mgr.GetCache(), namespaceKind, &corev1.Namespace{}),
		a.follow(ctx, mgr.GetCache(), string(infrav1.ControllerIdentityKind), &infrav1.AWSClusterControllerIdentity{}),
		a.follow(ctx, mgr.GetCache(), string(infrav1.ClusterStaticIdentityKind), &infrav1.AWSClusterStaticIdentity{}),
		a.follow(ctx, mgr.GetCache(), string(infrav1.ClusterRoleIdentityKind), &infrav1.AWSClusterRoleIdentity{}),
	)
}

// stripContent drops annotations, since kubectl apply copies a Secret's data into one.
func stripContent(in any) (any, error) {
	if obj, ok := in.(kube.Object); ok {
		obj.SetAnnotations(nil)
		obj.SetManagedFields(nil)
	}
	return in, nil
}

// signalOf names an object the way an AWSIdentityReference prints.
func signalOf(kind, name string) string { return kind + "/" + name }

// follow raises an object's signal whenever the object changes.
func (a Accounts) follow(ctx context.Context, informers cache.Informers, kind string, sample kube.Object) error {
	return controller.Follow(ctx, informers, sample, func(key kube.ObjectKey, _, after kube.Object) {
		if after == nil {
			a.pool.Forget(signalOf(kind, key.Name))
		}
		a.changes.Raise(signalOf(kind, key.Name))
	})
}
