package azure

import (
	"maps"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources"
)

const (
	maxTags     = 50
	maxTagKey   = 512
	maxTagValue = 256
)

func init() { endpoints["microsoft.resources/tags"] = endpoint{resourcesVersion, serveTags} }

func tagsOf(body []byte) map[string]string {
	return decode[struct{ Tags map[string]string }](body).Tags
}

func tagPointers(tags map[string]string) map[string]*string {
	pointers := map[string]*string{}
	for key, text := range tags {
		pointers[key] = &text
	}
	return pointers
}

// checkTags applies ARM's rules to a body's tags, and drops those that the provider drops.
func (t *resourceType) checkTags(body document) error {
	tags, _ := body["tags"].(document)
	if len(tags) > maxTags {
		return invalid("TooManyTags", "The resource has %d tags, and the maximum is %d.", len(tags), maxTags)
	}
	seen := map[string]bool{}
	for key := range tags {
		switch {
		case key == "" || strings.ContainsAny(key, `<>%&\?/`):
			return invalid("InvalidTagNameCharacters", `The tag name '%s' is empty or has one of the reserved characters <>%%&\?/.`, key)
		case utf8.RuneCountInString(key) > maxTagKey:
			return invalid("InvalidTagNameLength", "The tag name '%s' is longer than %d characters.", key, maxTagKey)
		case utf8.RuneCountInString(textAt(tags, key)) > maxTagValue:
			return invalid("InvalidTagValueLength", "The value of the tag '%s' is longer than %d characters.", key, maxTagValue)
		case seen[strings.ToLower(key)]:
			return invalid("DuplicateTagName", "The tag name '%s' is given twice. Tag names are case-insensitive.", key)
		}
		seen[strings.ToLower(key)] = true
		if t.dropsTag != nil && t.dropsTag(key) {
			delete(tags, key)
		}
	}
	return nil
}

// serveTags is the Tags API, which changes a resource's tags without rewriting it.
func serveTags(c *call) (reply, error) {
	r := c.record(c.id.parent())
	if r == nil || r.resourceType().bare || c.id.name() != "default" {
		return reply{}, c.unsupported()
	}
	if c.writes() {
		tags, err := c.changedTags(tagPointers(tagsOf(r.Body)))
		if err != nil {
			return reply{}, err
		}
		body := documentOf(r.Body)
		body["tags"] = documentOf(encode(tags))
		if err := r.resourceType().checkTags(body); err != nil {
			return reply{}, err
		}
		c.store(r.ID, body)
	}
	return reply{status: http.StatusOK, body: encode(armresources.TagsResource{
		ID: c.id.ptr(), Name: new("default"), Type: new("Microsoft.Resources/tags"),
		Properties: &armresources.Tags{Tags: tagPointers(tagsOf(c.record(r.ID).Body))},
	})}, nil
}

func (c *call) changedTags(tags map[string]*string) (map[string]*string, error) {
	switch c.method {
	case http.MethodDelete:
		return nil, nil
	case http.MethodPut:
		request, err := decodeStrictly[armresources.TagsResource](c.body)
		return value(value(request).Properties).Tags, err
	case http.MethodPatch:
		request, err := decodeStrictly[armresources.TagsPatchResource](c.body)
		if err != nil {
			return nil, err
		}
		return patchTags(tags, value(request.Properties).Tags, value(request.Operation))
	}
	return nil, c.unsupported()
}

func patchTags(tags, given map[string]*string, how armresources.TagsPatchOperation) (map[string]*string, error) {
	switch how {
	case armresources.TagsPatchOperationReplace:
		return given, nil
	case armresources.TagsPatchOperationMerge:
		for key := range given {
			maps.DeleteFunc(tags, func(old string, _ *string) bool { return strings.EqualFold(old, key) })
		}
		maps.Copy(tags, given)
	case armresources.TagsPatchOperationDelete:
		// A tag that is named with a value goes only if it has that value.
		for key, text := range given {
			maps.DeleteFunc(tags, func(old string, has *string) bool {
				return strings.EqualFold(old, key) && (value(text) == "" || *text == *has)
			})
		}
	default:
		return nil, invalid("InvalidTagOperation", "The operation '%s' is not one of Merge, Replace and Delete.", how)
	}
	return tags, nil
}
