package azure

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources"
)

const resourceGroups kind[armresources.ResourceGroup] = "Microsoft.Resources/resourceGroups"

const resourcesVersion = "2021-04-01"

func init() {
	resourceGroups.declare(rules[armresources.ResourceGroup]{traits: traits{
		version: resourcesVersion, synchronous: true, patchable: true,
		names: regexp.MustCompile(`^[-\pL\d_.()]{0,89}[-\pL\d_()]$`),
	}})
	contents := endpoint{resourcesVersion, listContents}
	endpoints["microsoft.resources/resources"] = contents
	endpoints["microsoft.resources/resourcegroups/resources"] = contents
}

// contents returns the top-level resources within a group or a subscription.
func (c *call) contents(scope resourceID) []*record {
	return slices.DeleteFunc(c.recordsUnder(scope, ""), func(r *record) bool {
		return !r.ID.parent().is(r.ID.group()) || r.resourceType().extension
	})
}

// listContents lists resources of all types, without their properties.
func listContents(c *call) (reply, error) {
	if c.method != http.MethodGet || !c.id.isCollection() {
		return reply{}, c.unsupported()
	}
	if c.query.Has("$filter") {
		return reply{}, invalid("InvalidFilter", "A $filter on this list is not simulated.")
	}
	return c.pageOf(c.contents(c.id.parent()), func(r *record) []byte {
		item := armresources.GenericResourceExpanded{
			ID: r.ID.recased().ptr(), Name: new(r.ID.name()), Type: &r.resourceType().path, Location: &r.location, Tags: tagPointers(tagsOf(r.Body)),
		}
		if slices.Contains(strings.Split(c.query.Get("$expand"), ","), "createdTime") {
			item.CreatedTime = &r.CreatedAt
		}
		return encode(item)
	})
}

// emptyGroup deletes what it can, over and over, and gives up when it makes no progress.
func (c *call) emptyGroup(group resourceID) error {
	for {
		var obstacle error
		progress := false
		for _, r := range slices.Backward(c.recordsUnder(group, "")) {
			if r = c.record(r.ID); r == nil || !holder(r.ID).is(r.ID) || !c.goesFirst(r) {
				continue
			}
			if err := c.blocked(r); err != nil {
				obstacle = err
				continue
			}
			c.remove(r.ID)
			progress = true
		}
		if obstacle == nil {
			return nil
		}
		if !progress {
			return conflict("ResourceGroupDeletionBlocked", "Deletion of resource group '%s' failed: %v", group.name(), obstacle)
		}
	}
}

// goesFirst reports whether a group's deletion takes a resource by itself, and not with its parent.
// A child does when its parent is blocked, since it may be what blocks it.
func (c *call) goesFirst(r *record) bool {
	parent := r.ID.parent()
	return !r.resourceType().extension && (parent.is(r.ID.group()) || c.blocked(c.record(parent)) != nil)
}
