package controller

import "github.com/capstan-infra/capstan/internal/engine"

// NoteApplied keeps one of the annotations in which CAPA and CAPZ record what they last applied, so that going back to
// them stays possible. An empty record is written only over an earlier one.
func NoteApplied[V any](obj Object, annotation string, applied V, empty bool) {
	if _, had := obj.GetAnnotations()[annotation]; had || !empty {
		SetAnnotation(obj, annotation, string(engine.JSON(applied)))
	}
}
