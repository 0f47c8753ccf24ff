package admission

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/capstan-infra/capstan/internal/admit"
)

// fill gives an empty field the first of the values that is not empty.
func fill[V comparable](target *V, values ...V) { *target = cmp.Or(*target, cmp.Or(values...)) }

// fillList gives an empty list a copy of the values.
func fillList[L ~[]V, V any](target *L, values ...V) {
	if len(*target) == 0 {
		*target = slices.Clone(values)
	}
}

func same[V any](a, b V) bool { return equality.Semantic.DeepEqual(a, b) }

// changedOnceSet tells whether a field had a value, and has another or none now.
func changedOnceSet[V comparable](was, now V) bool {
	var empty V
	return was != empty && !same(was, now)
}

// seen remembers values, to tell which come twice.
type seen[V comparable] map[V]bool

func (s seen[V]) check(r *admit.Report, path *field.Path, v V) {
	if s[v] {
		r.Add(field.Duplicate(path, v))
	}
	s[v] = true
}

func checkRange[N ~int | ~int32](r *admit.Report, path *field.Path, n *N, least, most N) {
	if n != nil && (*n < least || *n > most) {
		r.Add(field.Invalid(path, *n, fmt.Sprintf("must be from %d to %d", least, most)))
	}
}

// form is a shape that text must have.
type form struct {
	pattern *regexp.Regexp
	advice  string
}

var (
	resourceName = form{regexp.MustCompile(`^[-\w.]+$`), "use only letters, digits and -_."}
	groupName    = form{regexp.MustCompile(`^[-\w.()]+$`), "use only letters, digits and -_.()"}
	guid         = form{regexp.MustCompile(`(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`), "must be a GUID; leave it out to get one"}
	resourceID   = form{regexp.MustCompile(`(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/[^/]+(/[^/]+/[^/]+)+/?$`),
		"must be a resource ID: /subscriptions/<id>/resourceGroups/<group>/providers/<provider>/<type>/<name>"}
)

// check lets an empty field pass.
func (f form) check(r *admit.Report, path *field.Path, text string) {
	if text != "" && !f.pattern.MatchString(text) {
		r.Add(field.Invalid(path, text, f.advice))
	}
}

func (f form) require(r *admit.Report, path *field.Path, text string) {
	r.RequireIf(text == "", path, f.advice)
	f.check(r, path, text)
}
