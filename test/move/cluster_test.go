package move_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	controlplanev1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"
	"sigs.k8s.io/cluster-api/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	awsv1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	azurev1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/internal/move"
	"github.com/capstan-infra/capstan/test/harness/command"
)

// Each cluster has a namespace of its name, one control plane machine, and a pool of two.
const (
	harbor   = "harbor"
	marina   = "marina"
	machines = 3
)

var (
	aws, azure, core = awsv1.GroupVersion.WithKind, azurev1.GroupVersion.WithKind, clusterv1.GroupVersion.WithKind

	cloudKinds = []schema.GroupVersionKind{
		aws("AWSCluster"), aws("AWSMachine"), aws("AWSMachinePool"),
		azure("AzureCluster"), azure("AzureMachine"), azure("AzureMachinePool"), azure("AzureMachinePoolMachine"),
	}
	allKinds = append(slices.Clone(cloudKinds), core("Cluster"), core("Machine"), core("MachinePool"),
		controlplanev1.GroupVersion.WithKind("KubeadmControlPlane"), bootstrapv1.GroupVersion.WithKind("KubeadmConfig"),
		aws("AWSMachineTemplate"), azure("AzureMachineTemplate"), azure("AzureClusterIdentity"))
)

// manifest returns a cluster's objects of some kinds, or of all.
func (w *world) manifest(cluster string, kinds ...string) []unstructured.Unstructured {
	objects, err := yaml.ToUnstructured([]byte(command.Read(w.T, "testdata/"+cluster+".yaml")))
	must(w.T, err)
	for i, object := range objects {
		objects[i].SetNamespace(cmp.Or(object.GetNamespace(), cluster))
	}
	return lists.Where(objects, func(o unstructured.Unstructured) bool { return len(kinds) == 0 || slices.Contains(kinds, o.GetKind()) })
}

func (s *site) create(namespace string, objects []unstructured.Unstructured) {
	s.w.Helper()
	must(s.w.T, client.IgnoreAlreadyExists(s.Create(s.w.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})))
	for _, object := range objects {
		must(s.w.T, s.Create(s.w.Context(), object.DeepCopy()))
	}
}

func (s *site) remove(objects []unstructured.Unstructured) {
	s.w.Helper()
	for _, object := range objects {
		must(s.w.T, client.IgnoreNotFound(s.Delete(s.w.Context(), &object)))
	}
}

func (s *site) patch(object client.Object, patch string) {
	s.w.Helper()
	must(s.w.T, s.Patch(s.w.Context(), object, client.RawPatch(types.MergePatchType, []byte(patch))))
}

func (s *site) list(namespace string, kinds ...schema.GroupVersionKind) (all []unstructured.Unstructured) {
	s.w.Helper()
	for _, kind := range kinds {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(kind)
		must(s.w.T, s.List(s.w.Context(), &list, client.InNamespace(namespace)))
		all = append(all, list.Items...)
	}
	return all
}

func nameOf(object unstructured.Unstructured) string {
	return object.GetKind() + " " + object.GetName()
}

// portrait is what must be the same wherever a cluster is managed: its objects, their claims, and its Nodes.
func (s *site) portrait(cluster string) []string {
	lines := lists.Each(s.list(cluster, allKinds...), func(object unstructured.Unstructured) string {
		if ledger, err := engine.ParseLedger(object.GetAnnotations()[engine.LedgerAnnotation]); err == nil {
			return nameOf(object) + " " + ledger.Claim
		}
		return nameOf(object)
	})
	var secret corev1.Secret
	must(s.w.T, s.Get(s.w.Context(), client.ObjectKey{Namespace: cluster, Name: cluster + "-kubeconfig"}, &secret))
	config, err := clientcmd.RESTConfigFromKubeConfig(secret.Data["value"])
	must(s.w.T, err)
	workload, err := client.New(config, client.Options{})
	must(s.w.T, err)
	var nodes corev1.NodeList
	must(s.w.T, workload.List(s.w.Context(), &nodes))
	return append(lines, lists.Each(nodes.Items, func(n corev1.Node) string { return "Node " + n.Name + " " + string(n.UID) })...)
}

func (s *site) awaitReady(cluster string) {
	s.w.Helper()
	s.w.eventually(cluster+" is ready in "+s.name, func() error { return errors.Join(s.checkInfrastructure(cluster), s.checkCore(cluster)) })
}

func (s *site) checkInfrastructure(cluster string) (err error) {
	for _, object := range s.list(cluster, cloudKinds...) {
		if ready := conditionOf(object, "Ready"); !strings.HasPrefix(ready, "True") {
			err = errors.Join(err, fmt.Errorf("%s is not ready: %s", nameOf(object), ready))
		}
		if prefix, _, _ := unstructured.NestedString(object.Object, "spec", "cloudInit", "secretPrefix"); prefix != "" {
			err = errors.Join(err, fmt.Errorf("%s still has its bootstrap data", nameOf(object)))
		}
	}
	return err
}

func conditionOf(object unstructured.Unstructured, kind string) string {
	c, err := conditions.UnstructuredGet(&object, kind)
	if c == nil {
		return fmt.Sprint("missing ", err)
	}
	return fmt.Sprint(c.Status, " ", c.Reason, " ", c.Message)
}

func (s *site) checkCore(name string) error {
	var cluster clusterv1.Cluster
	var all clusterv1.MachineList
	var pool clusterv1.MachinePool
	ctx := s.w.Context()
	if err := errors.Join(s.Get(ctx, client.ObjectKey{Namespace: name, Name: name}, &cluster), s.List(ctx, &all, client.InNamespace(name)),
		s.Get(ctx, client.ObjectKey{Namespace: name, Name: "pool"}, &pool)); err != nil {
		return err
	}
	joined := lists.Where(all.Items, func(m clusterv1.Machine) bool { return m.Status.NodeRef.IsDefined() })
	switch {
	case cluster.Spec.Paused != nil || cluster.Annotations[move.RouteAnnotation] != "":
		return fmt.Errorf("the move has left its traces on %+v", cluster.ObjectMeta)
	case !conditions.IsTrue(&cluster, clusterv1.ClusterAvailableCondition):
		return fmt.Errorf("the Cluster is not available: %s", conditions.GetMessage(&cluster, clusterv1.ClusterAvailableCondition))
	case len(all.Items) != machines || len(joined) != machines || len(pool.Status.NodeRefs) != machines-1:
		return fmt.Errorf("%d of %d Machines have a Node, and the pool has %d", len(joined), len(all.Items), len(pool.Status.NodeRefs))
	}
	return nil
}

// awaitEmpty waits until none of a cluster's objects is left, nor a Secret but the user's own.
func (s *site) awaitEmpty(cluster string) {
	s.w.Helper()
	s.w.eventually(s.name+" has nothing of "+cluster, func() error {
		left := lists.Each(s.list(cluster, append(slices.Clone(allKinds), corev1.SchemeGroupVersion.WithKind("Secret"))...), nameOf)
		if left = lists.Without(left, []string{"Secret credentials"}); len(left) > 0 {
			return fmt.Errorf("it has %v", left)
		}
		return nil
	})
}
