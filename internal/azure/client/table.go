package client

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/capstan-infra/capstan/internal/engine"
)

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
	case err != nil && !engine.HasReason(err, engine.ReasonPermission): // A role may cover one resource and not its group.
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

func (t table) url(resource string) string {
	return t.s.url(resource, url.Values{"api-version": {t.version}})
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
