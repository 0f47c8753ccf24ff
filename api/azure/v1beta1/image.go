package v1beta1

// Image names a VM image, in exactly one way.
type Image struct {
	// ID is the resource ID of an image or of a gallery image's version.
	ID *string `json:"id,omitempty"`

	// SharedGallery is the older form of computeGallery.
	SharedGallery *AzureSharedGalleryImage `json:"sharedGallery,omitempty"`

	// Marketplace is an image of the Azure Marketplace.
	Marketplace *AzureMarketplaceImage `json:"marketplace,omitempty"`

	// ComputeGallery is an image of a private or community gallery.
	ComputeGallery *AzureComputeGalleryImage `json:"computeGallery,omitempty"`
}

// AzureComputeGalleryImage is an image of a gallery. Without a subscription and a group, the gallery is a community one.
type AzureComputeGalleryImage struct {
	// Gallery is the gallery's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	Gallery string `json:"gallery"`

	// Name is the image's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// Version is of the form 1.2.3, or latest.
	// +required
	// +kubebuilder:validation:MinLength=1
	Version string `json:"version"`

	// SubscriptionID holds a private gallery.
	SubscriptionID *string `json:"subscriptionID,omitempty"`

	// ResourceGroup holds a private gallery.
	ResourceGroup *string `json:"resourceGroup,omitempty"`

	// Plan is needed if the image was made from a Marketplace image with one.
	Plan *ImagePlan `json:"plan,omitempty"`
}

// ImagePlan names a product of the Azure Marketplace.
type ImagePlan struct {
	// Publisher is who offers it.
	// +required
	// +kubebuilder:validation:MinLength=1
	Publisher string `json:"publisher"`

	// Offer is the product's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	Offer string `json:"offer"`

	// SKU is the variant of the product.
	// +required
	// +kubebuilder:validation:MinLength=1
	SKU string `json:"sku"`
}

// AzureMarketplaceImage is an image of the Azure Marketplace.
type AzureMarketplaceImage struct {
	ImagePlan `json:",inline"`

	// Version is of the form 1.2.3, or latest.
	// +required
	// +kubebuilder:validation:MinLength=1
	Version string `json:"version"`

	// ThirdPartyImage sends the product as the VM's purchase plan.
	// +kubebuilder:default=false
	ThirdPartyImage bool `json:"thirdPartyImage,omitempty"`
}

// AzureSharedGalleryImage is an image of a private gallery.
type AzureSharedGalleryImage struct {
	// SubscriptionID holds the gallery.
	// +required
	// +kubebuilder:validation:MinLength=1
	SubscriptionID string `json:"subscriptionID"`

	// ResourceGroup holds the gallery.
	// +required
	// +kubebuilder:validation:MinLength=1
	ResourceGroup string `json:"resourceGroup"`

	// Gallery is the gallery's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	Gallery string `json:"gallery"`

	// Name is the image's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// Version is of the form 1.2.3, or latest.
	// +required
	// +kubebuilder:validation:MinLength=1
	Version string `json:"version"`

	// Publisher is part of the purchase plan, with offer and sku.
	Publisher *string `json:"publisher,omitempty"`

	// Offer is part of the purchase plan, with publisher and sku.
	Offer *string `json:"offer,omitempty"`

	// SKU is part of the purchase plan, with publisher and offer.
	SKU *string `json:"sku,omitempty"`
}
