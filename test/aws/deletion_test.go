package aws_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

func TestAClusterThatIsDeletedFirstWaitsForItsMachines(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	m := c.draftMachine("straggler", "").inControlPlane().create().ready()
	since := w.record()
	c.delete()
	c.awaitFalse(infrav1.ReadyCondition, infrav1.DeletingReason, "straggler")
	equal(w, "writes while a machine is left", since().writes(), nil)
	m.remove()
	c.awaitGone()
	w.wantEmptyCloud()
}

func TestDeletionNeedsNoneOfClusterAPIsObjects(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	m := c.draftMachine("a", "").inControlPlane().create().ready()
	w.stop()
	w.patch(m.core, `metadata: {finalizers: null}`)
	for _, obj := range []client.Object{m.core, m.bootstrap, c.core, c.obj, m.obj} {
		w.check(kube.Delete(t.Context(), obj))
	}
	w.start()
	m.awaitGone()
	c.awaitGone()
	w.wantEmptyCloud()
}

func TestAMachineGoesEvenWhenItsAWSClusterIsGone(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	before := w.everything()
	m := c.draftMachine("a", "").inControlPlane().create().ready()
	w.stop()
	c.patch(`metadata: {finalizers: null}`)
	c.remove()
	w.start()
	m.remove()
	equal(w, "resources", w.everything(), before)
}

func TestWhatBlocksADeletionIsNamed(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	foreign := call(w, w.ec2.CreateNetworkInterface, ec2.CreateNetworkInterfaceInput{
		SubnetId: new(c.subnet("private", zoneA).ResourceID), Groups: []string{c.groupID("node")}, Description: new("a database"),
	}).NetworkInterface.NetworkInterfaceId

	c.delete()
	c.awaitFalse(infrav1.SubnetsReadyCondition, infrav1.DeletingReason, *foreign, "a database")
	c.awaitFalse(infrav1.ClusterSecurityGroupsReadyCondition, infrav1.DeletingReason, *foreign)
	c.awaitEvent("DependencyInUse", *foreign)
	call(w, w.ec2.DeleteNetworkInterface, ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: foreign})
	c.awaitGone()
	w.wantEmptyCloud()
}

func slowCloud(s *setup) {
	const d = 1500 * time.Millisecond
	s.cloud.Durations = sandbox.Durations{InstanceStart: d, InstanceStop: d, NATGateway: d, LoadBalancer: d, InterfaceRelease: d, SecretDeletion: d}
}

func TestALifeInACloudThatTakesItsTime(t *testing.T) {
	var s scenario
	want, _ := s.undisturbed(newWorld(t))
	w := newSerialWorld(t, slowCloud)
	life := s.rise(w)
	eventuallyEqual(w, "the cloud when all is up", w.fingerprint, want)
	life.end()
}

func TestAClusterCanBeDeletedHalfBuilt(t *testing.T) {
	w := newWorld(t, func(s *setup) { s.cloud.Durations.LoadBalancer = forever })
	c := w.draftCluster("demo", "").create()
	c.awaitFalse(infrav1.LoadBalancerReadyCondition, infrav1.WaitForDNSNameReason, "provisioning")
	c.remove()
	w.wantEmptyCloud()
}
