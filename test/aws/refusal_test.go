package aws_test

import (
	"testing"

	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/test/harness"
)

func TestARefusedClusterSaysWhyAndRecovers(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		action, code   string
		condition      capi.ConditionType
		reason, wayOut string
		event          string
	}{
		{"CreateVpc", "VpcLimitExceeded", infrav1.VpcReadyCondition, infrav1.VpcReconciliationFailedReason, "quota", "QuotaExceeded"},
		{"AllocateAddress", "AddressLimitExceeded", infrav1.NatGatewaysReadyCondition, infrav1.NatGatewaysReconciliationFailedReason, "quota", "QuotaExceeded"},
		{"CreateLoadBalancer", "AccessDenied", infrav1.LoadBalancerReadyCondition, infrav1.LoadBalancerFailedReason, "IAM policy", "PermissionDenied"},
		{"DescribeVpcs", "AuthFailure", infrav1.VpcReadyCondition, infrav1.VpcReconciliationFailedReason, "credentials", "CredentialsUnusable"},
	} {
		t.Run(tc.code, func(t *testing.T) {
			w := newWorld(t)
			relent := w.Refuse(tc.action, tc.code)
			c := w.draftCluster("demo", "").create()
			c.AwaitFalse(tc.condition, tc.reason, tc.action, tc.code, tc.wayOut)
			c.AwaitFalse(infrav1.ReadyCondition, tc.reason, tc.code)
			c.AwaitEvent(tc.event, tc.code)
			relent()
			c.awaitReady()
			c.Remove()
			w.WantEmptyCloud()
		})
	}
}

func TestARefusedMachineSaysWhyAndRecovers(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	relent := w.Refuse("RunInstances", "VcpuLimitExceeded")
	m := c.draftMachine("a", "").create()
	m.awaitFailure("RunInstances", "VcpuLimitExceeded", "quota")
	m.AwaitEvent("QuotaExceeded", "VcpuLimitExceeded")
	harness.Equal(w, "the failure", m.Obj.Status.FailureReason, nil)
	relent()
	m.ready()
	harness.Equal(w, "instances", w.IDs("instance"), []string{m.instanceID()})
	harness.EventuallyEqual(w, "secrets", func() int { return len(w.IDs("secret")) }, 1)

	before := w.Everything()
	outsider := c.draftMachine("b", `iamInstanceProfile: not-in-the-policy`).create()
	outsider.awaitFailure("iam:PassRole", "not-in-the-policy", "IAM policy")
	outsider.Remove()
	harness.Equal(w, "resources", w.Everything(), before)
}
