package admission

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/admit"
)

func checkLoadBalancers(r *admit.Report, path *field.Path, spec *infrav1.AWSClusterSpec) {
	hasIPv6 := spec.NetworkSpec.VPC.IPv6 != nil
	primary, secondary := spec.ControlPlaneLoadBalancer, spec.SecondaryControlPlaneLoadBalancer
	checkLoadBalancer(r, path.Child("controlPlaneLoadBalancer"), primary, hasIPv6)
	if secondary == nil {
		return
	}
	at := path.Child("secondaryControlPlaneLoadBalancer")
	name := ptr.Deref(secondary.Name, "")
	r.RequireIf(name == "", at.Child("name"), "the secondary load balancer has no generated name")
	r.ForbidAll(at, "must differ from that of controlPlaneLoadBalancer", admit.FieldSet{
		"name":   name != "" && ptr.Equal(primary.Name, secondary.Name),
		"scheme": ptr.Equal(primary.Scheme, secondary.Scheme),
	})
	if admit.OneOf(r, at.Child("loadBalancerType"), secondary.LoadBalancerType, infrav1.LoadBalancerTypeNLB) {
		checkLoadBalancer(r, at, secondary, hasIPv6)
	}
}

func checkLoadBalancer(r *admit.Report, path *field.Path, lb *infrav1.AWSLoadBalancerSpec, hasIPv6 bool) {
	switch lb.LoadBalancerType {
	case infrav1.LoadBalancerTypeDisabled:
		checkDisabledLoadBalancer(r, path, lb)
		return
	case infrav1.LoadBalancerTypeClassic:
		checkClassicLoadBalancer(r, path, lb)
	case infrav1.LoadBalancerTypeNLB:
		checkNetworkLoadBalancer(r, path, lb, hasIPv6)
	default:
		r.Add(field.Invalid(path.Child("loadBalancerType"), lb.LoadBalancerType,
			"AWS gives this type no TCP listener, which the API server needs; use nlb, classic or disabled"))
	}
	checkIngressRules(r, path.Child("ingressRules"), lb.IngressRules)
	r.WarnIf(lb.DisableHostsRewrite, path.Child("disableHostsRewrite"), "has no effect")
}

func checkDisabledLoadBalancer(r *admit.Report, path *field.Path, lb *infrav1.AWSLoadBalancerSpec) {
	r.ForbidAll(path, "cannot be set when loadBalancerType is disabled; remove it", admit.FieldSet{
		"name":                     lb.Name != nil,
		"crossZoneLoadBalancing":   lb.CrossZoneLoadBalancing,
		"subnets":                  len(lb.Subnets) > 0,
		"healthCheckProtocol":      lb.HealthCheckProtocol != nil,
		"additionalSecurityGroups": len(lb.AdditionalSecurityGroups) > 0,
		"additionalListeners":      len(lb.AdditionalListeners) > 0,
		"ingressRules":             len(lb.IngressRules) > 0,
		"preserveClientIP":         lb.PreserveClientIP,
		"disableHostsRewrite":      lb.DisableHostsRewrite,
		"targetGroupIPType":        lb.TargetGroupIPType != nil,
	})
	r.WarnIf(lb.HealthCheck != nil, path.Child("healthCheck"), "has no effect when loadBalancerType is disabled")
}

func checkClassicLoadBalancer(r *admit.Report, path *field.Path, lb *infrav1.AWSLoadBalancerSpec) {
	admit.OneOf(r, path.Child("healthCheckProtocol"), checkProtocol(lb),
		infrav1.ELBProtocolTCP, infrav1.ELBProtocolSSL, infrav1.ELBProtocolHTTP, infrav1.ELBProtocolHTTPS)
	if check := lb.HealthCheck; check != nil && check.TimeoutSeconds != nil {
		const defaultInterval, maxTimeout = 5, 60
		interval := ptr.Deref(check.IntervalSeconds, defaultInterval)
		if timeout := *check.TimeoutSeconds; timeout >= interval || timeout > maxTimeout {
			r.Add(field.Invalid(path.Child("healthCheck", "timeoutSeconds"), timeout, fmt.Sprintf(
				"on a classic load balancer it must be at most %d, and below intervalSeconds (%d)", maxTimeout, interval)))
		}
	}
	r.ForbidIf(lb.TargetGroupIPType != nil, path.Child("targetGroupIPType"),
		"a classic load balancer has no target group; remove the field or use nlb")
	r.WarnIf(true, path.Child("loadBalancerType"),
		"classic load balancers are AWS's previous generation, and the type cannot change later; prefer nlb")
	r.WarnIf(lb.HealthCheckProtocol == nil, path.Child("healthCheckProtocol"),
		"is unset, so the check is TCP and passes before the API server is ready; HTTPS asks /readyz")
	r.WarnAll(path, "has no effect on a classic load balancer; use nlb", admit.FieldSet{
		"additionalListeners": len(lb.AdditionalListeners) > 0,
		"preserveClientIP":    lb.PreserveClientIP,
	})
}

func checkNetworkLoadBalancer(r *admit.Report, path *field.Path, lb *infrav1.AWSLoadBalancerSpec, hasIPv6 bool) {
	admit.OneOf(r, path.Child("healthCheckProtocol"), checkProtocol(lb),
		infrav1.ELBProtocolTCP, infrav1.ELBProtocolHTTP, infrav1.ELBProtocolHTTPS)
	const why = "ipv6 needs a VPC with IPv6; set network.vpc.ipv6"
	r.ForbidIf(!hasIPv6 && is(lb.TargetGroupIPType, infrav1.TargetGroupIPTypeIPv6), path.Child("targetGroupIPType"), why)
	for i, listener := range lb.AdditionalListeners {
		r.ForbidIf(!hasIPv6 && is(listener.TargetGroupIPType, infrav1.TargetGroupIPTypeIPv6),
			path.Child("additionalListeners").Index(i).Child("targetGroupIPType"), why)
	}
}

func checkProtocol(lb *infrav1.AWSLoadBalancerSpec) infrav1.ELBProtocol {
	return ptr.Deref(lb.HealthCheckProtocol, infrav1.ELBProtocolTCP)
}

// checkLoadBalancerChange guards what only a new load balancer could change. Its new DNS name would cut off the cluster.
func checkLoadBalancerChange(r *admit.Report, path *field.Path, old, lb *infrav1.AWSLoadBalancerSpec) {
	switch {
	case lb == nil:
		r.ForbidIf(old != nil, path, "cannot be removed from a cluster that has it")
	case old == nil:
		r.ForbidIf(!is(lb.Scheme, infrav1.ELBSchemeInternetFacing), path.Child("scheme"),
			"a load balancer that is added later must be internet-facing")
	default:
		r.ForbidAll(path, clusterIsFixed, admit.FieldSet{
			"loadBalancerType":    old.LoadBalancerType != lb.LoadBalancerType,
			"name":                !ptr.Equal(old.Name, lb.Name),
			"scheme":              !ptr.Equal(old.Scheme, lb.Scheme),
			"targetGroupIPType":   !ptr.Equal(old.TargetGroupIPType, lb.TargetGroupIPType),
			"healthCheckProtocol": old.LoadBalancerType != infrav1.LoadBalancerTypeClassic && checkProtocol(old) != checkProtocol(lb),
		})
	}
}
