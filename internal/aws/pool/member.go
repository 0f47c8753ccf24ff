package pool

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/identity"
	"github.com/capstan-infra/capstan/internal/aws/launch"
	"github.com/capstan-infra/capstan/internal/aws/lookup"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/controller/members"
	"github.com/capstan-infra/capstan/internal/engine"
)

const (
	instanceTopic = string(infrav1.InstanceReadyCondition)
	// groupAnnotation on a member's AWSMachine names its group.
	groupAnnotation = "capstan.infra/scaling-group"
)

// WithMembers returns the AWSMachine kind, with a job of their own for the AWSMachines that stand for a pool's members.
func WithMembers(kind controller.Kind[*infrav1.AWSMachine], accounts identity.Accounts) controller.Kind[*infrav1.AWSMachine] {
	ordinary := kind.Begin
	kind.Begin = func(ctx context.Context, obj *infrav1.AWSMachine, ledger *engine.Ledger) (controller.Job, error) {
		if !members.IsMember(obj, kindName) {
			return ordinary(ctx, obj, ledger)
		}
		home, err := launch.FindHome(ctx, accounts, obj.Namespace, obj.Labels[clusterv1.ClusterNameLabel], ledger)
		if err != nil {
			return nil, err
		}
		return &member{Home: home, obj: obj, id: instanceOf(obj), group: obj.Annotations[groupAnnotation]}, nil
	}
	return kind
}

func isAlive(instance client.Instance) bool {
	phase, _ := resource.InstanceStatus(instance.AWS)
	return instance.ID != "" && phase < engine.Deleting
}

// isActive is false also for a stopped instance, such as one that went back to a warm pool.
func isActive(instance client.Instance) bool {
	phase, _ := resource.InstanceStatus(instance.AWS)
	return instance.ID != "" && phase < engine.Stalled
}

// member is one pass over the AWSMachine of a pool's member. It shows the instance and never changes it, but deleting
// the object terminates it.
type member struct {
	*launch.Home
	obj *infrav1.AWSMachine
	id  string
	// group is empty for an AWSMachine that CAPA made.
	group string

	// instance is empty unless the pass has seen it.
	instance client.Instance
	domain   engine.Ref[string]
}

func (m *member) Connect(ctx context.Context) (engine.Place, error) {
	return m.Home.Connect(ctx, true, controller.Deleting(m.obj))
}

func (m *member) Traces(context.Context, string) ([]engine.Trace, error) { return nil, nil }

func (m *member) Provisioned() bool { return true }

func (m *member) Graph(context.Context, *engine.Ledger) (*engine.Graph, error) {
	g := &engine.Graph{}
	if controller.Deleting(m.obj) {
		engine.Add(g, resource.SortInstance, instanceTopic, resource.Termination{Account: m.Account, ID: m.id, May: m.isOurs})
		return g, nil
	}
	running := engine.Lookup(g, resource.SortInstance, instanceTopic, m.observe)
	m.domain = engine.Lookup(g, "dns-domain", instanceTopic, func(ctx context.Context) (string, error) {
		return lookup.CustomDomain(ctx, m.Account, running.Get().VPC)
	}, running)
	return g, nil
}

// isOurs is false for an instance that a user has detached from the group, or moved to another.
func (m *member) isOurs(instance client.Instance) bool {
	group := instance.Tags[resource.ScalingGroupTag]
	return m.Name.Owns(instance.Tags) && group != "" && (m.group == "" || m.group == group)
}

func (m *member) observe(ctx context.Context) (none client.Instance, err error) {
	found, err := m.Account.Instances.ByID(ctx, m.id)
	if err != nil {
		return none, err
	}
	if len(found) == 0 {
		return none, engine.Wait("EC2 does not show the instance %q", m.id).Because(infrav1.InstanceNotFoundReason)
	}
	m.instance = found[0]
	switch phase, state := resource.InstanceStatus(m.instance.AWS); phase {
	case engine.Ready:
		return m.instance, nil
	case engine.Pending:
		return none, engine.Wait("%s is %s", m.id, state).Because(infrav1.InstanceNotReadyReason)
	case engine.Stalled:
		return none, engine.Block(infrav1.InstanceStoppedReason, "%s is %s", m.id, state)
	default:
		return none, engine.Wait("%s is %s, and leaves the pool", m.id, state).Because(infrav1.InstanceTerminatedReason)
	}
}

func (m *member) Report(outcomes []engine.Outcome) {
	status, instance := &m.obj.Status, m.instance.AWS
	if controller.Deleting(m.obj) || outcomes[0].Err != nil && outcomes[0].Err.Reason == infrav1.InstanceNotFoundReason {
		status.Ready = false
	}
	if instance.State == nil {
		return
	}
	status.InstanceState = new(infrav1.InstanceState(instance.State.Name))
	status.Ready = instance.State.Name == types.InstanceStateNameRunning
	if instance.Placement != nil {
		status.FailureDomain = aws.ToString(instance.Placement.AvailabilityZone)
	}
	status.Interruptible = instance.InstanceLifecycle == types.InstanceLifecycleTypeSpot
	if status.Ready && (m.domain.Resolved() || len(status.Addresses) == 0) {
		status.Addresses = convention.Addresses(instance, m.domain.Get())
	}
}
