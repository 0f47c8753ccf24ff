package ec2_test

import (
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

var _ = register(subject{
	kind: "LaunchTemplate",
	describe: func(w *world, id string) any {
		return struct {
			types.LaunchTemplate
			Latest types.LaunchTemplateVersion
		}{
			awscloud.Call(w, w.EC2.DescribeLaunchTemplates, ec2.DescribeLaunchTemplatesInput{LaunchTemplateIds: []string{id}}).LaunchTemplates[0],
			awscloud.Call(w, w.EC2.DescribeLaunchTemplateVersions, ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &id, Versions: []string{"$Latest"}}).LaunchTemplateVersions[0],
		}
	},
	spec:   `{name: web, versionDescription: first, data: {instanceType: t3.small, userData: aGVsbG8=, securityGroupIDs: [sg-1, sg-2]}}`,
	cloud:  `{LaunchTemplateName: web, LatestVersionNumber: 1, Latest: {VersionDescription: first, LaunchTemplateData: {InstanceType: t3.small}}}`,
	status: `{latestVersion: 1, createTime: "*", createdBy: "*", operator: {managed: false}}`,
	updates: []update{
		{
			spec:   `data: {instanceType: m5.large}`,
			cloud:  `{LatestVersionNumber: 2, DefaultVersionNumber: 1, Latest: {LaunchTemplateData: {InstanceType: m5.large, UserData: aGVsbG8=}}}`,
			status: `latestVersion: 2`,
		},
		// Neither order nor an empty object means anything.
		{spec: `{defaultVersion: 2, data: {securityGroupIDs: [sg-2, sg-1], placement: {}}}`, cloud: `{LatestVersionNumber: 2, DefaultVersionNumber: 2}`},
		{spec: `{defaultVersion: 3, versionDescription: second}`, cloud: `{LatestVersionNumber: 3, DefaultVersionNumber: 3, Latest: {VersionDescription: second}}`},
	},
	drifts: []drift{{
		do: func(w *world, id string) {
			in := ec2.CreateLaunchTemplateVersionInput{LaunchTemplateId: &id, LaunchTemplateData: &types.RequestLaunchTemplateData{KeyName: new("other")}}
			awscloud.Call(w, w.EC2.CreateLaunchTemplateVersion, in)
		},
		cloud: `{LatestVersionNumber: 5, DefaultVersionNumber: 3, Latest: {LaunchTemplateData: {InstanceType: m5.large, KeyName: null}}}`,
	}},
	refused: []string{`name: other`},
	adopted: `{name: web, defaultVersion: 3, versionDescription: second, data: {instanceType: m5.large, userData: aGVsbG8=}}`,
})
