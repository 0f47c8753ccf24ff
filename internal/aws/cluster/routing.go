package cluster

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
)

const anyIPv4 = "0.0.0.0/0"

// nat is a NAT gateway of the cluster: its own, or one in the user's subnets.
type nat struct {
	zone   string
	id, ip engine.Ref[string]
	// value is the gateway as last seen, in any phase.
	value func() client.NATGateway
}

func (b *blueprint) drawRouting() {
	if !b.managed {
		for _, s := range b.subnets {
			if existing := b.natIn(s); s.IsPublic && existing.ID != "" {
				b.useNAT(s, existing)
			}
		}
		return
	}
	b.drawInternetGateway()
	for _, private := range onePerZone(b.subnets, func(s *subnet) bool { return !s.IsPublic && !s.IsEdge() }) {
		b.drawNAT(private.AvailabilityZone)
	}
	for _, s := range b.subnets {
		b.drawRouteTable(s)
	}
}

func (b *blueprint) drawInternetGateway() {
	existing := first(b.gateways, func(client.InternetGateway) bool { return true })
	if existing.ID != "" && !b.mayInherit(existing.Tags) {
		b.gateway = engine.Known(existing.ID)
		return
	}
	b.gatewayNode = engine.Add(b.Graph, resource.SortInternetGateway, gatewayTopic, resource.InternetGateway{Base: b.common(existing.ID, "igw"), VPC: b.vpc})
	b.gateway = b.gatewayNode.ID()
}

// natIn returns the surveyed NAT gateway in a subnet.
func (b *blueprint) natIn(s *subnet) client.NATGateway {
	return first(b.facts.nats, func(n client.NATGateway) bool {
		phase, _ := resource.NATStatus(n.AWS)
		return phase < engine.Deleting && aws.ToString(n.AWS.SubnetId) == s.ResourceID
	})
}

func natAddress(n client.NATGateway) (allocation, ip string) {
	for _, address := range n.AWS.NatGatewayAddresses {
		if address.AllocationId != nil {
			return *address.AllocationId, aws.ToString(address.PublicIp)
		}
	}
	return "", ""
}

// useNAT takes note of a gateway that is not the cluster's to change.
func (b *blueprint) useNAT(host *subnet, existing client.NATGateway) {
	_, ip := natAddress(existing)
	b.nats = append(b.nats, &nat{zone: host.AvailabilityZone, id: engine.Known(existing.ID), ip: engine.Known(ip), value: func() client.NATGateway { return existing }})
}

// drawNAT gives a zone a NAT gateway: the one that it has, or a new one in its first public subnet.
func (b *blueprint) drawNAT(zone string) {
	hosts := client.Where(b.subnets, func(s *subnet) bool { return isPublic(s) && s.AvailabilityZone == zone })
	if len(hosts) == 0 {
		return
	}
	host := hosts[max(0, slices.IndexFunc(hosts, func(s *subnet) bool { return b.natIn(s).ID != "" }))]
	existing := b.natIn(host)
	if existing.ID != "" && !b.mayInherit(existing.Tags) {
		b.useNAT(host, existing)
		return
	}
	allocation, _ := natAddress(existing)
	address := engine.Add(b.Graph, resource.Key(resource.SortAddress, "nat-"+zone), natTopic,
		resource.Address{Base: b.common(allocation, "eip-"+commonRole), After: []engine.Dependency{b.vpc}})
	// Without an internet gateway a NAT gateway is accepted, and fails minutes later.
	node := engine.Add(b.Graph, resource.Key(resource.SortNATGateway, zone), natTopic,
		resource.NATGateway{Base: b.common(existing.ID, "nat"), Subnet: host.id.After(b.gateway), Address: address.ID()})
	b.nats = append(b.nats, &nat{
		zone: zone, id: node.ID(), value: node.Value().Get,
		ip: engine.Map(address.Value(), func(a client.Address) string { return aws.ToString(a.AWS.PublicIp) }),
	})
}

// natIPs refers to the addresses that the cluster's traffic leaves from.
func (b *blueprint) natIPs() engine.Ref[[]string] {
	all := engine.All(client.Each(b.nats, func(n *nat) engine.Ref[string] { return n.ip })...)
	return engine.Map(all, func(ips []string) []string { return engine.Without(ips, []string{""}) })
}

func (b *blueprint) drawRouteTable(s *subnet) {
	if s.table.ID != "" && !b.mayInherit(s.table.Tags) {
		return // The user routes this subnet.
	}
	target := b.gateway
	if !s.IsPublic {
		target = b.natFor(s)
	}
	s.tableNode = engine.Add(b.Graph, resource.Key(resource.SortRouteTable, s.ID), routeTopic, resource.RouteTable{
		Base: b.common(s.table.ID, "rt-"+exposure(s.SubnetSpec)+"-"+s.AvailabilityZone, b.name.Provided()),
		VPC:  b.vpc, Subnet: s.id, Routes: engine.All(route(anyIPv4, target)),
	})
}

func route(destination string, target engine.Ref[string]) engine.Ref[resource.Route] {
	return engine.Map(target, func(id string) resource.Route { return resource.Route{Destination: destination, Target: id} })
}

func (b *blueprint) natFor(s *subnet) engine.Ref[string] {
	if own := first(b.nats, func(n *nat) bool { return n.zone == s.AvailabilityZone }); own != nil {
		return own.id
	}
	return fail[string](b, resource.Key("way-out", s.ID), routeTopic,
		engine.Block("", "network.subnets[%s] is private, and %s has no public subnet for a NAT gateway; add one", s.ID, s.AvailabilityZone))
}
