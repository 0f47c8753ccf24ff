package controller

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"

	"github.com/capstan-infra/capstan/internal/engine"
)

const (
	pausedCondition capi.ConditionType = "Paused"

	maxMessage = 1024
)

// result is how a pass went.
type result struct {
	outcomes []engine.Outcome
	// walked means that the outcomes cover the whole graph, and are not one error from before it was built.
	walked bool
}

func (r result) converged() bool { return len(troubles(r.outcomes)) == 0 }

// troubles returns the outcomes with errors, the gravest first and those that merely wait for another last.
func troubles(outcomes []engine.Outcome) []engine.Outcome {
	rank := func(o engine.Outcome) engine.Class {
		if o.Err.Reason == engine.ReasonDependency {
			return 0
		}
		return o.Err.Class
	}
	bad := slices.DeleteFunc(slices.Clone(outcomes), func(o engine.Outcome) bool { return o.Err == nil })
	slices.SortStableFunc(bad, func(a, b engine.Outcome) int { return cmp.Compare(rank(b), rank(a)) })
	return bad
}

// summarize derives the conditions from the result.
func summarize(obj Object, topics []Topic, r result) {
	deleting, all := Deleting(obj), troubles(r.outcomes)
	// A hiccup of the cloud's API says nothing about the resources, and a false condition may get a machine replaced.
	hiccup := !deleting && len(all) > 0 && !slices.ContainsFunc(all, func(o engine.Outcome) bool {
		return o.Err.Reason != engine.ReasonDependency && (o.Err.Class == engine.Waiting || o.Err.Class.NeedsUser())
	})
	report := func(c capi.Condition) {
		if !hiccup || !isTrue(obj, c.Type) {
			setCondition(obj, c)
		}
	}
	ready := capi.Condition{Type: capi.ReadyCondition, Status: corev1.ConditionTrue}
	for _, topic := range topics {
		own := slices.DeleteFunc(slices.Clone(r.outcomes), func(o engine.Outcome) bool { return o.Topic != string(topic.Type) })
		switch {
		case len(own) > 0 || r.walked && topic.Always:
			report(topic.condition(troubles(own), deleting))
		case r.walked, topic.Precondition && !isTrue(obj, topic.Type):
			dropCondition(obj, topic.Type)
		}
		if len(all) > 0 && all[0].Topic == string(topic.Type) {
			ready = topic.condition(all, deleting)
			ready.Type = capi.ReadyCondition
		}
	}
	report(ready)
}

func (t Topic) condition(troubles []engine.Outcome, deleting bool) capi.Condition {
	c := capi.Condition{Type: t.Type, Status: corev1.ConditionFalse, Severity: capi.ConditionSeverityInfo}
	if len(troubles) == 0 {
		if !deleting {
			return capi.Condition{Type: t.Type, Status: corev1.ConditionTrue}
		}
		c.Reason = capi.DeletedReason
		return c
	}
	worst := troubles[0].Err
	waiting, failed := cmp.Or(t.Waiting, "Waiting"), t.Failed
	if deleting {
		waiting, failed = capi.DeletingReason, "DeletingFailed"
	}
	c.Reason, c.Message = waiting, describe(troubles)
	switch {
	case worst.Reason == engine.ReasonInUse: // It may be no more than what a deleted load balancer leaves for a minute.
		c.Severity = capi.ConditionSeverityWarning
	case worst.Class.NeedsUser():
		c.Reason, c.Severity = failed, capi.ConditionSeverityError
	case worst.Class > engine.Throttled:
		c.Reason, c.Severity = failed, capi.ConditionSeverityWarning
	}
	if slices.Contains(t.Reasons, worst.Reason) {
		c.Reason = worst.Reason
	}
	return c
}

// describe words the troubles, and leaves out those that only follow from others.
func describe(troubles []engine.Outcome) string {
	var parts []string
	for _, o := range troubles {
		if o.Err.Reason == engine.ReasonDependency && len(parts) > 0 {
			break
		}
		parts = append(parts, strings.TrimPrefix(o.Key+": "+o.Err.Error(), ": "))
	}
	return clip(strings.Join(parts, "; "), maxMessage*4)
}

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most-3], "") + "..."
}

func setPaused(obj Object, paused bool) {
	c := capi.Condition{Type: pausedCondition, Status: corev1.ConditionFalse, Reason: "NotPaused"}
	if paused {
		c.Status, c.Reason = corev1.ConditionTrue, "Paused"
	}
	setCondition(obj, c)
}

func conditionOf(obj Object, kind capi.ConditionType) capi.Condition {
	for _, c := range obj.GetConditions() {
		if c.Type == kind {
			return c
		}
	}
	return capi.Condition{}
}

func isTrue(obj Object, kind capi.ConditionType) bool {
	return conditionOf(obj, kind).Status == corev1.ConditionTrue
}

// setCondition keeps the time of the last transition, and Cluster API's order: Ready first, then by name.
func setCondition(obj Object, c capi.Condition) {
	c.LastTransitionTime = metav1.Now()
	if old := conditionOf(obj, c.Type); old.Status == c.Status {
		c.LastTransitionTime = old.LastTransitionTime
	}
	all := append(slices.DeleteFunc(slices.Clone(obj.GetConditions()), func(old capi.Condition) bool { return old.Type == c.Type }), c)
	name := func(c capi.Condition) capi.ConditionType {
		if c.Type == capi.ReadyCondition {
			return ""
		}
		return c.Type
	}
	slices.SortFunc(all, func(a, b capi.Condition) int { return cmp.Compare(name(a), name(b)) })
	obj.SetConditions(all)
}
