package client

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/pace"
)

// keepOperation is how long an operation is remembered.
const keepOperation = 2 * time.Hour

// operations remember the last long operation on each resource. One is asked about only when it may have failed, since
// only it tells why. Losing them costs one repeated write.
type operations struct {
	// retry is how long a failed write is not repeated.
	retry time.Duration

	mu   sync.Mutex
	last map[string]*operation
}

type operation struct {
	method, url string

	turn     pace.Turn
	finished bool
	// due is when it may be asked about again or, after a failure, repeated.
	due     time.Time
	failure error
}

func operationOf(reply *answer) string {
	if reply.status == http.StatusAccepted {
		return cmp.Or(reply.header.Get("Azure-AsyncOperation"), reply.header.Get("Location"))
	}
	return reply.header.Get("Azure-AsyncOperation")
}

func (o *operations) of(id string) *operation {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.last[strings.ToLower(id)]
}

func (o *operations) remember(id string, op *operation) {
	id = strings.ToLower(id)
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.last == nil {
		o.last = map[string]*operation{}
	}
	o.last[id] = op
	time.AfterFunc(keepOperation, func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		if o.last[id] == op {
			delete(o.last, id)
		}
	})
}

// write sends a write, unless one like it is still under way or has just failed.
func (s *Subscription) write(ctx context.Context, id string, r request) (*answer, error) {
	if last := s.operations.of(id); last != nil && (last.method == http.MethodDelete) == (r.method == http.MethodDelete) {
		if err := s.holdBack(ctx, id, last); err != nil {
			return nil, err
		}
	}
	reply, err := s.send(ctx, r)
	if err == nil {
		address := operationOf(reply)
		s.operations.remember(id, &operation{method: r.method, url: address, finished: address == ""})
	}
	return reply, err
}

func (s *Subscription) holdBack(ctx context.Context, id string, op *operation) error {
	release, err := op.turn.Take(ctx)
	if err != nil {
		return err
	}
	defer release()
	switch err := s.ask(ctx, op); {
	case err != nil:
		return err
	case !op.finished:
		return engine.Wait("Azure is still at work on %s", NameOf(id)).For(max(time.Until(op.due), busyRetry))
	case op.failure != nil && time.Now().Before(op.due):
		return op.failure
	default:
		return nil
	}
}

// Failure returns why the last operation that this process began on a resource failed, or nil. Call it for a resource
// whose state is Failed.
func (s *Subscription) Failure(ctx context.Context, id string) error {
	op := s.operations.of(id)
	if op == nil {
		return nil
	}
	release, err := op.turn.Take(ctx)
	if err != nil {
		return nil
	}
	defer release()
	if !op.finished {
		op.due = time.Time{} // The resource shows that the operation is over, whatever its last Retry-After said.
	}
	_ = s.ask(ctx, op) // Without an answer, no failure is known.
	return op.failure
}

// ask brings an operation up to date, if Retry-After allows. It needs the operation's turn.
func (s *Subscription) ask(ctx context.Context, op *operation) error {
	if op.finished || time.Now().Before(op.due) {
		return nil
	}
	var result struct {
		Status string
		Error  fault
	}
	reply, err := s.send(ctx, request{method: http.MethodGet, url: op.url})
	switch {
	case IsNotFound(err), engine.HasReason(err, engine.ReasonPermission): // It has expired, or is not ours to see.
		op.finished = true
		return nil
	case err != nil && engine.Classify(err).Class != engine.Blocked:
		return err
	case err != nil: // An operation that is polled at its Location fails like a call.
		op.finished, op.failure = true, err
	default:
		_ = reply.decode(&result) // A Location's answer may have no body.
		state := Head{State: result.Status}
		op.finished, op.due = reply.status != http.StatusAccepted && !state.Busy(), time.Now().Add(retryAfter(reply))
		if Same(result.Status, "Failed") { // One that was canceled gave way to a later write, and may be repeated.
			op.failure = result.Error.classify(http.StatusBadRequest, true)
		}
	}
	if op.failure != nil {
		op.due = time.Now().Add(s.operations.retry)
	}
	return nil
}
