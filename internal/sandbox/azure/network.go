package azure

import (
	"net/http"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const networkVersion = "2023-05-01"

// networkTraits are those of a top-level network type.
var networkTraits = traits{version: networkVersion, etag: true}

// heldIn returns the traits of a network type that lives in a list of its parent's.
func heldIn(list string) traits { return traits{version: networkVersion, inParent: list} }

// linkTo returns a model that holds only an ID, which is how ARM shows a reference.
func linkTo[R any](id resourceID) *R { return convert[R](&armnetwork.SubResource{ID: id.ptr()}) }

func linksTo[R any](ids []resourceID) []*R {
	var links []*R
	for _, id := range ids {
		links = append(links, linkTo[R](id))
	}
	return links
}

// linked returns the ID in any model. Nil gives the empty ID.
func linked[R any](link *R) resourceID { return idOf(value(convert[armnetwork.SubResource](link)).ID) }

// follow checks a reference of from's, and cuts it down to the ID. A nil reference gives nil.
func follow[T, R any](c *call, from resourceID, k kind[T], link **R) (*T, error) {
	if *link == nil {
		return nil, nil
	}
	id := linked(*link)
	body, err := k.need(c, id)
	if err != nil {
		return nil, err
	}
	if id.subscription() != from.subscription() || c.locationOf(id) != c.locationOf(from) {
		return nil, invalid("InvalidResourceReference", "Resource %s referenced by resource %s was not found. Both must be in the same subscription and region.", id, from)
	}
	*link = linkTo[R](c.record(id).ID)
	return body, c.checkProvisioned(id)
}

// checkLink is follow for a caller that has no use for the target.
func checkLink[T, R any](c *call, from resourceID, k kind[T], link **R) error {
	_, err := follow(c, from, k, link)
	return err
}

// checkProvisioned refuses a reference to a resource that is being written, alone or with its holder.
func (c *call) checkProvisioned(id resourceID) error {
	if c.record(id).Operation == "" && c.record(holder(id)).Operation == "" {
		return nil
	}
	return refuse(http.StatusTooManyRequests, "RetryableError", "Cannot proceed because resource %s used by resource %s is not in Succeeded state.", id, c.id).
		because("ReferencedResourceNotProvisioned")
}

// usersOfKind returns the IDs of the resources of one type that refer to target.
func usersOfKind[T any](c *call, k kind[T], target resourceID) []resourceID {
	return slices.DeleteFunc(c.usersOf(target), func(id resourceID) bool { return id.typeKey() != k.key() })
}

// blockedByUsers returns a blocks hook that refuses while anything refers to the resource.
func blockedByUsers[T any](code string) func(*call, resourceID, *T) error {
	return func(c *call, id resourceID, _ *T) error {
		if users := c.usersOf(id); len(users) > 0 {
			return invalid(code, "Resource %s is in use by %s and cannot be deleted.", id, users[0])
		}
		return nil
	}
}

// resourceGUID returns the GUID that a resource keeps for life.
func (c *call) resourceGUID(id resourceID) *string {
	return new(guidOf(id.key() + c.record(id).CreatedAt.UTC().String()))
}

// orEmpty has an absent list shown as an empty one.
func orEmpty[T any](list *[]T) {
	if *list == nil {
		*list = []T{}
	}
}

// between refuses a number that is absent or out of range.
func between(code, field string, given *int32, least, most int32) error {
	if given == nil || *given < least || *given > most {
		return invalid(code, "The value of %s must be given, and lie between %d and %d.", field, least, most)
	}
	return nil
}

// mustBeOneOf is oneOf for a required property.
func mustBeOneOf[E ~string](field string, given *E, allowed []E) error {
	if given == nil {
		return invalid("InvalidRequestFormat", "The property %s is required. Allowed values are %v.", field, allowed)
	}
	return oneOf(field, given, allowed)
}

func sortedTexts(list []*string) []string {
	var texts []string
	for _, text := range list {
		texts = append(texts, value(text))
	}
	slices.Sort(texts)
	return texts
}

func checkZonesKept(id resourceID, next, previous []*string) error {
	if !slices.Equal(sortedTexts(next), sortedTexts(previous)) {
		return invalid("ResourceAvailabilityZonesCannotBeModified", "Resource %s has the zones %v, which cannot change to %v.", id, sortedTexts(previous), sortedTexts(next))
	}
	return nil
}
