package controller

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/workqueue"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/watch"
)

// workers is high because a batch can only be as large as the number of passes that run at once. One account gets half,
// which fills a batch of EC2's. The clouds' rate limits bound the work, not this.
const workers = 400

// replyTime is how long a pass may take to note its own write.
const replyTime = 2 * time.Second

// Options are the settings that all kinds share.
type Options struct {
	// WatchFilter, if set, limits the controller to objects with that value in Cluster API's watch-filter label.
	WatchFilter string
	// Namespaces are those that the manager's cache covers. None means all.
	Namespaces []string
	// Selector, if set, limits it to objects whose labels match.
	Selector labels.Selector
	// SyncPeriod is how often a converged object gets a full pass.
	SyncPeriod time.Duration
	Settle     time.Duration
	Poller     *watch.Poller
	// Previews, if set, gets the kinds, and no controller runs.
	Previews *Previews
}

// Selects reports whether obj is this manager's to reconcile.
func (o Options) Selects(obj client.Object) bool {
	if o.Selector != nil && !o.Selector.Matches(labels.Set(obj.GetLabels())) {
		return false
	}
	return o.WatchFilter == "" || obj.GetLabels()[clusterv1.WatchLabel] == o.WatchFilter
}

// Setup adds a controller for the kind to mgr. It starts with the kind's first object.
func Setup[O Object](mgr ctrl.Manager, kind Kind[O], opts Options) error {
	name := strings.ToLower(kind.Name)
	r := &reconciler[O]{
		Options: opts, kind: kind, name: name, began: time.Now().Truncate(time.Second),
		client: mgr.GetClient(), live: mgr.GetAPIReader(), events: mgr.GetEventRecorder(name + "-controller"),
	}
	r.mint.TTL = time.Second // Long enough for a burst of new objects. A handover changes the mint.
	if opts.Previews != nil {
		opts.Previews.add(kind.Name, r.preview)
		return nil
	}
	b := ctrl.NewControllerManagedBy(onDemand{mgr, kind.New()}).Named(name).
		WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
		For(kind.New(), builder.WithPredicates(predicate.Funcs{UpdateFunc: r.matters})).
		WatchesRawSource(source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
			r.lanes.wake = queue.Add
			return nil
		}))
	if kind.Watch != nil {
		b = kind.Watch(b)
	}
	return b.Complete(r)
}

// matters reports whether an update calls for a pass. The controller's own writes do not.
func (r *reconciler[O]) matters(e event.UpdateEvent) bool {
	before, after := e.ObjectOld, e.ObjectNew
	if r.memory.wrote(before, after) {
		return false
	}
	if r.isEdit(before, after) {
		return true
	}
	r.checkAuthor(before, after)
	return false
}

// isEdit reports whether an update changes more than the status or the ledger.
func (r *reconciler[O]) isEdit(before, after client.Object) bool {
	_, claimed := after.GetAnnotations()[engine.LedgerAnnotation]
	_, wasClaimed := before.GetAnnotations()[engine.LedgerAnnotation]
	return before.GetUID() != after.GetUID() || before.GetGeneration() != after.GetGeneration() || Deleting(before) != Deleting(after) ||
		wasClaimed && !claimed ||
		slices.Contains(before.GetFinalizers(), r.kind.Finalizer) && !slices.Contains(after.GetFinalizers(), r.kind.Finalizer) ||
		!maps.Equal(before.GetLabels(), after.GetLabels()) ||
		!maps.Equal(usersAnnotations(before), usersAnnotations(after)) ||
		!equality.Semantic.DeepEqual(before.GetOwnerReferences(), after.GetOwnerReferences())
}

// checkAuthor wakes an object that somebody else has written to, as a deposed leader may from an old read. It must
// wait to tell, since the news of an own write can overtake the reply.
func (r *reconciler[O]) checkAuthor(before, after client.Object) {
	key, version := client.ObjectKeyFromObject(after), after.GetResourceVersion()
	if version == before.GetResourceVersion() || version == r.memory.read(after).written {
		return
	}
	time.AfterFunc(replyTime, func() {
		if r.memory.predates(key, version) {
			r.lanes.wake(ctrl.Request{NamespacedName: key})
		}
	})
}

func usersAnnotations(obj client.Object) map[string]string {
	annotations := maps.Clone(obj.GetAnnotations())
	delete(annotations, engine.LedgerAnnotation)
	return annotations
}
