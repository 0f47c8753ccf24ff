package ec2_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/iam"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
	"github.com/capstan-infra/capstan/test/harness/command"
)

const workRole = "arn:aws:iam::111122223333:role/work"

var roleCluster = infra("AWSCluster", "demo", `{region: us-east-1, identityRef: {kind: AWSClusterRoleIdentity, name: work}}`) +
	infra("AWSClusterRoleIdentity", "work", `{roleARN: "`+workRole+`", sourceIdentityRef: {kind: AWSClusterControllerIdentity, name: default}}`)

func manifestOf(version, kind, metadata, spec string) string {
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {%s}\nspec: %s\n", version, kind, metadata, spec)
}

func infra(kind, name, spec string) string {
	return manifestOf("infrastructure.cluster.x-k8s.io/v1beta2", kind, "name: "+name, spec)
}

func lone(kind, annotations, spec string) string {
	return manifestOf("ec2.services.k8s.aws/v1alpha1", kind, "name: a, annotations: {"+annotations+"}", spec)
}

// worker is the AWSMachine of a Machine in the cluster "demo", whose bootstrap data has a format.
func worker(format, spec string) string {
	return infra("AWSMachine", "w", spec) + "---\n{apiVersion: v1, kind: Secret, metadata: {name: w}, stringData: {format: " + format + "}}\n" +
		manifestOf("cluster.x-k8s.io/v1beta2", "Machine", "name: w", `{clusterName: demo, bootstrap: {dataSecretName: w}, infrastructureRef: {kind: AWSMachine, name: w}}`)
}

// grantsOf has a line for each action on each resource, with its condition.
func grantsOf(policy iam.Policy) (lines []string) {
	for _, s := range policy.Statement {
		for _, action := range s.Action {
			for _, resource := range s.Resource {
				lines = append(lines, fmt.Sprint(action, " ", resource, " ", string(engine.JSON(s.Condition))))
			}
		}
	}
	return lines
}

func TestAPolicyHasOnlyWhatItsObjectsNeed(t *testing.T) {
	t.Parallel()
	const adopting = `services.k8s.aws/adoption-policy: adopt, services.k8s.aws/adoption-fields: '{"vpcID": "vpc-1"}'`
	cluster := func(more string) string { return infra("AWSCluster", "demo", "{region: us-east-1, "+more+"}") }
	for _, c := range []struct {
		name, manifest, principal string
		// has are patterns that some grant matches, and lacks is one that none does. The notes hold says.
		has         []string
		lacks, says string
	}{
		{name: "the default example", manifest: exampleText(t, "aws"), has: []string{"CreateVpc ", "RegisterTargets", "PassRole .*role/nodes.cluster-api.*ec2.amazonaws.com"},
			lacks: `autoscaling|LaunchTemplate|s3:|ssm:|Hosts|RegisterInstances|^\S*\*|(secretsmanager|iam):\w+ \* `},
		{name: "a pool", manifest: exampleText(t, "aws/pool"), has: []string{"CreateAutoScalingGroup", "PassRole"}, lacks: `secretsmanager|RegisterTargets|Hook|Suspend`},
		{name: "the user's VPC", manifest: exampleText(t, "aws/own-vpc"), has: []string{"CreateSecurityGroup"}, says: "taken to be yours",
			lacks: `(Create|Delete|Modify)(Vpc|Subnet|Route|NatGateway|InternetGateway)|AllocateAddress|RegisterTargets`},
		{name: "a running cluster's own VPC", has: []string{"CreateVpc ", "CreateSubnet ", "DeleteVpc "}, lacks: "RunInstances", manifest: cluster(`network: {
			vpc: {id: vpc-1, tags: {sigs.k8s.io/cluster-api-provider-aws/cluster/demo: owned}}, subnets: [{id: a, resourceID: subnet-0123456789abcdef0, isPublic: true}]}`)},
		{name: "the EC2 network", manifest: exampleText(t, "ec2"), has: []string{"CreateNatGateway"}, lacks: `^(?:[^es]|e[^c]|s[^t])|RunInstances`},
		{name: "the adoption example", manifest: exampleText(t, "ec2/adoption"), has: []string{"AuthorizeSecurityGroupIngress", "DescribeVpcAttribute"},
			lacks: `^(?:[^es]|e[^c]|s[^t])|(Create|Delete)(Vpc|SecurityGroup)|ModifyVpc`, says: "the spec comes from AWS"},
		{name: "a read-only object", manifest: lone("VPC", adopting+`, services.k8s.aws/read-only: "true"`, "{}"), has: []string{"DescribeVpcs"}, lacks: `ec2:[^D]|ec2:De[^s]`},
		{name: "an adopted object", manifest: lone("VPC", adopting, "{}"), has: []string{"DeleteVpc "}, lacks: "CreateVpc"},
		{name: "Ignition", manifest: cluster(`s3Bucket: {name: ours, presignedURLDuration: 1h}`) + worker("ignition", "{}"),
			has: []string{`s3:PutObject arn:\*:s3:::ours/node/\* `, "s3:GetObject"}, lacks: `secretsmanager|control-plane|s3:\w+ \* `},
		{name: "Parameter Store", manifest: cluster("") + worker("cloud-config", `{cloudInit: {secureSecretsBackend: ssm-parameter-store}}`),
			has: []string{`ssm:PutParameter .*parameter/cluster.x-k8s.io/\*`}, lacks: "secretsmanager|PassRole"},
		{name: "a machine without its cluster", manifest: infra("AWSMachineTemplate", "a", `{template: {spec: {}}}`),
			has: []string{"RegisterTargets", "RegisterInstances"}, lacks: "CreateVpc|s3:", says: "AWSCluster is not in the files"},
		{name: "China", manifest: infra("AWSCluster", "demo", "{region: cn-north-1}") + worker("cloud-config", `{iamInstanceProfile: nodes}`),
			has: []string{`PassRole .*ec2.amazonaws.com.cn`}, lacks: "arn:aws:"},
		{name: "a cluster's role", manifest: roleCluster, principal: workRole, has: []string{"CreateVpc "}, lacks: "AssumeRole"},
		{name: "a selector's role", principal: iam.Controller, has: []string{"AssumeRole " + workRole}, lacks: "ec2:",
			manifest: lone("VPC", "", "{}") + manifestOf("services.k8s.aws/v1alpha1", "IAMRoleSelector", "name: a", `{arn: "`+workRole+`"}`)},
	} {
		t.Run(c.name, func(t *testing.T) {
			result, err := awscloud.NeedsOf(t, awscloud.Decode(t, "default", string(harness.Untab(c.manifest))))
			command.Must(t, err)
			if c.principal != "" {
				result = result.For(c.principal)
			}
			grants := grantsOf(iam.NewPolicy(result.Permissions()))
			for _, pattern := range c.has {
				if !slices.ContainsFunc(grants, regexp.MustCompile(pattern).MatchString) {
					t.Errorf("the policy lacks %q", pattern)
				}
			}
			harness.Equal(t, "needless grants", lists.Where(grants, regexp.MustCompile(c.lacks).MatchString), nil)
			if notes := strings.Join(result.Notes(), "\n"); !strings.Contains(notes, c.says) {
				t.Errorf("the notes do not say %q:\n%s", c.says, notes)
			}
		})
	}
}
