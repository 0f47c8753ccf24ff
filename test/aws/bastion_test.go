package aws_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

// bastion waits until the status shows a running bastion, and returns its instance.
func (c *cluster) bastion() types.Instance {
	c.w.Helper()
	c.await("has a running bastion", func() bool {
		return c.obj.Status.Bastion != nil && c.obj.Status.Bastion.State == infrav1.InstanceStateRunning
	})
	return call(c.w, c.w.ec2.DescribeInstances, ec2.DescribeInstancesInput{InstanceIds: []string{c.obj.Status.Bastion.ID}}).Reservations[0].Instances[0]
}

func TestABastionComesAndGoes(t *testing.T) {
	const ssh = "tcp 22-22 from demo-bastion: SSH"
	w := newWorld(t)
	c := w.cluster("")
	without, plane, node := w.fingerprint(), c.rules("controlplane"), c.rules("node")

	c.patch(`spec: {bastion: {enabled: true}}`)
	i := c.bastion()
	c.awaitTrue(infrav1.BastionHostReadyCondition)
	image := call(w, w.ec2.DescribeImages, ec2.DescribeImagesInput{ImageIds: []string{*i.ImageId}}).Images[0]
	equal(w, "the image's owner", *image.OwnerId, sandbox.UbuntuImageOwner)
	equal(w, "the type", i.InstanceType, types.InstanceTypeT2Micro)
	equal(w, "the SSH key", aws.ToString(i.KeyName), "default")
	equal(w, "the subnet", *i.SubnetId, c.subnet("public", zoneA).ResourceID)
	equal(w, "the group", *only(w, "group", i.SecurityGroups).GroupId, c.groupID("bastion"))
	equal(w, "tags", w.tagsOf(*i.InstanceId), tags{"Name": "demo-bastion", ownerTag: "owned", roleTag: "bastion"})
	status := c.obj.Status.Bastion
	equal(w, "the status", []string{aws.ToString(status.PublicIP), aws.ToString(status.PrivateIP), status.SubnetID, status.ImageID, status.AvailabilityZone},
		[]string{*i.PublicIpAddress, *i.PrivateIpAddress, *i.SubnetId, *i.ImageId, zoneA})
	c.awaitRules("bastion", "tcp 22-22 from 0.0.0.0/0: SSH")
	c.awaitRules("controlplane", append(plane, ssh)...)
	c.awaitRules("node", append(node, ssh)...)
	w.resync()

	c.patch(`spec: {bastion: {enabled: false}}`)
	eventuallyEqual(w, "the cloud without the bastion", w.fingerprint, without)
	c.await("shows no bastion", func() bool {
		return c.obj.Status.Bastion == nil && c.groupID("bastion") == "" && c.condition(infrav1.BastionHostReadyCondition) == capi.Condition{}
	})
	c.awaitReady()
}

func TestTheBastionsFields(t *testing.T) {
	w := newWorld(t)
	image := w.account.AddImage(region, sandbox.Image{Name: "hardened"})
	c := w.cluster(`
		sshKeyName: operators
		network: {vpc: {ipv6: {}}}
		bastion: {enabled: true, ami: ` + image + `, instanceType: t3.small, allowedCIDRBlocks: [192.0.2.0/24, "2001:db8::/32"]}`)
	i := c.bastion()
	equal(w, "the image", *i.ImageId, image)
	equal(w, "the type", i.InstanceType, types.InstanceTypeT3Small)
	equal(w, "the SSH key", aws.ToString(i.KeyName), "operators")
	equal(w, "the IPv6 address in the status", c.obj.Status.Bastion.IPv6Address, only(w, "IPv6 address", i.NetworkInterfaces[0].Ipv6Addresses).Ipv6Address)
	c.awaitRules("bastion", "tcp 22-22 from 192.0.2.0/24: SSH", "tcp 22-22 from 2001:db8::/32: SSH")

	c.patch(`spec: {bastion: {disableIngressRules: true, allowedCIDRBlocks: null}}`)
	c.awaitRules("bastion")
	equal(w, "instances", w.ids("instance"), []string{*i.InstanceId})
	c.leave()
}

func TestATerminatedBastionIsReplaced(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`bastion: {enabled: true}`)
	first, want := *c.bastion().InstanceId, w.fingerprint()
	call(w, w.ec2.TerminateInstances, ec2.TerminateInstancesInput{InstanceIds: []string{first}})
	c.await("has another bastion", func() bool { return c.obj.Status.Bastion != nil && c.obj.Status.Bastion.ID != first })
	eventuallyEqual(w, "the cloud", w.fingerprint, want)
	c.leave()
}
