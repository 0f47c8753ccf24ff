package resource

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/survey"
	"github.com/capstan-infra/capstan/internal/lists"
)

// The sorts of a survey that others tell apart. A type that Capstan never makes has SurveyedOther.
const (
	SurveyedVM        = "virtual-machine"
	SurveyedScaleSet  = "scale-set"
	SurveyedInterface = "network-interface"
	SurveyedDisk      = "disk"
	SurveyedBalancer  = "load-balancer"
	SurveyedZone      = "dns-zone"
	SurveyedLink      = "dns-link"
	SurveyedOther     = "other"

	surveyedGroup = "resource-group"
)

type surveyedType struct{ sort, kind string }

// surveyedTypes may each use those before it. Azure's models refer both ways, and this order tells the direction.
var surveyedTypes = []surveyedType{
	{surveyedGroup, "resourceGroups"},
	{"public-ip", "Microsoft.Network/publicIPAddresses"},
	{"nat-gateway", "Microsoft.Network/natGateways"},
	{"security-group", "Microsoft.Network/networkSecurityGroups"},
	{"route-table", "Microsoft.Network/routeTables"},
	{"virtual-network", "Microsoft.Network/virtualNetworks"},
	{SurveyedBalancer, "Microsoft.Network/loadBalancers"},
	{SurveyedZone, "Microsoft.Network/privateDnsZones"},
	{SurveyedLink, "Microsoft.Network/privateDnsZones/virtualNetworkLinks"},
	{"bastion", "Microsoft.Network/bastionHosts"},
	{"private-endpoint", "Microsoft.Network/privateEndpoints"},
	{SurveyedInterface, "Microsoft.Network/networkInterfaces"},
	{SurveyedDisk, "Microsoft.Compute/disks"},
	{"availability-set", "Microsoft.Compute/availabilitySets"},
	{SurveyedVM, "Microsoft.Compute/virtualMachines"},
	{SurveyedScaleSet, "Microsoft.Compute/virtualMachineScaleSets"},
}

// rankOf returns the place of an ID's type in surveyedTypes, or -1.
func rankOf(id string) int {
	kind := client.KindOf(id)
	return slices.IndexFunc(surveyedTypes, func(t surveyedType) bool { return client.Same(t.kind, kind) })
}

// Survey lists a subscription's living resources. It includes those without tags and of other types, since what they
// use is not free to be deleted. Refs are IDs in lower case.
func Survey(ctx context.Context, s *client.Subscription) ([]survey.Item, []survey.Gap) {
	scope := "/subscriptions/" + s.ID
	contents, err := s.Contents(ctx, scope)
	if err != nil {
		return nil, []survey.Gap{{Sort: "resource", Err: err}}
	}
	t := tally{s: s, listed: map[string]survey.Item{}, items: map[string]survey.Item{}}
	for _, head := range contents {
		item := surveyed(s, head)
		if t.listed[item.Ref] = item; item.Sort == SurveyedOther {
			t.items[item.Ref] = item
		}
	}
	for _, typ := range surveyedTypes {
		for _, collection := range t.collections(scope, typ) {
			heads, err := s.All(ctx, collection)
			if client.IgnoreNotFound(err) != nil {
				return nil, []survey.Gap{{Sort: typ.sort, Err: err}}
			}
			t.add(heads)
		}
	}
	return slices.Collect(maps.Values(t.items)), nil
}

// tally is a survey in the making.
type tally struct {
	s *client.Subscription
	// listed is the list of all types, which lags and has no properties. It tells the ages, and which types to ask for.
	listed, items map[string]survey.Item
}

// collections returns the lists of one type. There are none if the type is not in use.
func (t tally) collections(scope string, typ surveyedType) (collections []string) {
	if typ.sort == surveyedGroup {
		return []string{scope + "/" + typ.kind}
	}
	for _, item := range t.listed {
		switch {
		case typ.sort == SurveyedLink && item.Sort == SurveyedZone:
			collections = append(collections, item.ID+"/"+path.Base(typ.kind))
		case typ.sort != SurveyedLink && item.Sort == typ.sort:
			return []string{scope + "/providers/" + typ.kind}
		}
	}
	return collections
}

func (t tally) add(heads []client.Head) {
	for _, head := range slices.DeleteFunc(heads, client.Head.Deleting) {
		item := surveyed(t.s, head)
		item.Created = cmp.Or(t.listed[item.Ref].Created, item.Created)
		t.items[item.Ref] = item
		for _, ref := range endingWith(head) { // They come before VMs in surveyedTypes.
			if part, ok := t.items[ref]; ok && item.Sort == SurveyedVM {
				part.Parent, part.Tie = item.Ref, survey.Part
				t.items[ref] = part
			}
		}
	}
}

func surveyed(s *client.Subscription, head client.Head) survey.Item {
	const groupSegments = 5
	ref, rank := strings.ToLower(head.ID), rankOf(head.ID)
	segments := strings.Split(ref, "/")
	item := survey.Item{
		Sort: SurveyedOther, ID: head.ID, Ref: ref, Name: client.NameOf(head.ID), Home: strings.Join(segments[:min(len(segments), groupSegments)], "/"),
	}
	if rank < 0 {
		if whole := path.Dir(path.Dir(ref)); rankOf(whole) > 0 { // such as a VM's extension
			item.Parent, item.Tie = whole, survey.Part
		}
		return item
	}
	item.Sort, item.Tags, item.Owner = surveyedTypes[rank].sort, head.Tags, ownTag(head.Tags, engine.OwnerTag)
	item.Claim, item.Key = engine.SplitClaim(ownTag(head.Tags, engine.ClaimTag))
	item.Key = strings.TrimPrefix(item.Key, inheritedMark)
	item.Uses = slices.DeleteFunc(head.Mentions(), func(other string) bool { return rankOf(other) < 0 || rankOf(other) >= rank })
	relate(&item, head)
	item.Doom = doom(s, item)
	return item
}

func doom(s *client.Subscription, item survey.Item) survey.Doom {
	leftover := Leftover(s, engine.Record{ID: item.ID})
	read := func(ctx context.Context) ([]engine.Found[Seen[client.Opaque]], error) {
		now, err := leftover.Table.Get(ctx, item.ID)
		switch {
		case now == nil || err != nil:
			return nil, err
		case claimIn(now.Tags) != item.Claim:
			return nil, survey.Reclaimed(item.ID)
		}
		return []engine.Found[Seen[client.Opaque]]{leftover.found(engine.Self{}, item.ID, Seen[client.Opaque]{*now, true})}, nil
	}
	return survey.NewDoom(item.ID, read, func(ctx context.Context, self engine.Self, have engine.Found[Seen[client.Opaque]]) error {
		if item.Sort == surveyedGroup {
			if err := checkEmpty(ctx, s, item.ID); err != nil {
				return err
			}
		}
		return leftover.Delete(ctx, self, have)
	})
}

// checkEmpty keeps a group's deletion from taking anything with it.
func checkEmpty(ctx context.Context, s *client.Subscription, group string) error {
	left, err := s.Contents(ctx, group)
	if len(left) > 0 {
		return engine.Block(engine.ReasonInUse, "it still holds %s", engine.Some(lists.Each(left, func(h client.Head) string { return h.Name })))
	}
	return client.IgnoreNotFound(err)
}
