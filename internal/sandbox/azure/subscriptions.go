package azure

import (
	"maps"
	"slices"
	"strings"
)

// Subscriptions returns every subscription that has been used, sorted by ID.
func (cl *Cloud) Subscriptions() []*Subscription {
	cl.mu.Lock()
	defer cl.mu.Unlock()
	return slices.SortedFunc(maps.Values(cl.subscriptions), func(a, b *Subscription) int { return strings.Compare(a.id, b.id) })
}
