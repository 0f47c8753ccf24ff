package manager

import (
	"strings"
	"testing"

	"github.com/go-logr/logr/funcr"
)

func TestCAPZsFlagsWorkOrAreNamedInTheLog(t *testing.T) {
	withoutEffect := strings.Fields(`
		--azurecluster-concurrency=10 --azuremachine-concurrency=10 --azuremachinepool-concurrency=10
		--azuremachinepoolmachine-concurrency=10 --debouncing-timer=10s --reconcile-timeout=90m --service-reconcile-timeout=12s
		--api-call-timeout=2s --reconciler-requeue=15s --enable-tracing --bootstrap-config-gvk=KubeadmConfig.v1beta1.bootstrap.cluster.x-k8s.io`)
	opts, err := parseFlags(append(withoutEffect, "--leader-elect", "--leader-election-namespace=capz-system",
		"--disable-controllers-or-webhooks=DisableASOSecretController,DisableAzureJSONMachineController",
		"--feature-gates=MachinePool=true,AKS=true,AKSResourceHealth=false,EdgeZone=true,ASOAPI=true,APIServerILB=true,SkipMachinePoolModelReconciliation=true")...)
	if err != nil {
		t.Fatal(err)
	}
	if opts.LeaderElectNamespace != "capz-system" || !opts.DisableMachineJSON || !opts.FeatureGates.Enabled(SkipMachinePoolModelReconciliation) {
		t.Errorf("flags were not applied: %+v", opts)
	}
	var log strings.Builder
	opts.logIgnored(funcr.New(func(_, line string) { log.WriteString(line + "\n") }, funcr.Options{}))
	for _, arg := range append(withoutEffect, "DisableASOSecretController", `"ASOAPI"`, "need CAPZ", "EdgeZone", "APIServerILB") {
		if name, _, _ := strings.Cut(arg, "="); !strings.Contains(log.String(), name) {
			t.Errorf("the log does not name %s:\n%s", name, &log)
		}
	}
	if _, err := parseFlags("--disable-controllers-or-webhooks=All"); err == nil || !strings.Contains(err.Error(), disableMachineJSON) {
		t.Errorf("got %v for an unknown controller, want an error that lists the known ones", err)
	}
}
