package azure

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// page is one reply to a list.
type page[T any] struct {
	Value    []T    `json:"value"`
	NextLink string `json:"nextLink,omitempty"`
}

func missing(id resourceID) error {
	if id.is(id.group()) {
		return notFound("ResourceGroupNotFound", "Resource group '%s' could not be found.", id.name())
	}
	if id.typeKey() == roleAssignments.key() {
		return notFound("RoleAssignmentNotFound", "The role assignment '%s' is not found.", id.name())
	}
	if id.parent().is(id.group()) {
		return notFound("ResourceNotFound", "The resource '%s' was not found.", id)
	}
	return notFound("NotFound", "Resource %s not found.", id)
}

func (c *call) get() (reply, error) {
	r := c.record(c.id)
	if r == nil {
		return reply{}, missing(c.id)
	}
	if c.method == http.MethodHead {
		return reply{status: http.StatusNoContent}, nil
	}
	return reply{status: http.StatusOK, body: c.view(r)}, nil
}

func (c *call) list(t *resourceType) (reply, error) {
	scope, typeKey := c.id.parent(), c.id.typeKey()
	if t.lists == nil {
		if c.query.Has("$filter") {
			return reply{}, invalid("InvalidFilter", "Lists of %s take no $filter.", t.path)
		}
		return c.pageOf(c.recordsUnder(scope, typeKey), c.view)
	}
	match, err := t.lists(c)
	if err != nil {
		return reply{}, err
	}
	if t.extension {
		scope = c.subscription.scope()
	}
	return c.pageOf(slices.DeleteFunc(c.recordsUnder(scope, typeKey), func(r *record) bool { return !match(r) }), c.view)
}

// pageOf answers with a page of sorted records. Its token is the last key, so that changes between
// pages neither repeat nor skip the others.
func (c *call) pageOf(records []*record, view func(*record) []byte) (reply, error) {
	after, err := base64.RawURLEncoding.DecodeString(c.query.Get("$skiptoken"))
	if err != nil {
		return reply{}, invalid("InvalidSkipToken", "The $skiptoken is not one from a nextLink.")
	}
	records = slices.DeleteFunc(records, func(r *record) bool { return c.lags(r) || r.key <= string(after) })
	result := page[rawJSON]{Value: []rawJSON{}}
	if size := c.cloud.options.PageSize; len(records) > size {
		records = records[:size]
		result.NextLink = c.nextLink(base64.RawURLEncoding.EncodeToString([]byte(records[size-1].key)))
	}
	for _, r := range records {
		result.Value = append(result.Value, view(r))
	}
	return reply{status: http.StatusOK, body: encode(result)}, nil
}

// lags reports whether the call is a list that does not show a resource yet.
func (c *call) lags(r *record) bool {
	return c.now.Sub(r.CreatedAt) < c.subscription.lag && !c.caller.admin() && c.id.isCollection()
}

func (c *call) nextLink(token string) string {
	query := maps.Clone(c.query)
	query.Set("$skiptoken", token)
	return c.link(c.id, query)
}

// view returns a resource as a reply shows it.
func (c *call) view(r *record) []byte {
	body, spell := c.assemble(r), strings.ToUpper
	if c.id.group() == "" { // A subscription's list may spell a group's name in another way than the group's own.
		spell = strings.ToLower
	}
	eachObject(body, func(object document) {
		if id := textAt(object, "id"); strings.HasPrefix(id, "/subscriptions/") {
			object["id"] = string(resourceID(id).withGroupIn(spell))
		}
	})
	return encode(body)
}

func (c *call) assemble(r *record) document {
	t := r.resourceType()
	body := documentOf(t.show(c, r))
	if t.etag || t.inParent != "" {
		body["etag"] = c.etag(r)
	}
	if !t.synchronous || r.typeKey == resourceGroups.key() {
		member(body, "properties")["provisioningState"] = r.State
	}
	for _, inline := range t.inlineChildren() {
		children := []any{}
		for _, child := range slices.DeleteFunc(c.recordsUnder(r.ID, strings.ToLower(inline.path)), c.lags) {
			children = append(children, c.assemble(child))
		}
		member(body, "properties")[inline.inParent] = children
	}
	return body
}

func (c *call) etag(r *record) string {
	return fmt.Sprintf(`W/"%s"`, guidOf(fmt.Sprint("etag", c.record(holder(r.ID)).Version)))
}
