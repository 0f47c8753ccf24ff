package client

import (
	"path"
	"strings"
)

// Same reports whether two IDs or names are one. ARM ignores case, and may answer in another than it was asked in.
func Same(a, b string) bool { return strings.EqualFold(a, b) }

// GroupID returns the ID of a resource group in the subscription.
func (s *Subscription) GroupID(group string) string {
	return "/subscriptions/" + s.ID + "/resourceGroups/" + group
}

// NameOf returns the last segment of an ID.
func NameOf(id string) string { return path.Base(id) }

// collectionOf returns the path that lists a resource and its siblings.
func collectionOf(id string) string { return path.Dir(id) }

// address is what a path says of where a call goes.
type address struct {
	subscription string
	// kind is the provider and the types below it, in lower case: microsoft.network/virtualnetworks/subnets.
	kind string
	list bool
}

func addressOf(resource string) address {
	lower := strings.ToLower(strings.Trim(resource, "/"))
	var a address
	segments := strings.Split(lower, "/")
	if len(segments) > 1 && segments[0] == "subscriptions" {
		a.subscription = segments[1]
	}
	a.list = len(segments)%2 == 1
	for i := 0; i < len(segments); i += 2 {
		switch {
		case segments[i] == "providers" && i+1 < len(segments):
			a.kind = segments[i+1]
		case strings.Contains(a.kind, "."):
			a.kind += "/" + segments[i]
		default:
			a.kind = segments[i]
		}
	}
	return a
}
