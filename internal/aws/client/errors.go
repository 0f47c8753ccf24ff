package client

import (
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/capstan-infra/capstan/internal/engine"
)

// failure is a failed try, in words that stay the same from one try to the next.
type failure struct {
	message string
	repeat  bool
	cause   error
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.cause }

// verdict is what an error code means.
type verdict struct {
	class  engine.Class
	reason string
	wayOut string
}

var verdicts = []struct {
	verdict
	codes []string
}{
	{verdict{engine.Unknown, engine.ReasonTokenUsed, "an earlier try took effect"}, []string{"IdempotentParameterMismatch"}},
	{verdict{engine.Transient, "", ""}, []string{"RequestExpired", "RequestTimeTooSkewed", "PriorRequestNotComplete", "ResourceContention"}},
	{verdict{engine.Denied, engine.ReasonPermission, "allow this action in the identity's IAM policy"}, []string{
		"UnauthorizedOperation", "AccessDenied", "AccessDeniedException", "OptInRequired", "Blocked", "PendingVerification",
	}},
	{verdict{engine.Denied, engine.ReasonCredentials, "check the identity's credentials"}, []string{
		"AuthFailure", "ExpiredToken", "ExpiredTokenException", "InvalidClientTokenId", "SignatureDoesNotMatch",
		"UnrecognizedClientException", "InvalidSignatureException", "InvalidAccessKeyId",
	}},
	// Some of these come with status 500, though they prove that nothing was made.
	{verdict{engine.Blocked, engine.ReasonNoCapacity, "try another zone, subnet or instance type"}, []string{
		"InsufficientInstanceCapacity", "InsufficientHostCapacity", "InsufficientReservedInstanceCapacity", "InsufficientCapacity",
		"InsufficientFreeAddressesInSubnet", "InsufficientAddressCapacity", "InsufficientVolumeCapacity", "Unsupported",
	}},
	{verdict{engine.Blocked, engine.ReasonInUse, ""}, []string{"DependencyViolation", "ResourceInUse", "InvalidIPAddress.InUse", "ExistingVpcEndpointConnections"}},
}

// classify says, once and for all callers, what a failed try means.
func classify(c call, err error) *engine.Error {
	v, message := verdict{class: engine.Unknown}, err.Error()
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		v = judge(api.ErrorCode(), statusOf(err))
		// The encoded part differs on every try, and would rewrite the condition each time.
		text, _, _ := strings.Cut(api.ErrorMessage(), " Encoded authorization failure message")
		message = api.ErrorCode() + ": " + text
	} else if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		v.class, message = engine.Transient, op.Error()
	}
	if v.class == engine.Unknown && c.reads() {
		v.class = engine.Transient
	}
	if v.wayOut != "" {
		message += " (" + v.wayOut + ")"
	}
	// A resource that was made a moment ago may be unknown to the call that builds on it.
	lagging := IsNotFound(err) && c.startsWith("Create", "Attach", "Associate", "Authorize", "Modify", "Run", "Add")
	repeat := v.class == engine.Throttled || v.class == engine.Transient || lagging
	return &engine.Error{Class: v.class, Reason: v.reason, Err: &failure{message: message, repeat: repeat, cause: err}}
}

func judge(code string, status int) verdict {
	for _, v := range verdicts {
		if slices.Contains(v.codes, code) {
			return v.verdict
		}
	}
	_, throttled := retry.DefaultThrottleErrorCodes[code]
	switch {
	case throttled || status == http.StatusTooManyRequests:
		return verdict{class: engine.Throttled}
	case status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		return verdict{class: engine.Unknown}
	case strings.HasSuffix(code, "LimitExceeded") || strings.HasPrefix(code, "TooMany"):
		return verdict{engine.Blocked, engine.ReasonQuota, "free some, or have the quota raised"}
	default:
		return verdict{class: engine.Blocked}
	}
}

func statusOf(err error) int {
	if reply, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && reply.Response != nil && reply.Response.Response != nil {
		return reply.HTTPStatusCode()
	}
	return 0
}

func codeOf(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode()
	}
	return ""
}

// HasCode reports whether err is an AWS error with one of the codes.
func HasCode(err error, codes ...string) bool { return slices.Contains(codes, codeOf(err)) }

// IsNotFound reports whether AWS does not know something that the request named.
func IsNotFound(err error) bool {
	return strings.Contains(codeOf(err), "NotFound") || strings.HasPrefix(codeOf(err), "NoSuch")
}

// IsInvalid reports whether AWS found fault with the request itself, so that only another request can succeed.
func IsInvalid(err error) bool {
	return strings.HasPrefix(codeOf(err), "InvalidParameter") || strings.HasSuffix(codeOf(err), ".Malformed") ||
		HasCode(err, "MissingParameter", "InvalidServiceName", "InvalidSubnet", "PrefixListMaxEntriesExceeded")
}

// Ignore returns nil for an error with one of the codes.
func Ignore(err error, codes ...string) error {
	if HasCode(err, codes...) {
		return nil
	}
	return err
}

// IgnoreNotFound returns nil for an error that IsNotFound.
func IgnoreNotFound(err error) error {
	if IsNotFound(err) {
		return nil
	}
	return err
}

// Err drops the reply of an SDK call.
func Err[Reply any](_ Reply, err error) error { return err }
