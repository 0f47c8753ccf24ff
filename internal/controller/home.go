package controller

import (
	"cmp"
	"context"
	"fmt"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/engine"
)

const reasonNoInfrastructure = "WaitingForClusterInfrastructure"

// Homes finds the clusters of one cloud.
type Homes struct {
	Kube    client.Reader
	Secrets *Secrets
	// InfraKind is that of the clusters' infrastructure.
	InfraKind string
}

// Home is the Cluster that a machine, a pool or a template lives in, in any cloud.
type Home struct {
	Namespace, ClusterName string
	// Ledger is the object's, or nil.
	Ledger *engine.Ledger
	// Core is nil if the Cluster is gone.
	Core *clusterv1.Cluster

	homes Homes
}

// Find reads the Cluster that the ledger records, or else the named one. One with another infrastructure comes with an Unserved.
func (homes Homes) Find(ctx context.Context, namespace, name string, ledger *engine.Ledger) (Home, error) {
	if ledger != nil {
		name = cmp.Or(ledger.Place.Cluster, name)
	}
	core, err := Find[clusterv1.Cluster](ctx, homes.Kube, namespace, name)
	if core != nil {
		if kind := core.Spec.InfrastructureRef.Kind; kind != "" && kind != homes.InfraKind {
			err = Unserved(fmt.Sprintf("its cluster %s uses %s, and not an %s", name, kind, homes.InfraKind))
		}
	}
	return Home{Namespace: namespace, ClusterName: name, Ledger: ledger, Core: core, homes: homes}, err
}

// Paused reports whether the cluster is.
func (h *Home) Paused() bool { return IsPaused(h.Core) }

// PlaceFor returns the place that the cluster's infrastructure names. What has yet to be launched waits for that, and
// what is being deleted makes do with the place that its ledger recorded.
func (h *Home) PlaceFor(infra client.Object, named engine.Place, launched, deleting bool) (none engine.Place, _ error) {
	switch {
	case infra.GetName() != "" && (launched || deleting || IsProvisioned(h.Core)):
		return named, nil
	case deleting && h.Ledger != nil && h.Ledger.Place.Region != "":
		return h.Ledger.Place, nil
	case deleting:
		return none, engine.Block("", "cluster %q has no %s to tell the place and identity; restore it, or clean up in the cloud and remove the finalizer", h.ClusterName, h.homes.InfraKind)
	default:
		return none, engine.Wait("waiting for the infrastructure of cluster %s", h.ClusterName).Because(reasonNoInfrastructure)
	}
}

// Bootstrap reads the Secret that a Machine names.
func (h *Home) Bootstrap(ctx context.Context, name *string) (Bootstrap, error) {
	return ReadBootstrap(ctx, h.homes.Kube, h.Namespace, name)
}

// PoolBootstrap reads the Secret that a MachinePool names, and has the pool woken when it changes.
func (h *Home) PoolBootstrap(ctx context.Context, name *string) (Bootstrap, error) {
	return h.homes.Secrets.FollowBootstrap(ctx, h.Namespace, name)
}

// MachineOf returns an object's Machine, or nil while it has none. One that is being deleted gets a stand-in.
func MachineOf(ctx context.Context, c client.Reader, obj client.Object) (*clusterv1.Machine, error) {
	owner, err := Find[clusterv1.Machine](ctx, c, obj.GetNamespace(), OwnerName(obj, "Machine"))
	if err != nil || owner == nil && !Deleting(obj) {
		return nil, err
	}
	if owner == nil {
		owner = &clusterv1.Machine{}
		owner.Labels, owner.DeletionTimestamp = obj.GetLabels(), obj.GetDeletionTimestamp()
	}
	owner.Spec.ClusterName = cmp.Or(owner.Spec.ClusterName, obj.GetLabels()[clusterv1.ClusterNameLabel])
	return owner, nil
}
