package fixindex

// This file is the depth ByFile. A CI job has no cache and a short range, and would
// otherwise spend nearly all its time on fixes to files that the range leaves alone.

import (
	"cmp"
	"context"
	pathpkg "path"
	"slices"
	"sort"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

const (
	// MaxShortRange is the most commits that a range has for the depth ByFile.
	MaxShortRange = 100
	// maxRenames is the number of former names that a file is followed through.
	maxRenames = 4
	maxTree    = 64 << 20
)

// lazy holds links of which only the message and the files are known, until they are looked up.
type lazy struct {
	byKey  map[uint64][]*link
	loaded map[string]bool // by path
	// logEdits are the links that change the log, until bindAll has read them.
	logEdits []*link
	// blocking are the fixes that a commit is refused for undoing.
	blocking []*link
}

func (x *Index) postpone(links []*link) {
	if x.lazy == nil {
		x.lazy = &lazy{byKey: map[uint64][]*link{}, loaded: map[string]bool{}}
	}
	x.lazy.file(links)
	for _, l := range links {
		if l.changesLog {
			x.lazy.logEdits = append(x.lazy.logEdits, l)
		}
		logged := l.complete && !l.Revert
		if len(l.commit.Changes) > 0 && (logged || l.Past && x.policy.Gate.History == "block") {
			x.lazy.blocking = append(x.lazy.blocking, l)
		}
	}
}

// MissesMoves reports whether the fixes that can refuse a commit are too many to read for a short range.
// Find then misses one whose code has moved into another file.
func (x *Index) MissesMoves() bool { return x.lazy != nil && len(x.lazy.blocking) > manyFixes }

// namesAnother reports whether a link names an entry that the log no longer has under that date and AREA.
func namesAnother(links []*link, log entry.Log) bool {
	gone := func(ref gate.EntryRef) bool {
		return !slices.ContainsFunc(log.WithArea(ref.Area), func(e *entry.Entry) bool { return e.Date == ref.Date })
	}
	return len(log) > 0 && slices.ContainsFunc(links, func(l *link) bool { return slices.ContainsFunc(l.Entries, gone) })
}

// bindAll reads every version of the log, to learn of its renames. That is slow, and seldom needed.
func (x *Index) bindAll() error {
	links := x.lazy.logEdits
	x.lazy.logEdits = nil
	err := x.bind(links)
	x.lazy.file(links)
	return err
}

// file puts links under their keys. One that gains keys is filed again.
func (z *lazy) file(links []*link) {
	for _, l := range links {
		z.fileUnder(l.keys(), l)
	}
}

func (z *lazy) fileUnder(keys []uint64, l *link) {
	for _, k := range keys {
		z.byKey[k] = append(z.byKey[k], l)
	}
}

func (z *lazy) find(keys []uint64) []*link {
	var found []*link
	for _, k := range keys {
		found = append(found, z.byKey[k]...)
	}
	return latest(found)
}

func withoutLines(links []*link) []*link {
	return slices.DeleteFunc(slices.Clone(links), func(l *link) bool { return l.hasLines })
}

// findLazily reads the lines of the postponed links that have any of the keys, and returns those links.
func (x *Index) findLazily(ctx context.Context, keys []uint64) ([]*link, error) {
	found := x.lazy.find(keys)
	return found, x.readPostponed(ctx, found)
}

// readPostponed reads the lines of the links that lack them.
func (x *Index) readPostponed(ctx context.Context, links []*link) error {
	unread := withoutLines(links)
	if err := x.prefetch(ctx, unread); err != nil {
		return x.unfetched(err)
	}
	err := x.readLines(ctx, unread)
	x.lazy.file(unread)
	return err
}

// Load makes sure that Find knows the fixes to these files, under their former names too.
func (x *Index) Load(ctx context.Context, paths []string) error {
	if x.lazy == nil {
		return nil
	}
	if !x.MissesMoves() {
		// Their code may have moved into these files from any other.
		if err := x.readPostponed(ctx, x.lazy.blocking); err != nil {
			return err
		}
	}
	var names []string
	renamedAt := map[string]int{} // the last commit that had a former name
	for range 1 + maxRenames {
		paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			again := x.lazy.loaded[path]
			x.lazy.loaded[path] = true
			return again
		})
		names = append(names, paths...)
		var err error
		paths, err = x.formerNames(ctx, paths, renamedAt)
		if err != nil {
			return x.unfetched(err)
		}
	}
	return x.fileByLinesIn(ctx, names)
}

// fileByLinesIn files the postponed links under the lines that they changed in these files.
// Their other files are read once a look-up finds them, which few do.
func (x *Index) fileByLinesIn(ctx context.Context, paths []string) error {
	links := withoutLines(x.lazy.find(fileKeys(paths)))
	wanted := map[string]bool{}
	for _, path := range paths {
		wanted[path] = true
	}
	parts := make([]*link, len(links))
	for i, l := range links {
		changes := slices.DeleteFunc(slices.Clone(l.commit.Changes), func(ch git.Change) bool { return !wanted[ch.Path] })
		parts[i] = new(*l)
		parts[i].commit = &git.Commit{Changes: changes}
	}
	// A partial clone gets the other files in the same request.
	if err := x.prefetch(ctx, links); err != nil {
		return x.unfetched(err)
	}
	if err := x.readLines(ctx, parts); err != nil {
		return err
	}
	for i, l := range links {
		x.lazy.fileUnder(parts[i].lineKeys(), l)
	}
	return nil
}

// formerNames finds, by bisection, the commit on the main line that brought each file in, and what it renamed.
func (x *Index) formerNames(ctx context.Context, paths []string, renamedAt map[string]int) ([]string, error) {
	var births []*git.Commit
	born := map[string]bool{}
	for _, path := range paths {
		start, renamed := renamedAt[path]
		if !renamed {
			start = x.graph.position(x.wanted[0])
		}
		var line []int // newest first
		for at := start; at >= 0; at, _ = x.graph.parents(at) {
			line = append(line, at)
		}
		var err error
		has := func(i int) bool {
			folder, base := pathpkg.Split(path)
			trees, readErr := x.objects.Read(maxTree, x.graph.name(line[i])+":"+folder)
			err = cmp.Or(err, readErr)
			return readErr == nil && trees[0].Child(base) != ""
		}
		// The range itself may have deleted the file, or renamed it.
		latest := 0
		for latest < min(len(line), MaxShortRange+1) && !has(latest) {
			latest++
		}
		line = line[latest:]
		absent := sort.Search(len(line), func(i int) bool { return !has(i) })
		if err != nil {
			return nil, err
		}
		if absent > 0 && absent < len(line) {
			born[path] = true
			births = append(births, &git.Commit{ID: x.graph.name(line[absent-1]), Parents: []string{x.graph.name(line[absent])}})
		}
	}
	return x.renamedIn(ctx, births, born, renamedAt)
}

// renamedIn lists the old names of the files that were born in commits, and notes the commit before each rename.
func (x *Index) renamedIn(ctx context.Context, births []*git.Commit, born map[string]bool, renamedAt map[string]int) ([]string, error) {
	// Comparing commits takes their whole ids.
	for _, c := range births {
		found, err := x.objects.Read(0, c.ID, c.Parent())
		if err != nil {
			return nil, err
		}
		c.ID, c.Parents[0] = found[0].ID, found[1].ID
	}
	slices.SortFunc(births, func(a, b *git.Commit) int { return cmp.Compare(a.ID, b.ID) })
	births = slices.CompactFunc(births, func(a, b *git.Commit) bool { return a.ID == b.ID })
	if err := x.repo.FillChanges(ctx, births); err != nil {
		return nil, err
	}
	var former []string
	for _, c := range births {
		for _, ch := range c.Changes {
			if born[ch.Path] && ch.OldPath != ch.Path {
				former = append(former, ch.OldPath)
				renamedAt[ch.OldPath] = x.graph.position(c.Parent())
			}
		}
	}
	return former, nil
}
