// Package simulated serves the simulated clouds on loopback ports, and gives the ways to them that cannot reach the
// real ones.
package simulated

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/plane"
	sandboxaws "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

// AWS is a simulated AWS on a loopback port.
type AWS struct {
	Cloud    *sandboxaws.Cloud
	listener net.Listener
}

// AWSDurations are long enough to watch, and to interrupt.
var AWSDurations = sandboxaws.Durations{
	InstanceStart:    3 * time.Second,
	InstanceStop:     2 * time.Second,
	Transit:          time.Second,
	NATGateway:       3 * time.Second,
	LoadBalancer:     4 * time.Second,
	InterfaceRelease: time.Second,
}

// NewAWS listens, and answers once Serve is called.
func NewAWS(host string, port uint16, opts sandboxaws.Options) (*AWS, error) {
	address, err := netip.ParseAddr(host)
	if err != nil || !address.IsLoopback() {
		return nil, fmt.Errorf("--host is %q, and the sandbox checks no credentials; give a loopback address, such as 127.0.0.1", host)
	}
	cloud, err := sandboxaws.New(opts)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", netip.AddrPortFrom(address, port).String())
	if err != nil {
		return nil, err
	}
	return &AWS{Cloud: cloud, listener: listener}, nil
}

// AnyLocalPort is where the simulations of 'up' and 'plan' listen.
var AnyLocalPort = netip.AddrPortFrom(netip.MustParseAddr(plane.Host), 0)

// NewSampledAWS returns the AWS of --sandbox: it has the stock policy, and the resources that the examples adopt.
func NewSampledAWS(opts sandboxaws.Options) (*AWS, error) {
	opts.StockPolicy, opts.FullEC2 = true, true
	s, err := NewAWS(plane.Host, 0, opts)
	if err == nil {
		s.Cloud.Account(sandboxaws.DefaultAccessKeyID).AddSamples(sandboxaws.DefaultRegion)
	}
	return s, err
}

// Close frees the port of an AWS that may never have been served.
func (s *AWS) Close() error { return s.listener.Close() }

// URL is its endpoint.
func (s *AWS) URL() string { return "http://" + s.listener.Addr().String() }

// Serve answers until ctx ends, and then lets calls that are under way finish.
func (s *AWS) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s.Cloud, ReadHeaderTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = server.Shutdown(grace) // Close ends whatever outlasts the grace.
	return server.Close()
}

// Config is the way to it.
func (s *AWS) Config() *aws.Config { return awsAt(s.listener.Addr().String()) }

// awsAt cannot reach AWS: it takes nothing from the environment, and connects only to the address.
func awsAt(address string) *aws.Config {
	return &aws.Config{
		Region:       sandboxaws.DefaultRegion,
		BaseEndpoint: aws.String("http://" + address),
		Credentials:  credentials.NewStaticCredentialsProvider(sandboxaws.DefaultAccessKeyID, sandboxaws.DefaultSecretAccessKey, ""),
		HTTPClient:   &http.Client{Transport: onlyTo(address)},
	}
}

// Inventory describes each live resource in any account. One has leaked if it still carries a claim, which a retained
// resource gives up and a read-only one never gets.
func (s *AWS) Inventory() (leaked, others []string) {
	for _, account := range s.Cloud.Accounts() {
		for _, item := range account.Inventory() {
			line := fmt.Sprintf("%s %s in %s of account %s", item.Kind, item.ID, item.Region, account.ID())
			// A volume or an interface that is in use shares the fate of its instance.
			if item.Tags[engine.ClaimTag] != "" && item.State != "in-use" {
				leaked = append(leaked, line)
			} else {
				others = append(others, line)
			}
		}
	}
	return leaked, others
}

// onlyTo returns a transport whose connections all go to one address, whatever address a request names.
func onlyTo(address string) *http.Transport {
	return &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	}}
}
