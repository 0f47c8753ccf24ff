package azure_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/internal/manager"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/azure"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/azurecloud"
)

const largerSize = "Standard_D4s_v3"

func init() {
	scenarios = append(scenarios, scenario{"pool", func(w *world) []func() {
		p := w.cluster("").draftPool("workers", "")
		p.core.Spec.Replicas = new(int32(1))
		return []func(){
			func() { p.create().ready() },
			func() {
				p.rotate("second")
				before := p.vmIDs()
				p.Patch(`spec: {template: {vmSize: ` + largerSize + `}}`)
				p.rolled(before)
				harness.Equal(w, "the members that were drained, and those that are left", [][]string{p.drained, p.memberNames()}, [][]string{{"workers-0"}, {"workers-1"}})
			},
			p.remove,
		}
	}})
}

func TestAPoolScalesAndRotatesItsTokenWithoutRolling(t *testing.T) {
	w := newWorld(t)
	p := w.cluster("").draftPool("workers", `strategy: {type: RollingUpdate, rollingUpdate: {deletePolicy: Newest}}`).create().ready()
	p.until("shows its members' Nodes", func() bool { return p.members()[0].Status.NodeRef != nil })
	m, id := p.members()[0], "azure:///subscriptions/"+subscriptionID+"/resourceGroups/demo/providers/Microsoft.Compute/virtualMachineScaleSets/workers"
	harness.Equal(w, "the pool's and its first member's IDs", []string{p.Obj.Spec.ProviderID, m.Name, m.Spec.ProviderID}, []string{id, "workers-0", id + "/virtualMachines/0"})
	harness.Equal(w, "its status", fmt.Sprint(m.Status.Ready, m.Status.LatestModelApplied, " ", m.Status.NodeRef.Name, " ", m.Status.Version), "true true workers000000 v1.33.0")
	harness.Equal(w, "its labels", m.Labels, map[string]string{
		clusterv1.ClusterNameLabel: "demo", clusterv1.MachinePoolNameLabel: "workers", infrav1.MachinePoolNameLabel: "workers", "demo": "owned",
	})

	since := w.Record()
	p.scale("3")
	harness.Equal(w, "the writes", since().Writes(), []string{"PATCH virtualMachineScaleSets workers"})
	harness.Equal(w, "the request", string(since().Of("PATCH virtualMachineScaleSets")[0].Body), `{"sku":{"capacity":3}}`)

	// Each of these instances has a model of its own, and Azure allows ten.
	for replicas := 4; replicas <= 13; replicas++ {
		p.rotate(fmt.Sprint("token-", replicas))
		p.scale(fmt.Sprint(replicas))
	}
	harness.Equal(w, "instances made and drained", []int{len(p.made), len(p.drained)}, []int{13, 0})
	harness.Equal(w, "upgrades", len(lists.Where(since().Writes(), func(line string) bool { return strings.HasPrefix(line, "POST") })) > 0, true)

	w.Patch(&p.machines()[0], `metadata: {annotations: {`+clusterv1.DeleteMachineAnnotation+`: ""}}`)
	p.until("has replaced the marked member", func() bool { return slices.Contains(p.memberNames(), "workers-13") && p.isReady() })
	harness.Equal(w, "drained", p.drained, []string{"workers-0"})
	since = w.Record()
	p.scale("2")
	harness.Equal(w, "the members", p.memberNames(), []string{"workers-1", "workers-2"})
	harness.Equal(w, "changes of the capacity", len(since().Of("PATCH virtualMachineScaleSets")), 0)

	azurecloud.Done(w.ScaleSetVMs.BeginDelete(w.Context(), p.group, "workers", "1", nil))(w)
	p.until("has replaced the instance that vanished", func() bool { return slices.Contains(p.drained, "workers-1") && p.isReady() })
	w.resync()
	p.remove()
	harness.Equal(w, "scale sets", w.Names("virtualMachineScaleSets"), nil)
}

func TestARollReplacesTheOutdatedAndKeepsWhatOthersAdded(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"Uniform", "Flexible"} {
		t.Run(mode, func(t *testing.T) {
			w := newWorld(t)
			p := w.cluster("").draftPool("workers", `{orchestrationMode: `+mode+`, template: {vmExtensions: [{name: Ours, publisher: corp, version: "1.0"}]}}`).create().ready()
			set, foreignPool := p.set(), w.Item("loadBalancers", "demo-public-lb").ID+"/backendAddressPools/demo-public-lb-backendPool"
			profile := set.Properties.VirtualMachineProfile
			profile.NetworkProfile.NetworkInterfaceConfigurations[0].Properties.IPConfigurations[0].Properties.LoadBalancerBackendAddressPools = []*armcompute.SubResource{{ID: &foreignPool}}
			profile.ExtensionProfile.Extensions = append(profile.ExtensionProfile.Extensions, &armcompute.VirtualMachineScaleSetExtension{
				Name: new("Theirs"), Properties: &armcompute.VirtualMachineScaleSetExtensionProperties{Publisher: new("policy"), Type: new("Theirs"), TypeHandlerVersion: new("1.0")},
			})
			set.Tags["cluster-autoscaler-name"] = new("demo")
			azurecloud.Done(w.ScaleSets.BeginCreateOrUpdate(w.Context(), p.group, "workers", set, nil))(w)

			before := p.vmIDs()
			p.nodesStayAway = true
			p.Patch(`spec: {template: {vmExtensions: null, osDisk: {diskSizeGB: 256}}}`)
			p.until("has a replacement", func() bool { return len(p.machines()) == 3 })
			p.AwaitFalse(infrav1.ScaleSetModelUpdatedCondition, infrav1.ScaleSetModelOutOfDateReason, "must still be replaced")
			w.settle()
			harness.Equal(w, "instances and deletions while the replacement's Node is missing", []int{len(p.instances()), len(p.drained)}, []int{3, 0})

			w.Stop()
			p.loseStatus()
			w.Start()
			p.nodesStayAway = false
			p.rolled(before)
			harness.Equal(w, "instances made and drained", []int{len(p.made), len(p.drained)}, []int{4, 2})
			profile = p.profile()
			harness.Equal(w, "the disk", *profile.StorageProfile.OSDisk.DiskSizeGB, 256)
			harness.Equal(w, "extensions", lists.Each(profile.ExtensionProfile.Extensions, func(e *armcompute.VirtualMachineScaleSetExtension) string { return *e.Name }), []string{"Theirs"})
			harness.Equal(w, "interfaces", interfacesOf(profile), []string{"workers-nic-0 true: ipConfig0 demo-node-subnet demo-public-lb-backendPool"})
			harness.Equal(w, "the autoscaler's tag", w.TagsOf("virtualMachineScaleSets", "workers")["cluster-autoscaler-name"], "demo")

			before = p.vmIDs()
			since := w.Record()
			p.Patch(`spec: {strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 100%, deletePolicy: Random}}, template: {vmSize: ` + largerSize + `}}`)
			p.rolled(before)
			harness.Equal(w, "sizes", p.sizes(), []string{largerSize, largerSize})
			for _, call := range since().Of("PATCH virtualMachineScaleSets") {
				harness.Equal(w, "a surge", strings.Contains(string(call.Body), "3"), false)
			}
			w.resync()
			p.remove()
			harness.Equal(w, "VMs and disks", slices.Concat(w.Names("virtualMachines"), w.Names("disks")), nil)
		})
	}
}

// loseStatus does to the pool and its members what a restore from a backup does.
func (p *pool) loseStatus() {
	p.w.PatchStatus(p.Obj, `null`)
	for _, m := range p.members() {
		p.w.PatchStatus(&m, `null`)
	}
}

func TestOutdatedInstancesStayUnderTheGateOrAnAutoscaler(t *testing.T) {
	t.Parallel()
	resized := func(p *pool) {
		p.w.Helper()
		p.Patch(`spec: {template: {vmSize: ` + largerSize + `}}`)
		p.until("has the new model", func() bool { return *p.set().SKU.Name == largerSize })
		p.w.settle()
	}
	t.Run("gate", func(t *testing.T) {
		w := newWorld(t, func(s *azurecloud.Setup) {
			if err := s.Manager.FeatureGates.Set(string(manager.SkipMachinePoolModelReconciliation) + "=true"); err != nil {
				t.Fatal(err)
			}
		})
		p := w.cluster("").draftPool("workers", `strategy: {rollingUpdate: {deletePolicy: Newest}}`).create().ready()
		resized(p)
		p.scale("3")
		harness.Equal(w, "sizes", p.sizes(), []string{"Standard_D2s_v3", "Standard_D2s_v3", largerSize})
		p.scale("1")
		harness.Equal(w, "sizes after scaling in", p.sizes(), []string{largerSize})
	})
	t.Run("autoscaler", func(t *testing.T) {
		w := newWorld(t)
		p := w.cluster("").draftPool("workers", "")
		p.core.Annotations, p.unattended = map[string]string{clusterv1.ReplicasManagedByAnnotation: "autoscaler"}, true
		resized(p.create().ready())
		p.rotate("second")
		w.settle()
		azurecloud.Done(w.ScaleSets.BeginUpdate(w.Context(), p.group, "workers", armcompute.VirtualMachineScaleSetUpdate{SKU: &armcompute.SKU{Capacity: new(int64(3))}}, nil))(w)
		p.until("follows the capacity", func() bool {
			w.Check(harness.Kube.Get(w.Context(), kube.ObjectKeyFromObject(p.core), p.core))
			return *p.core.Spec.Replicas == 3 && p.isReady()
		})
		harness.Equal(w, "sizes", p.sizes(), []string{"Standard_D2s_v3", "Standard_D2s_v3", largerSize})
		p.remove()
	})
}

func TestAFailedPoolSaysWhyAndRecovers(t *testing.T) {
	w := newWorld(t)
	p := w.cluster("").draftPool("workers", `template: {vmSize: Standard_Nonesuch}`)
	p.unattended = true
	p.create().AwaitFalse(infrav1.BootstrapSucceededCondition, infrav1.FailedReason, "vmSize", "Standard_Nonesuch")
	p.Patch(`spec: {template: {vmSize: Standard_D2s_v3}}`)
	ids := p.ready().Obj.Spec.ProviderIDList

	w.Subscription.Intercept(func(c sandbox.Call) sandbox.Fault {
		if !c.Write && strings.Contains(c.ID, "/virtualMachineScaleSets/workers/virtualMachines") {
			return sandbox.Fault{Status: 403, Code: "AuthorizationFailed"}
		}
		return sandbox.Fault{}
	})
	w.Restart()
	p.AwaitFalse(infrav1.ScaleSetRunningCondition, infrav1.ScaleSetProvisionFailedReason, "AuthorizationFailed")
	harness.Equal(w, "the list while the instances cannot be read", p.Obj.Spec.ProviderIDList, ids)
	w.Subscription.Intercept(nil)
	p.scale("1") // With no Machine, the member itself is deleted.
	harness.Equal(w, "the members", p.memberNames(), []string{"workers-1"})

	relent := w.Disturb("PATCH virtualMachineScaleSets", sandbox.Fault{FailOperation: "AllocationFailed"})
	w.Patch(p.core, `spec: {replicas: 2}`)
	p.AwaitFalse(infrav1.ScaleSetRunningCondition, infrav1.ScaleSetProvisionFailedReason, "AllocationFailed")
	relent()
	p.scale("2")
	harness.Equal(w, "the state, and the old member", fmt.Sprint(*p.set().Properties.ProvisioningState, " ", p.memberNames()[0]), "Succeeded workers-1")
}

func TestAPoolsRoleFollowsAScaleSetThatIsMadeAgain(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	const name, reader = "5d1f6a3e-0c57-4b0e-9d0a-3f2b7c8e9a10", "acdd72a7-3385-48ef-bd42-f606fba81ae7"
	scope := "/subscriptions/" + subscriptionID + "/resourceGroups/demo"
	p := c.draftPool("workers", `{identity: SystemAssigned, systemAssignedIdentityRole: {name: `+name+`, scope: `+scope+`,
		definitionID: /subscriptions/`+subscriptionID+`/providers/Microsoft.Authorization/roleDefinitions/`+reader+`}}`).create().ready()
	grant := func() *armauthorization.RoleAssignmentProperties {
		return azurecloud.Got(w.RoleAssignments.Get(w.Context(), scope, name, nil))(w).Properties
	}
	first, before := *p.set().Identity.PrincipalID, p.vmIDs()
	harness.Equal(w, "the grant", []string{*grant().PrincipalID, path.Base(*grant().RoleDefinitionID)}, []string{first, reader})

	w.Stop()
	azurecloud.Done(w.ScaleSets.BeginDelete(w.Context(), p.group, "workers", nil))(w)
	w.Start()
	p.rolled(before)
	second := *p.set().Identity.PrincipalID
	w.Eventually("a new principal has the role", func() bool {
		now, err := w.RoleAssignments.Get(w.Context(), scope, name, nil)
		return err == nil && second != first && *now.Properties.PrincipalID == second
	})
	harness.Equal(w, "instances made", len(p.made), 4)
	p.remove()
	harness.Equal(w, "role assignments", w.Names("roleAssignments"), nil)
}

func TestAPoolAsCAPZLeftItGetsOnlyOurTags(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	// The simplest way to a scale set in CAPZ's manner is one of ours, with other tags and older instances.
	first := c.draftPool("workers", "")
	first.unattended = true
	first.create().ready()
	w.settle()
	w.Stop()
	set := first.set()
	for _, key := range []string{"capstan:owner", "capstan:claim", "capstan:model", "capz-custom-data-hash"} {
		delete(set.Tags, key)
	}
	set.SKU.Name = new(largerSize)
	azurecloud.Done(w.ScaleSets.BeginCreateOrUpdate(w.Context(), first.group, "workers", set, nil))(w)
	left := first.members()
	for _, m := range left {
		m.Finalizers = nil
		w.Check(harness.Kube.Update(w.Context(), &m))
		w.Check(harness.Kube.Delete(w.Context(), &m))
	}
	providerID := strings.Replace(first.Obj.Spec.ProviderID, "resourceGroups", "resourcegroups", 1)
	outdated := append(first.Obj.Spec.ProviderIDList, providerID+"/virtualMachines/7")
	p := c.draftPool("inherited", `{providerID: "`+providerID+`", providerIDList: `+string(engine.JSON(outdated))+`,
		template: {vmSize: `+largerSize+`, osDisk: {diskSizeGB: 64}, subnetName: demo-node-subnet, acceleratedNetworking: false}}`)
	first.Patch(`metadata: {finalizers: null}`)
	first.Remove()
	p.Obj.Finalizers = []string{infrav1.MachinePoolFinalizer}
	p.create()
	for i, m := range left {
		meta := w.Meta(fmt.Sprint("old-", i))
		meta.Labels, meta.Finalizers = map[string]string{clusterv1.ClusterNameLabel: "demo", clusterv1.MachinePoolNameLabel: "inherited"}, m.Finalizers
		meta.OwnerReferences = []metav1.OwnerReference{{APIVersion: infrav1.GroupVersion.String(), Kind: infrav1.AzureMachinePoolKind, Name: "inherited", UID: p.Obj.UID}}
		w.Create(&infrav1.AzureMachinePoolMachine{ObjectMeta: meta, Spec: m.Spec})
	}

	since := w.Record()
	w.Start()
	before := p.ready().vmIDs()
	w.resync()
	harness.Equal(w, "the writes", lists.Each(since().Writes(), func(line string) bool { return strings.HasPrefix(line, "PATCH tags") }), []bool{true})
	harness.Equal(w, "the members", p.memberNames(), []string{"old-0", "old-1"})
	harness.Equal(w, "the provider ID, which stays as it was spelled", p.Obj.Spec.ProviderID, providerID)

	p.scale("3")
	harness.Equal(w, "the disk, and whether the data is new", fmt.Sprint(*p.profile().StorageProfile.OSDisk.DiskSizeGB, p.set().Tags["capz-custom-data-hash"] != nil), "128 true")
	harness.Equal(w, "drained", p.drained, nil)
	before = append(before, p.vmIDs()...)
	p.Patch(`spec: {strategy: {rollingUpdate: {maxSurge: 100%}}, template: {terminateNotificationTimeout: 5}}`)
	p.rolled(before)
	profile := p.profile()
	harness.Equal(w, "the disk after an edit", *profile.StorageProfile.OSDisk.DiskSizeGB, 64)
	harness.Equal(w, "interfaces", interfacesOf(profile), []string{"workers-nic-0 false: ipConfig0 demo-node-subnet"})
}

// interfacesOf returns a line for each: its name, whether it is accelerated, and its addresses' subnets and pools.
func interfacesOf(profile *armcompute.VirtualMachineScaleSetVMProfile) []string {
	return lists.Each(profile.NetworkProfile.NetworkInterfaceConfigurations, func(nic *armcompute.VirtualMachineScaleSetNetworkConfiguration) string {
		line := fmt.Sprintf("%s %t:", *nic.Name, *nic.Properties.EnableAcceleratedNetworking)
		for _, ip := range nic.Properties.IPConfigurations {
			line += " " + *ip.Name + " " + path.Base(*ip.Properties.Subnet.ID)
			for _, pool := range ip.Properties.LoadBalancerBackendAddressPools {
				line += " " + path.Base(*pool.ID)
			}
		}
		return line
	})
}
