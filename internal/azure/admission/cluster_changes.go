package admission

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/lists"
)

const clusterIsFixed = "cannot be changed; create another cluster"

func checkNetworkChange(r *admit.Report, was, spec *infrav1.NetworkSpec, network ownership) {
	r.ForbidAll(networkPath, clusterIsFixed, admit.FieldSet{
		"privateDNSZone":              privateDNSMode(was) != privateDNSMode(spec),
		"privateDNSZoneName":          was.PrivateDNSZoneName != spec.PrivateDNSZoneName,
		"privateDNSZoneResourceGroup": was.PrivateDNSZoneResourceGroup != spec.PrivateDNSZoneResourceGroup,
		"vnet.name":                   network != undecided && was.Vnet.Name != spec.Vnet.Name,
		"vnet.resourceGroup":          network != undecided && was.Vnet.ResourceGroup != spec.Vnet.ResourceGroup,
	})
	for i, subnet := range spec.Subnets {
		stored := findSubnet(was.Subnets, subnet.Name)
		if stored == nil {
			continue
		}
		r.ForbidAll(networkPath.Child("subnets").Index(i), "cannot be changed; add another subnet", admit.FieldSet{
			"securityGroup.name": changedOnceSet(stored.SecurityGroup.Name, subnet.SecurityGroup.Name),
			"routeTable.name":    changedOnceSet(stored.RouteTable.Name, subnet.RouteTable.Name),
			"natGateway.name":    changedOnceSet(stored.NatGateway.Name, subnet.NatGateway.Name),
			"natGateway.zones":   stored.NatGateway.ID != "" && !lists.SameSet(stored.NatGateway.Zones, subnet.NatGateway.Zones),
			"cidrBlocks":         rangesAreFixed(stored, network) && !lists.SameSet(stored.CIDRBlocks, subnet.CIDRBlocks),
		})
	}
}

// rangesAreFixed is false as long as the controller may have to copy a subnet's real ranges into the spec.
func rangesAreFixed(stored *infrav1.SubnetSpec, network ownership) bool {
	return network == owned && stored.ID != ""
}

func privateDNSMode(spec *infrav1.NetworkSpec) infrav1.PrivateDNSZoneMode {
	return cmp.Or(client.Value(spec.PrivateDNSZone), infrav1.PrivateDNSZoneModeSystem)
}

func checkLoadBalancerChanges(r *admit.Report, was, spec *infrav1.NetworkSpec) {
	if old, lb := was.APIServerLB, spec.APIServerLB; old != nil && lb != nil {
		r.ForbidAll(networkPath.Child("apiServerLB"), clusterIsFixed, admit.FieldSet{
			"name":                 changedOnceSet(old.Name, lb.Name),
			"type":                 changedOnceSet(old.Type, lb.Type),
			"sku":                  changedOnceSet(old.SKU, lb.SKU),
			"idleTimeoutInMinutes": changedOnceSet(old.IdleTimeoutInMinutes, lb.IdleTimeoutInMinutes),
			"availabilityZones":    !lists.SameSet(old.AvailabilityZones, lb.AvailabilityZones),
		})
		r.ForbidIf(changedOnceSet(privateIP(old), privateIP(lb)), networkPath.Child("apiServerLB", "frontendIPs"), "the privateIP "+clusterIsFixed)
		r.ForbidIf(changedOnceSet(publicIPName(old), publicIPName(lb)), networkPath.Child("apiServerLB", "frontendIPs"), "the name of the publicIP "+clusterIsFixed)
	}
	if old, lb := was.NodeOutboundLB, spec.NodeOutboundLB; old != nil && lb != nil {
		r.ForbidAll(networkPath.Child("nodeOutboundLB"), clusterIsFixed, admit.FieldSet{
			"name":              changedOnceSet(old.Name, lb.Name),
			"availabilityZones": !lists.SameSet(old.AvailabilityZones, lb.AvailabilityZones),
		})
	}
	r.ForbidIf(!same(was.ControlPlaneOutboundLB, spec.ControlPlaneOutboundLB), networkPath.Child("controlPlaneOutboundLB"), clusterIsFixed)
}

// publicIPName is that of the address behind the cluster's endpoint.
func publicIPName(lb *infrav1.LoadBalancerSpec) string {
	for _, frontend := range lb.FrontendIPs {
		if frontend.PublicIP != nil {
			return frontend.PublicIP.Name
		}
	}
	return ""
}

func privateIP(lb *infrav1.LoadBalancerSpec) string {
	for _, frontend := range lb.FrontendIPs {
		if frontend.PrivateIPAddress != "" {
			return frontend.PrivateIPAddress
		}
	}
	return ""
}

func checkBastionChange(r *admit.Report, was, bastion *infrav1.AzureBastion, network ownership) {
	path := specPath.Child("bastionSpec", "azureBastion")
	if was == nil {
		return
	}
	if bastion == nil {
		r.Add(field.Forbidden(path, "cannot be removed once set"))
		return
	}
	allowed := was.DeepCopy()
	allowed.Subnet.ID, allowed.Subnet.NatGateway.ID = bastion.Subnet.ID, bastion.Subnet.NatGateway.ID
	if !rangesAreFixed(&was.Subnet, network) {
		allowed.Subnet.CIDRBlocks = bastion.Subnet.CIDRBlocks
	}
	admit.ForbidChanges(r, path, allowed, bastion, "cannot be changed once the bastion is set")
}
