package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	azurev1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/aws/standalone/kinds"
	"github.com/capstan-infra/capstan/internal/cli/tree"
)

const refreshInterval = 400 * time.Millisecond

// treeKinds are read in this order. Cluster is last, so that a Cluster that is created meanwhile is seen by the time
// that its Machines are.
var treeKinds = []schema.GroupVersionKind{
	infrav1.GroupVersion.WithKind("AWSCluster"),
	infrav1.GroupVersion.WithKind("AWSMachine"),
	infrav1.GroupVersion.WithKind("AWSMachinePool"),
	azurev1.GroupVersion.WithKind("AzureCluster"),
	azurev1.GroupVersion.WithKind("AzureMachine"),
	azurev1.GroupVersion.WithKind("AzureMachinePoolMachine"),
	azurev1.GroupVersion.WithKind("AzureMachinePool"),
	clusterv1.GroupVersion.WithKind("Machine"),
	clusterv1.GroupVersion.WithKind("MachineSet"),
	clusterv1.GroupVersion.WithKind("MachineDeployment"),
	clusterv1.GroupVersion.WithKind("MachinePool"),
	clusterv1.GroupVersion.WithKind("Cluster"),
}

// standaloneKinds start with AdoptedResource, so that the object which one has made is seen too.
func standaloneKinds() []schema.GroupVersionKind {
	all := []schema.GroupVersionKind{services.GroupVersion.WithKind("AdoptedResource")}
	for _, name := range kinds.All.Names() {
		all = append(all, ec2v1.GroupVersion.WithKind(name))
	}
	return all
}

// step looks at the tree, may act on it, and reports whether the wait is over.
type step func(context.Context, []*tree.Node) (done bool, err error)

// watch shows the tree until next is done. On a timeout its error opens with failure and lists what is blocked.
func (l *local) watch(ctx context.Context, failure string, next step) error {
	view := l.newView()
	defer view.Close()
	for started := time.Now(); ; {
		roots, err := l.readTree(ctx)
		if err != nil {
			return err
		}
		view.Show(roots)
		if done, err := next(ctx, roots); done || (err != nil && !apierrors.IsConflict(err)) {
			return err
		}
		if l.timeout > 0 && time.Since(started) >= l.timeout {
			return l.withLog(fmt.Errorf("timed out after %s; %s:\n  %s",
				l.timeout, failure, strings.Join(tree.Blockers(roots), "\n  ")))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-l.plane.Failed():
			return l.withLog(err)
		case <-time.After(refreshInterval):
		}
	}
}

func (l *local) newView() tree.View {
	file, ok := l.out.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return tree.NewLog(l.out)
	}
	return tree.NewScreen(file, func() tree.Size {
		width, height, err := term.GetSize(int(file.Fd()))
		if err != nil || width == 0 || height == 0 {
			return tree.Size{Width: 80, Height: 24}
		}
		return tree.Size{Width: width, Height: height}
	})
}

// readTree asks the API server and no cache, so that "done" is never judged on objects from before the apply.
func (l *local) readTree(ctx context.Context) ([]*tree.Node, error) {
	objects, err := l.list(ctx, append(standaloneKinds(), treeKinds...))
	if err != nil {
		return nil, err
	}
	return tree.Build(objects)
}

func (l *local) list(ctx context.Context, wanted []schema.GroupVersionKind) ([]unstructured.Unstructured, error) {
	var objects []unstructured.Unstructured
	for _, kind := range wanted {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List")) // The client would misread ManagedPrefixList.
		if err := l.client.List(ctx, &list); err != nil {
			return nil, fmt.Errorf("cannot list %s objects: %w", kind.Kind, err)
		}
		objects = append(objects, list.Items...)
	}
	return objects, nil
}
