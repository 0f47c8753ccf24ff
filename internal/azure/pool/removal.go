package pool

import (
	"context"

	"github.com/capstan-infra/capstan/internal/azure/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// removal is the instance of a member that is being deleted. Azure lowers the capacity with it, and the call names the
// instance, so repeating it removes no other.
type removal struct{ *member }

func (removal) Needs() []engine.Dependency { return nil }

func (removal) Traits() engine.Traits { return engine.Traits{Part: true} }

func (r removal) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[resource.Instance], error) {
	instance, err := r.find(ctx)
	if instance == nil {
		return nil, err
	}
	if ours, err := r.poolOwnsSet(ctx); !ours {
		return nil, err
	}
	found := engine.Found[resource.Instance]{ID: instance.ID, State: instance.State, Value: *instance}
	if instance.Deleting() {
		found.Phase = engine.Deleting
	}
	return []engine.Found[resource.Instance]{found}, nil
}

// poolOwnsSet keeps a providerID that was written by hand from reaching another's instances.
func (r removal) poolOwnsSet(ctx context.Context) (bool, error) {
	set, err := r.Subscription.ScaleSets.Get(ctx, r.setID())
	if set == nil {
		return false, err
	}
	if resource.IsClaimed(set.Tags) {
		return resource.IsOwnedBy(set.Tags, controller.Owner(kindName, r.pool)), nil
	}
	return set.Tags.Get(r.Name.OwnerKey()) == resource.Owned, nil
}

// Create and Diff are not reached, as the graph is only destroyed.
func (removal) Create(context.Context, engine.Self) (none engine.Found[resource.Instance], _ error) {
	return none, engine.Bug("a removal was created")
}

func (removal) Diff(engine.Self, engine.Found[resource.Instance]) []engine.Change { return nil }

func (r removal) Delete(ctx context.Context, _ engine.Self, have engine.Found[resource.Instance]) error {
	return r.Subscription.TableOf(have.ID).Delete(ctx, have.ID)
}
