package aws_test

import (
	"fmt"
	"testing"
	"time"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

type machineTemplate struct {
	object[infrav1.AWSMachineTemplate, *infrav1.AWSMachineTemplate]
}

func (w *world) draftTemplate(name, spec string) *machineTemplate {
	w.Helper()
	t := &machineTemplate{}
	t.object = handle(w, &infrav1.AWSMachineTemplate{ObjectMeta: w.Meta(name)})
	harness.Overlay(w, &t.Obj.Spec.Template.Spec, spec)
	return t
}

func (t *machineTemplate) of(c *cluster) *machineTemplate {
	t.CreateUnder(c.core)
	return t
}

// node waits for the status, and returns it in a line.
func (t *machineTemplate) node() string {
	t.w.Helper()
	t.Await("describes its node", func() bool { return t.Obj.Status.NodeInfo != nil })
	capacity, node := t.Obj.Status.Capacity, t.Obj.Status.NodeInfo
	return fmt.Sprintf("%s/%s cpu=%s memory=%s gpu=%s", node.OperatingSystem, node.Architecture, capacity.Cpu(), capacity.Memory(), capacity.Name("nvidia.com/gpu", ""))
}

func TestATemplateDescribesItsNode(t *testing.T) {
	w := newWorld(t)
	tenant := w.tenant("tenant")
	windows := tenant.AddImage(region, sandbox.Image{Name: "server-2025", Platform: "windows"})
	labelled := w.draftTemplate("labelled", `instanceType: m7g.xlarge`)
	labelled.Obj.Labels = map[string]string{clusterv1.ClusterNameLabel: "demo"}
	w.Create(labelled.Obj)
	labelled.AwaitFalse(infrav1.ReadyCondition, infrav1.WaitingForClusterInfrastructureReason, "demo")
	ofAClass := w.draftTemplate("of-a-class", `instanceType: t3.large`)
	w.Create(ofAClass.Obj)

	c := w.draftCluster("demo", w.draftStatic("keys", "tenant", toAll).create().spec()).create()
	templates := map[*machineTemplate]string{
		labelled: "linux/arm64 cpu=4 memory=16Gi gpu=0",
		w.draftTemplate("gpu", `instanceType: g4dn.xlarge`).of(c):                                "linux/amd64 cpu=4 memory=16Gi gpu=1",
		w.draftTemplate("image", `{instanceType: t3.nano, ami: {id: `+windows+`}}`).of(c):        "windows/amd64 cpu=2 memory=512Mi gpu=0",
		w.draftTemplate("os", `{instanceType: t3.large, imageLookupBaseOS: windows-2022}`).of(c): "windows/amd64 cpu=2 memory=8Gi gpu=0",
	}
	for template, want := range templates {
		harness.Equal(w, "the node of "+template.Obj.Name, template.node(), want)
		harness.Equal(w, "its conditions", template.Conditions(), []string{"Paused=False"})
		harness.Equal(w, "its finalizers and annotations", len(template.Obj.Finalizers)+len(template.Obj.Annotations), 0)
	}
	unknown := w.draftTemplate("unknown", `instanceType: z9.huge`).of(c)
	unknown.AwaitFalse(infrav1.ReadyCondition, "CapacityUnknown", "instanceType", "z9.huge")
	unknown.Remove()
	harness.Equal(w, "calls with the controller's own credentials", w.Account.Calls(), nil)

	w.Stop()
	asked := len(awscloud.Calls(tenant.Calls()).Of("DescribeInstanceTypes"))
	w.Start()
	w.draftTemplate("last", `instanceType: t3.small`).of(c).node()
	time.Sleep(harness.Lull / 2)
	harness.Equal(w, "questions after a restart", len(awscloud.Calls(tenant.Calls()).Of("DescribeInstanceTypes"))-asked, 1)
	templates[ofAClass] = ""
	for template := range templates {
		version := template.Obj.ResourceVersion
		template.Refresh()
		harness.Equal(w, "the version of "+template.Obj.Name, template.Obj.ResourceVersion, version)
	}
}

func TestATemplateHonoursPauseAndTheWatchFilter(t *testing.T) {
	w := newWorld(t, func(s *awscloud.Setup) { s.Manager.WatchFilter = "blue" })
	c := w.draftCluster("demo", "")
	c.core.Spec.Paused = new(true)
	c.create()
	w.Restart() // so that the manager is sure to know of the pause before the templates
	ignored, watched := w.draftTemplate("ignored", `instanceType: t3.large`).of(c), w.draftTemplate("watched", `instanceType: t3.large`).of(c)
	watched.Patch(`metadata: {labels: {cluster.x-k8s.io/watch-filter: blue}}`)
	watched.AwaitTrue(infrav1.PausedCondition)
	harness.Equal(w, "calls while paused", w.Account.Calls(), nil)

	w.Patch(c.core, `spec: {paused: false}`)
	harness.Equal(w, "the node", watched.node(), "linux/amd64 cpu=2 memory=8Gi gpu=0")
	ignored.Refresh()
	harness.Equal(w, "the status without the label", ignored.Obj.Status, infrav1.AWSMachineTemplateStatus{})
}

// Cluster API reads a template's metadata, so all that Capstan owes is to keep it.
func TestTemplatesKeepTheirMetadata(t *testing.T) {
	const template = `template: {metadata: {labels: {team: blue}, annotations: {note: kept}}, spec: {%s}}`
	w := newWorld(t)
	machines, clusters := &infrav1.AWSMachineTemplate{ObjectMeta: w.Meta("a")}, &infrav1.AWSClusterTemplate{ObjectMeta: w.Meta("a")}
	harness.Overlay(w, &machines.Spec, fmt.Sprintf(template, "instanceType: t3.large"))
	harness.Overlay(w, &clusters.Spec, fmt.Sprintf(template, "region: us-east-1"))
	want := *machines.Spec.Template.ObjectMeta.DeepCopy()
	w.Create(machines)
	w.Create(clusters)
	harness.Equal(w, "the machines' metadata", machines.Spec.Template.ObjectMeta, want)
	harness.Equal(w, "the clusters' metadata", clusters.Spec.Template.ObjectMeta, want)
}
