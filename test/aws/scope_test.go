package aws_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

func TestPauseHoldsEverythingDeletionIncluded(t *testing.T) {
	t.Parallel()
	for name, setPaused := range map[string]func(*cluster, *machine, bool){
		"Cluster": func(c *cluster, _ *machine, paused bool) {
			c.w.patch(c.core, fmt.Sprintf(`spec: {paused: %t}`, paused))
		},
		"annotation": func(c *cluster, m *machine, paused bool) {
			value := "null"
			if paused {
				value = `""`
			}
			patch := `metadata: {annotations: {cluster.x-k8s.io/paused: ` + value + `}}`
			c.patch(patch)
			m.patch(patch)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c := w.cluster("")
			m := c.machine("a", "")
			setPaused(c, m, true)
			c.awaitTrue(infrav1.PausedCondition)
			m.awaitTrue(infrav1.PausedCondition)

			since := w.record()
			c.patch(`spec: {additionalTags: {team: blue}}`)
			m.patch(`spec: {additionalTags: {team: red}}`)
			time.Sleep(lull / 2)
			m.delete()
			c.delete()
			time.Sleep(lull / 2)
			equal(w, "writes while paused", since().writes(), nil)
			equal(w, "both objects are still there", c.refresh() && m.refresh(), true)

			setPaused(c, m, false)
			m.awaitGone()
			c.awaitGone()
			w.wantEmptyCloud()
		})
	}
}

func TestTheWatchFilterPicksObjects(t *testing.T) {
	const label = `metadata: {labels: {cluster.x-k8s.io/watch-filter: %s}}`
	w := newWorld(t, func(s *setup) { s.manager.WatchFilter = "blue" })
	unlabelled, others, c := w.draftCluster("unlabelled", "").create(), w.draftCluster("others", "").create(), w.draftCluster("demo", "").create()
	others.patch(fmt.Sprintf(label, "red"))
	m := c.draftMachine("a", "").create()
	c.patch(fmt.Sprintf(label, "blue"))
	c.provisioned()
	time.Sleep(lull / 2)
	for _, ignored := range []*cluster{unlabelled, others} {
		ignored.refresh()
		equal(w, ignored.obj.Name+" has conditions or finalizers", append(ignored.conditions(), ignored.obj.Finalizers...), nil)
	}
	equal(w, "VPCs", w.ids("vpc"), []string{c.vpcID()})
	equal(w, "instances", w.ids("instance"), nil)

	m.patch(fmt.Sprintf(label, "blue"))
	m.ready()
}

// allow replaces the controller identity, whose spec cannot be edited.
func (w *world) allow(spec string) {
	identity := &infrav1.AWSClusterControllerIdentity{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	remove := func() { w.check(client.IgnoreNotFound(kube.Delete(context.Background(), identity))) }
	w.stop()
	remove()
	overlay(w, &identity.Spec, spec)
	w.create(identity)
	w.Cleanup(remove) // The next manager makes the default one again.
	w.start()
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
	m.awaitFailure(w.namespace, "allowedNamespaces")
	wantShutOut := func() {
		c.awaitFalse(infrav1.PrincipalUsageAllowedCondition, infrav1.PrincipalUsageUnauthorizedReason, w.namespace, "allowedNamespaces")
	}
	wantShutOut()
	equal(w, "calls from a namespace that is shut out", len(w.account.Calls()), 0)

	w.allow(selector(w.namespace))
	c.awaitTrue(infrav1.PrincipalUsageAllowedCondition)
	w.allow(`allowedNamespaces: {selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [` + w.namespace + `]}]}}`)
	wantShutOut()
	w.allow(`allowedNamespaces: {}`)
	c.awaitTrue(infrav1.PrincipalUsageAllowedCondition)
	w.allow(`allowedNamespaces: {list: [another]}`)
	wantShutOut()
	w.allow(`allowedNamespaces: {list: [` + w.namespace + `]}`)
	c.awaitTrue(infrav1.PrincipalUsageAllowedCondition)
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
	equal(w, "the provider ID", *m.obj.Spec.ProviderID, "aws:///eu-west-1a/"+m.instanceID())
	equal(w, "instances", w.ids("instance"), []string{m.instanceID()})
	for _, item := range w.account.Inventory() {
		equal(w, "the region of "+item.ID, item.Region, "eu-west-1")
	}
}
