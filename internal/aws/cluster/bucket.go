package cluster

import (
	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
)

const (
	sortBucket  = "bucket"
	bucketTopic = string(infrav1.S3BucketReadyCondition)
)

// drawBucket adds the bucket for Ignition's data, and those that the spec named before. A deletion goes by the ledger
// alone, so a name that never worked cannot hold it up.
func (b *blueprint) drawBucket() {
	if spec := b.spec.S3Bucket; spec != nil && !b.deleting {
		engine.Add(b.Graph, resource.Key(sortBucket, spec.Name), bucketTopic, resource.Bucket{
			Base: b.base("", "node", ""), Name: spec.Name,
			Settings: &resource.BucketSettings{Readers: bucketReaders(spec), Expiring: convention.PoolObjects},
		})
	}
	for _, key := range b.Leftovers(b.ledger) {
		if sort, name := resource.SplitKey(key); sort == sortBucket {
			b.drawFormerBucket(key, name)
		}
	}
}

// drawFormerBucket keeps a bucket of ours until it is empty, since machines that are booting may still need their data.
func (b *blueprint) drawFormerBucket(key, name string) {
	bucket := resource.Bucket{Base: resource.Base{Account: b.account}, Name: name, Vacated: engine.Known(true)}
	if !b.ledger.Resources[key].Inherited {
		bucket.Vacated = engine.Lookup(b.Graph, resource.Key("bucket-contents", name), bucketTopic, bucket.IsEmpty)
	}
	engine.Add(b.Graph, key, bucketTopic, bucket)
}

// bucketReaders takes each instance profile to hold a role of the same name, as the stock ones do.
func bucketReaders(spec *infrav1.S3Bucket) []resource.BucketReader {
	if spec.PresignedURLDuration != nil {
		return nil
	}
	readers := []resource.BucketReader{{Role: spec.ControlPlaneIAMInstanceProfile, Folders: []string{convention.ControlPlaneObjects}}}
	for _, profile := range spec.NodesIAMInstanceProfiles {
		readers = append(readers, resource.BucketReader{Role: profile, Folders: []string{convention.NodeObjects, convention.PoolObjects}})
	}
	return readers
}
