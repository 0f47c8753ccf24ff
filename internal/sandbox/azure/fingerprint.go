package azure

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	anyGUID = regexp.MustCompile(`(?i)(?:roleDefinitions/)?` + guidPattern)
	// neverStable lists the JSON names whose values differ between runs, or are secret.
	neverStable = []string{"etag", "ipAddress", "macAddress", "timeCreated", "createdOn", "updatedOn", "customData", "adminPassword", "keyData", "protectedSettings"}
)

// Fingerprint returns one canonical line for each resource, sorted. Two runs that built the same
// thing have equal fingerprints, even in different subscriptions. It leaves out GUIDs, ETags,
// allocated addresses, times, keys, secrets, the instances of scale sets, and tags whose key starts
// with ignoreTagPrefix, unless that is empty. A principal shows as the resource that has it.
func (s *Subscription) Fingerprint(ignoreTagPrefix string) []string {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	records := s.everything()
	p := printer{subscription: s.id, ignoredTags: ignoreTagPrefix, principals: map[string]string{}}
	for _, r := range records {
		p.principals[r.Notes.Principal] = r.ID.name()
	}
	var lines []string
	for _, r := range records {
		if !r.Notes.Derived {
			lines = append(lines, p.line(r))
		}
	}
	slices.Sort(lines)
	return lines
}

type printer struct {
	subscription, ignoredTags string
	// principals holds the name of each principal's resource.
	principals map[string]string
}

func (p printer) line(r *record) string {
	body := documentOf(r.Body)
	delete(body, "id")
	delete(body, "type")
	if p.ignoredTags != "" {
		maps.DeleteFunc(member(body, "tags"), func(key string, _ any) bool { return strings.HasPrefix(key, p.ignoredTags) })
	}
	unstable := slices.Concat(neverStable, r.resourceType().unstable)
	eachObject(body, func(object document) {
		maps.DeleteFunc(object, func(name string, _ any) bool { return slices.Contains(unstable, name) })
		if !strings.EqualFold(textAt(object, "privateIPAllocationMethod"), "Static") {
			delete(object, "privateIPAddress")
		}
	})
	return fmt.Sprint(p.text(string(r.ID)), " ", r.State, " ", p.canonical(body))
}

func (p printer) text(text string) string {
	if strings.HasPrefix(strings.ToLower(text), "/subscriptions/") {
		text = strings.ToLower(text)
	}
	return anyGUID.ReplaceAllStringFunc(strings.ReplaceAll(text, p.subscription, "<subscription>"), func(guid string) string {
		if owner, ok := p.principals[guid]; ok {
			return "<principal of " + owner + ">"
		}
		if isGUID(guid) {
			return "<guid>"
		}
		return guid // a role definition's is the same everywhere
	})
}

// canonical writes a JSON value with its members and elements sorted, and without empty ones.
func (p printer) canonical(node any) string {
	var parts []string
	brackets := "{%s}"
	switch node := node.(type) {
	case nil:
	case string:
		return p.text(node)
	case document:
		for name, inner := range node {
			if text := p.canonical(inner); text != "" {
				parts = append(parts, p.text(name)+"="+text)
			}
		}
	case []any:
		brackets = "[%s]"
		for _, inner := range node {
			parts = append(parts, p.canonical(inner))
		}
	default:
		return fmt.Sprint(node)
	}
	if len(parts) == 0 {
		return ""
	}
	slices.Sort(parts)
	return fmt.Sprintf(brackets, strings.Join(parts, " "))
}
