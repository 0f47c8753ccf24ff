package resource

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// asOwner makes a change that only a resource's owner can.
func asOwner(ctx context.Context, account *client.Account, ownerID *string, do func() error) error {
	if owns, err := account.Owns(ctx, aws.ToString(ownerID)); err != nil {
		return err
	} else if !owns {
		return engine.Block(engine.ReasonPermission, "only the account %s can do that; have it done there, or take it out of the spec", aws.ToString(ownerID))
	}
	return do()
}

// deleteOwned deletes a resource, unless another account only shares it with this one. Then it takes our claim off.
func deleteOwned(ctx context.Context, account *client.Account, id string, ownerID *string, remove func() error) error {
	if owns, err := account.Owns(ctx, aws.ToString(ownerID)); err != nil {
		return err
	} else if owns {
		return remove()
	}
	return release(ctx, account, id, "stays, since only the account "+aws.ToString(ownerID)+" can delete it")
}

// release takes our claim off a resource that outlives its object, so that it can be adopted again.
func release(ctx context.Context, account *client.Account, id, fate string) error {
	if err := account.EC2Tagger(id).Remove(ctx, []string{engine.OwnerTag, engine.ClaimTag}); err != nil {
		return orMissing(err)
	}
	return engine.Leave("%s %s", id, fate)
}

// leaveToVPC lets go of something that only its VPC's deletion removes.
func leaveToVPC(ctx context.Context, account *client.Account, id, what string) error {
	return release(ctx, account, id, "is its VPC's "+what+", and stays until the VPC is deleted")
}
