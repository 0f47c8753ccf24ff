package aws_test

import (
	"testing"
	"time"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

func TestObjectsOfEKSAndROSAAreLeftAlone(t *testing.T) {
	w := newWorld(t)
	w.stop()
	var owners []string
	for name, kinds := range map[string]struct{ infra, plane string }{
		"eks":        {"AWSManagedCluster", "KubeadmControlPlane"},
		"eks-plane":  {"AWSCluster", "AWSManagedControlPlane"},
		"rosa":       {"ROSACluster", "KubeadmControlPlane"},
		"rosa-plane": {"AWSCluster", "ROSAControlPlane"},
	} {
		c := w.draftCluster(name, "")
		c.core.Spec.InfrastructureRef.Kind = kinds.infra
		c.core.Spec.ControlPlaneRef = clusterv1.ContractVersionedObjectReference{APIGroup: "controlplane.cluster.x-k8s.io", Kind: kinds.plane, Name: name}
		c.create().markProvisioned()
		c.draftMachine(name, "").create()
		owners = append(owners, "AWSCluster/"+w.namespace+"/"+name, "AWSMachine/"+w.namespace+"/"+name)
	}
	before := w.versions()
	w.start()
	lines := func(words ...string) []string {
		return where(w.Logged(), func(line string) bool { return containsAll(line, append(words, "EKS and ROSA are not served")...) })
	}
	w.eventually("each object has had a pass", func() bool { return len(lines()) >= len(owners) })
	for _, c := range []string{"eks", "rosa-plane"} {
		w.patch(&clusterv1.Cluster{ObjectMeta: w.meta(c)}, `spec: {paused: true}`) // It causes another pass.
	}
	time.Sleep(lull / 2)
	for _, owner := range owners {
		equal(w, "log lines about "+owner, len(lines(owner+`"`)), 1)
	}
	equal(w, "resource versions", w.versions(), before)
	equal(w, "calls", w.account.Calls(), nil)
	equal(w, "events", len(w.events()), 0)
}
