package fixindex

import (
	"context"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/index/gitlog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// Commit is one that names an entry.
type Commit struct {
	ID      string   `json:"commit"`
	Subject string   `json:"subject"`
	Files   []string `json:"files"`
}

// atHead returns what pick keeps of the links among HEAD's ancestors, oldest first.
func atHead(ctx context.Context, p *project.Project, progress func(done, total int), pick func(*Index, *git.Objects) ([]*Link, error)) ([]*Link, error) {
	if !p.InGit {
		return nil, nil
	}
	common, err := p.CommonDir()
	if err != nil {
		return nil, err
	}
	objects, err := p.Git.Objects(ctx)
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	head, err := objects.Read(gate.MaxMessage, "HEAD")
	if err != nil || head[0].ID == "" {
		return nil, err
	}
	x := Open(p.Git, common, p.Config.Policy())
	defer x.Close()
	x.Progress = progress
	if err := x.ExtendTo(ctx, objects, head[0].Commit()); err != nil {
		return nil, err
	}
	links, err := pick(x, objects)
	if err != nil || len(links) == 0 {
		return nil, err
	}
	return x.ancestors(ctx, head[0].ID, links)
}

// Commits lists the commits up to HEAD whose markers name an entry, oldest first.
func Commits(ctx context.Context, p *project.Project, log entry.Log, e *entry.Entry, progress func(done, total int)) ([]Commit, error) {
	// Most markers are the whole AREA of another entry, which shows without a search of the log.
	others := map[string]bool{}
	for other := range log.All() {
		others[entry.Key(other.Area)] = true
	}
	delete(others, entry.Key(e.Area))
	links, err := atHead(ctx, p, progress, func(x *Index, objects *git.Objects) ([]*Link, error) {
		history := gate.History{Log: log, LogAt: gitlog.NewReader(objects, p.Config.Log, x.state).Old}
		links, err := x.read(ctx, objects, segment.all)
		return slices.DeleteFunc(links, func(l *Link) bool {
			return !slices.ContainsFunc(l.Markers, func(marker string) bool {
				if others[entry.Key(marker)] {
					return false
				}
				// To read an old log for each marker that fits another entry would take too long.
				today := log.Find(marker).Named()
				return (len(today) == 0 || slices.Contains(today, e)) && slices.Contains(history.Named(l.Commit, marker), e)
			})
		}), err
	})
	commits := make([]Commit, len(links))
	for i, l := range links {
		commits[i] = Commit{l.Commit, l.Subject, append([]string{}, l.Files...)}
	}
	return commits, err
}

// PathKeys gives the keys under which the links that changed these files are found.
func PathKeys(paths []string) []undo.Key {
	keys := make([]undo.Key, len(paths))
	for i, path := range paths {
		keys[i] = pathKey(path)
	}
	return keys
}

// Touching lists the commits with markers that changed any of the paths. With quick
// set it runs nothing and trusts the cache as it stands, which may know other branches too.
func Touching(ctx context.Context, p *project.Project, paths []string, quick bool) ([]*Link, error) {
	pick := func(x *Index, objects *git.Objects) ([]*Link, error) { return x.Find(ctx, objects, PathKeys(paths)) }
	if !quick {
		return atHead(ctx, p, nil, pick)
	}
	common, err := p.CommonDir()
	if err != nil {
		return nil, err
	}
	x := Open(p.Git, common, p.Config.Policy())
	defer x.Close()
	return pick(x, nil)
}
