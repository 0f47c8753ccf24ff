package aws_test

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

const nlbRule = "Allow NLB traffic to the control plane instances."

// forwarding describes the network load balancer's listener and health check.
func (w *world) forwarding() string {
	l := only(w, "listener", call(w, w.elb.DescribeListeners, elbv2.DescribeListenersInput{LoadBalancerArn: w.networkBalancer().LoadBalancerArn}).Listeners)
	g := w.targetGroup()
	equal(w, "the listener's target group", l.DefaultActions[0].TargetGroupArn, g.TargetGroupArn)
	return fmt.Sprintf("%s %d to %s %d, check %s:%s%s %d/%d/%d/%d", l.Protocol, *l.Port, g.IpAddressType, *g.Port,
		g.HealthCheckProtocol, *g.HealthCheckPort, aws.ToString(g.HealthCheckPath),
		*g.HealthCheckIntervalSeconds, *g.HealthCheckTimeoutSeconds, *g.HealthyThresholdCount, *g.UnhealthyThresholdCount)
}

// attribute returns one of the network load balancer's, or of its target group's.
func (w *world) attribute(key string) string {
	for _, a := range call(w, w.elb.DescribeLoadBalancerAttributes, elbv2.DescribeLoadBalancerAttributesInput{LoadBalancerArn: w.networkBalancer().LoadBalancerArn}).Attributes {
		if *a.Key == key {
			return *a.Value
		}
	}
	group := call(w, w.elb.DescribeTargetGroupAttributes, elbv2.DescribeTargetGroupAttributesInput{TargetGroupArn: w.targetGroup().TargetGroupArn})
	return *only(w, key, where(group.Attributes, func(a elbtypes.TargetGroupAttribute) bool { return *a.Key == key })).Value
}

func subnetsOf(lb elbtypes.LoadBalancer) []string {
	return each(lb.AvailabilityZones, func(z elbtypes.AvailabilityZone) string { return *z.SubnetId })
}

func TestTheDefaultNetworkBalancer(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	lb, name := w.networkBalancer(), w.namespace+"-demo-apiserver"
	equal(w, "the name", *lb.LoadBalancerName, name)
	equal(w, "the scheme", lb.Scheme, elbtypes.LoadBalancerSchemeEnumInternetFacing)
	equal(w, "subnets", subnetsOf(lb), []string{c.subnet("public", zoneA).ResourceID})
	equal(w, "groups", lb.SecurityGroups, []string{c.groupID("apiserver-lb")})
	equal(w, "forwarding", w.forwarding(), "TCP 6443 to ipv4 6443, check TCP:6443 5/4/2/6")
	equal(w, "the endpoint", c.obj.Spec.ControlPlaneEndpoint, capi.APIEndpoint{Host: *lb.DNSName, Port: 6443})
	equal(w, "the ARN in the status", c.obj.Status.Network.APIServerELB.ARN, *lb.LoadBalancerArn)
	equal(w, "the rules of lb", c.rules("lb"), []string{"tcp 6443-6443 from 10.0.0.0/16: " + nlbRule})
	for key, want := range map[string]string{
		"load_balancing.cross_zone.enabled": "false", "preserve_client_ip.enabled": "false",
		"target_health_state.unhealthy.connection_termination.enabled": "false", "target_health_state.unhealthy.draining_interval_seconds": "300",
	} {
		equal(w, key, w.attribute(key), want)
	}
	for _, kind := range []string{"load-balancer", "target-group", "listener"} {
		equal(w, "the tags of the "+kind, w.tagsOf(only(w, kind, w.ids(kind))), tags{"Name": name, ownerTag: "owned", roleTag: "apiserver"})
	}
}

func TestANetworkBalancerFollowsTheSpec(t *testing.T) {
	w := newWorld(t)
	c := w.draftCluster("demo", `
		network: {vpc: {availabilityZoneUsageLimit: 2}}
		controlPlaneLoadBalancer:
			name: door
			scheme: internal
			subnets: [demo-subnet-private-us-east-1b]
			crossZoneLoadBalancing: true
			preserveClientIP: true
			targetGroupIPType: ipv4
			dnsResolutionCheck: None
			healthCheckProtocol: HTTPS
			healthCheck: {intervalSeconds: 20, timeoutSeconds: 8, thresholdCount: 3, unhealthyThresholdCount: 4}`)
	c.core.Spec.ClusterNetwork.APIServerPort = 443
	c.create().provisioned()
	lb := w.networkBalancer()
	equal(w, "the name", *lb.LoadBalancerName, "door")
	equal(w, "the scheme", lb.Scheme, elbtypes.LoadBalancerSchemeEnumInternal)
	equal(w, "subnets", subnetsOf(lb), []string{c.subnet("private", zoneB).ResourceID})
	equal(w, "failure domains", c.obj.Status.FailureDomains, capi.FailureDomains{zoneA: {}, zoneB: {ControlPlane: true}})
	equal(w, "forwarding", w.forwarding(), "TCP 443 to ipv4 6443, check HTTPS:6443/readyz 20/8/3/4")
	equal(w, "the endpoint's port", c.obj.Spec.ControlPlaneEndpoint.Port, 443)
	equal(w, "cross-zone", w.attribute("load_balancing.cross_zone.enabled"), "true")
	equal(w, "client addresses", w.attribute("preserve_client_ip.enabled"), "true")
	equal(w, "the rules of apiserver-lb", c.rules("apiserver-lb"),
		[]string{"tcp 443-443 from 10.0.0.0/16: Kubernetes API", "tcp 443-443 from 0.0.0.0/0: Kubernetes API"})
	equal(w, "the rules of lb", c.rules("lb"), []string{"tcp 443-443 from 0.0.0.0/0: " + nlbRule})

	extra := w.addGroup(c.vpcID(), "extra", nil)
	c.patch(`spec: {controlPlaneLoadBalancer: {
		subnets: null, crossZoneLoadBalancing: false, preserveClientIP: false, additionalSecurityGroups: [` + extra + `]}}`)
	eventuallyEqual(w, "groups", func() []string { return w.networkBalancer().SecurityGroups }, []string{c.groupID("apiserver-lb"), extra})
	eventuallyEqual(w, "subnets", func() []string { return subnetsOf(w.networkBalancer()) },
		[]string{c.subnet("private", zoneA).ResourceID, c.subnet("private", zoneB).ResourceID})
	for _, key := range []string{"load_balancing.cross_zone.enabled", "preserve_client_ip.enabled"} {
		eventuallyEqual(w, key, func() string { return w.attribute(key) }, "false")
	}
	// The way in from anywhere must close, although the group is shared with the cloud provider.
	c.awaitRules("lb", "tcp 443-443 from 10.0.0.0/16: "+nlbRule)
}

// classicSettings describes the classic load balancer's listener, health check and attributes.
func (w *world) classicSettings() string {
	lb := w.classicBalancer()
	l, check := only(w, "listener", lb.ListenerDescriptions).Listener, lb.HealthCheck
	a := call(w, w.classic.DescribeLoadBalancerAttributes, elb.DescribeLoadBalancerAttributesInput{LoadBalancerName: lb.LoadBalancerName}).LoadBalancerAttributes
	return fmt.Sprintf("%s %d to %d, check %s %d/%d/%d/%d, idle %d, cross-zone %t", *l.Protocol, l.LoadBalancerPort, *l.InstancePort,
		*check.Target, *check.Interval, *check.Timeout, *check.HealthyThreshold, *check.UnhealthyThreshold,
		*a.ConnectionSettings.IdleTimeout, a.CrossZoneLoadBalancing.Enabled)
}

func TestAClassicBalancerFollowsTheSpec(t *testing.T) {
	w := newWorld(t)
	c := w.draftCluster("demo", `controlPlaneLoadBalancer: {loadBalancerType: classic, scheme: internal}`)
	c.core.Spec.ClusterNetwork.APIServerPort = 443
	c.create().provisioned()
	lb := w.classicBalancer()
	equal(w, "the scheme", *lb.Scheme, "internal")
	equal(w, "subnets", lb.Subnets, []string{c.subnet("private", zoneA).ResourceID})
	equal(w, "the endpoint", c.obj.Spec.ControlPlaneEndpoint, capi.APIEndpoint{Host: *lb.DNSName, Port: 443})
	equal(w, "settings", w.classicSettings(), "TCP 443 to 6443, check TCP:6443 5/4/2/6, idle 600, cross-zone false")

	extra := w.addGroup(c.vpcID(), "extra", nil)
	c.patch(`spec: {controlPlaneLoadBalancer: {
		healthCheckProtocol: HTTPS, healthCheck: {intervalSeconds: 9}, crossZoneLoadBalancing: true, additionalSecurityGroups: [` + extra + `]}}`)
	eventuallyEqual(w, "settings", w.classicSettings, "TCP 443 to 6443, check HTTPS:6443/readyz 9/4/2/6, idle 600, cross-zone true")
	eventuallyEqual(w, "groups", func() []string { return w.classicBalancer().SecurityGroups }, []string{c.groupID("apiserver-lb"), extra})
}

func TestADisabledBalancerWaitsForAnEndpoint(t *testing.T) {
	w := newWorld(t)
	c := w.draftCluster("demo", `controlPlaneLoadBalancer: {loadBalancerType: disabled}`).create()
	c.awaitFalse(infrav1.LoadBalancerReadyCondition, infrav1.WaitForExternalControlPlaneEndpointReason, "controlPlaneEndpoint")
	equal(w, "readiness", c.obj.Status.Ready, false)

	c.patch(`spec: {controlPlaneEndpoint: {host: api.example.com, port: 8443}}`)
	c.provisioned()
	equal(w, "the endpoint", c.obj.Spec.ControlPlaneEndpoint, capi.APIEndpoint{Host: "api.example.com", Port: 8443})
	equal(w, "failure domains", c.obj.Status.FailureDomains, capi.FailureDomains{zoneA: {}})
	c.draftMachine("a", "").inControlPlane().create().ready()
	equal(w, "load balancers", append(w.ids("load-balancer"), w.ids("classic-load-balancer")...), nil)
}

func TestALostBalancerIsReportedAndNotReplaced(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	call(w, w.elb.DeleteLoadBalancer, elbv2.DeleteLoadBalancerInput{LoadBalancerArn: w.networkBalancer().LoadBalancerArn})
	c.awaitFalse(infrav1.LoadBalancerReadyCondition, infrav1.LoadBalancerFailedReason, "no longer exists", "controlPlaneEndpoint")
	equal(w, "load balancers", w.ids("load-balancer"), nil)
	c.remove()
	w.wantEmptyCloud()
}

func TestControlPlaneMachinesAreTargetsWhileTheyServe(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"nlb", "classic"} {
		t.Run(kind, func(t *testing.T) {
			w := newWorld(t)
			c := w.cluster(`controlPlaneLoadBalancer: {loadBalancerType: ` + kind + `}`)
			a, b := c.draftMachine("a", "").inControlPlane().create(), c.draftMachine("b", "").inControlPlane().create()
			c.machine("worker", "")
			both := []string{a.ready().instanceID(), b.ready().instanceID()}
			equal(w, "targets", w.targets(), both)
			a.awaitTrue(infrav1.ELBAttachedCondition)

			call(w, w.ec2.StopInstances, ec2.StopInstancesInput{InstanceIds: both[:1]})
			eventuallyEqual(w, "targets while one is stopped", w.targets, both[1:])
			call(w, w.ec2.StartInstances, ec2.StartInstancesInput{InstanceIds: both[:1]})
			eventuallyEqual(w, "targets once it has started", w.targets, both)

			b.drain()
			b.awaitFalse(infrav1.ELBAttachedCondition, infrav1.DeletedReason)
			equal(w, "targets while one is drained", w.targets(), both[:1])
			equal(w, "the drained instance", w.item(both[1]).State, "running")
		})
	}
}
