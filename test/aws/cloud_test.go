package aws_test

import (
	"context"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

const (
	region = sandbox.DefaultRegion
	zoneA  = region + "a"
	zoneB  = region + "b"
	zoneC  = region + "c"
)

// cloud is an account in a simulated AWS. Its clients play the user: no policy, lag or fault touches them.
type cloud struct {
	simulation *sandbox.Cloud
	key        string
	account    *sandbox.Account

	ec2     *ec2.Client
	scaling *autoscaling.Client
	classic *elb.Client
	elb     *elbv2.Client
	secrets *secretsmanager.Client
	ssm     *ssm.Client
	s3      *s3.Client
}

func newCloud(t *testing.T, options sandbox.Options) *cloud {
	simulation, err := sandbox.New(options)
	if err != nil {
		t.Fatal(err)
	}
	endpoint := httptest.NewServer(simulation)
	t.Cleanup(endpoint.Close)
	key := strings.ReplaceAll(t.Name(), "/", "-")
	user := awsConfig(endpoint, key+sandbox.AdminSuffix)
	return &cloud{
		simulation: simulation, key: key, account: simulation.Account(key),
		scaling: autoscaling.NewFromConfig(user), ec2: ec2.NewFromConfig(user), classic: elb.NewFromConfig(user), elb: elbv2.NewFromConfig(user), secrets: secretsmanager.NewFromConfig(user),
		ssm: ssm.NewFromConfig(user), s3: s3.NewFromConfig(user, func(o *s3.Options) { o.UsePathStyle = true }),
	}
}

// awsConfig takes nothing from the environment.
func awsConfig(endpoint *httptest.Server, key string) aws.Config {
	return aws.Config{
		Region: region, BaseEndpoint: &endpoint.URL, HTTPClient: endpoint.Client(),
		Credentials: credentials.NewStaticCredentialsProvider(key, sandbox.DefaultSecretAccessKey, ""),
	}
}

// call makes a call that must succeed.
func call[In, Out, Option any](w *world, operation func(context.Context, *In, ...Option) (*Out, error), in In) *Out {
	w.Helper()
	out, err := operation(w.Context(), &in)
	w.check(err)
	return out
}

// items returns the live resources of a kind, such as "vpc" or "instance".
func (w *world) items(kind string) []sandbox.Item {
	return where(w.account.Inventory(), func(i sandbox.Item) bool { return i.Kind == kind })
}

func (w *world) ids(kind string) []string {
	return each(w.items(kind), func(i sandbox.Item) string { return i.ID })
}

// everything returns the IDs of all live resources.
func (w *world) everything() []string {
	return each(w.account.Inventory(), func(i sandbox.Item) string { return i.ID })
}

func (w *world) wantEmptyCloud() {
	w.Helper()
	equal(w, "what is left in the cloud", w.account.Inventory(), nil)
}

// fingerprint describes the cloud in a way that holds across worlds.
func (w *world) fingerprint() []string {
	return each(w.account.Fingerprint("capstan:"), func(line string) string { return strings.ReplaceAll(line, w.namespace, "<namespace>") })
}

// record returns a function that lists the manager's calls from now on.
func (w *world) record() func() calls {
	start := len(w.account.Calls())
	return func() calls { return w.account.Calls()[start:] }
}

type calls []sandbox.Call

func (all calls) of(action string) calls {
	return where(all, func(c sandbox.Call) bool { return c.Action == action })
}

// writes returns the actions of the calls that would change something.
func (all calls) writes() []string {
	return each(where(all, func(c sandbox.Call) bool { return c.Write }), func(c sandbox.Call) string { return c.Action })
}

func where[T any](items []T, pass func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !pass(item) })
}

func each[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func only[T any](w *world, what string, items []T) T {
	w.Helper()
	if len(items) != 1 {
		w.Fatalf("want one %s, and there are %d: %+v", what, len(items), items)
	}
	return items[0]
}
