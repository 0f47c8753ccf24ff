package cluster

import (
	"fmt"
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capstan-infra/capstan/internal/controller"
)

var managedKinds = []string{"AWSManagedCluster", "AWSManagedControlPlane", "ROSACluster", "ROSAControlPlane"}

// CheckServed returns a controller.Unserved for a Cluster of EKS or ROSA, and nil for any other or none.
func CheckServed(core *clusterv1.Cluster) error {
	if core == nil {
		return nil
	}
	for _, kind := range []string{core.Spec.InfrastructureRef.Kind, core.Spec.ControlPlaneRef.Kind} {
		if slices.Contains(managedKinds, kind) {
			return controller.Unserved(fmt.Sprintf("its cluster %s uses %s, and EKS and ROSA are not served", core.Name, kind))
		}
	}
	return nil
}
