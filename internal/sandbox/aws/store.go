package aws

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"time"

	"golang.org/x/time/rate"
)

// origin says who made a resource, and so where it is reported.
type origin int

const (
	byCaller origin = iota // in inventories and fingerprints
	withVPC                // in fingerprints, since callers can change it
	byAWS                  // in neither
)

// meta is what every resource has. States are not stored: they follow from these times.
type meta struct {
	Kind, ID string
	// Alias is a second key, unique among the live resources of a kind.
	Alias  string `json:",omitempty"`
	Serial uint64
	Origin origin `json:",omitempty"`
	Tags   tags   `json:",omitempty"`

	CreatedAt, VisibleAt time.Time
	ReadyAt              time.Time `json:",omitzero"`
	// GoneAt is when the resource ends, or zero if nobody has deleted it.
	GoneAt time.Time `json:",omitzero"`
}

// resource is a pointer to a struct that embeds meta, which supplies defaults for these methods.
type resource interface {
	base() *meta
	state(*call) string
	// uses lists the IDs that cannot be deleted while this resource lives.
	uses() []string
	// label tells a resource from its like in a fingerprint, together with its tags.
	label() string
}

func (m *meta) base() *meta        { return m }
func (m *meta) state(*call) string { return "available" }
func (m *meta) uses() []string     { return nil }
func (m *meta) label() string      { return "" }

func (m *meta) deleted() bool        { return !m.GoneAt.IsZero() }
func (m *meta) alive(c *call) bool   { return !m.deleted() || c.now.Before(m.GoneAt) }
func (m *meta) pending(c *call) bool { return c.now.Before(m.ReadyAt) }

// expired reports whether even the tombstone has gone.
func (m *meta) expired(c *call) bool {
	return m.deleted() && !c.now.Before(m.GoneAt.Add(kinds[m.Kind].tombstone))
}

// visible reports whether the caller can know of the resource.
func (m *meta) visible(c *call) bool {
	lagging := !c.admin && c.now.Before(m.VisibleAt) && c.now.Sub(m.CreatedAt) < c.account.lag
	return !lagging && !m.expired(c)
}

// region holds one account's resources in one region.
type region struct {
	name    string
	byID    map[string]resource
	byAlias map[alias]resource
	byKind  map[string][]resource // in order of serial number
	buckets map[string]*rate.Limiter
}

type alias struct{ kind, name string }

func newRegion(name string) *region {
	r := &region{
		name:    name,
		byID:    map[string]resource{},
		byAlias: map[alias]resource{},
		byKind:  map[string][]resource{},
		buckets: map[string]*rate.Limiter{},
	}
	for _, stock := range stockImages {
		r.put(&stock)
	}
	return r
}

func bySerial(r resource, serial uint64) int { return cmp.Compare(r.base().Serial, serial) }

// put adds a resource or replaces an earlier copy of it.
func (r *region) put(item resource) {
	m := item.base()
	r.byID[m.ID] = item
	if key := (alias{m.Kind, m.Alias}); m.Alias != "" && (r.byAlias[key] == nil || r.byAlias[key].base().Serial <= m.Serial) {
		r.byAlias[key] = item
	}
	if at, known := slices.BinarySearchFunc(r.byKind[m.Kind], m.Serial, bySerial); known {
		r.byKind[m.Kind][at] = item
	} else {
		r.byKind[m.Kind] = slices.Insert(r.byKind[m.Kind], at, item)
	}
}

// forget drops the resources of a kind that match.
func (r *region) forget(kind string, match func(resource) bool) {
	r.byKind[kind] = slices.DeleteFunc(r.byKind[kind], func(item resource) bool {
		if !match(item) {
			return false
		}
		delete(r.byID, item.base().ID)
		if key := (alias{kind, item.base().Alias}); r.byAlias[key] == item {
			delete(r.byAlias, key)
		}
		return true
	})
}

// kindInfo is what the shared mechanisms know of a type of resource.
type kindInfo struct {
	name     string
	prefix   string // of EC2 IDs
	notFound string
	// tombstone is how long the resource stays listed after its end.
	tombstone time.Duration
	blank     func() resource
}

// kinds holds every kind by name.
var kinds = map[string]*kindInfo{}

// kind gives typed access to the resources of one type.
type kind[T resource] struct{ *kindInfo }

func newKind[T any, P interface {
	*T
	resource
}](info kindInfo) kind[P] {
	info.blank = func() resource { return P(new(T)) }
	kinds[info.name] = &info
	return kind[P]{&info}
}

// add stores a new resource. It gets an EC2 ID unless it has an ID already.
func (k kind[T]) add(c *call, item T, tags tags) T {
	m := item.base()
	if m.ID == "" {
		m.ID = c.newID(k.prefix)
	}
	m.Kind, m.Serial, m.Tags = k.name, c.nextSerial(), tags
	m.CreatedAt, m.VisibleAt = c.now, c.now.Add(c.lag)
	c.region.put(item)
	c.added = append(c.added, item)
	c.touch(item)
	return item
}

// get returns a live resource, however new. It is for AWS's own bookkeeping; callers' IDs go to find.
func (k kind[T]) get(c *call, id string) (T, bool) { return k.ifAlive(c, c.region.byID[id]) }

// named is get by alias.
func (k kind[T]) named(c *call, name string) (T, bool) {
	return k.ifAlive(c, c.region.byAlias[alias{k.name, name}])
}

func (k kind[T]) ifAlive(c *call, r resource) (item T, ok bool) {
	if item, ok = r.(T); !ok || !r.base().alive(c) {
		return item, false
	}
	c.touch(r)
	return item, true
}

// find returns a resource or tombstone that the caller can see, or else the kind's not-found error.
func (k kind[T]) find(c *call, id string) (T, error) { return k.ifVisible(c, c.region.byID[id], id) }

// findNamed is find by alias.
func (k kind[T]) findNamed(c *call, name string) (T, error) {
	return k.ifVisible(c, c.region.byAlias[alias{k.name, name}], name)
}

func (k kind[T]) ifVisible(c *call, r resource, key string) (T, error) {
	item, ok := r.(T)
	if key == "" {
		return item, c.required("that names the "+k.name, false)
	}
	if !ok || !r.base().visible(c) {
		return item, refuse(k.notFound, "The %s '%s' does not exist", k.name, key)
	}
	c.touch(r)
	return item, nil
}

// findEach finds what each distinct key names, or fails as a whole.
func findEach[T any](c *call, keys []string, find func(*call, string) (T, error)) ([]T, error) {
	var found []T
	for _, key := range distinct(keys) {
		item, err := find(c, key)
		if err != nil {
			return nil, err
		}
		found = append(found, item)
	}
	return found, nil
}

// where returns the live resources that match, however new. Whoever changes one must touch it.
func (k kind[T]) where(c *call, match func(T) bool) []T {
	var found []T
	for _, r := range c.region.byKind[k.name] {
		if item := r.(T); r.base().alive(c) && match(item) {
			found = append(found, item)
		}
	}
	return found
}

// everything yields the region's live resources in no particular order.
func (c *call) everything() iter.Seq[resource] {
	return func(yield func(resource) bool) {
		for _, r := range c.region.byID {
			if r.base().alive(c) && !yield(r) {
				return
			}
		}
	}
}

// touch has a resource saved when the call ends. Looking one up by key touches it.
func (c *call) touch(r resource) {
	if !c.write {
		return
	}
	if c.touched == nil {
		c.touched = map[string]resource{}
	}
	c.touched[r.base().ID] = r
}

// retire ends a resource after a delay.
func (c *call) retire(r resource, after time.Duration) {
	r.base().GoneAt = c.now.Add(after)
	c.touch(r)
}

// retireUnused ends a resource at once, unless another uses it. Like AWS, it does not say which.
func (c *call) retireUnused(r resource, code string) error {
	m := r.base()
	for other := range c.everything() {
		if other != r && slices.Contains(other.uses(), m.ID) {
			return refuse(code, "The %s '%s' has dependencies and cannot be deleted", m.Kind, m.ID)
		}
	}
	c.retire(r, 0)
	return nil
}

// provide makes, at once and durably, a change that no API call could.
func (a *Account) provide(region string, change func(*call)) {
	a.cloud.mu.Lock()
	defer a.cloud.mu.Unlock()
	c := a.inspect(region)
	c.write = true
	change(c)
	_ = c.commit() // after a failure, the next write saves everything or reports why it cannot
}

// takeBack removes what a failed call added.
func (c *call) takeBack() {
	for _, added := range c.added {
		c.region.forget(added.base().Kind, func(r resource) bool { return r == added })
	}
}

func (c *call) nextSerial() uint64 {
	c.account.cloud.serial++
	return c.account.cloud.serial
}

// newHex returns digits that no other call returns.
func (c *call) newHex(length int) string {
	return digest(fmt.Sprint(c.account.cloud.options.Seed, c.nextSerial()))[:length]
}

func (c *call) newID(prefix string) string { return prefix + "-" + c.newHex(17) }

func idOf[T resource](r T) string { return r.base().ID }
