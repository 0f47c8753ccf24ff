package resource

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
)

func TestABucketPolicyDemandsTLSAndFollowsThePartition(t *testing.T) {
	got := bucketPolicy(arn.ARN{Partition: "aws-cn", AccountID: "123456789012"}, "data", []BucketReader{{Role: "nodes", Folders: []string{"node/"}}}, true)
	want := `{"Version":"2012-10-17","Statement":[` +
		`{"Sid":"ForceSSLOnlyAccess","Effect":"Deny","Principal":{"AWS":"*"},"Action":"s3:*","Resource":["arn:aws-cn:s3:::data/*"],` +
		`"Condition":{"Bool":{"aws:SecureTransport":"false"}}},` +
		`{"Effect":"Allow","Principal":{"AWS":"arn:aws-cn:iam::123456789012:role/nodes"},"Action":"s3:GetObject","Resource":["arn:aws-cn:s3:::data/node/*"]}]}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
