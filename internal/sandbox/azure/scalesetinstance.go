package azure

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const (
	// uniformInstances lie below their scale set. A Flexible one's are virtualMachines.
	uniformInstances kind[armcompute.VirtualMachineScaleSetVM] = "Microsoft.Compute/virtualMachineScaleSets/virtualMachines"

	maxModels = 10
)

func init() {
	uniformInstances.declare(rules[armcompute.VirtualMachineScaleSetVM]{
		traits:  traits{version: computeVersion, serviceMade: true, etag: true, label: "instances"},
		show:    showInstance,
		deleted: func(c *call, id resourceID, _ *armcompute.VirtualMachineScaleSetVM) { recount(c, id.parent()) },
		lists: func(c *call) (func(resourceID, *armcompute.VirtualMachineScaleSetVM) bool, error) {
			if body := scaleSets.get(c, c.id.parent()); body == nil || flexible(body) || c.query.Has("$filter") {
				return nil, invalid("OperationNotAllowed", "Only a Uniform scale set lists its instances, and with no $filter. A Flexible one's are virtual machines.")
			}
			return func(resourceID, *armcompute.VirtualMachineScaleSetVM) bool { return true }, nil
		},
	})
}

func showInstance(c *call, id resourceID, instance *armcompute.VirtualMachineScaleSetVM) {
	p, own := instance.Properties, c.record(id)
	hideSecrets(p.OSProfile)
	instance.Name = new(id.parent().name() + "_" + id.name())
	p.LatestModelApplied = new(own.Notes.Model == c.record(id.parent()).Notes.Model)
	if c.query.Get("$expand") == "instanceView" {
		p.InstanceView = &armcompute.VirtualMachineScaleSetVMInstanceView{Statuses: powerStatus(own)}
	}
}

// membersOf returns a scale set's instances in either mode, oldest first.
func membersOf(c *call, set resourceID) []*record {
	members := c.recordsUnder(set, uniformInstances.key())
	for _, vm := range virtualMachines.users(c, set) {
		members = append(members, c.record(idOf(vm.ID)))
	}
	slices.SortStableFunc(members, func(a, b *record) int { return cmp.Compare(a.Notes.Instance, b.Notes.Instance) })
	return members
}

// recount has a scale set's capacity follow a member that came or went by itself.
func recount(c *call, id resourceID) {
	if set := scaleSets.get(c, id); set != nil && set.SKU != nil && !id.is(c.id) {
		scaleSets.update(c, id, func(set *armcompute.VirtualMachineScaleSet) { set.SKU.Capacity = new(int64(len(membersOf(c, id)))) })
	}
}

// modelDigest tells apart the models that would make different instances.
func modelDigest(set *armcompute.VirtualMachineScaleSet) string {
	model := document{
		"size": strings.ToLower(*set.SKU.Name), "plan": set.Plan, "capabilities": set.Properties.AdditionalCapabilities,
		"profile": documentOf(encode(set.Properties.VirtualMachineProfile)),
	}
	eachObject(model, func(object document) {
		if id := textAt(object, "id"); id != "" {
			object["id"] = strings.ToLower(id)
		}
	})
	return guidOf(string(encode(model)))
}

// scale removes the newest instances, or adds some of the current model, to meet the capacity.
func scale(c *call, id resourceID, set *armcompute.VirtualMachineScaleSet) error {
	fallBack(&set.SKU.Capacity, 0)
	members, capacity, model := membersOf(c, id), int(*set.SKU.Capacity), modelDigest(set)
	c.amend(id, func(r *record) { r.Notes.Model = model })
	models := map[string]bool{model: true}
	for i, member := range members {
		if i >= capacity {
			c.remove(member.ID)
		} else if member.Notes.Derived {
			models[member.Notes.Model] = true
		}
	}
	if len(models) > maxModels && !flexible(set) {
		return invalid("BadRequest", "Virtual Machine Scale Set '%s' has reached its limit of %d models that may be referenced by its VMs. "+
			"Upgrade or delete the VMs of older models.", id.name(), maxModels)
	}
	addresses := c.addressesOf(primarySubnetOf(set), "")
	for range capacity - len(members) {
		if err := addInstance(c, id, set, model, addresses); err != nil {
			return err
		}
	}
	return nil
}

// primarySubnetOf returns the subnet in which a checked model's instances have their first address.
func primarySubnetOf(set *armcompute.VirtualMachineScaleSet) resourceID {
	nic := primaryOf(set.Properties.VirtualMachineProfile.NetworkProfile.NetworkInterfaceConfigurations,
		func(nic *armcompute.VirtualMachineScaleSetNetworkConfiguration) *bool { return nic.Properties.Primary })
	return idOf(nic.Properties.IPConfigurations[0].Properties.Subnet.ID) // an interface is in one subnet
}

// instanceOf returns the VM that a scale set's model makes, in all of the set's zones.
func instanceOf(set *armcompute.VirtualMachineScaleSet, number int) *armcompute.VirtualMachine {
	profile := set.Properties.VirtualMachineProfile
	p := convert[armcompute.VirtualMachineProperties](profile)
	p.HardwareProfile = &armcompute.HardwareProfile{VMSize: new(armcompute.VirtualMachineSizeTypes(value(value(set.SKU).Name)))}
	p.AdditionalCapabilities = set.Properties.AdditionalCapabilities
	p.OSProfile.ComputerName = new(fmt.Sprintf("%s%06s", *profile.OSProfile.ComputerNamePrefix, strings.ToUpper(strconv.FormatInt(int64(number), 36))))
	if storage := p.StorageProfile; storage != nil && storage.OSDisk != nil {
		fallBack(&storage.OSDisk.DeleteOption, armcompute.DiskDeleteOptionTypesDelete)
		for _, disk := range storage.DataDisks {
			fallBack(&disk.DeleteOption, armcompute.DiskDeleteOptionTypesDelete)
		}
	}
	return &armcompute.VirtualMachine{
		Location: set.Location, ExtendedLocation: set.ExtendedLocation, Zones: set.Zones, Plan: set.Plan, Tags: set.Tags, Properties: p,
	}
}

func addInstance(c *call, setID resourceID, set *armcompute.VirtualMachineScaleSet, model string, addresses addressPool) error {
	number := c.record(setID).Notes.NextInstance
	c.amend(setID, func(r *record) { r.Notes.NextInstance++ })
	vm := instanceOf(set, number)
	if len(set.Zones) > 0 {
		vm.Zones = []*string{set.Zones[number%len(set.Zones)]}
	}
	if _, err := checkMachine(vm); err != nil {
		return err
	}
	if err := checkImage(c, vm.Properties.StorageProfile.ImageReference); err != nil {
		return err
	}
	address, err := addresses.assign(armnetwork.IPAllocationMethodDynamic, armnetwork.IPVersionIPv4, nil, nil)
	if err != nil {
		return err
	}
	vm.Properties.VMID, vm.Properties.TimeCreated = new(c.newGUID()), &c.now
	id := setID.child("virtualMachines", strconv.Itoa(number))
	if flexible(set) {
		id = virtualMachines.in(setID.group(), setID.name()+"_"+(*vm.Properties.VMID)[:8])
		vm.Properties.VirtualMachineScaleSet = &armcompute.SubResource{ID: setID.ptr()}
		if users := value(set.Identity).UserAssignedIdentities; len(users) > 0 {
			vm.Identity = &armcompute.VirtualMachineIdentity{Type: new(armcompute.ResourceIdentityTypeUserAssigned), UserAssignedIdentities: users}
		}
		virtualMachines.put(c, id, vm)
	} else {
		uniformInstances.put(c, id, asUniformInstance(vm, set, id))
	}
	c.amend(id, func(r *record) { r.Notes = notes{Derived: true, Model: model, Instance: number, Address: *address} })
	c.madeAlong = append(c.madeAlong, id)
	return nil
}

func asUniformInstance(vm *armcompute.VirtualMachine, set *armcompute.VirtualMachineScaleSet, id resourceID) *armcompute.VirtualMachineScaleSetVM {
	instance := convert[armcompute.VirtualMachineScaleSetVM](vm)
	instance.InstanceID, instance.SKU = new(id.name()), &armcompute.SKU{Name: set.SKU.Name, Tier: set.SKU.Tier}
	p, configurations := instance.Properties, set.Properties.VirtualMachineProfile.NetworkProfile.NetworkInterfaceConfigurations
	p.ModelDefinitionApplied = new("VirtualMachineScaleSet")
	p.NetworkProfileConfiguration = &armcompute.VirtualMachineScaleSetVMNetworkProfileConfiguration{NetworkInterfaceConfigurations: configurations}
	p.NetworkProfile = &armcompute.NetworkProfile{}
	for _, nic := range configurations {
		reference := &armcompute.NetworkInterfaceReference{ID: id.child("networkInterfaces", *nic.Name).ptr()}
		p.NetworkProfile.NetworkInterfaces = append(p.NetworkProfile.NetworkInterfaces, reference)
	}
	return instance
}
