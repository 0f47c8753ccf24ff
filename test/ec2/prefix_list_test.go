package ec2_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

var _ = register(subject{
	kind:     "ManagedPrefixList",
	describe: func(w *world, id string) any { return describePrefixList(w, id) },
	spec:     `{name: offices, addressFamily: IPv4, maxEntries: 2, entries: [{cidr: 192.0.2.7/24, description: north}, {cidr: 198.51.100.0/24}]}`,
	cloud:    `{PrefixListName: offices, AddressFamily: IPv4, MaxEntries: 2, Entries: [{Cidr: 192.0.2.0/24, Description: north}, {Cidr: 198.51.100.0/24}]}`,
	status:   `{state: create-complete, version: 1, ownerID: "${account}", ackResourceMetadata: {arn: "arn:*:prefix-list/${id}"}}`,
	updates: []update{{
		spec:   `{name: sites, maxEntries: 3, entries: [{cidr: 192.0.2.0/24, description: south}, {cidr: 203.0.113.0/24}, {cidr: 10.0.0.0/8}]}`,
		cloud:  `{PrefixListName: sites, MaxEntries: 3, Entries: [{Cidr: 192.0.2.0/24, Description: south}, {Cidr: 203.0.113.0/24}, {Cidr: 10.0.0.0/8}]}`,
		status: `{state: modify-complete, version: 2}`,
	}, {
		spec:  `{maxEntries: 1, entries: [{cidr: 192.0.2.0/24, description: south}]}`,
		cloud: `{MaxEntries: 1, Entries: [{Cidr: 192.0.2.0/24}]}`,
	}},
	drifts: []drift{{do: func(w *world, id string) {
		awscloud.Call(w, w.EC2.ModifyManagedPrefixList, ec2.ModifyManagedPrefixListInput{
			PrefixListId: &id, CurrentVersion: describePrefixList(w, id).Version,
			AddEntries: []types.AddPrefixListEntry{{Cidr: new("0.0.0.0/0")}}, RemoveEntries: []types.RemovePrefixListEntry{{Cidr: new("192.0.2.0/24")}},
		})
	}}},
	refused: []string{`{addressFamily: IPv6, entries: null}`, `entries: [{cidr: "2001:db8::/32"}]`, `maxEntries: 0`},
	adopted: `{name: sites, addressFamily: IPv4, maxEntries: 1, entries: [{cidr: 192.0.2.0/24, description: south}]}`,
})

type filledPrefixList struct {
	types.ManagedPrefixList
	Entries []types.PrefixListEntry
}

func describePrefixList(w *world, id string) (list filledPrefixList) {
	in := ec2.DescribeManagedPrefixListsInput{PrefixListIds: []string{id}}
	list.ManagedPrefixList = awscloud.Call(w, w.EC2.DescribeManagedPrefixLists, in).PrefixLists[0]
	for pages := ec2.NewGetManagedPrefixListEntriesPaginator(w.EC2, &ec2.GetManagedPrefixListEntriesInput{PrefixListId: &id}); pages.HasMorePages(); {
		page, err := pages.NextPage(w.Context())
		w.Check(err)
		list.Entries = append(list.Entries, page.Entries...)
	}
	return list
}

func TestALongPrefixListIsSyncedOnlyOnceItIsFull(t *testing.T) {
	w := newWorld(t, slowTransit)
	var entries []string
	for n := range 230 {
		entries = append(entries, fmt.Sprintf(`{cidr: "2001:DB8:%x::/48"}`, n))
	}
	since := w.Record()
	o := w.synced("ManagedPrefixList", "long", `{name: long, addressFamily: IPv6, maxEntries: 230, entries: [`+strings.Join(entries, ", ")+`]}`)
	harness.Equal(w, "entries", len(describePrefixList(w, o.id()).Entries), 230)
	harness.Equal(w, "modifications", len(since().Of("ModifyManagedPrefixList")), 2)
	harness.Equal(w, "pages of entries in a pass", len(w.resync(o).Of("GetManagedPrefixListEntries")), 3)
}

func TestAPrefixListInUseSaysWhatHoldsItUp(t *testing.T) {
	w := newWorld(t)
	o := w.synced("ManagedPrefixList", "list", `{name: used, addressFamily: IPv4, maxEntries: 5}`)
	awscloud.Call(w, w.EC2.AuthorizeSecurityGroupIngress, ec2.AuthorizeSecurityGroupIngressInput{
		GroupId: new(w.id("group")), IpPermissions: []types.IpPermission{{IpProtocol: new("-1"), PrefixListIds: []types.PrefixListId{{PrefixListId: new(o.id())}}}},
	})
	o.edit(`maxEntries: 500`)
	o.awaitTrouble("modify-failed", "${group}")
	o.awaitStatus(`{state: modify-failed, stateMessage: "*${group}"}`)
	o.pass()
	since := w.Record()
	o.pass()
	harness.Equal(w, "writes soon after a failure", since().Writes(), nil)

	o.edit(`maxEntries: 10`)
	o.awaitStatus(`{state: modify-complete, stateMessage: null}`)
	o.awaitSynced().Delete()
	o.awaitTrouble("still used by ${group}")
	awscloud.Call(w, w.EC2.DeleteSecurityGroup, ec2.DeleteSecurityGroupInput{GroupId: new(w.id("group"))})
	o.AwaitGone()
}

func TestASharedPrefixListIsNeverChanged(t *testing.T) {
	w := newWorld(t)
	id := w.Account.SharePrefixList(region, sharingAccount, "theirs", "192.0.2.0/24")
	o := w.draft("ManagedPrefixList", "theirs", "").adopting(id).create().awaitSynced()
	o.edit(`entries: null`)
	o.awaitTrouble("only the account " + sharingAccount)
	o.Remove()
	list := describePrefixList(w, id)
	harness.Equal(w, "faults of the list", w.mismatches("cloud", `{State: create-complete, Entries: [{Cidr: 192.0.2.0/24}]}`, list), nil)
}
