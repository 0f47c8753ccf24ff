package engine

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/capstan-infra/capstan/internal/lists"
)

// mintLength is the part of a claim that tells which management cluster minted it.
const mintLength = 8

// HandoverAnnotation, on the namespace kube-system, says when a management cluster last gave a cluster away. It is part
// of the mint, so what was claimed before then counts as another management cluster's.
const HandoverAnnotation = "capstan.infra/handed-over"

// Trace is a living resource that carries an object's name.
type Trace struct {
	// Claim is empty for a resource that an earlier controller made for the object.
	Claim   string
	Key, ID string
	// Inherited is set if the tags tell that the resource was there before the claim.
	Inherited bool
}

// Claimant is an object that has no ledger.
type Claimant struct {
	// Owner is its kind, namespace and name.
	Owner string
	// Mint identifies its management cluster.
	Mint string
	// Provisioned means that it is known to have had resources.
	Provisioned bool
	// Inherited means that an earlier controller had finished its work on it.
	Inherited bool
	// Holding means that it shows changes which its lost ledger held.
	Holding bool
	// Doubt is how much longer reads may show what an earlier object of its name has deleted.
	Doubt time.Duration
	// DryRun means that the claim is never stored. A new one is then the same each time, and so is all that follows from it.
	DryRun bool
}

// Claim returns the ledger that the traces show the object to have lost, or else a new one.
//
// Another management cluster may have an object of the same name in the same account. Taking its resources would be
// theft, and ignoring them might double our own, so where the object shows no past the user decides.
func (c Claimant) Claim(traces []Trace) (*Ledger, error) {
	mint := Digest(c.Mint)[:mintLength]
	claims := claimsIn(traces)
	if local := slices.DeleteFunc(slices.Clone(claims), func(claim string) bool { return !strings.HasPrefix(claim, mint) }); len(local) > 0 {
		claims = local
	} else if len(claims) > 0 && !c.Provisioned {
		return nil, c.undecided("another management cluster made", claims, traces)
	}
	if len(claims) > 1 {
		return nil, c.undecided("more than one claim covers", claims, traces)
	}
	if len(claims) > 0 && c.Doubt > 0 && !c.Provisioned && !c.DryRun {
		return nil, Wait("resources of an earlier %s still show; they become this one's unless they turn out to be deleted", c.Owner).For(c.Doubt)
	}
	ledger := NewLedger(cmp.Or(append(claims, fmt.Sprintf("%s%x", mint, c.serial()))...), c.Owner)
	ledger.Hold.Open = c.Holding || c.Inherited && len(claims) == 0
	spent := int(time.Now().Unix()) // above any attempt that the lost ledger can have counted
	for _, t := range traces {
		_, again := ledger.Resources[t.Key]
		switch {
		case t.Claim == "" && !again:
			ledger.Resources[t.Key] = Record{ID: t.ID, Seen: true, Inherited: true}
		case t.Claim == ledger.Claim && !again:
			ledger.Resources[t.Key] = Record{ID: t.ID, Seen: true, Attempt: spent, Inherited: t.Inherited}
		case t.Claim == ledger.Claim:
			ledger.Resources[t.Key] = Record{Attempt: spent} // Among twins, the ID in the spec decides.
		}
	}
	return ledger, nil
}

// serial returns the part of a new claim that tells it from all others.
func (c Claimant) serial() [8]byte {
	serial := sha256.Sum256([]byte(c.Owner))
	if !c.DryRun {
		_, _ = rand.Read(serial[:]) // It never fails.
	}
	return [8]byte(serial[:])
}

func claimsIn(traces []Trace) []string {
	var claims []string
	for _, t := range traces {
		claims = append(claims, t.Claim)
	}
	return lists.Without(lists.Set(claims), []string{""})
}

func (c Claimant) undecided(who string, claims []string, traces []Trace) error {
	var ids []string
	for _, t := range traces {
		ids = append(ids, t.ID)
	}
	return Block(ReasonClaimed, "%s resources in the name of %s (%s; claim %s). If they are this object's, annotate it with %s='%s'; if not, use another name",
		who, c.Owner, Some(lists.Set(ids)), Some(claims), LedgerAnnotation, NewLedger(claims[0], c.Owner))
}
