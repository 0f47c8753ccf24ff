package resource

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// LaunchTemplate is a launch template and its first version. Later versions are a TemplateVersion's.
type LaunchTemplate struct {
	Base
	// Name and Data are needed only to create it.
	Name engine.Ref[string]
	Data engine.Ref[TemplateData]
}

// TemplatesNamed returns the launch template with the name, or nothing.
func TemplatesNamed(ctx context.Context, a *client.Account, name string) ([]client.LaunchTemplate, error) {
	return a.LaunchTemplates.List(ctx, client.Filter("launch-template-name", name))
}

func (r LaunchTemplate) Needs() []engine.Dependency { return []engine.Dependency{r.Name, r.Data} }

// Traits do not make the create repeatable, although it has a token: a retry may carry another join token, and so be
// another request. The name is what keeps the template one.
func (r LaunchTemplate) Traits() engine.Traits {
	traits := r.Base.Traits()
	traits.Choice, traits.Vital = engine.JSON(r.Name.Get()), true
	return traits
}

func (r LaunchTemplate) Permissions() []engine.Permission {
	return r.allowEC2("ec2:CreateLaunchTemplate", "ec2:DeleteLaunchTemplate", "ec2:DescribeLaunchTemplates")
}

func (r LaunchTemplate) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.LaunchTemplate], error) {
	return observe(ctx, r.Account.LaunchTemplates, self, alwaysReady)
}

func (r LaunchTemplate) Describe() []engine.Field {
	return settingsOf(r.Data.Get().Settings).describe(r.Name.Get())
}

func (r LaunchTemplate) Create(ctx context.Context, self engine.Self) (engine.Found[client.LaunchTemplate], error) {
	data := r.Data.Get()
	return r.create(ctx, self, data.request(), describeEdition(data.edition()))
}

func (r LaunchTemplate) create(ctx context.Context, self engine.Self, request types.RequestLaunchTemplateData, description *string) (none engine.Found[client.LaunchTemplate], err error) {
	name, err := engine.Chosen[string](self.Record)
	if err != nil {
		return none, err
	}
	tags := r.tags(self)
	out, err := r.Account.EC2.CreateLaunchTemplate(ctx, &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: &name, ClientToken: aws.String(self.Token() + "-" + engine.Digest(request)),
		LaunchTemplateData: &request, VersionDescription: description,
		TagSpecifications: tags.On(types.ResourceTypeLaunchTemplate),
	})
	if err != nil {
		return none, err
	}
	out.LaunchTemplate.Tags = tags.EC2()
	return made(r.Account.LaunchTemplates, out.LaunchTemplate, alwaysReady, nil)
}

func (r LaunchTemplate) Diff(self engine.Self, have engine.Found[client.LaunchTemplate]) []engine.Change {
	return retagEC2(r.Base, self, have.Value)
}

func (r LaunchTemplate) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.LaunchTemplate]) error {
	return orMissing(client.Err(r.Account.EC2.DeleteLaunchTemplate(ctx, &ec2.DeleteLaunchTemplateInput{LaunchTemplateId: &have.ID})))
}
