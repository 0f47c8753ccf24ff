package client

import (
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/smithy-go"
)

// Unsuccessful returns the error of a write to one resource, where the call itself may succeed and list the failure.
func Unsuccessful(items []types.UnsuccessfulItem, err error) error {
	for _, item := range items {
		if e := item.Error; e != nil {
			return classify(call{}, &smithy.GenericAPIError{Code: aws.ToString(e.Code), Message: aws.ToString(e.Message)})
		}
	}
	return err
}
