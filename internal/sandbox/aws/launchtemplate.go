package aws

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"time"
)

const maxTemplatePage = 200

var templateName = regexp.MustCompile(`^[a-zA-Z0-9().\-/_]{3,128}$`)

type launchTemplate struct {
	meta   `json:"_meta"`
	Latest int
	// Default is zero until it is first changed.
	Default int `json:",omitzero"`
	// Versions are in order.
	Versions []templateVersion `json:"_versions"`
}

type templateVersion struct {
	Number      int
	Description string
	CreatedAt   time.Time
	Data        templateData
	// Given is missing in older state files.
	Given echoed `json:",omitzero"`
}

// templateRef names a template by ID or by name.
type templateRef struct{ LaunchTemplateID, LaunchTemplateName string }

// newVersion is what the calls that add a version share.
type newVersion struct {
	ClientToken, VersionDescription string
	LaunchTemplateData              templateData
}

var launchTemplates = newKind[launchTemplate](kindInfo{name: "launch-template", prefix: "lt", notFound: "InvalidLaunchTemplateId.NotFound"})

var launchTemplateActions = actions{
	"CreateLaunchTemplate":           write(createLaunchTemplate),
	"CreateLaunchTemplateVersion":    write(createTemplateVersion),
	"ModifyLaunchTemplate":           write(modifyLaunchTemplate),
	"DeleteLaunchTemplate":           write(deleteLaunchTemplate),
	"DeleteLaunchTemplateVersions":   write(deleteTemplateVersions),
	"DescribeLaunchTemplateVersions": read(describeTemplateVersions),
	"DescribeLaunchTemplates": read(func(c *call, in struct {
		listing
		LaunchTemplateID []string
	}) (reply, error) {
		return launchTemplateLister.describe(c, in.LaunchTemplateID, in.listing)
	}),
}

var launchTemplateLister = lister[*launchTemplate]{launchTemplates, "launchTemplates", maxTemplatePage, filters[*launchTemplate]{
	"launch-template-name": is((*launchTemplate).label),
}, (*launchTemplate).view}

func (t *launchTemplate) label() string { return t.Alias }

func (t *launchTemplate) defaultVersion() int { return cmp.Or(t.Default, 1) }

func (t *launchTemplate) view(c *call) reply {
	return reply{
		"launchTemplateId": t.ID, "launchTemplateName": t.Alias, "createTime": timestamp(t.CreatedAt),
		"createdBy": "arn:aws:iam::" + c.account.id + ":root", "operator": reply{"managed": false},
		"defaultVersionNumber": t.defaultVersion(), "latestVersionNumber": t.Latest, "tagSet": t.Tags.set(),
	}
}

// version returns the one with a number, or that $Latest or $Default stands for.
func (t *launchTemplate) version(name string) (templateVersion, error) {
	number := cmp.Or(map[string]string{"$Latest": strconv.Itoa(t.Latest), "$Default": strconv.Itoa(t.defaultVersion())}[cmp.Or(name, "$Default")], name)
	for _, v := range t.Versions {
		if strconv.Itoa(v.Number) == number {
			return v, nil
		}
	}
	return templateVersion{}, refuse("InvalidLaunchTemplateId.VersionNotFound", "The launch template %s has no version %s", t.ID, name)
}

func (t *launchTemplate) add(c *call, in newVersion) {
	t.Latest++
	t.Versions = append(t.Versions, templateVersion{t.Latest, in.VersionDescription, c.now, in.LaunchTemplateData, givenData(c)})
}

func (r templateRef) find(c *call) (*launchTemplate, error) {
	if r.LaunchTemplateName == "" {
		return launchTemplates.find(c, r.LaunchTemplateID)
	}
	t, err := launchTemplates.findNamed(c, r.LaunchTemplateName)
	return t, cmp.Or(
		c.valid(r.LaunchTemplateID == "", "Give the launch template's ID or its name, not both"),
		check(err == nil, "InvalidLaunchTemplateName.NotFoundException", "The launch template '%s' does not exist", r.LaunchTemplateName))
}

func createLaunchTemplate(c *call, in struct {
	newVersion
	tagged
	LaunchTemplateName string
}) (reply, error) {
	t, err := launchTemplates.createOnce(c, in.ClientToken, func() (*launchTemplate, error) {
		_, taken := launchTemplates.named(c, in.LaunchTemplateName)
		t := &launchTemplate{meta: meta{Alias: in.LaunchTemplateName}}
		t.add(c, in.newVersion)
		if err := cmp.Or(
			check(templateName.MatchString(t.Alias), "InvalidLaunchTemplateName.MalformedException", "A name has 3 to 128 letters, digits and ().-/_"),
			check(!taken, "InvalidLaunchTemplateName.AlreadyExistsException", "Launch template name already in use"),
			in.LaunchTemplateData.validate(c),
		); err != nil {
			return nil, err
		}
		return t, launchTemplates.create(c, t, in.tagged)
	})
	if err != nil {
		return nil, err
	}
	return reply{"launchTemplate": t.view(c)}, nil
}

func createTemplateVersion(c *call, in struct {
	newVersion
	templateRef
}) (reply, error) {
	t, err := in.find(c)
	if err := cmp.Or(err, in.LaunchTemplateData.validate(c)); err != nil {
		return nil, err
	}
	made, err := once(c, in.ClientToken, "", func() ([]string, error) {
		t.add(c, in.newVersion)
		return []string{strconv.Itoa(t.Latest)}, nil
	})
	if err != nil {
		return nil, err
	}
	v, err := t.version(made[0])
	return reply{"launchTemplateVersion": v.view(t)}, err
}

func modifyLaunchTemplate(c *call, in struct {
	templateRef
	ClientToken, SetDefaultVersion string
}) (reply, error) {
	t, err := in.find(c)
	if err != nil {
		return nil, err
	}
	v, err := t.version(in.SetDefaultVersion)
	if err != nil {
		return nil, err
	}
	t.Default = v.Number
	return reply{"launchTemplate": t.view(c)}, nil
}

func deleteLaunchTemplate(c *call, in templateRef) (reply, error) {
	t, err := in.find(c)
	if err != nil {
		return nil, err
	}
	c.retire(t, 0) // EC2 allows it even while a group uses the template.
	return reply{"launchTemplate": t.view(c)}, nil
}

func deleteTemplateVersions(c *call, in struct {
	templateRef
	LaunchTemplateVersion []int
}) (reply, error) {
	t, err := in.find(c)
	count := len(in.LaunchTemplateVersion)
	if err := cmp.Or(err, c.required("LaunchTemplateVersion", count > 0), c.within("LaunchTemplateVersion", count, 1, maxTemplatePage)); err != nil {
		return nil, err
	}
	if slices.Contains(in.LaunchTemplateVersion, t.Latest) && t.Latest != t.defaultVersion() {
		return nil, refuse("Unsupported", "The sandbox does not simulate deleting the latest version")
	}
	var deleted, failed []reply
	for _, number := range in.LaunchTemplateVersion {
		item := reply{"launchTemplateId": t.ID, "versionNumber": number}
		if at := slices.IndexFunc(t.Versions, func(v templateVersion) bool { return v.Number == number }); at >= 0 && number != t.defaultVersion() {
			t.Versions, deleted = slices.Delete(t.Versions, at, at+1), append(deleted, item)
			continue
		}
		item["responseError"] = reply{"code": "launchTemplateVersionDoesNotExist", "message": "The version does not exist, or is the default"}
		failed = append(failed, item)
	}
	return reply{"successfullyDeletedLaunchTemplateVersionSet": items(deleted), "unsuccessfullyDeletedLaunchTemplateVersionSet": items(failed)}, nil
}

func describeTemplateVersions(c *call, in struct {
	templateRef
	LaunchTemplateVersion []string
	MaxResults            int
	NextToken             *string
}) (reply, error) {
	t, err := in.find(c)
	if err := cmp.Or(err, c.within("MaxResults", in.MaxResults, 1, maxTemplatePage)); err != nil {
		return nil, err
	}
	versions, next, err := cut(c, t.Versions, func(v templateVersion) uint64 { return uint64(v.Number) },
		pager{in.MaxResults, in.NextToken, t.ID, "InvalidPaginationToken"})
	if len(in.LaunchTemplateVersion) > 0 {
		next = ""
		versions, err = findEach(c, in.LaunchTemplateVersion, func(_ *call, name string) (templateVersion, error) { return t.version(name) })
	}
	return reply{"launchTemplateVersionSet": items(each(versions, func(v templateVersion) reply { return v.view(t) }))}.optional("nextToken", next), err
}

func (v templateVersion) view(t *launchTemplate) reply {
	data := v.Given.echo(false)
	if v.Given == nil {
		data = v.Data.view()
	}
	return reply{
		"launchTemplateId": t.ID, "launchTemplateName": t.Alias, "versionNumber": v.Number, "defaultVersion": v.Number == t.defaultVersion(),
		"createTime": timestamp(v.CreatedAt), "launchTemplateData": data,
	}.optional("versionDescription", v.Description)
}

// view serves the versions that were stored without their parameters.
func (d templateData) view() reply {
	view := reply{
		"securityGroupIdSet": items(d.SecurityGroupID), "blockDeviceMappingSet": items(each(d.BlockDeviceMapping, blockDevice.templateView)),
		"metadataOptions": d.MetadataOptions,
		"tagSpecificationSet": items(each(d.TagSpecification, func(spec tagSpecification) reply {
			return reply{"resourceType": spec.ResourceType, "tagSet": items(each(spec.Tag, func(t tag) reply { return reply{"key": t.Key, "value": t.Value} }))}
		})),
	}
	if profile := d.IamInstanceProfile; profile.Name+profile.ARN != "" {
		view["iamInstanceProfile"] = reply{}.optional("name", profile.Name).optional("arn", profile.ARN)
	}
	if names := d.PrivateDNSNameOptions; names != nil {
		view["privateDnsNameOptions"] = reply{
			"enableResourceNameDnsARecord": names.EnableResourceNameDNSARecord, "enableResourceNameDnsAAAARecord": names.EnableResourceNameDNSAAAARecord,
		}.optional("hostnameType", names.HostnameType)
	}
	if market, spot := d.InstanceMarketOptions.MarketType, d.InstanceMarketOptions.SpotOptions; market != "" {
		view["instanceMarketOptions"] = reply{"marketType": market, "spotOptions": reply{}.optional("maxPrice", spot.MaxPrice).
			optional("spotInstanceType", spot.SpotInstanceType).optional("instanceInterruptionBehavior", spot.InstanceInterruptionBehavior)}
	}
	if d.CapacityReservationSpecification != (capacityReservation{}) {
		view["capacityReservationSpecification"] = d.CapacityReservationSpecification
	}
	if d.EnclaveOptions.Enabled {
		view["enclaveOptions"] = reply{"enabled": true}
	}
	return view.optional("imageId", d.ImageID).optional("instanceType", d.InstanceType).optional("keyName", d.KeyName).optional("userData", d.UserData)
}

func (d blockDevice) templateView() reply {
	ebs := reply{"encrypted": d.EBS.Encrypted, "deleteOnTermination": d.EBS.DeleteOnTermination}
	for name, number := range map[string]int{"volumeSize": d.EBS.VolumeSize, "iops": d.EBS.IOPS, "throughput": d.EBS.Throughput} {
		if number != 0 {
			ebs[name] = number
		}
	}
	return reply{"deviceName": d.DeviceName, "ebs": ebs.optional("volumeType", d.EBS.VolumeType).optional("kmsKeyId", d.EBS.KMSKeyID)}
}
