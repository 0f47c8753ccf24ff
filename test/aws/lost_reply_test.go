package aws_test

import (
	"fmt"
	"testing"
)

// scenario is a cluster's life. A new resource is covered once some scenario's specs ask for it.
type scenario struct{ name, cluster, controlPlane, worker string }

var scenarios = []scenario{
	{name: "nlb", cluster: `network: {vpc: {availabilityZoneUsageLimit: 2}}`},
	{name: "classic", cluster: `controlPlaneLoadBalancer: {loadBalancerType: classic}`},
}

// live takes a cluster from creation to deletion, and returns the cloud's fingerprint from when all was up.
func (s scenario) live(w *world) []string {
	w.Helper()
	c := w.cluster(s.cluster)
	controlPlane := c.draftMachine("control-plane", s.controlPlane).inControlPlane().create()
	worker := c.machine("worker", s.worker)
	controlPlane.ready()
	worker.join() // The other never joins, so its bootstrap data is left for the deletion.
	up := w.fingerprint()

	// One by one, since machines that go together may or may not share a call.
	worker.remove()
	controlPlane.drain()
	controlPlane.remove()
	c.remove()
	w.wantEmptyCloud()
	return up
}

func TestLosingTheReplyToAnyWriteChangesNothing(t *testing.T) {
	t.Parallel()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			undisturbed := newWorld(t)
			want := s.live(undisturbed)
			undisturbed.stop()
			for _, lost := range numbered(calls(undisturbed.account.Calls()).writes()) {
				t.Run(fmt.Sprintf("%s-%d", lost.action, lost.nth), func(t *testing.T) {
					w := newWorld(t)
					came := w.crashAt(lost)
					equal(w, "the cloud when all is up", s.live(w), want)
					if !came() {
						t.Error("this run never made the write, so it proves nothing; make the scenario's writes the same in every run")
					}
				})
			}
		})
	}
}

func numbered(actions []string) []write {
	seen := map[string]int32{}
	return each(actions, func(action string) write {
		seen[action]++
		return write{action, seen[action]}
	})
}
