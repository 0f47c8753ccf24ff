package pool

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/controller/members"
	"github.com/capstan-infra/capstan/internal/engine"
)

// The keys of the parts that are recorded beside the template and the group.
const (
	versionKey   = "template-version"
	rollKey      = "instance-refresh"
	hooksKey     = "lifecycle-hooks"
	processesKey = "suspended-processes"
	machinesKey  = "machines"
)

func (j *job) Graph(ctx context.Context, ledger *engine.Ledger) (*engine.Graph, error) {
	j.ledger, j.graph = ledger, &engine.Graph{}
	if j.deleting {
		return j.graph, j.drawDeletion()
	}
	return j.graph, j.draw(j.PoolBootstrap(ctx, engine.Optional(j.owner.Bootstrap)))
}

// draw goes on without bootstrap data that could not be read, which holds up only the template.
func (j *job) draw(bootstrap controller.Bootstrap, unread error) error {
	ledger := j.ledger
	var name engine.Ref[string]
	// Lookups must not read the ledger themselves: other branches write to it meanwhile.
	if ownTemplate, ownGroup := ledger.Resources[resource.SortLaunchTemplate].ID, ledger.Resources[resource.SortScalingGroup].ID; ownTemplate == "" || ownGroup == "" {
		name = engine.Lookup(j.graph, "name-lookup", groupTopic, func(ctx context.Context) (string, error) { return j.freeName(ctx, ownTemplate, ownGroup) })
	}
	subnets := engine.Lookup(j.graph, "subnet-lookup", groupTopic, j.subnets)
	boot := j.drawBoot(bootstrap, unread)
	data := j.drawData(boot, subnets)

	// What is on record is observed whatever becomes of the lookups, so that its members are still published.
	template := resource.LaunchTemplate{Base: j.base()}
	if !j.recorded(resource.SortLaunchTemplate) {
		template.Name, template.Data = name, data
	}
	j.template = engine.Add(j.graph, resource.SortLaunchTemplate, templateTopic, template)
	versions := engine.Add(j.graph, versionKey, templateTopic, &resource.TemplateVersion{
		Account: j.Account, Template: j.template.ID(), Data: data, Boot: boot, Group: ledger.Resources[resource.SortScalingGroup].ID,
		NamedImage: aws.ToString(j.spec.AWSLaunchTemplate.AMI.ID) != "", ImageWish: engine.Digest(j.imageSpec()),
	})
	group := j.scalingGroup()
	group.Template, group.Subnets = j.template.ID().After(versions, data), engine.Map(subnets, subnetIDs)
	group.Size = engine.Lookup(j.graph, "size", groupTopic, j.size)
	if !group.Recorded {
		group.Name = name
	}
	j.group = engine.Add(j.graph, resource.SortScalingGroup, groupTopic, group)
	engine.Add(j.graph, rollKey, rollTopic, j.roll(versions.Value().After(data)))
	j.drawGroupParts()
	return j.drawOldObjects(versions)
}

func (j *job) drawGroupParts() {
	if hooks := j.hooks(); len(hooks) > 0 || j.marked(hooksKey) {
		engine.Add(j.graph, hooksKey, hookTopic, resource.GroupHooks{Account: j.Account, Group: j.group.ID(), Hooks: hooks})
	}
	if names := suspended(j.spec.SuspendProcesses); len(names) > 0 || j.marked(processesKey) {
		engine.Add(j.graph, processesKey, groupTopic, resource.SuspendedProcesses{Account: j.Account, Group: j.group.ID(), Names: names})
	}
	engine.Add(j.graph, machinesKey, groupTopic, machines{job: j, group: j.group.InAnyPhase()})
}

// drawDeletion has the group go first: while it lives, it would replace the instance of each AWSMachine that is deleted.
func (j *job) drawDeletion() error {
	j.template = engine.Add(j.graph, resource.SortLaunchTemplate, templateTopic, resource.LaunchTemplate{Base: j.base()})
	engine.Add(j.graph, machinesKey, groupTopic, members.Departure[*infrav1.AWSMachine]{Kube: j.kube, Kind: machineKind, List: j.listMembers})
	if err := j.drawOldObjects(); err != nil {
		return err
	}
	group := j.scalingGroup()
	group.After = []engine.Dependency{j.graph.Everything()}
	j.group = engine.Add(j.graph, resource.SortScalingGroup, groupTopic, group)
	return nil
}

func (j *job) recorded(key string) bool { return j.ledger.Resources[key].ID != "" }

func (j *job) marked(key string) bool { return len(j.ledger.Resources[key].Marks) > 0 }

func (j *job) tags() resource.Tags {
	return j.Name.Tags("node", j.obj.Name, j.UsersTags(j.spec.AdditionalTags), j.Name.Provided())
}

func (j *job) base() resource.Base {
	base := resource.Base{Account: j.Account, Tags: j.tags()}
	base.Tags.Former = convention.FormerTags(j.obj.Annotations)
	return base
}

// wasRead reports whether a group is as a read showed it, and not as a create implied.
func wasRead(group engine.Found[client.ScalingGroup]) bool { return group.Value.ID != "" }
