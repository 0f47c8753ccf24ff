package convention

import (
	"testing"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
)

func TestBalancerNames(t *testing.T) {
	nlb := infrav1.AWSLoadBalancerSpec{LoadBalancerType: infrav1.LoadBalancerTypeNLB}
	for _, c := range []struct {
		cluster Cluster
		spec    infrav1.AWSLoadBalancerSpec
		want    string
	}{
		{"a.b", infrav1.AWSLoadBalancerSpec{}, "a-b-apiserver"},
		{"demo", nlb, "ns-demo-apiserver"},
		{"demo", infrav1.AWSLoadBalancerSpec{Name: new("mine")}, "mine"},
		{"01234567890123456789012", infrav1.AWSLoadBalancerSpec{}, "26o3cjil5at5qn27vukn5x09b3ql-k8s"},
		{"anotherverylongtoolongname", infrav1.AWSLoadBalancerSpec{}, "t8gnrbbifaaf5d0k4xmwui3xwvip-k8s"},
	} {
		if got := c.cluster.BalancerName("ns", &c.spec); got != c.want {
			t.Errorf("%s: got %s, want %s", c.cluster, got, c.want)
		}
	}
}

func TestUsersTagsReplaceTheNameButNotTheOwner(t *testing.T) {
	c := Cluster("demo")
	got := c.Tags("node", "worker", client.Tags{"Name": "fleet", c.OwnerKey(): "shared", RoleTag: "other"}).All
	if got["Name"] != "fleet" || !c.Owns(got) || got[RoleTag] != "node" {
		t.Errorf("got %v", got)
	}
}
