package aws_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/iam"
	"github.com/capstan-infra/capstan/internal/lists"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

// exampleSetups make what an example says that the user brings. Each returns the manifest as the user would edit it,
// and a check of the example's point.
var exampleSetups = map[string]func(w *world, manifest string) (edited string, check func()){
	"own-vpc.yaml": func(w *world, manifest string) (string, func()) {
		n := w.addNetwork()
		w.Tag(n.private, tags{"tier": "app"})
		monitoring := w.addGroup(n.vpc, "monitoring", nil)
		ids := strings.NewReplacer("vpc-0123456789abcdef0", n.vpc, "subnet-0aaaaaaaaaaaaaaaa", n.public, "subnet-0bbbbbbbbbbbbbbbb", n.private)
		return ids.Replace(manifest), func() {
			harness.Equal(w, "the machine's subnet", *w.instanceWith("instance.group-id", monitoring).SubnetId, n.private)
		}
	},
	"fips-image.yaml": func(w *world, manifest string) (string, func()) {
		publish := func(date, stage string) string {
			return w.Account.AddImage(region, sandbox.Image{
				Name: "fips-ubuntu-24.04-v1.33.0-fips.0-" + date, Tags: tags{"kubernetes": "1.33.0+fips.0", "stage": stage},
			})
		}
		released := publish("20260101", "released")
		publish("20260202", "candidate")
		return manifest, func() { harness.Equal(w, "the image", *w.instanceWith("tag:Name", "fips-worker").ImageId, released) }
	},
}

func (w *world) instanceWith(name, value string) types.Instance {
	w.Helper()
	found := awscloud.Call(w, w.EC2.DescribeInstances, ec2.DescribeInstancesInput{Filters: awscloud.Filter(name, value)})
	return harness.Only(w, fmt.Sprintf("instance with %s=%s", name, value), found.Reservations).Instances[0]
}

// The world enforces CAPA's stock policy too.
func TestEveryExampleLivesItsWholeLifeUnderItsPolicy(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("../../examples/aws/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no examples: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			w := newWorld(t)
			content, err := os.ReadFile(path)
			w.Check(err)
			manifest, check := string(content), func() {}
			if bring := exampleSetups[filepath.Base(path)]; bring != nil {
				manifest, check = bring(w, manifest)
			}
			brought, objects := w.Everything(), awscloud.Decode(w, w.Namespace, manifest)
			w.Obey(awscloud.PolicyOf(w, iam.NewPolicy(w.permissionsOf(objects))))
			e := w.applyExample(withMachines(w, objects))
			e.awaitReady()
			check()

			w.resync() // It also waits until the objects have settled.
			versions := e.versions()
			w.resync()
			harness.Equal(w, "resource versions after a restart", e.versions(), versions)

			e.loseLedgers()
			e.retag("{team: blue, stage: one}", "blue one")
			e.retag("{team: red, stage: null}", "red ")
			e.remove()
			harness.Equal(w, "what is left", w.Everything(), brought)
			harness.Equal(w, "denied calls", lists.Where(w.Account.Calls(), func(c sandbox.Call) bool { return containsAny(c.ErrorCode, "Unauthorized", "AccessDenied") }), nil)
		})
	}
}

// withMachines plays the controllers of Cluster API that make machines: each of their objects becomes one machine.
func withMachines(w *world, objects []*unstructured.Unstructured) (all []*unstructured.Unstructured) {
	const machine = `
{apiVersion: v1, kind: Secret, metadata: {name: %[1]s}, stringData: {value: "#cloud-config"}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: %[1]s, labels: {%[2]s: ""}}
spec:
  clusterName: %[3]s
  version: v1.33.0
  bootstrap: {dataSecretName: %[1]s}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachine, name: %[1]s}
---
{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachine, metadata: {name: %[1]s}, spec: %[4]s}`
	named := func(kind, name string) *unstructured.Unstructured {
		return harness.Only(w, kind, lists.Where(objects, func(o *unstructured.Unstructured) bool {
			return o.GetKind() == kind && (name == "" || o.GetName() == name)
		}))
	}
	clone := func(owner *unstructured.Unstructured, path, label string) {
		name, _, _ := unstructured.NestedString(owner.Object, "spec", path, "spec", "infrastructureRef", "name")
		template, cluster := named("AWSMachineTemplate", name), named("Cluster", "").GetName()
		template.SetLabels(map[string]string{clusterv1.ClusterNameLabel: cluster})
		spec, _, _ := unstructured.NestedMap(template.Object, "spec", "template", "spec")
		all = append(all, awscloud.Decode(w, w.Namespace, fmt.Sprintf(machine, name, label, cluster, engine.JSON(spec)))...)
	}
	for _, obj := range objects {
		switch obj.GetKind() {
		case "KubeadmControlPlane":
			clone(obj, "machineTemplate", clusterv1.MachineControlPlaneLabel)
		case "MachineDeployment":
			clone(obj, "template", clusterv1.MachineDeploymentNameLabel)
		case "KubeadmConfigTemplate", "MachineHealthCheck":
		default:
			all = append(all, obj)
		}
	}
	return all
}

// example is the objects of a manifest, by kind and name.
type example struct {
	w       *world
	objects map[string]*unstructured.Unstructured
	// owners has the Cluster API object that refers to each of Capstan's.
	owners map[*unstructured.Unstructured]*unstructured.Unstructured
}

// applyExample creates objects, and links them as Cluster API would.
func (w *world) applyExample(objects []*unstructured.Unstructured) example {
	e := example{w, map[string]*unstructured.Unstructured{}, map[*unstructured.Unstructured]*unstructured.Unstructured{}}
	for _, obj := range objects {
		w.Check(harness.Kube.Create(w.Context(), obj, client.FieldValidation(metav1.FieldValidationStrict)))
		e.objects[obj.GetKind()+"/"+obj.GetName()] = obj
	}
	for _, obj := range e.objects {
		if infra := e.infrastructureOf(obj); infra != nil {
			e.adopt(obj, infra)
		}
	}
	return e
}

func (e example) infrastructureOf(obj *unstructured.Unstructured) *unstructured.Unstructured {
	direct, _, _ := unstructured.NestedStringMap(obj.Object, "spec", "infrastructureRef")
	ofPool, _, _ := unstructured.NestedStringMap(obj.Object, "spec", "template", "spec", "infrastructureRef")
	return cmp.Or(e.objects[direct["kind"]+"/"+direct["name"]], e.objects[ofPool["kind"]+"/"+ofPool["name"]])
}

func (e example) adopt(owner, infra *unstructured.Unstructured) {
	cluster, _, _ := unstructured.NestedString(owner.Object, "spec", "clusterName")
	labels := map[string]string{clusterv1.ClusterNameLabel: cmp.Or(cluster, owner.GetName())}
	maps.Copy(labels, owner.GetLabels())
	label := func(obj *unstructured.Unstructured, owners ...metav1.OwnerReference) {
		patch := client.MergeFrom(obj.DeepCopy())
		obj.SetLabels(labels)
		obj.SetOwnerReferences(owners)
		e.w.Check(harness.Kube.Patch(e.w.Context(), obj, patch))
	}
	label(owner)
	label(infra, *metav1.NewControllerRef(owner, owner.GroupVersionKind()))
	e.owners[infra] = owner
	e.w.Reports = append(e.w.Reports, func() string { return fmt.Sprint(infra.GetName(), ": ", infra.Object["status"]) })
}

func (e example) refresh(obj *unstructured.Unstructured) *unstructured.Unstructured {
	e.w.Check(harness.Kube.Get(e.w.Context(), client.ObjectKeyFromObject(obj), obj))
	return obj
}

// awaitReady waits for all of Capstan's objects, and tells each Cluster once its infrastructure is there.
func (e example) awaitReady() {
	waiting := maps.Clone(e.owners)
	e.w.Eventually("the example is ready", func() bool {
		for infra, owner := range waiting {
			if ready, _, _ := unstructured.NestedBool(e.refresh(infra).Object, "status", "ready"); !ready {
				continue
			}
			if delete(waiting, infra); owner.GetKind() == "Cluster" {
				e.w.PatchStatus(owner, `{initialization: {infrastructureProvisioned: true}}`)
			}
		}
		return len(waiting) == 0
	})
}

func (e example) versions() (lines []string) {
	for name, obj := range e.objects {
		lines = append(lines, name+"@"+e.refresh(obj).GetResourceVersion())
	}
	return lines
}
