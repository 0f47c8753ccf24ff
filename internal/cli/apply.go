package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/cli/input"
)

const (
	fieldOwner   = "capstan-up"
	applyWorkers = 16
)

// apply sends the documents by server-side apply, which leaves alone the fields that controllers have written.
// All but Namespaces are tried as a dry run first, so that one bad document does not leave half a cluster running.
func apply(ctx context.Context, config *rest.Config, documents []input.Document, out io.Writer) error {
	config = rest.CopyConfig(config)
	config.WarningHandlerWithContext = warningCollector{}
	c, err := client.New(config, client.Options{})
	if err != nil {
		return err
	}
	var namespaces, others []input.Document
	for _, document := range documents {
		if document.Object.GetAPIVersion() == "v1" && document.Object.GetKind() == "Namespace" {
			namespaces = append(namespaces, document)
		} else {
			others = append(others, document)
		}
	}
	if err := applyAll(ctx, c, namespaces, out); err != nil {
		return err
	}
	if err := applyAll(ctx, client.NewDryRunClient(c), others, io.Discard); err != nil {
		return err
	}
	return applyAll(ctx, c, others, out)
}

// applyAll works in parallel, since the API server delays each create of a newly installed kind by two seconds.
// It reports warnings and errors in the order of the documents.
func applyAll(ctx context.Context, c client.Client, documents []input.Document, out io.Writer) error {
	errs := make([]error, len(documents))
	warnings := make([][]string, len(documents))
	var group errgroup.Group
	group.SetLimit(applyWorkers)
	for i, document := range documents {
		group.Go(func() error {
			if err := applyOne(context.WithValue(ctx, warningsKey{}, &warnings[i]), c, document); err != nil {
				errs[i] = fmt.Errorf("%s: %w", document, err)
			}
			return nil
		})
	}
	_ = group.Wait()
	for i, document := range documents {
		for _, warning := range warnings[i] {
			say(out, "Warning: %s: %s", document, warning)
		}
	}
	return errors.Join(errs...)
}

func applyOne(ctx context.Context, c client.Client, document input.Document) error {
	object := document.Object.DeepCopy()
	namespaced, err := c.IsObjectNamespaced(object)
	if meta.IsNoMatchError(err) {
		return fmt.Errorf("this plane has no kind %s in %s; check kind and apiVersion", object.GetKind(), object.GetAPIVersion())
	}
	if err != nil {
		return err
	}
	if namespaced && object.GetNamespace() == "" {
		object.SetNamespace(metav1.NamespaceDefault)
	}
	body, err := object.MarshalJSON()
	if err != nil {
		return err
	}
	// Client.Apply has no option for strict validation.
	err = c.Patch(ctx, object, client.RawPatch(types.ApplyPatchType, body),
		client.FieldOwner(fieldOwner), client.ForceOwnership, client.FieldValidation(metav1.FieldValidationStrict))
	if err == nil && object.GetDeletionTimestamp() != nil {
		return errors.New("it is still being deleted; let 'capstan down' finish first")
	}
	return err
}

type warningsKey struct{}

// warningCollector appends admission warnings to the list in the request's context.
type warningCollector struct{}

func (warningCollector) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if list, ok := ctx.Value(warningsKey{}).(*[]string); ok {
		*list = append(*list, text)
	}
}
