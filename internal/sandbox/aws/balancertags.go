package aws

import (
	"cmp"
	"strings"
)

var balancerTagActions = actions{
	"AddTags":      write(addBalancerTags),
	"RemoveTags":   write(removeBalancerTags),
	"DescribeTags": read(describeBalancerTags),
}

func findByARN(c *call, arn string) (resource, error) {
	switch {
	case strings.Contains(arn, ":targetgroup/"):
		return targetGroups.find(c, arn)
	case strings.Contains(arn, ":listener/"):
		return listeners.find(c, arn)
	}
	return loadBalancers.find(c, arn)
}

// findTagged finds the resources that a tag call of either load balancing API names.
func findTagged(c *call, keys []string, find func(*call, string) (resource, error)) ([]resource, error) {
	found, err := findEach(c, keys, find)
	return found, cmp.Or(c.required("that names the resources", len(keys) > 0), checkBatch(c, len(keys)), err)
}

func addBalancerTags(c *call, in struct {
	ResourceARNs []string
	Tags         []tag
}) (reply, error) {
	found, err := findTagged(c, in.ResourceARNs, findByARN)
	if err != nil {
		return nil, err
	}
	return nil, addTags(c, found, in.Tags)
}

func removeBalancerTags(c *call, in struct{ ResourceARNs, TagKeys []string }) (reply, error) {
	found, err := findTagged(c, in.ResourceARNs, findByARN)
	if err := cmp.Or(err, c.required("TagKeys", len(in.TagKeys) > 0)); err != nil {
		return nil, err
	}
	removeTags(found, in.TagKeys)
	return nil, nil
}

func describeBalancerTags(c *call, in struct{ ResourceARNs []string }) (reply, error) {
	found, err := findTagged(c, in.ResourceARNs, findByARN)
	return reply{"TagDescriptions": members(each(found, func(r resource) reply {
		return reply{"ResourceArn": idOf(r), "Tags": members(r.base().Tags.list())}
	}))}, err
}
