package client

import (
	"errors"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/smithy-go"

	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

func TestIdentitiesShareOnlyTheirAccountsLimits(t *testing.T) {
	cloud, err := sandbox.New(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(cloud)
	defer server.Close()
	pool := &Pool{Config: aws.Config{BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("own", "secret", "")}}
	open := func(identity Identity, region string) *Session {
		s := pool.Session(identity, region)
		if _, err := s.Number(t.Context(), true); err != nil {
			t.Fatal(err)
		}
		return s
	}
	static := func(key string) Identity {
		return Identity{Name: "static", Keys: &Keys{AccessKeyID: key, SecretAccessKey: "secret"}}
	}
	own := open(Identity{Name: "own"}, "us-east-1")
	role := open(Identity{Name: "role", Roles: []Role{{ARN: cloud.Account("own").AddRole("a", sandbox.Role{})}}}, "us-east-1")
	for _, c := range []struct {
		name   string
		other  *Session
		shares bool
	}{
		{"a role in the account", role, true},
		{"keys of the account", open(static("own"), "us-east-1"), true},
		{"keys of another account", open(static("other"), "us-east-1"), false},
		{"another region", open(Identity{Name: "own"}, "eu-west-1"), false},
	} {
		if shares := c.other.signer.limits.Load() == own.signer.limits.Load(); shares != c.shares || c.other.account == own.account {
			t.Errorf("%s: shares the limits: %t, and the Account: %t", c.name, shares, c.other.account == own.account)
		}
	}
	if open(Identity{Name: "own"}, "us-east-1") != own {
		t.Error("an unchanged identity got a new session")
	}
	if pool.Forget("role"); len(pool.sessions) != 3 {
		t.Errorf("%d sessions are kept, want 3: replaced and forgotten ones must go", len(pool.sessions))
	}
}

func TestKeysAreTakenOutOfErrors(t *testing.T) {
	const id, token = "AKIAEXAMPLEEXAMPLE00", "token-of-the-session"
	s := newSigner(credentials.NewStaticCredentialsProvider(id, "secret", token))
	if _, err := s.Retrieve(t.Context()); err != nil {
		t.Fatal(err)
	}
	failed := classify(call{action: "DescribeVpcs"}, &smithy.GenericAPIError{Code: "IncompleteSignature", Message: "Credential=" + id + ", " + token})
	s.review(failed)
	if _, ok := errors.AsType[smithy.APIError](failed); !ok || strings.Contains(failed.Error(), id) || strings.Contains(failed.Error(), token) {
		t.Errorf("got %v", failed)
	}
}
