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
)

func TestNameIsTheUsersToSet(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`additionalTags: {Name: fleet}`)
	w.crashAt(harness.Write{Action: "RunInstances", Nth: 1})
	a, b := c.machine("a", ""), c.machine("b", `additionalTags: {Name: fleet}`)
	built := w.everything()

	w.restart()
	time.Sleep(lull)
	equal(w, "resources after a restart", w.everything(), built)
	equal(w, "instances", w.ids("instance"), []string{a.instanceID(), b.instanceID()})
	for _, item := range w.account.Inventory() {
		equal(w, "the Name of "+item.ID, item.Tags["Name"], "fleet")
	}

	a.remove()
	equal(w, "instances once one machine is gone", w.ids("instance"), []string{b.instanceID()})
	b.remove()
	c.remove()
	w.wantEmptyCloud()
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
			c.patch(dropClaim)
			m.patch(dropClaim)
		},
		"with the status": func(w *world, c *cluster, m *machine) {
			w.stop()
			infra, member := c.manifest(), m.manifest()
			infra.Annotations, member.Annotations = nil, nil
			c.replace(infra)
			m.replace(member)
			w.start()
		},
		"with the status and the IDs in the spec": func(w *world, c *cluster, m *machine) {
			w.stop()
			infra, member := w.draftCluster("demo", "").obj, c.draftMachine("a", "").inControlPlane().obj
			infra.OwnerReferences, member.OwnerReferences = c.obj.OwnerReferences, m.obj.OwnerReferences
			c.replace(infra)
			m.replace(member)
			w.start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c := w.cluster("")
			m := c.draftMachine("a", "").inControlPlane().create().ready()
			built, instance, endpoint := w.everything(), m.instanceID(), c.obj.Spec.ControlPlaneEndpoint
			clusterClaim, machineClaim := claimOf(c.obj), claimOf(m.obj)

			lose(w, c, m)
			c.await("has its claim back", func() bool { return claimOf(c.obj) == clusterClaim })
			m.await("has its claim back", func() bool { return claimOf(m.obj) == machineClaim })
			c.awaitReady()
			equal(w, "the instance", m.ready().instanceID(), instance)
			equal(w, "the endpoint", c.obj.Spec.ControlPlaneEndpoint, endpoint)
			equal(w, "resources", w.everything(), built)

			m.remove()
			c.remove()
			w.wantEmptyCloud()
		})
	}
}

func TestAMoveWritesNothingToTheCloud(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`additionalTags: {team: blue}`)
	m := c.draftMachine("a", "").inControlPlane().create().ready()
	c.await("shows each group's rules", func() bool {
		groups := slices.Collect(maps.Values(c.obj.Status.Network.SecurityGroups))
		return !slices.ContainsFunc(groups, func(g infrav1.SecurityGroup) bool { return len(g.IngressRules) == 0 })
	})
	w.stop()
	since, network, addresses := w.record(), c.obj.Status.Network, m.obj.Status.Addresses

	c.replace(c.manifest())
	m.replace(m.manifest())
	w.patchStatus(c.core, `{initialization: {infrastructureProvisioned: false}}`)
	w.start()
	c.provisioned()
	m.ready()
	equal(w, "writes", since().writes(), nil)
	equal(w, "the network's status", c.obj.Status.Network, network)
	equal(w, "addresses", m.obj.Status.Addresses, addresses)

	m.remove()
	c.remove()
	w.wantEmptyCloud()
}

func TestACopiedMachineTakesNothing(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	original := c.draftMachine("original", "").inControlPlane().create().ready()
	since := w.record()

	copied := c.draftMachine("copy", "").inControlPlane()
	copied.obj = original.manifest()
	copied.obj.Name = "copy"
	copied.create().awaitFalse(infrav1.InstanceReadyCondition, infrav1.InstanceProvisionFailedReason, original.instanceID(), "belongs to", "original")
	equal(w, "the copy's readiness", copied.obj.Status.Ready, false)
	copied.remove()
	equal(w, "writes", since().writes(), nil)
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
			before := w.account.Fingerprint("")

			copied, manifest := place(w), original.manifest()
			copied.obj.Annotations, copied.obj.Finalizers, copied.obj.Spec = manifest.Annotations, manifest.Finalizers, manifest.Spec
			copied.create().await("says what is wrong", func() bool { return copied.condition(infrav1.ReadyCondition).Severity == "Error" })
			equal(w, "the copy's readiness", copied.obj.Status.Ready, false)
			copied.remove()
			equal(w, "the cloud", w.account.Fingerprint(""), before)
		})
	}
}

func TestNamesakesInTwoNamespacesStayApart(t *testing.T) {
	w := newWorld(t)
	first := w.cluster("")
	firstMachine := first.draftMachine("a", "").inControlPlane().create().ready()
	alone := w.account.Fingerprint("")

	second := w.neighbour().cluster("")
	secondMachine := second.draftMachine("a", "").inControlPlane().create().ready()
	equal(w, "resources", len(w.account.Fingerprint("")), 2*len(alone))
	equal(w, "VPCs", w.ids("vpc"), []string{first.vpcID(), second.vpcID()})
	equal(w, "targets", w.targets(), []string{firstMachine.instanceID(), secondMachine.instanceID()})

	secondMachine.remove()
	second.remove()
	equal(w, "the cloud", w.account.Fingerprint(""), alone)
}

func TestANamesakeDoesNotTakeAClassicBalancer(t *testing.T) {
	const classic = `controlPlaneLoadBalancer: {loadBalancerType: classic}`
	w := newWorld(t)
	w.cluster(classic)
	alone := w.account.Fingerprint("")

	second := w.neighbour().draftCluster("demo", classic).create()
	second.awaitFalse(infrav1.LoadBalancerReadyCondition, infrav1.LoadBalancerFailedReason, "demo-apiserver", "belongs to", w.namespace)
	second.remove()
	equal(w, "the cloud", w.account.Fingerprint(""), alone)
}

func TestAUsersCloneOfAnInstanceIsLeftAlone(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	m := c.machine("a", "")
	model := m.instance()
	clone := *call(w, w.ec2.RunInstances, ec2.RunInstancesInput{
		ImageId: model.ImageId, InstanceType: model.InstanceType, SubnetId: model.SubnetId, MinCount: new(int32(1)), MaxCount: new(int32(1)),
		TagSpecifications: []types.TagSpecification{{ResourceType: types.ResourceTypeInstance, Tags: model.Tags}},
	}).Instances[0].InstanceId
	asCloned := w.tagsOf(clone)

	w.restart()
	m.patch(`spec: {additionalTags: {team: blue}}`)
	w.eventually("the machine's instance is tagged", func() bool { return w.tagsOf(m.instanceID())["team"] == "blue" })
	m.remove()
	equal(w, "instances", w.ids("instance"), []string{clone})
	equal(w, "the clone's tags", w.tagsOf(clone), asCloned)

	// A new machine of the same name finds the clone under its name, and must not take it either.
	again := c.draftMachine("a", "")
	again.createUnder(m.core)
	again.ready().remove()
	equal(w, "instances after a second machine of that name", w.ids("instance"), []string{clone})
}
