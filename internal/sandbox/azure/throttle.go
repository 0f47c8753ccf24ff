package azure

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"golang.org/x/time/rate"
)

// limit is the size of a token bucket, and its refill per minute.
type limit struct{ size, perMinute int }

var (
	armLimits     = map[string]limit{"reads": {250, 1500}, "writes": {200, 600}, "deletes": {200, 600}}
	networkReads  = limit{10_000, 2000}
	networkWrites = limit{1000, 200}
	// computeLimits holds the buckets of each action. A zero limit is no limit.
	computeLimits = map[string]struct{ resource, subscription limit }{
		"PUT virtualMachines":            {limit{12, 4}, limit{1500, 500}},
		"PATCH virtualMachines":          {limit{12, 4}, limit{1500, 500}},
		"DELETE virtualMachines":         {limit{12, 4}, limit{1500, 500}},
		"GET virtualMachines":            {limit{36, 12}, limit{24_000, 8000}},
		"LIST virtualMachines":           {subscription: limit{900, 300}},
		"GET operations":                 {limit{45, 15}, limit{15_000, 5000}},
		"PUT virtualMachineScaleSets":    {limit{12, 4}, limit{375, 125}},
		"PATCH virtualMachineScaleSets":  {limit{12, 4}, limit{1500, 500}},
		"DELETE virtualMachineScaleSets": {limit{12, 4}, limit{525, 175}},
		"GET virtualMachineScaleSets":    {limit{36, 12}, limit{2400, 800}},
		"LIST virtualMachineScaleSets":   {subscription: limit{1080, 360}},
		"DELETE instances":               {limit{12, 4}, limit{1500, 500}},
	}
)

// throttle takes a token from each bucket that the call draws on: ARM's first, then the provider's.
func (c *call) throttle(action string) error {
	if !c.cloud.options.RateLimits || c.caller.admin() {
		return nil
	}
	class, network := "reads", networkReads
	if c.method == http.MethodDelete {
		class, network = "deletes", networkWrites
	} else if c.writes() {
		class, network = "writes", networkWrites
	}
	left, wait := c.draw(class+" "+c.caller.Client, armLimits[class])
	c.replyHeader.Set("x-ms-ratelimit-remaining-subscription-"+class, fmt.Sprint(left))
	if wait > 0 {
		return throttled("SubscriptionRequestsThrottled", wait)
	}
	switch providerOf(c.id) {
	case networkProvider:
		if _, wait := c.draw(fmt.Sprint("network ", c.writes()), network); wait > 0 {
			return throttled("TooManyRequests", wait)
		}
	case computeProvider:
		return c.throttleCompute(action)
	}
	return nil
}

func (c *call) throttleCompute(action string) error {
	limits, limited := computeLimits[action]
	if !limited {
		return nil
	}
	left, wait := c.draw(action+" "+c.id.key(), limits.resource)
	if wait == 0 {
		left, wait = c.draw(action, limits.subscription)
	}
	c.replyHeader.Set("x-ms-ratelimit-remaining-resource", fmt.Sprintf("Microsoft.Compute/%s;%d", strings.ReplaceAll(action, " ", ""), left))
	if wait > 0 {
		return throttled("OperationNotAllowed", wait).because("TooManyRequests")
	}
	return nil
}

// draw takes a token and says how many are left, or else how long the next one takes.
func (c *call) draw(name string, l limit) (left int, wait time.Duration) {
	if l.size == 0 {
		return 0, 0
	}
	bucket := c.subscription.buckets[name]
	if bucket == nil {
		bucket = rate.NewLimiter(rate.Limit(l.perMinute)/60, l.size)
		c.subscription.buckets[name] = bucket
	}
	if bucket.AllowN(c.now, 1) {
		return int(bucket.TokensAt(c.now)), 0
	}
	return 0, max(time.Second, time.Duration((1-bucket.TokensAt(c.now))*float64(time.Minute))/time.Duration(l.perMinute))
}

func throttled(code string, wait time.Duration) *armError {
	err := refuse(http.StatusTooManyRequests, code, "The server rejected the request because too many requests have been received for this subscription.")
	err.retryAfter = wait
	return err
}
