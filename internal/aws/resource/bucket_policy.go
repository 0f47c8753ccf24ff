package resource

import (
	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

type policyStatement struct {
	Sid       string `json:",omitempty"`
	Effect    string
	Principal struct{ AWS string }
	Action    string
	Resource  []string
	Condition struct {
		Bool struct {
			SecureTransport string `json:"aws:SecureTransport"`
		}
	} `json:",omitzero"`
}

// bucketPolicy returns the policy of a bucket in the caller's account. Where S3 is reached over plain HTTP, demanding
// TLS would lock the controller out.
func bucketPolicy(caller arn.ARN, name string, readers []BucketReader, demandTLS bool) string {
	bucket := arn.ARN{Partition: caller.Partition, Service: "s3", Resource: name}.String()
	var statements []policyStatement
	if demandTLS {
		deny := policyStatement{Sid: "ForceSSLOnlyAccess", Effect: "Deny", Action: "s3:*", Resource: []string{bucket + "/*"}}
		deny.Principal.AWS, deny.Condition.Bool.SecureTransport = "*", "false"
		statements = append(statements, deny)
	}
	for _, reader := range readers {
		allow := policyStatement{Effect: "Allow", Action: "s3:GetObject"}
		allow.Principal.AWS = arn.ARN{Partition: caller.Partition, Service: "iam", AccountID: caller.AccountID, Resource: "role/" + reader.Role}.String()
		allow.Resource = lists.Each(reader.Folders, func(folder string) string { return bucket + "/" + folder + "*" })
		statements = append(statements, allow)
	}
	return string(engine.JSON(struct {
		Version   string
		Statement []policyStatement
	}{"2012-10-17", statements}))
}
