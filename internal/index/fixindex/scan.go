package fixindex

import (
	"context"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text"
)

const (
	// maxFixFiles is the number of code files past which a commit is a sweep, and no one fix.
	maxFixFiles = 100
	// batch is the number of commits that git compares between two reports of progress.
	batch = 500
)

func (x *Index) scan(ctx context.Context, objects *git.Objects, revs []string) ([]*Link, error) {
	// The patterns only spare reading most commits; gate.LinkOf decides. A scanned tip may have been pruned.
	commits, err := x.repo.Commits(ctx, revs, "--ignore-missing", "--no-merges", "--reverse",
		"--basic-regexp", "--regexp-ignore-case", "--grep=area *:", "--grep=log *:", "--grep=^This reverts commit ")
	if err != nil {
		return nil, err
	}
	return x.link(ctx, objects, commits)
}

// link reads those of the commits that link to something.
func (x *Index) link(ctx context.Context, objects *git.Objects, commits []*git.Commit) ([]*Link, error) {
	var links []*Link
	commits = slices.DeleteFunc(commits, func(c *git.Commit) bool {
		l := gate.LinkOf(gate.Stored{ID: c.ID, Message: c.Message})
		if l != nil {
			links = append(links, l)
		}
		return l == nil
	})
	for from := 0; from < len(commits); from += batch {
		x.tell(from, len(commits))
		to := min(from+batch, len(commits))
		if err := x.fill(ctx, objects, commits[from:to], links[from:to], func(i int) { x.tell(from+i+1, len(commits)) }); err != nil {
			return nil, err
		}
	}
	return links, nil
}

func (x *Index) tell(done, total int) {
	if x.Progress != nil {
		x.Progress(done, total)
	}
}

// fill gives each commit's link its files and its lines.
func (x *Index) fill(ctx context.Context, objects *git.Objects, commits []*git.Commit, links []*Link, done func(i int)) error {
	if err := x.repo.FillChanges(ctx, commits); err != nil {
		return x.unfetched(err)
	}
	var ids []string
	for i, c := range commits {
		code := slices.DeleteFunc(c.Changes, func(ch git.Change) bool { return !x.policy.IsCode(ch.Path) })
		// A first commit, or the cut of a shallow clone, seems to add everything.
		if len(code) > maxFixFiles || len(c.Parents) == 0 {
			code = nil
		}
		for _, ch := range code {
			links[i].Files = append(links[i].Files, ch.Path)
		}
		c.Changes = slices.DeleteFunc(code, func(ch git.Change) bool { return !Compared(ch) })
		ids = append(ids, BlobIDs(c.Changes)...)
	}
	if err := x.prefetch(ctx, ids); err != nil {
		return x.unfetched(err)
	}
	objects.Ask(ids...)
	for i, c := range commits {
		edits, err := NextEdits(objects, c.Changes)
		if err != nil {
			return err
		}
		links[i].Fix = undo.NewFix(edits)
		done(i)
	}
	return nil
}

// Compared reports whether a change to a code file can hold a fix, or undo one.
func Compared(c git.Change) bool { return c.OldID != c.ID && undo.Guards(c.Path) }

// BlobIDs lists the objects to ask for before NextEdits.
func BlobIDs(changes []git.Change) []string {
	var ids []string
	for _, c := range changes {
		for _, id := range [...]string{c.OldID, c.ID} {
			if !git.IsZero(id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// NextEdits takes the contents of changed files. It leaves out those that are binary or too large.
func NextEdits(objects *git.Objects, changes []git.Change) ([]undo.Edit, error) {
	var edits []undo.Edit
	for _, c := range changes {
		var sides [2]string
		readable := true
		for i, id := range [...]string{c.OldID, c.ID} {
			if git.IsZero(id) {
				continue
			}
			blob, err := objects.Next(undo.MaxFile)
			if err != nil {
				return nil, err
			}
			var ok bool
			sides[i], ok = Source(blob.Data)
			readable = readable && ok
		}
		if readable {
			edits = append(edits, undo.Edit{OldPath: c.OldPath, Path: c.Path, Old: sides[0], New: sides[1]})
		}
	}
	return edits, nil
}

// Source gives a file's text, unless it was not read or is binary.
func Source(data []byte) (string, bool) {
	src, err := text.Decode(data)
	return src, data != nil && err == nil && !strings.Contains(src, "\x00")
}
