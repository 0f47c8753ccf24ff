package simulated

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	azureclient "github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	sandboxazure "github.com/capstan-infra/capstan/internal/sandbox/azure"
)

// Azure is a simulated Azure on a loopback port. It answers until Close.
type Azure struct {
	*sandboxazure.Server
	Cloud *sandboxazure.Cloud
}

// AzureDurations are long enough to watch, and to interrupt.
var AzureDurations = sandboxazure.Durations{
	Network: time.Second, Compute: 3 * time.Second, Group: 3 * time.Second, Principal: 2 * time.Second,
}

// NewAzure starts one at an address.
func NewAzure(address netip.AddrPort, opts sandboxazure.Options) (*Azure, error) {
	cloud, err := sandboxazure.New(opts)
	if err != nil {
		return nil, err
	}
	addTemplateIdentity(cloud)
	server, err := cloud.Listen(address.String())
	if err != nil {
		return nil, err
	}
	return &Azure{server, cloud}, nil
}

// Connection cannot reach Azure: it replaces the endpoints of every cloud and of the environment, and its transport
// dials only the simulation, whatever address a request names.
func (s *Azure) Connection() azureclient.Connection {
	return azureclient.Connection{
		Cloud: new(s.Configuration()), Transport: s.Client(),
		// The simulation takes any token, so no real one is read.
		FederatedToken: func(context.Context) (string, error) { return "sandbox", nil },
	}
}

// addTemplateIdentity makes the identity that the stock templates give their machines, where their variables put it.
func addTemplateIdentity(cloud *sandboxazure.Cloud) {
	cloud.AddSampleIdentity(
		cmp.Or(os.Getenv("AZURE_SUBSCRIPTION_ID"), sandboxazure.DefaultSubscriptionID),
		cmp.Or(os.Getenv("CI_RG"), "capz-ci"),
		cmp.Or(os.Getenv("USER_IDENTITY"), "cloud-provider-user-identity"))
}

// Inventory describes each live resource in any subscription. One has leaked if it still carries a claim. Role
// assignments and disks carry none, and have leaked once there is no VM or scale set that they could belong to.
func (s *Azure) Inventory() (leaked, others []string) {
	for _, subscription := range s.Cloud.Subscriptions() {
		items := subscription.Inventory()
		hasCompute := slices.ContainsFunc(items, func(item sandboxazure.Item) bool {
			return item.Kind == "virtualMachines" || item.Kind == "virtualMachineScaleSets"
		})
		for _, item := range items {
			line := fmt.Sprintf("%s in Azure", item.ID)
			if item.Tags[engine.ClaimTag] != "" || !hasCompute && (item.Kind == "roleAssignments" || item.Kind == "disks") {
				leaked = append(leaked, line)
			} else {
				others = append(others, line)
			}
		}
	}
	return leaked, others
}

// AzureAt cannot reach Azure: it replaces the endpoints of every cloud and of the environment.
func AzureAt(address string, certificate []byte) azureclient.Connection {
	endpoint, transport := (&url.URL{Scheme: "https", Host: address}).String(), onlyTo(address)
	host, _, _ := net.SplitHostPort(address)
	transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool(), ServerName: host}
	transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(certificate)
	options := azcore.ClientOptions{
		Transport: &http.Client{Transport: transport},
		Cloud: cloud.Configuration{
			ActiveDirectoryAuthorityHost: endpoint + "/",
			Services:                     map[cloud.ServiceName]cloud.ServiceConfiguration{cloud.ResourceManager: {Endpoint: endpoint, Audience: sandboxazure.Audience}},
		},
	}
	return azureclient.Connection{
		Cloud: &options.Cloud, Transport: options.Transport,
		Caller: func(string) (azcore.TokenCredential, error) {
			return azidentity.NewClientSecretCredential(sandboxazure.DefaultTenantID, sandboxazure.DefaultClientID, sandboxazure.DefaultClientSecret,
				&azidentity.ClientSecretCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
		},
	}
}
