package machine

import (
	"cmp"
	"context"
	"encoding/base64"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/launch"
	"github.com/capstan-infra/capstan/internal/aws/lookup"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
)

// drawLaunch adds the lookups and the bootstrap data that a first launch needs.
func (j *job) drawLaunch(ctx context.Context) (engine.Ref[resource.Launch], error) {
	bootstrap, err := j.Bootstrap(ctx, client.Optional(j.owner.bootstrap))
	if err != nil {
		return engine.Ref[resource.Launch]{}, err
	}
	image := engine.Lookup(j.graph, "image-lookup", instanceTopic, func(ctx context.Context) (launch.Image, error) {
		s := j.spec
		return j.Image(ctx, launch.ImageSpec{
			ID: s.AMI.ID, Version: j.owner.version, InstanceType: s.InstanceType, Root: s.RootVolume,
			Search: lookup.ImageSearch{Format: s.ImageLookupFormat, Owner: s.ImageLookupOrg, BaseOS: s.ImageLookupBaseOS, Tags: s.ImageLookupTags},
		})
	})
	subnet := engine.Lookup(j.graph, "subnet-lookup", instanceTopic, j.chooseSubnet)
	stored, err := j.drawNewData(bootstrap, image, subnet, j.groups)
	return engine.Derive(func() resource.Launch {
		return resource.Launch{Image: image.Get().ID, RootDevice: image.Get().RootDevice, Subnet: subnet.Get().ID, Groups: j.groups.Get().All(), Stored: stored.Get()}
	}, image, subnet, j.groups, stored), err
}

// request is the launch, but for what the Instance resource adds.
func (j *job) request(ctx context.Context, chosen resource.Launch) (*ec2.RunInstancesInput, error) {
	data, err := j.userData(ctx, chosen)
	if err != nil {
		// No request was sent, so this must not count as a verdict on an earlier one.
		return nil, &engine.Error{Class: engine.Transient, Err: err}
	}
	s := j.spec
	in := &ec2.RunInstancesInput{
		InstanceType: types.InstanceType(s.InstanceType), KeyName: client.Optional(j.keyName()),
		UserData:              aws.String(base64.StdEncoding.EncodeToString(data)),
		BlockDeviceMappings:   launch.Devices(chosen.RootDevice, s.RootVolume, s.NonRootVolumes),
		InstanceMarketOptions: launch.Market(s.MarketType, s.SpotMarketOptions),
		CpuOptions:            client.Optional(cpuOptions(s.CPUOptions)),
		Placement:             client.Optional(types.Placement{Tenancy: types.Tenancy(s.Tenancy)}),
		NetworkInterfaces: []types.InstanceNetworkInterfaceSpecification{{
			DeviceIndex: aws.Int32(0), SubnetId: &chosen.Subnet, Groups: chosen.Groups, AssociatePublicIpAddress: s.PublicIP,
			InterfaceType: client.Optional(string(s.NetworkInterfaceType)),
		}},
	}
	if s.IAMInstanceProfile != "" {
		in.IamInstanceProfile = &types.IamInstanceProfileSpecification{Name: &s.IAMInstanceProfile}
	}
	return in, nil
}

// keyName returns the SSH key. Empty means none.
func (j *job) keyName() string {
	if named := cmp.Or(j.spec.SSHKeyName, j.Infra.Spec.SSHKeyName); named != nil || j.ExternallyManaged() {
		return aws.ToString(named)
	}
	return "default"
}

var sevSNP = map[infrav1.AWSConfidentialComputePolicy]types.AmdSevSnpSpecification{
	infrav1.AWSConfidentialComputePolicySEVSNP:   types.AmdSevSnpSpecificationEnabled,
	infrav1.AWSConfidentialComputePolicyDisabled: types.AmdSevSnpSpecificationDisabled,
}

func cpuOptions(o infrav1.CPUOptions) types.CpuOptionsRequest {
	return types.CpuOptionsRequest{AmdSevSnp: sevSNP[o.ConfidentialCompute], NestedVirtualization: types.NestedVirtualizationSpecification(o.NestedVirtualization)}
}
