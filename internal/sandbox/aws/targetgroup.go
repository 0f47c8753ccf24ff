package aws

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// targetGroup has its ARN as its ID and its name as its alias.
type targetGroup struct {
	meta `json:"_meta"`
	targetSettings
	HealthCheck healthCheck
	Attributes  attributes
	Targets     []target
}

type targetSettings struct {
	Protocol, VpcID, TargetType, IPAddressType string
	Port                                       int
}

type healthCheck struct {
	HealthCheckProtocol, HealthCheckPort, HealthCheckPath string
	HealthCheckIntervalSeconds, HealthCheckTimeoutSeconds int
	HealthyThresholdCount, UnhealthyThresholdCount        int
	Matcher                                               struct{ HTTPCode string }
}

type healthCheckRequest struct {
	healthCheck
	HealthCheckEnabled *bool
}

type target struct {
	ID   string `xml:"Id"`
	Port int
}

var targetGroups = newKind[targetGroup](kindInfo{name: "target-group", notFound: "TargetGroupNotFound"})

var targetGroupActions = actions{
	"CreateTargetGroup":             write(createTargetGroup),
	"DescribeTargetGroups":          read(describeTargetGroups),
	"ModifyTargetGroup":             write(modifyTargetGroup),
	"DescribeTargetGroupAttributes": read(describeTargetGroupAttributes),
	"ModifyTargetGroupAttributes":   write(modifyTargetGroupAttributes),
	"DeleteTargetGroup":             write(deleteTargetGroup),
	"RegisterTargets":               write(registerTargets),
	"DeregisterTargets":             write(deregisterTargets),
	"DescribeTargetHealth":          read(describeTargetHealth),
}

var defaultHealthCheck = healthCheck{
	HealthCheckProtocol: "TCP", HealthCheckPort: "traffic-port",
	HealthCheckIntervalSeconds: 30, HealthCheckTimeoutSeconds: 10, HealthyThresholdCount: 5, UnhealthyThresholdCount: 2,
}

func (g *targetGroup) label() string { return g.Protocol + ":" + strconv.Itoa(g.Port) }

// balancers lists the load balancers whose listeners forward to the group.
func (g *targetGroup) balancers(c *call) []string {
	forwarders := listeners.where(c, func(l *listener) bool { return l.TargetGroupARN == g.ID })
	return distinct(each(forwarders, func(l *listener) string { return l.LoadBalancerARN }))
}

func (g *targetGroup) view(c *call) reply {
	h := g.HealthCheck
	view := reply{
		"TargetGroupArn": g.ID, "TargetGroupName": g.Alias, "Protocol": g.Protocol, "Port": g.Port, "VpcId": g.VpcID,
		"TargetType": g.TargetType, "IpAddressType": g.IPAddressType, "LoadBalancerArns": members(g.balancers(c)),
		"HealthCheckEnabled": true, "HealthCheckProtocol": h.HealthCheckProtocol, "HealthCheckPort": h.HealthCheckPort,
		"HealthCheckIntervalSeconds": h.HealthCheckIntervalSeconds, "HealthCheckTimeoutSeconds": h.HealthCheckTimeoutSeconds,
		"HealthyThresholdCount": h.HealthyThresholdCount, "UnhealthyThresholdCount": h.UnhealthyThresholdCount,
	}
	if h.HealthCheckPath != "" {
		view["HealthCheckPath"], view["Matcher"] = h.HealthCheckPath, reply{"HttpCode": h.Matcher.HTTPCode}
	}
	return view
}

func (h healthCheck) with(c *call, in healthCheckRequest) (healthCheck, error) {
	merged := healthCheck{
		HealthCheckProtocol:        cmp.Or(in.HealthCheckProtocol, h.HealthCheckProtocol),
		HealthCheckPort:            cmp.Or(in.HealthCheckPort, h.HealthCheckPort),
		HealthCheckIntervalSeconds: cmp.Or(in.HealthCheckIntervalSeconds, h.HealthCheckIntervalSeconds),
		HealthCheckTimeoutSeconds:  cmp.Or(in.HealthCheckTimeoutSeconds, h.HealthCheckTimeoutSeconds),
		HealthyThresholdCount:      cmp.Or(in.HealthyThresholdCount, h.HealthyThresholdCount),
		UnhealthyThresholdCount:    cmp.Or(in.UnhealthyThresholdCount, h.UnhealthyThresholdCount),
	}
	overHTTP := strings.HasPrefix(merged.HealthCheckProtocol, "HTTP")
	if overHTTP {
		merged.HealthCheckPath = cmp.Or(in.HealthCheckPath, h.HealthCheckPath, "/")
		merged.Matcher.HTTPCode = cmp.Or(in.Matcher.HTTPCode, h.Matcher.HTTPCode, "200-399")
	}
	port, err := strconv.Atoi(merged.HealthCheckPort)
	return merged, cmp.Or(
		c.oneOf("HealthCheckProtocol", in.HealthCheckProtocol, "TCP", "HTTP", "HTTPS"),
		c.valid(merged.HealthCheckPort == "traffic-port" || err == nil && 1 <= port && port <= maxPort, "HealthCheckPort must be a port or 'traffic-port'"),
		c.valid(overHTTP || in.HealthCheckPath+in.Matcher.HTTPCode == "", "Health check paths and matchers are not supported for TCP health checks"),
		c.valid(valueOr(in.HealthCheckEnabled, true), "Health checks must be enabled for this target type"),
		c.within("HealthCheckIntervalSeconds", in.HealthCheckIntervalSeconds, 5, 300),
		c.within("HealthCheckTimeoutSeconds", in.HealthCheckTimeoutSeconds, 2, 120),
		c.within("HealthyThresholdCount", in.HealthyThresholdCount, 2, 10),
		c.within("UnhealthyThresholdCount", in.UnhealthyThresholdCount, 2, 10),
	)
}

func (s targetSettings) validate(c *call) error {
	v, vpcErr := vpcs.find(c, s.VpcID)
	return cmp.Or(
		c.required("Protocol", s.Protocol != ""),
		c.oneOf("Protocol", s.Protocol, slices.Concat(protocolsOf["network"], protocolsOf["application"])...),
		c.required("Port", s.Port != 0),
		c.within("Port", s.Port, 1, maxPort),
		c.oneOf("TargetType", s.TargetType, "instance", "ip"),
		c.valid(vpcErr == nil, "The VPC ID '%s' is not found", s.VpcID),
		c.oneOf("IpAddressType", s.IPAddressType, "ipv4", "ipv6"),
		c.valid(s.IPAddressType != "ipv6" || vpcErr == nil && v.hasIPv6(), "An IPv6 target group needs a VPC with an IPv6 block"),
	)
}

func (s targetSettings) defaults() (healthCheck, attributes) {
	health, defaults := defaultHealthCheck, attributes{
		"deregistration_delay.timeout_seconds": "300", "stickiness.enabled": "false",
		"load_balancing.cross_zone.enabled": "use_load_balancer_configuration",
	}
	if strings.HasPrefix(s.Protocol, "HTTP") {
		health.HealthCheckProtocol = "HTTP"
		return health, defaults
	}
	defaults["preserve_client_ip.enabled"] = strconv.FormatBool(s.TargetType == "instance")
	defaults["proxy_protocol_v2.enabled"] = "false"
	defaults["deregistration_delay.connection_termination.enabled"] = "false"
	defaults["target_health_state.unhealthy.connection_termination.enabled"] = "true"
	defaults["target_health_state.unhealthy.draining_interval_seconds"] = "0"
	return health, defaults
}

func createTargetGroup(c *call, in struct {
	targetSettings
	healthCheckRequest
	Name string
	Tags []tag
}) (reply, error) {
	in.TargetType, in.IPAddressType = cmp.Or(in.TargetType, "instance"), cmp.Or(in.IPAddressType, "ipv4")
	health, defaults := in.defaults()
	health, healthErr := health.with(c, in.healthCheckRequest)
	tags, tagErr := newTags(c, in.Tags)
	if err := cmp.Or(checkBalancerName(c, in.Name), in.validate(c), healthErr, tagErr); err != nil {
		return nil, err
	}
	g, taken := targetGroups.named(c, in.Name)
	if !taken {
		arn := c.arn("elasticloadbalancing", "targetgroup/"+in.Name+"/"+c.newHex(16))
		g = targetGroups.add(c, &targetGroup{meta{ID: arn, Alias: in.Name}, in.targetSettings, health, defaults, nil}, tags)
	}
	return reply{"TargetGroups": members([]reply{g.view(c)})}, check(g.targetSettings == in.targetSettings && g.HealthCheck == health,
		"DuplicateTargetGroupName", "A target group with the same name '%s' exists, but with different settings", in.Name)
}

func describeTargetGroups(c *call, in struct {
	markers
	LoadBalancerARN        string
	TargetGroupARNs, Names []string
}) (reply, error) {
	found, next, err := pageOf(c, targetGroups, in.TargetGroupARNs, in.Names, in.markers)
	if in.LoadBalancerARN != "" {
		_, balancerErr := loadBalancers.find(c, in.LoadBalancerARN)
		err = cmp.Or(balancerErr, err)
		found = slices.DeleteFunc(found, func(g *targetGroup) bool { return !slices.Contains(g.balancers(c), in.LoadBalancerARN) })
	}
	return reply{"TargetGroups": members(views(c, found, (*targetGroup).view))}.optional("NextMarker", next), err
}

func modifyTargetGroup(c *call, in struct {
	healthCheckRequest
	TargetGroupARN string
}) (reply, error) {
	g, err := targetGroups.find(c, in.TargetGroupARN)
	if err != nil {
		return nil, err
	}
	health, err := g.HealthCheck.with(c, in.healthCheckRequest)
	if err != nil {
		return nil, err
	}
	g.HealthCheck = health
	return reply{"TargetGroups": members([]reply{g.view(c)})}, nil
}

func describeTargetGroupAttributes(c *call, in struct{ TargetGroupARN string }) (reply, error) {
	g, err := targetGroups.find(c, in.TargetGroupARN)
	if err != nil {
		return nil, err
	}
	return g.Attributes.view(), nil
}

func modifyTargetGroupAttributes(c *call, in struct {
	TargetGroupARN string
	Attributes     []tag
}) (reply, error) {
	g, err := targetGroups.find(c, in.TargetGroupARN)
	if err != nil {
		return nil, err
	}
	err = g.Attributes.set(c, in.Attributes)
	return g.Attributes.view(), err
}

func deleteTargetGroup(c *call, in struct{ TargetGroupARN string }) (reply, error) {
	if g, exists := targetGroups.get(c, in.TargetGroupARN); exists {
		return nil, c.retireUnused(g, "ResourceInUse")
	}
	return nil, c.required("TargetGroupArn", in.TargetGroupARN != "")
}

type targetRequest struct {
	TargetGroupARN string
	Targets        []target
}

// resolve finds the group and gives its port to the targets that name none.
func (in targetRequest) resolve(c *call) (*targetGroup, []target, error) {
	g, err := targetGroups.find(c, in.TargetGroupARN)
	if err != nil {
		return nil, nil, err
	}
	return g, each(in.Targets, func(t target) target { return target{t.ID, cmp.Or(t.Port, g.Port)} }), nil
}

// canServe reports whether a target is a running instance of the group's VPC or, if the group takes those, an address.
func (g *targetGroup) canServe(c *call, t target) bool {
	if g.TargetType == "ip" {
		ip, err := netip.ParseAddr(t.ID)
		return err == nil && ip.Is6() == (g.IPAddressType == "ipv6")
	}
	i, err := instances.find(c, t.ID)
	return err == nil && i.VpcID == g.VpcID && i.state(c) == "running"
}

// reaches reports whether a target has an address of the group's family. Of IPv6 addresses only a primary one counts.
func (g *targetGroup) reaches(c *call, t target) bool {
	i, isInstance := instances.get(c, t.ID)
	if !isInstance {
		return true
	}
	if g.IPAddressType == "ipv6" {
		return i.interfaces(c)[0].PrimaryIPv6
	}
	return i.interfaces(c)[0].PrivateIP != ""
}

func registerTargets(c *call, in targetRequest) (reply, error) {
	g, targets, err := in.resolve(c)
	for _, t := range targets {
		err = cmp.Or(err, c.within("Port", t.Port, 1, maxPort),
			check(g.canServe(c, t), "InvalidTarget", "The target '%s' is not in a running state in the group's VPC and cannot be registered", t.ID),
			check(g.reaches(c, t), "InvalidTarget", "The target '%s' has no primary %s address", t.ID, g.IPAddressType))
	}
	if err := cmp.Or(err, c.required("Targets", len(targets) > 0)); err != nil {
		return nil, err
	}
	for _, t := range targets {
		if !slices.Contains(g.Targets, t) {
			g.Targets = append(g.Targets, t)
		}
	}
	return nil, nil
}

func deregisterTargets(c *call, in targetRequest) (reply, error) {
	g, targets, err := in.resolve(c)
	if err := cmp.Or(err, c.required("Targets", len(targets) > 0)); err != nil {
		return nil, err
	}
	g.Targets = slices.DeleteFunc(g.Targets, func(t target) bool { return slices.Contains(targets, t) })
	return nil, nil
}

func describeTargetHealth(c *call, in targetRequest) (reply, error) {
	g, targets, err := in.resolve(c)
	if err != nil {
		return nil, err
	}
	if len(targets) == 0 {
		targets = g.Targets
	}
	return reply{"TargetHealthDescriptions": members(each(targets, func(t target) reply {
		return reply{"Target": t, "TargetHealth": g.health(c, t)}
	}))}, nil
}

func (g *targetGroup) health(c *call, t target) reply {
	switch {
	case !slices.Contains(g.Targets, t):
		return reply{"State": "unused", "Reason": "Target.NotRegistered"}
	case len(g.balancers(c)) == 0:
		return reply{"State": "unused", "Reason": "Target.NotInUse"}
	case !g.canServe(c, t):
		return reply{"State": "unused", "Reason": "Target.InvalidState"}
	}
	return reply{"State": "healthy"}
}
