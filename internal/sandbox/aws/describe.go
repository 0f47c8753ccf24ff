package aws

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxFilters      = 50
	maxFilterValues = 200
	maxFilterLength = 255
)

type filter struct {
	Name  string
	Value []string
}

// listing holds the parameters that EC2's paged describes share.
type listing struct {
	Filter     []filter
	MaxResults *int
	NextToken  *string
}

// filters maps a filter's name to the values that an item has for it.
type filters[T any] map[string]func(*call, T) []string

// is makes a filter of a single value.
func is[T any](value func(T) string) func(*call, T) []string {
	return func(_ *call, item T) []string { return []string{value(item)} }
}

func stateOf[T resource](c *call, r T) []string { return []string{r.state(c)} }
func ownerOf[T any](c *call, _ T) []string      { return []string{c.account.id} }

// compile turns a request's filters into one test: filters are ANDed and their values ORed.
func (known filters[T]) compile(c *call, request []filter) (func(T) bool, error) {
	var tests []func(T) bool
	count := 0
	for _, f := range request {
		count += len(f.Value)
		valuesOf := known.lookup(f.Name)
		tooLong := slices.ContainsFunc(f.Value, func(value string) bool { return len(value) > maxFilterLength })
		if err := cmp.Or(
			c.valid(valuesOf != nil, "The filter '%s' is invalid", f.Name),
			c.valid(len(f.Value) > 0, "The filter '%s' has no values", f.Name),
			check(len(request) <= maxFilters && count <= maxFilterValues && !tooLong, "FilterLimitExceeded",
				"A request takes at most %d filters and %d values of %d characters", maxFilters, maxFilterValues, maxFilterLength),
		); err != nil {
			return nil, err
		}
		matches := matcher(f.Value)
		tests = append(tests, func(item T) bool { return slices.ContainsFunc(valuesOf(c, item), matches) })
	}
	return func(item T) bool {
		return !slices.ContainsFunc(tests, func(test func(T) bool) bool { return !test(item) })
	}, nil
}

// lookup adds the tag filters to those of any resource.
func (known filters[T]) lookup(name string) func(*call, T) []string {
	var sample T
	if _, taggable := any(sample).(resource); !taggable {
		return known[name]
	}
	tagsOf := func(item T) tags { return any(item).(resource).base().Tags }
	switch key, byKey := strings.CutPrefix(name, "tag:"); {
	case byKey:
		return func(_ *call, item T) []string {
			if value, ok := tagsOf(item)[key]; ok {
				return []string{value}
			}
			return nil
		}
	case name == "tag-key":
		return func(_ *call, item T) []string { return slices.Collect(maps.Keys(tagsOf(item))) }
	case name == "tag-value":
		return func(_ *call, item T) []string { return slices.Collect(maps.Values(tagsOf(item))) }
	}
	return known[name]
}

// matcher tests a value against patterns. Literals go in a set, since batches name 200 IDs at once.
func matcher(patterns []string) func(string) bool {
	literals := map[string]bool{}
	var wildcards []*regexp.Regexp
	for _, pattern := range patterns {
		if strings.ContainsAny(pattern, `*?\`) {
			wildcards = append(wildcards, wildcard(pattern))
		} else {
			literals[pattern] = true
		}
	}
	return func(value string) bool {
		return literals[value] || slices.ContainsFunc(wildcards, func(w *regexp.Regexp) bool { return w.MatchString(value) })
	}
}

// wildcard compiles an EC2 pattern, in which ? matches zero characters or one.
func wildcard(pattern string) *regexp.Regexp {
	var expression strings.Builder
	escaped := false
	for _, r := range pattern {
		switch {
		case escaped || !strings.ContainsRune(`*?\`, r):
			expression.WriteString(regexp.QuoteMeta(string(r)))
		case r == '*':
			expression.WriteString(".*")
		case r == '?':
			expression.WriteString(".?")
		}
		escaped = !escaped && r == '\\'
	}
	return regexp.MustCompile("(?s)^" + expression.String() + "$")
}

// lister answers the describe call of one EC2 kind.
type lister[T resource] struct {
	kind    kind[T]
	set     string // the reply's element
	maxPage int
	filters filters[T]
	view    func(T, *call) reply
}

func (l lister[T]) describe(c *call, ids []string, in listing) (reply, error) {
	matches, err := l.filters.compile(c, in.Filter)
	if err != nil {
		return nil, err
	}
	found, next, err := l.candidates(c, ids, in)
	if err != nil {
		return nil, err
	}
	// Filtering after paging is what makes EC2's pages short or empty.
	found = slices.DeleteFunc(found, func(item T) bool { return !matches(item) })
	if !c.admin {
		c.account.random.Shuffle(len(found), func(i, j int) { found[i], found[j] = found[j], found[i] })
	}
	return reply{l.set: items(views(c, found, l.view))}.optional("nextToken", next), nil
}

func (l lister[T]) candidates(c *call, ids []string, in listing) (found []T, next string, err error) {
	if len(ids) > 0 {
		if in.MaxResults != nil {
			return nil, "", refuse("InvalidParameterCombination", "A list of IDs cannot be used with the parameter maxResults")
		}
		found, err = findEach(c, ids, l.kind.find)
		return found, "", err
	}
	paging, err := c.ec2Pager(in, l.maxPage)
	if err != nil {
		return nil, "", err
	}
	return l.kind.page(c, paging)
}

func views[T any](c *call, list []T, view func(T, *call) reply) []reply {
	return each(list, func(item T) reply { return view(item, c) })
}

// pager asks for one page.
type pager struct {
	size  int // zero means all
	token *string
	// query is what the caller must repeat on every page.
	query    string
	badToken string
}

func (c *call) ec2Pager(in listing, maxPage int) (pager, error) {
	size := valueOr(in.MaxResults, 0)
	return pager{size, in.NextToken, fmt.Sprint(in.Filter), "InvalidPaginationToken"},
		c.valid(in.MaxResults == nil || 5 <= size && size <= maxPage, "MaxResults must be from 5 to %d", maxPage)
}

// page returns one page of what the caller can see.
func (k kind[T]) page(c *call, p pager) ([]T, string, error) {
	c.region.forget(k.name, func(r resource) bool { return r.base().expired(c) })
	var visible []T
	for _, r := range c.region.byKind[k.name] {
		if r.base().visible(c) {
			visible = append(visible, r.(T))
		}
	}
	return cut(c, visible, func(item T) uint64 { return item.base().Serial }, p)
}

// cut takes a page from a list in order of position. A token holds a position and not an offset,
// so deletions between pages skip nothing.
func cut[T any](c *call, list []T, position func(T) uint64, p pager) (page []T, next string, err error) {
	seal := digest(c.action + p.query)[:12]
	if p.token != nil {
		number, sealed := strings.CutPrefix(*p.token, seal)
		from, err := strconv.ParseUint(number, 10, 64)
		if !sealed || err != nil {
			return nil, "", refuse(p.badToken, "The pagination token is invalid, or belongs to a request with other filters")
		}
		at, _ := slices.BinarySearchFunc(list, from, func(item T, from uint64) int { return cmp.Compare(position(item), from) })
		list = list[at:]
	}
	if p.size == 0 || len(list) <= p.size {
		return list, "", nil
	}
	return list[:p.size], fmt.Sprint(seal, position(list[p.size])), nil
}
