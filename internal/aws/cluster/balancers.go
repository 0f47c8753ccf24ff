package cluster

import (
	"cmp"
	"context"
	"net"
	"slices"
	"strconv"
	"time"

	"k8s.io/utils/ptr"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

const (
	balancerRole = "apiserver"
	classicIdle  = 600 * time.Second
	crossZoneKey = "load_balancing.cross_zone.enabled"
	dnsRetry     = 5 * time.Second
)

// regionsWithoutBalancerGroups refuse a network load balancer that has security groups.
var regionsWithoutBalancerGroups = []string{"us-iso-east-1", "us-iso-west-1", "us-isob-east-1"}

// balancer is a control-plane load balancer.
type balancer struct {
	spec  *infrav1.AWSLoadBalancerSpec
	name  string
	value engine.Ref[client.Balancer]
	// brought means that it is the user's.
	brought   bool
	dualStack bool
	ports     []forwarding
}

func (b *blueprint) drawBalancers() {
	for _, spec := range convention.Balancers(b.spec) {
		lb := &balancer{spec: spec, name: b.name.BalancerName(b.namespace, spec)}
		b.balancers = append(b.balancers, lb)
		b.drawBalancer(lb)
	}
	endpoint := b.spec.ControlPlaneEndpoint
	switch {
	case endpoint.Host != "" && endpoint.Port != 0:
	case len(b.balancers) == 0:
		fail[string](b, "endpoint", balancerTopic,
			engine.Wait("the load balancer is disabled; set the host and port of controlPlaneEndpoint").Because(infrav1.WaitForExternalControlPlaneEndpointReason))
	case ptr.Deref(b.balancers[0].spec.DNSResolutionCheck, "") != infrav1.AWSLoadBalancerDNSResolutionCheckNone:
		primary := b.balancers[0].value
		engine.Lookup(b.Graph, "endpoint", balancerTopic, func(ctx context.Context) ([]string, error) { return resolve(ctx, primary.Get().AWS.DNSName) }, primary)
	}
}

// resolve keeps machines from booting, and caching the failure, before the endpoint's name is in DNS.
func resolve(ctx context.Context, host string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, dnsRetry)
	defer cancel()
	addresses, err := net.DefaultResolver.LookupHost(ctx, host)
	if err != nil {
		return nil, engine.Wait("%s does not resolve yet; if it never does from here, set dnsResolutionCheck: None", host).
			Because(infrav1.WaitForDNSNameResolveReason).For(dnsRetry)
	}
	return addresses, nil
}

func (b *blueprint) drawBalancer(lb *balancer) {
	key, existing := resource.Key(sortBalancer, lb.name), b.facts.balancers[lb.name]
	if existing.ID != "" && !b.ledger.Resources[key].MayExist() && (!b.mayInherit(existing.Tags) || existing.VPC != b.vpcID) {
		lb.brought = true
		lb.value = engine.Lookup(b.Graph, key, balancerTopic, func(context.Context) (client.Balancer, error) {
			return existing.Balancer, b.checkBrought(lb, existing.Balancer)
		})
		return
	}
	subnets := b.balancerSubnets(lb)
	common := resource.Balancer{
		Base: b.base(existing.ID, balancerRole, lb.name), Name: lb.name, Internal: *lb.spec.Scheme == infrav1.ELBSchemeInternal,
		Subnets: b.subnetIDs(lb, subnets), ExactSubnets: len(lb.spec.Subnets) > 0,
		Groups: join(b.members(infrav1.SecurityGroupAPIServerLB), engine.Known(lb.spec.AdditionalSecurityGroups)),
	}
	if lb == b.balancers[0] && b.spec.ControlPlaneEndpoint.Host != "" {
		common.ID = cmp.Or(common.ID, lb.name)
		common.Irreplaceable = "a new one would not have the name in controlPlaneEndpoint, so the cluster must be created anew"
	}
	if convention.IsClassic(lb.spec) {
		node := engine.Add(b.Graph, key, balancerTopic, resource.ClassicBalancer{
			Balancer: common, Port: b.port, InstancePort: infrav1.DefaultAPIServerPort, Check: apiCheck(lb.spec),
		})
		engine.Add(b.Graph, key+"/attributes", balancerTopic, resource.ClassicAttributes{Account: b.account, Balancer: node.ID(), Want: resource.ClassicSettings{
			IdleSeconds: int32(classicIdle.Seconds()), CrossZone: lb.spec.CrossZoneLoadBalancing,
		}})
		lb.value = node.Value()
		return
	}
	if slices.Contains(regionsWithoutBalancerGroups, b.account.Region) {
		common.Groups = engine.Ref[[]string]{}
	}
	lb.dualStack = b.hasIPv6() && !slices.ContainsFunc(subnets, func(s *subnet) bool { return !s.IsIPv6 })
	node := engine.Add(b.Graph, key, balancerTopic, resource.NetworkBalancer{Balancer: common, Addresses: b.drawBalancerAddresses(lb, subnets), DualStack: lb.dualStack})
	engine.Add(b.Graph, key+"/attributes", balancerTopic, resource.BalancerAttributes{Account: b.account, Balancer: node.ID(), Want: resource.Attributes{
		crossZoneKey: strconv.FormatBool(lb.spec.CrossZoneLoadBalancing),
	}})
	lb.value = node.Value()
	b.drawListeners(lb, node.ID())
}

// checkBrought says why a load balancer that has the wanted name and is not the cluster's cannot serve it.
func (b *blueprint) checkBrought(lb *balancer, have client.Balancer) error {
	phase, state := resource.BalancerStatus(have.AWS)
	switch owner := have.Tags[engine.OwnerTag]; {
	case owner != "":
		return engine.Block(engine.ReasonClaimed, "load balancer %s belongs to %s; give this cluster's another name", lb.name, owner)
	case have.VPC != b.vpcID:
		return engine.Block(engine.ReasonClaimed, "load balancer %s is in %s, which is not the cluster's VPC; remove it or use another name", lb.name, have.VPC)
	case have.AWS.Scheme != string(*lb.spec.Scheme):
		return engine.Block(engine.ReasonImmutable, "load balancer %s is %s, and the spec's scheme is %s", lb.name, have.AWS.Scheme, *lb.spec.Scheme)
	case phase != engine.Ready:
		return engine.Wait("%s is %s", lb.name, state)
	default:
		return nil
	}
}

// balancerSubnets returns those that the spec names, or else one in each zone.
func (b *blueprint) balancerSubnets(lb *balancer) []*subnet {
	if len(lb.spec.Subnets) > 0 {
		return lists.Each(lb.spec.Subnets, func(id string) *subnet {
			unlisted := &subnet{SubnetSpec: infrav1.SubnetSpec{ID: id, ResourceID: id, IsIPv6: b.hasIPv6()}, id: engine.Known(id)}
			return cmp.Or(lists.First(b.subnets, func(s *subnet) bool { return s.ID == id || s.ResourceID == id }), unlisted)
		})
	}
	// A load balancer always has IPv4 addresses.
	private := onePerZone(b.subnets, func(s *subnet) bool { return isPrivate(s) && !s.ipv6Only() })
	if *lb.spec.Scheme == infrav1.ELBSchemeInternal && len(private) > 0 {
		return private
	}
	return onePerZone(b.subnets, isPublicIPv4)
}

func (b *blueprint) subnetIDs(lb *balancer, subnets []*subnet) engine.Ref[[]string] {
	if len(subnets) == 0 {
		return fail[[]string](b, resource.Key("subnets-of", lb.name), balancerTopic,
			engine.Block("", "network.subnets has no public subnet for load balancer %s; list one, or use scheme: internal", lb.name))
	}
	return idsOf(subnets).After(b.gateway)
}

// drawBalancerAddresses gives a public load balancer an address from the user's pool in each subnet that it is new to.
// AWS cannot change the address in a subnet that it already serves.
func (b *blueprint) drawBalancerAddresses(lb *balancer, subnets []*subnet) engine.Ref[[]string] {
	existing, pool := b.facts.balancers[lb.name], b.spec.NetworkSpec.VPC.ElasticIPPool
	if *lb.spec.Scheme == infrav1.ELBSchemeInternal {
		return engine.Ref[[]string]{}
	}
	pooled := pool != nil && pool.PublicIpv4Pool != nil
	return engine.All(lists.Each(subnets, func(s *subnet) engine.Ref[string] {
		name, held := "lb-"+s.ID, existing.AWS.Addresses[s.ResourceID]
		_, recorded := b.ledger.Resources[resource.Key(resource.SortAddress, name)]
		switch {
		case recorded, pooled && (held != "" || !slices.Contains(existing.AWS.Subnets, s.ResourceID)):
			return b.drawAddress(name, held, "lb-"+balancerRole, balancerTopic).ID()
		default:
			return engine.Known(held)
		}
	})...)
}
