package azure_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources"

	"github.com/capstan-infra/capstan/internal/sandbox/azure"
)

const group = "demo"

var (
	ctx      = context.Background()
	location = new(azure.DefaultLocation)
)

// world is a served cloud with a clock that only the test moves.
type world struct {
	*azure.Subscription
	cloud      *azure.Cloud
	elapsed    atomic.Int64
	credential azcore.TokenCredential
	options    azcore.ClientOptions
}

func newWorld(t *testing.T, options azure.Options) *world {
	w, start := &world{}, time.Now()
	options.Now = func() time.Time { return start.Add(time.Duration(w.elapsed.Load())) }
	w.cloud = must(azure.New(options))
	server := must(w.cloud.Listen("127.0.0.1:0"))
	t.Cleanup(func() { _ = server.Close() })
	w.Subscription = w.cloud.Subscription(azure.DefaultSubscriptionID)
	w.options = azcore.ClientOptions{Cloud: server.Configuration(), Transport: server.Client(), Retry: policy.RetryOptions{MaxRetries: -1}}
	w.credential = w.withSecret(azure.DefaultClientID, azure.DefaultClientSecret)
	must(client(w, armresources.NewResourceGroupsClient).CreateOrUpdate(ctx, group, armresources.ResourceGroup{Location: location}, nil))
	return w
}

func (w *world) withSecret(clientID, secret string) azcore.TokenCredential {
	options := &azidentity.ClientSecretCredentialOptions{ClientOptions: w.options, DisableInstanceDiscovery: true}
	return must(azidentity.NewClientSecretCredential(azure.DefaultTenantID, clientID, secret, options))
}

func client[C any](w *world, build func(string, azcore.TokenCredential, *arm.ClientOptions) (C, error)) C {
	return must(build(w.ID(), w.credential, &arm.ClientOptions{ClientOptions: w.options, DisableRPRegistration: true}))
}

func (w *world) addSubnet() *string {
	prefix := new("10.0.0.0/16")
	return done(client(w, armnetwork.NewVirtualNetworksClient).BeginCreateOrUpdate(ctx, group, "net", armnetwork.VirtualNetwork{
		Location: location,
		Properties: &armnetwork.VirtualNetworkPropertiesFormat{
			AddressSpace: &armnetwork.AddressSpace{AddressPrefixes: []*string{prefix}},
			Subnets:      []*armnetwork.Subnet{{Name: new("nodes"), Properties: &armnetwork.SubnetPropertiesFormat{AddressPrefix: prefix}}},
		},
	}, nil)).Properties.Subnets[0].ID
}

func (w *world) count(kind string) (n int) {
	for _, item := range w.Inventory() {
		if item.Kind == kind {
			n++
		}
	}
	return n
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func done[T any](poller *runtime.Poller[T], err error) T {
	return must(must(poller, err).PollUntilDone(ctx, nil))
}

// codeOf returns ARM's code for a call's error, or the text of another error.
func codeOf[T any](_ T, err error) string {
	if response, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return response.ErrorCode
	} else if err != nil {
		return err.Error()
	}
	return ""
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}
