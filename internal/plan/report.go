package plan

import (
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cluster-api/util/annotations"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/forecast"
	"github.com/capstan-infra/capstan/internal/lists"
)

// report turns the passes into the plan's objects.
func (p *planner) report() {
	planned := map[Ref]bool{}
	for _, one := range p.passes {
		planned[one.ref] = true
	}
	for _, one := range p.passes {
		if one.Object == nil || p.reportUntouched(one) {
			continue
		}
		needs := slices.DeleteFunc(slices.Clone(one.reads), func(read Ref) bool { return read == one.ref || !planned[read] })
		slices.SortFunc(needs, compareRefs)
		p.plan.Objects = append(p.plan.Objects, Object{
			Ref: one.ref, Cluster: clusterOf(one.obj).Name, Paused: one.Paused, Incomplete: p.reportErrors(one),
			Needs: slices.Compact(needs), Lookups: one.Resolutions, Resources: resourcesOf(one.Outcomes),
		})
		p.reportRoll(one)
		p.reportChance(one)
	}
}

// reportUntouched says why no controller would act on an object, if that is so.
func (p *planner) reportUntouched(one *pass) bool {
	_, given := p.given[one.ref]
	switch {
	case one.Unselected:
		p.note(one.ref, "the flags of the cluster's managers leave it out, so nothing happens to it")
	case one.Unserved != "":
		p.note(one.ref, "Capstan leaves it alone: %s", one.Unserved)
	case !one.Idle:
		return false
	case annotations.IsExternallyManaged(one.obj) || isStandalone(one.ref):
		p.note(one.ref, "it is for another controller, so its resources are not planned")
	case given && !p.Destroy:
		p.fail(Problem{Object: one.ref, Message: "no Cluster, Machine or MachinePool has it as its infrastructureRef, so nothing would be made for it; add that object to the files"})
	}
	return true
}

var leadingField = regexp.MustCompile(`^(spec\.[^\s:]+): `)

// reportErrors lists what kept a pass from its end, and reports whether anything did. A lookup that only waits, as for
// a Node to join, counts only if it holds up a resource.
func (p *planner) reportErrors(one *pass) bool {
	failed := lists.Where(one.Outcomes, func(o engine.Outcome) bool { return o.Err != nil })
	if !slices.ContainsFunc(failed, func(o engine.Outcome) bool { return !o.Lookup || o.Err.Class != engine.Waiting }) {
		return false
	}
	causes := lists.Where(failed, func(o engine.Outcome) bool { return o.Err.Reason != engine.ReasonDependency })
	if len(causes) == 0 {
		causes = failed[:1]
	}
	for _, o := range causes {
		problem := Problem{Object: one.ref, Resource: o.Key, Message: o.Err.Error(), Conflict: o.Err.Reason == engine.ReasonImmutable}
		if field := leadingField.FindStringSubmatch(problem.Message); field != nil {
			problem.Field, problem.Message = field[1], problem.Message[len(field[0]):]
		}
		if p.Cluster == nil && (o.Err.Reason == engine.ReasonClaimed || hasLedger(one.obj)) {
			problem.Message += ". To plan for resources that exist, name their management cluster with --dir, --kubeconfig or --context"
		}
		p.fail(problem)
	}
	return true
}

// resourcesOf leaves out the lookups, and joins the edges that lead through them.
func resourcesOf(outcomes []engine.Outcome) []Resource {
	resources, standsFor := []Resource{}, map[string][]string{}
	for _, o := range outcomes {
		var needs []string
		for _, key := range o.Needs {
			needs = append(needs, standsFor[key]...)
		}
		needs = lists.Set(needs)
		if standsFor[o.Key] = needs; o.Lookup || o.Key == "" {
			continue
		}
		standsFor[o.Key] = []string{o.Key}
		resources = append(resources, Resource{
			Key: o.Key, ID: o.ID, Part: o.Part, Needs: needs, Changes: changesOf(o.Applied), Held: changesOf(o.Held),
			Guess: o.Tentative && !engine.IsUnmade(o.ID) && len(o.Applied) > 0,
		})
	}
	return resources
}

func changesOf(changes []engine.Change) (all []Change) {
	for _, change := range changes {
		all = append(all, Change{Verb: change.Verb, What: change.What, Fields: change.Fields})
	}
	return all
}

// reportRoll takes for a roll's reasons the changes to the first thing that it builds on and that has any.
func (p *planner) reportRoll(one *pass) {
	for _, o := range one.Outcomes {
		roll := Roll{Pool: one.ref}
		for _, change := range o.Applied {
			roll.Instances = append(roll.Instances, change.Replaces...)
		}
		if len(roll.Instances) == 0 {
			continue
		}
		for _, need := range one.Outcomes {
			if len(roll.Reasons) == 0 && slices.Contains(o.Needs, need.Key) {
				for _, change := range need.Applied {
					roll.Reasons = append(roll.Reasons, change.Fields...)
				}
			}
		}
		p.plan.Rolls = append(p.plan.Rolls, roll)
	}
}

// reportChance tells of choices that follow from an object's claim, which is drawn only once the object exists.
func (p *planner) reportChance(one *pass) {
	subnet, _, _ := unstructured.NestedString(one.obj.Object, "spec", "subnetSelection")
	zones, _, _ := unstructured.NestedString(one.obj.Object, "spec", "network", "vpc", "availabilityZoneSelection")
	switch {
	case hasLedger(one.obj) || p.Destroy:
	case subnet == string(infrav1.SubnetSelectionSpread):
		p.note(Ref{}, "a machine with subnetSelection: %s picks its subnet at random, so the one shown is a guess", subnet)
	case zones == string(infrav1.AZSelectionSchemeRandom):
		p.note(one.ref, "its zones are picked at random, so those shown are a guess")
	}
}

func (p *Plan) summarize() {
	s := &p.Summary
	resources := map[engine.Verb]*int{engine.Create: &s.Create, engine.Update: &s.Update, engine.Delete: &s.Delete, engine.Abandon: &s.Retain}
	for _, obj := range p.Objects {
		for _, r := range obj.Resources {
			if count := resources[r.Verb()]; count != nil && !r.Finishes() {
				*count++
			}
			if len(r.Held) > 0 {
				s.Held++
			}
		}
	}
	machines := map[forecast.Action]*int{forecast.Replace: &s.MachinesReplaced, forecast.Create: &s.MachinesCreated, forecast.Delete: &s.MachinesDeleted}
	for _, fate := range p.Machines {
		*machines[fate.Action]++
	}
	for _, roll := range p.Rolls {
		s.MachinesReplaced += len(roll.Instances)
	}
	s.Errors, s.Changes = len(p.Errors), s.Create+s.Update+s.Delete+s.Retain+len(p.Machines) > 0
}
