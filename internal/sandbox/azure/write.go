package azure

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// put creates or replaces the resource that the call names.
func (c *call) put(t *resourceType) (reply, error) {
	previous := c.record(c.id)
	if err := cmp.Or(t.check(c.body), c.checkWritable(), c.checkPreconditions(previous)); err != nil {
		return reply{}, err
	}
	if err := c.write(t, c.id, documentOf(c.body), previous); err != nil {
		return reply{}, err
	}
	switch {
	case previous != nil:
		return c.accepted(t, http.StatusOK, updating), nil
	case t.createsWithOK:
		return c.accepted(t, http.StatusOK, creating), nil
	}
	return c.accepted(t, http.StatusCreated, creating), nil
}

// patch changes the properties that the body names. Tags are replaced as a whole.
func (c *call) patch(t *resourceType) (reply, error) {
	previous := c.record(c.id)
	if previous == nil {
		return reply{}, missing(c.id)
	}
	if err := cmp.Or(t.check(c.body), c.checkWritable(), c.checkPreconditions(previous)); err != nil {
		return reply{}, err
	}
	body, changes := documentOf(previous.Body), documentOf(c.body)
	_, tagged := changes["tags"]
	if tagged {
		delete(body, "tags")
	}
	mergePatch(body, changes)
	if t.patchable {
		if err := c.write(t, c.id, body, previous); err != nil {
			return reply{}, err
		}
		return c.accepted(t, http.StatusOK, updating), nil
	}
	if !tagged || len(changes) > 1 || t.bare {
		return reply{}, invalid("OnlyTagsSupportedForPatch", "A PATCH of %s can change only the tags of a resource that has them.", t.path)
	}
	if err := t.checkTags(body); err != nil {
		return reply{}, err
	}
	c.store(c.id, body)
	return reply{status: http.StatusOK, body: c.view(c.record(c.id))}, nil
}

// accepted answers a write, and starts its operation.
func (c *call) accepted(t *resourceType, status int, state string) reply {
	answer := reply{status: status}
	if !t.synchronous {
		answer.operation = c.begin(state)
	}
	answer.body = c.view(c.record(c.id))
	return answer
}

// write checks and stores a whole body.
func (c *call) write(t *resourceType, id resourceID, body document, previous *record) error {
	if previous != nil {
		id = previous.ID
	} else if parent := c.record(id.parent()); parent != nil {
		id = parent.ID + id[len(parent.ID):]
	}
	if !t.names.MatchString(id.name()) {
		return invalid("InvalidResourceName", "Resource name %s is invalid for %s. It must match %s.", id.name(), t.path, t.names)
	}
	if !t.bare {
		if err := cmp.Or(t.checkLocation(body, previous), t.checkTags(body)); err != nil {
			return err
		}
	}
	t.identify(id, body)
	// The record exists while the hook runs, so that the hook can keep notes on it.
	c.store(id, body)
	completed, err := t.write(c, id, encode(body), previous)
	if err != nil {
		return err
	}
	body = documentOf(completed)
	c.store(id, body)
	properties, _ := body["properties"].(document)
	for _, child := range t.inlineChildren() {
		if list, given := properties[child.inParent].([]any); given || !child.keptIfAbsent {
			if err := c.writeChildren(child, id, list); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeChildren makes a parent's children of one type match the list in its body.
func (c *call) writeChildren(t *resourceType, parent resourceID, list []any) error {
	ids, previous := make([]resourceID, len(list)), make([]*record, len(list))
	for i, item := range list {
		name := textAt(item.(document), "name")
		id := parent.child(resourceID(t.path).name(), name)
		if !t.names.MatchString(name) || strings.Contains(name, "/") || slices.ContainsFunc(ids, id.is) {
			return invalid("InvalidRequestFormat", "The name '%s' in %s of %s is invalid or is used twice.", name, t.inParent, parent)
		}
		ids[i], previous[i] = id, c.record(id)
	}
	for _, child := range c.recordsUnder(parent, strings.ToLower(t.path)) {
		if !slices.ContainsFunc(ids, child.ID.is) {
			if err := c.blocked(child); err != nil {
				return err
			}
			c.remove(child.ID)
		}
	}
	for i, item := range list {
		c.store(ids[i], item.(document))
	}
	for i, item := range list {
		if err := c.write(t, ids[i], item.(document), previous[i]); err != nil {
			return err
		}
	}
	return nil
}

func (t *resourceType) checkLocation(body document, previous *record) error {
	location := canonicalLocation(textAt(body, "location"))
	_, known := regions[location]
	switch {
	case location == "":
		return invalid("LocationRequired", "The location property is required for this definition.")
	case t.global && location != "global", !t.global && !known:
		return invalid("LocationNotAvailableForResourceType", "The provided location '%s' is not available for resource type '%s'.", location, t.path)
	case previous != nil && previous.location != location:
		code := "InvalidResourceLocation"
		if previous.typeKey == resourceGroups.key() {
			code = "InvalidResourceGroupLocation"
		}
		return conflict(code, "The resource '%s' already exists in location '%s', not '%s'.", previous.ID.name(), previous.location, location)
	}
	body["location"] = location
	return nil
}

// checkWritable refuses a write to a resource that is busy, or whose group or parent is being deleted.
func (c *call) checkWritable() error {
	if group := c.record(c.id.group()); group != nil && group.State == deleting {
		return conflict("ResourceGroupBeingDeleted", "The resource group '%s' is in deprovisioning state and cannot perform this operation.", group.ID.name())
	}
	if parent := c.record(c.id.parent()); parent != nil && parent.State == deleting {
		return conflict("OperationNotAllowed", "The operation is not allowed since %s is marked for deletion.", parent.ID)
	}
	return c.checkIdle()
}

func (c *call) checkIdle() error {
	for _, op := range c.cloud.running {
		if holder(op.Resource).is(holder(c.id)) {
			return conflict("AnotherOperationInProgress", "Another operation on this or a dependent resource is in progress: %s.", op.Resource)
		}
	}
	return nil
}

func (c *call) checkPreconditions(current *record) error {
	match := c.header.Get("If-Match")
	stale := match != "" && (current == nil || match != "*" && match != c.etag(current))
	if stale || c.header.Get("If-None-Match") == "*" && current != nil {
		return refuse(http.StatusPreconditionFailed, "PreconditionFailed", "The precondition on %s was not met.", c.id)
	}
	return nil
}

// delete starts to delete the resource that the call names.
func (c *call) delete(t *resourceType) (reply, error) {
	r := c.record(c.id)
	switch {
	case r == nil && c.id.is(c.id.group()):
		return reply{}, missing(c.id)
	case r == nil:
		return reply{status: http.StatusNoContent}, nil
	case r.State == deleting:
		return reply{status: http.StatusAccepted, operation: c.cloud.operations[r.Operation]}, nil
	}
	if err := cmp.Or(c.checkPreconditions(r), c.blocked(r)); err != nil {
		return reply{}, err
	}
	// Compute lets a deletion overtake a write.
	if providerOf(c.id) == computeProvider {
		c.supersede()
	}
	if err := c.checkIdle(); err != nil {
		return reply{}, err
	}
	if t.synchronous && r.typeKey != resourceGroups.key() {
		body := c.view(r)
		c.remove(c.id)
		return reply{status: http.StatusOK, body: body}, nil
	}
	return reply{status: http.StatusAccepted, operation: c.begin(deleting)}, nil
}

// blocked says why a resource cannot be deleted.
func (c *call) blocked(r *record) error {
	t := r.resourceType()
	for _, inline := range t.inlineChildren() {
		for _, child := range c.recordsUnder(r.ID, strings.ToLower(inline.path)) {
			if err := c.blocked(child); err != nil {
				return err
			}
		}
	}
	return t.blocks(c, r)
}
