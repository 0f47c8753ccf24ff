package resource

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// secretPieceSize is CAPA's, so that either controller can finish what the other began.
const secretPieceSize = 7000

// Pieces says where data is stored in numbered pieces.
type Pieces struct {
	Prefix string `json:"prefix"`
	Count  int32  `json:"count"`
}

// SecretPieces returns where data goes in Secrets Manager.
func SecretPieces(prefix string, data []byte) Pieces {
	return Pieces{Prefix: prefix, Count: int32((len(data) + secretPieceSize - 1) / secretPieceSize)}
}

// Secret is data in Secrets Manager. The stock policy lets a controller write and delete secrets but not read or list
// them, so the record is all there is. The prefix must be unique to the data: then a piece that exists is the right one.
type Secret struct {
	Base
	Pieces Pieces
	Data   []byte
	After  []engine.Dependency
}

func (r Secret) Needs() []engine.Dependency { return r.After }

func (r Secret) Traits() engine.Traits {
	return engine.Traits{ID: r.ID, Unwanted: r.Unwanted, Repeatable: true, Unreadable: true, Choice: engine.Choose(r.Pieces)}
}

func (r Secret) Observe(_ context.Context, self engine.Self) ([]engine.Found[Pieces], error) {
	if self.ID == "" {
		return nil, nil
	}
	return []engine.Found[Pieces]{{ID: self.ID, Value: r.Pieces}}, nil
}

func (r Secret) name(piece int) *string {
	return aws.String(fmt.Sprintf("%s-%d", r.Pieces.Prefix, piece))
}

func (r Secret) Create(ctx context.Context, self engine.Self) (engine.Found[Pieces], error) {
	for i, piece := range slices.Collect(slices.Chunk(r.Data, secretPieceSize)) {
		_, err := r.Account.Secrets.CreateSecret(ctx, &secretsmanager.CreateSecretInput{
			Name: r.name(i), SecretBinary: piece, ClientRequestToken: aws.String(self.Token()), Tags: r.tags(self).Secret(),
		})
		if err = client.Ignore(err, "ResourceExistsException"); err != nil {
			if i > 0 { // The earlier pieces exist, so the attempt must stay on record.
				err = &engine.Error{Class: engine.Unknown, Err: err}
			}
			return engine.Found[Pieces]{}, err
		}
	}
	return engine.Found[Pieces]{ID: r.Pieces.Prefix, Value: r.Pieces}, nil
}

// Diff finds nothing to do: a secret lives for minutes, and keeps the tags that it was made with.
func (r Secret) Diff(engine.Self, engine.Found[Pieces]) []engine.Change { return nil }

func (r Secret) Delete(ctx context.Context, _ engine.Self, _ engine.Found[Pieces]) error {
	for i := range int(r.Pieces.Count) {
		_, err := r.Account.Secrets.DeleteSecret(ctx, &secretsmanager.DeleteSecretInput{SecretId: r.name(i), ForceDeleteWithoutRecovery: aws.Bool(true)})
		if client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
