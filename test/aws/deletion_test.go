package aws_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func TestAClusterThatIsDeletedFirstWaitsForItsMachines(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	m := c.draftMachine("straggler", "").inControlPlane().create().ready()
	since := w.Record()
	c.Delete()
	c.AwaitFalse(infrav1.ReadyCondition, infrav1.DeletingReason, "straggler")
	harness.Equal(w, "writes while a machine is left", since().Writes(), nil)
	m.Remove()
	c.AwaitGone()
	w.WantEmptyCloud()
}

func TestDeletionNeedsNoneOfClusterAPIsObjects(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	m := c.draftMachine("a", "").inControlPlane().create().ready()
	w.Stop()
	w.Patch(m.core, `metadata: {finalizers: null}`)
	for _, obj := range []client.Object{m.core, m.bootstrap, c.core, c.Obj, m.Obj} {
		w.Check(harness.Kube.Delete(t.Context(), obj))
	}
	w.Start()
	m.AwaitGone()
	c.AwaitGone()
	w.WantEmptyCloud()
}

func TestAMachineGoesEvenWhenItsAWSClusterIsGone(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	before := w.Everything()
	m := c.draftMachine("a", "").inControlPlane().create().ready()
	w.Stop()
	c.Patch(`metadata: {finalizers: null}`)
	c.Remove()
	w.Start()
	m.Remove()
	harness.Equal(w, "resources", w.Everything(), before)
}

func TestWhatBlocksADeletionIsNamed(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	foreign := awscloud.Call(w, w.EC2.CreateNetworkInterface, ec2.CreateNetworkInterfaceInput{
		SubnetId: new(c.subnet("private", zoneA).ResourceID), Groups: []string{c.groupID("node")}, Description: new("a database"),
	}).NetworkInterface.NetworkInterfaceId

	c.Delete()
	c.AwaitFalse(infrav1.SubnetsReadyCondition, infrav1.DeletingReason, *foreign, "a database")
	c.AwaitFalse(infrav1.ClusterSecurityGroupsReadyCondition, infrav1.DeletingReason, *foreign)
	c.AwaitEvent("DependencyInUse", *foreign)
	awscloud.Call(w, w.EC2.DeleteNetworkInterface, ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: foreign})
	c.AwaitGone()
	w.WantEmptyCloud()
}

func slowCloud(s *awscloud.Setup) {
	const d = 1500 * time.Millisecond
	s.Cloud.Durations = sandbox.Durations{InstanceStart: d, InstanceStop: d, NATGateway: d, LoadBalancer: d, InterfaceRelease: d, SecretDeletion: d}
}

func TestALifeInACloudThatTakesItsTime(t *testing.T) {
	var s scenario
	want, _ := s.undisturbed(newWorld(t))
	w := newSerialWorld(t, slowCloud)
	life := s.rise(w)
	harness.EventuallyEqual(w, "the cloud when all is up", w.Fingerprint, want)
	life.end()
}

func TestAClusterCanBeDeletedHalfBuilt(t *testing.T) {
	w := newWorld(t, func(s *awscloud.Setup) { s.Cloud.Durations.LoadBalancer = forever })
	c := w.draftCluster("demo", "").create()
	c.AwaitFalse(infrav1.LoadBalancerReadyCondition, infrav1.WaitForDNSNameReason, "provisioning")
	c.Remove()
	w.WantEmptyCloud()
}
