package aws_test

import (
	"testing"

	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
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
			relent := w.refuse(tc.action, tc.code)
			c := w.draftCluster("demo", "").create()
			c.awaitFalse(tc.condition, tc.reason, tc.action, tc.code, tc.wayOut)
			c.awaitFalse(infrav1.ReadyCondition, tc.reason, tc.code)
			c.awaitEvent(tc.event, tc.code)
			relent()
			c.awaitReady()
			c.remove()
			w.wantEmptyCloud()
		})
	}
}

func TestARefusedMachineSaysWhyAndRecovers(t *testing.T) {
	w := newWorld(t)
	c := w.cluster("")
	relent := w.refuse("RunInstances", "VcpuLimitExceeded")
	m := c.draftMachine("a", "").create()
	m.awaitFailure("RunInstances", "VcpuLimitExceeded", "quota")
	m.awaitEvent("QuotaExceeded", "VcpuLimitExceeded")
	equal(w, "the failure", m.obj.Status.FailureReason, nil)
	relent()
	m.ready()
	equal(w, "instances", w.ids("instance"), []string{m.instanceID()})
	eventuallyEqual(w, "secrets", func() int { return len(w.ids("secret")) }, 1)

	before := w.everything()
	outsider := c.draftMachine("b", `iamInstanceProfile: not-in-the-policy`).create()
	outsider.awaitFailure("iam:PassRole", "not-in-the-policy", "IAM policy")
	outsider.remove()
	equal(w, "resources", w.everything(), before)
}
