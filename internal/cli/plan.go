package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/capstan-infra/capstan/internal/cli/display"
	"github.com/capstan-infra/capstan/internal/cli/findings"
	"github.com/capstan-infra/capstan/internal/cli/input"
	"github.com/capstan-infra/capstan/internal/cli/planview"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/internal/plan"
)

// exitChanges is the exit code of a plan that has some.
const exitChanges = 2

type planOptions struct {
	connectionOptions
	files            fileOptions
	destroy, sandbox bool
	output           string
}

func newPlan() *cobra.Command {
	var opts planOptions
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show what applying or deleting files would do to the cloud",
		Long: `Read the cloud, and the management cluster if there is one, and show what applying the files would
create, change and delete, which machines it would replace, and what each lookup finds. The
controllers' own code makes the plan, and nothing is written.

The exit code is 0 for no changes to the cloud, 2 for changes, and 1 if anything could not be planned.

` + cloudsHelp + "\n\n" + connectionHelp,
		Example: `  # Against an empty simulated cloud: no account, no cluster.
  capstan plan --sandbox --example aws

  # What an edit would do, and what a deletion would.
  capstan plan -f cluster.yaml
  capstan plan -f cluster.yaml --destroy

  # For a script, and for a pull request.
  capstan plan -f cluster.yaml -o json | jq .summary.machinesReplaced
  capstan plan -f cluster.yaml -o mermaid`,
		Args:              noFileArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return opts.run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	opts.files.addFlags(cmd)
	opts.addFlags(cmd)
	addOutputFlag(cmd, &opts.output, textOutput, jsonOutput, mermaidOutput)
	flags := cmd.Flags()
	flags.BoolVar(&opts.destroy, "destroy", false, "plan the deletion of the files' objects")
	flags.BoolVar(&opts.sandbox, "sandbox", false, "plan against an empty simulated AWS and Azure, and no management cluster")
	flags.Lookup("namespace").Usage = "put objects that name no namespace in the one of this `name`"
	flags.Lookup("all-namespaces").Usage = "look for affected objects in all namespaces, and not only in those of the files"
	return cmd
}

func (o planOptions) run(ctx context.Context, stdin io.Reader, out, notes io.Writer) error {
	if len(o.files.paths)+len(o.files.examples) == 0 {
		return errors.New("there is nothing to plan; give -f with a file or a folder, or --example")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	site, err := o.site(ctx)
	if err != nil {
		return err
	}
	documents, err := o.files.read(stdin, site.clouds.simulated(), notes)
	if err != nil {
		return errors.Join(err, o.printUnread(out, err))
	}
	progress := display.StartProgress(notes, "Planning")
	defer progress.Stop()
	made, err := o.plan(ctx, site, documents, progress)
	if progress.Stop(); err != nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if err := o.print(out, made); err != nil {
		return err
	}
	return verdictOn(made, notes)
}

func (o planOptions) plan(ctx context.Context, site planSite, documents []input.Document, progress *display.Progress) (plan.Plan, error) {
	request := plan.Request{
		Destroy: o.destroy, Namespace: cmp.Or(o.namespace, site.namespace, metav1.NamespaceDefault), AllNamespaces: o.allNamespaces,
		Cluster: site.cluster, Progress: progress.Step,
	}
	for _, document := range documents {
		request.Documents = append(request.Documents, plan.Document{Object: document.AsApplied(), File: document.File, Line: document.Line, Redact: document.Redact})
	}
	if site.clouds.simulated() && slices.ContainsFunc(documents, startsFromController) {
		request.Assumed = append(request.Assumed, openControllerIdentity())
	}
	var err error
	if request.Admitter, err = findings.Admitter(); err != nil {
		return plan.Plan{}, err
	}
	managers, assumptions := site.managers(ctx)
	request.Managers = managers
	made := plan.Make(ctx, request)
	made.Warnings = append(made.Warnings, likelySlips(ctx, documents, made.Errors)...)
	if o.sandbox && o.destroy {
		assumptions = append(assumptions, "the simulated cloud starts empty; to plan a deletion in a running sandbox, give its --dir in place of --sandbox")
	}
	for _, assumption := range assumptions {
		made.Notes = append(made.Notes, plan.Problem{Message: assumption})
	}
	return made, nil
}

// likelySlips returns what 'capstan validate' suggests for the references of the objects that could not be planned.
func likelySlips(ctx context.Context, documents []input.Document, failures []plan.Problem) (slips []plan.Problem) {
	if len(failures) == 0 {
		return nil
	}
	set, err := findings.AdmitSet(ctx, documents)
	if err != nil {
		return nil
	}
	admission := findings.In(set, documents)
	set.CheckReferences(true)
	for _, f := range lists.Without(findings.In(set, documents), admission) {
		at := slices.IndexFunc(failures, func(p plan.Problem) bool {
			return p.File == f.File && p.Object.Kind == f.Kind && p.Object.Name == f.Name
		})
		if at >= 0 && f.Fix != "" {
			slips = append(slips, plan.Problem{Object: failures[at].Object, File: f.File, Line: f.Line, Field: f.Field, Message: f.Message + "; " + f.Fix})
		}
	}
	return slips
}

// printUnread gives a script its JSON even if the files could not be read.
func (o planOptions) printUnread(out io.Writer, unread error) error {
	if o.output != jsonOutput {
		return nil
	}
	var errs []plan.Problem
	for _, f := range findings.Unread(unread) {
		errs = append(errs, plan.Problem{File: f.File, Line: f.Line, Field: f.Field, Message: f.Message})
	}
	return display.JSON(out, plan.Empty(o.destroy, errs...))
}

func (o planOptions) print(out io.Writer, made plan.Plan) (err error) {
	switch o.output {
	case jsonOutput:
		return display.JSON(out, made)
	case mermaidOutput:
		_, err = io.WriteString(out, planview.Mermaid(made))
	default:
		_, err = io.WriteString(out, planview.Text(made, display.PaletteOf(out)))
	}
	return err
}

// verdictOn prints a plan's warnings, and returns its errors or its exit code.
func verdictOn(made plan.Plan, notes io.Writer) error {
	for _, warning := range findingsFrom(made.Warnings, findings.Warning).Tidy() {
		display.Say(notes, "%s", warning.Text(display.PaletteOf(notes)))
	}
	var errs []error
	for _, failure := range findingsFrom(made.Errors, findings.Error).Tidy() {
		errs = append(errs, errors.New(failure.Text(false)))
	}
	switch {
	case len(errs) > 0:
		return fmt.Errorf("the plan has %s:\n%w", display.Count(len(errs), "error"), errors.Join(errs...))
	case made.Summary.Changes:
		return exitCode(exitChanges)
	default:
		return nil
	}
}

func findingsFrom(problems []plan.Problem, of findings.Severity) (all findings.List) {
	for _, p := range problems {
		all = append(all, findings.Finding{
			Severity: of, File: p.File, Line: p.Line, Kind: p.Object.Kind, Name: p.Object.Name, Field: cmp.Or(p.Field, p.Resource), Message: p.Message,
		})
	}
	return all
}
