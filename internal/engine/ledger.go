package engine

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"
)

// LedgerAnnotation is where an object keeps its Ledger. Unlike status and the UID, an annotation survives
// `clusterctl move` and a restore from backup.
const LedgerAnnotation = "capstan.infra/claim"

const ledgerVersion = 1

// Ledger is an object's claim, and all that the engine must remember about the object's resources.
type Ledger struct {
	Version int `json:"version"`
	// Claim is a random ID that every resource of the object carries.
	Claim string `json:"id"`
	// Owner is the object's kind, namespace and name, so that a copy under another name does not inherit the claim.
	Owner string `json:"owner"`
	// Place says where the resources are, so that they can be deleted when related objects are gone.
	Place Place `json:"place,omitzero"`
	// Retired counts the attempts that are over for good. A new attempt takes the next number, and so a new token.
	Retired   int               `json:"retired,omitempty"`
	Resources map[string]Record `json:"resources,omitempty"`
	Hold      Hold              `json:"hold,omitzero"`
}

// Place is a cluster in a region, and the identity that reaches it.
type Place struct {
	Cluster  string `json:"cluster,omitempty"`
	Region   string `json:"region,omitempty"`
	Identity string `json:"identity,omitempty"`
	// Account is the cloud account that the identity led to, if that is known.
	Account string `json:"account,omitempty"`
	// Cloud and Group are an Azure environment and resource group.
	Cloud string `json:"cloud,omitempty"`
	Group string `json:"group,omitempty"`
}

// Record is what is known about one resource.
type Record struct {
	ID string `json:"id,omitempty"`
	// Attempt numbers the create that is under way, or that made the resource.
	Attempt int `json:"attempt,omitempty"`
	// Choice holds what was decided for the attempt, so that a retry is the same request.
	Choice json.RawMessage `json:"choice,omitempty"`
	// Refusals counts the attempts in a row that were proven refused for lack of capacity, so that the next can go elsewhere.
	Refusals int `json:"refusals,omitempty"`
	// Open is set from before a create is sent until its outcome is known.
	Open bool `json:"open,omitempty"`
	// Retried is set once the attempt has been sent again, so that one try may land after another has succeeded.
	Retried bool `json:"retried,omitempty"`
	// Doubted is when the resource was first missed although it may exist.
	Doubted time.Time `json:"doubted,omitzero"`
	// Unanswered is when an update last got no clear answer. No mark is forgotten while that may still land.
	Unanswered time.Time `json:"unanswered,omitzero"`
	// Created is when a create was first known to have taken effect.
	Created time.Time `json:"created,omitzero"`
	// Seen is set once a read has shown the resource.
	Seen  bool `json:"seen,omitempty"`
	Ready bool `json:"ready,omitempty"`
	// Inherited marks a resource that Capstan found and did not make.
	Inherited bool     `json:"inherited,omitempty"`
	Marks     []string `json:"marks,omitempty"`
	Memo      string   `json:"memo,omitempty"`
}

// MayExist reports whether the resource was made or found, or a create for it may have taken effect.
func (r Record) MayExist() bool { return r.ID != "" || r.Open }

// NewLedger returns a ledger without resources.
func NewLedger(claim, owner string) *Ledger {
	return &Ledger{Version: ledgerVersion, Claim: claim, Owner: owner, Resources: map[string]Record{}}
}

// ParseLedger reads the value of LedgerAnnotation.
func ParseLedger(value string) (*Ledger, error) {
	ledger := &Ledger{}
	err := json.Unmarshal([]byte(value), ledger)
	if err == nil {
		_, err = json.Marshal(ledger) // Some times can be read and not written.
	}
	if err != nil {
		return nil, fmt.Errorf("annotation %s is damaged (%w); remove it, and it is rebuilt from the cloud's tags", LedgerAnnotation, err)
	}
	if ledger.Version > ledgerVersion {
		return nil, fmt.Errorf("annotation %s has format %d, and this release reads up to %d; upgrade Capstan", LedgerAnnotation, ledger.Version, ledgerVersion)
	}
	if ledger.Claim == "" || ledger.Owner == "" {
		return nil, fmt.Errorf("annotation %s lacks its id or owner; remove it, and it is rebuilt from the cloud's tags", LedgerAnnotation)
	}
	ledger.Version = ledgerVersion
	if ledger.Resources == nil {
		ledger.Resources = map[string]Record{}
	}
	return ledger, nil
}

// Holder returns the cloud account that holds the resources. It returns nothing if there are none, or no ledger.
func (l *Ledger) Holder() string {
	if l == nil || !slices.ContainsFunc(slices.Collect(maps.Values(l.Resources)), Record.MayExist) {
		return ""
	}
	return l.Place.Account
}

// Settled reports whether there are resources, and all were ready when last seen.
func (l *Ledger) Settled() bool {
	return l != nil && len(l.Resources) > 0 && !slices.ContainsFunc(slices.Collect(maps.Values(l.Resources)), func(r Record) bool { return !r.Ready })
}

// Keys returns the keys of the resources, in order.
func (l *Ledger) Keys() []string { return slices.Sorted(maps.Keys(l.Resources)) }

// String returns the value for LedgerAnnotation. Equal ledgers give equal values.
func (l *Ledger) String() string { return string(JSON(l)) }

// Chosen returns what was decided for the record's attempt.
func Chosen[C any](r Record) (C, error) {
	var choice C
	if err := json.Unmarshal(r.Choice, &choice); err != nil {
		return choice, Block("", "annotation %s holds a damaged choice: %w", LedgerAnnotation, err)
	}
	return choice, nil
}
