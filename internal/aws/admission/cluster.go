package admission

import (
	"net/netip"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/aws/convention"
)

// Cluster holds the defaults and rules of AWSCluster.
var Cluster = admit.Kind[*infrav1.AWSCluster]{
	Defaults: func(old, obj *infrav1.AWSCluster) {
		// The default would move a cluster that drops its identity into another account. Left unset, it is refused.
		dropped := old != nil && obj.Spec.IdentityRef == nil && !usesControllerIdentity(&old.Spec)
		DefaultCluster(&obj.Spec)
		if dropped {
			obj.Spec.IdentityRef = nil
		}
	},
	Rules: func(r *admit.Report, obj *infrav1.AWSCluster) {
		checkGCAnnotations(r, obj.Annotations)
		checkCluster(r, specPath, &obj.Spec)
	},
	ChangeRules: func(r *admit.Report, old, obj *infrav1.AWSCluster) {
		r.ForbidIf(isExternallyManaged(old) && !isExternallyManaged(obj), annotationsPath.Key(clusterv1.ManagedByAnnotation),
			"cannot be removed, since the infrastructure belongs to another controller")
		checkClusterChange(r, specPath, &old.Spec, &obj.Spec)
	},
}

// ClusterTemplate holds the defaults and rules of AWSClusterTemplate.
var ClusterTemplate = admit.Kind[*infrav1.AWSClusterTemplate]{
	Defaults: func(_, obj *infrav1.AWSClusterTemplate) { defaultClusterTemplate(obj) },
	Rules: func(r *admit.Report, obj *infrav1.AWSClusterTemplate) {
		r.Add(obj.Spec.Template.ObjectMeta.Validate(templatePath.Child("metadata"))...)
		checkCluster(r, templateSpecPath, &obj.Spec.Template.Spec)
	},
	ChangeRules: func(r *admit.Report, old, obj *infrav1.AWSClusterTemplate) {
		admit.ForbidChanges(r, specPath, &old.Spec, &obj.Spec, templateIsFixed)
	},
}

const (
	clusterIsFixed  = "cannot be changed; create a new cluster"
	templateIsFixed = "cannot be changed; create a new template and refer to that"
)

func usesControllerIdentity(spec *infrav1.AWSClusterSpec) bool {
	return ptr.Deref(spec.IdentityRef, controllerIdentity) == controllerIdentity
}

func isExternallyManaged(obj *infrav1.AWSCluster) bool {
	return metav1.HasAnnotation(obj.ObjectMeta, clusterv1.ManagedByAnnotation)
}

func checkCluster(r *admit.Report, path *field.Path, spec *infrav1.AWSClusterSpec) {
	checkTags(r, path.Child("additionalTags"), spec.AdditionalTags)
	checkSshKeyName(r, path.Child("sshKeyName"), spec.SSHKeyName)
	checkImageLookup(r, path, spec.ImageLookupFormat, spec.ImageLookupTags)
	checkBastion(r, path.Child("bastion"), spec.Bastion)
	checkBucket(r, path.Child("s3Bucket"), spec.S3Bucket)
	checkNetwork(r, path.Child("network"), &spec.NetworkSpec)
	checkLoadBalancers(r, path, spec)
	r.WarnIf(convention.CheckRegion(spec.Region) != nil, path.Child("region"), "is not the name of a region of AWS; write one like us-east-1")
	r.WarnIf(spec.Partition != "", path.Child("partition"), "has no effect; the partition follows from the region")
}

func checkClusterChange(r *admit.Report, path *field.Path, old, spec *infrav1.AWSClusterSpec) {
	was, now := old.ControlPlaneEndpoint, spec.ControlPlaneEndpoint
	r.ForbidAll(path, clusterIsFixed, admit.FieldSet{
		"region":                    old.Region != spec.Region,
		"network.vpc.id":            old.NetworkSpec.VPC.ID != "" && old.NetworkSpec.VPC.ID != spec.NetworkSpec.VPC.ID,
		"controlPlaneEndpoint.host": was.Host != "" && was.Host != now.Host,
		"controlPlaneEndpoint.port": was.Host != "" && was.Port != 0 && was.Port != now.Port,
	})
	r.ForbidIf(old.NetworkSpec.VPC.IPv6 != nil && spec.NetworkSpec.VPC.IPv6 == nil, path.Child("network", "vpc", "ipv6"), "cannot be removed; create a new cluster")
	bastionRuns := old.Bastion.Enabled && spec.Bastion.Enabled
	r.WarnAll(path.Child("bastion"), "does not change a running bastion; disable it and enable it again", admit.FieldSet{
		"ami": bastionRuns && old.Bastion.AMI != spec.Bastion.AMI, "instanceType": bastionRuns && old.Bastion.InstanceType != spec.Bastion.InstanceType,
	})
	before, after := old.NetworkSpec.VPC, spec.NetworkSpec.VPC
	r.WarnAll(path.Child("network", "vpc"), "does not change what exists already", admit.FieldSet{
		"elasticIpPool":              before.ID != "" && !equality.Semantic.DeepEqual(before.ElasticIPPool, after.ElasticIPPool),
		"ipamPool":                   before.ID != "" && !ptr.Equal(before.IPAMPool, after.IPAMPool),
		"availabilityZoneUsageLimit": before.ID != "" && !ptr.Equal(before.AvailabilityZoneUsageLimit, after.AvailabilityZoneUsageLimit),
		"availabilityZoneSelection":  before.ID != "" && !ptr.Equal(before.AvailabilityZoneSelection, after.AvailabilityZoneSelection),
		"subnetSchema":               before.ID != "" && !ptr.Equal(before.SubnetSchema, after.SubnetSchema),
	})
	r.RequireIf(spec.IdentityRef == nil, path.Child("identityRef"), "cannot be removed; name the identity to use instead")
	checkLoadBalancerChange(r, path.Child("controlPlaneLoadBalancer"), old.ControlPlaneLoadBalancer, spec.ControlPlaneLoadBalancer)
	checkLoadBalancerChange(r, path.Child("secondaryControlPlaneLoadBalancer"),
		old.SecondaryControlPlaneLoadBalancer, spec.SecondaryControlPlaneLoadBalancer)
}

func checkGCAnnotations(r *admit.Report, annotations map[string]string) {
	if value, set := annotations[infrav1.ExternalResourceGCAnnotation]; set {
		if _, err := strconv.ParseBool(value); err != nil {
			r.Add(field.NotSupported(annotationsPath.Key(infrav1.ExternalResourceGCAnnotation), value, []string{"true", "false"}))
		}
	}
	if list := annotations[infrav1.ExternalResourceGCTasksAnnotation]; list != "" {
		for task := range strings.SplitSeq(list, ",") {
			admit.OneOf(r, annotationsPath.Key(infrav1.ExternalResourceGCTasksAnnotation), infrav1.GCTask(task),
				infrav1.GCTaskLoadBalancer, infrav1.GCTaskTargetGroup, infrav1.GCTaskSecurityGroup)
		}
	}
}

func checkBastion(r *admit.Report, path *field.Path, bastion infrav1.Bastion) {
	checkCidrs(r, path.Child("allowedCIDRBlocks"), anyFamily, bastion.AllowedCIDRBlocks)
	r.ForbidIf(bastion.DisableIngressRules && len(bastion.AllowedCIDRBlocks) > 0, path.Child("allowedCIDRBlocks"),
		"cannot be set with disableIngressRules; remove one of the two")
}

func checkBucket(r *admit.Report, path *field.Path, bucket *infrav1.S3Bucket) {
	if bucket == nil {
		return
	}
	r.RequireIf(bucket.Name == "", path.Child("name"), "a bucket needs a name")
	if _, err := netip.ParseAddr(bucket.Name); err == nil {
		r.Add(field.Invalid(path.Child("name"), bucket.Name, "S3 takes no name in the form of an IP address"))
	}
	if lifetime := bucket.PresignedURLDuration; lifetime != nil {
		r.ForbidIf(lifetime.Duration < time.Second || lifetime.Duration > 7*24*time.Hour, path.Child("presignedURLDuration"), "S3 takes from 1s to 168h")
		return
	}
	const why = "machines read the bucket through their instance profile, unless presignedURLDuration is set"
	r.RequireIf(bucket.ControlPlaneIAMInstanceProfile == "", path.Child("controlPlaneIAMInstanceProfile"), why)
	r.RequireIf(len(bucket.NodesIAMInstanceProfiles) == 0, path.Child("nodesIAMInstanceProfiles"), why)
	for i, profile := range bucket.NodesIAMInstanceProfiles {
		r.RequireIf(profile == "", path.Child("nodesIAMInstanceProfiles").Index(i), why)
	}
}
