package controller

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// draft is an object as one pass edits it. It makes all of the pass's writes, and none that would change nothing.
type draft[O Object] struct {
	client client.Client
	memory *memory
	obj    O
	// stored is the object as the API server has it, as far as this pass knows.
	stored O
	// err is the failure of a ledger write. It ends the pass.
	err error
}

func newDraft[O Object](c client.Client, m *memory, obj O) *draft[O] {
	return &draft[O]{client: c, memory: m, obj: obj, stored: clone(obj)}
}

func clone[O Object](obj O) O { return obj.DeepCopyObject().(O) }

// hold stores the claim and the finalizer, under a resourceVersion check so that a stale cache cannot mint two claims.
func (d *draft[O]) hold(ctx context.Context, ledger *engine.Ledger, finalizer string) error {
	setLedger(d.obj, ledger.String())
	controllerutil.AddFinalizer(d.obj, finalizer)
	d.err = d.commitEdits(ctx)
	return d.err
}

// saveLedger replaces the ledger if it is still the one that this pass knows. Edits to anything else do not get in its way.
func (d *draft[O]) saveLedger(ctx context.Context, ledger string) error {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value string `json:"value"`
	}
	path := "/metadata/annotations/" + strings.ReplaceAll(engine.LedgerAnnotation, "/", "~1")
	patch, err := json.Marshal([]operation{
		{"test", "/metadata/uid", string(d.stored.GetUID())},
		{"test", path, d.stored.GetAnnotations()[engine.LedgerAnnotation]},
		{"replace", path, ledger},
	})
	if err != nil {
		return err
	}
	reply := clone(d.stored)
	if d.err = d.client.Patch(ctx, reply, client.RawPatch(types.JSONPatchType, patch)); isFailedTest(d.err) {
		d.err = apierrors.NewConflict(schema.GroupResource{}, reply.GetName(), errors.New("its ledger has changed"))
	}
	if d.err != nil {
		return d.err
	}
	d.remember(reply)
	setLedger(d.stored, ledger)
	setLedger(d.obj, ledger)
	// After another's edit, the old version makes this pass's own edits fail, as they should.
	if reply.GetGeneration() == d.stored.GetGeneration() && sameMetadata(reply, d.stored) {
		d.advance(reply)
	}
	return nil
}

// isFailedTest tells a JSON patch whose test failed from one that validation refused: both are "invalid", but only the
// second names fields.
func isFailedTest(err error) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsInvalid(err) && (status.ErrStatus.Details == nil || len(status.ErrStatus.Details.Causes) == 0)
}

func sameMetadata(a, b client.Object) bool {
	return maps.Equal(a.GetAnnotations(), b.GetAnnotations()) && lists.SameSet(a.GetFinalizers(), b.GetFinalizers())
}

// commit stores the pass's edits, and then its status.
func (d *draft[O]) commit(ctx context.Context) error {
	if err := d.commitEdits(ctx); err != nil {
		return err
	}
	changes, err := d.changes()
	if err != nil || changes.Status == nil {
		return err
	}
	reply := clone(d.stored)
	err = d.client.Status().Patch(ctx, reply, mergePatch(sections{Metadata: d.withVersion(nil), Status: changes.Status}))
	d.remember(reply)
	return err
}

// commitEdits stores what changed in metadata and spec.
func (d *draft[O]) commitEdits(ctx context.Context) error {
	changes, err := d.changes()
	if err != nil || changes.Metadata == nil && changes.Spec == nil {
		return err
	}
	d.memory.edit(d.obj, func(n *note) { n.overwritten = d.stored.GetResourceVersion() })
	reply := clone(d.stored)
	if err := d.client.Patch(ctx, reply, mergePatch(sections{Metadata: d.withVersion(changes.Metadata), Spec: changes.Spec})); err != nil {
		return err
	}
	d.remember(reply)
	d.stored.SetAnnotations(maps.Clone(d.obj.GetAnnotations()))
	d.stored.SetFinalizers(reply.GetFinalizers())
	d.advance(reply)
	return nil
}

// sections are the parts of a merge patch.
type sections struct {
	Metadata map[string]json.RawMessage `json:"metadata,omitempty"`
	Spec     json.RawMessage            `json:"spec,omitempty"`
	Status   json.RawMessage            `json:"status,omitempty"`
}

func (d *draft[O]) changes() (changes sections, err error) {
	before, after := engine.JSON(d.stored), engine.JSON(d.obj)
	if bytes.Equal(before, after) { // Most passes change nothing, and a patch is dear.
		return changes, nil
	}
	patch, err := jsonpatch.CreateMergePatch(before, after)
	if err == nil {
		err = json.Unmarshal(patch, &changes)
	}
	return changes, err
}

func (d *draft[O]) withVersion(metadata map[string]json.RawMessage) map[string]json.RawMessage {
	all := map[string]json.RawMessage{"resourceVersion": engine.JSON(d.stored.GetResourceVersion())}
	maps.Copy(all, metadata)
	return all
}

func mergePatch(s sections) client.Patch {
	return client.RawPatch(types.MergePatchType, engine.JSON(s))
}

func (d *draft[O]) advance(reply O) {
	for _, obj := range []O{d.stored, d.obj} {
		obj.SetResourceVersion(reply.GetResourceVersion())
		obj.SetGeneration(reply.GetGeneration())
	}
}

func (d *draft[O]) remember(reply O) {
	d.memory.edit(reply, func(n *note) { n.written = reply.GetResourceVersion() })
}

func setLedger(obj client.Object, ledger string) { SetAnnotation(obj, engine.LedgerAnnotation, ledger) }
