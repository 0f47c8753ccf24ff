package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/config"
	"github.com/capstan-infra/capstan/internal/cli/simulated"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/internal/manager"
	sandboxaws "github.com/capstan-infra/capstan/internal/sandbox/aws"
	sandboxazure "github.com/capstan-infra/capstan/internal/sandbox/azure"
	"github.com/capstan-infra/capstan/internal/takeover"
)

// planSite is what a plan reads.
type planSite struct {
	clouds cloudAccess
	// cluster is nil if there is no management cluster, and namespace is that of its context.
	cluster   client.Client
	namespace string
	// plane means that the cluster is one of 'capstan up', whose manager takes no flags.
	plane bool
}

// site finds the management cluster and the clouds. Those of --sandbox answer until ctx ends.
func (o planOptions) site(ctx context.Context) (site planSite, err error) {
	if o.sandbox {
		if o.dir+o.kubeconfig+o.context != "" {
			return site, errors.New("--sandbox plans without a management cluster; to plan against a running sandbox, name its plane and leave out --sandbox")
		}
		site.clouds, err = emptySandbox(ctx)
		return site, err
	}
	c, err := o.connectIfAny(ctx)
	if err != nil || c == nil {
		return site, err
	}
	if site.clouds, err = c.clouds(ctx); err != nil {
		return site, err
	}
	config := rest.CopyConfig(c.config)
	config.QPS, config.WarningHandlerWithContext = -1, rest.NoWarnings{}
	site.namespace, site.plane = c.namespace, c.planeDir != ""
	site.cluster, err = client.New(config, client.Options{Scheme: manager.Scheme(), Mapper: c.mapper})
	return site, err
}

// emptySandbox starts the clouds that 'up --sandbox' starts with, in memory.
func emptySandbox(ctx context.Context) (cloudAccess, error) {
	aws, err := simulated.NewSampledAWS(sandboxaws.Options{})
	if err != nil {
		return cloudAccess{}, err
	}
	go func() { _ = aws.Serve(ctx) }() // If it fails, so do the plan's calls.
	azure, err := simulated.NewAzure(simulated.AnyLocalPort, sandboxazure.Options{})
	if err != nil {
		return cloudAccess{}, err
	}
	context.AfterFunc(ctx, func() { _ = azure.Close() })
	address, err := url.Parse(azure.URL)
	if err != nil {
		return cloudAccess{}, err
	}
	return cloudAccess{aws: aws.Config(), azure: simulated.AzureAt(address.Host, azure.CertificatePEM)}, nil
}

// managers returns the options of the cluster's managers, and the usual ones for the providers that have none. It also
// says what it had to assume.
func (s planSite) managers(ctx context.Context) (all []manager.Options, assumptions []string) {
	var err error
	switch {
	case s.cluster == nil && !s.clouds.simulated():
		assumptions = append(assumptions, "there is no management cluster, so every object counts as new")
	case s.cluster != nil && !s.plane:
		if all, err = takeover.Managers(ctx, s.cluster); err != nil {
			assumptions = append(assumptions, fmt.Sprintf("the manager is taken to have no flags, since they cannot be read (%v)", err))
		}
	}
	unserved := slices.Clone(config.Providers)
	for _, opts := range all {
		unserved = lists.Without(unserved, opts.Providers())
	}
	usual := manager.DefaultOptions()
	usual.OwnNamespace = manager.InstallNamespace // A pod that this may run in is not the manager's.
	usual.SetProviders(unserved...)
	all = append(all, usual)
	for i := range all {
		s.clouds.use(&all[i])
	}
	return all, assumptions
}
