package standalone

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// ReasonNotFound is that of a resource which AWS does not have, or no longer has.
const ReasonNotFound = "NotFound"

const (
	reasonInvalid      = "InvalidSpec"
	reasonUnresolved   = "ReferenceUnresolved"
	reasonTargetFailed = "ReferenceFailed"
	reasonKeyMismatch  = "KeyMismatch"
	reasonIDLost       = "IDLost"
)

// terminalReasons are those of faults that the object itself has. Unlike ACK, Capstan goes on checking for a cure.
var terminalReasons = []string{reasonInvalid, reasonKeyMismatch, reasonIDLost, engine.ReasonImmutable, engine.ReasonClaimed}

func invalid(format string, args ...any) error { return engine.Block(reasonInvalid, format, args...) }

// Fault returns the condition, ACK.Terminal or ACK.Recoverable, that tells of an error.
func Fault(err *engine.Error) services.Condition {
	c := services.Condition{Type: services.RecoverableCondition, Status: corev1.ConditionTrue, Reason: err.Reason, Message: err.Error()}
	if err.Class == engine.Blocked && (slices.Contains(terminalReasons, err.Reason) || client.IsInvalid(err)) {
		c.Type = services.TerminalCondition
	}
	return c
}

// conditions word a pass as ACK does.
type conditions[O Object] struct{}

func (conditions[O]) Told(obj O) string {
	return obj.Common().Status.Conditions.Get(services.SyncedCondition).Message
}

func (conditions[O]) Holding(obj O) bool {
	return obj.Common().Status.Conditions.Get(controller.HeldCondition).Status == corev1.ConditionTrue
}

func (conditions[O]) SetPaused(obj O, paused bool) {
	const pausedCondition = "Paused"
	if said := &obj.Common().Status.Conditions; paused {
		said.Set(services.Condition{Type: pausedCondition, Status: corev1.ConditionTrue, Reason: pausedCondition})
	} else {
		said.Drop(pausedCondition)
	}
}

func (conditions[O]) Summarize(obj O, result controller.Result) {
	said := &obj.Common().Status.Conditions
	synced := services.Condition{Type: services.SyncedCondition, Status: corev1.ConditionTrue, Message: "Resource synced successfully"}
	var fault services.Condition
	if err := result.Trouble(); err != nil {
		synced.Status, synced.Reason, synced.Message = corev1.ConditionFalse, cmp.Or(err.Reason, "Waiting"), err.Error()
		if err.Class != engine.Waiting {
			fault = Fault(err)
			synced.Reason = cmp.Or(err.Reason, "Failed")
		}
	}
	if fault.Type == services.RecoverableCondition {
		synced.Status = corev1.ConditionUnknown
	}
	ready := synced
	if ready.Type = services.ReadyCondition; fault.Type != "" {
		ready.Status, ready.Reason = corev1.ConditionFalse, string(fault.Type)
		said.Set(fault)
	}
	said.Drop(lists.Without([]services.ConditionType{services.TerminalCondition, services.RecoverableCondition}, []services.ConditionType{fault.Type})...)
	said.Set(synced)
	said.Set(ready)
	if message, known := result.Held(); known {
		setIf(message != "", said, services.Condition{Type: controller.HeldCondition, Status: corev1.ConditionTrue, Reason: engine.ReasonHeld, Message: message})
	}
}

// setIf sets a condition that applies, and drops one that does not.
func setIf(applies bool, said *services.Conditions, c services.Condition) {
	if applies {
		said.Set(c)
	} else {
		said.Drop(c.Type)
	}
}

// report tells in conditions what became of the references.
func (r *resolution) report(said *services.Conditions) {
	resolved := services.Condition{Type: services.ReferencesResolvedCondition, Status: corev1.ConditionTrue}
	if err := engine.Classify(r.unresolved()); err != nil {
		resolved.Status, resolved.Reason, resolved.Message = corev1.ConditionUnknown, err.Reason, err.Error()
		if err.Class.NeedsUser() {
			resolved.Status = corev1.ConditionFalse
		}
	}
	setIf(r.used, said, resolved)
	setIf(len(r.crossed) > 0, said, services.Condition{
		Type: services.AdvisoryCondition, Status: corev1.ConditionTrue, Reason: "CrossNamespaceOptInRequired",
		Message: "these are in other namespaces, which works only with --enable-cross-namespace: " + engine.Some(r.crossed),
	})
}
