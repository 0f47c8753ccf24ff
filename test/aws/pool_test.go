package aws_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scaling "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func TestAPoolsLife(t *testing.T) {
	w := newWorld(t, slowCloud)
	c := w.cluster("")
	p := c.pool(`additionalTags: {team: blue}`)
	shared := tags{"Name": "workers", roleTag: "node", ownerTag: "owned", providerTag: "owned", "team": "blue"}
	harness.Equal(w, "the group's name", *p.groupName(), "workers")
	harness.Equal(w, "the group's tags", w.TagsOf(p.Obj.Spec.ProviderID), shared)
	harness.Equal(w, "the template's tags", w.TagsOf(p.Obj.Status.LaunchTemplateID), shared)
	harness.Equal(w, "subnets", p.subnets(), []string{c.subnet("private", zoneA).ResourceID})
	harness.Equal(w, "user data", p.userData(), harness.BootstrapData)
	harness.Equal(w, "the status", fmt.Sprintf("%d %d %s", p.Obj.Status.Replicas, len(p.Obj.Status.Instances), p.Obj.Status.InfrastructureMachineKind), "2 2 AWSMachine")

	m := p.member(0).ready()
	shared[resource.BootstrapSecretTag], shared["aws:autoscaling:groupName"] = w.Namespace+"/workers", "workers"
	shared[resource.BootstrapHashTag] = fmt.Sprintf("%x", sha256.Sum256([]byte(harness.BootstrapData)))
	harness.Equal(w, "all of a member's tags", w.Item(m.instanceID()).Tags, shared)
	harness.Equal(w, "a member's groups", m.groupNames(), []string{"demo-node", "demo-lb"})
	harness.Equal(w, "a member's object", m.Obj.Name+" "+m.Obj.Spec.InstanceType, "workers-"+m.instanceID()+" t3.large")
	p.scale(3)
	p.scale(1)
	harness.Equal(w, "versions", p.versionNumbers(), []int64{1})
	harness.Equal(w, "refreshes", p.rolls(), "")
	p.wantQuiet()

	c.Delete()
	c.AwaitFalse(infrav1.ReadyCondition, infrav1.DeletingReason, "AWSMachinePools workers")
	p.Remove()
	harness.Equal(w, "AWSMachines that are left", len(p.machines()), 0)
	c.AwaitGone()
	w.WantEmptyCloud()
}

// adopt gives a member the Machine that Cluster API would.
func (p *pool) adopt(m *machine) {
	m.core = &clusterv1.Machine{ObjectMeta: p.w.Meta(m.Obj.Name), Spec: p.core.Spec.Template.Spec}
	m.core.Labels, m.core.Spec.InfrastructureRef, m.core.Spec.ProviderID = m.Obj.Labels, harness.InfraRef("AWSMachine", m.Obj.Name), *m.Obj.Spec.ProviderID
	m.core.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(p.core, clusterv1.GroupVersion.WithKind("MachinePool"))}
	p.w.Create(m.core)
}

func TestPoolMembersComeAndGo(t *testing.T) {
	w := newWorld(t)
	p := w.cluster("").pool("")
	awaitReplacement := func(m *machine) {
		w.Helper()
		p.Await("has replaced "+m.instanceID(), func() bool {
			return p.inStep() && p.Obj.Status.Replicas == 2 && !slices.Contains(p.Obj.Spec.ProviderIDList, *m.Obj.Spec.ProviderID)
		})
	}
	lost := p.member(0).ready()
	awscloud.Call(w, w.EC2.TerminateInstances, ec2.TerminateInstancesInput{InstanceIds: []string{lost.instanceID()}})
	awaitReplacement(lost)

	deleted := p.member(0).ready()
	p.adopt(deleted)
	deleted.Remove()
	awaitReplacement(deleted)
	w.Eventually("its Machine is gone", func() bool {
		core, err := controller.Find[clusterv1.Machine](w.Context(), harness.Kube, w.Namespace, deleted.core.Name)
		return core == nil && err == nil
	})

	detached := p.member(0).ready()
	awscloud.Call(w, w.Scaling.DetachInstances, autoscaling.DetachInstancesInput{
		AutoScalingGroupName: p.groupName(), InstanceIds: []string{detached.instanceID()}, ShouldDecrementDesiredCapacity: new(false),
	})
	awaitReplacement(detached)
	p.Remove()
	harness.Equal(w, "the instances that are left", w.IDs("instance"), []string{detached.instanceID()})
	harness.Equal(w, "launches by the manager", w.successes("RunInstances"), 0)
	harness.Equal(w, "stored bootstrap data", w.successes("CreateSecret"), 0)
}

func TestAPoolsDeletionTakesAMachineThatHasNoMember(t *testing.T) {
	w := newWorld(t)
	p := w.cluster("").pool("")
	// Without a provider ID, the living pool leaves it alone.
	left := &machine{}
	left.Obj = &infrav1.AWSMachine{ObjectMeta: w.Meta("left"), Spec: infrav1.AWSMachineSpec{ProviderID: new("")}}
	p.adopt(left)
	p.scale(3)
	p.Remove()
	core, err := controller.Find[clusterv1.Machine](w.Context(), harness.Kube, w.Namespace, left.core.Name)
	harness.Equal(w, "the Machine is gone", core == nil && err == nil, true)
}

func TestAPoolIsPublishedWhateverElseFails(t *testing.T) {
	w := newWorld(t)
	p := w.cluster("").pool("")
	p.Patch(`spec: {subnets: [{filters: [{name: "tag:tier", values: [nowhere]}]}], awsLaunchTemplate: {imageLookupBaseOS: none}}`)
	p.AwaitFalse(infrav1.ASGReadyCondition, infrav1.ASGProvisionFailedReason, "nowhere")
	p.AwaitFalse(infrav1.LaunchTemplateReadyCondition, infrav1.LaunchTemplateReconcileFailedReason, "none")
	p.scale(3)

	w.Patch(p.core, `spec: {replicas: 9}`)
	p.AwaitFalse(infrav1.ASGReadyCondition, infrav1.ASGProvisionFailedReason, "9 replicas", "1 to 5")
	want := p.members()
	w.Stop()
	w.Refuse("DescribeAutoScalingGroups", "AccessDenied")
	w.Start()
	p.AwaitFalse(infrav1.ASGReadyCondition, infrav1.ASGProvisionFailedReason, "AccessDenied")
	harness.Equal(w, "the list while the group cannot be read", p.Obj.Spec.ProviderIDList, want)
	harness.Equal(w, "ready, and the AWSMachines", fmt.Sprint(p.Obj.Status.Ready, len(p.machines())), "true 3")
}

func TestAPoolThatSomeoneElseScales(t *testing.T) {
	w := newWorld(t)
	p := w.cluster("").draftPool("workers", "")
	p.core.Annotations = map[string]string{clusterv1.ReplicasManagedByAnnotation: "autoscaler"}
	p.create().ready()
	awscloud.Call(w, w.Scaling.UpdateAutoScalingGroup, autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: p.groupName(), DesiredCapacity: new(int32(4))})
	harness.EventuallyEqual(w, "the MachinePool's replicas", func() int32 {
		w.Check(harness.Kube.Get(w.Context(), client.ObjectKeyFromObject(p.core), p.core))
		return *p.core.Spec.Replicas
	}, 4)
	p.Patch(`spec: {maxSize: 8}`)
	harness.EventuallyEqual(w, "the group's maximum", func() int32 { return *p.group().MaxSize }, 8)
	harness.Equal(w, "members", len(p.ready().members()), 4)
	all := awscloud.Calls(w.Account.Calls())
	harness.Equal(w, "the size that the group starts with", harness.Only(w, "create", all.Of("CreateAutoScalingGroup")).Params.Get("DesiredCapacity"), "2")
	for _, c := range all.Of("UpdateAutoScalingGroup") {
		harness.Equal(w, "the desired capacity in an update", c.Params.Get("DesiredCapacity"), "")
	}
}

func TestPoolsOfOneNameKeepApart(t *testing.T) {
	w := newWorld(t)
	first := w.cluster("").pool("")
	members := first.members()
	other := w.neighbour()
	copied := other.cluster("").draftPool("workers", "providerID: "+first.Obj.Spec.ProviderID)
	copied.Obj.Finalizers = []string{infrav1.MachinePoolFinalizer}
	copied.create().Await("has a group of its own", func() bool { return strings.HasPrefix(*copied.groupName(), "workers-") })
	harness.Equal(w, "templates", len(w.IDs("launch-template")), 2)
	copied.ready().Remove()
	harness.Equal(w, "the first pool's members", first.members(), members)
	harness.Equal(w, "the first pool's versions", first.versionNumbers(), []int64{1})
}

func TestAGroupThatIsDeletedByHandIsMadeAgain(t *testing.T) {
	w := newWorld(t)
	p := w.cluster("").pool("")
	old := p.Obj.Spec.ProviderID
	awscloud.Call(w, w.Scaling.DeleteAutoScalingGroup, autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: p.groupName(), ForceDelete: new(true)})
	awscloud.Call(w, w.EC2.DeleteLaunchTemplate, ec2.DeleteLaunchTemplateInput{LaunchTemplateId: &p.Obj.Status.LaunchTemplateID})
	p.Await("has another group", func() bool { return p.Obj.Spec.ProviderID != old })
	harness.Equal(w, "members", lists.Each(p.ready().group().Instances, func(i scaling.Instance) string { return *i.LaunchTemplate.LaunchTemplateId }),
		slices.Repeat(w.IDs("launch-template"), 2))
}
