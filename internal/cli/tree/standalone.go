package tree

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// isStandalone reports whether e is an EC2 object or an AdoptedResource, which belong to no cluster.
func (e *entry) isStandalone() bool {
	group := e.GroupVersionKind().Group
	return group == ec2v1.GroupVersion.Group || group == services.GroupVersion.Group
}

func (e *entry) isAdoption() bool { return e.Kind == "AdoptedResource" }

// target names the object that an AdoptedResource has made, if it has. One with a generated name stays a root.
func (e *entry) target() string {
	wanted := e.Spec.Kubernetes
	if !e.isAdoption() || wanted.Kind == e.Kind || e.standaloneCondition().Status != metav1.ConditionTrue {
		return ""
	}
	return nameIn(cmp.Or(wanted.Metadata.Namespace, e.Metadata.Namespace), wanted.Kind, cmp.Or(wanted.Metadata.Name, e.Metadata.Name))
}

func (e *entry) standaloneCondition() metav1.Condition {
	if e.isAdoption() {
		return e.condition(string(services.AdoptedCondition))
	}
	return e.condition(string(services.SyncedCondition))
}

func (e *entry) standaloneState() (State, string) {
	said := e.standaloneCondition()
	switch {
	case e.isAdoption() && e.Spec.Kubernetes.Group != ec2v1.GroupVersion.Group:
		return Unused, "Capstan adopts only kinds of " + ec2v1.GroupVersion.Group
	case said.Status == metav1.ConditionTrue:
		return Ready, ""
	}
	return Waiting, cmp.Or(said.Message, said.Reason)
}
