package admission

import (
	"regexp"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/azure/client"
)

// Cluster holds the defaults and rules of AzureCluster.
var Cluster = admit.Kind[*infrav1.AzureCluster]{Defaults: defaultCluster, Rules: checkCluster, ChangeRules: checkClusterChange}

var clusterName = form{regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,42}[a-z0-9]$`),
	"goes into Azure's names: use 2 to 44 lower-case letters, digits and dashes, with no dash at either end"}

func checkCluster(r *admit.Report, obj *infrav1.AzureCluster) {
	clusterName.check(r, field.NewPath("metadata", "name"), obj.Name)
	r.RequireIf(obj.Spec.IdentityRef == nil, specPath.Child("identityRef"), "must name an AzureClusterIdentity")
	checkClusterSpec(r, specPath, &obj.Spec, networkOwnership(obj))
}

// checkClusterSpec is the list of rules for clusters and their templates alike.
func checkClusterSpec(r *admit.Report, path *field.Path, spec *infrav1.AzureClusterSpec, network ownership) {
	if ref := spec.IdentityRef; ref != nil {
		r.RequireIf(ref.Name == "", path.Child("identityRef", "name"), "must name an AzureClusterIdentity")
		r.WarnAll(path.Child("identityRef"), "has no effect, since the name picks the identity", admit.FieldSet{
			"fieldPath": ref.FieldPath != "", "resourceVersion": ref.ResourceVersion != "", "uid": ref.UID != "",
		})
		admit.OneOf(r, path.Child("identityRef", "kind"), ref.Kind, infrav1.AzureClusterIdentityKind)
	}
	admit.EmptyOrOneOf(r, path.Child("azureEnvironment"), spec.AzureEnvironment, infrav1.AzurePublicCloud, infrav1.AzureChinaCloud, infrav1.AzureUSGovernmentCloud)
	groupName.check(r, path.Child("resourceGroup"), spec.ResourceGroup)
	checkTags(r, path.Child("additionalTags"), spec.AdditionalTags)
	r.WarnIf(spec.ExtendedLocation != nil && len(spec.FailureDomains) > 0, path.Child("failureDomains"), "has no effect, since an edge zone has no availability zones")
	clients := seen[string]{}
	for i, limit := range client.Value(spec.CloudProviderConfigOverrides).RateLimits {
		clients.check(r, path.Child("cloudProviderConfigOverrides", "rateLimits").Index(i).Child("name"), limit.Name)
	}

	rules := networkRules{Report: r, spec: &spec.NetworkSpec, path: path.Child("networkSpec"), network: network}
	rules.checkVnet()
	rules.checkSubnets()
	rules.checkBastion(path.Child("bastionSpec", "azureBastion"), spec.BastionSpec.AzureBastion)
	rules.checkLoadBalancers(spec.HasControlPlane())
}

func checkClusterChange(r *admit.Report, old, obj *infrav1.AzureCluster) {
	was, spec := &old.Spec, &obj.Spec
	r.ForbidAll(specPath, clusterIsFixed, admit.FieldSet{
		"resourceGroup":                was.ResourceGroup != spec.ResourceGroup,
		"subscriptionID":               was.SubscriptionID != spec.SubscriptionID,
		"location":                     was.Location != spec.Location,
		"extendedLocation":             !same(was.ExtendedLocation, spec.ExtendedLocation),
		"azureEnvironment":             was.AzureEnvironment != spec.AzureEnvironment,
		"cloudProviderConfigOverrides": !same(was.CloudProviderConfigOverrides, spec.CloudProviderConfigOverrides),
		"controlPlaneEndpoint.host":    changedOnceSet(was.ControlPlaneEndpoint.Host, spec.ControlPlaneEndpoint.Host),
		"controlPlaneEndpoint.port":    changedOnceSet(was.ControlPlaneEndpoint.Port, spec.ControlPlaneEndpoint.Port),
	})
	checkNetworkChange(r, &was.NetworkSpec, &spec.NetworkSpec, networkOwnership(old))
	checkLoadBalancerChanges(r, &was.NetworkSpec, &spec.NetworkSpec)
	checkBastionChange(r, was.BastionSpec.AzureBastion, spec.BastionSpec.AzureBastion, networkOwnership(old))
}
