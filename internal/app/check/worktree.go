package check

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// onDisk stands for the id of contents that are not to be read from git.
const onDisk = "0"

// Worktree applies the undo and FORBID rules to all that is not committed. If
// paths are given, only what it finds in those files is reported; the other files
// are still read, to tell a line that moved from one that went.
func Worktree(ctx context.Context, p *project.Project, progress Progress, paths ...string) (gate.Verdict, error) {
	s, closeSession, err := openSession(ctx, p, progress)
	if err != nil {
		return gate.Verdict{}, err
	}
	defer closeSession()
	c := &gate.Commit{}
	if c.Log, err = errorlog.Load(p); err != nil {
		return gate.Verdict{}, err
	}
	found, err := s.objects.Read(gate.MaxMessage, "HEAD", "MERGE_HEAD", "REVERT_HEAD")
	if err != nil {
		return gate.Verdict{}, err
	}
	if found[1].ID != "" || found[2].ID != "" {
		return gate.Verdict{Exemptions: []string{"a merge or a revert is under way"}}, nil
	}
	head := found[0].Commit()
	elsewhere := func(path string) bool { return len(paths) > 0 && !slices.Contains(paths, path) }

	// Most edits are innocent, and that shows without asking git about the whole tree.
	if len(paths) > 0 && head.ID != "" {
		var alone []git.Change
		for _, path := range paths {
			old, err := s.objects.Read(0, head.ID+":"+path)
			if err != nil {
				return gate.Verdict{}, err
			}
			alone = append(alone, git.Change{OldPath: path, Path: path, OldID: old[0].ID, ID: onDisk})
		}
		if err := s.findRelapses(ctx, c, head, alone, s.diskReader(p)); err != nil {
			return gate.Verdict{}, err
		}
		if v := gate.JudgeChange(c, s.policy); v.OK() && len(v.Warnings) == 0 {
			return v, nil
		}
	}

	changes, err := uncommitted(ctx, p)
	if err == nil {
		err = s.findRelapses(ctx, c, head, changes, s.diskReader(p))
	}
	if err != nil {
		return gate.Verdict{}, err
	}
	c.Undone = slices.DeleteFunc(c.Undone, func(u gate.Undone) bool {
		return !slices.ContainsFunc(u.Lines, func(l undo.Shown) bool { return !elsewhere(l.Path) })
	})
	c.Reported = paths
	v := gate.JudgeChange(c, s.policy)
	if len(paths) == 0 {
		v.Notes = append(v.Notes, s.blindSpots()...)
	}
	return v, nil
}

func uncommitted(ctx context.Context, p *project.Project) ([]git.Change, error) {
	changes, err := p.Git.Uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	if len(changes) > maxCompared/2 {
		// After a copy or a touch git lists every file, and they must not pass for a sweep.
		staged, unstaged, err := p.Git.Changed(ctx)
		if err != nil {
			return nil, err
		}
		differs := map[string]bool{}
		for _, path := range slices.Concat(staged, unstaged) {
			differs[path] = true
		}
		changes = slices.DeleteFunc(changes, func(c git.Change) bool { return c.ID != "" && !differs[c.Path] })
	}
	for i, c := range changes {
		// In looking for renames git gives ids to contents that it does not store.
		if c.ID != "" {
			changes[i].ID = onDisk
		}
	}
	untracked, err := p.Git.Untracked(ctx)
	tracked := changes
	// A folder of downloads that nobody has ignored yet must not hide the edits.
	for _, path := range untracked[:min(len(untracked), maxCompared/2)] {
		if i := slices.IndexFunc(tracked, func(c git.Change) bool { return c.Path == path }); i >= 0 {
			changes[i].ID = onDisk // taken out of the index, but still there
		} else {
			changes = append(changes, git.Change{OldPath: path, Path: path, ID: onDisk})
		}
	}
	return changes, err
}

// diskReader is session.read, with the new contents taken from disk.
func (s *session) diskReader(p *project.Project) func([]git.Change) ([]gate.Edit, error) {
	return func(changes []git.Change) ([]gate.Edit, error) {
		edits, err := s.read(changes)
		exists := map[string]bool{}
		for _, c := range changes {
			exists[c.Path] = c.ID != ""
		}
		var readable []gate.Edit
		for _, e := range edits {
			ok := true
			if exists[e.Path] {
				data, err := p.Files.Read(e.Path, undo.MaxFile)
				e.New, ok = fixindex.Source(data)
				ok = ok || errors.Is(err, fs.ErrNotExist)
			}
			if ok {
				readable = append(readable, e)
			}
		}
		return readable, err
	}
}
