package aws_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

var tagging = []string{"CreateTags", "AddTags", "CreateOrUpdateTags"}

const withoutLedger = `metadata: {annotations: {` + engine.LedgerAnnotation + `: null}}`

// disown takes our tags off all that a cluster has, which leaves CAPA's. The manager must be down.
func (c *cluster) disown() {
	w, own := c.w, []string{engine.OwnerTag, engine.ClaimTag}
	lb := c.Obj.Status.Network.APIServerELB.ARN
	listener := awscloud.Call(w, w.ELB.DescribeListeners, elbv2.DescribeListenersInput{LoadBalancerArn: &lb}).Listeners[0]
	for _, arn := range []string{lb, *listener.ListenerArn, *listener.DefaultActions[0].TargetGroupArn} {
		awscloud.Call(w, w.ELB.RemoveTags, elbv2.RemoveTagsInput{ResourceArns: []string{arn}, TagKeys: own})
	}
	for _, item := range w.Account.Inventory() {
		if item.Tags[engine.ClaimTag] != "" {
			awscloud.Call(w, w.EC2.DeleteTags, ec2.DeleteTagsInput{Resources: []string{item.ID}, Tags: []types.Tag{{Key: &own[0]}, {Key: &own[1]}}})
		}
	}
}

func (w *world) removeNAT() {
	awscloud.Call(w, w.EC2.DeleteNatGateway, ec2.DeleteNatGatewayInput{NatGatewayId: new(w.sole("natgateway"))})
	w.Eventually("the address is released", func() bool {
		_, err := w.EC2.ReleaseAddress(w.Context(), &ec2.ReleaseAddressInput{AllocationId: new(w.sole("elastic-ip"))})
		return err == nil
	})
}

func (w *world) openPorts(group string) (ports []int32) {
	rules := awscloud.Call(w, w.EC2.DescribeSecurityGroups, ec2.DescribeSecurityGroupsInput{GroupIds: []string{group}}).SecurityGroups[0].IpPermissions
	for _, port := range []int32{8000, 8001, 8002} {
		if slices.ContainsFunc(rules, func(p types.IpPermission) bool { return p.FromPort != nil && *p.FromPort == port }) {
			ports = append(ports, port)
		}
	}
	return ports
}

func nodeRules(ports ...string) string {
	return `network: {additionalNodeIngressRules: [` + strings.Join(lists.Each(ports, func(port string) string {
		return `{description: web, protocol: tcp, fromPort: ` + port + `, toPort: ` + port + `, cidrBlocks: [192.0.2.0/24]}`
	}), ", ") + `]}`
}

func TestWhatDiffersAtATakeoverWaitsForTheUser(t *testing.T) {
	t.Parallel()
	for _, status := range []string{"kept", "dropped"} {
		t.Run("status "+status, func(t *testing.T) {
			w := newWorld(t)
			c := w.cluster(`{additionalTags: {team: a}, ` + nodeRules("8000") + `}`)
			m := c.draftMachine("plane", "").inControlPlane().create().ready()
			m.join()
			nodes := c.groupID(infrav1.SecurityGroupNode)
			w.Stop()
			c.disown()
			w.removeNAT()
			c.Patch(`spec: {additionalTags: {team: b}, ` + nodeRules("8001") + `}`)
			c.Patch(withoutLedger)
			m.Patch(withoutLedger)
			if status == "dropped" {
				w.PatchStatus(c.core, `null`)
				w.PatchStatus(c.Obj, `null`)
				w.PatchStatus(m.Obj, `null`)
			}

			before, since := w.Fingerprint(), w.Record()
			w.Start()
			c.AwaitHeld("vpc: set tag team=b", "allow tcp 8001-8001", "revoke tcp 8000-8000", "address/nat-"+zoneA+": create")
			m.AwaitHeld("set tag team=b")
			w.resync()
			c.awaitReady()
			m.ready()
			harness.Equal(w, "writes other than tags", lists.Without(since().Writes(), tagging), nil)
			harness.Equal(w, "the cloud, but for our tags", w.Fingerprint(), before)

			c.Patch(`spec: {additionalTags: {fresh: z}, ` + nodeRules("8001", "8002") + `}`)
			harness.EventuallyEqual(w, "the ports after an edit", func() []int32 { return w.openPorts(nodes) }, []int32{8000, 8002})
			w.Eventually("the instance has the new tag", func() bool { return w.TagsOf(m.instanceID())["fresh"] == "z" })
			harness.Equal(w, "the held tags", []string{w.TagsOf(c.vpcID())["team"], w.TagsOf(m.instanceID())["team"]}, []string{"a", "a"})

			c.Release()
			m.Release()
			harness.Equal(w, "the released ports", w.openPorts(nodes), []int32{8001, 8002})
			harness.Equal(w, "the released tags", []string{w.TagsOf(w.sole("natgateway"))["team"], w.TagsOf(m.instanceID())["team"]}, []string{"b", "b"})
			m.Remove()
			c.Remove()
			w.WantEmptyCloud()
		})
	}
}

func TestAClusterThatCAPAHadOnlyBegunIsFinished(t *testing.T) {
	w := newWorld(t)
	w.ownPolicy = true // Only its tags in AWS show that the VPC is CAPA's.
	network := w.addNetwork()
	for _, id := range w.Everything() {
		w.Tag(id, capasTags)
	}
	c := w.draftCluster("demo", network.spec())
	c.Obj.Finalizers = []string{infrav1.ClusterFinalizer}
	c.create().awaitReady()
	c.AwaitUnheld()
	harness.Equal(w, "the VPCs", w.IDs("vpc"), []string{network.vpc})
}

func TestAPoolsIgnoredEditsWaitWhileItScalesAndGetsTokens(t *testing.T) {
	t.Parallel()
	for name, letGo := range map[string]func(*pool){
		"released": (*pool).Release,
		"swept by an edit": func(p *pool) {
			p.Patch(`spec: {awsLaunchTemplate: {instanceMetadataOptions: {httpTokens: required}}}`)
			p.AwaitEvent("SuccessfulUpdate", "also applies what was held", "image")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c, image := w.cluster(""), w.stockImage("v1.32.0")
			p := c.draftPool("workers", `{capacityRebalance: true, awsLaunchTemplate: {rootVolume: {size: 40}}}`)
			p.Obj.Spec.ProviderID, p.Obj.Finalizers = c.leaveCAPAsPool(image), []string{infrav1.MachinePoolFinalizer}
			since := w.Record()
			p.create().ready().AwaitHeld("spec's image", "spec's volumes", "capacity rebalancing")
			harness.Equal(w, "writes other than tags", lists.Without(since().Writes(), tagging), nil)

			w.Restart()
			p.rotate("another-token")
			p.awaitVersion(2)
			p.scale(3)
			p.Patch(`spec: {awsLaunchTemplate: {rootVolume: null}}`)
			p.Await("holds the volumes no longer", func() bool { return !strings.Contains(p.Condition("ChangesHeld").Message, "volumes") })
			p.AwaitHeld("spec's image", "capacity rebalancing")
			harness.Equal(w, "the image and the refreshes", *p.latest().ImageId+p.rolls(), image)

			letGo(p)
			p.awaitRolls("Successful")
			harness.Equal(w, "the new image", *p.instances()[0].ImageId, w.stockImage("v1.33.0"))
			rebalances := p.group().CapacityRebalance
			harness.Equal(w, "whether the group rebalances", rebalances != nil && *rebalances, name == "released")
			p.Remove()
			c.leave()
		})
	}
}

func TestStoredObjectsThatAdmissionRefusesCanBeEditedAndDeleted(t *testing.T) {
	t.Parallel()
	w := awscloud.NewWorld(t)
	const (
		cluster = `{region: us-east-1, bastion: {allowedCIDRBlocks: [nonsense]}}`
		machine = `{instanceType: t3.large, rootVolume: {size: 40, type: io1}}`
	)
	for _, c := range []struct{ kind, spec, field, status string }{
		{"AWSCluster", cluster, "allowedCIDRBlocks", `{ready: true}`},
		{"AWSClusterTemplate", `{template: {spec: ` + cluster + `}}`, "allowedCIDRBlocks", ""},
		{"AWSMachine", machine, "iops", `{ready: true}`},
		{"AWSMachineTemplate", `{template: {spec: ` + machine + `}}`, "iops", `{capacity: {cpu: "2"}}`},
		{"AWSMachinePool", `{minSize: 1, maxSize: 2, awsLaunchTemplate: ` + machine + `}`, "iops", `{ready: true}`},
	} {
		w.WantUsableThoughRefused(infrav1.GroupVersion.WithKind(c.kind), c.spec, c.field, c.status)
	}
}
