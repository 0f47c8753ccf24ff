package admission

import (
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/aws/imagetemplate"
)

// is reports whether an optional field is set to a value.
func is[V comparable](optional *V, value V) bool { return optional != nil && *optional == value }

var keyPairName = regexp.MustCompile(`^([!-~]([ -~]*[!-~])?)?$`)

func checkSshKeyName(r *admit.Report, path *field.Path, name *string) {
	if name != nil && !keyPairName.MatchString(*name) {
		r.Add(field.Invalid(path, *name, "must be printable ASCII with no space at either end, or empty for no key"))
	}
}

func checkReference(r *admit.Report, path *field.Path, ref infrav1.AWSResourceReference) {
	hasID, hasFilters := ptr.Deref(ref.ID, "") != "", len(ref.Filters) > 0
	r.RequireIf(!hasID && !hasFilters, path, "give an id or filters")
	r.ForbidIf(hasID && hasFilters, path, "has both an id and filters; remove one of the two")
	checkFilters(r, path, ref.Filters)
}

// checkFilters checks those of the reference at path.
func checkFilters(r *admit.Report, path *field.Path, filters []infrav1.Filter) {
	for i, filter := range filters {
		at := path.Child("filters").Index(i)
		r.RequireIf(filter.Name == "", at.Child("name"), "a filter needs a name, such as tag:Name")
		r.RequireIf(len(filter.Values) == 0, at.Child("values"), "a filter needs at least one value")
	}
}

// checkImageLookup checks the templates of the spec at path.
func checkImageLookup(r *admit.Report, path *field.Path, format string, tags map[string]string) {
	checkImageTemplate(r, path.Child("imageLookupFormat"), format)
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		at := path.Child("imageLookupTags").Key(key)
		r.RequireIf(key == "", at, "a tag needs a key")
		checkImageTemplate(r, at, tags[key])
	}
}

func checkImageTemplate(r *admit.Report, path *field.Path, text string) {
	if err := imagetemplate.Check(text); err != nil {
		r.Add(field.Invalid(path, text, err.Error()))
	}
}
