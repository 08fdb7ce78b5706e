package check

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/lastfailure"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/index/signature"
)

// lookups answers the rules' questions while one change is judged. It is a gate.Repo and a gate.Fixes.
type lookups struct {
	*session
	ctx   context.Context
	stage gate.Stage
	ready contents
	err   error // the first look-up that failed
}

func (l *lookups) keep(err error) { l.err = cmp.Or(l.err, err) }

func (l *lookups) Edits(changes []gate.Change) []gate.Edit {
	if slices.Equal(changes, l.ready.changes) {
		return l.ready.edits
	}
	list := gitChanges(changes)
	l.objects.Ask(fixindex.BlobIDs(list)...)
	edits, err := fixindex.NextEdits(l.objects, list)
	l.keep(err)
	if l.stage == gate.Uncommitted {
		return fromDisk(l.project, changes, edits)
	}
	return edits
}

func (l *lookups) File(commit, path string) string {
	blobs, err := l.objects.Read(undo.MaxFile, commit+":"+path)
	if err != nil {
		l.keep(err)
		return ""
	}
	src, _ := fixindex.Source(blobs[0].Data)
	return src
}

func (l *lookups) Log(commit string) entry.Log { return l.logs.Old(commit) }

func (l *lookups) Unmerged() []gate.Stored {
	if l.unmerged != nil {
		return l.unmerged
	}
	l.unmerged = []gate.Stored{}
	main, err := l.repo.DefaultBranch(l.ctx, "")
	if err != nil {
		if !errors.Is(err, ErrNoDefaultBranch) {
			l.keep(err)
		}
		return nil
	}
	commits, err := l.repo.Commits(l.ctx, append([]string{"^" + main.ID}, l.bases...), "--topo-order", "--reverse")
	l.keep(err)
	for _, c := range commits {
		l.unmerged = append(l.unmerged, gate.Stored{ID: c.ID, Message: c.Message})
	}
	return l.unmerged
}

func (l *lookups) Unstaged() gate.Unstaged {
	p := l.project
	log, _ := errorlog.Load(p) // it only rewords a refusal
	target, err := p.Files.Resolve(p.Config.Log.File)
	failure, _ := lastfailure.Load(p)
	return gate.Unstaged{
		LastFailure: signature.Headline(failure),
		Log:         log,
		Symlink:     err == nil && target != p.Files.Path(p.Config.Log.File),
		// Git gives a commit of named paths an index of its own.
		NamedPaths: strings.HasPrefix(filepath.Base(os.Getenv("GIT_INDEX_FILE")), "next-index-"),
	}
}

func (l *lookups) Find(lines []undo.Key) []*gate.Link {
	links, err := l.fixes.Find(l.ctx, l.objects, lines)
	l.keep(err)
	return links
}

func (l *lookups) Touching(paths []string) []*gate.Link { return l.Find(fixindex.PathKeys(paths)) }

func (l *lookups) Ancestors(commit string) []*gate.Link {
	links, err := l.fixes.Ancestors(l.ctx, l.objects, commit)
	l.keep(err)
	return links
}
