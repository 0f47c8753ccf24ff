package iam

import (
	"cmp"
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/cluster"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/launch"
	"github.com/capstan-infra/capstan/internal/aws/machine"
	"github.com/capstan-infra/capstan/internal/aws/pool"
	"github.com/capstan-infra/capstan/internal/aws/template"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/controller/members"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/internal/manager"
)

// stockBuckets are those that CAPA's stock policy reaches.
const stockBuckets = "cluster-api-provider-aws-*"

// home is a cluster that machines may live in.
type home struct {
	*launch.Home
	// source is its AWSCluster or AWSClusterTemplate. It is empty for one that is assumed.
	source    key
	principal string
}

func (n *awsNeeds) newHome(source key, name string, infra *infrav1.AWSCluster) home {
	return home{
		Home: &launch.Home{
			Home: controller.Home{Namespace: infra.Namespace}, Name: convention.Cluster(name), Infra: infra, Account: &client.Account{Region: infra.Spec.Region},
		},
		source: source, principal: n.principalOf(source, infra.Spec.IdentityRef),
	}
}

func (n *awsNeeds) findHomes() {
	for _, infra := range ofType[*infrav1.AWSCluster](n.Manifests) {
		name := cluster.NameOf(infra)
		if owners := n.owners[keyOf(infra)]; len(owners) > 0 {
			name = n.clusterOf(owners[0])
		}
		n.homes = append(n.homes, n.newHome(keyOf(infra), name, infra))
	}
	for _, t := range ofType[*infrav1.AWSClusterTemplate](n.Manifests) {
		n.note(keyOf(t).String(), "no cluster in the files is made from it, so it is taken as it is, without a ClusterClass's patches.")
		n.homes = append(n.homes, n.newHome(keyOf(t), t.Name, &infrav1.AWSCluster{ObjectMeta: t.ObjectMeta, Spec: t.Spec.Template.Spec}))
	}
}

// homesOf returns the named cluster, or without a name all in the object's namespace. Failing that, it assumes one.
func (n *awsNeeds) homesOf(obj kube.Object, name string) []home {
	found := lists.Where(n.homes, func(h home) bool { return h.Namespace == obj.GetNamespace() && (name == "" || string(h.Name) == name) })
	if len(found) > 0 {
		return found
	}
	n.note(keyOf(obj).String(), "the AWSCluster is not in the files; assuming the controller's identity, either type of load balancer and, for Ignition, a bucket named %s.", stockBuckets)
	infra := &infrav1.AWSCluster{Spec: infrav1.AWSClusterSpec{
		S3Bucket:                          &infrav1.S3Bucket{Name: stockBuckets},
		SecondaryControlPlaneLoadBalancer: &infrav1.AWSLoadBalancerSpec{Name: new("secondary"), LoadBalancerType: infrav1.LoadBalancerTypeNLB},
	}}
	infra.Name, infra.Namespace = "assumed", obj.GetNamespace()
	return []home{n.newHome(key{}, infra.Name, infra)}
}

func (n *awsNeeds) addCluster(source key) error {
	h := n.homes[slices.IndexFunc(n.homes, func(h home) bool { return h.source == source })]
	switch {
	case annotations.IsExternallyManaged(h.Infra):
		n.note(source.String(), "it is managed by another controller, and needs nothing itself.")
	case cluster.BringsVPC(h.Infra, string(h.Name)):
		n.note(source.String(), "%s is taken to be yours. If CAPA made it, run this on the object as the management cluster has it, with the VPC's tags.", h.Infra.Spec.NetworkSpec.VPC.ID)
	}
	gates := manager.DefaultOptions().FeatureGates
	permissions, err := cluster.Permissions(h.Infra, string(h.Name), cluster.Options{
		TagUsersSubnets: gates.Enabled(manager.TagUnmanagedNetworkResources), Collect: gates.Enabled(manager.ExternalResourceGC),
	})
	n.add(source, h.principal, h.Account.Region, permissions)
	return err
}

// use is one way in which a machine, a template or a pool is used.
type use struct {
	cluster string
	// controlPlane and ignition have each value that the manifests leave possible.
	controlPlane, ignition []bool
}

func (n *awsNeeds) usesOf(obj kube.Object) []use {
	either := []bool{false, true}
	uses := lists.Each(n.owners[keyOf(obj)], func(o owner) use {
		u := use{cmp.Or(n.clusterOf(o), controller.ClusterOf(obj)), []bool{o.isControlPlane()}, either}
		if format, known := n.bootstrapFormat(o); known {
			u.ignition = []bool{format == "ignition"}
		}
		return u
	})
	if len(uses) > 0 {
		return uses
	}
	if _, labelled := obj.GetLabels()[clusterv1.MachineControlPlaneLabel]; labelled {
		return []use{{controller.ClusterOf(obj), []bool{true}, either}}
	}
	return []use{{controller.ClusterOf(obj), either, either}}
}

// roles leaves out an Ignition that is only possible, unless the cluster is known to have a bucket for it.
func (u use) roles(h home) (all []machine.Role) {
	for _, controlPlane := range u.controlPlane {
		for _, ignition := range u.ignition {
			if !ignition || len(u.ignition) == 1 || h.source != (key{}) && h.Infra.Spec.S3Bucket != nil {
				all = append(all, machine.Role{ControlPlane: controlPlane, Ignition: ignition})
			}
		}
	}
	return all
}

// addMember records what an object needs in each of its uses.
func (n *awsNeeds) addMember(obj kube.Object, declare func(home, use) ([]engine.Permission, error)) error {
	for _, u := range n.usesOf(obj) {
		for _, h := range n.homesOf(obj, u.cluster) {
			permissions, err := declare(h, u)
			if err != nil {
				return err
			}
			n.add(keyOf(obj), h.principal, h.Account.Region, permissions)
		}
	}
	return nil
}

func (n *awsNeeds) addMachines(obj kube.Object, spec infrav1.AWSMachineSpec, more []engine.Permission) error {
	return n.addMember(obj, func(h home, u use) ([]engine.Permission, error) {
		if len(u.controlPlane) > 1 {
			n.note(keyOf(obj).String(), "nothing in the files uses it, so it is taken to serve the control plane too.")
		}
		all := slices.Clone(more)
		for _, role := range u.roles(h) {
			permissions, err := machine.Permissions(h.Home, spec, role)
			if err != nil {
				return nil, err
			}
			all = append(all, permissions...)
		}
		return all, nil
	})
}

func (n *awsNeeds) addMachine(obj *infrav1.AWSMachine) error {
	if members.IsMember(obj, "AWSMachinePool") {
		return n.addMember(obj, func(home, use) ([]engine.Permission, error) { return pool.MemberPermissions(), nil })
	}
	return n.addMachines(obj, obj.Spec, nil)
}

func (n *awsNeeds) addTemplate(obj *infrav1.AWSMachineTemplate) error {
	return n.addMachines(obj, obj.Spec.Template.Spec, template.Permissions(obj.Spec.Template.Spec))
}

func (n *awsNeeds) addPool(obj *infrav1.AWSMachinePool) error {
	return n.addMember(obj, func(h home, _ use) ([]engine.Permission, error) { return pool.Permissions(h.Home, obj) })
}
