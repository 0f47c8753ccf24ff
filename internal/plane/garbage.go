package plane

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/controller-manager/pkg/informerfactory"
	"k8s.io/kubernetes/pkg/controller/garbagecollector"
	"k8s.io/kubernetes/pkg/controller/namespace"
)

const (
	garbageWorkers  = 4
	discoveryPeriod = 10 * time.Second
	namespaceResync = 5 * time.Minute
)

// collectGarbage runs the two parts of kube-controller-manager that deletion depends on: one removes objects whose
// owners are gone, the other empties deleted namespaces.
func (p *Plane) collectGarbage(ctx context.Context) error {
	config := rest.CopyConfig(p.Config)
	config.WarningHandler = rest.NoWarnings{} // It watches every kind, deprecated ones included.
	typed, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	untyped, err := metadata.NewForConfig(config)
	if err != nil {
		return err
	}
	typedInformers := informers.NewSharedInformerFactory(typed, 0)
	allInformers := informerfactory.NewInformerFactory(typedInformers, metadatainformer.NewSharedInformerFactory(untyped, 0))
	mapper := restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(typed.Discovery()))
	started := make(chan struct{})
	collector, err := garbagecollector.NewGarbageCollector(ctx, typed, untyped, mapper,
		garbagecollector.DefaultIgnoredResources(), allInformers, started)
	if err != nil {
		return err
	}
	namespaces := namespace.NewNamespaceController(ctx, typed, untyped,
		typed.Discovery().ServerPreferredNamespacedResources, typedInformers.Core().V1().Namespaces(),
		namespaceResync, corev1.FinalizerKubernetes)
	allInformers.Start(ctx.Done())
	close(started)

	var running sync.WaitGroup
	running.Go(func() { collector.Run(ctx, garbageWorkers, discoveryPeriod) })
	running.Go(func() { collector.Sync(ctx, typed.Discovery(), discoveryPeriod) })
	running.Go(func() { namespaces.Run(ctx, garbageWorkers) })
	running.Wait()
	return nil
}
