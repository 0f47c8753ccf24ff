package azure

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/time/rate"
)

// maxCalls is the number of recent calls that a subscription is sure to remember.
const maxCalls = 50_000

// Subscription is one Azure subscription, with the means to observe and disturb it.
type Subscription struct {
	cloud     *Cloud
	id        string
	lag       time.Duration
	records   map[string]*record // by the ID in lower case
	filed     map[heading]map[string]*record
	buckets   map[string]*rate.Limiter
	calls     []Call
	intercept func(Call) Fault
	// withdrawn holds the IDs of images that do not exist.
	withdrawn []resourceID
}

func newSubscription(cloud *Cloud, id string) *Subscription {
	return &Subscription{
		cloud: cloud, id: id, lag: cloud.options.Lag,
		records: map[string]*record{}, filed: map[heading]map[string]*record{}, buckets: map[string]*rate.Limiter{},
	}
}

// Call is one request to ARM.
type Call struct {
	// Action is the method, or LIST, and the last segment of the type: "PUT virtualMachines",
	// "LIST subnets", "PATCH tags", "GET operations". A Uniform scale set's are "instances".
	Action string
	// ID is the path of the resource or collection, as the client spelled it.
	ID    string
	Write bool
	Query url.Values
	// Body is the request's JSON, secrets included.
	Body []byte
	// IfMatch is the header of that name.
	IfMatch   string
	ErrorCode string
	// ClientID, TenantID and Credential say who got the token, and how.
	ClientID, TenantID string
	Credential         Credential
}

// Fault disturbs one call. The zero value leaves it alone.
type Fault struct {
	// Code refuses the call with this error, doing nothing.
	Code string
	// Status is the HTTP status of that error. The default is 400.
	Status int
	// RetryAfter is sent with that error, rounded up to seconds.
	RetryAfter time.Duration
	// FailOperation accepts the call and has its operation fail with this code. The resource stays, in the state Failed.
	FailOperation string
	// Message is the text of either error.
	Message string
	// LoseReply acts and then drops the connection.
	LoseReply bool
	// After runs after acting and before replying.
	After func()
}

func (f Fault) message() string { return cmp.Or(f.Message, "The sandbox injected this error.") }

func (f Fault) refusal() error {
	if f.Code == "" {
		return nil
	}
	return &armError{Code: f.Code, Message: f.message(), status: cmp.Or(f.Status, http.StatusBadRequest), retryAfter: f.RetryAfter}
}

// Item is a live resource.
type Item struct {
	// Kind is the type as Call.Action names it, such as resourceGroups, subnets or roleAssignments.
	Kind string
	// ID keeps the case in which the resource was made. State is its provisioningState.
	ID, Name, State string
	Tags            map[string]string
}

// ID returns the subscription's ID, in lower case.
func (s *Subscription) ID() string { return s.id }

func (s *Subscription) scope() resourceID { return resourceID("/subscriptions/" + s.id) }

// Calls returns the most recent calls, oldest first.
func (s *Subscription) Calls() []Call {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	return slices.Clone(s.calls)
}

func (s *Subscription) log(entry Call) {
	if len(s.calls) >= maxCalls+maxCalls/4 {
		s.calls = slices.Delete(s.calls, 0, len(s.calls)-maxCalls)
	}
	s.calls = append(s.calls, entry)
}

// Intercept has decide choose the fault for each call. It runs before the call and outside the
// cloud's lock, possibly on several goroutines at once. Nil removes it.
func (s *Subscription) Intercept(decide func(Call) Fault) {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	s.intercept = decide
}

func (s *Subscription) faultFor(entry Call) Fault {
	s.cloud.mu.Lock()
	decide := s.intercept
	s.cloud.mu.Unlock()
	if decide == nil {
		return Fault{}
	}
	return decide(entry)
}

// SetLag overrides Options.Lag. A shorter lag also reveals what a longer one still hides.
func (s *Subscription) SetLag(lag time.Duration) {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	s.lag = lag
}

// Inventory returns every resource but the samples, children, disks and role assignments included, sorted by ID.
func (s *Subscription) Inventory() []Item {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	var inventory []Item
	for _, r := range s.everything() {
		inventory = append(inventory, Item{r.resourceType().label, string(r.ID), r.ID.name(), r.State, tagsOf(r.Body)})
	}
	return inventory
}

// everything returns the records that callers made, as a request would find them now.
func (s *Subscription) everything() []*record {
	s.cloud.settle()
	return slices.DeleteFunc(s.under(heading{below: s.scope().key()}), func(r *record) bool { return r.Notes.Sample })
}
