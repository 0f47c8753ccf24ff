package adopt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/aws/standalone"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

const nameIt = "; give the ID to adopt it all the same"

// takeNamed takes the resources that the user named, unless that cannot work.
func (s *survey) takeNamed(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if err := s.open(ctx); err != nil {
		return err
	}
	named, err := s.read(ctx, ids)
	if err != nil {
		return err
	}
	for _, c := range named {
		switch obstacle := c.obstacle(); {
		case c.missing != nil:
			s.faults = append(s.faults, c.missing.Error())
		case s.isForeign(c):
			s.remark(c.id, "shared by "+c.ownerInWords()+", so the object only reads it")
			s.taken = append(s.taken, c)
		case obstacle != "":
			s.faults = append(s.faults, c.id+" is "+obstacle)
		default:
			s.take(c)
		}
	}
	return nil
}

// takeContents takes what is in the named VPCs, unless that is likely not meant.
func (s *survey) takeContents(ctx context.Context) error {
	s.Step("Looking into the VPC")
	named := lists.Each(s.taken, func(c candidate) string { return c.id })
	ids, err := s.contents(ctx, lists.Where(named, isVPC))
	if err != nil {
		return err
	}
	found, err := s.read(ctx, lists.Without(ids, named))
	if err != nil {
		return err
	}
	// Whoever takes a VPC from another tool means all that this tool has put in it.
	overruled := lists.Each(lists.Where(s.taken, func(c candidate) bool { return isVPC(c.id) }), func(c candidate) string { return managerOf(c.tags) })
	for _, c := range found {
		switch obstacle, manager := c.obstacle(), managerOf(c.tags); {
		case c.missing != nil:
			s.leaveOut(c.id, "gone, though AWS may list it for a while")
		case s.isForeign(c):
			s.leaveOut(c.id, "owned by "+c.ownerInWords()+"; give the ID for an object that only reads it")
		case obstacle != "":
			s.leaveOut(c.id, obstacle)
		case manager != "" && !slices.Contains(overruled, manager):
			s.leaveOut(c.id, "made by "+manager+nameIt)
		case c.stock != "" && !c.altered:
			s.leaveOut(c.id, c.stock+" has nothing added to it"+nameIt)
		default:
			s.take(c)
		}
	}
	return nil
}

func (s *survey) take(c candidate) {
	s.taken = append(s.taken, c)
	if manager := managerOf(c.tags); manager != "" {
		s.remark(c.id, "made by "+manager+"; see that it has let go before you apply, or each will undo the other's changes")
	}
	if c.altered {
		s.remark(c.id, c.stock+" has settings of its own, and is adopted with them; it goes only with its VPC")
	}
	if c.phase != engine.Ready {
		s.remark(c.id, c.state+"; the object is not synced until that is over")
	}
}

func (s *survey) isForeign(c candidate) bool { return c.owner != "" && c.owner != s.result.Account }

func (c candidate) ownerInWords() string {
	if strings.EqualFold(c.owner, "aws") {
		return "AWS"
	}
	return "account " + c.owner
}

// obstacle says why no object can manage the resource, and the way out. It continues "The resource is".
func (c candidate) obstacle() string {
	holder, group := standalone.TaggedHolder(c.tags), c.tags[resource.ScalingGroupTag]
	counted := lists.Where(c.tags.Keys(), func(key string) bool { return !strings.HasPrefix(key, "aws:") })
	switch {
	case c.phase == engine.Deleting:
		return c.state
	case holder != "":
		return "held by " + holder + "; its owner must release it first, as an object does that is deleted with the policy retain"
	case group != "":
		return "run by the Auto Scaling group " + group + "; detach it first"
	case c.service != "":
		return "managed by AWS for " + c.service + ", and cannot be changed"
	case len(counted) > standalone.MaxTags:
		return fmt.Sprintf("without room for Capstan's two tags; keep at most %d of its %d", standalone.MaxTags, len(counted))
	}
	return ""
}
