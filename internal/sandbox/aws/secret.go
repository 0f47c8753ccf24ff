package aws

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	maxSecretBytes = 65536
	maxSecretPage  = 100
)

var secretName = regexp.MustCompile(`^[a-zA-Z0-9/_+=.@-]{1,512}$`)

// secret has its ARN as its ID and its name as its alias.
type secret struct {
	meta                  `json:"_meta"`
	Description, KMSKeyID string
	VersionID             string `json:"_versionID"`
	Text                  string `json:"_text"`
	Binary                []byte `json:"_binary"`
}

var secrets = newKind[secret](kindInfo{name: "secret", notFound: "ResourceNotFoundException"})

var secretActions = actions{
	"CreateSecret":   write(createSecret),
	"GetSecretValue": read(getSecretValue),
	"ListSecrets":    read(listSecrets),
	"TagResource":    write(tagSecret),
	"DeleteSecret":   write(deleteSecret),
}

var secretFilters = filters[*secret]{
	"name":        is(func(s *secret) string { return s.Alias }),
	"description": is(func(s *secret) string { return s.Description }),
}

func (s *secret) state(*call) string {
	if s.deleted() {
		return "deleting"
	}
	return "available"
}

func (s *secret) view(*call) reply {
	view := reply{"ARN": s.ID, "Name": s.Alias, "CreatedDate": s.CreatedAt.Unix(), "Tags": s.Tags.list()}
	if s.deleted() {
		view["DeletedDate"] = s.GoneAt.Unix()
	}
	return view.optional("Description", s.Description).optional("KmsKeyId", s.KMSKeyID)
}

func (s *secret) checkNotDeleted() error {
	return check(!s.deleted(), "InvalidRequestException", "The secret %s is scheduled for deletion", s.Alias)
}

// findSecret takes a name or an ARN.
func findSecret(c *call, key string) (*secret, error) {
	find := secrets.findNamed
	if strings.HasPrefix(key, "arn:") {
		find = secrets.find
	}
	s, err := find(c, key)
	if err != nil {
		return nil, err
	}
	return s, s.checkNotDeleted()
}

func createSecret(c *call, in struct {
	Name, Description, KMSKeyID, ClientRequestToken, SecretString string
	SecretBinary                                                  []byte
	Tags                                                          []tag
}) (reply, error) {
	tags, err := newTags(c, in.Tags)
	if err := cmp.Or(err,
		c.valid(secretName.MatchString(in.Name), "Name takes 1 to 512 letters, digits and /_+=.@-"),
		c.valid(32 <= len(in.ClientRequestToken) && len(in.ClientRequestToken) <= maxTokenLength, "ClientRequestToken must have 32 to 64 characters"),
		c.valid(in.SecretString == "" || len(in.SecretBinary) == 0, "Give SecretString or SecretBinary, not both"),
		c.valid(len(in.SecretString)+len(in.SecretBinary) <= maxSecretBytes, "A secret's value is limited to %d bytes", maxSecretBytes),
	); err != nil {
		return nil, err
	}
	s, taken := secrets.named(c, in.Name)
	if !taken {
		s = secrets.add(c, &secret{
			meta:        meta{ID: c.arn("secretsmanager", "secret:"+in.Name+"-"+c.newHex(6)), Alias: in.Name},
			Description: in.Description, KMSKeyID: in.KMSKeyID, VersionID: in.ClientRequestToken, Text: in.SecretString, Binary: in.SecretBinary,
		}, tags)
	}
	same := s.VersionID == in.ClientRequestToken && s.Text == in.SecretString && bytes.Equal(s.Binary, in.SecretBinary)
	return reply{"ARN": s.ID, "Name": s.Alias, "VersionId": s.VersionID},
		cmp.Or(s.checkNotDeleted(), check(same, "ResourceExistsException", "The secret %s already exists", in.Name))
}

func getSecretValue(c *call, in struct{ SecretID string }) (reply, error) {
	s, err := findSecret(c, in.SecretID)
	if err != nil {
		return nil, err
	}
	value := reply{"ARN": s.ID, "Name": s.Alias, "VersionId": s.VersionID, "VersionStages": []string{"AWSCURRENT"}, "CreatedDate": s.CreatedAt.Unix()}
	if len(s.Binary) > 0 {
		value["SecretBinary"] = s.Binary
	}
	return value.optional("SecretString", s.Text), nil
}

type secretFilter struct {
	Key    string
	Values []string
}

// asPrefixes returns the EC2 filter with the same meaning: Secrets Manager matches by prefix.
func (f secretFilter) asPrefixes() filter {
	escape := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`)
	return filter{f.Key, each(f.Values, func(value string) string { return escape.Replace(value) + "*" })}
}

func listSecrets(c *call, in struct {
	Filters                []secretFilter
	MaxResults             int
	NextToken              *string
	IncludePlannedDeletion bool
}) (reply, error) {
	matches, err := secretFilters.compile(c, each(in.Filters, secretFilter.asPrefixes))
	if err := cmp.Or(err, c.within("MaxResults", in.MaxResults, 1, maxSecretPage)); err != nil {
		return nil, err
	}
	found, next, err := secrets.page(c, pager{cmp.Or(in.MaxResults, maxSecretPage), in.NextToken, fmt.Sprint(in.Filters), "InvalidNextTokenException"})
	found = slices.DeleteFunc(found, func(s *secret) bool { return !matches(s) || s.deleted() && !in.IncludePlannedDeletion })
	return reply{"SecretList": views(c, found, (*secret).view)}.optional("NextToken", next), err
}

func tagSecret(c *call, in struct {
	SecretID string
	Tags     []tag
}) (reply, error) {
	s, err := findSecret(c, in.SecretID)
	if err != nil {
		return nil, err
	}
	return reply{}, addTags(c, []resource{s}, in.Tags)
}

func deleteSecret(c *call, in struct {
	SecretID                   string
	ForceDeleteWithoutRecovery bool
	RecoveryWindowInDays       int
}) (reply, error) {
	if err := cmp.Or(
		c.required("SecretId", in.SecretID != ""),
		c.within("RecoveryWindowInDays", in.RecoveryWindowInDays, 7, 30),
		c.valid(!in.ForceDeleteWithoutRecovery || in.RecoveryWindowInDays == 0, "A forced deletion takes no recovery window"),
	); err != nil {
		return nil, err
	}
	if in.ForceDeleteWithoutRecovery {
		return forceDeleteSecret(c, in.SecretID), nil
	}
	s, err := findSecret(c, in.SecretID)
	if err != nil {
		return nil, err
	}
	return s.delete(c, time.Duration(cmp.Or(in.RecoveryWindowInDays, 30))*24*time.Hour), nil
}

// forceDeleteSecret succeeds whether or not the secret exists.
func forceDeleteSecret(c *call, key string) reply {
	s, exists := secrets.named(c, key)
	if !exists {
		s, exists = secrets.get(c, key)
	}
	if !exists {
		return reply{"Name": key, "DeletionDate": c.now.Unix()}
	}
	return s.delete(c, c.durations().SecretDeletion)
}

func (s *secret) delete(c *call, after time.Duration) reply {
	if !s.deleted() || c.now.Add(after).Before(s.GoneAt) {
		c.retire(s, after)
	}
	return reply{"ARN": s.ID, "Name": s.Alias, "DeletionDate": s.GoneAt.Unix()}
}
