package aws

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// sessionKeyPrefix starts the access keys that AssumeRole gives out.
const sessionKeyPrefix = "ASIASANDBOX"

var accountNumber = regexp.MustCompile(`^\d{12}$`)

// accessKey is what a key stands for.
type accessKey struct {
	account *Account
	revoked bool

	// The rest describes a role's session.
	role, arn, token string
	expires          time.Time
}

// AddKey makes an access key act on this account. Such keys are not kept in the state file.
func (a *Account) AddKey(accessKeyID string) {
	a.cloud.mu.Lock()
	defer a.cloud.mu.Unlock()
	a.cloud.keys[accessKeyID] = accessKey{account: a}
}

// Revoke has every later call with the access key refused. The account's log still shows those calls.
func (cl *Cloud) Revoke(accessKeyID string) {
	cl.mu.Lock()
	defer cl.mu.Unlock()
	key := cl.accessKey(accessKeyID)
	key.revoked = true
	cl.keys[accessKeyID] = key
}

// Accounts returns every account that has been used, by number.
func (cl *Cloud) Accounts() []*Account {
	cl.mu.Lock()
	defer cl.mu.Unlock()
	return slices.SortedFunc(maps.Values(cl.accounts), func(a, b *Account) int { return cmp.Compare(a.id, b.id) })
}

func (cl *Cloud) accessKey(id string) accessKey {
	if key, known := cl.keys[id]; known {
		return key
	}
	if strings.HasPrefix(id, sessionKeyPrefix) {
		// The session ended, or began before a restart. It must not pass for the key of a new, empty account.
		return accessKey{account: cl.account(sessionKeyPrefix), role: "forgotten"}
	}
	return accessKey{account: cl.account(id)}
}

// identify finds out who signed the call.
func (cl *Cloud) identify(c *call, keyID, token string) {
	cl.mu.Lock()
	defer cl.mu.Unlock()
	c.keyID, c.admin = strings.CutSuffix(keyID, AdminSuffix)
	c.signer = cl.accessKey(c.keyID)
	c.account = c.signer.account
	if c.signer.token != "" && c.signer.token != token {
		c.signer.revoked = true
	}
}

// authenticate refuses keys that are revoked or expired, in the service's words.
func (c *call) authenticate() error {
	invalid, expired := "InvalidClientTokenId", "ExpiredToken"
	switch c.service.protocol {
	case ec2Query:
		invalid, expired = "AuthFailure", "RequestExpired"
	case awsJSON:
		invalid, expired = "UnrecognizedClientException", "ExpiredTokenException"
	}
	return cmp.Or(
		check(!c.signer.revoked, invalid, "The security token included in the request is invalid"),
		check(c.signer.role == "" || c.now.Before(c.signer.expires), expired, "The security token included in the request is expired"),
	)
}
