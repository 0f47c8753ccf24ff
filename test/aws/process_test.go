package aws_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/capstan-infra/capstan/internal/manager"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

const serviceAccount = "system:serviceaccount:capa-system:capa-controller-manager"

// process is one run of a manager.
type process struct {
	// cut keeps its requests from leaving, so that it can no more tidy up than a killed process could.
	cut atomic.Bool
	end func()
}

// wire is a process's connection to the API server or the cloud.
type wire struct {
	*process
	next http.RoundTripper
}

func (w wire) RoundTrip(r *http.Request) (*http.Response, error) {
	if w.cut.Load() {
		return nil, errors.New("the process has crashed")
	}
	return w.next.RoundTrip(r)
}

// logBuffer holds what a world's managers logged while they were alive.
type logBuffer struct {
	mu    sync.Mutex
	lines []string
}

func (b *logBuffer) logger(p *process) logr.Logger {
	return funcr.New(func(_, line string) {
		b.mu.Lock()
		defer b.mu.Unlock()
		if !p.cut.Load() {
			b.lines = append(b.lines, line)
		}
	}, funcr.Options{RenderValuesHook: func([]any) []any { return nil }})
}

func (b *logBuffer) all() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.lines
}

// start runs a manager with the rights that the manifests give it.
func (w *world) start() {
	p := &process{}
	endpoint := httptest.NewServer(w.simulation)
	options := w.options
	options.AWS = new(awsConfig(endpoint, w.key))
	options.AWS.HTTPClient = &http.Client{Transport: wire{p, endpoint.Client().Transport}}
	config := rest.CopyConfig(apiServer)
	config.Impersonate.UserName = serviceAccount
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return wire{p, next} })

	ctx, cancel := context.WithCancel(ctrl.LoggerInto(context.Background(), w.log.logger(p)))
	done := make(chan struct{})
	p.end = func() {
		cancel()
		<-done
		endpoint.Close() // It waits for calls that are under way.
	}
	w.process.Store(p)
	go func() {
		defer close(done)
		if err := manager.Run(ctx, config, options); !p.cut.Load() {
			w.Errorf("the manager ended by itself: %v", err)
		}
	}()
}

// crash cuts the manager off at once. Any goroutine may call it. The test's next wait starts a new manager.
func (w *world) crash() {
	if p := w.process.Load(); p != nil {
		p.cut.Store(true)
	}
}

// stop kills the manager, which stays down until start.
func (w *world) stop() {
	w.crash()
	if p := w.process.Swap(nil); p != nil {
		p.end()
	}
}

func (w *world) restart() {
	w.stop()
	w.start()
}

// write is the nth call of an action, counted from 1.
type write struct {
	action string
	nth    int32
}

// disturb gives one write a fault, and returns a function that reports whether that write has come.
func (w *world) disturb(target write, fault sandbox.Fault) (came func() bool) {
	var seen atomic.Int32
	w.account.Intercept(func(c sandbox.Call) sandbox.Fault {
		if c.Action == target.action && seen.Add(1) == target.nth {
			return fault
		}
		return sandbox.Fault{}
	})
	return func() bool { return seen.Load() >= target.nth }
}

// crashAt lets a write take effect, and crashes the manager before it hears of that.
func (w *world) crashAt(target write) (came func() bool) {
	return w.disturb(target, sandbox.Fault{LoseReply: true, After: w.crash})
}

// refuse fails every call of an action with an error code, until the function that it returns is called.
func (w *world) refuse(action, code string) (relent func()) {
	w.account.Intercept(func(c sandbox.Call) sandbox.Fault {
		if c.Action == action {
			return sandbox.Fault{Code: code}
		}
		return sandbox.Fault{}
	})
	return func() { w.account.Intercept(nil) }
}
