// Package check gathers from git the facts that the gate judges: of the commit being
// made, of uncommitted work, or of a range. The number of git processes that it starts
// does not depend on the size of any of them.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/index/gitlog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// Progress is told how far a long step has got. It may be nil.
type Progress = func(done, total int)

// session is what the judging of one or many commits shares.
type session struct {
	repo    Repo
	project *project.Project // nil for a range, which needs no work tree
	policy  *gate.Policy
	objects *git.Objects
	logs    *gitlog.Reader
	fixes   *fixindex.Index
	offline bool // a partial clone could not fetch its fixes

	states map[string]state // by commit
	linted *entry.File      // the last version of the main file to pass lint

	// bases are the parents of the judged commits, and unmerged is what a rebase could rewrite below them.
	bases    []string
	unmerged []gate.Stored
}

// state is what a commit hands on to its children.
type state struct {
	log     entry.Log
	adopted bool // it, or one of its ancestors, has a log
}

func newSession(repo Repo, objects *git.Objects, policy *gate.Policy) *session {
	s := &session{repo: repo, policy: policy, objects: objects, states: map[string]state{}}
	s.logs = gitlog.NewReader(objects, policy.Log, project.StateIn(repo.CommonDir))
	s.fixes = fixindex.Open(repo.Repo, repo.CommonDir, policy)
	s.fixes.Progress = repo.Progress
	return s
}

// openSession starts a session on a project's work tree. Close it when done.
func openSession(ctx context.Context, p *project.Project, progress Progress) (*session, error) {
	common, err := p.CommonDir()
	if err != nil {
		return nil, err
	}
	objects, err := p.Git.Objects(ctx)
	if err != nil {
		return nil, err
	}
	s := newSession(Repo{Repo: p.Git, CommonDir: common, Progress: progress}, objects, p.Config.Policy())
	s.project = p
	return s, nil
}

func (s *session) close() {
	s.fixes.Close()
	s.objects.Close()
}

// source is a change as the index, the work tree or a commit has it.
type source struct {
	// known holds the facts that need no gathering, such as the stage and the message.
	known   gate.Commit
	parents []string
	changes []git.Change
	// head is set for a change on top of HEAD, and id for one that is committed.
	head *git.Commit
	id   string
	// ready is what was read ahead of time.
	ready contents
	// untracked is asked where git has no log. It gives one that git ignores, and says whether any is expected.
	untracked func() (log entry.Log, expected bool, err error)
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
	c, err := s.facts(ctx, src, look)
	if err != nil {
		return gate.Verdict{}, err
	}
	v := gate.Judge(c, s.policy)
	s.linted = cmp.Or(v.Linted, s.linted)
	return v, look.err
}

// facts builds all that the gate knows of a change, wherever that comes from.
func (s *session) facts(ctx context.Context, src source, look *lookups) (*gate.Commit, error) {
	c := src.known
	c.Changes, c.Linted, c.Repo = gateChanges(src.changes), s.linted, look
	for _, id := range src.parents {
		c.Parents = append(c.Parents, gate.Parent{ID: id})
	}
	// The work tree comes with its log, and no rule on uncommitted work asks for the parents'.
	if c.Stage != gate.Uncommitted {
		if err := s.fillLogs(&c, src); err != nil {
			return nil, err
		}
	}
	if s.policy.Gate.Undo == "off" || (c.Stage != gate.Uncommitted && !s.policy.ChangesCode(c.Changes)) {
		return &c, nil
	}
	if src.head != nil && src.head.ID != "" {
		err := s.fixes.ExtendTo(ctx, s.objects, src.head)
		// Being offline must not stop all work. A range, which extends the index itself, does fail.
		s.offline = errors.Is(err, fixindex.ErrUnfetched)
		if err != nil && !s.offline {
			return nil, fmt.Errorf("reading the fixes in history: %w", err)
		}
		c.MissingHistory = s.missingHistory()
	}
	if !s.fixes.Empty() {
		c.Fixes = look
	}
	return &c, nil
}

// fillLogs gives a commit its own log and its parents'.
func (s *session) fillLogs(c *gate.Commit, src source) error {
	var before entry.Log
	for i := range c.Parents {
		parent, err := s.stateOf(c.Parents[i].ID)
		if err != nil {
			return err
		}
		c.Parents[i].Log, c.ExpectsLog = parent.log, c.ExpectsLog || parent.adopted
		before = c.Parents[0].Log
	}
	var err error
	if c.Log, err = s.logs.After(before, src.changes, src.ready.logFiles); err != nil {
		return err
	}
	c.ExpectsLog = c.ExpectsLog || len(c.Log) > 0
	if src.id != "" {
		s.states[src.id] = state{c.Log, c.ExpectsLog}
	}
	if c.ExpectsLog {
		return nil
	}
	c.Log, c.ExpectsLog, err = src.untracked()
	c.Unversioned = c.Log != nil
	for i := range c.Parents {
		c.Parents[i].Log = c.Log
	}
	return err
}

func (s *session) stateOf(commit string) (state, error) {
	if known, ok := s.states[commit]; ok {
		return known, nil
	}
	log, err := s.logs.At(commit)
	if err != nil {
		return state{}, fmt.Errorf("reading the log of commit %.8s: %w", commit, err)
	}
	s.states[commit] = state{log, len(log) > 0}
	return s.states[commit], nil
}

// missingHistory says why the index of fixes may lack some.
func (s *session) missingHistory() string {
	switch {
	case s.offline:
		return fixindex.ErrUnfetched.Error()
	case len(s.fixes.Shallow) > 0:
		return "this clone is shallow"
	}
	return ""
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
