// Package cluster is the AzureCluster kind: its spec becomes a graph of resource groups, a network and load balancers.
package cluster

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/admission"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/convention"
	"github.com/capstan-infra/capstan/internal/azure/identity"
	"github.com/capstan-infra/capstan/internal/azure/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

const defaultAPIServerPort = 6443

// Kind returns the AzureCluster kind.
func Kind(subscriptions identity.Subscriptions) controller.Kind[*infrav1.AzureCluster] {
	return controller.Kind[*infrav1.AzureCluster]{
		Name: infrav1.AzureClusterKind, Finalizer: infrav1.ClusterFinalizer, Conditions: topics,
		New: func() *infrav1.AzureCluster { return &infrav1.AzureCluster{} },
		Watch: func(b *builder.Builder) *builder.Builder {
			gone := controller.WhenMemberGone[infrav1.AzureCluster](subscriptions.Kube, infrav1.AzureClusterKind,
				func() kube.ObjectList { return &infrav1.AzureClusterList{} })
			return b.
				Watches(&clusterv1.Cluster{}, controller.Wake(controller.InfraOfCluster(infrav1.AzureClusterKind)), controller.When(controller.IsPaused)).
				Watches(&infrav1.AzureMachinePool{}, gone).
				Watches(&infrav1.AzureMachine{}, gone)
		},
		Begin: func(ctx context.Context, obj *infrav1.AzureCluster, ledger *engine.Ledger) (controller.Job, error) {
			return begin(ctx, subscriptions, obj, ledger)
		},
	}
}

func begin(ctx context.Context, subscriptions identity.Subscriptions, obj *infrav1.AzureCluster, ledger *engine.Ledger) (controller.Job, error) {
	j := &job{subscriptions: subscriptions, obj: obj, holder: ledger.Holder()}
	if ledger != nil {
		j.place = ledger.Place
	}
	name := cmp.Or(j.place.Cluster, controller.OwnerName(obj, "Cluster"))
	if controller.Deleting(obj) {
		name = cmp.Or(name, controller.ClusterNameOf(obj))
	}
	if name == "" || annotations.IsExternallyManaged(obj) {
		return nil, nil
	}
	// CAPZ held a move up until it had paused its helper. Capstan has none, and nobody else would lift the block.
	delete(obj.Annotations, infrav1.BlockMoveAnnotation)
	defaulted := obj.DeepCopy()
	admission.Cluster.Defaults(obj, defaulted)
	j.name, j.spec = convention.Cluster(name), &defaulted.Spec

	var err error
	j.core, err = controller.Find[clusterv1.Cluster](ctx, subscriptions.Kube, obj.Namespace, name)
	return j, err
}

// job is one pass over an AzureCluster.
type job struct {
	subscriptions identity.Subscriptions
	obj           *infrav1.AzureCluster
	core          *clusterv1.Cluster // nil once it is gone
	// spec is the object's with defaults, so that nothing relies on a webhook having run.
	spec *infrav1.AzureClusterSpec
	name convention.Cluster
	// place is the ledger's until Connect has run.
	place engine.Place
	// holder is the subscription that holds the resources, if any does.
	holder string

	subscription *client.Subscription
	built        *blueprint
}

func (j *job) Paused() bool      { return controller.IsPaused(j.core) }
func (j *job) Provisioned() bool { return j.obj.Status.Ready || j.spec.NetworkSpec.Vnet.ID != "" }

// Inherits goes by the spec where a move or a restore has dropped the status. An endpoint may be preset, so a status
// that shows a network, and no ready cluster, tells of unfinished work all the same.
func (j *job) Inherits(hasFinalizer bool) bool {
	written := j.spec.ControlPlaneEndpoint.Host != "" && j.spec.NetworkSpec.Vnet.ID != "" && !controller.IsTrue(j.obj, networkTopic)
	return hasFinalizer && (j.obj.Status.Ready || controller.IsProvisioned(j.core) || written)
}

func (j *job) Connect(ctx context.Context) (_ engine.Place, err error) {
	if controller.Deleting(j.obj) {
		err = j.awaitMembers(ctx)
	} else if j.core == nil {
		err = engine.Wait("waiting for Cluster %s", j.name)
	}
	if err != nil {
		return j.place, err
	}
	former := j.place
	j.place = identity.PlaceOf(string(j.name), j.obj)
	if j.subscription, err = j.subscriptions.Open(ctx, j.obj.Namespace, j.place, j.holder); err != nil {
		return j.place, err
	}
	if former.Identity != j.place.Identity {
		err = j.subscriptions.Release(ctx, j.obj, former)
	}
	return j.place, err
}

// Traces looks only where the spec leads, since an object of the same name elsewhere has groups of its own.
func (j *job) Traces(ctx context.Context, owner string) ([]engine.Trace, error) {
	own, shared := j.groups()
	traces, err := resource.Traces(ctx, j.subscription, owner, j.traced()...)
	return slices.DeleteFunc(traces, func(t engine.Trace) bool { return !within(t.ID, own) && !within(t.ID, shared) }), err
}

// groups returns the IDs of the cluster's group and of its network's.
func (j *job) groups() (own, shared string) {
	return j.subscription.GroupID(j.spec.ResourceGroup), j.subscription.GroupID(j.spec.NetworkSpec.Vnet.ResourceGroup)
}

// traced returns the collections that Traces lists.
func (j *job) traced() []string {
	s := j.subscription
	own, shared := j.groups()
	return []string{
		path.Dir(own), s.Networks.In(shared), s.SecurityGroups.In(shared), s.RouteTables.In(shared),
		s.PublicIPs.In(own), s.NATGateways.In(own), s.LoadBalancers.In(own), s.PrivateEndpoints.In(own), s.Bastions.In(own),
	}
}

// within reports whether an ID is that of a group, or of something in it.
func within(id, group string) bool {
	return strings.HasPrefix(strings.ToLower(id)+"/", strings.ToLower(group)+"/")
}

func (j *job) Graph(ctx context.Context, ledger *engine.Ledger) (*engine.Graph, error) {
	b := newBlueprint(j, ledger)
	if !b.deleting {
		if err := j.subscriptions.Hold(ctx, j.obj, j.place); err != nil {
			return nil, err
		}
	}
	if err := b.survey(ctx); err != nil {
		return nil, err
	}
	if err := j.awaitTenants(ctx, b.ownGroups); err != nil {
		return nil, controller.About(groupTopic, err)
	}
	b.draw()
	if err := b.drawLeftovers(ctx); err != nil {
		return nil, err
	}
	j.built = b
	return b.Graph, nil
}

// Part lets go of the identity last: a cluster that outlived it could not finish its deletion.
func (j *job) Part(ctx context.Context) error { return j.subscriptions.Release(ctx, j.obj, j.place) }

// apiServerPort is the port on the control plane's machines.
func (j *job) apiServerPort() int32 {
	if j.core == nil {
		return defaultAPIServerPort
	}
	return cmp.Or(j.core.Spec.ClusterNetwork.APIServerPort, defaultAPIServerPort)
}
