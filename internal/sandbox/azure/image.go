package azure

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
)

var (
	communityImage = regexp.MustCompile(`(?i)^/CommunityGalleries/[^/]+/Images/[^/]+(?:/Versions/([^/]+))?$`)
	sharedImage    = regexp.MustCompile(`(?i)^/SharedGalleries/[^/]+/Images/[^/]+(?:/Versions/([^/]+))?$`)
	ownImage       = regexp.MustCompile(`(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft.Compute/` +
		`(?:images/[^/]+|galleries/[^/]+/images/[^/]+(?:/versions/([^/]+))?)$`)
	imageVersion = regexp.MustCompile(`^(?:latest|\d+\.\d+\.\d+)$`)
)

// WithdrawImage makes an image unknown to the subscription; every other well-formed one exists. Give
// an ID of any form, the ID of its gallery, or publisher/offer/sku/version for the Marketplace.
func (s *Subscription) WithdrawImage(image string) {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	s.withdrawn = append(s.withdrawn, resourceID(image))
}

// checkImage refuses a reference that is malformed or names no image, and sets its exact version.
func checkImage(c *call, image *armcompute.ImageReference) error {
	if image == nil {
		return required("imageReference")
	}
	marketplace := cmp.Or(image.Publisher, image.Offer, image.SKU, image.Version)
	forms := slices.DeleteFunc([]*string{marketplace, image.ID, image.CommunityGalleryImageID, image.SharedGalleryImageID}, func(s *string) bool { return s == nil })
	switch {
	case len(forms) != 1:
		return badParameter("imageReference", "it must have exactly one of id, communityGalleryImageId, sharedGalleryImageId and a Marketplace image")
	case image.ID != nil:
		return checkGalleryImage(c, image, *image.ID, ownImage)
	case image.CommunityGalleryImageID != nil:
		return checkGalleryImage(c, image, *image.CommunityGalleryImageID, communityImage)
	case image.SharedGalleryImageID != nil:
		return checkGalleryImage(c, image, *image.SharedGalleryImageID, sharedImage)
	}
	parts := []string{value(image.Publisher), value(image.Offer), value(image.SKU), value(image.Version)}
	if slices.Contains(parts, "") {
		return badParameter("imageReference", "a Marketplace image needs publisher, offer, sku and version")
	}
	return findImage(c, image, strings.Join(parts, "/"), *image.Version, "PlatformImageNotFound")
}

func checkGalleryImage(c *call, image *armcompute.ImageReference, id string, form *regexp.Regexp) error {
	match := form.FindStringSubmatch(id)
	if match == nil {
		return badParameter("imageReference", "'"+id+"' is not an image ID of this form")
	}
	return findImage(c, image, id, cmp.Or(match[1], "latest"), "GalleryImageNotFound")
}

func findImage(c *call, image *armcompute.ImageReference, name, version, code string) error {
	if !imageVersion.MatchString(version) || slices.ContainsFunc(c.subscription.withdrawn, resourceID(name).within) {
		return notFound(code, "The image '%s' is not available in this location.", name)
	}
	image.ExactVersion = &version
	if version == "latest" {
		image.ExactVersion = new("1.0.0")
	}
	return nil
}

// imageKey tells one image from another, whatever the case of its name.
func imageKey(image *armcompute.ImageReference) string {
	named := value(image)
	named.ExactVersion = nil
	return strings.ToLower(string(encode(named)))
}
