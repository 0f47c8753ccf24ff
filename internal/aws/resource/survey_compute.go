package resource

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/survey"
	"github.com/capstan-infra/capstan/internal/lists"
)

// The sorts of a survey that are no sorts of keys here.
const (
	SurveyedVolume    = "volume"
	SurveyedInterface = "network-interface"
	SurveyedBucket    = "bucket"

	surveyedClassic = "classic-load-balancer"
)

const (
	// ScalingGroupTag is on an instance for as long as it is in a group. Only AWS can set it.
	ScalingGroupTag = "aws:autoscaling:groupName"
	// unseenParent stands for the load balancer, gateway or database that an interface belongs to. EC2 does not name it.
	unseenParent = "a service"
)

func computeListings(a *client.Account) []listing {
	base := Base{Account: a}
	return append([]listing{
		inTable(SortInstance, a.Instances, InstanceStatus, Instance{Base: base}.Delete, surveyInstance),
		inTable(SurveyedInterface, a.Interfaces, alwaysReady, base.deleteInterface, surveyInterface),
	}, ifPermitted(
		inTable(SurveyedVolume, a.NewVolumeTable(), volumeStatus, base.deleteVolume, surveyVolume),
		inTable("dedicated-host", a.Hosts, hostStatus, Host{Base: base}.Delete, func(item *survey.Item, h client.Host) {
			item.Created = aws.ToTime(h.AWS.AllocationTime)
		}),
		inTable(SortCapacityReservation, a.CapacityReservations, ReservationLife, CapacityReservation{Base: base}.Delete, func(item *survey.Item, r client.CapacityReservation) {
			item.Created = aws.ToTime(r.AWS.CreateDate)
		}),
	)...)
}

// balancerListings include the scaling groups and their templates.
func balancerListings(a *client.Account) []listing {
	base := Base{Account: a}
	balancers := func(sort string, classic bool, list func(context.Context) ([]client.Balancer, error), remove remover[client.BalancerFacts]) listing {
		return surveyor[client.BalancerFacts]{
			list: list, status: BalancerStatus, remove: remove, describe: surveyBalancer,
			reread: func(ctx context.Context, lb client.Balancer) ([]client.Balancer, error) {
				return a.BalancersOf(classic).Get(ctx, lb.AWS.Name)
			},
		}.of(sort)
	}
	return []listing{
		balancers("load-balancer", false, a.AllBalancers, NetworkBalancer{Balancer: Balancer{Base: base}}.Delete),
		balancers(surveyedClassic, true, a.AllClassicBalancers, ClassicBalancer{Balancer: Balancer{Base: base}}.Delete),
		surveyor[elbtypes.TargetGroup]{
			list: a.AllTargetGroups, status: alwaysReady[elbtypes.TargetGroup], remove: TargetGroup{Base: base}.Delete,
			reread: func(ctx context.Context, g client.TargetGroup) ([]client.TargetGroup, error) {
				return a.TargetGroups.Get(ctx, g.ID)
			},
			describe: func(item *survey.Item, g client.TargetGroup) { item.UsedBy = g.AWS.LoadBalancerArns },
		}.of(SortTargetGroup),
		surveyor[scalingtypes.AutoScalingGroup]{
			list: a.AllScalingGroups, status: ScalingGroupStatus, remove: ScalingGroup{Base: base}.Delete, describe: surveyScalingGroup,
			reread: func(ctx context.Context, g client.ScalingGroup) ([]client.ScalingGroup, error) {
				return a.ScalingGroups.Get(ctx, g.ID)
			},
		}.of(SortScalingGroup),
		inTable(SortLaunchTemplate, a.LaunchTemplates, alwaysReady, LaunchTemplate{Base: base}.Delete, func(item *survey.Item, t client.LaunchTemplate) {
			item.Name, item.Created = aws.ToString(t.AWS.LaunchTemplateName), aws.ToTime(t.AWS.CreateTime)
		}),
	}
}

func surveyInstance(item *survey.Item, i client.Instance) {
	item.Created, item.Copied = aws.ToTime(i.AWS.LaunchTime), !launchedUnder(item.Claim, i)
	// Each start resets the launch time.
	if primary, ok := primaryInterface(i.AWS); ok && primary.Attachment.AttachTime != nil && primary.Attachment.AttachTime.Before(item.Created) {
		item.Created = *primary.Attachment.AttachTime
	}
	item.Uses = append(setValues(i.AWS.SubnetId, i.AWS.CapacityReservationId, orZero(i.AWS.Placement).HostId), surveyedGroups(i.AWS.SecurityGroups)...)
	if group := i.Tags[ScalingGroupTag]; group != "" {
		item.Parent, item.Tie = Key(SortScalingGroup, group), survey.Member
	}
}

func surveyedGroups(groups []types.GroupIdentifier) []string {
	return lists.Each(groups, func(g types.GroupIdentifier) string { return aws.ToString(g.GroupId) })
}

func surveyInterface(item *survey.Item, i client.Interface) {
	item.Uses = append(setValues(i.AWS.SubnetId), surveyedGroups(i.AWS.Groups)...)
	attachment := orZero(i.AWS.Attachment)
	attachTo(item, attachment.InstanceId, attachment.DeleteOnTermination)
	if item.Parent == "" && (aws.ToBool(i.AWS.RequesterManaged) || i.AWS.Attachment != nil || i.AWS.InterfaceType == "nat_gateway") {
		item.Parent, item.Tie = unseenParent, survey.Part
	}
}

func surveyVolume(item *survey.Item, v client.Item[types.Volume]) {
	item.Created = aws.ToTime(v.AWS.CreateTime)
	for _, attachment := range v.AWS.Attachments {
		attachTo(item, attachment.InstanceId, attachment.DeleteOnTermination)
	}
}

func attachTo(item *survey.Item, instance *string, endsWithIt *bool) {
	if item.Parent = aws.ToString(instance); item.Parent != "" && aws.ToBool(endsWithIt) {
		item.Tie = survey.Part
	}
}

func surveyBalancer(item *survey.Item, lb client.Balancer) {
	item.Name, item.Aliases, item.Created = lb.AWS.Name, []string{lb.AWS.DNSName}, aws.ToTime(lb.AWS.Created)
	item.Uses = slices.Concat(lb.AWS.Subnets, lb.AWS.Groups, slices.Sorted(maps.Values(lb.AWS.Addresses)))
	if lb.AWS.Classic != nil {
		item.Ref = Key(surveyedClassic, lb.ID)
	}
}

func surveyScalingGroup(item *survey.Item, g client.ScalingGroup) {
	item.Ref, item.Name, item.Aliases, item.Created = Key(SortScalingGroup, g.ID), g.ID, setValues(g.AWS.AutoScalingGroupARN), aws.ToTime(g.AWS.CreatedTime)
	item.Uses = slices.Concat(strings.Split(aws.ToString(g.AWS.VPCZoneIdentifier), ","), setValues(TemplateOf(g.AWS).LaunchTemplateId), g.AWS.TargetGroupARNs)
	for _, member := range g.AWS.Instances { // A new one may not show the group's tag yet.
		item.Uses = append(item.Uses, aws.ToString(member.InstanceId))
	}
}

func volumeStatus(v types.Volume) (engine.Phase, string) { return phaseOf(v.State) }

func (b Base) deleteVolume(ctx context.Context, _ engine.Self, have engine.Found[client.Item[types.Volume]]) error {
	_, err := b.Account.EC2.DeleteVolume(ctx, &ec2.DeleteVolumeInput{VolumeId: &have.ID})
	return stillAttached(ctx, have.ID, err, "VolumeInUse")
}

func (b Base) deleteInterface(ctx context.Context, _ engine.Self, have engine.Found[client.Interface]) error {
	_, err := b.Account.EC2.DeleteNetworkInterface(ctx, &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: &have.ID})
	return stillAttached(ctx, have.ID, err, "InvalidNetworkInterface.InUse")
}

// stillAttached is deleted for a type that has an error code of its own for being in use.
func stillAttached(ctx context.Context, id string, err error, code string) error {
	if client.HasCode(err, code) {
		err = engine.Block(engine.ReasonInUse, "%w", err)
	}
	return deleted(ctx, id, err)
}
