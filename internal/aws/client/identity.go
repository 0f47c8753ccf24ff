package client

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/aws-sdk-go-v2/service/sts/types"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/batch"
	"github.com/capstan-infra/capstan/internal/lists"
)

const (
	// renewAhead is how long before its end a role's session is replaced. The shortest lasts 15 minutes.
	renewAhead = 5 * time.Minute
	// numberTimeout and numberRetry bound what a network without a way to STS costs.
	numberTimeout = 10 * time.Second
	numberRetry   = 10 * time.Minute
)

// Identity is a way to credentials: keys, and the roles that are assumed from them, in order.
type Identity struct {
	// Name stays the same when the rest changes.
	Name string
	// Keys are nil for the process's own credentials.
	Keys  *Keys
	Roles []Role
	// Endpoints outrank the pool's.
	Endpoints Endpoints
}

// Keys are an access key. They must never be printed.
type Keys struct{ AccessKeyID, SecretAccessKey, SessionToken string }

// Role is an IAM role, and the terms of its sessions. Unset ones take the SDK's defaults.
type Role struct {
	ARN, SessionName, ExternalID, Policy string
	PolicyARNs                           []string
	Duration                             time.Duration
}

// account returns nothing for a malformed ARN, which STS will refuse.
func (r Role) account() string {
	parsed, _ := arn.Parse(r.ARN)
	return parsed.AccountID
}

func (r Role) assumedBy(source *sts.Client) aws.CredentialsProvider {
	provider := stscreds.NewAssumeRoleProvider(source, r.ARN, func(o *stscreds.AssumeRoleOptions) {
		o.RoleSessionName, o.Duration, o.ExternalID, o.Policy = r.SessionName, r.Duration, engine.Optional(r.ExternalID), engine.Optional(r.Policy)
		o.PolicyARNs = lists.Each(r.PolicyARNs, func(arn string) types.PolicyDescriptorType { return types.PolicyDescriptorType{Arn: &arn} })
	})
	return aws.NewCredentialsCache(aws.CredentialsProviderFunc(func(ctx context.Context) (aws.Credentials, error) {
		session, err := provider.Retrieve(ctx)
		if err != nil {
			return session, newNoCredentials("assume role "+r.ARN, err)
		}
		return session, nil
	}), func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = renewAhead })
}

// accountNumber is the number of a session's AWS account, which STS is asked for unless a role's ARN tells it.
type accountNumber struct {
	sts     *sts.Client
	learned func(string)
	// asking remembers nothing; it lets callers share a question.
	asking batch.Cache[string]

	mu     sync.Mutex
	value  string
	failed time.Time
}

func (n *accountNumber) get(ctx context.Context, needed bool) (string, error) {
	n.mu.Lock()
	value, failed := n.value, n.failed
	n.mu.Unlock()
	if value != "" || !needed && time.Since(failed) < numberRetry {
		return value, nil
	}
	value, err := n.asking.Get(ctx, "", n.ask)
	if err != nil && (needed || reachedSTS(err)) {
		return "", fmt.Errorf("ask STS whose credentials these are: %w", err)
	}
	return value, nil
}

func (n *accountNumber) ask(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, numberTimeout)
	defer cancel()
	caller, err := n.sts.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err == nil {
		n.learned(aws.ToString(caller.Account))
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case err == nil:
		n.value = aws.ToString(caller.Account)
	case engine.Classify(err).Class == engine.Unknown:
		n.failed, err = time.Now(), &engine.Error{Class: engine.Transient, Err: err}
	case !reachedSTS(err):
		n.failed = time.Now()
	}
	return n.value, err
}

// reachedSTS reports whether a failure shows that there is a way to the number. Going on without it would then only leave
// new resources untied to their account.
func reachedSTS(err error) bool {
	return engine.HasReason(err, engine.ReasonCredentials) || engine.Classify(err).Class == engine.Throttled
}
