package client

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/capstan-infra/capstan/internal/engine"
)

// Endpoint is where one service is reached, for every region.
type Endpoint struct{ URL, SigningRegion string }

// Endpoints replace the usual ones. The keys are the SDK's service IDs.
type Endpoints map[string]Endpoint

func (e Endpoints) apply(cfg aws.Config, service string) aws.Config {
	if endpoint, ok := e[service]; ok {
		cfg.BaseEndpoint, cfg.Region = &endpoint.URL, endpoint.SigningRegion
	}
	return cfg
}

// Pool hands out the one Account for each identity and region. Identities share nothing but the rate limits of an AWS
// account that they have in common.
type Pool struct {
	// Config holds the process's own credentials.
	Config    aws.Config
	Endpoints Endpoints

	mu       sync.Mutex
	sessions map[inRegion]*Session
	limits   map[inRegion]*limits
}

// inRegion is an identity or an AWS account, in one region.
type inRegion struct{ name, region string }

// Session is an identity's standing with AWS in one region.
type Session struct {
	account *Account
	signer  *signer
	number  *accountNumber
	// digest tells whether the identity is still the one that the session was made from.
	digest string
}

// Session returns the identity's session, which replaces any that was made from an earlier version of the identity.
func (p *Pool) Session(identity Identity, region string) *Session {
	key, digest := inRegion{identity.Name, region}, engine.Digest(string(engine.JSON(identity)))
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sessions == nil {
		p.sessions, p.limits = map[inRegion]*Session{}, map[inRegion]*limits{}
	}
	if s := p.sessions[key]; s == nil || s.digest != digest {
		p.sessions[key] = p.newSession(identity, region)
		p.sessions[key].digest = digest
	}
	return p.sessions[key]
}

// Forget drops the sessions of an identity that no longer exists.
func (p *Pool) Forget(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.sessions, func(key inRegion, _ *Session) bool { return key.name == name })
}

func (p *Pool) newSession(identity Identity, region string) *Session {
	endpoints := Endpoints{}
	maps.Copy(endpoints, p.Endpoints)
	maps.Copy(endpoints, identity.Endpoints)
	last, number := newSigner(p.Config.Credentials), ""
	if keys := identity.Keys; keys != nil {
		last = newSigner(credentials.NewStaticCredentialsProvider(keys.AccessKeyID, keys.SecretAccessKey, keys.SessionToken))
	}
	for _, role := range identity.Roles {
		last, number = newSigner(role.assumedBy(p.sts(last, region, endpoints))), role.account()
		if number != "" {
			last.limits.Store(p.limitsOf(number, region))
		}
	}
	s := &Session{
		account: newAccount(p.config(last, region), endpoints), signer: last,
		number: &accountNumber{value: number, sts: p.sts(last, region, endpoints), learned: func(number string) {
			p.mu.Lock()
			defer p.mu.Unlock()
			last.limits.Store(p.limitsOf(number, region))
		}},
	}
	s.account.number = s.number
	return s
}

// limitsOf needs the lock.
func (p *Pool) limitsOf(number, region string) *limits {
	key := inRegion{number, region}
	if p.limits[key] == nil {
		p.limits[key] = &limits{}
	}
	return p.limits[key]
}

func (p *Pool) config(s *signer, region string) aws.Config {
	cfg := p.Config.Copy()
	cfg.Region, cfg.Credentials, cfg.Retryer, cfg.RetryMaxAttempts = region, s, newRetryer, 0
	cfg.APIOptions = slices.Concat(cfg.APIOptions, edge(region, s))
	return cfg
}

func (p *Pool) sts(s *signer, region string, endpoints Endpoints) *sts.Client {
	return sts.NewFromConfig(endpoints.apply(p.config(s, region), sts.ServiceID))
}

// Open returns AWS as the identity sees it, once there are credentials.
func (s *Session) Open(ctx context.Context) (*Account, error) {
	if _, err := s.signer.Retrieve(ctx); err != nil {
		return nil, err
	}
	return s.account, nil
}

// Number returns the twelve digits of the AWS account. If STS does not tell them and they are not needed, it returns
// nothing, and the session keeps rate limits of its own.
func (s *Session) Number(ctx context.Context, needed bool) (string, error) {
	return s.number.get(ctx, needed)
}
