package tree

import (
	"slices"
	"testing"
)

func TestAPoolHoldsTheMembersThatHaveNoMachine(t *testing.T) {
	const ofPool = "ownerReferences: [{kind: AWSMachinePool, name: p}]"
	roots := build(t, cluster, awsCluster,
		"kind: MachinePool, metadata: {name: p}, spec: {clusterName: c, template: {spec: {infrastructureRef: {kind: AWSMachinePool, name: p}}}}",
		"kind: AWSMachinePool, metadata: {name: p}",
		"kind: AWSMachine, metadata: {name: alone, "+ofPool+"}",
		"kind: AWSMachine, metadata: {name: m, "+ofPool+"}",
		"kind: Machine, metadata: {name: m, ownerReferences: [{kind: MachinePool, name: p}]}, spec: {clusterName: c, infrastructureRef: {kind: AWSMachine, name: m}}")
	parents := map[string]string{}
	for _, node := range walk(roots) {
		for _, child := range node.Children {
			parents[child.Name] = node.Name
		}
	}
	got := []string{parents["AWSMachinePool p"], parents["AWSMachine alone"], parents["AWSMachine m"], parents["Machine m"]}
	if want := []string{"MachinePool p", "AWSMachinePool p", "Machine m", "MachinePool p"}; !slices.Equal(got, want) {
		t.Errorf("the parents are %q, want %q", got, want)
	}
}

func TestAScaleSetsInstanceNeedsNoNode(t *testing.T) {
	const ofPool = "ownerReferences: [{kind: AzureMachinePool, name: p}]"
	states := map[string]State{}
	for _, node := range walk(build(t, "kind: AzureMachinePool, metadata: {name: p}",
		"kind: AzureMachinePoolMachine, metadata: {name: up, "+ofPool+"}, status: {provisioningState: Succeeded}",
		"kind: AzureMachinePoolMachine, metadata: {name: new, "+ofPool+"}, status: {provisioningState: Creating}")) {
		states[node.Name] = node.State
	}
	if states["AzureMachinePoolMachine up"] != Ready || states["AzureMachinePoolMachine new"] != Waiting {
		t.Errorf("the states are %v, want the running instance ready and the other waiting", states)
	}
}
