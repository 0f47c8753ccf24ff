package azure

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
)

// The values of provisioningState.
const (
	creating  = "Creating"
	updating  = "Updating"
	deleting  = "Deleting"
	succeeded = "Succeeded"
	failed    = "Failed"
)

// record is a stored resource. A change replaces it with a copy, so that a failed call can be undone.
type record struct {
	ID   resourceID
	Body json.RawMessage
	// Version decides the ETag.
	Version   uint64
	CreatedAt time.Time
	State     string
	// Operation is the ID of the operation that is running on it.
	Operation string `json:",omitempty"`
	Notes     notes  `json:",omitzero"`

	key, typeKey, location string
	// references holds the keys of the IDs in the body.
	references []string
	// model caches the decoded body.
	model any
}

// notes is what a provider knows of a resource and no reply shows.
type notes struct {
	// Derived resources follow from another's body, and stay out of fingerprints.
	Derived bool `json:",omitempty"`
	// Principal is the resource's own principal, which exists since PrincipalAt.
	Principal   string    `json:",omitempty"`
	PrincipalAt time.Time `json:",omitzero"`
	// ReservedUntil is when a deleted VM lets go of this interface.
	ReservedUntil time.Time `json:",omitzero"`
	// NextInstance is the number that a scale set gives next, and Instance the one that an instance got.
	NextInstance, Instance int `json:",omitempty"`
	// Model is the digest of a scale set's model, or of the one that an instance was made from.
	Model string `json:",omitempty"`
	// Address is the private address of a scale set's instance, whose interfaces are not resources here.
	Address string `json:",omitempty"`
	// Stillborn says that the resource's creation failed, and that no write has succeeded since.
	Stillborn bool `json:",omitempty"`
	// Sample resources were there before any caller, and are in no inventory or fingerprint.
	Sample bool `json:",omitempty"`
}

// index fills in what follows from the ID and the body.
func (r *record) index(body document) {
	r.key, r.typeKey, r.location = r.ID.key(), r.ID.typeKey(), textAt(body, "location")
	r.references, r.model = nil, nil
	eachObject(body, func(object document) {
		if id := resourceID(textAt(object, "id")); id != "" && !id.within(r.ID) {
			r.references = append(r.references, id.key())
		}
	})
}

func (r *record) resourceType() *resourceType { return resourceTypes[r.typeKey] }

// record returns what an ID names, in any subscription, or nil.
func (c *call) record(id resourceID) *record {
	if s := c.cloud.subscriptions[id.subscription()]; s != nil {
		return s.records[id.key()]
	}
	return nil
}

// exists reports whether an ID names a stored resource.
func (c *call) exists(id resourceID) bool { return c.record(id) != nil }

// locationOf returns the location of a resource, or else that of its nearest ancestor that has one.
func (c *call) locationOf(id resourceID) string {
	for ; id.group() != ""; id = id.parent() {
		if r := c.record(id); r != nil && r.location != "" {
			return r.location
		}
	}
	return ""
}

// replace is set for a call, which can be undone and is saved when it ends.
func (c *call) replace(id resourceID, r *record) {
	if _, seen := c.before[id.key()]; !seen {
		c.before[id.key()] = c.record(id)
	}
	c.cloud.set(id, r)
}

// undo takes back the call's changes.
func (c *call) undo() {
	for key, r := range c.before {
		c.cloud.set(resourceID(key), r)
	}
	clear(c.before)
}

// amend changes what is kept beside a resource's body. It does nothing if the resource is missing.
func (c *call) amend(id resourceID, change func(*record)) {
	if r := c.record(id); r != nil {
		changed := *r
		change(&changed)
		c.replace(id, &changed)
	}
}

// store keeps a body, less its inParent children, and gives the resource a new ETag.
func (c *call) store(id resourceID, body document) {
	r := record{ID: id, CreatedAt: c.now, State: succeeded}
	if previous := c.record(id); previous != nil {
		r = *previous
	}
	t := resourceTypes[id.typeKey()]
	body = maps.Clone(body)
	t.identify(r.ID, body)
	if properties, ok := body["properties"].(document); ok {
		properties = maps.Clone(properties)
		delete(properties, "provisioningState")
		for _, child := range t.inlineChildren() {
			delete(properties, child.inParent)
		}
		body["properties"] = properties
	}
	r.Body = encode(body)
	r.index(body)
	c.replace(id, &r)
	c.renewETag(id)
}

// identify sets the members that name a resource.
func (t *resourceType) identify(id resourceID, body document) {
	body["id"], body["name"], body["type"] = string(id), id.name(), t.path
	delete(body, "etag")
}

// inlineChildren returns the types that live inside this one's body.
func (t *resourceType) inlineChildren() []*resourceType {
	var children []*resourceType
	for _, child := range resourceTypes {
		if child.inParent != "" && strings.EqualFold(child.path[:strings.LastIndexByte(child.path, '/')], t.path) {
			children = append(children, child)
		}
	}
	slices.SortFunc(children, func(a, b *resourceType) int { return cmp.Compare(a.path, b.path) })
	return children
}

// holder returns the resource whose body holds this one, which for most is itself.
func holder(id resourceID) resourceID {
	if t := resourceTypes[id.typeKey()]; t != nil && t.inParent != "" {
		return holder(id.parent())
	}
	return id
}

func (c *call) renewETag(id resourceID) {
	c.amend(holder(id), func(r *record) { r.Version = c.nextSerial() })
}

// remove deletes a resource and all below it at once, whatever blocks that, and runs their deleted hooks.
func (c *call) remove(id resourceID) {
	r := c.record(id)
	if r == nil {
		return
	}
	c.replace(id, nil)
	for _, child := range c.recordsUnder(id, "") {
		c.remove(child.ID)
	}
	c.renewETag(id)
	r.resourceType().deleted(c, r)
}
