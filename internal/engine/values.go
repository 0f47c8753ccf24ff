package engine

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// JSON encodes a plain value, such as a Traits.Choice.
func JSON[V any](value V) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only a type that JSON cannot hold gets here.
	}
	return encoded
}

// Digest returns a short stand-in for a value that can be written as JSON.
func Digest[V any](v V) string {
	sum := sha256.Sum256(JSON(v))
	return fmt.Sprintf("%x", sum[:6])
}

// Fit shortens a value that is too long for a tag, and keeps it distinct.
func Fit(value string, most int) string {
	if len(value) <= most {
		return value
	}
	digest := Digest(value)
	return value[:most-len(digest)] + digest
}

// Optional returns nil for the zero value, which leaves a field out of a request.
func Optional[V comparable](v V) *V {
	var zero V
	if v == zero {
		return nil
	}
	return &v
}
