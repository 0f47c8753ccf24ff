package admission

import (
	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/admit"
)

// ClusterTemplate holds the defaults and rules of AzureClusterTemplate. Names are left to each cluster.
var ClusterTemplate = admit.Kind[*infrav1.AzureClusterTemplate]{
	Defaults: func(old, obj *infrav1.AzureClusterTemplate) {
		spec := &obj.Spec.Template.Spec
		if old == nil {
			defaultClusterTemplate(spec)
			return
		}
		// A stored template gets no new default: Cluster API would take that for a change.
		if stored := &old.Spec.Template.Spec; same(withClusterDefaults(stored), withClusterDefaults(spec)) {
			*spec = *stored.DeepCopy()
		}
	},
	Rules: func(r *admit.Report, obj *infrav1.AzureClusterTemplate) {
		checkClusterSpec(r, templateSpecPath, asCluster(&obj.Spec.Template.Spec), undecided)
	},
	ChangeRules: func(r *admit.Report, old, obj *infrav1.AzureClusterTemplate) {
		admit.ForbidChanges(r, templateSpecPath, withClusterDefaults(&old.Spec.Template.Spec), withClusterDefaults(&obj.Spec.Template.Spec), templateIsFixed)
	},
}

func withClusterDefaults(spec *infrav1.AzureClusterTemplateResourceSpec) *infrav1.AzureClusterTemplateResourceSpec {
	spec = spec.DeepCopy()
	defaultClusterTemplate(spec)
	return spec
}

func defaultClusterTemplate(spec *infrav1.AzureClusterTemplateResourceSpec) {
	network := &spec.NetworkSpec
	fill(&spec.AzureEnvironment, infrav1.AzurePublicCloud)
	fillList(&network.Vnet.CIDRBlocks, defaultVnetCIDR)
	var nodes int
	for i := range network.Subnets {
		subnet := &network.Subnets[i]
		if subnet.Role == infrav1.SubnetNode {
			nodes++
		}
		fillList(&subnet.CIDRBlocks, subnetCIDR(subnet.Role, nodes))
		defaultSecurityRules(subnet.SecurityGroup.SecurityRules)
	}
	if bastion := spec.BastionSpec.AzureBastion; bastion != nil {
		defaultBastionSubnet(&bastion.Subnet.SubnetClassSpec)
		defaultSecurityRules(bastion.Subnet.SecurityGroup.SecurityRules)
	}
	for _, lb := range []*infrav1.LoadBalancerClassSpec{&network.APIServerLB, network.NodeOutboundLB, network.ControlPlaneOutboundLB} {
		if lb != nil {
			defaultLoadBalancerClass(infrav1.LoadBalancerClassSpec{}, lb)
		}
	}
}

// asCluster returns the spec that a cluster would start with, so that one list of rules judges both.
func asCluster(template *infrav1.AzureClusterTemplateResourceSpec) *infrav1.AzureClusterSpec {
	network := template.NetworkSpec
	spec := &infrav1.AzureClusterSpec{
		AzureClusterClassSpec: template.AzureClusterClassSpec,
		NetworkSpec: infrav1.NetworkSpec{
			NetworkClassSpec:       network.NetworkClassSpec,
			Vnet:                   infrav1.VnetSpec{VnetClassSpec: network.Vnet.VnetClassSpec, Peerings: network.Vnet.Peerings},
			APIServerLB:            asLoadBalancer(&network.APIServerLB),
			NodeOutboundLB:         asLoadBalancer(network.NodeOutboundLB),
			ControlPlaneOutboundLB: asLoadBalancer(network.ControlPlaneOutboundLB),
		},
	}
	for _, subnet := range network.Subnets {
		spec.NetworkSpec.Subnets = append(spec.NetworkSpec.Subnets, asSubnet(subnet))
	}
	if bastion := template.BastionSpec.AzureBastion; bastion != nil {
		spec.BastionSpec.AzureBastion = &infrav1.AzureBastion{Subnet: asSubnet(bastion.Subnet)}
	}
	return spec
}

func asLoadBalancer(template *infrav1.LoadBalancerClassSpec) *infrav1.LoadBalancerSpec {
	if template == nil {
		return nil
	}
	return &infrav1.LoadBalancerSpec{LoadBalancerClassSpec: *template}
}

func asSubnet(template infrav1.SubnetTemplateSpec) infrav1.SubnetSpec {
	return infrav1.SubnetSpec{
		SubnetClassSpec: template.SubnetClassSpec,
		SecurityGroup:   infrav1.SecurityGroup{SecurityGroupClass: template.SecurityGroup},
		NatGateway:      infrav1.NatGateway{NatGatewayClassSpec: template.NatGateway},
	}
}
