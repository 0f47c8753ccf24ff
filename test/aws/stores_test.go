package aws_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

const (
	dataBucket    = "cluster-api-provider-aws-data"
	dataBucketARN = "arn:aws:s3:::" + dataBucket
	readByRoles   = "s3Bucket: {name: " + dataBucket + ", controlPlaneIAMInstanceProfile: heads, nodesIAMInstanceProfiles: [hands]}"
	readByURL     = "s3Bucket: {name: " + dataBucket + ", presignedURLDuration: 1h}"
)

func (w *world) objectData(key string) string {
	w.Helper()
	data, err := io.ReadAll(awscloud.Call(w, w.S3.GetObject, s3.GetObjectInput{Bucket: new(dataBucket), Key: &key}).Body)
	w.Check(err)
	return string(data)
}

// ignitionSource returns the URL that the instance's user data points at.
func (m *machine) ignitionSource() string {
	m.w.Helper()
	var stub struct {
		Ignition struct {
			Config struct{ Append, Merge []struct{ Source string } }
		}
	}
	m.w.Check(json.Unmarshal(m.userData(), &stub))
	return harness.Only(m.w, "source", append(stub.Ignition.Config.Append, stub.Ignition.Config.Merge...)).Source
}

func (m *machine) objectKey() string {
	return strings.TrimPrefix(m.ignitionSource(), "s3://"+dataBucket+"/")
}

func (w *world) awaitObjects(count int) {
	w.Helper()
	harness.EventuallyEqual(w, "objects", func() int { return len(w.IDs("object")) }, count)
}

func TestBootstrapDataGoesThroughParameterStore(t *testing.T) {
	w := newWorld(t)
	m := w.cluster("").draftMachine("a", `cloudInit: {secureSecretsBackend: ssm-parameter-store}`).withLargeData()
	want := m.bootstrap.StringData["value"]
	w.CrashAt(harness.Write{Action: "PutParameter", Nth: 2})
	noted := m.create().ready().Obj.Spec.CloudInit

	var encoded string
	for i := range noted.SecretCount {
		stored := awscloud.Call(w, w.SSM.GetParameter, ssm.GetParameterInput{Name: new(fmt.Sprintf("%s/%d", noted.SecretPrefix, i)), WithDecryption: new(true)}).Parameter
		harness.Equal(w, "a parameter's type", stored.Type, "SecureString")
		encoded += *stored.Value
	}
	packed, err := base64.StdEncoding.DecodeString(encoded)
	w.Check(err)
	harness.Equal(w, "the stored data", w.gunzip(packed), want)
	harness.Equal(w, "parameters", len(w.IDs("parameter")), 6)
	harness.Equal(w, "a parameter's tags", w.TagsOf(noted.SecretPrefix+"/0"), tags{"Name": "a", roleTag: "node", ownerTag: "owned", providerTag: "owned"})
	harness.Equal(w, "the stub names the parameters", harness.ContainsAll(string(m.userData()), "service=ssm", noted.SecretPrefix, "count=6"), true)

	m.join()
	harness.Equal(w, "parameters once the node has joined", w.IDs("parameter"), nil)
}

func TestIgnitionFetchesItsDataFromTheBucket(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(readByRoles)
	plain := c.draftMachine("plain", "uncompressedUserData: false").inControlPlane()
	plain.bootstrap.StringData["format"] = "ignition"
	plain.create()
	modern := c.machine("modern", `
		ignition:
			version: "3.4"
			storageType: ClusterObjectStore
			proxy: {httpProxy: "http://one.test", httpsProxy: "http://two.test", noProxy: [.local]}
			tls: {certificateAuthorities: ["s3://trust/ca"]}`)
	stub := func(m *machine) string {
		return regexp.MustCompile(`capstan-[0-9a-f-]+`).ReplaceAllString(string(m.userData()), "*")
	}
	harness.Equal(w, "the stub for version 2", stub(plain.ready()),
		`{"ignition":{"version":"2.3.0","config":{"append":[{"source":"s3://`+dataBucket+`/control-plane/plain/*"}]}}}`)
	harness.Equal(w, "the stub for version 3", stub(modern),
		`{"ignition":{"version":"3.4.0","config":{"merge":[{"source":"s3://`+dataBucket+`/node/modern/*"}]},`+
			`"proxy":{"httpProxy":"http://one.test","httpsProxy":"http://two.test","noProxy":[".local"]},`+
			`"security":{"tls":{"certificateAuthorities":[{"source":"s3://trust/ca"}]}}}}`)
	harness.Equal(w, "the object", w.objectData(modern.objectKey()), harness.BootstrapData)
	harness.Equal(w, "its encryption", awscloud.Calls(w.Account.Calls()).Of("PutObject")[0].Params.Get("ServerSideEncryption"), "aws:kms")
	harness.Equal(w, "data in the user data", string(c.machine("bare", "ignition: {storageType: UnencryptedUserData}\nuncompressedUserData: false").userData()), harness.BootstrapData)
	harness.Equal(w, "secrets", w.IDs("secret"), nil)
	w.resync()

	modern.join()
	w.awaitObjects(1)
	awscloud.Call(w, w.EC2.TerminateInstances, ec2.TerminateInstancesInput{InstanceIds: []string{plain.instanceID()}})
	w.awaitObjects(0)
}

func TestIgnitionWithoutABucketSaysSo(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	m := c.draftMachine("a", "ignition: {}").create()
	m.awaitFailure("set s3Bucket in the AWSCluster")
	c.Patch("spec: {" + readByRoles + "}")
	harness.Equal(w, "the object", w.objectData(m.ready().objectKey()), harness.BootstrapData)
}

func TestAPresignedURLSurvivesARetryAndIsKeptSecret(t *testing.T) {
	w := newWorld(t)
	m := w.cluster(readByURL).draftMachine("a", "ignition: {}")
	w.Disturb(harness.Write{Action: "RunInstances", Nth: 1}, sandbox.Fault{LoseReply: true, After: func() {
		time.Sleep(time.Second) // A signature holds the time to the second.
		w.Disturb(harness.Write{Action: "RunInstances", Nth: 1}, sandbox.Fault{After: func() { w.Account.SetLag(0) }})
	}})
	w.Account.SetLag(forever)
	m.create().ready()
	harness.Equal(w, "the launches' errors", lists.Each(awscloud.Calls(w.Account.Calls()).Of("RunInstances"), func(c sandbox.Call) string { return c.ErrorCode }), []string{"", ""})
	harness.Equal(w, "instances", w.IDs("instance"), []string{m.instanceID()})

	source, err := url.Parse(m.ignitionSource())
	w.Check(err)
	if !strings.HasPrefix(source.Host, "127.0.0.1:") {
		t.Fatalf("the URL leads to %s, and not to the sandbox", source.Host)
	}
	harness.Equal(w, "the URL's lifetime", source.Query().Get("X-Amz-Expires"), "3600")
	harness.Equal(w, "the object", w.objectData(strings.TrimPrefix(source.Path, "/"+dataBucket+"/")), harness.BootstrapData)
	if seen := fmt.Sprint(string(engine.JSON(m.Obj)), w.Events(), w.Logged()); strings.Contains(seen, source.Query().Get("X-Amz-Signature")) {
		t.Error("the signature is in the AWSMachine, an event or the log")
	}
}

func TestARetryThatDiffersFindsTheInstanceByItsToken(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(readByURL)
	m := c.draftMachine("a", "ignition: {}")
	w.strand("RunInstances", func() { m.create() })
	first := harness.Only(w, "instance", w.IDs("instance"))
	awscloud.Call(w, w.EC2.TerminateInstances, ec2.TerminateInstancesInput{InstanceIds: []string{first}})
	c.Patch("spec: {s3Bucket: {presignedURLDuration: 2h}}")
	w.Account.SetLag(0)
	w.Start()
	m.AwaitFalse(infrav1.InstanceReadyCondition, infrav1.InstanceTerminatedReason, first)
	harness.Equal(w, "instances", w.IDs("instance"), nil)
}

func TestNamesakesShareABucket(t *testing.T) {
	w := newWorld(t)
	maker, guest := w.cluster(readByRoles), w.neighbour().draftCluster("other", readByRoles).create().provisioned()
	mine, theirs := maker.machine("a", "ignition: {}"), guest.machine("a", "ignition: {}")
	w.awaitObjects(2)
	mine.Remove()
	maker.Remove()
	maker.AwaitEvent("LeftBehind", dataBucket, "still holds objects")
	harness.Equal(w, "the other cluster's object", w.objectData(theirs.objectKey()), harness.BootstrapData)
}

func TestBestEffortForgivesADeniedDeletion(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(readByRoles)
	m := c.machine("a", "ignition: {}")
	w.Refuse("DeleteObject", "AccessDenied")
	m.Delete()
	m.AwaitFalse(infrav1.InstanceReadyCondition, "DeletingFailed", "AccessDenied")
	c.Patch("spec: {s3Bucket: {bestEffortDeleteObjects: true}}")
	m.AwaitGone()
	m.AwaitEvent("LeftBehind", "bestEffortDeleteObjects")
}

func TestTheBucketFollowsTheSpec(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(readByRoles + "\nadditionalTags: {team: red}")
	policy := func() string {
		return *awscloud.Call(w, w.S3.GetBucketPolicy, s3.GetBucketPolicyInput{Bucket: new(dataBucket)}).Policy
	}
	grant := func(role, resources string) string {
		return fmt.Sprintf(`{"AWS":"arn:aws:iam::%s:role/%s"},"Action":"s3:GetObject","Resource":[%s]`, w.Account.ID(), role, strings.ReplaceAll(resources, "@", dataBucketARN))
	}
	if !harness.ContainsAll(policy(), grant("heads", `"@/control-plane/*"`), grant("hands", `"@/node/*","@/machine-pool/*"`)) {
		t.Errorf("the policy does not let each role read its folders: %s", policy())
	}
	harness.Equal(w, "tags", w.TagsOf(dataBucketARN), tags{ownerTag: "owned", roleTag: "node", "team": "red"})
	rule := harness.Only(w, "rule", awscloud.Call(w, w.S3.GetBucketLifecycleConfiguration, s3.GetBucketLifecycleConfigurationInput{Bucket: new(dataBucket)}).Rules)
	harness.Equal(w, "the lifecycle rule", fmt.Sprintln(*rule.ID, *rule.Filter.Prefix, *rule.Expiration.Days), "machine-pool machine-pool/ 1\n")

	c.Patch("spec: {s3Bucket: {nodesIAMInstanceProfiles: [feet]}}")
	w.Eventually("the policy names the new role", func() bool { return strings.Contains(policy(), "role/feet") })

	booting := c.machine("a", "ignition: {}")
	c.Patch("spec: {s3Bucket: {name: " + dataBucket + "-2}}")
	buckets := func() []string { return w.IDs("bucket") }
	harness.EventuallyEqual(w, "buckets while a machine boots", buckets, []string{dataBucketARN, dataBucketARN + "-2"})
	booting.Remove()
	c.Patch("spec: {s3Bucket: null}")
	harness.EventuallyEqual(w, "buckets", buckets, nil)
	c.awaitReady()
}

func TestAUsersBucketIsUsedAndStays(t *testing.T) {
	w := newWorld(t)
	awscloud.Call(w, w.S3.CreateBucket, s3.CreateBucketInput{Bucket: new(dataBucket)})
	c := w.cluster(readByRoles)
	c.machine("a", "ignition: {}").Remove()
	c.Remove()
	harness.Equal(w, "what is left", w.Everything(), []string{dataBucketARN})
	harness.Equal(w, "its tags", len(w.Item(dataBucketARN).Tags), 0)
}

func TestABucketOutOfReachIsReportedAndBlocksNoDeletion(t *testing.T) {
	w := newWorld(t)
	c := w.draftCluster("demo", "s3Bucket: {name: outside-the-policy, presignedURLDuration: 1h}").create()
	c.AwaitFalse(infrav1.S3BucketReadyCondition, infrav1.S3BucketFailedReason, "outside-the-policy", "s3:ListBucket")
	c.Remove()
	w.WantEmptyCloud()
}
