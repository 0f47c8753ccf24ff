package manager

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/cluster"
	"github.com/capstan-infra/capstan/internal/aws/identity"
	"github.com/capstan-infra/capstan/internal/aws/machine"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine/watch"
)

func addControllers(ctx context.Context, mgr ctrl.Manager, opts Options) error {
	cfg, err := awsConfig(ctx, opts)
	if err != nil {
		return fmt.Errorf("load the AWS configuration: %w", err)
	}
	accounts := identity.Accounts{
		Kube:          mgr.GetClient(),
		Pool:          &client.Pool{Config: cfg, Endpoints: client.Endpoints(opts.ServiceEndpoints)},
		CreateDefault: opts.FeatureGates.Enabled(AutoControllerIdentityCreator),
	}
	shared := controller.Options{WatchFilter: opts.WatchFilter, SyncPeriod: opts.SyncPeriod, Settle: opts.Settle, Poller: &watch.Poller{Tick: opts.PollTick}}
	clusters := cluster.Options{TagUsersSubnets: opts.FeatureGates.Enabled(TagUnmanagedNetworkResources)}
	return errors.Join(
		mgr.Add(shared.Poller),
		controller.Setup(mgr, cluster.Kind(accounts, clusters), shared),
		controller.Setup(mgr, machine.Kind(accounts), shared),
	)
}

func awsConfig(ctx context.Context, opts Options) (aws.Config, error) {
	if opts.AWS != nil {
		return *opts.AWS, nil
	}
	return config.LoadDefaultConfig(ctx)
}
