package ec2_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/examples"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/iam"
	"github.com/capstan-infra/capstan/internal/lists"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
	"github.com/capstan-infra/capstan/test/harness/command"
)

func runIAM(t *testing.T, args ...string) *command.Process {
	t.Helper()
	p := command.StartWith(t, []string{beAdopt + "=1"}, append([]string{"iam"}, args...)...)
	p.Wait()
	return p
}

func printedPolicy(t *testing.T, p *command.Process) (policy iam.Policy) {
	t.Helper()
	p.Exits(0)
	command.Must(t, json.Unmarshal([]byte(p.Stdout()), &policy))
	return policy
}

func exampleText(t *testing.T, name string) string {
	t.Helper()
	text, err := examples.Read(name)
	command.Must(t, err)
	return string(text)
}

func examplesOf(folder string) []string {
	return lists.Where(examples.Names(), func(name string) bool { return strings.HasPrefix(name, folder+"/") })
}

func TestEveryExampleLivesItsWholeLifeUnderItsPrintedPolicy(t *testing.T) {
	t.Parallel()
	for _, name := range examplesOf("ec2") {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Account.AddSamples(region)
			p := runIAM(t, "--example", name)
			p.Exits(0)
			policy, err := sandbox.ParsePolicy([]byte(p.Stdout()))
			w.Check(err)
			w.Obey(policy)

			objects := w.applyExample(awscloud.Decode(t, w.Namespace, exampleText(t, name)))
			managed := lists.Where(objects, func(o *object) bool { return o.Obj.GetAnnotations()[services.ReadOnlyAnnotation] == "" })
			built := w.Everything()
			w.Stop()
			for _, o := range managed {
				o.Patch(fmt.Sprintf(`metadata: {annotations: {%s: null}}`, engine.LedgerAnnotation))
			}
			w.Start()
			for _, o := range managed {
				o.edit(`tags: [{key: stage, value: one}]`)
			}
			for _, o := range managed {
				o.awaitTag("one")
				o.edit(`tags: null`)
			}
			for _, o := range managed {
				o.awaitTag("")
			}
			harness.Equal(w, "the resources after the loss of the ledgers", w.Everything(), built)

			for _, o := range objects {
				o.Delete()
			}
			for _, o := range objects {
				o.AwaitGone()
			}
			w.WantEmptyCloud()
		})
	}
}

// applyExample returns the objects of the EC2 kinds once they are synced, with those that adoptions have made.
func (w *world) applyExample(manifests []*unstructured.Unstructured) (objects []*object) {
	w.Helper()
	kinds := lists.Each(manifests, (*unstructured.Unstructured).GetKind)
	for _, manifest := range manifests {
		o := w.draft(manifest.GetKind(), manifest.GetName(), "")
		o.Obj = manifest
		if kind, adopts, _ := unstructured.NestedString(manifest.Object, "spec", "kubernetes", "kind"); adopts {
			w.serve(append(kinds, kind)...)
			o.create().awaitCondition(services.AdoptedCondition, corev1.ConditionTrue)
			name, _, _ := unstructured.NestedString(manifest.Object, "spec", "kubernetes", "metadata", "name")
			o = w.draft(kind, name, "")
		} else {
			w.serve(kinds...)
			o.create()
		}
		objects = append(objects, o)
	}
	return lists.Each(objects, (*object).awaitSynced)
}

// awaitTag waits for the value of the tag "stage". The samples are in no inventory, so it asks EC2.
func (o *object) awaitTag(value string) {
	o.w.Helper()
	subject := subjectsOf(o.Obj.GetKind())[0]
	o.w.Eventually(o.String()+" has the stage "+value, func() bool {
		return strings.Contains(string(engine.JSON(subject.describe(o.w, o.id()))), `"stage"`) == (value != "")
	})
}

// The tests of the AWS kinds derive their policies in their own process, and from objects without defaults.
func TestTheCommandPrintsThePoliciesThatTheAWSExamplesLiveUnder(t *testing.T) {
	t.Parallel()
	for _, name := range examplesOf("aws") {
		result, err := awscloud.NeedsOf(t, awscloud.Decode(t, "default", exampleText(t, name)))
		command.Must(t, err)
		harness.Equal(t, name, printedPolicy(t, runIAM(t, "--example", name)), iam.NewPolicy(result.Permissions()))
	}
}

func TestTheCommandTellsCloudsAndPrincipalsApart(t *testing.T) {
	t.Parallel()
	both := []string{"--example", "azure", "--example", "ec2"}
	runIAM(t, both...).Fails("both AWS and Azure", "--cloud")
	runIAM(t, append(both, "--cloud", "azure", "--role-name", "ours")...).Exits(0, `"Name": "ours"`, "Microsoft.Compute/virtualMachines/write", "/subscriptions/")

	roles := command.WriteTemp(t, roleCluster)
	together := runIAM(t, "-f", roles, "-o", "text")
	together.Exits(0, "AWSCluster/demo, as "+workRole, "CreateVpc")
	if !harness.ContainsAll(together.Output(), "2 principals", "--principal") {
		t.Errorf("the command did not name the principals:\n%s", together.Output())
	}
	harness.Equal(t, "the controller's policy", printedPolicy(t, runIAM(t, "-f", roles, "--principal", "controller")).Statement,
		[]iam.Statement{{Effect: "Allow", Action: []string{"sts:AssumeRole"}, Resource: []string{workRole}}})

	runIAM(t, "-f", command.WriteTemp(t, strings.Replace(roleCluster, "region", "regoin", 1))).Fails("in.yaml:", "regoin")
}

func TestTheCommandFollowsAClusterClassesPatches(t *testing.T) {
	t.Parallel()
	p := runIAM(t, "-f", "testdata/class.yaml")
	p.Exits(0, "role/patched", "RegisterTargets")
	if strings.Contains(p.Stdout(), "role/unpatched") {
		t.Errorf("the policy covers a template that no cluster uses as it is:\n%s", p.Stdout())
	}
}

func TestAPolicyThatIsTooLongComesInParts(t *testing.T) {
	t.Parallel()
	var manifest strings.Builder
	for i := range 40 {
		manifest.WriteString(infra("AWSMachine", fmt.Sprint("m", i), fmt.Sprintf("{instanceType: t3.large, iamInstanceProfile: p%0127d}", i)))
	}
	path := command.WriteTemp(t, manifest.String())
	whole := runIAM(t, "-f", path)
	if !harness.ContainsAll(whole.Output(), "holds 6144", "--part 1 to --part 2") {
		t.Fatalf("the command did not warn of the length:\n%s", whole.Output()[len(whole.Stdout()):])
	}
	var together []string
	for _, part := range []string{"1", "2"} {
		policy := printedPolicy(t, runIAM(t, "-f", path, "--part", part))
		awscloud.PolicyOf(t, policy) // The simulated AWS holds it to the limit.
		together = append(together, grantsOf(policy)...)
	}
	harness.Equal(t, "the parts", together, grantsOf(printedPolicy(t, whole)))
}
