package aws

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// classicBalancer is a first-generation load balancer. Callers know it only by name.
type classicBalancer struct {
	balancer
	Listeners   []classicListener
	HealthCheck classicHealthCheck
	Attributes  classicAttributes
	InstanceIDs []string
}

type classicListener struct {
	Protocol, InstanceProtocol     string
	LoadBalancerPort, InstancePort int
}

type classicHealthCheck struct {
	Target                                                  string
	Interval, Timeout, HealthyThreshold, UnhealthyThreshold int
}

type toggle struct{ Enabled bool }

type draining struct {
	Enabled bool
	Timeout int
}

type idling struct{ IdleTimeout int }

type classicAttributes struct {
	CrossZoneLoadBalancing *toggle
	ConnectionDraining     *draining
	ConnectionSettings     *idling
}

type classicInstance struct {
	InstanceID string `xml:"InstanceId"`
}

var classicBalancers = newKind[classicBalancer](kindInfo{name: "classic-load-balancer", notFound: "LoadBalancerNotFound"})

var classicActions = actions{
	"CreateLoadBalancer":                  write(createClassic),
	"DescribeLoadBalancers":               read(describeClassics),
	"DeleteLoadBalancer":                  write(deleteClassic),
	"ConfigureHealthCheck":                write(onClassic((*classicBalancer).configureHealthCheck)),
	"DescribeLoadBalancerAttributes":      read(onClassic((*classicBalancer).describeAttributes)),
	"ModifyLoadBalancerAttributes":        write(onClassic((*classicBalancer).modifyAttributes)),
	"ApplySecurityGroupsToLoadBalancer":   write(onClassic((*classicBalancer).applyGroups)),
	"AttachLoadBalancerToSubnets":         write(onClassic((*classicBalancer).attach)),
	"DetachLoadBalancerFromSubnets":       write(onClassic((*classicBalancer).detach)),
	"RegisterInstancesWithLoadBalancer":   write(onClassic((*classicBalancer).register)),
	"DeregisterInstancesFromLoadBalancer": write(onClassic((*classicBalancer).deregister)),
	"AddTags":                             write(addClassicTags),
	"RemoveTags":                          write(removeClassicTags),
	"DescribeTags":                        read(describeClassicTags),
}

var healthTarget = regexp.MustCompile(`(?i)^((TCP|SSL):\d+|HTTPS?:\d+/.*)$`)

// classicRef is the part of an input that names the load balancer.
type classicRef struct{ LoadBalancerName string }

func (r classicRef) name() string { return r.LoadBalancerName }

// onClassic turns a method into a handler that first finds the named load balancer.
func onClassic[In interface{ name() string }](method func(*classicBalancer, *call, In) (reply, error)) func(*call, In) (reply, error) {
	return func(c *call, in In) (reply, error) {
		b, err := classicBalancers.findNamed(c, in.name())
		if err != nil {
			return nil, err
		}
		return method(b, c, in)
	}
}

func (b *classicBalancer) instances() reply {
	return members(each(b.InstanceIDs, func(id string) classicInstance { return classicInstance{id} }))
}

func (b *classicBalancer) view(c *call) reply {
	return reply{
		"LoadBalancerName": b.Alias, "DNSName": b.DNSName, "CanonicalHostedZoneNameID": hostedZoneID, "CreatedTime": timestamp(b.CreatedAt),
		"Scheme": b.Scheme, "VPCId": b.VpcID, "Subnets": members(b.SubnetIDs), "SecurityGroups": members(b.GroupIDs),
		"HealthCheck": b.HealthCheck, "Instances": b.instances(),
		"AvailabilityZones":    members(each(b.placedIn(c), func(s *subnet) string { return s.Zone })),
		"ListenerDescriptions": members(each(b.Listeners, func(l classicListener) reply { return reply{"Listener": l} })),
	}
}

func normalizeListeners(c *call, requested []classicListener) ([]classicListener, error) {
	protocols := []string{"TCP", "SSL", "HTTP", "HTTPS"}
	err := c.required("Listeners", len(requested) > 0)
	var normal []classicListener
	for _, l := range requested {
		l.Protocol, l.InstanceProtocol = strings.ToUpper(l.Protocol), strings.ToUpper(cmp.Or(l.InstanceProtocol, l.Protocol))
		taken := slices.ContainsFunc(normal, func(other classicListener) bool { return other.LoadBalancerPort == l.LoadBalancerPort })
		err = cmp.Or(err,
			c.required("Protocol, LoadBalancerPort and InstancePort of each listener", l.Protocol != "" && l.LoadBalancerPort != 0 && l.InstancePort != 0),
			c.oneOf("Protocol", l.Protocol, protocols...), c.oneOf("InstanceProtocol", l.InstanceProtocol, protocols...),
			c.within("LoadBalancerPort", l.LoadBalancerPort, 1, maxPort), c.within("InstancePort", l.InstancePort, 1, maxPort),
			check(!taken, "DuplicateListener", "Two listeners have the port %d", l.LoadBalancerPort))
		normal = append(normal, l)
	}
	return normal, err
}

func createClassic(c *call, in struct {
	LoadBalancerName, Scheme string
	Listeners                []classicListener
	Subnets, SecurityGroups  []string
	Tags                     []tag
}) (reply, error) {
	shared, err := newBalancer(c, in.LoadBalancerName, in.Scheme, in.Subnets, in.SecurityGroups)
	ports, listenerErr := normalizeListeners(c, in.Listeners)
	tags, tagErr := newTags(c, in.Tags)
	if err := cmp.Or(err, listenerErr, tagErr); err != nil {
		return nil, err
	}
	if len(shared.GroupIDs) == 0 {
		shared.GroupIDs = []string{defaultGroup(c, shared.VpcID).ID}
	}
	if existing, taken := classicBalancers.named(c, shared.Alias); taken {
		return reply{"DNSName": existing.DNSName}, check(existing.sameNetwork(&shared) && slices.Equal(existing.Listeners, ports),
			"DuplicateLoadBalancerName", "Load balancer '%s' already exists and it is configured with different parameters", shared.Alias)
	}
	shared.ID, shared.InterfaceNote = shared.Alias+"/"+c.newHex(16), "ELB "+shared.Alias
	b := classicBalancers.add(c, &classicBalancer{
		balancer: shared, Listeners: ports,
		HealthCheck: classicHealthCheck{fmt.Sprint("TCP:", ports[0].InstancePort), 30, 5, 10, 2},
		Attributes:  classicAttributes{&toggle{}, &draining{Timeout: 300}, &idling{60}},
	}, tags)
	return reply{"DNSName": b.DNSName}, b.spread(c, in.Subnets)
}

func describeClassics(c *call, in struct {
	markers
	LoadBalancerNames []string
}) (reply, error) {
	found, next, err := pageOf(c, classicBalancers, nil, in.LoadBalancerNames, in.markers)
	return reply{"LoadBalancerDescriptions": members(views(c, found, (*classicBalancer).view))}.optional("NextMarker", next), err
}

func deleteClassic(c *call, in classicRef) (reply, error) {
	if b, exists := classicBalancers.named(c, in.name()); exists {
		b.keepInterfaces(c, nil)
		c.retire(b, 0)
	}
	return nil, c.required("LoadBalancerName", in.name() != "")
}

func (b *classicBalancer) configureHealthCheck(c *call, in struct {
	classicRef
	HealthCheck classicHealthCheck
}) (reply, error) {
	h := in.HealthCheck
	if err := cmp.Or(
		c.valid(healthTarget.MatchString(h.Target), "HealthCheck.Target '%s' must be like TCP:6443 or HTTPS:6443/readyz", h.Target),
		c.required("HealthCheck, with every member", min(h.Interval, h.Timeout, h.HealthyThreshold, h.UnhealthyThreshold) > 0),
		c.within("Interval", h.Interval, 5, 300), c.within("Timeout", h.Timeout, 2, 60),
		c.within("HealthyThreshold", h.HealthyThreshold, 2, 10), c.within("UnhealthyThreshold", h.UnhealthyThreshold, 2, 10),
		c.valid(h.Timeout < h.Interval, "HealthCheck timeout must be less than interval"),
	); err != nil {
		return nil, err
	}
	b.HealthCheck = h
	return reply{"HealthCheck": h}, nil
}

func (b *classicBalancer) describeAttributes(*call, classicRef) (reply, error) {
	return reply{"LoadBalancerAttributes": b.Attributes}, nil
}

func (b *classicBalancer) modifyAttributes(c *call, in struct {
	classicRef
	LoadBalancerAttributes classicAttributes
}) (reply, error) {
	changed := in.LoadBalancerAttributes
	merged := classicAttributes{
		cmp.Or(changed.CrossZoneLoadBalancing, b.Attributes.CrossZoneLoadBalancing),
		cmp.Or(changed.ConnectionDraining, b.Attributes.ConnectionDraining),
		cmp.Or(changed.ConnectionSettings, b.Attributes.ConnectionSettings),
	}
	if idle := merged.ConnectionSettings.IdleTimeout; idle < 1 || idle > 4000 {
		return nil, c.valid(false, "IdleTimeout must be from 1 to 4000")
	}
	b.Attributes = merged
	return reply{"LoadBalancerName": b.Alias, "LoadBalancerAttributes": changed}, nil
}

func (b *classicBalancer) applyGroups(c *call, in struct {
	classicRef
	SecurityGroups []string
}) (reply, error) {
	if err := c.required("SecurityGroups", len(in.SecurityGroups) > 0); err != nil {
		return nil, err
	}
	return reply{"SecurityGroups": members(in.SecurityGroups)}, b.setGroups(c, in.SecurityGroups)
}

type classicSubnets struct {
	classicRef
	Subnets []string
}

func (b *classicBalancer) attach(c *call, in classicSubnets) (reply, error) {
	err := b.spread(c, slices.Concat(b.SubnetIDs, in.Subnets))
	return reply{"Subnets": members(b.SubnetIDs)}, err
}

func (b *classicBalancer) detach(c *call, in classicSubnets) (reply, error) {
	err := b.spread(c, except(b.SubnetIDs, in.Subnets))
	return reply{"Subnets": members(b.SubnetIDs)}, err
}

func except(list, dropped []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(value string) bool { return slices.Contains(dropped, value) })
}

type classicInstances struct {
	classicRef
	Instances []classicInstance
}

func (in classicInstances) ids() []string {
	return each(in.Instances, func(i classicInstance) string { return i.InstanceID })
}

func (b *classicBalancer) register(c *call, in classicInstances) (reply, error) {
	for _, id := range in.ids() {
		if i, err := findLiveInstance(c, id); err != nil || i.VpcID != b.VpcID {
			return nil, refuse("InvalidInstance", "The instance '%s' does not exist in the load balancer's VPC", id)
		}
	}
	b.InstanceIDs = distinct(slices.Concat(b.InstanceIDs, in.ids()))
	return reply{"Instances": b.instances()}, c.required("Instances", len(in.Instances) > 0)
}

func (b *classicBalancer) deregister(c *call, in classicInstances) (reply, error) {
	for _, id := range except(in.ids(), b.InstanceIDs) {
		if _, err := instances.find(c, id); err != nil {
			return nil, refuse("InvalidInstance", "The instance '%s' does not exist", id)
		}
	}
	b.InstanceIDs = except(b.InstanceIDs, in.ids())
	return reply{"Instances": b.instances()}, c.required("Instances", len(in.Instances) > 0)
}

func findClassic(c *call, name string) (resource, error) { return classicBalancers.findNamed(c, name) }

func addClassicTags(c *call, in struct {
	LoadBalancerNames []string
	Tags              []tag
}) (reply, error) {
	found, err := findTagged(c, in.LoadBalancerNames, findClassic)
	if err != nil {
		return nil, err
	}
	return nil, addTags(c, found, in.Tags)
}

func removeClassicTags(c *call, in struct {
	LoadBalancerNames []string
	Tags              []struct{ Key string }
}) (reply, error) {
	found, err := findTagged(c, in.LoadBalancerNames, findClassic)
	if err := cmp.Or(err, c.required("Tags", len(in.Tags) > 0)); err != nil {
		return nil, err
	}
	removeTags(found, each(in.Tags, func(t struct{ Key string }) string { return t.Key }))
	return nil, nil
}

func describeClassicTags(c *call, in struct{ LoadBalancerNames []string }) (reply, error) {
	found, err := findTagged(c, in.LoadBalancerNames, findClassic)
	return reply{"TagDescriptions": members(each(found, func(r resource) reply {
		return reply{"LoadBalancerName": r.base().Alias, "Tags": members(r.base().Tags.list())}
	}))}, err
}
