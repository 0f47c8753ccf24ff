package aws_test

import (
	"encoding/base64"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scaling "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

// leaveCAPAsPool makes a template and a group as CAPA would have, with an older image and no claim.
func (c *cluster) leaveCAPAsPool(image string) (arn string) {
	w := c.w
	set := awscloud.EC2Tags(tags{"Name": "workers", roleTag: "node", ownerTag: "owned", providerTag: "owned"})
	template := awscloud.Call(w, w.EC2.CreateLaunchTemplate, ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: new("workers"), TagSpecifications: []types.TagSpecification{{ResourceType: types.ResourceTypeLaunchTemplate, Tags: set}},
		LaunchTemplateData: &types.RequestLaunchTemplateData{
			ImageId: &image, InstanceType: types.InstanceTypeT3Large, UserData: new(base64.StdEncoding.EncodeToString([]byte(harness.BootstrapData))),
			SecurityGroupIds:  []string{c.groupID(infrav1.SecurityGroupLB), c.groupID(infrav1.SecurityGroupNode)},
			TagSpecifications: []types.LaunchTemplateTagSpecificationRequest{{ResourceType: types.ResourceTypeInstance, Tags: set}},
		},
	}).LaunchTemplate
	awscloud.Call(w, w.Scaling.CreateAutoScalingGroup, autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: new("workers"), MinSize: new(int32(1)), MaxSize: new(int32(5)), DesiredCapacity: new(int32(2)),
		VPCZoneIdentifier: new(c.subnet("private", zoneA).ResourceID),
		LaunchTemplate:    &scaling.LaunchTemplateSpecification{LaunchTemplateId: template.LaunchTemplateId, Version: new("$Latest")},
		Tags:              lists.Each(set, func(t types.Tag) scaling.Tag { return scaling.Tag{Key: t.Key, Value: t.Value} }),
	})
	return w.sole("auto-scaling-group")
}

func (w *world) stockImage(version string) string {
	in := ec2.DescribeImagesInput{Filters: awscloud.Filter("name", "capa-ami-ubuntu-24.04-"+version+"-1700000000")}
	return *harness.Only(w, "image", awscloud.Call(w, w.EC2.DescribeImages, in).Images).ImageId
}

func TestAnInheritedPoolStaysAsItIsUntilItIsEdited(t *testing.T) {
	t.Parallel()
	for name, hand := range map[string]func(obj *infrav1.AWSMachinePool, arn string){
		"by its ID": func(obj *infrav1.AWSMachinePool, arn string) {
			obj.Spec.ProviderID, obj.Spec.ProviderIDList = arn, []string{"aws:///us-east-1a/i-0123456789abcdef0"}
		},
		"caught early": func(obj *infrav1.AWSMachinePool, _ string) { obj.Finalizers = []string{infrav1.MachinePoolFinalizer} },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c := w.cluster("")
			image := w.stockImage("v1.32.0")
			p := c.draftPool("workers", `awsLaunchTemplate: {rootVolume: {size: 40}}`)
			hand(p.Obj, c.leaveCAPAsPool(image))
			since := w.Record()
			p.create().ready()
			harness.Equal(w, "writes other than tags", lists.Without(since().Writes(), []string{"CreateTags", "CreateOrUpdateTags"}), nil)

			p.rotate("another-token")
			p.awaitVersion(2)
			harness.Equal(w, "the image after a new token", *p.latest().ImageId, image)
			harness.Equal(w, "refreshes after a new token", p.rolls(), "")
			p.Patch(`spec: {awsLaunchTemplate: {rootVolume: {size: 50}}}`)
			p.awaitRolls("Successful")
			harness.Equal(w, "the image after an edit", *p.instances()[0].ImageId, w.stockImage("v1.33.0"))
			p.Remove()
			c.leave()
		})
	}
}

func TestANameAloneMakesNoGroupOurs(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	arn := c.leaveCAPAsPool(w.stockImage("v1.33.0"))
	before := w.Fingerprint()
	p := c.pool("")
	if p.Obj.Spec.ProviderID == arn {
		t.Error("the pool took the group that has its name")
	}
	p.Remove()
	harness.Equal(w, "the cloud", w.Fingerprint(), before)
}
