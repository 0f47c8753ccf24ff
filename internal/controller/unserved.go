package controller

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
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

// Served reports whether the API server has a kind. Any other failure is left for the kind's watch to report.
func Served(mgr ctrl.Manager, kind schema.GroupVersionKind) bool {
	_, err := mgr.GetRESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	return !meta.IsNoMatchError(err)
}
