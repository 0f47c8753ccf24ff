package aws

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// listener forwards a port to one target group. Its ID is its ARN.
type listener struct {
	meta `json:"_meta"`
	forwarding
}

type forwarding struct {
	LoadBalancerARN, TargetGroupARN, Protocol string
	Port                                      int
}

var listeners = newKind[listener](kindInfo{name: "listener", notFound: "ListenerNotFound"})

var listenerActions = actions{
	"CreateListener":    write(createListener),
	"DescribeListeners": read(describeListeners),
	"DeleteListener":    write(deleteListener),
}

// protocolsOf lists the protocols of each type of load balancer.
var protocolsOf = map[string][]string{"network": {"TCP", "TLS", "UDP", "TCP_UDP"}, "application": {"HTTP", "HTTPS"}}

func (l *listener) uses() []string { return []string{l.TargetGroupARN} }

func (l *listener) view(*call) reply {
	return reply{
		"ListenerArn": l.ID, "LoadBalancerArn": l.LoadBalancerARN, "Port": l.Port, "Protocol": l.Protocol,
		"DefaultActions": members([]reply{{
			"Type": "forward", "TargetGroupArn": l.TargetGroupARN,
			"ForwardConfig": reply{"TargetGroups": members([]reply{{"TargetGroupArn": l.TargetGroupARN}})},
		}}),
	}
}

func listenersOf(c *call, balancerARN string) []*listener {
	return listeners.where(c, func(l *listener) bool { return l.LoadBalancerARN == balancerARN })
}

func (f forwarding) validate(c *call) error {
	b, balancerErr := loadBalancers.find(c, f.LoadBalancerARN)
	g, groupErr := targetGroups.find(c, f.TargetGroupARN)
	if err := cmp.Or(balancerErr, groupErr, c.required("Port", f.Port != 0), c.within("Port", f.Port, 1, maxPort)); err != nil {
		return err
	}
	elsewhere := slices.ContainsFunc(g.balancers(c), func(arn string) bool { return arn != b.ID })
	return cmp.Or(
		check(slices.Contains(protocolsOf[b.Type], f.Protocol), "UnsupportedProtocol", "A %s load balancer takes the protocols %v, not '%s'", b.Type, protocolsOf[b.Type], f.Protocol),
		check(slices.Contains(protocolsOf[b.Type], g.Protocol), "IncompatibleProtocols", "The listener and the target group have incompatible protocols"),
		check(g.VpcID == b.VpcID, badConfig, "The target group is in another VPC than the load balancer"),
		check(g.IPAddressType != "ipv6" || b.IPAddressType == dualStack, badConfig, "An IPv6 target group needs a dualstack load balancer"),
		check(!elsewhere, "TargetGroupAssociationLimit", "The target group '%s' cannot be associated with more than one load balancer", g.ID))
}

func createListener(c *call, in struct {
	LoadBalancerARN, Protocol string
	Port                      int
	DefaultActions            []struct{ Type, TargetGroupARN string }
	Tags                      []tag
}) (reply, error) {
	if len(in.DefaultActions) != 1 || in.DefaultActions[0].Type != "forward" {
		return nil, c.valid(false, "The sandbox takes exactly one default action, of type forward")
	}
	wanted := forwarding{in.LoadBalancerARN, in.DefaultActions[0].TargetGroupARN, in.Protocol, in.Port}
	tags, err := newTags(c, in.Tags)
	if err := cmp.Or(wanted.validate(c), err); err != nil {
		return nil, err
	}
	port := fmt.Sprint(in.LoadBalancerARN, ":", in.Port)
	l, taken := listeners.named(c, port)
	if !taken {
		arn := strings.Replace(in.LoadBalancerARN, ":loadbalancer/", ":listener/", 1) + "/" + c.newHex(16)
		l = listeners.add(c, &listener{meta{ID: arn, Alias: port}, wanted}, tags)
	}
	return reply{"Listeners": members([]reply{l.view(c)})},
		check(l.forwarding == wanted, "DuplicateListener", "A listener already exists on this port for this load balancer")
}

func describeListeners(c *call, in struct {
	markers
	LoadBalancerARN string
	ListenerARNs    []string
}) (reply, error) {
	found, next, err := pageOf(c, listeners, in.ListenerARNs, nil, in.markers)
	if len(in.ListenerARNs) == 0 {
		_, balancerErr := loadBalancers.find(c, in.LoadBalancerARN)
		err = cmp.Or(balancerErr, err)
		found = slices.DeleteFunc(found, func(l *listener) bool { return l.LoadBalancerARN != in.LoadBalancerARN })
	}
	return reply{"Listeners": members(views(c, found, (*listener).view))}.optional("NextMarker", next), err
}

func deleteListener(c *call, in struct{ ListenerARN string }) (reply, error) {
	l, err := listeners.find(c, in.ListenerARN)
	if err == nil {
		c.retire(l, 0)
	}
	return nil, err
}
