package azure

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const virtualMachines kind[armcompute.VirtualMachine] = "Microsoft.Compute/virtualMachines"

var scaleSetFilter = regexp.MustCompile(`^'virtualMachineScaleSet/id' eq '([^']+)'$`)

func init() {
	virtualMachines.declare(rules[armcompute.VirtualMachine]{
		traits:  traits{version: computeVersion, names: computeNames, patchable: true, etag: true},
		write:   writeVM,
		show:    showVM,
		deleted: releaseVM,
		lists:   listVMs,
	})
}

func writeVM(c *call, id resourceID, next, previous *armcompute.VirtualMachine) error {
	p := ensure(&next.Properties)
	next.Resources, next.ManagedBy, p.InstanceView = nil, nil, nil
	if previous == nil {
		p.VMID, p.TimeCreated = new(c.newGUID()), &c.now
	} else if err := carryOverVM(next, previous); err != nil {
		return err
	}
	if p.OSProfile != nil {
		fallBack(&p.OSProfile.ComputerName, id.name())
	}
	m, err := checkMachine(next)
	if err != nil {
		return err
	}
	if previous == nil && p.OSProfile != nil {
		err = checkImage(c, p.StorageProfile.ImageReference)
	}
	if err := cmp.Or(err, checkMembership(c, next)); err != nil {
		return err
	}
	if next.Identity, err = completeIdentity(c, id, next.Identity); err != nil {
		return err
	}
	if c.record(id).Notes.Derived {
		return nil // the interfaces and disks of a scale set's instances are not resources here
	}
	recount(c, idOf(value(p.VirtualMachineScaleSet).ID))
	return cmp.Or(attachInterfaces(c, id, m, previous), attachDisks(c, id, next, previous))
}

// carryOverVM keeps what an update may leave out, and refuses a change to what is fixed.
func carryOverVM(next, previous *armcompute.VirtualMachine) error {
	p, old := next.Properties, previous.Properties
	p.VMID, p.TimeCreated = old.VMID, old.TimeCreated
	p.OSProfile, p.StorageProfile = cmp.Or(p.OSProfile, old.OSProfile), cmp.Or(p.StorageProfile, old.StorageProfile)
	storage, oldStorage := p.StorageProfile, old.StorageProfile
	disk := ensure(&storage.OSDisk)
	disk.Name = cmp.Or(disk.Name, oldStorage.OSDisk.Name)
	image := imageKey(cmp.Or(storage.ImageReference, oldStorage.ImageReference))
	storage.ImageReference = oldStorage.ImageReference
	return cmp.Or(
		unchanged("zones", append([]*string{}, next.Zones...), append([]*string{}, previous.Zones...)),
		unchanged("plan", next.Plan, previous.Plan),
		unchanged("imageReference", image, imageKey(oldStorage.ImageReference)),
		unchanged("osDisk.name", disk.Name, oldStorage.OSDisk.Name),
		unchanged("osDisk.diffDiskSettings", disk.DiffDiskSettings, oldStorage.OSDisk.DiffDiskSettings),
		unchanged("priority", p.Priority, old.Priority),
		unchanged("availabilitySet.id", idOf(value(p.AvailabilitySet).ID).key(), idOf(value(old.AvailabilitySet).ID).key()),
		unchanged("virtualMachineScaleSet.id", idOf(value(p.VirtualMachineScaleSet).ID).key(), idOf(value(old.VirtualMachineScaleSet).ID).key()),
		carryOverOS(p.OSProfile, value(old.OSProfile)),
	)
}

func carryOverOS(p *armcompute.OSProfile, old armcompute.OSProfile) error {
	if p == nil {
		return nil
	}
	p.CustomData, p.ComputerName, p.AdminPassword = cmp.Or(p.CustomData, old.CustomData), cmp.Or(p.ComputerName, old.ComputerName), old.AdminPassword
	return cmp.Or(
		unchanged("osProfile.customData", p.CustomData, old.CustomData),
		unchanged("osProfile.computerName", p.ComputerName, old.ComputerName),
		unchanged("osProfile.adminUsername", p.AdminUsername, old.AdminUsername),
		unchanged("linuxConfiguration.ssh.publicKeys", value(p.LinuxConfiguration).SSH, value(old.LinuxConfiguration).SSH),
	)
}

// checkMembership checks a VM's zone, availability set and scale set.
func checkMembership(c *call, vm *armcompute.VirtualMachine) error {
	p := vm.Properties
	switch {
	case len(vm.Zones) > 1:
		return badParameter("zones", "a VM is in at most one zone")
	case p.AvailabilitySet != nil && (len(vm.Zones) > 0 || p.VirtualMachineScaleSet != nil):
		return badParameter("availabilitySet", "it goes with neither a zone nor a scale set")
	case p.AvailabilitySet != nil:
		id := idOf(p.AvailabilitySet.ID)
		set := availabilitySets.get(c, id)
		if set == nil {
			return notFound("NotFound", "The availability set %s was not found.", id)
		}
		if *set.SKU.Name != "Aligned" || *set.Location != *vm.Location || !id.group().is(c.id.group()) {
			return conflict("OperationNotAllowed", "A VM with managed disks needs an Aligned availability set in its own group and location.")
		}
	case p.VirtualMachineScaleSet != nil:
		id := idOf(p.VirtualMachineScaleSet.ID)
		set := scaleSets.get(c, id)
		if set == nil {
			return notFound("NotFound", "The scale set %s was not found.", id)
		}
		if !flexible(set) || *set.Location != *vm.Location {
			return conflict("OperationNotAllowed", "A VM can join only a Flexible scale set in its own location.")
		}
	}
	return nil
}

func interfacesOf(p *armcompute.VirtualMachineProperties) []*armcompute.NetworkInterfaceReference {
	return value(value(p).NetworkProfile).NetworkInterfaces
}

// attachInterfaces takes the interfaces that a VM names, and frees those that it no longer does.
func attachInterfaces(c *call, id resourceID, m machine, previous *armcompute.VirtualMachine) error {
	var attached []resourceID
	primaries := 0
	for _, reference := range interfacesOf(m.VirtualMachineProperties) {
		options, nicID := value(reference.Properties), idOf(reference.ID)
		if err := cmp.Or(oneOf("deleteOption", options.DeleteOption, armcompute.PossibleDeleteOptionsValues()), checkInterfaceIsFree(c, id, m, nicID)); err != nil {
			return err
		}
		if value(options.Primary) {
			primaries++
		}
		primary := value(options.Primary) || len(m.NetworkProfile.NetworkInterfaces) == 1
		networkInterfaces.update(c, nicID, func(nic *armnetwork.Interface) {
			nic.Properties.VirtualMachine, nic.Properties.Primary = &armnetwork.SubResource{ID: id.ptr()}, &primary
		})
		attached = append(attached, nicID)
	}
	for _, reference := range interfacesOf(value(previous).Properties) {
		if !slices.ContainsFunc(attached, idOf(reference.ID).is) {
			freeInterface(c, idOf(reference.ID))
		}
	}
	return m.checkInterfaceCount(len(attached), primaries)
}

func checkInterfaceIsFree(c *call, vm resourceID, m machine, id resourceID) error {
	nic, err := networkInterfaces.need(c, id)
	if err != nil {
		return err
	}
	switch user := idOf(value(nic.Properties.VirtualMachine).ID); {
	case *nic.Location != m.location:
		return invalid("InvalidResourceReference", "Network interface %s is in another location than the VM.", id)
	case user != "" && !user.is(vm):
		return invalid("NicInUse", "Network interface %s is used by existing resource %s.", id, user)
	case c.now.Before(c.record(id).Notes.ReservedUntil):
		return invalid("NicReservedForAnotherVm", "Network interface %s is reserved for another virtual machine.", id)
	}
	return m.checkAcceleration(nic.Properties.EnableAcceleratedNetworking)
}

func freeInterface(c *call, id resourceID) {
	networkInterfaces.update(c, id, func(nic *armnetwork.Interface) { nic.Properties.VirtualMachine, nic.Properties.Primary = nil, nil })
}

func releaseVM(c *call, _ resourceID, vm *armcompute.VirtualMachine) {
	for _, reference := range interfacesOf(vm.Properties) {
		id := idOf(reference.ID)
		freeInterface(c, id)
		if value(value(reference.Properties).DeleteOption) == armcompute.DeleteOptionsDelete {
			removeInterfaceWithAddresses(c, id)
		}
		c.amend(id, func(r *record) { r.Notes.ReservedUntil = c.now.Add(c.cloud.options.Durations.NICReservation) })
	}
	releaseDisks(c, vm)
	recount(c, idOf(value(vm.Properties.VirtualMachineScaleSet).ID))
}

// removeInterfaceWithAddresses also takes the public addresses whose deleteOption says so.
func removeInterfaceWithAddresses(c *call, id resourceID) {
	nic := networkInterfaces.get(c, id)
	c.remove(id)
	for _, configuration := range value(value(nic).Properties).IPConfigurations {
		if address := value(value(configuration.Properties).PublicIPAddress); value(value(address.Properties).DeleteOption) == armnetwork.DeleteOptionsDelete {
			c.remove(idOf(address.ID))
		}
	}
}

func showVM(c *call, id resourceID, vm *armcompute.VirtualMachine) {
	hideSecrets(vm.Properties.OSProfile)
	for _, r := range c.recordsUnder(id, vmExtensions.key()) {
		vm.Resources = append(vm.Resources, decode[armcompute.VirtualMachineExtension](c.view(r)))
	}
	if c.query.Get("$expand") == "instanceView" {
		vm.Properties.InstanceView = &armcompute.VirtualMachineInstanceView{Statuses: powerStatus(c.record(id))}
	}
}

func powerStatus(r *record) []*armcompute.InstanceViewStatus {
	if r.State == creating {
		return []*armcompute.InstanceViewStatus{{Code: new("PowerState/starting")}}
	}
	return []*armcompute.InstanceViewStatus{{Code: new("PowerState/running")}}
}

func listVMs(c *call) (func(resourceID, *armcompute.VirtualMachine) bool, error) {
	filter := c.query.Get("$filter")
	set := scaleSetFilter.FindStringSubmatch(filter)
	if set == nil && (filter != "" || c.query.Has("$expand")) {
		return nil, invalid("InvalidFilter", "The only $filter is 'virtualMachineScaleSet/id' eq '{id}', and $expand needs it.")
	}
	return func(_ resourceID, vm *armcompute.VirtualMachine) bool {
		return set == nil || idOf(value(vm.Properties.VirtualMachineScaleSet).ID).is(resourceID(set[1]))
	}, nil
}
