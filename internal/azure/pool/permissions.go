package pool

import (
	"context"
	"slices"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/home"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Permissions returns what a pool and its members need in their whole lives.
func Permissions(h *home.Home, obj *infrav1.AzureMachinePool) ([]engine.Permission, error) {
	j := &job{Home: h, obj: obj}
	g, err := j.Graph(context.Background(), engine.NewLedger("", "")) // Drawing reads nothing.
	if err != nil {
		return nil, err
	}
	engine.Add(g, instanceKey, instanceTopic, removal{&member{Home: h, pool: obj}})
	g.Permit(engine.Allow(client.ReadSKUs)...)
	return g.Permissions()
}

// links returns what Azure asks for all that the model refers to. The cloud provider puts every scale set into backend
// pools, and those are written back with it.
func (j *job) links() []engine.Permission {
	return slices.Concat(j.computeSpec().Links(j.Subscription, j.obj.Spec.Template.Image), engine.Allow(
		"Microsoft.Network/virtualNetworks/subnets/join/action", "Microsoft.Network/loadBalancers/backendAddressPools/join/action",
	))
}

func isFlexible(pool *infrav1.AzureMachinePool) bool {
	return pool.Spec.OrchestrationMode == infrav1.FlexibleOrchestrationMode
}

// instanceType returns the type of a pool's instances, as actions name it.
func instanceType(pool *infrav1.AzureMachinePool) string {
	if isFlexible(pool) {
		return "Microsoft.Compute/virtualMachines"
	}
	return "Microsoft.Compute/virtualMachineScaleSets/virtualMachines"
}

// Permissions leaves the writes of the scale set to its own resource.
func (s step) Permissions() []engine.Permission {
	permissions := engine.Allow(instanceType(s.job.obj) + "/read")
	if !isFlexible(s.job.obj) {
		permissions = append(permissions, engine.Allow("Microsoft.Compute/virtualMachineScaleSets/manualUpgrade/action")...)
	}
	return permissions
}

func (r removal) Permissions() []engine.Permission {
	return engine.Allow(instanceType(r.pool)+"/read", instanceType(r.pool)+"/delete")
}
