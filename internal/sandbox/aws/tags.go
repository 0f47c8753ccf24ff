package aws

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxTags           = 50
	maxTagKeyLength   = 128
	maxTagValueLength = 256
)

// portableTag is what services other than EC2 accept in a key or value.
var portableTag = regexp.MustCompile(`^[\p{L}\p{Z}\p{N}_.:/=+\-@]*$`)

// tags are never changed in place, so resources may share them.
type tags map[string]string

type tag struct{ Key, Value string }

type tagSpecification struct {
	ResourceType string
	Tag          []tag
}

// tagged is the part of a create call's input that tags the new resource.
type tagged struct{ TagSpecification []tagSpecification }

var tagActions = actions{"CreateTags": write(createTags), "DeleteTags": write(deleteTags)}

func (t tags) list() []tag {
	return each(slices.Sorted(maps.Keys(t)), func(key string) tag { return tag{key, t[key]} })
}

// set is the tags as EC2 lists them.
func (t tags) set() reply {
	type ec2Tag struct {
		Key   string `xml:"key"`
		Value string `xml:"value"`
	}
	return items(each(t.list(), func(t tag) ec2Tag { return ec2Tag(t) }))
}

// with returns the tags plus some more, if the service allows the result.
func (t tags) with(c *call, more []tag) (tags, error) {
	merged := tags{}
	maps.Copy(merged, t)
	seen := map[string]bool{}
	for _, tag := range more {
		if err := cmp.Or(tag.validate(c), c.valid(!seen[tag.Key], "Duplicate tag key '%s'", tag.Key)); err != nil {
			return nil, err
		}
		merged[tag.Key], seen[tag.Key] = tag.Value, true
	}
	code := map[protocol]string{ec2Query: "TagLimitExceeded", awsQuery: "TooManyTags", awsJSON: c.service.invalid, restXML: "InvalidTag"}[c.service.protocol]
	return merged, check(len(merged) <= maxTags, code, "A resource can have at most %d tags", maxTags)
}

func newTags(c *call, list []tag) (tags, error) { return tags(nil).with(c, list) }

func (t tag) validate(c *call) error {
	return cmp.Or(
		c.valid(t.Key != "" && utf8.RuneCountInString(t.Key) <= maxTagKeyLength, "The tag key '%s' must have 1 to %d characters", t.Key, maxTagKeyLength),
		c.valid(utf8.RuneCountInString(t.Value) <= maxTagValueLength, "The value of the tag '%s' exceeds %d characters", t.Key, maxTagValueLength),
		c.valid(!strings.HasPrefix(strings.ToLower(t.Key), "aws:"), "Tag keys starting with 'aws:' are reserved for internal use"),
		c.valid(c.service.protocol == ec2Query || portableTag.MatchString(t.Key+t.Value), "The tag '%s' may hold only letters, digits, spaces and _.:/=+-@", t.Key),
	)
}

func (t tags) without(drop func(key, value string) bool) tags {
	kept := maps.Clone(t)
	maps.DeleteFunc(kept, drop)
	return kept
}

// tagsByKind returns the tags for each kind, and refuses kinds that the call does not make.
func (in tagged) tagsByKind(c *call, made ...string) (map[string]tags, error) {
	byKind := map[string]tags{}
	for _, spec := range in.TagSpecification {
		parsed, err := newTags(c, spec.Tag)
		if err := cmp.Or(err,
			c.valid(slices.Contains(made, spec.ResourceType), "'%s' is not a valid taggable resource type for this operation", spec.ResourceType),
			c.valid(byKind[spec.ResourceType] == nil, "The resource type '%s' may be specified only once", spec.ResourceType),
			c.valid(len(spec.Tag) > 0, "Tag specification must have at least one tag"),
		); err != nil {
			return nil, err
		}
		byKind[spec.ResourceType] = parsed
	}
	return byKind, nil
}

// create adds a resource with the tags that its create call gives.
func (k kind[T]) create(c *call, item T, in tagged) error {
	byKind, err := in.tagsByKind(c, k.name)
	if err == nil {
		k.add(c, item, byKind[k.name])
	}
	return err
}

// addTags tags all of the resources or none.
func addTags(c *call, resources []resource, more []tag) error {
	merged := make([]tags, len(resources))
	for i, r := range resources {
		var err error
		if merged[i], err = r.base().Tags.with(c, more); err != nil {
			return err
		}
		if machine, ok := r.(*instance); ok {
			if err := machine.MetadataOptions.allowTags(c, merged[i]); err != nil {
				return err
			}
		}
	}
	for i, r := range resources {
		r.base().Tags = merged[i]
	}
	return c.required("Tags", len(more) > 0)
}

// kindOfID returns the EC2 kind whose IDs look like this one, or nil.
func kindOfID(id string) *kindInfo {
	prefix := id[:max(0, strings.LastIndex(id, "-"))] // one prefix may begin with another, as tgw-attach does
	for _, info := range kinds {
		if info.prefix != "" && info.prefix == prefix {
			return info
		}
	}
	return nil
}

func findTaggable(c *call, id string) (resource, error) {
	info := kindOfID(id)
	if info == nil {
		return nil, refuse("InvalidID", "The ID '%s' is not valid", id)
	}
	return kind[resource]{info}.find(c, id)
}

func createTags(c *call, in struct {
	ResourceID []string
	Tag        []tag
}) (reply, error) {
	resources, err := findEach(c, in.ResourceID, findTaggable)
	if err := cmp.Or(err, c.required("ResourceId", len(resources) > 0)); err != nil {
		return nil, err
	}
	return done, addTags(c, resources, in.Tag)
}

// tagToDelete matches any value when it has none.
type tagToDelete struct {
	Key   string
	Value *string
}

func deleteTags(c *call, in struct {
	ResourceID []string
	Tag        []tagToDelete
}) (reply, error) {
	resources, err := findEach(c, in.ResourceID, findTaggable)
	if err := cmp.Or(err, c.required("ResourceId", len(resources) > 0)); err != nil {
		return nil, err
	}
	for _, r := range resources {
		r.base().Tags = r.base().Tags.without(func(key, value string) bool {
			return len(in.Tag) == 0 || slices.ContainsFunc(in.Tag, func(t tagToDelete) bool {
				return t.Key == key && valueOr(t.Value, value) == value
			})
		})
	}
	return done, nil
}
