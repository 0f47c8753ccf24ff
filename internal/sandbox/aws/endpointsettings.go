package aws

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

const fullAccessPolicy = `{"Version":"2008-10-17","Statement":[{"Effect":"Allow","Principal":"*","Action":"*","Resource":"*"}]}`

var awsServiceName = regexp.MustCompile(`^[a-z0-9]+([.-][a-z0-9]+)*$`)

// endpointSettings are what can change about an endpoint.
type endpointSettings struct {
	RouteTableIDs, SubnetIDs, GroupIDs []string
	Policy, IPAddressType              string
	PrivateDNS                         bool
	DNS                                endpointDNS
}

type endpointDNS struct {
	DNSRecordIPType, PrivateDNSPreference string
	PrivateDNSSpecifiedDomain             []string
}

// endpointOptions are the parameters that the create and modify calls share.
type endpointOptions struct {
	PolicyDocument, IPAddressType string
	PrivateDNSEnabled             *bool
	DNSOptions                    *endpointDNS
}

type endpointChange struct {
	endpointOptions
	AddRouteTableID, RemoveRouteTableID       []string
	AddSubnetID, RemoveSubnetID               []string
	AddSecurityGroupID, RemoveSecurityGroupID []string
}

// connect checks that a new endpoint's service exists and takes it. Any well-formed name passes for an interface
// service of AWS's.
func (e *vpcEndpoint) connect(c *call) error {
	if e.isOneOf(latticeEndpoint) || e.ServiceNetworkARN != "" {
		return c.valid(e.isOneOf(latticeEndpoint) && e.Service == "" && strings.Contains(e.ServiceNetworkARN, ":servicenetwork/"),
			"An endpoint of type ServiceNetwork, and no other, takes the ARN of a service network in place of a service name")
	}
	region := cmp.Or(e.ServiceRegion, c.region.name)
	if s, ok := endpointServices.named(c.account.inspect(region), e.Service); ok {
		if s.AcceptanceRequired {
			e.Held = "pendingAcceptance"
		}
		return cmp.Or(
			check(region == c.region.name || slices.Contains(s.Regions, c.region.name), "InvalidServiceName", "The service '%s' is not offered in %s", e.Service, c.region.name),
			check(e.isOneOf(s.endpointType()), "InvalidParameter", "Endpoint type (%s) does not match the service's (%s)", e.Type, s.endpointType()))
	}
	name, ofAWS := strings.CutPrefix(e.Service, "com.amazonaws."+region+".")
	offered := e.isOneOf(interfaceEndpoint) && awsServiceName.MatchString(name) ||
		e.isOneOf(gatewayEndpoint) && region == c.region.name && (name == "s3" || name == "dynamodb")
	return check(ofAWS && offered, "InvalidServiceName", "The %s service '%s' does not exist", e.Type, e.Service)
}

// change applies all of a request or none of it.
func (e *vpcEndpoint) change(c *call, in endpointChange) error {
	next := e.endpointSettings
	var tableErr, subnetErr, groupErr, policyErr error
	next.RouteTableIDs, tableErr = amend(e.RouteTableIDs, in.AddRouteTableID, in.RemoveRouteTableID)
	next.SubnetIDs, subnetErr = amend(e.SubnetIDs, in.AddSubnetID, in.RemoveSubnetID)
	next.GroupIDs, groupErr = amend(e.GroupIDs, in.AddSecurityGroupID, in.RemoveSecurityGroupID)
	next.IPAddressType = cmp.Or(in.IPAddressType, next.IPAddressType)
	next.PrivateDNS, next.DNS = valueOr(in.PrivateDNSEnabled, next.PrivateDNS), valueOr(in.DNSOptions, next.DNS)
	if in.PolicyDocument != "" {
		next.Policy, policyErr = restatePolicy(in.PolicyDocument)
	}
	if err := cmp.Or(tableErr, subnetErr, groupErr, policyErr, e.checkType(next), e.checkTables(c, in.AddRouteTableID),
		e.checkSubnets(c, next, in.AddSubnetID), e.checkGroups(c, next.GroupIDs), e.checkDNS(c, next)); err != nil {
		return err
	}
	if err := e.spread(c, next); err != nil {
		return err
	}
	e.endpointSettings, e.ReadyAt = next, c.now.Add(e.delay(c))
	return nil
}

// amend returns a set with some members added and others, which it must have, removed.
func amend(set, add, remove []string) ([]string, error) {
	strangers := except(remove, set)
	return except(distinct(slices.Concat(set, add)), remove),
		check(len(strangers) == 0, "InvalidParameter", "Cannot remove %s, which is not associated", strings.Join(strangers, ", "))
}

// restatePolicy changes a policy's text and not its meaning, as AWS does.
func restatePolicy(text string) (string, error) {
	var document map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &document) != nil || document["Statement"] == nil {
		return "", refuse("InvalidPolicyDocument", "The policy is not JSON, or has no statement")
	}
	restated, err := json.Marshal(document)
	return string(restated), err
}

func (e *vpcEndpoint) checkType(next endpointSettings) error {
	only := func(what string, used bool, types ...string) error {
		return check(!used || e.isOneOf(types...), "InvalidParameter", "An endpoint of type %s does not support %s", e.endpointType(), what)
	}
	return cmp.Or(
		only("route tables", len(next.RouteTableIDs) > 0, gatewayEndpoint),
		only("subnets", len(next.SubnetIDs) > 0, interfaceEndpoint, applianceEndpoint, latticeEndpoint),
		only("several subnets", len(next.SubnetIDs) > 1, interfaceEndpoint, latticeEndpoint),
		only("security groups", len(next.GroupIDs) > 0, interfaceEndpoint, latticeEndpoint),
		only("policies", next.Policy != "", gatewayEndpoint, interfaceEndpoint),
		only("private DNS", next.PrivateDNS, interfaceEndpoint, latticeEndpoint),
		only("a private DNS preference", next.DNS.PrivateDNSPreference != "", latticeEndpoint))
}

func (e *vpcEndpoint) checkTables(c *call, added []string) error {
	tables, err := findEach(c, added, routeTables.find)
	for _, t := range tables {
		rival := slices.ContainsFunc(t.endpoints(c), func(other *vpcEndpoint) bool { return other != e && other.Service == e.Service })
		err = cmp.Or(err,
			c.valid(t.VpcID == e.VpcID, "The route table %s does not belong to %s", t.ID, e.VpcID),
			check(!rival, "RouteAlreadyExists", "The route table %s already has a route to %s", t.ID, e.prefixListID()))
	}
	return err
}

// checkSubnets counts a zone as taken even by a subnet that the same call removes.
func (e *vpcEndpoint) checkSubnets(c *call, next endpointSettings, added []string) error {
	found, err := findEach(c, slices.Concat(e.SubnetIDs, added), subnets.find)
	for _, s := range found {
		needsIPv6 := slices.Contains(next.SubnetIDs, s.ID) && cmp.Or(next.IPAddressType, "ipv4") != "ipv4"
		err = cmp.Or(err,
			c.valid(s.VpcID == e.VpcID, "The subnet %s does not belong to %s", s.ID, e.VpcID),
			check(!needsIPv6 || s.hasIPv6(), "InvalidParameter", "The subnet %s has no IPv6 block", s.ID))
	}
	zones := distinct(each(found, func(s *subnet) string { return s.Zone }))
	return cmp.Or(err, c.oneOf("IpAddressType", next.IPAddressType, "ipv4", "ipv6", "dualstack"),
		check(len(zones) == len(found), "DuplicateSubnetsInSameZone", "An endpoint can have only one subnet in each Availability Zone"))
}

func (e *vpcEndpoint) checkGroups(c *call, ids []string) error {
	_, err := groupsFor(c, e.VpcID, ids)
	return cmp.Or(err, check(len(ids) > 0 || !e.isOneOf(interfaceEndpoint), "InvalidParameter", "An interface endpoint needs a security group"))
}

func (e *vpcEndpoint) checkDNS(c *call, next endpointSettings) error {
	v, _ := vpcs.get(c, e.VpcID)
	specified := strings.Contains(next.DNS.PrivateDNSPreference, "SPECIFIED")
	return cmp.Or(
		c.oneOf("DnsRecordIpType", next.DNS.DNSRecordIPType, "ipv4", "ipv6", "dualstack", "service-defined"),
		c.oneOf("PrivateDnsPreference", next.DNS.PrivateDNSPreference,
			"ALL_DOMAINS", "VERIFIED_DOMAINS_ONLY", "VERIFIED_DOMAINS_AND_SPECIFIED_DOMAINS", "SPECIFIED_DOMAINS_ONLY"),
		c.valid(specified == (len(next.DNS.PrivateDNSSpecifiedDomain) > 0), "Specified domains go with a preference for them"),
		check(!next.PrivateDNS || v.DNSSupport && v.DNSHostnames, "InvalidParameter",
			"Private DNS needs enableDnsSupport and enableDnsHostnames on %s", v.ID))
}

// spread leaves the endpoint with one interface in each subnet.
func (e *vpcEndpoint) spread(c *call, next endpointSettings) error {
	all := liveInterfaces(c, e.InterfaceIDs)
	for _, id := range except(next.SubnetIDs, e.SubnetIDs) {
		s, _ := subnets.get(c, id)
		n := &networkInterface{meta: meta{Origin: byAWS}, Type: "vpc_endpoint", Description: "VPC Endpoint Interface " + e.ID}
		if err := n.place(c, s, nil); err != nil {
			return err
		}
		all = append(all, n)
	}
	e.InterfaceIDs = nil
	for _, n := range all {
		if slices.Contains(next.SubnetIDs, n.SubnetID) {
			n.GroupIDs, e.InterfaceIDs = next.GroupIDs, append(e.InterfaceIDs, n.ID)
		} else {
			c.retire(n, e.delay(c))
		}
	}
	return nil
}
