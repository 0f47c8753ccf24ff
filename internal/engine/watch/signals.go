package watch

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// Signals wake objects when something that announces its own changes has changed, so that nobody has to repeat a read.
// The zero value is ready for use.
type Signals struct {
	// Poller, if set, wakes the objects at once. Otherwise they wait for its next tick.
	Poller *Poller

	mu      sync.Mutex
	pending map[string]*atomic.Bool
}

// Heed has the object of the pass in ctx woken after the key's next Raise. Call it before reading what the key stands for.
func (s *Signals) Heed(ctx context.Context, key string) {
	group, ok := ctx.Value(groupKey{}).(*Group)
	if !ok {
		return
	}
	raised := s.flag(key)
	group.mu.Lock()
	defer group.mu.Unlock()
	group.signals = append(group.signals, raised)
}

func (s *Signals) flag(key string) *atomic.Bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pending == nil {
		s.pending = map[string]*atomic.Bool{}
	}
	if s.pending[key] == nil {
		s.pending[key] = &atomic.Bool{}
	}
	return s.pending[key]
}

// Raise wakes the objects that heed the key.
func (s *Signals) Raise(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if raised := s.pending[key]; raised != nil {
		raised.Store(true)
		delete(s.pending, key)
		if s.Poller != nil {
			s.Poller.nudge()
		}
	}
}

// signalled reports whether a signal that the group heeds has been raised.
func (g *Group) signalled() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.ContainsFunc(g.signals, (*atomic.Bool).Load) || slices.ContainsFunc(g.parts, (*Group).signalled)
}
