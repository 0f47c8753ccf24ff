package kinds

import (
	"context"
	"errors"
	"regexp"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/aws/standalone"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// metadataTagKey is what EC2 allows while the metadata service shows an instance's tags.
var metadataTagKey = regexp.MustCompile(`^[a-zA-Z0-9+\-=.,_:@]*$`)

var instanceKind = standalone.Kind[*ec2v1.Instance, types.Instance]{
	Name: "Instance", IDField: "instanceID", Sort: resource.SortInstance,
	Table: func(a *client.Account) *client.Table[types.Instance] { return a.Instances },
	Phase: resource.LoneInstanceStatus,
	Mutable: []string{
		"instanceType", "kernelID", "ramDiskID", "ebsOptimized", "userData", "securityGroupIDs", "sourceDestCheckEnabled",
		"disableAPIStop", "disableAPITermination", "instanceInitiatedShutdownBehavior", "metadataOptions", "minCount", "maxCount",
		"privateDNSNameOptions.enableResourceNameDNSARecord", "privateDNSNameOptions.enableResourceNameDNSAAAARecord",
	},
	Rules: instanceRules,
	References: func(r *standalone.Resolver, i *ec2v1.Instance) {
		r.One("Subnet", "subnetRef", &i.Spec.SubnetRef, &i.Spec.SubnetID)
		if t := i.Spec.LaunchTemplate; t != nil {
			r.One("LaunchTemplate", "launchTemplate.launchTemplateRef", &t.LaunchTemplateRef, &t.LaunchTemplateID)
		}
	},
	Graph:    instanceGraph,
	Exact:    []string{"keyName"},
	Spec:     instanceSpec,
	MoreSpec: readInstanceAttributes,
	Status: func(i *ec2v1.Instance, have client.Instance) {
		status := resource.Recast[ec2v1.InstanceStatus](have.AWS)
		status.ResourceStatus, status.InstanceID = i.Status.ResourceStatus, i.Status.InstanceID
		status.LaunchTime, status.UsageOperationUpdateTime = stamp(have.AWS.LaunchTime), stamp(have.AWS.UsageOperationUpdateTime)
		i.Status = status
	},
}

// instanceLaunch returns the launch that a spec asks for, without the fields that take another way.
func instanceLaunch(i *ec2v1.Instance) (ec2.RunInstancesInput, error) {
	s := i.Spec.DeepCopy()
	s.Tags, s.SubnetRef, s.SourceDestCheckEnabled, s.MinCount, s.MaxCount = nil, nil, nil, nil, nil
	if s.LaunchTemplate != nil {
		s.LaunchTemplate.LaunchTemplateRef = nil
	}
	if s.Monitoring != nil && s.Monitoring.Enabled == nil {
		s.Monitoring = nil
	}
	return toSDK[ec2.RunInstancesInput](s)
}

func instanceGraph(p standalone.Plan, i *ec2v1.Instance) *engine.Node[client.Instance] {
	launch, err := instanceLaunch(i)
	r := resource.NewLoneInstance(p.Base, launch)
	r.Launch, r.SourceDestCheck = r.Launch.After(unlessFailed(p.Graph, err)), i.Spec.SourceDestCheckEnabled
	defaults := lists.Without(p.Base.Tags.All.Keys(), p.Base.Tags.Removable)
	r.Dispensable = lists.Where(defaults, func(key string) bool { return !metadataTagKey.MatchString(key) })
	return standalone.Add(p, r)
}

func instanceRules(r *admit.Report, i *ec2v1.Instance) {
	s := i.Spec
	_, err := instanceLaunch(i)
	checkMirrored(r, specPath, err)
	launchRules(r, specPath, s.LaunchSettings)
	r.WarnAll(specPath, "an object is always one instance, so this has no effect; make an object for each instance", admit.FieldSet{
		"minCount": s.MinCount != nil && *s.MinCount != 1, "maxCount": s.MaxCount != nil && *s.MaxCount != 1,
	})
	r.WarnAll(specPath, retiredByAWS, admit.FieldSet{
		"elasticGPUSpecification": len(s.ElasticGPUSpecification) > 0, "elasticInferenceAccelerators": len(s.ElasticInferenceAccelerators) > 0,
	})
	if s.MetadataOptions != nil && s.MetadataOptions.InstanceMetadataTags == string(types.InstanceMetadataTagsStateEnabled) {
		for at, tag := range s.Tags {
			r.ForbidIf(!metadataTagKey.MatchString(tag.Key), specPath.Child("tags").Index(at).Child("key"),
				"with instanceMetadataTags, AWS allows only letters, digits and +-=.,_:@ in a key; rename the tag")
		}
	}
}

// instanceSpec leaves out what AWS changes by itself, such as the processor's shape and the host, and what others attach.
func instanceSpec(i *ec2v1.Instance, have client.Instance) {
	shown := have.AWS
	shown.SecurityGroups, shown.NetworkInterfaces, shown.BlockDeviceMappings, shown.CpuOptions, shown.ImageId, shown.Tags = nil, nil, nil, nil, nil, nil
	s := resource.Recast[ec2v1.InstanceSpec](shown)
	s.SecurityGroupIDs, s.SourceDestCheckEnabled = resource.PrimaryGroups(have.AWS), shown.SourceDestCheck
	s.LicenseSpecifications = resource.Recast[[]ec2v1.LaunchLicense](shown.Licenses)
	if p := s.Placement; p != nil {
		p.HostID, p.Affinity = "", ""
	}
	if m := shown.Monitoring; m != nil {
		s.Monitoring.Enabled = aws.Bool(m.State == types.MonitoringStateEnabled || m.State == types.MonitoringStatePending)
	}
	if market := shown.InstanceLifecycle; market == types.InstanceLifecycleTypeSpot || market == types.InstanceLifecycleTypeCapacityBlock {
		s.InstanceMarketOptions = &ec2v1.LaunchMarket{MarketType: string(market)}
	}
	i.Spec = s
}

// readInstanceAttributes leaves the user data in AWS, since it often holds secrets. The image is set here and compared
// by the resource, which knows that a spec may name it through a parameter.
func readInstanceAttributes(ctx context.Context, a *client.Account, i *ec2v1.Instance, have client.Instance) error {
	stop, stopErr := resource.InstanceAttribute(ctx, a, have.ID, types.InstanceAttributeNameDisableApiStop)
	end, endErr := resource.InstanceAttribute(ctx, a, have.ID, types.InstanceAttributeNameDisableApiTermination)
	shutdown, err := resource.InstanceAttribute(ctx, a, have.ID, types.InstanceAttributeNameInstanceInitiatedShutdownBehavior)
	s := &i.Spec
	s.DisableAPIStop, s.DisableAPITermination, s.InstanceInitiatedShutdownBehavior = aws.Bool(stop == "true"), aws.Bool(end == "true"), shutdown
	s.ImageID = aws.ToString(have.AWS.ImageId)
	return errors.Join(stopErr, endErr, err)
}
