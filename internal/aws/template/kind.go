// Package template is the AWSMachineTemplate kind: its status tells an autoscaler what a node would be like, so that it
// can scale a group from zero.
package template

import (
	"cmp"
	"context"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	kube "sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/cluster"
	"github.com/capstan-infra/capstan/internal/aws/identity"
	"github.com/capstan-infra/capstan/internal/aws/launch"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Kind returns the AWSMachineTemplate kind.
func Kind(accounts identity.Accounts) controller.Kind[*infrav1.AWSMachineTemplate] {
	return controller.Kind[*infrav1.AWSMachineTemplate]{
		Name:       "AWSMachineTemplate",
		Conditions: controller.Topics[*infrav1.AWSMachineTemplate]{{Type: infrav1.ReadyCondition, Waiting: infrav1.WaitingForClusterInfrastructureReason, Failed: "CapacityUnknown"}},
		New:        func() *infrav1.AWSMachineTemplate { return &infrav1.AWSMachineTemplate{} },
		Watch: func(b *builder.Builder) *builder.Builder {
			return b.
				Watches(&clusterv1.Cluster{}, wakeTemplates(accounts.Kube, (*clusterv1.Cluster).GetName), controller.When((*clusterv1.Cluster).GetGeneration)).
				Watches(&infrav1.AWSCluster{}, wakeTemplates(accounts.Kube, cluster.NameOf), controller.When((*infrav1.AWSCluster).GetGeneration))
		},
		Begin: func(ctx context.Context, obj *infrav1.AWSMachineTemplate, _ *engine.Ledger) (controller.Job, error) {
			name := clusterOf(obj)
			if name == "" {
				return nil, nil // A ClusterClass's templates have no cluster, and so no region.
			}
			home, err := launch.FindHome(ctx, accounts, obj.Namespace, name, nil)
			if home == nil || err != nil {
				return nil, err
			}
			return controller.Reading{ClusterPaused: home.Paused(), Read: func(ctx context.Context) error { return complete(ctx, home, obj) }}, nil
		},
	}
}

func clusterOf(obj *infrav1.AWSMachineTemplate) string {
	return cmp.Or(controller.OwnerName(obj, "Cluster"), obj.Labels[clusterv1.ClusterNameLabel])
}

// wakeTemplates wakes a cluster's templates. Unlike its machines, they need not carry its label.
func wakeTemplates[O kube.Object](c kube.Reader, clusterName func(O) string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj kube.Object) (requests []ctrl.Request) {
		var all infrav1.AWSMachineTemplateList
		if err := c.List(ctx, &all, kube.InNamespace(obj.GetNamespace()), kube.UnsafeDisableDeepCopy); err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "Cannot list a cluster's templates")
		}
		for _, template := range all.Items {
			if clusterOf(&template) == clusterName(obj.(O)) {
				requests = append(requests, ctrl.Request{NamespacedName: kube.ObjectKeyFromObject(&template)})
			}
		}
		return requests
	})
}
