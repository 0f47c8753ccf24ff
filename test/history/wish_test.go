package history_test

import (
	"fmt"
	"strings"
	"text/template"

	"github.com/capstan-infra/capstan/config"
	"github.com/capstan-infra/capstan/test/harness/stage"
)

// subject is a set of manifests: a file in testdata, which may have a variant.
type subject struct {
	provider config.Provider
	file     string
	variant  bool
}

func (s subject) String() string { return fmt.Sprintf("%s, variant %t", s.file, s.variant) }

var subjects = []subject{
	{config.AWS, "aws.yaml", false}, {config.Azure, "azure.yaml", false}, {config.EC2, "ec2.yaml", false},
	{config.AWS, "aws.yaml", true}, {config.Azure, "azure.yaml", true}, {config.EC2, "ec2.yaml", true},
	{config.EC2, "ec2-links.yaml", false},
}

// targets are the base and its members. The intruder wants a resource that belongs to another management cluster.
var targets = [...]string{"demo", "first", "second", "pool", intruder}

const intruder = "intruder"

// wish is what the user wants.
type wish struct {
	exists [len(targets)]bool
	// lives count the times that each target was deleted.
	lives         [len(targets)]int
	edition, size int
	paused        bool
}

// after returns the wish that a step leaves.
func (w wish) after(s step) wish {
	switch target := s.pick % len(targets); s.verb {
	case create:
		w.exists[0], w.exists[target] = true, true
	case remove:
		w.exists[target] = false
		w.lives[target]++
	case recreate:
		w.lives[target]++
	case edit:
		w.edition = (w.edition + 1 + s.pick%2) % 3
	case scale:
		w.size = (w.size + 1 + s.pick%2) % 3
	case pause:
		w.paused = !w.paused
	}
	return w
}

// outcome returns the wish without what should leave no trace in the cloud.
func (w wish) outcome() wish {
	if !w.exists[0] {
		return wish{}
	}
	if w.exists[4] = false; !w.exists[3] {
		w.size = 0
	}
	return wish{exists: w.exists, edition: w.edition, size: w.size}
}

// part is a target as the templates see it.
type part struct {
	Cloud, Name, Life string
	Edition, Size     int
	Paused            bool
}

// scene is all that the templates see.
type scene struct {
	Base, Pool *part
	Machines   []part
	Variant    bool
	// Foreign is the resource that the intruder wants, and Image one to launch.
	Foreign, Image string
	// Network and Balancer are the user's, for the kinds that cannot refer to an object.
	Network, Balancer string
}

var templates = template.Must(template.New("").Funcs(template.FuncMap{"sshKey": stage.SSHPublicKey}).ParseGlob("testdata/*.yaml"))

// objects completes the scene, and returns its manifests.
func (s subject) objects(w wish, sc scene) ([]*stage.Object, error) {
	sc.Variant = s.variant
	for i, name := range targets {
		p := part{
			Cloud: map[config.Provider]string{config.AWS: "AWS", config.Azure: "Azure"}[s.provider], Name: name,
			Life: fmt.Sprintf("%d.%d", w.lives[0], w.lives[i]), Edition: w.edition, Size: (w.size + 2) % 3, Paused: w.paused,
		}
		switch {
		case !w.exists[0] || !w.exists[i]:
		case i == 0:
			sc.Base = &p
		case name == "pool":
			sc.Pool = &p
		default:
			sc.Machines = append(sc.Machines, p)
		}
	}
	var manifest strings.Builder
	if err := templates.ExecuteTemplate(&manifest, s.file, sc); err != nil {
		return nil, err
	}
	return stage.Admit(manifest.String())
}
