package aws

import (
	"cmp"
	"slices"
	"strings"
)

// endpointService offers load balancers to endpoints of its own account. Its alias is its service name.
type endpointService struct {
	meta               `json:"_meta"`
	AcceptanceRequired bool
	PrivateDNSName     string
	Principals         []string
	serviceOffer
}

// serviceOffer holds a service's sets.
type serviceOffer struct {
	NetworkBalancers, GatewayBalancers, AddressTypes, Regions []string
}

var endpointServices = newKind[endpointService](kindInfo{name: "vpc-endpoint-service", prefix: "vpce-svc", notFound: "InvalidVpcEndpointServiceId.NotFound"})

var endpointServiceActions = actions{
	"CreateVpcEndpointServiceConfiguration":  write(createEndpointService),
	"ModifyVpcEndpointServiceConfiguration":  write(modifyEndpointService),
	"DeleteVpcEndpointServiceConfigurations": write(deleteEndpointServices),
	"ModifyVpcEndpointServicePermissions":    write(modifyServicePermissions),
	"DescribeVpcEndpointServicePermissions":  read(describeServicePermissions),
	"AcceptVpcEndpointConnections":           write(answerConnections("")),
	"RejectVpcEndpointConnections":           write(answerConnections("rejected")),
	"DescribeVpcEndpointServiceConfigurations": read(func(c *call, in struct {
		listing
		ServiceID []string
	}) (reply, error) {
		return endpointServiceLister.describe(c, in.ServiceID, in.listing)
	}),
}

var endpointServiceLister = lister[*endpointService]{endpointServices, "serviceConfigurationSet", 1000, filters[*endpointService]{
	"service-id":    is(idOf[*endpointService]),
	"service-name":  is(func(s *endpointService) string { return s.Alias }),
	"service-state": stateOf[*endpointService],
}, (*endpointService).view}

func (o serviceOffer) balancers() []string {
	return slices.Concat(o.NetworkBalancers, o.GatewayBalancers)
}

func (o serviceOffer) endpointType() string {
	if len(o.GatewayBalancers) > 0 {
		return applianceEndpoint
	}
	return interfaceEndpoint
}

func (s *endpointService) state(c *call) string {
	if s.pending(c) {
		return "Pending"
	}
	return "Available"
}

func servicesBehind(c *call, balancerARN string) []*endpointService {
	return endpointServices.where(c, func(s *endpointService) bool { return slices.Contains(s.balancers(), balancerARN) })
}

func (s *endpointService) view(c *call) reply {
	var zones []string
	for _, b := range loadBalancers.where(c, func(b *loadBalancer) bool { return slices.Contains(s.balancers(), b.ID) }) {
		zones = append(zones, each(b.placedIn(c), func(s *subnet) string { return s.Zone })...)
	}
	view := reply{
		"serviceId": s.ID, "serviceName": s.Alias, "serviceState": s.state(c), "serviceType": items([]reply{{"serviceType": s.endpointType()}}),
		"acceptanceRequired": s.AcceptanceRequired, "managesVpcEndpoints": false, "availabilityZoneSet": items(distinct(zones)),
		"networkLoadBalancerArnSet": items(s.NetworkBalancers), "gatewayLoadBalancerArnSet": items(s.GatewayBalancers),
		"supportedIpAddressTypeSet": items(s.AddressTypes), "tagSet": s.Tags.set(),
		"baseEndpointDnsNameSet": items([]string{s.ID + "." + c.region.name + ".vpce.amazonaws.com"}),
		"supportedRegionSet":     items(each(s.Regions, func(name string) reply { return reply{"region": name, "serviceState": "Available"} })),
	}
	if s.PrivateDNSName != "" {
		proof := digest(s.ID + s.PrivateDNSName)
		view["privateDnsNameConfiguration"] = reply{"name": "_" + proof[:20], "type": "TXT", "value": "vpce:" + proof[20:40], "state": "pendingVerification"}
	}
	return view.optional("privateDnsName", s.PrivateDNSName)
}

// offer checks and stores the service's sets.
func (s *endpointService) offer(c *call, next serviceOffer) error {
	balancerType := "network"
	if next.endpointType() == applianceEndpoint {
		balancerType = "gateway"
	}
	err := cmp.Or(
		check(len(next.balancers()) > 0, "InvalidParameter", "A service needs a load balancer"),
		c.valid(len(next.AddressTypes) > 0 && len(except(next.AddressTypes, []string{"ipv4", "ipv6"})) == 0, "A service supports ipv4, ipv6 or both"),
		check(slices.Contains(next.Regions, c.region.name), "InvalidParameter", "The service's own region cannot be removed"))
	for _, arn := range next.balancers() {
		b, ok := loadBalancers.get(c, arn)
		taken := slices.ContainsFunc(servicesBehind(c, arn), func(other *endpointService) bool { return other != s })
		err = cmp.Or(err,
			check(ok && b.Type == balancerType && !b.pending(c), "InvalidParameter", "%s is not an active %s load balancer", arn, balancerType),
			check(!taken || balancerType == "gateway", "InvalidParameter", "%s belongs to another endpoint service", arn))
	}
	if err == nil {
		s.serviceOffer = next
	}
	return err
}

func createEndpointService(c *call, in struct {
	tagged
	ClientToken, PrivateDNSName                                                             string
	AcceptanceRequired                                                                      *bool
	NetworkLoadBalancerARN, GatewayLoadBalancerARN, SupportedIPAddressType, SupportedRegion []string
}) (reply, error) {
	if len(in.SupportedIPAddressType) == 0 {
		in.SupportedIPAddressType = []string{"ipv4"}
	}
	s, err := endpointServices.createOnce(c, in.ClientToken, func() (*endpointService, error) {
		s := &endpointService{AcceptanceRequired: valueOr(in.AcceptanceRequired, true), PrivateDNSName: in.PrivateDNSName}
		s.ID, s.ReadyAt = c.newID(endpointServices.prefix), c.now.Add(c.durations().LoadBalancer)
		s.Alias = "com.amazonaws.vpce." + c.region.name + "." + s.ID
		return s, cmp.Or(
			s.offer(c, serviceOffer{
				distinct(in.NetworkLoadBalancerARN), distinct(in.GatewayLoadBalancerARN),
				distinct(in.SupportedIPAddressType), distinct(append(in.SupportedRegion, c.region.name)),
			}),
			endpointServices.create(c, s, in.tagged))
	})
	if err != nil {
		return nil, err
	}
	return reply{"serviceConfiguration": s.view(c)}.optional("clientToken", in.ClientToken), nil
}

func modifyEndpointService(c *call, in struct {
	ServiceID, PrivateDNSName                               string
	AcceptanceRequired                                      *bool
	RemovePrivateDNSName                                    bool
	AddNetworkLoadBalancerARN, RemoveNetworkLoadBalancerARN []string
	AddGatewayLoadBalancerARN, RemoveGatewayLoadBalancerARN []string
	AddSupportedIPAddressType, RemoveSupportedIPAddressType []string
	AddSupportedRegion, RemoveSupportedRegion               []string
}) (reply, error) {
	s, err := endpointServices.find(c, in.ServiceID)
	if err != nil {
		return nil, err
	}
	network, networkErr := amend(s.NetworkBalancers, in.AddNetworkLoadBalancerARN, in.RemoveNetworkLoadBalancerARN)
	gateway, gatewayErr := amend(s.GatewayBalancers, in.AddGatewayLoadBalancerARN, in.RemoveGatewayLoadBalancerARN)
	types, typeErr := amend(s.AddressTypes, in.AddSupportedIPAddressType, in.RemoveSupportedIPAddressType)
	regions, regionErr := amend(s.Regions, in.AddSupportedRegion, in.RemoveSupportedRegion)
	next := serviceOffer{network, gateway, types, regions}
	if err := cmp.Or(networkErr, gatewayErr, typeErr, regionErr,
		check(next.endpointType() == s.endpointType(), "InvalidParameter", "A service keeps its type of load balancer")); err != nil {
		return nil, err
	}
	if err := s.offer(c, next); err != nil {
		return nil, err
	}
	s.AcceptanceRequired, s.PrivateDNSName = valueOr(in.AcceptanceRequired, s.AcceptanceRequired), cmp.Or(in.PrivateDNSName, s.PrivateDNSName)
	if in.RemovePrivateDNSName {
		s.PrivateDNSName = ""
	}
	return done, nil
}

// connected reports whether an endpoint in any region uses the service, or waits to.
func (s *endpointService) connected(c *call) bool {
	return slices.ContainsFunc(s.Regions, func(region string) bool {
		return len(vpcEndpoints.where(c.account.inspect(region), func(e *vpcEndpoint) bool { return e.Service == s.Alias && e.Held != "rejected" })) > 0
	})
}

func deleteEndpointServices(c *call, in struct{ ServiceID []string }) (reply, error) {
	_, failed := tryEach(c, in.ServiceID, func(id string) error {
		s, err := endpointServices.find(c, id)
		if err != nil {
			return err
		}
		if s.connected(c) {
			return refuse("ExistingVpcEndpointConnections", "The service has active endpoint connections")
		}
		c.retire(s, 0)
		return nil
	})
	return reply{"unsuccessful": items(failed)}, c.required("ServiceId", len(in.ServiceID) > 0)
}

func modifyServicePermissions(c *call, in struct {
	ServiceID                                     string
	AddAllowedPrincipals, RemoveAllowedPrincipals []string
}) (reply, error) {
	s, err := endpointServices.find(c, in.ServiceID)
	for _, principal := range in.AddAllowedPrincipals {
		err = cmp.Or(err, check(principal == "*" || strings.HasPrefix(principal, "arn:"), "InvalidPrincipal", "Invalid principal '%s'", principal))
	}
	if err != nil {
		return nil, err
	}
	s.Principals = except(distinct(slices.Concat(s.Principals, in.AddAllowedPrincipals)), in.RemoveAllowedPrincipals)
	return done, nil
}

func describeServicePermissions(c *call, in struct{ ServiceID string }) (reply, error) {
	s, err := endpointServices.find(c, in.ServiceID)
	if err != nil {
		return nil, err
	}
	return reply{"allowedPrincipals": items(each(s.Principals, func(p string) reply { return reply{"principal": p, "serviceId": s.ID} }))}, nil
}

type connectionAnswer struct {
	ServiceID     string
	VpcEndpointID []string
}

// answerConnections returns the action that leaves a service's endpoints held in a state, or in none.
func answerConnections(held string) func(*call, connectionAnswer) (reply, error) {
	return func(c *call, in connectionAnswer) (reply, error) {
		s, err := endpointServices.find(c, in.ServiceID)
		if err != nil {
			return nil, err
		}
		_, failed := tryEach(c, in.VpcEndpointID, func(id string) error {
			e, ok := vpcEndpoints.get(c, id)
			if !ok || e.Service != s.Alias {
				return refuse("InvalidVpcEndpoint.NotFound", "The service %s has no endpoint '%s'", s.ID, id)
			}
			e.Held, e.ReadyAt = held, c.now.Add(e.delay(c))
			return nil
		})
		return reply{"unsuccessful": items(failed)}, nil
	}
}
