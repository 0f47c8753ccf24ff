package aws

import (
	"cmp"
	"encoding/base64"
)

type textAttribute struct{ Value *string }

func (a textAttribute) applyTo(setting *string) { *setting = valueOr(a.Value, *setting) }

func describeInstanceAttribute(c *call, in struct{ InstanceID, Attribute string }) (reply, error) {
	i, err := instances.find(c, in.InstanceID)
	if err != nil {
		return nil, err
	}
	value, known := map[string]reply{
		"userData":                          reply{}.optional("value", i.UserData),
		"disableApiStop":                    {"value": i.DisableAPIStop},
		"disableApiTermination":             {"value": i.DisableAPITermination},
		"instanceInitiatedShutdownBehavior": {"value": cmp.Or(i.InstanceInitiatedShutdownBehavior, "stop")},
	}[in.Attribute]
	return reply{"instanceId": i.ID, in.Attribute: value}, c.valid(known, "The sandbox does not know the attribute '%s'", in.Attribute)
}

type instanceAttributes struct {
	InstanceID string
	GroupID    []string

	InstanceType, Kernel, Ramdisk, UserData, InstanceInitiatedShutdownBehavior textAttribute
	EBSOptimized, SourceDestCheck, DisableAPIStop, DisableAPITermination       flag
}

func (in instanceAttributes) validate(c *call, i *instance) error {
	cold := cmp.Or(in.InstanceType.Value, in.Kernel.Value, in.Ramdisk.Value, in.UserData.Value) != nil || in.EBSOptimized.Value != nil
	userData, err := base64.StdEncoding.DecodeString(valueOr(in.UserData.Value, ""))
	return cmp.Or(
		c.oneAttribute(),
		check(!cold || i.state(c) == "stopped", "IncorrectInstanceState", "The instance '%s' is not in the 'stopped' state", i.ID),
		c.valid(err == nil && len(userData) <= maxUserDataBytes, "User data must be at most %d bytes, in base64", maxUserDataBytes),
		c.oneOf("InstanceInitiatedShutdownBehavior", valueOr(in.InstanceInitiatedShutdownBehavior.Value, ""), "stop", "terminate"))
}

func modifyInstanceAttribute(c *call, in instanceAttributes) (reply, error) {
	i, err := findLiveInstance(c, in.InstanceID)
	if err != nil {
		return nil, err
	}
	if len(in.GroupID) > 0 {
		return done, i.setGroups(c, in.GroupID)
	}
	if err := in.validate(c, i); err != nil {
		return nil, err
	}
	if in.InstanceType.Value != nil {
		return done, i.resize(c, *in.InstanceType.Value)
	}
	in.Kernel.applyTo(&i.KernelID)
	in.Ramdisk.applyTo(&i.RamdiskID)
	in.UserData.applyTo(&i.UserData)
	in.InstanceInitiatedShutdownBehavior.applyTo(&i.InstanceInitiatedShutdownBehavior)
	in.EBSOptimized.applyTo(&i.EBSOptimized)
	in.DisableAPIStop.applyTo(&i.DisableAPIStop)
	in.DisableAPITermination.applyTo(&i.DisableAPITermination)
	in.SourceDestCheck.applyTo(&i.interfaces(c)[0].SourceDestCheck)
	return done, nil
}

func (i *instance) setGroups(c *call, ids []string) error {
	attached := i.interfaces(c)
	groups, err := groupsFor(c, i.VpcID, ids)
	if err := cmp.Or(err, check(len(attached) == 1, "InvalidInstanceID", "The instance '%s' has several interfaces. Name one of them", i.ID)); err != nil {
		return err
	}
	attached[0].GroupIDs = groups
	return nil
}

func (i *instance) resize(c *call, name string) error {
	t, err := findInstanceType(c, name)
	if err := cmp.Or(err, c.valid(t.architecture == i.Architecture, "The type %s does not have the architecture %s", name, i.Architecture)); err != nil {
		return err
	}
	i.InstanceType, i.CPUOptions.ThreadsPerCore, i.CPUOptions.CoreCount = name, t.threadsPerCore(), t.vCPUs/t.threadsPerCore()
	return nil
}

// allows refuses an action that the instance is protected from.
func (i *instance) allows(action string) error {
	attribute := map[string]string{"StopInstances": "disableApiStop", "TerminateInstances": "disableApiTermination"}[action]
	protected := action == "StopInstances" && i.DisableAPIStop || action == "TerminateInstances" && i.DisableAPITermination
	return check(!protected || i.deleted(), "OperationNotPermitted", "The instance '%s' is protected. Modify its '%s' attribute and try again", i.ID, attribute)
}
