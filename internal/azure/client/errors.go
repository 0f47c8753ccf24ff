package client

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/capstan-infra/capstan/internal/engine"
)

// busyRetry is when a write that met another operation is tried again.
const busyRetry = time.Second

// fault is ARM's error.
type fault struct {
	Code, Message string
	Details       []fault
	status        int
}

// correlation matches what differs from one try to the next, and would rewrite a condition each time.
var correlation = regexp.MustCompile(`(?is)\s*(trace id|correlation id|request id|operation id|timestamp)\s*:.*`)

func (f *fault) Error() string {
	text := f.Code + ": " + correlation.ReplaceAllString(f.Message, "")
	for _, detail := range f.Details {
		if !strings.HasPrefix(detail.Message, "{") { // Compute puts its counters there.
			text += "; " + detail.Error()
		}
	}
	return text
}

func (f fault) has(codes ...string) bool {
	return slices.ContainsFunc(codes, func(code string) bool { return Same(code, f.Code) }) ||
		slices.ContainsFunc(f.Details, func(detail fault) bool { return detail.has(codes...) })
}

// classify says, once and for all callers, what a refusal means.
func (f fault) classify(status int, write bool) *engine.Error {
	f.status = status
	as := func(class engine.Class, reason, wayOut string) *engine.Error {
		if wayOut == "" {
			return &engine.Error{Class: class, Reason: reason, Err: &f}
		}
		return &engine.Error{Class: class, Reason: reason, Err: fmt.Errorf("%w (%s)", &f, wayOut)}
	}
	switch {
	case f.has("AnotherOperationInProgress", "RetryableError", "RetryableErrorDueToAnotherOperation", "ReferencedResourceNotProvisioned", "PrincipalNotFound"):
		return as(engine.Waiting, "", "").For(busyRetry)
	case f.has("NicReservedForAnotherVm", "ResourceGroupBeingDeleted"):
		return as(engine.Waiting, "", "").For(10 * busyRetry)
	case status == http.StatusTooManyRequests:
		return as(engine.Throttled, "", "")
	case status == http.StatusPreconditionFailed:
		return as(engine.Transient, "", "someone else wrote it first; it is read again")
	case status == http.StatusUnauthorized:
		return as(engine.Denied, engine.ReasonCredentials, "check the identity's tenant and credentials")
	case status == http.StatusForbidden && !f.has("RequestDisallowedByPolicy"):
		return as(engine.Denied, engine.ReasonPermission, "give the identity a role that allows this")
	case (status >= http.StatusInternalServerError || status == http.StatusRequestTimeout) && write:
		return as(engine.Unknown, "", "")
	case status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		return as(engine.Transient, "", "")
	case strings.Contains(f.Code, "InUse") || strings.Contains(f.Code, "CannotBeDeleted") || f.has("CannotDeleteResource", "ResourceGroupDeletionBlocked"):
		return as(engine.Blocked, engine.ReasonInUse, "")
	case strings.Contains(f.Code, "AllocationFailed") || strings.HasPrefix(f.Code, "Overconstrained") || f.has("SkuNotAvailable"):
		return as(engine.Blocked, engine.ReasonNoCapacity, "try another zone or size")
	case strings.Contains(f.Code, "Quota") || strings.HasSuffix(f.Code, "LimitExceeded") || strings.HasSuffix(f.Code, "LimitReached"):
		return as(engine.Blocked, engine.ReasonQuota, "free some, or have the quota raised")
	case f.has("MissingSubscriptionRegistration"):
		return as(engine.Blocked, "", "register that resource provider in the subscription")
	default:
		return as(engine.Blocked, "", "")
	}
}

func refused(method string, reply *answer) *engine.Error {
	var body struct{ Error fault }
	_ = reply.decode(&body) // A proxy's answer may be no JSON.
	body.Error.Code = cmp.Or(body.Error.Code, reply.header.Get("x-ms-error-code"), http.StatusText(reply.status))
	failure := body.Error.classify(reply.status, method != http.MethodGet)
	return failure.For(cmp.Or(retryAfter(reply), failure.After))
}

// unanswered classifies a call that got no reply.
func unanswered(method string, err error) error {
	if classified, ok := errors.AsType[*engine.Error](err); ok {
		return classified
	}
	if op, ok := errors.AsType[*net.OpError](err); method == http.MethodGet || ok && op.Op == "dial" {
		return &engine.Error{Class: engine.Transient, Err: err}
	}
	return &engine.Error{Class: engine.Unknown, Err: err}
}

// IsNotFound reports whether ARM does not know something that the request named. An unknown subscription says nothing
// about its resources.
func IsNotFound(err error) bool {
	f, ok := errors.AsType[*fault](err)
	return ok && f.status == http.StatusNotFound && !f.has("SubscriptionNotFound")
}

// IgnoreNotFound returns nil for an error that IsNotFound.
func IgnoreNotFound(err error) error {
	if IsNotFound(err) {
		return nil
	}
	return err
}
