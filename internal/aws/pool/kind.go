// Package pool is the AWSMachinePool kind: its spec becomes a launch template and an Auto Scaling group, and each member
// of the group an AWSMachine.
package pool

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	kube "sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/identity"
	"github.com/capstan-infra/capstan/internal/aws/launch"
	"github.com/capstan-infra/capstan/internal/controller"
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
			return launch.WatchHome(b, accounts.Kube, func() kube.ObjectList { return &infrav1.AWSMachinePoolList{} }).
				Watches(&clusterv1.MachinePool{}, controller.Wake(infraName), controller.When(demands)).
				Watches(&infrav1.AWSMachine{}, controller.WhenGone(func(_ context.Context, m kube.Object) string { return poolOf(m) })).
				WatchesMetadata(&corev1.Secret{}, wakeReaders(accounts.Kube))
		},
		Begin: func(ctx context.Context, obj *infrav1.AWSMachinePool, ledger *engine.Ledger) (controller.Job, error) {
			return begin(ctx, accounts, obj, ledger)
		},
	}
}

func infraName(_ context.Context, p *clusterv1.MachinePool) string {
	if ref := p.Spec.Template.Spec.InfrastructureRef; ref.Kind == kindName {
		return ref.Name
	}
	return ""
}

// wakeReaders wakes the pools whose bootstrap data a Secret holds.
func wakeReaders(c kube.Reader) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, secret kube.Object) (requests []ctrl.Request) {
		var pools clusterv1.MachinePoolList
		if err := c.List(ctx, &pools, kube.InNamespace(secret.GetNamespace()), kube.UnsafeDisableDeepCopy); err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "Cannot list the MachinePools")
		}
		for _, p := range pools.Items {
			if name := infraName(ctx, &p); name != "" && aws.ToString(p.Spec.Template.Spec.Bootstrap.DataSecretName) == secret.GetName() {
				requests = append(requests, ctrl.Request{NamespacedName: kube.ObjectKey{Namespace: p.Namespace, Name: name}})
			}
		}
		return requests
	})
}

// ownerView is what matters about a MachinePool.
type ownerView struct {
	bootstrap, version string
	// zones are joined by spaces, which keeps the view comparable.
	zones    string
	replicas int32
	// external means that someone else scales the group.
	external bool
}

func demands(p *clusterv1.MachinePool) ownerView {
	machine := p.Spec.Template.Spec
	return ownerView{
		bootstrap: aws.ToString(machine.Bootstrap.DataSecretName), version: machine.Version, zones: strings.Join(p.Spec.FailureDomains, " "),
		replicas: *cmp.Or(p.Spec.Replicas, aws.Int32(1)), external: annotations.ReplicasManagedByExternalAutoscaler(p),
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
	owner    ownerView
	deleting bool
	// inherited means that another controller may have begun the work.
	inherited bool
	ledger    *engine.Ledger

	graph    *engine.Graph
	template *engine.Node[client.LaunchTemplate]
	group    *engine.Node[client.ScalingGroup]
}

func begin(ctx context.Context, accounts identity.Accounts, obj *infrav1.AWSMachinePool, ledger *engine.Ledger) (controller.Job, error) {
	j := &job{
		kube: accounts.Kube, obj: obj, spec: *obj.Spec.DeepCopy(), deleting: controller.Deleting(obj), ledger: ledger,
		inherited: ledger == nil && slices.Contains(obj.Finalizers, infrav1.MachinePoolFinalizer),
	}
	core, err := controller.Find[clusterv1.MachinePool](ctx, j.kube, obj.Namespace, controller.OwnerName(obj, "MachinePool"))
	if err != nil || core == nil && !j.deleting {
		return nil, err
	}
	j.core = cmp.Or(core, &clusterv1.MachinePool{})
	j.owner = demands(j.core)
	j.Home, err = launch.FindHome(ctx, accounts, obj.Namespace, cmp.Or(j.core.Spec.ClusterName, obj.Labels[clusterv1.ClusterNameLabel]), ledger)
	if err != nil {
		return nil, err
	}
	return j, nil
}

func (j *job) Provisioned() bool {
	return j.spec.ProviderID != "" || j.obj.Status.LaunchTemplateID != ""
}

func (j *job) Connect(ctx context.Context) (engine.Place, error) {
	return j.Home.Connect(ctx, j.Provisioned() || j.ledger != nil && len(j.ledger.Resources) > 0, j.deleting)
}
