package client

import (
	"context"
	"iter"
	"path"
	"strings"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/batch"
	"github.com/capstan-infra/capstan/internal/engine/watch"
	"github.com/capstan-infra/capstan/internal/lists"
)

// inParent names, for the types that their parent's body holds in full, the property that does.
var inParent = map[string]string{
	"microsoft.network/virtualnetworks/subnets":                "subnets",
	"microsoft.network/virtualnetworks/virtualnetworkpeerings": "virtualNetworkPeerings",
	"microsoft.network/loadbalancers/inboundnatrules":          "inboundNatRules",
}

// heads returns the resources of a collection that pass, and watches them.
func (t table) heads(ctx context.Context, collection string, pass func(Head) bool) ([]Head, error) {
	if property := inParent[KindOf(collection)]; property != "" {
		type family struct {
			Listed   bool
			Children []Head
		}
		id := path.Dir(collection)
		found, err := watched(ctx, t, collectionOf(id), func(all []Head) family {
			parent := lists.First(all, func(h Head) bool { return Same(h.ID, id) })
			return family{parent.ID != "", lists.Where(parent.children(property), pass)}
		})
		if found.Listed || err != nil && !engine.HasReason(err, engine.ReasonPermission) { // A role may cover subnets and not their group.
			return found.Children, err
		}
	}
	return watched(ctx, t, collection, func(all []Head) []Head { return lists.Where(all, pass) })
}

// watched returns a part of a collection. Only a change to that part wakes the caller.
func watched[P any](ctx context.Context, t table, collection string, pick func([]Head) P) (none P, _ error) {
	// Each collection has a source of its own, so that one which is slow or forbidden holds up no other.
	source, err := t.s.lists.Get(ctx, strings.ToLower(collection), func(context.Context) (*watch.Source[[]Head], error) {
		return watch.NewSource(2, func(ctx context.Context, _ []string) (map[string][]Head, error) {
			all, err := t.list(ctx, collection)
			return map[string][]Head{"": all}, err
		}).Linger(batch.Window), nil
	})
	if err != nil {
		return none, err
	}
	return watch.Part(ctx, source, "", pick)
}

// list returns a collection as it is now.
func (t table) list(ctx context.Context, collection string) ([]Head, error) {
	if shared := t.fromWideList(ctx, collection); shared != nil {
		return shared, nil
	}
	all, err := pages[Head](ctx, t.s, t.url(collection))
	if IsNotFound(err) && all == nil {
		return nil, nil
	}
	return all, err
}

// page is a part of a listing. It may be empty and still have a successor.
type page[V any] struct {
	Value    []V
	NextLink string
}

// paging reads a listing a page at a time, up to its end or the first error.
func paging[V any](ctx context.Context, s *Subscription, next string) iter.Seq2[page[V], error] {
	return func(yield func(page[V], error) bool) {
		for next != "" {
			var got page[V]
			if err := s.read(ctx, next, &got); !yield(got, err) || err != nil {
				return
			}
			next = got.NextLink
		}
	}
}

// pages collects a whole listing.
func pages[V any](ctx context.Context, s *Subscription, url string) (all []V, _ error) {
	for got, err := range paging[V](ctx, s, url) {
		if err != nil {
			return all, err
		}
		all = append(all, got.Value...)
	}
	return all, nil
}
