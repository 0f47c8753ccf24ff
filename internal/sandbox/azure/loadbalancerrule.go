package azure

import (
	"cmp"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const (
	balancingRules  kind[armnetwork.LoadBalancingRule] = "Microsoft.Network/loadBalancers/loadBalancingRules"
	probes          kind[armnetwork.Probe]             = "Microsoft.Network/loadBalancers/probes"
	outboundRules   kind[armnetwork.OutboundRule]      = "Microsoft.Network/loadBalancers/outboundRules"
	inboundNATRules kind[armnetwork.InboundNatRule]    = "Microsoft.Network/loadBalancers/inboundNatRules"

	highestPort = 65535
)

func init() {
	balancingRules.declare(rules[armnetwork.LoadBalancingRule]{traits: onlyIn("loadBalancingRules"), write: writeBalancingRule})
	outboundRules.declare(rules[armnetwork.OutboundRule]{traits: onlyIn("outboundRules"), write: writeOutboundRule})
	probes.declare(rules[armnetwork.Probe]{
		traits: onlyIn("probes"),
		write:  writeProbe,
		show: func(c *call, id resourceID, body *armnetwork.Probe) {
			body.Properties.LoadBalancingRules = linksTo[armnetwork.SubResource](usersOfKind(c, balancingRules, id))
		},
	})
	inboundNATRules.declare(rules[armnetwork.InboundNatRule]{
		// Which rule gets which port depends on the order of creation.
		traits: traits{version: networkVersion, inParent: "inboundNatRules", unstable: []string{"frontendPort"}},
		write:  writeInboundNATRule,
		show: func(c *call, id resourceID, body *armnetwork.InboundNatRule) {
			for _, user := range c.configurationsUsing(id) {
				body.Properties.BackendIPConfiguration = linkTo[armnetwork.InterfaceIPConfiguration](user)
			}
		},
		deleted: func(c *call, id resourceID, _ *armnetwork.InboundNatRule) { c.detachInterfacesFrom(id) },
	})
}

func writeBalancingRule(_ *call, id resourceID, next, _ *armnetwork.LoadBalancingRule) error {
	p := ensure(&next.Properties)
	fallBack(&p.BackendPort, value(p.FrontendPort))
	fallBack(&p.IdleTimeoutInMinutes, 4)
	fallBack(&p.LoadDistribution, armnetwork.LoadDistributionDefault)
	fallBack(&p.EnableFloatingIP, false)
	fallBack(&p.EnableTCPReset, false)
	fallBack(&p.DisableOutboundSnat, false)
	// A reply names a single pool in both forms.
	if len(p.BackendAddressPools) == 1 {
		fallBack(&p.BackendAddressPool, *p.BackendAddressPools[0])
		if !linked(p.BackendAddressPool).is(linked(p.BackendAddressPools[0])) {
			return invalid("InvalidRequestFormat", "The backendAddressPool and backendAddressPools of rule %s differ.", id)
		}
	} else if p.BackendAddressPool != nil && len(p.BackendAddressPools) == 0 {
		p.BackendAddressPools = []*armnetwork.SubResource{p.BackendAddressPool}
	}
	lowest := int32(1)
	if value(p.Protocol) == armnetwork.TransportProtocolAll {
		lowest = 0
	}
	return cmp.Or(
		mustBeOneOf("protocol", p.Protocol, armnetwork.PossibleTransportProtocolValues()),
		oneOf("loadDistribution", p.LoadDistribution, armnetwork.PossibleLoadDistributionValues()),
		between("PortValueIsOutOfRange", "frontendPort", p.FrontendPort, lowest, highestPort-1),
		between("PortValueIsOutOfRange", "backendPort", p.BackendPort, lowest, highestPort),
		between("LoadBalancerRuleIdleTimeoutIsOutOfRange", "idleTimeoutInMinutes", p.IdleTimeoutInMinutes, 4, 100),
	)
}

func writeProbe(_ *call, id resourceID, next, _ *armnetwork.Probe) error {
	p := ensure(&next.Properties)
	p.LoadBalancingRules = nil
	fallBack(&p.IntervalInSeconds, 15)
	fallBack(&p.NumberOfProbes, 2)
	fallBack(&p.ProbeThreshold, 1)
	if (value(p.Protocol) == armnetwork.ProbeProtocolTCP) != (value(p.RequestPath) == "") {
		return invalid("ProbeRequestPathIsInvalid", "Probe %s must have a request path if, and only if, its protocol is Http or Https.", id)
	}
	return cmp.Or(
		mustBeOneOf("protocol", p.Protocol, armnetwork.PossibleProbeProtocolValues()),
		between("PortValueIsOutOfRange", "port", p.Port, 1, highestPort),
		between("ProbeIntervalIsOutOfRange", "intervalInSeconds", p.IntervalInSeconds, 5, 1<<31-2),
	)
}

func writeOutboundRule(_ *call, _ resourceID, next, _ *armnetwork.OutboundRule) error {
	p := ensure(&next.Properties)
	fallBack(&p.AllocatedOutboundPorts, 0)
	fallBack(&p.IdleTimeoutInMinutes, 4)
	fallBack(&p.EnableTCPReset, false)
	return cmp.Or(
		mustBeOneOf("protocol", p.Protocol, armnetwork.PossibleLoadBalancerOutboundRuleProtocolValues()),
		between("OutboundRuleIdleTimeoutIsOutOfRange", "idleTimeoutInMinutes", p.IdleTimeoutInMinutes, 4, 120),
	)
}

func writeInboundNATRule(c *call, id resourceID, next, _ *armnetwork.InboundNatRule) error {
	p := ensure(&next.Properties)
	p.BackendIPConfiguration = nil
	fallBack(&p.IdleTimeoutInMinutes, 4)
	fallBack(&p.EnableFloatingIP, false)
	fallBack(&p.EnableTCPReset, false)
	err := cmp.Or(
		mustBeOneOf("protocol", p.Protocol, armnetwork.PossibleTransportProtocolValues()),
		between("PortValueIsOutOfRange", "frontendPort", p.FrontendPort, 1, highestPort-1),
		between("PortValueIsOutOfRange", "backendPort", p.BackendPort, 1, highestPort),
		between("InboundNatRuleIdleTimeoutIsOutOfRange", "idleTimeoutInMinutes", p.IdleTimeoutInMinutes, 4, 30),
	)
	if err != nil || !c.id.is(id) { // a PUT of the load balancer has checked the wiring
		return err
	}
	balancer := decode[armnetwork.LoadBalancer](encode(c.assemble(c.record(id.parent()))))
	return checkWiring(id.parent(), balancer.Properties)
}
