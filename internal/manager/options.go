package manager

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	logsv1 "k8s.io/component-base/logs/api/v1"
	_ "k8s.io/component-base/logs/json/register" // Offers --logging-format=json.
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	azure "github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/watch"
)

// InstallNamespace is where the manifests install the manager, unless they are told otherwise or leave AWS out.
const InstallNamespace = "capa-system"

// Options configure a manager. Start from DefaultOptions. An address of "0" turns its listener off.
type Options struct {
	// Kubeconfig is the file that RESTConfig reads.
	Kubeconfig string

	// OwnNamespace is where the manager is installed, and holds the Secrets of static identities. It has no flag.
	OwnNamespace string

	// LeaderElect runs the controllers only while this process holds the Lease.
	LeaderElect bool
	// LeaderElectAsACK does the same with the Lease of ACK's EC2 controller. LeaderElect outranks it.
	LeaderElectAsACK bool
	// LeaderElectID names the Lease. Empty means that of the first provider's upstream.
	LeaderElectID string
	// LeaderElectNamespace holds the Lease. Empty means OwnNamespace.
	LeaderElectNamespace string
	// LeaseDuration, RenewDeadline and RetryPeriod time the election.
	LeaseDuration, RenewDeadline, RetryPeriod time.Duration

	// Namespace is the only one to watch. Empty means all.
	Namespace string
	// Namespaces are the only ones to watch, in place of Namespace.
	Namespaces []string
	// WatchFilter limits the controllers to objects with this value in the label cluster.x-k8s.io/watch-filter.
	WatchFilter string
	// AWSKinds and EC2Kinds turn on the Cluster API kinds for AWS, and the standalone EC2 kinds: controllers and webhooks.
	AWSKinds, EC2Kinds bool
	// AzureKinds turns on the Cluster API kinds for Azure.
	AzureKinds bool
	// DisableControllers serves the webhooks and reconciles nothing.
	DisableControllers bool
	// DisableMachineJSON leaves the azure.json Secrets of AzureMachines unwritten. Templates and pools still get theirs.
	DisableMachineJSON bool
	// SyncPeriod is the longest time between two passes over an object.
	SyncPeriod time.Duration

	// HealthAddr serves /healthz and /readyz.
	HealthAddr string
	// DiagnosticsAddress serves /metrics.
	DiagnosticsAddress string
	// InsecureDiagnostics serves metrics over plain HTTP, to anyone.
	InsecureDiagnostics bool
	// ProfilerAddress serves pprof, to anyone. Empty means off.
	ProfilerAddress string

	// WebhookHost is the webhook server's address. Empty means all of them.
	WebhookHost string
	// WebhookPort is the webhook server's port. With 0 there is no such server.
	WebhookPort int
	// WebhookCertDir holds tls.crt and tls.key. Empty means controller-runtime's default.
	WebhookCertDir string
	// TLSMinVersion is the oldest protocol that the webhook and metrics servers accept.
	TLSMinVersion string
	// TLSCipherSuites are their cipher suites. Empty means Go's.
	TLSCipherSuites []string

	// FeatureGates holds the gates that were set.
	FeatureGates FeatureGates
	// ServiceEndpoints replace the URLs of AWS services.
	ServiceEndpoints ServiceEndpoints
	// Logging is what ApplyLogging applies.
	Logging *logsv1.LoggingConfiguration

	// EC2 holds the settings of the standalone EC2 kinds.
	EC2 EC2Options

	// AWS is the controller's own AWS configuration. Nil means the SDK's default chain. It has no flag.
	AWS *aws.Config
	// Azure is the way to Azure. The zero value means the public one, or what the environment names. It has no flag.
	Azure azure.Connection
	// Settle is how long a create with an unknown outcome may stay unseen before it counts as failed. It has no flag.
	Settle time.Duration
	// PollTick is how often the cloud is asked about what a pass is waiting for.
	PollTick time.Duration

	// ignored lists the flags that were given and have no effect.
	ignored []ignoredFlag
	// ec2Flags are those for the EC2 kinds alone.
	ec2Flags *pflag.FlagSet
}

// DefaultOptions returns the options of a manager that is started without flags.
func DefaultOptions() Options {
	return Options{
		AzureKinds:         true,
		AWSKinds:           true,
		EC2Kinds:           true,
		EC2:                defaultEC2Options(),
		OwnNamespace:       cmp.Or(podNamespace(), InstallNamespace),
		LeaseDuration:      15 * time.Second,
		RenewDeadline:      10 * time.Second,
		RetryPeriod:        2 * time.Second,
		SyncPeriod:         10 * time.Minute,
		HealthAddr:         ":9440",
		DiagnosticsAddress: ":8443",
		WebhookPort:        9443,
		TLSMinVersion:      "VersionTLS12",
		Logging:            logsv1.NewLoggingConfiguration(),
		Settle:             engine.DefaultSettle,
		PollTick:           watch.DefaultTick,
	}
}

func (o *Options) validate() error {
	if o.SyncPeriod <= 0 {
		return fmt.Errorf("--sync-period is %s; give a positive duration, such as 10m", o.SyncPeriod)
	}
	if o.WebhookPort < 0 || o.WebhookPort > 65535 {
		return fmt.Errorf("--webhook-port is %d; give a port up to 65535, or 0 for no webhooks", o.WebhookPort)
	}
	if o.Namespace != "" && len(o.Namespaces) > 0 {
		return errors.New("--namespace and --watch-namespace are both set; keep one")
	}
	if faults := validation.IsValidLabelValue(o.WatchFilter); len(faults) > 0 {
		return fmt.Errorf("--watch-filter is %q, which no label can hold; give the label's value alone: %s", o.WatchFilter, faults[0])
	}
	if faults := validation.IsDNS1123Subdomain(o.lease()); len(faults) > 0 {
		return fmt.Errorf("--leader-elect-id is %q, which cannot name a Lease: %s", o.LeaderElectID, faults[0])
	}
	if o.LeaderElectID != "" && !o.LeaderElect && !o.LeaderElectAsACK {
		return errors.New("--leader-elect-id is set, but there is no election; add --leader-elect")
	}
	return cmp.Or(o.checkListeners(), o.EC2.validate())
}

// watched returns the namespaces to watch, or none for all.
func (o *Options) watched() []string {
	if o.Namespace != "" {
		return []string{o.Namespace}
	}
	return o.Namespaces
}

// ApplyLogging sets the process's loggers from the logging flags. Call it at most once, before Run.
func (o *Options) ApplyLogging() error {
	if err := logsv1.ValidateAndApply(o.Logging, nil); err != nil {
		return fmt.Errorf("logging flags: %w", err)
	}
	ctrl.SetLogger(klog.Background())
	return nil
}

// RESTConfig finds the API server: by --kubeconfig, else $KUBECONFIG or ~/.kube/config, else the pod's service account.
func (o *Options) RESTConfig() (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = o.Kubeconfig
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{}).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("find the API server (set --kubeconfig or KUBECONFIG): %w", err)
	}
	return config, nil
}

// podNamespace returns the namespace of the manager's pod, or nothing.
func podNamespace() string {
	if name, err := os.ReadFile("/var/run/secrets/kubernetes.io/serviceaccount/namespace"); err == nil {
		return strings.TrimSpace(string(name))
	}
	return os.Getenv("POD_NAMESPACE")
}
