package plane

import (
	"context"
	"fmt"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/capstan-infra/capstan/internal/plane/clusterapi"
)

// ClusterAPIOptions configures Cluster API's controllers.
type ClusterAPIOptions struct {
	// LoopbackOnly keeps them from connecting to a workload cluster that is not on a loopback address.
	LoopbackOnly bool
}

// StartClusterAPI runs Cluster API's core controllers and webhooks, and Kubernetes' garbage collector and namespace
// controller, until Stop. It returns once the webhooks answer. Call it once, and best after Install: the garbage
// collector takes some seconds to notice later CRDs.
func (p *Plane) StartClusterAPI(ctx context.Context, opts ClusterAPIOptions) error {
	port, err := FreePort()
	if err != nil {
		return err
	}
	if err := p.Install(ctx, clusterapi.Webhooks(), port); err != nil {
		return err
	}
	err = p.installCoreCRDs(ctx, func(crd *apiextensionsv1.CustomResourceDefinition) {
		crd.Spec.Conversion = p.localConversion(port)
	})
	if err != nil {
		return err
	}
	p.Go("Cluster API", func(ctx context.Context) error {
		return clusterapi.Run(ctx, p.Config, clusterapi.Options{
			WebhookHost:    Host,
			WebhookPort:    port,
			WebhookCertDir: p.WebhookCertDir(),
			LoopbackOnly:   opts.LoopbackOnly,
		})
	})
	if err := p.AwaitWebhooks(ctx, port); err != nil {
		return err
	}
	p.Go("the garbage collector", p.collectGarbage)
	return nil
}

func (p *Plane) installCoreCRDs(ctx context.Context, adjust func(*apiextensionsv1.CustomResourceDefinition)) error {
	stream, err := clusterapi.CRDs()
	if err != nil {
		return err
	}
	crds, err := decode(stream)
	if err != nil {
		return err
	}
	for _, crd := range crds {
		if err := edit(crd, adjust); err != nil {
			return fmt.Errorf("CRD %s: %w", crd.GetName(), err)
		}
	}
	return p.install(ctx, crds)
}

// storageVersionOnly suits a plane with no conversion webhook, where another version would lose fields silently.
func storageVersionOnly(crd *apiextensionsv1.CustomResourceDefinition) {
	crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.NoneConverter}
	for i, version := range crd.Spec.Versions {
		crd.Spec.Versions[i].Served = version.Storage
	}
}
