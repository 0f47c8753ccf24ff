package resource

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	scaling "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

func TestWhetherARollIsOwed(t *testing.T) {
	rollTo := func(edition string) *Roll {
		group := client.ScalingGroup{AWS: scaling.AutoScalingGroup{DesiredCapacity: aws.Int32(1)}}
		return &Roll{Group: engine.Known(group), Versions: engine.Known(Versions{Edition: edition})}
	}
	// Goals are letters and refreshes are digits, the newest first. The wanted goal is b.
	for _, c := range []struct {
		name, memo, marks, refreshes string
		owed                         bool
	}{
		{"an edit", "a", "", "1", true},
		{"a refused start", "a", "b@1", "1", true},
		{"a lost reply", "a", "b@1", "2 1", false},
		{"a lost reply to the first start", "a", "b@", "1", false},
		{"an answered start that does not show yet", "b", "b@1", "1", false},
		{"an edit before the last start showed", "a", "a@1 b@1", "2 1", true},
		{"a lost reply after a refused start", "a", "b@1 c@1", "2 1", false},
		{"a lost reply, and the edit undone", "b", "a@1", "2 1", true},
		{"a refused start, and the edit undone", "b", "a@2 b@1", "2 1", false},
		{"there and back, with a lost reply", "b", "a@2 b@1", "3 2 1", true},
	} {
		r, record := rollTo("b"), engine.Record{Memo: rollTo(c.memo).goal()}
		for mark := range strings.FieldsSeq(c.marks) {
			record.Marks = append(record.Marks, rollTo(mark[:1]).goal()+mark[1:])
		}
		r.refreshes = lists.Each(strings.Fields(c.refreshes), func(id string) client.Refresh { return client.Refresh{ID: id} })
		if r.judge(record); r.owed != c.owed {
			t.Errorf("%s: owed is %t", c.name, r.owed)
		}
	}
}

// Editions are stored in AWS. If this test fails, an upgrade would replace the instances of every pool.
func TestAnEditionDependsOnMeaningAloneAndNeverChanges(t *testing.T) {
	disk := func(name string) types.LaunchTemplateBlockDeviceMappingRequest {
		return types.LaunchTemplateBlockDeviceMappingRequest{DeviceName: &name, Ebs: &types.LaunchTemplateEbsBlockDeviceRequest{VolumeSize: aws.Int32(8)}}
	}
	plain := types.RequestLaunchTemplateData{
		ImageId: aws.String("ami-1"), SecurityGroupIds: []string{"a", "b"},
		BlockDeviceMappings: []types.LaunchTemplateBlockDeviceMappingRequest{disk("a"), disk("b")},
	}
	spelled := Recast[types.RequestLaunchTemplateData](plain)
	slices.Reverse(spelled.SecurityGroupIds)
	slices.Reverse(spelled.BlockDeviceMappings)
	spelled.BlockDeviceMappings[0].Ebs.Encrypted = aws.Bool(false)
	spelled.KeyName, spelled.UserData = aws.String(""), aws.String("token")
	spelled.EnclaveOptions = &types.LaunchTemplateEnclaveOptionsRequest{Enabled: aws.Bool(false)}
	spelled.MetadataOptions = &types.LaunchTemplateInstanceMetadataOptionsRequest{HttpTokens: "optional", HttpPutResponseHopLimit: aws.Int32(1)}
	for _, data := range []types.RequestLaunchTemplateData{plain, spelled} {
		if got := (TemplateData{Settings: data}).edition(); got != "d411a0468fd3" {
			t.Errorf("the edition of %s is %s", engine.JSON(settingsOf(data)), got)
		}
	}
}
