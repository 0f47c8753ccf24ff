package tree

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/engine"
)

// entry is an object's node, and the fields that place and describe it. Each kind has some of them.
type entry struct {
	Node *Node `json:"-"`

	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            struct {
		ClusterName       string    `json:"clusterName"`
		InfrastructureRef reference `json:"infrastructureRef"`
		Replicas          int       `json:"replicas"`
		Paused            bool      `json:"paused"`
		Template          struct {
			Spec struct {
				InfrastructureRef reference `json:"infrastructureRef"`
			} `json:"spec"`
		} `json:"template"`
		Kubernetes services.AdoptionTarget `json:"kubernetes"`
	} `json:"spec"`
	Status struct {
		Ready             bool   `json:"ready"`
		ProvisioningState string `json:"provisioningState"`
		Initialization    struct {
			InfrastructureProvisioned bool `json:"infrastructureProvisioned"`
		} `json:"initialization"`
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

type reference struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// index finds entries by their node's name.
type index map[string]*entry

// Build arranges Cluster API's objects and Capstan's. The roots are the Clusters, and the objects that have none.
func Build(objects []unstructured.Unstructured) ([]*Node, error) {
	all := index{}
	for i := range objects {
		object, e := &objects[i], &entry{}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, e); err != nil {
			return nil, fmt.Errorf("cannot read %s %s: %w", object.GetKind(), object.GetName(), err)
		}
		if e.Kind == "MachinePool" {
			e.Spec.InfrastructureRef = e.Spec.Template.Spec.InfrastructureRef
		}
		e.Node = &Node{Name: e.nameOf(e.Kind, e.Metadata.Name), Object: object}
		all[e.Node.Name] = e
	}
	// A Cluster's own infrastructure is drawn above its machines.
	entries := slices.SortedFunc(maps.Values(all), func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Node.Name, b.Node.Name))
	})
	users := index{}
	for _, e := range entries {
		users[e.infrastructure()], users[e.target()] = e, e
	}
	// A pool's member has no Machine until Cluster API can reach the cluster.
	for _, e := range entries {
		if pool := all.ownerOf(e, "AWSMachinePool", "AzureMachinePool"); pool != nil && users[e.Node.Name] == nil {
			users[e.Node.Name] = pool
		}
	}
	var roots []*Node
	for _, e := range entries {
		if parent := cmp.Or(all.parentOf(e), users[e.Node.Name]); parent != nil {
			parent.Node.Children = append(parent.Node.Children, e.Node)
		} else {
			roots = append(roots, e.Node)
		}
	}
	for _, e := range entries {
		e.describe(all, users[e.Node.Name] != nil)
	}
	return roots, nil
}

// ownerKinds gives the kind that may stand between an object and its Cluster.
var ownerKinds = map[string][]string{
	"Machine":    {"MachineSet", "MachinePool"},
	"MachineSet": {"MachineDeployment"},
}

func (all index) parentOf(e *entry) *entry {
	return cmp.Or(all.ownerOf(e, ownerKinds[e.Kind]...), all[e.cluster()])
}

func (all index) ownerOf(e *entry, kinds ...string) *entry {
	for _, owner := range e.Metadata.OwnerReferences {
		if parent := all[e.nameOf(owner.Kind, owner.Name)]; parent != nil && slices.Contains(kinds, owner.Kind) {
			return parent
		}
	}
	return nil
}

// nameOf names an object in e's namespace.
func (e *entry) nameOf(kind, name string) string { return nameIn(e.Metadata.Namespace, kind, name) }

func nameIn(namespace, kind, name string) string {
	if namespace == metav1.NamespaceDefault {
		return kind + " " + name
	}
	return kind + " " + namespace + "/" + name
}

func (e *entry) cluster() string { return e.nameOf("Cluster", e.Spec.ClusterName) }

// infrastructure names the object that e refers to. A reference to a core kind is a mistake, and could make a cycle.
func (e *entry) infrastructure() string {
	ref := e.Spec.InfrastructureRef
	if ref.Kind == "Cluster" || strings.HasPrefix(ref.Kind, "Machine") {
		return "infrastructure " + e.nameOf(ref.Kind, ref.Name)
	}
	return e.nameOf(ref.Kind, ref.Name)
}

func (e *entry) isCore() bool { return e.GroupVersionKind().Group == clusterv1.GroupVersion.Group }

func (e *entry) rank() int {
	if e.isCore() {
		return 1
	}
	return 0
}

func (e *entry) describe(all index, used bool) {
	node := e.Node
	switch {
	case e.Metadata.DeletionTimestamp != nil:
		node.State, node.Detail = Deleting, e.whyNotDeleted()
	case e.isCore():
		node.State, node.Detail = e.coreState(all)
	case e.isStandalone():
		node.State, node.Detail = e.standaloneState()
	case !used:
		node.State, node.Detail = Unused, "no Cluster or Machine refers to it"
	case e.Status.Ready && e.whyNotReady() == "", e.lacksOnlyItsNode():
		node.State = Ready
	default:
		node.State, node.Detail = Waiting, e.whyNotReady()
	}
	if node.blocks() && e.paused() {
		node.Detail = "paused; remove spec.paused or the annotation " + clusterv1.PausedAnnotation
	}
	if value, ok := e.Metadata.Annotations[engine.LedgerAnnotation]; ok {
		e.addResources(value)
	}
}

// coreState judges by infrastructure alone. Cluster API's own Ready also waits for Nodes.
func (e *entry) coreState(all index) (State, string) {
	hasRef := e.Spec.InfrastructureRef.Name != ""
	switch {
	case e.Spec.ClusterName != "" && all[e.cluster()] == nil:
		return Waiting, e.cluster() + " does not exist"
	case hasRef && all[e.infrastructure()] == nil:
		return Waiting, e.infrastructure() + " does not exist"
	case e.Kind == "MachineSet" || e.Kind == "MachineDeployment":
		if have := countMachines(e.Node); have < e.Spec.Replicas {
			return Waiting, strings.TrimSpace(fmt.Sprintf("%d of %d Machines exist. %s",
				have, e.Spec.Replicas, e.condition(clusterv1.ScalingUpCondition).Message))
		}
		return Ready, ""
	case e.Status.Initialization.InfrastructureProvisioned, e.Kind == "Cluster" && !hasRef:
		return Ready, ""
	}
	return Waiting, ""
}

func countMachines(root *Node) (count int) {
	for _, node := range walk(root.Children) {
		if node.Object != nil && node.Object.GetKind() == "Machine" {
			count++
		}
	}
	return count
}

// lacksOnlyItsNode reports whether e is a scale set's running instance, whose own readiness is that of its Node.
func (e *entry) lacksOnlyItsNode() bool {
	return e.Kind == "AzureMachinePoolMachine" && e.Status.ProvisioningState == "Succeeded"
}

func (e *entry) paused() bool {
	_, annotated := e.Metadata.Annotations[clusterv1.PausedAnnotation]
	return annotated || e.Spec.Paused
}

func (e *entry) whyNotReady() string {
	ready := e.condition(clusterv1.ReadyCondition)
	switch {
	case ready.Status == metav1.ConditionTrue:
		return ""
	case ready.Message == "":
		return ready.Reason
	}
	return ready.Reason + ": " + ready.Message
}

func (e *entry) whyNotDeleted() string {
	if e.isCore() {
		return e.condition(clusterv1.DeletingCondition).Message
	}
	return e.whyNotReady()
}

func (e *entry) condition(name string) metav1.Condition {
	for _, condition := range e.Status.Conditions {
		if condition.Type == name {
			return condition
		}
	}
	return metav1.Condition{}
}

func (e *entry) addResources(annotation string) {
	ledger, err := engine.ParseLedger(annotation)
	if err != nil {
		e.Node.Detail = err.Error()
		return
	}
	for _, key := range slices.Sorted(maps.Keys(ledger.Resources)) {
		record := ledger.Resources[key]
		resource := &Node{Name: oneLine(key), State: Waiting, Detail: record.ID}
		switch {
		case e.Node.State == Deleting:
			resource.State = Deleting
		case record.Ready:
			resource.State = Ready
		}
		e.Node.Children = append(e.Node.Children, resource)
	}
}
