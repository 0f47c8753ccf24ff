package aws

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	generatedID = regexp.MustCompile(`\b(?:ipam-pool|ipv4pool-ec2|vpce-svc|[a-z]+)-[0-9a-f]{17}\b|arn:aws:elasticloadbalancing:\S+`)
	generatedIP = regexp.MustCompile(`\b198\.1[89]\.\d+\.\d+\b`)
	// amazonPrefix is the part of an IPv6 block from Amazon that differs between VPCs.
	amazonPrefix = regexp.MustCompile(`\b3fff:1:[0-9a-f]+:`)
)

// Fingerprint returns one canonical line for each live resource, sorted. Two runs that built the
// same thing have equal fingerprints, even in different accounts. It leaves out generated IDs and
// addresses, times, tokens, user data, secret values, the names of secrets and target groups, and
// tags whose key starts with ignoreTagPrefix, unless that is empty.
func (a *Account) Fingerprint(ignoreTagPrefix string) []string {
	a.cloud.mu.Lock()
	defer a.cloud.mu.Unlock()
	var lines []string
	for name := range a.regions {
		p := printer{a.inspect(name), ignoreTagPrefix}
		for r := range p.call.everything() {
			if r.base().Origin != byAWS {
				lines = append(lines, strings.ReplaceAll(p.line(r), a.id, "<account>"))
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// printer works from a resource's stored form, so a new field shows without new code here.
type printer struct {
	call        *call
	ignoredTags string
}

func (p printer) line(r resource) string {
	stored, err := json.Marshal(r)
	if err != nil {
		panic(err) // resources hold only plain data
	}
	return fmt.Sprint(p.call.region.name, " ", p.label(r), " ", r.state(p.call), " ", p.canonical(stored))
}

func (p printer) label(r resource) string {
	var parts []string
	if label := r.label(); label != "" {
		parts = append(parts, p.relink(label))
	}
	for _, tag := range r.base().Tags.list() {
		if p.ignoredTags == "" || !strings.HasPrefix(tag.Key, p.ignoredTags) {
			parts = append(parts, tag.Key+"="+stableValue(r, tag.Value))
		}
	}
	return r.base().Kind + "(" + strings.Join(parts, " ") + ")"
}

// stableValue hides IDs in a tag's value, and the resource's own name where its label omits that.
func stableValue(r resource, value string) string {
	if name := r.base().Alias; name != "" && value == name && r.label() != name {
		return "<name>"
	}
	return generatedID.ReplaceAllString(value, "<id>")
}

// relink replaces IDs and Elastic IPs with the labels of what they name.
func (p printer) relink(text string) string {
	text = amazonPrefix.ReplaceAllString(text, "<amazon>:")
	text = generatedIP.ReplaceAllStringFunc(text, func(ip string) string {
		if a, ok := addresses.named(p.call, ip); ok {
			return a.ID
		}
		return ip
	})
	return generatedID.ReplaceAllStringFunc(text, func(id string) string {
		if r, ok := p.call.region.byID[id]; ok && r.base().alive(p.call) {
			return p.label(r)
		}
		if kindOfID(id) != nil {
			return "<gone>"
		}
		return id
	})
}

// canonical writes a JSON value with its members and elements sorted.
func (p printer) canonical(raw json.RawMessage) string {
	var (
		object map[string]json.RawMessage
		list   []json.RawMessage
		text   string
	)
	switch {
	case json.Unmarshal(raw, &text) == nil: // null too
		return p.relink(text)
	case json.Unmarshal(raw, &list) == nil:
		return enclose("[", each(list, p.canonical), "]")
	case json.Unmarshal(raw, &object) == nil:
		var fields []string
		for name, member := range object {
			if strings.HasPrefix(name, "_") {
				continue
			}
			if value := p.canonical(member); value != "" {
				fields = append(fields, name+"="+value)
			}
		}
		return enclose("{", fields, "}")
	}
	return string(raw)
}

func enclose(left string, parts []string, right string) string {
	if len(parts) == 0 {
		return ""
	}
	slices.Sort(parts)
	return left + strings.Join(parts, " ") + right
}
