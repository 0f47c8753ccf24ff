package azure

import (
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
)

const vmExtensions kind[armcompute.VirtualMachineExtension] = "Microsoft.Compute/virtualMachines/extensions"

func init() {
	vmExtensions.declare(rules[armcompute.VirtualMachineExtension]{
		traits: traits{version: computeVersion, patchable: true},
		write:  writeExtension,
		show: func(_ *call, _ resourceID, extension *armcompute.VirtualMachineExtension) {
			extension.Properties.ProtectedSettings = nil
		},
	})
}

func writeExtension(c *call, id resourceID, next, _ *armcompute.VirtualMachineExtension) error {
	vm := virtualMachines.get(c, id.parent())
	if c.record(id.parent()).State == creating {
		return conflict("OperationNotAllowed", "Cannot modify extensions in the VM when the VM is not running.")
	}
	if *next.Location != *vm.Location {
		return badParameter("location", "it must be that of the VM")
	}
	ensure(&next.Properties).InstanceView = nil
	var all []*armcompute.VirtualMachineExtensionProperties
	for _, extension := range vmExtensions.under(c, id.parent()) {
		all = append(all, extension.Properties)
	}
	return checkExtensions(all, value(vm.Properties.OSProfile).AllowExtensionOperations)
}

// checkExtensions checks all the extensions of a VM or of a scale set's model.
func checkExtensions(all []*armcompute.VirtualMachineExtensionProperties, allowed *bool) error {
	if len(all) > 0 && allowed != nil && !*allowed {
		return conflict("OperationNotAllowed", "This operation cannot be performed when extension operations are disallowed.")
	}
	handlers := map[string]bool{}
	for _, p := range all {
		if p == nil || value(p.Publisher) == "" || value(p.Type) == "" || value(p.TypeHandlerVersion) == "" {
			return badParameter("extension", "it needs publisher, type and typeHandlerVersion")
		}
		handler := strings.ToLower(*p.Publisher + "." + *p.Type)
		if handlers[handler] {
			return invalid("BadRequest", "Multiple VMExtensions per handler are not supported: %s.", handler)
		}
		handlers[handler] = true
	}
	return nil
}
