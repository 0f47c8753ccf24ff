// Package tenancy decides in which region and account a standalone object's resource lives.
package tenancy

import (
	"cmp"
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/watch"
)

// Options are the settings for objects that have none of their own.
type Options struct {
	Region string
	Retain bool
}

// Tenants opens AWS accounts for objects.
type Tenants struct {
	Options
	pool *client.Pool
}

// Request is an object that needs AWS.
type Request struct {
	Object kube.Object
	Kind   string
	// Region and Account say where its resource is, if it has one.
	Region, Account string
}

// Access is an object's way to AWS.
type Access struct {
	Account *client.Account
	Place   engine.Place
	// Retain means that the resource outlives the object.
	Retain bool
	// Selected names the role and the selector, if a selector chose the role.
	Selected string
}

// Setup returns the Tenants of a manager.
func Setup(_ context.Context, _ ctrl.Manager, pool *client.Pool, _ *watch.Poller, opts Options) (*Tenants, error) {
	return &Tenants{Options: opts, pool: pool}, nil
}

// Open returns an object's access.
func (t *Tenants) Open(ctx context.Context, r Request) (access Access, err error) {
	annotations := r.Object.GetAnnotations()
	policy, chosen := annotations[services.DeletionPolicyAnnotation]
	access.Retain = chosen && policy != "delete" || !chosen && t.Retain
	if access.Place.Region = cmp.Or(r.Region, annotations[services.RegionAnnotation], t.Region); access.Place.Region == "" {
		return access, engine.Block("", "no region is known; set the annotation %s, or start the manager with --aws-region", services.RegionAnnotation)
	}
	session := t.pool.Session(client.Identity{Name: "controller"}, access.Place.Region)
	if access.Account, err = session.Open(ctx); err == nil {
		access.Place.Account, err = session.Number(ctx, true)
	}
	return access, err
}
