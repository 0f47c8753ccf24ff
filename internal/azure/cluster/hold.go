package cluster

import (
	"context"

	"github.com/capstan-infra/capstan/internal/engine"
)

// hold is the cluster's finalizer on its identity, in a graph that is destroyed. All else needs it, so it goes last.
type hold struct{ release func(context.Context) error }

func (b *blueprint) drawHold(release func(context.Context) error) {
	b.root = engine.Add(b.Graph, "identity", string(wholeTopic), hold{release}).ID()
}

func (hold) Needs() []engine.Dependency                             { return nil }
func (hold) Traits() engine.Traits                                  { return engine.Traits{Part: true} }
func (hold) Diff(engine.Self, engine.Found[string]) []engine.Change { return nil }

func (h hold) Observe(ctx context.Context, self engine.Self) ([]engine.Found[string], error) {
	found, err := h.Create(ctx, self)
	return []engine.Found[string]{found}, err
}

func (hold) Create(context.Context, engine.Self) (engine.Found[string], error) {
	return engine.Found[string]{ID: "the finalizer on the identity"}, nil
}

func (h hold) Delete(ctx context.Context, _ engine.Self, _ engine.Found[string]) error {
	return h.release(ctx)
}
