package aws_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func TestPauseHoldsEverythingDeletionIncluded(t *testing.T) {
	t.Parallel()
	for name, setPaused := range map[string]func(*cluster, *machine, bool){
		"Cluster": func(c *cluster, _ *machine, paused bool) {
			c.w.Patch(c.core, fmt.Sprintf(`spec: {paused: %t}`, paused))
		},
		"annotation": func(c *cluster, m *machine, paused bool) {
			value := "null"
			if paused {
				value = `""`
			}
			patch := `metadata: {annotations: {cluster.x-k8s.io/paused: ` + value + `}}`
			c.Patch(patch)
			m.Patch(patch)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c := w.cluster("")
			m := c.machine("a", "")
			setPaused(c, m, true)
			c.AwaitTrue(infrav1.PausedCondition)
			m.AwaitTrue(infrav1.PausedCondition)

			since := w.Record()
			c.Patch(`spec: {additionalTags: {team: blue}}`)
			m.Patch(`spec: {additionalTags: {team: red}}`)
			time.Sleep(harness.Lull / 2)
			m.Delete()
			c.Delete()
			time.Sleep(harness.Lull / 2)
			harness.Equal(w, "writes while paused", since().Writes(), nil)
			harness.Equal(w, "both objects are still there", c.Refresh() && m.Refresh(), true)

			setPaused(c, m, false)
			m.AwaitGone()
			c.AwaitGone()
			w.WantEmptyCloud()
		})
	}
}

func TestTheWatchFilterPicksObjects(t *testing.T) {
	const label = `metadata: {labels: {cluster.x-k8s.io/watch-filter: %s}}`
	w := newWorld(t, func(s *awscloud.Setup) { s.Manager.WatchFilter = "blue" })
	unlabelled, others, c := w.draftCluster("unlabelled", "").create(), w.draftCluster("others", "").create(), w.draftCluster("demo", "").create()
	others.Patch(fmt.Sprintf(label, "red"))
	m := c.draftMachine("a", "").create()
	c.Patch(fmt.Sprintf(label, "blue"))
	c.provisioned()
	time.Sleep(harness.Lull / 2)
	for _, ignored := range []*cluster{unlabelled, others} {
		ignored.Refresh()
		harness.Equal(w, ignored.Obj.Name+" has conditions or finalizers", append(ignored.Conditions(), ignored.Obj.Finalizers...), nil)
	}
	harness.Equal(w, "VPCs", w.IDs("vpc"), []string{c.vpcID()})
	harness.Equal(w, "instances", w.IDs("instance"), nil)

	m.Patch(fmt.Sprintf(label, "blue"))
	m.ready()
}

// allow replaces the controller identity, whose spec cannot be edited.
func (w *world) allow(spec string) {
	identity := &infrav1.AWSClusterControllerIdentity{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	remove := func() { w.Check(client.IgnoreNotFound(harness.Kube.Delete(context.Background(), identity))) }
	w.Stop()
	remove()
	harness.Overlay(w, &identity.Spec, spec)
	w.Create(identity)
	w.Cleanup(remove) // The next manager makes the default one again.
	w.Start()
}

// All worlds share the controller identity, so this test runs alone.
func TestAllowedNamespaces(t *testing.T) {
	w := newSerialWorld(t)
	selector := func(namespace string) string {
		return `allowedNamespaces: {selector: {matchLabels: {kubernetes.io/metadata.name: ` + namespace + `}}}`
	}
	w.allow(selector("another"))
	c := w.draftCluster("demo", `identityRef: {kind: AWSClusterControllerIdentity, name: default}`).create()
	c.markProvisioned()
	m := c.draftMachine("a", "").create()
	m.awaitFailure(w.Namespace, "allowedNamespaces")
	wantShutOut := func() {
		c.AwaitFalse(infrav1.PrincipalUsageAllowedCondition, infrav1.PrincipalUsageUnauthorizedReason, w.Namespace, "allowedNamespaces")
	}
	wantShutOut()
	harness.Equal(w, "calls from a namespace that is shut out", len(w.Account.Calls()), 0)

	w.allow(selector(w.Namespace))
	c.AwaitTrue(infrav1.PrincipalUsageAllowedCondition)
	w.allow(`allowedNamespaces: {selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [` + w.Namespace + `]}]}}`)
	wantShutOut()
	w.allow(`allowedNamespaces: {}`)
	c.AwaitTrue(infrav1.PrincipalUsageAllowedCondition)
	w.allow(`allowedNamespaces: {list: [another]}`)
	wantShutOut()
	w.allow(`allowedNamespaces: {list: [` + w.Namespace + `]}`)
	c.AwaitTrue(infrav1.PrincipalUsageAllowedCondition)
	m.ready()
}

func TestTheRegionDecidesWhereResourcesGo(t *testing.T) {
	w := newWorld(t)
	// All but the region are accepted, and change nothing.
	c := w.cluster(`
		region: eu-west-1
		partition: aws
		controlPlaneLoadBalancer: {disableHostsRewrite: true}
		bastion: {enabled: false, instanceType: t3.micro, ami: ami-0123456789abcdef0, allowedCIDRBlocks: [192.0.2.0/24]}`)
	m := c.machine("a", "")
	harness.Equal(w, "the provider ID", *m.Obj.Spec.ProviderID, "aws:///eu-west-1a/"+m.instanceID())
	harness.Equal(w, "instances", w.IDs("instance"), []string{m.instanceID()})
	for _, item := range w.Account.Inventory() {
		harness.Equal(w, "the region of "+item.ID, item.Region, "eu-west-1")
	}
}
