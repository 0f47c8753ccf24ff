package kinds

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/aws/standalone"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

var launchTemplateName = regexp.MustCompile(`^[a-zA-Z0-9().\-/_]{3,128}$`)

var launchTemplateKind = standalone.Kind[*ec2v1.LaunchTemplate, types.LaunchTemplate]{
	Name: "LaunchTemplate", IDField: "id", Sort: resource.SortLaunchTemplate,
	Table:   func(a *client.Account) *client.Table[types.LaunchTemplate] { return a.LaunchTemplates },
	Mutable: []string{"data", "versionDescription", "defaultVersion"},
	Rules:   launchTemplateRules,
	Graph:   launchTemplateGraph,
	Find: func(ctx context.Context, a *client.Account, t *ec2v1.LaunchTemplate) (string, error) {
		named, err := resource.TemplatesNamed(ctx, a, t.Spec.Name)
		return firstOrNone(named).ID, err
	},
	Spec: func(t *ec2v1.LaunchTemplate, have client.LaunchTemplate) {
		t.Spec = ec2v1.LaunchTemplateSpec{Name: aws.ToString(have.AWS.LaunchTemplateName), DefaultVersion: have.AWS.DefaultVersionNumber}
	},
	MoreSpec: func(ctx context.Context, a *client.Account, t *ec2v1.LaunchTemplate, have client.LaunchTemplate) error {
		latest, err := resource.LatestVersion(ctx, a, have.ID)
		t.Spec.Data, t.Spec.VersionDescription = new(shownTemplateData(latest.LaunchTemplateData)), aws.ToString(latest.VersionDescription)
		return err
	},
	Status: func(t *ec2v1.LaunchTemplate, have client.LaunchTemplate) {
		s := &t.Status
		s.CreateTime, s.CreatedBy, s.LatestVersion = stamp(have.AWS.CreateTime), aws.ToString(have.AWS.CreatedBy), have.AWS.LatestVersionNumber
		s.Operator = resource.Recast[*ec2v1.LaunchTemplateOperator](have.AWS.Operator)
	},
}

func launchTemplateGraph(p standalone.Plan, t *ec2v1.LaunchTemplate) *engine.Node[client.LaunchTemplate] {
	content, err := toSDK[types.RequestLaunchTemplateData](t.Spec.Data)
	keeps := keepsUserData(t)
	template := &resource.VersionedTemplate{
		LaunchTemplate: resource.LaunchTemplate{Base: p.Base, Name: engine.Known(t.Spec.Name).After(unlessFailed(p.Graph, err))},
		Content:        content, Description: t.Spec.VersionDescription, Default: aws.ToInt64(t.Spec.DefaultVersion),
		Matches: func(have *types.ResponseLaunchTemplateData) bool {
			shown := shownTemplateData(have)
			if keeps {
				shown.UserData = ""
			}
			return jsonMeaning(engine.JSON(t.Spec.Data)) == jsonMeaning(engine.JSON(shown))
		},
	}
	if keeps {
		return standalone.Add(p, templateKeepingUserData{template})
	}
	return standalone.Add(p, template)
}

// shownTemplateData returns as much of a version's data as a spec can say.
func shownTemplateData(have *types.ResponseLaunchTemplateData) ec2v1.LaunchTemplateData {
	data := resource.Recast[ec2v1.LaunchTemplateData](have)
	// A read may list the template's own tags here.
	data.TagSpecifications = lists.Where(data.TagSpecifications, func(t ec2v1.LaunchTemplateTags) bool {
		return t.ResourceType != string(types.ResourceTypeLaunchTemplate)
	})
	return data
}

// jsonMeaning writes a JSON value without its empty objects and lists, and with its lists in order.
func jsonMeaning(value json.RawMessage) string {
	var (
		object map[string]json.RawMessage
		list   []json.RawMessage
		parts  []string
	)
	switch {
	case json.Unmarshal(value, &object) == nil: // null too
		for name := range object {
			if member := jsonMeaning(object[name]); member != "" {
				parts = append(parts, name+":"+member)
			}
		}
	case json.Unmarshal(value, &list) == nil:
		parts = lists.Without(lists.Each(list, jsonMeaning), []string{""})
	default:
		return string(value)
	}
	if slices.Sort(parts); len(parts) == 0 {
		return ""
	}
	return "(" + strings.Join(parts, ",") + ")"
}

func launchTemplateRules(r *admit.Report, t *ec2v1.LaunchTemplate) {
	path, data := specPath.Child("data"), t.Spec.Data
	r.ForbidIf(!launchTemplateName.MatchString(t.Spec.Name), specPath.Child("name"), "AWS takes 3 to 128 letters, digits and ().-/_")
	r.ForbidIf(t.Spec.DefaultVersion != nil && *t.Spec.DefaultVersion < 1, specPath.Child("defaultVersion"), "versions are numbered from 1")
	r.RequireIf(jsonMeaning(engine.JSON(data)) == "" && !keepsUserData(t), path, "AWS takes no empty template; set at least one field")
	if data == nil {
		return
	}
	_, err := toSDK[types.RequestLaunchTemplateData](data)
	checkMirrored(r, path, err)
	launchRules(r, path, data.LaunchSettings)
	r.WarnAll(path, retiredByAWS, admit.FieldSet{
		"elasticGPUSpecifications": len(data.ElasticGPUSpecifications) > 0, "elasticInferenceAccelerators": len(data.ElasticInferenceAccelerators) > 0,
	})
	if needs := data.InstanceRequirements; needs != nil {
		const why = "AWS needs a minimum; use 0 for none"
		r.RequireIf(needs.VCPUCount == nil || needs.VCPUCount.Min == nil, path.Child("instanceRequirements", "vCPUCount", "min"), why)
		r.RequireIf(needs.MemoryMiB == nil || needs.MemoryMiB.Min == nil, path.Child("instanceRequirements", "memoryMiB", "min"), why)
	}
}
