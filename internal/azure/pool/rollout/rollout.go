// Package rollout decides how many instances a pool is to add and which are to go. It is pure and keeps no history, so
// a crash or a lost status cannot change its course.
package rollout

import (
	"cmp"
	"slices"
	"time"

	"github.com/capstan-infra/capstan/internal/engine"
)

// Health is what is known about a member's Node.
type Health int

const (
	// Unready means that the Node is not ready, or has not joined.
	Unready Health = iota
	// Ready means that the Node is.
	Ready
	// Unknown means that the workload cluster cannot be asked.
	Unknown
)

// Member is one instance of a pool.
type Member struct {
	Name    string
	Created time.Time
	Health  Health
	// Outdated means that it was not made from the present model.
	Outdated bool
	// Failed means that the cloud has given up on it, and Marked that a user wants it gone.
	Failed, Marked bool
	// Leaving means that its removal has begun. It still takes up room.
	Leaving bool
}

// Order says which of equal members goes first.
type Order string

// The orders. Random is arbitrary but repeatable, so that a repeated decision names the same members.
const (
	Oldest Order = "Oldest"
	Newest Order = "Newest"
	Random Order = "Random"
)

// Policy is the size that a pool is to have, and how far it may stray from it.
type Policy struct {
	Replicas, Surge, Unavailable int
	Order                        Order
	// KeepOutdated means that no member is replaced for being outdated.
	KeepOutdated bool
}

// Step is what can be done now.
type Step struct {
	Add    int
	Remove []string
}

// Next returns the pool's next step.
func (p Policy) Next(members []Member) Step {
	surge, unavailable := p.leeway(members)
	c := choice{staying: slices.DeleteFunc(slices.SortedFunc(slices.Values(members), p.Order.compare), func(m Member) bool { return m.Leaving })}
	c.take(len(members), func(m Member) bool { return m.Failed })
	c.take(len(members), func(m Member) bool { return m.Marked })
	if c.count(func(m Member) bool { return m.Health == Unknown }) == 0 {
		c.takeSurplus(p.Replicas, surge, unavailable)
	}
	room, lacking := p.Replicas+surge-len(members), p.Replicas-c.count(func(m Member) bool { return !m.Outdated })
	return Step{Add: max(0, min(room, lacking)), Remove: c.taken}
}

// leeway returns how far the pool may be over and under its size. It has none unless it is rolling.
func (p Policy) leeway(members []Member) (surge, unavailable int) {
	switch {
	case p.KeepOutdated || !slices.ContainsFunc(members, isOutdated):
		return 0, 0
	case p.Surge <= 0 && p.Unavailable <= 0: // A percentage of a small pool rounds to nothing.
		return 0, 1
	default:
		return max(p.Surge, 0), max(p.Unavailable, 0)
	}
}

func (o Order) compare(a, b Member) int {
	byAge := cmp.Or(a.Created.Compare(b.Created), cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	switch o {
	case Newest:
		return -byAge
	case Random:
		return cmp.Compare(engine.Digest(a.Name), engine.Digest(b.Name))
	default:
		return byAge
	}
}

func isOutdated(m Member) bool { return m.Outdated }
func isReady(m Member) bool    { return m.Health == Ready }

// choice splits members into those that stay and those that go.
type choice struct {
	staying []Member
	taken   []string
}

func (c *choice) takeSurplus(replicas, surge, unavailable int) {
	c.take(len(c.staying)-replicas+unavailable, func(m Member) bool { return m.Outdated && !isReady(m) })
	starting := min(surge, replicas, c.count(isOutdated))
	c.take(len(c.staying)-replicas-starting, func(m Member) bool { return !m.Outdated && !isReady(m) })
	if spare := c.count(isReady) - replicas; spare >= 0 {
		c.take(spare+unavailable, func(m Member) bool { return m.Outdated && isReady(m) })
	}
	c.take(c.count(isReady)-replicas, isReady)
}

// take chooses the first members that match, up to most of them.
func (c *choice) take(most int, matches func(Member) bool) {
	var rest []Member
	for _, m := range c.staying {
		if most > 0 && matches(m) {
			c.taken, most = append(c.taken, m.Name), most-1
		} else {
			rest = append(rest, m)
		}
	}
	c.staying = rest
}

func (c *choice) count(matches func(Member) bool) (n int) {
	for _, m := range c.staying {
		if matches(m) {
			n++
		}
	}
	return n
}
