// Package orphans_test runs `capstan orphans` as a user would, against real managers and the simulated clouds.
//
// The command reads all namespaces, so the stories share one API server and run in turn.
package orphans_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/yaml"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/command"
)

const (
	exitFound = 3
	// foreignClaim has a mint that is no management cluster's here.
	foreignClaim = "0badc0de0123456789abcdef"
	// escapes would clear a terminal, and turn the rest of the line around.
	escapes = "\u009b2J\u202e"
)

type (
	tags   = map[string]string
	object = harness.Object[unstructured.Unstructured, *unstructured.Unstructured]
)

func TestMain(m *testing.M) { command.Main(m) }

func TestOrphans(t *testing.T) {
	plane := harness.StartPlane(t)
	kubeconfig := plane.KubeconfigPath()
	t.Run("a cluster without the CRDs is refused", func(t *testing.T) {
		user{t, kubeconfig, nil}.start("--region", "us-east-1").Fails("is no management cluster")
	})
	command.Must(t, harness.InstallAll(t.Context(), plane))
	t.Run("refusals", func(t *testing.T) { refusals(t, kubeconfig) })
	t.Run("AWS", func(t *testing.T) { awsStory(t, kubeconfig) })
	t.Run("Azure", func(t *testing.T) { azureStory(t, kubeconfig) })
}

// refusals runs with every cloud's address pointing at a trap.
func refusals(t *testing.T, kubeconfig string) {
	refused := func(p *command.Process, words ...string) {
		t.Helper()
		p.Fails(words...)
		harness.Equal(t, "standard output", p.Stdout(), "")
	}
	refused(command.Start(t, "orphans"), "found no management cluster")
	u := user{t, kubeconfig, nil}
	refused(u.start("-n", "default"), "--namespace would make orphans")
	refused(u.start("--delete", "--yes"), "needs either IDs or --cluster")
	refused(u.start("i-0123"), "only for --delete")
	refused(u.start("--region", "example.com/"), "not the name of a region")
	refused(u.start("--cloud", "azure"), "nowhere to search")

	config, err := clientcmd.LoadFromFile(kubeconfig)
	command.Must(t, err)
	for _, credentials := range config.AuthInfos {
		credentials.Impersonate = harness.ServiceAccount // It may list the AWS kinds, and no others.
	}
	limited, err := clientcmd.Write(*config)
	command.Must(t, err)
	refused(user{t, command.WriteTemp(t, string(limited)), nil}.start("--delete", "--yes", "--cluster", "demo"), "could not read every object", "forbidden")

	damaged := parse(t, `{apiVersion: ec2.services.k8s.aws/v1alpha1, kind: ElasticIPAddress, metadata: {namespace: default, name: damaged}, spec: {}}`)
	damaged.SetAnnotations(tags{engine.LedgerAnnotation: "{"})
	command.Must(t, harness.Kube.Create(t.Context(), damaged))
	refused(u.start("-o", "json"), "could not read every object", "ElasticIPAddress default/damaged", "is damaged")
	command.Must(t, harness.Kube.Delete(t.Context(), damaged))
}

// user runs the command.
type user struct {
	*testing.T
	kubeconfig string
	env        []string
}

func (u user) arguments(args []string) []string {
	return append([]string{"orphans", "--kubeconfig", u.kubeconfig}, args...)
}

func (u user) start(args ...string) *command.Process {
	return command.StartWith(u.T, u.env, u.arguments(args)...)
}

// answering starts a deletion, runs meanwhile once it asks, and types the answer.
func (u user) answering(answer string, meanwhile func(), args ...string) *command.Process {
	p, stdin := command.StartReading(u.T, u.env, u.arguments(args)...)
	p.Await("Type yes")
	meanwhile()
	_, err := fmt.Fprintln(stdin, answer)
	command.Must(u, err)
	return p
}

type report struct {
	Complete bool
	Orphans  []struct {
		ID, Standing, Age, Cluster string
		Evidence                   []string
	}
	OtherManagers []struct {
		Cluster   string
		Resources int
	}
}

func (u user) report(code int, args ...string) (r report) {
	u.Helper()
	p := u.start(append(args, "-o", "json")...)
	p.Exits(code)
	command.Must(u, json.Unmarshal([]byte(p.Stdout()), &r))
	u.wantInert(p)
	return r
}

func (u user) wantInert(p *command.Process) {
	u.Helper()
	if strings.ContainsAny(p.Output(), "\x1b\u009b\u202e") {
		u.Errorf("the output has a control character: %q", p.Output())
	}
}

func (r report) standings() tags {
	standings := tags{}
	for _, o := range r.Orphans {
		standings[o.ID] = o.Standing
	}
	return standings
}

func parse(t testing.TB, manifest string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{}
	command.Must(t, yaml.Unmarshal(harness.Untab(manifest), obj))
	return obj
}

// fleet makes objects, and plays the part of Cluster API's controllers.
type fleet struct {
	*harness.World
	// made has the objects by their cluster.
	made map[string][]*object
}

func (f fleet) create(cluster, manifest string, owner *object) *object {
	f.Helper()
	o := &object{World: f.World, Obj: parse(f, manifest)}
	o.Obj.SetNamespace(f.Namespace)
	if cluster != "" {
		o.Obj.SetLabels(tags{"cluster.x-k8s.io/cluster-name": cluster})
	}
	if owner != nil {
		o.Obj.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner.Obj, owner.Obj.GroupVersionKind())})
	}
	f.Create(o.Obj)
	f.Reports, f.made[cluster] = append(f.Reports, o.Report), append(f.made[cluster], o)
	return o
}

func infraRef(kind, name string) string {
	return fmt.Sprintf("{apiGroup: infrastructure.cluster.x-k8s.io, kind: %s, name: %s}", kind, name)
}

func infra(kind, name, spec string) string {
	version := "v1beta2"
	if strings.HasPrefix(kind, "Azure") {
		version = "v1beta1"
	}
	return fmt.Sprintf("{apiVersion: infrastructure.cluster.x-k8s.io/%s, kind: %s, metadata: {name: %s}, spec: %s}", version, kind, name, spec)
}

func core(kind, name, spec string) string {
	return fmt.Sprintf("{apiVersion: cluster.x-k8s.io/v1beta2, kind: %s, metadata: {name: %s}, spec: %s}", kind, name, spec)
}

// clusters makes a cluster of each name, with one machine and one pool, and waits for them.
func (f fleet) clusters(cloud, clusterSpec, machineSpec, poolSpec string, names ...string) {
	f.create("", `{apiVersion: v1, kind: Secret, metadata: {name: bootstrap}, stringData: {format: cloud-config, value: "#cloud-config"}}`, nil)
	var cores, infras, members []*object
	for i, name := range names {
		cores = append(cores, f.create(name, core("Cluster", name, "{infrastructureRef: "+infraRef(cloud+"Cluster", name)+"}"), nil))
		infras = append(infras, f.create(name, infra(cloud+"Cluster", name, clusterSpec), cores[i]))
	}
	for i, name := range names {
		infras[i].Await("is ready", func() bool { return isReady(infras[i]) })
		f.PatchStatus(cores[i].Obj, `{initialization: {infrastructureProvisioned: true}}`)
		spec := func(kind, member string) string {
			return fmt.Sprintf("{clusterName: %s, version: v1.33.0, bootstrap: {dataSecretName: bootstrap}, infrastructureRef: %s}", name, infraRef(kind, member))
		}
		worker, pool := name+"-worker", name+"-pool"
		machine := f.create(name, core("Machine", worker, spec(cloud+"Machine", worker)), nil)
		machinePool := f.create(name, core("MachinePool", pool, fmt.Sprintf("{clusterName: %s, replicas: 2, template: {spec: %s}}", name, spec(cloud+"MachinePool", pool))), nil)
		members = append(members, f.create(name, infra(cloud+"Machine", worker, machineSpec), machine), f.create(name, infra(cloud+"MachinePool", pool, poolSpec), machinePool))
	}
	for _, member := range members {
		member.Await("has its machines", func() bool {
			ids, _, _ := unstructured.NestedStringSlice(member.Obj.Object, "spec", "providerIDList")
			return len(ids) == 2 || isReady(member) && !strings.HasSuffix(member.Obj.GetKind(), "Pool")
		})
	}
}

func isReady(o *object) bool {
	ready, _, _ := unstructured.NestedBool(o.Obj.Object, "status", "ready")
	return ready
}

func text(o *object, fields ...string) string {
	o.Refresh()
	value, _, _ := unstructured.NestedString(o.Obj.Object, fields...)
	return value
}

func (f fleet) find(cluster, kind string) *object {
	return harness.Only(f, kind, lists.Where(f.made[cluster], func(o *object) bool { return o.Obj.GetKind() == kind }))
}

// lose removes objects as someone does who takes their finalizers off. The manager must be down.
func (f fleet) lose(objects ...*object) {
	for _, o := range objects {
		o.Patch(`metadata: {finalizers: null}`)
		o.Remove()
	}
}

// loseCluster also removes the objects that the manager made for the members of its pool.
func (f fleet) loseCluster(name, memberKind string) {
	f.lose(f.made[name]...)
	members := &unstructured.UnstructuredList{}
	members.SetGroupVersionKind(parse(f, infra(memberKind, "any", "{}")).GroupVersionKind())
	f.Check(harness.Kube.List(f.Context(), members))
	for _, member := range members.Items {
		if member.GetLabels()["cluster.x-k8s.io/cluster-name"] == name {
			f.lose(&object{World: f.World, Obj: &member})
		}
	}
}

// wantGone requires that exactly these IDs have left an inventory.
func wantGone(t testing.TB, before, after []string, ids ...string) {
	t.Helper()
	harness.Equal(t, "what is left in the cloud", slices.Sorted(slices.Values(after)), slices.Sorted(slices.Values(lists.Without(before, ids))))
}
