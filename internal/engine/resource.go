// Package engine brings a graph of cloud resources to its wanted state, and keeps each of them exactly one through
// crashes, lost replies and lagging reads. It knows no cloud and no Kubernetes.
package engine

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/capstan-infra/capstan/internal/lists"
)

// Resource is one wanted cloud resource. T is what the cloud says about it.
type Resource[T any] interface {
	// Needs lists the references that the other methods read. While a graph is destroyed they may be zero.
	Needs() []Dependency
	Traits() Traits
	// Observe returns the resource with self.ID, and any others that carry self's claim and key.
	Observe(ctx context.Context, self Self) ([]Found[T], error)
	// Create makes the resource with one call. All further settings are left to Diff.
	Create(ctx context.Context, self Self) (Found[T], error)
	// Diff compares, without I/O. The changes are applied in order, up to the first that fails.
	Diff(self Self, have Found[T]) []Change
	// Delete returns nil once the resource is gone, a Wait error while it is going, and ErrMissing if the cloud denies having it.
	Delete(ctx context.Context, self Self, have Found[T]) error
}

// Keeper is a Resource that is not always for the engine to delete. What it keeps costs no write and no event, and is
// not waited for while it goes. Where the user must be told, or only the cloud's answer decides, Delete returns Leave.
type Keeper[T any] interface {
	// Keeps reports, without I/O, that there is nothing to take back, so the resource is only forgotten.
	Keeps(self Self, have Found[T]) bool
}

// Traits tell the engine how to treat a resource. The zero value suits one that has no client token.
type Traits struct {
	// ID names a resource that exists already, though the ledger may not know it.
	ID string
	// Choice holds what lookups decided for the create. The first try stores it, and Create reads it back with Chosen.
	Choice json.RawMessage
	// Part means that the resource lives inside another, like a rule or a listener. There cannot be two, so its
	// absence is believed at once.
	Part bool
	// Inseparable marks a Part that goes with its whole, like a setting. It is neither recorded nor deleted.
	Inseparable bool
	// Named means that the client chooses the ID and that reads are current. A repeated create makes no second
	// resource, and absence is believed at once, except when a create may still land after a deletion.
	Named bool
	// Repeatable means that a repeated create makes no second resource, so a retry need not wait out a doubt.
	Repeatable bool
	// Unreadable means that the resource cannot be observed, so Observe repeats its record. If an attempt is open,
	// it is deleted unseen.
	Unreadable bool
	// Irreplaceable, if set, means that the resource is never made a second time. It tells the user the way out.
	Irreplaceable string
	// Unwanted asks for the resource to be deleted.
	Unwanted bool
	// Routine makes all of the resource's changes so; see Change.
	Routine bool
	// Vital means that the object is of no use without the resource, so it is not ready while a takeover holds the create.
	Vital bool
	// Marks are our members of sets that others also write to, such as tag keys. They are recorded before they are
	// applied, so that Self.Dropped knows what to take back.
	Marks []string
	// Milestones means that the marks tell how far a job has got, so one that is dropped need not outlast a lost answer.
	Milestones bool
	// Memo stands for settings that cannot be read back. It is recorded once the resource has been brought in line.
	Memo string
}

// Phase is where a resource is in its life.
type Phase int

const (
	// Ready means usable.
	Ready Phase = iota
	// Pending means that the cloud will move it on.
	Pending
	// Stalled means that it exists, is not usable, and stays so until someone acts.
	Stalled
	// Deleting means that it is on its way out.
	Deleting
	// Gone means that the cloud still lists it, but it is no more.
	Gone
)

// Found is a resource as the cloud shows it.
type Found[T any] struct {
	ID    string
	Phase Phase
	// State is the cloud's word for a phase other than Ready, with its explanation if it has one.
	State string
	// Inherited is set if the resource does not carry the object's claim.
	Inherited bool
	Value     T
}

// Self is a resource's identity and history.
type Self struct {
	Claim, Owner, Key string
	Review
	Record
}

// Token returns the client token of the current attempt. It starts with the claim.
func (s Self) Token() string {
	key := sha256.Sum256([]byte(s.Key))
	return fmt.Sprintf("%s-%x-%d", s.Claim, key[:8], s.Attempt)
}

// Dropped returns the recorded marks that are not among the wanted ones.
func (s Self) Dropped(wanted []string) []string { return lists.Without(s.Marks, wanted) }

// Unapplied reports whether the settings behind memo have yet to be written. An inherited resource keeps those that it
// came with until they are edited.
func (s Self) Unapplied(memo string) bool {
	return s.Memo != memo && (s.Memo != "" || !s.Inherited && !s.first)
}

// Binds reports whether the settings behind memo, which can be read back, are to be compared: always on what Capstan
// made, and else in a takeover or upon an edit.
func (s Self) Binds(memo string) bool { return !s.Inherited || s.Reviewing || s.Unapplied(memo) }
