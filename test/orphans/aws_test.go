package orphans_test

import (
	"maps"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	ssmtypes "github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/capstan-infra/capstan/internal/lists"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
	"github.com/capstan-infra/capstan/test/harness/command"
)

const capaTag = "sigs.k8s.io/cluster-api-provider-aws/cluster/"

type awsWorld struct {
	*awscloud.World
	user  user
	fleet fleet
	// worker is the instance of the machine of the cluster "demo".
	worker types.Instance
}

func awsStory(t *testing.T, kubeconfig string) {
	cloud := awscloud.NewWorld(t)
	endpoint := httptest.NewServer(cloud.Simulation)
	t.Cleanup(endpoint.Close)
	env := []string{
		"AWS_PROFILE=", "AWS_CA_BUNDLE=", "AWS_USE_FIPS_ENDPOINT=false", "AWS_REGION=" + sandbox.DefaultRegion,
		"AWS_ACCESS_KEY_ID=" + cloud.Key, "AWS_SECRET_ACCESS_KEY=" + sandbox.DefaultSecretAccessKey,
	}
	for _, service := range []string{"", "_EC2", "_ELASTIC_LOAD_BALANCING_V2", "_SECRETS_MANAGER", "_STS"} {
		env = append(env, "AWS_ENDPOINT_URL"+service+"="+endpoint.URL)
	}
	w := &awsWorld{World: cloud, user: user{t, kubeconfig, env}, fleet: fleet{cloud.World, map[string][]*object{}}}

	w.provision()
	calls := w.Record()
	w.user.start().Succeeds("Searched AWS account "+w.Account.ID()+" in us-east-1", "Left out as retained: 1 resource", "No orphans.")
	w.duplicates(calls)
	w.lostCluster()
	w.lostNetwork()
}

// provision leaves two clusters, a network of EC2 objects and a retained address, with the manager down.
func (w *awsWorld) provision() {
	w.Start()
	for manifest := range strings.SplitSeq(command.Read(w, "../../examples/ec2/network.yaml"), "\n---\n") {
		w.fleet.create("", manifest, nil)
	}
	network := w.fleet.made[""]
	retained := w.fleet.create("", `{apiVersion: ec2.services.k8s.aws/v1alpha1, kind: ElasticIPAddress, spec: {},
		metadata: {name: retained, annotations: {services.k8s.aws/deletion-policy: retain}}}`, nil)
	w.fleet.clusters("AWS", `{region: us-east-1, sshKeyName: "", network: {vpc: {availabilityZoneUsageLimit: 1}}, controlPlaneLoadBalancer: {loadBalancerType: nlb}}`,
		`{instanceType: t3.large}`, `{minSize: 1, maxSize: 3, awsLaunchTemplate: {instanceType: t3.large}}`, "demo", "old")
	for _, o := range append([]*object{retained}, network...) {
		o.AwaitTrue("Ready")
	}
	retained.Remove()
	w.Stop()
	w.fleet.made[""] = network
	id := text(w.fleet.find("demo", "AWSMachine"), "spec", "instanceID")
	w.worker = awscloud.Call(w, w.EC2.DescribeInstances, ec2.DescribeInstancesInput{InstanceIds: []string{id}}).Reservations[0].Instances[0]
}

func tagged(kind types.ResourceType, set tags) []types.TagSpecification {
	return []types.TagSpecification{{ResourceType: kind, Tags: awscloud.EC2Tags(set)}}
}

func (w *awsWorld) launch(subnet string, set tags) string {
	return *awscloud.Call(w, w.EC2.RunInstances, ec2.RunInstancesInput{
		ImageId: w.worker.ImageId, InstanceType: w.worker.InstanceType, SubnetId: &subnet, MinCount: new(int32(1)), MaxCount: new(int32(1)),
		TagSpecifications: append(tagged(types.ResourceTypeInstance, set), tagged(types.ResourceTypeVolume, set)...),
	}).Instances[0].InstanceId
}

func (w *awsWorld) address(set tags) string {
	return *awscloud.Call(w, w.EC2.AllocateAddress, ec2.AllocateAddressInput{TagSpecifications: tagged(types.ResourceTypeElasticIp, set)}).AllocationId
}

func (w *awsWorld) gateway(subnet, address string, set tags) string {
	return *awscloud.Call(w, w.EC2.CreateNatGateway, ec2.CreateNatGatewayInput{
		SubnetId: &subnet, AllocationId: &address, TagSpecifications: tagged(types.ResourceTypeNatgateway, set),
	}).NatGateway.NatGatewayId
}

// network makes a VPC with one subnet, as another management cluster would.
func (w *awsWorld) network(set tags) (vpc, subnet string) {
	vpc = *awscloud.Call(w, w.EC2.CreateVpc, ec2.CreateVpcInput{CidrBlock: new("10.9.0.0/16"), TagSpecifications: tagged(types.ResourceTypeVpc, set)}).Vpc.VpcId
	return vpc, *awscloud.Call(w, w.EC2.CreateSubnet, ec2.CreateSubnetInput{
		VpcId: &vpc, CidrBlock: new("10.9.0.0/24"), AvailabilityZone: new("us-east-1a"), TagSpecifications: tagged(types.ResourceTypeSubnet, set),
	}).Subnet.SubnetId
}

// billed leaves out the volumes and interfaces that come and go with other resources.
func (w *awsWorld) billed(pass func(sandbox.Item) bool) []string {
	return lists.Each(lists.Where(w.Account.Inventory(), func(i sandbox.Item) bool {
		return i.Kind != "volume" && i.Kind != "network-interface" && pass(i)
	}), func(i sandbox.Item) string { return i.ID })
}

func (w *awsWorld) all() []string { return w.billed(func(sandbox.Item) bool { return true }) }

func (w *awsWorld) duplicates(calls func() awscloud.Calls) {
	u, worker, subnet, owned := w.user, *w.worker.InstanceId, *w.worker.SubnetId, tags{capaTag + "demo": "owned"}
	capa := w.launch(subnet, w.TagsOf(worker))
	twin := w.launch(subnet, w.Item(worker).Tags)
	loose := w.address(tags{capaTag + "demo": "owned", "Name": "demo-eip" + escapes})
	held := w.address(owned)
	nat := w.gateway(subnet, held, owned)
	users := w.launch(subnet, tags{"Name": "demo-worker"})
	shared := w.address(tags{capaTag + "demo": "shared"})

	found := u.report(exitFound)
	harness.Equal(w, "the findings", found.standings(), tags{capa: "duplicate", twin: "duplicate", loose: "duplicate", held: "duplicate", nat: "duplicate"})
	for _, o := range found.Orphans {
		harness.Equal(w, "that the age of "+o.ID+" is unknown", o.Age == "unknown", o.ID == loose || o.ID == held)
	}
	listing := u.start()
	listing.Exits(exitFound, "AWSMachine "+w.Namespace+"/demo-worker, which names "+worker+" instead", "records "+worker+" as its instance instead", "age unknown")
	u.wantInert(listing)
	w.Log(listing.Output())

	u.start("--delete", "--yes", capa, worker, users, shared, "i-0123456789abcdef0").Fails("nothing was deleted",
		worker+" is no orphan: it is named by AWSMachine", users+" is no orphan: it has no ownership tags", shared+" is no orphan", "none of the places")
	u.start("--delete", capa).Fails("was not confirmed")
	u.answering("no", func() {}, "--delete", capa).Fails("was not confirmed")
	u.answering("yes", func() {
		w.fleet.create("demo", `{apiVersion: ec2.services.k8s.aws/v1alpha1, kind: ElasticIPAddress, metadata: {name: adopted,
			annotations: {services.k8s.aws/adoption-policy: adopt, services.k8s.aws/adoption-fields: '{"allocationID": "`+loose+`"}'}}}`, nil)
	}, "--delete", capa, loose).Fails(loose + " is no longer an orphan")
	u.start("--delete", "--yes", held).Exits(1, "cannot go without "+nat)

	relent := w.Refuse("DescribeRouteTables", "UnauthorizedOperation")
	u.start("--delete", "--yes", nat).Fails("no place could be searched", "route-table")
	relent()
	harness.Equal(w, "the writes so far", calls().Writes(), nil)

	// A namesake that CAPA runs from another management cluster.
	vpc, other := w.network(owned)
	theirs := w.launch(other, w.TagsOf(worker))
	before := w.all()
	u.answering("yes", func() {}, "--delete", capa).Exits(0, "Deleted instance "+capa)
	wantGone(w, before, w.all(), capa)
	deletion := u.start("--delete", "--cluster", "demo", "--yes")
	deletion.Exits(0, "Stays: instance "+twin, "Stays: instance "+theirs, "Stays: vpc "+vpc)
	w.Log(deletion.Output())
	wantGone(w, before, w.all(), capa, nat, held)
	u.start("--delete", "--yes", twin, theirs, other, vpc).Exits(0, "Deleted 4 resources.")
	wantGone(w, before, w.all(), capa, nat, held, twin, theirs, other, vpc)
}

// lostCluster has a user's instance in the way, and a namesake of another manager beside it.
func (w *awsWorld) lostCluster() {
	u, owned := w.user, tags{capaTag + "old": "owned"}
	subnet := *awscloud.Call(w, w.EC2.DescribeInstances, ec2.DescribeInstancesInput{
		InstanceIds: []string{text(w.fleet.find("old", "AWSMachine"), "spec", "instanceID")},
	}).Reservations[0].Instances[0].SubnetId
	lost := w.billed(func(i sandbox.Item) bool { return i.Tags[capaTag+"old"] == "owned" })
	w.fleet.loseCluster("old", "AWSMachine")
	claimed := tags{"capstan:claim": foreignClaim + "/vpc", "capstan:owner": "AWSCluster/" + w.Namespace + "/old"}
	maps.Copy(claimed, owned)
	vpc, other := w.network(claimed)
	member := w.launch(other, owned)
	users := w.launch(subnet, tags{"Name": "jump"})

	found := u.report(exitFound, "--cluster", "old")
	for _, o := range found.Orphans {
		harness.Equal(w, "the standing of "+o.ID, o.Standing, "orphaned")
	}
	harness.Equal(w, "what the other manager has", harness.Only(w, "other manager", found.OtherManagers).Resources, 3)
	u.start("--delete", "--yes", member).Fails(member+" is no orphan", "--include-foreign")

	before := w.all()
	u.start("--delete", "--cluster", "old", "--yes").Exits(1, "Stays: subnet "+subnet+": it cannot go without "+users, "Stays: nat-gateway", "Deleted scaling-group old-pool")
	u.start("--delete", "--yes", "--include-foreign", member).Exits(0, "Deleted instance "+member)
	awscloud.Call(w, w.EC2.TerminateInstances, ec2.TerminateInstancesInput{InstanceIds: []string{users}})
	u.start("--delete", "--cluster", "old", "--yes").Exits(0, "Deleted vpc ", "Another management cluster claims 2 resources")
	harness.Equal(w, "what is left of the cluster", lists.Without(lost, lists.Without(lost, w.all())), nil)
	harness.Equal(w, "what went beside it", lists.Without(lists.Without(before, w.all()), append(lost, users, member)), nil)
	w.Item(vpc)
}

// lostNetwork deletes EC2 objects' resources, and the sorts that hold bootstrap data.
func (w *awsWorld) lostNetwork() {
	u := w.user
	lost := w.billed(func(i sandbox.Item) bool {
		return i.Tags["services.k8s.aws/namespace"] != "" && i.Tags["capstan:claim"] != ""
	})
	w.fleet.lose(w.fleet.made[""]...)
	before := w.all()
	const bucket, parameter = "cluster-api-provider-aws-gone", "/cluster.x-k8s.io/gone/0"
	awscloud.Call(w, w.S3.CreateBucket, s3.CreateBucketInput{Bucket: new(bucket)})
	awscloud.Call(w, w.S3.PutBucketTagging, s3.PutBucketTaggingInput{
		Bucket: new(bucket), Tagging: &s3types.Tagging{TagSet: []s3types.Tag{{Key: new(capaTag + "gone"), Value: new("owned")}}},
	})
	awscloud.Call(w, w.SSM.PutParameter, ssm.PutParameterInput{
		Name: new(parameter), Value: new("data"), Type: ssmtypes.ParameterTypeSecureString, Tags: []ssmtypes.Tag{{Key: new(capaTag + "gone"), Value: new("owned")}},
	})
	want := tags{bucket: "unknown", parameter: "unknown"}
	for _, id := range lost {
		want[id] = "orphaned"
	}
	harness.Equal(w, "the findings", u.report(exitFound).standings(), want)
	u.start(append([]string{"--delete", "--yes", bucket, parameter}, lost...)...).Exits(0, "Deleted bucket "+bucket)
	wantGone(w, before, w.all(), lost...)

	defer w.Refuse("ListSecrets", "AccessDeniedException")()
	u.start().Succeeds("Not searched: the types secret", "No orphans.")
}
