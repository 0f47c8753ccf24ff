package plane

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"time"
)

const (
	pollInterval = 50 * time.Millisecond
	probeTimeout = 5 * time.Second
	// patience is far more than any step of a start takes, even on a loaded machine.
	patience = 3 * time.Minute
)

// await repeats check until it passes, a component fails or time runs out.
func (p *Plane) await(ctx context.Context, what string, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		err := check(ctx)
		if err == nil {
			return nil
		}
		select {
		case failure := <-p.failures:
			return failure
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s (%w): %w", what, err, context.Cause(ctx))
		case <-time.After(pollInterval):
		}
	}
}

// AwaitWebhooks returns once a server on port answers with a certificate of this plane.
func (p *Plane) AwaitWebhooks(ctx context.Context, port int) error {
	dialer := tls.Dialer{Config: &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}}
	dialer.Config.RootCAs.AppendCertsFromPEM(p.authority.Cert)
	return p.await(ctx, "the webhooks on "+address(port), func(ctx context.Context) error {
		conn, err := dialer.DialContext(ctx, "tcp", address(port))
		if err != nil {
			return err
		}
		return conn.Close()
	})
}
