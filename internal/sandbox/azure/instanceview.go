package azure

import (
	"net/http"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
)

func init() {
	endpoints[virtualMachines.key()+"/instanceview"] = endpoint{computeVersion, serveInstanceView}
}

// serveInstanceView tells a VM's power state and, while its operation is remembered, why it failed.
func serveInstanceView(c *call) (reply, error) {
	if c.writes() || !c.id.isCollection() {
		return reply{}, c.unsupported()
	}
	vm := c.record(c.id.parent())
	view := armcompute.VirtualMachineInstanceView{Statuses: powerStatus(vm)}
	var last *operation
	for _, op := range c.cloud.operations {
		if op.Resource.is(vm.ID) && op.Error != nil && (last == nil || op.StartAt.After(last.StartAt)) {
			last = op
		}
	}
	if last != nil && vm.State == failed {
		view.Statuses = append(view.Statuses, &armcompute.InstanceViewStatus{
			Code: new("ProvisioningState/failed/" + last.Error.Code), Level: new(armcompute.StatusLevelTypesError), Message: &last.Error.Message,
		})
	}
	return reply{status: http.StatusOK, body: encode(view)}, nil
}
