package aws_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func (m *machine) userData() []byte {
	w := m.w
	out := awscloud.Call(w, w.EC2.DescribeInstanceAttribute, ec2.DescribeInstanceAttributeInput{InstanceId: new(m.instanceID()), Attribute: types.InstanceAttributeNameUserData})
	data, err := base64.StdEncoding.DecodeString(*out.UserData.Value)
	w.Check(err)
	return data
}

func (w *world) gunzip(packed []byte) string {
	w.Helper()
	r, err := gzip.NewReader(bytes.NewReader(packed))
	w.Check(err)
	data, err := io.ReadAll(r)
	w.Check(err)
	return string(data)
}

// storedData fetches the bootstrap data as the instance would.
func (m *machine) storedData() string {
	var packed []byte
	for i := range m.Obj.Spec.CloudInit.SecretCount {
		name := fmt.Sprintf("%s-%d", m.Obj.Spec.CloudInit.SecretPrefix, i)
		packed = append(packed, awscloud.Call(m.w, m.w.Secrets.GetSecretValue, secretsmanager.GetSecretValueInput{SecretId: &name}).SecretBinary...)
	}
	return m.w.gunzip(packed)
}

// withLargeData gives the machine bootstrap data that takes three pieces, even compressed.
func (m *machine) withLargeData() *machine {
	noise := make([]byte, 17000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // It never fails.
	m.bootstrap.StringData["value"] += "# " + base64.StdEncoding.EncodeToString(noise)
	return m
}

func TestBootstrapDataGoesThroughSecretsManager(t *testing.T) {
	w := newWorld(t)
	m := w.cluster("").draftMachine("a", `cloudInit: {secureSecretsBackend: secrets-manager}`).withLargeData()
	want := m.bootstrap.StringData["value"]
	w.CrashAt(harness.Write{Action: "CreateSecret", Nth: 2})
	m.create().ready()

	harness.Equal(w, "pieces in the spec", m.Obj.Spec.CloudInit.SecretCount, 3)
	harness.Equal(w, "secrets", len(w.IDs("secret")), 3)
	harness.Equal(w, "the stored data", m.storedData(), want)
	harness.Equal(w, "a secret's tags", w.TagsOf(w.IDs("secret")[0]), tags{"Name": "a", roleTag: "node", ownerTag: "owned", providerTag: "owned"})
	stub := string(m.userData())
	if !harness.ContainsAll(stub, m.Obj.Spec.CloudInit.SecretPrefix, "count=3", region) {
		t.Errorf("the user data does not say where the pieces are:\n%s", stub)
	}
	for place, text := range map[string]string{
		"the user data": stub, "the AWSMachine": string(engine.JSON(m.Obj)), "an event": fmt.Sprint(w.Events()), "the log": fmt.Sprint(w.Logged()),
	} {
		if strings.Contains(text, harness.JoinToken) {
			t.Errorf("%s holds the join token", place)
		}
	}

	m.join()
	harness.Equal(w, "secrets once the node has joined", w.IDs("secret"), nil)
	harness.Equal(w, "pieces in the spec", m.Obj.Spec.CloudInit.SecretCount, 0)
}

func TestHalfStoredBootstrapDataGoesWithItsMachine(t *testing.T) {
	w := newWorld(t)
	m := w.cluster("").draftMachine("a", "").withLargeData()
	w.strand("CreateSecret", func() { m.create() })
	w.Account.SetLag(0)
	harness.Equal(w, "secrets", len(w.IDs("secret")), 1)
	m.Delete()
	w.Start()
	m.AwaitGone()
	harness.Equal(w, "secrets", w.IDs("secret"), nil)
}

func TestARotatedTokenReplacesDataThatNoInstanceHasUsed(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	relent := w.Refuse("RunInstances", "InsufficientInstanceCapacity")
	m := c.draftMachine("a", "").create()
	m.awaitFailure("InsufficientInstanceCapacity")
	w.Stop()
	w.Patch(m.bootstrap, `stringData: {value: rotated}`)
	relent()
	w.Start()
	harness.Equal(w, "the stored data", m.ready().storedData(), "rotated")
	harness.EventuallyEqual(w, "secrets", func() int { return len(w.IDs("secret")) }, 1)
}

func TestUserDataOptions(t *testing.T) {
	const skip = "cloudInit: {insecureSkipSecretsManager: true}\n"
	w := newWorld(t)
	c := w.cluster("")
	harness.Equal(w, "plain data", string(c.machine("a", skip).userData()), harness.BootstrapData)
	harness.Equal(w, "uncompressed data", string(c.machine("b", skip+"uncompressedUserData: true").userData()), harness.BootstrapData)
	harness.Equal(w, "compressed data", w.gunzip(c.machine("c", skip+"uncompressedUserData: false").userData()), harness.BootstrapData)
	harness.Equal(w, "secrets", w.IDs("secret"), nil)

	m := c.machine("d", "uncompressedUserData: false")
	if stub := w.gunzip(m.userData()); !strings.Contains(stub, m.Obj.Spec.CloudInit.SecretPrefix) {
		t.Errorf("the compressed user data does not say where the pieces are:\n%s", stub)
	}

	missing := c.draftMachine("e", "")
	missing.bootstrap.Name = "misnamed"
	missing.create().AwaitFalse(infrav1.InstanceReadyCondition, infrav1.WaitingForBootstrapDataReason, "Secret e does not exist")
}
