package home

import (
	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/engine"
)

// ReportDeletion gives the failures of a deletion the reason that CAPZ's users act on.
func ReportDeletion(outcomes []engine.Outcome) {
	for _, o := range outcomes {
		if o.Err != nil && o.Err.Class.NeedsUser() && o.Err.Reason != engine.ReasonInUse {
			o.Err.Reason = infrav1.DeletionFailedReason
		}
	}
}
