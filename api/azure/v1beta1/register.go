package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of this package's kinds.
var GroupVersion = schema.GroupVersion{Group: "infrastructure.cluster.x-k8s.io", Version: "v1beta1"}

// The names of the kinds, as references spell them.
const (
	AzureClusterKind            = "AzureCluster"
	AzureClusterTemplateKind    = "AzureClusterTemplate"
	AzureClusterIdentityKind    = "AzureClusterIdentity"
	AzureMachineKind            = "AzureMachine"
	AzureMachineTemplateKind    = "AzureMachineTemplate"
	AzureMachinePoolKind        = "AzureMachinePool"
	AzureMachinePoolMachineKind = "AzureMachinePoolMachine"
)

// AddToScheme registers this package's kinds with a scheme.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&AzureCluster{}, &AzureClusterList{},
		&AzureClusterTemplate{}, &AzureClusterTemplateList{},
		&AzureClusterIdentity{}, &AzureClusterIdentityList{},
		&AzureMachine{}, &AzureMachineList{},
		&AzureMachineTemplate{}, &AzureMachineTemplateList{},
		&AzureMachinePool{}, &AzureMachinePoolList{},
		&AzureMachinePoolMachine{}, &AzureMachinePoolMachineList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
