package aws_test

import (
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

var capasTags = tags{"sigs.k8s.io/cluster-api-provider-aws/cluster/demo": "owned"}

func TestDeletingANamesakeLeavesTheOtherClustersWorkloadAlone(t *testing.T) {
	w := newWorld(t)
	network := w.addNetwork()
	w.cluster(network.spec())
	w.addGroup(network.vpc, "k8s-elb-web", tags{"kubernetes.io/cluster/demo": "owned"})
	before := w.everything()

	namesake := w.neighbour().draftCluster("demo", network.spec()).create()
	namesake.awaitFalse(infrav1.ClusterSecurityGroupsReadyCondition, infrav1.ClusterSecurityGroupReconciliationFailedReason, "Duplicate")
	namesake.remove()
	equal(w, "resources", w.everything(), before)
}

func TestAVPCThatIsNamedAfterAFailedCreateStaysTheUsers(t *testing.T) {
	w := newWorld(t)
	network := w.addNetwork()
	before := w.everything()
	w.refuse("CreateVpc", "RequestLimitExceeded")
	c := w.draftCluster("demo", "").create()
	c.awaitFalse(infrav1.VpcReadyCondition, infrav1.VpcCreationStartedReason, "RequestLimitExceeded")

	c.patch("spec: {network: {vpc: {id: " + network.vpc + "}}}")
	c.awaitFalse(infrav1.SubnetsReadyCondition, infrav1.SubnetsReconciliationFailedReason, "list the subnets")
	c.patch("spec: {" + network.spec() + "}")
	c.awaitReady()
	equal(w, "the VPC's tags", w.tagsOf(network.vpc), nil)
	c.remove()
	equal(w, "resources", w.everything(), before)
}

func TestAClusterIsUsableWhereDiscoveryTagsAreDenied(t *testing.T) {
	w := newWorld(t)
	network := w.addNetwork()
	w.refuse("CreateTags", "UnauthorizedOperation")
	c := w.draftCluster("demo", network.spec()).create()
	c.await("has an endpoint", func() bool { return c.obj.Status.Ready && c.obj.Spec.ControlPlaneEndpoint.Host != "" })
	c.awaitFalse(infrav1.SubnetsReadyCondition, infrav1.SubnetsReconciliationFailedReason, network.private, "IAM policy")
}

func TestARouteTableThatTheUserGivesOurSubnetStays(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	subnet := c.subnet("private", zoneA).ResourceID
	serving := func() (table, association string) {
		found := only(w, "route table", call(w, w.ec2.DescribeRouteTables, ec2.DescribeRouteTablesInput{Filters: filter("association.subnet-id", subnet)}).RouteTables)
		return *found.RouteTableId, *found.Associations[0].RouteTableAssociationId
	}
	w.stop()
	_, ours := serving()
	theirs := call(w, w.ec2.CreateRouteTable, ec2.CreateRouteTableInput{VpcId: new(c.vpcID())}).RouteTable.RouteTableId
	call(w, w.ec2.DisassociateRouteTable, ec2.DisassociateRouteTableInput{AssociationId: &ours})
	call(w, w.ec2.AssociateRouteTable, ec2.AssociateRouteTableInput{RouteTableId: theirs, SubnetId: &subnet})
	since := w.record()
	w.start()

	c.patch("spec: {additionalTags: {pass: two}}")
	w.eventually("the pass has reached the route table", func() bool { return w.tagsOf(*c.subnet("private", zoneA).RouteTableID)["pass"] == "two" })
	table, _ := serving()
	equal(w, "the subnet's table", table, *theirs)
	equal(w, "tries to take the subnet back", len(since().of("AssociateRouteTable")), 0)
}

func TestWhatCAPAMadeAndTheSpecDoesNotNameGoesWithItsVPC(t *testing.T) {
	w := newWorld(t)
	network := w.addNetwork()
	spare := w.addSubnet(network.vpc, zoneB, "172.16.2.0/24", nil)
	address := call(w, w.ec2.AllocateAddress, ec2.AllocateAddressInput{}).AllocationId
	call(w, w.ec2.CreateNatGateway, ec2.CreateNatGatewayInput{SubnetId: &spare, AllocationId: address})
	w.addGroup(network.vpc, "demo-bastion", capasTags)
	before := w.everything()
	for _, id := range before {
		w.tag(id, capasTags)
	}

	c := w.cluster(network.spec())
	equal(w, "what survives the takeover", where(w.everything(), func(id string) bool { return slices.Contains(before, id) }), before)
	c.remove()
	w.wantEmptyCloud()
}

func TestAMachineThatCAPALaunchedKeepsItsInstanceAndItsBootstrapData(t *testing.T) {
	const prefix = "aws.cluster.x-k8s.io/675fb5ba"
	w := newWorld(t)
	c := w.cluster("")
	id := *call(w, w.ec2.RunInstances, ec2.RunInstancesInput{
		ImageId: new(w.stockImage("v1.32.0")), InstanceType: "t3.large", MinCount: new(int32(1)), MaxCount: new(int32(1)),
		SubnetId: new(c.subnet("private", zoneA).ResourceID), SecurityGroupIds: []string{c.groupID("node"), c.groupID("lb")},
	}).Instances[0].InstanceId
	for _, piece := range []string{"-0", "-1"} {
		call(w, w.secrets.CreateSecret, secretsmanager.CreateSecretInput{Name: new(prefix + piece), SecretBinary: []byte("data")})
	}
	since := w.record()

	m := c.machine("old", "{providerID: 'aws:///us-east-1a/"+id+"', instanceID: "+id+", cloudInit: {secretPrefix: "+prefix+", secretCount: 2}}")
	equal(w, "writes", since().writes(), []string{"CreateTags"})
	m.join()
	equal(w, "secrets once the node has joined", w.ids("secret"), nil)
	m.remove()
	equal(w, "instances", w.ids("instance"), nil)
}
