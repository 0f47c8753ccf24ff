package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/batch"
	"github.com/capstan-infra/capstan/internal/engine/urgency"
	"github.com/capstan-infra/capstan/internal/engine/watch"
)

const (
	// deleteForMove marks an object that `clusterctl move` deletes because it now lives in another cluster.
	deleteForMove = "clusterctl.cluster.x-k8s.io/delete-for-move"

	// catchUp is how long the cache gets to see a write.
	catchUp = 50 * time.Millisecond
)

type reconciler[O Object] struct {
	Options
	kind   Kind[O]
	name   string
	client client.Client
	live   client.Reader
	events events.EventRecorder
	lanes  lanes
	memory memory
	began  time.Time
	mint   batch.Cache[*corev1.Namespace]
}

// Reconcile runs one pass over one object.
func (r *reconciler[O]) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	obj, watchKey := r.kind.New(), r.name+"/"+req.String()
	err := r.client.Get(ctx, req.NamespacedName, obj)
	switch {
	case client.IgnoreNotFound(err) != nil:
		return ctrl.Result{}, err
	case err == nil && r.memory.outdated(obj):
		return ctrl.Result{RequeueAfter: catchUp}, nil
	case err != nil, !r.Selects(obj), Deleting(obj) && !controllerutil.ContainsFinalizer(obj, r.kind.Finalizer):
		r.Poller.Drop(watchKey)
		r.recount(r.memory.forget(req.NamespacedName).state, "")
		return ctrl.Result{}, nil
	}

	ledger, ledgerErr := LedgerOf(r.kind.Name, obj)
	routine := r.memory.begin(obj, ledger)
	leave, entered := r.lanes.enter(laneOf(obj, ledger, routine), req, ClusterOf(obj))
	if !entered {
		ctrl.LoggerFrom(ctx).V(5).Info("Parked behind the account's other objects")
		return ctrl.Result{RequeueAfter: parkedRecheck}, nil
	}
	defer leave()
	if routine {
		ctx = urgency.Routine(ctx)
	}
	r.Poller.Drop(watchKey)
	reads := &watch.Group{}
	after, err := r.pass(reads.Join(engine.WithCaller(ctx, r.name)), newDraft(r.client, &r.memory, obj), ledger, ledgerErr)
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return ctrl.Result{RequeueAfter: catchUp}, nil
	}
	if ctx.Err() != nil {
		return ctrl.Result{}, nil // The manager is stopping, and the next one takes it from here.
	}
	r.Poller.Watch(watchKey, reads, func() {
		r.memory.stir(req.NamespacedName)
		r.lanes.wake(req)
	})
	return ctrl.Result{RequeueAfter: after}, err
}

// pass returns when the next one is due. Its error is Kubernetes's; the cloud's go into conditions.
func (r *reconciler[O]) pass(ctx context.Context, d *draft[O], ledger *engine.Ledger, ledgerErr error) (time.Duration, error) {
	obj := d.obj
	job, err := r.kind.Begin(ctx, obj, ledger)
	if job == nil && err == nil {
		return 0, nil
	}
	if why, ok := errors.AsType[Unserved](err); ok {
		r.leaveAlone(ctx, obj, why)
		return 0, nil
	}
	noteProvisioned(obj)
	paused := isPaused(obj, job, err)
	r.kind.Conditions.SetPaused(obj, paused)
	if paused {
		r.count(obj, statePaused)
		return 0, d.commit(ctx)
	}
	if reading, ok := job.(Reading); ok {
		return r.read(ctx, d, reading)
	}

	result := r.work(ctx, d, job, ledger, errors.Join(ledgerErr, err))
	if d.err != nil {
		return 0, d.err
	}
	if job != nil {
		job.Report(result.outcomes)
		noteProvisioned(obj)
	}
	r.announce(ctx, obj, result.outcomes)
	r.kind.Conditions.Summarize(obj, result)
	if Deleting(obj) && result.converged() {
		controllerutil.RemoveFinalizer(obj, r.kind.Finalizer)
		err := d.commitEdits(ctx)
		if parting, ok := job.(Parting); ok && client.IgnoreNotFound(err) == nil {
			err = parting.Part(ctx)
		}
		return 0, err
	}
	err = d.commit(ctx)
	next := r.nextPass(ctx, obj, result)
	if perishable, ok := job.(Perishable); ok && perishable.ValidFor() > 0 {
		next = min(next, perishable.ValidFor())
	}
	return next, err
}

func isPaused(obj Object, job Job, beginErr error) bool {
	_, moving := obj.GetAnnotations()[deleteForMove]
	return moving || annotations.HasPaused(obj) || beginErr == nil && job.Paused()
}

// work runs the job, unless the pass has failed already, and turns any error into a result.
func (r *reconciler[O]) work(ctx context.Context, d *draft[O], job Job, ledger *engine.Ledger, err error) (result Result) {
	if err == nil {
		err = engine.Contain(func() (err error) {
			result, err = r.run(ctx, d, job, ledger)
			return err
		})
	}
	if err != nil {
		return failed(err)
	}
	return result
}

// run takes the object from its claim to the engine's outcomes.
func (r *reconciler[O]) run(ctx context.Context, d *draft[O], job Job, ledger *engine.Ledger) (Result, error) {
	place, err := job.Connect(ctx)
	if err != nil {
		return Result{}, err
	}
	if ledger == nil {
		if ledger, err = r.claim(ctx, d.obj, job); err != nil {
			return Result{}, err
		}
	}
	ledger.Place = place
	ledger.Hold.Released = d.obj.GetAnnotations()[engine.ReleaseAnnotation] == engine.ReleaseValue
	if err := d.hold(ctx, ledger, r.kind.Finalizer); err != nil {
		return Result{}, err
	}
	graph, err := job.Graph(ctx, ledger)
	if err != nil {
		return Result{}, err
	}
	pass := engine.Pass{
		Ledger: ledger, Save: d.saveLedger, Settle: r.Settle, DryRun: r.Previews != nil,
		Now: func() time.Time { return time.Now().UTC().Truncate(time.Millisecond) },
	}
	walk := pass.Apply
	if Deleting(d.obj) {
		walk = pass.Destroy
	}
	outcomes, err := walk(ctx, graph)
	return Result{outcomes: outcomes, walked: true, unheld: ledger.Hold.Released || len(ledger.Hold.Changes) == 0}, err
}

func (r *reconciler[O]) owner(obj O) string { return Owner(r.kind.Name, obj) }

func (r *reconciler[O]) claim(ctx context.Context, obj O, job Job) (*engine.Ledger, error) {
	// The UID of kube-system is the customary ID of a Kubernetes cluster.
	system, err := r.mint.Get(ctx, "", func(ctx context.Context) (*corev1.Namespace, error) {
		system := &corev1.Namespace{}
		return system, r.live.Get(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, system)
	})
	if err != nil {
		return nil, fmt.Errorf("identify the management cluster: %w", err)
	}
	traces, err := job.Traces(ctx, r.owner(obj))
	if err != nil {
		return nil, err
	}
	// Where a cluster has been given away, an ID or an endpoint in the spec may come from a copy of its files.
	handover := system.Annotations[engine.HandoverAnnotation]
	claimant := engine.Claimant{Owner: r.owner(obj), Mint: string(system.UID) + handover, Provisioned: job.Provisioned() && handover == ""}
	claimant.DryRun, claimant.Doubt = r.Previews != nil, time.Until(obj.GetCreationTimestamp().Add(r.Settle))
	_, copied := obj.GetAnnotations()[engine.LedgerAnnotation] // from another of Capstan's objects
	if heir, ok := job.(Heir); ok && !copied {
		claimant.Inherited = heir.Inherits(controllerutil.ContainsFinalizer(obj, r.kind.Finalizer))
	}
	if conditions, ok := r.kind.Conditions.(holder[O]); ok {
		claimant.Holding = conditions.Holding(obj) // `kubectl replace` takes the ledger, and leaves the status.
	}
	return claimant.Claim(traces)
}
