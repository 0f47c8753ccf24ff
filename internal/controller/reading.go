package controller

import (
	"context"
	"slices"
	"time"

	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"

	"github.com/capstan-infra/capstan/internal/engine"
)

// Reading is the Job of an object that owns nothing in the cloud, and only shows facts about it. The object gets no
// claim and no finalizer, and has a Ready condition only while the facts cannot be read.
type Reading struct {
	// Job stays nil: of its methods, only Paused is called.
	Job
	ClusterPaused bool
	// Read writes the facts into the object.
	Read func(context.Context) error
}

// Paused reports whether the object's cluster is.
func (r Reading) Paused() bool { return r.ClusterPaused }

func (r *reconciler[O]) read(ctx context.Context, d *draft[O], reading Reading) (time.Duration, error) {
	var result result
	if err := reading.Read(ctx); err != nil {
		result.outcomes = []engine.Outcome{r.outcomeOf(err)}
		r.announce(ctx, d.obj, result.outcomes)
		summarize(d.obj, r.kind.Topics, result)
	} else {
		dropCondition(d.obj, capi.ReadyCondition)
	}
	return r.nextPass(d.obj, result), d.commit(ctx)
}

func dropCondition(obj Object, kind capi.ConditionType) {
	obj.SetConditions(slices.DeleteFunc(obj.GetConditions(), func(c capi.Condition) bool { return c.Type == kind }))
}
