// Package pool is the AzureMachinePool kind, whose spec becomes a scale set, and the AzureMachinePoolMachine kind, which
// stands for one of its instances.
package pool

import (
	"context"
	"fmt"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/home"
	"github.com/capstan-infra/capstan/internal/azure/identity"
	"github.com/capstan-infra/capstan/internal/azure/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/controller/members"
	"github.com/capstan-infra/capstan/internal/engine"
)

const (
	kindName   = infrav1.AzureMachinePoolKind
	memberKind = infrav1.AzureMachinePoolMachineKind
)

// The topics of the graph's resources.
const (
	runningTopic = string(infrav1.ScaleSetRunningCondition)
	sizeTopic    = string(infrav1.ScaleSetDesiredReplicasCondition)
	modelTopic   = string(infrav1.ScaleSetModelUpdatedCondition)
	writeTopic   = string(infrav1.BootstrapSucceededCondition)
)

var waitingReasons = []string{infrav1.WaitingForClusterInfrastructureReason, infrav1.WaitingForBootstrapDataReason}

var topics = controller.Topics[*infrav1.AzureMachinePool]{
	{
		Type: infrav1.ScaleSetRunningCondition, Waiting: infrav1.ScaleSetCreatingReason, Failed: infrav1.ScaleSetProvisionFailedReason,
		Reasons: append([]string{infrav1.ScaleSetDeletingReason, infrav1.DeletionFailedReason}, waitingReasons...),
	},
	{
		Type: infrav1.ScaleSetDesiredReplicasCondition, Waiting: infrav1.ScaleSetScalingUpReason, Failed: infrav1.FailedReason,
		Reasons: []string{infrav1.ScaleSetScalingDownReason},
	},
	{Type: infrav1.ScaleSetModelUpdatedCondition, Waiting: infrav1.ScaleSetModelOutOfDateReason, Failed: infrav1.FailedReason},
	{Type: infrav1.BootstrapSucceededCondition, Waiting: infrav1.UpdatingReason, Failed: infrav1.FailedReason, Reasons: waitingReasons},
	{Type: infrav1.RoleAssignmentReadyCondition, Waiting: infrav1.CreatingReason, Failed: infrav1.FailedReason},
}

// Options are the settings of the AzureMachinePool kind.
type Options struct {
	// KeepOutdated means that no instance is replaced for being outdated.
	KeepOutdated bool
}

// Kind returns the AzureMachinePool kind.
func Kind(subscriptions identity.Subscriptions, opts Options) controller.Kind[*infrav1.AzureMachinePool] {
	c := subscriptions.Kube
	return controller.Kind[*infrav1.AzureMachinePool]{
		Name: kindName, Finalizer: infrav1.MachinePoolFinalizer, Conditions: topics,
		New: func() *infrav1.AzureMachinePool { return &infrav1.AzureMachinePool{} },
		Watch: func(b *builder.Builder) *builder.Builder {
			return members.WatchOwners(home.Watch(b, c, func() kube.ObjectList { return &infrav1.AzureMachinePoolList{} }), kindName).
				Watches(&infrav1.AzureMachinePoolMachine{}, controller.Wake(poolOf), controller.When(func(m *infrav1.AzureMachinePoolMachine) string {
					return fmt.Sprint(controller.Deleting(m), isMarked(m), madeFrom(m), m.Status.Ready)
				})).
				Watches(&clusterv1.Machine{}, controller.Wake(func(ctx context.Context, m *clusterv1.Machine) string {
					owner, _ := controller.Find[clusterv1.MachinePool](ctx, c, m.Namespace, controller.OwnerName(m, "MachinePool")) // The cache has it or not.
					return members.InfraName(owner, kindName)
				}), controller.When(viewOf))
		},
		Begin: func(ctx context.Context, obj *infrav1.AzureMachinePool, ledger *engine.Ledger) (controller.Job, error) {
			return begin(ctx, subscriptions, opts, obj, ledger)
		},
	}
}

func poolOf(_ context.Context, m *infrav1.AzureMachinePoolMachine) string {
	return members.PoolOf(m, kindName)
}

// job is one pass over an AzureMachinePool.
type job struct {
	*home.Home
	Options
	kube     kube.Client
	obj      *infrav1.AzureMachinePool
	core     *clusterv1.MachinePool
	owner    members.Demands
	deleting bool
	ledger   *engine.Ledger
	// review is the model's, as the pass began.
	review engine.Review
	// dry means that the pass is a dry run, which also lists what has to wait for its earlier changes.
	dry bool

	set   *engine.Node[resource.Seen[scaleSet]]
	role  *engine.Node[resource.Grant]
	model engine.Ref[resource.ScaleSetModel]
	// roster is the pool as the pass first saw it.
	roster *engine.Node[roster]
	// image and subnet are what the model was built from.
	image  infrav1.Image
	subnet string
}

func begin(ctx context.Context, subscriptions identity.Subscriptions, opts Options, obj *infrav1.AzureMachinePool, ledger *engine.Ledger) (controller.Job, error) {
	j := &job{Options: opts, kube: subscriptions.Kube, obj: obj, deleting: controller.Deleting(obj), ledger: ledger}
	core, err := members.OwnerOf(ctx, j.kube, obj)
	if core == nil {
		return nil, err
	}
	j.core, j.owner = core, members.DemandsOf(core)
	if j.Home, err = home.Find(ctx, subscriptions, obj.Namespace, core.Spec.ClusterName, ledger); err != nil {
		return nil, err
	}
	delete(obj.Annotations, infrav1.BlockMoveAnnotation) // CAPZ set it, and `clusterctl move` would wait for it to go.
	return j, nil
}

func (j *job) Provisioned() bool { return j.obj.Spec.ProviderID != "" }

// Inherits is false for a scale set that is being made, since CAPZ gives it its role last.
func (j *job) Inherits(hasFinalizer bool) bool {
	return hasFinalizer && j.Provisioned() && client.Value(j.obj.Status.ProvisioningState) != infrav1.Creating
}

func (j *job) Connect(ctx context.Context) (engine.Place, error) {
	return j.Home.Connect(ctx, j.Provisioned() || j.ledger.Holder() != "", j.deleting)
}

func (j *job) Traces(ctx context.Context, owner string) ([]engine.Trace, error) {
	s := j.Subscription
	return resource.Traces(ctx, s, owner, s.ScaleSets.In(s.GroupID(j.Place.Group)))
}
