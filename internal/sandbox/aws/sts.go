package aws

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"time"
)

const (
	// defaultSession is also the longest that a role may ask for.
	defaultSession = time.Hour
	longestSession = 12 * time.Hour
)

var (
	roleARNForm     = regexp.MustCompile(`^arn:[a-z-]+:iam::(\d{12}):role/(?:\S+/)?([\w+=,.@-]+)$`)
	sessionNameForm = regexp.MustCompile(`^[\w+=,.@-]{2,64}$`)
)

// Role is an IAM role, for AddRole. A role that was never added trusts everyone, for as long as AWS allows.
type Role struct {
	// Trusted lists the account numbers and role ARNs that may assume it.
	Trusted []string
	// ExternalID, if set, must be presented.
	ExternalID string
	// MaxDuration is an hour by default.
	MaxDuration time.Duration
}

// AddRole defines or replaces a role, and returns its ARN. Roles are not kept in the state file.
func (a *Account) AddRole(name string, role Role) (arn string) {
	a.cloud.mu.Lock()
	defer a.cloud.mu.Unlock()
	arn = "arn:aws:iam::" + a.id + ":role/" + name
	a.cloud.roles[arn] = role
	return arn
}

var stsActions = actions{
	"AssumeRole": read(assumeRole),
	"GetCallerIdentity": read(func(c *call, _ struct{}) (reply, error) {
		return reply{"Account": c.account.id, "Arn": c.callerARN(), "UserId": "AIDA" + c.account.id}, nil
	}),
}

type assumeRoleInput struct {
	RoleARN, RoleSessionName, ExternalID, Policy string
	DurationSeconds                              int
	PolicyARNs                                   []struct{ ARN string }
}

func assumeRole(c *call, in assumeRoleInput) (reply, error) {
	parts, duration := roleARNForm.FindStringSubmatch(in.RoleARN), cmp.Or(time.Duration(in.DurationSeconds)*time.Second, defaultSession)
	if err := cmp.Or(
		c.valid(parts != nil, "%s is invalid", in.RoleARN),
		c.valid(sessionNameForm.MatchString(in.RoleSessionName), "RoleSessionName must match %s", sessionNameForm),
		c.within("DurationSeconds", in.DurationSeconds, 900, int(longestSession.Seconds())),
		c.within("PolicyArns", len(in.PolicyARNs), 0, 10),
		check(in.Policy == "" || json.Valid([]byte(in.Policy)), "MalformedPolicyDocument", "The policy is not in the valid JSON format"),
		c.mayAssume(in, duration),
	); err != nil {
		return nil, err
	}
	cloud := c.account.cloud
	maps.DeleteFunc(cloud.keys, func(_ string, k accessKey) bool { return k.role != "" && !c.now.Before(k.expires) })
	id, session := sessionKeyPrefix+rand.Text(), accessKey{
		account: cloud.account(parts[1]), role: in.RoleARN, token: rand.Text(), expires: c.now.Add(duration),
		arn: "arn:aws:sts::" + parts[1] + ":assumed-role/" + parts[2] + "/" + in.RoleSessionName,
	}
	cloud.keys[id] = session
	return reply{
		"Credentials":     reply{"AccessKeyId": id, "SecretAccessKey": rand.Text(), "SessionToken": session.token, "Expiration": timestamp(session.expires)},
		"AssumedRoleUser": reply{"Arn": session.arn, "AssumedRoleId": "AROA" + parts[1] + ":" + in.RoleSessionName},
	}, nil
}

func (c *call) mayAssume(in assumeRoleInput, duration time.Duration) error {
	role, defined := c.account.cloud.roles[in.RoleARN]
	if !defined {
		role = Role{Trusted: []string{c.account.id}, MaxDuration: longestSession}
	}
	trusted := slices.Contains(role.Trusted, c.account.id) || slices.Contains(role.Trusted, c.signer.role)
	return cmp.Or(
		check(trusted && (role.ExternalID == "" || role.ExternalID == in.ExternalID), c.service.denied,
			"User: %s is not authorized to perform: sts:AssumeRole on resource: %s", c.callerARN(), in.RoleARN),
		c.valid(c.signer.role == "" || duration <= defaultSession,
			"The requested DurationSeconds exceeds the 1 hour session limit for roles assumed by role chaining"),
		c.valid(duration <= cmp.Or(role.MaxDuration, defaultSession), "The requested DurationSeconds exceeds the MaxSessionDuration set for this role"),
	)
}

func (c *call) callerARN() string {
	if c.admin {
		return "arn:aws:iam::" + c.account.id + ":user/admin"
	}
	return cmp.Or(c.signer.arn, "arn:aws:iam::"+c.account.id+":user/sandbox")
}
