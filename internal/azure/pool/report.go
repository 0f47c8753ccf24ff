package pool

import (
	"cmp"
	"slices"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/pool/rollout"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

func (j *job) Report([]engine.Outcome) {
	if j.set == nil {
		return
	}
	status := &j.obj.Status
	status.LongRunningOperationStates, status.FailureReason, status.FailureMessage = nil, nil, nil
	set, exists := j.set.Found()
	switch err := j.set.Outcome().Err; {
	case j.deleting || set.Phase == engine.Deleting:
		status.Ready, status.ProvisioningState = false, new(infrav1.Deleting)
		if err != nil && err.Class == engine.Waiting && err.Reason == "" {
			err.Reason = infrav1.ScaleSetDeletingReason
		} else if err != nil && err.Class.NeedsUser() {
			err.Reason = infrav1.DeletionFailedReason
		}
	case exists:
		j.obj.Spec.ProviderID = cmp.Or(j.obj.Spec.ProviderID, providerID(set.ID))
		status.ProvisioningState, status.InfrastructureMachineKind = engine.Optional(infrav1.ProvisioningState(set.State)), memberKind
	case err != nil && err.Reason == engine.ReasonGone:
		status.Ready, status.ProvisioningState = false, new(infrav1.Deleted)
	}
	if have, read := j.roster.Found(); read && exists && have.Value.set.Exists() && set.Phase != engine.Deleting {
		j.publish(have.Value)
		// Cluster API takes the list from a ready pool only, so readiness waits for the first whole one.
		status.Ready = set.Phase == engine.Ready && (status.Ready || have.Value.set.Complete() && (j.role == nil || j.role.ID().Settled()))
		j.noteApplied(have.Value)
	}
}

// publish lists the members. Cluster API deletes the Nodes that drop out of the list, so an ID stays in it while it
// has an object, and while Azure's lists disagree.
func (j *job) publish(have roster) {
	status := &j.obj.Status
	var ids []string
	if !have.set.Complete() {
		ids = slices.Clone(j.obj.Spec.ProviderIDList)
	}
	for _, m := range have.Objects {
		ids = append(ids, m.Spec.ProviderID)
	}
	status.Replicas, status.Instances = 0, nil
	for _, e := range have.where(func(e entry) bool { return e.obj != nil || !e.Deleting() }) {
		id := providerID(e.ID)
		if e.obj != nil {
			id = e.obj.Spec.ProviderID
		}
		if e.health == rollout.Ready {
			status.Replicas++
		}
		ids = append(ids, id)
		status.Instances = append(status.Instances, infrav1.AzureMachinePoolInstanceStatus{
			ProviderID: id, InstanceID: client.NameOf(e.ID), InstanceName: e.HostName, Version: e.version,
			ProvisioningState: engine.Optional(infrav1.ProvisioningState(e.State)), LatestModelApplied: !have.outdated(e),
		})
	}
	j.obj.Spec.ProviderIDList = lists.Set(ids)
	status.LastReconciledReplicas = &j.owner.Replicas
}

// noteApplied records what the model was built from, and keeps CAPZ's own bookkeeping.
func (j *job) noteApplied(have roster) {
	if tags := j.UsersTags(j.obj.Spec.AdditionalTags); j.set.Outcome().Ready && engine.InLine(j.set.Outcome()) {
		controller.NoteApplied(j.obj, infrav1.VMSSTagsLastAppliedAnnotation, tags, len(tags) == 0)
	}
	if !j.model.Resolved() {
		return
	}
	inherited := have.set.Version() == ""
	j.noteBaseline(have.set)
	// With the name in the spec, another subnet in the cluster cannot make the choice ambiguous.
	if interfaces := j.obj.Spec.Template.NetworkInterfaces; len(interfaces) > 0 {
		interfaces[0].SubnetName = j.subnet
	}
	if status := &j.obj.Status; !j.modelIsDue(have.set) {
		status.Version = j.owner.Version
		if !inherited || status.Image == nil {
			status.Image = &j.image
		}
	}
}
