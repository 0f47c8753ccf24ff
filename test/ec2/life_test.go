package ec2_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func TestTheLifeOfEachKind(t *testing.T) {
	t.Parallel()
	for _, s := range subjects {
		t.Run(s.name(), func(t *testing.T) {
			w := newWorld(t)
			w.least = true
			l := s.prepare(w, adoptedResource)
			l.create()
			for _, u := range s.updates {
				l.update(u)
			}
			for _, d := range s.drifts {
				l.repair(d)
			}
			l.retag()
			l.refuseEdits()
			l.w.resync(l.o)
			l.wantSpecUntouched()

			l.retain()
			l.watch()
			l.adopt(l.throughAdoptedResource)
			l.retain()
			l.adopt(l.throughAnnotations)
			l.delete()
		})
	}
}

// life is a subject under way.
type life struct {
	subject
	w *world
	o *object
	// generation is that of the test's last edit.
	generation int64
	// others are the resources that the subject did not make.
	others []string
}

func (s subject) prepare(w *world, moreKinds ...string) *life {
	w.Helper()
	w.serve(slices.Concat([]string{s.kind}, s.uses, moreKinds)...)
	if s.setUp != nil {
		s.setUp(w)
	}
	// The stock is made first, so that it is not taken for something that the subject left.
	for _, text := range append(lists.Each(s.updates, func(u update) string { return u.spec }), s.refused...) {
		w.expand(strings.ReplaceAll(text, "${id}", ""))
	}
	o := w.draft(s.kind, "subject", s.spec)
	return &life{subject: s, w: w, o: o, others: w.Everything()}
}

func (l *life) create() {
	l.w.Helper()
	spec, _ := l.o.Obj.Object["spec"].(map[string]any)
	tagged := map[string]any{"tags": []any{map[string]any{"key": "team", "value": "blue"}, map[string]any{"key": "stage", "value": "one"}}}
	maps.Copy(tagged, spec)
	l.o.Obj.Object["spec"] = tagged
	l.generation = l.o.create().Obj.GetGeneration()
	l.w.let("id", l.o.awaitSynced().id())
	l.await(l.cloud, l.status)
	l.o.awaitStatus(`ackResourceMetadata: {ownerAccountID: "${account}", region: ` + region + `}`)
	harness.Equal(l.w, "tags", l.usersTags(), map[string]string{"team": "blue", "stage": "one"})
}

// await waits until the resource and the status match, and the object is synced.
func (l *life) await(cloud, status string) {
	l.w.Helper()
	if cloud == "" {
		l.w.Fatal("each step of a subject needs a pattern for the cloud")
	}
	l.w.awaitMatch("cloud", cloud, func() any { return l.describe(l.w, l.w.id("id")) })
	l.o.awaitStatus(status)
	harness.Equal(l.w, "the ID", l.o.awaitSynced().id(), l.w.id("id"))
}

func (l *life) edit(spec string) {
	l.w.Helper()
	l.wantSpecUntouched()
	l.o.edit(spec)
	l.generation = l.o.Obj.GetGeneration()
}

func (l *life) wantSpecUntouched() {
	l.w.Helper()
	if l.o.Refresh(); l.o.Obj.GetGeneration() != l.generation {
		l.w.Errorf("the manager rewrote the spec, to %s", show(l.o.Obj.Object["spec"]))
	}
}

func (l *life) update(u update) {
	l.w.Helper()
	l.edit(u.spec)
	l.await(u.cloud, u.status)
}

func (l *life) repair(d drift) {
	l.w.Helper()
	l.o.settle()
	before, since := l.w.Fingerprint(), l.w.Record()
	d.do(l.w, l.w.id("id"))
	l.w.Eventually("the manager has answered the drift with a write", func() bool { return len(since().Writes()) > 0 })
	if d.cloud != "" {
		l.await(d.cloud, "")
		return
	}
	harness.EventuallyEqual(l.w, "the repaired cloud", l.w.Fingerprint, before)
}

// usersTags leaves out those that the manager adds by itself.
func (l *life) usersTags() map[string]string {
	all := l.w.TagsOf(l.w.id("id"))
	maps.DeleteFunc(all, func(key, _ string) bool { return strings.HasPrefix(key, "services.k8s.aws/") })
	return all
}

// retag adds, changes and removes a tag, next to one that somebody else put there.
func (l *life) retag() {
	l.w.Helper()
	l.w.Tag(l.w.id("id"), map[string]string{"foreign": "stays"})
	l.edit(`tags: [{key: team, value: red}, {key: crew}]`)
	harness.EventuallyEqual(l.w, "tags", l.usersTags, map[string]string{"team": "red", "crew": "", "foreign": "stays"})
}

func (l *life) refuseEdits() {
	l.w.Helper()
	for _, patch := range l.refused {
		edited, _ := plain(l.w, l.w.toJSON(patch)).(map[string]any)
		err := l.o.tryEdit(patch)
		if err == nil || !slices.ContainsFunc(slices.Collect(maps.Keys(edited)), func(field string) bool {
			return harness.ContainsAll(err.Error(), "spec."+field, "denied the request")
		}) {
			l.w.Fatalf("the webhook should refuse the edit %q by name, and the answer is %v", patch, err)
		}
	}
}

// retain deletes the object, and requires that the resource loses our two tags and nothing else.
func (l *life) retain() {
	l.w.Helper()
	before, since := l.w.Fingerprint(), l.w.Record()
	l.o.annotate(services.DeletionPolicyAnnotation, "retain")
	l.o.Remove()
	l.w.wantOnlyOwnTags("DeleteTags", since())
	harness.Equal(l.w, "the cloud after a deletion that retains", l.w.Fingerprint(), before)
	harness.Equal(l.w, "our tags on a retained resource", l.w.ownTags(l.w.id("id")), 0)
}

// watch takes the subject's permissions away, and has a read-only object make do with its own.
func (l *life) watch() {
	l.w.Helper()
	l.w.Stop()
	l.w.Dismiss(l.o.Obj)
	l.w.Start()
	watcher := l.w.draft(l.kind, "watcher", "").adopting("${id}").annotated(services.ReadOnlyAnnotation, "true").create().awaitSynced()
	harness.Equal(l.w, "the watched ID", watcher.id(), l.w.id("id"))
	watcher.Remove()
}

func (l *life) throughAdoptedResource() *object {
	l.w.Helper()
	l.w.adoption("adoption", l.kind, "adopted", `nameOrID: ${id}`).awaitCondition(services.AdoptedCondition, corev1.ConditionTrue)
	o := l.w.draft(l.kind, "adopted", "")
	l.w.Reports = append(l.w.Reports, o.Report)
	return o
}

func (l *life) throughAnnotations() *object {
	l.w.Helper()
	return l.w.draft(l.kind, "annotated", "").adopting("${id}").create()
}

// adopt requires that an adoption, and the passes after it, write our two tags and nothing else.
func (l *life) adopt(begin func() *object) {
	l.w.Helper()
	before, since := l.w.Fingerprint(), l.w.Record()
	l.o = begin().awaitSynced()
	harness.Equal(l.w, "the adopted ID", l.o.id(), l.w.id("id"))
	harness.Equal(l.w, "the adopted annotation", l.o.Obj.GetAnnotations()[services.AdoptedAnnotation], "true")
	harness.Equal(l.w, "faults of the adopted spec", l.w.mismatches("spec", l.adopted, l.o.Obj.Object["spec"]), nil)
	l.w.resync(l.o)
	l.w.wantOnlyOwnTags("CreateTags", since())
	harness.Equal(l.w, "the cloud after an adoption", l.w.Fingerprint(), before)
	harness.Equal(l.w, "our tags on an adopted resource", l.w.ownTags(l.w.id("id")), 2)
}

// delete requires that nothing is left that the manager made, and that nothing else has gone.
func (l *life) delete() {
	l.w.Helper()
	l.o.Remove()
	left := l.w.Everything()
	harness.Equal(l.w, "resources that went with the subject", lists.Without(l.others, left), nil)
	for _, id := range lists.Without(left, l.others) {
		if id == l.w.id("id") || !slices.Contains(slices.Collect(maps.Values(l.w.names)), id) {
			l.w.Errorf("the deletion left %+v", l.w.Item(id))
		}
	}
	if l.gone != nil {
		l.gone(l.w)
	}
}

// adoption creates an AdoptedResource.
func (w *world) adoption(name, kind, target, identifiers string) *object {
	w.Helper()
	w.serve(kind, adoptedResource)
	return w.apply(adoptedResource, name, fmt.Sprintf(`{aws: {%s}, kubernetes: {group: %s, kind: %s, metadata: {name: %s}}}`,
		identifiers, fields.Group, kind, target))
}

// ownTags counts Capstan's own tags on a resource.
func (w *world) ownTags(id string) int { return len(w.Item(id).Tags) - len(w.TagsOf(id)) }

// wantOnlyOwnTags requires that all writes are calls of one action, about Capstan's own tags.
func (w *world) wantOnlyOwnTags(action string, calls awscloud.Calls) {
	w.Helper()
	for _, c := range calls {
		foreign := c.Action != action
		for name := range c.Params {
			foreign = foreign || strings.HasSuffix(name, ".Key") && !strings.HasPrefix(c.Params.Get(name), awscloud.OwnTagPrefix)
		}
		if c.Write && foreign {
			w.Errorf("only our own tags should be written, with %s, and there was %s %v", action, c.Action, c.Params)
		}
	}
}
