package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/capstan-infra/capstan/internal/plane"
	sandboxaws "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

type sandboxOptions struct {
	host    string
	port    uint16
	instant bool
	cloud   sandboxaws.Options
}

func newSandbox() *cobra.Command {
	var opts sandboxOptions
	cmd := &cobra.Command{
		Use:   "sandbox",
		Short: "Run the simulated AWS alone",
		Long: `Serve the simulated AWS on a loopback port, and print the variables that point any AWS client
at it. Each access key is an account of its own.`,
		Example: `  capstan sandbox --port 4566 --state-file cloud.json

  # A bad day in the cloud.
  capstan sandbox --seed 7 --lag 2s --rate-limits --lost-reply-chance 0.05`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return opts.run(cmd.Context(), cmd.OutOrStdout()) },
	}
	flags, cloud := cmd.Flags(), &opts.cloud
	flags.StringVar(&opts.host, "host", plane.Host, "loopback `address` to listen on")
	flags.Uint16Var(&opts.port, "port", 0, "port to listen on (default any free one)")
	flags.StringVar(&cloud.StateFile, "state-file", "", "`file` that keeps the cloud between runs (default memory only)")
	flags.Uint64Var(&cloud.Seed, "seed", 0, "seed for IDs, lag and faults")
	flags.BoolVar(&opts.instant, "instant", false, "finish creations and deletions at once, not after a few seconds")
	flags.DurationVar(&cloud.Lag, "lag", 0, "longest time for which a new resource is unknown to other calls")
	flags.DurationVar(&cloud.Latency, "latency", 0, "time added to each call")
	flags.BoolVar(&cloud.RateLimits, "rate-limits", false, "throttle at AWS's default rates")
	flags.BoolVar(&cloud.StockPolicy, "stock-policy", false, "deny what CAPA's stock IAM policy does not allow")
	flags.Float64Var(&cloud.Faults.Throttle, "throttle-chance", 0, "chance, from 0 to 1, that a call is throttled")
	flags.Float64Var(&cloud.Faults.ServerError, "server-error-chance", 0, "chance that a call fails with a server error")
	flags.Float64Var(&cloud.Faults.LostReply, "lost-reply-chance", 0, "chance that a call acts and its reply is lost")
	return cmd
}

func (o sandboxOptions) run(ctx context.Context, out io.Writer) error {
	if err := errors.Join(
		checkDuration("--lag", o.cloud.Lag),
		checkDuration("--latency", o.cloud.Latency),
		checkChance("--throttle-chance", o.cloud.Faults.Throttle),
		checkChance("--server-error-chance", o.cloud.Faults.ServerError),
		checkChance("--lost-reply-chance", o.cloud.Faults.LostReply),
	); err != nil {
		return err
	}
	if !o.instant {
		o.cloud.Durations = lifelikeDurations
	}
	sandbox, err := newSimulation(o.host, o.port, o.cloud)
	if err != nil {
		return err
	}
	say(out, "export AWS_ENDPOINT_URL=%s", shellQuote(sandbox.url()))
	say(out, "export AWS_REGION=%s", sandboxaws.DefaultRegion)
	say(out, "export AWS_DEFAULT_REGION=%s", sandboxaws.DefaultRegion)
	say(out, "export AWS_ACCESS_KEY_ID=%s", sandboxaws.DefaultAccessKeyID)
	say(out, "export AWS_SECRET_ACCESS_KEY=%s", sandboxaws.DefaultSecretAccessKey)
	say(out, "unset AWS_PROFILE AWS_SESSION_TOKEN")
	say(out, "# The simulated AWS is running. Ctrl-C stops it.")
	return sandbox.serve(ctx)
}

func checkDuration(flag string, value time.Duration) error {
	if value < 0 {
		return fmt.Errorf("%s is %s; give 0 or a positive duration, such as 2s", flag, value)
	}
	return nil
}

func checkChance(flag string, value float64) error {
	if value >= 0 && value <= 1 {
		return nil
	}
	return fmt.Errorf("%s is %v; give a number from 0 to 1", flag, value)
}
