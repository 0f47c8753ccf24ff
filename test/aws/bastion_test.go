package aws_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

// bastion waits until the status shows a running bastion, and returns its instance.
func (c *cluster) bastion() types.Instance {
	c.w.Helper()
	c.Await("has a running bastion", func() bool {
		return c.Obj.Status.Bastion != nil && c.Obj.Status.Bastion.State == infrav1.InstanceStateRunning
	})
	return awscloud.Call(c.w, c.w.EC2.DescribeInstances, ec2.DescribeInstancesInput{InstanceIds: []string{c.Obj.Status.Bastion.ID}}).Reservations[0].Instances[0]
}

func TestABastionComesAndGoes(t *testing.T) {
	const ssh = "tcp 22-22 from demo-bastion: SSH"
	w := newWorld(t)
	c := w.cluster("")
	without, plane, node := w.Fingerprint(), c.rules("controlplane"), c.rules("node")

	c.Patch(`spec: {bastion: {enabled: true}}`)
	i := c.bastion()
	c.AwaitTrue(infrav1.BastionHostReadyCondition)
	image := awscloud.Call(w, w.EC2.DescribeImages, ec2.DescribeImagesInput{ImageIds: []string{*i.ImageId}}).Images[0]
	harness.Equal(w, "the image's owner", *image.OwnerId, sandbox.UbuntuImageOwner)
	harness.Equal(w, "the type", i.InstanceType, types.InstanceTypeT2Micro)
	harness.Equal(w, "the SSH key", aws.ToString(i.KeyName), "default")
	harness.Equal(w, "the subnet", *i.SubnetId, c.subnet("public", zoneA).ResourceID)
	harness.Equal(w, "the group", *harness.Only(w, "group", i.SecurityGroups).GroupId, c.groupID("bastion"))
	harness.Equal(w, "tags", w.TagsOf(*i.InstanceId), tags{"Name": "demo-bastion", ownerTag: "owned", roleTag: "bastion"})
	status := c.Obj.Status.Bastion
	harness.Equal(w, "the status", []string{aws.ToString(status.PublicIP), aws.ToString(status.PrivateIP), status.SubnetID, status.ImageID, status.AvailabilityZone},
		[]string{*i.PublicIpAddress, *i.PrivateIpAddress, *i.SubnetId, *i.ImageId, zoneA})
	c.awaitRules("bastion", "tcp 22-22 from 0.0.0.0/0: SSH")
	c.awaitRules("controlplane", append(plane, ssh)...)
	c.awaitRules("node", append(node, ssh)...)
	w.resync()

	c.Patch(`spec: {bastion: {enabled: false}}`)
	harness.EventuallyEqual(w, "the cloud without the bastion", w.Fingerprint, without)
	c.Await("shows no bastion", func() bool {
		return c.Obj.Status.Bastion == nil && c.groupID("bastion") == "" && c.Condition(infrav1.BastionHostReadyCondition) == capi.Condition{}
	})
	c.awaitReady()
}

func TestTheBastionsFields(t *testing.T) {
	w := newWorld(t)
	image := w.Account.AddImage(region, sandbox.Image{Name: "hardened"})
	c := w.cluster(`
		sshKeyName: operators
		network: {vpc: {ipv6: {}}}
		bastion: {enabled: true, ami: ` + image + `, instanceType: t3.small, allowedCIDRBlocks: [192.0.2.0/24, "2001:db8::/32"]}`)
	i := c.bastion()
	harness.Equal(w, "the image", *i.ImageId, image)
	harness.Equal(w, "the type", i.InstanceType, types.InstanceTypeT3Small)
	harness.Equal(w, "the SSH key", aws.ToString(i.KeyName), "operators")
	harness.Equal(w, "the IPv6 address in the status", c.Obj.Status.Bastion.IPv6Address, harness.Only(w, "IPv6 address", i.NetworkInterfaces[0].Ipv6Addresses).Ipv6Address)
	c.awaitRules("bastion", "tcp 22-22 from 192.0.2.0/24: SSH", "tcp 22-22 from 2001:db8::/32: SSH")

	c.Patch(`spec: {bastion: {disableIngressRules: true, allowedCIDRBlocks: null}}`)
	c.awaitRules("bastion")
	harness.Equal(w, "instances", w.IDs("instance"), []string{*i.InstanceId})
	c.leave()
}

func TestATerminatedBastionIsReplaced(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`bastion: {enabled: true}`)
	first, want := *c.bastion().InstanceId, w.Fingerprint()
	awscloud.Call(w, w.EC2.TerminateInstances, ec2.TerminateInstancesInput{InstanceIds: []string{first}})
	c.Await("has another bastion", func() bool { return c.Obj.Status.Bastion != nil && c.Obj.Status.Bastion.ID != first })
	harness.EventuallyEqual(w, "the cloud", w.Fingerprint, want)
	c.leave()
}
