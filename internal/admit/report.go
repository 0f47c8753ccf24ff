package admit

import (
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Report collects what the rules find.
type Report struct {
	// Update is true when the object is already stored, so that the controller may have written to it.
	Update   bool
	errors   field.ErrorList
	warnings []string
}

// Errors returns the findings that refuse the object.
func (r *Report) Errors() field.ErrorList { return r.errors }

// Add records errors.
func (r *Report) Add(errs ...*field.Error) { r.errors = append(r.errors, errs...) }

// ForbidIf refuses a field if a rule is broken.
func (r *Report) ForbidIf(broken bool, path *field.Path, why string) {
	if broken {
		r.Add(field.Forbidden(path, why))
	}
}

// RequireIf asks for a field that is missing.
func (r *Report) RequireIf(missing bool, path *field.Path, why string) {
	if missing {
		r.Add(field.Required(path, why))
	}
}

// WarnIf warns of a field, and lets it pass.
func (r *Report) WarnIf(doubtful bool, path *field.Path, why string) {
	if doubtful {
		r.warnings = append(r.warnings, path.String()+": "+why)
	}
}

// FieldSet tells, by a field's name, whether the field is set.
type FieldSet map[string]bool

// Names returns the fields that are set, in order.
func (s FieldSet) Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return !s[name] })
}

// ForbidAll refuses each of the fields below path that is set.
func (r *Report) ForbidAll(path *field.Path, why string, fields FieldSet) {
	for _, name := range fields.Names() {
		r.Add(field.Forbidden(path.Child(name), why))
	}
}

// WarnAll warns of each of the fields below path that is set.
func (r *Report) WarnAll(path *field.Path, why string, fields FieldSet) {
	for _, name := range fields.Names() {
		r.WarnIf(true, path.Child(name), why)
	}
}

// subtract drops the findings that an earlier report has too.
func (r *Report) subtract(earlier Report) {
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

// OneOf refuses a value that is not among the allowed ones, and reports whether it is.
func OneOf[V ~string](r *Report, path *field.Path, value V, allowed ...V) bool {
	ok := slices.Contains(allowed, value)
	if !ok {
		r.Add(field.NotSupported(path, value, allowed))
	}
	return ok
}

// EmptyOrOneOf is OneOf for an optional field.
func EmptyOrOneOf[V ~string](r *Report, path *field.Path, value V, allowed ...V) {
	if value != "" {
		OneOf(r, path, value, allowed...)
	}
}
