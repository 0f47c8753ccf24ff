package aws

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"
)

const (
	maxPrefixListSize = 1000
	maxEntriesPerCall = 100
	// maxUsedListSize stands for the quotas of route tables and security groups, against which a list's size counts.
	maxUsedListSize = 60
)

type prefixList struct {
	meta `json:"_meta"`
	modification
	OwnerID, Name, Family string
	MaxEntries            int
	// Entries holds the description of each CIDR block.
	Entries map[string]string
	Version int `json:"_version"`
	// Failure is why the last modification failed, if it did.
	Failure string
}

type prefixListEntry struct{ Cidr, Description string }

var prefixLists = newKind[prefixList](kindInfo{name: "prefix-list", prefix: "pl", notFound: "InvalidPrefixListID.NotFound", tombstone: time.Minute})

var prefixListActions = actions{
	"CreateManagedPrefixList":          write(createPrefixList),
	"ModifyManagedPrefixList":          write(modifyPrefixList),
	"DeleteManagedPrefixList":          write(deletePrefixList),
	"GetManagedPrefixListEntries":      read(getPrefixListEntries),
	"GetManagedPrefixListAssociations": read(getPrefixListAssociations),
	"DescribeManagedPrefixLists": read(func(c *call, in struct {
		listing
		PrefixListID []string
	}) (reply, error) {
		return prefixListLister.describe(c, in.PrefixListID, in.listing)
	}),
}

var prefixListLister = lister[*prefixList]{prefixLists, "prefixListSet", 100, filters[*prefixList]{
	"prefix-list-id":   is(idOf[*prefixList]),
	"prefix-list-name": is((*prefixList).label),
	"owner-id":         is(func(l *prefixList) string { return l.OwnerID }),
}, (*prefixList).view}

// SharePrefixList gives the account the use of a list of one IPv4 block that another one owns, and returns its ID.
func (a *Account) SharePrefixList(region, ownerID, name, block string) (id string) {
	a.provide(region, func(c *call) {
		id = prefixLists.add(c, &prefixList{
			meta: meta{Origin: byAWS}, OwnerID: ownerID, Name: name, Family: "IPv4", MaxEntries: 1, Entries: map[string]string{block: ""}, Version: 1,
		}, nil).ID
	})
	return id
}

func (l *prefixList) label() string { return l.Name }

func (l *prefixList) state(c *call) string {
	verb := "create"
	if l.Modified {
		verb = "modify"
	}
	switch {
	case !l.alive(c):
		return "delete-complete"
	case l.deleted():
		return "delete-in-progress"
	case l.pending(c):
		return verb + "-in-progress"
	case l.Failure != "":
		return verb + "-failed"
	}
	return verb + "-complete"
}

func (l *prefixList) view(c *call) reply {
	return reply{
		"prefixListId": l.ID, "prefixListName": l.Name, "addressFamily": l.Family, "maxEntries": l.MaxEntries, "version": l.Version,
		"prefixListArn": "arn:aws:ec2:" + c.region.name + ":" + l.OwnerID + ":prefix-list/" + l.ID,
		"state":         l.state(c), "ownerId": l.OwnerID, "tagSet": l.Tags.set(),
	}.optional("stateMessage", l.Failure)
}

// users lists the resources that name the list.
func (l *prefixList) users(c *call) (ids []string) {
	for r := range c.everything() {
		if slices.Contains(r.uses(), l.ID) {
			ids = append(ids, idOf(r))
		}
	}
	return distinct(ids)
}

// edited returns the entries after a change. Adding a block that is there replaces its description.
func (l *prefixList) edited(c *call, add, remove []prefixListEntry) (map[string]string, error) {
	entries, named := map[string]string{}, map[string]bool{}
	maps.Copy(entries, l.Entries)
	err := c.valid(len(add) <= maxEntriesPerCall && len(remove) <= maxEntriesPerCall, "A request can add or remove at most %d entries", maxEntriesPerCall)
	for i, e := range slices.Concat(remove, add) {
		block, parseErr := netip.ParsePrefix(e.Cidr)
		key := block.Masked().String()
		err = cmp.Or(err,
			c.valid(parseErr == nil && strings.EqualFold(addressFamily(block), l.Family), "(%s) is not a valid %s CIDR block", e.Cidr, l.Family),
			c.valid(!named[key], "The request names the CIDR %s more than once", e.Cidr))
		named[key] = true
		if i >= len(remove) {
			entries[key] = e.Description
			continue
		}
		_, there := entries[key]
		err = cmp.Or(err, check(there, "InvalidPrefixListModification", "The CIDR %s is not in the prefix list", e.Cidr))
		delete(entries, key)
	}
	return entries, cmp.Or(err, check(len(entries) <= l.MaxEntries, "PrefixListMaxEntriesExceeded", "The prefix list holds at most %d entries", l.MaxEntries))
}

func checkPrefixListName(c *call, name string) error {
	return c.valid(!strings.HasPrefix(name, "com.amazonaws"), "The prefix list name cannot begin with com.amazonaws")
}

func createPrefixList(c *call, in struct {
	tagged
	PrefixListName, AddressFamily, ClientToken string
	MaxEntries                                 int
	Entry                                      []prefixListEntry
}) (reply, error) {
	l, err := prefixLists.createOnce(c, in.ClientToken, func() (l *prefixList, err error) {
		l = &prefixList{OwnerID: c.account.id, Name: in.PrefixListName, Family: in.AddressFamily, MaxEntries: in.MaxEntries, Version: 1}
		l.ReadyAt = c.now.Add(c.durations().Transit)
		l.Entries, err = l.edited(c, in.Entry, nil)
		return l, cmp.Or(
			c.required("PrefixListName", l.Name != ""), checkPrefixListName(c, l.Name),
			c.required("AddressFamily", l.Family != ""), c.oneOf("AddressFamily", l.Family, "IPv4", "IPv6"),
			c.required("MaxEntries", l.MaxEntries != 0), c.within("MaxEntries", l.MaxEntries, 1, maxPrefixListSize),
			err, prefixLists.create(c, l, in.tagged))
	})
	if err != nil {
		return nil, err
	}
	return reply{"prefixList": l.view(c)}, nil
}

// findIdlePrefixList returns a list that the caller can change now.
func findIdlePrefixList(c *call, id string) (*prefixList, error) {
	l, err := prefixLists.find(c, id)
	if err != nil {
		return nil, err
	}
	return l, cmp.Or(
		check(l.alive(c), prefixLists.notFound, "The prefix list '%s' does not exist", id),
		check(l.OwnerID == c.account.id, "InvalidAction", "The action is not supported for a prefix list of another owner"),
		requireState(c, l, "create-complete", "modify-complete", "modify-failed"))
}

func modifyPrefixList(c *call, in struct {
	PrefixListID, PrefixListName string
	CurrentVersion, MaxEntries   int
	AddEntry, RemoveEntry        []prefixListEntry
}) (reply, error) {
	l, err := findIdlePrefixList(c, in.PrefixListID)
	if err != nil {
		return nil, err
	}
	entries, err := l.edited(c, in.AddEntry, in.RemoveEntry)
	edits, size := len(in.AddEntry)+len(in.RemoveEntry) > 0, cmp.Or(in.MaxEntries, l.MaxEntries)
	if err := cmp.Or(
		check(!edits || in.MaxEntries == 0, "InvalidParameterCombination", "You cannot modify the entries and the maximum entries in the same request"),
		c.required("CurrentVersion", !edits || in.CurrentVersion != 0),
		check(in.CurrentVersion == 0 || in.CurrentVersion == l.Version, "PrefixListVersionMismatch", "The prefix list has the incorrect version number"),
		err, checkPrefixListName(c, in.PrefixListName), c.within("MaxEntries", size, max(1, len(entries)), maxPrefixListSize),
	); err != nil {
		return nil, err
	}
	l.begin(c, &l.meta)
	// AWS accepts the call and reports this failure only later.
	if users := l.users(c); size > max(l.MaxEntries, maxUsedListSize) && len(users) > 0 {
		l.Failure = fmt.Sprintf("Unable to modify maximum entries to %d. These resources do not support it: %s", size, strings.Join(users, ", "))
		return reply{"prefixList": l.view(c)}, nil
	}
	l.Name, l.MaxEntries, l.Entries, l.Failure = cmp.Or(in.PrefixListName, l.Name), size, entries, ""
	if edits {
		l.Version++
	}
	return reply{"prefixList": l.view(c)}, nil
}

func deletePrefixList(c *call, in struct{ PrefixListID string }) (reply, error) {
	l, err := findIdlePrefixList(c, in.PrefixListID)
	if err == nil {
		err = c.retireUnused(l, "DependencyViolation")
	}
	if err != nil {
		return nil, err
	}
	c.retire(l, c.durations().Transit)
	return reply{"prefixList": l.view(c)}, nil
}

// withinPrefixList asks for a page of something that a list has.
type withinPrefixList struct {
	PrefixListID string
	MaxResults   *int
	NextToken    *string
}

func (in withinPrefixList) page(c *call, set string, maxPage int, all func(*prefixList) []string, view func(*prefixList, string) reply) (reply, error) {
	l, findErr := prefixLists.find(c, in.PrefixListID)
	paging, err := c.ec2Pager(listing{MaxResults: cmp.Or(in.MaxResults, &maxPage), NextToken: in.NextToken}, maxPage)
	if err := cmp.Or(findErr, err); err != nil {
		return nil, err
	}
	keys := all(l)
	page, next, err := cut(c, keys, func(key string) uint64 { return uint64(slices.Index(keys, key)) }, paging)
	return reply{set: items(each(page, func(key string) reply { return view(l, key) }))}.optional("nextToken", next), err
}

func getPrefixListEntries(c *call, in withinPrefixList) (reply, error) {
	return in.page(c, "entrySet", maxEntriesPerCall,
		func(l *prefixList) []string { return slices.Sorted(maps.Keys(l.Entries)) },
		func(l *prefixList, block string) reply {
			return reply{"cidr": block}.optional("description", l.Entries[block])
		})
}

func getPrefixListAssociations(c *call, in withinPrefixList) (reply, error) {
	return in.page(c, "prefixListAssociationSet", 255,
		func(l *prefixList) []string { return l.users(c) },
		func(_ *prefixList, id string) reply { return reply{"resourceId": id, "resourceOwner": c.account.id} })
}
