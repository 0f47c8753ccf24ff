package pool

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/pool/rollout"
	"github.com/capstan-infra/capstan/internal/controller/members"
	"github.com/capstan-infra/capstan/internal/engine"
)

// limits returns the strategy in numbers.
func (j *job) limits() (surge, unavailable int, err error) {
	spec, replicas := client.Value(j.obj.Spec.Strategy.RollingUpdate), int(j.owner.Replicas)
	if surge, err = intstr.GetScaledValueFromIntOrPercent(cmp.Or(spec.MaxSurge, new(intstr.FromInt32(1))), replicas, true); err != nil {
		return 0, 0, engine.Block("", "strategy.rollingUpdate.maxSurge must be a number or a percentage: %w", err)
	}
	if unavailable, err = intstr.GetScaledValueFromIntOrPercent(cmp.Or(spec.MaxUnavailable, &intstr.IntOrString{}), replicas, false); err != nil {
		return 0, 0, engine.Block("", "strategy.rollingUpdate.maxUnavailable must be a number or a percentage: %w", err)
	}
	return surge, unavailable, nil
}

// next returns the pool's next step. A roll pauses while the replacements would not be what the spec asks for.
func (j *job) next(have roster) rollout.Step {
	if j.owner.External {
		return rollout.Step{}
	}
	surge, unavailable, err := j.limits()
	return rollout.Policy{
		Replicas: int(j.owner.Replicas), Surge: surge, Unavailable: unavailable,
		Order:        rollout.Order(client.Value(j.obj.Spec.Strategy.RollingUpdate).DeletePolicy),
		KeepOutdated: j.KeepOutdated || j.holdsRoll(have.set) || err != nil || !j.model.Resolved() || j.modelIsDue(have.set),
	}.Next(have.forRollout())
}

// resize adds instances by raising the capacity. It removes them by deleting their Machines, so that Cluster API drains
// them and Azure does not get to choose.
func (j *job) resize(have roster, _ []string) (changes []engine.Change, _ error) {
	set := have.set
	if !set.Exists() || set.Deleting() {
		return nil, waitForSet()
	}
	step := j.next(have)
	stalled := j.set.Outcome().Err != nil && set.Failed() && !j.owner.External
	if err := have.atRest(); err != nil && (step.Add > 0 || len(step.Remove) > 0 || !set.Complete()) {
		return nil, err
	}
	var doomed []kube.Object
	for _, e := range have.where(func(e entry) bool { return slices.Contains(step.Remove, e.ID) }) {
		doomed = append(doomed, have.Machines.Handle(e.obj))
	}
	if len(doomed) > 0 {
		changes = append(changes, engine.Updating("delete "+members.Names(doomed), func(ctx context.Context) error {
			return members.DeleteAll(ctx, j.kube, doomed)
		}).Showing(engine.Becomes("instances", len(have.entries), len(have.entries)-len(doomed))))
	}
	switch {
	case step.Add == 0 && (!stalled || len(doomed) > 0 || len(have.where(entry.leaving)) > 0):
	case j.model.Resolved() && !j.modelIsDue(set) && !j.dataIsDue(have):
		changes = append(changes, set.Growing(step.Add)...)
	case len(changes) == 0:
		return nil, engine.Wait("waiting for the model that new instances are to have").Because(engine.ReasonDependency)
	}
	return changes, nil
}

// sized returns nil if the pool has as many running instances as it is to have.
func (j *job) sized(have roster) error {
	running, want := len(have.where(func(e entry) bool { return isRunning(e.Instance, e.obj) && !e.leaving() })), int(j.owner.Replicas)
	switch {
	case len(have.entries) > want && running >= want:
		return engine.Wait("the scale set has %d instances, and is to have %d", len(have.entries), want).Because(infrav1.ScaleSetScalingDownReason)
	case running < want:
		return engine.Wait("%d of %d instances are running", running, want)
	default:
		return nil
	}
}

// rolled returns nil if there is nothing to replace.
func (j *job) rolled(have roster) error {
	if _, _, err := j.limits(); err != nil {
		return err
	}
	switch outdated := have.where(have.outdated); {
	case !have.set.Exists():
		return waitForSet()
	case j.modelIsDue(have.set):
		return engine.Wait("the scale set does not have the new model yet")
	case len(outdated) == 0 || j.KeepOutdated || j.holdsRoll(have.set) || j.owner.External:
		return nil
	default:
		ready := have.where(func(e entry) bool { return e.health == rollout.Ready && !e.leaving() })
		return engine.Wait("%s must still be replaced; %d Nodes are ready, of %d replicas", namesOf(outdated), len(ready), j.owner.Replicas)
	}
}
