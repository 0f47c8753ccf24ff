package azure

import (
	"fmt"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
)

const availabilitySets kind[armcompute.AvailabilitySet] = "Microsoft.Compute/availabilitySets"

const defaultUpdateDomains = 5

func init() {
	availabilitySets.declare(rules[armcompute.AvailabilitySet]{
		traits: traits{version: computeVersion, synchronous: true, patchable: true, createsWithOK: true},
		write:  writeAvailabilitySet,
		show: func(c *call, id resourceID, set *armcompute.AvailabilitySet) {
			set.Properties.VirtualMachines = []*armcompute.SubResource{}
			for _, vm := range virtualMachines.users(c, id) {
				set.Properties.VirtualMachines = append(set.Properties.VirtualMachines, &armcompute.SubResource{ID: vm.ID})
			}
		},
		blocks: func(c *call, id resourceID, _ *armcompute.AvailabilitySet) error {
			if members := virtualMachines.users(c, id); len(members) > 0 {
				return conflict("OperationNotAllowed", "Availability set '%s' cannot be deleted, since it holds the VM %s.", id.name(), *members[0].Name)
			}
			return nil
		},
	})
}

func writeAvailabilitySet(_ *call, _ resourceID, next, previous *armcompute.AvailabilitySet) error {
	p, most := ensure(&next.Properties), faultDomainsIn(*next.Location)
	p.VirtualMachines, p.Statuses = nil, nil
	fallBack(&ensure(&next.SKU).Name, "Classic")
	fallBack(&p.PlatformUpdateDomainCount, defaultUpdateDomains)
	if count := value(p.PlatformFaultDomainCount); count < 1 || count > most {
		return badParameter("platformFaultDomainCount", fmt.Sprintf("it must be from 1 to %d", most))
	}
	if previous != nil && !same(p.PlatformFaultDomainCount, previous.Properties.PlatformFaultDomainCount) {
		return unchanged("platformFaultDomainCount", p.PlatformFaultDomainCount, previous.Properties.PlatformFaultDomainCount)
	}
	return oneOf("sku.name", next.SKU.Name, []string{"Aligned", "Classic"})
}
