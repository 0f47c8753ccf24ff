package client

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"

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

// Pool hands out the one Account for each region.
type Pool struct {
	// Config holds the process's own credentials.
	Config    aws.Config
	Endpoints Endpoints

	mu       sync.Mutex
	accounts map[string]*Account
}

// Account returns AWS as the process's own credentials see it in a region.
func (p *Pool) Account(region string) *Account {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.accounts == nil {
		p.accounts = map[string]*Account{}
	}
	if p.accounts[region] == nil {
		cfg := p.Config.Copy()
		cfg.Region, cfg.Retryer, cfg.RetryMaxAttempts = region, newRetryer, 0
		cfg.Credentials = classifiedCredentials{cfg.Credentials}
		cfg.APIOptions = slices.Concat(cfg.APIOptions, edge(region, &limits{}))
		p.accounts[region] = newAccount(cfg, p.Endpoints)
	}
	return p.accounts[region]
}

// classifiedCredentials marks a failure to get credentials as such: the call that needed them was never sent.
type classifiedCredentials struct{ from aws.CredentialsProvider }

func (c classifiedCredentials) Retrieve(ctx context.Context) (aws.Credentials, error) {
	credentials, err := c.from.Retrieve(ctx)
	if err != nil {
		return credentials, &engine.Error{Class: engine.Denied, Reason: ReasonCredentials, Err: fmt.Errorf("no usable AWS credentials: %w", err)}
	}
	return credentials, nil
}
