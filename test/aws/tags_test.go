package aws_test

import (
	"fmt"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

// tagEverything sets a tag on every resource, as a billing tool would.
func (w *world) tagEverything(key, value string) {
	for _, item := range w.account.Inventory() {
		switch item.Kind {
		case "load-balancer", "target-group", "listener":
			call(w, w.elb.AddTags, elbv2.AddTagsInput{ResourceArns: []string{item.ID}, Tags: []elbtypes.Tag{{Key: &key, Value: &value}}})
		case "classic-load-balancer":
			call(w, w.classic.AddTags, elb.AddTagsInput{LoadBalancerNames: []string{*w.classicBalancer().LoadBalancerName}, Tags: []classictypes.Tag{{Key: &key, Value: &value}}})
		default:
			w.tag(item.ID, tags{key: value})
		}
	}
}

// awaitTags waits until every resource has the values. An empty value stands for no tag.
func (w *world) awaitTags(want tags) {
	w.Helper()
	eventuallyEqual(w, fmt.Sprint("the resources that lack ", want), func() []string {
		return each(where(w.account.Inventory(), func(i sandbox.Item) bool {
			for key, value := range want {
				if have, ok := i.Tags[key]; have != value || ok != (value != "") {
					return true
				}
			}
			return false
		}), func(i sandbox.Item) string { return fmt.Sprint(i.ID, i.Tags) })
	}, nil)
}

func TestTagsAreUpdatedAndRemovedAndForeignOnesStay(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"nlb", "classic"} {
		t.Run(kind, func(t *testing.T) {
			w := newWorld(t)
			c := w.cluster(`{additionalTags: {team: blue, stage: test, Name: fleet}, controlPlaneLoadBalancer: {loadBalancerType: ` + kind + `}}`)
			m := c.machine("a", "")
			m.join()
			w.awaitTags(tags{"team": "blue", "stage": "test", "Name": "fleet"})
			w.tagEverything("billing", "42")

			c.patch(`spec: {additionalTags: {team: red, stage: null, Name: null, new: "yes"}}`)
			w.awaitTags(tags{"team": "red", "stage": "", "new": "yes", "billing": "42"})
			equal(w, "the VPC's name", w.tagsOf(c.vpcID())["Name"], "demo-vpc")
			equal(w, "the instance's name", w.tagsOf(m.instanceID())["Name"], "a")

			w.tagEverything("team", "green")
			w.awaitTags(tags{"team": "red", "billing": "42"})
		})
	}
}

func TestAMachinesTagsLieOverItsClusters(t *testing.T) {
	w := newWorld(t)
	m := w.cluster(`additionalTags: {team: blue, stage: test}`).machine("a", `additionalTags: {team: red, disk: fast, `+roleTag+`: mine}`)
	values := func() []string {
		all := w.tagsOf(m.instanceID())
		return []string{"team=" + all["team"], "stage=" + all["stage"], "disk=" + all["disk"], "role=" + all[roleTag]}
	}
	equal(w, "tags", values(), []string{"team=red", "stage=test", "disk=fast", "role=node"})

	w.stop() // What is to be removed must be on record, not in memory.
	m.patch(`spec: {additionalTags: null}`)
	w.start()
	eventuallyEqual(w, "tags", values, []string{"team=blue", "stage=test", "disk=", "role=node"})
	m.await("has CAPA's record of its tags", func() bool {
		return m.obj.Annotations["sigs.k8s.io/cluster-api-provider-aws-last-applied-tags"] == `{"stage":"test","team":"blue"}`
	})
}
