package manager

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Gate is the name of a feature gate.
type Gate string

// The gates that change what the controllers do. Each is on by default.
const (
	// AutoControllerIdentityCreator creates the controller identity "default" when a cluster needs it.
	AutoControllerIdentityCreator Gate = "AutoControllerIdentityCreator"
	// ExternalResourceGC deletes what a workload cluster left in its VPC.
	ExternalResourceGC Gate = "ExternalResourceGC"
	// TagUnmanagedNetworkResources puts discovery tags on a user's own subnets.
	TagUnmanagedNetworkResources Gate = "TagUnmanagedNetworkResources"
)

// IAMRoleSelector has Namespaces read for all but roles, where they would not be read at all. It is off by default, and
// the objects of that name work without it.
const IAMRoleSelector Gate = "IAMRoleSelector"

// SkipMachinePoolModelReconciliation keeps a scale set's outdated instances. It is off by default.
const SkipMachinePoolModelReconciliation Gate = "SkipMachinePoolModelReconciliation"

const (
	notServed = "EKS and ROSA are not served"
	noAKS     = "AKS is not served"
	ungated   = "no kind or field needs a gate"
)

// gates has all of CAPA's, CAPZ's and ACK's, since their stock manifests pass every one.
var gates = map[Gate]struct {
	byDefault      bool
	ignoredBecause string
}{
	AutoControllerIdentityCreator: {byDefault: true},
	ExternalResourceGC:            {byDefault: true},
	TagUnmanagedNetworkResources:  {byDefault: true},

	"AlternativeGCStrategy":    {ignoredBecause: "there is one way to find what a cluster left behind"},
	"BootstrapFormatIgnition":  {ignoredBecause: ungated},
	"EKS":                      {ignoredBecause: notServed},
	"EKSAllowAddRoles":         {ignoredBecause: notServed},
	"EKSEnableIAM":             {ignoredBecause: notServed},
	"EKSFargate":               {ignoredBecause: notServed},
	"EventBridgeInstanceState": {ignoredBecause: "instance states are polled in batches"},
	"MachinePool":              {ignoredBecause: ungated},
	"MachinePoolMachines":      {ignoredBecause: "each member of a pool always gets an AWSMachine"},
	"ROSA":                     {ignoredBecause: notServed},

	SkipMachinePoolModelReconciliation: {},
	"AKS":                              {ignoredBecause: noAKS},
	"AKSResourceHealth":                {ignoredBecause: noAKS},
	"APIServerILB":                     {ignoredBecause: "a public apiServerLB gets an internal twin if it lists a frontend with a privateIP"},
	"ASOAPI":                           {ignoredBecause: noAKS},
	"EdgeZone":                         {ignoredBecause: ungated},

	IAMRoleSelector:     {},
	"ReadOnlyResources": {ignoredBecause: ungated},
	"ResourceAdoption":  {ignoredBecause: ungated},
	"ServiceLevelCARM":  {ignoredBecause: ungated},
	"TeamLevelCARM":     {ignoredBecause: ungated},
}

// servedBy names the provider that has what Capstan lacks, by the reason for which a gate is ignored.
var servedBy = map[string]string{notServed: "CAPA", noAKS: "CAPZ"}

func gateNames() []string {
	var names []string
	for gate := range gates {
		names = append(names, string(gate))
	}
	slices.Sort(names)
	return names
}

// FeatureGates holds the gates that were set. Nil leaves all at their defaults.
type FeatureGates map[Gate]bool

// Enabled reports whether a gate is on.
func (f FeatureGates) Enabled(gate Gate) bool {
	if on, set := f[gate]; set {
		return on
	}
	return gates[gate].byDefault
}

// Set adds the gates of a list such as "A=true,B=false".
func (f *FeatureGates) Set(list string) error {
	if *f == nil {
		*f = FeatureGates{}
	}
	for _, entry := range splitList(list, ",") {
		name, value, _ := strings.Cut(entry, "=")
		gate := Gate(strings.TrimSpace(name))
		if _, known := gates[gate]; !known {
			return fmt.Errorf("unknown feature gate %q; the gates are %s", gate, strings.Join(gateNames(), ", "))
		}
		on, err := strconv.ParseBool(strings.TrimSpace(value))
		if err != nil {
			return fmt.Errorf("%q is neither on nor off; write %s=true or %[2]s=false", entry, gate)
		}
		(*f)[gate] = on
	}
	return nil
}

// String returns the gates in the form that Set takes.
func (f FeatureGates) String() string {
	var entries []string
	for gate, on := range f {
		entries = append(entries, fmt.Sprintf("%s=%t", gate, on))
	}
	slices.Sort(entries)
	return strings.Join(entries, ",")
}

// Type names the value in help texts.
func (FeatureGates) Type() string { return "gates" }
