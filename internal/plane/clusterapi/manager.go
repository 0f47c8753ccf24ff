package clusterapi

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1" // Stock templates still use it.
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/controllers/clustercache"
	"sigs.k8s.io/cluster-api/core/reconcilers/cluster"
	"sigs.k8s.io/cluster-api/core/reconcilers/machine"
	"sigs.k8s.io/cluster-api/core/reconcilers/machinedeployment"
	"sigs.k8s.io/cluster-api/core/reconcilers/machinehealthcheck"
	"sigs.k8s.io/cluster-api/core/reconcilers/machinepool"
	"sigs.k8s.io/cluster-api/core/reconcilers/machineset"
	"sigs.k8s.io/cluster-api/core/setup"
	"sigs.k8s.io/cluster-api/util/index"
	ctrl "sigs.k8s.io/controller-runtime"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

// Cluster API's own defaults.
const (
	syncPeriod            = 10 * time.Minute
	connectionGracePeriod = 50 * time.Second
	conditionsGracePeriod = 5 * time.Minute
	workloadQPS           = 20
	workloadBurst         = 30
)

const (
	workers         = 20
	shutdownTimeout = 5 * time.Second
)

// runs numbers the managers of this process: Cluster API panics when it sees a manager's name twice.
var runs atomic.Int64

// Options configures Run.
type Options struct {
	// WebhookHost and WebhookPort are where admission and conversion are served.
	WebhookHost string
	WebhookPort int
	// WebhookCertDir holds tls.crt and tls.key.
	WebhookCertDir string
	// LoopbackOnly refuses connections to workload clusters that are not on a loopback address.
	LoopbackOnly bool
}

// Run runs the controllers and webhooks until ctx ends.
func Run(ctx context.Context, config *rest.Config, opts Options) error {
	name := fmt.Sprintf("cluster-api-%d", runs.Add(1))
	mgr, err := newManager(config, name, opts)
	if err != nil {
		return err
	}
	if err := index.AddDefaultIndexes(ctx, mgr); err != nil {
		return err
	}
	workloads, err := addClusterCache(ctx, mgr, name, opts.LoopbackOnly)
	if err != nil {
		return err
	}
	if err := errors.Join(addControllers(ctx, mgr, workloads), addWebhooks(mgr, workloads)); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func newManager(config *rest.Config, name string, opts Options) (ctrl.Manager, error) {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(
		clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme, clusterv1beta1.AddToScheme, clusterv1.AddToScheme)
	if err := builder.AddToScheme(scheme); err != nil {
		return nil, err
	}
	return ctrl.NewManager(config, ctrl.Options{
		Scheme:                  scheme,
		Logger:                  ctrl.Log.WithName("cluster-api"),
		Cache:                   setup.ManagerCacheOptions(scheme, name, "", syncPeriod),
		Client:                  setup.ManagerClientOptions(),
		Controller:              ctrlconfig.Controller{SkipNameValidation: new(true), UsePriorityQueue: new(true)},
		Metrics:                 metricsserver.Options{BindAddress: "0"},
		GracefulShutdownTimeout: new(shutdownTimeout),
		WebhookServer: webhook.NewServer(webhook.Options{
			Host: opts.WebhookHost, Port: opts.WebhookPort, CertDir: opts.WebhookCertDir,
		}),
	})
}

func addClusterCache(ctx context.Context, mgr ctrl.Manager, name string, loopbackOnly bool) (clustercache.ClusterCache, error) {
	secrets, err := setup.CreateSecretCachingClient(mgr)
	if err != nil {
		return nil, err
	}
	opts := clustercache.Options{
		SecretClient: secrets,
		Cache:        setup.ClusterCacheCacheOptions(),
		Client:       setup.ClusterCacheClientOptions(name, workloadQPS, workloadBurst),
	}
	if loopbackOnly {
		opts.SecretClient = loopbackKubeconfigs{secrets}
	}
	return clustercache.SetupWithManager(ctx, mgr, opts, controller.Options{MaxConcurrentReconciles: workers})
}

type reconciler interface {
	SetupWithManager(context.Context, ctrl.Manager, controller.Options) error
}

func addControllers(ctx context.Context, mgr ctrl.Manager, workloads clustercache.ClusterCache) error {
	cached, live := mgr.GetClient(), mgr.GetAPIReader()
	for _, r := range []reconciler{
		&cluster.Reconciler{
			Client: cached, APIReader: live, ClusterCache: workloads, RemoteConnectionGracePeriod: connectionGracePeriod,
		},
		&machine.Reconciler{
			Client: cached, APIReader: live, ClusterCache: workloads, RemoteConditionsGracePeriod: conditionsGracePeriod,
		},
		&machineset.Reconciler{
			Client: cached, APIReader: live, ClusterCache: workloads,
			PreflightChecks: sets.New(clusterv1.MachineSetPreflightCheckAll),
		},
		&machinedeployment.Reconciler{Client: cached, APIReader: live},
		&machinepool.Reconciler{Client: cached, APIReader: live, ClusterCache: workloads},
		&machinehealthcheck.Reconciler{Client: cached, ClusterCache: workloads},
	} {
		if err := r.SetupWithManager(ctx, mgr, controller.Options{MaxConcurrentReconciles: workers}); err != nil {
			return fmt.Errorf("cannot set up %T: %w", r, err)
		}
	}
	return nil
}
