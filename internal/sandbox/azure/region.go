package azure

import (
	"slices"
	"strings"
)

// regions holds the availability zones of each location.
var regions = func() map[string][]string {
	all := map[string][]string{}
	for name := range strings.FieldsSeq(`australiaeast brazilsouth canadacentral centralindia centralus chinanorth3 eastasia eastus eastus2
		francecentral germanywestcentral japaneast koreacentral northeurope norwayeast southafricanorth southcentralus southeastasia
		swedencentral switzerlandnorth uaenorth uksouth usgovvirginia westeurope westus2 westus3`) {
		all[name] = []string{"1", "2", "3"}
	}
	for name := range strings.FieldsSeq(`australiasoutheast canadaeast chinaeast2 chinanorth2 northcentralus southindia ukwest usgovtexas
		westcentralus westus`) {
		all[name] = nil
	}
	return all
}()

// canonicalLocation turns a display name such as "East US" into eastus.
func canonicalLocation(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "")) }

// checkZones refuses zones that a location lacks.
func checkZones(location string, zones []*string) error {
	for _, zone := range zones {
		if len(regions[location]) == 0 {
			return invalid("LocationNotSupportAvailabilityZones", "The location '%s' does not support availability zones.", location)
		}
		if !slices.Contains(regions[location], *zone) {
			return invalid("InvalidAvailabilityZone", "The zone '%s' is not one of %v in location '%s'.", *zone, regions[location], location)
		}
	}
	return nil
}
