package controller

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// memory is what the controller keeps about objects between passes. Losing it costs a few calls, never correctness.
type memory struct {
	mu    sync.Mutex
	notes map[client.ObjectKey]note
}

type note struct {
	// written is the resource version after the controller's last write, and overwritten the one that it last edited.
	written, overwritten string
	// failures counts the passes that failed since the generation was last converged or new.
	failures   int
	generation int64
	// due is when the back-off from the last of them ends.
	due time.Time
	// leftAlone is the object that the log has called unserved.
	leftAlone types.UID
}

func (m *memory) edit(obj client.Object, change func(*note)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.notes == nil {
		m.notes = map[client.ObjectKey]note{}
	}
	n := m.notes[client.ObjectKeyFromObject(obj)]
	change(&n)
	m.notes[client.ObjectKeyFromObject(obj)] = n
}

func (m *memory) read(obj client.Object) note {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.notes[client.ObjectKeyFromObject(obj)]
}

func (m *memory) forget(key client.ObjectKey) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.notes, key)
}

// outdated reports whether the cache has yet to see the controller's last write to obj.
func (m *memory) outdated(obj client.Object) bool {
	order, err := resourceversion.CompareResourceVersion(obj.GetResourceVersion(), m.read(obj).written)
	return err == nil && order < 0
}

// wrote reports whether an update is the controller's own edit. If someone else's came first, the edit failed and the
// pass is repeated anyway.
func (m *memory) wrote(before, after client.Object) bool {
	return m.read(before).overwritten == before.GetResourceVersion() && after.GetGeneration() <= before.GetGeneration()+1
}
