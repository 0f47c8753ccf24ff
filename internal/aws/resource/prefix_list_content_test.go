package resource

import (
	"fmt"
	"maps"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"pgregory.net/rapid"
)

func drawPrefixList(t *rapid.T) PrefixListContent {
	first, count := rapid.IntRange(0, 300).Draw(t, "first"), rapid.SampledFrom([]int{0, 1, 3, 100, 101, 250}).Draw(t, "count")
	description := rapid.SampledFrom([]string{"", "office"}).Draw(t, "description")
	list := PrefixListContent{
		Name: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "name"), Entries: map[string]string{},
		Size: int32(max(1, count+rapid.SampledFrom([]int{0, 1, 150}).Draw(t, "room"))),
	}
	for n := first; n < first+count; n++ {
		list.Entries[fmt.Sprintf("10.%d.%d.0/24", n/256, n%256)] = description
	}
	return list
}

func TestPrefixListStepsAreLegalAndArrive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, have := drawPrefixList(t), drawPrefixList(t)
		for range 10 {
			what, in := want.nextStep(have)
			if in == nil {
				break
			}
			added, removed := len(in.AddEntries), len(in.RemoveEntries)
			if added > maxEntriesPerCall || removed > maxEntriesPerCall || in.MaxEntries != nil && added+removed > 0 {
				t.Fatalf("AWS would refuse to %s", what)
			}
			for _, e := range in.RemoveEntries {
				if _, wanted := want.Entries[*e.Cidr]; wanted {
					t.Fatalf("the wanted %s was dropped", *e.Cidr)
				}
				delete(have.Entries, *e.Cidr)
			}
			for _, e := range in.AddEntries {
				have.Entries[*e.Cidr] = aws.ToString(e.Description)
			}
			if in.MaxEntries != nil {
				have.Size = *in.MaxEntries
			}
			if in.PrefixListName != nil {
				have.Name = *in.PrefixListName
			}
			room := int(have.Size) - len(have.Entries)
			if room < 0 || room > 0 && removed > 0 && len(want.notIn(have)) > 0 {
				t.Fatalf("to %s leaves room for %d, with %d still to add", what, room, len(want.notIn(have)))
			}
		}
		if have.Name != want.Name || have.Size != want.Size || !maps.Equal(have.Entries, want.Entries) {
			t.Fatalf("ended at %v, want %v", have, want)
		}
	})
}
