package client

import (
	"context"
	"encoding/json"
	"net/http"
)

// Post starts one of a resource's actions. Like any write, it does not wait for the operation.
func (t table) Post(ctx context.Context, id, action string, arguments json.Marshaler) error {
	body, err := arguments.MarshalJSON()
	if err == nil {
		_, err = t.s.write(ctx, id, request{method: http.MethodPost, url: t.url(id + "/" + action), body: body})
	}
	return err
}
