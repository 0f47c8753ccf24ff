package aws_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

const ownHost = "tenancy: host\nhostAffinity: host\ndynamicHostAllocation: {tags: {licence: mine}}\n"

// withWiderPolicy allows the calls for hosts and Elastic IPs, which the stock policy lacks.
func withWiderPolicy(s *setup) { s.cloud.StockPolicy = false }

func (m *machine) host() string {
	p := m.instance().Placement
	return fmt.Sprint(p.Tenancy, " ", aws.ToString(p.HostId), " ", aws.ToString(p.Affinity))
}

func TestMachinesGoToGroupsHostsAndReservations(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	call(w, w.ec2.CreatePlacementGroup, ec2.CreatePlacementGroupInput{GroupName: new("racks"), Strategy: types.PlacementStrategyPartition, PartitionCount: new(int32(3))})
	racked := c.machine("racked", "placementGroupName: racks\nplacementGroupPartition: 3").instance().Placement
	equal(w, "the placement", fmt.Sprint(*racked.GroupName, *racked.PartitionNumber), "racks3")

	host := call(w, w.ec2.AllocateHosts, ec2.AllocateHostsInput{AvailabilityZone: new(zoneA), InstanceType: new("t3.large"), Quantity: new(int32(1))}).HostIds[0]
	hosted := c.machine("hosted", "tenancy: host\nhostAffinity: host\nhostID: "+host)
	equal(w, "the host", hosted.host(), "host "+host+" host")
	hosted.remove()
	equal(w, "the user's hosts", w.ids("dedicated-host"), []string{host})

	reservation := *call(w, w.ec2.CreateCapacityReservation, ec2.CreateCapacityReservationInput{
		AvailabilityZone: new(zoneA), InstanceType: new("t3.large"), InstancePlatform: types.CapacityReservationInstancePlatformLinuxUnix, InstanceCount: new(int32(9)),
	}).CapacityReservation.CapacityReservationId
	for name, test := range map[string]struct{ spec, want string }{
		"targeted": {"capacityReservationId: " + reservation, reservation},
		"only":     {"capacityReservationPreference: CapacityReservationsOnly", reservation},
		"open":     {"capacityReservationPreference: Open", reservation},
		"none":     {"capacityReservationPreference: None", ""},
	} {
		equal(w, "the reservation of "+name, aws.ToString(c.machine(name, test.spec).instance().CapacityReservationId), test.want)
	}
	block := c.machine("block", "marketType: CapacityBlock\ncapacityReservationId: "+reservation)
	equal(w, "the market", block.instance().InstanceLifecycle, types.InstanceLifecycleTypeCapacityBlock)
}

func TestAMachinesOwnHostComesAndGoesWithIt(t *testing.T) {
	w := newWorld(t, withWiderPolicy)
	c := w.cluster("network: {vpc: {availabilityZoneUsageLimit: 2}}")
	w.account.SetCapacity(zoneA, "t3.large", false)
	m := c.machine("a", ownHost+"additionalTags: {team: red}")
	host := only(w, "host", w.ids("dedicated-host"))
	equal(w, "the zone", m.zone(), zoneB)
	equal(w, "the host", m.host(), "host "+host+" host")
	equal(w, "the host in the status", *m.obj.Status.DedicatedHost.ID, host)
	equal(w, "its tags", w.tagsOf(host), tags{"licence": "mine", "team": "red"})
	w.resync()

	w.stop()
	bare := m.manifest()
	bare.Annotations = nil
	m.replace(bare)
	w.start()
	equal(w, "the host after the ledger and the status were lost", *m.ready().obj.Status.DedicatedHost.ID, host)

	squatter := call(w, w.ec2.RunInstances, ec2.RunInstancesInput{
		ImageId: m.instance().ImageId, SubnetId: m.instance().SubnetId, InstanceType: "t3.large", MinCount: new(int32(1)), MaxCount: new(int32(1)),
		Placement: &types.Placement{Tenancy: types.TenancyHost, HostId: &host},
	}).Instances[0].InstanceId
	m.delete()
	m.awaitFalse(infrav1.DedicatedHostReleaseCondition, infrav1.DedicatedHostReleaseFailedReason, host, "Occupied")
	call(w, w.ec2.TerminateInstances, ec2.TerminateInstancesInput{InstanceIds: []string{*squatter}})
	m.awaitGone()
	equal(w, "hosts", w.ids("dedicated-host"), nil)
}

func TestLosingTheReplyToAMachinesExtrasChangesNothing(t *testing.T) {
	s := scenario{
		cluster: readByRoles, controlPlane: ownHost + "ignition: {}",
		worker: "publicIP: true\nelasticIpPool: {}\ncloudInit: {secureSecretsBackend: ssm-parameter-store}",
	}
	extras := []string{
		"CreateBucket", "PutBucketTagging", "PutBucketPolicy", "PutBucketLifecycleConfiguration", "DeleteBucket", "PutObject", "DeleteObject",
		"PutParameter", "DeleteParameter", "AllocateHosts", "ReleaseHosts", "AllocateAddress", "AssociateAddress", "ReleaseAddress",
	}
	want, all := s.undisturbed(newWorld(t, withWiderPolicy))
	harness.LoseEachReply(t, calls(where(all, func(c sandbox.Call) bool { return slices.Contains(extras, c.Action) })).writes(), func(t *testing.T, lost harness.Write) func() bool {
			w := newWorld(t, withWiderPolicy)
			came := w.crashAt(lost)
			life := s.rise(w)
			eventuallyEqual(w, "the cloud when all is up", w.fingerprint, want)
			life.end()
return came
})
}
