// Package cluster is the AWSCluster kind: its spec becomes a graph of a network, security groups and load balancers.
package cluster

import (
	"cmp"
	"context"
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/admission"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/identity"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

const kindName = "AWSCluster"

// Options are the manager's settings for clusters.
type Options struct {
	// TagUsersSubnets puts discovery tags on the subnets of a VPC that the user brought.
	TagUsersSubnets bool
	// Collect deletes, with a cluster, what its workload left in its VPC.
	Collect bool
}

// Kind returns the AWSCluster kind.
func Kind(accounts identity.Accounts, opts Options) controller.Kind[*infrav1.AWSCluster] {
	return controller.Kind[*infrav1.AWSCluster]{
		Name: kindName, Finalizer: infrav1.ClusterFinalizer, Conditions: topics,
		New: func() *infrav1.AWSCluster { return &infrav1.AWSCluster{} },
		Watch: func(b *builder.Builder) *builder.Builder {
			gone := controller.WhenMemberGone[infrav1.AWSCluster](accounts.Kube, kindName, func() kube.ObjectList { return &infrav1.AWSClusterList{} })
			return b.
				Watches(&clusterv1.Cluster{}, controller.Wake(controller.InfraOfCluster(kindName)), controller.When(controller.IsPaused)).
				Watches(&infrav1.AWSMachinePool{}, gone).
				Watches(&infrav1.AWSMachine{}, gone)
		},
		Begin: func(ctx context.Context, obj *infrav1.AWSCluster, ledger *engine.Ledger) (controller.Job, error) {
			name := controller.OwnerName(obj, "Cluster")
			if ledger != nil {
				name = cmp.Or(ledger.Place.Cluster, name)
			}
			if controller.Deleting(obj) {
				name = cmp.Or(name, NameOf(obj))
			}
			if name == "" || annotations.IsExternallyManaged(obj) {
				return nil, nil
			}
			core, err := controller.Find[clusterv1.Cluster](ctx, accounts.Kube, obj.Namespace, name)
			if err := CheckServed(core); err != nil {
				return nil, err
			}
			spec := obj.Spec.DeepCopy()
			admission.DefaultCluster(spec)
			return &job{
				Options: opts, accounts: accounts, obj: obj, core: core, spec: spec, name: convention.Cluster(name), holder: ledger.Holder(),
				inherited: ledger == nil && slices.Contains(obj.Finalizers, infrav1.ClusterFinalizer),
			}, err
		},
	}
}

// Find returns a Cluster's AWSCluster, or nil. It works when the Cluster itself is gone.
func Find(ctx context.Context, c kube.Reader, namespace, cluster string) (*infrav1.AWSCluster, error) {
	return controller.FindInfra[infrav1.AWSCluster](ctx, c, kindName, &infrav1.AWSClusterList{}, namespace, cluster)
}

// NameOf returns the name of an AWSCluster's Cluster.
func NameOf(infra *infrav1.AWSCluster) string {
	return controller.ClusterNameOf(infra)
}

// HolderOf returns the AWS account that holds an AWSCluster's resources, or nothing if none is known to.
func HolderOf(infra *infrav1.AWSCluster) string {
	ledger, _ := controller.LedgerOf(kindName, infra) // The AWSCluster's own pass reports a broken ledger.
	return ledger.Holder()
}

// job is one pass over an AWSCluster.
type job struct {
	Options
	accounts identity.Accounts
	obj      *infrav1.AWSCluster
	core     *clusterv1.Cluster // nil once it is gone
	// spec is the object's with defaults, so that nothing relies on a webhook having run.
	spec *infrav1.AWSClusterSpec
	name convention.Cluster
	// inherited means that another controller may have begun the work.
	inherited bool
	// holder is the AWS account that holds the resources, if any does.
	holder string

	account *client.Account
	built   *blueprint
}

func (j *job) Paused() bool      { return controller.IsPaused(j.core) }
func (j *job) Provisioned() bool { return j.obj.Status.Ready || j.spec.ControlPlaneEndpoint.Host != "" }

// Inherits goes by the spec where a move or a restore has dropped the status. An endpoint may be preset, so a status
// that shows a VPC, and no ready cluster, tells of unfinished work all the same.
func (j *job) Inherits(hasFinalizer bool) bool {
	written := j.spec.ControlPlaneEndpoint.Host != "" && j.spec.NetworkSpec.VPC.ID != "" && !controller.IsTrue(j.obj, infrav1.VpcReadyCondition)
	return hasFinalizer && (j.obj.Status.Ready || controller.IsProvisioned(j.core) || written)
}

func (j *job) Connect(ctx context.Context) (place engine.Place, err error) {
	if controller.Deleting(j.obj) {
		if err := j.awaitMembers(ctx); err != nil {
			return place, err
		}
	} else if j.core == nil {
		return place, engine.Wait("waiting for Cluster %s", j.name)
	}
	place = identity.PlaceOf(string(j.name), j.spec)
	j.account, err = j.accounts.Open(ctx, j.obj.Namespace, &place, j.holder)
	if engine.HasReason(err, infrav1.PrincipalUsageUnauthorizedReason) || engine.HasReason(err, infrav1.SourcePrincipalUsageUnauthorizedReason) {
		return place, controller.About(infrav1.PrincipalUsageAllowedCondition, err)
	}
	return place, controller.About(infrav1.PrincipalCredentialRetrievedCondition, err)
}

// awaitMembers keeps the network until the pools and machines in it are gone.
func (j *job) awaitMembers(ctx context.Context) error {
	return cmp.Or(
		controller.AwaitMembers(ctx, j.accounts.Kube, "AWSMachinePools", &infrav1.AWSMachinePoolList{}, j.obj.Namespace, string(j.name)),
		controller.AwaitMembers(ctx, j.accounts.Kube, "AWSMachines", &infrav1.AWSMachineList{}, j.obj.Namespace, string(j.name)),
	)
}

// optionalSorts says which of the things that only some networks have are to be traced.
func (j *job) optionalSorts() map[string]bool {
	vpc := j.spec.NetworkSpec.VPC
	return map[string]bool{
		resource.SortEgressGateway: vpc.IPv6 != nil, resource.SortCarrierGateway: vpc.CarrierGatewayID != nil,
		resource.SortEndpoint: j.spec.S3Bucket != nil, resource.SortInstance: j.spec.Bastion.Enabled || j.obj.Status.Bastion != nil,
	}
}

func (j *job) Traces(ctx context.Context, owner string) ([]engine.Trace, error) {
	tracers, optional := resource.NetworkTracers(j.account), resource.OptionalTracers(j.account)
	for sort, used := range j.optionalSorts() {
		if used {
			tracers = append(tracers, optional[sort])
		}
	}
	if j.inherited && j.spec.NetworkSpec.VPC.ID == "" {
		tracers = append(tracers, resource.Inheritance(j.account.VPCs, resource.SortVPC, client.Tags{j.name.OwnerKey(): convention.Owned}))
	}
	return resource.Traces(ctx, owner, tracers...)
}

func (j *job) Graph(ctx context.Context, ledger *engine.Ledger) (*engine.Graph, error) {
	facts, err := j.survey(ctx, ledger)
	if err != nil {
		return nil, err
	}
	graph, err := j.draw(facts, ledger, controller.Deleting(j.obj))
	if err == nil {
		j.built.tellBrought(ctx)
	}
	return graph, err
}

func (j *job) draw(facts *facts, ledger *engine.Ledger, deleting bool) (*engine.Graph, error) {
	b := &blueprint{
		Options: j.Options, Graph: &engine.Graph{}, facts: facts, ledger: ledger, account: j.account,
		annotations: j.obj.Annotations, spec: j.spec, name: j.name, namespace: j.obj.Namespace, port: j.port(), deleting: deleting,
	}
	if err := b.draw(); err != nil {
		return nil, err
	}
	j.built = b
	return b.Graph, nil
}

// port is the API server's, as clients reach it.
func (j *job) port() int32 {
	var wanted int32
	if j.core != nil {
		wanted = j.core.Spec.ClusterNetwork.APIServerPort
	}
	return cmp.Or(j.spec.ControlPlaneEndpoint.Port, wanted, infrav1.DefaultAPIServerPort)
}
