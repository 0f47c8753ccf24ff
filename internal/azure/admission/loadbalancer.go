package admission

import (
	"fmt"
	"regexp"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/azure/client"
)

func (n networkRules) checkLoadBalancers(hasControlPlane bool) {
	api := client.Value(n.spec.APIServerLB)
	if hasControlPlane {
		n.checkAPIServerLB(n.path.Child("apiServerLB"), api)
		n.checkPorts(n.path.Child("additionalAPIServerLBPorts"))
		n.checkPrivateCluster(api.Type == infrav1.Internal)
	} else {
		n.WarnAll(n.path, "has no effect, since controlPlaneEnabled is false", admit.FieldSet{
			"apiServerLB":                 n.spec.APIServerLB != nil,
			"additionalAPIServerLBPorts":  len(n.spec.AdditionalAPIServerLBPorts) > 0,
			"privateDNSZoneName":          n.spec.PrivateDNSZoneName != "",
			"privateDNSZoneResourceGroup": n.spec.PrivateDNSZoneResourceGroup != "",
		})
	}
	n.checkOutboundLB(n.path.Child("nodeOutboundLB"), client.Value(n.spec.NodeOutboundLB))
	n.checkOutboundLB(n.path.Child("controlPlaneOutboundLB"), client.Value(n.spec.ControlPlaneOutboundLB))
}

func (n networkRules) checkLoadBalancer(path *field.Path, lb infrav1.LoadBalancerSpec, types ...infrav1.LBType) {
	resourceName.check(n.Report, path.Child("name"), lb.Name)
	admit.EmptyOrOneOf(n.Report, path.Child("sku"), lb.SKU, infrav1.SKUStandard)
	admit.EmptyOrOneOf(n.Report, path.Child("type"), lb.Type, types...)
	checkRange(n.Report, path.Child("idleTimeoutInMinutes"), lb.IdleTimeoutInMinutes, 4, 30)
	n.WarnIf(lb.ID != "", path.Child("id"), onlyARecord)
	names := seen[string]{}
	for i, frontend := range lb.FrontendIPs {
		names.check(n.Report, path.Child("frontendIPs").Index(i).Child("name"), frontend.Name)
	}
}

func (n networkRules) checkAPIServerLB(path *field.Path, lb infrav1.LoadBalancerSpec) {
	n.checkLoadBalancer(path, lb, infrav1.Public, infrav1.Internal)
	n.WarnIf(lb.FrontendIPsCount != nil, path.Child("frontendIPsCount"), "has no effect: it is for the outbound load balancers")
	if len(lb.FrontendIPs) == 0 {
		return
	}
	var blocks []string
	for _, subnet := range serving(n.spec.Subnets, infrav1.SubnetControlPlane) {
		blocks = append(blocks, subnet.CIDRBlocks...)
	}
	var public, private int
	path = path.Child("frontendIPs")
	for i, frontend := range lb.FrontendIPs {
		n.ForbidIf((frontend.PublicIP != nil) == (frontend.PrivateIPAddress != ""), path.Index(i), "must have either publicIP or privateIP")
		if frontend.PublicIP != nil {
			public++
		} else if frontend.PrivateIPAddress != "" {
			private++
			n.checkAddress(path.Index(i).Child("privateIP"), frontend.PrivateIPAddress, "the control plane's subnet", blocks)
		}
	}
	if lb.Type == infrav1.Internal {
		n.ForbidIf(public > 0 || private > 1, path, "an Internal load balancer has one frontend, with a privateIP")
	} else {
		n.ForbidIf(public != 1 || private > 1, path, "a Public load balancer has one frontend with a publicIP, and at most one with a privateIP")
	}
}

func (n networkRules) checkPorts(listPath *field.Path) {
	names, numbers := seen[string]{}, seen[int32]{}
	for i, port := range n.spec.AdditionalAPIServerLBPorts {
		path := listPath.Index(i)
		resourceName.require(n.Report, path.Child("name"), port.Name)
		names.check(n.Report, path.Child("name"), port.Name)
		checkRange(n.Report, path.Child("port"), &port.Port, 1, 65534)
		numbers.check(n.Report, path.Child("port"), port.Port)
	}
}

var zoneName = form{regexp.MustCompile(`^[\w-]+(\.[\w-]+)+$`), "must be a DNS name of at least two labels, such as example.internal"}

func (n networkRules) checkPrivateCluster(private bool) {
	zone, group := n.spec.PrivateDNSZoneName, n.spec.PrivateDNSZoneResourceGroup
	if !private {
		n.ForbidAll(n.path, "is only for an apiServerLB of the type Internal", admit.FieldSet{
			"controlPlaneOutboundLB": n.spec.ControlPlaneOutboundLB != nil,
			"privateDNSZoneName":     zone != "",
		})
	}
	zoneName.check(n.Report, n.path.Child("privateDNSZoneName"), zone)
	groupName.check(n.Report, n.path.Child("privateDNSZoneResourceGroup"), group)
	n.RequireIf(group != "" && zone == "", n.path.Child("privateDNSZoneName"), "privateDNSZoneResourceGroup needs it")
	n.WarnIf(group != "" && privateDNSMode(n.spec) == infrav1.PrivateDNSZoneModeNone, n.path.Child("privateDNSZoneResourceGroup"),
		"has no effect, since privateDNSZone is None")
}

func (n networkRules) checkOutboundLB(path *field.Path, lb infrav1.LoadBalancerSpec) {
	n.checkLoadBalancer(path, lb, infrav1.Public)
	checkRange(n.Report, path.Child("frontendIPsCount"), lb.FrontendIPsCount, 0, maxOutboundIPs)
	if listed := len(lb.FrontendIPs); listed > 0 && lb.FrontendIPsCount != nil && int(*lb.FrontendIPsCount) != listed {
		n.Add(field.Invalid(path.Child("frontendIPsCount"), *lb.FrontendIPsCount, fmt.Sprintf("must be %d, the number of frontendIPs, or be left out", listed)))
	}
	for i, frontend := range lb.FrontendIPs {
		at := path.Child("frontendIPs").Index(i)
		n.RequireIf(frontend.PublicIP == nil, at.Child("publicIP"), "an outbound frontend needs a public address")
		n.ForbidIf(frontend.PrivateIPAddress != "", at.Child("privateIP"), "an outbound frontend has no private address")
	}
}
