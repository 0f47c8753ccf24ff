package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/capstan-infra/capstan/internal/engine"
)

// No write waits for its operation. The resource's state tells how it goes, and so a restart loses nothing.

// Create makes a resource, with the tags laid over the model's. It never replaces one that is there.
func (t Table[T]) Create(ctx context.Context, id string, model T, tags Tags) (Item[T], error) {
	body, err := withTags(model, tags)
	if err != nil {
		return Item[T]{}, err
	}
	reply, err := t.s.write(ctx, id, request{method: http.MethodPut, url: t.url(id), body: body, header: [2]string{"If-None-Match", "*"}})
	if err != nil {
		return Item[T]{}, err
	}
	head := Head{ID: id, Name: NameOf(id), State: "Creating", Tags: tags, body: body}
	if answered := (Head{}); reply.decode(&answered) == nil && answered.ID != "" { // Private DNS answers with no body.
		head = answered
	}
	return Decode[T](head)
}

// Replace writes back a resource that was read and edited, unless it has changed since.
func (t Table[T]) Replace(ctx context.Context, id string, edited Item[T]) error {
	body, err := json.Marshal(edited.Model)
	if err == nil {
		_, err = t.s.write(ctx, id, request{method: http.MethodPut, url: t.url(id), body: body, header: [2]string{"If-Match", edited.ETag}})
	}
	return err
}

// Patch changes the properties that an update model sets, and leaves the others. The ETag may be empty.
func (t table) Patch(ctx context.Context, id, etag string, update json.Marshaler) error {
	body, err := update.MarshalJSON()
	if err == nil {
		_, err = t.s.write(ctx, id, request{method: http.MethodPatch, url: t.url(id), body: body, header: [2]string{"If-Match", etag}})
	}
	return err
}

// Delete returns nil once a resource is gone, and a Wait error while it is going. A VM gets no time to shut down: its
// node has been drained.
func (t table) Delete(ctx context.Context, id string) error {
	query := url.Values{"api-version": {t.version}}
	if kind := addressOf(id).kind; strings.HasPrefix(kind, "microsoft.compute/virtualmachine") && !strings.HasSuffix(kind, "extensions") {
		query.Set("forceDeletion", "true")
	}
	reply, err := t.s.write(ctx, id, request{method: http.MethodDelete, url: t.s.url(id, query)})
	if err != nil || operationOf(reply) == "" {
		return IgnoreNotFound(err)
	}
	return engine.Wait("%s is being deleted", NameOf(id))
}

func withTags[T any](model T, tags Tags) ([]byte, error) {
	body, err := json.Marshal(model)
	if err != nil || len(tags) == 0 {
		return body, err
	}
	var properties map[string]json.RawMessage
	var own struct{ Tags Tags }
	if err := json.Unmarshal(body, &properties); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(body, &own); err != nil {
		return nil, err
	}
	properties["tags"] = engine.JSON(own.Tags.With(tags))
	return json.Marshal(properties)
}
