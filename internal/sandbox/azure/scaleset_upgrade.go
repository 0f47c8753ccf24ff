package azure

import (
	"net/http"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
)

func init() { endpoints[scaleSets.key()+"/manualupgrade"] = endpoint{computeVersion, serveUpgrade} }

// serveUpgrade moves instances of a Uniform scale set to its latest model. They keep their name, zone and custom data.
func serveUpgrade(c *call) (reply, error) {
	if c.method != http.MethodPost || !c.id.isCollection() {
		return reply{}, c.unsupported()
	}
	c.id = c.id.parent()
	request, err := decodeStrictly[armcompute.VirtualMachineScaleSetVMInstanceRequiredIDs](c.body)
	if err != nil {
		return reply{}, err
	}
	if len(request.InstanceIDs) == 0 {
		return reply{}, required("instanceIds")
	}
	if err := c.checkWritable(); err != nil {
		return reply{}, err
	}
	set, model := scaleSets.get(c, c.id), c.record(c.id).Notes.Model
	for _, number := range request.InstanceIDs {
		id := c.id.child("virtualMachines", value(number))
		old := uniformInstances.get(c, id)
		if old == nil {
			return reply{}, badParameter("instanceIds", "each must name an instance of a Uniform scale set")
		}
		vm, was := instanceOf(set, c.record(id).Notes.Instance), old.Properties
		vm.Zones, vm.Properties.OSProfile, vm.Properties.VMID, vm.Properties.TimeCreated = old.Zones, was.OSProfile, was.VMID, was.TimeCreated
		uniformInstances.put(c, id, asUniformInstance(vm, set, id))
		c.amend(id, func(r *record) { r.Notes.Model = model })
	}
	return reply{status: http.StatusAccepted, operation: c.begin(updating)}, nil
}
