package azure

import (
	"net/http"
	"regexp"
	"strings"
)

// kind ties a resource type's path to its SDK model. Kinds are constants, and declare their rules
// in init, so that hooks may refer to each other's kinds:
//
//	const subnets kind[armnetwork.Subnet] = "Microsoft.Network/virtualNetworks/subnets"
//
//	func init() {
//		subnets.declare(rules[armnetwork.Subnet]{traits: traits{version: "2023-05-01", inParent: "subnets"}, write: writeSubnet})
//	}
type kind[T any] string

// rules is all that sets a type apart. Each hook is optional. A call that fails is undone as a whole,
// so a hook may change other resources before it has checked everything.
type rules[T any] struct {
	traits
	// write checks and completes next before it is stored. previous is nil on creation. The ID, name,
	// location and tags are dealt with already. Read-only properties arrive as the client sent them,
	// so the hook must overwrite them. A parent's hook runs first and sees its inParent children in
	// next; then each child's hook runs, with the parent and all siblings stored.
	write func(c *call, id resourceID, next, previous *T) error
	// show adjusts a copy of the stored body for a reply: it adds what follows from other resources,
	// and removes secrets.
	show func(c *call, id resourceID, body *T)
	// blocks says why the resource cannot be deleted. Those of inParent children block the parent too.
	blocks func(c *call, id resourceID, body *T) error
	// deleted runs once the resource and everything below it have gone.
	deleted func(c *call, id resourceID, body *T)
	// lists chooses among what lies below the scope of a list at c.id. It reads $filter.
	lists func(c *call) (func(id resourceID, body *T) bool, error)
}

// traits are the rules that do not depend on the model.
type traits struct {
	// version is the only api-version accepted.
	version string
	// names must match a new resource's name. The default is the rule for most network resources.
	names *regexp.Regexp
	// inParent names the list in the parent's properties that also holds these children. They share
	// the parent's ETag and operations, and a PUT of the parent deletes those that it leaves out.
	inParent string
	// keptIfAbsent spares inParent children when the parent's PUT has no such list at all.
	keptIfAbsent bool
	// global types have the location "global". bare ones have neither location nor tags, as is always
	// so for inParent children.
	global, bare bool
	// etag shows the ETag in the body. If-Match and If-None-Match work either way.
	etag bool
	// synchronous types have no operations and no provisioningState.
	synchronous bool
	// createsWithOK types answer a creation with 200, not 201.
	createsWithOK bool
	// patchable types take any property in a PATCH. The others take only tags.
	patchable bool
	// serviceMade types take no PUT or PATCH.
	serviceMade bool
	// extension types attach to any scope, and apply to all below it. They are not among a group's contents.
	extension bool
	// dropsTag reports whether the provider silently drops a tag.
	dropsTag func(key string) bool
	// unstable lists JSON names, at any depth, that fingerprints leave out. They never hold GUIDs,
	// ETags, secrets, ipAddress or a privateIPAddress that is not static.
	unstable []string
	// label names the type in calls and inventories. The default is the last segment of its path.
	label string
}

// resourceType is a declared type, with its hooks wrapped to work on records.
type resourceType struct {
	traits
	path    string
	check   func(body []byte) error
	write   func(c *call, id resourceID, next []byte, previous *record) ([]byte, error)
	show    func(c *call, r *record) []byte
	blocks  func(c *call, r *record) error
	deleted func(c *call, r *record)
	lists   func(c *call) (func(*record) bool, error)
}

var (
	// resourceTypes holds every declared type by its path in lower case.
	resourceTypes = map[string]*resourceType{}
	usualNames    = regexp.MustCompile(`^[a-zA-Z0-9]([\w.-]{0,78}\w)?$`)
)

func (k kind[T]) key() string { return strings.ToLower(string(k)) }

// declare makes the cloud serve the type.
func (k kind[T]) declare(r rules[T]) {
	t := &resourceType{traits: r.traits, path: string(k), write: r.onWrite, show: r.onShow, blocks: r.onBlocks, deleted: r.onDeleted}
	t.check = func(body []byte) error {
		_, err := decodeStrictly[T](body)
		return err
	}
	if r.lists != nil {
		t.lists = r.onLists
	}
	if t.names == nil {
		t.names = usualNames
	}
	if t.label == "" {
		t.label = resourceID(k).name()
	}
	t.bare = t.bare || t.inParent != ""
	resourceTypes[k.key()] = t
}

func (r rules[T]) onWrite(c *call, id resourceID, next []byte, previous *record) ([]byte, error) {
	if r.write == nil {
		return next, nil
	}
	var before *T
	if previous != nil {
		before = decode[T](previous.Body)
	}
	body := decode[T](next)
	if err := r.write(c, id, body, before); err != nil {
		return nil, err
	}
	return encode(body), nil
}

func (r rules[T]) onShow(c *call, stored *record) []byte {
	if r.show == nil {
		return stored.Body
	}
	body := decode[T](stored.Body)
	r.show(c, stored.ID, body)
	return encode(body)
}

func (r rules[T]) onBlocks(c *call, stored *record) error {
	if r.blocks == nil {
		return nil
	}
	return r.blocks(c, stored.ID, decode[T](stored.Body))
}

func (r rules[T]) onDeleted(c *call, stored *record) {
	if r.deleted != nil {
		r.deleted(c, stored.ID, decode[T](stored.Body))
	}
}

func (r rules[T]) onLists(c *call) (func(*record) bool, error) {
	match, err := r.lists(c)
	return func(stored *record) bool { return match(stored.ID, modelOf[T](stored)) }, err
}

// modelOf returns a record's body, decoded once and shared.
func modelOf[T any](r *record) *T {
	body, ok := r.model.(*T)
	if !ok {
		body = decode[T](r.Body)
		r.model = body
	}
	return body
}

// in returns the ID of a resource of this top-level type in a group.
func (k kind[T]) in(group resourceID, name string) resourceID {
	return group.child("providers/"+string(k), name)
}

// get returns a stored body, in any subscription, or nil. Like those from all, it has its ID, lacks
// inParent children and what show adds, and is shared: change it only through update.
func (k kind[T]) get(c *call, id resourceID) *T {
	if r := c.record(id); r != nil && r.typeKey == k.key() {
		return modelOf[T](r)
	}
	return nil
}

// need is get for a reference in a request. It refuses one that is missing, or is being made or deleted.
func (k kind[T]) need(c *call, id resourceID) (*T, error) {
	body := k.get(c, id)
	if body == nil {
		return nil, invalid("InvalidResourceReference", "Resource %s referenced by resource %s was not found.", id, c.id)
	}
	if r := c.record(id); r.Operation != "" && r.State != updating && !id.within(c.id) {
		return nil, refuse(http.StatusTooManyRequests, "RetryableError", "Cannot proceed because resource %s is in the state %s.", id, r.State).
			because("ReferencedResourceNotProvisioned")
	}
	return body, nil
}

// all returns the bodies in the call's subscription, in the order of their IDs.
func (k kind[T]) all(c *call) []*T { return k.under(c, c.subscription.scope()) }

// under returns the bodies below a parent, a group or a subscription, in the order of their IDs.
func (k kind[T]) under(c *call, scope resourceID) []*T {
	var bodies []*T
	for _, r := range c.recordsUnder(scope, k.key()) {
		bodies = append(bodies, modelOf[T](r))
	}
	return bodies
}

// users returns the bodies in the call's subscription that refer to target. See call.usersOf.
func (k kind[T]) users(c *call, target resourceID) []*T {
	var bodies []*T
	for _, id := range c.usersOf(target) {
		if body := k.get(c, id); body != nil {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

// put stores a body as the provider itself would: at once, and without the hooks.
func (k kind[T]) put(c *call, id resourceID, body *T) { c.store(id, documentOf(encode(body))) }

// update changes a stored body as put does. It does nothing if the resource is missing.
func (k kind[T]) update(c *call, id resourceID, change func(*T)) {
	if r := c.record(id); r != nil && r.typeKey == k.key() {
		body := decode[T](r.Body)
		change(body)
		k.put(c, r.ID, body)
	}
}
