package resource

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Roll replaces a group's members once for each change that reaches an instance.
//
// Its memo is the goal that the members were last rolled to. StartInstanceRefresh takes no token, so a mark is stored
// before each start: the goal, and the newest refresh until then. A newer refresh shows that the start took effect.
type Roll struct {
	aspect[struct{}]
	Account  *client.Account
	Group    engine.Ref[client.ScalingGroup]
	Versions engine.Ref[Versions]
	// Types are the instance types that the group may launch.
	Types []string
	// Disabled lets changes pass without a roll, for good.
	Disabled    bool
	Strategy    types.RefreshStrategy
	Preferences *types.RefreshPreferences

	// These are set by Observe.
	refreshes []client.Refresh
	owed      bool
	// begun is the mark of the last roll that was started, while its outcome matters.
	begun string
}

func (r *Roll) Needs() []engine.Dependency { return []engine.Dependency{r.Group, r.Versions} }

func (r *Roll) Traits() engine.Traits {
	// What a takeover holds is the version that would call for the roll.
	traits := engine.Traits{Part: true, Routine: true, Milestones: true, Memo: r.goal()}
	if r.owed {
		traits.Marks = []string{r.goal() + "@" + r.newest().ID}
	} else if r.begun != "" {
		traits.Marks = []string{r.begun}
	}
	return traits
}

// goal stands for all that the members should have: the template's edition, and one of the instance types.
func (r *Roll) goal() string {
	return r.Versions.Get().Edition + "+" + engine.Digest(slices.Sorted(slices.Values(r.Types)))
}

func (r *Roll) newest() client.Refresh {
	if len(r.refreshes) == 0 {
		return client.Refresh{}
	}
	return r.refreshes[0]
}

func (r *Roll) Permissions() []engine.Permission {
	return slices.Concat(
		engine.Allow("autoscaling:DescribeInstanceRefreshes"),
		allowIf(!r.Disabled, "autoscaling:StartInstanceRefresh", "autoscaling:CancelInstanceRefresh"),
	)
}

func (r *Roll) Observe(ctx context.Context, self engine.Self) (_ []engine.Found[struct{}], err error) {
	group := r.Group.Get()
	if group.ID == "" { // A dry run only pretends to have it, and its first members will be as wanted.
		return []engine.Found[struct{}]{{ID: engine.Unmade(self.Key)}}, nil
	}
	if r.outdated(self.Memo) || len(self.Marks) > 0 {
		if r.refreshes, err = r.Account.Refreshes.Get(ctx, group.ID); err != nil {
			return nil, err
		}
		r.judge(self.Record)
	}
	return []engine.Found[struct{}]{{ID: group.ID}}, nil
}

// judge works out from the record and the refreshes whether a roll is owed.
func (r *Roll) judge(record engine.Record) {
	mark, since := r.lastBegun(record)
	reached, _, _ := strings.Cut(mark, "@")
	r.owed = r.outdated(cmp.Or(reached, record.Memo))
	if newest := r.newest(); reached == r.goal() && (since == 0 || isActive(newest) || newest.Failure != "") {
		r.begun = mark
	}
}

// lastBegun returns the mark of the last roll that is known to have started, and how many refreshes show since. Where
// two marks follow the same refresh, the one whose start was answered wins, and then the one for the present goal.
func (r *Roll) lastBegun(record engine.Record) (last string, since int) {
	bestRank := 0
	for _, mark := range record.Marks {
		goal, before, _ := strings.Cut(mark, "@")
		newer := slices.IndexFunc(r.refreshes, func(refresh client.Refresh) bool { return refresh.ID == before })
		if newer < 0 {
			newer = len(r.refreshes)
		}
		rank := 0
		switch goal {
		case record.Memo:
			rank = 2
		case r.goal():
			rank = 1
		}
		switch {
		case newer == 0 && (goal != record.Memo || len(record.Marks) > 1): // Nothing shows that it started.
		case last == "" || newer < since || newer == since && rank > bestRank:
			last, since, bestRank = mark, newer, rank
		}
	}
	return last, since
}

// outdated reports whether members that were rolled to an earlier goal must be replaced. Without one on record, the
// versions that they run decide, and an inherited template is never a reason.
func (r *Roll) outdated(reached string) bool {
	g, versions := r.Group.Get().AWS, r.Versions.Get()
	if r.Disabled || reached == r.goal() || len(g.Instances) == 0 && aws.ToInt32(g.DesiredCapacity) == 0 {
		return false
	}
	misfit := slices.ContainsFunc(g.Instances, func(i types.Instance) bool {
		return i.InstanceType != nil && !slices.Contains(r.Types, *i.InstanceType)
	})
	if reached != "" {
		edition, _, _ := strings.Cut(reached, "+")
		return misfit || edition != versions.Edition
	}
	// Without a goal on record, nothing says that a mixed group's types have changed since its members were launched.
	return versions.Edition != "" && (misfit && g.MixedInstancesPolicy == nil || slices.ContainsFunc(g.Instances, func(i types.Instance) bool {
		return versions.Editions[versionOf(i)] != versions.Edition
	}))
}

func isActive(r client.Refresh) bool {
	return isCancellable(r) || r.Status == types.InstanceRefreshStatusCancelling || r.Status == types.InstanceRefreshStatusRollbackInProgress
}

func isCancellable(r client.Refresh) bool {
	return r.Status == types.InstanceRefreshStatusPending || r.Status == types.InstanceRefreshStatusInProgress || r.Status == types.InstanceRefreshStatusBaking
}

func (r *Roll) Diff(_ engine.Self, have engine.Found[struct{}]) []engine.Change {
	newest := r.newest()
	if !r.owed {
		if r.begun == "" || newest.Failure == "" || strings.HasSuffix(r.begun, "@"+newest.ID) {
			return nil
		}
		return []engine.Change{{Verb: engine.Conflict, What: fmt.Sprintf(
			"instance refresh %s ended as %s; correct the spec, or start another refresh in AWS", newest.ID, newest.Failure)}}
	}
	cancel := when(isCancellable(newest), "cancel the outdated instance refresh "+newest.ID, func(ctx context.Context) error {
		_, err := r.Account.Scaling.CancelInstanceRefresh(ctx, &autoscaling.CancelInstanceRefreshInput{AutoScalingGroupName: &have.ID})
		return client.IgnoreNotFound(err)
	}, engine.Becomes("status", newest.Status, types.InstanceRefreshStatusCancelled))
	start := engine.Updating("start an instance refresh", func(ctx context.Context) error {
		_, err := r.Account.Scaling.StartInstanceRefresh(ctx, &autoscaling.StartInstanceRefreshInput{
			AutoScalingGroupName: &have.ID, Strategy: r.Strategy, Preferences: r.Preferences,
		})
		if client.HasCode(err, "InstanceRefreshInProgress") {
			return engine.Wait("an earlier one has yet to end").For(15 * time.Second)
		}
		return err
	}).Showing(r.fields()...)
	start.Replaces = MemberIDs(r.Group.Get().AWS)
	return append(cancel, start)
}

func (r *Roll) fields() []engine.Field {
	p := orZero(r.Preferences)
	return changed(
		field("strategy", r.Strategy),
		unlessZero("minHealthyPercentage", aws.ToInt32(p.MinHealthyPercentage)),
		unlessZero("maxHealthyPercentage", aws.ToInt32(p.MaxHealthyPercentage)),
	)
}
