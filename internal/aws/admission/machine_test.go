package admission

import (
	"slices"
	"testing"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

func TestMachineRules(t *testing.T) {
	const pool = "elasticIpPool: {publicIpv4Pool: ipv4pool-ec2-1, publicIpv4PoolFallbackOrder: none}"
	checks := []check{
		{name: "references", obj: "subnet: {id: a}, additionalSecurityGroups: [{id: a}, {filters: [{name: a, values: [b]}]}]"},
		{name: "both", obj: "subnet: {id: a, filters: [{name: a, values: [b]}]}, additionalSecurityGroups: [{id: a, filters: [{name: a, values: [b]}]}]", errors: "additionalSecurityGroups[0]"},
		{name: "neither", obj: `subnet: {}, additionalSecurityGroups: [{id: ""}]`, errors: "additionalSecurityGroups[0]", warnings: "subnet"},
		{name: "empty filter", obj: "subnet: {filters: [{}]}", errors: "subnet.filters[0].name subnet.filters[0].values"},
		{name: "address pool", obj: pool + ", publicIP: true"},
		{name: "address pool without an address", obj: pool, errors: "publicIP"},
		{name: "partition without a group", obj: "placementGroupPartition: 1", errors: "placementGroupName"},
		{name: "subnet beside interfaces", obj: "networkInterfaces: [a], subnet: {id: a}, publicIP: true", warnings: "subnet publicIP"},
		{name: "override of another role", obj: "securityGroupOverrides: {node: a, bastion: b}", warnings: "securityGroupOverrides[bastion]"},
		{name: "EKS image", obj: "ami: {eksLookupType: AmazonLinux}", errors: "ami.eksLookupType"},
		{name: "lookup beside an ID", obj: "ami: {id: a}, imageLookupFormat: a, imageLookupOrg: a, imageLookupBaseOS: a, imageLookupTags: {a: b}",
			warnings: "imageLookupFormat imageLookupOrg imageLookupBaseOS imageLookupTags"},
		{name: "tags in metadata", obj: "instanceMetadataOptions: {instanceMetadataTags: enabled}", warnings: "instanceMetadataOptions.instanceMetadataTags"},

		{name: "volumes", obj: "rootVolume: {type: gp3, throughput: 2000}, nonRootVolumes: [{deviceName: a, type: io2, iops: 100}]"},
		{name: "no iops", obj: "rootVolume: {type: io1}, nonRootVolumes: [{deviceName: a, type: io2}]", errors: "rootVolume.iops nonRootVolumes[0].iops"},
		{name: "throughput on gp2", obj: "rootVolume: {type: gp2, throughput: 125}", errors: "rootVolume.throughput"},
		{name: "low throughput", obj: "rootVolume: {type: gp3, throughput: 124}", errors: "rootVolume.throughput"},
		{name: "bad other volume", obj: "nonRootVolumes: [{type: gp3, throughput: -1}]", errors: "nonRootVolumes[0].throughput nonRootVolumes[0].deviceName"},
		{name: "root device", obj: "rootVolume: {deviceName: a}", warnings: "rootVolume.deviceName"},

		{name: "spot", obj: "spotMarketOptions: {}, marketType: Spot"},
		{name: "spot on demand", obj: "spotMarketOptions: {}, marketType: OnDemand", errors: "spotMarketOptions"},
		{name: "block", obj: "marketType: CapacityBlock, capacityReservationId: a, capacityReservationPreference: CapacityReservationsOnly"},
		{name: "spot block", obj: "marketType: CapacityBlock, spotMarketOptions: {}", errors: "capacityReservationId spotMarketOptions"},
		{name: "open reservation", obj: "capacityReservationId: a, capacityReservationPreference: Open", errors: "capacityReservationPreference"},
		{name: "unknown preference", obj: "capacityReservationPreference: Any", errors: "capacityReservationPreference"},
		{name: "reserved spot", obj: "marketType: Spot, capacityReservationId: a, capacityReservationPreference: CapacityReservationsOnly",
			errors: "capacityReservationId capacityReservationPreference"},
		{name: "host", obj: "tenancy: host, hostAffinity: host, hostID: a"},
		{name: "host without tenancy", obj: "hostAffinity: host, hostID: a", errors: "hostAffinity hostID"},
		{name: "allocation", obj: "tenancy: host, hostAffinity: host, dynamicHostAllocation: {}"},
		{name: "allocation alone", obj: `dynamicHostAllocation: {tags: {"capstan:a": b}}`,
			errors: "dynamicHostAllocation hostAffinity dynamicHostAllocation.tags[capstan:a]"},
		{name: "allocation and host", obj: "tenancy: host, hostAffinity: host, dynamicHostAllocation: {}, hostID: a", errors: "hostID"},

		{name: "no secrets", obj: "cloudInit: {insecureSkipSecretsManager: true}"},
		{name: "no secrets, but a backend", obj: "cloudInit: {insecureSkipSecretsManager: true, secureSecretsBackend: secrets-manager}",
			errors: "cloudInit.secureSecretsBackend"},
		{name: "ignition", obj: `ignition: {version: "3.1", proxy: {httpProxy: "http://a"},
			tls: {certificateAuthorities: ["s3://a/b", "arn:aws:s3:::a/b", "data:text/plain;base64,YQ=="]}}`},
		{name: "ignition and cloud-init", obj: "ignition: {}, cloudInit: {insecureSkipSecretsManager: true}", errors: "cloudInit"},
		{name: "old ignition", obj: "ignition: {proxy: {}, tls: {}}", errors: "ignition.proxy ignition.tls"},
		{name: "bad ignition URLs", obj: `ignition: {version: "3.4", proxy: {httpsProxy: a}, tls: {certificateAuthorities: ["ftp://a", "data:,a", "data:;base64,*"]}}`,
			errors: `ignition.proxy.httpsProxy ignition.tls.certificateAuthorities[0] ignition.tls.certificateAuthorities[1]
				ignition.tls.certificateAuthorities[2]`},
	}
	const launched = "providerID: a, instanceID: a, cloudInit: {secretPrefix: a, secretCount: 1}"
	machines.run(t, slices.Concat(checks, []check{
		{name: "launched", obj: launched},
		{name: "prefix alone", obj: "cloudInit: {secretPrefix: a}", errors: "cloudInit.secretCount"},
		{name: "count alone", obj: "cloudInit: {secretCount: 1}", errors: "cloudInit.secretPrefix"},
		{name: "secrets, but none", obj: "cloudInit: {insecureSkipSecretsManager: true, secretPrefix: a, secretCount: 1}",
			errors: "cloudInit.secretPrefix cloudInit.secretCount"},
	}))
	machineTemplates.run(t, slices.Concat(checks, []check{
		{name: "launched", obj: launched, errors: "providerID instanceID cloudInit.secretPrefix cloudInit.secretCount"},
		{name: "affinity to no host", obj: "tenancy: host, hostAffinity: host", errors: "hostID"},
	}))
}

func TestMachineUpdates(t *testing.T) {
	const small = "instanceType: small"
	fixed := []check{
		{name: "type and image", old: small, obj: "instanceType: large, ami: {id: a}", errors: "instanceType ami.id"},
		{name: "to spot", old: small, obj: "spotMarketOptions: {}", errors: "spotMarketOptions"},
		{name: "to no key", old: small, obj: `sshKeyName: ""`, errors: "sshKeyName"},
		{name: "host name", old: small, obj: "privateDnsName: {hostnameType: ip-name}", errors: "privateDnsName.hostnameType"},
		{name: "metadata options", old: "instanceMetadataOptions: {httpTokens: optional}", obj: "instanceMetadataOptions: {httpTokens: required}",
			errors: "instanceMetadataOptions.httpTokens"},
		{name: "default spelt out", old: small, obj: "cloudInit: {secureSecretsBackend: secrets-manager}"},
	}
	machines.run(t, slices.Concat(fixed, []check{
		{name: "launch", old: small, obj: "providerID: a, instanceID: a, cloudInit: {secretPrefix: a, secretCount: 1}"},
		{name: "secrets deleted", old: "cloudInit: {secretPrefix: a, secretCount: 1}", obj: "cloudInit: null"},
		{name: "what may change", old: small, obj: `additionalTags: {a: b}, additionalSecurityGroups: [{id: a}],
			privateDnsName: {enableResourceNameDnsARecord: true, enableResourceNameDnsAAAARecord: true}`},
		{name: "secrets skipped", old: small, obj: "cloudInit: {insecureSkipSecretsManager: true}", errors: "cloudInit.insecureSkipSecretsManager"},
		{name: "former default affinity", old: "hostAffinity: host", obj: "additionalTags: {a: b}"},
		{name: "second empty reference", old: "additionalSecurityGroups: [{}]", obj: "additionalSecurityGroups: [{}, {}]", errors: "additionalSecurityGroups[1]"},
	}))
	machineTemplates.run(t, slices.Concat(fixed, []check{
		{name: "tags", old: small, obj: "additionalTags: {a: b}", errors: "additionalTags.a"},
		{name: "metadata options added", old: small, obj: "instanceMetadataOptions: {httpTokens: required}"},
	}))
}

func TestTemplateMetadata(t *testing.T) {
	table[*infrav1.AWSMachineTemplate]{kind: MachineTemplate, prefix: "spec.template."}.run(t, []check{
		{name: "bad label", obj: `metadata: {labels: {a: "b c"}}`, errors: "metadata.labels"},
		{name: "labels change", old: "metadata: {}", obj: "metadata: {labels: {a: b}}"},
	})
}
