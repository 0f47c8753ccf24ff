// Package machine is the AWSMachine kind: its spec becomes one instance, with its bootstrap data and its place behind the
// control plane's load balancers.
package machine

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/identity"
	"github.com/capstan-infra/capstan/internal/aws/launch"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

const kindName = "AWSMachine"

// The topics of the graph's resources.
const (
	instanceTopic = string(infrav1.InstanceReadyCondition)
	groupTopic    = string(infrav1.SecurityGroupsReadyCondition)
	balancerTopic = string(infrav1.ELBAttachedCondition)
	hostTopic     = string(infrav1.DedicatedHostReleaseCondition)
)

var topics = controller.Topics[*infrav1.AWSMachine]{
	{
		Type: infrav1.InstanceReadyCondition, Waiting: infrav1.InstanceProvisionStartedReason, Failed: infrav1.InstanceProvisionFailedReason,
		Reasons: []string{
			infrav1.WaitingForClusterInfrastructureReason, infrav1.WaitingForBootstrapDataReason, infrav1.InstanceNotReadyReason,
			infrav1.InstanceStoppedReason, infrav1.InstanceTerminatedReason, infrav1.InstanceNotFoundReason,
		},
	},
	{Type: infrav1.SecurityGroupsReadyCondition, Failed: infrav1.SecurityGroupsFailedReason},
	{Type: infrav1.ELBAttachedCondition, Failed: infrav1.ELBAttachFailedReason, Reasons: []string{infrav1.ELBDetachFailedReason, infrav1.DeletedReason}},
	{Type: infrav1.DedicatedHostReleaseCondition, Failed: infrav1.DedicatedHostReleaseFailedReason, Reasons: []string{infrav1.DedicatedHostReleaseFailedReason}},
}

// Kind returns the AWSMachine kind.
func Kind(accounts identity.Accounts) controller.Kind[*infrav1.AWSMachine] {
	return controller.Kind[*infrav1.AWSMachine]{
		Name: kindName, Finalizer: infrav1.MachineFinalizer, Conditions: topics,
		New: func() *infrav1.AWSMachine { return &infrav1.AWSMachine{} },
		Watch: func(b *builder.Builder) *builder.Builder {
			return launch.WatchHome(b, accounts.Kube, func() kube.ObjectList { return &infrav1.AWSMachineList{} }).
				Watches(&clusterv1.Machine{}, controller.Wake(controller.InfraOfMachine(kindName)), controller.When(progress))
		},
		Begin: func(ctx context.Context, obj *infrav1.AWSMachine, ledger *engine.Ledger) (controller.Job, error) {
			return begin(ctx, accounts, obj, ledger)
		},
	}
}

// ownerView is what matters about a Machine.
type ownerView struct {
	bootstrap, version, zone       string
	joined, deleting, controlPlane bool
}

func progress(m *clusterv1.Machine) ownerView {
	_, controlPlane := m.Labels[clusterv1.MachineControlPlaneLabel]
	return ownerView{
		bootstrap: aws.ToString(m.Spec.Bootstrap.DataSecretName), version: m.Spec.Version, zone: m.Spec.FailureDomain,
		joined: m.Status.NodeRef.IsDefined(), deleting: controller.Deleting(m), controlPlane: controlPlane,
	}
}

// job is one pass over an AWSMachine.
type job struct {
	*launch.Home
	obj *infrav1.AWSMachine
	// spec is the object's as the pass began.
	spec      infrav1.AWSMachineSpec
	owner     ownerView
	ownerName string
	deleting  bool
	// inherited means that another controller may have begun the work.
	inherited bool
	// recovered means that this pass rebuilt a lost ledger.
	recovered bool
	// behind means that the ledger knows of no launch although the Node has joined, as after a restore of an early backup.
	behind bool
	ledger *engine.Ledger

	graph    *engine.Graph
	instance *engine.Node[client.Instance]
	groups   engine.Ref[launch.Groups]
	domain   engine.Ref[string]
	host     *engine.Node[client.Host]
	// public is unresolved while the instance lacks the Elastic IP that it is to have.
	public engine.Ref[string]
	// candidates are the subnets that the instance and its host may go to, by key.
	candidates map[string]engine.Ref[[]launch.Subnet]
}

func begin(ctx context.Context, accounts identity.Accounts, obj *infrav1.AWSMachine, ledger *engine.Ledger) (controller.Job, error) {
	j := &job{
		obj: obj, spec: *obj.Spec.DeepCopy(), ownerName: controller.OwnerName(obj, "Machine"), deleting: controller.Deleting(obj), ledger: ledger,
		inherited: ledger == nil && slices.Contains(obj.Finalizers, infrav1.MachineFinalizer),
	}
	owner, err := controller.MachineOf(ctx, accounts.Kube, obj)
	if owner == nil {
		return nil, err
	}
	j.owner = progress(owner)
	if j.Home, err = launch.FindHome(ctx, accounts, obj.Namespace, owner.Spec.ClusterName, ledger); err != nil {
		return nil, err
	}
	return j, nil
}

// knownID returns the instance that the spec names.
func (j *job) knownID() string {
	return convention.InstanceID(aws.ToString(j.spec.ProviderID))
}

func (j *job) Provisioned() bool { return j.knownID() != "" || j.obj.Status.InstanceState != nil }

// Inherits is false while the instance is starting, since CAPA gives it its groups and its address only after that.
func (j *job) Inherits(hasFinalizer bool) bool {
	state := j.obj.Status.InstanceState
	starting := state != nil && *state == infrav1.InstanceStatePending && !j.owner.joined
	return hasFinalizer && j.knownID() != "" && !starting
}

func (j *job) Connect(ctx context.Context) (engine.Place, error) {
	launched := j.knownID() != "" || j.ledger != nil && j.ledger.Resources[resource.SortInstance].MayExist()
	return j.Home.Connect(ctx, launched, j.deleting)
}

func (j *job) Traces(ctx context.Context, owner string) ([]engine.Trace, error) {
	tracers := []resource.Tracer{resource.InstanceTracer(j.Account, j.Provisioned() || j.inherited)}
	if j.spec.DynamicHostAllocation != nil {
		tracers = append(tracers, resource.HostTracer(j.Account))
	}
	if j.spec.ElasticIPPool != nil {
		tracers = append(tracers, j.addressTracers()...)
	}
	if j.inherited && j.knownID() == "" {
		// CAPA may have launched it and stopped before writing that down. This tag survives a custom Name.
		tracers = append(tracers, resource.Inheritance(j.Account.Instances, resource.SortInstance,
			client.Tags{j.Name.OwnerKey(): convention.Owned, convention.MachineTag: j.machineName()},
			client.Filter("instance-state-name", "pending", "running", "stopping", "stopped")))
	}
	traces, err := resource.Traces(ctx, owner, tracers...)
	j.recovered = slices.ContainsFunc(traces, func(t engine.Trace) bool { return t.Claim != "" })
	return traces, err
}

func (j *job) machineName() string { return j.Namespace + "/" + j.ownerName }
