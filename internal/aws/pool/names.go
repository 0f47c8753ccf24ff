package pool

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// The limits on a launch template's name. A group's are wider.
const minName, maxName = 3, 128

// freeName returns the pool's name, unless something that is not the pool's has it.
func (j *job) freeName(ctx context.Context, ownTemplate, ownGroup string) (string, error) {
	name, suffix := j.obj.Name, "-"+engine.Digest(j.ledger.Claim)
	distinct := shorten(name, maxName-len(suffix)) + suffix
	if len(name) < minName || len(name) > maxName {
		return distinct, nil
	}
	templates, err := resource.TemplatesNamed(ctx, j.Account, name)
	if err != nil {
		return "", err
	}
	groups, err := j.Account.ScalingGroups.Get(ctx, name)
	if anyForeign(templates, j.ledger.Claim, ownTemplate) || anyForeign(groups, j.ledger.Claim, ownGroup) {
		return distinct, err
	}
	return name, err
}

func anyForeign[T any](items []client.Item[T], ownClaim, ownID string) bool {
	return slices.ContainsFunc(items, func(i client.Item[T]) bool {
		claim, _ := resource.ClaimOf(i.Tags)
		return claim != ownClaim && i.ID != ownID
	})
}

// shorten cuts a name so that a suffix can follow it.
func shorten(name string, most int) string {
	return strings.TrimRight(name[:min(len(name), most)], ".-")
}

func (j *job) Traces(ctx context.Context, owner string) ([]engine.Trace, error) {
	claimed, err := resource.Traces(ctx, owner, resource.PoolTracers(j.Account)...)
	if err != nil {
		return nil, err
	}
	left, err := j.inheritance(ctx)
	return append(claimed, lists.Where(left, func(t engine.Trace) bool {
		return !slices.ContainsFunc(claimed, func(c engine.Trace) bool { return c.Key == t.Key })
	})...), err
}

// inheritance finds what CAPA made for the pool: the group that the spec names and its template, or else, if CAPA
// stopped before it wrote that down, what has both the pool's name and the cluster's tag.
func (j *job) inheritance(ctx context.Context) (traces []engine.Trace, err error) {
	group, err := j.inheritedGroup(ctx)
	if err != nil {
		return nil, err
	}
	var templates []client.LaunchTemplate
	if group.ID != "" {
		traces = append(traces, engine.Trace{Key: resource.SortScalingGroup, ID: group.ID})
	}
	if id := aws.ToString(resource.TemplateOf(group.AWS).LaunchTemplateId); id != "" {
		templates, err = j.Account.LaunchTemplates.ByID(ctx, id)
	} else if j.inherited {
		templates, err = resource.TemplatesNamed(ctx, j.Account, j.obj.Name)
	}
	for _, t := range templates {
		// A user's group may launch a template that others use too. Only the cluster's tag shows that it is the pool's.
		if t.Tags[engine.ClaimTag] == "" && j.Name.Owns(t.Tags) {
			traces = append(traces, engine.Trace{Key: resource.SortLaunchTemplate, ID: t.ID})
		}
	}
	return traces, err
}

func (j *job) inheritedGroup(ctx context.Context) (none client.ScalingGroup, err error) {
	arn := j.spec.ProviderID
	_, name, named := strings.Cut(arn, ":autoScalingGroupName/")
	if arn == "" && j.inherited {
		name = j.obj.Name
	} else if !named {
		return none, nil
	}
	groups, err := j.Account.ScalingGroups.Get(ctx, name)
	for _, g := range groups {
		if j.foreign = g.Tags[engine.ClaimTag] != ""; !j.foreign && (named && aws.ToString(g.AWS.AutoScalingGroupARN) == arn || !named && j.Name.Owns(g.Tags)) {
			return g, nil
		}
	}
	return none, err
}
