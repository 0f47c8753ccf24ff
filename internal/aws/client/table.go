package client

import (
	"context"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/watch"
	"github.com/capstan-infra/capstan/internal/lists"
)

// maxFilterValues is EC2's limit for one request.
const maxFilterValues = 200

// ownedReuse and the time between two sweeps stay within the minute in which a loss is to be reported.
const ownedReuse = 20 * time.Second

// Item is an AWS resource, with the fields that all types have pulled out.
type Item[T any] struct {
	ID   string
	VPC  string
	Tags Tags
	AWS  T
	// Free is how much room the resource has left, for a type that tells. It changes often, so it wakes nobody.
	Free *int32 `hash:"ignore"`
}

// Table reads one type of EC2 resource. Its By methods are batched and watched. They ask with filters, since one
// unknown ID in a list of IDs would fail the call for everyone.
type Table[T any] struct {
	// List makes a call of its own, through all pages.
	List func(ctx context.Context, filters ...types.Filter) ([]Item[T], error)

	item                 func(T) Item[T]
	byID, byOwner, byVPC *watch.Source[[]Item[T]]
}

// ByID returns the resource, or nothing.
func (t *Table[T]) ByID(ctx context.Context, id string) ([]Item[T], error) {
	return t.byID.Get(ctx, id)
}

// ByOwner returns the resources with that engine.OwnerTag.
func (t *Table[T]) ByOwner(ctx context.Context, owner string) ([]Item[T], error) {
	return t.byOwner.Get(ctx, owner)
}

// ByVPC returns the resources in a VPC.
func (t *Table[T]) ByVPC(ctx context.Context, vpc string) ([]Item[T], error) {
	return t.byVPC.Get(ctx, vpc)
}

// page fetches one page of a describe call, and returns the token of the next.
type page[T any] func(ctx context.Context, filters []types.Filter, token *string) ([]T, *string, error)

// everyID stands for an ID filter that emulators of EC2 lack. A read by ID, which is rare, then lists all of the type.
const everyID = "*"

// newTable takes no ID filter for a type that can be filtered by tags alone. All of it is listed then.
func newTable[T any](idFilter string, item func(T) Item[T], fetch page[T]) *Table[T] {
	t := &Table[T]{item: item, List: func(ctx context.Context, filters ...types.Filter) ([]Item[T], error) {
		all, err := Pages(func(token *string) ([]T, *string, error) { return fetch(ctx, filters, token) })
		return lists.Each(all, item), err
	}}
	by := func(filter string, key func(Item[T]) string) *watch.Source[[]Item[T]] {
		return watch.NewSource(maxFilterValues, func(ctx context.Context, values []string) (map[string][]Item[T], error) {
			var filters []types.Filter
			if idFilter != "" && filter != everyID || strings.HasPrefix(filter, "tag:") {
				filters = append(filters, Filter(filter, values...))
			}
			items, err := t.List(ctx, filters...)
			return groupBy(items, key), err
		})
	}
	t.byID = by(idFilter, func(i Item[T]) string { return i.ID })
	t.byOwner = by("tag:"+engine.OwnerTag, func(i Item[T]) string { return i.Tags[engine.OwnerTag] })
	// EC2 may filter a page after cutting it, so a batch can take as many calls as a listing of all that we own.
	t.byOwner.Routinely = ownedReuse
	t.byOwner.Whole = func(ctx context.Context, _ []string) (map[string][]Item[T], error) {
		items, err := t.List(ctx, Filter("tag-key", engine.OwnerTag))
		return groupBy(items, func(i Item[T]) string { return i.Tags[engine.OwnerTag] }), err
	}
	t.byVPC = by("vpc-id", func(i Item[T]) string { return i.VPC })
	return t
}

// Filter returns an EC2 filter.
func Filter(name string, values ...string) types.Filter {
	return types.Filter{Name: &name, Values: values}
}

// Pages collects a whole listing. A page may be empty and still have a successor.
func Pages[T any](fetch func(token *string) ([]T, *string, error)) ([]T, error) {
	var all []T
	var token *string
	for {
		items, next, err := fetch(token)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if token = next; aws.ToString(token) == "" {
			return all, nil
		}
	}
}

// IDs returns the items' IDs.
func IDs[T any](items []Item[T]) []string {
	return lists.Each(items, func(i Item[T]) string { return i.ID })
}

func groupBy[T any](items []T, key func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, item := range items {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}
