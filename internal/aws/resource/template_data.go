package resource

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// The tags by which an instance tells of its bootstrap data. They are CAPA's.
const (
	BootstrapSecretTag = "sigs.k8s.io/cluster-api-provider-aws/bootstrap-data-secret"
	BootstrapHashTag   = "sigs.k8s.io/cluster-api-provider-aws/bootstrap-data-hash"
)

// editionPrefix starts the description of a version whose settings Capstan wrote.
const editionPrefix = "capstan edition "

// TemplateData is what a launch template gives each instance.
type TemplateData struct {
	// Settings has neither user data nor the tags about it.
	Settings types.RequestLaunchTemplateData
	Boot     Boot
}

// Boot is the bootstrap data of a launch template.
type Boot struct {
	// Secret is the namespace and name of its Secret, and Hash the SHA-256 of the data there.
	Secret, Hash string
	UserData     []byte
	// Delivery stands for the settings by which an instance fetches the data. Unlike new data, they call for a roll.
	Delivery string
}

func (d TemplateData) request() types.RequestLaunchTemplateData {
	request := d.Settings
	request.UserData = aws.String(base64.StdEncoding.EncodeToString(d.Boot.UserData))
	request.TagSpecifications = nil
	for _, spec := range d.Settings.TagSpecifications {
		switch spec.ResourceType {
		case types.ResourceTypeLaunchTemplate: // Those are the template's own tags, which a read may list here.
			continue
		case types.ResourceTypeInstance:
			spec.Tags = tagsIn(spec).With(client.Tags{BootstrapSecretTag: d.Boot.Secret, BootstrapHashTag: d.Boot.Hash}).EC2()
		}
		request.TagSpecifications = append(request.TagSpecifications, spec)
	}
	return request
}

func tagsIn(spec types.LaunchTemplateTagSpecificationRequest) client.Tags {
	tags := client.Tags{}
	for _, t := range spec.Tags {
		tags[aws.ToString(t.Key)] = aws.ToString(t.Value)
	}
	return tags
}

// Recast converts between the types that EC2 has for one setting in a launch, in a template and in a reply. They differ
// in nothing but their names.
func Recast[To, From any](from From) (to To) {
	if err := json.Unmarshal(engine.JSON(from), &to); err != nil {
		panic(err) // Only types that do not belong together get here.
	}
	return to
}

// settings are the meaning of a version, apart from its bootstrap data. Their digest is stored, so a new field must be
// left out when it is zero, or an upgrade would replace every instance.
type settings struct {
	Type                    types.InstanceType `json:",omitzero"`
	Image, Profile, Key     string             `json:",omitzero"`
	Groups                  []string           `json:",omitempty"`
	Devices                 []deviceSettings   `json:",omitempty"`
	Metadata                metadataSettings   `json:",omitzero"`
	DNSNames                dnsSettings        `json:",omitzero"`
	Enclave                 bool               `json:",omitzero"`
	Market, MaxPrice        string             `json:",omitzero"`
	Reservation, Preference string             `json:",omitzero"`
	InstanceTags            client.Tags        `json:",omitempty"`
	VolumeTags              client.Tags        `json:",omitempty"`
}

type deviceSettings struct {
	DeviceName string
	EBS        struct {
		VolumeSize, IOPS, Throughput int32  `json:",omitzero"`
		VolumeType, KMSKeyID         string `json:",omitzero"`
		Encrypted                    bool   `json:",omitzero"`
	}
}

type metadataSettings struct {
	HTTPEndpoint, HTTPProtocolIPv6, HTTPTokens, InstanceMetadataTags string `json:",omitzero"`
	HTTPPutResponseHopLimit                                          int32  `json:",omitzero"`
}

type dnsSettings struct {
	HostnameType                                                  string `json:",omitzero"`
	EnableResourceNameDNSARecord, EnableResourceNameDNSAAAARecord bool   `json:",omitzero"`
}

func settingsOf(d types.RequestLaunchTemplateData) settings {
	s := settings{
		Type: d.InstanceType, Image: aws.ToString(d.ImageId), Key: aws.ToString(d.KeyName),
		Groups:   slices.Sorted(slices.Values(d.SecurityGroupIds)),
		Devices:  Recast[[]deviceSettings](d.BlockDeviceMappings),
		Metadata: Recast[metadataSettings](d.MetadataOptions).withoutDefaults(),
		DNSNames: Recast[dnsSettings](d.PrivateDnsNameOptions),
		Enclave:  d.EnclaveOptions != nil && aws.ToBool(d.EnclaveOptions.Enabled),
	}
	slices.SortFunc(s.Devices, func(a, b deviceSettings) int { return cmp.Compare(a.DeviceName, b.DeviceName) })
	if profile := d.IamInstanceProfile; profile != nil {
		s.Profile = cmp.Or(aws.ToString(profile.Name), ProfileName(aws.ToString(profile.Arn)))
	}
	s.readMarket(d.InstanceMarketOptions, d.CapacityReservationSpecification)
	for _, spec := range d.TagSpecifications {
		switch spec.ResourceType {
		case types.ResourceTypeInstance:
			s.InstanceTags = tagsIn(spec)
			delete(s.InstanceTags, BootstrapHashTag)
		case types.ResourceTypeVolume:
			s.VolumeTags = tagsIn(spec)
		}
	}
	return s
}

// ProfileName returns the name in an instance profile's ARN.
func ProfileName(arn string) string { return arn[strings.LastIndex(arn, "/")+1:] }

func (s *settings) readMarket(market *types.LaunchTemplateInstanceMarketOptionsRequest, reserved *types.LaunchTemplateCapacityReservationSpecificationRequest) {
	if market != nil {
		s.Market = string(market.MarketType)
		if market.SpotOptions != nil {
			s.MaxPrice = aws.ToString(market.SpotOptions.MaxPrice)
		}
	}
	if reserved != nil {
		s.Preference = unless(string(reserved.CapacityReservationPreference), "open")
		if reserved.CapacityReservationTarget != nil {
			s.Reservation = aws.ToString(reserved.CapacityReservationTarget.CapacityReservationId)
		}
	}
}

func (m metadataSettings) withoutDefaults() metadataSettings {
	return metadataSettings{
		HTTPEndpoint: unless(m.HTTPEndpoint, "enabled"), HTTPProtocolIPv6: unless(m.HTTPProtocolIPv6, "disabled"),
		HTTPTokens: unless(m.HTTPTokens, "optional"), InstanceMetadataTags: unless(m.InstanceMetadataTags, "disabled"),
		HTTPPutResponseHopLimit: unless(m.HTTPPutResponseHopLimit, 1),
	}
}

// unless returns the value, or zero if it is the default.
func unless[V comparable](value, usual V) (zero V) {
	if value == usual {
		return zero
	}
	return value
}

func (s settings) digest() string { return engine.Digest(s) }

// edition is the same for versions whose instances need not replace each other. It leaves the instance type out, since
// a group may override that.
func (d TemplateData) edition() string {
	s := settingsOf(d.request())
	s.Type = ""
	return s.digest() + d.Boot.Delivery
}

func describeEdition(edition string) *string {
	if edition == "" {
		return nil
	}
	return aws.String(editionPrefix + edition)
}

// editionOf returns nothing for a version whose settings someone else wrote.
func editionOf(v types.LaunchTemplateVersion) string {
	if edition, ours := strings.CutPrefix(aws.ToString(v.VersionDescription), editionPrefix); ours {
		return edition
	}
	return ""
}
