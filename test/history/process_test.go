package history_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/capstan-infra/capstan/internal/manager"
	"github.com/capstan-infra/capstan/test/harness/stage"
)

const longestLatency = 200 * time.Millisecond

// process is one run of a manager. Once it is killed, nothing more leaves it.
type process struct {
	*run
	life context.Context
	kill context.CancelFunc
	kube stage.Wire
}

func (r *run) startProcess() *process {
	p := &process{run: r, kube: stage.Wire{Handler: r.operator.API}}
	p.life, p.kill = context.WithCancel(ctrl.LoggerInto(r.ctx, r.logger()))
	options := stage.Options(r.subject.provider)
	options.AWS, options.Azure = stage.AWS(transport(p.toCloud), accountKey), stage.Azure(transport(p.toCloud))
	if r.sabotage.options != nil {
		r.sabotage.options(&options)
	}
	r.tell("a manager starts")
	r.background.Go(func() {
		defer p.kill()
		if err := manager.Run(p.life, stage.Config(transport(p.toKubernetes)), options); err != nil {
			r.tell("a manager ends: %v", err)
		}
	})
	return p
}

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

var (
	errDead = errors.New("the process is dead")
	errLost = errors.New("the connection was lost")
)

func internalError(r *http.Request) *http.Response {
	return &http.Response{StatusCode: http.StatusInternalServerError, Header: http.Header{}, Body: http.NoBody, Request: r}
}

// toKubernetes takes no time, since client-go holds locks over some calls, and simulated time stands still for those.
func (p *process) toKubernetes(r *http.Request) (*http.Response, error) {
	if p.life.Err() != nil {
		return nil, errDead
	}
	if r.Method != http.MethodGet && p.weather.strikes(failKube, r.URL.Path) {
		if p.weather.fraction("acts"+r.URL.Path) < 0.5 {
			if response, err := p.kube.RoundTrip(r); err == nil {
				_ = response.Body.Close()
			}
		}
		p.tell("Kubernetes fails %s %s", r.Method, r.URL.Path)
		return internalError(r), nil
	}
	response, err := p.kube.RoundTrip(r)
	if err == nil && r.Method != http.MethodGet && response.StatusCode < http.StatusBadRequest {
		p.noteWrite(fmt.Sprintf("Kubernetes %s %s: %s", r.Method, r.URL.Path, lastValue(got(io.ReadAll(got(r.GetBody()))))))
	}
	if err == nil && stage.IsWatch(r) {
		response.Body = staleWatch{response.Body, p.weather}
	}
	return response, err
}

// lastValue cuts the patch of a ledger down to the new one.
func lastValue(patch []byte) []byte { return patch[max(0, bytes.LastIndex(patch, []byte(`"value"`))):] }

type staleWatch struct {
	io.ReadCloser
	weather *weather
}

func (w staleWatch) Read(into []byte) (int, error) {
	n, err := w.ReadCloser.Read(into)
	for w.weather.left(staleCache) > 0 { // The spell may be cut short.
		time.Sleep(min(tick, w.weather.left(staleCache)))
	}
	return n, err
}

func (p *process) toCloud(r *http.Request) (*http.Response, error) {
	if p.life.Err() != nil {
		return nil, errDead
	}
	c := call{Request: r.WithContext(context.WithoutCancel(r.Context()))} // What has been sent arrives.
	if r.Body != nil {
		c.body, _ = io.ReadAll(r.Body) // It is in memory.
	}
	if c.name, c.write = p.cloud.describe(c); c.name == "" {
		return c.sendTo(p.cloud)
	}
	time.Sleep(p.weather.upTo(longestLatency, "latency"+c.name))
	switch {
	case c.write && p.weather.strikes(landLate, c.name):
		p.tell("%s will land late", c.name)
		p.background.Go(func() {
			time.Sleep(p.weather.upTo(longestDelay, "delay"+c.name))
			p.deliverUnheard(c)
		})
		return nil, errLost
	case p.weather.strikes(serverError, c.name):
		if p.tell("%s gets a server error", c.name); p.weather.fraction("acts"+c.name) < 0.5 {
			p.deliverUnheard(c)
		}
		return internalError(r), nil
	case c.write && p.weather.strikes(crashAtWrite, c.name):
		p.tell("the manager crashes at %s", c.name)
		p.kill()
		fallthrough
	case p.weather.strikes(loseReply, c.name):
		p.tell("the reply to %s is lost", c.name)
		p.deliverUnheard(c)
		return nil, errLost
	}
	return p.deliver(c)
}

// call is a request to the cloud that can be sent later.
type call struct {
	*http.Request
	body []byte
	// name is empty for a call that the wire leaves alone. One for a token is, since the SDK makes it under a lock.
	name  string
	write bool
}

func (c call) sendTo(cloud http.Handler) (*http.Response, error) {
	c.Body = io.NopCloser(bytes.NewReader(c.body))
	return stage.Wire{Handler: cloud}.RoundTrip(c.Request)
}

func (c call) mentions(id string) bool {
	return strings.Contains(c.URL.Path, id) || bytes.Contains(c.body, []byte(id))
}

func (r *run) deliverUnheard(c call) {
	if response, err := r.deliver(c); err == nil {
		_ = response.Body.Close()
	}
}

func (r *run) deliver(c call) (*http.Response, error) {
	if r.sabotage.request != nil {
		c.body = r.sabotage.request(c.body)
	}
	if r.weather.left(lag) > 0 {
		r.cloud.SetLag(longestLag)
	} else {
		r.cloud.SetLag(0)
	}
	response, err := c.sendTo(r.cloud)
	if err != nil {
		return nil, err
	}
	if c.write {
		r.noteWrite(fmt.Sprintf("%s: %d, for %.200s", c.name, response.StatusCode, c.body))
		r.checkWrite(c)
	}
	if r.sabotage.reply != nil {
		body, _ := io.ReadAll(response.Body) // It is in memory.
		response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(r.sabotage.reply(body))), -1
	}
	return response, nil
}
