package client

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/watch"
)

// Head is what resources of all types have.
type Head struct {
	ID, Name, ETag string
	// State is the provisioning state. It is empty for types that have none.
	State string
	Tags  Tags

	body json.RawMessage
}

// UnmarshalJSON keeps the whole body, so that each reader gets a model of its own.
func (h *Head) UnmarshalJSON(body []byte) error {
	var read struct {
		ID, Name, ETag string
		Tags           Tags
		Properties     struct{ ProvisioningState string }
	}
	err := json.Unmarshal(body, &read)
	*h = Head{read.ID, read.Name, read.ETag, read.Properties.ProvisioningState, read.Tags, slices.Clone(body)}
	return err
}

// Hash lets the poller see a change in any part of the body.
func (h Head) Hash() (uint64, error) {
	hash := fnv.New64a()
	_, err := hash.Write(h.body)
	return hash.Sum64(), err
}

// Failed reports whether the last operation on the resource failed.
func (h Head) Failed() bool { return Same(h.State, "Failed") || Same(h.State, "Canceled") }

// Busy reports whether an operation on the resource is under way.
func (h Head) Busy() bool { return h.State != "" && !Same(h.State, "Succeeded") && !h.Failed() }

// Deleting reports whether that operation is a deletion.
func (h Head) Deleting() bool { return Same(h.State, "Deleting") }

// Item is a resource. Its Model is the caller's own; its Tags are shared.
type Item[T any] struct {
	Head
	Model T
}

// Decode returns a resource with a fresh model.
func Decode[T any](head Head) (item Item[T], err error) {
	item.Head = head
	if err = json.Unmarshal(head.body, &item.Model); err != nil {
		err = &engine.Error{Class: engine.Transient, Err: fmt.Errorf("decode %s: %w", head.ID, err)}
	}
	return item, err
}

// Table reads and writes one type of resource, whose SDK model is T.
type Table[T any] struct{ table }

// table is the part of a Table that needs no model.
type table struct {
	s                       *Subscription
	provider, name, version string
}

// Subscription returns the subscription that the table belongs to.
func (t table) Subscription() *Subscription { return t.s }

// ID returns the ID of a resource in one of the subscription's groups.
func (t table) ID(group, name string) string { return t.In(t.s.GroupID(group)) + "/" + name }

// ChildID returns the ID of a resource inside another.
func (t table) ChildID(parent, name string) string { return t.Below(parent) + "/" + name }

// In returns the collection in a scope, such as a group's ID.
func (t table) In(scope string) string {
	return strings.TrimSuffix(scope, "/") + "/providers/" + t.provider + "/" + t.name
}

// Below returns the collection inside a resource.
func (t table) Below(parent string) string { return parent + "/" + t.name }

// Get returns a resource, or nil. It reads the list of the resource's collection, which all callers share and the
// poller watches. Lists lag, so an absence costs a call of its own.
func (t Table[T]) Get(ctx context.Context, id string) (*Item[T], error) {
	listed, err := t.Select(ctx, collectionOf(id), func(h Head) bool { return Same(h.ID, id) })
	switch {
	case len(listed) > 0:
		return &listed[0], nil
	case err != nil && !engine.HasReason(err, ReasonPermission): // A role may cover one resource and not its group.
		return nil, err
	}
	return t.Fresh(ctx, id)
}

// Fresh returns a resource as it is now, or nil, by a call of its own that is not watched.
func (t Table[T]) Fresh(ctx context.Context, id string) (*Item[T], error) {
	var head Head
	if err := t.s.read(ctx, t.url(id), &head); err != nil {
		return nil, IgnoreNotFound(err)
	}
	item, err := Decode[T](head)
	return &item, err
}

// List returns a collection, by the shared and watched read. It is empty if its group or parent is missing.
func (t Table[T]) List(ctx context.Context, collection string) ([]Item[T], error) {
	return t.Select(ctx, collection, func(Head) bool { return true })
}

// Select is List for the resources that pass. Only a change to those wakes the caller.
func (t Table[T]) Select(ctx context.Context, collection string, pass func(Head) bool) ([]Item[T], error) {
	heads, err := t.heads(ctx, collection, pass)
	if err != nil {
		return nil, err
	}
	items := make([]Item[T], len(heads))
	for i, head := range heads {
		if items[i], err = Decode[T](head); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (t table) heads(ctx context.Context, collection string, pass func(Head) bool) ([]Head, error) {
	// Each collection has a source of its own, so that one which is slow or forbidden holds up no other.
	source, err := t.s.lists.Get(ctx, strings.ToLower(collection), func(context.Context) (*watch.Source[[]Head], error) {
		return watch.NewSource(2, func(ctx context.Context, _ []string) (map[string][]Head, error) {
			all, err := pages[Head](ctx, t.s, t.url(collection))
			if IsNotFound(err) && all == nil {
				err = nil
			}
			return map[string][]Head{"": all}, err
		}), nil
	})
	if err != nil {
		return nil, err
	}
	return watch.Part(ctx, source, "", func(all []Head) (passed []Head) {
		for _, head := range all {
			if pass(head) {
				passed = append(passed, head)
			}
		}
		return passed
	})
}

func (t table) url(resource string) string {
	return t.s.url(resource, url.Values{"api-version": {t.version}})
}

// pages collects a whole listing. A page may be empty and still have a successor.
func pages[V any](ctx context.Context, s *Subscription, next string) (all []V, _ error) {
	for next != "" {
		var page struct {
			Value    []V
			NextLink string
		}
		if err := s.read(ctx, next, &page); err != nil {
			return all, err
		}
		all, next = append(all, page.Value...), page.NextLink
	}
	return all, nil
}

func (s *Subscription) read(ctx context.Context, address string, into any) error {
	reply, err := s.send(ctx, request{method: http.MethodGet, url: address})
	if err != nil {
		return err
	}
	if err := reply.decode(into); err != nil {
		return &engine.Error{Class: engine.Transient, Err: err}
	}
	return nil
}
