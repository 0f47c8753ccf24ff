package aws_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

func TestAMachinesSubnet(t *testing.T) {
	w := newWorld(t)
	c := w.cluster(`network: {vpc: {availabilityZoneUsageLimit: 2}}`)
	w.addSubnet(w.addNetwork().vpc, zoneA, "172.16.9.0/24", tags{"tier": "data"}) // in another VPC
	dataA := w.addSubnet(c.vpcID(), zoneA, "10.0.192.0/24", tags{"tier": "data"})
	dataB := w.addSubnet(c.vpcID(), zoneB, "10.0.193.0/24", tags{"tier": "data"})
	const byTier = `subnet: {filters: [{name: "tag:tier", values: [data]}]}`
	launch := func(name, zone, spec string) *machine {
		m := c.draftMachine(name, spec)
		m.core.Spec.FailureDomain = zone
		return m.create()
	}
	for m, want := range map[*machine]string{
		launch("by-zone", zoneB, ""):                   c.subnet("private", zoneB).ResourceID,
		launch("by-id", "", `subnet: {id: `+dataB+`}`): dataB,
		launch("by-filter-a", zoneA, byTier):           dataA,
		launch("by-filter-b", zoneB, byTier):           dataB,
	} {
		harness.Equal(w, "the subnet of "+m.Obj.Name, *m.ready().instance().SubnetId, want)
	}
	launch("wrong-zone", zoneC, byTier).awaitFailure("tag:tier", dataA, zoneC)

	late := launch("no-match", "", `subnet: {filters: [{name: "tag:tier", values: [cache]}]}`)
	late.awaitFailure("no subnet matches", "tag:tier=cache")
	w.Tag(dataB, tags{"tier": "cache"})
	harness.Equal(w, "the subnet once one matches", *late.ready().instance().SubnetId, dataB)
}

func TestAdditionalSecurityGroups(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	byID := w.addGroup(c.vpcID(), "by-id", nil)
	w.addGroup(c.vpcID(), "web-1", tags{"tier": "web"})
	w.addGroup(c.vpcID(), "web-2", tags{"tier": "web"})
	w.addGroup(c.vpcID(), "data", tags{"tier": "data"})
	w.addGroup(c.vpcID(), "logs", tags{"tier": "logs"})
	tier := func(name string) string { return `{filters: [{name: "tag:tier", values: [` + name + `]}]}` }

	m := c.machine("a", fmt.Sprintf(`additionalSecurityGroups: [{id: %s}, %s]`, byID, tier("web")))
	harness.Equal(w, "groups", m.groupNames(), []string{"demo-node", "demo-lb", "by-id", "web-1", "web-2"})

	m.Patch(`spec: {additionalSecurityGroups: [` + tier("data") + `, ` + tier("logs") + `]}`)
	fewer := []string{"demo-node", "demo-lb", "data", "logs"}
	harness.EventuallyEqual(w, "groups", m.groupNames, fewer)

	m.Patch(`spec: {additionalSecurityGroups: [` + tier("web") + `, ` + tier("typo") + `]}`)
	m.AwaitFalse(infrav1.SecurityGroupsReadyCondition, infrav1.SecurityGroupsFailedReason, "additionalSecurityGroups", "tag:tier=typo")
	harness.Equal(w, "groups while an entry matches nothing", m.groupNames(), fewer)

	unlaunched := c.draftMachine("b", `additionalSecurityGroups: [`+tier("typo")+`]`).create()
	unlaunched.AwaitFalse(infrav1.SecurityGroupsReadyCondition, infrav1.SecurityGroupsFailedReason, "tag:tier=typo")
	harness.Equal(w, "instances", w.IDs("instance"), []string{m.instanceID()})
	unlaunched.Remove()
	m.Remove()
}

func (m *machine) imageName() string {
	m.w.Helper()
	return *awscloud.Call(m.w, m.w.EC2.DescribeImages, ec2.DescribeImagesInput{ImageIds: []string{*m.ready().instance().ImageId}}).Images[0].Name
}

func (c *cluster) machineOfVersion(name, version, spec string) *machine {
	m := c.draftMachine(name, spec)
	m.core.Spec.Version = version
	return m.create()
}

func TestImageLookup(t *testing.T) {
	const fips, vendor, stranger = "v1.21.8+fips.0", "111111111111", "222222222222"
	w := newWorld(t)
	c := w.cluster("")
	ids := map[string]string{}
	for age, image := range []sandbox.Image{
		{Name: "my-ami-flatcar-v1.21.8-fips.0-forged", Owner: stranger},
		{Name: "capa-ami-ubuntu-24.04-v1.33.0-forged", Owner: stranger},
		{Name: "my-ami-flatcar-v1.21.8-fips.0-new", Owner: vendor},
		{Name: "my-ami-flatcar-v1.21.8-fips.0-old", Owner: vendor},
		{Name: "gold-1", Tags: tags{"k8s": "1.21.8+fips.0", "os": "ubuntu-24.04"}},
		{Name: "silver-1", Tags: tags{"k8s": "1.21.8+fips.0", "os": "rhel-9"}},
	} {
		image.Created = time.Now().AddDate(0, 0, -age)
		ids[image.Name] = w.Account.AddImage(region, image)
	}
	const byVersion = `imageLookupTags: {k8s: "{{.K8sVersion}}"}`
	for m, want := range map[*machine]string{
		c.machineOfVersion("default", "v1.33.0", ""):                    "capa-ami-ubuntu-24.04-v1.33.0-1700000000",
		c.machineOfVersion("arm", "v1.33.0", `instanceType: m7g.large`): "capa-ami-ubuntu-24.04-v1.33.0-1700000001",
		c.machineOfVersion("id", "", `ami: {id: `+ids["silver-1"]+`}`):  "silver-1",
		c.machineOfVersion("plus", fips, `
			imageLookupFormat: my-ami-{{.BaseOS}}-?{{.K8sVersion}}-*
			imageLookupBaseOS: flatcar
			imageLookupOrg: "`+vendor+`"`): "my-ami-flatcar-v1.21.8-fips.0-new",
		c.machineOfVersion("tags", fips, `imageLookupTags: {k8s: "{{.K8sVersion}}", os: "{{.BaseOS}}"}`): "gold-1",
		c.machineOfVersion("wildcard", fips, `imageLookupTags: {os: "rhel-*"}`):                          "silver-1",
		c.machineOfVersion("tags-and-name", fips, byVersion+"\nimageLookupFormat: silver-*"):             "silver-1",
	} {
		harness.Equal(w, "the image of "+m.Obj.Name, m.imageName(), want)
	}
	c.machineOfVersion("ambiguous", fips, byVersion).awaitFailure("2 images", ids["gold-1"], ids["silver-1"])
	c.machineOfVersion("none", "v1.99.0", "").awaitFailure("capa-ami-ubuntu-24.04-?1.99.0-*", sandbox.StockImageOwner)
	c.machineOfVersion("none-own", "v1.99.0", byVersion).awaitFailure("tag:k8s=1.99.0", "own images")
	c.machineOfVersion("no-version", "", "").awaitFailure("version", "ami.id")
}

func TestImageLookupFallsBackOnTheClustersFields(t *testing.T) {
	w := newWorld(t)
	for _, image := range []sandbox.Image{
		{Name: "base-flatcar-1.33.0", Tags: tags{"stage": "stable"}},
		{Name: "base-flatcar-1.33.0-rc", Tags: tags{"stage": "beta"}},
		{Name: "base-rhel-1.33.0", Tags: tags{"stage": "stable"}},
		{Name: "base-flatcar-1.33.0-vendor", Owner: "111111111111"},
	} {
		w.Account.AddImage(region, image)
	}
	c := w.cluster(`
		imageLookupFormat: base-{{.BaseOS}}-{{.K8sVersion}}*
		imageLookupBaseOS: flatcar
		imageLookupTags: {stage: stable}`)
	harness.Equal(w, "the cluster's image", c.machine("a", "").imageName(), "base-flatcar-1.33.0")
	harness.Equal(w, "with the machine's OS", c.machine("b", `imageLookupBaseOS: rhel`).imageName(), "base-rhel-1.33.0")
	harness.Equal(w, "with the machine's tags", c.machine("c", `imageLookupTags: {stage: beta}`).imageName(), "base-flatcar-1.33.0-rc")

	c.Patch(`spec: {imageLookupTags: null, imageLookupOrg: "111111111111"}`)
	w.Restart() // so that the manager is sure to know of the change before the machine
	harness.Equal(w, "with the cluster's owner", c.machine("d", "").imageName(), "base-flatcar-1.33.0-vendor")
}
