package aws

import (
	"cmp"
	"slices"
)

// lifecycleHook is stored and listed, and holds no instance.
type lifecycleHook struct {
	LifecycleHookName, LifecycleTransition, DefaultResult string
	HeartbeatTimeout                                      int
	NotificationTargetARN, RoleARN, NotificationMetadata  string `xml:",omitempty"`
}

var scalingProcesses = []string{
	"AZRebalance", "AddToLoadBalancer", "AlarmNotification", "HealthCheck", "InstanceRefresh", "Launch", "ReplaceUnhealthy", "ScheduledActions", "Terminate",
}

var scalingHookActions = actions{
	"PutLifecycleHook":       write(putLifecycleHook),
	"DeleteLifecycleHook":    write(deleteLifecycleHook),
	"DescribeLifecycleHooks": read(describeLifecycleHooks),
	"SuspendProcesses":       switchProcesses(func(suspended, named []string) []string { return distinct(append(suspended, named...)) }),
	"ResumeProcesses": switchProcesses(func(suspended, named []string) []string {
		return slices.DeleteFunc(suspended, func(name string) bool { return slices.Contains(named, name) })
	}),
}

func (g *scalingGroup) hookAt(name string) int {
	return slices.IndexFunc(g.Hooks, func(h lifecycleHook) bool { return h.LifecycleHookName == name })
}

// putHook keeps those settings of an existing hook that the request leaves out.
func (g *scalingGroup) putHook(c *call, in lifecycleHook) error {
	at, old := g.hookAt(in.LifecycleHookName), lifecycleHook{DefaultResult: "ABANDON", HeartbeatTimeout: 3600}
	if at >= 0 {
		old = g.Hooks[at]
	}
	h := lifecycleHook{
		in.LifecycleHookName, cmp.Or(in.LifecycleTransition, old.LifecycleTransition), cmp.Or(in.DefaultResult, old.DefaultResult),
		cmp.Or(in.HeartbeatTimeout, old.HeartbeatTimeout),
		cmp.Or(in.NotificationTargetARN, old.NotificationTargetARN), cmp.Or(in.RoleARN, old.RoleARN), cmp.Or(in.NotificationMetadata, old.NotificationMetadata),
	}
	if err := cmp.Or(
		c.required("LifecycleHookName and LifecycleTransition", h.LifecycleHookName != "" && h.LifecycleTransition != ""),
		c.oneOf("LifecycleTransition", h.LifecycleTransition, "autoscaling:EC2_INSTANCE_LAUNCHING", "autoscaling:EC2_INSTANCE_TERMINATING"),
		c.oneOf("DefaultResult", h.DefaultResult, "CONTINUE", "ABANDON"), c.within("HeartbeatTimeout", h.HeartbeatTimeout, 30, 172800),
		c.valid((h.NotificationTargetARN == "") == (h.RoleARN == ""), "NotificationTargetARN and RoleARN go together"),
	); err != nil {
		return err
	}
	if at < 0 {
		g.Hooks = append(g.Hooks, h)
	} else {
		g.Hooks[at] = h
	}
	return nil
}

func putLifecycleHook(c *call, in struct {
	groupRef
	lifecycleHook
}) (reply, error) {
	g, err := in.find(c)
	if err != nil {
		return nil, err
	}
	return reply{}, g.putHook(c, in.lifecycleHook)
}

func deleteLifecycleHook(c *call, in struct {
	groupRef
	LifecycleHookName string
}) (reply, error) {
	g, err := in.find(c)
	if err != nil {
		return nil, err
	}
	at := g.hookAt(in.LifecycleHookName)
	if at >= 0 {
		g.Hooks = slices.Delete(g.Hooks, at, at+1)
	}
	return reply{}, c.valid(at >= 0, "No Lifecycle Hook found with name '%s' for group '%s'", in.LifecycleHookName, g.Alias)
}

func describeLifecycleHooks(c *call, in groupRef) (reply, error) {
	g, err := in.find(c)
	if err != nil {
		return nil, err
	}
	return reply{"LifecycleHooks": members(g.Hooks)}, nil
}

// switchProcesses makes an action that changes the suspended processes. To name none is to name all.
func switchProcesses(change func(suspended, named []string) []string) action {
	return write(func(c *call, in struct {
		groupRef
		ScalingProcesses []string
	}) (reply, error) {
		g, err := in.find(c)
		for _, name := range in.ScalingProcesses {
			err = cmp.Or(err, c.oneOf("ScalingProcesses", name, scalingProcesses...))
		}
		if err != nil {
			return nil, err
		}
		if len(in.ScalingProcesses) == 0 {
			in.ScalingProcesses = scalingProcesses
		}
		g.Suspended = change(g.Suspended, in.ScalingProcesses)
		return reply{}, nil
	})
}
