package access

import (
	"cmp"
	"encoding/json"
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/admission"
	"github.com/capstan-infra/capstan/internal/azure/home"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// given are the objects. They need not have the owners and labels that Cluster API would give them.
type given []kube.Object

// first returns an object of one kind in a namespace that matches, or nil.
func first[O kube.Object](all given, namespace string, matches func(O) bool) (none O) {
	for _, obj := range all {
		if typed, ok := obj.(O); ok && obj.GetNamespace() == namespace && matches(typed) {
			return typed
		}
	}
	return none
}

func refersTo(ref clusterv1.ContractVersionedObjectReference, kind string, obj kube.Object) bool {
	return ref.Kind == kind && ref.Name == obj.GetName()
}

// machineOf returns nil if no Machine refers to the object.
func (all given) machineOf(obj *infrav1.AzureMachine) (_ *clusterv1.Machine, clusterName string) {
	owner := first(all, obj.Namespace, func(m *clusterv1.Machine) bool {
		return refersTo(m.Spec.InfrastructureRef, infrav1.AzureMachineKind, obj)
	})
	if owner == nil {
		return nil, controller.ClusterOf(obj)
	}
	return owner, owner.Spec.ClusterName
}

func (all given) clusterOfPool(obj *infrav1.AzureMachinePool) string {
	owner := first(all, obj.Namespace, func(p *clusterv1.MachinePool) bool {
		return refersTo(p.Spec.Template.Spec.InfrastructureRef, infrav1.AzureMachinePoolKind, obj)
	})
	if owner == nil {
		return controller.ClusterOf(obj)
	}
	return owner.Spec.ClusterName
}

func (all given) clusterOf(infra *infrav1.AzureCluster) string {
	core := first(all, infra.Namespace, func(c *clusterv1.Cluster) bool {
		return refersTo(c.Spec.InfrastructureRef, infrav1.AzureClusterKind, infra)
	})
	if core == nil {
		return controller.ClusterNameOf(infra)
	}
	return core.Name
}

// infraOf returns the AzureCluster that an object is or is the template of, or nil.
func infraOf(object kube.Object) *infrav1.AzureCluster {
	switch obj := object.(type) {
	case *infrav1.AzureCluster:
		return obj
	case *infrav1.AzureClusterTemplate:
		infra := &infrav1.AzureCluster{ObjectMeta: obj.ObjectMeta}
		_ = json.Unmarshal(engine.JSON(obj.Spec.Template.Spec), &infra.Spec) // A template has a part of a cluster's fields.
		return infra
	default:
		return nil
	}
}

// homesOf returns the clusters that an object may live in: the named one, or else all in its namespace, or else one
// with nothing but defaults.
func (r *Result) homesOf(all given, obj kube.Object, clusterName string) (homes []*home.Home) {
	if infra := infraOf(obj); infra != nil {
		return []*home.Home{assumed(infra)}
	}
	var candidates []*infrav1.AzureCluster
	for _, other := range all {
		if infra := infraOf(other); infra != nil && infra.Namespace == obj.GetNamespace() {
			candidates = append(candidates, infra)
		}
	}
	if at := slices.IndexFunc(candidates, func(infra *infrav1.AzureCluster) bool { return all.clusterOf(infra) == clusterName }); at >= 0 {
		candidates = candidates[at : at+1]
	}
	if len(candidates) == 0 {
		r.note("Some machines come without their AzureCluster. A default one is assumed for them, and the role does not cover that cluster itself.")
		infra := &infrav1.AzureCluster{}
		infra.Namespace, infra.Name = obj.GetNamespace(), cmp.Or(clusterName, "cluster")
		candidates = append(candidates, infra)
	}
	for _, infra := range candidates {
		homes = append(homes, assumed(infra))
	}
	return homes
}

func assumed(infra *infrav1.AzureCluster) *home.Home {
	defaulted := infra.DeepCopy()
	admission.Cluster.Defaults(infra, defaulted)
	return home.Assumed(defaulted)
}
