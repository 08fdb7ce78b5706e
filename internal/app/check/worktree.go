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
	s, err := openSession(ctx, p, progress)
	if err != nil {
		return gate.Verdict{}, err
	}
	defer s.close()
	src := source{known: gate.Commit{Stage: gate.Uncommitted, Only: paths}}
	if src.known.Log, err = errorlog.Load(p); err != nil {
		return gate.Verdict{}, err
	}
	if src.head, src.parents, err = s.readHead(); err != nil {
		return gate.Verdict{}, err
	}
	if src.head.ID != "" {
		// Settings that were loosened only on disk do not hold yet.
		committed, err := s.settingsAt(src.head.ID)
		if err != nil {
			return gate.Verdict{}, err
		}
		if committed.tracked && committed.broken == nil {
			s.base = committed.policy
		}
	}
	reverted, err := s.objects.Read(0, "REVERT_HEAD")
	if err != nil {
		return gate.Verdict{}, err
	}
	src.known.Reverting = reverted[0].ID != ""

	// Most edits are harmless, and that shows without asking git about the whole tree.
	if len(paths) > 0 && src.head.ID != "" {
		for _, path := range paths {
			old, err := s.objects.Read(0, src.head.ID+":"+path)
			if err != nil {
				return gate.Verdict{}, err
			}
			src.changes = append(src.changes, git.Change{OldPath: path, Path: path, OldID: old[0].ID, ID: onDisk})
		}
		if v, err := s.judge(ctx, src); err != nil || (v.OK() && len(v.Warnings) == 0 && !v.AltersTest) {
			return v, err
		}
	}
	if src.changes, err = uncommitted(ctx, p); err != nil {
		return gate.Verdict{}, err
	}
	return s.judge(ctx, src)
}

func uncommitted(ctx context.Context, p *project.Project) ([]git.Change, error) {
	changes, err := p.Git.Uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	if len(changes) > gate.MaxCompared/2 {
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
	for _, path := range untracked[:min(len(untracked), gate.MaxCompared/2)] {
		if i := slices.IndexFunc(tracked, func(c git.Change) bool { return c.Path == path }); i >= 0 {
			changes[i].ID = onDisk // taken out of the index, but still there
		} else {
			changes = append(changes, git.Change{OldPath: path, Path: path, ID: onDisk})
		}
	}
	return changes, err
}

// fromDisk fills in the new side of edits, which git does not store.
func fromDisk(p *project.Project, changes []gate.Change, edits []gate.Edit) []gate.Edit {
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
	return readable
}
