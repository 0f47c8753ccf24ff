package aws_test

import (
	"fmt"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

// versions returns the resourceVersion of each AWSCluster and AWSMachine.
func (w *world) versions() []string {
	var clusters infrav1.AWSClusterList
	var machines infrav1.AWSMachineList
	w.check(kube.List(w.Context(), &clusters, client.InNamespace(w.namespace)))
	w.check(kube.List(w.Context(), &machines, client.InNamespace(w.namespace)))
	return append(
		each(clusters.Items, func(c infrav1.AWSCluster) string { return c.Name + "@" + c.ResourceVersion }),
		each(machines.Items, func(m infrav1.AWSMachine) string { return m.Name + "@" + m.ResourceVersion })...)
}

// resync restarts the manager once nothing changes any more, and requires that the new one writes nothing anywhere.
// It returns that manager's calls.
func (w *world) resync() calls {
	w.Helper()
	var versions []string
	w.eventually("the objects have settled", func() bool {
		before := fmt.Sprint(w.versions())
		time.Sleep(lull)
		versions = w.versions()
		return fmt.Sprint(versions) == before
	})
	w.stop()
	since := w.record()
	w.start()
	// The poller repeats only the reads of passes that have ended.
	w.eventually("the new manager has read the cloud twice", func() bool { return len(since().of("DescribeRouteTables")) >= 2 })
	time.Sleep(lull / 2)
	equal(w, "writes after a restart", since().writes(), nil)
	equal(w, "resource versions after a restart", w.versions(), versions)
	return since()
}

func TestARestartWritesNothing(t *testing.T) {
	t.Parallel()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			w := newWorld(t)
			s.rise(w)
			w.resync()
		})
	}
}

func TestReadsDoNotGrowWithMachines(t *testing.T) {
	const count = 30
	// With the usual tick, a slow machine cannot add a sweep for every few seconds that it takes.
	w := newWorld(t, func(s *setup) { s.manager.PollTick = time.Second })
	c := w.cluster("")
	var machines []*machine
	for i := range count {
		machines = append(machines, c.draftMachine(fmt.Sprint("m", i), "").create())
	}
	for _, m := range machines {
		m.ready()
	}
	all := calls(w.account.Calls())
	equal(w, "launches", len(all.of("RunInstances")), count)
	equal(w, "image lookups", len(all.of("DescribeImages")), 1)

	w.stop()
	for _, m := range machines {
		w.patchStatus(m.obj, `{ready: false}`) // Its return shows that the machine has had a pass.
	}
	since := w.record()
	w.start()
	for _, m := range machines {
		m.ready()
	}
	equal(w, "writes", since().writes(), nil)
	reads := map[string]int{}
	for _, c := range since() {
		if reads[c.Action]++; reads[c.Action] == count/2 {
			t.Errorf("a pass over %d machines calls %s %d times", count, c.Action, len(since().of(c.Action)))
		}
	}
}
