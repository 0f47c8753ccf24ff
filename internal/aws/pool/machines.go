package pool

import (
	"context"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"k8s.io/apimachinery/pkg/util/validation"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/controller/members"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// agreement is how long EC2 and Auto Scaling get to tell the same story about an instance.
const agreement = 2 * time.Second

// machines is the group's image in Kubernetes: an AWSMachine for each member, and the count of a pool that someone else
// scales. It is a resource so that its changes have a place in the graph's order, in events and in conditions.
type machines struct {
	job   *job
	group engine.Ref[engine.Found[client.ScalingGroup]]
}

// roster is what stands for a pool's members, and what EC2 says about the instances on which it and the group differ.
type roster struct {
	members.Roll[*infrav1.AWSMachine]
	instances map[string]client.Instance
}

func instanceOf(m *infrav1.AWSMachine) string {
	return convention.InstanceID(aws.ToString(m.Spec.ProviderID))
}

func (r machines) Needs() []engine.Dependency { return []engine.Dependency{r.group} }

func (r machines) Traits() engine.Traits {
	return engine.Traits{Part: true, Routine: true, Inseparable: true}
}

func (r machines) Permissions() []engine.Permission { return engine.Allow("ec2:DescribeInstances") }

func (r machines) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[roster], error) {
	group := r.group.Get()
	if !wasRead(group) {
		return nil, engine.Wait("waiting for %s", resource.SortScalingGroup).Because(engine.ReasonDependency)
	}
	roll, err := r.job.listMembers(ctx)
	if err != nil {
		return nil, err
	}
	ids, known := resource.MemberIDs(group.Value.AWS), lists.Each(roll.Objects, instanceOf)
	instances, err := r.job.Account.InstancesByID(ctx, append(lists.Without(ids, known), lists.Without(known, ids)...))
	return []engine.Found[roster]{{ID: machineKind + "s", Value: roster{roll, instances}}}, err
}

func (j *job) listMembers(ctx context.Context) (none members.Roll[*infrav1.AWSMachine], _ error) {
	var list infrav1.AWSMachineList
	err := j.kube.List(ctx, &list, kube.InNamespace(j.Namespace), kube.MatchingLabels{clusterv1.ClusterNameLabel: string(j.Name)}, kube.UnsafeDisableDeepCopy)
	if err != nil {
		return none, controller.Transient("list the AWSMachines", err)
	}
	return members.RollOf(ctx, j.kube, j.obj, kindName, j.core, list.Items)
}

// Create and Delete are not reached: there is always a roster, and a deletion has a members.Departure in its place.
func (r machines) Create(context.Context, engine.Self) (none engine.Found[roster], _ error) {
	return none, engine.Bug("a pool has no roster")
}

func (r machines) Delete(context.Context, engine.Self, engine.Found[roster]) error {
	return engine.Bug("a roster was deleted")
}

func (r machines) Diff(_ engine.Self, have engine.Found[roster]) (changes []engine.Change) {
	j, group := r.job, r.group.Get().Value
	changes = members.Following(j.kube, j.core, aws.ToInt32(group.AWS.DesiredCapacity))
	changes = append(changes, members.Reowning(j.kube, j.obj, kindName, have.Value.Objects)...)
	ids := resource.MemberIDs(group.AWS)
	joined, unseen := r.joined(have.Value, ids)
	left, unlisted := r.left(have.Value, ids)
	if len(joined) > 0 {
		create := engine.Updating("create "+members.Names(joined), func(ctx context.Context) error { return members.CreateAll(ctx, j.kube, joined) })
		changes = append(changes, create.Showing(engine.Field{Name: "members", To: members.Names(joined)}))
	}
	if len(left) > 0 {
		remove := engine.Updating("delete "+members.Names(left), func(ctx context.Context) error { return members.DeleteAll(ctx, j.kube, left) })
		changes = append(changes, remove.Showing(engine.Field{Name: "members", From: members.Names(left)}))
	}
	if unclear := append(unseen, unlisted...); len(unclear) > 0 {
		changes = append(changes, engine.Updating("account for "+engine.Some(unclear)+" yet", func(context.Context) error {
			return engine.Wait("EC2 and Auto Scaling do not agree on them").For(agreement)
		}))
	}
	return changes
}

// joined returns the AWSMachines to create, and the new members that EC2 does not show yet.
func (r machines) joined(have roster, ids []string) (wanted []kube.Object, unseen []string) {
	for _, id := range lists.Without(ids, lists.Each(have.Objects, instanceOf)) {
		if instance, seen := have.instances[id]; !seen {
			unseen = append(unseen, id)
		} else if isAlive(instance) {
			wanted = append(wanted, r.machineFor(instance))
		}
	}
	return wanted, unseen
}

// left returns the objects to delete, and the instances that EC2 still counts to the group although its read lacks
// them. That read may lag, and deleting their objects would terminate them.
func (r machines) left(have roster, ids []string) (doomed []kube.Object, unlisted []string) {
	for _, m := range have.Bereft() {
		if id := convention.InstanceID(m.Spec.ProviderID); id != "" && !slices.Contains(ids, id) {
			doomed = append(doomed, m)
		}
	}
	for _, m := range have.Objects {
		id := instanceOf(m)
		switch instance := have.instances[id]; {
		case slices.Contains(ids, id):
		case isActive(instance) && instance.Tags[resource.ScalingGroupTag] == r.group.Get().ID:
			unlisted = append(unlisted, id)
		default:
			doomed = append(doomed, have.Machines.Handle(m))
		}
	}
	return slices.DeleteFunc(doomed, controller.Deleting), unlisted
}

func (r machines) machineFor(instance client.Instance) *infrav1.AWSMachine {
	j := r.job
	name := shorten(j.obj.Name, validation.LabelValueMaxLength-len(instance.ID)-1) + "-" + instance.ID
	meta := members.Meta(name, j.obj, infrav1.GroupVersion.WithKind(kindName), j.core)
	meta.Annotations[groupAnnotation] = r.group.Get().ID
	return &infrav1.AWSMachine{ObjectMeta: meta, Spec: specOf(instance.AWS)}
}

func specOf(i types.Instance) infrav1.AWSMachineSpec {
	spec := infrav1.AWSMachineSpec{
		ProviderID: new(convention.ProviderID(aws.ToString(i.Placement.AvailabilityZone), aws.ToString(i.InstanceId))), InstanceID: i.InstanceId,
		AMI: infrav1.AMIReference{ID: i.ImageId}, InstanceType: string(i.InstanceType), SSHKeyName: new(aws.ToString(i.KeyName)),
		AdditionalSecurityGroups: lists.Each(i.SecurityGroups, func(g types.GroupIdentifier) infrav1.AWSResourceReference {
			return infrav1.AWSResourceReference{ID: g.GroupId}
		}),
	}
	if i.SubnetId != nil {
		spec.Subnet = &infrav1.AWSResourceReference{ID: i.SubnetId}
	}
	if i.IamInstanceProfile != nil {
		spec.IAMInstanceProfile = resource.ProfileName(aws.ToString(i.IamInstanceProfile.Arn))
	}
	spec.InstanceMetadataOptions = resource.Recast[*infrav1.InstanceMetadataOptions](i.MetadataOptions)
	return spec
}
