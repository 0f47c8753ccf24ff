// Package controller is the one reconciler. It owns pause, the finalizer, the claim, status, events and retries; a Kind
// says only what its objects stand for.
package controller

import (
	"context"
	"time"

	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/engine"
)

// Object is a Kubernetes object that stands for cloud resources.
type Object interface {
	client.Object
	GetConditions() capi.Conditions
	SetConditions(capi.Conditions)
}

// Kind ties one Kubernetes kind to the engine.
type Kind[O Object] struct {
	Name, Finalizer string
	New             func() O
	// Topics are its conditions. The first also reports errors that name none.
	Topics []Topic
	// Watch adds the other objects whose changes matter.
	Watch func(*builder.Builder) *builder.Builder
	// Begin reads the objects around obj, and does not touch the cloud. The ledger is nil before the first claim.
	// It returns nil for an object that is to be left alone.
	Begin func(ctx context.Context, obj O, ledger *engine.Ledger) (Job, error)
}

// Job is one pass over one object. Its methods are called in this order, up to the first error; Report always is.
type Job interface {
	// Paused reports whether the object's cluster is.
	Paused() bool
	// Connect checks what must hold before the cloud is touched, and says where the resources are.
	Connect(ctx context.Context) (engine.Place, error)
	// Traces is called for an object without a ledger. It returns the living resources that carry the object's name.
	Traces(ctx context.Context, owner string) ([]engine.Trace, error)
	// Provisioned reports whether the object shows that it has had resources.
	Provisioned() bool
	// Graph returns the object's resources, whether they are to be applied or destroyed.
	Graph(ctx context.Context, ledger *engine.Ledger) (*engine.Graph, error)
	// Report writes results into the object. It may give the outcomes' errors more telling reasons.
	Report(outcomes []engine.Outcome)
}

// Perishable is a Job whose result can go stale with nothing to watch for.
type Perishable interface {
	// ValidFor returns how soon the next pass is due at the latest, or zero for no limit.
	ValidFor() time.Duration
}

// Topic is a condition, and the reasons that it takes.
type Topic struct {
	Type capi.ConditionType
	// Waiting and Failed are its reasons for errors that have none of Reasons.
	Waiting, Failed string
	Reasons         []string
	// Always makes the condition true when the graph has nothing on the topic. Otherwise it is left out.
	Always bool
	// Precondition means that every pass checks it, so that it does not stay false once a pass fails on something else.
	Precondition bool
}

// topicError is an error that belongs to a topic.
type topicError struct {
	topic capi.ConditionType
	error
}

func (e topicError) Unwrap() error { return e.error }

// About says which condition is to report an error from outside the graph. It returns nil for nil.
func About(topic capi.ConditionType, err error) error {
	if err == nil {
		return nil
	}
	return topicError{topic, err}
}
