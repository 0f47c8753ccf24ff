package aws

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// apiError is a refusal in AWS's terms.
type apiError struct {
	code, message string
	status        int
}

func (e *apiError) Error() string { return e.code + ": " + e.message }

// statuses lists the codes that do not arrive as HTTP 400.
var statuses = map[string]int{
	"AccessDenied":                 http.StatusForbidden,
	"MissingAuthenticationToken":   http.StatusForbidden,
	"UnauthorizedOperation":        http.StatusForbidden,
	"InsufficientAddressCapacity":  http.StatusInternalServerError,
	"InsufficientHostCapacity":     http.StatusInternalServerError,
	"InsufficientInstanceCapacity": http.StatusInternalServerError,
	"NoSuchBucket":                 http.StatusNotFound,
	"NoSuchKey":                    http.StatusNotFound,
	"BucketNotEmpty":               http.StatusConflict,
	"BucketAlreadyOwnedByYou":      http.StatusConflict,
	"SlowDown":                     http.StatusServiceUnavailable,
	"InternalServerError":          http.StatusInternalServerError,
	"InternalError":                http.StatusInternalServerError,
	"InternalFailure":              http.StatusInternalServerError,
	"InternalServiceError":         http.StatusInternalServerError,
	"RequestLimitExceeded":         http.StatusServiceUnavailable,
	"ServiceUnavailable":           http.StatusServiceUnavailable,
	"Unavailable":                  http.StatusServiceUnavailable,
}

func refuse(code, format string, args ...any) error {
	return &apiError{code: code, message: fmt.Sprintf(format, args...)}
}

// check refuses unless ok holds. cmp.Or picks the first refusal among several.
func check(ok bool, code, format string, args ...any) error {
	if ok {
		return nil
	}
	return refuse(code, format, args...)
}

// tryEach serves a call that answers 200 and lists its failures by item.
func tryEach(c *call, ids []string, try func(id string) error) (succeeded []string, failed []reply) {
	for _, id := range distinct(ids) {
		if err := try(id); err != nil {
			refusal := c.explain(err)
			failed = append(failed, reply{"resourceId": id, "error": reply{"code": refusal.code, "message": refusal.message}})
		} else {
			succeeded = append(succeeded, id)
		}
	}
	return succeeded, failed
}

// valid refuses with the service's code for a bad value unless ok holds.
func (c *call) valid(ok bool, format string, args ...any) error {
	return check(ok, c.service.invalid, format, args...)
}

func (c *call) required(name string, given bool) error {
	return check(given, c.service.missing, "The request must contain the parameter %s", name)
}

// oneOf accepts the allowed values and an absent one.
func (c *call) oneOf(name, value string, allowed ...string) error {
	return c.valid(value == "" || slices.Contains(allowed, value),
		"Value (%s) for parameter %s is invalid. Use one of: %s", value, name, strings.Join(allowed, ", "))
}

// within accepts the values from low to high and an absent (zero) one.
func (c *call) within(name string, value, low, high int) error {
	return c.valid(value == 0 || low <= value && value <= high,
		"Value (%d) for parameter %s is invalid. It must be from %d to %d", value, name, low, high)
}
