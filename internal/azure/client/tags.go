package client

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources"
)

// Tags are a resource's tags. Their keys count without case.
type Tags map[string]string

// Keys returns the keys in order.
func (t Tags) Keys() []string { return slices.Sorted(maps.Keys(t)) }

// Lookup returns a tag's value, and whether it is there.
func (t Tags) Lookup(key string) (string, bool) {
	for have, value := range t {
		if Same(have, key) {
			return value, true
		}
	}
	return "", false
}

// Get returns a tag's value, or nothing.
func (t Tags) Get(key string) string {
	value, _ := t.Lookup(key)
	return value
}

// With returns a copy of t with the others laid over it.
func (t Tags) With(others ...Tags) Tags {
	all := Tags{}
	for _, layer := range append([]Tags{t}, others...) {
		for _, key := range layer.Keys() {
			maps.DeleteFunc(all, func(have, _ string) bool { return Same(have, key) })
			all[key] = layer[key]
		}
	}
	return all
}

// Model returns the tags as the SDK's models hold them.
func (t Tags) Model() map[string]*string {
	model := make(map[string]*string, len(t))
	for key, value := range t {
		model[key] = &value
	}
	return model
}

// SetTags sets tags without writing the resource, and leaves its others.
func (s *Subscription) SetTags(ctx context.Context, id string, tags Tags) error {
	return s.patchTags(ctx, id, armresources.TagsPatchOperationMerge, tags)
}

// RemoveTags takes tags off, given with the values that they have.
func (s *Subscription) RemoveTags(ctx context.Context, id string, tags Tags) error {
	return s.patchTags(ctx, id, armresources.TagsPatchOperationDelete, tags)
}

func (s *Subscription) patchTags(ctx context.Context, id string, operation armresources.TagsPatchOperation, tags Tags) error {
	body, err := armresources.TagsPatchResource{Operation: &operation, Properties: &armresources.Tags{Tags: tags.Model()}}.MarshalJSON()
	if err == nil {
		address := s.url(id+"/providers/Microsoft.Resources/tags/default", url.Values{"api-version": {resourcesAPI}})
		_, err = s.send(ctx, request{method: http.MethodPatch, url: address, body: body})
	}
	return err
}
