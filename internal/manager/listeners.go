package manager

import (
	"fmt"
	"net"
	"strconv"
)

// listener is a server's address, and the flag that sets it.
type listener struct{ flag, address string }

// checkListeners refuses two servers on one port. The system would too, but later, and without naming either.
func (o *Options) checkListeners() error {
	all := []listener{
		{"--webhook-port", net.JoinHostPort(o.WebhookHost, strconv.Itoa(o.WebhookPort))},
		{"--diagnostics-address", o.DiagnosticsAddress},
		{"--health-addr", o.HealthAddr},
		{"--profiler-address", o.ProfilerAddress},
	}
	for i, one := range all {
		for _, other := range all[:i] {
			if port := sharedPort(one.address, other.address); port != "" {
				return fmt.Errorf("%s and %s both name port %s; give each a port of its own", other.flag, one.flag, port)
			}
		}
	}
	return nil
}

// sharedPort returns the port that two addresses would compete for, or nothing. One that is turned off has none.
func sharedPort(a, b string) string {
	hostA, portA, _ := net.SplitHostPort(a)
	hostB, portB, _ := net.SplitHostPort(b)
	everywhere := func(host string) bool { return host == "" || net.ParseIP(host).IsUnspecified() }
	if portA == portB && portA != "0" && (hostA == hostB || everywhere(hostA) || everywhere(hostB)) {
		return portA
	}
	return ""
}
