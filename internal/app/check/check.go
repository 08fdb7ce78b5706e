// Package check gathers from git the facts that the gate judges: of the commit being
// made, of uncommitted work, or of a range. The number of git processes that it starts
// does not depend on the size of any of them.
package check

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/index/gitlog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// Progress is told how far a long step has got. It may be nil.
type Progress = func(done, total int)

// session is what the judging of one or many commits shares.
type session struct {
	repo    Repo
	project *project.Project // nil for a range, which needs no work tree
	objects *git.Objects
	// fallback gives the policy of a commit with no settings file.
	fallback func() (*gate.Policy, error)
	// base, if set, is the settings where the changes are to land.
	base *gate.Policy
	// like, if set, gives a version of the log's main file that spares parsing all of the first one.
	like func() *entry.File

	states  map[string]state          // by commit
	parsed  map[string]settings       // by the id of the settings file
	readers map[string]*gitlog.Reader // by the name of the log
	indexes map[string]*fixes         // by the settings that say what is code
	depth   fixindex.Depth
	linted  *entry.File // the last version of the main file to pass lint

	// tips are the ends of a range. Bases are the parents of the judged commits, and
	// unmerged is what a rebase could rewrite from there down.
	tips, bases []string
	unmerged    []gate.Stored
}

// newSession starts git's reader of objects. Close the session when done.
func newSession(ctx context.Context, repo Repo) (*session, error) {
	objects, err := repo.Objects(ctx)
	return &session{
		repo: repo, objects: objects, states: map[string]state{}, parsed: map[string]settings{},
		readers: map[string]*gitlog.Reader{}, indexes: map[string]*fixes{},
	}, err
}

// openSession is newSession for a project's work tree.
func openSession(ctx context.Context, p *project.Project, progress Progress) (*session, error) {
	common, err := p.CommonDir()
	if err != nil {
		return nil, err
	}
	s, err := newSession(ctx, Repo{Repo: p.Git, CommonDir: common, Progress: progress, LogFile: p.NamedLog})
	s.project = p
	s.fallback = sync.OnceValues(func() (*gate.Policy, error) { return untrackedPolicy(ctx, p) })
	return s, err
}

func (s *session) close() {
	for _, x := range s.indexes {
		x.Close()
	}
	s.objects.Close()
}

// source is a change as the index, the work tree or a commit has it.
type source struct {
	// known holds the facts that need no gathering, such as the stage and the message.
	known   gate.Commit
	parents []string
	changes []git.Change
	// merged are the changes from each parent after the first.
	merged [][]git.Change
	// head is set for a change on top of HEAD, and id for one that is committed.
	head *git.Commit
	id   string
	// ready is what was read ahead of time.
	ready contents
	// untracked is asked where git has no log. It gives the settings that go with a log
	// which is not committed, and that log if git ignores it. It gives nil if none is expected.
	untracked func() (*Private, error)
}

// contents is the part of a change's files that was read ahead of time.
type contents struct {
	logFiles map[git.Blob]*entry.File
	changes  []gate.Change
	edits    []gate.Edit // of those changes
}

// judge gives the gate's verdict on a change.
func (s *session) judge(ctx context.Context, src source) (gate.Verdict, error) {
	look := &lookups{ctx: ctx, session: s, stage: src.known.Stage, ready: src.ready}
	c, policy, err := s.facts(ctx, src, look)
	if err != nil {
		return gate.Verdict{}, err
	}
	v := gate.Judge(c, policy)
	s.linted = cmp.Or(v.Linted, s.linted)
	return v, look.err
}

// facts builds all that the gate knows of a change, wherever that comes from, and finds its own settings.
func (s *session) facts(ctx context.Context, src source, look *lookups) (c *gate.Commit, policy *gate.Policy, err error) {
	c = &src.known
	c.Changes, c.Linted, c.Repo = gateChanges(src.changes), s.linted, look
	if c.Stage == gate.Uncommitted {
		// The work tree comes with its log, and no rule on uncommitted work asks for the parents'.
		c.Parents, policy = make([]gate.Parent, len(src.parents)), s.project.Config.Policy()
	} else if policy, err = s.fillLogs(c, src); err != nil {
		return nil, nil, err
	}
	code := c.Stage == gate.Uncommitted
	strictest := policy
	if s.base != nil && s.base.StricterThan(&policy.Settings) {
		c.Base, strictest = &s.base.Settings, s.base
	}
	for i, id := range src.parents {
		c.Parents[i].ID, c.Parents[i].Changes = id, c.Changes
		if i > 0 && i <= len(src.merged) {
			c.Parents[i].Changes = gateChanges(src.merged[i-1])
		}
		code = code || strictest.ChangesCode(c.Parents[i].Changes)
	}
	c.Shallow = len(src.parents) > 1 && len(s.shallow()) > 0
	if !code || strictest.Gate.Undo == "off" || len(src.parents) == 0 || (len(c.Log) == 0 && !c.ExpectsLog) {
		return c, policy, nil
	}
	if look.fixes, err = s.fixesFor(ctx, strictest, src); err != nil {
		return nil, nil, err
	}
	c.MissingHistory = look.fixes.missing
	if !look.fixes.Empty() {
		c.Fixes = look
	}
	return c, policy, nil
}

// fillLogs gives a commit its log, and its parents theirs and their settings. It returns the commit's own.
func (s *session) fillLogs(c *gate.Commit, src source) (*gate.Policy, error) {
	var first state
	for i, id := range src.parents {
		parent, err := s.stateOf(id)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			first = parent
		}
		first.adopted = first.adopted || parent.adopted
		c.Parents = append(c.Parents, parent.parent(id))
	}
	now, err := s.stateAfter(first, src)
	if err != nil {
		return nil, err
	}
	if src.id != "" {
		s.states[src.id] = now
	} else if now.broken != nil {
		return nil, now.broken
	}
	c.Log, c.ExpectsLog = now.log, now.adopted
	if now.adopted {
		return now.policy, nil
	}
	private, err := src.untracked()
	if private == nil {
		return now.policy, err
	}
	c.Log, c.ExpectsLog, c.Unversioned = private.Log, true, private.Log != nil
	for i := range c.Parents {
		c.Parents[i].Log = c.Log
	}
	if now.tracked {
		return now.policy, nil
	}
	return private.Config.Policy(), nil
}

// shallow lists the commits at which a shallow clone's history is cut.
func (s *session) shallow() []string {
	data, _ := safefile.Dir(s.repo.CommonDir).Read("shallow", 64<<20) // absent in a full clone
	return strings.Fields(string(data))
}

func gateChanges(changes []git.Change) []gate.Change {
	list := make([]gate.Change, len(changes))
	for i, c := range changes {
		list[i] = gate.Change(c)
	}
	return list
}

func gitChanges(changes []gate.Change) []git.Change {
	list := make([]git.Change, len(changes))
	for i, c := range changes {
		list[i] = git.Change(c)
	}
	return list
}
