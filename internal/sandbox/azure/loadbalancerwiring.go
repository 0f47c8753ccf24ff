package azure

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

// wiring checks how the parts of one load balancer refer to each other.
type wiring struct {
	balancer resourceID
	// parts holds the keys of the frontends, pools and probes.
	parts map[string]bool
	// ports holds the name of the rule that has each port of a frontend or a pool.
	ports map[string]string
	// outbound holds the keys of the frontends that outbound rules use.
	outbound map[string]bool
}

func checkWiring(id resourceID, p *armnetwork.LoadBalancerPropertiesFormat) error {
	w := wiring{balancer: id, parts: map[string]bool{}, ports: map[string]string{}, outbound: map[string]bool{}}
	for _, frontend := range p.FrontendIPConfigurations {
		w.parts[id.child("frontendIPConfigurations", value(frontend.Name)).key()] = true
	}
	for _, pool := range p.BackendAddressPools {
		w.parts[id.child("backendAddressPools", value(pool.Name)).key()] = true
	}
	for _, probe := range p.Probes {
		w.parts[id.child("probes", value(probe.Name)).key()] = true
	}
	var err error
	for _, rule := range p.OutboundRules {
		err = cmp.Or(err, w.addOutboundRule(value(rule.Name), value(rule.Properties)))
	}
	for _, rule := range p.LoadBalancingRules {
		err = cmp.Or(err, w.addBalancingRule(value(rule.Name), value(rule.Properties)))
	}
	for _, rule := range p.InboundNatRules {
		r := value(rule.Properties)
		err = cmp.Or(err, w.listen(value(rule.Name), r.FrontendIPConfiguration, r.Protocol, r.FrontendPort))
	}
	return err
}

// need refuses a reference that is absent, or is not to a part of this load balancer of the given type.
func (w wiring) need(rule, typeKey string, link *armnetwork.SubResource) error {
	if id := linked(link); !w.parts[id.key()] || id.typeKey() != typeKey {
		return invalid("InvalidResourceReference", "Resource '%s' referenced by rule %s was not found among the %s of %s.", id, rule, resourceID(typeKey).name(), w.balancer)
	}
	return nil
}

func (w wiring) addOutboundRule(name string, p armnetwork.OutboundRulePropertiesFormat) error {
	if len(p.FrontendIPConfigurations) == 0 {
		return w.need(name, frontends.key(), nil)
	}
	err := w.need(name, backendPools.key(), p.BackendAddressPool)
	for _, frontend := range p.FrontendIPConfigurations {
		err = cmp.Or(err, w.need(name, frontends.key(), frontend))
		w.outbound[linked(frontend).key()] = true
	}
	return err
}

func (w wiring) addBalancingRule(name string, p armnetwork.LoadBalancingRulePropertiesFormat) error {
	if w.outbound[linked(p.FrontendIPConfiguration).key()] && !value(p.DisableOutboundSnat) {
		return invalid("LoadBalancingRuleMustDisableSNATSinceSameFrontendIPConfigurationIsReferencedByOutboundRule",
			"Rule %s must set disableOutboundSnat, since an outbound rule uses its frontend.", name)
	}
	err := w.listen(name, p.FrontendIPConfiguration, p.Protocol, p.FrontendPort)
	if p.Probe != nil {
		err = cmp.Or(err, w.need(name, probes.key(), p.Probe))
	}
	pools := p.BackendAddressPools
	if len(pools) == 0 && p.BackendAddressPool != nil {
		pools = append(pools, p.BackendAddressPool)
	}
	for _, pool := range pools {
		err = cmp.Or(err, w.need(name, backendPools.key(), pool))
		if !value(p.EnableFloatingIP) {
			err = cmp.Or(err, w.occupy("RulesUseSameBackendPortProtocolAndPool", name, pool, p.Protocol, cmp.Or(p.BackendPort, p.FrontendPort)))
		}
	}
	return err
}

func (w wiring) listen(rule string, frontend *armnetwork.SubResource, protocol *armnetwork.TransportProtocol, port *int32) error {
	return cmp.Or(w.need(rule, frontends.key(), frontend), w.occupy("RulesUseSameFrontendPortAndProtocol", rule, frontend, protocol, port))
}

func (w wiring) occupy(code, rule string, part *armnetwork.SubResource, protocol *armnetwork.TransportProtocol, port *int32) error {
	key := strings.ToLower(fmt.Sprintf("%s %s %d", linked(part), value(protocol), value(port)))
	if other, taken := w.ports[key]; taken {
		return invalid(code, "Rules %s and %s both use %s port %d of %s.", other, rule, value(protocol), value(port), linked(part))
	}
	w.ports[key] = rule
	return nil
}
