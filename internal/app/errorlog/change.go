package errorlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
)

// maxFilled is the most changed files that are taken to be those of one fix.
const maxFilled = 20

// Edit changes the entry that name means. It empties the fields named in clear,
// then overlays change.
func Edit(p *project.Project, name string, change entry.Values, clear ...string) (*entry.Entry, error) {
	return Rewrite(p, name, func(v *entry.Values) error {
		for _, field := range clear {
			if err := v.Clear(field); err != nil {
				return err
			}
		}
		v.Overlay(&change)
		return nil
	})
}

// Resolve is Edit that also sets STATUS, by default to FIXED, and adds to FILES:
// those in change, or else the code files that have changed.
func Resolve(ctx context.Context, p *project.Project, name string, change entry.Values) (*entry.Entry, error) {
	var changed []string
	if len(change.Files) == 0 && p.InGit {
		var err error
		if changed, err = changedCode(ctx, p); err != nil {
			return nil, fmt.Errorf("listing the changed files: %w", err)
		}
	}
	change.Status = cmp.Or(change.Status, entry.Fixed)
	return Rewrite(p, name, func(v *entry.Values) error {
		change.Files = slices.Concat(v.Files, change.Files)
		v.Overlay(&change)
		if !v.HasFix() {
			return hint.New("say what fixed it", fmt.Sprintf("errlog resolve %s --fix TEXT", v.ID()))
		}
		FillFiles(v, changed)
		return nil
	})
}

// FillFiles adds the files of a fix to FILES, unless they are so many as to be other work too.
func FillFiles(v *entry.Values, changed []string) {
	// With no FILES, a FORBID covers every file, and must go on doing so.
	if len(changed) > maxFilled || (len(v.Forbid) > 0 && len(v.Files) == 0) {
		return
	}
	known := pathmatch.Files(v.Files)
	v.Files = slices.Clone(v.Files)
	for _, path := range changed {
		if !known.Match(path) {
			v.Files = append(v.Files, strings.ReplaceAll(path, ",", "?")) // a comma would split the name
		}
	}
}

// changedCode lists the staged code files, or else all changed ones.
func changedCode(ctx context.Context, p *project.Project) ([]string, error) {
	staged, unstaged, err := p.Git.Changed(ctx)
	if err != nil {
		return nil, err
	}
	policy := p.Config.Policy()
	notCode := func(path string) bool { return !policy.IsCode(path) }
	paths := slices.DeleteFunc(staged, notCode)
	if len(paths) == 0 {
		paths = slices.DeleteFunc(unstaged, notCode)
	}
	return paths, nil
}

// Reopen is Edit for an error that has come back: it sets STATUS, by default to
// OPEN, and adds today to SEEN. The FIX stays, as a record of what did not hold.
// An entry that went out of the log with a revert of its fix is brought back.
func Reopen(ctx context.Context, p *project.Project, name string, change entry.Values) (*entry.Entry, error) {
	change.Status, change.Seen = cmp.Or(change.Status, entry.Open), []string{today()}
	e, err := Edit(p, name, change)
	if !errors.Is(err, errNoEntry) {
		return e, err
	}
	if restored, restoreErr := restore(ctx, p, name, change); restored != nil || restoreErr != nil {
		return restored, restoreErr
	}
	return nil, err
}

// Rewrite changes one entry under the lock, and returns it as it then stands.
func Rewrite(p *project.Project, name string, change func(*entry.Values) error) (*entry.Entry, error) {
	var result *entry.Entry
	err := update(p, func(log entry.Log, tx *safefile.Tx) error {
		e, err := Pick(log, name)
		if err != nil {
			return err
		}
		want := e.Values
		if err := change(&want); err != nil {
			return err
		}
		renamed := want.Area != e.Area
		if err := validate(p, &want, &e.Values); err != nil {
			return err
		}
		if !renamed {
			want.Area = e.Area // as it was typed
		} else if entry.Key(want.Area) != entry.Key(e.Area) {
			if err := allNew(log, []entry.Values{want}); err != nil {
				return err
			}
		}
		f, lines := e.File, e.With(&want)
		edits := []entry.Edit{e.Replace(lines)}
		if e.Archived && want.Status != entry.Fixed {
			edits = []entry.Edit{e.Remove(), f.Add(lines)}
		}
		data := f.Bytes(edits...)
		after, err := f.Revise(f.Path, data)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(after.Entries, func(a entry.Entry) bool { return a.Equal(&want) })
		if i < 0 || len(after.Entries) != len(f.Entries) {
			return hint.Add(fmt.Errorf("%s:%d: this entry's layout would garble the change", f.Path, e.Line), "run errlog lint --fix, then try again")
		}
		result = &after.Entries[i]
		return write(tx, log, f, data)
	})
	return result, err
}
