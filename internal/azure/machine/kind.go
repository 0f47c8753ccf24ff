// Package machine is the AzureMachine kind: its spec becomes one VM, with its interfaces, its place behind the load
// balancers, its extensions and the role of its identity.
package machine

import (
	"cmp"
	"context"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
	corev1 "k8s.io/api/core/v1"
	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/home"
	"github.com/capstan-infra/capstan/internal/azure/identity"
	"github.com/capstan-infra/capstan/internal/azure/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// The topics of the graph's resources.
const (
	vmTopic        = string(infrav1.VMRunningCondition)
	interfaceTopic = string(infrav1.NetworkInterfacesReadyCondition)
	diskTopic      = string(infrav1.DisksReadyCondition)
	addressTopic   = string(infrav1.PublicIPsReadyCondition)
	ruleTopic      = string(infrav1.InboundNATRulesReadyCondition)
	setTopic       = string(infrav1.AvailabilitySetReadyCondition)
	extensionTopic = string(infrav1.BootstrapSucceededCondition)
	identityTopic  = string(infrav1.VMIdentitiesReadyCondition)
)

var topics = controller.Topics[*infrav1.AzureMachine]{
	topic(infrav1.VMRunningCondition, false, infrav1.WaitingForClusterInfrastructureReason, infrav1.WaitingForBootstrapDataReason),
	topic(infrav1.NetworkInterfacesReadyCondition, false),
	topic(infrav1.DisksReadyCondition, true),
	topic(infrav1.PublicIPsReadyCondition, false),
	topic(infrav1.InboundNATRulesReadyCondition, false),
	topic(infrav1.AvailabilitySetReadyCondition, false),
	topic(infrav1.RoleAssignmentReadyCondition, false),
	topic(infrav1.BootstrapSucceededCondition, false),
	topic(infrav1.VMIdentitiesReadyCondition, false, infrav1.UserAssignedIdentityMissingReason),
}

func topic(condition capi.ConditionType, always bool, reasons ...string) controller.Topic {
	return controller.Topic{
		Type: condition, Always: always, Waiting: infrav1.CreatingReason, Failed: infrav1.FailedReason,
		Reasons: append(reasons, infrav1.DeletionFailedReason),
	}
}

// Kind returns the AzureMachine kind.
func Kind(subscriptions identity.Subscriptions) controller.Kind[*infrav1.AzureMachine] {
	foresight := &resource.Foresight{}
	return controller.Kind[*infrav1.AzureMachine]{
		Name: infrav1.AzureMachineKind, Finalizer: infrav1.MachineFinalizer, Conditions: topics,
		New: func() *infrav1.AzureMachine { return &infrav1.AzureMachine{} },
		Watch: func(b *builder.Builder) *builder.Builder {
			return home.Watch(b, subscriptions.Kube, func() kube.ObjectList { return &infrav1.AzureMachineList{} }).
				Watches(&clusterv1.Machine{}, controller.Wake(controller.InfraOfMachine(infrav1.AzureMachineKind)), controller.When(viewOf))
		},
		Begin: func(ctx context.Context, obj *infrav1.AzureMachine, ledger *engine.Ledger) (controller.Job, error) {
			return begin(ctx, subscriptions, foresight, obj, ledger)
		},
	}
}

// ownerView is what matters about a Machine.
type ownerView struct {
	bootstrap, version, zone string
	// group is the MachineDeployment or the MachineSet.
	group        string
	controlPlane bool
}

func viewOf(m *clusterv1.Machine) ownerView {
	_, controlPlane := m.Labels[clusterv1.MachineControlPlaneLabel]
	return ownerView{
		bootstrap: client.Value(m.Spec.Bootstrap.DataSecretName), version: m.Spec.Version, zone: m.Spec.FailureDomain,
		group: cmp.Or(m.Labels[clusterv1.MachineDeploymentNameLabel], m.Labels[clusterv1.MachineSetNameLabel]), controlPlane: controlPlane,
	}
}

// job is one pass over an AzureMachine.
type job struct {
	*home.Home
	obj *infrav1.AzureMachine
	// spec is the object's as the pass began.
	spec     infrav1.AzureMachineSpec
	owner    ownerView
	deleting bool
	joined   bool
	ledger   *engine.Ledger
	// foresight is nil but in a dry run.
	foresight *resource.Foresight

	// name and group are the VM's.
	name, group string
	// existing is the machine's VM as the pass began, or nil.
	existing *resource.SeenVM
	// foreign means that another's VM has the name.
	foreign bool

	graph      *engine.Graph
	vm         *engine.Node[resource.SeenVM]
	interfaces []*engine.Node[resource.Seen[armnetwork.Interface]]
	addresses  engine.Ref[[]corev1.NodeAddress]
	// set is the ID of the availability set, if there is one.
	set string
	// finished is resolved once the VM has its role and its extensions.
	finished engine.Ref[struct{}]
}

func begin(ctx context.Context, subscriptions identity.Subscriptions, foresight *resource.Foresight, obj *infrav1.AzureMachine, ledger *engine.Ledger) (controller.Job, error) {
	j := &job{obj: obj, spec: *obj.Spec.DeepCopy(), deleting: controller.Deleting(obj), ledger: ledger}
	if engine.IsDryRun(ctx) {
		j.foresight = foresight
	}
	owner, err := controller.MachineOf(ctx, subscriptions.Kube, obj)
	if owner == nil {
		return nil, err
	}
	j.owner, j.joined = viewOf(owner), owner.Status.NodeRef.IsDefined()
	if j.Home, err = home.Find(ctx, subscriptions, obj.Namespace, owner.Spec.ClusterName, ledger); err != nil {
		return nil, err
	}
	delete(obj.Annotations, infrav1.BlockMoveAnnotation) // A pause leaves Capstan nothing to do that a move must wait for.
	return j, nil
}

// served reports whether the machine has had its VM.
func (j *job) served() bool { return client.Value(j.spec.ProviderID) != "" }

func (j *job) Provisioned() bool { return j.served() || j.obj.Status.VMState != nil }

// Inherits is false for a VM that has yet to be ready, since CAPZ gives it its role and its extensions last.
func (j *job) Inherits(hasFinalizer bool) bool {
	starting := j.obj.Status.VMState != nil && !j.obj.Status.Ready && !j.joined
	return hasFinalizer && j.served() && !starting
}

func (j *job) Connect(ctx context.Context) (engine.Place, error) {
	launched := j.served() || j.ledger != nil && j.ledger.Resources[vmKey].MayExist()
	place, err := j.Home.Connect(ctx, launched, j.deleting)
	if err == nil {
		err = j.locate()
	}
	return place, err
}

func (j *job) Traces(ctx context.Context, owner string) ([]engine.Trace, error) {
	return resource.Traces(ctx, j.Subscription, owner, j.traced()...)
}

// traced returns the collections that Traces lists.
func (j *job) traced() []string {
	s, group := j.Subscription, j.Subscription.GroupID(j.group)
	collections := []string{s.VMs.In(group), s.Interfaces.In(group)}
	if j.spec.AllocatePublicIP {
		collections = append(collections, s.PublicIPs.In(group))
	}
	return collections
}
