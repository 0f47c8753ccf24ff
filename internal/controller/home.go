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

// Home is the Cluster that a machine, a pool or a template lives in, in any cloud.
type Home struct {
	Kube    client.Reader
	Secrets *Secrets
	// InfraKind is that of the cluster's infrastructure.
	InfraKind, Namespace string
	// Ledger is the object's, or nil.
	Ledger *engine.Ledger

	name string
	// Core is nil if the Cluster is gone.
	Core *clusterv1.Cluster
}

// Find reads the Cluster, and returns its name: the recorded one, or else the given. It returns an Unserved for one
// with another infrastructure.
func (h *Home) Find(ctx context.Context, name string) (_ string, err error) {
	if h.name = name; h.Ledger != nil {
		h.name = cmp.Or(h.Ledger.Place.Cluster, name)
	}
	if h.Core, err = Find[clusterv1.Cluster](ctx, h.Kube, h.Namespace, h.name); h.Core == nil {
		return h.name, err
	}
	if kind := h.Core.Spec.InfrastructureRef.Kind; kind != "" && kind != h.InfraKind {
		err = Unserved(fmt.Sprintf("its cluster %s uses %s, and not an %s", h.name, kind, h.InfraKind))
	}
	return h.name, err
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
		return none, engine.Block("", "cluster %q has no %s to tell the place and identity; restore it, or clean up in the cloud and remove the finalizer", h.name, h.InfraKind)
	default:
		return none, engine.Wait("waiting for the infrastructure of cluster %s", h.name).Because(reasonNoInfrastructure)
	}
}

// Bootstrap reads the Secret that a Machine names.
func (h *Home) Bootstrap(ctx context.Context, name *string) (Bootstrap, error) {
	return ReadBootstrap(ctx, h.Kube, h.Namespace, name)
}

// PoolBootstrap reads the Secret that a MachinePool names, and has the pool woken when it changes.
func (h *Home) PoolBootstrap(ctx context.Context, name *string) (Bootstrap, error) {
	return h.Secrets.FollowBootstrap(ctx, h.Namespace, name)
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
