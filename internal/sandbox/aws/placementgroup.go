package aws

import "cmp"

const maxPartitions = 7

// placementGroup has its name as its alias.
type placementGroup struct {
	meta       `json:"_meta"`
	Strategy   string
	Partitions int
}

var placementGroups = newKind[placementGroup](kindInfo{name: "placement-group", prefix: "pg", notFound: "InvalidPlacementGroup.Unknown"})

var placementGroupActions = actions{
	"CreatePlacementGroup":    write(createPlacementGroup),
	"DescribePlacementGroups": read(describePlacementGroups),
	"DeletePlacementGroup":    write(deletePlacementGroup),
}

var placementGroupLister = lister[*placementGroup]{placementGroups, "placementGroupSet", 0, filters[*placementGroup]{
	"group-name": is((*placementGroup).label),
	"strategy":   is(func(g *placementGroup) string { return g.Strategy }),
	"state":      stateOf[*placementGroup],
}, (*placementGroup).view}

func (g *placementGroup) label() string { return g.Alias }

func (g *placementGroup) view(c *call) reply {
	view := reply{
		"groupId": g.ID, "groupName": g.Alias, "groupArn": c.arn("ec2", "placement-group/"+g.Alias),
		"strategy": g.Strategy, "state": g.state(c), "tagSet": g.Tags.set(),
	}
	if g.Partitions > 0 {
		view["partitionCount"] = g.Partitions
	}
	return view
}

func (g *placementGroup) members(c *call) []*instance {
	return instances.where(c, func(i *instance) bool { return i.Placement.GroupName == g.Alias })
}

func createPlacementGroup(c *call, in struct {
	tagged
	GroupName, Strategy string
	PartitionCount      int
}) (reply, error) {
	g := &placementGroup{meta: meta{Alias: in.GroupName}, Strategy: in.Strategy}
	if in.Strategy == "partition" {
		g.Partitions = cmp.Or(in.PartitionCount, 2)
	}
	_, taken := placementGroups.named(c, in.GroupName)
	if err := cmp.Or(
		c.required("GroupName", in.GroupName != ""),
		c.required("Strategy", in.Strategy != ""),
		c.oneOf("Strategy", in.Strategy, "cluster", "spread", "partition"),
		c.within("PartitionCount", in.PartitionCount, 1, maxPartitions),
		c.valid(in.PartitionCount == 0 || g.Partitions > 0, "PartitionCount needs the strategy partition"),
		check(!taken, "InvalidPlacementGroup.Duplicate", "The placement group '%s' already exists", in.GroupName),
	); err != nil {
		return nil, err
	}
	err := placementGroups.create(c, g, in.tagged)
	return reply{"placementGroup": g.view(c)}, err
}

func describePlacementGroups(c *call, in struct {
	GroupID, GroupName []string
	Filter             []filter
}) (reply, error) {
	named, err := findEach(c, in.GroupName, placementGroups.findNamed)
	if err != nil {
		return nil, err
	}
	return placementGroupLister.describe(c, append(in.GroupID, each(named, idOf)...), listing{Filter: in.Filter})
}

func deletePlacementGroup(c *call, in struct{ GroupName string }) (reply, error) {
	g, err := placementGroups.findNamed(c, in.GroupName)
	if err != nil {
		return nil, err
	}
	if len(g.members(c)) > 0 {
		return nil, refuse("InvalidPlacementGroup.InUse", "The placement group '%s' is in use and may not be deleted", g.Alias)
	}
	c.retire(g, 0)
	return done, nil
}

// choosePartition checks an instance against its placement group and returns its partition, if the group has any.
func (p placement) choosePartition(c *call) (int, error) {
	if p.GroupName == "" {
		return 0, check(p.PartitionNumber == 0, "InvalidParameterCombination", "A partition number needs a placement group")
	}
	g, err := placementGroups.findNamed(c, p.GroupName)
	if err != nil {
		return 0, err
	}
	members := g.members(c)
	if g.Partitions > 0 {
		return cmp.Or(p.PartitionNumber, 1+len(members)%g.Partitions), c.within("Placement.PartitionNumber", p.PartitionNumber, 1, g.Partitions)
	}
	return 0, cmp.Or(
		c.valid(p.PartitionNumber == 0, "The placement group '%s' has no partitions", g.Alias),
		c.valid(g.Strategy != "cluster" || len(members) == 0 || members[0].Placement.AvailabilityZone == p.AvailabilityZone,
			"The cluster placement group '%s' is in another zone", g.Alias))
}
