package rollout

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// pool reads members from words, the oldest first, and names them 0, 1 and so on. The letters are: r ready, u unready,
// ? unknown, o outdated, f failed, m marked, l leaving.
func pool(words string) (members []Member) {
	for i, word := range strings.Fields(words) {
		has := func(letter string) bool { return strings.Contains(word, letter) }
		members = append(members, Member{
			Name: fmt.Sprint(i), Created: time.Unix(int64(i), 0), Health: map[byte]Health{'r': Ready, 'u': Unready, '?': Unknown}[word[0]],
			Outdated: has("o"), Failed: has("f"), Marked: has("m"), Leaving: has("l"),
		})
	}
	return members
}

func TestNext(t *testing.T) {
	three := Policy{Replicas: 3, Surge: 1}
	for _, c := range []struct {
		why     string
		policy  Policy
		members string
		add     int
		remove  string
	}{
		{"a settled pool stays", three, "r r u", 0, ""},
		{"a small pool grows, without surge", three, "r", 2, ""},
		{"a roll begins with the surge", three, "ro ro ro", 1, ""},
		{"the surge is no more than there is to replace", Policy{Replicas: 3, Surge: 3}, "ro r r", 1, ""},
		{"a starting replacement is waited for", three, "ro ro ro u", 0, ""},
		{"a ready replacement frees the oldest", three, "ro ro ro r", 0, "0"},
		{"or the newest", Policy{Replicas: 3, Surge: 1, Order: Newest}, "ro ro ro r", 0, "2"},
		{"a draining member is not chosen twice, and takes up room", three, "rol ro ro r", 0, ""},
		{"failed and marked members go first", three, "r rm uf", 0, "2 1"},
		{"scaling in takes unready outdated, unready, outdated, the rest", Policy{Replicas: 1, KeepOutdated: true}, "r r ro u uo", 0, "4 3 2 0"},
		{"lowered replicas do not spare a replacement", Policy{Replicas: 2, Surge: 1}, "ro ro ro u", 0, "3 0"},
		{"unavailability is spent at once", Policy{Replicas: 3, Unavailable: 2}, "ro ro ro", 0, "0 1"},
		{"and not again until all are ready", Policy{Replicas: 3, Unavailable: 2}, "ro r u", 0, ""},
		{"a broken outdated member does not hold up its fix", Policy{Replicas: 3, Unavailable: 1}, "ro uo uo", 0, "1"},
		{"limits that round to nothing still roll", Policy{Replicas: 2}, "ro ro", 0, "0"},
		{"nothing is judged while the Nodes are out of sight", three, "?o ?o ?o u", 0, ""},
		{"outdated members can be kept", Policy{Replicas: 2, Surge: 1, KeepOutdated: true}, "ro uo", 0, ""},
		{"zero replicas", Policy{Surge: 1}, "ro u", 0, "1 0"},
	} {
		if step := c.policy.Next(pool(c.members)); step.Add != c.add || strings.Join(step.Remove, " ") != c.remove {
			t.Errorf("%s: got %+v, want to add %d and remove %q", c.why, step, c.add, c.remove)
		}
	}
}

// However starts and drains interleave, a roll keeps its limits, ends, and replaces the outdated members and no other.
func TestARollReplacesTheOutdatedWithinItsLimits(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // It takes any number.
	}
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom([]string{"r", "ro", "ro", "u", "uo"}), 1, 8).Draw(t, "members")
		members := pool(strings.Join(words, " "))
		p := Policy{
			Replicas: len(members) + rapid.IntRange(0, 2).Draw(t, "growth"), Surge: rapid.IntRange(0, 3).Draw(t, "surge"),
			Unavailable: rapid.IntRange(0, 3).Draw(t, "unavailable"), Order: rapid.SampledFrom([]Order{Oldest, Newest, Random}).Draw(t, "order"),
		}
		floor := p.Replicas - p.Unavailable
		if p.Surge+p.Unavailable == 0 {
			floor--
		}
		for round := range 200 {
			step, before := p.Next(members), serving(members)
			for i, m := range members {
				if slices.Contains(step.Remove, m.Name) {
					if !m.Outdated || m.Leaving {
						t.Fatalf("%+v was chosen from %+v", m, members)
					}
					members[i].Leaving = true
				}
			}
			for i := range step.Add {
				members = append(members, Member{Name: fmt.Sprint(round, "-", i), Created: time.Unix(int64(10+round), 0)})
			}
			if len(members) > p.Replicas+p.Surge || serving(members) < min(before, floor) {
				t.Fatalf("%+v leaves %+v", step, members)
			}
			var moving []int
			for i, m := range members {
				if m.Leaving || !m.Outdated && !isReady(m) {
					moving = append(moving, i)
				}
			}
			if len(moving) == 0 {
				break
			}
			if at := rapid.SampledFrom(moving).Draw(t, "moves"); members[at].Leaving {
				members = slices.Delete(members, at, at+1)
			} else {
				members[at].Health = Ready
			}
		}
		if len(members) != p.Replicas || serving(members) != p.Replicas || slices.ContainsFunc(members, isOutdated) {
			t.Fatalf("the roll ended with %+v", members)
		}
	})
}

func serving(members []Member) int {
	return (&choice{staying: members}).count(func(m Member) bool { return isReady(m) && !m.Leaving })
}
