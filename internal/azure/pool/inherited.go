package pool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/azure/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// These are on a pool whose model we have never written.
const (
	// baselineAnnotation holds the version and the data hash that the spec stood for at the takeover. Only an edit since
	// then counts as a difference.
	baselineAnnotation = "capstan.infra/inherited-model"
	// lackingAnnotation holds the settings of that version which the scale set lacks.
	lackingAnnotation = "capstan.infra/inherited-model-lacks"
)

// finishRoll is the rest of a roll that CAPZ had begun. It may as well have been stuck for months.
var finishRoll = engine.Difference("replace the instances that have another image than the scale set")

func (j *job) baseline() string {
	want := j.model.Get()
	return cmp.Or(j.obj.Annotations[baselineAnnotation], want.Version+"/"+want.DataHash)
}

func (j *job) lacking(set resource.ScaleSetState) []string {
	return lists.Each(set.Lacks(j.model.Get()), engine.Digest)
}

// editedSinceTakeover does not count an edit that brings the spec nearer to the scale set.
func (j *job) editedSinceTakeover(set resource.ScaleSetState) bool {
	if version, _, _ := strings.Cut(j.baseline(), "/"); version == j.model.Get().Version {
		return false
	}
	then, now := strings.Fields(j.obj.Annotations[lackingAnnotation]), j.lacking(set)
	return len(now) >= len(then) || len(lists.Without(now, then)) > 0
}

// noteBaseline moves the baseline along with such edits.
func (j *job) noteBaseline(set resource.ScaleSetState) {
	if set.Version() != "" {
		delete(j.obj.Annotations, baselineAnnotation)
		delete(j.obj.Annotations, lackingAnnotation)
		return
	}
	if j.editedSinceTakeover(set) {
		return
	}
	_, data, _ := strings.Cut(j.baseline(), "/")
	controller.SetAnnotation(j.obj, baselineAnnotation, j.model.Get().Version+"/"+data)
	if lacking := j.lacking(set); len(lacking) > 0 {
		controller.SetAnnotation(j.obj, lackingAnnotation, strings.Join(lacking, " "))
	} else {
		delete(j.obj.Annotations, lackingAnnotation)
	}
}

func replacing(setting resource.Setting) engine.Change {
	return engine.Difference("replace the instances for the spec's " + setting.Name).Toward(setting.Goal)
}

// siftSettings returns whether the user has released settings that an inherited scale set lacks, or else the held ones.
func (j *job) siftSettings(set resource.ScaleSetState) (released bool, held []resource.Setting) {
	if !j.review.Reviewing || set.Version() != "" {
		return false, nil
	}
	lacking := set.Lacks(j.model.Get())
	return !j.review.Holding && len(lacking) > 0, slices.DeleteFunc(lacking, func(s resource.Setting) bool { return !j.review.Holds(replacing(s)) })
}

// sweeping says which held settings go along with a new model, which has all of the spec.
func sweeping(remodel engine.Change, held []resource.Setting) engine.Change {
	var names []string
	for _, setting := range held {
		names = append(names, setting.Name)
	}
	if len(names) > 0 {
		remodel.What += ", which also applies what was held: " + strings.Join(names, ", ")
	}
	remodel.Routine = true
	return remodel
}

// holdsRoll reports whether instances that were outdated at the takeover stay. A new model outdates all alike.
func (j *job) holdsRoll(set resource.ScaleSetState) bool {
	return set.Version() == "" && j.review.Holds(finishRoll)
}

func (j *job) heldRoll(have roster) []engine.Change {
	superseded := have.where(func(e entry) bool { return have.set.HasOtherImage(e.Instance) })
	if len(superseded) == 0 || !j.holdsRoll(have.set) || j.KeepOutdated || j.owner.External {
		return nil
	}
	return []engine.Change{finishRoll}
}
