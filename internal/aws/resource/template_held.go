package resource

import (
	"maps"
	"slices"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

const imageSetting, secretSetting = "image", "bootstrap Secret"

// keepsHeld is keeps during a takeover. A version has all of the spec or none, so one difference that is not held
// takes the others along.
func (r *TemplateVersion) keepsHeld(review engine.Review, want, have settings) bool {
	wanted, present := want.named(), have.named()
	differing := lists.Where(slices.Sorted(maps.Keys(wanted)), func(name string) bool { return wanted[name] != present[name] })
	if have.InstanceTags[BootstrapSecretTag] == "" { // Older releases of CAPA do not note it.
		differing = lists.Without(differing, []string{secretSetting})
	}
	wanted[imageSetting] = r.ImageWish // A newly published image releases nothing.
	free, held := engine.Sift(review, differing, func(name string) engine.Change {
		return engine.Difference("replace the instances for the spec's " + name).Toward(wanted[name])
	})
	if len(free) > 0 {
		r.swept = lists.Without(differing, free)
		return false
	}
	r.held = held
	return true
}

// named returns a stand-in for each setting, under a name that users know.
func (s settings) named() map[string]string {
	tags := s.InstanceTags.With()
	delete(tags, BootstrapSecretTag)
	return map[string]string{
		imageSetting: s.Image, secretSetting: s.InstanceTags[BootstrapSecretTag],
		"instanceType": string(s.Type), "iamInstanceProfile": s.Profile, "sshKeyName": s.Key,
		"security groups": engine.Digest(settings{Groups: s.Groups}), "volumes": engine.Digest(settings{Devices: s.Devices}),
		"instanceMetadataOptions": engine.Digest(s.Metadata), "privateDnsName": engine.Digest(s.DNSNames), "enclaveOptions": engine.Digest(s.Enclave),
		"market options": s.Market + " " + s.MaxPrice, "capacity reservation": s.Reservation + " " + s.Preference,
		"tags": engine.Digest(settings{InstanceTags: tags, VolumeTags: s.VolumeTags}),
	}
}
