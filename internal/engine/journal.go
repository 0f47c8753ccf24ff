package engine

import (
	"context"
	"sync"
	"time"
)

// waveLinger lets creates that become possible together share one write of the ledger.
const waveLinger = 5 * time.Millisecond

// journal shares a ledger among the branches of a pass, and stores it.
type journal struct {
	Pass

	mu sync.Mutex // guards Ledger and passing
	// passing holds the records of inseparable parts, which last only for the pass.
	passing map[string]Record

	saving sync.Mutex // guards the fields below, and orders the writes
	saved  string
	proven bool // a Save in this pass has shown that the ledger was current
	broken error
}

func (j *journal) self(key string) Self {
	j.mu.Lock()
	defer j.mu.Unlock()
	return Self{Claim: j.Ledger.Claim, Owner: j.Ledger.Owner, Key: key, Review: j.Ledger.Hold.Review(key), Record: j.recordsOf(key)[key]}
}

func (j *journal) edit(key string, change func(*Record)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	records := j.recordsOf(key)
	record := records[key]
	change(&record)
	records[key] = record
}

// recordsOf returns the map that holds a key's record. It needs the lock.
func (j *journal) recordsOf(key string) map[string]Record {
	if _, ok := j.passing[key]; ok {
		return j.passing
	}
	return j.Ledger.Resources
}

// keepOut sees to it that a key's record is never stored.
func (j *journal) keepOut(key string) {
	j.retire(key)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.passing[key] = Record{}
}

// unhold takes a key that has nothing to compare out of a takeover.
func (j *journal) unhold(key string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.Ledger.Hold.forget(key)
}

// open records that a create is about to be sent. A retry keeps its attempt's number.
func (j *journal) open(key string, choice []byte) {
	j.edit(key, func(r *Record) {
		if r.Attempt == 0 {
			r.Attempt = j.Ledger.Retired + 1
		}
		r.Choice, r.Retried, r.Open, r.Doubted = choice, r.Open, true, time.Time{}
	})
}

// retire forgets a resource, and sees to it that its token is never used again.
func (j *journal) retire(key string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.Ledger.Retired = max(j.Ledger.Retired, j.Ledger.Resources[key].Attempt)
	delete(j.Ledger.Resources, key)
}

// beforeWrite must pass before any write to the cloud. It stores what the write relies on, and stops a pass that
// started from an outdated ledger.
func (j *journal) beforeWrite(ctx context.Context) error {
	time.Sleep(waveLinger)
	return j.flush(ctx, true)
}

func (j *journal) flush(ctx context.Context, prove bool) error {
	j.saving.Lock()
	defer j.saving.Unlock()
	j.mu.Lock()
	value := j.Ledger.String()
	j.mu.Unlock()
	if j.broken == nil && !j.DryRun && (value != j.saved || prove && !j.proven) {
		if err := j.Save(ctx, value); err != nil {
			j.broken = &Error{Class: Transient, Err: err}
		}
		j.saved, j.proven = value, true
	}
	return j.broken
}

// mayLandFor returns how much longer an update that got no clear answer may take effect.
func (j *journal) mayLandFor(key string) time.Duration {
	return j.self(key).Unanswered.Add(j.Settle).Sub(j.Now())
}
