package admission

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/admit"
)

// Machine holds the defaults and rules of AWSMachine.
var Machine = admit.Kind[*infrav1.AWSMachine]{
	Defaults: func(_, obj *infrav1.AWSMachine) { DefaultMachine(&obj.Spec) },
	Rules:    func(r *admit.Report, obj *infrav1.AWSMachine) { checkMachine(r, specPath, &obj.Spec) },
	ChangeRules: func(r *admit.Report, old, obj *infrav1.AWSMachine) {
		admit.ForbidChanges(r, specPath, fixedPart(&old.Spec), fixedPart(&obj.Spec), "cannot be changed; replace the machine")
	},
}

// MachineTemplate holds the rules of AWSMachineTemplate. A stored one has no defaults: its machines get them.
var MachineTemplate = admit.Kind[*infrav1.AWSMachineTemplate]{
	Defaults: func(_, obj *infrav1.AWSMachineTemplate) { DefaultMachine(&obj.Spec.Template.Spec) },
	Rules: func(r *admit.Report, obj *infrav1.AWSMachineTemplate) {
		r.Add(obj.Spec.Template.ObjectMeta.Validate(templatePath.Child("metadata"))...)
		checkMachine(r, templateSpecPath, &obj.Spec.Template.Spec)
		checkReusable(r, templateSpecPath, &obj.Spec.Template.Spec)
	},
	ChangeRules: func(r *admit.Report, old, obj *infrav1.AWSMachineTemplate) {
		was, spec := old.Spec.Template.Spec, obj.Spec.Template.Spec
		// Templates from before the field existed may gain it.
		was.InstanceMetadataOptions = cmp.Or(was.InstanceMetadataOptions, spec.InstanceMetadataOptions)
		admit.ForbidChanges(r, templateSpecPath, &was, &spec, templateIsFixed)
	},
}

// fixedPart returns a copy of a machine's spec without the fields that may change.
func fixedPart(spec *infrav1.AWSMachineSpec) *infrav1.AWSMachineSpec {
	fixed := *spec
	fixed.ProviderID, fixed.InstanceID = nil, nil
	fixed.AdditionalTags, fixed.AdditionalSecurityGroups = nil, nil
	fixed.CloudInit = infrav1.CloudInit{InsecureSkipSecretsManager: spec.CloudInit.InsecureSkipSecretsManager}
	fixed.PrivateDNSName = &infrav1.PrivateDNSName{}
	if spec.PrivateDNSName != nil {
		fixed.PrivateDNSName.HostnameType = spec.PrivateDNSName.HostnameType
	}
	return &fixed
}

func checkMachine(r *admit.Report, path *field.Path, spec *infrav1.AWSMachineSpec) {
	checkTags(r, path.Child("additionalTags"), spec.AdditionalTags)
	checkSshKeyName(r, path.Child("sshKeyName"), spec.SSHKeyName)
	checkImage(r, path, spec)
	checkMachineNetwork(r, path, spec)
	checkVolumes(r, path, spec)
	checkMarket(r, path, spec)
	checkDedicatedHost(r, path, spec)
	checkBootstrap(r, path, spec)
	options := spec.InstanceMetadataOptions
	r.WarnIf(options != nil && options.InstanceMetadataTags == infrav1.InstanceMetadataEndpointStateEnabled,
		path.Child("instanceMetadataOptions", "instanceMetadataTags"),
		`EC2 rejects enabled on an instance with a "/" in a tag key, and every machine has kubernetes.io/cluster/<name>`)
}

// checkReusable adds the rules for a spec from which many machines are made.
func checkReusable(r *admit.Report, path *field.Path, spec *infrav1.AWSMachineSpec) {
	r.ForbidAll(path, "belongs to a single machine; remove it from the template", admit.FieldSet{
		"providerID":             spec.ProviderID != nil,
		"instanceID":             spec.InstanceID != nil,
		"cloudInit.secretPrefix": spec.CloudInit.SecretPrefix != "",
		"cloudInit.secretCount":  spec.CloudInit.SecretCount != 0,
	})
	r.RequireIf(is(spec.HostAffinity, infrav1.HostAffinityHost) && !hasHostID(spec) && spec.DynamicHostAllocation == nil,
		path.Child("hostID"), "hostAffinity host needs hostID or dynamicHostAllocation")
}

func checkImage(r *admit.Report, path *field.Path, spec *infrav1.AWSMachineSpec) {
	checkImageLookup(r, path, spec.ImageLookupFormat, spec.ImageLookupTags)
	r.ForbidIf(spec.AMI.EKSOptimizedLookupType != nil, path.Child("ami", "eksLookupType"),
		"is for EKS, which Capstan does not serve; use ami.id or the imageLookup fields")
	if ptr.Deref(spec.AMI.ID, "") != "" {
		r.WarnAll(path, "has no effect, since ami.id names the image", admit.FieldSet{
			"imageLookupFormat": spec.ImageLookupFormat != "",
			"imageLookupTags":   len(spec.ImageLookupTags) > 0,
			"imageLookupOrg":    spec.ImageLookupOrg != "",
			"imageLookupBaseOS": spec.ImageLookupBaseOS != "",
		})
	}
}

var machineRoles = []infrav1.SecurityGroupRole{infrav1.SecurityGroupNode, infrav1.SecurityGroupLB, infrav1.SecurityGroupControlPlane}

func checkMachineNetwork(r *admit.Report, path *field.Path, spec *infrav1.AWSMachineSpec) {
	if spec.Subnet != nil {
		// CAPA takes an id with filters here, which must both match, and charts often render an empty reference.
		checkFilters(r, path.Child("subnet"), spec.Subnet.Filters)
		r.WarnIf(ptr.Deref(spec.Subnet.ID, "") == "" && len(spec.Subnet.Filters) == 0, path.Child("subnet"), "has neither an id nor filters, so the default subnet is used")
	}
	for i, group := range spec.AdditionalSecurityGroups {
		checkReference(r, path.Child("additionalSecurityGroups").Index(i), group)
	}
	checkElasticIPPool(r, path.Child("elasticIpPool"), spec.ElasticIPPool)
	r.RequireIf(spec.ElasticIPPool != nil && !is(spec.PublicIP, true), path.Child("publicIP"), "elasticIpPool needs publicIP: true")
	r.RequireIf(spec.PlacementGroupPartition != 0 && spec.PlacementGroupName == "", path.Child("placementGroupName"), "placementGroupPartition needs a group")
	if len(spec.NetworkInterfaces) > 0 {
		r.WarnAll(path, "has no effect, since networkInterfaces names existing interfaces", admit.FieldSet{
			"subnet":               spec.Subnet != nil,
			"subnetSelection":      spec.SubnetSelection != "",
			"publicIP":             is(spec.PublicIP, true) && spec.ElasticIPPool == nil,
			"networkInterfaceType": spec.NetworkInterfaceType != "",
			"assignPrimaryIPv6":    spec.AssignPrimaryIPv6 != nil,
		})
	}
	for _, role := range slices.Sorted(maps.Keys(spec.SecurityGroupOverrides)) {
		r.WarnIf(!slices.Contains(machineRoles, role), path.Child("securityGroupOverrides").Key(string(role)),
			"has no effect; a machine has only the roles node, lb and controlplane")
	}
}
