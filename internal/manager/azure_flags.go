package manager

import (
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/pflag"
)

// The values of --disable-controllers-or-webhooks.
const (
	disableASOSecrets  = "DisableASOSecretController"
	disableMachineJSON = "DisableAzureJSONMachineController"
)

// addCAPZFlags adds those of CAPZ's flags that neither CAPA nor ACK has.
func (o *Options) addCAPZFlags(fs *pflag.FlagSet) {
	const neverBlocks = "no pass waits for an operation, and the poller wakes an object when one ends"
	fs.Func("disable-controllers-or-webhooks", "`"+disableMachineJSON+"` writes no azure.json Secrets for AzureMachines", o.disableForAzure)
	for _, kind := range []string{"azurecluster", "azuremachine", "azuremachinepool", "azuremachinepoolmachine"} {
		ignore(o, fs, strconv.Atoi, ignoredFlag{kind + "-concurrency", batched})
	}
	for _, name := range []string{"reconcile-timeout", "service-reconcile-timeout", "api-call-timeout", "reconciler-requeue"} {
		ignore(o, fs, time.ParseDuration, ignoredFlag{name, neverBlocks})
	}
	ignore(o, fs, time.ParseDuration, ignoredFlag{"debouncing-timer", "passes share their reads, so an early one costs little"})
	ignore(o, fs, func(text string) (string, error) { return text, nil }, ignoredFlag{"bootstrap-config-gvk", "bootstrap Secrets are read, whatever made them"})
	bare(ignore(o, fs, strconv.ParseBool, ignoredFlag{"enable-tracing", "Capstan exports no traces"}))
}

func (o *Options) disableForAzure(list string) error {
	for _, name := range splitList(list, ",") {
		switch name {
		case disableMachineJSON:
			o.DisableMachineJSON = true
		case disableASOSecrets:
			o.ignored = append(o.ignored, ignoredFlag{"disable-controllers-or-webhooks=" + name, "Azure Service Operator is not used, so it gets no Secrets"})
		default:
			return fmt.Errorf("unknown controller %q; give %s or %s", name, disableMachineJSON, disableASOSecrets)
		}
	}
	return nil
}
