package resource

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// since returns the settings that differ from earlier ones, by the names that a pool's spec has for them.
func (s settings) since(old settings) []engine.Field {
	return slices.Concat(compared(old.fields(), s.fields()), membership("securityGroups", old.Groups, s.Groups))
}

// fields lack the security groups, which are shown one by one.
func (s settings) fields() []engine.Field {
	tags := s.InstanceTags.With()
	delete(tags, BootstrapSecretTag)
	m, names := s.Metadata, s.DNSNames
	return slices.Concat([]engine.Field{
		field("instanceType", s.Type), field("image", s.Image), field("iamInstanceProfile", s.Profile), field("sshKeyName", s.Key),
		field("bootstrapSecret", s.InstanceTags[BootstrapSecretTag]),
		field("instanceMetadataOptions.httpEndpoint", cmp.Or(m.HTTPEndpoint, "enabled")),
		field("instanceMetadataOptions.httpProtocolIpv6", cmp.Or(m.HTTPProtocolIPv6, "disabled")),
		field("instanceMetadataOptions.httpTokens", cmp.Or(m.HTTPTokens, "optional")),
		field("instanceMetadataOptions.instanceMetadataTags", cmp.Or(m.InstanceMetadataTags, "disabled")),
		field("instanceMetadataOptions.httpPutResponseHopLimit", cmp.Or(m.HTTPPutResponseHopLimit, 1)),
		field("privateDnsName.hostnameType", names.HostnameType),
		field("privateDnsName.enableResourceNameDnsARecord", names.EnableResourceNameDNSARecord),
		field("privateDnsName.enableResourceNameDnsAAAARecord", names.EnableResourceNameDNSAAAARecord),
		field("enclaveOptions.enabled", s.Enclave), field("marketType", s.Market), field("spotMarketOptions.maxPrice", s.MaxPrice),
		field("capacityReservationId", s.Reservation), field("capacityReservationPreference", s.Preference),
	}, slices.Concat(lists.Each(s.Devices, deviceSettings.fields)...), entries("tags", tags), entries("volumeTags", s.VolumeTags))
}

func (d deviceSettings) fields() []engine.Field {
	name, ebs := "volumes["+d.DeviceName+"].", d.EBS
	return []engine.Field{
		unlessZero(name+"size", ebs.VolumeSize), field(name+"type", ebs.VolumeType), unlessZero(name+"iops", ebs.IOPS), unlessZero(name+"throughput", ebs.Throughput),
		unlessZero(name+"encrypted", ebs.Encrypted), field(name+"encryptionKey", ebs.KMSKeyID),
	}
}

// describe returns the main settings of a new template.
func (s settings) describe(name string) []engine.Field {
	return []engine.Field{
		field("name", name), field("instanceType", s.Type), field("image", s.Image), listed("securityGroups", s.Groups), field("iamInstanceProfile", s.Profile),
	}
}

func userDataChange(have, want types.RequestLaunchTemplateData) engine.Field {
	return concealed("userData", aws.ToString(have.UserData), aws.ToString(want.UserData))
}

// dataChanges compares two versions that may have any of EC2's settings.
func dataChanges(have, want types.RequestLaunchTemplateData) []engine.Field {
	leaves := func(data types.RequestLaunchTemplateData) []engine.Field {
		data.UserData, data.SecurityGroupIds = nil, nil
		// A read may list the template's own tags here.
		data.TagSpecifications = lists.Where(data.TagSpecifications, func(spec types.LaunchTemplateTagSpecificationRequest) bool {
			return spec.ResourceType != types.ResourceTypeLaunchTemplate
		})
		return flattened("data", engine.JSON(data))
	}
	return slices.Concat(compared(leaves(have), leaves(want)), membership("securityGroups", have.SecurityGroupIds, want.SecurityGroupIds), changed(userDataChange(have, want)))
}
