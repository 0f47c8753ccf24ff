package aws_test

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// object is a test's handle on an object of one of Capstan's kinds. Its methods leave the latest state in obj.
type object[T any, O interface {
	*T
	controller.Object
}] struct {
	w   *world
	obj O
}

func (o *object[T, O]) String() string { return fmt.Sprintf("%T %s", o.obj, o.obj.GetName()) }

// createUnder creates the object with the owner reference that Cluster API would give it.
func (o *object[T, O]) createUnder(owner client.Object) {
	o.w.Helper()
	kind, err := kube.GroupVersionKindFor(owner)
	o.w.check(err)
	o.obj.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner, kind)})
	o.w.create(o.obj)
	// Tracking who set each field is much of the API server's work, and it stops for an object whose record is cleared.
	o.w.patch(o.obj, `metadata: {managedFields: [{}]}`)
	o.w.reports = append(o.w.reports, o.report)
}

// refresh reports whether the object still exists.
func (o *object[T, O]) refresh() bool {
	latest, err := controller.Find[T, O](context.Background(), kube, o.obj.GetNamespace(), o.obj.GetName())
	o.w.check(err)
	if latest != nil {
		o.obj = latest
	}
	return latest != nil
}

func (o *object[T, O]) report() string {
	if !o.refresh() {
		return o.String() + " is gone"
	}
	lines := []string{o.String(), o.obj.GetAnnotations()[engine.LedgerAnnotation]}
	for _, c := range o.obj.GetConditions() {
		if c.Status != corev1.ConditionTrue || c.Type == capi.ReadyCondition {
			lines = append(lines, fmt.Sprintf("%s=%s %s %s", c.Type, c.Status, c.Reason, c.Message))
		}
	}
	return strings.Join(lines, "\n")
}

func (o *object[T, O]) patch(patch string) {
	o.w.Helper()
	o.w.patch(o.obj, patch)
	o.refresh()
}

func (o *object[T, O]) await(what string, holds func() bool) {
	o.w.Helper()
	o.w.eventually(o.String()+" "+what, func() bool { return o.refresh() && holds() })
}

func (o *object[T, O]) condition(kind capi.ConditionType) capi.Condition {
	for _, c := range o.obj.GetConditions() {
		if c.Type == kind {
			return c
		}
	}
	return capi.Condition{}
}

// conditions returns a line like "Ready=True" for each.
func (o *object[T, O]) conditions() []string {
	return each(o.obj.GetConditions(), func(c capi.Condition) string { return fmt.Sprintf("%s=%s", c.Type, c.Status) })
}

func (o *object[T, O]) awaitTrue(kind capi.ConditionType) {
	o.w.Helper()
	o.await("is "+string(kind), func() bool { return o.condition(kind).Status == corev1.ConditionTrue })
}

// awaitFalse waits until a condition is false for the reason, and its message has all the words.
func (o *object[T, O]) awaitFalse(kind capi.ConditionType, reason string, words ...string) {
	o.w.Helper()
	o.await(fmt.Sprintf("is not %s, for the reason %s and with the words %q", kind, reason, words), func() bool {
		c := o.condition(kind)
		return c.Status == corev1.ConditionFalse && c.Reason == reason && containsAll(c.Message, words...)
	})
}

func containsAll(text string, words ...string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// awaitEvent waits for an event about the object that has the reason and all the words.
func (o *object[T, O]) awaitEvent(reason string, words ...string) {
	o.w.Helper()
	o.w.eventually(fmt.Sprintf("%s has an event %s with the words %q", o, reason, words), func() bool {
		return slices.ContainsFunc(o.w.events(), func(e corev1.Event) bool {
			return e.InvolvedObject.UID == o.obj.GetUID() && e.Reason == reason && containsAll(e.Message, words...)
		})
	})
}

func (w *world) events() []corev1.Event {
	var events corev1.EventList
	w.check(kube.List(w.Context(), &events, client.InNamespace(w.namespace)))
	return events.Items
}

// delete does not wait.
func (o *object[T, O]) delete() {
	o.w.Helper()
	o.w.check(kube.Delete(o.w.Context(), o.obj))
}

func (o *object[T, O]) awaitGone() {
	o.w.Helper()
	o.w.eventually(o.String()+" is gone", func() bool { return !o.refresh() })
}

// remove deletes the object and waits until it is gone.
func (o *object[T, O]) remove() {
	o.w.Helper()
	o.delete()
	o.awaitGone()
}

// manifest returns the object as a backup holds it: without UID, version and status.
func (o *object[T, O]) manifest() O {
	o.refresh()
	saved := o.obj.DeepCopyObject().(O)
	saved.SetUID("")
	saved.SetResourceVersion("")
	saved.SetManagedFields(nil)
	return saved // The API server drops the status of a new object.
}

// replace swaps the object for a manifest, without the manager's finalizer having a say. The manager must be down.
func (o *object[T, O]) replace(manifest O) {
	o.w.Helper()
	o.patch(`metadata: {finalizers: null}`)
	o.remove()
	o.obj = manifest
	o.w.create(o.obj)
}
