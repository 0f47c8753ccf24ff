package members

import (
	"context"
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Departure is the members of a pool that is being deleted, as a resource. No garbage collector is relied on.
type Departure[M client.Object] struct {
	Kube client.Client
	// Kind is the members'.
	Kind string
	List func(context.Context) (Roll[M], error)
}

// Needs returns nothing.
func (Departure[M]) Needs() []engine.Dependency { return nil }

// Traits has the members' absence believed at once.
func (Departure[M]) Traits() engine.Traits { return engine.Traits{Part: true} }

// Permissions returns none, as no cloud is called.
func (Departure[M]) Permissions() []engine.Permission { return nil }

// Observe does not count a Machine that is going and has no member left: Cluster API finishes it alone.
func (d Departure[M]) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[Roll[M]], error) {
	have, err := d.List(ctx)
	if err != nil || len(have.Objects) == 0 && !slices.ContainsFunc(have.Machines, func(m clusterv1.Machine) bool { return !controller.Deleting(&m) }) {
		return nil, err
	}
	return []engine.Found[Roll[M]]{{ID: d.Kind + "s", Value: have}}, nil
}

// Create is not reached, as the graph is only destroyed.
func (Departure[M]) Create(context.Context, engine.Self) (none engine.Found[Roll[M]], _ error) {
	return none, engine.Bug("a departure was created")
}

// Diff is not reached either.
func (Departure[M]) Diff(engine.Self, engine.Found[Roll[M]]) []engine.Change { return nil }

// Delete deletes every Machine, and the members that have none.
func (d Departure[M]) Delete(ctx context.Context, _ engine.Self, have engine.Found[Roll[M]]) error {
	var doomed []client.Object
	for _, m := range have.Value.Machines {
		doomed = append(doomed, m.DeepCopy())
	}
	for _, m := range have.Value.Objects {
		if have.Value.Machines.Of(m) == nil {
			doomed = append(doomed, m.DeepCopyObject().(client.Object))
		}
	}
	if err := DeleteAll(ctx, d.Kube, doomed); err != nil || len(have.Value.Objects) == 0 {
		return err
	}
	return engine.Wait("waiting for the machines %s to go", Names(doomed))
}
