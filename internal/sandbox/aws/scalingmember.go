package aws

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

const groupNameTag = "aws:autoscaling:groupName"

// groupMember is an instance in a group. It stays one until it is terminated.
type groupMember struct {
	InstanceID, Zone, Type, TemplateID string
	Version                            int
}

var scalingMemberActions = actions{"DetachInstances": write(detachInstances)}

func (m groupMember) view(c *call) reply {
	state := "Terminating"
	if i, ok := instances.get(c, m.InstanceID); ok {
		state = cmp.Or(map[string]string{"pending": "Pending", "shutting-down": state}[i.state(c)], "InService")
	}
	return reply{
		"InstanceId": m.InstanceID, "AvailabilityZone": m.Zone, "InstanceType": m.Type, "LifecycleState": state, "HealthStatus": "Healthy",
		"ProtectedFromScaleIn": false, "LaunchTemplate": reply{"LaunchTemplateId": m.TemplateID, "Version": strconv.Itoa(m.Version)},
	}
}

// instances returns the members that are not on their way out, the oldest first. Whoever changes one must touch it.
func (g *scalingGroup) instances(c *call) (live []*instance) {
	for _, m := range g.Members {
		if i, ok := c.region.byID[m.InstanceID].(*instance); ok && !i.deleted() {
			live = append(live, i)
		}
	}
	return live
}

// tendGroups does what Auto Scaling would have done by now. It runs around every call, since the cloud has no
// goroutines of its own.
func (c *call) tendGroups() error {
	for _, g := range scalingGroups.where(c, func(g *scalingGroup) bool { return !g.deleted() }) {
		own := c.asAWS()
		for g.step(own) {
			own.touch(g)
		}
		if err := own.commit(); err != nil {
			return err
		}
	}
	return nil
}

// asAWS returns a call of AWS's own, at the same moment. It is to EC2, which launches the instances.
func (c *call) asAWS() *call {
	own := c.account.inspect(c.region.name)
	own.service, own.write, own.now, own.lag = services[0], true, c.now, c.lag
	return own
}

// step takes one step towards what the group should be, and reports whether there was one to take.
func (g *scalingGroup) step(c *call) bool {
	before := len(g.Members)
	g.Members = slices.DeleteFunc(g.Members, func(m groupMember) bool {
		i, known := c.region.byID[m.InstanceID]
		return !known || !i.base().alive(c)
	})
	live := g.instances(c)
	stopped := slices.IndexFunc(live, func(i *instance) bool { return i.Stopped })
	switch {
	case len(g.Members) < before:
	case stopped >= 0 && g.runs("HealthCheck", "ReplaceUnhealthy", "Terminate"):
		live[stopped].terminate(c)
	case len(live) > g.Desired && g.runs("Terminate"):
		live[0].terminate(c)
	case len(live) < g.Desired && g.runs("Launch"):
		err := g.launch(c, live)
		return err == nil || g.failRefresh(err)
	default:
		return g.stepRefresh(c, live)
	}
	return true
}

func (g *scalingGroup) runs(processes ...string) bool {
	return !slices.ContainsFunc(processes, func(name string) bool { return slices.Contains(g.Suspended, name) })
}

// launch adds a member in the emptiest subnet that can take one, of the first type that is to be had there.
func (g *scalingGroup) launch(c *call, live []*instance) error {
	t, err := launchTemplates.find(c, g.TemplateID)
	if err != nil {
		return err
	}
	v, err := t.version(g.Version)
	if err != nil {
		return err
	}
	load, onDemand := map[string]int{}, 0
	for _, i := range live {
		load[i.SubnetID]++
		if i.InstanceMarketOptions.MarketType == "" {
			onDemand++
		}
	}
	for _, subnet := range slices.SortedStableFunc(slices.Values(g.Subnets), func(a, b string) int { return cmp.Compare(load[a], load[b]) }) {
		for _, name := range g.instanceTypes(v.Data) {
			in := v.Data.request(subnet)
			if in.InstanceType = name; g.Mix != nil && onDemand >= g.Mix.onDemandOf(g.Desired) {
				in.InstanceMarketOptions.MarketType = "spot"
			}
			if err = g.run(c, in, v.Number); err == nil {
				return nil
			}
		}
	}
	return err
}

// onDemandOf rounds in favour of on-demand instances, as AWS does.
func (d distribution) onDemandOf(capacity int) int {
	base := *d.OnDemandBaseCapacity
	return base + (max(capacity-base, 0)**d.OnDemandPercentageAboveBaseCapacity+99)/100
}

func (g *scalingGroup) run(c *call, in launchRequest, version int) error {
	try := c.asAWS()
	l, err := in.locate(try)
	if err != nil {
		return err
	}
	ids, err := l.run(try, in)
	if err != nil {
		try.takeBack()
		return err
	}
	for _, r := range try.touched {
		c.touch(r)
	}
	i, _ := instances.get(c, ids[0])
	labelled := tags{groupNameTag: g.Alias}
	maps.Copy(labelled, i.Tags)
	i.Tags = labelled
	g.Members = append(g.Members, groupMember{i.ID, l.subnet.Zone, in.InstanceType, g.TemplateID, version})
	return nil
}

func detachInstances(c *call, in struct {
	groupRef
	InstanceIDs                    []string
	ShouldDecrementDesiredCapacity bool
}) (reply, error) {
	g, err := in.find(c)
	if err != nil {
		return nil, err
	}
	leaving := slices.DeleteFunc(g.instances(c), func(i *instance) bool { return !slices.Contains(in.InstanceIDs, i.ID) })
	desired := g.Desired
	if in.ShouldDecrementDesiredCapacity {
		desired -= len(leaving)
	}
	if err := cmp.Or(c.valid(len(leaving) == len(in.InstanceIDs), "Not all of the instances are part of the group %s", g.Alias),
		c.valid(desired >= g.Min, "Detaching would take the group below its minimum size")); err != nil {
		return nil, err
	}
	for _, i := range leaving {
		i.Tags = i.Tags.without(func(key, _ string) bool { return key == groupNameTag })
		c.touch(i)
	}
	g.Desired, g.Members = desired, slices.DeleteFunc(g.Members, func(m groupMember) bool { return slices.Contains(in.InstanceIDs, m.InstanceID) })
	return reply{}, nil
}
