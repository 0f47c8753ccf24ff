package kinds

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/aws/standalone"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

var prefixList = standalone.Kind[*ec2v1.ManagedPrefixList, types.ManagedPrefixList]{
	Name: "ManagedPrefixList", IDField: "id", Sort: resource.SortPrefixList,
	Table:   func(a *client.Account) *client.Table[types.ManagedPrefixList] { return a.PrefixLists },
	Phase:   resource.PrefixListStatus,
	Mutable: []string{"name", "maxEntries", "entries"},
	Rules:   prefixListRules,
	Graph: func(p standalone.Plan, l *ec2v1.ManagedPrefixList) *engine.Node[client.PrefixList] {
		content := resource.PrefixListContent{Name: l.Spec.Name, Size: aws.ToInt32(narrow(l.Spec.MaxEntries)), Entries: map[string]string{}}
		for _, e := range l.Spec.Entries {
			content.Entries[resource.Network(e.CIDR)] = e.Description
		}
		list := standalone.Add(p, resource.PrefixList{Base: p.Base, Family: l.Spec.AddressFamily, Content: content})
		standalone.AddPart(p, "content", resource.PrefixListUpkeep{Account: p.Base.Account, List: list.Value(), Content: content})
		return list
	},
	Spec: func(l *ec2v1.ManagedPrefixList, have client.PrefixList) {
		l.Spec = ec2v1.ManagedPrefixListSpec{
			Name: aws.ToString(have.AWS.PrefixListName), AddressFamily: aws.ToString(have.AWS.AddressFamily), MaxEntries: widen(have.AWS.MaxEntries),
		}
	},
	MoreSpec: readPrefixListEntries,
	Status: func(l *ec2v1.ManagedPrefixList, have client.PrefixList) {
		l.Status.ACKResourceMetadata.ARN = aws.ToString(have.AWS.PrefixListArn)
		l.Status.OwnerID, l.Status.Version = aws.ToString(have.AWS.OwnerId), have.AWS.Version
		l.Status.State, l.Status.StateMessage = string(have.AWS.State), aws.ToString(have.AWS.StateMessage)
	},
}

func readPrefixListEntries(ctx context.Context, account *client.Account, l *ec2v1.ManagedPrefixList, have client.PrefixList) error {
	entries, err := account.PrefixListEntries(ctx, have.ID)
	l.Spec.Entries = lists.Each(entries, func(e types.PrefixListEntry) ec2v1.PrefixListEntry {
		return ec2v1.PrefixListEntry{CIDR: aws.ToString(e.Cidr), Description: aws.ToString(e.Description)}
	})
	slices.SortFunc(l.Spec.Entries, func(a, b ec2v1.PrefixListEntry) int { return strings.Compare(a.CIDR, b.CIDR) })
	if l.Spec.MaxEntries == nil { // AWS's own lists show no size, and the field is required.
		l.Spec.MaxEntries = new(int64(max(1, len(entries))))
	}
	return err
}

func prefixListRules(r *admit.Report, l *ec2v1.ManagedPrefixList) {
	family := l.Spec.AddressFamily
	r.RequireIf(l.Spec.Name == "", specPath.Child("name"), "name the list")
	if !admit.OneOf(r, specPath.Child("addressFamily"), family, "IPv4", "IPv6") {
		return
	}
	descriptions := map[netip.Prefix]string{}
	for i, e := range l.Spec.Entries {
		path := specPath.Child("entries").Index(i).Child("cidr")
		block, err := netip.ParsePrefix(e.CIDR)
		if err != nil || block.Addr().Is6() != (family == "IPv6") {
			r.Add(field.Invalid(path, e.CIDR, "must be an "+family+" CIDR block, as addressFamily says"))
			continue
		}
		earlier, twice := descriptions[block.Masked()]
		r.ForbidIf(twice && earlier != e.Description, path, "an earlier entry has this block with another description; remove one of them")
		descriptions[block.Masked()] = e.Description
	}
	least := int64(max(1, len(descriptions)))
	r.ForbidIf(aws.ToInt64(l.Spec.MaxEntries) < least, specPath.Child("maxEntries"), fmt.Sprintf("must be at least %d, to hold the entries", least))
}
