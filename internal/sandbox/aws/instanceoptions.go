package aws

import (
	"cmp"
	"regexp"
	"slices"
)

type metadataOptions struct {
	HTTPEndpoint            string `xml:"httpEndpoint"`
	HTTPTokens              string `xml:"httpTokens"`
	HTTPPutResponseHopLimit int    `xml:"httpPutResponseHopLimit"`
	HTTPProtocolIPv6        string `xml:"httpProtocolIpv6"`
	InstanceMetadataTags    string `xml:"instanceMetadataTags"`
}

var (
	defaultMetadataOptions = metadataOptions{"enabled", "optional", 1, "disabled", "disabled"}
	metadataTagKey         = regexp.MustCompile(`^[a-zA-Z0-9+\-=.,_:@]+$`)
)

func (o metadataOptions) with(c *call, in metadataOptions) (metadataOptions, error) {
	merged := metadataOptions{
		cmp.Or(in.HTTPEndpoint, o.HTTPEndpoint),
		cmp.Or(in.HTTPTokens, o.HTTPTokens),
		cmp.Or(in.HTTPPutResponseHopLimit, o.HTTPPutResponseHopLimit),
		cmp.Or(in.HTTPProtocolIPv6, o.HTTPProtocolIPv6),
		cmp.Or(in.InstanceMetadataTags, o.InstanceMetadataTags),
	}
	return merged, cmp.Or(
		c.oneOf("HttpEndpoint", in.HTTPEndpoint, "enabled", "disabled"),
		c.oneOf("HttpTokens", in.HTTPTokens, "optional", "required"),
		c.within("HttpPutResponseHopLimit", in.HTTPPutResponseHopLimit, 1, 64),
		c.oneOf("HttpProtocolIpv6", in.HTTPProtocolIPv6, "enabled", "disabled"),
		c.oneOf("InstanceMetadataTags", in.InstanceMetadataTags, "enabled", "disabled"),
	)
}

// allowTags refuses keys that cannot be paths of the metadata service, if that serves tags.
func (o metadataOptions) allowTags(c *call, tags tags) error {
	if o.InstanceMetadataTags != "enabled" {
		return nil
	}
	for _, tag := range tags.list() {
		if !metadataTagKey.MatchString(tag.Key) || slices.Contains([]string{".", "..", "_index"}, tag.Key) {
			return c.valid(false, "'%s' is not a valid tag key. With tags in instance metadata, keys may hold only letters, digits and +-=.,_:@", tag.Key)
		}
	}
	return nil
}

type metadataOptionsView struct {
	metadataOptions
	State string `xml:"state"`
}

func (o metadataOptions) view() metadataOptionsView { return metadataOptionsView{o, "applied"} }

type dnsNameOptions struct {
	HostnameType string `xml:"hostnameType"`
	ARecord      bool   `xml:"enableResourceNameDnsARecord"`
	AAAARecord   bool   `xml:"enableResourceNameDnsAAAARecord"`
}

type dnsNameRequest struct {
	HostnameType                                                  string
	EnableResourceNameDNSARecord, EnableResourceNameDNSAAAARecord *bool
}

func (o dnsNameOptions) with(c *call, in dnsNameRequest) (dnsNameOptions, error) {
	merged := dnsNameOptions{
		cmp.Or(in.HostnameType, o.HostnameType),
		valueOr(in.EnableResourceNameDNSARecord, o.ARecord),
		valueOr(in.EnableResourceNameDNSAAAARecord, o.AAAARecord),
	}
	return merged, c.oneOf("HostnameType", in.HostnameType, "ip-name", "resource-name")
}

type placement struct {
	AvailabilityZone     string `xml:"availabilityZone"`
	Tenancy              string `xml:"tenancy"`
	GroupName            string `xml:"groupName"`
	PartitionNumber      int    `xml:"partitionNumber,omitempty"`
	HostID               string `xml:"hostId,omitempty"`
	HostResourceGroupARN string `xml:"hostResourceGroupArn,omitempty"`
	Affinity             string `xml:"affinity,omitempty"`
	GroupID              string `xml:"groupId,omitempty" json:",omitzero"`
	SpreadDomain         string `xml:"spreadDomain,omitempty" json:",omitzero"`
}

type cpuOptions struct {
	CoreCount            int    `xml:"coreCount"`
	ThreadsPerCore       int    `xml:"threadsPerCore"`
	AmdSevSnp            string `xml:"amdSevSnp,omitempty"`
	NestedVirtualization string `xml:"nestedVirtualization,omitempty"`
}

type capacityReservation struct {
	CapacityReservationPreference string `xml:"capacityReservationPreference,omitempty"`
	CapacityReservationTarget     *struct {
		CapacityReservationID               string `xml:"capacityReservationId"`
		CapacityReservationResourceGroupARN string `xml:"capacityReservationResourceGroupArn,omitempty" json:",omitzero"`
	} `xml:"capacityReservationTarget"`
}

type marketOptions struct {
	MarketType  string
	SpotOptions struct {
		MaxPrice, SpotInstanceType, InstanceInterruptionBehavior string
		ValidUntil                                               string `json:",omitzero"`
		BlockDurationMinutes                                     int    `json:",omitzero"`
	}
}

func modifyMetadataOptions(c *call, in struct {
	metadataOptions
	InstanceID string
}) (reply, error) {
	i, err := findLiveInstance(c, in.InstanceID)
	if err != nil {
		return nil, err
	}
	options, err := i.MetadataOptions.with(c, in.metadataOptions)
	if err := cmp.Or(err, options.allowTags(c, i.Tags)); err != nil {
		return nil, err
	}
	i.MetadataOptions = options
	return reply{"instanceId": i.ID, "instanceMetadataOptions": options.view()}, nil
}

func modifyDNSNameOptions(c *call, in struct {
	InstanceID, PrivateDNSHostnameType                            string
	EnableResourceNameDNSARecord, EnableResourceNameDNSAAAARecord *bool
}) (reply, error) {
	i, err := findLiveInstance(c, in.InstanceID)
	if err != nil {
		return nil, err
	}
	names, err := i.DNSNames.with(c, dnsNameRequest{in.PrivateDNSHostnameType, in.EnableResourceNameDNSARecord, in.EnableResourceNameDNSAAAARecord})
	if err := cmp.Or(err, check(names.HostnameType == i.DNSNames.HostnameType || i.state(c) == "stopped",
		"IncorrectInstanceState", "The instance '%s' must be stopped to change its hostname type", i.ID)); err != nil {
		return nil, err
	}
	i.DNSNames = names
	return done, nil
}
