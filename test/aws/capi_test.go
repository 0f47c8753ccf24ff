package aws_test

import (
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

const (
	joinToken     = "abcdef.0123456789abcdef"
	bootstrapData = "#cloud-config\nruncmd:\n- kubeadm join --token " + joinToken + "\n"

	// smallCluster is what a test's spec is laid over.
	smallCluster = `
		region: us-east-1
		network: {vpc: {availabilityZoneUsageLimit: 1}}
		controlPlaneLoadBalancer: {loadBalancerType: nlb}`
)

// cluster is an AWSCluster and its Cluster.
type cluster struct {
	object[infrav1.AWSCluster, *infrav1.AWSCluster]
	core *clusterv1.Cluster
}

// cluster creates the cluster "demo", and waits until it is provisioned.
func (w *world) cluster(spec string) *cluster {
	w.Helper()
	return w.draftCluster("demo", spec).create().provisioned()
}

// draftCluster returns a cluster that the test may edit before it calls create.
func (w *world) draftCluster(name, spec string) *cluster {
	w.Helper()
	c := &cluster{core: &clusterv1.Cluster{ObjectMeta: w.meta(name)}}
	c.core.Spec.InfrastructureRef = infraRef("AWSCluster", name)
	c.object = handle(w, &infrav1.AWSCluster{ObjectMeta: w.meta(name)})
	c.obj.Labels = map[string]string{clusterv1.ClusterNameLabel: name}
	overlay(w, &c.obj.Spec, smallCluster)
	overlay(w, &c.obj.Spec, spec)
	return c
}

func infraRef(kind, name string) clusterv1.ContractVersionedObjectReference {
	return clusterv1.ContractVersionedObjectReference{APIGroup: infrav1.GroupVersion.Group, Kind: kind, Name: name}
}

func (c *cluster) create() *cluster {
	c.w.Helper()
	c.w.create(c.core)
	c.createUnder(c.core)
	return c
}

// provisioned waits for the infrastructure, and then tells the Cluster of it.
func (c *cluster) provisioned() *cluster {
	c.w.Helper()
	c.awaitReady()
	c.markProvisioned()
	return c
}

func (c *cluster) awaitReady() {
	c.w.Helper()
	c.await("is ready", func() bool {
		return c.obj.Status.Ready && c.condition(infrav1.ReadyCondition).Status == corev1.ConditionTrue
	})
}

func (c *cluster) markProvisioned() {
	c.w.patchStatus(c.core, `{initialization: {infrastructureProvisioned: true}}`)
}

func (c *cluster) vpcID() string { return c.obj.Spec.NetworkSpec.VPC.ID }

func (c *cluster) groupID(role infrav1.SecurityGroupRole) string {
	return c.obj.Status.Network.SecurityGroups[role].ID
}

// subnet returns the entry for "public" or "private" in a zone of the default layout.
func (c *cluster) subnet(exposure, zone string) infrav1.SubnetSpec {
	c.w.Helper()
	id := fmt.Sprintf("%s-subnet-%s-%s", c.core.Name, exposure, zone)
	return only(c.w, id, where(c.obj.Spec.NetworkSpec.Subnets, func(s infrav1.SubnetSpec) bool { return s.ID == id }))
}

// machine is an AWSMachine, its Machine and its bootstrap Secret.
type machine struct {
	object[infrav1.AWSMachine, *infrav1.AWSMachine]
	core      *clusterv1.Machine
	bootstrap *corev1.Secret
}

// machine creates a worker, and waits until it is ready.
func (c *cluster) machine(name, spec string) *machine {
	c.w.Helper()
	return c.draftMachine(name, spec).create().ready()
}

// draftMachine returns a worker that the test may edit before it calls create.
func (c *cluster) draftMachine(name, spec string) *machine {
	w := c.w
	w.Helper()
	m := &machine{
		core: &clusterv1.Machine{ObjectMeta: w.meta(name), Spec: clusterv1.MachineSpec{
			ClusterName: c.core.Name, Version: "v1.33.0", InfrastructureRef: infraRef("AWSMachine", name),
			Bootstrap: clusterv1.Bootstrap{DataSecretName: &name},
		}},
		bootstrap: &corev1.Secret{ObjectMeta: w.meta(name), StringData: map[string]string{"value": bootstrapData, "format": "cloud-config"}},
	}
	m.core.Finalizers = []string{clusterv1.MachineFinalizer}
	m.core.Labels = map[string]string{clusterv1.ClusterNameLabel: c.core.Name}
	m.object = handle(w, &infrav1.AWSMachine{ObjectMeta: w.meta(name), Spec: infrav1.AWSMachineSpec{InstanceType: "t3.large"}})
	m.obj.Labels = map[string]string{clusterv1.ClusterNameLabel: c.core.Name}
	overlay(w, &m.obj.Spec, spec)
	return m
}

func (m *machine) inControlPlane() *machine {
	m.core.Labels[clusterv1.MachineControlPlaneLabel] = ""
	m.obj.Labels[clusterv1.MachineControlPlaneLabel] = ""
	return m
}

func (m *machine) create() *machine {
	m.w.Helper()
	m.w.create(m.bootstrap)
	m.w.create(m.core)
	m.createUnder(m.core)
	return m
}

func (m *machine) ready() *machine {
	m.w.Helper()
	m.await("is ready", func() bool {
		return m.obj.Status.Ready && m.condition(infrav1.ReadyCondition).Status == corev1.ConditionTrue
	})
	return m
}

// join gives the Machine a node, and waits until its bootstrap data is no longer on record.
func (m *machine) join() {
	m.w.Helper()
	m.w.patchStatus(m.core, `{nodeRef: {name: node}}`)
	m.await("has dropped its bootstrap data", func() bool { return m.obj.Spec.CloudInit.SecretPrefix == "" })
}

// drain deletes the Machine, which its finalizer keeps, as Cluster API does while it drains the node.
func (m *machine) drain() { m.w.check(kube.Delete(m.w.Context(), m.core)) }

func (m *machine) instanceID() string { return aws.ToString(m.obj.Spec.InstanceID) }
