// Package members is Cluster API's side of a machine pool, in any cloud: what a MachinePool asks for, and the objects
// that stand for its instances.
package members

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Demands are what matters about a MachinePool.
type Demands struct {
	// Bootstrap names the Secret with the bootstrap data.
	Bootstrap string
	Version   string
	Replicas  int32
	// External means that someone else scales the pool.
	External bool
	// zones are joined by spaces, which keeps the value comparable.
	zones string
}

// OwnerOf returns a pool's MachinePool, or nil while it has none. One that is being deleted gets a stand-in.
func OwnerOf(ctx context.Context, c client.Reader, pool client.Object) (*clusterv1.MachinePool, error) {
	owner, err := controller.Find[clusterv1.MachinePool](ctx, c, pool.GetNamespace(), controller.OwnerName(pool, "MachinePool"))
	if err != nil || owner == nil && !controller.Deleting(pool) {
		return nil, err
	}
	owner = cmp.Or(owner, &clusterv1.MachinePool{})
	owner.Spec.ClusterName = cmp.Or(owner.Spec.ClusterName, pool.GetLabels()[clusterv1.ClusterNameLabel])
	return owner, nil
}

// DemandsOf reads a MachinePool.
func DemandsOf(p *clusterv1.MachinePool) Demands {
	machine := p.Spec.Template.Spec
	return Demands{
		Bootstrap: ptr.Deref(machine.Bootstrap.DataSecretName, ""), Version: machine.Version, zones: strings.Join(p.Spec.FailureDomains, " "),
		Replicas: *cmp.Or(p.Spec.Replicas, new(int32(1))), External: annotations.ReplicasManagedByExternalAutoscaler(p),
	}
}

// Zones returns the pool's failure domains.
func (d Demands) Zones() []string { return strings.Fields(d.zones) }

// InfraName returns the name of a MachinePool's infrastructure if that is of the kind, or nothing.
func InfraName(p *clusterv1.MachinePool, kind string) string {
	if p == nil || p.Spec.Template.Spec.InfrastructureRef.Kind != kind {
		return ""
	}
	return p.Spec.Template.Spec.InfrastructureRef.Name
}

// WatchOwners wakes a pool of the kind when its MachinePool asks for something else.
func WatchOwners(b *builder.Builder, kind string) *builder.Builder {
	infra := func(_ context.Context, p *clusterv1.MachinePool) string { return InfraName(p, kind) }
	return b.Watches(&clusterv1.MachinePool{}, controller.Wake(infra), controller.When(DemandsOf))
}

// Following returns the change that copies the cloud's count to a MachinePool that someone else scales, if it needs one.
func Following(c client.Client, p *clusterv1.MachinePool, count int32) []engine.Change {
	if demands := DemandsOf(p); !demands.External || demands.Replicas == count {
		return nil
	}
	return []engine.Change{engine.Updating(fmt.Sprintf("set the MachinePool's replicas to %d", count), func(ctx context.Context) error {
		scaled := p.DeepCopy()
		scaled.Spec.Replicas = &count
		return controller.Transient("patch the MachinePool", c.Patch(ctx, scaled, client.MergeFromWithOptions(p, client.MergeFromWithOptimisticLock{})))
	})}
}
