package client

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/capstan-infra/capstan/internal/engine"
)

// The names and labels are CAPA's, so that dashboards keep working.
var (
	requests = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "aws_api_requests_total", Help: "Requests sent to AWS, retries included.",
	}, []string{"controller", "service", "region", "operation", "status_code", "error_code"})
	durations = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
		Name: "aws_api_request_duration_seconds", Help: "Time that AWS took to answer a request.",
	}, []string{"controller", "service", "region", "operation"})
	retries = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
		Name: "aws_api_call_retries", Help: "Retries within one call to AWS.", Buckets: []float64{0, 1, 2},
	}, []string{"controller", "service", "region", "operation"})
)

func countTry(ctx context.Context, c call, region string, err error, took time.Duration) {
	status := http.StatusOK
	if err != nil {
		status = statusOf(err)
	}
	caller := engine.Caller(ctx)
	requests.WithLabelValues(caller, c.service, region, c.action, strconv.Itoa(status), codeOf(err)).Inc()
	durations.WithLabelValues(caller, c.service, region, c.action).Observe(took.Seconds())
}

func countRetries(ctx context.Context, c call, region string, n int) {
	retries.WithLabelValues(engine.Caller(ctx), c.service, region, c.action).Observe(float64(max(0, n)))
}
