package iam

import (
	"fmt"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/internal/manager"
)

// The clouds.
const (
	AWS   = "aws"
	Azure = "azure"
)

const (
	coreGroup           = "cluster.x-k8s.io"
	controlPlaneGroup   = "controlplane." + coreGroup
	infrastructureGroup = "infrastructure." + coreGroup
)

var scheme = sync.OnceValue(manager.Scheme)

// Manifests are admitted objects, with those that their topologies stand for.
type Manifests struct {
	raw []*unstructured.Unstructured
	// typed has those of Capstan's, Cluster API's core and Kubernetes' own kinds.
	typed []kube.Object
	byKey map[key]*unstructured.Unstructured
	// owners has the objects that name one as their infrastructure.
	owners map[key][]owner
}

// key names an object as references do.
type key struct{ namespace, kind, name string }

func keyOf(obj kube.Object) key {
	return key{obj.GetNamespace(), obj.GetObjectKind().GroupVersionKind().Kind, obj.GetName()}
}

func (k key) String() string { return k.kind + "/" + k.name }

// Read takes objects of the storage versions.
func Read(objects []*unstructured.Unstructured) (Manifests, error) {
	m := Manifests{byKey: map[key]*unstructured.Unstructured{}, owners: map[key][]owner{}}
	for _, obj := range objects {
		m.byKey[keyOf(obj)] = obj
		if o, owns := ownerIn(obj); owns {
			m.owners[o.infra] = append(m.owners[o.infra], o)
		}
	}
	spent := m.spentTemplates(objects)
	for _, obj := range objects {
		if spent[keyOf(obj)] && len(m.owners[keyOf(obj)]) == 0 {
			continue
		}
		m.raw = append(m.raw, obj)
		if typed, err := scheme().New(obj.GroupVersionKind()); err == nil {
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, typed); err != nil {
				return m, fmt.Errorf("%s: %w", keyOf(obj), err)
			}
			m.typed = append(m.typed, typed.(kube.Object))
		}
	}
	return m, nil
}

// spentTemplates are those of the ClusterClasses that clusters use. The clusters have patched copies, which may need less.
func (m Manifests) spentTemplates(objects []*unstructured.Unstructured) map[key]bool {
	expanded := map[key]bool{}
	for _, obj := range objects {
		class := refAt(obj, "spec.topology.classRef")
		if class.kind = clusterv1.ClusterClassKind; m.byKey[class] != nil {
			sofar, met := expanded[class]
			expanded[class] = (sofar || !met) && m.byKey[refAt(obj, "spec.infrastructureRef")] != nil
		}
	}
	spent := map[key]bool{}
	for name, done := range expanded {
		var class clusterv1.ClusterClass
		if !done || runtime.DefaultUnstructuredConverter.FromUnstructured(m.byKey[name].Object, &class) != nil {
			continue
		}
		for _, ref := range infrastructureOf(class.Spec) {
			spent[key{name.namespace, ref.Kind, ref.Name}] = true
		}
	}
	return spent
}

func infrastructureOf(class clusterv1.ClusterClassSpec) []clusterv1.ClusterClassTemplateReference {
	refs := []clusterv1.ClusterClassTemplateReference{class.Infrastructure.TemplateRef, class.ControlPlane.MachineInfrastructure.TemplateRef}
	for _, deployment := range class.Workers.MachineDeployments {
		refs = append(refs, deployment.Infrastructure.TemplateRef)
	}
	for _, pool := range class.Workers.MachinePools {
		refs = append(refs, pool.Infrastructure.TemplateRef)
	}
	return refs
}

// Clouds returns those of which there are objects.
func (m Manifests) Clouds() (clouds []string) {
	for _, obj := range m.raw {
		if kind := obj.GroupVersionKind(); kind.Group == ec2v1.GroupVersion.Group || kind.Group == services.GroupVersion.Group {
			clouds = append(clouds, AWS)
		} else if cloud := cloudOf(kind.Kind); kind.Group == infrastructureGroup && cloud != "" {
			clouds = append(clouds, cloud)
		}
	}
	return lists.Set(clouds)
}

// cloudOf returns that of an infrastructure kind, or nothing.
func cloudOf(kind string) string {
	for _, cloud := range []string{AWS, Azure} {
		if strings.HasPrefix(strings.ToLower(kind), cloud) {
			return cloud
		}
	}
	return ""
}

// noteMissing tells of the cloud's objects that others refer to, and that are not there.
func (m Manifests) noteMissing(r *Result, cloud string) {
	for _, obj := range m.raw {
		if o, owns := ownerIn(obj); owns && cloudOf(o.infra.kind) == cloud && m.byKey[o.infra] == nil {
			r.note(keyOf(obj).String(), "%s is not in the files, so what it needs is left out.", o.infra)
		}
	}
}

// ofType returns the objects of one Go type.
func ofType[T kube.Object](m Manifests) (all []T) {
	for _, obj := range m.typed {
		if wanted, ok := obj.(T); ok {
			all = append(all, wanted)
		}
	}
	return all
}
