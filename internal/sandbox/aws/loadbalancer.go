package aws

import (
	"cmp"
	"slices"
	"strings"
)

const deletionProtection = "deletion_protection.enabled"

// loadBalancer is a network, application or gateway load balancer. Its ID is its ARN.
type loadBalancer struct {
	balancer
	Type, IPAddressType string
	Addresses           []subnetMapping
	Attributes          attributes
}

var loadBalancers = newKind[loadBalancer](kindInfo{name: "load-balancer", notFound: "LoadBalancerNotFound"})

var loadBalancerActions = actions{
	"CreateLoadBalancer":             write(createLoadBalancer),
	"DescribeLoadBalancers":          read(describeLoadBalancers),
	"DescribeLoadBalancerAttributes": read(describeLoadBalancerAttributes),
	"ModifyLoadBalancerAttributes":   write(modifyLoadBalancerAttributes),
	"SetSecurityGroups":              write(setSecurityGroups),
	"SetIpAddressType":               write(setIPAddressType),
	"SetSubnets":                     write(setSubnets),
	"DeleteLoadBalancer":             write(deleteLoadBalancer),
}

func (b *loadBalancer) state(c *call) string {
	if b.pending(c) {
		return "provisioning"
	}
	return "active"
}

func (b *loadBalancer) view(c *call) reply {
	view := reply{
		"LoadBalancerArn": b.ID, "LoadBalancerName": b.Alias, "DNSName": b.DNSName, "CanonicalHostedZoneId": hostedZoneID,
		"CreatedTime": timestamp(b.CreatedAt), "Scheme": b.Scheme, "Type": b.Type, "IpAddressType": b.IPAddressType, "VpcId": b.VpcID,
		"State": reply{"Code": b.state(c)}, "AvailabilityZones": b.zones(c),
	}
	if len(b.GroupIDs) > 0 {
		view["SecurityGroups"] = members(b.GroupIDs)
	}
	return view
}

func newLoadBalancer(c *call, shared balancer, balancerType string) *loadBalancer {
	b := &loadBalancer{balancer: shared, Type: balancerType, IPAddressType: "ipv4", Attributes: attributes{
		deletionProtection: "false", "load_balancing.cross_zone.enabled": "false",
		"access_logs.s3.enabled": "false", "access_logs.s3.bucket": "", "access_logs.s3.prefix": "",
	}}
	path := strings.Replace(balancerType[:3], "gat", "gwy", 1) + "/" + b.Alias + "/" + c.newHex(16)
	b.ID, b.InterfaceNote = c.arn("elasticloadbalancing", "loadbalancer/"+path), "ELB "+path
	b.ReadyAt = c.now.Add(c.durations().LoadBalancer)
	if balancerType != "application" {
		b.InterfaceType = balancerType + "_load_balancer"
		return b
	}
	b.Attributes["load_balancing.cross_zone.enabled"], b.Attributes["idle_timeout.timeout_seconds"] = "true", "60"
	if len(b.GroupIDs) == 0 {
		b.GroupIDs = []string{defaultGroup(c, b.VpcID).ID}
	}
	return b
}

func createLoadBalancer(c *call, in struct {
	subnetChoice
	Name, Scheme, Type string
	SecurityGroups     []string
	Tags               []tag
}) (reply, error) {
	balancerType := cmp.Or(in.Type, "application")
	if balancerType == "gateway" {
		in.Scheme = "internal"
	}
	subnetIDs, subnetErr := in.ids(c, balancerType)
	shared, err := newBalancer(c, in.Name, in.Scheme, subnetIDs, in.SecurityGroups)
	tags, tagErr := newTags(c, in.Tags)
	if err := cmp.Or(c.oneOf("Type", in.Type, "application", "network", "gateway"), subnetErr, err, tagErr,
		c.valid(!strings.HasPrefix(in.Name, "internal-"), "The load balancer name '%s' cannot begin with 'internal-'", in.Name),
	); err != nil {
		return nil, err
	}
	b := newLoadBalancer(c, shared, balancerType)
	if existing, taken := loadBalancers.named(c, in.Name); taken {
		err = check(existing.Type == b.Type && existing.sameNetwork(&b.balancer) &&
			existing.IPAddressType == cmp.Or(in.IPAddressType, "ipv4") && slices.Equal(existing.Addresses, in.fixed()),
			"DuplicateLoadBalancerName", "A load balancer with the same name '%s' exists, but with different settings", in.Name)
		b = existing
	} else {
		err = loadBalancers.add(c, b, tags).place(c, subnetIDs, in.subnetChoice)
	}
	return reply{"LoadBalancers": members([]reply{b.view(c)})}, err
}

func describeLoadBalancers(c *call, in struct {
	markers
	LoadBalancerARNs, Names []string
}) (reply, error) {
	found, next, err := pageOf(c, loadBalancers, in.LoadBalancerARNs, in.Names, in.markers)
	return reply{"LoadBalancers": members(views(c, found, (*loadBalancer).view))}.optional("NextMarker", next), err
}

func describeLoadBalancerAttributes(c *call, in struct{ LoadBalancerARN string }) (reply, error) {
	b, err := loadBalancers.find(c, in.LoadBalancerARN)
	if err != nil {
		return nil, err
	}
	return b.Attributes.view(), nil
}

func modifyLoadBalancerAttributes(c *call, in struct {
	LoadBalancerARN string
	Attributes      []tag
}) (reply, error) {
	b, err := loadBalancers.find(c, in.LoadBalancerARN)
	if err != nil {
		return nil, err
	}
	err = b.Attributes.set(c, in.Attributes)
	return b.Attributes.view(), err
}

func setSecurityGroups(c *call, in struct {
	LoadBalancerARN string
	SecurityGroups  []string
}) (reply, error) {
	b, err := loadBalancers.find(c, in.LoadBalancerARN)
	if err := cmp.Or(err, c.required("SecurityGroups", len(in.SecurityGroups) > 0)); err != nil {
		return nil, err
	}
	if len(b.GroupIDs) == 0 {
		return nil, refuse(badConfig, "A network load balancer that was created without security groups cannot have any")
	}
	return reply{"SecurityGroupIds": members(in.SecurityGroups)}, b.setGroups(c, in.SecurityGroups)
}

func setSubnets(c *call, in struct {
	subnetChoice
	LoadBalancerARN string
}) (reply, error) {
	b, err := loadBalancers.find(c, in.LoadBalancerARN)
	if err != nil {
		return nil, err
	}
	ids, err := in.ids(c, b.Type)
	if err == nil {
		err = b.place(c, ids, in.subnetChoice)
	}
	return reply{"AvailabilityZones": b.zones(c), "IpAddressType": b.IPAddressType}, err
}

func deleteLoadBalancer(c *call, in struct{ LoadBalancerARN string }) (reply, error) {
	b, exists := loadBalancers.get(c, in.LoadBalancerARN)
	if !exists {
		return nil, c.required("LoadBalancerArn", in.LoadBalancerARN != "")
	}
	if b.Attributes[deletionProtection] == "true" {
		return nil, refuse("OperationNotPermitted", "Load balancer '%s' cannot be deleted because deletion protection is enabled", b.ID)
	}
	if len(servicesBehind(c, b.ID)) > 0 {
		return nil, refuse("ResourceInUse", "Load balancer '%s' cannot be deleted because it is associated with another service", b.ID)
	}
	for _, l := range listenersOf(c, b.ID) {
		c.retire(l, 0)
	}
	b.keepInterfaces(c, nil)
	c.retire(b, 0)
	return nil, nil
}
