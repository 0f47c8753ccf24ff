package cluster

import (
	"cmp"
	"context"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"k8s.io/utils/ptr"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
)

const (
	balancerRole   = "apiserver"
	classicIdle    = 600 * time.Second
	crossZoneKey   = "load_balancing.cross_zone.enabled"
	apiGroupPrefix = "apiserver-target-"
	dnsRetry       = 5 * time.Second
)

// balancer is a control-plane load balancer.
type balancer struct {
	spec  *infrav1.AWSLoadBalancerSpec
	name  string
	value engine.Ref[client.Balancer]
	// brought means that it is the user's.
	brought bool
	ports   []forwarding
}

// forwarding is a listener and its target group.
type forwarding struct {
	port  int32
	group *engine.Node[client.TargetGroup]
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
	common := resource.Balancer{
		Base: b.base(existing.ID, balancerRole, lb.name), Name: lb.name, Internal: *lb.spec.Scheme == infrav1.ELBSchemeInternal,
		Subnets: b.balancerSubnets(lb), ExactSubnets: len(lb.spec.Subnets) > 0,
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
	node := engine.Add(b.Graph, key, balancerTopic, resource.NetworkBalancer{Balancer: common})
	engine.Add(b.Graph, key+"/attributes", balancerTopic, resource.BalancerAttributes{Account: b.account, Balancer: node.ID(), Want: resource.Attributes{
		crossZoneKey: strconv.FormatBool(lb.spec.CrossZoneLoadBalancing),
	}})
	lb.value = node.Value()
	b.drawForwarding(lb, node.ID(), b.port, resource.TargetGroup{Prefix: apiGroupPrefix, Port: infrav1.DefaultAPIServerPort, Check: apiCheck(lb.spec)})
}

// checkBrought says why a load balancer that has the wanted name and is not the cluster's cannot serve it.
func (b *blueprint) checkBrought(lb *balancer, have client.Balancer) error {
	phase, state := resource.BalancerStatus(have.AWS)
	switch owner := have.Tags[client.OwnerTag]; {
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

func (b *blueprint) balancerSubnets(lb *balancer) engine.Ref[[]string] {
	ids := client.Each(lb.spec.Subnets, func(id string) engine.Ref[string] {
		if listed := first(b.subnets, func(s *subnet) bool { return s.ID == id || s.ResourceID == id }); listed != nil {
			return listed.id
		}
		return engine.Known(id)
	})
	if len(ids) == 0 {
		chosen := onePerZone(b.subnets, isPublic)
		if private := onePerZone(b.subnets, isPrivate); *lb.spec.Scheme == infrav1.ELBSchemeInternal && len(private) > 0 {
			chosen = private
		}
		ids = client.Each(chosen, func(s *subnet) engine.Ref[string] { return s.id })
	}
	if len(ids) == 0 {
		return fail[[]string](b, resource.Key("subnets-of", lb.name), balancerTopic,
			engine.Block("", "network.subnets has no public subnet for load balancer %s; list one, or use scheme: internal", lb.name))
	}
	return engine.All(ids...).After(b.gateway)
}

func (b *blueprint) drawForwarding(lb *balancer, arn engine.Ref[string], port int32, group resource.TargetGroup) {
	existing := first(b.facts.balancers[lb.name].targetGroups, func(g client.TargetGroup) bool {
		return strings.HasPrefix(aws.ToString(g.AWS.TargetGroupName), group.Prefix) && aws.ToInt32(g.AWS.Port) == group.Port && b.mayInherit(g.Tags)
	})
	group.Base, group.VPC = b.base(existing.ID, balancerRole, lb.name), b.vpc
	group.Attributes = resource.Attributes{
		// Watches outlive a failed health check, so that a restarting API server does not cut them all at once.
		"target_health_state.unhealthy.connection_termination.enabled": "false",
		"target_health_state.unhealthy.draining_interval_seconds":      "300",
		"preserve_client_ip.enabled":                                   strconv.FormatBool(lb.spec.PreserveClientIP),
	}
	name := lb.name + "/" + strconv.Itoa(int(port))
	node := engine.Add(b.Graph, resource.Key(resource.SortTargetGroup, name), balancerTopic, group)
	engine.Add(b.Graph, resource.Key(sortListener, name), balancerTopic,
		resource.Listener{Base: b.base("", balancerRole, lb.name), Balancer: arn, TargetGroup: node.ID(), Port: port})
	lb.ports = append(lb.ports, forwarding{port, node})
}

func apiCheck(lb *infrav1.AWSLoadBalancerSpec) resource.HealthCheck {
	return newCheck(string(ptr.Deref(lb.HealthCheckProtocol, infrav1.ELBProtocolTCP)), strconv.Itoa(infrav1.DefaultAPIServerPort), "/readyz",
		ptr.Deref(lb.HealthCheck, infrav1.TargetGroupHealthCheckAPISpec{}))
}

func newCheck(protocol, port, path string, pace infrav1.TargetGroupHealthCheckAPISpec) resource.HealthCheck {
	if !strings.HasPrefix(protocol, "HTTP") {
		path = ""
	}
	return resource.HealthCheck{
		Protocol: protocol, Port: port, Path: path,
		Interval: int32(ptr.Deref(pace.IntervalSeconds, 5)), Timeout: int32(ptr.Deref(pace.TimeoutSeconds, 4)),
		Healthy: int32(ptr.Deref(pace.ThresholdCount, 2)), Unhealthy: int32(ptr.Deref(pace.UnhealthyThresholdCount, 6)),
	}
}
