package kinds

import (
	"cmp"
	"math"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/aws/standalone"
	"github.com/capstan-infra/capstan/internal/engine"
)

var capacityReservationKind = standalone.Kind[*ec2v1.CapacityReservation, types.CapacityReservation]{
	Name: "CapacityReservation", IDField: "capacityReservationID", Sort: resource.SortCapacityReservation,
	Table:   func(a *client.Account) *client.Table[types.CapacityReservation] { return a.CapacityReservations },
	Phase:   resource.ReservationStatus,
	Life:    resource.ReservationLife,
	Mutable: []string{"instanceCount", "endDate", "endDateType", "instanceMatchCriteria", "additionalInfo"},
	Rules:   reservationRules,
	ChangeRules: func(r *admit.Report, old, c *ec2v1.CapacityReservation) {
		r.RequireIf(old.Spec.EndDate != nil && c.Spec.EndDate == nil && c.Spec.EndDateType == "", specPath.Child("endDateType"),
			"set it to unlimited to take the end date away")
	},
	Graph: func(p standalone.Plan, c *ec2v1.CapacityReservation) *engine.Node[client.CapacityReservation] {
		s := c.Spec
		s.Tags, s.AdditionalInfo, s.InstanceCount = nil, "", nil
		want := resource.Recast[ec2.CreateCapacityReservationInput](s)
		want.InstanceCount = narrow(c.Spec.InstanceCount)
		return standalone.Add(p, resource.CapacityReservation{Base: p.Base, Want: want, AdditionalInfo: c.Spec.AdditionalInfo})
	},
	Exact: []string{"outpostARN", "placementGroupARN"},
	Spec:  reservationSpec,
	Status: func(c *ec2v1.CapacityReservation, have client.CapacityReservation) {
		status := resource.Recast[ec2v1.CapacityReservationStatus](have.AWS)
		status.ResourceStatus, status.CreateDate = c.Status.ResourceStatus, stamp(have.AWS.CreateDate)
		if info := have.AWS.CommitmentInfo; info != nil {
			status.CommitmentInfo.CommitmentEndDate = stamp(info.CommitmentEndDate)
		}
		status.ACKResourceMetadata.ARN = aws.ToString(have.AWS.CapacityReservationArn)
		c.Status = status
	},
}

// reservationSpec has a start only for a reservation that was ordered for the future.
func reservationSpec(c *ec2v1.CapacityReservation, have client.CapacityReservation) {
	s := resource.Recast[ec2v1.CapacityReservationSpec](have.AWS)
	s.InstanceCount, s.StartDate, s.EndDate = new(int64(resource.ReservedCount(have.AWS))), nil, stamp(have.AWS.EndDate)
	if info := have.AWS.CommitmentInfo; info != nil {
		s.StartDate, s.CommitmentDuration = stamp(cmp.Or(have.AWS.OriginalStartDate, have.AWS.StartDate)), info.CommitmentDuration
	}
	c.Spec = s
}

func reservationRules(r *admit.Report, c *ec2v1.CapacityReservation) {
	s := c.Spec
	count, end := aws.ToInt64(s.InstanceCount), types.EndDateType(s.EndDateType)
	r.ForbidIf(count < 1 || count > math.MaxInt32, specPath.Child("instanceCount"), "must be a count of at least 1; to give up the reservation, delete the object")
	r.RequireIf(s.InstanceType == "", specPath.Child("instanceType"), "name the type to reserve")
	r.RequireIf(s.InstancePlatform == "", specPath.Child("instancePlatform"), "name the system, such as Linux/UNIX")
	r.RequireIf(s.AvailabilityZone+s.AvailabilityZoneID == "", specPath.Child("availabilityZone"), "give this or availabilityZoneID")
	r.RequireIf(end == types.EndDateTypeLimited && s.EndDate == nil, specPath.Child("endDate"), "a limited reservation needs an end; give one, or make it unlimited")
	r.ForbidIf(end == types.EndDateTypeUnlimited && s.EndDate != nil, specPath.Child("endDate"), "an unlimited reservation has no end; remove it, or make it limited")
}
