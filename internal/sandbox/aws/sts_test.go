package aws_test

import (
	"errors"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"

	"github.com/capstan-infra/capstan/internal/sandbox/aws"
)

// assume returns a client with the role's session, or else the error's code.
func assume(from *sts.Client, arn, externalID string, seconds int32) (*sts.Client, string) {
	in := &sts.AssumeRoleInput{RoleArn: &arn, RoleSessionName: sdk.String("test"), DurationSeconds: &seconds}
	if externalID != "" {
		in.ExternalId = &externalID
	}
	out, err := from.AssumeRole(ctx, in)
	if err != nil {
		return nil, codeOrText(err)
	}
	options, keys := from.Options(), out.Credentials
	options.Credentials = credentials.NewStaticCredentialsProvider(*keys.AccessKeyId, *keys.SecretAccessKey, *keys.SessionToken)
	return sts.New(options), ""
}

// accountOf returns the caller's account, or else the error's code.
func accountOf(caller *sts.Client) string {
	out, err := caller.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return codeOrText(err)
	}
	return *out.Account
}

func codeOrText(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	return err.Error()
}

func TestRolesAndKeys(t *testing.T) {
	const undefined = "arn:aws:iam::123456789012:role/any"
	w := newWorld(t, aws.Options{})
	want := func(what, got, want string) {
		t.Helper()
		if got != want {
			t.Fatalf("%s: got %q, want %q", what, got, want)
		}
	}
	jump, code := assume(w.sts, undefined, "", 43200)
	want("a role that nobody defined", code, "")
	want("its account", accountOf(jump), "123456789012")

	other := w.cloud.Account("other")
	guarded := other.AddRole("guarded", aws.Role{Trusted: []string{undefined}, ExternalID: "agreed", MaxDuration: 2 * time.Hour})
	_, code = assume(w.sts, guarded, "agreed", 900)
	want("an untrusted caller", code, "AccessDenied")
	_, code = assume(jump, guarded, "guessed", 900)
	want("a wrong external ID", code, "AccessDenied")
	_, code = assume(jump, guarded, "agreed", 3601)
	want("a long chained session", code, "ValidationError")
	_, code = assume(w.sts, other.AddRole("brief", aws.Role{Trusted: []string{w.account.ID()}}), "", 3601)
	want("a session beyond the role's limit", code, "ValidationError")
	session, code := assume(jump, guarded, "agreed", 900)
	want("a chain", code, "")
	want("the chain's account", accountOf(session), other.ID())
	w.elapsed.Add(int64(900 * time.Second))
	want("an ended session", accountOf(session), "ExpiredToken")

	other.AddKey("second")
	want("a second key", accountOf(w.as("second").sts), other.ID())
	w.cloud.Revoke("second")
	want("a revoked key", accountOf(w.as("second").sts), "InvalidClientTokenId")
	want("the first key", accountOf(w.as("other").sts), other.ID())
}
