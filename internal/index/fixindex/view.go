package fixindex

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/cache"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// View is the fixes in one commit's history. Each list that it gives is oldest first,
// and has the entries of the log that was passed in. Close it when done.
type View struct {
	x   *Index // nil where there is no history
	tip string
}

// AtHead brings the index up to date with HEAD. The View can be used even after an error, and then knows less.
func AtHead(ctx context.Context, p *project.Project, depth Depth, progress func(done, total int)) (*View, error) {
	return At(ctx, p, "HEAD", depth, progress)
}

// At is AtHead for any revision.
func At(ctx context.Context, p *project.Project, rev string, depth Depth, progress func(done, total int)) (*View, error) {
	v := &View{}
	if !p.InGit {
		return v, nil
	}
	err := v.open(ctx, p, rev, depth, progress)
	if err != nil {
		err = fmt.Errorf("reading the fixes in history: %w", err)
	}
	return v, err
}

func (v *View) open(ctx context.Context, p *project.Project, rev string, depth Depth, progress func(done, total int)) error {
	common, err := p.CommonDir()
	if err != nil {
		return err
	}
	objects, err := p.Git.Objects(ctx)
	if err != nil {
		return err
	}
	v.x = Open(p.Git, objects, common, p.Config.Policy())
	if depth == All && (v.x.Empty() || v.x.Unread() > 0) && !v.x.folder.Writable() {
		v.x.cacheInWorkTree(p)
	}
	v.x.Depth, v.x.Progress = depth, progress
	tip, err := objects.Read(gate.MaxMessage, rev+"^{commit}")
	if err != nil || tip[0].ID == "" {
		return err
	}
	v.tip = tip[0].ID
	if rev == "HEAD" {
		return v.x.ExtendTo(ctx, tip[0].Commit())
	}
	return v.x.Extend(ctx, v.tip)
}

// cacheInWorkTree is for a sandbox that makes .git read-only, where each search would read the whole history again.
// A commit could put files in that folder, so it serves no verdict, and is tied to this clone as a cache.Table is.
func (x *Index) cacheInWorkTree(p *project.Project) {
	folder, err := p.Cache()
	if err == nil {
		x.Close()
		x.folder = folder
		x.identity += fmt.Sprint(cache.StampOf(folder, ".gitignore").Key)
		x.load()
	}
}

// Cached runs nothing. It sees the history of the commit that was checked out when the index was last brought up to date.
func Cached(p *project.Project) *View {
	common, err := p.CommonDir()
	if err != nil {
		return &View{}
	}
	x := Open(git.Repo{}, nil, common, p.Config.Policy())
	return &View{x, x.state.head}
}

// Close releases the cache's files, and ends git.
func (v *View) Close() {
	if v.x == nil {
		return
	}
	v.x.Close()
	if v.x.objects != nil {
		v.x.objects.Close()
	}
}

// Partial reports whether past fixes were left out, because the clone would have to fetch them.
func (v *View) Partial() bool { return v.x != nil && v.x.state.notFetched }

// Shallow reports whether the clone's history is cut short.
func (v *View) Shallow() bool { return v.x != nil && len(v.x.Shallow) > 0 }

// Version changes whenever the View could give other answers about the same log. It is empty where there is no fix.
func (v *View) Version() string {
	if v.tip == "" || v.x.Empty() {
		return ""
	}
	return fmt.Sprint(v.x.identity, v.tip, v.x.state.unread)
}

// history gives a History of the links that lookUp finds.
func (v *View) history(ctx context.Context, log entry.Log, lookUp func() ([]*gate.Link, error)) (*gate.History, error) {
	if v.tip == "" {
		return gate.NewHistory(nil, nil), nil
	}
	var links []*gate.Link
	err := v.x.Include(ctx, log)
	if err == nil {
		links, err = lookUp()
	}
	if err != nil {
		return gate.NewHistory(nil, nil), fmt.Errorf("reading the fixes in history: %w", err)
	}
	return gate.NewHistory(links, log), nil
}

// All lists every fix, logged or past.
func (v *View) All(ctx context.Context, log entry.Log) ([]gate.Fix, error) {
	h, err := v.HistoryIn(ctx, log, nil)
	return h.Fixes(nil), err
}

// HistoryOf gives the part of the history that concerns some entries.
func (v *View) HistoryOf(ctx context.Context, log entry.Log, entries ...*entry.Entry) (*gate.History, error) {
	return v.history(ctx, log, func() ([]*gate.Link, error) { return v.x.Related(ctx, v.tip, log, nil, entries) })
}

// Of lists the fixes of some entries.
func (v *View) Of(ctx context.Context, log entry.Log, entries ...*entry.Entry) ([]gate.Fix, error) {
	h, err := v.HistoryOf(ctx, log, entries...)
	return slices.DeleteFunc(h.Fixes(nil), func(f gate.Fix) bool { return !slices.Contains(entries, f.Entry) }), err
}

// Around lists the fixes of some entries, and those that some commits are or take out, among others.
func (v *View) Around(ctx context.Context, log entry.Log, entries []*entry.Entry, commits []*git.Commit) ([]gate.Fix, error) {
	if len(entries) > manyFixes {
		return v.All(ctx, log) // quicker than so many look-ups
	}
	links := make([]*gate.Link, len(commits))
	for i, c := range commits {
		links[i] = &gate.Link{Commit: c.ID}
	}
	h, err := v.history(ctx, log, func() ([]*gate.Link, error) { return v.x.Related(ctx, v.tip, log, links, entries) })
	return h.Fixes(nil), err
}

// Reverts lists the reverts since a date, newest first. With no date it lists all.
func (v *View) Reverts(ctx context.Context, since string) ([]*git.Commit, error) {
	if v.tip == "" {
		return nil, nil
	}
	links, err := v.x.ask(ctx, func() ([]*link, error) {
		found, err := v.x.find(ctx, []uint64{revertsKey()})
		if err != nil {
			return nil, err
		}
		return v.x.reachedBy(v.tip, slices.DeleteFunc(found, func(l *link) bool { return l.Date < since }))
	})
	var reverts []*git.Commit
	for _, l := range slices.Backward(links) {
		var found []git.Object
		if found, err = v.x.objects.Read(gate.MaxMessage, l.Commit); err != nil {
			break
		}
		reverts = append(reverts, found[0].Commit())
	}
	if err != nil {
		return nil, fmt.Errorf("looking for reverts: %w", err)
	}
	return reverts, nil
}

// HistoryIn gives the part of the history that concerns some files, or all of it if paths is nil.
func (v *View) HistoryIn(ctx context.Context, log entry.Log, paths []string) (*gate.History, error) {
	return v.history(ctx, log, func() ([]*gate.Link, error) {
		return v.x.ask(ctx, func() ([]*link, error) {
			if paths != nil {
				return v.x.withReverts(ctx, v.tip, fileKeys(paths))
			}
			links, err := v.x.old.appendAll(nil)
			if err == nil {
				links, err = v.x.new.appendAll(links)
			}
			if err != nil {
				return nil, err
			}
			return v.x.reachedBy(v.tip, latest(links))
		})
	})
}

// NamesIn is a quicker HistoryIn that serves only History.Named: it cannot tell a fix from what took one out.
func (v *View) NamesIn(ctx context.Context, log entry.Log, paths []string) (*gate.History, error) {
	if paths == nil {
		return v.HistoryIn(ctx, log, nil)
	}
	return v.history(ctx, log, func() ([]*gate.Link, error) {
		return v.x.ask(ctx, func() ([]*link, error) {
			links, err := v.x.findHeads(fileKeys(paths))
			if err != nil {
				return nil, err
			}
			return v.x.reachedBy(v.tip, latest(links))
		})
	})
}

// Commit lists what the commit with this id, which may be short, is the fix of.
func (v *View) Commit(ctx context.Context, log entry.Log, id string) ([]gate.Fix, error) {
	if len(id) < gate.ShortID {
		return nil, nil
	}
	h, err := v.history(ctx, log, func() ([]*gate.Link, error) {
		return v.x.Related(ctx, v.tip, log, []*gate.Link{{Commit: id}}, nil)
	})
	return h.Fixes(func(l *gate.Link) bool { return strings.HasPrefix(l.Commit, id) }), err
}
