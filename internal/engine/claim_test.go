package engine

import (
	"strings"
	"testing"
	"time"
)

func TestClaim(t *testing.T) {
	mintedBy := func(mint string) string {
		ledger, _ := Claimant{Owner: "Toy/ns/a", Mint: mint}.Claim(nil)
		return ledger.Claim
	}
	here, alsoHere, there := mintedBy("here"), mintedBy("here"), mintedBy("there")
	trace := func(claim, id string) Trace { return Trace{Claim: claim, Key: "vpc", ID: id} }
	for name, c := range map[string]struct {
		traces      []Trace
		provisioned bool
		claim, id   string // an empty claim means a new one
		refusal     string
	}{
		"a new object gets a new claim":               {},
		"a lost claim is recovered":                   {traces: []Trace{trace(here, "a")}, claim: here, id: "a"},
		"another plane's resources are not taken":     {traces: []Trace{trace(there, "a")}, refusal: there},
		"a moved object recovers its claim":           {traces: []Trace{trace(there, "a")}, provisioned: true, claim: there, id: "a"},
		"our own claim wins over another plane's":     {traces: []Trace{trace(there, "a"), trace(here, "b")}, claim: here, id: "b"},
		"two claims of our own are left to the user":  {traces: []Trace{trace(here, "a"), trace(alsoHere, "b")}, refusal: "a, b"},
		"between twins the first pass decides":        {traces: []Trace{trace(here, "a"), trace(here, "b")}, claim: here},
		"an earlier controller's resource is adopted": {traces: []Trace{trace("", "a")}, id: "a"},
	} {
		t.Run(name, func(t *testing.T) {
			ledger, err := Claimant{Owner: "Toy/ns/a", Mint: "here", Provisioned: c.provisioned}.Claim(c.traces)
			if c.refusal != "" {
				if !HasReason(err, ReasonClaimed) || !strings.Contains(err.Error(), c.refusal) {
					t.Fatalf("got %v, want a refusal that names %s", err, c.refusal)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			fresh := ledger.Claim != "" && ledger.Claim != here && ledger.Claim != there
			if ledger.Claim != c.claim && (c.claim != "" || !fresh) || ledger.Resources["vpc"].ID != c.id {
				t.Errorf("got %s", ledger)
			}
		})
	}
}

func TestANewObjectDoubtsWhatItsPredecessorLeft(t *testing.T) {
	young := Claimant{Owner: "Toy/ns/a", Mint: "here", Doubt: time.Second}
	earlier, err := young.Claim(nil)
	if err != nil {
		t.Fatal(err)
	}
	left := []Trace{{Claim: earlier.Claim, Key: "vpc", ID: "a"}}
	if _, err := young.Claim(left); err == nil || Classify(err).Class != Waiting || Classify(err).After != young.Doubt {
		t.Errorf("got %v, want a wait", err)
	}
	young.Provisioned = true
	if ledger, err := young.Claim(left); err != nil || ledger.Claim != earlier.Claim {
		t.Errorf("one with a past got %v, %v", ledger, err)
	}
}

func TestLedgerFormat(t *testing.T) {
	// Users have this stored. It must open, whole, in every later release.
	const stored = `{"version":1,"id":"c","owner":"Toy/ns/a","place":{"cluster":"a","region":"r","identity":"i"},"retired":2,"resources":{` +
		`"a":{"id":"x","attempt":3,"choice":{"image":"i"},"created":"2026-01-02T03:04:05Z","seen":true,"ready":true,"inherited":true,"marks":["m"],"memo":"n"},` +
		`"b":{"attempt":3,"open":true,"doubted":"2026-01-02T03:04:05Z"}}}`
	if ledger, err := ParseLedger(stored); err != nil || ledger.String() != stored {
		t.Errorf("got %s, %v", ledger, err)
	}
	for value, want := range map[string]string{`{"version":2,"id":"c","owner":"o"}`: "upgrade", `{"id":`: "damaged", `{}`: "lacks"} {
		if _, err := ParseLedger(value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", value, err, want)
		}
	}
}
