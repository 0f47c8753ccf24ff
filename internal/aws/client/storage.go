package client

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	ssmtypes "github.com/aws/aws-sdk-go-v2/service/ssm/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/capstan-infra/capstan/internal/engine/watch"
)

// Storage reaches the services, beside Secrets Manager, that hold bootstrap data.
type Storage struct {
	SSM *ssm.Client
	S3  *s3.Client
	// Buckets tells whether the account has a bucket of a name.
	Buckets *watch.Source[bool]

	sts *sts.Client
}

func newStorage(cfg aws.Config, endpoints Endpoints) Storage {
	api := s3.NewFromConfig(endpoints.apply(cfg, s3.ServiceID), func(o *s3.Options) {
		// A custom endpoint seldom has a DNS name for each bucket, or knows the newer checksums.
		o.UsePathStyle, o.RequestChecksumCalculation = o.BaseEndpoint != nil, aws.RequestChecksumCalculationWhenRequired
	})
	return Storage{
		SSM: ssm.NewFromConfig(endpoints.apply(cfg, ssm.ServiceID)), S3: api, sts: sts.NewFromConfig(endpoints.apply(cfg, sts.ServiceID)),
		Buckets: watch.NewSource(1, func(ctx context.Context, names []string) (map[string]bool, error) {
			// It takes the same permission as a HEAD, whose errors have no body to say what is wrong.
			_, err := api.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &names[0], MaxKeys: aws.Int32(1)})
			return map[string]bool{names[0]: err == nil}, IgnoreNotFound(err)
		}),
	}
}

// Caller returns the identity's ARN, which tells the partition and the account that a bucket's policy must name.
func (s Storage) Caller(ctx context.Context) (arn.ARN, error) {
	out, err := s.sts.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return arn.ARN{}, err
	}
	return arn.Parse(aws.ToString(out.Arn))
}

// S3UsesTLS is false where S3's endpoint has been set to plain HTTP.
func (s Storage) S3UsesTLS() bool {
	return !strings.HasPrefix(aws.ToString(s.S3.Options().BaseEndpoint), "http://")
}

// Presign returns a URL that lets its holder read an object, so it must be kept like a password. The same arguments and
// credentials give the same URL.
func (s Storage) Presign(ctx context.Context, bucket, key string, from time.Time, lifetime time.Duration) (string, error) {
	signed, err := s3.NewPresignClient(s.S3).PresignGetObject(ctx, &s3.GetObjectInput{Bucket: &bucket, Key: &key}, func(o *s3.PresignOptions) {
		o.Expires, o.Presigner = lifetime, datedSigner{from}
	})
	if err != nil {
		return "", fmt.Errorf("sign a URL for s3://%s/%s: %w", bucket, key, err)
	}
	return signed.URL, nil
}

// datedSigner signs for a given time instead of the present.
type datedSigner struct{ at time.Time }

func (d datedSigner) PresignHTTP(
	ctx context.Context, credentials aws.Credentials, r *http.Request, payloadHash, service, region string, _ time.Time, options ...func(*v4.SignerOptions),
) (string, http.Header, error) {
	signer := v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true })
	return signer.PresignHTTP(ctx, credentials, r, payloadHash, service, region, d.at, options...)
}

// Parameter returns the tags as Systems Manager takes them.
func (t Tags) Parameter() []ssmtypes.Tag {
	return listTags(t, func(t tag) ssmtypes.Tag { return ssmtypes.Tag{Key: t.Key, Value: t.Value} })
}

// Bucket returns the tags as S3 takes them.
func (t Tags) Bucket() []s3types.Tag {
	return listTags(t, func(t tag) s3types.Tag { return s3types.Tag{Key: t.Key, Value: t.Value} })
}
