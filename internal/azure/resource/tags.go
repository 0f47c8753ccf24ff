package resource

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

const (
	// Owned is the value of the tag by which CAPZ knows its own.
	Owned = "owned"

	// inheritedMark starts the key of what CAPZ made, so that a rebuilt ledger still holds back the edits that it ignored.
	inheritedMark = "~"
	tagMark       = "tag:"
	maxTagValue   = 256
)

// Tags are the wanted tags of a resource. Tags that others put on it stay.
type Tags struct {
	All client.Tags
	// Removable are the keys in All that an edit can take away.
	Removable []string
	// Former are keys that CAPZ applied for the same object.
	Former []string
	// OwnedKey is CAPZ's tag for the cluster. A resource that has it, and no claim, is inherited.
	OwnedKey string
	// Shared means that several objects use the resource. It gets no claim, and its tags are set only when it is made.
	Shared bool
}

func (t Tags) marks() []string {
	marks := make([]string, len(t.Removable))
	for i, key := range t.Removable {
		marks[i] = tagMark + key
	}
	return marks
}

// plain returns a key for private DNS, which drops one with a colon.
func plain(key string) string { return strings.ReplaceAll(key, ":", "_") }

func ownTag(tags client.Tags, key string) string { return cmp.Or(tags.Get(key), tags.Get(plain(key))) }

func claimIn(tags client.Tags) string {
	claim, _ := engine.SplitClaim(ownTag(tags, engine.ClaimTag))
	return claim
}

func claimTag(self engine.Self) string {
	if self.Inherited {
		return engine.JoinClaim(self.Claim, inheritedMark+self.Key)
	}
	return engine.JoinClaim(self.Claim, self.Key)
}

// IsClaimed reports whether a resource carries any object's claim.
func IsClaimed(tags client.Tags) bool { return claimIn(tags) != "" }

func (r Managed[T]) owns(self engine.Self, have client.Head) bool {
	if r.Untagged {
		return r.Presumed || Made(self.Record)
	}
	if claim := claimIn(have.Tags); claim != "" {
		return claim == self.Claim
	}
	return r.Presumed || r.Tags.OwnedKey != "" && have.Tags.Get(r.Tags.OwnedKey) == Owned
}

// inTheWay takes the ID as it was asked for, since its spelling in answers varies.
func (r Managed[T]) inTheWay(id string, have client.Head) error {
	if owner := ownTag(have.Tags, engine.OwnerTag); IsClaimed(have.Tags) {
		return engine.Block(engine.ReasonClaimed, "%s belongs to %s (claim %s); choose another name", id, owner, claimIn(have.Tags))
	}
	wayOut := "remove it, or choose another name"
	if !r.Untagged && r.Tags.OwnedKey != "" {
		wayOut += ", or hand it over with the tag " + r.Tags.OwnedKey + "=" + Owned
	}
	return engine.Block(engine.ReasonClaimed, "%s exists, and Capstan did not make it; %s", id, wayOut)
}

// wantedTags returns all that the resource is to carry, its claim included.
func (r Managed[T]) wantedTags(self engine.Self) client.Tags {
	if r.Untagged {
		return nil
	}
	tags := r.Tags.All.With()
	if !r.Tags.Shared {
		tags[engine.OwnerTag], tags[engine.ClaimTag] = engine.Fit(self.Owner, maxTagValue), engine.Fit(claimTag(self), maxTagValue)
	}
	if !strings.Contains(strings.ToLower(r.ID), "/privatednszones/") {
		return tags
	}
	kept := client.Tags{}
	for key, value := range tags {
		kept[strings.ReplaceAll(plain(key), " ", "_")] = value
	}
	return kept
}

// retag returns the changes that bring the tags in line.
func (r Managed[T]) retag(self engine.Self, have engine.Found[Seen[T]]) []engine.Change {
	if r.Untagged || r.Tags.Shared {
		return nil
	}
	s, want, current := r.Table.Subscription(), r.wantedTags(self), have.Value.Tags
	show := func(key string) engine.Field { return tagField(key, current, want) }
	stale := slices.DeleteFunc(want.Keys(), func(key string) bool { now, ok := current.Lookup(key); return ok && now == want[key] })
	set, heldIn := engine.Sift(self.Review, stale, func(key string) engine.Change {
		own := plain(key) == plain(engine.OwnerTag) || plain(key) == plain(engine.ClaimTag)
		return engine.Change{Verb: engine.Update, What: "set tag " + key + "=" + want[key], Routine: own}.Showing(show(key))
	})
	remove, heldOut := engine.Sift(self.Review, r.surplusTags(self, want, current), func(key string) engine.Change {
		return engine.Difference("remove tag " + key).Showing(show(key))
	})
	// Removals come first, to make room within the limit of 50. What a takeover holds is in neither call.
	writes := slices.Concat(tagging("remove", have.ID, remove, current, show, s.RemoveTags), tagging("set", have.ID, set, want, show, s.SetTags))
	return slices.Concat(heldOut, heldIn, engine.Routine(writes...))
}

// surplusTags returns the keys that were applied for the object, and are no longer wanted.
func (r Managed[T]) surplusTags(self engine.Self, want, current client.Tags) []string {
	former := slices.Concat(r.Tags.Former, dropped(self, strings.TrimSuffix(tagMark, ":"), nil))
	return slices.DeleteFunc(lists.Set(former), func(key string) bool {
		_, present := current.Lookup(key)
		_, wanted := want.Lookup(key)
		return !present || wanted
	})
}

func tagField(key string, current, want client.Tags) engine.Field {
	text := func(tags client.Tags) string {
		if value, present := tags.Lookup(key); present {
			return cmp.Or(value, `""`)
		}
		return ""
	}
	return engine.Field{Name: "tags." + key, From: text(current), To: text(want)}
}

func tagging(verb, id string, keys []string, values client.Tags, show func(string) engine.Field, write func(context.Context, string, client.Tags) error) []engine.Change {
	if len(keys) == 0 {
		return nil
	}
	tags := client.Tags{}
	for _, key := range keys {
		tags[key] = values.Get(key)
	}
	change := engine.Updating(verb+" tags "+strings.Join(keys, ", "), func(ctx context.Context) error { return write(ctx, id, tags) })
	return []engine.Change{change.Showing(lists.Each(keys, show)...)}
}

// Traces returns the resources in some collections that carry an object's name.
func Traces(ctx context.Context, s *client.Subscription, owner string, collections ...string) (traces []engine.Trace, _ error) {
	for _, collection := range collections {
		items, err := s.TableOf(collection).Select(ctx, collection, func(h client.Head) bool {
			return ownTag(h.Tags, engine.OwnerTag) == engine.Fit(owner, maxTagValue) && !h.Deleting()
		})
		if err != nil && !engine.HasReason(err, engine.ReasonPermission) { // What cannot be listed cannot have been made.
			return nil, err
		}
		for _, item := range items {
			if claim, key := engine.SplitClaim(ownTag(item.Tags, engine.ClaimTag)); key != "" {
				key, inherited := strings.CutPrefix(key, inheritedMark)
				traces = append(traces, engine.Trace{Claim: claim, Key: key, ID: item.ID, Inherited: inherited})
			}
		}
	}
	return traces, nil
}
