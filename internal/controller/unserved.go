package controller

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
)

// Unserved is the error with which Begin says why an object is another controller's. It is left wholly untouched.
type Unserved string

func (u Unserved) Error() string { return string(u) }

// leaveAlone logs, once for each object, why nothing is done about it.
func (r *reconciler[O]) leaveAlone(ctx context.Context, obj O, why Unserved) {
	if r.memory.read(obj).leftAlone != obj.GetUID() {
		r.memory.edit(obj, func(n *note) { n.leftAlone = obj.GetUID() })
		ctrl.LoggerFrom(ctx).Info("Leaving the object alone", "object", r.owner(obj), "reason", string(why))
	}
}
