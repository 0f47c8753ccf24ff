package pool

import (
	"context"
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/controller/members"
	"github.com/capstan-infra/capstan/internal/engine"
)

// departure is the members of a pool that is being deleted. No garbage collector is relied on.
type departure struct{ job *job }

func (departure) Needs() []engine.Dependency { return nil }

func (departure) Traits() engine.Traits { return engine.Traits{Part: true} }

func (d departure) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[roster], error) {
	have, err := d.job.listMembers(ctx)
	if err != nil || len(have.objects) == 0 && !slices.ContainsFunc(have.machines, func(m clusterv1.Machine) bool { return !controller.Deleting(&m) }) {
		return nil, err
	}
	return []engine.Found[roster]{{ID: memberKind + "s", Value: have}}, nil
}

// Create and Diff are not reached, as the graph is only destroyed.
func (departure) Create(context.Context, engine.Self) (none engine.Found[roster], _ error) {
	return none, engine.Bug("a departure was created")
}

func (departure) Diff(engine.Self, engine.Found[roster]) []engine.Change { return nil }

func (d departure) Delete(ctx context.Context, _ engine.Self, have engine.Found[roster]) error {
	var doomed []kube.Object
	for _, m := range have.Value.machines {
		doomed = append(doomed, m.DeepCopy())
	}
	for _, m := range have.Value.objects {
		if have.Value.machines.Of(m) == nil {
			doomed = append(doomed, m.DeepCopy())
		}
	}
	if err := members.DeleteAll(ctx, d.job.kube, doomed); err != nil || len(have.Value.objects) == 0 {
		return err
	}
	return engine.Wait("waiting for the machines %s to go", members.Names(doomed))
}
