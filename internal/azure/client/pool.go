package client

import (
	"cmp"
	"context"
	"maps"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"

	"github.com/capstan-infra/capstan/internal/engine"
)

// The values of azureEnvironment.
const (
	PublicCloud     = "AzurePublicCloud"
	ChinaCloud      = "AzureChinaCloud"
	GovernmentCloud = "AzureUSGovernmentCloud"
)

// Connection is the way to Azure. The zero value leads to the real clouds.
type Connection struct {
	// Cloud, if set, replaces the endpoints of every cloud. Its authority is not checked with Microsoft's.
	Cloud *cloud.Configuration
	// Transport, if set, carries all requests, those of a managed identity too.
	Transport policy.Transporter
	// FederatedToken, if set, gives a workload identity its token in place of the pod's token file.
	FederatedToken func(context.Context) (string, error)
	// Caller, if set, stands in for the identities that work only in the manager's pod or on its host.
	Caller func(tenantID string) (azcore.TokenCredential, error)
}

// FromEnvironment fills an unset Cloud from the variables that name another Resource Manager, if they do.
func (c Connection) FromEnvironment() Connection {
	endpoint := os.Getenv("AZURE_RESOURCE_MANAGER_ENDPOINT")
	if c.Cloud == nil && endpoint != "" {
		c.Cloud = &cloud.Configuration{
			ActiveDirectoryAuthorityHost: cmp.Or(os.Getenv("AZURE_AUTHORITY_HOST"), cloud.AzurePublic.ActiveDirectoryAuthorityHost),
			Services: map[cloud.ServiceName]cloud.ServiceConfiguration{cloud.ResourceManager: {
				Endpoint: endpoint, Audience: cmp.Or(os.Getenv("AZURE_RESOURCE_MANAGER_AUDIENCE"), endpoint),
			}},
		}
	}
	return c
}

func (c Connection) options(environment string) (azcore.ClientOptions, error) {
	known, ok := map[string]cloud.Configuration{
		PublicCloud: cloud.AzurePublic, ChinaCloud: cloud.AzureChina, GovernmentCloud: cloud.AzureGovernment,
	}[cmp.Or(environment, PublicCloud)]
	if !ok {
		return azcore.ClientOptions{}, engine.Block("", "azureEnvironment is %q; use %s, %s or %s", environment, PublicCloud, ChinaCloud, GovernmentCloud)
	}
	// The SDK's own retries would sleep inside a call, and hold a worker.
	return azcore.ClientOptions{Cloud: *cmp.Or(c.Cloud, &known), Transport: c.Transport, Retry: policy.RetryOptions{MaxRetries: -1}}, nil
}

// Pool hands out the one Subscription for each identity and subscription. Identities share nothing but rate limits.
type Pool struct {
	Connection
	// Retry is how long a write whose operation failed is not repeated.
	Retry time.Duration

	limits   limits
	mu       sync.Mutex
	sessions map[sessionKey]session
}

type sessionKey struct{ identity, environment, subscription string }

type session struct {
	*Subscription
	// digest tells whether the identity is still the one that the session was made from.
	digest string
}

// Open returns a subscription as an identity sees it. It makes no call.
func (p *Pool) Open(identity Identity, environment, subscription string) (*Subscription, error) {
	key, digest := sessionKey{identity.Name, environment, strings.ToLower(subscription)}, engine.Digest(identity)
	p.mu.Lock()
	defer p.mu.Unlock()
	if s := p.sessions[key]; s.digest == digest {
		return s.Subscription, nil
	}
	options, err := p.options(environment)
	if err != nil {
		return nil, err
	}
	credential, err := identity.credential(options, p.Connection)
	if err != nil {
		return nil, engine.Block(engine.ReasonCredentials, "identity %s: %w", identity.Name, err)
	}
	pipeline, err := arm.NewClient("capstan", "v1.0.0", signer{credential, identity.Name}, &arm.ClientOptions{ClientOptions: options, DisableRPRegistration: true})
	if err != nil {
		return nil, engine.Block("", "%w", err)
	}
	if p.sessions == nil {
		p.sessions = map[sessionKey]session{}
	}
	p.sessions[key] = session{newSubscription(subscription, pipeline, &p.limits, p.Retry), digest}
	return p.sessions[key].Subscription, nil
}

// Forget drops the sessions of an identity that no longer exists.
func (p *Pool) Forget(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.sessions, func(key sessionKey, _ session) bool { return key.identity == name })
}
