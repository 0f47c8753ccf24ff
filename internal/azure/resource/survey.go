package resource

import (
	"context"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// IsBrought reports whether a tagged resource exists, and is neither the claim's nor inherited by it.
func IsBrought[T any](have *client.Item[T], claim, ownedKey string) bool {
	judge := Managed[T]{Base: Base{Tags: Tags{OwnedKey: ownedKey}}}
	return have != nil && !judge.owns(engine.Self{Claim: claim}, have.Head)
}

// UsersTags returns a resource's tags without Capstan's own, which a copy of an object must not seem to hold.
func UsersTags(tags client.Tags) client.Tags {
	shown := tags.With()
	delete(shown, engine.OwnerTag)
	delete(shown, engine.ClaimTag)
	return shown
}

// UsersOf returns the IDs of the subnets, frontends and gateways that refer to a network resource.
func UsersOf(ctx context.Context, s *client.Subscription, id string) ([]string, error) {
	item, err := s.TableOf(id).Get(ctx, id)
	if item == nil {
		return nil, err
	}
	type user struct{ ID string }
	users, err := client.Decode[struct {
		Properties struct {
			Subnets                     []*user
			IPConfiguration, NatGateway *user
		}
	}](item.Head)
	p := users.Model.Properties
	return lists.Each(lists.Without(append(p.Subnets, p.IPConfiguration, p.NatGateway), []*user{nil}), func(u *user) string { return u.ID }), err
}
