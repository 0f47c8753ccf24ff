package aws_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func TestNameIsTheUsersToSet(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`additionalTags: {Name: fleet}`)
	w.CrashAt(harness.Write{Action: "RunInstances", Nth: 1})
	a, b := c.machine("a", ""), c.machine("b", `additionalTags: {Name: fleet}`)
	built := w.Everything()

	w.Restart()
	time.Sleep(harness.Lull)
	harness.Equal(w, "resources after a restart", w.Everything(), built)
	harness.Equal(w, "instances", w.IDs("instance"), []string{a.instanceID(), b.instanceID()})
	for _, item := range w.Account.Inventory() {
		harness.Equal(w, "the Name of "+item.ID, item.Tags["Name"], "fleet")
	}

	a.Remove()
	harness.Equal(w, "instances once one machine is gone", w.IDs("instance"), []string{b.instanceID()})
	b.Remove()
	c.Remove()
	w.WantEmptyCloud()
}

func claimOf(obj metav1.Object) string {
	ledger, err := engine.ParseLedger(obj.GetAnnotations()[engine.LedgerAnnotation])
	if err != nil {
		return ""
	}
	return ledger.Claim
}

func TestALostClaimIsRecovered(t *testing.T) {
	t.Parallel()
	const dropClaim = `metadata: {annotations: {capstan.infra/claim: null}}`
	for name, lose := range map[string]func(*world, *cluster, *machine){
		"the annotation alone": func(_ *world, c *cluster, m *machine) {
			c.Patch(dropClaim)
			m.Patch(dropClaim)
		},
		"with the status": func(w *world, c *cluster, m *machine) {
			w.Stop()
			infra, member := c.Manifest(), m.Manifest()
			infra.Annotations, member.Annotations = nil, nil
			c.Replace(infra)
			m.Replace(member)
			w.Start()
		},
		"with the status and the IDs in the spec": func(w *world, c *cluster, m *machine) {
			w.Stop()
			infra, member := w.draftCluster("demo", "").Obj, c.draftMachine("a", "").inControlPlane().Obj
			infra.OwnerReferences, member.OwnerReferences = c.Obj.OwnerReferences, m.Obj.OwnerReferences
			c.Replace(infra)
			m.Replace(member)
			w.Start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c := w.cluster("")
			m := c.draftMachine("a", "").inControlPlane().create().ready()
			built, instance, endpoint := w.Everything(), m.instanceID(), c.Obj.Spec.ControlPlaneEndpoint
			clusterClaim, machineClaim := claimOf(c.Obj), claimOf(m.Obj)

			lose(w, c, m)
			c.Await("has its claim back", func() bool { return claimOf(c.Obj) == clusterClaim })
			m.Await("has its claim back", func() bool { return claimOf(m.Obj) == machineClaim })
			c.awaitReady()
			harness.Equal(w, "the instance", m.ready().instanceID(), instance)
			harness.Equal(w, "the endpoint", c.Obj.Spec.ControlPlaneEndpoint, endpoint)
			harness.Equal(w, "resources", w.Everything(), built)

			m.Remove()
			c.Remove()
			w.WantEmptyCloud()
		})
	}
}

func TestAMoveWritesNothingToTheCloud(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`additionalTags: {team: blue}`)
	m := c.draftMachine("a", "").inControlPlane().create().ready()
	c.Await("shows each group's rules", func() bool {
		groups := slices.Collect(maps.Values(c.Obj.Status.Network.SecurityGroups))
		return !slices.ContainsFunc(groups, func(g infrav1.SecurityGroup) bool { return len(g.IngressRules) == 0 })
	})
	w.Stop()
	since, network, addresses := w.Record(), c.Obj.Status.Network, m.Obj.Status.Addresses

	c.Replace(c.Manifest())
	m.Replace(m.Manifest())
	w.PatchStatus(c.core, `{initialization: {infrastructureProvisioned: false}}`)
	w.Start()
	c.provisioned()
	m.ready()
	harness.Equal(w, "writes", since().Writes(), nil)
	harness.Equal(w, "the network's status", c.Obj.Status.Network, network)
	harness.Equal(w, "addresses", m.Obj.Status.Addresses, addresses)

	m.Remove()
	c.Remove()
	w.WantEmptyCloud()
}

func TestACopiedMachineTakesNothing(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	original := c.draftMachine("original", "").inControlPlane().create().ready()
	since := w.Record()

	copied := c.draftMachine("copy", "").inControlPlane()
	copied.Obj = original.Manifest()
	copied.Obj.Name = "copy"
	copied.create().AwaitFalse(infrav1.InstanceReadyCondition, infrav1.InstanceProvisionFailedReason, original.instanceID(), "belongs to", "original")
	harness.Equal(w, "the copy's readiness", copied.Obj.Status.Ready, false)
	copied.Remove()
	harness.Equal(w, "writes", since().Writes(), nil)
}

func TestACopiedClusterTakesNothing(t *testing.T) {
	t.Parallel()
	for name, place := range map[string]func(*world) *cluster{
		"under another name":   func(w *world) *cluster { return w.draftCluster("copy", "") },
		"in another namespace": func(w *world) *cluster { return w.neighbour().draftCluster("demo", "") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			original := w.cluster("")
			before := w.Account.Fingerprint("")

			copied, manifest := place(w), original.Manifest()
			copied.Obj.Annotations, copied.Obj.Finalizers, copied.Obj.Spec = manifest.Annotations, manifest.Finalizers, manifest.Spec
			copied.create().Await("says what is wrong", func() bool { return copied.Condition(infrav1.ReadyCondition).Severity == "Error" })
			harness.Equal(w, "the copy's readiness", copied.Obj.Status.Ready, false)
			copied.Remove()
			harness.Equal(w, "the cloud", w.Account.Fingerprint(""), before)
		})
	}
}

func TestNamesakesInTwoNamespacesStayApart(t *testing.T) {
	w := newWorld(t)
	first := w.cluster("")
	firstMachine := first.draftMachine("a", "").inControlPlane().create().ready()
	alone := w.Account.Fingerprint("")

	second := w.neighbour().cluster("")
	secondMachine := second.draftMachine("a", "").inControlPlane().create().ready()
	harness.Equal(w, "resources", len(w.Account.Fingerprint("")), 2*len(alone))
	harness.Equal(w, "VPCs", w.IDs("vpc"), []string{first.vpcID(), second.vpcID()})
	harness.Equal(w, "targets", w.targets(), []string{firstMachine.instanceID(), secondMachine.instanceID()})

	secondMachine.Remove()
	second.Remove()
	harness.Equal(w, "the cloud", w.Account.Fingerprint(""), alone)
}

func TestANamesakeDoesNotTakeAClassicBalancer(t *testing.T) {
	const classic = `controlPlaneLoadBalancer: {loadBalancerType: classic}`
	w := newWorld(t)
	w.cluster(classic)
	alone := w.Account.Fingerprint("")

	second := w.neighbour().draftCluster("demo", classic).create()
	second.AwaitFalse(infrav1.LoadBalancerReadyCondition, infrav1.LoadBalancerFailedReason, "demo-apiserver", "belongs to", w.Namespace)
	second.Remove()
	harness.Equal(w, "the cloud", w.Account.Fingerprint(""), alone)
}

func TestAUsersCloneOfAnInstanceIsLeftAlone(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	m := c.machine("a", "")
	model := m.instance()
	clone := *awscloud.Call(w, w.EC2.RunInstances, ec2.RunInstancesInput{
		ImageId: model.ImageId, InstanceType: model.InstanceType, SubnetId: model.SubnetId, MinCount: new(int32(1)), MaxCount: new(int32(1)),
		TagSpecifications: []types.TagSpecification{{ResourceType: types.ResourceTypeInstance, Tags: model.Tags}},
	}).Instances[0].InstanceId
	asCloned := w.TagsOf(clone)

	w.Restart()
	m.Patch(`spec: {additionalTags: {team: blue}}`)
	w.Eventually("the machine's instance is tagged", func() bool { return w.TagsOf(m.instanceID())["team"] == "blue" })
	m.Remove()
	harness.Equal(w, "instances", w.IDs("instance"), []string{clone})
	harness.Equal(w, "the clone's tags", w.TagsOf(clone), asCloned)

	// A new machine of the same name finds the clone under its name, and must not take it either.
	again := c.draftMachine("a", "")
	again.CreateUnder(m.core)
	again.ready().Remove()
	harness.Equal(w, "instances after a second machine of that name", w.IDs("instance"), []string{clone})
}
