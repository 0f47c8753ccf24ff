package pool

import (
	"cmp"
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/pool/rollout"
	"github.com/capstan-infra/capstan/internal/azure/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/controller/members"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Azure does not tell which model an instance was made from, so its member has a stamp. No model is written while an
// instance lacks one; hence an instance without one is of the scale set's present model.
const (
	// modelAnnotation holds the version of the model, or one of the words below.
	modelAnnotation = "capstan.infra/model"
	// dataAnnotation holds the hash of the bootstrap data in that model. An instance that predates its stamp has none.
	dataAnnotation = "capstan.infra/bootstrap-data"
	// vmAnnotation holds the instance's VM ID.
	vmAnnotation = "capstan.infra/vm-id"

	inheritedModel = "inherited"
	editedModel    = "edited"
	// supersededModel is that of an instance which CAPZ had yet to replace at the takeover.
	supersededModel = "superseded"
)

func madeFrom(m *infrav1.AzureMachinePoolMachine) string { return m.Annotations[modelAnnotation] }

func versionOf(set resource.ScaleSetState) string { return cmp.Or(set.Version(), inheritedModel) }

// standsFor is false for a later instance with the same ID.
func standsFor(m *infrav1.AzureMachinePoolMachine, instance resource.Instance) bool {
	return strings.EqualFold(resourceID(m.Spec.ProviderID), instance.ID) && cmp.Or(m.Annotations[vmAnnotation], instance.VMID) == instance.VMID
}

func isMarked(obj metav1.Object) bool {
	_, marked := obj.GetAnnotations()[clusterv1.DeleteMachineAnnotation]
	return marked
}

// roster is a scale set's instances, and the objects that stand for them.
type roster struct {
	members.Roll[*infrav1.AzureMachinePoolMachine]
	set     resource.ScaleSetState
	entries []entry
	// vacant are the objects whose instance is not listed.
	vacant []*infrav1.AzureMachinePoolMachine
}

// entry is an instance with its object, which may be nil, and what its Machine says.
type entry struct {
	resource.Instance
	obj *infrav1.AzureMachinePoolMachine
	machineView
}

func (j *job) listMembers(ctx context.Context) (none members.Roll[*infrav1.AzureMachinePoolMachine], _ error) {
	var list infrav1.AzureMachinePoolMachineList
	if err := j.kube.List(ctx, &list, kube.InNamespace(j.Namespace), kube.UnsafeDisableDeepCopy); err != nil {
		return none, controller.Transient("list the "+memberKind+"s", err)
	}
	return members.RollOf(ctx, j.kube, j.obj, kindName, j.core, list.Items)
}

func (j *job) readRoster(ctx context.Context) (roster, error) {
	set, err := resource.ReadScaleSet(ctx, j.Subscription, j.set.Outcome().ID)
	if err != nil {
		return roster{}, err
	}
	roll, err := j.listMembers(ctx)
	have := roster{Roll: roll, set: set, vacant: slices.Clone(roll.Objects)}
	for _, instance := range set.Instances {
		e := entry{Instance: instance}
		if at := slices.IndexFunc(have.vacant, func(m *infrav1.AzureMachinePoolMachine) bool { return standsFor(m, instance) }); at >= 0 {
			e.obj, e.machineView = have.vacant[at], viewOf(have.Machines.Of(have.vacant[at]))
			have.vacant = slices.Delete(have.vacant, at, at+1)
		}
		have.entries = append(have.entries, e)
	}
	return have, err
}

func (e entry) leaving() bool {
	return e.Deleting() || e.deleting || e.obj != nil && controller.Deleting(e.obj)
}

func (e entry) stamped() bool { return e.obj != nil && madeFrom(e.obj) != "" }

func (have roster) outdated(e entry) bool {
	return e.stamped() && madeFrom(e.obj) != versionOf(have.set)
}

// where returns the entries that match.
func (have roster) where(matches func(entry) bool) []entry {
	return lists.Where(have.entries, matches)
}

func (have roster) forRollout() []rollout.Member {
	all := make([]rollout.Member, len(have.entries))
	for i, e := range have.entries {
		all[i] = rollout.Member{Name: e.ID, Health: e.health, Outdated: have.outdated(e), Failed: e.Failed(), Leaving: e.leaving()}
		if e.obj != nil {
			all[i].Created, all[i].Marked = e.obj.CreationTimestamp.Time, e.marked || isMarked(e.obj)
		}
	}
	return all
}

// machineView is what matters about a member's Machine. Cluster API keeps the Node's state there, which saves us a
// client for the workload cluster.
type machineView struct {
	deleting, marked bool
	node, version    string
	health           rollout.Health
	// lost means that the Node has been deleted.
	lost bool
}

// viewOf takes nil for a member that has no Machine.
func viewOf(m *clusterv1.Machine) machineView {
	if m == nil {
		return machineView{}
	}
	view := machineView{deleting: controller.Deleting(m), marked: isMarked(m), node: m.Status.NodeRef.Name}
	if m.Status.NodeInfo != nil {
		view.version = m.Status.NodeInfo.KubeletVersion
	}
	at := slices.IndexFunc(m.Status.Conditions, func(c metav1.Condition) bool { return c.Type == clusterv1.MachineNodeReadyCondition })
	if at < 0 {
		if m.Spec.ProviderID != "" { // It has been moved or restored, and its status is yet to be rebuilt.
			view.health = rollout.Unknown
		}
		return view
	}
	switch c := m.Status.Conditions[at]; {
	case c.Status == metav1.ConditionTrue:
		view.health = rollout.Ready
	case c.Reason == clusterv1.MachineNodeConnectionDownReason, c.Reason == clusterv1.MachineNodeInternalErrorReason:
		view.health = rollout.Unknown
	case c.Reason == clusterv1.MachineNodeDeletedReason:
		view.lost = true
	}
	return view
}
