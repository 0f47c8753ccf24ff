package machine

import (
	"context"
	"strings"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/launch"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
)

const (
	sortData = "bootstrap-data"
	// secretRoot is all that the stock policies let controllers and nodes reach.
	secretRoot = "aws.cluster.x-k8s.io/"
	ownMarker  = "capstan-"
)

// secretFor returns the secret for bootstrap data. Its name comes from the claim and the data, so pieces of a rotated
// token never mix with older ones.
func (j *job) secretFor(bootstrap launch.Bootstrap) resource.Secret {
	packed := launch.Gzip(bootstrap.Data)
	prefix := secretRoot + ownMarker + j.ledger.Claim + "-" + engine.Digest(append([]byte(j.ledger.Claim), packed...))
	return resource.Secret{Base: resource.Base{Account: j.Account, Tags: j.tags()}, Pieces: resource.SecretPieces(prefix, packed), Data: packed}
}

func dataKey(p resource.Pieces) string { return resource.Key(sortData, engine.Digest(p.Prefix)) }

// drawNewData stores the bootstrap data, once nothing else stands in the way of the launch.
func (j *job) drawNewData(bootstrap launch.Bootstrap, after ...engine.Dependency) (stored engine.Ref[resource.Pieces], err error) {
	if bootstrap.Ignition {
		return stored, engine.Block("", "the bootstrap Secret's format is ignition, which is not supported yet")
	}
	if j.spec.CloudInit.InsecureSkipSecretsManager {
		return stored, nil
	}
	secret := j.secretFor(bootstrap)
	secret.After = after
	return engine.Add(j.graph, dataKey(secret.Pieces), instanceTopic, secret).Value(), nil
}

// drawStoredData keeps bootstrap data that was stored earlier for as long as the instance may need it.
func (j *job) drawStoredData(ctx context.Context, undecided bool) error {
	// An instance that Capstan did not launch has no choice on record, and may need any of it.
	chosen, err := engine.Chosen[resource.Launch](j.ledger.Resources[resource.SortInstance])
	decided := err == nil
	keep := func(pieces resource.Pieces, id string) {
		done := undecided || decided && chosen.Stored != pieces || j.owner.joined || j.obj.Status.FailureReason != nil
		if key := dataKey(pieces); !j.graph.Has(key) {
			engine.Add(j.graph, key, instanceTopic, resource.Secret{Base: resource.Base{Account: j.Account, ID: id, Unwanted: done}, Pieces: pieces})
		}
	}
	for _, key := range j.graph.Leftovers(j.ledger) {
		if sort, _ := resource.SplitKey(key); sort == sortData {
			pieces, err := engine.Chosen[resource.Pieces](j.ledger.Resources[key])
			if err != nil {
				return err
			}
			keep(pieces, "")
		}
	}
	// The spec tells of data that CAPA stored, or that a lost ledger knew. In a copied manifest it is another machine's.
	noted := resource.Pieces{Prefix: j.spec.CloudInit.SecretPrefix, Count: j.spec.CloudInit.SecretCount}
	if noted.Prefix != "" && (!strings.Contains(noted.Prefix, ownMarker) || j.recovered && strings.Contains(noted.Prefix, j.ledger.Claim)) {
		keep(noted, noted.Prefix)
	} else if j.recovered && !j.spec.CloudInit.InsecureSkipSecretsManager {
		// The name went with the ledger, and can only be worked out again.
		if bootstrap, err := j.Bootstrap(ctx, client.Optional(j.owner.bootstrap)); err == nil {
			lost := j.secretFor(bootstrap).Pieces
			keep(lost, lost.Prefix)
		}
	}
	return nil
}

// storedData returns where the ledger says that bootstrap data lies.
func (j *job) storedData() (pieces resource.Pieces) {
	for _, key := range j.ledger.Keys() {
		if sort, _ := resource.SplitKey(key); sort == sortData && j.ledger.Resources[key].ID != "" {
			pieces, _ = engine.Chosen[resource.Pieces](j.ledger.Resources[key]) // The graph has read it already.
		}
	}
	return pieces
}

// userData returns the stub that fetches stored data, or else the data itself.
func (j *job) userData(ctx context.Context, stored resource.Pieces) ([]byte, error) {
	data := j.Stub(stored)
	if stored.Prefix == "" {
		bootstrap, err := j.Bootstrap(ctx, client.Optional(j.owner.bootstrap))
		if err != nil {
			// No request was sent, so this must not count as a verdict on an earlier one.
			return nil, &engine.Error{Class: engine.Transient, Err: err}
		}
		data = bootstrap.Data
	}
	if plain := j.spec.UncompressedUserData; plain != nil && !*plain {
		data = launch.Gzip(data)
	}
	return data, nil
}
