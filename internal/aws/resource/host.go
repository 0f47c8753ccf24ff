package resource

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Host is a dedicated host for one instance type. Only a launch that names it lands on it.
type Host struct {
	Base
	InstanceType string
	// Zone counts only until an attempt has stored its own.
	Zone engine.Ref[string]
}

// HostTracer finds dedicated hosts.
func HostTracer(a *client.Account) Tracer { return TableTracer(a.Hosts, hostStatus) }

func hostStatus(h types.Host) (engine.Phase, string) {
	switch h.State {
	case types.AllocationStateReleased, types.AllocationStateReleasedPermanentFailure:
		return engine.Gone, string(h.State)
	case types.AllocationStatePermanentFailure:
		return engine.Stalled, string(h.State)
	default:
		return phaseOf(h.State)
	}
}

func (r Host) Needs() []engine.Dependency { return []engine.Dependency{r.Zone} }

func (r Host) Traits() engine.Traits {
	traits := r.withToken()
	traits.Choice = engine.JSON(r.Zone.Get())
	return traits
}

func (r Host) Permissions() []engine.Permission {
	return r.allowEC2("ec2:AllocateHosts", "ec2:ReleaseHosts", "ec2:DescribeHosts")
}

func (r Host) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.Host], error) {
	return observe(ctx, r.Account.Hosts, self, hostStatus)
}

func (r Host) Describe() []engine.Field {
	return []engine.Field{field("instanceType", r.InstanceType), field("availabilityZone", r.Zone.Get())}
}

func (r Host) Create(ctx context.Context, self engine.Self) (none engine.Found[client.Host], err error) {
	zone, err := engine.Chosen[string](self.Record)
	if err != nil {
		return none, err
	}
	tags := r.tags(self)
	out, err := r.Account.EC2.AllocateHosts(ctx, &ec2.AllocateHostsInput{
		ClientToken: aws.String(self.Token()), AvailabilityZone: &zone, InstanceType: &r.InstanceType, Quantity: aws.Int32(1),
		AutoPlacement: types.AutoPlacementOff, TagSpecifications: tags.On(types.ResourceTypeDedicatedHost),
	})
	if err != nil {
		return none, noRoom(err, "a dedicated host for "+r.InstanceType+" in "+zone)
	}
	host := types.Host{HostId: &out.HostIds[0], AvailabilityZone: &zone, State: types.AllocationStatePending, Tags: tags.EC2()}
	return made(r.Account.Hosts, &host, hostStatus, nil)
}

func (r Host) Diff(self engine.Self, have engine.Found[client.Host]) []engine.Change {
	return retagEC2(r.Base, self, have.Value)
}

// Delete reads the reply's body: ReleaseHosts succeeds as a call even where it releases nothing.
func (r Host) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.Host]) error {
	out, err := client.OrEmpty(r.Account.EC2.ReleaseHosts(ctx, &ec2.ReleaseHostsInput{HostIds: []string{have.ID}}))
	for _, item := range out.Unsuccessful {
		switch failure := item.Error; {
		case failure == nil:
		case strings.Contains(aws.ToString(failure.Code), "NotFound"):
			return engine.ErrMissing
		default:
			return engine.Block("", "cannot release %s yet: %s: %s", have.ID, aws.ToString(failure.Code), aws.ToString(failure.Message))
		}
	}
	return orMissing(err)
}
