package manager

import (
	"cmp"
	"context"
	"fmt"

	ctrl "sigs.k8s.io/controller-runtime"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/fieldexport"
	"github.com/capstan-infra/capstan/internal/aws/standalone"
	"github.com/capstan-infra/capstan/internal/aws/standalone/kinds"
	"github.com/capstan-infra/capstan/internal/aws/tenancy"
	"github.com/capstan-infra/capstan/internal/controller"
)

func addEC2(ctx context.Context, mgr ctrl.Manager, opts Options, sessions *client.Pool, shared controller.Options) error {
	awaitKinds(ctx, mgr, ec2v1.GroupVersion, services.GroupVersion)
	tenants, err := tenancy.Setup(mgr, sessions, shared.Poller, opts.tenancy(sessions.Config.Region))
	if err != nil {
		return fmt.Errorf("watch the role mappings: %w", err)
	}
	ec2 := opts.EC2
	shared.Selector, shared.SyncPeriod = ec2.Selector, cmp.Or(ec2.SyncPeriod, shared.SyncPeriod)
	err = kinds.All.Setup(ctx, mgr, standalone.Options{
		Tenants: tenants, Tags: ec2.Tags, CrossNamespace: ec2.CrossNamespace,
		Only: ec2.Only, SyncPeriods: ec2.SyncPeriods, AdoptedResources: ec2.AdoptedResources,
	}, shared)
	if err != nil || !ec2.FieldExports {
		return err
	}
	return fieldexport.Setup(ctx, mgr, ec2.CrossNamespace, shared)
}
