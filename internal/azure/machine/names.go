package machine

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/compute"
	"github.com/capstan-infra/capstan/internal/engine"
)

const maxWindowsName = 15

var providerIDForm = regexp.MustCompile(`(?i)^azure:/+subscriptions/([^/]+)/resourceGroups/([^/]+)/providers/Microsoft\.Compute/virtualMachines/([^/]+)$`)

// locate decides the VM's name and group. A providerID beats the formulas.
func (j *job) locate() error {
	j.name, j.group = vmName(j.obj.Name, compute.IsWindows(j.spec.OSDisk)), j.Place.Group
	if !j.served() {
		return nil
	}
	switch parts := providerIDForm.FindStringSubmatch(*j.spec.ProviderID); {
	case parts != nil && client.Same(parts[1], j.Subscription.ID):
		if j.name = parts[3]; !client.Same(parts[2], j.group) {
			j.group = parts[2]
		}
	case !j.deleting:
		return engine.Block("", "providerID %s names no VM in the subscription %s; correct it, or delete the Machine", *j.spec.ProviderID, j.Subscription.ID)
	}
	return nil
}

// vmName keeps the end of a name that is too long for Windows, since that is what tells a deployment's machines apart.
func vmName(object string, windows bool) string {
	if !windows || len(object) <= maxWindowsName {
		return object
	}
	return strings.TrimSuffix(object[:9], "-") + "-" + object[len(object)-5:]
}

func (j *job) vmID() string { return j.Subscription.VMs.ID(j.group, j.name) }

// providerID must equal the Node's, in which the cloud provider lowers the group and nothing else.
func (j *job) providerID() string {
	return "azure://" + j.Subscription.VMs.ID(strings.ToLower(j.group), j.name)
}

func (j *job) interfaceID(index int) string {
	name := j.name + "-nic"
	if len(j.spec.NetworkInterfaces) > 1 {
		name += fmt.Sprint("-", index)
	}
	return j.Subscription.Interfaces.ID(j.group, name)
}
