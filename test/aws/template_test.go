package aws_test

import (
	"fmt"
	"testing"
	"time"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

type machineTemplate struct {
	object[infrav1.AWSMachineTemplate, *infrav1.AWSMachineTemplate]
}

func (w *world) draftTemplate(name, spec string) *machineTemplate {
	w.Helper()
	t := &machineTemplate{}
	t.object = handle(w, &infrav1.AWSMachineTemplate{ObjectMeta: w.meta(name)})
	overlay(w, &t.obj.Spec.Template.Spec, spec)
	return t
}

func (t *machineTemplate) of(c *cluster) *machineTemplate {
	t.createUnder(c.core)
	return t
}

// node waits for the status, and returns it in a line.
func (t *machineTemplate) node() string {
	t.w.Helper()
	t.await("describes its node", func() bool { return t.obj.Status.NodeInfo != nil })
	capacity, node := t.obj.Status.Capacity, t.obj.Status.NodeInfo
	return fmt.Sprintf("%s/%s cpu=%s memory=%s gpu=%s", node.OperatingSystem, node.Architecture, capacity.Cpu(), capacity.Memory(), capacity.Name("nvidia.com/gpu", ""))
}

func TestATemplateDescribesItsNode(t *testing.T) {
	w := newWorld(t)
	tenant := w.tenant("tenant")
	windows := tenant.AddImage(region, sandbox.Image{Name: "server-2025", Platform: "windows"})
	labelled := w.draftTemplate("labelled", `instanceType: m7g.xlarge`)
	labelled.obj.Labels = map[string]string{clusterv1.ClusterNameLabel: "demo"}
	w.create(labelled.obj)
	labelled.awaitFalse(infrav1.ReadyCondition, infrav1.WaitingForClusterInfrastructureReason, "demo")
	ofAClass := w.draftTemplate("of-a-class", `instanceType: t3.large`)
	w.create(ofAClass.obj)

	c := w.draftCluster("demo", w.draftStatic("keys", "tenant", toAll).create().spec()).create()
	templates := map[*machineTemplate]string{
		labelled: "linux/arm64 cpu=4 memory=16Gi gpu=0",
		w.draftTemplate("gpu", `instanceType: g4dn.xlarge`).of(c):                                "linux/amd64 cpu=4 memory=16Gi gpu=1",
		w.draftTemplate("image", `{instanceType: t3.nano, ami: {id: `+windows+`}}`).of(c):        "windows/amd64 cpu=2 memory=512Mi gpu=0",
		w.draftTemplate("os", `{instanceType: t3.large, imageLookupBaseOS: windows-2022}`).of(c): "windows/amd64 cpu=2 memory=8Gi gpu=0",
	}
	for template, want := range templates {
		equal(w, "the node of "+template.obj.Name, template.node(), want)
		equal(w, "its conditions", template.conditions(), []string{"Paused=False"})
		equal(w, "its finalizers and annotations", len(template.obj.Finalizers)+len(template.obj.Annotations), 0)
	}
	unknown := w.draftTemplate("unknown", `instanceType: z9.huge`).of(c)
	unknown.awaitFalse(infrav1.ReadyCondition, "CapacityUnknown", "instanceType", "z9.huge")
	unknown.remove()
	equal(w, "calls with the controller's own credentials", w.account.Calls(), nil)

	w.stop()
	asked := len(calls(tenant.Calls()).of("DescribeInstanceTypes"))
	w.start()
	w.draftTemplate("last", `instanceType: t3.small`).of(c).node()
	time.Sleep(lull / 2)
	equal(w, "questions after a restart", len(calls(tenant.Calls()).of("DescribeInstanceTypes"))-asked, 1)
	templates[ofAClass] = ""
	for template := range templates {
		version := template.obj.ResourceVersion
		template.refresh()
		equal(w, "the version of "+template.obj.Name, template.obj.ResourceVersion, version)
	}
}

func TestATemplateHonoursPauseAndTheWatchFilter(t *testing.T) {
	w := newWorld(t, func(s *setup) { s.manager.WatchFilter = "blue" })
	c := w.draftCluster("demo", "")
	c.core.Spec.Paused = new(true)
	c.create()
	w.restart() // so that the manager is sure to know of the pause before the templates
	ignored, watched := w.draftTemplate("ignored", `instanceType: t3.large`).of(c), w.draftTemplate("watched", `instanceType: t3.large`).of(c)
	watched.patch(`metadata: {labels: {cluster.x-k8s.io/watch-filter: blue}}`)
	watched.awaitTrue(infrav1.PausedCondition)
	equal(w, "calls while paused", w.account.Calls(), nil)

	w.patch(c.core, `spec: {paused: false}`)
	equal(w, "the node", watched.node(), "linux/amd64 cpu=2 memory=8Gi gpu=0")
	ignored.refresh()
	equal(w, "the status without the label", ignored.obj.Status, infrav1.AWSMachineTemplateStatus{})
}

// Cluster API reads a template's metadata, so all that Capstan owes is to keep it.
func TestTemplatesKeepTheirMetadata(t *testing.T) {
	const template = `template: {metadata: {labels: {team: blue}, annotations: {note: kept}}, spec: {%s}}`
	w := newWorld(t)
	machines, clusters := &infrav1.AWSMachineTemplate{ObjectMeta: w.meta("a")}, &infrav1.AWSClusterTemplate{ObjectMeta: w.meta("a")}
	overlay(w, &machines.Spec, fmt.Sprintf(template, "instanceType: t3.large"))
	overlay(w, &clusters.Spec, fmt.Sprintf(template, "region: us-east-1"))
	want := *machines.Spec.Template.ObjectMeta.DeepCopy()
	w.create(machines)
	w.create(clusters)
	equal(w, "the machines' metadata", machines.Spec.Template.ObjectMeta, want)
	equal(w, "the clusters' metadata", clusters.Spec.Template.ObjectMeta, want)
}
