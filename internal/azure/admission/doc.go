// Package admission defaults and validates the Azure kinds.
//
// The rules are pure functions of objects, so they judge a file as well as a request; Register serves them as webhooks.
// No rule counts on a default having been applied. An update is refused only for what it changes, and takes what it
// leaves out from the stored object, so that a manifest can be applied or replaced again.
//
// An object that was stored while no webhook ran has no defaults. A controller therefore works on a copy:
//
//	filled := obj.DeepCopy()
//	admission.Machine.Default(filled) // or Cluster, or MachinePool
//
// That gives the same result each time, since a missing role assignment name is derived from the object's UID, with
// three things to mind:
//   - The role's scope and definition stay empty. SystemAssignedIdentityRole.DefaultTo fills them in.
//   - A missing SSH key is another one after a restart.
//   - A subnet with an id gets no NAT gateway, and no route table if it is the control plane's. Whoever stores the id
//     must store those names with it.
package admission

import "k8s.io/apimachinery/pkg/util/validation/field"

var (
	specPath         = field.NewPath("spec")
	networkPath      = specPath.Child("networkSpec")
	templatePath     = specPath.Child("template")
	templateSpecPath = templatePath.Child("spec")
)

// The webhook configurations are generated from these markers. Paths are CAPZ's.
//
// +kubebuilder:webhook:name=default.azurecluster.infrastructure.cluster.x-k8s.io,mutating=true,resources=azureclusters,path=/mutate-infrastructure-cluster-x-k8s-io-v1beta1-azurecluster,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,verbs=create;update,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1,serviceName=capa-webhook-service,serviceNamespace=capa-system
// +kubebuilder:webhook:name=validation.azurecluster.infrastructure.cluster.x-k8s.io,mutating=false,resources=azureclusters,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azurecluster,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,verbs=create;update,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1,serviceName=capa-webhook-service,serviceNamespace=capa-system
// +kubebuilder:webhook:name=default.azureclustertemplate.infrastructure.cluster.x-k8s.io,mutating=true,resources=azureclustertemplates,path=/mutate-infrastructure-cluster-x-k8s-io-v1beta1-azureclustertemplate,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,verbs=create;update,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1,serviceName=capa-webhook-service,serviceNamespace=capa-system
// +kubebuilder:webhook:name=validation.azureclustertemplate.infrastructure.cluster.x-k8s.io,mutating=false,resources=azureclustertemplates,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azureclustertemplate,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,verbs=create;update,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1,serviceName=capa-webhook-service,serviceNamespace=capa-system
// +kubebuilder:webhook:name=validation.azureclusteridentity.infrastructure.cluster.x-k8s.io,mutating=false,resources=azureclusteridentities,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azureclusteridentity,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,verbs=create;update,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1,serviceName=capa-webhook-service,serviceNamespace=capa-system
// +kubebuilder:webhook:name=default.azuremachine.infrastructure.cluster.x-k8s.io,mutating=true,resources=azuremachines,path=/mutate-infrastructure-cluster-x-k8s-io-v1beta1-azuremachine,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,verbs=create;update,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1,serviceName=capa-webhook-service,serviceNamespace=capa-system
// +kubebuilder:webhook:name=validation.azuremachine.infrastructure.cluster.x-k8s.io,mutating=false,resources=azuremachines,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azuremachine,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,verbs=create;update,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1,serviceName=capa-webhook-service,serviceNamespace=capa-system
// +kubebuilder:webhook:name=default.azuremachinetemplate.infrastructure.cluster.x-k8s.io,mutating=true,resources=azuremachinetemplates,path=/mutate-infrastructure-cluster-x-k8s-io-v1beta1-azuremachinetemplate,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,verbs=create;update,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1,serviceName=capa-webhook-service,serviceNamespace=capa-system
// +kubebuilder:webhook:name=validation.azuremachinetemplate.infrastructure.cluster.x-k8s.io,mutating=false,resources=azuremachinetemplates,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azuremachinetemplate,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,verbs=create;update,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1,serviceName=capa-webhook-service,serviceNamespace=capa-system
// +kubebuilder:webhook:name=default.azuremachinepool.infrastructure.cluster.x-k8s.io,mutating=true,resources=azuremachinepools,path=/mutate-infrastructure-cluster-x-k8s-io-v1beta1-azuremachinepool,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,verbs=create;update,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1,serviceName=capa-webhook-service,serviceNamespace=capa-system
// +kubebuilder:webhook:name=validation.azuremachinepool.infrastructure.cluster.x-k8s.io,mutating=false,resources=azuremachinepools,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azuremachinepool,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,verbs=create;update,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1,serviceName=capa-webhook-service,serviceNamespace=capa-system
// +kubebuilder:webhook:name=validation.azuremachinepoolmachine.infrastructure.cluster.x-k8s.io,mutating=false,resources=azuremachinepoolmachines,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azuremachinepoolmachine,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,verbs=create;update,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1,serviceName=capa-webhook-service,serviceNamespace=capa-system
