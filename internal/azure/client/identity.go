package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/capstan-infra/capstan/internal/engine"
)

// Proof is how an identity shows who it is.
type Proof int

// The proofs.
const (
	BySecret Proof = iota
	ByCertificate
	ByFederatedToken
	ByManagedIdentity
	// ByCaller is that of Connection.Caller.
	ByCaller
)

const defaultTokenFile = "/var/run/secrets/azure/tokens/azure-identity-token"

// Identity is a way to tokens. It must never be printed.
type Identity struct {
	// Name stays the same when the rest changes.
	Name               string
	TenantID, ClientID string
	Proof              Proof
	// Secret is a client secret, or a certificate with its key, which Password may guard.
	Secret, Password []byte
	// SendChain lets the certificate be recognised by its subject and issuer.
	SendChain bool
	// Environment, if set, is the cloud whose authority issues the tokens.
	Environment string
}

func (i Identity) credential(options azcore.ClientOptions, via Connection) (azcore.TokenCredential, error) {
	ownAuthority := via.Cloud != nil
	if i.Environment != "" && !ownAuthority {
		issuer, err := Connection{}.options(i.Environment)
		if err != nil {
			return nil, err
		}
		options.Cloud = issuer.Cloud
	}
	switch i.Proof {
	case ByCertificate:
		chain, key, err := azidentity.ParseCertificates(i.Secret, i.Password)
		if err != nil { // Its text may quote the input.
			return nil, errors.New("the certificate cannot be read; give it with its RSA key, as PEM or PKCS#12")
		}
		return azidentity.NewClientCertificateCredential(i.TenantID, i.ClientID, chain, key, &azidentity.ClientCertificateCredentialOptions{
			ClientOptions: options, DisableInstanceDiscovery: ownAuthority, SendCertificateChain: i.SendChain,
		})
	case ByFederatedToken:
		if via.FederatedToken != nil {
			return azidentity.NewClientAssertionCredential(i.TenantID, i.ClientID, via.FederatedToken, &azidentity.ClientAssertionCredentialOptions{
				ClientOptions: options, DisableInstanceDiscovery: ownAuthority,
			})
		}
		return azidentity.NewWorkloadIdentityCredential(&azidentity.WorkloadIdentityCredentialOptions{
			ClientOptions: options, DisableInstanceDiscovery: ownAuthority, TenantID: i.TenantID, ClientID: i.ClientID,
			TokenFilePath: cmp.Or(os.Getenv("AZURE_FEDERATED_TOKEN_FILE"), defaultTokenFile),
		})
	case ByCaller:
		return via.Caller(i.TenantID)
	case ByManagedIdentity:
		return azidentity.NewManagedIdentityCredential(&azidentity.ManagedIdentityCredentialOptions{ClientOptions: options, ID: azidentity.ClientID(i.ClientID)})
	default:
		return azidentity.NewClientSecretCredential(i.TenantID, i.ClientID, string(i.Secret), &azidentity.ClientSecretCredentialOptions{
			ClientOptions: options, DisableInstanceDiscovery: ownAuthority,
		})
	}
}

// signer classifies the failure to get a token. No request has been sent then.
type signer struct {
	azcore.TokenCredential
	name string
}

func (s signer) GetToken(ctx context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	token, err := s.TokenCredential.GetToken(ctx, options)
	if err == nil {
		return token, nil
	}
	failure := &engine.Error{Class: engine.Transient}
	cause, _, _ := strings.Cut(err.Error(), "\n") // The rest is a dump of the reply.
	if refusal, ok := errors.AsType[*azidentity.AuthenticationFailedError](err); ok && refusal.RawResponse != nil {
		var body struct {
			Description string `json:"error_description"`
		}
		_ = runtime.UnmarshalAsJSON(refusal.RawResponse, &body) // Without it, the first line serves.
		cause = cmp.Or(correlation.ReplaceAllString(body.Description, ""), cause)
		if status := refusal.RawResponse.StatusCode; status < http.StatusInternalServerError && status != http.StatusTooManyRequests {
			failure.Class, failure.Reason = engine.Denied, engine.ReasonCredentials
			cause += " (check its tenantID, clientID and credentials)"
		}
	}
	failure.Err = fmt.Errorf("identity %s gets no token: %s", s.name, cause)
	return token, failure
}
