package azure

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// armError is an error as ARM words it.
type armError struct {
	Code    string      `json:"code"`
	Message string      `json:"message"`
	Details []*armError `json:"details,omitempty"`

	status     int
	retryAfter time.Duration
}

func (e *armError) Error() string { return e.Code + ": " + e.Message }

// because adds an inner error with this code.
func (e *armError) because(code string) *armError {
	e.Details = append(e.Details, &armError{Code: code, Message: e.Message})
	return e
}

// refuse returns an error with any status.
func refuse(status int, code, format string, args ...any) *armError {
	return &armError{Code: code, Message: fmt.Sprintf(format, args...), status: status}
}

// invalid returns an error with status 400.
func invalid(code, format string, args ...any) error {
	return refuse(http.StatusBadRequest, code, format, args...)
}

// conflict returns an error with status 409.
func conflict(code, format string, args ...any) error {
	return refuse(http.StatusConflict, code, format, args...)
}

// notFound returns an error with status 404.
func notFound(code, format string, args ...any) error {
	return refuse(http.StatusNotFound, code, format, args...)
}

// asARMError returns the first ARM error within err, so hooks may join their checks with errors.Join or cmp.Or.
func asARMError(err error) *armError {
	if known, ok := errors.AsType[*armError](err); ok {
		return known
	}
	return refuse(http.StatusInternalServerError, "InternalServerError", "%v", err)
}

// oneOf refuses a value that an enumeration lacks, since the SDK's models take any string. Nil passes.
func oneOf[E ~string](field string, given *E, allowed []E) error {
	if given == nil || slices.ContainsFunc(allowed, func(e E) bool { return strings.EqualFold(string(e), string(*given)) }) {
		return nil
	}
	return invalid("InvalidParameter", "The value '%s' of parameter '%s' is not allowed. Allowed values are %v.", *given, field, allowed)
}
