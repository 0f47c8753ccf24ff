package resource

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// specimens have every type of resource, with the settings that between them call for all of its actions.
func specimens() []engine.Permitted {
	some, on := engine.Known("some"), aws.Bool(true)
	launch := ec2.RunInstancesInput{
		DisableApiStop: on, MetadataOptions: &types.InstanceMetadataOptionsRequest{HttpTokens: "required"},
		PrivateDnsNameOptions: &types.PrivateDnsNameOptionsRequest{EnableResourceNameDnsARecord: on},
	}
	return []engine.Permitted{
		Abandoned[types.SecurityGroup]{}, ACLSubnets{}, Address{}, BalancerAttributes{}, Bucket{}, CapacityReservation{}, CarrierGateway{}, CIDRBlock{},
		ClassicAttributes{}, ClassicBalancer{}, ClosedDefaultGroup{}, ClosedNewGroup{}, DHCPOptions{}, DHCPUsers{}, DiscoveryTags{}, EdgeTable{},
		EgressGateway{}, Endpoint{Options: EndpointOptions{Type: "Interface"}}, EndpointService{}, FlowLog{}, GroupHooks{}, GroupRules{Complete: true}, Host{},
		NewLoneInstance(Base{}, launch), NewLoneInstance(Base{}, launch).Instance, InstanceAddress{}, InstanceGroups{}, InterfaceGroups{},
		InternetGateway{Movable: true}, LaunchTemplate{}, Listener{}, NATGateway{}, NetworkACL{Entries: []ACLEntry{{}}}, NetworkBalancer{DualStack: true},
		OnlyRoutes{}, Peering{Accept: true, AccepterDNS: on}, PrefixList{}, PrefixListUpkeep{}, Registration{}, Registration{Classic: true},
		Retained[types.Vpc]{}, &Roll{}, RouteTable{Subnet: some, Routes: engine.Known([]Route{{}})}, ScalingGroup{}, SecurityGroup{}, ServicePrincipals{},
		StoredData{}, StoredData{At: Location{Prefix: "/a"}}, StoredData{At: Object("bucket", "a")}, Subnet{IPv6: some}, SubnetRouting{},
		SuspendedProcesses{}, TargetGroup{}, &TemplateVersion{}, Termination{}, TransitAttachment{}, &TransitGateway{}, &VersionedTemplate{Default: 1},
		VPC{}, VPCAttributes{}, VPCRanges{Want: []string{"a", "b"}},
	}
}

// unreached are calls in shared code that a type's settings never lead to.
var unreached = map[string][]string{"Retained": {"ec2:CreateTags"}, "ClosedNewGroup": {"ec2:RevokeSecurityGroupIngress"}}

// implied are actions that AWS demands without a call of that name.
var implied = map[string]string{
	"ClassicBalancer": "ec2: iam:", "NetworkBalancer": "ec2: iam:", "TargetGroup": "ec2:", "ScalingGroup": "ec2: iam:",
	"Endpoint": "route53:", "FlowLog": "iam:", "TransitAttachment": "iam:", "TransitGateway": "iam:",
	"StoredData": "secretsmanager:TagResource ssm:AddTagsToResource",
}

func actionsOf(permissions []engine.Permission) []string {
	return lists.Each(engine.SortPermissions(permissions), func(p engine.Permission) string { return p.Action })
}

func TestEachResourceDeclaresTheCallsThatItMakesAndNoOthers(t *testing.T) {
	declared := map[string][]engine.Permission{}
	for _, specimen := range specimens() {
		name, _, _ := strings.Cut(reflect.Indirect(reflect.ValueOf(specimen)).Type().Name(), "[")
		declared[name] = append(declared[name], specimen.Permissions()...)
	}
	code := readSource(t)
	for name, methods := range code.methods {
		if methods["Observe"] == nil {
			continue
		}
		if _, ok := declared[name]; !ok {
			t.Errorf("%s has no specimen", name)
			continue
		}
		calls := lists.Without(code.calls(t, name, "Observe", "Create", "Diff", "Delete"), unreached[name])
		actions := actionsOf(declared[name])
		if missing := lists.Without(calls, actions); len(missing) > 0 {
			t.Errorf("%s does not declare %v", name, missing)
		}
		for _, spare := range lists.Without(actions, calls) {
			if !slices.ContainsFunc(strings.Fields(implied[name]), func(start string) bool { return strings.HasPrefix(spare, start) }) {
				t.Errorf("%s declares %s, and never calls it", name, spare)
			}
		}
	}
}

func TestPermissionsFollowTheSettings(t *testing.T) {
	launching := func(o Outline) Instance { return Instance{Outline: o} }
	logging := func(kind types.LogDestinationType, to string) FlowLog {
		return FlowLog{Request: ec2.CreateFlowLogsInput{LogDestinationType: kind, LogDestination: &to, DeliverLogsPermissionArn: aws.String("arn:aws:iam::1:role/logs")}}
	}
	adopted := Base{ID: "vpc-1", Irreplaceable: "never"}
	for _, c := range []struct {
		resource engine.Permitted
		action   string
		// want is the limit on the action, or "denied".
		want string
	}{
		{StoredData{At: Location{Prefix: "aws.cluster.x-k8s.io/capstan-1"}}, "secretsmanager:CreateSecret", "arn:*:secretsmanager:*:*:secret:aws.cluster.x-k8s.io/*"},
		{StoredData{At: Location{Prefix: "/cluster.x-k8s.io/capstan-1"}}, "ssm:PutParameter", "arn:*:ssm:*:*:parameter/cluster.x-k8s.io/*"},
		{StoredData{At: Object("data", "node/a/b")}, "s3:PutObject", "arn:*:s3:::data/node/*"},
		{StoredData{At: Object("data", "node/a/b")}, "s3:GetObject", "denied"},
		{StoredData{At: Object("data", "node/a/b"), Presigned: true}, "s3:GetObject", "arn:*:s3:::data/node/*"},
		{Bucket{Name: "data"}, "s3:DeleteBucket", "arn:*:s3:::data"},
		{launching(Outline{}), "iam:PassRole", "denied"},
		{launching(Outline{Profile: "nodes"}), "iam:PassRole", "arn:*:iam::*:role/nodes ec2.amazonaws.com"},
		{launching(Outline{Spot: true}), "iam:CreateServiceLinkedRole", "arn:*:iam::*:role/aws-service-role/spot.amazonaws.com/* spot.amazonaws.com"},
		{launching(Outline{Keys: []string{"", "alias/aws/ebs"}}), "kms:Decrypt", "denied"},
		{launching(Outline{Keys: []string{"1234"}}), "kms:Decrypt", "arn:*:kms:*:*:key/1234 ec2.*.amazonaws.com*"},
		{launching(Outline{Keys: []string{"arn:aws:kms:r:1:alias/disks"}}), "kms:Decrypt", "arn:*:kms:*:*:key/* ec2.*.amazonaws.com*"},
		{logging("", ""), "iam:PassRole", "arn:aws:iam::1:role/logs vpc-flow-logs.amazonaws.com"},
		{logging("s3", "arn:aws:s3:::logs/vpc/"), "s3:PutBucketPolicy", "arn:aws:s3:::logs"},
		{Endpoint{}, "route53:AssociateVPCWithHostedZone", "denied"},
		{GroupRules{}, "ec2:AuthorizeSecurityGroupEgress", "denied"},
		{&Roll{Disabled: true}, "autoscaling:StartInstanceRefresh", "denied"},
		{VPC{Base: adopted}, "ec2:CreateVpc", "denied"},
		{VPC{Base: adopted}, "ec2:DeleteVpc", ""},
		{VPC{Base: Base{ID: "vpc-1", Irreplaceable: "never", Spared: true}}, "ec2:DeleteVpc", "denied"},
		{VPC{Base: Base{Spared: true}}, "ec2:DeleteVpc", ""}, // It may get a twin.
	} {
		got := "denied"
		for _, p := range c.resource.Permissions() {
			if p.Action == c.action {
				got = strings.TrimSpace(p.Resource + " " + p.Service)
			}
		}
		if got != c.want {
			t.Errorf("%s for %+v: got %q, want %q", c.action, c.resource, got, c.want)
		}
	}
}
