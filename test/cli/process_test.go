// Package cli_test runs the capstan command as a user would, in processes of its own.
package cli_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/capstan-infra/capstan/internal/cli"
)

const (
	// beCapstan makes the test binary act as the command, which saves linking a second huge program.
	beCapstan = "CAPSTAN_TEST_MAIN"
	example   = "../../examples/aws/machines.yaml"
	patience  = 4 * time.Minute
)

func TestMain(m *testing.M) {
	if os.Getenv(beCapstan) != "" {
		os.Exit(cli.Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// hostileEnv points every AWS and Azure setting and proxy at a trap, and fails the test if anything connects to it.
func hostileEnv(t *testing.T) []string {
	var connections atomic.Int64
	trap := httptest.NewUnstartedServer(http.NotFoundHandler())
	trap.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	trap.Start()
	t.Cleanup(func() {
		trap.Close()
		if connections.Load() > 0 {
			t.Error("capstan connected to an address from the environment")
		}
	})
	env := []string{
		beCapstan + "=1", "HOME=" + t.TempDir(), "AWS_EC2_METADATA_DISABLED=true",
		"AWS_PROFILE=missing", "AWS_REGION=eu-west-3", "AWS_USE_FIPS_ENDPOINT=true", "AWS_CA_BUNDLE=missing.pem",
		"AWS_ACCESS_KEY_ID=other", "AWS_SECRET_ACCESS_KEY=other",
	}
	for _, name := range []string{
		"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_EC2", "AWS_ENDPOINT_URL_ELASTIC_LOAD_BALANCING_V2",
		"AWS_ENDPOINT_URL_SECRETS_MANAGER", "AWS_ENDPOINT_URL_STS", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY",
		"AZURE_AUTHORITY_HOST", "AZURE_RESOURCE_MANAGER_ENDPOINT", "IDENTITY_ENDPOINT",
	} {
		env = append(env, name+"="+trap.URL)
	}
	return env
}

// process is a running capstan. Its output goes to files, which can be read while it runs.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr string
	exited         chan struct{}
}

func start(t *testing.T, args ...string) *process {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	self, err := os.Executable()
	must(t, err)
	dir := t.TempDir()
	p := &process{
		t: t, cmd: exec.CommandContext(ctx, self, args...), exited: make(chan struct{}),
		stdout: filepath.Join(dir, "stdout"), stderr: filepath.Join(dir, "stderr"),
	}
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = hostileEnv(t), create(t, p.stdout), create(t, p.stderr)
	must(t, p.cmd.Start())
	go func() {
		defer cancel()
		_ = p.cmd.Wait() // The exit code is read from ProcessState.
		close(p.exited)
	}()
	t.Cleanup(func() { <-p.exited })
	return p
}

func create(t *testing.T, path string) *os.File {
	file, err := os.Create(path)
	must(t, err)
	t.Cleanup(func() { must(t, file.Close()) })
	return file
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func writeTemp(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "in.yaml")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (p *process) output() string { return read(p.t, p.stdout) + read(p.t, p.stderr) }

// await returns once the process has printed text.
func (p *process) await(text string) {
	p.t.Helper()
	for !strings.Contains(p.output(), text) {
		select {
		case <-p.exited:
			p.t.Fatalf("capstan ended before it printed %q:\n%s", text, p.output())
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (p *process) signal(signal os.Signal) *process {
	p.t.Helper()
	must(p.t, p.cmd.Process.Signal(signal))
	<-p.exited
	return p
}

// succeeds waits for exit code 0, with the texts on standard output and nothing on standard error.
func (p *process) succeeds(texts ...string) {
	p.t.Helper()
	p.exits(0, p.stdout, texts)
	if noise := read(p.t, p.stderr); noise != "" {
		p.t.Errorf("standard error holds:\n%s", noise)
	}
}

// fails waits for exit code 1, with the texts on standard error.
func (p *process) fails(texts ...string) {
	p.t.Helper()
	p.exits(1, p.stderr, texts)
}

func (p *process) exits(code int, stream string, texts []string) {
	p.t.Helper()
	<-p.exited
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("%v exited with %d, want %d:\n%s", p.cmd.Args[1:], got, code, p.output())
	}
	for _, text := range texts {
		if !strings.Contains(read(p.t, stream), text) {
			p.t.Errorf("%v did not print %q:\n%s", p.cmd.Args[1:], text, p.output())
		}
	}
}
