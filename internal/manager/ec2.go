package manager

import (
	"cmp"
	"context"
	"fmt"

	ctrl "sigs.k8s.io/controller-runtime"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/standalone"
	"github.com/capstan-infra/capstan/internal/aws/standalone/kinds"
	"github.com/capstan-infra/capstan/internal/aws/tenancy"
	"github.com/capstan-infra/capstan/internal/controller"
)

// EC2Options are the settings of the standalone EC2 kinds.
type EC2Options struct {
	Tenancy tenancy.Options
	// Tags, CrossNamespace and Only are those of standalone.Options.
	Tags           []string
	CrossNamespace bool
	Only           []string
}

func defaultEC2Options() EC2Options {
	return EC2Options{Tags: standalone.DefaultTags, CrossNamespace: true}
}

func addEC2(ctx context.Context, mgr ctrl.Manager, opts Options, sessions *client.Pool, shared controller.Options) error {
	awaitKinds(ctx, mgr, ec2v1.GroupVersion, services.GroupVersion)
	ec2 := opts.EC2
	ec2.Tenancy.Region = cmp.Or(ec2.Tenancy.Region, sessions.Config.Region)
	tenants, err := tenancy.Setup(ctx, mgr, sessions, shared.Poller, ec2.Tenancy)
	if err != nil {
		return fmt.Errorf("watch the role mappings: %w", err)
	}
	return kinds.All.Setup(ctx, mgr, standalone.Options{Tenants: tenants, Tags: ec2.Tags, CrossNamespace: ec2.CrossNamespace, Only: ec2.Only}, shared)
}
