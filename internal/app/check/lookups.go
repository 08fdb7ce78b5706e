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
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
)

// lookups answers the rules' questions while one change is judged. It is a gate.Repo and a gate.Fixes.
type lookups struct {
	*session
	ctx    context.Context
	stage  gate.Stage
	ready  contents
	fixes  *fixes
	unread []gate.Change // what Edits has left out
	err    error         // the first look-up that failed
}

func (l *lookups) keep(err error) { l.err = cmp.Or(l.err, err) }

func (l *lookups) Edits(changes []gate.Change) []gate.Edit {
	edits := l.read(changes)
	if len(edits) < len(changes) {
		read := make(map[string]bool, len(edits))
		for _, e := range edits {
			read[e.Path] = true
		}
		l.unread = append(l.unread, slices.DeleteFunc(slices.Clone(changes), func(c gate.Change) bool { return read[c.Path] })...)
	}
	return edits
}

func (l *lookups) TooLarge() []string {
	var paths []string
	for _, c := range l.unread {
		sides, err := l.objects.Read(0, fixindex.BlobIDs([]git.Change{git.Change(c)})...)
		l.keep(err)
		if slices.ContainsFunc(sides, func(o git.Object) bool { return o.Size > undo.MaxFile && !o.LooksBinary }) {
			paths = append(paths, c.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (l *lookups) read(changes []gate.Change) []gate.Edit {
	// A rule that compares these files goes on to look for their fixes.
	if l.fixes != nil {
		paths := make([]string, len(changes))
		for i, c := range changes {
			paths[i] = c.OldPath
		}
		l.keep(l.fixes.Load(l.ctx, paths))
	}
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

func (l *lookups) HasText(commit, text string) bool {
	// A partial clone would fetch every file that it lacks.
	if l.fixes == nil || l.fixes.Partial() {
		return false
	}
	_, err := l.repo.Run(l.ctx, "grep", "--quiet", "-I", "--fixed-strings", "--no-textconv", "--no-recurse-submodules", "-e", text, commit, "--", ":/")
	if err != nil && !git.Exited(err, 1) { // which says that no file has it
		l.keep(err)
	}
	return err == nil
}

func (l *lookups) Blob(name string) string {
	if name == "" {
		return ""
	}
	blobs, err := l.objects.Read(entry.MaxLog, name)
	if err != nil {
		l.keep(err)
		return ""
	}
	if blobs[0].Size > entry.MaxLog {
		l.keep(safefile.TooLarge("a record that this commit changes", entry.MaxLog))
	}
	src, err := text.Decode(blobs[0].Data)
	l.keep(err)
	return src
}

func (l *lookups) Log(commit string) entry.Log {
	st, _ := l.readState(commit) // an old log that cannot be read must not stop today's commit
	return st.log
}

func (l *lookups) Message(commit string) string {
	found, err := l.objects.Read(gate.MaxMessage, commit)
	if err != nil {
		l.keep(err)
		return ""
	}
	return found[0].Commit().Message
}

func (l *lookups) MergeBases(a, b string) []gate.Parent {
	out, err := l.repo.Line(l.ctx, "merge-base", "--all", a, b)
	if err != nil && !git.Exited(err, 1) { // which says that there is none
		l.keep(err)
	}
	var bases []gate.Parent
	for id := range strings.FieldsSeq(out) {
		st, err := l.readState(id)
		l.keep(err)
		bases = append(bases, st.parent(id))
	}
	return bases
}

// maxUnmerged is how far back a fixup's target is looked for.
const maxUnmerged = "--max-count=5000"

func (l *lookups) Unmerged() []gate.Stored {
	if l.unmerged != nil || len(l.bases) == 0 {
		return l.unmerged
	}
	revs := slices.Clone(l.bases)
	main, err := l.repo.DefaultBranch(l.ctx, "")
	if err != nil && !errors.Is(err, ErrNoDefaultBranch) {
		l.keep(err)
	}
	// On a default branch that no remote has, errlog check takes all of history, and so does the hook.
	whole := l.stage == gate.Staged && (err != nil || main.Name == "refs/heads/"+l.repo.OnBranch(l.ctx))
	l.unmerged = []gate.Stored{}
	if !whole && err != nil {
		return nil
	} else if !whole {
		revs = append(revs, "^"+main.ID)
	}
	commits, err := l.repo.Commits(l.ctx, revs, "--topo-order", "--reverse", maxUnmerged)
	l.keep(err)
	for _, c := range commits {
		l.unmerged = append(l.unmerged, stored(c))
	}
	return l.unmerged
}

func stored(c *git.Commit) gate.Stored {
	return gate.Stored{ID: c.ID, Message: c.Message, Parent: c.Parent()}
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

func (l *lookups) Find(lines []undo.Key) []*gate.Link { return l.links(l.fixes.Find(l.ctx, lines)) }

func (l *lookups) Touching(paths []string) []*gate.Link {
	return l.links(l.fixes.Touching(l.ctx, paths))
}

func (l *lookups) Related(commit string, log entry.Log, links []*gate.Link, entries []*entry.Entry) []*gate.Link {
	return l.links(l.fixes.Related(l.ctx, commit, log, links, entries))
}

func (l *lookups) links(found []*gate.Link, err error) []*gate.Link {
	l.keep(err)
	return found
}
