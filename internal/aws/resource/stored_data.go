package resource

import (
	"context"
	"strings"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Location says where data is stored: in numbered secrets, in numbered parameters or in one object.
type Location struct {
	// Prefix starts the names of the pieces, or is the object's key. That of parameters starts with a slash.
	Prefix string `json:"prefix"`
	Count  int32  `json:"count"`
	Bucket string `json:"bucket,omitempty"`
}

// Pieces returns where data goes under a prefix of Secrets Manager or of Parameter Store.
func Pieces(prefix string, data []byte) Location {
	at := Location{Prefix: prefix}
	at.Count = int32(len(at.store().cut(data)))
	return at
}

// Object returns a place in S3.
func Object(bucket, key string) Location { return Location{Bucket: bucket, Prefix: key, Count: 1} }

// InParameters reports whether the data is in Parameter Store.
func (l Location) InParameters() bool { return l.Bucket == "" && strings.HasPrefix(l.Prefix, "/") }

// String returns the prefix, or an object's s3:// URL.
func (l Location) String() string {
	if l.Bucket != "" {
		return "s3://" + l.Bucket + "/" + l.Prefix
	}
	return l.Prefix
}

// folder returns the start of the prefix, up to its first slash within. The rest differs from one machine to the next.
func (l Location) folder() string {
	rest := strings.TrimPrefix(l.Prefix, "/")
	return l.Prefix[:len(l.Prefix)-len(rest)+strings.Index(rest, "/")+1]
}

func (l Location) store() store {
	switch {
	case l.Bucket != "":
		return objectStore(l)
	case l.InParameters():
		return parameterStore(l)
	default:
		return secretStore(l)
	}
}

// StoredData is bootstrap data that waits for an instance to fetch it. The stock policy lets a controller write and
// delete secrets and parameters but not read or list them, so the record is all there is. The location must be unique
// to the data: then a piece that exists is the right one.
type StoredData struct {
	Base
	At Location
	// Data is needed only until the resource has been made, or while Renewal is set.
	Data  []byte
	After []engine.Dependency
	// Renewal has an object written again whenever it changes, so that it can outlive its bucket's expiry rule.
	Renewal string
	// BestEffort leaves the data behind if the identity may not delete it.
	BestEffort bool
	// Presigned means that the object is fetched through a URL, which carries the permissions of its signer.
	Presigned bool
}

func (r StoredData) Needs() []engine.Dependency { return r.After }

func (r StoredData) Traits() engine.Traits {
	return engine.Traits{ID: r.ID, Unwanted: r.Unwanted, Repeatable: true, Unreadable: true, Routine: true, Choice: engine.JSON(r.At), Memo: r.Renewal}
}

func (r StoredData) Permissions() []engine.Permission {
	return append(r.At.store().permissions(), only(r.Presigned, engine.AllowOn(objectStore(r.At).pattern(), "s3:GetObject"))...)
}

func (r StoredData) Observe(_ context.Context, self engine.Self) ([]engine.Found[Location], error) {
	if self.ID == "" {
		return nil, nil
	}
	return []engine.Found[Location]{{ID: self.ID, Value: r.At}}, nil
}

// Describe leaves out the name, which in a dry run comes from a claim that is never stored.
func (r StoredData) Describe() []engine.Field {
	return []engine.Field{field("location", Location{Bucket: r.At.Bucket, Prefix: r.At.folder()}.String()), field("pieces", r.At.Count)}
}

func (r StoredData) Create(ctx context.Context, self engine.Self) (engine.Found[Location], error) {
	store := r.At.store()
	for i, data := range store.cut(r.Data) {
		if err := store.put(ctx, r.Account, piece{number: i, data: data, token: self.Token(), tags: r.tags(self)}); err != nil {
			if i > 0 { // The earlier pieces exist, so the attempt must stay on record.
				err = &engine.Error{Class: engine.Unknown, Err: err}
			}
			return engine.Found[Location]{}, err
		}
	}
	return engine.Found[Location]{ID: r.At.String(), Value: r.At}, nil
}

// Diff leaves tags alone: the data lives for minutes, and keeps those that it was stored with.
func (r StoredData) Diff(self engine.Self, have engine.Found[Location]) []engine.Change {
	return when(differs(r.Renewal, self.Memo), "renew "+have.ID, func(ctx context.Context) error { return client.Err(r.Create(ctx, self)) },
		engine.Becomes("renewedAtAge", self.Memo, r.Renewal))
}

func (r StoredData) Delete(ctx context.Context, _ engine.Self, _ engine.Found[Location]) error {
	for i := range int(r.At.Count) {
		err := client.IgnoreNotFound(r.At.store().remove(ctx, r.Account, i))
		if r.BestEffort && engine.HasReason(err, engine.ReasonPermission) {
			return engine.Leave("%s stays, as bestEffortDeleteObjects allows: %w", r.At, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
