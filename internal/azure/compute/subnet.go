package compute

import (
	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// SubnetFor returns the subnet of an interface: the one that it names, which the cluster need not list, or else the
// only one for the machine's role.
func SubnetFor(subnets infrav1.Subnets, name string, role infrav1.SubnetRole) (named infrav1.SubnetSpec, _ error) {
	byRole := map[infrav1.SubnetRole]infrav1.Subnets{}
	for _, subnet := range subnets {
		if name != "" && client.Same(subnet.Name, name) {
			return subnet, nil
		}
		byRole[subnet.Role] = append(byRole[subnet.Role], subnet)
	}
	if named.Name = name; name != "" {
		return named, nil
	}
	candidates := byRole[role]
	if len(candidates) == 0 {
		candidates = byRole[infrav1.SubnetCluster]
	}
	if len(candidates) != 1 {
		return named, engine.Block("", "the cluster has %d subnets for the role %s; name one in networkInterfaces[].subnetName", len(candidates), role)
	}
	return candidates[0], nil
}
