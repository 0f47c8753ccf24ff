package aws

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const maxHostsAtOnce = 100

// host is a dedicated host. It takes any number of instances of its type or family.
type host struct {
	meta `json:"_meta"`
	hostSettings
	ClientToken string `json:"_clientToken"`
}

type hostSettings struct {
	AvailabilityZone, InstanceType, InstanceFamily string
	AutoPlacement, HostRecovery, HostMaintenance   string
}

var hosts = newKind[host](kindInfo{name: "dedicated-host", prefix: "h", notFound: "InvalidHostID.NotFound", tombstone: time.Hour})

var hostActions = actions{
	"AllocateHosts": write(allocateHosts),
	"ReleaseHosts":  write(releaseHosts),
	"DescribeHosts": read(func(c *call, in struct {
		listing
		HostID []string
	}) (reply, error) {
		return hostLister.describe(c, in.HostID, in.listing)
	}),
}

var hostLister = lister[*host]{hosts, "hostSet", 500, filters[*host]{
	"auto-placement":    is(func(h *host) string { return h.AutoPlacement }),
	"availability-zone": is(func(h *host) string { return h.AvailabilityZone }),
	"client-token":      is(func(h *host) string { return h.ClientToken }),
	"instance-type":     is(func(h *host) string { return h.InstanceType }),
	"state":             stateOf[*host],
}, (*host).view}

func (h *host) state(c *call) string {
	if h.alive(c) {
		return "available"
	}
	return "released"
}

func (h *host) guests(c *call) []*instance {
	return instances.where(c, func(i *instance) bool { return i.Placement.HostID == h.ID && i.state(c) != "stopped" })
}

func (h *host) view(c *call) reply {
	return reply{
		"hostId": h.ID, "state": h.state(c), "availabilityZone": h.AvailabilityZone, "autoPlacement": h.AutoPlacement,
		"hostRecovery": h.HostRecovery, "hostMaintenance": h.HostMaintenance, "allocationTime": timestamp(h.CreatedAt),
		"ownerId": c.account.id, "tagSet": h.Tags.set(),
		"hostProperties": reply{"instanceFamily": cmp.Or(h.InstanceFamily, familyOf(h.InstanceType))}.optional("instanceType", h.InstanceType),
		"instances": items(each(h.guests(c), func(i *instance) reply {
			return reply{"instanceId": i.ID, "instanceType": i.InstanceType, "ownerId": c.account.id}
		})),
	}.optional("clientToken", h.ClientToken)
}

func familyOf(instanceType string) string {
	family, _, _ := strings.Cut(instanceType, ".")
	return family
}

func (s hostSettings) supports(instanceType string) bool {
	return s.InstanceType == instanceType || s.InstanceFamily == familyOf(instanceType)
}

func (s hostSettings) validate(c *call) error {
	_, zoneErr := findZone(c, s.AvailabilityZone)
	return cmp.Or(
		c.required("AvailabilityZone", s.AvailabilityZone != ""), zoneErr,
		check((s.InstanceType == "") != (s.InstanceFamily == ""), "InvalidParameterCombination", "Give exactly one of InstanceType and InstanceFamily"),
		c.valid(slices.ContainsFunc(instanceTypes, func(t instanceType) bool { return s.supports(t.name) }),
			"There are no hosts for '%s'", s.InstanceType+s.InstanceFamily),
		c.oneOf("AutoPlacement", s.AutoPlacement, "on", "off"),
		c.oneOf("HostRecovery", s.HostRecovery, "on", "off"),
		c.oneOf("HostMaintenance", s.HostMaintenance, "on", "off"),
		check(hasCapacity(c, s.AvailabilityZone, s.InstanceType), "InsufficientHostCapacity", "There is no capacity for the host in %s", s.AvailabilityZone))
}

func allocateHosts(c *call, in struct {
	tagged
	hostSettings
	Quantity    int
	ClientToken string
}) (reply, error) {
	ids, err := once(c, in.ClientToken, "", func() (ids []string, err error) {
		if err := cmp.Or(in.validate(c), c.required("Quantity", in.Quantity != 0), c.within("Quantity", in.Quantity, 1, maxHostsAtOnce)); err != nil {
			return nil, err
		}
		in.AutoPlacement, in.HostRecovery, in.HostMaintenance = cmp.Or(in.AutoPlacement, "off"), cmp.Or(in.HostRecovery, "off"), cmp.Or(in.HostMaintenance, "on")
		for range in.Quantity {
			h := &host{hostSettings: in.hostSettings, ClientToken: in.ClientToken}
			if err := hosts.create(c, h, in.tagged); err != nil {
				return nil, err
			}
			ids = append(ids, h.ID)
		}
		return ids, nil
	})
	return reply{"hostIdSet": items(ids)}, err
}

func releaseHosts(c *call, in struct{ HostID []string }) (reply, error) {
	released, failed := tryEach(c, in.HostID, func(id string) error {
		h, err := hosts.find(c, id)
		switch {
		case err != nil || h.deleted():
			return refuse("Client."+hosts.notFound, "The host '%s' does not exist", id)
		case len(h.guests(c)) > 0:
			return refuse("Client.InvalidHost.Occupied", "Dedicated host '%s' cannot be released as it is occupied", id)
		}
		c.retire(h, 0)
		return nil
	})
	return reply{"successful": items(released), "unsuccessful": items(failed)}, c.required("HostId", len(in.HostID) > 0)
}

// chooseHost returns the host for an instance of tenancy host: the one named, or any that accepts all comers.
func (s launchSettings) chooseHost(c *call) (id string, err error) {
	p := s.Placement
	if p.HostID == "" {
		open := hosts.where(c, func(h *host) bool {
			return h.AutoPlacement == "on" && h.AvailabilityZone == p.AvailabilityZone && h.supports(s.InstanceType)
		})
		if len(open) == 0 {
			return "", refuse("InsufficientHostCapacity", "No host with auto-placement in %s takes a %s", p.AvailabilityZone, s.InstanceType)
		}
		return open[0].ID, nil
	}
	h, err := hosts.find(c, p.HostID)
	if err != nil {
		return "", err
	}
	return h.ID, cmp.Or(
		check(!h.deleted(), "InvalidHostState", "The host %s is released", h.ID),
		c.valid(h.AvailabilityZone == p.AvailabilityZone, "The host %s is not in the zone %s", h.ID, p.AvailabilityZone),
		c.valid(h.supports(s.InstanceType), "The host %s does not support the instance type %s", h.ID, s.InstanceType))
}
