package manager

import (
	"context"
	"errors"
	"fmt"

	ctrl "sigs.k8s.io/controller-runtime"

	azurev1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/cloudconfig"
	"github.com/capstan-infra/capstan/internal/azure/cluster"
	"github.com/capstan-infra/capstan/internal/azure/identity"
	"github.com/capstan-infra/capstan/internal/azure/machine"
	"github.com/capstan-infra/capstan/internal/azure/pool"
	"github.com/capstan-infra/capstan/internal/azure/template"
	"github.com/capstan-infra/capstan/internal/controller"
)

func addAzure(ctx context.Context, mgr ctrl.Manager, opts Options, shared controller.Options) error {
	if awaitKinds(ctx, mgr, azurev1.GroupVersion); !controller.Served(mgr, azurev1.GroupVersion.WithKind("AzureClusterIdentity")) {
		mgr.GetLogger().Info("The Azure kinds have no CRDs, and are not served; install them and restart to change that")
		return nil
	}
	subscriptions, err := identity.Setup(ctx, mgr, &client.Pool{Connection: opts.Azure.FromEnvironment(), Retry: opts.Settle}, shared.Poller)
	if err != nil {
		return fmt.Errorf("watch the Azure identities: %w", err)
	}
	return errors.Join(
		controller.Setup(mgr, cluster.Kind(subscriptions), shared),
		controller.Setup(mgr, machine.Kind(subscriptions), shared),
		controller.Setup(mgr, pool.Kind(subscriptions, pool.Options{KeepOutdated: opts.FeatureGates.Enabled(SkipMachinePoolModelReconciliation)}), shared),
		controller.Setup(mgr, pool.MemberKind(subscriptions), shared),
		controller.Setup(mgr, template.Kind(subscriptions), shared),
		cloudconfig.Setup(mgr, subscriptions, shared, !opts.DisableMachineJSON),
	)
}
