package admission

import (
	"strings"

	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/azure/client"
)

// Identity holds the rules of AzureClusterIdentity.
var Identity = admit.Kind[*infrav1.AzureClusterIdentity]{
	Defaults: func(_, _ *infrav1.AzureClusterIdentity) {},
	Rules: func(r *admit.Report, obj *infrav1.AzureClusterIdentity) {
		checkCredential(r, &obj.Spec)
		r.Add(metavalidation.ValidateLabelSelector(client.Value(obj.Spec.AllowedNamespaces).Selector,
			metavalidation.LabelSelectorValidationOptions{}, specPath.Child("allowedNamespaces", "selector"))...)
	},
	ChangeRules: func(r *admit.Report, old, obj *infrav1.AzureClusterIdentity) {
		r.ForbidIf(changedOnceSet(old.Spec.Type, obj.Spec.Type), specPath.Child("type"), "cannot be changed; create another identity")
	},
}

func checkCredential(r *admit.Report, spec *infrav1.AzureClusterIdentitySpec) {
	if spec.ResourceID != "" {
		r.ForbidIf(spec.Type != infrav1.UserAssignedMSI, specPath.Child("resourceID"), "is only for the type UserAssignedMSI; remove it")
		r.WarnIf(spec.Type == infrav1.UserAssignedMSI, specPath.Child("resourceID"), "is deprecated and has no effect; clientID picks the identity")
	}
	if spec.Type == infrav1.UserAssignedIdentityCredential {
		r.RequireIf(spec.UserAssignedIdentityCredentialsPath == "", specPath.Child("userAssignedIdentityCredentialsPath"), "must name the credential's file")
		admit.EmptyOrOneOf(r, specPath.Child("userAssignedIdentityCredentialsCloudType"),
			strings.ToLower(spec.UserAssignedIdentityCredentialsCloudType), "public", "china", "usgovernment")
	} else {
		r.ForbidAll(specPath, "is only for the type UserAssignedIdentityCredential; remove it", admit.FieldSet{
			"userAssignedIdentityCredentialsPath":      spec.UserAssignedIdentityCredentialsPath != "",
			"userAssignedIdentityCredentialsCloudType": spec.UserAssignedIdentityCredentialsCloudType != "",
		})
	}

	certificate := spec.Type == infrav1.ServicePrincipalCertificate
	readsSecret := spec.Type == infrav1.ServicePrincipal || spec.Type == infrav1.ManualServicePrincipal || certificate && spec.CertPath == ""
	r.WarnIf(!certificate && spec.CertPath != "", specPath.Child("certPath"), "has no effect unless the type is ServicePrincipalCertificate")
	r.WarnIf(!readsSecret && spec.ClientSecret.Name != "", specPath.Child("clientSecret"), "has no effect, since this identity's credential is not in a Secret")
	r.WarnIf(readsSecret && spec.ClientSecret.Name == "", specPath.Child("clientSecret"), "names no Secret, so this identity cannot sign in")
}
