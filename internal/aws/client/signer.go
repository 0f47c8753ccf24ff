package client

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"

	"github.com/capstan-infra/capstan/internal/engine"
)

// shortestKey is the length of AWS's shortest keys. Anything shorter is a dummy, and may be an ordinary word.
const shortestKey = 16

// expiredCodes are the services' words for a session that has ended. RequestExpired is EC2's.
var expiredCodes = []string{"ExpiredToken", "ExpiredTokenException", "RequestExpired"}

// signer is one link of an identity: its credentials, and the rate limits that its calls draw on.
type signer struct {
	provider aws.CredentialsProvider
	limits   atomic.Pointer[limits]
	latest   atomic.Pointer[aws.Credentials]
}

func newSigner(provider aws.CredentialsProvider) *signer {
	s := &signer{provider: provider}
	s.limits.Store(&limits{})
	s.latest.Store(&aws.Credentials{})
	return s
}

// Retrieve returns the credentials, or a noCredentials.
func (s *signer) Retrieve(ctx context.Context) (aws.Credentials, error) {
	credentials, err := s.provider.Retrieve(ctx)
	if err == nil {
		s.latest.Store(&credentials)
		return credentials, nil
	}
	if none, ok := errors.AsType[noCredentials](err); ok {
		return credentials, none
	}
	if ctx.Err() != nil {
		err = &engine.Error{Class: engine.Transient, Err: ctx.Err()}
	}
	return credentials, newNoCredentials("no usable AWS credentials", err)
}

// review takes keys out of the words of a failed try, and drops credentials that AWS calls expired.
func (s *signer) review(e *engine.Error) {
	failed, ok := errors.AsType[*failure](e)
	if !ok {
		return
	}
	// AWS quotes the request that it could not verify, session token and all.
	failed.message, _, _ = strings.Cut(failed.message, "\n\nThe Canonical String")
	latest := s.latest.Load()
	for _, key := range []string{latest.SessionToken, latest.SecretAccessKey, latest.AccessKeyID} {
		if len(key) >= shortestKey {
			failed.message = strings.ReplaceAll(failed.message, key, "<key>")
		}
	}
	if cache, ok := s.provider.(*aws.CredentialsCache); ok && latest.CanExpire && HasCode(e, expiredCodes...) {
		cache.Invalidate()
		e.Class, e.Reason, failed.repeat = engine.Transient, "", true
	}
}

// noCredentials is a failure to get credentials: the call that needed them was never sent. It hides its cause, lest
// STS's error code pass for an answer to that call.
type noCredentials struct{ classified *engine.Error }

func (n noCredentials) Error() string { return n.classified.Error() }
func (n noCredentials) Unwrap() error { return n.classified }

func newNoCredentials(what string, err error) noCredentials {
	cause, classified := errors.AsType[*engine.Error](err)
	if _, answered := errors.AsType[smithy.APIError](err); answered && !classified {
		cause = classify(call{action: "AssumeRole"}, err) // The SDK's default chain has an STS client of its own.
	} else if !classified {
		cause = &engine.Error{Class: engine.Denied, Err: err}
	}
	message := what + ": " + cause.Error()
	if HasCode(err, "AccessDenied") {
		message += "; the role must trust its source identity, and the external ID must match"
	}
	if cause.Class.NeedsUser() {
		return noCredentials{&engine.Error{Class: engine.Denied, Reason: engine.ReasonCredentials, Err: errors.New(message)}}
	}
	return noCredentials{&engine.Error{Class: min(cause.Class, engine.Transient), After: cause.After, Err: errors.New(message)}}
}
