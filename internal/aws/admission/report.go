package admission

import (
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// report collects what the rules find.
type report struct {
	// update is true when the object is already stored, so that the controller may have written to it.
	update   bool
	errors   field.ErrorList
	warnings []string
}

func (r *report) add(errs ...*field.Error) { r.errors = append(r.errors, errs...) }

func (r *report) forbidIf(broken bool, path *field.Path, why string) {
	if broken {
		r.add(field.Forbidden(path, why))
	}
}

func (r *report) requireIf(missing bool, path *field.Path, why string) {
	if missing {
		r.add(field.Required(path, why))
	}
}

func (r *report) warnIf(doubtful bool, path *field.Path, why string) {
	if doubtful {
		r.warnings = append(r.warnings, path.String()+": "+why)
	}
}

// fieldSet tells, by a field's name, whether the field is set.
type fieldSet map[string]bool

// names returns the fields that are set, in order.
func (s fieldSet) names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return !s[name] })
}

// forbidAll refuses each of the fields below path that is set.
func (r *report) forbidAll(path *field.Path, why string, fields fieldSet) {
	for _, name := range fields.names() {
		r.add(field.Forbidden(path.Child(name), why))
	}
}

// warnAll warns of each of the fields below path that is set.
func (r *report) warnAll(path *field.Path, why string, fields fieldSet) {
	for _, name := range fields.names() {
		r.warnIf(true, path.Child(name), why)
	}
}

// observed reports whether the controller may have copied a resource's facts from AWS into the spec. Rules about what
// can be asked for must not refuse those.
func (r *report) observed(resourceID string) bool { return r.update && resourceID != "" }

// subtract drops the findings that an earlier report has too.
func (r *report) subtract(earlier report) {
	r.errors = subtract(r.errors, earlier.errors, (*field.Error).Error)
	r.warnings = subtract(r.warnings, earlier.warnings, func(warning string) string { return warning })
}

// listIndex is left out when findings are compared, since an entry that moved within its list is no new fault.
var listIndex = regexp.MustCompile(`\[\d+]`)

func subtract[F any](findings, earlier []F, text func(F) string) []F {
	key := func(finding F) string { return listIndex.ReplaceAllString(text(finding), "[]") }
	known := map[string]int{}
	for _, finding := range earlier {
		known[key(finding)]++
	}
	return slices.DeleteFunc(findings, func(finding F) bool {
		known[key(finding)]--
		return known[key(finding)] >= 0
	})
}
