package resource

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// SuspendedProcesses are the processes of a group that we suspend. Those that others suspended stay so.
type SuspendedProcesses struct {
	aspect[[]string]
	Account *client.Account
	Group   engine.Ref[string]
	Names   []string
}

func (r SuspendedProcesses) Needs() []engine.Dependency { return []engine.Dependency{r.Group} }

func (r SuspendedProcesses) Traits() engine.Traits { return engine.Traits{Part: true, Marks: r.Names} }

func (r SuspendedProcesses) Permissions() []engine.Permission {
	return engine.Allow("autoscaling:DescribeAutoScalingGroups", "autoscaling:SuspendProcesses", "autoscaling:ResumeProcesses")
}

func (r SuspendedProcesses) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[[]string], error) {
	if engine.IsUnmade(r.Group.Get()) {
		return []engine.Found[[]string]{{ID: r.Group.Get()}}, nil
	}
	groups, err := r.Account.ScalingGroups.Get(ctx, r.Group.Get())
	return lists.Each(groups, func(g client.ScalingGroup) engine.Found[[]string] {
		return engine.Found[[]string]{ID: g.ID, Value: lists.Each(g.AWS.SuspendedProcesses, func(p types.SuspendedProcess) string { return aws.ToString(p.ProcessName) })}
	}), err
}

func (r SuspendedProcesses) Diff(self engine.Self, have engine.Found[[]string]) []engine.Change {
	// Neither list may be sent empty: to Auto Scaling, that means all processes.
	suspend, held := engine.Sift(self.Review, lists.Without(r.Names, have.Value), worded("suspend", joining("suspendedProcesses")))
	resume := self.Dropped(r.Names)
	return slices.Concat(held,
		when(len(suspend) > 0, "suspend "+engine.Some(suspend), func(ctx context.Context) error {
			return client.Err(r.Account.Scaling.SuspendProcesses(ctx, &autoscaling.SuspendProcessesInput{AutoScalingGroupName: &have.ID, ScalingProcesses: suspend}))
		}, membership("suspendedProcesses", nil, suspend)...),
		when(len(resume) > 0, "resume "+engine.Some(resume), func(ctx context.Context) error {
			err := client.Err(r.Account.Scaling.ResumeProcesses(ctx, &autoscaling.ResumeProcessesInput{AutoScalingGroupName: &have.ID, ScalingProcesses: resume}))
			if engine.HasReason(err, engine.ReasonPermission) && len(lists.Without(resume, have.Value)) == len(resume) {
				return nil // The policy did not let them be suspended either.
			}
			return err
		}, membership("suspendedProcesses", resume, nil)...),
	)
}
