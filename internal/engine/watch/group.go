package watch

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// afterWrite is how long reads are repeated often for a write to show in them.
const afterWrite = 4 * time.Second

// read is one question to a Source, and what the answer was.
type read struct {
	source interface {
		poll(ctx context.Context, key string) (uint64, error)
		forget(key string)
	}
	key     string
	digest  uint64
	polling atomic.Bool
}

// Group collects the reads of a pass, or of one resource within it. The zero Group is ready for use.
type Group struct {
	mu      sync.Mutex
	joined  bool
	reads   []*read
	signals []*atomic.Bool
	parts   []*Group
	awaited bool
	written time.Time
}

type groupKey struct{}

// Join returns a context whose reads go to g, and makes g a part of the group in ctx.
func (g *Group) Join(ctx context.Context) context.Context {
	if whole, ok := ctx.Value(groupKey{}).(*Group); ok && !g.joined {
		g.joined = true
		whole.mu.Lock()
		whole.parts = append(whole.parts, g)
		whole.mu.Unlock()
	}
	return context.WithValue(ctx, groupKey{}, g)
}

// Await asks for the reads to be repeated often until one changes.
func (g *Group) Await() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.awaited = true
}

// Outdate says that a write may have changed what was read.
func (g *Group) Outdate() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.written = time.Now()
	for _, r := range g.reads {
		r.source.forget(r.key)
	}
}

func (g *Group) add(r *read) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.reads = append(g.reads, r)
}

// due returns the reads to repeat now.
func (g *Group) due(sweep bool) []*read {
	g.mu.Lock()
	defer g.mu.Unlock()
	var due []*read
	if sweep || g.awaited || time.Since(g.written) < afterWrite {
		due = append(due, g.reads...)
	}
	for _, part := range g.parts {
		due = append(due, part.due(sweep)...)
	}
	return due
}
