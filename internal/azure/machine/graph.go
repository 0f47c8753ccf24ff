package machine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/compute"
	"github.com/capstan-infra/capstan/internal/azure/convention"
	"github.com/capstan-infra/capstan/internal/azure/resource"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// The keys in the graph. Those that end in a slash are followed by a name or a number.
const (
	vmKey        = "vm"
	setKey       = "availability-set"
	ruleKey      = "ssh-rule"
	addressKey   = "public-ip"
	interfaceKey = "interface/"
	diskKey      = "disk/"
	extensionKey = "extension/"
)

func (j *job) Graph(ctx context.Context, ledger *engine.Ledger) (*engine.Graph, error) {
	j.ledger, j.graph = ledger, &engine.Graph{}
	if err := j.survey(ctx); err != nil {
		return nil, err
	}
	switch {
	case j.deleting:
		j.drawDeletion()
		return j.graph, nil
	case j.existing != nil:
		j.drawParts()
		j.drawVM()
	case j.served():
		j.drawVM() // It is gone for good, and nothing is made for it again.
		return j.graph, nil
	default:
		if err := j.checkLaunch(ctx); err != nil {
			return nil, err
		}
		j.drawLaunch()
		if engine.IsDryRun(ctx) {
			j.drawRehearsal()
		}
	}
	size, err := j.extensionSize(ctx)
	j.drawFinish(size)
	return j.graph, err
}

func (j *job) drawLaunch() {
	j.drawParts()
	j.drawVM(j.graph.Everything())
}

// drawFinish adds what follows the VM.
func (j *job) drawFinish(size compute.Size) {
	j.finished = j.finished.After(append(j.drawExtensions(size), j.drawRole()...)...)
	j.drawAddresses()
	j.drawIdentityCheck()
}

func (j *job) drawDeletion() {
	j.drawParts()
	j.drawDisks()
	j.drawVM(j.graph.Everything())
	j.drawRole() // Extensions go with the VM.
}

// survey looks at the VM, which decides the graph's shape.
func (j *job) survey(ctx context.Context) error {
	self := engine.Self{Claim: j.ledger.Claim, Owner: j.ledger.Owner, Key: vmKey, Record: j.ledger.Resources[vmKey]}
	self.ID = cmp.Or(self.ID, j.vmID())
	found, err := j.newVM().Managed.Observe(ctx, self)
	if len(found) > 0 {
		j.existing = &found[0].Value
	}
	if j.foreign = engine.HasReason(err, engine.ReasonClaimed); j.foreign && j.deleting {
		return nil
	}
	return err
}

func (j *job) base(id string, tags resource.Tags, after ...engine.Dependency) resource.Base {
	return resource.Base{Subscription: j.Subscription, ID: id, Location: j.Place.Region, Tags: tags, After: after}
}

func (j *job) tags(role, id string) resource.Tags {
	return j.Name.Tags(role, client.NameOf(id), j.UsersTags(j.spec.AdditionalTags), j.Name.Provided())
}

func (j *job) role() string {
	if j.owner.controlPlane {
		return infrav1.ControlPlane
	}
	return infrav1.Node
}

func (j *job) newVM(after ...engine.Dependency) resource.VM {
	base := j.base(j.vmID(), j.tags(j.role(), j.vmID()), after...).Linking(j.vmLinks()).Showing(j.describeVM()...)
	base.Tags.Former = convention.AppliedTags(j.obj.Annotations[infrav1.VMTagsLastAppliedAnnotation])
	if j.served() {
		base.MustExist = "a machine never gets a second VM, so delete the Machine"
	}
	return resource.NewVM(base, j.model)
}

func (j *job) drawVM(after ...engine.Dependency) {
	j.vm = engine.Add(j.graph, vmKey, vmTopic, j.newVM(after...))
}

// drawParts adds what must be there before the VM.
func (j *job) drawParts() {
	j.drawInterfaces(j.drawSSHRule(), j.drawPublicIP())
	if j.set = j.setID(); j.set != "" {
		set := resource.NewAvailabilitySet(j.base(j.set, j.tags(infrav1.CommonRole, j.set)), j.vmID(), j.deleting, j.faultDomains)
		set.Foresight = j.foresight
		engine.Add(j.graph, setKey, setTopic, set)
	}
}

// setID returns the availability set that the VM is in, was in, or is to be in.
func (j *job) setID() string {
	if recorded := resource.RecordedID(j.ledger.Resources[setKey]); recorded != "" {
		return recorded
	}
	if j.existing != nil {
		return client.Value(client.Value(client.Value(j.existing.Model.Properties).AvailabilitySet).ID)
	}
	group, cluster := j.owner.group, j.Infra
	if j.owner.controlPlane {
		group = infrav1.ControlPlane
	}
	if group == "" || len(cluster.Status.FailureDomains) > 0 || cluster.Spec.ExtendedLocation != nil ||
		j.zone() != "" || j.spec.SpotVMOptions != nil || client.Value(j.spec.VirtualMachineScaleSetID) != "" {
		return ""
	}
	return j.Subscription.AvailabilitySets.ID(j.group, string(j.Name)+"_"+group+"-as")
}

// drawDisks is for a deletion: the disks of a VM that CAPZ made do not go with it.
func (j *job) drawDisks() {
	if j.foreign {
		return
	}
	names := []string{compute.OSDiskName(j.name)}
	for _, disk := range j.spec.DataDisks {
		names = append(names, compute.DataDiskName(j.name, disk))
	}
	for _, name := range lists.Set(names) {
		base := j.base(j.Subscription.Disks.ID(j.group, name), resource.Tags{})
		engine.Add(j.graph, diskKey+name, diskTopic, resource.NewDisk(base, j.vmID(), j.served()))
	}
}

func (j *job) drawRole() []engine.Dependency {
	principal := engine.Map(j.vm.Value(), func(vm resource.SeenVM) string { return client.Value(client.Value(vm.Model.Identity).PrincipalID) })
	if role := compute.DrawRole(j.graph, j.ledger, j.Subscription, j.spec.VMIdentitySpec, principal); role != nil {
		return []engine.Dependency{role}
	}
	return nil
}

// extensionSize looks the size up only for the bootstrap extension, since no other depends on it.
func (j *job) extensionSize(ctx context.Context) (size compute.Size, err error) {
	if spec := j.computeSpec(); len(spec.Extensions(size)) > len(spec.VMExtensions) {
		size, err = j.size(ctx)
	}
	if engine.HasReason(err, compute.ReasonInvalid) {
		return size, nil
	}
	return size, err
}

// drawExtensions adds the extensions one after the other, as a VM runs one operation at a time.
func (j *job) drawExtensions(size compute.Size) (drawn []engine.Dependency) {
	for _, e := range j.computeSpec().Extensions(size) {
		if key := extensionKey + strings.ToLower(e.Name); !j.graph.Has(key) {
			base := j.base(j.Subscription.Extensions.ChildID(j.vmID(), e.Name), resource.Tags{}, slices.Clone(drawn)...)
			wanted := resource.NewExtension(base, j.vm.Value(), compute.Extension(e), compute.IsBootstrapExtension(e.Name))
			drawn = append(drawn, engine.Add(j.graph, key, extensionTopic, wanted))
		}
	}
	for _, key := range j.graph.Leftovers(j.ledger) {
		if strings.HasPrefix(key, extensionKey) {
			engine.Add(j.graph, key, extensionTopic, resource.Leftover(j.Subscription, j.ledger.Resources[key], j.vm))
		}
	}
	return drawn
}

// drawIdentityCheck reports a user-assigned identity that someone has taken from the VM.
func (j *job) drawIdentityCheck() {
	if j.existing == nil || j.existing.Busy() {
		return
	}
	missing := j.computeSpec().UserIdentityIDs()
	for id := range client.Value(j.existing.Model.Identity).UserAssignedIdentities {
		missing = slices.DeleteFunc(missing, func(wanted string) bool { return client.Same(wanted, id) })
	}
	if len(missing) > 0 {
		engine.Lookup(j.graph, "identities", identityTopic, engine.Failing[struct{}](engine.Block(infrav1.UserAssignedIdentityMissingReason,
			"the VM lacks %s; assign that again, or delete the Machine", engine.Some(missing))))
	}
}
