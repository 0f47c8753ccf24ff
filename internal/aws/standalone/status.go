package standalone

import (
	"cmp"
	"context"
	"strings"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// describeFound is the last step of a graph.
func (j *job[O, T]) describeFound(ctx context.Context) (done struct{}, err error) {
	have, found := j.node.Found()
	if !found {
		return done, nil
	}
	if err := j.describe(ctx, have.Value); err != nil || have.Phase == engine.Gone {
		return done, err
	}
	if len(j.node.Outcome().Applied) > 0 && !engine.IsDryRun(ctx) {
		return done, nil // A create's reply may lack fields. The pass that the write wakes compares them.
	}
	return done, j.kind.disagreement(j.resolved, have.Value)
}

// describe writes a resource into the status.
func (j *job[O, T]) describe(ctx context.Context, have client.Item[T]) error {
	common, place := j.obj.Common(), j.access.Place
	*common.ID = have.ID
	where := cmp.Or(common.Status.ACKResourceMetadata, &services.ResourceMetadata{})
	where.Region, where.OwnerAccountID, where.Partition = place.Region, place.Account, partitionOf(place.Region)
	common.Status.ACKResourceMetadata = where
	if j.kind.Status != nil {
		j.kind.Status(j.obj, have)
	}
	if j.kind.MoreStatus == nil {
		return nil
	}
	return j.kind.MoreStatus(ctx, j.access.Account, j.obj, have)
}

var partitions = []struct{ regionPrefix, name string }{
	{"cn-", "aws-cn"}, {"us-gov-", "aws-us-gov"}, {"us-iso-", "aws-iso"}, {"us-isob-", "aws-iso-b"},
	{"eu-isoe-", "aws-iso-e"}, {"us-isof-", "aws-iso-f"}, {"eusc-", "aws-eusc"},
}

func partitionOf(region string) string {
	for _, p := range partitions {
		if strings.HasPrefix(region, p.regionPrefix) {
			return p.name
		}
	}
	return "aws"
}

// watch is the pass over a read-only object.
func (j *job[O, T]) watch(ctx context.Context) error {
	if err := j.open(ctx); err != nil {
		return err
	}
	if err := j.adopt(ctx); err != nil {
		return err
	}
	_ = j.resolve(ctx) // Nothing is built on the references, so their own condition is enough.
	id := cmp.Or(j.record().ID, j.knownID())
	if id == "" {
		return invalid("a read-only object makes no resource, and this one names none; set the annotations %s: %s and %s: '{%q: \"<ID>\"}'",
			services.AdoptionPolicyAnnotation, services.AdoptPolicy, services.AdoptionFieldsAnnotation, j.kind.IDField)
	}
	have, err := j.kind.Read(ctx, j.access.Account, id)
	if err != nil {
		return err
	}
	if err := j.describe(ctx, have); err != nil {
		return err
	}
	switch phase, state := j.kind.phase(have.AWS); phase {
	case engine.Ready:
		return j.kind.disagreement(j.resolved, have)
	case engine.Stalled:
		return engine.Block(engine.ReasonStalled, "%s is %s", id, state)
	default:
		return engine.Wait("%s is %s", id, state)
	}
}

// Read returns a living resource.
func (k Kind[O, T]) Read(ctx context.Context, account *client.Account, id string) (none client.Item[T], _ error) {
	items, err := k.Table(account).ByID(ctx, id)
	if err != nil {
		return none, err
	}
	if len(items) == 0 {
		return none, engine.Block(ReasonNotFound, "AWS has no %s with the ID %q in %s; check the ID, the region and the account", k.Name, id, account.Region)
	}
	if phase, state := k.phase(items[0].AWS); phase == engine.Gone {
		return none, engine.Block(ReasonNotFound, "%s is %s", id, state)
	}
	return items[0], nil
}
