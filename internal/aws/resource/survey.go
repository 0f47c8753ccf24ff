package resource

import (
	"context"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/survey"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Survey lists an account's living resources, of all sorts that Capstan or an earlier controller tags. It asks for
// those without tags too, since what they use is not free to be deleted.
func Survey(ctx context.Context, a *client.Account) (items []survey.Item, gaps []survey.Gap) {
	listings := slices.Concat(networkListings(a), joiningListings(a), computeListings(a), balancerListings(a), storeListings(a))
	found, errs := make([][]survey.Item, len(listings)), make([]error, len(listings))
	var all sync.WaitGroup
	for i, l := range listings {
		all.Go(func() { errs[i] = engine.Contain(func() (err error) { found[i], err = l.list(ctx); return err }) })
	}
	all.Wait()
	for i, l := range listings {
		if errs[i] != nil {
			gaps = append(gaps, survey.Gap{Sort: l.sort, Err: errs[i], Optional: l.optional})
		}
	}
	return related(slices.Concat(found...)), gaps
}

// related fills in what only the other items tell.
func related(items []survey.Item) []survey.Item {
	homes, used := map[string]string{}, map[string]bool{}
	for _, item := range items {
		homes[item.Ref] = item.Home
		for _, ref := range item.Uses {
			used[ref] = true
		}
	}
	for i, item := range items {
		switch {
		case item.Sort == SortAddress && used[item.Ref]: // The interface that holds it is a NAT gateway's or a load balancer's.
			items[i].Parent = ""
		case item.Sort == SortScalingGroup && len(item.Uses) > 0:
			items[i].Home = homes[item.Uses[0]]
		}
	}
	return items
}

// listing reads all of one sort.
type listing struct {
	sort     string
	optional bool
	list     func(context.Context) ([]survey.Item, error)
}

// ifPermitted marks the sorts that a survey can do without.
func ifPermitted(listings ...listing) []listing {
	for i := range listings {
		listings[i].optional = true
	}
	return listings
}

// remover is the Delete of a type's resource.
type remover[T any] func(context.Context, engine.Self, engine.Found[client.Item[T]]) error

// surveyor knows one sort.
type surveyor[T any] struct {
	list   func(context.Context) ([]client.Item[T], error)
	reread func(context.Context, client.Item[T]) ([]client.Item[T], error)
	status status[T]
	remove remover[T]
	// describe, if set, adds what the fields of all types do not tell.
	describe func(*survey.Item, client.Item[T])
}

func inTable[T any](sort string, table *client.Table[T], status status[T], remove remover[T], describe func(*survey.Item, client.Item[T])) listing {
	return surveyor[T]{
		list:   func(ctx context.Context) ([]client.Item[T], error) { return table.List(ctx) },
		reread: func(ctx context.Context, i client.Item[T]) ([]client.Item[T], error) { return table.ByID(ctx, i.ID) },
		status: status, remove: remove, describe: describe,
	}.of(sort)
}

func (s surveyor[T]) of(sort string) listing {
	return listing{sort: sort, list: func(ctx context.Context) (items []survey.Item, _ error) {
		all, err := s.list(ctx)
		for _, have := range all {
			if phase, _ := s.status(have.AWS); phase < engine.Deleting {
				items = append(items, s.item(sort, have))
			}
		}
		return items, err
	}}
}

func (s surveyor[T]) item(sort string, have client.Item[T]) survey.Item {
	item := survey.Item{Sort: sort, ID: have.ID, Ref: have.ID, Home: have.VPC, Tags: have.Tags, Owner: have.Tags[engine.OwnerTag]}
	item.Claim, item.Key = ClaimOf(have.Tags)
	if s.describe != nil {
		s.describe(&item, have)
	}
	item.Doom = survey.NewDoom(have.ID, func(ctx context.Context) (all []engine.Found[client.Item[T]], _ error) {
		items, err := s.reread(ctx, have)
		for _, now := range lists.Where(items, func(i client.Item[T]) bool { return i.ID == have.ID }) {
			f := found(now, s.status)
			if f.Phase < engine.Deleting && now.Tags[engine.ClaimTag] != have.Tags[engine.ClaimTag] {
				return nil, survey.Reclaimed(have.ID)
			}
			all = append(all, f)
		}
		return all, err
	}, s.remove)
	return item
}

// setValues returns the values that are set.
func setValues(values ...*string) []string {
	return lists.Without(aws.ToStringSlice(values), []string{""})
}
