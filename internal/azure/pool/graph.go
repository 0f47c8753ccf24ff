package pool

import (
	"context"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/compute"
	"github.com/capstan-infra/capstan/internal/azure/convention"
	"github.com/capstan-infra/capstan/internal/azure/resource"
	"github.com/capstan-infra/capstan/internal/controller/members"
	"github.com/capstan-infra/capstan/internal/engine"
)

const (
	setKey     = "scale-set"
	membersKey = "members"
	modelKey   = "model"
	sizeKey    = "size"
)

type scaleSet = armcompute.VirtualMachineScaleSet

func (j *job) Graph(ctx context.Context, ledger *engine.Ledger) (*engine.Graph, error) {
	j.ledger, j.review, j.dry = ledger, ledger.Hold.Review(modelKey), engine.IsDryRun(ctx)
	g := &engine.Graph{}
	if j.deleting {
		// The members go last, when they have no instance left to delete one by one.
		departure := members.Departure[*infrav1.AzureMachinePoolMachine]{Kube: j.kube, Kind: memberKind, List: j.listMembers}
		j.drawSet(g, engine.Add(g, membersKey, runningTopic, departure))
		return g, nil
	}
	j.model = engine.Lookup(g, "model-lookup", writeTopic, j.buildModel)
	if j.Provisioned() || ledger.Resources[setKey].MayExist() {
		j.drawSet(g, j.model.Tried()) // Its members are still looked after.
	} else {
		j.drawSet(g, j.model)
	}
	seen := j.set.InAnyPhase()
	j.roster = engine.Add(g, membersKey, runningTopic, step{job: j, after: []engine.Dependency{seen}, plan: j.enrol})
	model := engine.Add(g, modelKey, writeTopic, step{job: j, after: []engine.Dependency{j.roster, j.model}, plan: j.remodel, marks: j.modelMarks})
	engine.Add(g, sizeKey, sizeTopic, step{job: j, after: []engine.Dependency{j.roster, model.ID().Tried()}, plan: j.resize})

	// These wait for Nodes and drains. As lookups without reads, they do not have Azure polled meanwhile.
	engine.Lookup(g, "replicas", sizeTopic, j.judge(j.sized), j.roster)
	engine.Lookup(g, "rollout", modelTopic, j.judge(j.rolled), j.roster, j.model)
	return g, nil
}

// drawSet adds the scale set and its role assignment.
func (j *job) drawSet(g *engine.Graph, after engine.Dependency) {
	id := j.setID()
	tags := j.Name.Tags(infrav1.Node, client.NameOf(id), j.UsersTags(j.obj.Spec.AdditionalTags), j.Name.Provided())
	tags.Former = convention.AppliedTags(j.obj.Annotations[infrav1.VMSSTagsLastAppliedAnnotation])
	base := resource.Base{Subscription: j.Subscription, ID: id, Tags: tags, After: []engine.Dependency{after}, Links: j.links()}
	j.set = engine.Add(g, setKey, runningTopic, resource.NewScaleSet(base, j.model, j.owner.Replicas))
	j.role = compute.DrawRole(g, j.ledger, j.Subscription, j.obj.Spec.VMIdentitySpec, engine.Map(j.set.InAnyPhase(), func(set engine.Found[resource.Seen[scaleSet]]) string {
		return client.Value(client.Value(set.Value.Model.Identity).PrincipalID)
	}))
}

func (j *job) setID() string {
	if id := resource.RecordedID(j.ledger.Resources[setKey]); id != "" {
		return id
	}
	return j.Subscription.ScaleSets.ID(j.Place.Group, setName(j.obj))
}

func (j *job) modelMarks() []string {
	if !j.model.Resolved() {
		return nil
	}
	return j.model.Get().Marks()
}

// unmade reports whether a dry run only pretends to have the scale set. Its creation leaves the steps nothing to do.
func (j *job) unmade() bool { return engine.IsUnmade(j.set.Outcome().ID) }

func (j *job) judge(check func(roster) error) func(context.Context) (struct{}, error) {
	return func(context.Context) (none struct{}, _ error) {
		if j.unmade() {
			return none, nil
		}
		return none, check(j.roster.Value().Get())
	}
}

// step is a part of the work on a scale set that exists. It is a resource so that its changes have a place in the
// graph's order, in events and in conditions. Each reads for itself, and so sees what the one before has done.
type step struct {
	job   *job
	after []engine.Dependency
	// plan is pure. It gets the recorded marks, and its error holds the step back.
	plan func(have roster, marks []string) ([]engine.Change, error)
	// marks, if set, gives the step a record to keep them in.
	marks func() []string
}

func (s step) Needs() []engine.Dependency { return s.after }

func (s step) Traits() engine.Traits {
	if s.marks == nil {
		return engine.Traits{Part: true, Inseparable: true, Routine: true} // Members come and go whatever a takeover holds.
	}
	return engine.Traits{Part: true, Marks: s.marks()}
}

func (s step) Observe(ctx context.Context, self engine.Self) ([]engine.Found[roster], error) {
	if s.job.unmade() {
		return []engine.Found[roster]{{ID: engine.Unmade(self.Key)}}, nil
	}
	have, err := s.job.readRoster(ctx)
	if err == nil {
		_, err = s.plan(have, self.Marks)
	}
	return []engine.Found[roster]{{ID: client.NameOf(s.job.set.Outcome().ID) + "/" + self.Key, Value: have}}, err
}

func (s step) Diff(self engine.Self, have engine.Found[roster]) []engine.Change {
	if s.job.unmade() {
		return nil
	}
	changes, _ := s.plan(have.Value, self.Marks) // Observe has reported the error.
	return changes
}

// Create is not reached, as a step is always found.
func (step) Create(context.Context, engine.Self) (none engine.Found[roster], _ error) {
	return none, engine.Bug("a step was not found")
}

// Delete is not reached, as a pool that is being deleted has no steps.
func (step) Delete(context.Context, engine.Self, engine.Found[roster]) error {
	return engine.Bug("a step was deleted")
}
