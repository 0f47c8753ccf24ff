package aws

import (
	"cmp"
	"slices"
	"time"
)

type instanceRefresh struct {
	ID                             string `json:"_id"`
	Status, StatusReason, Strategy string
	Preferences                    refreshPreferences
	// Outdated are the members to replace.
	Outdated []string `json:"_outdated"`
	// CancelledAt is when a cancellation is complete.
	CancelledAt time.Time `json:"_cancelledAt"`
}

type refreshPreferences struct{ InstanceWarmup, MinHealthyPercentage, MaxHealthyPercentage *int }

var refreshActions = actions{
	"StartInstanceRefresh":      write(startRefresh),
	"CancelInstanceRefresh":     write(cancelRefresh),
	"DescribeInstanceRefreshes": read(describeRefreshes),
}

// refresh returns the newest refresh if it has one of the states, or nil.
func (g *scalingGroup) refresh(states ...string) *instanceRefresh {
	if last := len(g.Refreshes) - 1; last >= 0 && slices.Contains(states, g.Refreshes[last].Status) {
		return &g.Refreshes[last]
	}
	return nil
}

// stepRefresh replaces one member at a time, each once all others run.
func (g *scalingGroup) stepRefresh(c *call, live []*instance) bool {
	if r := g.refresh("Cancelling"); r != nil && !c.now.Before(r.CancelledAt) {
		r.Status = "Cancelled"
		return true
	}
	r := g.refresh("InProgress")
	if r == nil || !g.runs("InstanceRefresh", "Launch", "Terminate") || slices.ContainsFunc(live, func(i *instance) bool { return i.pending(c) }) {
		return false
	}
	if at := slices.IndexFunc(live, func(i *instance) bool { return slices.Contains(r.Outdated, i.ID) }); at >= 0 {
		live[at].terminate(c)
	} else {
		r.Status, r.Outdated = "Successful", nil
	}
	return true
}

// failRefresh reports whether there was a refresh to fail. AWS would go on trying for an hour.
func (g *scalingGroup) failRefresh(cause error) bool {
	r := g.refresh("InProgress")
	if r != nil {
		r.Status, r.StatusReason = "Failed", cause.Error()
	}
	return r != nil
}

func startRefresh(c *call, in struct {
	groupRef
	Strategy    string
	Preferences refreshPreferences
}) (reply, error) {
	g, err := in.find(c)
	if err != nil {
		return nil, err
	}
	least, most := valueOr(in.Preferences.MinHealthyPercentage, 90), valueOr(in.Preferences.MaxHealthyPercentage, 100)
	if err := cmp.Or(
		c.oneOf("Strategy", in.Strategy, "Rolling"), c.within("MinHealthyPercentage", least, 0, 100), c.within("MaxHealthyPercentage", most, 100, least+100),
		check(g.refresh("InProgress", "Cancelling") == nil, "InstanceRefreshInProgress", "An Instance Refresh is already in progress"),
	); err != nil {
		return nil, err
	}
	id := c.newHex(32)
	g.Refreshes = append(g.Refreshes, instanceRefresh{
		ID: id, Status: "InProgress", Strategy: cmp.Or(in.Strategy, "Rolling"), Preferences: in.Preferences, Outdated: each(g.instances(c), idOf),
	})
	return reply{"InstanceRefreshId": id}, nil
}

func cancelRefresh(c *call, in groupRef) (reply, error) {
	g, err := in.find(c)
	if err != nil {
		return nil, err
	}
	r := g.refresh("InProgress")
	if r == nil {
		return nil, refuse("ActiveInstanceRefreshNotFound", "No in progress or pending Instance Refresh found for Auto Scaling group %s", g.Alias)
	}
	r.Status, r.CancelledAt = "Cancelling", c.now.Add(c.durations().InstanceStop)
	return reply{"InstanceRefreshId": r.ID}, nil
}

// describeRefreshes lists the newest first, and only one page of them.
func describeRefreshes(c *call, in struct {
	groupRef
	MaxRecords int
}) (reply, error) {
	g, err := in.find(c)
	if err := cmp.Or(err, c.within("MaxRecords", in.MaxRecords, 1, maxGroupRecords)); err != nil {
		return nil, err
	}
	listed := each(g.Refreshes[max(0, len(g.Refreshes)-cmp.Or(in.MaxRecords, maxGroupNames)):], func(r instanceRefresh) reply {
		return reply{
			"InstanceRefreshId": r.ID, "AutoScalingGroupName": g.Alias, "Status": r.Status, "Strategy": r.Strategy, "Preferences": r.Preferences,
		}.optional("StatusReason", r.StatusReason)
	})
	slices.Reverse(listed)
	return reply{"InstanceRefreshes": members(listed)}, nil
}
