package azure_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/msi/armmsi"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources"

	"github.com/capstan-infra/capstan/internal/sandbox/azure"
)

func TestCredentials(t *testing.T) {
	w := newWorld(t, azure.Options{})
	read := func() string { return codeOf(client(w, armresources.NewResourceGroupsClient).Get(ctx, group, nil)) }
	last := func() azure.Credential { return w.Calls()[len(w.Calls())-1].Credential }

	w.cloud.Register("app", "right")
	w.credential = w.withSecret("app", "wrong")
	want(t, "a wrong secret is refused", strings.Contains(read(), "AADSTS7000215"), true)
	w.credential = w.withSecret("app", "right")
	want(t, "the right secret", read(), "")
	w.cloud.Revoke("app")
	want(t, "a revoked client's token", read(), "InvalidAuthenticationToken")

	file := filepath.Join(t.TempDir(), "token")
	want(t, "writing the token", os.WriteFile(file, []byte("federated"), 0o600), nil)
	w.credential = must(azidentity.NewWorkloadIdentityCredential(&azidentity.WorkloadIdentityCredentialOptions{
		ClientOptions: w.options, DisableInstanceDiscovery: true, ClientID: "workload", TenantID: azure.DefaultTenantID, TokenFilePath: file,
	}))
	want(t, "workload identity", read(), "")
	want(t, "its credential", last(), azure.ByFederation)

	// The transport hands this request to the sandbox, and dials nothing else.
	w.credential = must(azidentity.NewManagedIdentityCredential(&azidentity.ManagedIdentityCredentialOptions{ClientOptions: w.options}))
	want(t, "managed identity", read(), "")
	want(t, "its credential", last(), azure.ByManagedIdentity)
}

func TestWritesOperationsAndRestart(t *testing.T) {
	options := azure.Options{StateFile: filepath.Join(t.TempDir(), "azure"), PageSize: 1, Lag: time.Second, Durations: azure.Durations{Network: time.Minute}}
	w := newWorld(t, options)
	tables := client(w, armnetwork.NewRouteTablesClient)
	table := armnetwork.RouteTable{Location: location, Tags: map[string]*string{"a": new("1")}}
	listed := func() (n int) {
		for pager := tables.NewListPager("DEMO", nil); pager.More(); {
			n += len(must(pager.NextPage(ctx)).Value)
		}
		return n
	}

	first := must(tables.BeginCreateOrUpdate(ctx, group, "one", table, nil))
	want(t, "a second write", codeOf(tables.BeginCreateOrUpdate(ctx, group, "ONE", table, nil)), "AnotherOperationInProgress")
	w.Intercept(func(azure.Call) azure.Fault { return azure.Fault{FailOperation: "Boom"} })
	second := must(tables.BeginCreateOrUpdate(ctx, group, "two", table, nil))
	w.Intercept(func(azure.Call) azure.Fault { return azure.Fault{LoseReply: true} })
	want(t, "a reply is lost", codeOf(tables.BeginCreateOrUpdate(ctx, group, "three", table, nil)) != "", true)
	w.Intercept(nil)
	want(t, "listed while they lag", listed(), 0)
	w.elapsed.Add(int64(time.Minute))
	want(t, "listed later", listed(), 3)
	must(first.Poll(ctx))  //nolint:bodyclose // The SDK has read and closed it.
	must(second.Poll(ctx)) //nolint:bodyclose // The same.
	want(t, "the failed operation", codeOf(second.Result(ctx)), "Boom")

	made := must(first.Result(ctx))
	want(t, "the ID's case differs", strings.Contains(*made.ID, "/DEMO/"), true)
	tags := client(w, armresources.NewTagsClient)
	merge := func(key string) string {
		return codeOf(tags.UpdateAtScope(ctx, *made.ID, armresources.TagsPatchResource{
			Operation: new(armresources.TagsPatchOperationMerge), Properties: &armresources.Tags{Tags: map[string]*string{key: new("2")}},
		}, nil))
	}
	want(t, "a bad tag", merge("a/b"), "InvalidTagNameCharacters")
	want(t, "a good tag", merge("b"), "")
	want(t, "tags", len(must(tables.Get(ctx, group, "one", nil)).Tags), 2)
	stale := policy.WithHTTPHeader(ctx, http.Header{"If-Match": {*made.Etag}})
	want(t, "a stale ETag", codeOf(tables.BeginCreateOrUpdate(stale, group, "one", table, nil)), "PreconditionFailed")

	generic := client(w, armresources.NewClient)
	odd := armresources.GenericResource{Location: location, Properties: map[string]bool{"colour": true}}
	want(t, "an unknown property", codeOf(generic.BeginCreateOrUpdateByID(ctx, *made.ID, "2023-05-01", odd, nil)), "InvalidRequestContent")
	want(t, "another version", codeOf(generic.GetByID(ctx, *made.ID, "2020-01-01", nil)), "InvalidApiVersionParameter")

	must(tables.BeginDelete(ctx, group, "three", nil))
	again := newWorld(t, options)
	want(t, "after a restart", strings.Join(again.Fingerprint(""), "\n"), strings.Join(w.Fingerprint(""), "\n"))
	again.elapsed.Add(int64(time.Hour))
	want(t, "tables once the deletion has ended", again.count("routeTables"), 2)
	want(t, "the state file's mode", must(os.Stat(options.StateFile)).Mode().Perm(), 0o600)
}

func TestRoleAssignments(t *testing.T) {
	w := newWorld(t, azure.Options{Durations: azure.Durations{Principal: time.Minute}})
	identities, assignments := client(w, armmsi.NewUserAssignedIdentitiesClient), client(w, armauthorization.NewRoleAssignmentsClient)
	principal := must(identities.CreateOrUpdate(ctx, group, "nodes", armmsi.Identity{Location: location}, nil)).Properties.PrincipalID
	const guid = "11111111-1111-1111-1111-11111111111"
	scope := "/subscriptions/" + w.ID() + "/"
	assign := func(name, role string) string {
		return codeOf(assignments.Create(ctx, scope, name, armauthorization.RoleAssignmentCreateParameters{Properties: &armauthorization.RoleAssignmentProperties{
			PrincipalID: principal, RoleDefinitionID: new(scope + "providers/Microsoft.Authorization/roleDefinitions/" + role),
		}}, nil))
	}
	want(t, "a late principal", assign(guid+"1", guid+"a"), "PrincipalNotFound")
	w.elapsed.Add(int64(time.Minute))
	want(t, "a name that is no GUID", assign("name", guid+"a"), "InvalidRoleAssignmentId")
	want(t, "the first", assign(guid+"1", guid+"a"), "")
	want(t, "a repeat", assign(guid+"1", guid+"a"), "")
	want(t, "another name", assign(guid+"2", guid+"a"), "RoleAssignmentExists")
	want(t, "another role", assign(guid+"1", guid+"b"), "RoleAssignmentUpdateNotPermitted")

	done(client(w, armresources.NewResourceGroupsClient).BeginDelete(ctx, group, nil))
	// This client sends the filter as it is given, so the caller escapes it.
	filter := &armauthorization.RoleAssignmentsClientListForSubscriptionOptions{Filter: new("principalId%20eq%20'" + *principal + "'")}
	want(t, "assignments that outlive the principal", len(must(assignments.NewListForSubscriptionPager(filter).NextPage(ctx)).Value), 1)
	must(assignments.Delete(ctx, scope, guid+"1", nil))
	want(t, "what is left", len(w.Inventory()), 0)
}

func TestRateLimits(t *testing.T) {
	w := newWorld(t, azure.Options{RateLimits: true})
	groups := client(w, armresources.NewResourceGroupsClient)
	for range 250 {
		must(groups.Get(ctx, group, nil))
	}
	want(t, "one read too many", codeOf(groups.Get(ctx, group, nil)), "SubscriptionRequestsThrottled")
	w.elapsed.Add(int64(time.Second))
	want(t, "a read after a second", codeOf(groups.Get(ctx, group, nil)), "")
}
