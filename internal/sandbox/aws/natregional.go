package aws

import (
	"cmp"
	"slices"
)

// natZoneAddress is an Elastic IP that serves one zone of a regional NAT gateway.
type natZoneAddress struct{ Zone, ZoneID, AllocationID string }

type natZoneRequest struct {
	AvailabilityZone, AvailabilityZoneID string
	AllocationID                         []string
}

func (g *natGateway) regional() bool { return g.SubnetID == "" }

func (g *natGateway) holds(a *address) bool {
	return slices.ContainsFunc(g.Zones, func(z natZoneAddress) bool { return z.AllocationID == a.ID })
}

func regionalGatewaysIn(c *call, vpcID string) []*natGateway {
	return natGateways.where(c, func(g *natGateway) bool { return g.regional() && g.VpcID == vpcID })
}

// showRegional lists no addresses for a gateway that chooses its own: the sandbox has no traffic to make it expand.
func (g *natGateway) showRegional(c *call, view reply) {
	view["availabilityMode"], view["autoProvisionZones"] = "regional", "disabled"
	if len(g.Zones) == 0 {
		view["autoProvisionZones"] = "enabled"
	}
	view["natGatewayAddressSet"] = items(each(g.Zones, func(z natZoneAddress) reply {
		ip := reply{"allocationId": z.AllocationID, "availabilityZone": z.Zone, "availabilityZoneId": z.ZoneID}
		if a, ok := addresses.get(c, z.AllocationID); ok && !g.pending(c) {
			ip["publicIp"], ip["status"] = a.Alias, "succeeded"
		}
		return ip
	}))
}

func (in natGatewayRequest) createRegional(c *call) (*natGateway, error) {
	_, err := vpcs.find(c, in.VpcID)
	zones, ips, zoneErr := findNATZones(c, in.AvailabilityZoneAddress)
	g := &natGateway{meta: meta{ReadyAt: c.now.Add(c.durations().NATGateway)}, VpcID: in.VpcID, Connectivity: "public"}
	if err := cmp.Or(err, zoneErr,
		c.oneOf("ConnectivityType", in.ConnectivityType, "public"),
		check(in.SubnetID == "" && in.AllocationID == "", "InvalidParameterCombination", "A regional NAT gateway takes no SubnetId or AllocationId"),
		natGateways.create(c, g, in.tagged),
	); err != nil {
		return nil, err
	}
	taken := cmp.Or(each(ips, func(ip *address) error { return ip.requireFree(c) })...)
	if g.failLater(c, cmp.Or(taken, g.requireInternet(c))); g.FailureCode == "" {
		g.Zones = zones
	}
	return g, nil
}

func findNATZones(c *call, requests []natZoneRequest) (zones []natZoneAddress, all []*address, err error) {
	for _, in := range requests {
		z, zoneErr := findZone(c, cmp.Or(in.AvailabilityZone, in.AvailabilityZoneID))
		ips, addressErr := findEach(c, in.AllocationID, addresses.find)
		if err := cmp.Or(zoneErr, addressErr, c.required("AllocationId", len(ips) > 0)); err != nil {
			return nil, nil, err
		}
		for _, ip := range ips {
			zones, all = append(zones, natZoneAddress{z.Name, z.ID, ip.ID}), append(all, ip)
		}
	}
	return zones, all, nil
}
