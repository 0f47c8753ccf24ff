package plan_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/forecast"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/internal/plan"
	"github.com/capstan-infra/capstan/test/harness"
)

// write is a change to one resource, as a plan lists it or the controller announces it.
type write struct {
	verb          engine.Verb
	key, id, what string
}

var (
	announcement = regexp.MustCompile(`"msg"="Changed the cloud" "verb"=(".*") "resource"=(".*") "id"=(".*") "change"=(".*")`)
	// The name of bootstrap data comes from the claim, which a plan cannot know.
	dataKey = regexp.MustCompile(`bootstrap-data/\w+`)
	// Azure deletes a VM's interfaces and disks with it, so the controller may find them gone. The inventory shows that they go.
	vmPart = regexp.MustCompile(`^(interface|disk)/`)
)

func (w *world) announced(since int) (writes []write) {
	for _, line := range w.Logged()[since:] {
		if match := announcement.FindStringSubmatch(line); match != nil {
			text := lists.Each(match[1:], func(quoted string) string { text, _ := strconv.Unquote(quoted); return text })
			writes = append(writes, write{engine.Verb(text[0]), text[1], text[2], text[3]})
		}
	}
	return writes
}

func plannedIn(objects []plan.Object) (writes []write) {
	for _, obj := range objects {
		for _, r := range obj.Resources {
			for _, change := range r.Changes {
				// A pool's instances end with its group, unless the deletion of their own objects comes first.
				if !r.Part || r.Key != "instance" {
					writes = append(writes, write{change.Verb, r.Key, r.ID, change.What})
				}
			}
		}
	}
	return writes
}

// linesOf words writes so that a plan's equal the controller's. What follows a create to finish the new resource is
// covered by it, and a change that names a new resource can only be known by what it changes.
func linesOf(writes []write, made plan.Plan) (lines []string) {
	existing, fresh, members, vague := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, obj := range made.Objects {
		for _, r := range obj.Resources {
			existing[r.Key+r.ID], members[r.ID] = !engine.IsUnmade(r.ID), members[r.ID] || r.Part && r.Key == "instance"
			fresh[r.Key] = fresh[r.Key] || engine.IsUnmade(r.ID)
			vague[r.Key+r.ID] = slices.ContainsFunc(r.Changes, func(c plan.Change) bool { return strings.Contains(c.What, "(new ") })
		}
	}
	for _, c := range writes {
		var line string
		switch {
		case c.verb == engine.Create:
			lines = append(lines, "create "+dataKey.ReplaceAllString(c.key, "bootstrap-data"))
		case c.verb == engine.Update && (c.key == "machines" || c.key == "members"): // These write only to Kubernetes.
		case c.verb == engine.Update && !existing[c.key+c.id] && fresh[c.key], members[c.id]:
		case c.verb == engine.Delete && vmPart.MatchString(c.key):
		case c.verb == engine.Abandon || vague[c.key+c.id]:
			line = fmt.Sprintf("%s %s", c.verb, c.key)
		case c.verb == engine.Delete:
			line = fmt.Sprintf("delete %s %s", c.key, c.what)
		default:
			line = fmt.Sprintf("update %s %s: %s", c.key, c.id, c.what)
		}
		if line != "" && !slices.Contains(lines, line) { // A write may be repeated until it shows.
			lines = append(lines, line)
		}
	}
	return lines
}

// run is the controller's work on one plan.
type run struct {
	*world
	plan          plan.Plan
	started       time.Time
	logged, calls int
	before        []item
}

func (w *world) follow(made plan.Plan) run {
	r := run{w, made, time.Now(), len(w.Logged()), len(w.calls()), w.inventory()}
	w.Start()
	return r
}

// await waits until the controller has announced what the plan lists for some objects.
func (r run) await(objects []plan.Object) {
	r.Helper()
	harness.EventuallyEqual(r, "the planned writes that the controller has yet to make", func() []string {
		missing := linesOf(plannedIn(objects), r.plan)
		for _, line := range linesOf(r.announced(r.logged), r.plan) {
			if at := slices.Index(missing, line); at >= 0 {
				missing = slices.Delete(missing, at, at+1)
			}
		}
		return missing
	}, nil)
}

// carryOut plans a manifest, applies it, and requires that the plan came true and that no other follows.
func (w *world) carryOut(manifest string) plan.Plan {
	w.Helper()
	made := w.soundPlan(manifest, false)
	w.apply(manifest)
	w.play(forecast.Clusters)
	r := w.follow(made)
	clusters := lists.Where(made.Objects, func(obj plan.Object) bool { return strings.HasSuffix(obj.Kind, "Cluster") })
	r.await(clusters)
	for _, cluster := range clusters {
		w.Eventually(cluster.String()+" is ready", func() bool {
			ready, _, _ := unstructured.NestedBool(w.find(cluster.Ref).Object, "status", "ready")
			return ready && w.PassedSince(cluster.Name, r.started)
		})
	}
	w.play(forecast.Machines)
	r.await(made.Objects)
	w.Eventually("every object has had a pass", func() bool {
		return !slices.ContainsFunc(made.Objects, func(obj plan.Object) bool { return !w.PassedSince(obj.Name, r.started) && w.find(obj.Ref) != nil })
	})
	harness.EventuallyEqual(w, "a second plan", func() []string {
		second := w.plan(manifest, false)
		lines := lists.Each(plannedIn(second.Objects), func(c write) string { return fmt.Sprint(c) })
		lines = append(lines, lists.Each(second.Machines, func(f forecast.Fate) string { return fmt.Sprint(f.Action, f.Owner, f.Reasons) })...)
		return append(lines, lists.Each(second.Errors, func(p plan.Problem) string { return p.Object.String() + ": " + p.Message })...)
	}, nil)
	r.end()
	return made
}

// destroy is carryOut for a deletion, which must leave nothing of Capstan's in the cloud.
func (w *world) destroy(manifest string) plan.Plan {
	w.Helper()
	made := w.soundPlan(manifest, true)
	for _, obj := range made.Objects {
		w.Check(harness.Kube.Delete(w.Context(), w.find(obj.Ref)))
	}
	r := w.follow(made)
	w.Eventually("the objects are gone", func() bool {
		return !slices.ContainsFunc(made.Objects, func(obj plan.Object) bool { return w.find(obj.Ref) != nil })
	})
	r.end()
	harness.Equal(w, "what Capstan still claims", claimsOn(w.inventory()), nil)
	harness.Equal(w, "whether a second plan has changes", len(plannedIn(w.soundPlan(manifest, true).Objects)), 0)
	return made
}

// end stops the manager, and holds the plan against what that said, and against what the cloud has heard and has.
func (r run) end() {
	r.Helper()
	r.Stop()
	// A member's object may repeat its group's termination, on a read from a moment before.
	announced := lists.Where(r.announced(r.logged), func(c write) bool {
		return !slices.ContainsFunc(r.before, func(i item) bool { return i.id == c.id && i.tags["aws:autoscaling:groupName"] != "" })
	})
	harness.Equal(r, "the controller's writes", linesOf(announced, r.plan), linesOf(plannedIn(r.plan.Objects), r.plan))
	harness.Equal(r, "whether the cloud was written to", r.wrote(r.calls), r.plan.Summary.Changes)

	var creates, mayCreate, deletes, doomed []string
	for _, obj := range r.plan.Objects {
		for _, res := range obj.Resources {
			switch name := nameOf(obj.Kind+"/"+obj.Namespace+"/"+obj.Name, res.Key); {
			case res.Verb() == engine.Create && !res.Part && (r.aws != nil || !untagged.MatchString(res.Key)):
				creates = append(creates, name)
			case res.Verb() == engine.Create: // Not every part has tags.
				mayCreate = append(mayCreate, name)
			case res.Verb() == engine.Delete && !res.Part:
				deletes, doomed = append(deletes, name), append(doomed, strings.ToLower(res.ID))
			case res.Verb() == engine.Delete:
				deletes = append(deletes, name)
			}
		}
	}
	after := r.inventory()
	grown := lists.Without(claimsOn(r.before), creates) // A scale set's new instance has the set's tags.
	harness.Equal(r, "what is new in the cloud", lists.Without(claimsOn(lacking(after, r.before)), append(mayCreate, grown...)), creates)
	gone := lists.Where(lacking(r.before, after), func(i item) bool { // An Azure group takes its contents along.
		return !slices.ContainsFunc(doomed, func(id string) bool { return strings.HasPrefix(strings.ToLower(i.id), id+"/") })
	})
	harness.Equal(r, "what has gone unplanned", lists.Without(claimsOn(gone), deletes), nil)
	left := lists.Each(after, func(i item) string { return strings.ToLower(i.id) })
	harness.Equal(r, "what was planned to go, and is there", lists.Where(doomed, func(id string) bool { return slices.Contains(left, id) }), nil)
}

// untagged matches the keys of Azure's types that cannot show a claim.
var untagged = regexp.MustCompile(`^(subnet|extension|ssh-rule)`)

func nameOf(owner, key string) string {
	return owner + " " + dataKey.ReplaceAllString(key, "bootstrap-data")
}

// claimsOn names the resources by their tags. An instance's volumes and interface share its name.
func claimsOn(items []item) (names []string) {
	for _, i := range items {
		if _, key := engine.SplitClaim(i.tags[engine.ClaimTag]); key != "" {
			names = append(names, nameOf(i.tags[engine.OwnerTag], key))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func lacking(items, others []item) []item {
	return lists.Where(items, func(i item) bool { return !slices.ContainsFunc(others, func(o item) bool { return o.id == i.id }) })
}
