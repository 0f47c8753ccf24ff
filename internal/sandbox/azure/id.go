package azure

import (
	"regexp"
	"strings"
)

const (
	subscriptionType = "microsoft.resources/subscriptions"
	guidPattern      = `[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`
)

var isGUID = regexp.MustCompile(`^` + guidPattern + `$`).MatchString

// resourceID is an ARM ID, in any case. Compare two with is, never with ==.
type resourceID string

// idOf converts an ID from an SDK model. Nil gives the empty ID, which names nothing.
func idOf(id *string) resourceID { return resourceID(value(id)) }

func (id resourceID) ptr() *string { return new(string(id)) }

func (id resourceID) key() string { return strings.ToLower(string(id)) }

func (id resourceID) is(other resourceID) bool { return strings.EqualFold(string(id), string(other)) }

// within reports whether the ID is scope or lies below it.
func (id resourceID) within(scope resourceID) bool {
	n := len(scope)
	return len(id) >= n && id[:n].is(scope) && (len(id) == n || id[n] == '/')
}

func (id resourceID) segments() []string {
	return strings.FieldsFunc(string(id), func(r rune) bool { return r == '/' })
}

func joinID(segments []string) resourceID { return resourceID("/" + strings.Join(segments, "/")) }

func (id resourceID) name() string { return string(id[strings.LastIndexByte(string(id), '/')+1:]) }

func (id resourceID) subscription() string {
	if s := id.segments(); len(s) >= 2 && strings.EqualFold(s[0], "subscriptions") {
		return strings.ToLower(s[1])
	}
	return ""
}

// group returns the ID of the resource group, or the empty ID.
func (id resourceID) group() resourceID {
	if s := id.segments(); len(s) >= 4 && strings.EqualFold(s[2], "resourceGroups") {
		return joinID(s[:4])
	}
	return ""
}

// child returns the ID of a child, as in vnet.child("subnets", "a").
func (id resourceID) child(collection, name string) resourceID {
	return id + resourceID("/"+collection+"/"+name)
}

// parent returns what holds a resource or a collection: a resource, a group or a subscription.
func (id resourceID) parent() resourceID {
	s := id.segments()
	s = s[:max(0, len(s)-1)/2*2]
	if n := len(s); n >= 2 && strings.EqualFold(s[n-2], "providers") {
		s = s[:n-2]
	}
	return joinID(s)
}

func (id resourceID) isCollection() bool { return len(id.segments())%2 == 1 }

// typeKey returns the type of a resource or a collection, in lower case.
func (id resourceID) typeKey() string {
	s, path := id.segments(), "microsoft.resources"
	for i := 2; i < len(s); i += 2 {
		if strings.EqualFold(s[i], "providers") && i+1 < len(s) {
			path = s[i+1]
		} else {
			path += "/" + s[i]
		}
	}
	if len(s) == 2 {
		return subscriptionType
	}
	return strings.ToLower(path)
}

// recased gives the group's name in another case, as ARM's replies may.
func (id resourceID) recased() resourceID { return id.withGroupIn(strings.ToUpper) }

func (id resourceID) withGroupIn(spelling func(string) string) resourceID {
	s := id.segments()
	if len(s) <= 4 || id.group() == "" {
		return id
	}
	s[3] = spelling(s[3])
	return joinID(s)
}
