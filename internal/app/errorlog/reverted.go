package errorlog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/index/gitlog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// Reverted is an entry that went out of the log when its fix was reverted.
type Reverted struct {
	Entry *entry.Entry // as it was before that
	By    string       // the revert's id
}

// LostTo lists the entries that these reverts took out together with code, and that the log still lacks.
func LostTo(ctx context.Context, p *project.Project, log entry.Log, reverts []*git.Commit) ([]Reverted, error) {
	if err := p.Git.FillChanges(ctx, reverts, "--no-renames"); err != nil {
		return nil, fmt.Errorf("reading the reverts: %w", err)
	}
	policy := p.Config.Policy()
	reverts = slices.DeleteFunc(slices.Clone(reverts), func(c *git.Commit) bool {
		code := slices.ContainsFunc(c.Changes, func(change git.Change) bool { return policy.IsCode(change.Path) })
		return !code || !gitlog.Touched(p.Config.Log, c.Changes)
	})
	if len(reverts) == 0 {
		return nil, nil
	}
	objects, err := p.Git.Objects(ctx)
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	state, _ := p.State() // the reverts show that this is a repository
	logs := gitlog.NewReader(objects, p.Config.Log, state)
	var found []Reverted
	for _, c := range reverts {
		before := logs.Old(c.Parent())
		lost := gate.CompareLogs(before, logs.Old(c.ID)).Lost
		for _, e := range gate.CompareLogs(before, log).Lost {
			known := slices.ContainsFunc(found, func(r Reverted) bool { return r.Entry.ID() == e.ID() })
			if slices.Contains(lost, e) && !known && len(log.WithArea(e.Area)) == 0 {
				found = append(found, Reverted{e, c.ID})
			}
		}
	}
	return found, nil
}

// restore logs a reverted entry again, if a name means one.
// Its fix is now an attempt that failed. It gives nil if there is no such entry.
func restore(ctx context.Context, p *project.Project, name string, change entry.Values) (*entry.Entry, error) {
	log, err := LoadChecked(p)
	if err != nil {
		return nil, err
	}
	view, err := fixindex.AtHead(ctx, p, fixindex.Logged, nil)
	defer view.Close()
	if err != nil {
		return nil, err
	}
	reverts, err := view.Reverts(ctx, "")
	if err != nil {
		return nil, err
	}
	lost, err := LostTo(ctx, p, log, reverts)
	if err != nil {
		return nil, err
	}
	var blocks []string
	for _, r := range lost {
		blocks = append(blocks, r.Entry.Format("\n"))
	}
	named := entry.Log{entry.Parse("", strings.Join(blocks, "\n"))}.Find(name).Named()
	i := slices.IndexFunc(lost, func(r Reverted) bool { return len(named) > 0 && r.Entry.ID() == named[0].ID() })
	if i < 0 {
		return nil, nil
	}
	v := lost[i].Entry.Values
	if v.HasFix() {
		v.Tried = append(slices.Clone(v.Tried), fmt.Sprintf("%s (reverted in %.8s)", v.Fix, lost[i].By))
	}
	v.Fix, v.Test, v.Commit = entry.Pending, nil, nil // the revert took the fix's tests too
	v.Overlay(&change)
	added, err := Add(ctx, p, v)
	if err != nil {
		return nil, err
	}
	return added.Entries[0], nil
}
