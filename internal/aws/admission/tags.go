package admission

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/admit"
)

const (
	// These are AWS's limits.
	maxTags, maxTagKey, maxTagValue = 50, 128, 256
	// roomyTags is how many a user can have while Capstan's own still fit.
	roomyTags = 42

	reservedTagPrefix = "capstan:"
)

var tagText = regexp.MustCompile(`^[a-zA-Z0-9\s_.:=+\-@/]*$`)

func checkTags(r *admit.Report, path *field.Path, tags map[string]string) {
	if len(tags) > maxTags {
		r.Add(field.TooMany(path, len(tags), maxTags))
	}
	r.WarnIf(len(tags) > roomyTags, path, fmt.Sprintf(
		"has more than %d tags; AWS allows %d on a resource, and Capstan's own need the rest", roomyTags, maxTags))
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		checkTag(r, path.Key(key), key, tags[key])
	}
}

func checkTag(r *admit.Report, path *field.Path, key, value string) {
	if key == "" || len(key) > maxTagKey {
		r.Add(field.Invalid(path, key, fmt.Sprintf("a key must have 1 to %d characters", maxTagKey)))
	}
	if len(value) > maxTagValue {
		r.Add(field.Invalid(path, value, fmt.Sprintf("a value can have at most %d characters", maxTagValue)))
	}
	for _, text := range []string{key, value} {
		if !tagText.MatchString(text) {
			r.Add(field.Invalid(path, text, "use only ASCII letters, digits, white space and _.:=+-@/"))
		}
	}
	r.ForbidIf(strings.HasPrefix(strings.ToLower(key), "aws:"), path, "keys that start with aws: belong to AWS; choose another")
	checkReservedTag(r, path, key)
	r.WarnIf(key == infrav1.NameAWSClusterAPIRole || strings.HasPrefix(key, infrav1.NameAWSProviderOwned), path,
		"is an owner or role tag; the ones that Capstan sets cannot be replaced")
}

func checkReservedTag(r *admit.Report, path *field.Path, key string) {
	r.ForbidIf(strings.HasPrefix(key, reservedTagPrefix), path,
		"keys that start with "+reservedTagPrefix+" tell Capstan what it owns; choose another")
}
