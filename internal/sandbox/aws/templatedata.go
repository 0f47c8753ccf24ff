package aws

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// templateData is the part of a launch that a template can hold.
type templateData struct {
	tagged
	launchSettings
	UserData                       string
	SecurityGroupID, SecurityGroup []string
	BlockDeviceMapping             []blockDevice
	NetworkInterface               []interfaceSpec
	MetadataOptions                *metadataOptions
	PrivateDNSNameOptions          *dnsNameRequest
	InstanceRequirements           *instanceRequirements
}

type bounds[N int | float64] struct{ Min, Max *N }

// instanceRequirements are stored and shown. Nothing here picks a type by them.
type instanceRequirements struct {
	VCPUCount, MemoryMiB, AcceleratorCount, AcceleratorTotalMemoryMiB, BaselineEBSBandwidthMbps, NetworkInterfaceCount bounds[int]

	MemoryGiBPerVCPU, NetworkBandwidthGbps, TotalLocalStorageGB bounds[float64]

	AcceleratorManufacturer, AcceleratorName, AcceleratorType, CPUManufacturer      []string
	AllowedInstanceType, ExcludedInstanceType, InstanceGeneration, LocalStorageType []string

	BareMetal, BurstablePerformance, LocalStorage       string
	RequireHibernateSupport, RequireEncryptionInTransit bool
	BaselinePerformanceFactors                          struct {
		CPU struct {
			Reference []struct{ InstanceFamily string }
		}
	}

	MaxSpotPriceAsPercentageOfOptimalOnDemandPrice, OnDemandMaxPricePercentageOverLowestPrice, SpotMaxPricePercentageOverLowestPrice int
}

// request returns the launch of one instance.
func (d templateData) request(subnet string) launchRequest {
	return launchRequest{
		launchSettings: d.launchSettings, tagged: d.tagged, MinCount: 1, MaxCount: 1, UserData: d.UserData, SubnetID: subnet,
		SecurityGroupID: d.SecurityGroupID, SecurityGroup: d.SecurityGroup, NetworkInterface: slices.Clone(d.NetworkInterface),
		BlockDeviceMapping: d.BlockDeviceMapping, MetadataOptions: valueOr(d.MetadataOptions, metadataOptions{}),
		PrivateDNSNameOptions: valueOr(d.PrivateDNSNameOptions, dnsNameRequest{}),
	}
}

// validate checks the form alone. Like EC2, it leaves to a launch whether the things that the data names exist.
func (d templateData) validate(c *call) error {
	_, err := d.tagsByKind(c, instances.name, volumes.name, interfaces.name, spotRequests.name)
	return cmp.Or(err, d.request("").validate(c), c.required("LaunchTemplateData", len(givenData(c)) > 0),
		check(d.InstanceRequirements == nil || d.InstanceType == "", "InvalidParameterCombination", "Give an instance type or requirements, not both"))
}

// overTemplate lays the request over the launch template that it names. A list replaces the template's, but tags add up.
func (in launchRequest) overTemplate(c *call) (merged launchRequest, err error) {
	if in.LaunchTemplate == nil {
		return in, nil
	}
	t, err := in.LaunchTemplate.find(c)
	if err != nil {
		return in, err
	}
	v, err := t.version(in.LaunchTemplate.Version)
	if err != nil {
		return in, err
	}
	// A deep copy, since the parameters are about to be written over it.
	stored, _ := json.Marshal(v.Data.request(""))
	if err := json.Unmarshal(stored, &merged); err != nil {
		return in, err
	}
	merged.TagSpecification = nil
	replace(&merged.SecurityGroupID, in.SecurityGroupID)
	replace(&merged.BlockDeviceMapping, in.BlockDeviceMapping)
	replace(&merged.NetworkInterface, in.NetworkInterface)
	replace(&merged.LicenseSpecification, in.LicenseSpecification)
	err = decodeQuery(c, &merged)
	merged.TagSpecification = mergeTagSpecifications(v.Data.TagSpecification, in.TagSpecification)
	return merged, err
}

func replace[T any](list *[]T, with []T) {
	if len(with) > 0 {
		*list = slices.Clone(with)
	}
}

func mergeTagSpecifications(under, over []tagSpecification) []tagSpecification {
	byKind := map[string]tags{}
	for _, spec := range slices.Concat(under, over) {
		if byKind[spec.ResourceType] == nil {
			byKind[spec.ResourceType] = tags{}
		}
		for _, t := range spec.Tag {
			byKind[spec.ResourceType][t.Key] = t.Value
		}
	}
	return each(slices.Sorted(maps.Keys(byKind)), func(kind string) tagSpecification { return tagSpecification{kind, byKind[kind].list()} })
}

// echoed are query parameters by their dotted path.
type echoed map[string]string

func givenData(c *call) echoed {
	given := echoed{}
	for key := range c.params {
		if path, ok := strings.CutPrefix(key, "LaunchTemplateData."); ok {
			given[path] = c.params.Get(key)
		}
	}
	return given
}

// branches groups the parameters by the first step of their path. A leaf has its value under the empty path.
func (p echoed) branches() map[string]echoed {
	branches := map[string]echoed{}
	for path, value := range p {
		name, rest, _ := strings.Cut(path, ".")
		if branches[name] == nil {
			branches[name] = echoed{}
		}
		branches[name][rest] = value
	}
	return branches
}

// echo shows exactly what a request gave, under the names that EC2's replies have for it.
func (p echoed) echo(nested bool) reply {
	view := reply{}
	for name, branch := range p.branches() {
		name = strings.ToLower(name[:1]) + name[1:]
		leaves, objects := branch.elements()
		value, isLeaf := branch[""]
		switch {
		case isLeaf:
			view[name] = value
		case name == "securityGroupId" && nested:
			view["groupSet"] = reply{"groupId": leaves}
		case name == "licenseSpecification":
			view["licenseSet"] = items(objects)
		case len(leaves) > 0:
			view[name+"Set"] = items(leaves)
		case len(objects) > 0:
			view[name+"Set"] = items(objects)
		default:
			view[name] = branch.echo(true)
		}
	}
	return view
}

// elements returns the members of a numbered list.
func (p echoed) elements() (leaves []string, objects []reply) {
	branches := p.branches()
	for number := 1; branches[strconv.Itoa(number)] != nil; number++ {
		element := branches[strconv.Itoa(number)]
		if value, isLeaf := element[""]; isLeaf {
			leaves = append(leaves, value)
		} else {
			objects = append(objects, element.echo(true))
		}
	}
	return leaves, objects
}
