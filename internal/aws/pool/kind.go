// Package pool is the AWSMachinePool kind: its spec becomes a launch template and an Auto Scaling group, and each member
// of the group an AWSMachine.
package pool

import (
	"context"
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/identity"
	"github.com/capstan-infra/capstan/internal/aws/launch"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/controller/members"
	"github.com/capstan-infra/capstan/internal/engine"
)

const (
	kindName    = "AWSMachinePool"
	machineKind = "AWSMachine"
)

// The topics of the graph's resources.
const (
	groupTopic    = string(infrav1.ASGReadyCondition)
	templateTopic = string(infrav1.LaunchTemplateReadyCondition)
	rollTopic     = string(infrav1.PostLaunchTemplateUpdateOperationCondition)
	hookTopic     = string(infrav1.LifecycleHookReadyCondition)
)

var topics = controller.Topics[*infrav1.AWSMachinePool]{
	{
		Type: infrav1.ASGReadyCondition, Failed: infrav1.ASGProvisionFailedReason,
		Reasons: []string{
			infrav1.WaitingForClusterInfrastructureReason, infrav1.WaitingForBootstrapDataReason, infrav1.ASGNotFoundReason, infrav1.ASGDeletionInProgressReason,
		},
	},
	{
		Type: infrav1.LaunchTemplateReadyCondition, Failed: infrav1.LaunchTemplateReconcileFailedReason,
		Reasons: []string{
			infrav1.WaitingForClusterInfrastructureReason, infrav1.WaitingForBootstrapDataReason, infrav1.LaunchTemplateNotFoundReason,
			infrav1.LaunchTemplateCreateFailedReason, infrav1.NitroEnclaveEdgeZoneUnsupportedReason,
		},
	},
	{Type: infrav1.PostLaunchTemplateUpdateOperationCondition, Failed: infrav1.PostLaunchTemplateUpdateOperationFailedReason},
	{Type: infrav1.LifecycleHookReadyCondition, Failed: infrav1.LifecycleHookFailedReason},
}

// Kind returns the AWSMachinePool kind.
func Kind(accounts identity.Accounts) controller.Kind[*infrav1.AWSMachinePool] {
	return controller.Kind[*infrav1.AWSMachinePool]{
		Name: kindName, Finalizer: infrav1.MachinePoolFinalizer, Conditions: topics,
		New: func() *infrav1.AWSMachinePool { return &infrav1.AWSMachinePool{} },
		Watch: func(b *builder.Builder) *builder.Builder {
			b = launch.WatchHome(b, accounts.Kube, func() kube.ObjectList { return &infrav1.AWSMachinePoolList{} })
			return members.WatchOwners(b, kindName).
				Watches(&infrav1.AWSMachine{}, controller.WhenGone(func(_ context.Context, m kube.Object) string { return members.PoolOf(m, kindName) }))
		},
		Begin: func(ctx context.Context, obj *infrav1.AWSMachinePool, ledger *engine.Ledger) (controller.Job, error) {
			return begin(ctx, accounts, obj, ledger)
		},
	}
}

// job is one pass over an AWSMachinePool.
type job struct {
	*launch.Home
	kube kube.Client
	obj  *infrav1.AWSMachinePool
	// spec is the object's as the pass began.
	spec     infrav1.AWSMachinePoolSpec
	core     *clusterv1.MachinePool
	owner    members.Demands
	deleting bool
	// inherited means that another controller may have begun the work.
	inherited bool
	// foreign means that the spec names a group which carries a claim.
	foreign bool
	ledger  *engine.Ledger

	graph    *engine.Graph
	template *engine.Node[client.LaunchTemplate]
	group    *engine.Node[client.ScalingGroup]
}

func begin(ctx context.Context, accounts identity.Accounts, obj *infrav1.AWSMachinePool, ledger *engine.Ledger) (controller.Job, error) {
	j := &job{
		kube: accounts.Kube, obj: obj, spec: *obj.Spec.DeepCopy(), deleting: controller.Deleting(obj), ledger: ledger,
		inherited: ledger == nil && slices.Contains(obj.Finalizers, infrav1.MachinePoolFinalizer),
	}
	core, err := members.OwnerOf(ctx, j.kube, obj)
	if core == nil {
		return nil, err
	}
	j.core, j.owner = core, members.DemandsOf(core)
	j.Home, err = launch.FindHome(ctx, accounts, obj.Namespace, core.Spec.ClusterName, ledger)
	if err != nil {
		return nil, err
	}
	return j, nil
}

func (j *job) Provisioned() bool {
	return j.spec.ProviderID != "" || j.obj.Status.LaunchTemplateID != ""
}

func (j *job) Inherits(hasFinalizer bool) bool {
	return hasFinalizer && j.spec.ProviderID != "" && !j.foreign
}

func (j *job) Connect(ctx context.Context) (engine.Place, error) {
	return j.Home.Connect(ctx, j.Provisioned() || j.ledger != nil && len(j.ledger.Resources) > 0, j.deleting)
}
