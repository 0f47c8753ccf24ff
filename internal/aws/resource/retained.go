package resource

import (
	"context"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Retained is an EC2 resource of any type that outlives its object. Deleting it only takes Capstan's tags off, so that
// another object can adopt it.
type Retained[T any] struct {
	aspect[client.Item[T]]
	Account *client.Account
	ID      string
	Table   *client.Table[T]
	Status  func(T) (engine.Phase, string)
}

func (r Retained[T]) Needs() []engine.Dependency { return nil }
func (r Retained[T]) Traits() engine.Traits      { return engine.Traits{ID: r.ID} }

// Permissions lack the read of Table, which is in ReadPermissions.
func (r Retained[T]) Permissions() []engine.Permission {
	return engine.Allow("ec2:DeleteTags")
}

func (r Retained[T]) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.Item[T]], error) {
	return observe(ctx, r.Table, self, r.Status)
}

func (r Retained[T]) Diff(engine.Self, engine.Found[client.Item[T]]) []engine.Change { return nil }

// Keeps a resource that was never claimed. For one that was, a read without the tags may only lag.
func (r Retained[T]) Keeps(self engine.Self, have engine.Found[client.Item[T]]) bool {
	return have.Inherited && !self.Ready
}

func (r Retained[T]) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.Item[T]]) error {
	return release(ctx, r.Account, have.ID, "is retained, and free to be adopted")
}
