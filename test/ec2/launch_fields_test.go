package ec2_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/capstan-infra/capstan/internal/lists"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
)

// The fields that an instance and a template share. Many exclude each other, so no instance can be launched with all.
const (
	sharedLaunch = `imageID: ami-1, kernelID: aki-1, ramDiskID: ari-1, keyName: ops, userData: aGVsbG8=, securityGroupIDs: [sg-1], securityGroups: [web],
		disableAPIStop: true, disableAPITermination: false, ebsOptimized: true, instanceInitiatedShutdownBehavior: terminate,
		capacityReservationSpecification: {capacityReservationPreference: open,
			capacityReservationTarget: {capacityReservationID: cr-1, capacityReservationResourceGroupARN: reservations}},
		creditSpecification: {cpuCredits: unlimited}, enclaveOptions: {enabled: true}, hibernationOptions: {configured: false}, monitoring: {enabled: true},
		instanceMarketOptions: {marketType: spot, spotOptions: {blockDurationMinutes: 60, instanceInterruptionBehavior: stop, maxPrice: "0.5",
			spotInstanceType: persistent, validUntil: "2090-01-01T00:00:00Z"}},
		licenseSpecifications: [{licenseConfigurationARN: licence}], maintenanceOptions: {autoRecovery: disabled},
		metadataOptions: {httpEndpoint: enabled, httpProtocolIPv6: disabled, httpPutResponseHopLimit: 2, httpTokens: required, instanceMetadataTags: disabled},
		privateDNSNameOptions: {enableResourceNameDNSAAAARecord: false, enableResourceNameDNSARecord: true, hostnameType: resource-name}`
	sharedCPU       = `coreCount: 2, threadsPerCore: 1, nestedVirtualization: enabled`
	sharedDevice    = `deviceName: /dev/sdf, noDevice: "", virtualName: ephemeral0`
	sharedVolume    = `deleteOnTermination: false, encrypted: true, iops: 4000, kmsKeyID: key, snapshotID: snap-1, throughput: 200, volumeSize: 20, volumeType: gp3`
	sharedPlacement = `affinity: host, availabilityZone: zone, groupName: group, hostID: h-1, hostResourceGroupARN: hosts, partitionNumber: 2, spreadDomain: spread, tenancy: host`
	sharedInterface = `associateCarrierIPAddress: false, associatePublicIPAddress: true, deleteOnTermination: true, description: second, deviceIndex: 1,
		interfaceType: efa, ipv4PrefixCount: 2, ipv4Prefixes: [{ipv4Prefix: 10.0.0.16/28}], ipv6AddressCount: 3, ipv6Addresses: [{ipv6Address: "2001:db8::1"}],
		ipv6PrefixCount: 4, ipv6Prefixes: [{ipv6Prefix: "2001:db8::/80"}], networkCardIndex: 0, networkInterfaceID: eni-1, privateIPAddress: 10.0.0.5,
		privateIPAddresses: [{primary: false, privateIPAddress: 10.0.0.6}], secondaryPrivateIPAddressCount: 5, subnetID: subnet-2`
)

const wholeInstance = `{` + sharedLaunch + `, instanceType: t3.small, minCount: 1, maxCount: 1, subnetID: subnet-1, privateIPAddress: 10.0.0.4,
	ipv6AddressCount: 1, ipv6Addresses: [{ipv6Address: "2001:db8::2"}], iamInstanceProfile: {arn: profile, name: web},
	launchTemplate: {launchTemplateID: lt-1, launchTemplateName: base, version: "2"},
	elasticGPUSpecification: [{type: eg1.medium}], elasticInferenceAccelerators: [{count: 1, type_: eia2.medium}],
	cpuOptions: {` + sharedCPU + `}, placement: {` + sharedPlacement + `}, networkInterfaces: [{` + sharedInterface + `}],
	blockDeviceMappings: [{` + sharedDevice + `, ebs: {outpostARN: outpost, ` + sharedVolume + `}}]}`

const wholeTemplateData = `{` + sharedLaunch + `, iamInstanceProfile: {arn: profile},
	elasticGPUSpecifications: [{type: eg1.medium}], elasticInferenceAccelerators: [{count: 1, type: eia2.medium}],
	cpuOptions: {amdSevSnp: enabled, ` + sharedCPU + `}, placement: {groupID: pg-1, ` + sharedPlacement + `},
	networkInterfaces: [{groups: [sg-2], primaryIPv6: true, ` + sharedInterface + `}], blockDeviceMappings: [{` + sharedDevice + `, ebs: {` + sharedVolume + `}}],
	tagSpecifications: [{resourceType: volume, tags: [{key: team, value: blue}]}],
	instanceRequirements: {vCPUCount: {min: 0, max: 8}, memoryMiB: {min: 1024, max: 4096}, memoryGiBPerVCPU: {min: 0.5, max: 4},
		acceleratorCount: {min: 1, max: 2}, acceleratorManufacturers: [nvidia], acceleratorNames: [t4], acceleratorTotalMemoryMiB: {min: 3, max: 4},
		acceleratorTypes: [gpu], allowedInstanceTypes: [m5.large], excludedInstanceTypes: [t2.nano], bareMetal: excluded, burstablePerformance: included,
		baselineEBSBandwidthMbps: {min: 5, max: 6}, baselinePerformanceFactors: {cpu: {references: [{instanceFamily: c6i}]}}, cpuManufacturers: [amd],
		instanceGenerations: [current], localStorage: required, localStorageTypes: [ssd], totalLocalStorageGB: {min: 1.5, max: 2.5},
		networkBandwidthGbps: {min: 3.5, max: 4.5}, networkInterfaceCount: {min: 7, max: 8}, requireHibernateSupport: true,
		maxSpotPriceAsPercentageOfOptimalOnDemandPrice: 70, onDemandMaxPricePercentageOverLowestPrice: 20, spotMaxPricePercentageOverLowestPrice: 30}}`

// wireForm spells a path the same for a spec and for a request, which differ in case and in plurals.
func wireForm(path, value string) string {
	steps := strings.Split(strings.Replace(strings.ToLower(path), ".groups.", ".securitygroupid.", 1), ".")
	return strings.Join(lists.Each(steps, func(step string) string { return strings.TrimRight(step, "es_") }), ".") + "=" + value
}

func wireLeaves(path string, value any) (leaves []string) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			leaves = append(leaves, wireLeaves(path+"."+name, member)...)
		}
	case []any:
		for at, member := range value {
			leaves = append(leaves, wireLeaves(path+"."+strconv.Itoa(at+1), member)...)
		}
	default:
		leaves = []string{wireForm(path[1:], fmt.Sprint(value))}
	}
	return leaves
}

func wantOnTheWire(w *world, call sandbox.Call, prefix string, spec any) {
	w.Helper()
	var sent []string
	for name := range call.Params {
		sent = append(sent, wireForm(name, call.Params.Get(name)))
	}
	harness.Equal(w, "fields that "+call.Action+" lacks", lists.Without(wireLeaves(prefix, spec), sent), nil)
	if call.ErrorCode == "UnknownParameter" {
		w.Errorf("the simulated AWS does not know all of %v", slices.Sorted(slices.Values(sent)))
	}
}

func TestEveryFieldOfALaunchReachesAWS(t *testing.T) {
	w := newWorld(t)
	w.serve("Instance", "LaunchTemplate")
	since := w.Record()
	instance := w.apply("Instance", "whole", wholeInstance)
	w.Eventually("a launch has been tried", func() bool { return len(since().Of("RunInstances")) > 0 })
	wantOnTheWire(w, since().Of("RunInstances")[0], "", instance.Obj.Object["spec"])
	instance.Remove()

	template := w.synced("LaunchTemplate", "template", `{name: whole, data: `+wholeTemplateData+`}`)
	wantOnTheWire(w, since().Of("CreateLaunchTemplate")[0], ".LaunchTemplateData", plain(w, w.toJSON(wholeTemplateData)))

	reader := w.draft("LaunchTemplate", "reader", "").adopting("${template}").annotated("services.k8s.aws/read-only", "true").create().awaitSynced()
	harness.Equal(w, "faults of the data that is read back", w.mismatches("spec", `data: `+wholeTemplateData, reader.Obj.Object["spec"]), nil)

	template.edit(`data: {instanceRequirements: null, instanceType: t3.small, iamInstanceProfile: {arn: null, name: web}}`)
	template.awaitStatus(`latestVersion: 2`)
	wantOnTheWire(w, harness.Only(w, "new versions", since().Of("CreateLaunchTemplateVersion")), ".LaunchTemplateData",
		plain(w, w.toJSON(`{instanceType: t3.small, iamInstanceProfile: {name: web}}`)))
}

func TestBadLaunchesAreRefusedByName(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct{ kind, spec, want string }{
		{"Instance", `userData: "not base64!"`, "spec.userData"},
		{"Instance", `cpuOptions: {coreCount: 4294967297}`, "CoreCount"},
		{"Instance", `{metadataOptions: {instanceMetadataTags: enabled}, tags: [{key: a/b}]}`, "spec.tags[0].key"},
		{"LaunchTemplate", `{name: empty, data: {}}`, "spec.data"},
		{"LaunchTemplate", `{name: vague, data: {instanceRequirements: {vCPUCount: {min: 1}}}}`, "memoryMiB.min"},
	} {
		if verdict := fmt.Sprint(w.draft(c.kind, "bad", c.spec).tryCreate()); !strings.Contains(verdict, c.want) || strings.Contains(verdict, "not base64!") {
			t.Errorf("%s should be refused for %s, and gets %s", c.spec, c.want, verdict)
		}
	}
}
