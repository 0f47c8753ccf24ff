package admission

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/capstan-infra/capstan/internal/admit"
)

// lookupTimeout leaves the API server's own limit for a webhook well out of reach.
const lookupTimeout = 3 * time.Second

// Register serves the defaults and rules of all kinds at CAPZ's paths. It reads the objects around a machine or a pool
// from stored, and does without those that it cannot read.
func Register(server webhook.Server, scheme *runtime.Scheme, stored client.Reader) {
	around := surroundings{stored}
	admit.Serve(server, scheme, Cluster, admit.Mutate, admit.Validate)
	admit.Serve(server, scheme, ClusterTemplate, admit.Mutate, admit.Validate)
	admit.Serve(server, scheme, Identity, admit.Validate)
	admit.Serve(server, scheme, MachineTemplate, admit.Mutate, admit.Validate)
	admit.Serve(server, scheme, MachinePoolMachine, admit.Validate)

	admit.Serve(server, scheme, afterCreation(Machine, around.completeMachine), admit.Mutate)
	admit.Serve(server, scheme, Machine, admit.Validate)

	pool := MachinePool
	pool.StoredRules = around.checkFlexible
	admit.Serve(server, scheme, afterCreation(pool, around.completePool), admit.Mutate)
	admit.Serve(server, scheme, pool, admit.Validate)
}

// afterCreation returns a kind whose defaults for a new object go on with complete.
func afterCreation[T interface {
	comparable
	admit.Object[T]
}](kind admit.Kind[T], complete func(context.Context, T)) admit.Kind[T] {
	defaults := kind.Defaults
	kind.Defaults = func(old, obj T) {
		defaults(old, obj)
		var none T
		if old == none {
			ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
			defer cancel()
			complete(ctx, obj)
		}
	}
	return kind
}
