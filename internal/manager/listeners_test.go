package manager

import (
	"fmt"
	"strings"
	"testing"
)

func TestTwoServersCannotShareAPort(t *testing.T) {
	for args, want := range map[string]string{
		"--diagnostics-address=127.0.0.1:9443":                              "--webhook-port and --diagnostics-address both name port 9443",
		"--health-addr=[::]:8443 --diagnostics-address=[::1]:8443":          "--diagnostics-address and --health-addr both name port 8443",
		"--health-addr=localhost:6060 --profiler-address=localhost:6060":    "--health-addr and --profiler-address both name port 6060",
		"--diagnostics-address=127.0.0.1:9443 --webhook-host=127.0.0.2":     "<nil>",
		"--diagnostics-address=:9443 --webhook-port=0":                      "<nil>",
		"--diagnostics-address=0 --health-addr=0":                           "<nil>",
		"--diagnostics-address=:0 --health-addr=:0 --profiler-address=:606": "<nil>",
	} {
		opts, err := parseFlags(strings.Fields(args)...)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(opts.Validate()); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}
