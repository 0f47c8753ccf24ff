package aws

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/time/rate"
)

// limit is the size of a token bucket and its refill for each second.
type limit struct {
	burst  int
	refill rate.Limit
}

// charge takes tokens from one of a service's buckets.
type charge struct {
	bucket string
	limit  limit
	tokens int
}

// ec2Limits lists the actions whose bucket is not of the usual size.
var ec2Limits = map[string]limit{
	"RunInstances":                    {5, 2},
	"StartInstances":                  {5, 2},
	"TerminateInstances":              {100, 5},
	"ModifyInstanceMetadataOptions":   {100, 5},
	"CreateNetworkInterface":          {100, 5},
	"ModifyNetworkInterfaceAttribute": {100, 5},
	"DeleteNetworkInterface":          {100, 5},
	"CreateTags":                      {100, 10},
	"DeleteTags":                      {100, 10},
	"CreateNatGateway":                {10, 1},
	"CreateVpcEndpoint":               {4, 0.3},
	"ModifyVpcEndpoint":               {4, 0.3},
	"DeleteVpcEndpoints":              {4, 0.3},
	"DeleteNatGateway":                {10, 1},

	"CreateVpcEndpointServiceConfiguration":  {10, 1},
	"ModifyVpcEndpointServiceConfiguration":  {10, 1},
	"DeleteVpcEndpointServiceConfigurations": {10, 1},
}

// instanceLimits are the second buckets, which count instances and not calls.
var instanceLimits = map[string]limit{
	"RunInstances":       {1000, 2},
	"StartInstances":     {1000, 2},
	"StopInstances":      {1000, 20},
	"TerminateInstances": {1000, 20},
}

var (
	costlyUnfiltered      = []string{"DescribeInstances", "DescribeNetworkInterfaces", "DescribeSecurityGroups", "DescribeVolumes"}
	costlyBalancerActions = []string{"CreateLoadBalancer", "SetSubnets", "AttachLoadBalancerToSubnets", "DetachLoadBalancerFromSubnets"}
)

// throttle takes the call's tokens from all of its buckets or from none.
func (c *call) throttle() error {
	if !c.account.cloud.options.RateLimits {
		return nil
	}
	charges := c.charges()
	for _, charge := range charges {
		if c.bucket(charge).TokensAt(c.now) < float64(charge.tokens) {
			return refuse(c.service.throttled, "Rate exceeded")
		}
	}
	for _, charge := range charges {
		c.bucket(charge).ReserveN(c.now, charge.tokens)
	}
	return nil
}

func (c *call) bucket(charge charge) *rate.Limiter {
	key := c.service.name + "/" + charge.bucket
	if c.region.buckets[key] == nil {
		c.region.buckets[key] = rate.NewLimiter(charge.limit.refill, charge.limit.burst)
	}
	return c.region.buckets[key]
}

func (c *call) charges() []charge {
	switch c.service.name {
	case "ec2":
		return c.ec2Charges()
	case "elb", "elbv2":
		return []charge{{"all", limit{40, 10}, 1}, c.balancerCharge()}
	case "secretsmanager":
		if c.write {
			return []charge{{c.action, limit{50, 50}, 1}}
		}
	}
	return nil
}

func (c *call) ec2Charges() []charge {
	size, unusual := ec2Limits[c.action]
	switch {
	case unusual:
	case c.write:
		size = limit{50, 5}
	case slices.Contains(costlyUnfiltered, c.action) && len(c.params) == 2: // only Action and Version
		return []charge{{c.action + "/unfiltered", limit{50, 10}, 1}}
	default:
		size = limit{100, 20}
	}
	charges := []charge{{c.action, size, 1}}
	if size, counted := instanceLimits[c.action]; counted {
		charges = append(charges, charge{c.action + "/instances", size, min(c.instanceCount(), size.burst)})
	}
	return charges
}

func (c *call) instanceCount() int {
	if count, err := strconv.Atoi(c.params.Get("MaxCount")); err == nil {
		return max(count, 0)
	}
	count := 0
	for name := range c.params {
		if strings.HasPrefix(name, "InstanceId.") {
			count++
		}
	}
	return count
}

func (c *call) balancerCharge() charge {
	switch {
	case !c.write:
		return charge{"describe", limit{40, 10}, 1}
	case slices.Contains(costlyBalancerActions, c.action):
		return charge{"costly", limit{10, 0.2}, 1}
	case strings.HasPrefix(c.action, "Register"), strings.HasPrefix(c.action, "Deregister"):
		return charge{"register", limit{20, 4}, 1}
	default:
		return charge{"mutate", limit{20, 3}, 1}
	}
}
