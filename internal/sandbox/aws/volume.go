package aws

import (
	"cmp"
	"slices"
	"strings"
)

type volume struct {
	meta `json:"_meta"`
	attachment
	Device, Zone, Type, KMSKeyID string
	Size, IOPS, Throughput       int
	Encrypted                    bool
	SnapshotID                   string `json:",omitzero"`
}

var volumes = newKind[volume](kindInfo{name: "volume", prefix: "vol", notFound: "InvalidVolume.NotFound"})

var volumeActions = actions{
	"DeleteVolume": write(deleteVolume),
	"DescribeVolumes": read(func(c *call, in struct {
		listing
		VolumeID []string
	}) (reply, error) {
		return volumeLister.describe(c, in.VolumeID, in.listing)
	}),
}

var volumeLister = lister[*volume]{volumes, "volumeSet", 1000, filters[*volume]{
	"volume-id":              is(idOf[*volume]),
	"volume-type":            is(func(v *volume) string { return v.Type }),
	"availability-zone":      is(func(v *volume) string { return v.Zone }),
	"attachment.device":      is(func(v *volume) string { return v.Device }),
	"attachment.instance-id": func(c *call, v *volume) []string { return v.attachedTo(c) },
	"status":                 stateOf[*volume],
}, (*volume).view}

func (v *volume) state(c *call) string {
	if v.attachedTo(c) != nil {
		return "in-use"
	}
	return "available"
}

func (v *volume) view(c *call) reply {
	view := reply{
		"volumeId": v.ID, "size": v.Size, "volumeType": v.Type, "encrypted": v.Encrypted, "availabilityZone": v.Zone,
		"status": v.state(c), "createTime": timestamp(v.CreatedAt), "tagSet": v.Tags.set(),
		"attachmentSet": items(each(v.attachedTo(c), func(id string) reply {
			return reply{"volumeId": v.ID, "instanceId": id, "device": v.Device, "status": "attached", "deleteOnTermination": v.DeleteOnTermination}
		})),
	}
	if v.IOPS > 0 {
		view["iops"] = v.IOPS
	}
	if v.Throughput > 0 {
		view["throughput"] = v.Throughput
	}
	return view.optional("kmsKeyId", v.KMSKeyID).optional("snapshotId", v.SnapshotID)
}

type blockDevice struct {
	DeviceName, VirtualName string
	NoDevice                *string
	EBS                     struct {
		VolumeSize, IOPS, Throughput int
		VolumeType, KMSKeyID         string
		SnapshotID, OutpostARN       string
		Encrypted                    bool
		DeleteOnTermination          *bool
	}
}

// planVolumes checks a launch's block devices and adds the image's root device if they omit it.
func planVolumes(c *call, devices []blockDevice, from *image) ([]volume, error) {
	if !slices.ContainsFunc(devices, func(d blockDevice) bool { return d.DeviceName == from.RootDevice }) {
		devices = slices.Concat([]blockDevice{{DeviceName: from.RootDevice}}, devices)
	}
	var planned []volume
	for _, device := range devices {
		if device.NoDevice != nil || device.VirtualName != "" {
			continue
		}
		v, minSize := device.volume(), 1
		if v.Device == from.RootDevice {
			v.Size, minSize = cmp.Or(v.Size, from.RootSize), from.RootSize
		}
		taken := slices.ContainsFunc(planned, func(other volume) bool { return other.Device == v.Device })
		if err := cmp.Or(
			check(v.Device != "" && !taken, "InvalidBlockDeviceMapping", "Each mapping needs a device name of its own, not '%s'", v.Device),
			check(v.Size >= minSize, "InvalidBlockDeviceMapping", "Volume %s of size %dGB is too small, expect size >= %dGB", v.Device, v.Size, minSize),
			v.validate(c),
		); err != nil {
			return nil, err
		}
		planned = append(planned, v)
	}
	return planned, nil
}

func (d blockDevice) volume() volume {
	v := volume{
		attachment: attachment{DeleteOnTermination: valueOr(d.EBS.DeleteOnTermination, true)},
		Device:     d.DeviceName, Type: cmp.Or(d.EBS.VolumeType, "gp2"), Size: d.EBS.VolumeSize,
		IOPS: d.EBS.IOPS, Throughput: d.EBS.Throughput, Encrypted: d.EBS.Encrypted, KMSKeyID: d.EBS.KMSKeyID, SnapshotID: d.EBS.SnapshotID,
	}
	if v.Type == "gp3" {
		v.IOPS, v.Throughput = cmp.Or(v.IOPS, 3000), cmp.Or(v.Throughput, 125)
	}
	return v
}

func (v *volume) validate(c *call) error {
	const mismatch = "InvalidParameterCombination"
	provisioned := strings.HasPrefix(v.Type, "io")
	return cmp.Or(
		c.oneOf("VolumeType", v.Type, "standard", "gp2", "gp3", "io1", "io2", "sc1", "st1"),
		check(v.IOPS > 0 || !provisioned, mismatch, "The parameter iops must be specified for %s volumes", v.Type),
		check(v.IOPS == 0 || provisioned || v.Type == "gp3", mismatch, "The parameter iops is not supported for %s volumes", v.Type),
		check(v.Throughput == 0 || v.Type == "gp3", mismatch, "The parameter throughput is not supported for %s volumes", v.Type),
		check(v.KMSKeyID == "" || v.Encrypted, "InvalidParameterDependency", "The parameter KmsKeyId requires the parameter Encrypted to be set"),
	)
}

func deleteVolume(c *call, in struct{ VolumeID string }) (reply, error) {
	v, err := volumes.find(c, in.VolumeID)
	if err != nil {
		return nil, err
	}
	if v.attachedTo(c) != nil {
		return nil, refuse("VolumeInUse", "Volume %s is currently attached to %s", v.ID, v.InstanceID)
	}
	c.retire(v, 0)
	return done, nil
}
