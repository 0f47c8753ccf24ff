package aws_test

import (
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

const (
	retrieved = infrav1.PrincipalCredentialRetrievedCondition
	allowed   = infrav1.PrincipalUsageAllowedCondition
)

func TestTwoTenantsShareNothing(t *testing.T) {
	// A manager for all namespaces would take other tests' objects, but for the watch filter.
	const mine = `metadata: {labels: {cluster.x-k8s.io/watch-filter: tenants}}`
	red := newWorld(t, func(s *setup) { s.manager.WatchFilter = "tenants" })
	blue := red.neighbour()
	blue.stop()
	red.options.Namespace = ""
	red.restart()
	endpoint := httptest.NewServer(red.simulation)
	t.Cleanup(endpoint.Close)

	type tenant struct {
		*world
		key           string
		identity      principal
		cluster       *cluster
		machine       *machine
		image, subnet string
	}
	blueSource := blue.draftStatic("keys", "hub", toAll).create()
	tenants := []*tenant{
		{world: red, key: "red", identity: red.draftStatic("keys", "red", `allowedNamespaces: {list: [`+red.namespace+`]}`).create()},
		{world: blue, key: "blue", identity: blue.draftRole("role", anyRole(blue.tenant("blue")), toAll+blueSource.asSource()).create()},
	}
	for _, x := range tenants {
		x.cluster = x.draftCluster("demo", x.identity.spec()+"\nnetwork: {vpc: {availabilityZoneUsageLimit: 2}}").create()
	}
	for _, x := range tenants {
		x.cluster.patch(mine)
	}
	for _, x := range tenants {
		x.cluster.provisioned()
		x.image = x.tenant(x.key).AddImage(region, sandbox.Image{Name: "gold", Tags: tags{"stage": "stable"}})
		x.subnet = *call(x.world, ec2.NewFromConfig(awsConfig(endpoint, x.key+sandbox.AdminSuffix)).CreateSubnet, ec2.CreateSubnetInput{
			VpcId: new(x.cluster.vpcID()), CidrBlock: new("10.0.192.0/24"), AvailabilityZone: new(zoneA),
			TagSpecifications: []types.TagSpecification{{ResourceType: types.ResourceTypeSubnet, Tags: ec2Tags(tags{"tier": "data"})}},
		}).Subnet.SubnetId
		x.machine = x.cluster.draftMachine("a", `{imageLookupTags: {stage: stable}, subnet: {filters: [{name: "tag:tier", values: [data]}]}}`).create()
	}
	for _, x := range tenants {
		x.machine.patch(mine)
	}
	for i, x := range tenants {
		x.machine.ready()
		account, other := x.tenant(x.key), tenants[1-i]
		launch := only(x.world, "launch", calls(account.Calls()).of("RunInstances")).Params
		equal(x.world, "the image and the subnet", launch.Get("ImageId") == x.image && strings.Contains(launch.Encode(), x.subnet), true)
		equal(x.world, "VPCs", idsIn(account, "vpc"), []string{x.cluster.vpcID()})
		equal(x.world, "instances", idsIn(account, "instance"), []string{x.machine.instanceID()})
		equal(x.world, "calls about the other tenant", where(account.Calls(), func(c sandbox.Call) bool {
			return strings.Contains(c.Params.Encode(), other.namespace) || strings.Contains(c.Params.Encode(), other.cluster.vpcID())
		}), nil)
	}
	equal(red, "calls with the controller's own credentials", red.account.Calls(), nil)

	tenants[0].machine.remove()
	equal(red, "red's instances", idsIn(red.tenant("red"), "instance"), nil)
	equal(red, "blue's instances", idsIn(red.tenant("blue"), "instance"), []string{tenants[1].machine.instanceID()})
}

// installIn moves the manager's own namespace, with the right that goes with it.
func (w *world) installIn(namespace string) {
	name := metav1.ObjectMeta{Namespace: namespace, Name: "capa-identity-secret-role"}
	var role rbacv1.Role
	w.check(kube.Get(w.Context(), client.ObjectKey{Namespace: w.options.OwnNamespace, Name: name.Name}, &role))
	w.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	w.create(&rbacv1.Role{ObjectMeta: name, Rules: role.Rules})
	w.create(&rbacv1.RoleBinding{
		ObjectMeta: name, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: name.Name}, Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: serviceAccount}},
	})
	w.options.OwnNamespace = namespace
	w.restart()
}

func TestARotatedSecretTakesEffectEverywhere(t *testing.T) {
	const oldKey, newKey = "AKIAOLDOLDOLDOLDOLD1", "AKIANEWNEWNEWNEWNEW2"
	w := newWorld(t)
	w.installIn(w.namespace + "-system")
	w.account.AddKey(oldKey)
	w.account.AddKey(newKey)
	keys := w.draftStatic("keys", oldKey, toAll)
	w.create(keys.Object)
	equal(w, "labels", keys.GetLabels(), map[string]string{"clusterctl.cluster.x-k8s.io/move-hierarchy": ""})
	c := w.draftCluster("demo", keys.spec()).create()
	c.awaitFalse(retrieved, infrav1.CredentialProviderBuildFailedReason, "no Secret", w.options.OwnNamespace+"/"+keys.GetName())
	w.create(keys.secret)
	m := c.provisioned().machine("a", "")
	w.check(kube.Get(t.Context(), client.ObjectKeyFromObject(keys.secret), keys.secret))
	equal(w, "the Secret's owner", only(w, "owner", keys.secret.OwnerReferences).UID, keys.GetUID())
	equal(w, "questions to STS", len(calls(w.account.Calls()).of("GetCallerIdentity")), 1)

	keys.rotate(newKey)
	w.simulation.Revoke(oldKey)
	w.eventually("a whole sweep uses the new key alone", func() bool {
		since := w.record()
		time.Sleep(lull)
		return len(since().of("DescribeInstances")) > 0 && !slices.ContainsFunc(since(), func(c sandbox.Call) bool { return c.Key != newKey })
	})

	w.simulation.Revoke(newKey)
	keys.rotate(oldKey)
	c.awaitFalse(retrieved, infrav1.PrincipalCredentialRetrievalFailedReason, "InvalidClientTokenId", keys.GetName())
	w.patch(keys.secret, `stringData: {SecretAccessKey: "`+secretKey+` x"}`)
	c.awaitFalse(retrieved, infrav1.CredentialProviderBuildFailedReason, "SecretAccessKey", "space")
	m.awaitFailure("SecretAccessKey")
	w.wantUnsaid(oldKey, newKey, secretKey)
}

func TestAnIdentityThatLeadsToAnotherAccountBlocks(t *testing.T) {
	w := newWorld(t)
	keys := w.draftStatic("keys", w.key, toAll).create()
	c := w.cluster(keys.spec())
	m := c.machine("a", "")
	stranger, before := w.tenant("stranger"), w.everything()

	keys.rotate("stranger")
	c.awaitFalse(retrieved, "WrongAccount", stranger.ID(), w.account.ID())
	m.awaitFailure(stranger.ID(), w.account.ID())
	late := c.draftMachine("late", "").create()
	late.awaitFailure(stranger.ID(), w.account.ID())
	late.remove()
	w.restart()
	m.delete()
	m.awaitFalse(infrav1.InstanceReadyCondition, infrav1.DeletingFailedReason, stranger.ID())
	equal(w, "calls to the other account", slices.Compact(each(stranger.Calls(), func(c sandbox.Call) string { return c.Action })), []string{"GetCallerIdentity"})
	equal(w, "instances", w.ids("instance"), []string{m.instanceID()})
	equal(w, "resources", w.everything(), before)

	// Another identity of the right account will do.
	c.patch(`spec: {` + w.draftRole("role", anyRole(w.account), toAll+keys.asSource()).create().spec() + `}`)
	m.awaitGone()
	c.remove()
	w.wantEmptyCloud()
}

func TestAChainOfRoles(t *testing.T) {
	const policy, managed = `{"Version":"2012-10-17"}`, "arn:aws:iam::aws:policy/PowerUserAccess"
	w := newWorld(t)
	user, hub := w.tenant("user"), w.tenant("hub")
	jumpARN := hub.AddRole("jump", sandbox.Role{Trusted: []string{user.ID()}, MaxDuration: 2 * time.Hour})
	workARN := w.account.AddRole("work", sandbox.Role{Trusted: []string{jumpARN}, ExternalID: "agreed"})
	jump := w.draftRole("jump", jumpARN, toAll+w.draftStatic("keys", "user", toAll).create().asSource()+`durationSeconds: 7200`).create()
	work := w.draftRole("work", workARN, toAll+jump.asSource()+`externalID: guessed
		sessionName: tenant-a
		inlinePolicy: '`+policy+`'
		policyARNs: [`+managed+`]`).create()
	c := w.draftCluster("demo", work.spec()).create()
	c.awaitFalse(retrieved, infrav1.PrincipalCredentialRetrievalFailedReason, workARN, "AccessDenied", "external ID")

	work.patch(`spec: {externalID: agreed}`)
	c.provisioned().machine("a", "").remove()
	c.remove()
	w.wantEmptyCloud()
	equal(w, "the first session's duration", user.Calls()[0].Params.Get("DurationSeconds"), "7200")
	granted := only(w, "session", where(hub.Calls(), func(c sandbox.Call) bool { return c.ErrorCode == "" }))
	for name, want := range map[string]string{"RoleSessionName": "tenant-a", "Policy": policy, "PolicyArns.member.1.arn": managed, "DurationSeconds": "900"} {
		equal(w, name, granted.Params.Get(name), want)
	}
	equal(w, "who called", slices.Compact(each(w.account.Calls(), func(c sandbox.Call) string { return c.Role })), []string{workARN})
}

func TestEveryLinkMustAllowTheNamespace(t *testing.T) {
	w := newWorld(t)
	keys := w.draftStatic("keys", w.key, "").create()
	role := w.draftRole("role", anyRole(w.account), keys.asSource()+`allowedNamespaces: {list: []}`).create()
	c := w.draftCluster("demo", role.spec()).create()
	c.awaitFalse(allowed, infrav1.PrincipalUsageUnauthorizedReason, role.GetName(), w.namespace)
	role.patch(`spec: {allowedNamespaces: {list: [` + w.namespace + `]}}`)
	c.awaitFalse(allowed, infrav1.SourcePrincipalUsageUnauthorizedReason, role.GetName()+" -> ", keys.GetName())

	const selector = `spec: {allowedNamespaces: {list: [other], selector: {matchLabels: {team: blue}, matchExpressions: [{key: tier, operator: In, values: [gold]}]}}}`
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}}
	w.patch(namespace, `metadata: {labels: {team: blue}}`)
	role.patch(selector)
	keys.patch(selector)
	c.awaitFalse(allowed, infrav1.PrincipalUsageUnauthorizedReason, role.GetName())
	equal(w, "calls", w.account.Calls(), nil)
	w.patch(namespace, `metadata: {labels: {tier: gold}}`)
	c.awaitReady()

	// A settled cluster has no pass due, so only the change can wake it.
	w.patch(namespace, `metadata: {labels: {team: red}}`)
	c.awaitFalse(allowed, infrav1.PrincipalUsageUnauthorizedReason, role.GetName())
	w.check(kube.Delete(t.Context(), role.Object))
	c.awaitFalse(retrieved, infrav1.CredentialProviderBuildFailedReason, "there is no AWSClusterRoleIdentity "+role.GetName())
	equal(w, "the outdated refusal", c.condition(allowed).Reason, "")
}

func TestACycleOfRolesIsRefused(t *testing.T) {
	w := newWorld(t)
	a := w.draftRole("a", anyRole(w.account), toAll+w.draftRole("b", "", "").asSource()).create()
	b := w.draftRole("b", anyRole(w.account), toAll+a.asSource())
	chain := func(links ...principal) string {
		return strings.Join(each(links, func(p principal) string { return string(p.kind) + "/" + p.GetName() }), " -> ")
	}
	if err := kube.Create(t.Context(), b.Object); err == nil || !containsAll(err.Error(), "spec.sourceIdentityRef", chain(b, a, b)) {
		t.Fatalf("closing the cycle gives %v", err)
	}

	// Two roles that are created at the same moment can get past admission. Here the webhook is told to skip one.
	b.SetLabels(map[string]string{"unchecked": ""})
	w.skipWebhook("validation.awsclusterroleidentity.infrastructure.cluster.x-k8s.io", "unchecked")
	w.eventually("the cycle is stored", func() bool { return kube.Create(t.Context(), b.Object) == nil })
	c := w.draftCluster("demo", a.spec()).create()
	c.awaitFalse(retrieved, infrav1.CredentialProviderBuildFailedReason, "cycle", chain(a, b, a))
	b.patch(`spec: {` + w.draftStatic("keys", w.key, toAll).create().asSource() + `}`)
	c.awaitReady()
}

func TestSessionsAreRenewed(t *testing.T) {
	var skew atomic.Int64
	w := newWorld(t, func(s *setup) { s.cloud.Now = func() time.Time { return time.Now().Add(time.Duration(skew.Load())) } })
	user := w.tenant("user")
	// To the manager, the first session of 15 minutes seems to have little more than 5 left.
	skew.Store(int64(-10*time.Minute + 3*time.Second))
	c := w.draftCluster("demo", w.draftRole("role", anyRole(w.account), toAll+w.draftStatic("keys", "user", toAll).create().asSource()).create().spec()).create()
	w.eventually("the role is assumed", func() bool { return len(user.Calls()) > 0 })
	skew.Store(0)
	c.provisioned()
	w.eventually("the session is renewed", func() bool { return len(user.Calls()) > 1 })
	expired := func(c sandbox.Call) bool { return strings.Contains(c.ErrorCode, "Expired") }
	equal(w, "calls with an expired session", where(w.account.Calls(), expired), nil)

	skew.Store(int64(time.Hour))
	c.machine("a", "")
	equal(w, "AWS called the session expired", slices.ContainsFunc(w.account.Calls(), expired), true)
	equal(w, "warnings", where(w.events(), func(e corev1.Event) bool { return e.Reason == "CredentialsUnusable" }), nil)
}

func TestAWriteWithoutCredentialsLeavesNoDoubt(t *testing.T) {
	// A create of unknown outcome would now hold the cluster up for longer than the test waits.
	w := newWorld(t, func(s *setup) { s.manager.Settle = time.Hour })
	var outage atomic.Bool
	var refused atomic.Int32
	w.tenant("user").Intercept(func(sandbox.Call) sandbox.Fault {
		if !outage.Load() {
			return sandbox.Fault{}
		}
		refused.Add(1)
		return sandbox.Fault{Code: "InternalFailure"}
	})
	w.account.Intercept(func(c sandbox.Call) sandbox.Fault {
		if c.Action == "CreateVpc" && refused.Load() == 0 {
			outage.Store(true)
			return sandbox.Fault{Code: "RequestExpired"}
		}
		return sandbox.Fault{}
	})
	c := w.draftCluster("demo", w.draftRole("role", anyRole(w.account), toAll+w.draftStatic("keys", "user", toAll).create().asSource()).create().spec()).create()
	c.await("tells of STS", func() bool {
		return strings.Contains(c.condition(infrav1.ReadyCondition).Message, "any: InternalFailure")
	})
	equal(w, "the severity", c.condition(infrav1.ReadyCondition).Severity, "Warning")
	outage.Store(false)
	c.awaitReady()
	equal(w, "VPCs", w.ids("vpc"), []string{c.vpcID()})
}

func TestAClusterRisesWithoutSTS(t *testing.T) {
	w := newWorld(t)
	w.refuse("GetCallerIdentity", "AccessDenied")
	w.cluster("").machine("a", "")
	equal(w, "questions to STS", len(calls(w.account.Calls()).of("GetCallerIdentity")), 1)
}
