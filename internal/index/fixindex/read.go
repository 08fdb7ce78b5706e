package fixindex

// This file reads the contents of the commits that a scan has picked.

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/testcase"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

const (
	// maxFixFiles is the number of code files past which a commit is a sweep, and no one fix.
	maxFixFiles = 100
	// batch is the number of commits that one git process is asked for at a time.
	batch = 64
	// maxReaders bounds the git processes, each of which has a large cache of its own.
	maxReaders = 4

	maxSubject = 200
	maxBody    = 1000
)

// read fills links in, and drops those that turn out to say nothing. Lazily, it reads only which files they change.
func (x *Index) read(ctx context.Context, links []*link, lazily bool) ([]*link, error) {
	links, remote, err := x.atHand(ctx, links)
	if err == nil {
		err = x.readFiles(ctx, links)
	}
	if err != nil {
		return nil, x.unfetched(err)
	}
	links = append(links, remote...)
	links = slices.DeleteFunc(links, func(l *link) bool { return len(l.Files) == 0 && l.idle() && !l.changesLog })
	if lazily {
		return links, nil
	}
	if err := x.prefetch(ctx, links); err != nil {
		return nil, x.unfetched(err)
	}
	if err := x.bind(links); err != nil {
		return nil, x.unfetched(err)
	}
	links = slices.DeleteFunc(links, func(l *link) bool { return l.idle() && !l.Past })
	if err := x.readLines(ctx, links); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(links, func(l *link) bool { return l.idle() && len(l.Fix) == 0 }), nil
}

// idle reports whether the link names, renames and reverts nothing, so that it is at most a past fix.
func (l *link) idle() bool {
	return len(l.Markers)+len(l.Entries)+len(l.Renames) == 0 && !l.Revert && !l.included
}

// readers is the number of git processes that are worth starting for so many commits.
func readers(commits int) int { return min(runtime.GOMAXPROCS(0), maxReaders, 1+commits/batch) }

// readFiles sets each link's Files, and leaves its commit with the changes whose contents matter.
func (x *Index) readFiles(ctx context.Context, links []*link) error {
	// Recent commits have larger trees, so each process takes its turn all through the history.
	parts := make([][]*link, min(readers(len(links)), 1+len(links)/manyFixes))
	for i, l := range links {
		n := i / batch % len(parts)
		parts[n] = append(parts[n], l)
	}
	var group errgroup.Group
	for _, part := range parts {
		group.Go(func() error {
			err := x.repo.FillChanges(ctx, commitsOf(part))
			kinds := map[string]fileKind{}
			for _, l := range part {
				x.sortChanges(l, kinds)
			}
			return err
		})
	}
	return group.Wait()
}

// fileKind says which of a path's contents matter. Matching patterns is slow, and the same files are fixed again and again.
type fileKind struct{ code, compared, tests bool }

func (x *Index) sortChanges(l *link, kinds map[string]fileKind) {
	c := l.commit
	l.logBlobs = BlobIDs(slices.DeleteFunc(slices.Clone(c.Changes), func(ch git.Change) bool { return !x.inLog(ch.Path) }))
	var kept []git.Change
	for _, ch := range c.Changes {
		kind, known := kinds[ch.Path]
		if !known {
			kind = fileKind{x.policy.IsCode(ch.Path) && !x.inLog(ch.Path), undo.Guards(ch.Path), testcase.MayHold(ch.Path)}
			kinds[ch.Path] = kind
		}
		if kind.code {
			l.Files = append(l.Files, ch.Path)
		}
		if kind.code && (ch.OldID != ch.ID || ch.OldSubmodule != ch.Submodule) && (kind.compared || (kind.tests && l.complete)) {
			kept = append(kept, ch)
		}
	}
	c.Changes = kept
	// A first commit, or the cut of a shallow clone, seems to add everything.
	if len(l.Files) > maxFixFiles || len(c.Parents) == 0 {
		l.Files, c.Changes = nil, nil
	}
}

// bind ties links to the entries of their own commits' logs. It reads each version of the log once.
func (x *Index) bind(links []*link) error {
	links = slices.DeleteFunc(slices.Clone(links), func(l *link) bool { return !l.unbound })
	commits := make([]string, len(links))
	for i, l := range links {
		commits[i] = l.Commit
	}
	ids, err := x.logIDs(commits)
	if err != nil {
		return err
	}
	var last logID
	var log entry.Log
	for i, l := range links {
		before := log
		compares := l.changesLog && len(l.commit.Parents) > 0
		if compares {
			parent, err := x.logIDs(l.commit.Parents[:1])
			if err != nil {
				return err
			}
			if parent[0] != last {
				before = x.logAt(l.commit.Parent(), parent[0])
			}
		}
		if ids[i] != last {
			last, log = ids[i], x.logAt(l.Commit, ids[i])
		}
		if !compares {
			before = log
		}
		l.Bind(before, log)
		l.unbound = false
		x.tell(i+1, 2*len(links))
	}
	return nil
}

func (x *Index) tell(done, total int) {
	if x.Progress != nil {
		x.Progress(done, total)
	}
}

// readLines gives each link its lines, its tests and its texts.
func (x *Index) readLines(ctx context.Context, links []*link) error {
	// Git stores an old version as a change to a newer one, so the newest go first.
	links = slices.Clone(links)
	slices.Reverse(links)
	batches := slices.Collect(slices.Chunk(links, batch))
	var next atomic.Int64
	var mu sync.Mutex
	done := 0
	work := func(objects *git.Objects) error {
		var room []byte
		for n := next.Add(1); n <= int64(len(batches)); n = next.Add(1) {
			if err := readBatch(objects, batches[n-1], &room); err != nil {
				return err
			}
			mu.Lock()
			done += len(batches[n-1])
			x.tell(done, len(links))
			mu.Unlock()
		}
		return nil
	}
	if len(batches) <= 1 {
		return work(x.objects)
	}
	var group errgroup.Group
	for range readers(len(links)) {
		group.Go(func() error {
			objects, err := x.repo.Objects(ctx)
			if err != nil {
				return err
			}
			defer objects.Close()
			return work(objects)
		})
	}
	return group.Wait()
}

// readBatch reads each commit's files into the same room, which spares collecting a gigabyte on a long history.
func readBatch(objects *git.Objects, links []*link, room *[]byte) error {
	next := func(limit int64) (git.Object, error) { return objects.NextIn(room, limit) }
	var ids []string
	for _, l := range links {
		ids = append(ids, BlobIDs(l.commit.Changes)...)
	}
	objects.Ask(ids...)
	for _, l := range links {
		*room = (*room)[:0]
		edits, err := nextEdits(next, l.commit.Changes)
		if err != nil {
			return err
		}
		for i, e := range edits {
			if !l.complete || !testcase.MayHold(e.Path) {
				continue
			}
			l.Tests = append(l.Tests, testcase.Gave(e.Path, e.Old, e.New)...)
			if undo.Guards(e.Path) { // tests that stand beside the code are no part of the fix
				edits[i].Old, edits[i].New = testcase.Without(e.Path, e.Old), testcase.Without(e.Path, e.New)
			}
		}
		for i := range l.Tests {
			l.Tests[i].Name = strings.Clone(l.Tests[i].Name) // it points into the room
		}
		l.Fix = undo.NewFix(slices.DeleteFunc(edits, func(e undo.Edit) bool { return l.complete && !undo.Guards(e.Path) }))
		l.describe()
		l.commit.Changes, l.commit.Message, l.hasLines = nil, "", true
	}
	return nil
}

// describe keeps the message for people to read, with no secret in it.
func (l *link) describe() {
	m := gate.ParseMessage(l.commit.Message)
	l.Subject = text.Excerpt(m.Subject, maxSubject)
	l.Body = text.Clip(secret.Redact(withoutSignatures(m.Body)), maxBody)
	l.Date, l.Issue = l.commit.Day(), m.Issue()
}

// withoutSignatures drops the lines that say who wrote, reviewed or reported a change.
func withoutSignatures(body string) string {
	var kept strings.Builder
	for line := range strings.Lines(body) {
		label, _, labelled := strings.Cut(line, ":")
		label = strings.ToLower(label)
		if !labelled || strings.Contains(label, " ") || (!strings.HasSuffix(label, "-by") && label != "change-id") {
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(kept.String())
}
