package history_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/capstan-infra/capstan/internal/engine"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/azure"
	"github.com/capstan-infra/capstan/test/harness/stage"
)

const (
	usersGroup     = "/subscriptions/" + sandbox.DefaultSubscriptionID + "/resourceGroups/users"
	usersNetwork   = usersGroup + "/providers/Microsoft.Network/virtualNetworks/theirs"
	usersInterface = usersGroup + "/providers/Microsoft.Network/networkInterfaces/" + intruder + "-nic"
)

var apiVersions = map[string]string{
	"resourceGroups": "2021-04-01", "tags": "2021-04-01", "virtualMachines": "2024-03-01", "extensions": "2024-03-01", "roleAssignments": "2022-04-01",
	"virtualNetworks": "2023-05-01", "networkInterfaces": "2023-05-01", "inboundNatRules": "2023-05-01", "routeTables": "2023-05-01",
	"publicIPAddresses": "2023-05-01", "networkSecurityGroups": "2023-05-01", "natGateways": "2023-05-01",
}

type azureCloud struct {
	*sandbox.Cloud
	*sandbox.Subscription
	ctx context.Context
	// token is a user's, who is untouched by the weather.
	token string
}

func newAzure(t *testing.T, w *weather) *azureCloud {
	simulation := got(sandbox.New(sandbox.Options{Durations: sandbox.Durations{
		Network: time.Second, Compute: 3 * time.Second, Group: 4 * time.Second, Principal: 2 * time.Second, NICReservation: 5 * time.Second,
	}}))
	c := &azureCloud{Cloud: simulation, Subscription: simulation.Subscription(sandbox.DefaultSubscriptionID), ctx: t.Context()}
	c.Intercept(func(call sandbox.Call) sandbox.Fault {
		switch {
		case w.left(expire) > 0:
			return sandbox.Fault{Status: http.StatusUnauthorized, Code: "ExpiredAuthenticationToken"}
		case w.strikes(throttle, call.Action):
			return sandbox.Fault{Status: http.StatusTooManyRequests, Code: "TooManyRequests", RetryAfter: 2 * time.Second}
		}
		return sandbox.Fault{}
	})
	c.logIn()
	c.send(http.MethodPut, usersGroup, `{"location": "eastus"}`)
	c.send(http.MethodPut, usersNetwork, `{"location": "eastus", "properties": {"addressSpace": {"addressPrefixes": ["10.0.0.0/8"]},
		"subnets": [{"name": "a", "properties": {"addressPrefix": "10.0.0.0/16"}}]}}`)
	time.Sleep(2 * time.Second)
	c.send(http.MethodPut, usersInterface, `{"location": "eastus", "tags": {"`+engine.ClaimTag+`": "`+foreignClaim+`/interface"},
		"properties": {"ipConfigurations": [{"name": "a", "properties": {"subnet": {"id": "`+usersNetwork+`/subnets/a"}}}]}}`)
	time.Sleep(2 * time.Second)
	if !c.has(usersInterface) {
		t.Fatal("the bystanders were not made")
	}
	return c
}

func (c *azureCloud) logIn() {
	form := url.Values{"grant_type": {"client_credentials"}, "client_id": {"user" + sandbox.AdminSuffix}, "client_secret": {"any"}, "scope": {sandbox.Audience + "/.default"}}
	reply, err := (&http.Client{Transport: stage.Wire{Handler: c}}).PostForm(stage.AzureURL+"/tenant/oauth2/v2.0/token", form)
	if err != nil {
		panic(err)
	}
	defer func() { _ = reply.Body.Close() }()
	var grant struct {
		Token string `json:"access_token"`
	}
	c.token = got(&grant, json.NewDecoder(reply.Body).Decode(&grant)).Token
}

// send reports whether Azure accepted a user's call.
func (c *azureCloud) send(method, id, body string) bool {
	r := got(http.NewRequestWithContext(c.ctx, method, stage.AzureURL+id+"?api-version="+apiVersions[path.Base(path.Dir(id))], strings.NewReader(body)))
	r.Header.Set("Authorization", "Bearer "+c.token)
	reply, err := stage.Wire{Handler: c}.RoundTrip(r)
	if err != nil {
		panic(err)
	}
	defer func() { _ = reply.Body.Close() }()
	return reply.StatusCode < http.StatusMultipleChoices
}

func (c *azureCloud) scene() scene         { return scene{Foreign: path.Base(usersInterface)} }
func (c *azureCloud) bystanders() []string { return []string{usersNetwork, usersInterface} }

func (c *azureCloud) describe(call call) (name string, write bool) {
	if !strings.HasPrefix(call.URL.Path, "/subscriptions/") {
		return "", false
	}
	return call.Method + " " + path.Base(path.Dir(call.URL.Path)) + "/" + path.Base(call.URL.Path), call.Method != http.MethodGet
}

func (c *azureCloud) pick(n int, among func(sandbox.Item) bool) string {
	ours := slices.DeleteFunc(c.Inventory(), func(i sandbox.Item) bool { return !among(i) || slices.Contains(c.bystanders(), i.ID) })
	if len(ours) == 0 {
		return ""
	}
	return ours[n%len(ours)].ID
}

func (c *azureCloud) change(n int) string {
	id := c.pick(n, func(i sandbox.Item) bool { return i.Tags["team"] != "" && i.Tags[engine.ClaimTag] != "" })
	if id == "" || !c.send(http.MethodPatch, id+"/providers/Microsoft.Resources/tags/default", `{"operation": "Merge", "properties": {"tags": {"team": "meddled"}}}`) {
		return ""
	}
	return id
}

func (c *azureCloud) remove(n int) string {
	id := c.pick(n, func(i sandbox.Item) bool {
		return apiVersions[i.Kind] != "" && i.Kind != "resourceGroups" && i.Kind != "virtualNetworks"
	})
	if id == "" || !c.send(http.MethodDelete, id, "") {
		return ""
	}
	return id
}

// twins finds none, since a name stands for one resource. One under another name shows in the fingerprint.
func (c *azureCloud) twins() string { return "" }

func (c *azureCloud) has(id string) bool {
	return slices.ContainsFunc(c.Inventory(), func(i sandbox.Item) bool { return strings.EqualFold(i.ID, id) })
}

func (c *azureCloud) fingerprint() []string { return c.Fingerprint("capstan") }
