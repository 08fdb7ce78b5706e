// Package check gathers from git what the gate needs to judge: the commit being
// made, uncommitted work, or a range. The number of git processes that it starts
// does not depend on the size of any of them.
package check

import (
	"context"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// maxCompared is the number of changed files past which a commit is a sweep or
// an import, and its lines are not compared with fixes.
const maxCompared = 2000

// Progress is told how far a long step has got. It may be nil.
type Progress = func(done, total int)

// session is what the judging of one or many commits shares.
type session struct {
	policy  *gate.Policy
	objects *git.Objects
	logs    logReader
	fixes   *fixindex.Index
	offline bool // a partial clone could not fetch its fixes
}

func newSession(repo git.Repo, commonDir string, objects *git.Objects, policy *gate.Policy, progress Progress) *session {
	s := &session{policy: policy, objects: objects, fixes: fixindex.Open(repo, commonDir, policy)}
	s.logs = logReader{objects: objects, names: policy.Log, state: project.StateIn(commonDir)}
	s.fixes.Progress = progress
	return s
}

func (s *session) guards() bool { return s.policy.Gate.Undo != "off" }

// blindSpots says what the undo rule could not see.
func (s *session) blindSpots() []string {
	const part = ", so the undo rule saw only part of the history"
	switch {
	case s.offline:
		return []string{fixindex.ErrUnfetched.Error() + part}
	case s.guards() && len(s.fixes.Shallow) > 0:
		return []string{"this clone is shallow" + part}
	}
	return nil
}

func (s *session) hasCode(changes []git.Change) bool {
	return slices.ContainsFunc(changes, func(c git.Change) bool { return s.policy.IsCode(c.Path) || s.policy.IsCode(c.OldPath) })
}

// guarded lists the changes that the undo rule must see. Extend the index first.
func (s *session) guarded(changes []git.Change) []git.Change {
	if !s.guards() || s.fixes.Empty() {
		return nil
	}
	list := slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool { return !fixindex.Guarded(c) || !s.policy.IsCode(c.OldPath) })
	if len(list) > maxCompared {
		return nil
	}
	return list
}

// forbidden lists the changes that some entry's FORBID covers.
func (s *session) forbidden(log entry.Log, changes []git.Change) []git.Change {
	covers := s.policy.Forbids(log)
	return slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool { return !covers(c.Path) && !covers(c.OldPath) })
}

func (s *session) read(changes []git.Change) ([]gate.Edit, error) {
	s.objects.Ask(fixindex.BlobIDs(changes)...)
	return fixindex.NextEdits(s.objects, changes)
}

func (s *session) undone(ctx context.Context, parent string, edits []gate.Edit, log entry.Log) ([]gate.Undone, error) {
	if len(edits) == 0 {
		return nil, nil
	}
	return s.fixes.Undone(ctx, s.objects, fixindex.Change{Parent: parent, Edits: edits, Log: log, LogAt: s.logs.at})
}
