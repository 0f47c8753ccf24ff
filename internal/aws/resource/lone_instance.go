package resource

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// LoneInstance is an Instance outside any cluster. Its user may stop it, and it is never stopped for a change.
type LoneInstance struct {
	Instance
	// Want is the launch, without token and tags. What EC2 can change of it is kept in step, where it is set.
	Want            ec2.RunInstancesInput
	SourceDestCheck *bool
	// Dispensable are keys among the tags that EC2 refuses while the metadata service shows tags.
	Dispensable []string

	// Observe sets these: the hidden attributes that differ, and the memo to keep while one of them has to wait.
	differing []attributeDrift
	heldMemo  string
}

// NewLoneInstance returns the instance that a launch asks for.
func NewLoneInstance(base Base, want ec2.RunInstancesInput) *LoneInstance {
	r := &LoneInstance{Instance: Instance{Base: base, Launch: engine.Known(Launch{Subnet: aws.ToString(want.SubnetId)})}, Want: want}
	r.Outline = outlineOf(want)
	if want.MetadataOptions != nil {
		r.Metadata = *want.MetadataOptions
	}
	if want.PrivateDnsNameOptions != nil {
		r.DNSNames = *want.PrivateDnsNameOptions
	}
	return r
}

func outlineOf(in ec2.RunInstancesInput) Outline {
	profile := orZero(in.IamInstanceProfile)
	return Outline{
		Type: string(in.InstanceType), Profile: cmp.Or(aws.ToString(profile.Name), ProfileName(aws.ToString(profile.Arn))),
		Spot: orZero(in.InstanceMarketOptions).MarketType == types.MarketTypeSpot,
		Keys: lists.Each(in.BlockDeviceMappings, func(d types.BlockDeviceMapping) string { return aws.ToString(orZero(d.Ebs).KmsKeyId) }),
	}
}

// LoneInstanceStatus is InstanceStatus for an instance that may be stopped.
func LoneInstanceStatus(i types.Instance) (engine.Phase, string) {
	phase, state := InstanceStatus(i)
	switch {
	case isStopped(i):
		return engine.Ready, state
	case phase == engine.Stalled:
		return engine.Pending, state
	}
	return phase, state
}

func isStopped(i types.Instance) bool {
	return i.State != nil && i.State.Name == types.InstanceStateNameStopped
}

func (r *LoneInstance) Traits() engine.Traits {
	traits := r.Instance.Traits()
	if traits.Memo = r.heldMemo; traits.Memo == "" {
		traits.Memo = hiddenMemo(r.hiddenAttributes())
	}
	return traits
}

func (r *LoneInstance) Permissions() []engine.Permission {
	hidden := slices.ContainsFunc(r.hiddenAttributes(), func(a instanceAttribute) bool { return a.want != "" })
	templated := r.makes() && r.Want.LaunchTemplate != nil
	return slices.Concat(
		r.Instance.Permissions(),
		engine.Allow("ec2:ModifyInstanceAttribute", "ec2:ModifyNetworkInterfaceAttribute"),
		allowIf(hidden, "ec2:DescribeInstanceAttribute"),
		allowIf(r.makes() && strings.HasPrefix(aws.ToString(r.Want.ImageId), "resolve:ssm:"), "ssm:GetParameters"),
		only(templated && r.Outline.Profile == "", passRole("", ec2Service)), // The template may name any profile.
		only(templated, linkedRole(spotService)),                             // It may also ask for Spot.
	)
}

func (r *LoneInstance) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.Instance], error) {
	all, err := r.Instance.Observe(ctx, self)
	for at := range all {
		f := &all[at]
		f.Phase, f.State = LoneInstanceStatus(f.Value.AWS)
		if f.Phase == engine.Ready && (f.ID == self.ID || len(all) == 1) {
			err = r.readHidden(ctx, self, *f)
		}
	}
	return all, err
}

func (r *LoneInstance) Describe() []engine.Field {
	in, template := r.Want, orZero(r.Want.LaunchTemplate)
	launch := Launch{Image: aws.ToString(in.ImageId), Subnet: aws.ToString(in.SubnetId), Groups: in.SecurityGroupIds}
	return append(r.describe(launch), field("launchTemplate", aws.ToString(cmp.Or(template.LaunchTemplateId, template.LaunchTemplateName))))
}

func (r *LoneInstance) Create(ctx context.Context, self engine.Self) (engine.Found[client.Instance], error) {
	launch, err := engine.Chosen[Launch](self.Record)
	if err != nil {
		return engine.Found[client.Instance]{}, err
	}
	in, base := r.Want, r.Base
	in.SubnetId = engine.Optional(launch.Subnet)
	moveToPrimaryInterface(&in)
	// A template may turn metadata tags on. If it does not, Diff adds the rest.
	if shown := r.Metadata.InstanceMetadataTags; shown == types.InstanceMetadataTagsStateEnabled || shown == "" && in.LaunchTemplate != nil {
		base = r.bare()
	}
	in.TagSpecifications = base.tags(self).On(types.ResourceTypeInstance)
	return r.run(ctx, self, &in, string(in.InstanceType)+" in "+launch.Subnet)
}

// moveToPrimaryInterface hands the subnet and the groups to a new primary interface, since EC2 refuses them beside one.
func moveToPrimaryInterface(in *ec2.RunInstancesInput) {
	in.NetworkInterfaces = slices.Clone(in.NetworkInterfaces)
	for at := range in.NetworkInterfaces {
		n := &in.NetworkInterfaces[at]
		if aws.ToInt32(n.DeviceIndex) != 0 || aws.ToInt32(n.NetworkCardIndex) != 0 || n.NetworkInterfaceId != nil {
			continue
		}
		n.DeviceIndex, n.Groups, in.SecurityGroupIds = aws.Int32(0), in.SecurityGroupIds, nil
		if n.SubnetId == nil || *n.SubnetId == aws.ToString(in.SubnetId) {
			n.SubnetId, in.SubnetId = in.SubnetId, nil
		}
		return
	}
}

// bare returns the base without the dispensable tags.
func (r *LoneInstance) bare() Base {
	base := r.Base
	base.Tags.All = maps.Clone(base.Tags.All)
	maps.DeleteFunc(base.Tags.All, func(key, _ string) bool { return slices.Contains(r.Dispensable, key) })
	return base
}

func (r *LoneInstance) Diff(self engine.Self, have engine.Found[client.Instance]) []engine.Change {
	instance := have.Value.AWS
	changes := slices.Concat(r.tagAndOptionChanges(self, have), r.interfaceChanges(self, instance))
	// A parameter in Systems Manager may have moved on to another image since the launch.
	if image := aws.ToString(r.Want.ImageId); !strings.HasPrefix(image, "resolve:") {
		changes = append(changes, engine.Fixed("imageID", image, aws.ToString(instance.ImageId))...)
	}
	for _, a := range append(r.shownDifferences(instance), r.differing...) {
		// A held change stays the same one when its user stops the instance.
		change := engine.Updating("set "+a.field, func(ctx context.Context) error { return r.modify(ctx, have.ID, a.change) }).Toward(a.want).Showing(a.shown())
		if a.cold && !isStopped(instance) {
			change.Verb, change.What = engine.Conflict, a.field+" can change only while the instance is stopped; stop it first, or put the old value back"
		}
		changes = append(changes, change)
	}
	return changes
}

// tagAndOptionChanges are in the order in which the dispensable tags never meet metadata tags.
func (r *LoneInstance) tagAndOptionChanges(self engine.Self, have engine.Found[client.Instance]) []engine.Change {
	shown := r.Metadata.InstanceMetadataTags
	if options := have.Value.AWS.MetadataOptions; shown == "" && options != nil {
		shown = options.InstanceMetadataTags
	}
	if shown != types.InstanceMetadataTagsStateEnabled {
		return append(r.optionChanges(have), retagEC2(r.Base, self, have.Value)...)
	}
	present := lists.Where(r.Dispensable, func(key string) bool { _, ok := have.Value.Tags[key]; return ok })
	self.Marks = append(lists.Without(self.Marks, r.Dispensable), present...)
	return append(retagEC2(r.bare(), self, have.Value), r.optionChanges(have)...)
}

// PrimaryGroups returns the IDs of the security groups of an instance's primary interface, in order.
func PrimaryGroups(i types.Instance) []string {
	if len(i.NetworkInterfaces) == 1 && len(i.SecurityGroups) > 0 {
		return slices.Sorted(slices.Values(groupIDs(i.SecurityGroups)))
	}
	primary, _ := primaryInterface(i)
	return slices.Sorted(slices.Values(groupIDs(primary.Groups)))
}

// interfaceChanges go to the primary interface of an instance that has several, since EC2 refuses them for the instance.
func (r *LoneInstance) interfaceChanges(self engine.Self, instance types.Instance) []engine.Change {
	primary, ok := primaryInterface(instance)
	set := func(groups []string, check *types.AttributeBooleanValue) func(context.Context) error {
		return func(ctx context.Context) error {
			if len(instance.NetworkInterfaces) == 1 {
				return r.modify(ctx, aws.ToString(instance.InstanceId), ec2.ModifyInstanceAttributeInput{Groups: groups, SourceDestCheck: check})
			}
			return client.Err(r.Account.EC2.ModifyNetworkInterfaceAttribute(ctx, &ec2.ModifyNetworkInterfaceAttributeInput{
				NetworkInterfaceId: primary.NetworkInterfaceId, Groups: groups, SourceDestCheck: check,
			}))
		}
	}
	groups, check := r.Want.SecurityGroupIds, aws.ToBool(r.SourceDestCheck)
	var changes []engine.Change
	if ok && len(groups) > 0 {
		changes = setGroups(self, groups, PrimaryGroups(instance), func(ctx context.Context, groups []string) error { return set(groups, nil)(ctx) })
	}
	return append(changes, when(ok && r.SourceDestCheck != nil && check != aws.ToBool(instance.SourceDestCheck),
		fmt.Sprintf("set the source and destination check to %t", check), set(nil, switched(check)),
		flipped("sourceDestCheckEnabled", instance.SourceDestCheck, r.SourceDestCheck))...)
}

func (r *LoneInstance) modify(ctx context.Context, id string, in ec2.ModifyInstanceAttributeInput) error {
	in.InstanceId = &id
	return client.Err(r.Account.EC2.ModifyInstanceAttribute(ctx, &in))
}

// Delete lifts the protection from termination only if that is wanted in so many words.
func (r *LoneInstance) Delete(ctx context.Context, self engine.Self, have engine.Found[client.Instance]) error {
	err := r.Instance.Delete(ctx, self, have)
	if !client.HasCode(err, "OperationNotPermitted") {
		return err
	}
	if protect := r.Want.DisableApiTermination; protect == nil || *protect {
		return fmt.Errorf("%w (to lift the protection, set disableAPITermination to false)", err)
	}
	if err := r.modify(ctx, have.ID, ec2.ModifyInstanceAttributeInput{DisableApiTermination: switched(false)}); err != nil {
		return err
	}
	return r.Instance.Delete(ctx, self, have)
}
