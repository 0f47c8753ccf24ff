package azure

import (
	"maps"
	"slices"
	"strings"
)

// heading is one under which a subscription files records, so that a call in a large one need not look at them all.
type heading struct {
	// A record is filed below each scope that holds it, with its type and without, and under all that it refers to.
	below, typeKey, refersTo string
}

func (r *record) headings() (all []heading) {
	slashes := 0
	for i := range len(r.key) {
		if r.key[i] != '/' {
			continue
		}
		if slashes++; slashes > 1 && slashes%2 == 1 {
			all = append(all, heading{below: r.key[:i]}, heading{below: r.key[:i], typeKey: r.typeKey})
		}
	}
	for _, target := range r.references {
		all = append(all, heading{refersTo: target})
	}
	return all
}

// set replaces what an ID names; nil removes it.
func (cl *Cloud) set(id resourceID, r *record) {
	s, key := cl.subscription(id.subscription()), id.key()
	if old := s.records[key]; old != nil {
		delete(s.records, key)
		for _, h := range old.headings() {
			if delete(s.filed[h], key); len(s.filed[h]) == 0 {
				delete(s.filed, h)
			}
		}
	}
	if r == nil {
		return
	}
	s.records[key] = r
	for _, h := range r.headings() {
		if s.filed[h] == nil {
			s.filed[h] = map[string]*record{}
		}
		s.filed[h][key] = r
	}
}

// under returns the records under a heading, in the order of IDs.
func (s *Subscription) under(h heading) []*record {
	return slices.SortedFunc(maps.Values(s.filed[h]), func(a, b *record) int { return strings.Compare(a.key, b.key) })
}

// recordsUnder returns what lies below a scope, in the order of IDs. An empty type means all types.
func (c *call) recordsUnder(scope resourceID, typeKey string) []*record {
	return c.cloud.subscription(scope.subscription()).under(heading{below: scope.key(), typeKey: typeKey})
}

// usersOf returns the resources of any type in the call's subscription, scale sets among them,
// whose stored body has target as an "id" at any depth.
func (c *call) usersOf(target resourceID) (users []resourceID) {
	for _, r := range c.subscription.under(heading{refersTo: target.key()}) {
		users = append(users, r.ID)
	}
	return users
}
