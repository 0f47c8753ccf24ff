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
}

type reservationSettings struct {
	AvailabilityZone, InstanceType, InstancePlatform string
	InstanceMatchCriteria, Tenancy                   string
	InstanceCount                                    int
}

var reservations = newKind[reservedCapacity](kindInfo{
	name: "capacity-reservation", prefix: "cr", notFound: "InvalidCapacityReservationId.NotFound", tombstone: time.Hour,
})

var reservationActions = actions{
	"CreateCapacityReservation": write(createReservation),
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
	if r.alive(c) {
		return "active"
	}
	return "cancelled"
}

func (r *reservedCapacity) free(c *call) int {
	if r.deleted() {
		return 0
	}
	return r.InstanceCount - len(instances.where(c, func(i *instance) bool { return i.CapacityReservationID == r.ID }))
}

func (r *reservedCapacity) view(c *call) reply {
	return reply{
		"capacityReservationId": r.ID, "capacityReservationArn": c.arn("ec2", "capacity-reservation/"+r.ID), "state": r.state(c),
		"availabilityZone": r.AvailabilityZone, "instanceType": r.InstanceType, "instancePlatform": r.InstancePlatform,
		"instanceMatchCriteria": r.InstanceMatchCriteria, "tenancy": r.Tenancy, "endDateType": "unlimited",
		"totalInstanceCount": r.InstanceCount, "availableInstanceCount": r.free(c),
		"createDate": timestamp(r.CreatedAt), "ownerId": c.account.id, "tagSet": r.Tags.set(),
	}
}

func (s reservationSettings) validate(c *call) error {
	_, zoneErr := findZone(c, s.AvailabilityZone)
	_, typeErr := findInstanceType(c, s.InstanceType)
	return cmp.Or(zoneErr, typeErr,
		c.required("InstancePlatform", s.InstancePlatform != ""),
		c.required("InstanceCount", s.InstanceCount != 0),
		c.within("InstanceCount", s.InstanceCount, 1, maxLaunchCount),
		c.oneOf("InstanceMatchCriteria", s.InstanceMatchCriteria, "open", "targeted"),
		c.oneOf("Tenancy", s.Tenancy, "default", "dedicated"),
		requireCapacity(c, s.AvailabilityZone, s.InstanceType))
}

func createReservation(c *call, in struct {
	reservationSettings
	TagSpecifications        []tagSpecification // plural in this call alone
	ClientToken, EndDateType string
}) (reply, error) {
	r, err := reservations.createOnce(c, in.ClientToken, func() (*reservedCapacity, error) {
		r := &reservedCapacity{reservationSettings: in.reservationSettings}
		r.InstanceMatchCriteria, r.Tenancy = cmp.Or(r.InstanceMatchCriteria, "open"), cmp.Or(r.Tenancy, "default")
		return r, cmp.Or(in.validate(c), c.oneOf("EndDateType", in.EndDateType, "unlimited"), reservations.create(c, r, tagged{in.TagSpecifications}))
	})
	if err != nil {
		return nil, err
	}
	return reply{"capacityReservation": r.view(c)}, nil
}

func cancelReservation(c *call, in struct{ CapacityReservationID string }) (reply, error) {
	r, err := reservations.find(c, in.CapacityReservationID)
	if err != nil {
		return nil, err
	}
	if r.deleted() {
		return nil, refuse("IncorrectCapacityReservationState", "The capacity reservation %s is cancelled", r.ID)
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
