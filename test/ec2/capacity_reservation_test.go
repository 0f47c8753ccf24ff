package ec2_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func describeReservation(w *world, id string) any {
	in := ec2.DescribeCapacityReservationsInput{CapacityReservationIds: []string{id}}
	return awscloud.Call(w, w.EC2.DescribeCapacityReservations, in).CapacityReservations[0]
}

var _ = register(subject{
	kind: "CapacityReservation", describe: describeReservation,
	spec: `{instanceCount: 2, instanceType: m5.large, instancePlatform: Linux/UNIX, availabilityZone: ` + zoneA + `,
		tenancy: dedicated, ebsOptimized: true, ephemeralStorage: true, endDate: "2090-01-01T00:00:00Z"}`,
	cloud:  `{TotalInstanceCount: 2, Tenancy: dedicated, EbsOptimized: true, EphemeralStorage: true, EndDateType: limited, EndDate: "2090-01-01*"}`,
	status: `{state: active, totalInstanceCount: 2, availableInstanceCount: 2, createDate: "*", ownerID: "${account}", ackResourceMetadata: {arn: "arn:*"}}`,
	updates: []update{
		{
			spec:   `{instanceCount: 3, instanceMatchCriteria: targeted, endDate: "2091-01-01T00:00:00Z"}`,
			cloud:  `{TotalInstanceCount: 3, InstanceMatchCriteria: targeted, EndDate: "2091-01-01*"}`,
			status: `totalInstanceCount: 3`,
		},
		{spec: `{endDate: null, endDateType: unlimited}`, cloud: `{EndDateType: unlimited, EndDate: null}`},
	},
	drifts: []drift{{do: func(w *world, id string) {
		awscloud.Call(w, w.EC2.ModifyCapacityReservation, ec2.ModifyCapacityReservationInput{CapacityReservationId: &id, InstanceCount: new(int32(9))})
	}}},
	refused: []string{`instanceType: m5.xlarge`, `availabilityZone: ` + zoneB},
	adopted: `{instanceCount: 3, instanceType: m5.large, instancePlatform: Linux/UNIX, tenancy: dedicated, endDateType: unlimited, startDate: null}`,
})

func TestAFutureReservationIsSyncedOnceScheduled(t *testing.T) {
	w := newWorld(t)
	w.let("zone", *awscloud.Call(w, w.EC2.DescribeAvailabilityZones, ec2.DescribeAvailabilityZonesInput{ZoneNames: []string{zoneB}}).AvailabilityZones[0].ZoneId)
	since := w.Record()
	o := w.synced("CapacityReservation", "later", `{instanceCount: 50, instanceType: m5.large, instancePlatform: Linux/UNIX, availabilityZoneID: "${zone}",
		startDate: "2090-01-01T00:00:00Z", commitmentDuration: 86400, deliveryPreference: incremental, outpostARN: outpost, placementGroupARN: group, additionalInfo: note}`)
	w.awaitMatch("reservation", `{AvailabilityZone: `+zoneB+`, DeliveryPreference: incremental, OutpostArn: outpost, PlacementGroupArn: group}`,
		func() any { return describeReservation(w, o.id()) })
	o.awaitStatus(`{state: scheduled, commitmentInfo: {committedInstanceCount: 50, commitmentEndDate: "2090-01-02T00:00:00Z"}}`)
	w.resync(o)
	harness.Equal(w, "the additional information", harness.Only(w, "changes", since().Of("ModifyCapacityReservation")).Params.Get("AdditionalInfo"), "note")
}

func TestAnExpiredReservationIsNotOrderedAgain(t *testing.T) {
	w := newWorld(t)
	const spec = `{instanceCount: 1, instanceType: m5.large, instancePlatform: Linux/UNIX, availabilityZone: ` + zoneA + `}`
	o := w.synced("CapacityReservation", "brief", spec)
	since := w.Record()
	awscloud.Call(w, w.EC2.ModifyCapacityReservation, ec2.ModifyCapacityReservationInput{
		CapacityReservationId: new(o.id()), EndDateType: "limited", EndDate: new(time.Now().Add(3 * time.Second)),
	})
	o.awaitTrouble("${brief} is expired")
	o.Remove()
	harness.Equal(w, "orders and cancellations", len(since().Of("CreateCapacityReservation"))+len(since().Of("CancelCapacityReservation")), 0)

	w.synced("CapacityReservation", "brief", spec)
	harness.Equal(w, "orders for a new object of that name", len(since().Of("CreateCapacityReservation")), 1)
}
