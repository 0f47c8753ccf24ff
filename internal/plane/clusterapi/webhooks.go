package clusterapi

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/controllers/clustercache"
	"sigs.k8s.io/cluster-api/core/webhooks/admission"
	"sigs.k8s.io/cluster-api/core/webhooks/conversion"
	"sigs.k8s.io/cluster-api/util/contract"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// contracts are Cluster API's provider contracts, newest first.
var contracts = []string{"v1beta2", "v1beta1"}

// addWebhooks registers admission for each core kind, and with it conversion.
func addWebhooks(mgr ctrl.Manager, workloads clustercache.ClusterCache) error {
	cached := mgr.GetClient()
	conversion.SetAPIVersionGetter(func(ctx context.Context, kind schema.GroupKind) (string, error) {
		return contractAPIVersion(ctx, cached, kind)
	})
	for _, hook := range []interface{ SetupWebhookWithManager(ctrl.Manager) error }{
		&admission.Cluster{Client: cached, ClusterCacheReader: workloads},
		&admission.ClusterClass{Client: cached},
		&admission.Machine{},
		&admission.MachineSet{},
		&admission.MachineDeployment{},
		&admission.MachineDrainRule{},
		&admission.MachinePool{},
		&admission.MachineHealthCheck{},
	} {
		if err := hook.SetupWebhookWithManager(mgr); err != nil {
			return fmt.Errorf("cannot set up %T: %w", hook, err)
		}
	}
	return nil
}

// contractAPIVersion finds the version that a v1beta1 reference to kind must name, which v1beta2 does not store: the
// highest one that the kind's CRD lists under its newest contract.
func contractAPIVersion(ctx context.Context, reader client.Reader, kind schema.GroupKind) (string, error) {
	crd := &metav1.PartialObjectMetadata{}
	crd.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
	if err := reader.Get(ctx, client.ObjectKey{Name: contract.CalculateCRDName(kind.Group, kind.Kind)}, crd); err != nil {
		return "", fmt.Errorf("cannot find the CRD of %s: %w", kind, err)
	}
	for _, name := range contracts {
		if versions := crd.Labels[clusterv1.GroupVersion.Group+"/"+name]; versions != "" {
			return kind.Group + "/" + slices.MaxFunc(strings.Split(versions, "_"), version.CompareKubeAwareVersionStrings), nil
		}
	}
	return "", fmt.Errorf("CRD %s has no label that names a Cluster API contract", crd.Name)
}
