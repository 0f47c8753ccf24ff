package resource

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// CapacityReservation is reserved room for instances.
type CapacityReservation struct {
	Base
	// Want has neither token nor tags. Its count, end and match criteria are kept in step, where they are set.
	Want ec2.CreateCapacityReservationInput
	// AdditionalInfo cannot be read back.
	AdditionalInfo string
}

// ReservationStatus returns a reservation's phase. One that expired or was turned down is not gone, or it would be
// ordered again and again. One that AWS assesses is not pending, or it would be polled each second for days.
func ReservationStatus(r types.CapacityReservation) (engine.Phase, string) {
	state := string(r.State)
	switch r.State {
	case types.CapacityReservationStateActive, types.CapacityReservationStateScheduled:
		return engine.Ready, state
	case types.CapacityReservationStatePending:
		return engine.Pending, state
	case types.CapacityReservationStateCancelling:
		return engine.Deleting, state
	case types.CapacityReservationStateCancelled:
		return engine.Gone, state
	default:
		return engine.Stalled, state
	}
}

// ReservationLife counts one that has expired as gone, since it cannot be cancelled.
func ReservationLife(r types.CapacityReservation) (engine.Phase, string) {
	if reservationOver(r) {
		return engine.Gone, string(r.State)
	}
	return ReservationStatus(r)
}

// ReservedCount returns the count that was ordered. A future reservation's total is zero until it is delivered.
func ReservedCount(r types.CapacityReservation) int32 {
	if r.CommitmentInfo != nil && r.State != types.CapacityReservationStateActive {
		return cmp.Or(aws.ToInt32(r.TotalInstanceCount), aws.ToInt32(r.CommitmentInfo.CommittedInstanceCount))
	}
	return aws.ToInt32(r.TotalInstanceCount)
}

func (r CapacityReservation) Needs() []engine.Dependency { return nil }

// Traits hold no choice: a retry after an edit is refused as a mismatch, and the reservation is then found by its tags.
func (r CapacityReservation) Traits() engine.Traits {
	traits := r.withToken()
	traits.Memo = engine.Digest(r.AdditionalInfo)
	return traits
}

func (r CapacityReservation) Permissions() []engine.Permission {
	return r.allowEC2("ec2:CreateCapacityReservation", "ec2:CancelCapacityReservation",
		"ec2:DescribeCapacityReservations", "ec2:ModifyCapacityReservation")
}

func (r CapacityReservation) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.CapacityReservation], error) {
	return observe(ctx, r.Account.CapacityReservations, self, ReservationStatus)
}

func (r CapacityReservation) Describe() []engine.Field {
	w := r.Want
	return []engine.Field{
		field("instanceType", aws.ToString(w.InstanceType)), field("instanceCount", aws.ToInt32(w.InstanceCount)),
		field("availabilityZone", aws.ToString(cmp.Or(w.AvailabilityZone, w.AvailabilityZoneId))), field("endDate", dateText(w.EndDate)),
	}
}

func (r CapacityReservation) Create(ctx context.Context, self engine.Self) (engine.Found[client.CapacityReservation], error) {
	in, tags := r.Want, r.tags(self)
	in.ClientToken, in.EndDateType = aws.String(self.Token()), r.endType()
	in.TagSpecifications = tags.On(types.ResourceTypeCapacityReservation)
	out, err := client.OrEmpty(r.Account.EC2.CreateCapacityReservation(ctx, &in))
	if err == nil {
		out.CapacityReservation.Tags = tags.EC2()
	}
	return made(r.Account.CapacityReservations, out.CapacityReservation, ReservationStatus, err)
}

func (r CapacityReservation) endType() types.EndDateType {
	if r.Want.EndDate != nil {
		return cmp.Or(r.Want.EndDateType, types.EndDateTypeLimited)
	}
	return r.Want.EndDateType
}

func (r CapacityReservation) endDiffers(have types.CapacityReservation) bool {
	return differs(r.endType(), have.EndDateType) ||
		r.Want.EndDate != nil && !r.Want.EndDate.Equal(aws.ToTime(have.EndDate).Truncate(time.Second))
}

func (r CapacityReservation) Diff(self engine.Self, have engine.Found[client.CapacityReservation]) []engine.Change {
	now, want := have.Value.AWS, r.Want
	if reservationOver(now) {
		return nil
	}
	// EC2 refuses to change the match criteria together with anything else.
	modify := func(needed bool, what string, in ec2.ModifyCapacityReservationInput, fields ...engine.Field) []engine.Change {
		in.CapacityReservationId = &have.ID
		return when(needed, what, func(ctx context.Context) error { return client.Err(r.Account.EC2.ModifyCapacityReservation(ctx, &in)) }, fields...)
	}
	count := aws.ToInt32(want.InstanceCount)
	return slices.Concat(
		retagEC2(r.Base, self, have.Value),
		toward(want.EndDate, modify(r.endDiffers(now), "set the end date", ec2.ModifyCapacityReservationInput{EndDate: want.EndDate, EndDateType: r.endType()},
			ifSet("endDateType", now.EndDateType, r.endType()), engine.Becomes("endDate", dateText(now.EndDate), dateText(want.EndDate)))),
		modify(count != ReservedCount(now), fmt.Sprintf("set the instance count to %d", count), ec2.ModifyCapacityReservationInput{InstanceCount: &count},
			engine.Becomes("instanceCount", ReservedCount(now), count)),
		modify(differs(want.InstanceMatchCriteria, now.InstanceMatchCriteria), "set the match criteria to "+string(want.InstanceMatchCriteria),
			ec2.ModifyCapacityReservationInput{InstanceMatchCriteria: want.InstanceMatchCriteria},
			engine.Becomes("instanceMatchCriteria", now.InstanceMatchCriteria, want.InstanceMatchCriteria)),
		modify(r.AdditionalInfo != "" && self.Unapplied(r.Traits().Memo), "set the additional information",
			ec2.ModifyCapacityReservationInput{AdditionalInfo: &r.AdditionalInfo}, field("additionalInfo", r.AdditionalInfo)),
	)
}

func dateText(date *time.Time) string {
	if date == nil {
		return ""
	}
	return date.UTC().Format(time.RFC3339)
}

// reservationOver reports whether a reservation holds nothing, and never will.
func reservationOver(r types.CapacityReservation) bool {
	return slices.Contains([]types.CapacityReservationState{
		types.CapacityReservationStateExpired, types.CapacityReservationStateFailed,
		types.CapacityReservationStatePaymentFailed, types.CapacityReservationStateUnsupported,
	}, r.State)
}

// Keeps a reservation that is over, since EC2 refuses to cancel it.
func (r CapacityReservation) Keeps(_ engine.Self, have engine.Found[client.CapacityReservation]) bool {
	return reservationOver(have.Value.AWS)
}

func (r CapacityReservation) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.CapacityReservation]) error {
	return going(have.ID, client.Err(r.Account.EC2.CancelCapacityReservation(ctx, &ec2.CancelCapacityReservationInput{CapacityReservationId: &have.ID})))
}
