package fixindex

import (
	"context"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// Change is a change to test against the fixes before it.
type Change struct {
	Parent string
	Edits  []undo.Edit
	Log    entry.Log
	LogAt  LogAt
}

// Undone lists the fixes that a change takes out, the latest for each entry.
func (x *Index) Undone(ctx context.Context, objects *git.Objects, c Change) ([]gate.Undone, error) {
	change := undo.NewChange(c.Edits)
	candidates, err := x.find(ctx, objects, change.Disturbed())
	if err != nil {
		return nil, err
	}
	var readErr error
	before := func(path string) string {
		blobs, err := objects.Read(undo.MaxFile, c.Parent+":"+path)
		if err != nil {
			readErr = err
			return ""
		}
		src, _ := Source(blobs[0].Data)
		return src
	}
	findings := map[string]undo.Finding{}
	for _, l := range candidates {
		finding, ok := change.Undoes(l.Fix, before)
		if !ok && l.Squash {
			finding, ok = change.Restores(l.Fix, before)
		}
		if ok {
			findings[l.Commit] = finding
		}
	}
	if len(findings) == 0 || readErr != nil {
		return nil, readErr
	}

	if x.everything == nil {
		if x.everything, err = x.read(ctx, objects, segment.all); err != nil {
			return nil, err
		}
	}
	links, err := x.ancestors(ctx, c.Parent, x.everything)
	if err != nil {
		return nil, err
	}
	s := story{links: links, namer: namer{log: c.Log, logAt: c.LogAt}}
	var found []gate.Undone
	for i, l := range slices.Backward(links) {
		finding, ok := findings[l.Commit]
		if !ok {
			continue
		}
		for _, e := range s.entriesOf(i) {
			listed := func(u gate.Undone) bool { return u.Entry == e && (u.Sure || !finding.Sure) }
			if !slices.ContainsFunc(found, listed) && s.isFix(i, e) && !s.retired(i, e) {
				found = append(found, gate.Undone{Finding: finding, Entry: e, Commit: l.Commit, Subject: l.Subject})
			}
		}
	}
	return found, nil
}
