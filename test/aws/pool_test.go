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
)

func TestAPoolsLife(t *testing.T) {
	w := newWorld(t, slowCloud)
	c := w.cluster("")
	p := c.pool(`additionalTags: {team: blue}`)
	shared := tags{"Name": "workers", roleTag: "node", ownerTag: "owned", providerTag: "owned", "team": "blue"}
	equal(w, "the group's name", *p.groupName(), "workers")
	equal(w, "the group's tags", w.tagsOf(p.obj.Spec.ProviderID), shared)
	equal(w, "the template's tags", w.tagsOf(p.obj.Status.LaunchTemplateID), shared)
	equal(w, "subnets", p.subnets(), []string{c.subnet("private", zoneA).ResourceID})
	equal(w, "user data", p.userData(), bootstrapData)
	equal(w, "the status", fmt.Sprintf("%d %d %s", p.obj.Status.Replicas, len(p.obj.Status.Instances), p.obj.Status.InfrastructureMachineKind), "2 2 AWSMachine")

	m := p.member(0).ready()
	shared[resource.BootstrapSecretTag], shared["aws:autoscaling:groupName"] = w.namespace+"/workers", "workers"
	shared[resource.BootstrapHashTag] = fmt.Sprintf("%x", sha256.Sum256([]byte(bootstrapData)))
	equal(w, "all of a member's tags", w.item(m.instanceID()).Tags, shared)
	equal(w, "a member's groups", m.groupNames(), []string{"demo-node", "demo-lb"})
	equal(w, "a member's object", m.obj.Name+" "+m.obj.Spec.InstanceType, "workers-"+m.instanceID()+" t3.large")
	p.scale(3)
	p.scale(1)
	equal(w, "versions", p.versionNumbers(), []int64{1})
	equal(w, "refreshes", p.rolls(), "")
	p.wantQuiet()

	c.delete()
	c.awaitFalse(infrav1.ReadyCondition, infrav1.DeletingReason, "AWSMachinePools workers")
	p.remove()
	equal(w, "AWSMachines that are left", len(p.machines()), 0)
	c.awaitGone()
	w.wantEmptyCloud()
}

// adopt gives a member the Machine that Cluster API would.
func (p *pool) adopt(m *machine) {
	m.core = &clusterv1.Machine{ObjectMeta: p.w.meta(m.obj.Name), Spec: p.core.Spec.Template.Spec}
	m.core.Labels, m.core.Spec.InfrastructureRef, m.core.Spec.ProviderID = m.obj.Labels, infraRef("AWSMachine", m.obj.Name), *m.obj.Spec.ProviderID
	m.core.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(p.core, clusterv1.GroupVersion.WithKind("MachinePool"))}
	p.w.create(m.core)
}

func TestPoolMembersComeAndGo(t *testing.T) {
	w := newWorld(t)
	p := w.cluster("").pool("")
	awaitReplacement := func(m *machine) {
		w.Helper()
		p.await("has replaced "+m.instanceID(), func() bool {
			return p.inStep() && p.obj.Status.Replicas == 2 && !slices.Contains(p.obj.Spec.ProviderIDList, *m.obj.Spec.ProviderID)
		})
	}
	lost := p.member(0).ready()
	call(w, w.ec2.TerminateInstances, ec2.TerminateInstancesInput{InstanceIds: []string{lost.instanceID()}})
	awaitReplacement(lost)

	deleted := p.member(0).ready()
	p.adopt(deleted)
	deleted.remove()
	awaitReplacement(deleted)
	w.eventually("its Machine is gone", func() bool {
		core, err := controller.Find[clusterv1.Machine](w.Context(), kube, w.namespace, deleted.core.Name)
		return core == nil && err == nil
	})

	detached := p.member(0).ready()
	call(w, w.scaling.DetachInstances, autoscaling.DetachInstancesInput{
		AutoScalingGroupName: p.groupName(), InstanceIds: []string{detached.instanceID()}, ShouldDecrementDesiredCapacity: new(false),
	})
	awaitReplacement(detached)
	p.remove()
	equal(w, "the instances that are left", w.ids("instance"), []string{detached.instanceID()})
	equal(w, "launches by the manager", w.successes("RunInstances"), 0)
	equal(w, "stored bootstrap data", w.successes("CreateSecret"), 0)
}

func TestAPoolIsPublishedWhateverElseFails(t *testing.T) {
	w := newWorld(t)
	p := w.cluster("").pool("")
	p.patch(`spec: {subnets: [{filters: [{name: "tag:tier", values: [nowhere]}]}], awsLaunchTemplate: {imageLookupBaseOS: none}}`)
	p.awaitFalse(infrav1.ASGReadyCondition, infrav1.ASGProvisionFailedReason, "nowhere")
	p.awaitFalse(infrav1.LaunchTemplateReadyCondition, infrav1.LaunchTemplateReconcileFailedReason, "none")
	p.scale(3)

	w.patch(p.core, `spec: {replicas: 9}`)
	p.awaitFalse(infrav1.ASGReadyCondition, infrav1.ASGProvisionFailedReason, "9 replicas", "1 to 5")
	want := p.members()
	w.stop()
	w.refuse("DescribeAutoScalingGroups", "AccessDenied")
	w.start()
	p.awaitFalse(infrav1.ASGReadyCondition, infrav1.ASGProvisionFailedReason, "AccessDenied")
	equal(w, "the list while the group cannot be read", p.obj.Spec.ProviderIDList, want)
	equal(w, "ready, and the AWSMachines", fmt.Sprint(p.obj.Status.Ready, len(p.machines())), "true 3")
}

func TestAPoolThatSomeoneElseScales(t *testing.T) {
	w := newWorld(t)
	p := w.cluster("").draftPool("workers", "")
	p.core.Annotations = map[string]string{clusterv1.ReplicasManagedByAnnotation: "autoscaler"}
	p.create().ready()
	call(w, w.scaling.UpdateAutoScalingGroup, autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: p.groupName(), DesiredCapacity: new(int32(4))})
	eventuallyEqual(w, "the MachinePool's replicas", func() int32 {
		w.check(kube.Get(w.Context(), client.ObjectKeyFromObject(p.core), p.core))
		return *p.core.Spec.Replicas
	}, 4)
	p.patch(`spec: {maxSize: 8}`)
	eventuallyEqual(w, "the group's maximum", func() int32 { return *p.group().MaxSize }, 8)
	equal(w, "members", len(p.ready().members()), 4)
	all := calls(w.account.Calls())
	equal(w, "the size that the group starts with", only(w, "create", all.of("CreateAutoScalingGroup")).Params.Get("DesiredCapacity"), "2")
	for _, c := range all.of("UpdateAutoScalingGroup") {
		equal(w, "the desired capacity in an update", c.Params.Get("DesiredCapacity"), "")
	}
}

func TestPoolsOfOneNameKeepApart(t *testing.T) {
	w := newWorld(t)
	first := w.cluster("").pool("")
	members := first.members()
	other := w.neighbour()
	copied := other.cluster("").draftPool("workers", "providerID: "+first.obj.Spec.ProviderID)
	copied.obj.Finalizers = []string{infrav1.MachinePoolFinalizer}
	copied.create().await("has a group of its own", func() bool { return strings.HasPrefix(*copied.groupName(), "workers-") })
	equal(w, "templates", len(w.ids("launch-template")), 2)
	copied.ready().remove()
	equal(w, "the first pool's members", first.members(), members)
	equal(w, "the first pool's versions", first.versionNumbers(), []int64{1})
}

func TestAGroupThatIsDeletedByHandIsMadeAgain(t *testing.T) {
	w := newWorld(t)
	p := w.cluster("").pool("")
	old := p.obj.Spec.ProviderID
	call(w, w.scaling.DeleteAutoScalingGroup, autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: p.groupName(), ForceDelete: new(true)})
	call(w, w.ec2.DeleteLaunchTemplate, ec2.DeleteLaunchTemplateInput{LaunchTemplateId: &p.obj.Status.LaunchTemplateID})
	p.await("has another group", func() bool { return p.obj.Spec.ProviderID != old })
	equal(w, "members", each(p.ready().group().Instances, func(i scaling.Instance) string { return *i.LaunchTemplate.LaunchTemplateId }),
		slices.Repeat(w.ids("launch-template"), 2))
}
