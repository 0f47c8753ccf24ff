package cluster

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/resource"
	"github.com/capstan-infra/capstan/internal/engine"
)

const sshPort, firstDefaultPriority, anything = 22, 2200, "*"

// addDefaultRules opens SSH and the API server to all, unless some rule already speaks of that port.
func (b *blueprint) addDefaultRules() {
	subnet, at := b.controlPlaneSubnet()
	if at < 0 || !b.spec.HasControlPlane() || b.brought(subnet) != nil || subnet.SecurityGroup.Name == "" {
		return
	}
	group := &b.spec.NetworkSpec.Subnets[at].SecurityGroup
	for i, open := range []struct {
		name, description string
		port              int32
	}{{"allow_ssh", "Allow SSH", sshPort}, {"allow_apiserver", "Allow K8s API Server", b.port}} {
		rules, port := b.rulesIn(group.Name), strconv.Itoa(int(open.port))
		if slices.ContainsFunc(rules, func(r resource.SecurityRule) bool { return r.DestPorts == port || r.Name == open.name }) {
			continue
		}
		priority := int32(firstDefaultPriority + i)
		for slices.ContainsFunc(rules, func(r resource.SecurityRule) bool {
			return r.Priority == priority && r.Direction == armnetwork.SecurityRuleDirectionInbound
		}) {
			priority++
		}
		group.SecurityRules = append(group.SecurityRules, infrav1.SecurityRule{
			Name: open.name, Description: open.description, Priority: priority,
			Protocol: infrav1.SecurityGroupProtocolTCP, Direction: infrav1.SecurityRuleDirectionInbound, Action: infrav1.SecurityRuleActionAllow,
			Source: new(anything), SourcePorts: new(anything), Destination: new(anything), DestinationPorts: &port,
		})
	}
}

// mentionsOf returns what the subnets that share a security group say of it.
func (b *blueprint) mentionsOf(name string) (mentions []infrav1.SecurityGroup) {
	for _, subnet := range b.allSubnets() {
		if client.Same(subnet.SecurityGroup.Name, name) {
			mentions = append(mentions, subnet.SecurityGroup)
		}
	}
	return mentions
}

// rulesIn returns a security group's rules. One that several subnets repeat counts once.
func (b *blueprint) rulesIn(name string) (rules []resource.SecurityRule) {
	for _, group := range b.mentionsOf(name) {
		for _, spec := range group.SecurityRules {
			rule := ruleOf(spec)
			if !slices.ContainsFunc(rules, func(r resource.SecurityRule) bool { return engine.Digest(r) == engine.Digest(rule) }) {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

// ruleOf makes no guess at the source or the destination's ports, which say who gets in and where.
func ruleOf(spec infrav1.SecurityRule) resource.SecurityRule {
	return resource.SecurityRule{
		Name: spec.Name, Description: spec.Description, Priority: spec.Priority, Protocol: armnetwork.SecurityRuleProtocol(spec.Protocol),
		Direction: armnetwork.SecurityRuleDirection(spec.Direction), Access: armnetwork.SecurityRuleAccess(spec.Action),
		Source: client.Value(spec.Source), Sources: spec.Sources, SourcePorts: cmp.Or(client.Value(spec.SourcePorts), anything),
		Destination: cmp.Or(client.Value(spec.Destination), anything), DestPorts: client.Value(spec.DestinationPorts),
	}
}

func (b *blueprint) drawSecurityGroup(name string) string {
	if name == "" {
		return ""
	}
	id := b.subscription.SecurityGroups.ID(b.spec.NetworkSpec.Vnet.ResourceGroup, name)
	if b.Has(keyOf(sortSecurityGroup, id)) {
		return id
	}
	base, rules, tags := b.borrowing(id, ""), b.rulesIn(name), client.Tags(b.spec.AdditionalTags)
	for _, group := range b.mentionsOf(name) {
		tags = tags.With(client.Tags(group.Tags))
	}
	base.Tags = b.name.Tags("", name, tags)
	if err := checkNames(name, rules); err != nil {
		base.After = append(base.After, engine.Lookup(b.Graph, keyOf("rules", id), string(rulesTopic), engine.Failing[string](err)))
	}
	b.securityGroups[name] = add(b, sortSecurityGroup, rulesTopic, id, resource.NewSecurityGroup(base, rules, b.lastApplied(name)))
	return id
}

func checkNames(group string, rules []resource.SecurityRule) error {
	for i, rule := range rules {
		if slices.ContainsFunc(rules[:i], func(r resource.SecurityRule) bool { return client.Same(r.Name, rule.Name) }) {
			return engine.Block("", "security group %s is given two different securityRules named %s; make them alike, or rename one", group, rule.Name)
		}
	}
	return nil
}

// lastApplied returns the names of the rules that CAPZ last put in a group.
func (b *blueprint) lastApplied(name string) []string {
	var groups map[string]map[string]string
	_ = json.Unmarshal([]byte(b.annotations[infrav1.SecurityRuleLastAppliedAnnotation]), &groups) // A missing or damaged one names no rule.
	return slices.Sorted(maps.Keys(groups[name]))
}
