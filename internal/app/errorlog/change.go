package errorlog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/edit/splice"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
)

// maxFilled is the most changed files that Resolve takes to be those of one fix.
const maxFilled = 20

// Edit changes the entry that name means. Values that are empty in change stay as
// they are. FILES are replaced; TRIED, SEEN and FORBID are added to. The fields
// named in clear are emptied first.
func Edit(p *project.Project, name string, change entry.Values, clear ...string) (*entry.Entry, error) {
	return rewrite(p, name, func(v *entry.Values) error {
		for _, field := range clear {
			switch strings.ToUpper(field) {
			case entry.FieldFiles:
				v.Files = nil
			case entry.FieldTried:
				v.Tried = nil
			case entry.FieldSeen:
				v.Seen = nil
			case entry.FieldForbid:
				v.Forbid = nil
			case entry.FieldLesson:
				v.Lesson = ""
			default:
				return fmt.Errorf("%s cannot be cleared: only FILES, TRIED, SEEN, LESSON and FORBID can", field)
			}
		}
		Overlay(v, &change)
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
			return nil, err
		}
	}
	change.Status = cmp.Or(change.Status, entry.Fixed)
	return rewrite(p, name, func(v *entry.Values) error {
		files := slices.Concat(v.Files, change.Files)
		Overlay(v, &change)
		if !v.HasFix() {
			return hint.New("say what fixed it", fmt.Sprintf("errlog resolve %s --fix TEXT", v.ID()))
		}
		v.Files = union(nil, files)
		known := pathmatch.Files(files)
		for _, path := range changed {
			if !known.Match(path) {
				v.Files = append(v.Files, strings.ReplaceAll(path, ",", "?")) // a comma would split the name
			}
		}
		return nil
	})
}

// changedCode lists the staged code files, or else all changed ones.
func changedCode(ctx context.Context, p *project.Project) ([]string, error) {
	staged, unstaged, err := p.Git.Changed(ctx)
	if err != nil {
		return nil, err
	}
	policy := gate.NewPolicy(p.Config)
	notCode := func(path string) bool { return !policy.IsCode(path) }
	paths := slices.DeleteFunc(staged, notCode)
	if len(paths) == 0 {
		paths = slices.DeleteFunc(unstaged, notCode)
	}
	if len(paths) > maxFilled {
		return nil, nil
	}
	return paths, nil
}

// Reopen is Edit for an error that has come back: it sets STATUS, by default to
// OPEN, and adds today to SEEN. The FIX stays, as a record of what did not hold.
func Reopen(_ context.Context, p *project.Project, name string, change entry.Values) (*entry.Entry, error) {
	change.Status, change.Seen = cmp.Or(change.Status, entry.Open), []string{today()}
	return Edit(p, name, change)
}

// Overlay sets in v what change has, as Edit does.
func Overlay(v, change *entry.Values) {
	v.Area = cmp.Or(change.Area, v.Area)
	v.Error = cmp.Or(change.Error, v.Error)
	v.Cause = cmp.Or(change.Cause, v.Cause)
	v.Fix = cmp.Or(change.Fix, v.Fix)
	v.Status = cmp.Or(change.Status, v.Status)
	v.Lesson = cmp.Or(change.Lesson, v.Lesson)
	if len(change.Files) > 0 {
		v.Files = change.Files
	}
	v.Tried, v.Seen, v.Forbid = union(v.Tried, change.Tried), union(v.Seen, change.Seen), union(v.Forbid, change.Forbid)
}

func union(old, more []string) []string {
	all := slices.Clone(old)
	for _, item := range more {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

// rewrite changes one entry under the lock, and returns it as it then stands.
func rewrite(p *project.Project, name string, change func(*entry.Values) error) (*entry.Entry, error) {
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
		edits := []splice.Edit{e.Replace(lines)}
		if e.Archived && want.Status != entry.Fixed {
			edits = []splice.Edit{e.Remove(), f.Add(lines)}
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
