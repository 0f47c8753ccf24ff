package engine

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Class says what an error means for the next try. Later classes are graver.
type Class int

const (
	// Waiting means that the cloud is still at work.
	Waiting Class = iota + 1
	// Throttled means that the call was turned away unread.
	Throttled
	// Transient means that the call had no effect and may work later.
	Transient
	// Unknown means that a write may or may not have taken effect.
	Unknown
	// Denied means that the user must fix credentials or permissions. It says nothing about the request itself.
	Denied
	// Blocked means that the user must act: the request, or the state of the cloud, is at fault.
	Blocked
)

// NeedsUser reports whether time alone is unlikely to cure the error.
func (c Class) NeedsUser() bool { return c >= Denied }

// Error is an error with a class.
type Error struct {
	Class Class
	// Reason is a CamelCase word for conditions. It may be empty.
	Reason string
	// After is when another try makes sense, if that is known.
	After time.Duration
	Err   error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Reasons that the engine and all clouds share.
const (
	ReasonGone        = "Gone"
	ReasonStalled     = "Stalled"
	ReasonImmutable   = "CannotChangeInPlace"
	ReasonClaimed     = "ClaimedByAnother"
	ReasonInUse       = "DependencyInUse"
	ReasonDependency  = "WaitingForDependency"
	ReasonNoCapacity  = "NoCapacity"
	ReasonCredentials = "CredentialsUnusable"
	ReasonPermission  = "PermissionDenied"
	ReasonQuota       = "QuotaExceeded"
	// ReasonTokenUsed means that an earlier try with the same client token took effect.
	ReasonTokenUsed = "TokenUsed"

	reasonLeft = "Left"
)

// Bug returns the error for what cannot happen.
func Bug(what string) error {
	return Block("InternalError", "this is a bug in Capstan, please report it: %s", what)
}

// Wait returns an error of class Waiting.
func Wait(format string, args ...any) *Error {
	return &Error{Class: Waiting, Err: fmt.Errorf(format, args...)}
}

// Block returns an error of class Blocked.
func Block(reason, format string, args ...any) *Error {
	return &Error{Class: Blocked, Reason: reason, Err: fmt.Errorf(format, args...)}
}

// Leave is what Delete returns for a resource that is to stay in the cloud. It is forgotten, and the user is told why.
func Leave(format string, args ...any) *Error { return Block(reasonLeft, format, args...) }

// ErrMissing is what Delete returns if the cloud says that it has no such resource. The engine knows whether to believe that.
var ErrMissing = errors.New("the cloud has no such resource")

// For sets when to try again.
func (e *Error) For(d time.Duration) *Error {
	e.After = d
	return e
}

// Because sets the reason.
func (e *Error) Because(reason string) *Error {
	e.Reason = reason
	return e
}

// Classify returns err, with its whole message, under the class of its cause, or nil for nil.
// An error without a class counts as Unknown, which is the one guess that cannot make a duplicate.
func Classify(err error) *Error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*Error](err); ok {
		return &Error{Class: cause.Class, Reason: cause.Reason, After: cause.After, Err: err}
	}
	return &Error{Class: Unknown, Err: err}
}

// HasReason reports whether err carries the reason.
func HasReason(err error, reason string) bool {
	return err != nil && Classify(err).Reason == reason
}

// Some lists names for a message, and counts those that would make it too long.
func Some(names []string) string {
	const most = 10
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
