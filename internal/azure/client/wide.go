package client

import (
	"context"
	"math"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/batch"
	"github.com/capstan-infra/capstan/internal/engine/urgency"
)

const (
	// fewGroups are listed one by one: it is quicker, and their calls are not missed.
	fewGroups = 10
	// widePatience and the time between two sweeps stay within the minute in which a loss is to be reported.
	widePatience = 25 * time.Second
)

// groupCollection leaves out role assignments, whose list at a group is no part of the subscription's.
var groupCollection = regexp.MustCompile(`^(/subscriptions/[^/]+)/resourcegroups/[^/]+(/providers/microsoft\.(?:network|compute|managedidentity)/[^/]+)$`)

// wideList is the list of one type in a whole subscription. It takes the place of the groups' own lists where those
// would be more calls, as in a sweep of many clusters.
type wideList struct {
	s   *Subscription
	url string
	// length is the best guess at the number of its pages.
	length atomic.Int64
}

// fromWideList returns nil unless the subscription's list has answered for a group's collection. It does not for one
// that it shows as empty, which may be one that the identity cannot see.
func (t table) fromWideList(ctx context.Context, collection string) []Head {
	collection = strings.ToLower(collection)
	parts := groupCollection.FindStringSubmatch(collection)
	if parts == nil || !urgency.IsRoutine(ctx) {
		return nil
	}
	address := t.url(parts[1] + parts[2])
	batcher, err := t.s.wideLists.Get(ctx, address, func(context.Context) (*batch.Batcher[string, []Head], error) {
		return batch.New(math.MaxInt, (&wideList{s: t.s, url: address}).byCollection), nil
	})
	if err != nil {
		return nil
	}
	heads, _ := batcher.Do(ctx, collection) // The group's own list meets a lasting error too, and reports it.
	return heads
}

// byCollection gives up once it has made as many calls as it could save, or has taken too long.
// The subscription may hold much that is not ours.
func (w *wideList) byCollection(ctx context.Context, collections []string) (map[string][]Head, error) {
	budget := int64(len(collections))
	if budget <= max(fewGroups, w.length.Load()) {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, widePatience)
	defer cancel()
	found := map[string][]Head{}
	for _, collection := range collections {
		found[collection] = nil
	}
	var calls int64
	for got, err := range paging[Head](ctx, w.s, w.url) {
		if err != nil {
			if engine.HasReason(err, engine.ReasonPermission) || ctx.Err() != nil {
				w.length.Store(math.MaxInt64)
			}
			return nil, err
		}
		for _, head := range got.Value {
			collection := strings.ToLower(collectionOf(head.ID))
			if others, asked := found[collection]; asked {
				found[collection] = append(others, head)
			}
		}
		if calls++; calls == budget && got.NextLink != "" {
			w.length.Store(2 * budget) // A try with a few more groups would most likely fail too.
			return nil, nil
		}
	}
	w.length.Store(calls)
	return found, nil
}
