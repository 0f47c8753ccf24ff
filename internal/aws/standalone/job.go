package standalone

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/aws/tenancy"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// job is one pass over one object.
type job[O Typed[O], T any] struct {
	*env
	kind   Kind[O, T]
	obj    O
	ledger *engine.Ledger

	access tenancy.Access
	// unseen means that the object is deleted without a look at AWS.
	unseen bool
	// resolved is the object with the values of its references. They are never stored.
	resolved   O
	references *resolution
	// adopting is the ID of the resource that this pass adopts.
	adopting string
	node     *engine.Node[client.Item[T]]
	// replaceable means that node is made again if it is gone.
	replaceable bool
}

func readOnly(obj Object) bool { return isOn(obj, services.ReadOnlyAnnotation) }

func (j *job[O, T]) Paused() bool { return false }

func (j *job[O, T]) Provisioned() bool {
	return *j.obj.Common().ID != "" || controllerutil.ContainsFinalizer(j.obj, j.kind.finalizer())
}

// Inherits counts an ID without a finalizer too, which ACK leaves after a failed call. An adoption is no takeover.
func (j *job[O, T]) Inherits(hasFinalizer bool) bool {
	return j.adopting == "" && (hasFinalizer || *j.obj.Common().ID != "" && !isAdopted(j.obj))
}

// record is what the ledger knows of the object's own resource.
func (j *job[O, T]) record() engine.Record {
	if j.ledger == nil {
		return engine.Record{}
	}
	return j.ledger.Resources[j.kind.Sort]
}

// knownID returns the ID that the object shows outside its ledger.
func (j *job[O, T]) knownID() string {
	id := cmp.Or(j.adopting, *j.obj.Common().ID)
	if id == "" && isAdopted(j.obj) { // The status is lost.
		asked, _ := askedAdoption(j.obj, j.kind.IDField)
		return asked.id
	}
	return id
}

func (j *job[O, T]) Connect(ctx context.Context) (engine.Place, error) {
	err := j.open(ctx)
	if controller.Deleting(j.obj) {
		j.resolved, _ = j.kind.resolve(ctx, j.finder, j.obj)
		if err != nil && j.mayLeaveUnseen(err) {
			j.unseen, err = true, nil
		}
		return j.access.Place, err
	}
	if err == nil {
		err = j.adopt(ctx)
	}
	if err != nil {
		return engine.Place{}, err
	}
	if err := j.resolve(ctx); j.record().MayExist() || j.knownID() != "" {
		return j.access.Place, nil // The resource needs its finalizer, so Graph reports the references.
	} else if err != nil {
		return engine.Place{}, err
	}
	var report admit.Report
	if j.kind.judge(&report, j.obj); len(report.Errors()) > 0 {
		return engine.Place{}, invalid("%w", report.Errors().ToAggregate())
	}
	return j.access.Place, nil
}

// mayLeaveUnseen reports whether an object that has no way to AWS may go all the same, since it has nothing to delete.
func (j *job[O, T]) mayLeaveUnseen(err error) bool {
	if j.ledger != nil && !j.record().MayExist() && j.knownID() == "" {
		return true
	}
	return (j.access.Retain || readOnly(j.obj)) && engine.Classify(err).Class.NeedsUser()
}

func (j *job[O, T]) open(ctx context.Context) (err error) {
	request, status := tenancy.Request{Object: j.obj, Kind: j.kind.Name}, j.obj.Common().Status
	if j.record().MayExist() {
		request.Region, request.Account = j.ledger.Place.Region, j.ledger.Place.Account
	} else if where := status.ACKResourceMetadata; where != nil && *j.obj.Common().ID != "" {
		request.Region, request.Account = where.Region, where.OwnerAccountID
	}
	if where := status.ACKResourceMetadata; where != nil {
		request.Stated = where.OwnerAccountID
	}
	j.access, err = j.Tenants.Open(ctx, request)
	setIf(j.access.Selected != "", &status.Conditions, services.Condition{
		Type: services.RoleSelectedCondition, Status: corev1.ConditionTrue, Reason: "Selected", Message: j.access.Selected,
	})
	return err
}

// resolve returns the faults of the references that the whole object waits for.
func (j *job[O, T]) resolve(ctx context.Context) error {
	j.resolved, j.references = j.kind.resolve(ctx, j.finder, j.obj)
	j.references.report(&j.obj.Common().Status.Conditions)
	return joined(j.references.faults)
}

func (j *job[O, T]) Traces(ctx context.Context, owner string) ([]engine.Trace, error) {
	if j.unseen {
		return nil, nil
	}
	id, phase := j.knownID(), j.kind.phase
	if id == "" && j.kind.Life != nil {
		phase = j.kind.Life
	}
	traces, err := resource.TableTracer(j.kind.Table(j.access.Account), phase)(ctx, owner)
	if err != nil {
		return nil, err
	}
	if id != "" {
		// What an earlier object of this name left behind must not stand in for the resource that this one names.
		if traces = lists.Where(traces, func(t engine.Trace) bool { return t.ID == id }); len(traces) == 0 && j.adopting != "" {
			return []engine.Trace{{Key: j.kind.Sort, ID: id}}, nil
		}
		return traces, nil
	}
	if _, copied := j.obj.GetAnnotations()[engine.LedgerAnnotation]; len(traces) == 0 && (isAdopted(j.obj) || j.Provisioned() && !copied) {
		return j.recoverID(ctx)
	}
	return traces, nil
}

// recoverID serves an object from ACK that has lost its status, the only place where ACK keeps the ID.
func (j *job[O, T]) recoverID(ctx context.Context) ([]engine.Trace, error) {
	if j.kind.Find != nil && hasSpec(j.obj) {
		id, err := j.kind.Find(ctx, j.access.Account, j.resolved)
		if id != "" && err == nil {
			_, err = j.kind.examine(ctx, j.env, j.access.Account, j.obj, adoption{id: id})
			if !engine.HasReason(err, engine.ReasonClaimed) || !controller.Deleting(j.obj) {
				return []engine.Trace{{Key: j.kind.Sort, ID: id}}, err
			}
		} else if !controller.Deleting(j.obj) && (err != nil || !isAdopted(j.obj)) {
			return nil, err
		}
	}
	if controller.Deleting(j.obj) {
		return nil, nil
	}
	return nil, engine.Block(reasonIDLost, "the object has had a resource, but its ID is lost, so a new one might be a second. "+
		"Remove the finalizer and the annotation %s: with the annotations %s: %s and %s: '{%q: \"<ID>\"}' the old one is used, and without them a new one is made",
		services.AdoptedAnnotation, services.AdoptionPolicyAnnotation, services.AdoptOrCreatePolicy, services.AdoptionFieldsAnnotation, j.kind.IDField)
}

func (j *job[O, T]) Graph(_ context.Context, ledger *engine.Ledger) (*engine.Graph, error) {
	j.ledger = ledger
	g, account := &engine.Graph{}, j.access.Account
	if j.unseen {
		return g, nil
	}
	if j.references != nil && len(j.references.faults) > 0 {
		return nil, joined(j.references.faults)
	}
	if controller.Deleting(j.obj) && (j.access.Retain || readOnly(j.obj)) {
		engine.Add(g, j.kind.Sort, "", resource.Retained[T]{Account: account, ID: j.knownID(), Table: j.kind.Table(account), Status: j.kind.phase})
		return g, nil
	}
	plan := Plan{Graph: g, Ledger: ledger, sort: j.kind.Sort, Late: engine.Known(0), Inherited: j.inherited(), Base: resource.Base{
		Account: account, ID: j.knownID(), Irreplaceable: j.irreplaceable(), Tags: j.tags(),
	}}
	if j.references != nil && len(j.references.lateFaults) > 0 {
		plan.Late = engine.Lookup(g, "references", "", engine.Failing[struct{}](joined(j.references.lateFaults)))
	}
	j.node, j.replaceable = j.kind.Graph(plan, j.resolved), plan.Base.Irreplaceable == ""
	engine.Lookup(g, "status", "", j.describeFound, engine.Known(0).After(g.Everything()).Tried())
	return g, nil
}

// inherited reports whether the resource is one that Capstan did not make.
func (j *job[O, T]) inherited() bool {
	if record := j.record(); record.MayExist() {
		return record.Inherited || isAdopted(j.obj)
	}
	return j.knownID() != ""
}

// irreplaceable tells the user the way out if the resource is not to be made again once it is gone.
func (j *job[O, T]) irreplaceable() string {
	switch {
	case isAdopted(j.obj):
		return "an adopted resource is never made again; delete this object"
	// ACK fails for good over most resources that are deleted behind its back. A takeover must not bring them back.
	case j.knownID() != "" && !j.record().Seen && j.record().Attempt == 0 && j.ledger.Retired == 0:
		return "it was gone before Capstan took the object over; delete the object, and apply it again for a new one"
	default:
		return ""
	}
}

// Report forgets the ID of a resource that is gone and will be made again, so that nothing is built on it meanwhile.
func (j *job[O, T]) Report([]engine.Outcome) {
	if !j.replaceable {
		return
	}
	if err := j.node.Outcome().Err; err != nil && err.Reason == engine.ReasonGone {
		*j.obj.Common().ID = ""
	}
}
