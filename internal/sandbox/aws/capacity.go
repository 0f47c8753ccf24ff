package aws

import (
	"cmp"
	"regexp"
)

// supply records whether a zone has instances of a type to give.
type supply struct {
	meta      `json:"_meta"`
	Available bool
}

var (
	supplies     = newKind[supply](kindInfo{name: "supply"})
	regionOfZone = regexp.MustCompile(`^[a-z-]+-\d+`)
)

func supplyID(zone, instanceType string) string { return "supply/" + zone + "/" + instanceType }

// SetCapacity says whether a zone can launch instances of a type. While it cannot, launches outside
// reservations and dedicated hosts fail with InsufficientInstanceCapacity.
func (a *Account) SetCapacity(zone, instanceType string, available bool) {
	a.provide(regionOfZone.FindString(zone), func(c *call) {
		s, known := supplies.get(c, supplyID(zone, instanceType))
		if !known {
			s = supplies.add(c, &supply{meta: meta{ID: supplyID(zone, instanceType), Origin: byAWS}}, nil)
		}
		s.Available = available
	})
}

func hasCapacity(c *call, zone, instanceType string) bool {
	s, known := supplies.get(c, supplyID(zone, instanceType))
	return !known || s.Available
}

func requireCapacity(c *call, zone, instanceType string) error {
	return check(hasCapacity(c, zone, instanceType), "InsufficientInstanceCapacity",
		"We currently do not have sufficient %s capacity in the Availability Zone you requested (%s)", instanceType, zone)
}

// findRoom gives a new instance its partition, and its host, its reservation or a share of the zone.
func (i *instance) findRoom(c *call) (err error) {
	p := &i.Placement
	if p.PartitionNumber, err = p.choosePartition(c); err != nil {
		return err
	}
	if p.Tenancy == "host" {
		p.Affinity = cmp.Or(p.Affinity, "default")
		if p.HostResourceGroupARN == "" {
			p.HostID, err = i.chooseHost(c)
		}
		return err
	}
	if i.CapacityReservationID, err = i.chooseReservation(c); err != nil || i.CapacityReservationID != "" {
		return err
	}
	return requireCapacity(c, p.AvailabilityZone, i.InstanceType)
}

// checkPlacement refuses the mixtures of tenancy, market and reservation that EC2 does not offer.
func (s launchSettings) checkPlacement(c *call) error {
	const conflict = "InvalidParameterCombination"
	p, market, choice := s.Placement, s.InstanceMarketOptions.MarketType, s.CapacityReservationSpecification
	targeted, preference := choice.CapacityReservationTarget != nil, choice.CapacityReservationPreference
	return cmp.Or(
		c.oneOf("Placement.Affinity", p.Affinity, "default", "host"),
		check(p.Tenancy == "host" || p.HostID+p.HostResourceGroupARN == "" && p.Affinity != "host", conflict, "A host and host affinity need the tenancy host"),
		check(p.Tenancy != "host" || market == "" && !targeted, conflict, "Dedicated hosts take neither market options nor capacity reservations"),
		check(!targeted || preference == "" || preference == reservationsOnly, conflict, "A capacity reservation target excludes the preference %s", preference),
		check(market != "spot" || !targeted && preference != reservationsOnly, conflict, "Spot instances cannot use capacity reservations"),
		check(market != "capacity-block" || targeted, conflict, "The market type capacity-block needs a capacity reservation target"))
}
