package aws

import (
	"fmt"
	"slices"
	"strings"
)

const (
	ordinaryZone   = "availability-zone"
	localZone      = "local-zone"
	wavelengthZone = "wavelength-zone"
)

type zone struct {
	Name   string `xml:"zoneName"`
	ID     string `xml:"zoneId"`
	Region string `xml:"regionName"`
	Group  string `xml:"groupName"`
	Border string `xml:"networkBorderGroup"`
	Type   string `xml:"zoneType"`
	State  string `xml:"zoneState"`
	OptIn  string `xml:"optInStatus"`

	ParentName string `xml:"parentZoneName,omitempty"`
	ParentID   string `xml:"parentZoneId,omitempty"`
}

var zoneActions = actions{"DescribeAvailabilityZones": read(describeZones)}

var zoneFilters = filters[zone]{
	"zone-name":        is(func(z zone) string { return z.Name }),
	"zone-id":          is(func(z zone) string { return z.ID }),
	"zone-type":        is(func(z zone) string { return z.Type }),
	"parent-zone-name": is(func(z zone) string { return z.ParentName }),
	"region-name":      is(func(z zone) string { return z.Region }),
	"state":            is(func(z zone) string { return z.State }),
	"opt-in-status":    is(func(z zone) string { return z.OptIn }),
}

var compassPoints = strings.NewReplacer("north", "n", "south", "s", "east", "e", "west", "w", "central", "c", "-", "")

func (r *region) zones() []zone {
	var zones []zone
	for i, letter := range "abcd" {
		zones = append(zones, zone{
			Name: r.name + string(letter), ID: fmt.Sprintf("%s-az%d", compassPoints.Replace(r.name), i+1),
			Region: r.name, Group: r.name, Border: r.name,
			Type: ordinaryZone, State: "available", OptIn: "opt-in-not-required",
		})
	}
	return append(zones,
		zones[1].edge(localZone, "-nyc-1a", "-nyc1-az1", "-nyc-1"),
		zones[0].edge(wavelengthZone, "-wl1-bos-wlz-1", "-wl1-bos-wlz1", "-wl1-bos-wlz-1"))
}

// edge returns a child of the zone to which the account has opted in. Its names are the region's with these suffixes.
func (z zone) edge(zoneType, name, id, group string) zone {
	return zone{
		Name: z.Region + name, ID: compassPoints.Replace(z.Region) + id, Region: z.Region, Group: z.Region + group, Border: z.Region + group,
		Type: zoneType, State: "available", OptIn: "opted-in", ParentName: z.Name, ParentID: z.ID,
	}
}

func (s *subnet) zoneType(c *call) string {
	z, _ := findZone(c, s.Zone) // it was found when the subnet was made
	return z.Type
}

// findZone takes a zone's name or ID.
func findZone(c *call, key string) (zone, error) {
	for _, z := range c.region.zones() {
		if z.Name == key || z.ID == key {
			return z, nil
		}
	}
	return zone{}, c.valid(false, "Invalid availability zone: [%s]. Use one of: %s", key,
		strings.Join(each(c.region.zones(), func(z zone) string { return z.Name }), ", "))
}

func describeZones(c *call, in struct {
	ZoneName, ZoneID     []string
	Filter               []filter
	AllAvailabilityZones bool
}) (reply, error) {
	matches, err := zoneFilters.compile(c, in.Filter)
	if err != nil {
		return nil, err
	}
	zones := c.region.zones()
	if keys := slices.Concat(in.ZoneName, in.ZoneID); len(keys) > 0 {
		if zones, err = findEach(c, keys, findZone); err != nil {
			return nil, err
		}
	}
	return reply{"availabilityZoneInfo": items(slices.DeleteFunc(zones, func(z zone) bool { return !matches(z) }))}, nil
}
