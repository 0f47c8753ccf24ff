package client

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/capstan-infra/capstan/internal/engine"
)

// Head is what resources of all types have.
type Head struct {
	ID, Name, ETag string
	// State is the provisioning state. It is empty for types that have none.
	State string
	Tags  Tags

	body json.RawMessage
}

// UnmarshalJSON keeps the whole body, so that each reader gets a model of its own.
func (h *Head) UnmarshalJSON(body []byte) error {
	var read struct {
		ID, Name, ETag string
		Tags           Tags
		Properties     struct{ ProvisioningState string }
	}
	err := json.Unmarshal(body, &read)
	*h = Head{read.ID, read.Name, read.ETag, read.Properties.ProvisioningState, read.Tags, slices.Clone(body)}
	return err
}

// Hash lets the poller see a change in any part of the body. Case counts only in tags, since a subscription's list and
// a group's spell the same IDs differently.
func (h Head) Hash() (uint64, error) {
	hash := fnv.New64a()
	_, err := hash.Write(append(bytes.ToLower(h.body), engine.JSON(h.Tags)...))
	return hash.Sum64(), err
}

// children returns the resources that the body holds in a property.
func (h Head) children(property string) (all []Head) {
	var read struct{ Properties map[string]json.RawMessage }
	if json.Unmarshal(h.body, &read) != nil || json.Unmarshal(read.Properties[property], &all) != nil {
		return nil // Get then asks for the child itself.
	}
	return all
}

// Failed reports whether the last operation on the resource failed.
func (h Head) Failed() bool { return Same(h.State, "Failed") || Same(h.State, "Canceled") }

// Busy reports whether an operation on the resource is under way.
func (h Head) Busy() bool { return h.State != "" && !Same(h.State, "Succeeded") && !h.Failed() }

// Deleting reports whether that operation is a deletion.
func (h Head) Deleting() bool { return Same(h.State, "Deleting") }

// Item is a resource. Its Model is the caller's own; its Tags are shared.
type Item[T any] struct {
	Head
	Model T
}

// Decode returns a resource with a fresh model.
func Decode[T any](head Head) (item Item[T], err error) {
	item.Head = head
	if err = json.Unmarshal(head.body, &item.Model); err != nil {
		err = &engine.Error{Class: engine.Transient, Err: fmt.Errorf("decode %s: %w", head.ID, err)}
	}
	return item, err
}
