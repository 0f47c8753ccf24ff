package azure

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// ManagedIdentityPath is where the cloud answers the metadata service's and App Service's token requests.
const ManagedIdentityPath = "/metadata/identity/oauth2/token"

// Audience is the audience of the public cloud's ARM, which the sandbox takes as its own.
const Audience = "https://management.core.windows.net/"

const (
	discoveryPath = "/v2.0/.well-known/openid-configuration"
	tokenPath     = "/oauth2/v2.0/token"
	tokenLife     = 24 * time.Hour
)

// Credential is how a client proved who it is.
type Credential string

// The kinds of credential.
const (
	BySecret          Credential = "secret"
	ByCertificate     Credential = "certificate"
	ByFederation      Credential = "federation"
	ByManagedIdentity Credential = "managed identity"
)

// audiences holds the hosts for which ARM takes tokens, beside the sandbox's own.
var audiences = []string{
	"management.core.windows.net", "management.azure.com",
	"management.core.chinacloudapi.cn", "management.chinacloudapi.cn",
	"management.core.usgovcloudapi.net", "management.usgovcloudapi.net",
}

// registration is what is asked of one client ID. An unregistered one may use any credential.
type registration struct {
	secret  string
	revoked bool
}

// claims is what a token holds.
type claims struct {
	Client, Tenant, Audience string
	Credential               Credential
	Expires                  time.Time
}

func (c claims) admin() bool { return strings.HasSuffix(c.Client, AdminSuffix) }

// Register has a client ID get tokens only with this secret, or with any credential if it is empty.
// It undoes Revoke.
func (cl *Cloud) Register(clientID, secret string) {
	cl.register(clientID, registration{secret: secret})
}

// Revoke refuses a client ID new tokens, and refuses those that it holds.
func (cl *Cloud) Revoke(clientID string) { cl.register(clientID, registration{revoked: true}) }

func (cl *Cloud) register(clientID string, r registration) {
	cl.mu.Lock()
	defer cl.mu.Unlock()
	cl.clients[strings.ToLower(clientID)] = r
}

func (cl *Cloud) registration(clientID string) registration {
	cl.mu.Lock()
	defer cl.mu.Unlock()
	return cl.clients[strings.ToLower(clientID)]
}

func serveDiscovery(w http.ResponseWriter, r *http.Request) {
	authority := originOf(r) + strings.TrimSuffix(r.URL.Path, discoveryPath)
	writeJSON(w, http.StatusOK, encode(map[string]string{
		"issuer":                 authority + "/v2.0",
		"authorization_endpoint": authority + "/oauth2/v2.0/authorize",
		"token_endpoint":         authority + tokenPath,
	}))
}

func (cl *Cloud) serveToken(w http.ResponseWriter, r *http.Request) {
	client, secret, assertion := r.PostFormValue("client_id"), r.PostFormValue("client_secret"), r.PostFormValue("client_assertion")
	scopes := strings.Fields(r.PostFormValue("scope"))
	scope := slices.IndexFunc(scopes, func(s string) bool { return strings.HasSuffix(s, "/.default") })
	switch known := cl.registration(client); {
	case r.PostFormValue("grant_type") != "client_credentials":
		denyToken(w, http.StatusBadRequest, "unsupported_grant_type", "AADSTS70003: Only client_credentials is supported.")
	case scope < 0:
		denyToken(w, http.StatusBadRequest, "invalid_scope", "AADSTS1002012: The scope must end in /.default.")
	case client == "" || known.revoked:
		denyToken(w, http.StatusBadRequest, "unauthorized_client", "AADSTS700016: Application with identifier '"+client+"' was not found in the directory.")
	case secret == "" && assertion == "":
		denyToken(w, http.StatusUnauthorized, "invalid_client", "AADSTS7000218: The request must contain client_assertion or client_secret.")
	case known.secret != "" && known.secret != secret:
		denyToken(w, http.StatusUnauthorized, "invalid_client", "AADSTS7000215: Invalid client secret provided.")
	default:
		tenant := strings.Trim(strings.TrimSuffix(r.URL.Path, tokenPath), "/")
		cl.grant(w, claims{Client: client, Tenant: tenant, Audience: strings.TrimSuffix(scopes[scope], "/.default"), Credential: credentialOf(assertion)})
	}
}

// credentialOf tells a certificate's assertion from a federated one by the thumbprint in its header.
func credentialOf(assertion string) Credential {
	if assertion == "" {
		return BySecret
	}
	encoded, _, _ := strings.Cut(assertion, ".")
	header, err := base64.RawURLEncoding.DecodeString(encoded)
	if err == nil && strings.Contains(string(header), `"x5t`) {
		return ByCertificate
	}
	return ByFederation
}

func (cl *Cloud) serveManagedIdentity(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	client := cmp.Or(query.Get("client_id"), query.Get("msi_res_id"), query.Get("mi_res_id"), query.Get("object_id"), DefaultClientID)
	switch {
	case r.Header.Get("Metadata") != "true" && r.Header.Get("X-Identity-Header") == "":
		denyToken(w, http.StatusBadRequest, "invalid_request", "Required metadata header not specified")
	case cl.registration(client) != registration{}:
		denyToken(w, http.StatusBadRequest, "invalid_request", "Identity not found")
	default:
		cl.grant(w, claims{Client: client, Tenant: DefaultTenantID, Audience: query.Get("resource"), Credential: ByManagedIdentity})
	}
}

func denyToken(w http.ResponseWriter, status int, code, description string) {
	writeJSON(w, status, encode(map[string]string{"error": code, "error_description": description}))
}

// grant answers with a token. Its life follows the real clock, as the client's cache does.
func (cl *Cloud) grant(w http.ResponseWriter, c claims) {
	c.Expires = time.Now().Add(tokenLife)
	payload := base64.RawURLEncoding.EncodeToString(encode(c))
	writeJSON(w, http.StatusOK, encode(struct {
		Token     string `json:"access_token"`
		Type      string `json:"token_type"`
		ExpiresIn int    `json:"expires_in"`
	}{payload + "." + cl.sign(payload), "Bearer", int(tokenLife.Seconds())}))
}

func (cl *Cloud) sign(payload string) string {
	mac := hmac.New(sha256.New, []byte(cl.signingKey))
	mac.Write([]byte(payload))
	return fmt.Sprintf("%x", mac.Sum(nil))
}

func (cl *Cloud) authenticate(r *http.Request) (claims, error) {
	var c claims
	token, given := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !given {
		return c, refuse(http.StatusUnauthorized, "AuthenticationFailed", "Authentication failed. The 'Authorization' header is missing.")
	}
	payload, signature, _ := strings.Cut(token, ".")
	data, err := base64.RawURLEncoding.DecodeString(payload)
	if err != nil || !hmac.Equal([]byte(signature), []byte(cl.sign(payload))) || json.Unmarshal(data, &c) != nil || cl.registration(c.Client).revoked {
		return c, refuse(http.StatusUnauthorized, "InvalidAuthenticationToken", "The access token is invalid.")
	}
	if time.Now().After(c.Expires) {
		return c, refuse(http.StatusUnauthorized, "ExpiredAuthenticationToken", "The access token has expired.")
	}
	if host := strings.TrimPrefix(strings.TrimRight(c.Audience, "/"), "https://"); host != r.Host && !slices.Contains(audiences, host) {
		return c, refuse(http.StatusUnauthorized, "InvalidAuthenticationTokenAudience", "The access token was obtained for the wrong audience '%s'.", c.Audience)
	}
	return c, nil
}
