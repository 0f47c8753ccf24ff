package admission

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

const (
	// These are AWS's limits.
	maxTags, maxTagKey, maxTagValue = 50, 128, 256
	// roomyTags is how many a user can have while Capstan's own still fit.
	roomyTags = 42

	reservedTagPrefix = "capstan:"
)

var tagText = regexp.MustCompile(`^[a-zA-Z0-9\s_.:=+\-@/]*$`)

func (r *report) tags(path *field.Path, tags map[string]string) {
	if len(tags) > maxTags {
		r.add(field.TooMany(path, len(tags), maxTags))
	}
	r.warnIf(len(tags) > roomyTags, path, fmt.Sprintf(
		"has more than %d tags; AWS allows %d on a resource, and Capstan's own need the rest", roomyTags, maxTags))
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		r.tag(path.Key(key), key, tags[key])
	}
}

func (r *report) tag(path *field.Path, key, value string) {
	if key == "" || len(key) > maxTagKey {
		r.add(field.Invalid(path, key, fmt.Sprintf("a key must have 1 to %d characters", maxTagKey)))
	}
	if len(value) > maxTagValue {
		r.add(field.Invalid(path, value, fmt.Sprintf("a value can have at most %d characters", maxTagValue)))
	}
	for _, text := range []string{key, value} {
		if !tagText.MatchString(text) {
			r.add(field.Invalid(path, text, "use only ASCII letters, digits, white space and _.:=+-@/"))
		}
	}
	r.forbidIf(strings.HasPrefix(strings.ToLower(key), "aws:"), path, "keys that start with aws: belong to AWS; choose another")
	r.reservedTag(path, key)
	r.warnIf(key == infrav1.NameAWSClusterAPIRole || strings.HasPrefix(key, infrav1.NameAWSProviderOwned), path,
		"is an owner or role tag; the ones that Capstan sets cannot be replaced")
}

func (r *report) reservedTag(path *field.Path, key string) {
	r.forbidIf(strings.HasPrefix(key, reservedTagPrefix), path,
		"keys that start with "+reservedTagPrefix+" tell Capstan what it owns; choose another")
}
