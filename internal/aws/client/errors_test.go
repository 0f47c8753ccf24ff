package client

import (
	"errors"
	"io"
	"net"
	"net/http"
	"testing"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/capstan-infra/capstan/internal/engine"
)

func TestOnlyTriesWithoutEffectAreRepeated(t *testing.T) {
	reply := func(status int, code string) error {
		return &smithyhttp.ResponseError{Response: &smithyhttp.Response{Response: &http.Response{StatusCode: status}}, Err: &smithy.GenericAPIError{Code: code}}
	}
	for _, c := range []struct {
		action string
		err    error
		class  engine.Class
		repeat bool
	}{
		{"CreateVpc", reply(503, "RequestLimitExceeded"), engine.Throttled, true},
		{"CreateVpc", reply(500, "InternalError"), engine.Unknown, false},
		{"CreateVpc", io.ErrUnexpectedEOF, engine.Unknown, false},
		{"CreateVpc", &net.OpError{Op: "dial", Err: errors.New("refused")}, engine.Transient, true},
		{"CreateVpc", reply(400, "VpcLimitExceeded"), engine.Blocked, false},
		{"CreateVpc", reply(403, "UnauthorizedOperation"), engine.Denied, false},
		{"CreateSubnet", reply(400, "InvalidVpcID.NotFound"), engine.Blocked, true},
		{"DeleteVpc", reply(400, "InvalidVpcID.NotFound"), engine.Blocked, false},
		{"DescribeVpcs", reply(500, "InternalError"), engine.Transient, true},
		{"RunInstances", reply(500, "InsufficientInstanceCapacity"), engine.Blocked, false},
		{"RunInstances", reply(400, "IdempotentParameterMismatch"), engine.Unknown, false},
	} {
		got := classify(call{"EC2", c.action}, c.err)
		if repeat := newRetryer().IsErrorRetryable(got); got.Class != c.class || repeat != c.repeat {
			t.Errorf("%s, %v: class %d, repeat %t; want %d, %t", c.action, c.err, got.Class, repeat, c.class, c.repeat)
		}
	}
}
