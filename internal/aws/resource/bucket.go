package resource

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Bucket is an S3 bucket. The stock policy cannot read a bucket's tags, policy or rules, so only the record tells who
// made it and what has been set. One that was found gets the policy that its readers need, and no other change.
type Bucket struct {
	Base
	Name string
	// Settings is nil for a bucket that is no longer in use.
	Settings *BucketSettings
	// Vacated asks for the bucket to be deleted.
	Vacated engine.Ref[bool]
}

// BucketSettings say who may read a bucket, and what expires in it.
type BucketSettings struct {
	Readers []BucketReader
	// Expiring is the folder whose objects go after a day.
	Expiring string
}

// BucketReader is a role of the bucket's account, and the folders that it may read.
type BucketReader struct {
	Role    string
	Folders []string
}

func (r Bucket) Needs() []engine.Dependency { return []engine.Dependency{r.Vacated} }

func (r Bucket) Traits() engine.Traits {
	return engine.Traits{Repeatable: true, Unwanted: r.Vacated.Get(), Memo: r.memo()}
}

func bucketARN(name string) string { return "arn:*:s3:::" + name }

func (r Bucket) memo() string { return engine.Digest(r.Settings) + engine.Digest(r.Tags.All) }

func (r Bucket) Permissions() []engine.Permission {
	return engine.AllowOn(bucketARN(r.Name),
		"s3:ListBucket", "s3:CreateBucket", "s3:PutBucketTagging", "s3:PutBucketPolicy", "s3:PutLifecycleConfiguration", "s3:DeleteBucket")
}

func (r Bucket) Observe(ctx context.Context, self engine.Self) ([]engine.Found[string], error) {
	// The engine takes the bucket for ours all the same if it follows a create that got no clear answer.
	there := []engine.Found[string]{{ID: r.Name, Inherited: true}}
	if r.Settings == nil && self.Inherited {
		return there, nil
	}
	exists, err := r.Account.Buckets.Get(ctx, r.Name)
	switch {
	case client.HasCode(err, "AccessDenied", "PermanentRedirect", "AuthorizationHeaderMalformed"):
		return nil, engine.Block(engine.ReasonPermission,
			"bucket %s is in another account or region, or the identity lacks s3:ListBucket on it; change s3Bucket.name or the IAM policy (%w)", r.Name, err)
	case !exists:
		return nil, err
	}
	return there, nil
}

func (r Bucket) Describe() []engine.Field {
	return []engine.Field{field("name", r.Name), r.readers()}
}

func (r Bucket) readers() engine.Field {
	return listed("readers", lists.Each(orZero(r.Settings).Readers, func(reader BucketReader) string { return reader.Role }))
}

func (r Bucket) Create(ctx context.Context, _ engine.Self) (engine.Found[string], error) {
	in := &s3.CreateBucketInput{Bucket: &r.Name}
	if region := r.Account.Region; region != "us-east-1" { // S3 refuses to be told its default.
		in.CreateBucketConfiguration = &types.CreateBucketConfiguration{LocationConstraint: types.BucketLocationConstraint(region)}
	}
	return engine.Found[string]{ID: r.Name}, client.Err(r.Account.S3.CreateBucket(ctx, in))
}

func (r Bucket) Diff(self engine.Self, _ engine.Found[string]) []engine.Change {
	// The earlier controller kept the policy in step, and there is no reading it to show otherwise.
	if r.Settings == nil || self.Memo == r.memo() || self.Holding && self.Inherited && self.Memo == "" {
		return nil
	}
	ours := !self.Inherited
	return slices.Concat(
		when(ours, "set tags", func(ctx context.Context) error {
			return client.Err(r.Account.S3.PutBucketTagging(ctx, &s3.PutBucketTaggingInput{Bucket: &r.Name, Tagging: &types.Tagging{TagSet: r.tags(self).Bucket()}}))
		}, entries("tags", r.Tags.All)...),
		when(len(r.Settings.Readers) > 0 || ours && r.Account.S3UsesTLS(), "set the policy", r.putPolicy, field("policy", "(written again)"), r.readers()),
		when(ours, "set the lifecycle rule", r.putLifecycle, field("expiringFolder", r.Settings.Expiring)),
	)
}

func (r Bucket) putPolicy(ctx context.Context) error {
	caller, err := r.Account.Caller(ctx)
	if err != nil {
		return fmt.Errorf("find the account's number: %w", err)
	}
	policy := bucketPolicy(caller, r.Name, r.Settings.Readers, r.Account.S3UsesTLS())
	return client.Err(r.Account.S3.PutBucketPolicy(ctx, &s3.PutBucketPolicyInput{Bucket: &r.Name, Policy: &policy}))
}

func (r Bucket) putLifecycle(ctx context.Context) error {
	return client.Err(r.Account.S3.PutBucketLifecycleConfiguration(ctx, &s3.PutBucketLifecycleConfigurationInput{
		Bucket: &r.Name, LifecycleConfiguration: &types.BucketLifecycleConfiguration{Rules: []types.LifecycleRule{{
			ID: aws.String("machine-pool"), Status: types.ExpirationStatusEnabled,
			Filter: &types.LifecycleRuleFilter{Prefix: &r.Settings.Expiring}, Expiration: &types.LifecycleExpiration{Days: aws.Int32(1)},
		}}},
	}))
}

// IsEmpty reports whether the bucket holds no object, or is gone.
func (r Bucket) IsEmpty(ctx context.Context) (bool, error) {
	out, err := client.OrEmpty(r.Account.S3.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &r.Name, MaxKeys: aws.Int32(1)}))
	return len(out.Contents) == 0, client.IgnoreNotFound(err)
}

func (r Bucket) Delete(ctx context.Context, self engine.Self, _ engine.Found[string]) error {
	if self.Inherited {
		return engine.Leave("bucket %s stays, since Capstan did not make it", r.Name)
	}
	_, err := r.Account.S3.DeleteBucket(ctx, &s3.DeleteBucketInput{Bucket: &r.Name})
	if client.HasCode(err, "BucketNotEmpty") {
		return engine.Leave("bucket %s stays, since it still holds objects; empty and delete it once nobody needs them", r.Name)
	}
	return client.IgnoreNotFound(err)
}
