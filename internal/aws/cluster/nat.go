package cluster

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"k8s.io/utils/ptr"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// nat is a NAT gateway of the cluster: its own, or one in the user's subnets.
type nat struct {
	zone   string
	id, ip engine.Ref[string]
	value  engine.Ref[client.NATGateway]
}

func (b *blueprint) singleNAT() bool {
	return b.spec.NetworkSpec.VPC.NATGatewayMode == infrav1.NATGatewayModeSingle
}

// natZones returns the zones that get a NAT gateway: each with a private subnet, or one for all.
func (b *blueprint) natZones() []string {
	zoneOf := func(s *subnet) string { return s.AvailabilityZone }
	possible := lists.Each(onePerZone(b.subnets, isPublicIPv4), zoneOf)
	private := lists.Where(b.subnets, func(s *subnet) bool { return !s.IsPublic })
	if len(private) == 0 || len(possible) == 0 {
		return nil
	}
	zones := lists.Where(possible, func(zone string) bool {
		return slices.ContainsFunc(private, func(s *subnet) bool { return s.AvailabilityZone == zone })
	})
	if len(zones) > 0 && !b.singleNAT() {
		return zones
	}
	// A gateway that exists stays, and with it the address that others may have allowed.
	slices.Sort(possible)
	return []string{cmp.Or(lists.First(possible, b.hasNAT), possible[0])}
}

func (b *blueprint) hasNAT(zone string) bool {
	return b.ledger.Resources[resource.Key(resource.SortNATGateway, zone)].MayExist() ||
		slices.ContainsFunc(b.subnets, func(s *subnet) bool { return s.AvailabilityZone == zone && b.natIn(s).ID != "" })
}

// natIn returns the surveyed NAT gateway in a subnet.
func (b *blueprint) natIn(s *subnet) client.NATGateway {
	return lists.First(b.facts.nats, func(n client.NATGateway) bool {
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
	b.nats = append(b.nats, &nat{zone: host.AvailabilityZone, id: engine.Known(existing.ID), ip: engine.Known(ip), value: engine.Known(existing)})
}

// drawNAT gives a zone a NAT gateway: the one that it has, or a new one in its first public subnet.
func (b *blueprint) drawNAT(zone string) {
	hosts := lists.Where(b.subnets, func(s *subnet) bool { return isPublicIPv4(s) && s.AvailabilityZone == zone })
	host := hosts[max(0, slices.IndexFunc(hosts, func(s *subnet) bool { return b.natIn(s).ID != "" }))]
	existing := b.natIn(host)
	if existing.ID != "" && !b.mayInherit(existing.Tags) {
		b.useNAT(host, existing)
		return
	}
	allocation, _ := natAddress(existing)
	address := b.drawAddress("nat-"+zone, allocation, commonRole, natTopic)
	// Without an internet gateway a NAT gateway is accepted, and fails minutes later.
	node := engine.Add(b.Graph, resource.Key(resource.SortNATGateway, zone), natTopic,
		resource.NATGateway{Base: b.common(existing.ID, "nat"), Subnet: host.id.After(b.gateway), Address: address.ID()})
	b.nats = append(b.nats, &nat{
		zone: zone, id: node.ID(), value: node.Value(),
		ip: engine.Map(address.Value(), func(a client.Address) string { return aws.ToString(a.AWS.PublicIp) }),
	})
}

func (b *blueprint) drawAddress(name, id, role, topic string) *engine.Node[client.Address] {
	pool := ptr.Deref(b.spec.NetworkSpec.VPC.ElasticIPPool, infrav1.ElasticIPPool{})
	return engine.Add(b.Graph, resource.Key(resource.SortAddress, name), topic, resource.Address{
		Base: b.base(id, role, string(b.name)+"-eip-"+role), After: []engine.Dependency{b.vpc}, Pool: aws.ToString(pool.PublicIpv4Pool),
		AmazonFallback: ptr.Deref(pool.PublicIpv4PoolFallBackOrder, "") == infrav1.PublicIpv4PoolFallbackOrderAmazonPool,
	})
}

// natIPs refers to the addresses that the cluster's traffic leaves from.
func (b *blueprint) natIPs() engine.Ref[[]string] {
	all := engine.All(lists.Each(b.nats, func(n *nat) engine.Ref[string] { return n.ip })...)
	return engine.Map(all, func(ips []string) []string { return lists.Without(ips, []string{""}) })
}

// natFor refers to a private subnet's way out. Only by choice, or from an edge zone, does that cross zones.
func (b *blueprint) natFor(s *subnet) engine.Ref[string] {
	zone := s.AvailabilityZone
	if s.IsEdge() {
		zone = aws.ToString(s.ParentZoneName)
	}
	if own := lists.First(b.nats, func(n *nat) bool { return n.zone == zone }); own != nil {
		return own.id
	}
	if len(b.nats) > 0 && (s.IsEdge() || b.singleNAT()) {
		return slices.MinFunc(b.nats, func(a, b *nat) int { return cmp.Compare(a.zone, b.zone) }).id
	}
	return fail[string](b, resource.Key("way-out", s.ID), routeTopic, engine.Block("",
		"network.subnets[%s] is private, and %s has no public IPv4 subnet for a NAT gateway; add one, or set natGatewayMode: Single", s.ID, zone))
}
