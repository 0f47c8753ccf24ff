// Package aws_test runs the AWS kinds end to end: real managers, an embedded API server and the simulated AWS.
//
// Each test makes a world, which has a namespace, a cloud and a manager of its own. Cluster API's controllers do not
// run; the cluster and machine helpers play their part.
package aws_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/config"
	"github.com/capstan-infra/capstan/internal/manager"
	"github.com/capstan-infra/capstan/internal/plane"
)

// parallelism is above the number of cores, because the tests mostly wait.
const parallelism = "12"

// The one API server, as its administrator reaches it.
var (
	apiServer *rest.Config
	kube      client.Client
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) error {
	// The command line is parsed later, and so still wins.
	if err := flag.Set("test.parallel", parallelism); err != nil {
		return err
	}
	debug.SetGCPercent(400) // The API server makes much garbage, and time is scarcer than memory.
	dir, err := os.MkdirTemp("", "capstan-test-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx := context.Background()
	p, err := plane.Start(ctx, plane.Options{Dir: filepath.Join(dir, "plane"), NoFsync: true, CaptureStderr: true})
	if err != nil {
		return err
	}
	defer p.Stop()
	if err := install(ctx, p); err != nil {
		return err
	}
	apiServer = rest.CopyConfig(p.Config)
	apiServer.QPS = -1
	fields := &fieldRecorder{}
	if fields.Client, err = client.New(apiServer, client.Options{Scheme: manager.Scheme()}); err != nil {
		return err
	}
	kube = fields
	m.Run()
	return fields.check()
}

// install applies Capstan's manifests, and starts the manager that serves the webhooks for all tests.
func install(ctx context.Context, p *plane.Plane) (err error) {
	opts := silentOptions()
	opts.DisableControllers, opts.WebhookHost, opts.WebhookCertDir = true, plane.Host, p.WebhookCertDir()
	if opts.WebhookPort, err = plane.FreePort(); err != nil {
		return err
	}
	if err := p.Install(ctx, config.Manifests(), opts.WebhookPort); err != nil {
		return err
	}
	p.Go("the webhooks", func(ctx context.Context) error { return manager.Run(ctx, p.Config, opts) })
	return p.AwaitWebhooks(ctx, opts.WebhookPort)
}

// silentOptions are those of a manager that listens on nothing.
func silentOptions() manager.Options {
	opts := manager.DefaultOptions()
	opts.OwnNamespace = manager.InstallNamespace
	opts.HealthAddr, opts.DiagnosticsAddress, opts.WebhookPort = "0", "0", 0
	return opts
}
