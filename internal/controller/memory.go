package controller

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/engine"
)

// memory is what the controller keeps about objects between passes. Losing it costs a few calls, never correctness.
type memory struct {
	mu    sync.Mutex
	notes map[client.ObjectKey]note
}

type note struct {
	// written is the resource version after the controller's last write, and overwritten the one that it last edited.
	written, overwritten string
	// begun is the one that the last pass started from.
	begun string
	// failures counts the passes that failed since the generation was last converged or new.
	failures   int
	generation int64
	// due is when the back-off from the last of them ends.
	due time.Time
	// routineFrom is when a pass over the generation counts as routine. It is zero while the object is not settled.
	routineFrom time.Time
	// leftAlone is the object that the log has called unserved, and timed the one whose time to ready is known.
	leftAlone, timed types.UID
	state            state
}

func (m *memory) edit(obj client.Object, change func(*note)) {
	m.editKey(client.ObjectKeyFromObject(obj), change)
}

func (m *memory) editKey(key client.ObjectKey, change func(*note)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.notes == nil {
		m.notes = map[client.ObjectKey]note{}
	}
	n := m.notes[key]
	change(&n)
	m.notes[key] = n
}

func (m *memory) read(obj client.Object) note {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.notes[client.ObjectKeyFromObject(obj)]
}

func (m *memory) forget(key client.ObjectKey) note {
	m.mu.Lock()
	defer m.mu.Unlock()
	defer delete(m.notes, key)
	return m.notes[key]
}

// begin notes the start of a pass, and reports whether it only checks what is settled: the first since the start, or a resync.
func (m *memory) begin(obj client.Object, ledger *engine.Ledger) (routine bool) {
	m.edit(obj, func(n *note) {
		n.begun = obj.GetResourceVersion()
		if n.generation == 0 {
			if n.generation = obj.GetGeneration(); ledger.Settled() {
				n.routineFrom = time.Now()
			}
		}
		routine = n.generation == obj.GetGeneration() && !Deleting(obj) && !n.routineFrom.IsZero() && !time.Now().Before(n.routineFrom)
	})
	return routine
}

// stir makes the object's next pass urgent.
func (m *memory) stir(key client.ObjectKey) {
	m.editKey(key, func(n *note) { n.routineFrom = time.Time{} })
}

// outdated reports whether the cache has yet to see the controller's last write to obj.
func (m *memory) outdated(obj client.Object) bool {
	written := m.read(obj).written
	return written != obj.GetResourceVersion() && reaches(written, obj.GetResourceVersion())
}

// reaches reports whether a resource version is another, or a later one. It is false if either is none.
func reaches(version, other string) bool {
	order, err := resourceversion.CompareResourceVersion(version, other)
	return err == nil && order >= 0
}

// predates reports whether the controller has neither written a version of an object, nor had a pass from it.
func (m *memory) predates(key client.ObjectKey, version string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	n, known := m.notes[key]
	return known && !reaches(n.written, version) && !reaches(n.begun, version)
}

// wrote reports whether an update is the controller's own edit. If someone else's came first, the edit failed and the
// pass is repeated anyway.
func (m *memory) wrote(before, after client.Object) bool {
	return m.read(before).overwritten == before.GetResourceVersion() && after.GetGeneration() <= before.GetGeneration()+1
}
