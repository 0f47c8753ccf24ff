package cluster

import (
	"cmp"
	"context"
	"slices"

	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/identity"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// awaitMembers keeps the network until the pools and machines in it are gone. They have more to delete than what lies
// in the cluster's group, such as role assignments.
func (j *job) awaitMembers(ctx context.Context) error {
	return cmp.Or(
		controller.AwaitMembers(ctx, j.subscriptions.Kube, "AzureMachinePools", &infrav1.AzureMachinePoolList{}, j.obj.Namespace, string(j.name)),
		controller.AwaitMembers(ctx, j.subscriptions.Kube, "AzureMachines", &infrav1.AzureMachineList{}, j.obj.Namespace, string(j.name)),
	)
}

// awaitTenants keeps groups that another cluster lives in, since they would take that cluster with them.
func (j *job) awaitTenants(ctx context.Context, groups []string) error {
	if len(groups) == 0 {
		return nil
	}
	all, err := j.subscriptions.Clusters(ctx, j.obj.Namespace)
	if err != nil {
		return controller.Transient("list the AzureClusters", err)
	}
	for _, other := range all {
		place := identity.PlaceOf("", &other)
		if controller.Deleting(&other) || !client.Same(place.Account, j.place.Account) {
			continue
		}
		for _, name := range []string{place.Group, other.Spec.NetworkSpec.Vnet.ResourceGroup} {
			if slices.ContainsFunc(groups, func(id string) bool { return client.Same(client.NameOf(id), name) }) {
				return engine.Block(engine.ReasonInUse, "resource group %s is to go with all that it holds, and AzureCluster %s lives in it; "+
					"delete that cluster, or keep the group by removing its tags %s and %s", name, kube.ObjectKeyFromObject(&other), engine.ClaimTag, j.name.OwnerKey())
			}
		}
	}
	return nil
}
