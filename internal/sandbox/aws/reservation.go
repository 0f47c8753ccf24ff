package aws

import (
	"cmp"
	"time"
)

const reservationsOnly = "capacity-reservations-only"

// reservedCapacity is a capacity reservation. A targeted one also serves as a capacity block.
type reservedCapacity struct {
	meta `json:"_meta"`
	reservationSettings
	Start, End time.Time `json:",omitzero"`
}

type reservationSettings struct {
	AvailabilityZone, InstanceType, InstancePlatform string
	InstanceMatchCriteria, Tenancy                   string
	InstanceCount                                    int

	EBSOptimized, EphemeralStorage                    bool   `json:",omitzero"`
	OutpostARN, PlacementGroupARN, DeliveryPreference string `json:",omitzero"`
	CommitmentDuration                                int    `json:",omitzero"`
}

var reservations = newKind[reservedCapacity](kindInfo{
	name: "capacity-reservation", prefix: "cr", notFound: "InvalidCapacityReservationId.NotFound", tombstone: time.Hour,
})

var reservationActions = actions{
	"CreateCapacityReservation": write(createReservation),
	"ModifyCapacityReservation": write(modifyReservation),
	"CancelCapacityReservation": write(cancelReservation),
	"DescribeCapacityReservations": read(func(c *call, in struct {
		listing
		CapacityReservationID []string
	}) (reply, error) {
		return reservationLister.describe(c, in.CapacityReservationID, in.listing)
	}),
}

var reservationLister = lister[*reservedCapacity]{reservations, "capacityReservationSet", 1000, filters[*reservedCapacity]{
	"availability-zone":       is(func(r *reservedCapacity) string { return r.AvailabilityZone }),
	"instance-type":           is(func(r *reservedCapacity) string { return r.InstanceType }),
	"instance-match-criteria": is(func(r *reservedCapacity) string { return r.InstanceMatchCriteria }),
	"owner-id":                ownerOf[*reservedCapacity],
	"state":                   stateOf[*reservedCapacity],
}, (*reservedCapacity).view}

func (r *reservedCapacity) state(c *call) string {
	switch {
	case !r.alive(c):
		return "cancelled"
	case !r.End.IsZero() && !c.now.Before(r.End):
		return "expired"
	case c.now.Before(r.Start):
		return "scheduled"
	}
	return "active"
}

func (r *reservedCapacity) used(c *call) int {
	return len(instances.where(c, func(i *instance) bool { return i.CapacityReservationID == r.ID }))
}

func (r *reservedCapacity) free(c *call) int {
	if r.state(c) != "active" {
		return 0
	}
	return r.InstanceCount - r.used(c)
}

func (r *reservedCapacity) view(c *call) reply {
	z, _ := findZone(c, r.AvailabilityZone)
	view := reply{
		"capacityReservationId": r.ID, "capacityReservationArn": c.arn("ec2", "capacity-reservation/"+r.ID), "state": r.state(c),
		"availabilityZone": z.Name, "availabilityZoneId": z.ID, "instanceType": r.InstanceType, "instancePlatform": r.InstancePlatform,
		"instanceMatchCriteria": r.InstanceMatchCriteria, "tenancy": r.Tenancy, "endDateType": "unlimited", "reservationType": "default",
		"totalInstanceCount": r.InstanceCount, "availableInstanceCount": r.free(c),
		"ebsOptimized": r.EBSOptimized, "ephemeralStorage": r.EphemeralStorage, "startDate": timestamp(cmp.Or(r.Start, r.CreatedAt)),
		"createDate": timestamp(r.CreatedAt), "ownerId": c.account.id, "tagSet": r.Tags.set(),
	}
	if !r.End.IsZero() {
		view["endDateType"], view["endDate"] = "limited", timestamp(r.End)
	}
	if used := r.used(c); used > 0 {
		view["capacityAllocationSet"] = items([]reply{{"allocationType": "used", "count": used}})
	}
	if !r.Start.IsZero() {
		view["commitmentInfo"] = reply{
			"committedInstanceCount": r.InstanceCount, "commitmentDuration": r.CommitmentDuration,
			"commitmentEndDate": timestamp(r.Start.Add(time.Duration(r.CommitmentDuration) * time.Second)),
		}
	}
	if r.state(c) == "scheduled" {
		view["totalInstanceCount"] = 0
	}
	return view.optional("outpostArn", r.OutpostARN).optional("placementGroupArn", r.PlacementGroupARN).optional("deliveryPreference", r.DeliveryPreference)
}

// futureDate reads an optional date, which must lie ahead.
func futureDate(c *call, name, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	date, err := time.Parse(time.RFC3339, text)
	return date, c.valid(err == nil && date.After(c.now), "%s must be a time in the future", name)
}

type reservationEnd struct{ EndDate, EndDateType string }

func (e reservationEnd) date(c *call) (time.Time, error) {
	date, err := futureDate(c, "EndDate", e.EndDate)
	return date, cmp.Or(err, c.oneOf("EndDateType", e.EndDateType, "limited", "unlimited"),
		check((e.EndDateType == "limited") == (e.EndDate != ""), "InvalidParameterCombination", "EndDate goes with the EndDateType limited, and with no other"))
}

func (s reservationSettings) validate(c *call) error {
	_, zoneErr := findZone(c, s.AvailabilityZone)
	_, typeErr := findInstanceType(c, s.InstanceType)
	return cmp.Or(zoneErr, typeErr,
		c.required("InstancePlatform", s.InstancePlatform != ""),
		c.required("InstanceCount", s.InstanceCount != 0),
		c.within("InstanceCount", s.InstanceCount, 1, maxLaunchCount),
		c.oneOf("InstanceMatchCriteria", s.InstanceMatchCriteria, "open", "targeted"),
		c.oneOf("DeliveryPreference", s.DeliveryPreference, "fixed", "incremental"),
		c.oneOf("Tenancy", s.Tenancy, "default", "dedicated"),
		requireCapacity(c, s.AvailabilityZone, s.InstanceType))
}

func createReservation(c *call, in struct {
	reservationSettings
	reservationEnd
	TagSpecifications                          []tagSpecification // plural in this call alone
	ClientToken, AvailabilityZoneID, StartDate string
}) (reply, error) {
	r, err := reservations.createOnce(c, in.ClientToken, func() (*reservedCapacity, error) {
		z, zoneErr := findZone(c, cmp.Or(in.AvailabilityZone, in.AvailabilityZoneID))
		start, startErr := futureDate(c, "StartDate", in.StartDate)
		end, endErr := in.date(c)
		r := &reservedCapacity{reservationSettings: in.reservationSettings, Start: start, End: end}
		r.AvailabilityZone, r.InstanceMatchCriteria, r.Tenancy = z.Name, cmp.Or(r.InstanceMatchCriteria, "open"), cmp.Or(r.Tenancy, "default")
		return r, cmp.Or(zoneErr, startErr, endErr, r.validate(c),
			check(start.IsZero() == (r.CommitmentDuration == 0), "InvalidParameterCombination", "StartDate and CommitmentDuration go together"),
			reservations.create(c, r, tagged{in.TagSpecifications}))
	})
	if err != nil {
		return nil, err
	}
	return reply{"capacityReservation": r.view(c)}, nil
}

func (r *reservedCapacity) requireHeld(c *call) error {
	state := r.state(c)
	return check(state == "active" || state == "scheduled", "IncorrectCapacityReservationState", "The capacity reservation %s is %s", r.ID, state)
}

func modifyReservation(c *call, in struct {
	reservationEnd
	CapacityReservationID, InstanceMatchCriteria, AdditionalInfo string
	InstanceCount                                                int
}) (reply, error) {
	r, err := reservations.find(c, in.CapacityReservationID)
	if err != nil {
		return nil, err
	}
	wanted := r.reservationSettings
	wanted.InstanceCount, wanted.InstanceMatchCriteria = cmp.Or(in.InstanceCount, r.InstanceCount), cmp.Or(in.InstanceMatchCriteria, r.InstanceMatchCriteria)
	end, endErr := in.date(c)
	if err := cmp.Or(r.requireHeld(c), endErr, wanted.validate(c),
		c.valid(wanted.InstanceCount >= r.used(c), "InstanceCount cannot be below the number of instances in the reservation"),
		c.valid(wanted.InstanceMatchCriteria == r.InstanceMatchCriteria || r.used(c) == 0, "InstanceMatchCriteria can change only while the reservation is unused"),
	); err != nil {
		return nil, err
	}
	if r.reservationSettings = wanted; in.EndDateType != "" {
		r.End = end
	}
	return done, nil
}

func cancelReservation(c *call, in struct{ CapacityReservationID string }) (reply, error) {
	r, err := reservations.find(c, in.CapacityReservationID)
	if err != nil {
		return nil, err
	}
	if err := r.requireHeld(c); err != nil {
		return nil, err
	}
	c.retire(r, 0)
	return done, nil
}

func (r *reservedCapacity) fits(s launchSettings) bool {
	return r.InstanceType == s.InstanceType && r.AvailabilityZone == s.Placement.AvailabilityZone && r.Tenancy == s.Placement.Tenancy
}

// chooseReservation returns the reservation that an instance fills, if any.
func (s launchSettings) chooseReservation(c *call) (id string, err error) {
	const exceeded = "ReservationCapacityExceeded"
	choice := s.CapacityReservationSpecification
	if target := choice.CapacityReservationTarget; target != nil {
		r, err := reservations.find(c, target.CapacityReservationID)
		if err != nil {
			return "", err
		}
		return r.ID, cmp.Or(
			c.valid(r.fits(s), "The instance's type, zone or tenancy does not match the capacity reservation %s", r.ID),
			check(r.free(c) > 0, exceeded, "The capacity reservation %s does not have sufficient available capacity", r.ID))
	}
	if choice.CapacityReservationPreference == "none" || s.InstanceMarketOptions.MarketType == "spot" {
		return "", nil
	}
	open := reservations.where(c, func(r *reservedCapacity) bool { return r.InstanceMatchCriteria == "open" && r.fits(s) && r.free(c) > 0 })
	if len(open) > 0 {
		return open[0].ID, nil
	}
	return "", check(choice.CapacityReservationPreference != reservationsOnly, exceeded, "No open capacity reservation matches the instance")
}
